# Reverse mode: runs a function on active arrays, and takes cotangents back through its graph.
#
# `session$levels` is `NULL` unless that is going on. It then has the `count` of differentiations
# within each other, and the first `error` for a read of an active value.

#' Run a function on active copies of some values, and then use its graph
#' @param run A function of a list of those copies, which gives an array or any other R value.
#' @param values A list of arrays and R vectors.
#' @param context A context: where R vectors go.
#' @param use A function of that result, and of a function that takes a cotangent of it back to a
#'   list of the values' own. It gives a list of arrays.
#' @noRd
differentiate <- function(run, values, context, use) {
  outer <- session$levels
  level <- outer$count %||% 0
  inputs <- lapply(values, new_input, context)
  suspendInterrupts({
    .Call(ffi_level_open, level, inputs)
    # R's compiler would inline the functions that are to be lifted.
    jit_level <- compiler::enableJIT(0)
    on.exit({
      .Call(ffi_level_end, level)
      session$levels <- if (level > 0) replace(session$levels, "count", level)
      compiler::enableJIT(jit_level)
    })
    session$levels <- replace(as.list(outer), "count", level + 1)
  })
  with_operands_kept({
    output <- .Call(ffi_device_value_array, run(inputs))
    # The function may have caught that error, and gone on without the derivative.
    if (!is.null(session$levels$error)) stop(session$levels$error)
    check_fresh(output)
    .Call(ffi_level_close, level)
    settle <- settling(output, level)
    # The function may have kept its own nodes, which go stale. Results must be others.
    lapply(use(output, function(g) pull_back(output, g, inputs, level, settle)), function(x) {
      if (.Call(ffi_active_place, x, level) > 0) new_input(x, context) else x
    })
  })
}

#' Make an array of reals that has a value's numbers and shape, and a node of its own
#' @param x An array or an R vector.
#' @param context A context: where an R vector goes.
#' @noRd
new_input <- function(x, context) {
  x <- .Call(ffi_device_value_array, x)
  if (!is_resident(x)) {
    return(upload(cl_collect(x), real_type_of("double", context), context))
  }
  type <- real_type_of(cl_type(x), context_of(x))
  apply_operation(paste0("as.", type), list(with_shape(x, shape_of(x))))
}

#' Refuse a result that depends on an active value from an earlier differentiation
#' @param x Any R value: the result.
#' @noRd
check_fresh <- function(x) {
  if (.Call(ffi_is_stale, x)) {
    fail("unsupported", stale_text)
  }
  is_constant <- is.numeric(x) && length(x) == 1 && !.Call(ffi_holds_active, x)
  if (is_constant && isTRUE(session$levels$has_state) && is.finite(x)) {
    signal_warning(paste(
      "The gradient is 0, since the result does not depend on the parameters. If `f` gave a number",
      "that it kept from an earlier call, that is wrong."
    ))
  }
}

stale_text <- paste(
  "`f` uses a value that an earlier call computed from its parameters, and whose derivative is",
  "gone. If that is meant as a constant, `cl_collect()` it between calls."
)

#' Raise the error for a read of an active value, which names the call that reads it
#' @param is_stale A flag: whether it was active only in an earlier call. C code calls this.
#' @noRd
fail_active_read <- function(is_stale) {
  frame <- user_frame()
  if (frame > 0 && name_of_frame(frame) == "run_derivative") frame <- 0
  is_named <- frame > 0 && nzchar(package_of_frame(frame))
  reader <- if (is_named) {
    paste0("`", call_text(frame), "`")
  } else {
    paste0("C code or a built-in function", if (frame > 0) paste0(" in `", call_text(frame), "`"))
  }
  note <- function(error) session$levels$error <- session$levels$error %||% error
  text <- paste(
    reader, "has no derivative, but gets a value that depends on the parameters. `?cl_grad` lists",
    "what has one."
  )
  withCallingHandlers(fail("unsupported", if (is_stale) stale_text else text), ropencl_error = note)
}

