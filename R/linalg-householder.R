# The QR factorisation, with the limited pivoting of R's: a column that those before it leave less
# than `tol` of moves to the end.

# Columns are factored and checked so many at a time.
block_columns <- 128

#' @param x A matrix of reals.
#' @param tol A number.
#' @return A `cl_qr`, with the members of base R's.
#' @noRd
householder <- function(x, tol) {
  extents <- dim(x)
  state <- list(pivot = seq_len(extents[[2]]), live = extents[[2]], done = 0, most = block_columns)
  result <- list(qr = x, rank = 0L, qraux = double(extents[[2]]), pivot = state$pivot)
  if (length(x) == 0) {
    return(structure(result, class = c("cl_qr", "qr")))
  }
  scales <- column_scales(x)
  scaled <- x / by_column(scales, x)
  state$work <- writable(list(scaled))
  state$leads <- cl_buffer(length = extents[[2]], type = cl_type(x), context = context_of(x))
  if (tol > 0) {
    norms <- sqrt(as.vector(colSums(scaled^2)))
    state$limits <- tol * replace(norms, norms == 0, 1)
  }
  while (state$done < min(extents)) state <- factor_block(state)
  scales <- scales[state$pivot]
  labels <- dimnames(x)
  if (length(labels[[2]])) labels[[2]] <- labels[[2]][state$pivot]
  work <- array_of_window(state$work, labels)
  result$qraux <- cl_read(state$leads)
  if (extents[[1]] <= extents[[2]]) {
    last <- extents[[1]]
    result$qraux[[last]] <- abs(read_diagonal(state$work)[[last]]) * scales[[last]]
  }
  is_upper <- compare_row_to_column(`<=`, extents, context_of(x))
  result$qr <- cl_compute(work * ifelse(is_upper, by_column(scales, x), 1))
  result$rank <- as.integer(min(state$live, extents[[1]]))
  result$pivot <- state$pivot
  structure(result, class = c("cl_qr", "qr"))
}

#' @param x A matrix of reals.
#' @return Powers of two that bring its columns near 1, so that their squares stay in range.
#' @noRd
column_scales <- function(x) {
  sizes <- as.vector(colMeans(abs(x)))
  if (!all(is.finite(sizes))) check_finite(x)
  most <- if (cl_type(x) == "float") 126 else 1022
  2^base::pmin(base::pmax(round(log2(replace(sizes, sizes == 0, 1))), -most), most)
}

#' @param x An array or an R value.
#' @noRd
check_finite <- function(x) {
  if (!all(is.finite(x))) fail("numeric", "The matrix has infinite or missing values.")
}

#' A block is factored on trust. If it has negligible columns it is put back, those move, and the
#' others make the next block.
#'
#' @param state A list: the window of the `work`, the buffer of `leads`, the `pivot`, how many
#'   columns are `done`, how many are `live` and so not yet moved, the `most` that the next block
#'   may have, and for each column the `limits` below which it is negligible.
#' @noRd
factor_block <- function(state) {
  extents <- state$work[[2]][2:3]
  done <- state$done
  checks <- done < state$live && !is.null(state$limits)
  count <- min(state$most, c(extents, if (checks) state$live) - done)
  block <- part_of(state$work, c(done, done), c(extents[[1]] - done, count))
  backup <- if (checks) copied(block)
  on.exit(if (checks) cl_release(backup[[1]]))
  backend <- backend_of(block)
  .Call(ffi_linalg_householder, block, state$leads, done, backend)
  negligible <- if (checks) negligible_in(block, state$limits[state$pivot[done + seq_len(count)]])
  state$most <- if (length(negligible) %in% c(0, count)) {
    block_columns
  } else {
    count - length(negligible)
  }
  if (length(negligible) == 0) {
    rest <- part_of(state$work, c(done, done + count))
    .Call(ffi_linalg_reflect, block, state$leads, done, rest, TRUE, backend)
    return(replace(state, "done", done + count))
  }
  .Call(ffi_linalg_blend, backup, block, c(1, 0), 0)
  order <- c(seq_len(extents[[2]])[-(done + negligible)], done + negligible)
  state$work <- writable(list(array_of_window(state$work)[, order, drop = FALSE]))
  state$pivot <- state$pivot[order]
  state$live <- state$live - length(negligible)
  state
}

#' The block's triangle has the geometry of its columns, so the host can tell from that
#' @param block A window that has been factored.
#' @param limits A numeric vector, with a number for each column.
#' @return The columns that are negligible, given the others before them.
#' @noRd
negligible_in <- function(block, limits) {
  count <- length(limits)
  triangle <- matrix(cl_read(copied(part_of(block, c(0, 0), c(count, count)), FALSE)[[1]]), count)
  if (all(abs(diag(triangle)) >= limits)) {
    return(NULL)
  }
  basis <- matrix(0, count, count)
  for (j in seq_len(count)) {
    rest <- triangle[, j]
    for (pass in 1:2) rest <- rest - basis %*% base::crossprod(basis, rest)
    if (sqrt(sum(rest^2)) >= limits[[j]]) basis[, j] <- rest / sqrt(sum(rest^2))
  }
  which(colSums(basis != 0) == 0)
}
