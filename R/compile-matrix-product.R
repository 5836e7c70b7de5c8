# Matrix products.

# A product's extent up to this is a constant, so that its loop can be unrolled.
max_unrolled_extent <- 16

#' Multiply two matrices
#' @param x,y Vectors with two dimensions.
#' @noRd
matrix_product <- function(x, y) {
  inner <- y$dims[[1]]
  if (!is_same_count(x$dims[[2]], inner)) {
    fail_if(unchecked(x$dims[[2]] != inner), "non-conformable arguments in ", the_call)
  }
  if (is.null(known_now(inner))) inner <- x$dims[[2]]
  dims <- list(x$dims[[1]], y$dims[[2]])
  for (extent in c(dims, list(inner))) capacity_for(extent, max_unrolled_extent)
  # An operand is read once for each row or column of the other.
  reread <- function(x, times) if (length(x$terms) > 4 && !is_literally(times, 1)) stored(x) else x
  x <- reread(x, dims[[2]])
  y <- reread(y, dims[[1]])
  length <- count_product(dims)
  product <- lazy_vector(unit$real, length, parts = list(apart(x, 4L), apart(y)), function(at) {
    cell <- split_offset(at, dims)
    total <- new_total(literal(0))
    emit_each(inner, function(k) {
      a <- retyped(element_of(x, cell_offset(cell[[1]], k, x$dims[[1]])), unit$real)
      b <- retyped(element_of(y, cell_offset(k, cell[[2]], y$dims[[1]])), unit$real)
      emit_move(total$id, scalar_operation("multiply_add", list(a, b, total))$id)
    })
    total
  })
  product$is_known <- FALSE
  product <- with_dims(product, dims, list(x$dimnames[[1]], y$dimnames[[2]]))
  is_line <- is_literally(dims[[1]], 1) || is_literally(dims[[2]], 1)
  if (is_line && !(is_constant(length) && known_now(length) <= max_short_length)) {
    product
  } else {
    stored(product)
  }
}

#' Take an operand of a product as a matrix. Its names are dropped, if it is a vector.
#' @param x A value.
#' @param is_row Flag, as for as_local_matrix().
#' @noRd
factor_matrix <- function(x, is_row = FALSE) {
  x <- as_number(x)
  if (length(x$dims) != 2) x$names <- NULL
  as_local_matrix(x, is_row)
}

#' Tell whether one of a matrix's extents, or a vector's length, is known to be 1
#' @param x A value.
#' @param k Number: which extent.
#' @noRd
has_single <- function(x, k) {
  x <- as_vector(x)
  isTRUE(pinned(unchecked((if (length(x$dims) == 2) x$dims[[k]] else x$length) == 1L)))
}

set_handler("%*%", function(x, y) {
  left <- factor_matrix(x, is_row = !has_single(y, 1))
  matrix_product(left, factor_matrix(y, is_row = has_single(left, 2)))
})

set_handler("crossprod", function(x, y = x) {
  left <- transposed_matrix(factor_matrix(x))
  matrix_product(left, factor_matrix(y, is_row = has_single(left, 2)))
})

set_handler("tcrossprod", function(x, y = x) {
  left <- factor_matrix(x, is_row = length(y$dims) == 2 && !has_single(y, 2))
  matrix_product(left, transposed_matrix(factor_matrix(y, is_row = !has_single(left, 2))))
})
