# cl_grad() and cl_hessian() inside compiled functions, by forward mode on the intermediate form.
#
# The function is emitted once, in place. Each real variable that depends on the point and that the
# value depends on is *active*, and gets a *tangent* for each of a few directions. An instruction
# that sets one is followed by those that set its tangents. So loops and branches need no record of
# their path. A loop runs that code until all directions are done.

# More directions at once save repeats of the function's own work, and need more registers.
max_directions <- 4

#' Make the value of a function's derivative
#' @param f,wrt Values: the arguments of cl_grad().
#' @param kind String: `"gradient"` or `"hessian"`.
#' @noRd
derivative_value <- function(f, wrt, kind) {
  if (f$kind != "function") refuse("`f` must be a function.")
  wrt <- static_value(wrt, "`wrt`")
  formals <- f$tree$formals %||% f$takes %||% c("x", "...")
  name <- if (is.character(wrt)) wrt else formals[wrt]
  if (!isTRUE(name %in% setdiff(formals, "..."))) refuse("`wrt` must be an argument of `f`.")
  list(kind = "function", takes = formals, call = function(values) {
    derivative_at(f, arguments_for(formals, values), name, kind)
  })
}

set_handler("cl_grad", function(f, wrt = literal(1L)) derivative_value(f, wrt, "gradient"))

set_handler("cl_hessian", function(f, wrt = literal(1L)) derivative_value(f, wrt, "hessian"))

# The body of a function that cl_grad() has made outside.
set_handler("run_derivative", function(f, wrt, kind) {
  names <- unique(
    c(setdiff(unit$scope$given, "..."), wrt$strings, intersect("...", unit$scope$given))
  )
  derivative_at(f, sapply(names, read_name, simplify = FALSE), wrt$strings, kind$strings)
})

#' Give a derivative of a function
#' @param f A function value.
#' @param arguments A list, from arguments_for().
#' @param name String: the argument that varies.
#' @param kind As for derivative_value().
#' @noRd
derivative_at <- function(f, arguments, name, kind) {
  point <- present(arguments[[name]] %||% fail_missing(name))
  if (kind != "gradient" && point$kind == "list") refuse("a Hessian needs a vector, and no list.")
  flat <- as_vector(operate("as.double", unlisted(point)))
  value_at <- function(x) {
    arguments[[name]] <- shaped_like(x, point)
    values <- c(arguments[names(arguments) != "..."], arguments[["..."]]$members)
    if (is.null(f$tree) && is.null(f$takes)) names(values)[[1]] <- ""
    as_vector(only_element(resolved(call_function(f, values)), "the value of `f`"))
  }
  gradient <- function(x) jacobian(value_at, x, literal(1L))
  if (kind == "gradient") {
    return(shaped_like(gradient(flat), point))
  }
  second <- jacobian(gradient, flat, flat$length)
  with_dims(second, list(flat$length, flat$length), list(point$names, point$names))
}

#' Give numbers the structure of a point
#' @param x A vector: as many as the point has.
#' @param point A value: numbers, or a list of those.
#' @noRd
shaped_like <- function(x, point) {
  taken <- literal(0L)
  take <- function(like) {
    if (like$kind == "list") {
      return(new_list(lapply(members_in(like), take)))
    }
    like <- as_vector(like)
    start <- taken
    taken <<- unchecked(taken + like$length)
    part <- if (point$kind == "list") {
      rearranged(x, like$length, function(at) unchecked(start + at))
    } else {
      x
    }
    part[c("names", "dims", "dimnames")] <- list(like$names, like$dims, like$dimnames)
    as_elements(part)
  }
  take(point)
}

