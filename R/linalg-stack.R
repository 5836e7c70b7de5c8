# Primitives on *stacks*: arrays of three dimensions, whose *layers* are matrices. Where a matrix
# stands for a stack, it serves all layers. The kernels are in batch.h and beside it.

#' Give an array's dimensions, several times as fast as dim() does
#' @param x An array, or `NULL`.
#' @noRd
dim_of <- function(x) {
  .Call(ffi_array_shape, x)[["dim"]]
}

#' Count the layers of some stacks
#' @param ... Arrays: stacks of as many layers, or matrices.
#' @noRd
count_layers <- function(...) {
  for (x in list(...)) {
    if (length(extents <- dim_of(x)) == 3) {
      return(extents[[3]])
    }
  }
  1L
}

#' Describe a result that is a stack
#' @param extents Numeric vector: the rows and columns of a layer.
#' @param ... Arrays: the operands, of which the first has its type.
#' @noRd
stack_spec <- function(extents, ...) {
  extents <- as.integer(c(extents, count_layers(...)))
  result_spec(prod(extents), list(dim = extents), type = .Call(ffi_array_facts, ..1)$type)
}

#' Transpose each layer of a stack, lazily
#' @param x An array: the stack.
#' @noRd
stack_t <- function(x) {
  extents <- c(dim(x)[2:1], count_layers(x))
  view(x, extents, c(nrow(x), 1, prod(dim(x)[1:2])), list(dim = extents))
}

#' Give some columns of each layer of a stack, lazily
#' @param x An array: the stack.
#' @param before,count Numbers: the columns before them, and their own number.
#' @noRd
stack_columns <- function(x, before, count) {
  extents <- as.integer(c(nrow(x), count, count_layers(x)))
  view(x, extents, strides_of(dim(x)), list(dim = extents), offset = before * nrow(x))
}

#' Scale the upper triangle of each layer of a stack, its diagonal and its lower triangle, lazily
#' @param x An array: the stack.
#' @param upper,diagonal,lower Numbers: the factor for each.
#' @noRd
scaled_triangles <- function(x, upper, diagonal, lower) {
  offsets <- flat(compare_row_to_column(`-`, dim(x)[1:2], context_of(x)))
  weights <- ifelse(
    offsets < 0L, upper * 2L, ifelse(offsets == 0L, as.integer(diagonal * 2), lower * 2L)
  )
  with_shape(times(flat(x), recycled(cast(weights, cl_type(x)), length(x))) / 2L, shape_of(x))
}

#' Take a stack's cotangent back to an operand, which may be one matrix for all layers
#' @param g An array: the cotangent.
#' @param x An array: the operand.
#' @noRd
over_layers <- function(g, x) {
  if (length(g) == length(x)) g else reduction_of(g, "sum", length(x), TRUE)
}

#' Multiply each layer of a stack by that of another
#' @param x,y Arrays of one real type: stacks or matrices that conform.
#' @param flip_x,flip_y Flags: whether their layers are transposed.
#' @noRd
stack_product <- function(x, y, flip_x = FALSE, flip_y = FALSE) {
  apply_primitive(
    stack_product_primitive, x = x, y = y, flip_x = flip_x, flip_y = flip_y, backend = backend_of(x)
  )
}

#' Do the work of stack_product()
#' @param x,y,flip_x,flip_y As for that.
#' @param backend String: what runs it, from backend_of().
#' @noRd
stack_product_primitive <- list(
  name = "stack_product",
  result = function(x, y, flip_x, flip_y, backend) {
    stack_spec(c(dim_of(x)[[1 + flip_x]], dim_of(y)[[2 - flip_y]]), x, y)
  },
  lower = function(x, y, flip_x, flip_y, backend) {
    .Call(ffi_linalg_batch_multiply, x, y, c(flip_x, flip_y), backend)
  },
  derivative = function(g, r, wants, x, y, flip_x, flip_y, backend) {
    g <- with_shape(g, stack_product_primitive$result(x, y, flip_x, flip_y)$shape)
    list(
      x = if (wants(x)) {
        over_layers(
          if (flip_x) stack_product(y, g, flip_y, TRUE) else stack_product(g, y, FALSE, !flip_y), x
        )
      },
      y = if (wants(y)) {
        over_layers(
          if (flip_y) stack_product(g, x, TRUE, flip_x) else stack_product(x, g, !flip_x), y
        )
      }
    )
  }
)

