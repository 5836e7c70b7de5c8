# Strided matrices: parts of buffers, as the C code of linear algebra takes them. Unlike arrays they
# can be written, so only lowerings, solvers and the BLAS functions have them.

#' See a buffer as a matrix
#' @param buffer A buffer of reals: the elements, by column.
#' @param extents Numeric vector: the rows and columns.
#' @param leading Number: the step between columns.
#' @return A list of the `buffer`, its `offset`, `rows` and `columns`, and the `row_step` and
#'   `column_step` that lead to the next of those.
#' @noRd
strided <- function(buffer, extents, leading = extents[[1]]) {
  list(
    buffer = buffer, offset = 0, rows = extents[[1]], columns = extents[[2]], row_step = 1,
    column_step = leading
  )
}

#' See an array as a strided matrix, to read it. A transpose or block of a stored one is not copied.
#' @param x An array of reals: the elements.
#' @param extents Numeric vector: the rows and columns that it is taken to have, after any flip.
#' @param flips A flag: whether to take its transpose.
#' @noRd
strided_of <- function(x, extents = dim(x), flips = FALSE) {
  if (flips) {
    transposed(.Call(ffi_linalg_strided, x, extents[[2]], extents[[1]]))
  } else {
    .Call(ffi_linalg_strided, x, extents[[1]], extents[[2]])
  }
}

#' Give the buffer of an array of reals, to read it. This also serves in a dry run.
#' @param x An array of reals.
#' @noRd
buffer_of <- function(x) {
  strided_of(x, c(length(x), 1))$buffer
}

#' Make a strided matrix that holds garbage
#' @param like An array of reals, whose type and context it gets.
#' @param extents Numeric vector: the rows and columns.
#' @noRd
new_strided <- function(like, extents) {
  facts <- .Call(ffi_array_facts, like)
  strided(work_buffer(facts$context, c_types[[facts$type]], prod(extents)), extents)
}

#' Copy arrays into a strided matrix that can be written
#' @param parts A list of arrays of one real type, whose elements follow each other.
#' @param extents Numeric vector: the rows and columns that they fill.
#' @noRd
mutable_copy <- function(parts, extents = dim(parts[[1]])) {
  if (length(parts) > 1) {
    return(strided(join_primitive$lower(parts), extents))
  }
  # No one else has this node, and the scheduler gives it the kernel that suits it, as a transpose.
  copy <- apply_operation(paste0("as.", cl_type(parts[[1]])), parts)
  strided_of(copy, extents)
}

#' Give a strided matrix's rows and columns
#' @param m A list, from strided().
#' @noRd
extents_of <- function(m) {
  c(m$rows, m$columns)
}

#' Give a strided matrix's transpose, in the same memory
#' @param m A list, from strided().
#' @noRd
transposed <- function(m) {
  list(
    buffer = m$buffer, offset = m$offset, rows = m$columns, columns = m$rows,
    row_step = m$column_step, column_step = m$row_step
  )
}

#' Give a block of a strided matrix, in the same memory
#' @param m A list, from strided().
#' @param corner Numeric vector: the rows and columns before the block.
#' @param extents Numeric vector: its own rows and columns.
#' @noRd
submatrix <- function(m, corner, extents = extents_of(m) - corner) {
  m$offset <- m$offset + corner[[1]] * m$row_step + corner[[2]] * m$column_step
  replace(m, c("rows", "columns"), extents)
}

#' Set one strided matrix to `alpha * a + beta * c`
#' @param a,c Lists from strided(), of one size. `c` is written.
#' @param alpha,beta Numbers. What a 0 multiplies is not read.
#' @param zeroes_lower A flag: whether all below the diagonal becomes 0 instead.
#' @return `c`.
#' @noRd
axpby <- function(a, c, alpha = 1, beta = 0, zeroes_lower = FALSE) {
  .Call(ffi_linalg_axpby, a, c, alpha, beta, zeroes_lower)
  c
}

#' Set one strided matrix to `alpha * a %*% b + beta * c`
#' @param a,b,c Lists from strided(), that conform. `c` is written.
#' @param backend String: what runs it, from backend_for().
#' @param alpha,beta As for axpby().
#' @return `c`.
#' @noRd
gemm <- function(a, b, c, backend, alpha = 1, beta = 0) {
  .Call(ffi_linalg_multiply, a, b, c, alpha, beta, backend)
  c
}

#' Replace a strided matrix by the solution of a triangular system
#' @param triangle,b Lists from strided(): the system, and its right-hand sides.
#' @param backend String: what runs its products, from backend_for().
#' @param is_upper,is_unit Flags: which triangle is read, and whether its diagonal is taken as ones.
#' @param keeps_upper A flag: whether `b` is an upper triangle like the system, which saves work.
#' @param gate A buffer or `NULL`, from with_gate().
#' @return `b`.
#' @noRd
trsm <- function(triangle, b, backend, is_upper, is_unit = FALSE, keeps_upper = FALSE,
  gate = NULL) {
  form <- list(is_upper = is_upper, is_unit = is_unit, keeps_upper = keeps_upper)
  .Call(ffi_linalg_substitute, triangle, b, form, gate, backend)
  b
}

#' Download a strided matrix, as an R vector
#' @param m A list, from strided().
#' @param like An array of its type and context.
#' @param zeroes_lower A flag, as for axpby().
#' @noRd
read_strided <- function(m, like, zeroes_lower = FALSE) {
  cl_read(axpby(m, new_strided(like, extents_of(m)), zeroes_lower = zeroes_lower)$buffer)
}

#' Download a strided matrix's diagonal
#' @param m,like As for read_strided().
#' @noRd
read_diagonal <- function(m, like) {
  read_strided(diagonal_of(m), like)
}

#' Give a strided matrix's diagonal as a column, in the same memory
#' @param m A list, from strided().
#' @noRd
diagonal_of <- function(m) {
  m$row_step <- m$row_step + m$column_step
  m$column_step <- 1
  submatrix(m, c(0, 0), c(min(extents_of(m)), 1))
}
