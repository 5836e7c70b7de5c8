# Runs compiled functions: as one more lazy operation, or at once and in slices.

# A failure's place in its slice has three bytes.
most_slice <- 2^24 - 256

#' @param fun A function.
#' @param max_steps Any R value, given for `max_steps`.
#' @return A list. Its memo keeps the translations, which are not saved with it.
#' @noRd
new_compiled <- function(fun, max_steps) {
  list(
    fun = fun, max_steps = as_whole_number(max_steps, "max_steps", 1), memo = .Call(ffi_memo_new)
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
  holds <- function(guard) identical(guard$read(), guard$value)
  fits <- function(variant) {
    identical(variant$key, key) && all(vapply(variant$translation$guards, holds, NA))
  }
  variant <- Find(fits, memo$variants)
  if (is.null(variant)) {
    translation <- translate_function(compiled$fun, inputs, real, compiled$max_steps)
    variant <- list2env(list(key = key, translation = translation))
    memo$variants <- utils::head(c(variant, memo$variants), 32)
  }
  memo$last <- variant
}

#' The arrays among the arguments decide the context and the real type, or else those captured do
#' @param compiled,inputs As for variant_of().
#' @param arrays A list: the arguments that are arrays.
#' @param context A context, or `NULL`.
#' @return A list of the `variant` and its `context`.
#' @noRd
prepared <- function(compiled, inputs, arrays, context = NULL) {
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

#' @param variant An environment, from variant_of().
#' @param context A context.
#' @return A list of the operands that follow the arguments.
#' @noRd
further_operands <- function(variant, context) {
  if (!identical(variant$context, context)) {
    list2env(list(context = context, uploads = new.env(), kernel = NULL, slice = NULL), variant)
  }
  translation <- variant$translation
  captured <- lapply(translation$captures, input_operands, context, variant$uploads)
  c(do.call(c, captured), if (translation$draws) as.list(cl_random_key()[1:3]))
}

#' @param variant An environment, from variant_of().
#' @return The name of the operation that it has become, or `NULL` if it cannot be one.
#' @noRd
operation_of <- function(variant) {
  translation <- variant$translation
  if (is.null(variant$operation) && has_one_value(translation) &&
    length(translation$problems) == 0) {
    inputs <- unname(c(translation$inputs, translation$captures))
    types <- lapply(
      inputs, function(input) c(input$type, if (input$form == "matrix") c("integer", "integer"))
    )
    is_table <- unlist(
      Map(function(input, own) seq_along(own) == 1 & input$form != "scalar", inputs, types)
    )
    variant$operation <- add_operation(
      operation_source(translation),
      c(as.character(unlist(types)), rep("integer", 3 * translation$draws)),
      which(as.logical(is_table)), translation$result$type, translation$uses
    )
  }
  variant$operation
}

#' @param ready A list, from prepared().
#' @param arguments A list of the operands for its inputs: arrays and R values.
#' @param count A number of elements.
#' @param may_fuse A flag.
#' @return A list of a flat array for each leaf of the result, with a column for each of its
#'   elements.
#' @noRd
run_compiled <- function(ready, arguments, count, may_fuse) {
  variant <- ready$variant
  context <- ready$context
  operands <- c(unname(arguments), further_operands(variant, context))
  name <- if (may_fuse) operation_of(variant)
  if (!is.null(name)) {
    return(list(.Call(ffi_array_apply, name, operands, new_frame(count, list(), context))))
  }
  leaves <- result_leaves(variant$translation$result)
  outputs <- lapply(
    leaves, function(leaf) scratch(context, c_types[[leaf$type]], count * (leaf$size %||% 1))
  )
  if (count > 0) {
    run_slices(
      variant, context, c(kernel_operands(variant$translation, operands, context), outputs), count
    )
  }
  Map(function(buffer, leaf) adopt(buffer, leaf$type), outputs, leaves)
}

#' @param translation A list, from translate_function().
#' @param operands A list, as for its operation.
#' @param context A context.
#' @return A list, as for the kernel of kernel_source().
#' @noRd
kernel_operands <- function(translation, operands, context) {
  inputs <- unname(c(translation$inputs, translation$captures))
  starts <- cumsum(c(1, vapply(inputs, function(input) 1 + 2 * (input$form == "matrix"), 0)))
  expanded <- lapply(operands, list)
  for (k in seq_along(inputs)) {
    x <- operands[[starts[[k]]]]
    type <- inputs[[k]]$type
    is_recycled <- k <= length(translation$inputs) && inputs[[k]]$form == "scalar"
    if (!is_array(x) && length(x) == 1) {
      value <- overflowed(as.vector(x), type)
      expanded[[starts[[k]]]] <- if (is_recycled) {
        list(no_values(context, type), 0, value)
      } else {
        list(value)
      }
    } else {
      if (!is_array(x)) {
        x <- upload_operand(list(value = x, type = match(type, array_types), context = context))
      }
      expanded[[starts[[k]]]] <- c(list(start_work(x), length(x)), if (is_recycled) 0)
    }
  }
  do.call(c, expanded)
}

#' @param context A context.
#' @param type A string.
#' @return A buffer to pass where none is read.
#' @noRd
no_values <- function(context, type) {
  store <- held_by(context, "context")[[2]]
  name <- paste0("no_", c_types[[type]])
  store[[name]] <- store[[name]] %||% cl_buffer(
    length = 1, type = c_types[[type]], context = context
  )
}

#' Slices grow until each takes about a quarter of a second, and the next call starts from there
#' @param variant An environment, from variant_of().
#' @param context A context.
#' @param operands A list: the kernel's first arguments.
#' @param count A number of elements, above 0.
#' @noRd
run_slices <- function(variant, context, operands, count) {
  style <- .Call(ffi_array_style, context)
  group <- min(if (style$cpu) 16 else 128, if (style$cpu) Inf else style$group_items)
  variant$kernel <- variant$kernel %||% compiled_kernel(
    variant$translation, context, length(operands)
  )
  least <- group * style$compute_units * 2
  slice <- variant$slice %||% least
  failure <- cl_buffer(length = 1, type = "uint", context = context)
  progress <- new_progress("Running", count)
  on.exit(progress())
  done <- 0
  while (done < count) {
    size <- min(slice, count - done)
    began <- Sys.time()
    launch <- list(
      failure, done, done + size, count, .global = ceiling(size / group) * group, .local = group
    )
    do.call(variant$kernel, c(operands, launch))
    check_failure(cl_read(failure), done, variant$translation$problems)
    rate <- size / max(unclass(Sys.time()) - unclass(began), 1e-6)
    if (size == slice || rate / 4 < size) {
      slice <- max(least, min(floor(rate / 4 / group) * group, 32 * slice, most_slice))
    }
    variant$slice <- slice
    done <- done + size
    progress(done, "")
  }
}

#' @param translation A list, from translate_function().
#' @param context A context.
#' @param count A number: of its operands.
#' @noRd
compiled_kernel <- function(translation, context, count) {
  # Every device takes 1024 bytes of arguments.
  if (count > 120) {
    fail(
      "unsupported",
      "The function has too many arguments, variables from outside and results for one kernel. ",
      "Put some of them in a vector."
    )
  }
  target <- codegen_target(context)
  source <- kernel_source(translation, target$fp64)
  cl_kernel(source, options = target$flags, context = context)
}

#' @param word A number: what the kernel left in `failure`.
#' @param before A number: the elements before the slice.
#' @param problems A character vector.
#' @noRd
check_failure <- function(word, before, problems) {
  if (word != 0) {
    word <- 2^32 - 1 - word
    element <- whole_or_double(before + word %/% 256 + 1)
    message <- paste0(
      "Element ", format(element, scientific = FALSE), " failed: ", problems[[word %% 256]]
    )
    fail("runtime", message, fields = list(element = element))
  }
}

#' @param result A list, from result_form().
#' @param arrays A list, from run_compiled().
#' @param shaped A function of an array and its leaf.
#' @return What that gives, in lists as the result has them.
#' @noRd
assembled <- function(result, arrays, shaped) {
  codes <- vapply(result_leaves(result), `[[`, "", "code")
  assemble <- function(part) {
    if (is.null(part$members)) {
      shaped(arrays[[match(part$code, codes)]], part)
    } else {
      lapply(part$members, assemble)
    }
  }
  assemble(result)
}