#' Run a kernel of batch_solve.cl or batch_eigen.cl
#' @param name String: the kernel.
#' @param a,b Arrays of one real type: the square matrices, and their right-hand sides or `NULL`.
#' @param extents Numeric vector: the rows and columns of a layer of the result.
#' @param width Number: the columns that the kernel holds after those of `a`.
#' @param limit Number: the kernel's own.
#' @param flips,in_reverse Flags: whether `a` is transposed, and whether all is taken from the last
#'   row and column.
#' @return A list of the result's `buffer`, and the layers' `outcomes` as an R vector if any has
#'   failed. With only one layer, its outcome is always there.
#' @noRd
run_layers <- function(name, a, b, extents, width, limit = 0, flips = FALSE, in_reverse = FALSE) {
  job <- list(
    name = name, rows = extents[[1]], columns = extents[[2]], width = width, limit = limit,
    flips = flips, in_reverse = in_reverse, iterates = name == "batch_eigen",
    can_fail = name != "batch_determinant"
  )
  .Call(ffi_linalg_batch, job, a, b)
}

#' Raise the error for a layer that has failed
#' @param layer Number: which.
#' @param ... Strings: the cause.
#' @noRd
fail_layer <- function(layer, ...) {
  fail("numeric", "Matrix ", format_dim(layer), ": ", ..., fields = list(element = layer))
}

#' Give the buffer of a run, or raise the error for its first layer whose outcome is above 0
#' @param run A list, from run_layers().
#' @param cause A function of that outcome, which gives the cause.
#' @noRd
checked_layers <- function(run, cause) {
  layer <- base::match(TRUE, run$outcomes > 0)
  if (!is.na(layer)) fail_layer(layer, cause(run$outcomes[[layer]]))
  run$buffer
}

#' Solve each layer's system, and find those that may be singular
#' @param a,b Arrays of one real type: the systems, and their right-hand sides.
#' @param tol Number: the least reciprocal condition number, or 0.
#' @return A list, as from run_layers(), with the layers that are `suspects`.
#' @noRd
solve_layers <- function(a, b, tol) {
  extents <- dim_of(b)[1:2]
  limit <- if (tol > 0) 1e-4 / tol / extents[[1]] else Inf
  run <- run_layers("batch_solve", a, b, extents, extents[[2]] + 2, limit)
  if (isTRUE(all(run$outcomes >= 0 & run$outcomes < limit))) {
    return(run)
  }
  is_clear <- !is.na(run$outcomes) & run$outcomes < limit
  c(run, list(suspects = base::which(run$outcomes < 0 | (tol > 0 & !is_clear))))
}

#' Raise the error for the first of some layers that is singular, if one is
#' @param a An array: the systems.
#' @param run A list, from solve_layers().
#' @param tol Number, as for that.
#' @noRd
check_suspects <- function(a, run, tol) {
  if (length(dim(a)) == 3) a <- a[, , run$suspects, drop = FALSE]
  norms <- function(x) {
    sums <- reduction_of(abs(x), "sum", length(x) / nrow(a))
    as.vector(reduction_of(sums, "max", count_layers(a)))
  }
  inverses <- input_array(solve_layers(a, identity_like(a, nrow(a)), 0)$buffer)
  reciprocals <- rep_len(1 / norms(a) / norms(inverses), length(run$suspects))
  zeros <- -run$outcomes[run$suspects]
  k <- base::match(TRUE, zeros > 0 | is.na(reciprocals) | reciprocals < tol)
  if (!is.na(k)) {
    fail_layer(
      run$suspects[[k]], singular_text(if (isTRUE(zeros[[k]] > 0)) zeros[[k]], reciprocals[[k]])
    )
  }
}

#' Say that a system is singular
#' @param zero Number: the place of a pivot that is 0, or `NULL`.
#' @param reciprocal Number: else its reciprocal condition number.
#' @noRd
singular_text <- function(zero, reciprocal = 0) {
  if (!is.null(zero)) {
    return(paste0("system is exactly singular: U[", zero, ",", zero, "] = 0."))
  }
  shown <- format(if (is.na(reciprocal)) 0 else reciprocal, digits = 6)
  paste0("system is computationally singular: reciprocal condition number = ", shown, ".")
}

