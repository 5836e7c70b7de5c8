# Finds the translation that suits a call, and the context that it runs in.

function_format <- 1L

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

#' @param compiled A list, from new_compiled().
#' @param inputs A list, as for translate_function().
#' @param real A string.
#' @return An environment: a translation whose guards hold, and what has been made of it.
#' @noRd
variant_of <- function(compiled, inputs, real) {
  memo <- .Call(ffi_memo, compiled$memo)
  key <- list(lapply(inputs, function(input) input[names(input) != "read"]), real)
  fits <- function(variant) identical(variant$key, key) && guards_hold(variant$translation)
  variant <- Find(fits, memo$variants)
  if (is.null(variant)) {
    translation <- tryCatch(
      translate_function(compiled$fun, inputs, real, compiled$max_steps),
      stackOverflowError = function(error) {
        fail(
          "unsupported", "Cannot compile the function: its code is nested too deeply. ",
          "Split it into several statements, or use a loop."
        )
      }
    )
    memo$uploads <- memo$uploads %||% new.env()
    variant <- list2env(list(key = key, translation = translation, uploads = memo$uploads))
    memo$variants <- utils::head(c(variant, memo$variants), 32)
  }
  variant
}

#' Most calls are like the one before, and are spared the search
#' @param compiled,inputs As for variant_of().
#' @param arrays A list: the arguments that are arrays.
#' @param context A context, or `NULL`.
#' @return A list of the `variant` and its `context`.
#' @noRd
prepared <- function(compiled, inputs, arrays, context = NULL) {
  if (!is.null(session$recorder) && !isTRUE(session$is_translating)) {
    session$is_translating <- TRUE
    on.exit(session$is_translating <- FALSE)
  }
  memo <- .Call(ffi_memo, compiled$memo)
  places <- if (length(arrays)) lapply(arrays, context_of) else context %||% cl_current()
  key <- list(inputs, context, places)
  last <- memo$ready
  if (!identical(key, last$key) || !guards_hold(last$variant$translation) ||
    !identical(captured_contexts(last$variant), last$captured)) {
    last <- newly_prepared(compiled, inputs, arrays, context)
    memo$ready <- c(last, list(key = key, captured = captured_contexts(last$variant)))
  }
  last
}

#' @param variant An environment, from variant_of().
#' @return A list: for each capture its context, or `NULL` if it is no array.
#' @noRd
captured_contexts <- function(variant) {
  lapply(variant$translation$captures, function(one) {
    x <- one$read()
    if (is_array(x)) context_of(x)
  })
}

#' The arrays among the arguments decide the context and the real type, or else those captured do
#' @param compiled,inputs,arrays,context As for prepared().
#' @noRd
newly_prepared <- function(compiled, inputs, arrays, context) {
  typed <- function(real) {
    variant_of(compiled, lapply(inputs, function(input) {
      if (isTRUE(input$is_plain) && input$type == "double") input$type <- real
      input
    }), real)
  }
  place <- function(arrays) {
    contexts <- unique(c(if (!is.null(context)) list(context), lapply(arrays, context_of)))
    if (length(contexts) > 1) fail_contexts()
    own <- if (length(contexts)) contexts[[1]] else cl_current()
    list(context = own, real = draw_type(NULL, vapply(arrays, cl_type, ""), own))
  }
  first <- place(arrays)
  variant <- typed(first$real)
  captured <- Filter(is_array, lapply(variant$translation$captures, function(one) one$read()))
  final <- if (length(captured)) place(c(arrays, captured)) else first
  list(
    variant = if (final$real == first$real) variant else typed(final$real), context = final$context
  )
}
