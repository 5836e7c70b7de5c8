# Runs compiled functions: as one more lazy operation, or at once through compile-slice.R.

# A fused kernel may hold many copies of a function's local vectors.
max_fused_elements <- 256

#' Run a function for some elements, and again after each lesson
#' @param compiled,inputs,arrays,context As for prepared().
#' @param arguments Named list: the operands for its inputs, which are arrays and R values.
#' @param count Number: the elements.
#' @param may_fuse Flag: whether the result may stay lazy.
#' @return A list of the `translation`, and of its `results`: a flat array for each leaf, with a
#'   column for each of its elements.
#' @noRd
run_compiled <- function(compiled, inputs, arrays, arguments, count, may_fuse, context = NULL) {
  memo <- .Call(ffi_memo, compiled$memo)
  key <- NULL
  repeat {
    ready <- prepared(compiled, inputs, arrays, context)
    translation <- ready$variant$translation
    uploads <- compiled$uploads %||% (memo$uploads <- memo$uploads %||% new.env())
    captures <- Map(
      capture_operands, translation$captures, ready$captures, list(ready$context), list(uploads)
    )
    draws <- "source" %in% translation$members
    if (draws) key <- key %||% key_operands()
    operands <- c(unname(arguments), unlist(captures, recursive = FALSE), if (draws) key)
    results <- with_lessons(memo, translation, run_variant(ready, operands, count, may_fuse))
    if (!is.null(results)) break
  }
  warn_of_summed(translation$summed, arguments)
  list(translation = translation, results = results)
}

#' Give the value of a run, or note the lesson that it ends in and give `NULL`
#' @param memo An environment: that of the function.
#' @param translation A list, from translate_function().
#' @param code Expression: the run.
#' @noRd
with_lessons <- function(memo, translation, code) {
  if (length(gathered(translation$problems, "lesson")) == 0) {
    return(code)
  }
  # A replay cannot learn, so at a failure it must give way to the function itself.
  if (!is.null(session$recorder)) session$recorder$catches <- TRUE
  tryCatch(code, ropencl_lesson_error = function(error) {
    memo$lessons[[error$problem]] <- error$value
    NULL
  })
}

#' Warn that a function sums one element of an argument, if that has several
#' @param summed Named list: for such arguments, the call that does so.
#' @param arguments As for run_compiled().
#' @noRd
warn_of_summed <- function(summed, arguments) {
  for (name in names(summed)) {
    if (length(arguments[[name]]) > 1) {
      signal_warning(kind = "elementwise", paste0(
        summed[[name]], " gets one element of `", name,
        "` at a time, since a compiled function runs ",
        "for each element of its arguments. For the whole vector, use a variable from outside the ",
        "function, or `cl_apply()`."
      ))
    }
  }
}

#' Give the operands for a capture
#' @param capture A list, from new_capture().
#' @param x An R vector or an array: its value.
#' @param context A context.
#' @param cache An environment that keeps the last upload of each capture.
#' @return A list: one R number; or an array, and its dimensions.
#' @noRd
capture_operands <- function(capture, x, context, cache) {
  if (capture$form == "scalar") {
    return(list(as.vector(x)))
  }
  kept <- cache[[capture$code]]
  key <- list(x, capture$type, context)
  if (!is_array(x) && !identical(kept$key, key, num.eq = FALSE)) {
    array <- upload_as(as_values(x, "A variable", r_types), capture$type, context)
    kept <- cache[[capture$code]] <- list(key = key, array = array)
  }
  c(list(if (is_array(x)) x else kept$array), if (capture$rank > 0) as.list(unname(dim(x))))
}

#' Give the operation that a variant has become, or `NULL` if it cannot be one
#' @param variant An environment, from variant_of().
#' @noRd
operation_of <- function(variant) {
  translation <- variant$translation
  if (length(translation$problems) == 0 && is.null(variant$operation) &&
    has_one_value(translation) && translation$private_elements <= max_fused_elements) {
    inputs <- unname(c(translation$inputs, translation$captures))
    types <- lapply(inputs, function(input) c(input$type, rep("integer", input$rank)))
    is_table <- unlist(
      Map(function(input, own) seq_along(own) == 1 & input$form != "scalar", inputs, types)
    )
    variant$operation <- function_operation(
      operation_source(translation),
      c(as.character(unlist(types)), rep("integer", 3 * "source" %in% translation$members)),
      translation$result$type, which(as.logical(is_table)), translation$uses
    )
  }
  variant$operation
}

#' Tell whether a work-group of a fused kernel would be short, since nothing can cut one
#' @param work Number: that of one element.
#' @param translation A list, from translate_function().
#' @param context A context.
#' @noRd
suits_fusing <- function(work, translation, context) {
  config <- launch_config(context)
  elements <- if (config$cpu) 8 else 2 * config$group_items
  elements * work < config[[paste0(translation$real, "_rate")]] / 10
}

#' Run a variant
#' @param ready A list, from prepared().
#' @param operands A list of arrays and R values, as its operation takes them.
#' @param count,may_fuse As for run_compiled().
#' @noRd
run_variant <- function(ready, operands, count, may_fuse) {
  variant <- ready$variant
  context <- ready$context
  operation <- if (may_fuse) operation_of(variant)
  translation <- variant$translation
  loop_work <- if (translation$has_loops) ready$work[["fixed"]] else 0
  if (length(operation) && (loop_work == 0 || suits_fusing(loop_work, translation, context))) {
    spec <- c(result_spec(count, context = context), loop_work = loop_work)
    return(list(apply_operation(operation, operands, spec)))
  }
  if (!identical(variant$runnable$context, context)) {
    variant$runnable <- list2env(
      list(translation = translation, context = context), parent = emptyenv()
    )
  }
  unname(apply_primitive(
    compiled_primitive, variant = variant$runnable, operands = operands, count = count,
    work = ready$work
  ))
}

#' Run a compiled function in a kernel of its own, with a result for each leaf of its value
#' @param variant An environment: the `translation` and its `context`.
#' @param operands A list, as for its operation.
#' @param count Number: the elements.
#' @param work Two numbers, from program_result().
#' @noRd
compiled_primitive <- list(
  name = "compiled",
  is_eager = TRUE,
  takes_complex = TRUE,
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

#' Give the arguments of a function's kernel for its operands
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
    expanded <- c(expanded, operands[at + seq_len(input$rank)])
    at <- at + 1 + input$rank
  }
  c(expanded, operands[seq_along(operands) >= at])
}

#' Give the arguments of a function's kernel for one operand
#' @param x An array or an R value.
#' @param type String: that of its parameter.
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
  c(
    list(.Call(ffi_array_buffer, x), .Call(ffi_array_length, x)),
    if (is_recycled) vector(r_types[[type]], 1)
  )
}

#' Give a buffer to pass where none is read
#' @param context A context.
#' @param type String: that of its elements.
#' @noRd
no_values <- function(context, type) {
  store <- context_store(context)
  name <- paste0("no_", c_types[[type]])
  store[[name]] <- store[[name]] %||%
    cl_buffer(length = 1, type = c_types[[type]], context = context)
}

#' Put the results of a run together
#' @param run A list, from run_compiled().
#' @param shaped A function of an array and its leaf.
#' @return What that gives, in lists as the result has them.
#' @noRd
assembled <- function(run, shaped) {
  codes <- gathered(run$translation$leaves, "code")
  assemble <- function(part) {
    if (!is.null(part$members)) {
      lapply(part$members, assemble)
    } else if (!is.null(part)) {
      shaped(run$results[[base::match(part$code, codes)]], part)
    }
  }
  assemble(run$translation$result)
}
