# Finds the translation that suits a call, and the context that it runs in.

function_format <- 1L

# The most translations of one function, and the most functions of cl_apply() and cl_replicate(),
# that are kept.
max_variants <- 32

#' Make a compiled function's state
#' @param fun A function.
#' @param max_steps Any R value, given for `max_steps`.
#' @return A list, which is also the saved form. Its memo keeps translations, which are not saved.
#' @noRd
new_compiled <- function(fun, max_steps) {
  list(
    format = function_format, fun = fun, max_steps = as_whole_number(max_steps, "max_steps", 1),
    memo = .Call(ffi_memo_new)
  )
}

#' Make the state for a function that is made anew at each call, with the memo of the last one
#' that had its code. Guards tell whether those translations fit.
#' @param fun,max_steps As for new_compiled().
#' @param context A context, which keeps the memos.
#' @param inner A function that it calls, whose code counts too. Or `NULL`.
#' @noRd
recurring_compiled <- function(fun, max_steps, context, inner = NULL) {
  compiled <- c(new_compiled(fun, max_steps), list(uploads = new.env(), is_applied = TRUE))
  key <- list(function_facts(fun), function_facts(inner), compiled$max_steps)
  store <- context_store(context)
  k <- Position(function(one) identical(one$key, key), store$compiled, nomatch = 0)
  entry <- if (k > 0) store$compiled[[k]] else list(key = key, memo = compiled$memo)
  store$compiled <- utils::head(
    c(list(entry), store$compiled[setdiff(seq_along(store$compiled), k)]), max_variants
  )
  replace(compiled, "memo", list(entry$memo))
}

#' Find or make a translation whose guards hold
#' @param compiled A list, from new_compiled().
#' @param inputs A list, as for translate_function().
#' @param real String: the type to compute in.
#' @return A list of the `variant`, which is an environment with the `translation` and what has been
#'   made of it, and of what checked_outside() gives.
#' @noRd
variant_of <- function(compiled, inputs, real) {
  memo <- .Call(ffi_memo, compiled$memo)
  key <- list(inputs, real, memo$lessons)
  for (k in seq_along(memo$variants)) {
    variant <- memo$variants[[k]]
    outside <- if (identical(variant$key, key)) {
      checked_outside(variant$translation$checks, compiled$fun)
    }
    if (!is.null(outside)) {
      if (k > 1) memo$variants <- c(variant, memo$variants[-k])
      return(c(outside, variant = variant))
    }
  }
  settings <- list(
    real = real, max_steps = compiled$max_steps, lessons = memo$lessons,
    is_applied = compiled$is_applied, keeps_shape = compiled$keeps_shape,
    has_private_results = compiled$has_private_results
  )
  variant <- list2env(
    list(key = key, translation = translate_function(compiled$fun, inputs, settings)),
    parent = emptyenv()
  )
  memo$variants <- utils::head(c(variant, memo$variants), max_variants)
  outside <- checked_outside(variant$translation$checks, compiled$fun) %||% fail(
    "unsupported",
    "Cannot compile the function: a variable from outside changes each time that it is read."
  )
  c(outside, variant = variant)
}

#' Find the variant and the context for a call
#'
#' The arrays among the arguments and the captures decide the context and the real type.
#' @param compiled,inputs As for variant_of(). An input that `is_plain` takes the real type.
#' @param arrays A list: the arguments that are arrays.
#' @param context A context, or `NULL`.
#' @return A list, from variant_of(), with the `context`.
#' @noRd
prepared <- function(compiled, inputs, arrays, context = NULL) {
  if (!is.null(session$recorder) && !isTRUE(session$is_translating)) {
    session$is_translating <- TRUE
    on.exit(session$is_translating <- FALSE)
  }
  typed <- function(real) {
    variant_of(compiled, real = real, lapply(inputs, function(input) {
      if (isTRUE(input$is_plain)) input$type <- type_with_reals(input$type, real)
      input[names(input) != "is_plain"]
    }))
  }
  place <- function(arrays) {
    contexts <- unique(c(if (!is.null(context)) list(context), lapply(arrays, context_of)))
    if (length(contexts) > 1) fail_contexts()
    own <- if (length(contexts)) contexts[[1]] else cl_current()
    list(context = own, real = draw_type(NULL, part_types[vapply(arrays, cl_type, "")], own))
  }
  first <- place(arrays)
  ready <- typed(first$real)
  captured <- Filter(is_array, ready$captures)
  final <- if (length(captured)) place(c(arrays, captured)) else first
  if (final$real != first$real) ready <- typed(final$real)
  c(ready, list(context = final$context))
}
