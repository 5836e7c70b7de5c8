# Arrays and R values as the operands of linear algebra: matrices of one real type.

#' Bring one or two operands to one real type in one context
#' @param x,y Arrays or R values, of which one is an array. `y` may be `NULL`.
#' @return A list of both, as arrays.
#' @noRd
as_reals <- function(x, y = NULL) {
  first <- if (is_array(x)) .Call(ffi_array_facts, x)
  second <- if (is_array(y)) .Call(ffi_array_facts, y)
  context <- first$context %||% second$context
  if (!is.null(second) && !identical(second$context, context)) {
    if (has_context(x) && has_context(y)) fail_contexts()
    return(if (has_context(x)) as_reals(x, cl_collect(y)) else as_reals(cl_collect(x), y))
  }
  type <- widest_of(c(first$type, second$type))
  if (is_complex_type[[type]]) fail_complex()
  if (real_bits[[type]] == 0) type <- real_type_of(type, context)
  list(as_real(x, first, type, context), if (!is.null(y)) as_real(y, second, type, context))
}

#' Give one operand as an array of a real type
#' @param x An array or any R value.
#' @param facts A list of its `type` and `context`, or `NULL` for an R value.
#' @param type String: the type that it gets.
#' @param context A context: where an R value goes.
#' @noRd
as_real <- function(x, facts, type, context) {
  if (!is.null(facts)) {
    return(if (facts$type == type) x else cast(x, type))
  }
  upload_as(as_values(if (is.data.frame(x)) frame_as_matrix(x) else x, "A matrix"), type, context)
}

#' Give a second operand back, or refuse `NULL`
#' @param y Any R value, given for a second matrix that cannot be left out.
#' @noRd
not_null <- function(y) {
  if (is.null(y)) as_values(y, "A matrix") else y
}

#' Give an array a real type, and the shape that as.matrix() would
#' @param x An array: an operand of linear algebra.
#' @noRd
as_real_matrix <- function(x) {
  x <- as_reals(x)[[1]]
  if (is.matrix(x)) {
    return(x)
  }
  count <- length(x)
  check_extents(count)
  labels <- if (!is.null(names(x))) list(if (count > 0) names(x), NULL)
  with_shape(x, as_shape(as.integer(c(count, 1)), labels))
}

#' Make the shape of a matrix
#' @param extents A numeric vector: rows and columns.
#' @param labels A list: the names of its rows and of its columns. Or `NULL`.
#' @noRd
matrix_shape <- function(extents, labels = NULL) {
  if (is.null(labels[[1]]) && is.null(labels[[2]])) {
    list(dim = as.integer(extents))
  } else {
    list(dim = as.integer(extents), dimnames = labels)
  }
}

#' Make a matrix with ones on its diagonal, lazily
#' @param like An array of reals, whose type and context it gets.
#' @param rows,columns Numbers: its dimensions.
#' @noRd
identity_like <- function(like, rows, columns = rows) {
  diagonal_matrix(filled_like(like, 1, 1), rows, columns, FALSE)
}

#' Make one triangle of a square matrix, with zeros in the other
#' @param x An array: the matrix.
#' @param is_upper A flag: whether that is the upper one.
#' @noRd
triangle_of <- function(x, is_upper) {
  is_inside <- compare_row_to_column(if (is_upper) `<=` else `>=`, dim(x), context_of(x))
  with_shape(ifelse(is_inside, x, 0L), matrix_shape(dim(x)))
}

#' Make the symmetric matrix that has one triangle of a square matrix, lazily
#' @param x,is_upper As for triangle_of().
#' @noRd
mirrored <- function(x, is_upper) {
  is_inside <- compare_row_to_column(if (is_upper) `<=` else `>=`, dim(x), context_of(x))
  with_shape(ifelse(is_inside, x, t(x)), matrix_shape(dim(x)))
}

#' Give the distance from 1 to the next number of a type
#' @param x An array of reals, whose type is read.
#' @noRd
epsilon_of <- function(x) {
  if (cl_type(x) == "float") 2^-23 else 2^-52
}

#' Repeat one value down each column of a matrix, lazily
#' @param values An array or an R vector, with an element for each column of `x`.
#' @param x A matrix, whose dimensions the result gets.
#' @noRd
by_column <- function(values, x) {
  spread(as_array_like(values, x), dim(x), 2)
}

#' Count a square matrix's rows, or refuse one that is not square or is empty
#' @param x A matrix: the array to check.
#' @param name A string: the argument.
#' @noRd
order_of_square <- function(x, name) {
  if (nrow(x) != ncol(x) || nrow(x) == 0) {
    fail(
      "argument", "`", name, "` must be square and not empty, but is ", format_dim(dim(x)[1:2]), "."
    )
  }
  nrow(x)
}

#' Raise the error for a matrix that has infinite or missing values
#' @param x An array or an R value: the values to check.
#' @noRd
check_finite <- function(x) {
  if (!all(is.finite(x))) fail("numeric", "The matrix has infinite or missing values.")
}

#' Tell whether no sum of squares can have lost anything by overflow or underflow
#' @param squares A numeric vector: sums of squares of elements of `x`.
#' @param x An array of reals, whose type they were summed in.
#' @noRd
squares_are_safe <- function(squares, x) {
  limit <- if (cl_type(x) == "float") 1e20 else 1e250
  isTRUE(all(squares > 1 / limit & squares < limit))
}

#' Give the first rows of a matrix, without its names
#' @param x A matrix: an array.
#' @param count Number: how many.
#' @noRd
top_rows <- function(x, count) {
  view(x, c(count, ncol(x)), c(1, nrow(x)), matrix_shape(c(count, ncol(x))))
}
