# Runs compiled functions: as one more lazy operation, or at once through compile-slice.R.

# A fused kernel may hold many copies of a function's local vectors.
max_fused_elements <- 256

#' @param variant An environment, from variant_of().
#' @param context A context.
#' @return A list of the operands that follow the arguments.
#' @noRd
further_operands <- function(variant, context) {
  if (!identical(variant$context, context)) {
    list2env(list(context = context, runnable = NULL), variant)
  }
  operands <- list()
  for (one in variant$translation$captures) {
    operands <- c(operands, input_operands(one, context, variant$uploads))
  }
  if (variant$translation$draws) c(operands, key_operands()) else operands
}

#' @param variant An environment, from variant_of().
#' @return The operation that it has become, or `NULL` if it cannot be one.
#' @noRd
operation_of <- function(variant) {
  translation <- variant$translation
  if (length(translation$problems) == 0 && is.null(variant$operation) &&
    has_one_value(translation) && translation$private_elements <= max_fused_elements) {
    inputs <- unname(c(translation$inputs, translation$captures))
    types <- lapply(
      inputs, function(input) c(input$type, if (input$form == "matrix") c("integer", "integer"))
    )
    is_table <- unlist(
      Map(function(input, own) seq_along(own) == 1 & input$form != "scalar", inputs, types)
    )
    variant$operation <- function_operation(
      operation_source(translation),
      c(as.character(unlist(types)), rep("integer", 3 * translation$draws)),
      translation$result$type, which(as.logical(is_table)), translation$uses
    )
  }
  variant$operation
}

#' Tell whether a work-group of a fused kernel would be short, since nothing can cut one
#' @param work A number: that of one element.
#' @param translation A list, from translate_function().
#' @param context A context.
#' @noRd
suits_fusing <- function(work, translation, context) {
  config <- launch_config(context)
  elements <- if (config$cpu) 8 else 2 * config$group_items
  elements * work < config[[paste0(translation$real, "_rate")]] / 10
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
  operands <- c(`names<-`(arguments, NULL), further_operands(variant, context))
  operation <- if (may_fuse) operation_of(variant)
  translation <- variant$translation
  loop_work <- if (length(operation) && translation$has_loops) translation$work()[["fixed"]] else 0
  if (length(operation) && (loop_work == 0 || suits_fusing(loop_work, translation, context))) {
    spec <- c(result_spec(count, context = context), loop_work = loop_work)
    return(list(apply_operation(operation, operands, spec)))
  }
  if (is.null(variant$runnable)) {
    variant$runnable <- list2env(
      list(translation = without_scopes(translation), context = context), parent = emptyenv()
    )
  }
  unname(apply_primitive(
    compiled_primitive, variant = variant$runnable, operands = operands, count = count,
    work = translation$work()
  ))
}

#' Give a list without the functions and environments in it, so that it holds no user's variable
#' @param x Any R value: a translation, or a part of one.
#' @noRd
without_scopes <- function(x) {
  if (is.list(x)) lapply(x, without_scopes) else if (!is.function(x) && !is.environment(x)) x
}

#' Run a compiled function in a kernel of its own, with a result for each leaf of its value
#' @param variant An environment: the `translation` and its `context`.
#' @param operands A list, as for its operation.
#' @param count Number: the elements.
#' @param work What the translation's `work()` gave.
#' @noRd
compiled_primitive <- list(
  name = "compiled",
  is_eager = TRUE,
  result = function(variant, operands, count, work) {
    leaves <- variant$translation$leaves
    specs <- lapply(leaves, function(leaf) {
      result_spec(count * (leaf$size %||% 1), context = variant$context, type = leaf$type)
    })
    `names<-`(specs, seq_along(leaves))
  },
  lower = function(variant, operands, count, work) {
    outputs <- lapply(compiled_primitive$result(variant, operands, count), function(spec) {
      work_buffer(spec$context, c_types[[spec$type]], spec$length)
    })
    if (count > 0) {
      inputs <- kernel_operands(variant$translation, operands, variant$context)
      run_slices(variant, c(inputs, unname(outputs)), count, work)
    }
    outputs
  },
  derivative = NULL
)

#' @param translation A list, from translate_function().
#' @param operands A list, as for its operation.
#' @param context A context.
#' @return A list, as for the kernel of kernel_source().
#' @noRd
kernel_operands <- function(translation, operands, context) {
  expanded <- list()
  at <- 1
  n_arguments <- length(translation$inputs)
  inputs <- c(translation$inputs, translation$captures)
  for (k in seq_along(inputs)) {
    input <- inputs[[k]]
    is_recycled <- k <= n_arguments && input$form == "scalar"
    expanded <- c(expanded, kernel_operand(operands[[at]], input$type, is_recycled, context))
    if (input$form == "matrix") expanded <- c(expanded, operands[at + 1:2])
    at <- at + 1 + 2 * (input$form == "matrix")
  }
  c(expanded, operands[seq_along(operands) >= at])
}

#' @param x An array or an R value.
#' @param type A string.
#' @param is_recycled A flag: whether it has a value for each element.
#' @param context A context.
#' @return A list of the kernel's arguments for it.
#' @noRd
kernel_operand <- function(x, type, is_recycled, context) {
  if (!is_array(x) && length(x) == 1) {
    value <- overflowed(as.vector(x), type)
    return(if (is_recycled) list(no_values(context, type), 0, value) else list(value))
  }
  if (!is_array(x)) x <- upload_as(x, type, context)
  c(list(.Call(ffi_array_buffer, x), .Call(ffi_array_length, x)), if (is_recycled) 0)
}

#' @param context A context.
#' @param type A string.
#' @return A buffer to pass where none is read.
#' @noRd
no_values <- function(context, type) {
  store <- context_store(context)
  name <- paste0("no_", c_types[[type]])
  store[[name]] <- store[[name]] %||%
    cl_buffer(length = 1, type = c_types[[type]], context = context)
}

#' @param translation A list, from translate_function().
#' @param arrays A list, from run_compiled().
#' @param shaped A function of an array and its leaf.
#' @return What that gives, in lists as the result has them.
#' @noRd
assembled <- function(translation, arrays, shaped) {
  if (is.null(translation$result$members)) {
    return(shaped(arrays[[1]], translation$result))
  }
  codes <- vapply(translation$leaves, `[[`, "", "code")
  assemble <- function(part) {
    if (is.null(part$members)) {
      shaped(arrays[[base::match(part$code, codes)]], part)
    } else {
      lapply(part$members, assemble)
    }
  }
  assemble(translation$result)
}