#' Give the derivatives of a function of a vector
#' @param f An R function that takes a vector, emits code, and gives a vector.
#' @param point A real vector.
#' @param height An integer scalar: the length of what `f` gives.
#' @return A vector: the derivatives in the first element of the point, then in the second, and so
#'   on.
#' @noRd
jacobian <- function(f, point, height) {
  count <- point$length
  input <- new_variable(unit$real, capacity = capacity_for(count))
  emit_fill(input, point)
  traced <- traced_code(f, array_vector(input, count), height)
  width <- if (is_constant(count)) max(known_now(count), 1) else Inf
  n_lanes <- if (width < Inf) ceiling(width / ceiling(width / max_directions)) else max_directions
  if (width > n_lanes && length(gathered(all_instructions(traced$code), "draw")) > 0) {
    refuse("the function draws, and would do so anew for each few derivatives. Draw outside it.")
  }
  tangents <- new_tangents(traced$code, input, traced$output, n_lanes)
  result <- new_array(unit$real, count_product(list(height, count)))
  n_lanes <- as.integer(n_lanes)
  emit_each(unchecked((count + n_lanes - 1L) %/% n_lanes), function(pass) {
    directions <- lapply(seq_len(n_lanes) - 1L, function(lane) unchecked(pass * n_lanes + lane))
    Map(tangents[[input]], directions, f = function(seed, direction) {
      emit_fill(seed, lazy_vector(unit$real, count, function(at) {
        retyped(unchecked(at == direction), unit$real)
      }))
    })
    emit_with_tangents(traced$code, tangents)
    Map(tangents[[traced$output]], directions, f = function(found, direction) {
      emit_if(unchecked(direction < count), emit_each(height, function(at) {
        emit_store(result, unchecked(at + direction * height), emit_load(found, at))
      }))
    })
  })
  array_vector(result, count_product(list(height, count)))
}

#' Collect the code of a function that is to be differentiated
#' @param f,height As for jacobian().
#' @param x A vector: its argument.
#' @return A list of the `code`, and of the array `output` in which it leaves its value.
#' @noRd
traced_code <- function(f, x, height) {
  saved <- mget(c("is_differentiated", "first_changeable", "shared"), unit)
  list2env(list(is_differentiated = TRUE, first_changeable = new_serial()), unit)
  output <- new_variable(unit$real, capacity = capacity_for(height))
  block <- block_of(emit_fill(output, f(x)))
  list2env(saved, unit)
  if (block$has_ended) {
    emit_instruction("site", body = block)
    end_block()
  }
  list(code = pruned(flattened(block), output), output = output)
}

#' List the arguments through which a change reaches an instruction's result
#' @param instruction A list.
#' @noRd
differentiable_args <- function(instruction) {
  args <- instruction$args
  switch(instruction$op,
    load = ,
    copy = args[1],
    store = args[2],
    compute = ,
    effect = if (!is.null(instruction$row)) {
      if (!instruction$row$is_flat) args[seq_len(instruction$n_operands)]
    } else if (!is.null(instruction$linear)) {
      args[instruction$linear]
    } else if (!is.null(instruction$draw)) {
      args
    }
  )
}

#' Find the active variables of some code, and make their tangents
#' @param code A list of instructions.
#' @param input,output Numbers: the arrays of its point and its value.
#' @param n_lanes Number: the directions.
#' @return A list, by variable: the variables of its tangents, or `NULL`.
#' @noRd
new_tangents <- function(code, input, output, n_lanes) {
  instructions <- all_instructions(code)
  sources <- lapply(instructions, differentiable_args)
  from <- unlist(sources)
  to <- unlist(Map(function(one, args) rep(one$out, length(args)), instructions, sources))
  is_continuous <- unit$types %in% c(floating_types, pair_types, "running")
  is_real_edge <- is_continuous[from] & is_continuous[to]
  from <- from[is_real_edge]
  to <- to[is_real_edge]
  active <- union(c(input, output), intersect(reached(input, from, to), reached(output, to, from)))
  if (any(unit$types[active] %in% pair_types)) {
    refuse("inside compiled code, a derivative cannot go through complex numbers.")
  }
  tangents <- vector("list", unit$n_variables)
  for (id in active) {
    role <- unit$roles[[id]]
    tangents[[id]] <- replicate(
      n_lanes, new_variable(variable_type(id), role, unit$capacities[[id]])
    )
  }
  tangents
}

#' Emit code again, with the tangents of its active variables
#' @param code A list of instructions.
#' @param tangents A list, from new_tangents().
#' @noRd
emit_with_tangents <- function(code, tangents) {
  for (instruction in code) {
    for (part in c("body", "other")) {
      inner <- instruction[[part]]
      if (!is.null(inner)) instruction[[part]] <- block_of(emit_with_tangents(inner, tangents))
    }
    do.call(emit_instruction, instruction)
    own <- if (length(instruction$out) == 1) tangents[[instruction$out]]
    if (is.null(own)) next
    if (!is.null(instruction$row)) {
      emit_row_tangents(instruction, tangents)
    } else {
      for (lane in seq_along(own)) emit_linear_tangent(instruction, tangents, lane)
    }
  }
}

