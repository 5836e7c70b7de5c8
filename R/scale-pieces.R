# Cuts data into pieces. A vector's rows are its elements.

# Larger pieces are no faster, and leave less to overlap.
max_piece_bytes <- 2^28

#' Check the data of cl_chunked(), and put it in a form that can be cut into rows
#' @param x Any R value: the user's `x`, not yet checked.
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
    as_values(if (is_matrix_package(x)) as.matrix(x) else x, "`x`", r_types)
  }
}

#' Tell whether data is an array or a sparse matrix of this package
#' @param x Any R value: the one to test.
#' @noRd
is_on_device <- function(x) {
  is_array(x) || is_sparse(x)
}

#' Tell whether data is a sparse matrix of this package or of Matrix
#' @param x Any R value: the one to test.
#' @noRd
is_any_sparse <- function(x) {
  is_sparse(x) || (is_matrix_package(x) && inherits(x, "sparseMatrix"))
}

#' Estimate the bytes of an average row on a device
#'
#' Values count as doubles, because arithmetic makes doubles of most.
#' @param x Vector or matrix: the data, from as_divisible().
#' @noRd
row_bytes <- function(x) {
  if (!is_any_sparse(x)) {
    return((8 + 8 * is.complex(x)) * max(NCOL(x), 1))
  }
  entries <- if (is_sparse(x)) length(typed_part(x)) else Matrix::nnzero(x, na.counted = TRUE)
  8 + 12 * entries / max(nrow(x), 1)
}

#' Give the bytes of device memory that are free, after collecting if they are few
#' @param context Context: the one to ask.
#' @param wanted Number: the bytes of the data. Garbage is collected only if eight times these are
#'   not free.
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

#' Choose how many rows make a piece, which takes an eighth of the free memory
#'
#' That leaves room for the next piece, the result, and what a sort needs.
#' @param x Vector or matrix: the data, from as_divisible().
#' @param free Number: the bytes of device memory that are free.
#' @noRd
fitting_rows <- function(x, free) {
  max(floor(min(free / 8, max_piece_bytes) / row_bytes(x)), 1)
}

#' Cut one piece out of the data
#' @param x Vector or matrix: the data, from as_divisible().
#' @param before,count Numbers: the rows before the piece, and those in it.
#' @noRd
rows_of <- function(x, before, count) {
  if (count == NROW(x)) {
    return(x)
  }
  rows <- (before + 1):(before + count)
  if (length(dim(x)) == 2) x[rows, , drop = FALSE] else x[rows]
}