#' Say that a matrix is not positive definite
#' @param minor Number: the order of the first minor that is not.
#' @noRd
indefinite_text <- function(minor) {
  paste0("the leading minor of order ", minor, " is not positive definite, or has NA.")
}

#' Say that a triangle is singular
#' @param zero Number: the place of the first 0 on its diagonal.
#' @noRd
zero_diagonal_text <- function(zero) {
  paste0("the triangle is singular: element ", zero, " of its diagonal is zero.")
}

#' Solve each layer's system, or raise the error for the first that is singular
#' @param a,b,tol As for solve_layers().
#' @noRd
stack_solve_primitive <- list(
  name = "stack_solve",
  is_eager = TRUE,
  result = function(a, b, tol) stack_spec(dim_of(b)[1:2], a, b),
  lower = function(a, b, tol) {
    run <- solve_layers(a, b, tol)
    if (length(run$suspects)) check_suspects(a, run, tol)
    run$buffer
  },
  derivative = function(g, r, wants, a, b, tol) {
    shape <- stack_spec(dim_of(b)[1:2], a, b)$shape
    turned <- if (is.matrix(a)) t(a) else stack_t(a)
    back <- apply_primitive(stack_solve_primitive, a = turned, b = with_shape(g, shape), tol = 0)
    list(
      b = if (wants(b)) over_layers(back, b),
      a = if (wants(a)) over_layers(-stack_product(back, with_shape(r, shape), FALSE, TRUE), a)
    )
  }
)

#' Solve each layer's triangular system, or raise the error for the first that is singular
#' @param a,b Arrays of one real type: the triangles, and their right-hand sides.
#' @param is_upper,flips Flags: which triangle is read, and whether its transpose is the system.
#' @noRd
stack_substitute <- function(a, b, is_upper = TRUE, flips = FALSE) {
  apply_primitive(stack_substitute_primitive, a = a, b = b, is_upper = is_upper, flips = flips)
}

#' Do the work of stack_substitute()
#' @param a,b,is_upper,flips As for that.
#' @noRd
stack_substitute_primitive <- list(
  name = "stack_substitute",
  is_eager = TRUE,
  result = function(a, b, ...) stack_spec(dim_of(b)[1:2], a, b),
  lower = function(a, b, is_upper, flips) {
    in_reverse <- is_upper == flips
    run <- run_layers("batch_substitute", a, b, dim(b)[1:2], ncol(b), 0, flips, in_reverse)
    checked_layers(run, function(zero) {
      zero_diagonal_text(if (in_reverse) nrow(a) + 1 - zero else zero)
    })
  },
  derivative = function(g, r, wants, a, b, is_upper, flips) {
    shape <- stack_spec(dim_of(b)[1:2], a, b)$shape
    back <- stack_substitute(a, with_shape(g, shape), is_upper, !flips)
    pair <- list(back, with_shape(r, shape))[if (flips) 2:1 else 1:2]
    list(b = if (wants(b)) over_layers(back, b), a = if (wants(a)) {
      whole <- stack_product(pair[[1]], pair[[2]], FALSE, TRUE)
      over_layers(scaled_triangles(whole, -is_upper, -1, -!is_upper), a)
    })
  }
)

#' Find each layer's upper Cholesky factor, or raise the error for the first that has none
#' @param x An array of reals: a stack of square matrices.
#' @noRd
stack_cholesky_primitive <- list(
  name = "stack_cholesky",
  is_eager = TRUE,
  result = function(x) stack_spec(dim_of(x)[1:2], x),
  lower = function(x) {
    checked_layers(run_layers("batch_cholesky", x, NULL, dim(x)[1:2], 0), indefinite_text)
  },
  derivative = function(g, r, wants, x) {
    factor <- with_shape(r, list(dim = dim(x)))
    upper <- scaled_triangles(with_shape(g, list(dim = dim(x))), 1L, 1, 0L)
    inner <- scaled_triangles(stack_product(upper, factor, FALSE, TRUE), 1L, 0.5, 0L)
    half <- stack_substitute(factor, stack_t(stack_substitute(factor, inner)))
    list(x = scaled_triangles(half + stack_t(half), 1L, 0.5, 0L))
  }
)