#' Give a function's gradient in each of some values, and last its value if that is wanted
#' @param run,values,context As for differentiate().
#' @param has_value A flag: whether the value is wanted.
#' @noRd
gradient_of <- function(run, values, context, has_value = FALSE) {
  differentiate(run, values, context, function(output, pull) {
    if (is.complex(output)) fail("argument", "`f` gave a complex number. Use `Re()` or `Mod()`.")
    if (!(is.numeric(output) || is.logical(output)) || length(output) != 1) {
      fail("argument", "`f` must give one number, but gave ", describe(output), ".")
    }
    value <- if (has_value) {
      type <- widest_real(context)
      if (is_array(output)) cast(flat(output), type) else upload(as.vector(output), type, context)
    }
    c(pull(1), if (has_value) list(value))
  })
}

#' Give a list of the matrix of a function's second derivatives, a column at a time
#' @param run,values,context As for differentiate(), with one value.
#' @param ... Ignored.
#' @noRd
hessian_of <- function(run, values, context, ...) {
  gradient <- function(inputs) gradient_of(run, inputs, context)[[1]]
  differentiate(gradient, values, context, function(output, pull) {
    count <- length(output)
    places <- counting(count, context_of(output))
    columns <- lapply(seq_len(count), function(k) {
      cl_compute(flat(pull(cast(places == k, cl_type(output)))[[1]]))
    })
    labels <- names(values[[1]])
    shape <- matrix_shape(c(count, count), list(labels, labels))
    list(with_shape(if (count > 0) joined(columns) else output, shape))
  })
}

# A graph with more operations than this on short arrays is taken for that of a loop.
max_fused_operations <- 128

#' Compute a loop's short arrays one by one, and give a function that does so for a cotangent
#'
#' Fused, each round would work out the values that it needs in its own way, with a new kernel.
#' @param output,level As for pull_back().
#' @return That function. It does nothing unless the graph is a long one.
#' @noRd
settling <- function(output, level) {
  is_short <- function(x) is_array(x) && length(x) <= max_device_value
  nodes <- vector("list", .Call(ffi_active_place, output, level))
  note <- function(x) {
    place <- .Call(ffi_active_place, x, level)
    if (place > 0) nodes[[place]] <<- x else if (is.list(x)) lapply(x, note)
  }
  note(output)
  for (place in rev(seq_along(nodes))) {
    origin <- if (!is.null(nodes[[place]])) origin_of(nodes[[place]])
    note(origin$arguments)
    if (is.null(origin$primitive$arity)) nodes[place] <- list(NULL)
  }
  nodes <- Filter(is_short, nodes)
  if (length(nodes) <= max_fused_operations) {
    return(identity)
  }
  settle <- function(x) {
    if (is_short(x)) replayable(computed_now, x)
    x
  }
  lapply(nodes, settle)
  settle
}

#' Queue an array's work, and give `NULL`
#' @param x An array.
#' @noRd
computed_now <- function(x) {
  cl_compute(x)
  NULL
}

#' Take a cotangent back through a graph, from its newest node to its oldest
#' @param output Any R value: a function's result.
#' @param g Its cotangent.
#' @param inputs A list of the arrays that the function was given.
#' @param level Number: that of the differentiation.
#' @param settle A function, from settling().
#' @return A list of the inputs' cotangents, in their shapes.
#' @noRd
pull_back <- function(output, g, inputs, level, settle) {
  place_of <- function(x) .Call(ffi_active_place, x, level)
  wants <- function(x) place_of(x) > 0
  places <- vapply(inputs, place_of, 0L)
  pending <- vector("list", max(places, place_of(output)))
  add <- function(x, g) {
    place <- place_of(x)
    if (is.list(g)) {
      Map(add, if (is.null(names(g))) x[seq_along(g)] else x[names(g)], g)
    } else if (place > 0) {
      pending[place] <<- list(with_cotangent(pending[[place]], x, g, settle))
    }
  }
  add(output, g)
  for (place in rev(seq_along(pending))) {
    item <- pending[[place]]
    if (!is.null(item) && !place %in% places) {
      pending[place] <- list(NULL)
      origin <- origin_of(item$x)
      add(origin$arguments, cotangents_of(origin, item$g, flat(item$x), wants))
    }
  }
  Map(function(input, place) {
    with_shape(in_full(pending[[place]]$g %||% 0, input), shape_of(input))
  }, inputs, places)
}

