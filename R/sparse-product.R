# Products in which at least one matrix is sparse.

#' Tell whether operands are a sparse matrix and an array of one real type, in one context
#' @param x,y Any R values.
#' @noRd
are_ready_operands <- function(x, y) {
  facts <- if (is_array(y) && is_sparse(x)) .Call(ffi_array_facts, y)
  !is.null(facts) && real_bits[[facts$type]] > 0 &&
    identical(facts, .Call(ffi_array_facts, x@values))
}

#' Bring two operands, each sparse or dense, to one real type in one context
#' @param x,y Any R values, of which one is on a device. `y` may be `NULL`.
#' @return A list of both, as sparse matrices or arrays.
#' @noRd
as_sparse_operands <- function(x, y) {
  if (are_ready_operands(x, y)) {
    return(list(x, y))
  }
  like <- typed_part(if (is_sparse(x) || is_array(x)) x else y)
  operands <- lapply(
    list(x, y), function(one) if (is_matrix_package(one)) on_a_device(one, like) else one
  )
  are_sparse <- vapply(operands, is_sparse, NA)
  values <- operands
  values[are_sparse] <- lapply(operands[are_sparse], function(one) parts_of(one)$values)
  reals <- as_reals(values[[1]], values[[2]])
  for (k in which(are_sparse)) {
    is_same <- are_same(reals[k], values[k])
    reals[[k]] <- if (is_same) operands[[k]] else with_values(operands[[k]], reals[[k]])
  }
  reals
}

#' Multiply two matrices, of which at least one is sparse
#' @param x,y,name As for product_of(), but one is sparse or from Matrix.
#' @noRd
sparse_product <- function(x, y, name) {
  operands <- as_sparse_operands(x, y)
  x <- operands[[1]]
  y <- operands[[2]] %||% x
  if (is_array(x) && is_array(y)) {
    return(dense_product(x, y, name))
  }
  layout <- product_layout(x, y, name, is.null(operands[[2]]))
  flips <- name == c("crossprod", "tcrossprod")
  if (!is_array(x) && !is_array(y)) {
    return(product_of_sparse(if (flips[[1]]) t(x) else x, if (flips[[2]]) t(y) else y))
  }
  if (is_array(y)) {
    times_dense(if (flips[[1]]) t(x) else x, y, layout$shape, flips[[2]])
  } else {
    # The transpose of the result is a product with the sparse matrix on the left.
    times_dense(if (flips[[2]]) y else t(y), x, layout$shape, !flips[[1]], flips_result = TRUE)
  }
}

# nolint start: object_name_linter.

#' @export
product_with.Matrix <- function(other, x, y, name) {
  sparse_product(x, y, name)
}

#' @export
product_with.sparseVector <- product_with.Matrix

# nolint end

#' Multiply a sparse matrix and a dense one
#' @param x A sparse matrix: the first factor.
#' @param dense,shape,flips,flips_result As for `sparse_product_primitive`.
#' @noRd
times_dense <- function(x, dense, shape, flips = FALSE, flips_result = FALSE) {
  apply_primitive(
    sparse_product_primitive,
    parts = parts_of(x), sparse = x, dense = dense, shape = shape, flips = flips,
    flips_result = flips_result
  )
}

#' Give the environment in which a sparse matrix's products keep their plans
#' @param memo An environment, from memo_of().
#' @noRd
plans_in <- function(memo) {
  memo$plans <- memo$plans %||% new.env(parent = emptyenv())
}

#' Multiply compressed rows and a dense matrix
#' @param parts A list, from parts_of().
#' @param sparse A sparse matrix: the one that has those parts, and keeps its plans.
#' @param dense An array of their type: the second factor.
#' @param shape A list: the result's attributes, with its `dim`.
#' @param flips,flips_result Flags: whether the second factor is the transpose of `dense`, and
#'   whether the result is that of the product.
#' @noRd
sparse_product_primitive <- list(
  name = "sparse_product",
  result = function(parts, sparse, dense, shape, flips, flips_result) {
    result_spec(prod(shape[["dim"]]), shape, type = cl_type(dense))
  },
  lower = function(parts, sparse, dense, shape, flips, flips_result) {
    facts <- .Call(ffi_array_facts, dense)
    backend <- backend_for(facts$context, facts$type)
    result <- strided(work_buffer(facts$context, facts$type, prod(shape[["dim"]])), shape[["dim"]])
    if (flips_result) result <- transposed(result)
    dense <- strided_of(dense, c(parts$shape[["dim"]][[2]], result$columns), flips)
    .Call(ffi_sparse_multiply, parts, plans_in(memo_of(sparse)), dense, result, backend)
    result$buffer
  },
  derivative = function(g, r, wants, parts, sparse, dense, shape, flips, flips_result) {
    g <- with_shape(g, matrix_shape(shape[["dim"]]))
    extents <- c(ncol(sparse), length(dense) / ncol(sparse))
    own <- matrix_shape(if (flips) rev(extents) else extents)
    rows_of <- function(x, flips, rows) (if (flips) t(x) else x)[rows + 1L, , drop = FALSE]
    list(
      dense = if (wants(dense)) times_dense(t(sparse), g, own, flips_result, flips),
      parts = list(NULL, NULL, if (wants(parts$values)) {
        left <- rows_of(g, flips_result, entry_rows(parts))
        summed(times(left, rows_of(with_shape(dense, own), flips, parts$columns)), nrow(left), TRUE)
      })
    )
  }
)

#' Multiply a sparse matrix and a vector
#' @param x A sparse matrix: the first factor.
#' @param vector An array of its type, with an element for each column.
#' @noRd
times_vector <- function(x, vector) {
  flat(times_dense(x, vector, matrix_shape(c(x@shape[["dim"]][[1]], 1))))
}

#' Set the methods of a function of two matrices, for when either is sparse
#' @param name A string: a function of two arguments, or a group of them.
#' @param method A function: what runs then.
#' @noRd
set_sparse_methods <- function(name, method) {
  set_methods(name, 2, method, class = "cl_sparse")
  setMethod(name, c("cl_sparse", "cl_array"), method, topenv())
  setMethod(name, c("cl_array", "cl_sparse"), method, topenv())
}

set_sparse_methods("%*%", function(x, y) sparse_product(x, not_null(y), "%*%"))

set_sparse_methods("crossprod", function(x, y = NULL, ...) sparse_product(x, y, "crossprod"))

set_sparse_methods("tcrossprod", function(x, y = NULL, ...) sparse_product(x, y, "tcrossprod"))