#' Find the logarithm of each layer's determinant's modulus, and below that its sign
#' @param x An array of reals: a stack of square matrices.
#' @noRd
stack_determinant_primitive <- list(
  name = "stack_determinant",
  result = function(x) stack_spec(2:1, x),
  lower = function(x) run_layers("batch_determinant", x, NULL, 2:1, 0)$buffer,
  derivative = function(g, r, wants, x) {
    ones <- identity_like(x, nrow(x))
    inverses <- apply_primitive(stack_solve_primitive, a = stack_t(x), b = ones, tol = 0)
    list(x = times(view(g, c(length(ones), count_layers(x)), c(0, 2)), flat(inverses)))
  }
)

#' Find each layer's eigenvalues, in its first column, and their vectors after that
#' @param x An array of reals: a stack of symmetric matrices, of which the lower triangles are read.
#' @param n_vectors Number: 0, or all.
#' @noRd
stack_eigen_primitive <- list(
  name = "stack_eigen",
  is_eager = TRUE,
  result = function(x, n_vectors) stack_spec(c(nrow(x), n_vectors + 1), x),
  lower = function(x, n_vectors) {
    run <- run_layers("batch_eigen", x, NULL, c(nrow(x), n_vectors + 1), n_vectors + 6)
    checked_layers(run, function(outcome) "it has infinite or missing values.")
  },
  derivative = function(g, r, wants, x, n_vectors) list(x = eigen_cotangent(g, r, x))
)

#' Take the cotangent of eigenvalues and their vectors back to the lower triangles that they are of
#' @param g,r Arrays: that cotangent and the results, with the values in each layer's first column.
#' @param x An array: the matrix or the stack.
#' @noRd
eigen_cotangent <- function(g, r, x) {
  size <- nrow(x)
  packed <- lapply(list(g, r), with_shape, stack_spec(c(size, size + 1), x)$shape)
  vectors <- stack_columns(packed[[2]], 1, size)
  along <- function(x, steps) view(x, dim(vectors), c(steps, size * (size + 1)))
  places <- flat(compare_row_to_column(`==`, c(size, size), context_of(x)))
  turns <- flat(stack_product(vectors, stack_columns(packed[[1]], 1, size), TRUE))
  apply_primitive(
    check_apart_primitive, turns = turns, values = flat(stack_columns(packed[[2]], 0, 1)),
    size = size
  )
  inner <- ifelse(
    recycled(places, length(x)), along(g, c(1, 0)),
    times(turns, 1L / (along(r, c(0, 1)) - along(r, c(1, 0))))
  )
  whole <- stack_product(
    stack_product(vectors, with_shape(inner, shape_of(vectors))), vectors, FALSE, TRUE
  )
  scaled_triangles(whole + stack_t(whole), 0L, 0.5, 1L)
}

#' Refuse the derivative of vectors whose values repeat, to within rounding
#'
#' Any basis of their space is then as good, and what a change of that adds cannot be told.
#' @param turns An array: for each layer, how much a result gains as each vector turns to each
#'   other.
#' @param values An array: each layer's values.
#' @param size Number: those of one layer.
#' @noRd
check_apart_primitive <- list(
  name = "check_apart",
  is_eager = TRUE,
  result = function(turns, values, size) NULL,
  lower = function(turns, values, size) {
    extents <- c(size, size, length(values) / size)
    along <- function(x, ...) view(x, extents, c(...))
    least <- reduction_of(abs(values), "max", extents[[3]]) * (8 * sqrt(size) * epsilon_of(values))
    places <- counting(size, context_of(values))
    is_tied <- abs(along(values, 1, 0, size) - along(values, 0, 1, size)) <= along(least, 0, 0, 1) &
      along(places, 1, 0, 0) != along(places, 0, 1, 0)
    if (any(is_tied & flat(turns) != 0, na.rm = TRUE)) {
      fail(
        "numeric",
        "The result depends on eigenvectors or singular vectors whose values repeat, and ",
        "those have no derivative. Use `solve()` or `chol()` in their place."
      )
    }
  },
  derivative = function(...) list()
)
