# Arrays as the C code of linear algebra takes them. A window is a list of a buffer and five
# numbers: its offset, rows and columns, and the steps to the next row and the next column.

#' @param x,y Arrays or R values, of which one is an array. `y` may be `NULL`.
#' @return A list of both, as arrays of one real type in one context.
#' @noRd
as_reals <- function(x, y = NULL) {
  first <- if (is_array(x)) .Call(ffi_array_facts, x)
  second <- if (is_array(y)) .Call(ffi_array_facts, y)
  context <- first$context %||% second$context
  if (!is.null(second) && !identical(second$context, context)) {
    if (has_context(x) && has_context(y)) fail_contexts()
    return(if (has_context(x)) as_reals(x, cl_collect(y)) else as_reals(cl_collect(x), y))
  }
  type <- max(first$type, second$type)
  if (type <= 2) {
    type <- match(widest_real(context), array_types)
    if (type == 3) warn_no_fp64()
  }
  list(as_real(x, first, type, context), if (!is.null(y)) as_real(y, second, type, context))
}

#' @param x An array or any R value.
#' @param facts A list, or `NULL` for an R value.
#' @param type A number: one of `array_types`.
#' @param context A context.
#' @noRd
as_real <- function(x, facts, type, context) {
  if (!is.null(facts)) {
    return(if (facts$type == type) x else cast(x, array_types[[type]]))
  }
  values <- as_values(if (is.data.frame(x)) frame_as_matrix(x) else x, "A matrix")
  upload_operand(list(value = values, type = type, context = context))
}

#' @param y Any R value, given for a second matrix that cannot be left out.
#' @noRd
not_null <- function(y) {
  if (is.null(y)) as_values(y, "A matrix") else y
}

#' @param x An array.
#' @return It as as.matrix() would shape it, and of a real type.
#' @noRd
as_real_matrix <- function(x) {
  x <- as_reals(x)[[1]]
  if (is.matrix(x)) {
    return(x)
  }
  labels <- if (!is.null(names(x))) list(if (length(x) > 0) names(x), NULL)
  with_shape(
    x, c(changed_shape(length(x), list(), `dim<-`, c(length(x), 1)), as_shape(NULL, labels))
  )
}

#' @param extents A numeric vector: rows and columns.
#' @param labels A list of two, or `NULL`.
#' @noRd
matrix_shape <- function(extents, labels = NULL) {
  if (is.null(labels[[1]]) && is.null(labels[[2]])) {
    list(dim = as.integer(extents))
  } else {
    list(dim = as.integer(extents), dimnames = labels)
  }
}

#' @param x An array of reals.
#' @param extents A numeric vector: the rows and columns that it is taken to have.
#' @return A window to read. A transpose or a block of a stored array is not copied.
#' @noRd
window_of <- function(x, extents = dim(x)) {
  .Call(ffi_linalg_window, x, extents[[1]], extents[[2]])
}

#' @param buffer A buffer.
#' @param extents A numeric vector: rows and columns.
#' @param leading A number: the step between columns.
#' @noRd
as_window <- function(buffer, extents, leading = extents[[1]]) {
  list(buffer, as.double(c(0, extents, 1, leading)))
}

#' @param like An array of reals.
#' @param extents A numeric vector: rows and columns.
#' @return A window that holds garbage, with the type and context of `like`.
#' @noRd
new_window <- function(like, extents) {
  facts <- .Call(ffi_array_facts, like)
  as_window(scratch(facts$context, array_types[[facts$type]], prod(extents)), extents)
}

#' @param parts A list of arrays of one real type.
#' @param extents A numeric vector: the rows and columns that they fill.
#' @return A window to write, which holds their elements in turn.
#' @noRd
writable <- function(parts, extents = dim(parts[[1]])) {
  as_window(.Call(ffi_array_buffer, joined(parts)), extents)
}

#' @param window A window that is all of its buffer, and that nothing will write again.
#' @param labels A list of two, or `NULL`.
#' @noRd
array_of_window <- function(window, labels = NULL) {
  adopt(window[[1]], "real", matrix_shape(window[[2]][2:3], labels))
}

#' @param window A window.
#' @noRd
transposed <- function(window) {
  list(window[[1]], window[[2]][c(1, 3, 2, 5, 4)])
}

#' @param window A window.
#' @param corner A numeric vector: the rows and columns before the part.
#' @param extents A numeric vector: its own.
#' @noRd
part_of <- function(window, corner, extents = window[[2]][2:3] - corner) {
  place <- window[[2]]
  list(window[[1]], c(place[[1]] + sum(corner * place[4:5]), extents, place[4:5]))
}

#' @param window A window.
#' @param keeps_lower A flag: `FALSE` for zeros below the diagonal.
#' @return A copy that has a buffer of its own.
#' @noRd
copied <- function(window, keeps_lower = TRUE) {
  site <- .Call(ffi_linalg_site, window)
  extents <- window[[2]][2:3]
  copy <- as_window(scratch(site[[1]], site[[3]], prod(extents)), extents)
  .Call(ffi_linalg_blend, window, copy, c(1, 0), !keeps_lower)
  copy
}

#' @param window A window.
#' @return An R vector.
#' @noRd
read_diagonal <- function(window) {
  place <- window[[2]]
  diagonal <- list(window[[1]], c(place[[1]], min(place[2:3]), 1, sum(place[4:5]), 1))
  cl_read(copied(diagonal)[[1]])
}

#' @param like An array of reals.
#' @param rows,columns Numbers.
#' @return A lazy matrix with ones on its diagonal.
#' @noRd
identity_like <- function(like, rows, columns = rows) {
  diagonal_matrix(filled_like(like, 1, 1), rows, columns, FALSE)
}

#' @param x An array of reals.
#' @noRd
epsilon_of <- function(x) {
  if (cl_type(x) == "float") 2^-23 else 2^-52
}

#' @param values An array or an R vector, with an element for each column of `x`.
#' @param x A matrix.
#' @noRd
by_column <- function(values, x) {
  spread(as_array_like(values, x), dim(x), 2)
}