#' Add a cotangent to those that an array has so far
#' @param item A list of the array `x` and their sum `g`, or `NULL` if there is none.
#' @param x,g The array, and the new cotangent or `NULL`.
#' @param settle A function, from settling().
#' @noRd
with_cotangent <- function(item, x, g, settle) {
  if (is.null(g) || identical(g, 0)) {
    return(item)
  }
  if (is.complex(g) && !is.complex(x)) g <- Re(g)
  if (is_array(g)) g <- cast(flat(g), cl_type(x))
  list(x = x, g = settle(if (is.null(item)) g else item$g + g))
}

#' Take a cotangent back through one node
#' @param origin A list, from origin_of().
#' @param g,r,wants As for a primitive's derivative.
#' @return A list of cotangents, for the arguments of the same names or places.
#' @noRd
cotangents_of <- function(origin, g, r, wants) {
  primitive <- origin$primitive
  if (!is.null(primitive$arity)) {
    return(operation_cotangents(primitive, origin$arguments, g, r, wants))
  }
  derivative <- array_derivatives[[primitive$name]] %||% primitive$derivative
  if (is.null(derivative)) fail_no_derivative(paste("The device's", primitive$name))
  if (!primitive$name %in% names(fused_primitives)) g <- in_full(g, r)
  do.call(derivative, c(list(g, r, wants), origin$arguments), quote = TRUE)
}

#' Take a cotangent back through an operation
#' @param operation A list, from new_operation().
#' @param operands A list of its arrays and numbers.
#' @param g,r,wants As for a primitive's derivative.
#' @noRd
operation_cotangents <- function(operation, operands, g, r, wants) {
  is_complex <- is.complex(r) || any(vapply(operands, is.complex, NA))
  partials <- (if (is_complex) operation$complex_derivative) %||% operation$derivative
  if (operation$name == "Conj") g <- Conj(g)
  # What depends only on one repeated parameter is then worked out once.
  short <- lapply(operands, function(x) {
    origin <- if (wants(x)) origin_of(x)
    is_repeated <- identical(origin$primitive$name, "view") && length(origin$arguments$x) == 1
    if (is_repeated) origin$arguments$x else x
  })
  variables <- c(`names<-`(short, names(partials) %||% seq_along(short)), list(
    r = r, real = function(x) if (is_array(x)) cast(x, cl_type(r)) else as.double(x),
    operation = function(name, ...) {
      apply_operation(name, list(...), result_spec(max(lengths(list(...))), NULL, context_of(r)))
    }
  ))
  lapply(seq_along(operands), function(k) {
    if (wants(operands[[k]])) {
      if (is.null(partials[[k]])) fail_operation(operation, k)
      partial <- eval(partials[[k]], variables, topenv())
      times(g, if (is.complex(partial)) Conj(partial) else partial)
    }
  })
}

#' Raise the error for an operand in which an operation has no derivative
#' @param operation A list, from new_operation().
#' @param k Number: the operand.
#' @noRd
fail_operation <- function(operation, k) {
  name <- operation[["fun"]] %||% sub("[.].*", "", operation$name)
  fail_no_derivative(
    if (operation$name == "function") {
      "A compiled function"
    } else if (endsWith(operation$name, ".curvature")) {
      paste0("The second derivative of `p", name, "()` in a shape")
    } else if (name %in% names(draw_arities)) {
      paste("A draw from the", name, "distribution")
    } else {
      paste0("`", name, "()`")
    },
    operation[["arguments"]][k]
  )
}
