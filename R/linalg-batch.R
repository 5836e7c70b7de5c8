# The forms of R's functions for stacks, which cl_batch() takes in place of compiling them.
#
# Each has R's arguments, after a function `stacked_as` of the results' values, the dimensions that
# one layer's result has, and its dimnames. It gives `NULL` for what it leaves to the compiler.

# Larger layers are factored one after the other, each by the whole device.
max_layer_order <- 128
max_layer_sides <- 8192

#' Give the first layer of a stack, and any other array as it is, lazily
#' @param x An array.
#' @param layer Number: another layer to give.
#' @noRd
layer_of <- function(x, layer = 1) {
  if (length(dim(x)) != 3) {
    return(x)
  }
  shape <- matrix_shape(dim(x)[1:2], dimnames(x)[1:2])
  if (length(x) == 0) {
    return(with_shape(filled_like(x, prod(shape$dim)), shape))
  }
  view(x, prod(shape$dim), 1, shape, offset = (layer - 1) * prod(shape$dim))
}

#' Factor or solve for each layer: by a kernel for stacks, or in turn if the layers are large
#' @param a,b Arrays of reals: stacks or matrices. `b` may be `NULL`.
#' @param together A function of no arguments, which gives the values for all layers.
#' @param alone A function of one layer of each, which gives its values.
#' @noRd
each_layer <- function(a, b, together, alone) {
  count <- count_layers(a, b)
  if (count == 0) {
    return(filled_like(a, 0))
  }
  if (dim_of(a)[[1]] <= max_layer_order && max(dim_of(b)[2], 0) <= max_layer_sides) {
    return(together())
  }
  joined(lapply(seq_len(count), function(layer) {
    tryCatch(
      cl_compute(flat(alone(layer_of(a, layer), if (!is.null(b)) layer_of(b, layer)))),
      ropencl_numeric_error = function(error) fail_layer(layer, conditionMessage(error))
    )
  }))
}

#' Bring a system and its right-hand sides to one real type, and check their sizes
#' @param a Any R value: square matrices.
#' @param b Any R value: their right-hand sides, or `NULL`.
#' @param name String: the argument that `a` was given for.
#' @return A list of `a` and `b` as stacks or matrices.
#' @noRd
layered_system <- function(a, b, name) {
  operands <- as_reals(a, b)
  extents <- lapply(operands, dim_of)
  for (k in seq_len(2 - is.null(b))) {
    if (length(extents[[k]]) < 2) {
      operands[[k]] <- as_real_matrix(operands[[k]])
      extents[[k]] <- dim_of(operands[[k]])
    }
  }
  size <- extents[[1]][[1]]
  if (size != extents[[1]][[2]] || size == 0) order_of_square(operands[[1]], name)
  if (!is.null(b) && (extents[[2]][[1]] != size || extents[[2]][[2]] == 0)) {
    shown <- format_dim(extents[[2]][1:2])
    fail(
      "argument", "The right-hand side must have ", size, " rows and a column, but is ", shown, "."
    )
  }
  list(a = operands[[1]], b = operands[[2]])
}

#' Make the form of one of R's products
#' @param name String: which.
#' @noRd
batch_product <- function(name) {
  flips <- name == c("crossprod", "tcrossprod")
  function(stacked_as, x, y = if (name == "%*%") fail_missing("y")) {
    operands <- as_reals(x, y)
    x <- operands[[1]]
    y <- operands[[2]] %||% x
    layout <- product_layout(layer_of(x), layer_of(y), name, is.null(operands[[2]]))
    extents <- layout$shape[["dim"]]
    shaped <- function(z, own, flips) {
      with_shape(z, list(dim = as.integer(c(if (flips) rev(own) else own, dim(z)[-(1:2)]))))
    }
    x <- shaped(x, c(extents[[1]], layout$depth), flips[[1]])
    y <- shaped(y, c(layout$depth, extents[[2]]), flips[[2]])
    product <- if (length(x) == 0 || length(y) == 0) {
      filled_like(x, prod(extents, count_layers(x, y)), 0)
    } else {
      stack_product(x, y, flips[[1]], flips[[2]])
    }
    stacked_as(product, extents, layout$shape$dimnames)
  }
}

#' Solve each layer's triangular system
#' @param stacked_as A function, as for every form.
#' @param triangle,x,is_upper,flips Any R values, as for solve_triangle().
#' @noRd
batch_triangle <- function(stacked_as, triangle, x, is_upper, flips) {
  given <- layered_system(triangle, not_null(x), "r")
  is_upper <- as_option(is_upper, "upper.tri")
  flips <- as_option(flips, "transpose")
  solutions <- each_layer(
    given$a, given$b, function() stack_substitute(given$a, given$b, is_upper, flips),
    function(a, b) solve_corner(a, b, nrow(a), is_upper, flips)
  )
  stacked_as(solutions, dim(given$b)[seq_len(1 + is.array(x))])
}