#' Emit one tangent of an instruction that only moves or adds its operands
#' @param instruction A list.
#' @param tangents A list, from new_tangents().
#' @param lane Number: the direction.
#' @noRd
emit_linear_tangent <- function(instruction, tangents, lane) {
  zero <- literal(0)
  out <- tangents[[instruction$out]][[lane]]
  places <- switch(
    instruction$op, load = , copy = 1L, store = 2L, reserve = integer(), instruction$linear
  )
  own <- lapply(tangents[instruction$args[places]], `[[`, lane)
  if (!is.null(instruction$draw) && any(lengths(tangents[instruction$args]) > 0)) {
    refuse(
      "a draw from the ", instruction$draw, " distribution has no derivative in its parameters."
    )
  }
  if (instruction$op == "copy" && is.null(own[[1]])) {
    return(emit_fill(out, filled_vector(zero, scalar(instruction$args[[2]], FALSE))))
  }
  if (is.null(places) || (instruction$op == "load" && is.null(own[[1]]))) {
    return(emit_move(out, zero$id))
  }
  instruction$args[places] <- vapply(own, function(id) id %||% zero$id, 0L)
  instruction$out <- out
  do.call(emit_instruction, instruction)
}

#' Emit the tangents of an operation, from the partial derivatives in its row
#' @param instruction A list.
#' @param tangents A list, from new_tangents().
#' @noRd
emit_row_tangents <- function(instruction, tangents) {
  row <- instruction$row
  args <- instruction$args[seq_len(instruction$n_operands)]
  own <- tangents[[instruction$out]]
  totals <- vector("list", length(own))
  for (k in if (!row$is_flat) base::which(lengths(tangents[args]) > 0)) {
    partial <- partial_derivative(row, k, args, instruction$out)
    for (lane in seq_along(own)) {
      term <- chained(scalar(tangents[[args[[k]]]][[lane]]), partial)
      totals[[lane]] <- if (is.null(totals[[lane]])) term else operate("+", totals[[lane]], term)
    }
  }
  for (lane in seq_along(own)) emit_move(own[[lane]], (totals[[lane]] %||% literal(0))$id)
}

#' Multiply a tangent by a partial derivative. If either is 0 so is that, even beside NaN.
#' @param tangent,partial Scalars.
#' @noRd
chained <- function(tangent, partial) {
  if (is_literally(partial, 1)) {
    return(tangent)
  }
  is_safe <- is_constant(partial) && is.finite(known_now(partial)) && known_now(partial) != 0
  operate(if (is_safe) "*" else "times", tangent, partial)
}

#' Emit the partial derivative of an operation, and give it
#' @param row A list: one of `operations`.
#' @param k Number: the operand that varies.
#' @param args Integer vector: the variables of its operands.
#' @param out Number: that of its result.
#' @noRd
partial_derivative <- function(row, k, args, out) {
  code <- row$derivative[[k]] %||% refuse(
    "`", row[["fun"]] %||% sub("[.].*", "", row$name), "()` has no derivative",
    if (!is.null(row[["arguments"]])) paste0(" in `", row$arguments[[k]], "`"), "."
  )
  key <- paste("derivative", row$name, row$arity, k)
  tree <- translated[[key]] <- translated[[key]] %||% read_function(NULL, code)
  handler <- function(call) list(kind = "function", call = call)
  scope <- new_scope(tree, NULL, NULL, "prelude")
  scope$variables <- c(`names<-`(lapply(args, scalar), names(row$derivative)[seq_along(args)]),
    list(
    r = scalar(out), real = handler(function(values) retyped(values[[1]], unit$real)),
    times = handler(function(values) operate_on("times", values)),
    operation = handler(function(values) operate_on(values[[1]]$strings, values[-1]))
  ))
  retyped(with_scope(scope, as_scalar(evaluate(tree$body))), unit$real)
}

# Derivatives through a solver's iterations would not be those of its solution.
set_handler(".not_differentiated", function() {
  if (unit$is_differentiated) {
    refuse("its solution has no derivative here. Differentiate the equation that it solves.")
  }
  nothing
})
