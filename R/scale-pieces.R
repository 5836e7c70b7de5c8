# Cuts data into pieces. A vector's rows are its elements.

# Larger pieces are no faster, and leave less to overlap.
max_piece_bytes <- 2^28

#' @param x Any R value, given for `x`.
#' @return A vector or matrix: of plain values, on a device, or one of Matrix's sparse ones.
#' @noRd
as_divisible <- function(x) {
  if (length(dim(x)) > 2) {
    fail("argument", "`x` must be a vector or a matrix, but has ", length(dim(x)), " dimensions.")
  }
  if (is_on_device(x) || is_any_sparse(x)) {
    x
  } else if (is.data.frame(x)) {
    frame_as_matrix(x)
  } else {
    as_values(if (is_matrix_package(x)) as.matrix(x) else x, "`x`")
  }
}

#' @param x Any R value.
#' @noRd
is_on_device <- function(x) {
  is_array(x) || is_sparse(x)
}

#' @param x Any R value.
#' @noRd
is_any_sparse <- function(x) {
  is_sparse(x) || (is_matrix_package(x) && inherits(x, "sparseMatrix"))
}

#' @param x What as_divisible() gives.
#' @return A number: the bytes of an average row, as doubles, which arithmetic makes of most.
#' @noRd
row_bytes <- function(x) {
  if (!is_any_sparse(x)) {
    return(8 * max(NCOL(x), 1))
  }
  entries <- if (is_sparse(x)) length(typed_part(x)) else Matrix::nnzero(x, na.counted = TRUE)
  8 + 12 * entries / max(nrow(x), 1)
}

#' @param context A context.
#' @param wanted A number of bytes: garbage is collected only if eight times these are not free.
#' @noRd
free_bytes <- function(context, wanted) {
  memory <- cl_memory(context)
  for (full in c(FALSE, TRUE)) {
    is_short <- memory$limit - memory$in_use < 8 * min(wanted, max_piece_bytes)
    if (is_short && memory$in_use > memory$limit / 16) {
      collect_garbage(full)
      memory <- cl_memory(context)
    }
  }
  max(memory$limit - memory$in_use, 0)
}

#' An eighth leaves room for the next piece, the result, and what a sort needs
#' @param x What as_divisible() gives.
#' @param free A number of bytes.
#' @noRd
fitting_rows <- function(x, free) {
  max(floor(min(free / 8, max_piece_bytes) / row_bytes(x)), 1)
}

#' @param x What as_divisible() gives.
#' @param before,count Numbers of rows.
#' @noRd
rows_of <- function(x, before, count) {
  if (count == NROW(x)) {
    return(x)
  }
  rows <- (before + 1):(before + count)
  if (length(dim(x)) == 2) x[rows, , drop = FALSE] else x[rows]
}