#' Find each layer's determinant
#' @param x Any R value: the stack.
#' @return A list of arrays: the logarithm of its `modulus`, and its `sign`.
#' @noRd
layer_determinants <- function(x) {
  x <- layered_system(x, NULL, "x")$a
  pairs <- each_layer(
    x, NULL, function() apply_primitive(stack_determinant_primitive, x = x),
    function(x, ...) joined(unname(apply_primitive(log_determinant_primitive, x = x)))
  )
  count <- count_layers(x)
  list(modulus = view(pairs, count, 2), sign = held_constant(view(pairs, count, 2, offset = 1)))
}

# nolint start: object_name_linter.

batch_forms <- list(
  `%*%` = batch_product("%*%"),
  crossprod = batch_product("crossprod"),
  tcrossprod = batch_product("tcrossprod"),
  t = function(stacked_as, x) stacked_as(stack_t(x), dim(x)[2:1], dimnames(x)[2:1]),
  solve = function(stacked_as, a, b, tol) {
    inverts <- missing(b)
    given <- layered_system(a, if (!inverts) not_null(b), "a")
    a <- given$a
    sides <- given$b %||% identity_like(a, nrow(a))
    tol <- if (missing(tol)) epsilon_of(a) else as_finite_number(tol, "tol")
    solutions <- each_layer(
      a, sides, function() apply_primitive(stack_solve_primitive, a = a, b = sides, tol = tol),
      function(a, b) apply_primitive(solve_primitive, a = a, b = b, tol = tol)
    )
    own <- shape_of(a)$dimnames
    labels <- list(own[[2]], if (inverts) own[[1]] else shape_of(sides)$dimnames[[2]])
    stacked_as(solutions, dim_of(sides)[seq_len(1 + (inverts || length(dim(b)) > 1))], labels)
  },
  chol = function(stacked_as, x, pivot = FALSE) {
    if (as_option(pivot, "pivot")) fail("unsupported", "`chol()` of a stack takes no `pivot`.")
    x <- layered_system(x, NULL, "x")$a
    factors <- each_layer(
      x, NULL, function() apply_primitive(stack_cholesky_primitive, x = x),
      function(x, ...) apply_primitive(cholesky_primitive, x = x)
    )
    stacked_as(factors, dim(x)[1:2], dimnames(x)[1:2])
  },
  chol2inv = function(stacked_as, x) {
    x <- layered_system(x, NULL, "x")$a
    together <- function() {
      inverses <- stack_substitute(x, identity_like(x, nrow(x)))
      stack_product(inverses, inverses, FALSE, TRUE)
    }
    stacked_as(each_layer(x, NULL, together, function(x, ...) chol2inv(x)), dim(x)[1:2])
  },
  backsolve = function(stacked_as, r, x, ..., upper.tri = TRUE, transpose = FALSE) {
    if (...length() == 0) batch_triangle(stacked_as, r, x, upper.tri, transpose)
  },
  forwardsolve = function(stacked_as, l, x, ..., upper.tri = FALSE, transpose = FALSE) {
    if (...length() == 0) batch_triangle(stacked_as, l, x, upper.tri, transpose)
  },
  det = function(stacked_as, x) {
    found <- layer_determinants(x)
    stacked_as(exp(found$modulus) * found$sign, NULL)
  },
  determinant = function(stacked_as, x, logarithm = TRUE) {
    found <- layer_determinants(x)
    modulus <- if (as_option(logarithm, "logarithm")) found$modulus else exp(found$modulus)
    lapply(list(modulus = modulus, sign = cast(found$sign, "integer")), stacked_as, NULL)
  },
  eigen = function(stacked_as, x, symmetric, only.values = FALSE) {
    x <- layered_system(x, NULL, "x")$a
    if (!(if (missing(symmetric)) are_symmetric(x) else as_option(symmetric, "symmetric"))) {
      fail("unsupported", "`eigen()` of a stack needs symmetric matrices, or `symmetric = TRUE`.")
    }
    packed <- function(x, n_vectors) {
      each_layer(
        x, NULL, function() apply_primitive(stack_eigen_primitive, x = x, n_vectors = n_vectors),
        function(x, ...) apply_primitive(eigen_primitive, x = x, n_vectors = n_vectors)
      )
    }
    parts <- symmetric_parts(x, as_option(only.values, "only.values"), missing(symmetric), packed)
    list(
      values = stacked_as(parts$values, nrow(x)),
      vectors = if (!is.null(parts$vectors)) stacked_as(parts$vectors, dim(x)[1:2])
    )
  }
)

# nolint end
