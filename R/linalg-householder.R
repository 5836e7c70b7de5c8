# The QR factorisation, with the limited pivoting of R's: a column that those before it leave less
# than `tol` of moves to the end.

# Columns are factored and checked so many at a time.
block_columns <- 128

# Up to this product of its rows, its columns and the fewer of those, R's own routine has factored a
# matrix before a device's launches and checks are done.
max_host_qr <- 2^20

#' Factor a matrix into Q and R
#' @param x A matrix of reals: what is factored.
#' @param tol Number: the share of a column below which it is negligible.
#' @return A `cl_qr`, with the members of base R's.
#' @noRd
householder <- function(x, tol) {
  result <- list(qr = x, rank = 0L, qraux = double(ncol(x)), pivot = seq_len(ncol(x)))
  if (length(x) > 0) {
    result <- apply_primitive(qr_primitive, x = x, tol = tol)
    labels <- dimnames(x)
    if (length(labels[[2]])) labels[[2]] <- labels[[2]][result$pivot]
    result$qr <- with_shape(result$qr, matrix_shape(dim(x), labels))
  }
  structure(result, class = c("cl_qr", "qr"))
}

#' Find the array `qr`, and its `rank`, `qraux` and `pivot` as R values
#' @param x,tol As for householder(). `x` is not empty.
#' @noRd
qr_primitive <- list(
  name = "qr",
  is_eager = TRUE,
  result = function(x, tol) list(qr = result_spec(length(x), type = cl_type(x))),
  lower = function(x, tol) {
    extents <- dim(x)
    is_small <- prod(extents, min(extents)) <= max_host_qr && !is_portable_forced()
    found <- if (is_small) qr_on_host(x, tol)
    if (!is.null(found)) {
      return(found)
    }
    scales <- column_scales(x)
    scaled <- x / by_column(scales, x)
    state <- list(
      like = x, work = mutable_copy(list(scaled)), pivot = seq_len(ncol(x)), live = ncol(x),
      leads = work_buffer(context_of(x), c_types[[cl_type(x)]], ncol(x), zeroed = TRUE), done = 0,
      max_columns = block_columns
    )
    if (tol > 0) {
      norms <- sqrt(as.vector(colSums(scaled^2)))
      state$limits <- tol * replace(norms, norms == 0, 1)
    }
    while (state$done < min(extents)) state <- factor_block(state)
    scales <- scales[state$pivot]
    leads <- cl_read(state$leads)
    last <- extents[[1]]
    if (last <= ncol(x)) leads[[last]] <- abs(read_diagonal(state$work, x)[[last]]) * scales[[last]]
    unscale_triangle(state$work, scales, x)
    list(
      qr = state$work$buffer, rank = as.integer(min(state$live, last)),
      qraux = leads, pivot = state$pivot
    )
  },
  derivative = NULL
)

#' Factor a small matrix with R's own routine, as `qr_primitive` does a large one
#' @param x,tol As for that.
#' @return Its list, or `NULL` if the columns need scaling first.
#' @noRd
qr_on_host <- function(x, tol) {
  values <- unname(cl_collect(x))
  check_finite(values)
  parts <- unclass(base::qr.default(values, tol))
  if (all(is.finite(parts$qr), is.finite(parts$qraux))) {
    replace(parts, "qr", list(cl_buffer(c(parts$qr), cl_type(x), context = context_of(x))))
  }
}

#' Multiply each column of a strided matrix's upper triangle by a number
#' @param m A list, from strided().
#' @param scales Numeric vector: those numbers.
#' @param like An array of its type and context.
#' @noRd
unscale_triangle <- function(m, scales, like) {
  top <- submatrix(m, c(0, 0), c(min(extents_of(m)), m$columns))
  values <- input_array(
    axpby(top, new_strided(like, extents_of(top)))$buffer, matrix_shape(extents_of(top))
  )
  is_upper <- compare_row_to_column(`<=`, dim(values), context_of(like))
  axpby(strided_of(values * ifelse(is_upper, by_column(scales, values), 1)), top)
}

#' Multiply a matrix by the Q of some reflections, or by its transpose
#' @param compact A matrix of reals: the `qr` of a factorisation.
#' @param leads An array of its type: the `qraux` of as many reflections as are taken.
#' @param y A matrix of that type, with as many rows.
#' @param flips A flag: whether to take the transpose.
#' @param backend String: what runs its products, from backend_of().
#' @noRd
reflect_primitive <- list(
  name = "reflect",
  result = function(compact, leads, y, flips, backend) {
    result_spec(length(y), matrix_shape(dim(y)), type = cl_type(y))
  },
  lower = function(compact, leads, y, flips, backend) {
    vectors <- submatrix(strided_of(compact), c(0, 0), c(nrow(compact), length(leads)))
    result <- mutable_copy(list(y))
    leads <- buffer_of(leads)
    .Call(ffi_linalg_reflect, vectors, leads, 0, result, flips, backend)
    result$buffer
  },
  derivative = NULL
)

#' Multiply a matrix by the Q of a factorisation, or by its transpose
#' @param qr A list with a factorisation's `qr`, `qraux` and `rank`.
#' @param y,flips As for `reflect_primitive`.
#' @param count Number: how many of the reflections to take.
#' @noRd
reflect <- function(qr, y, flips, count = qr$rank) {
  count <- min(count, nrow(qr$qr) - 1)
  if (count <= 0) {
    return(y)
  }
  leads <- upload(qr$qraux[seq_len(count)], cl_type(y), context_of(y))
  apply_primitive(
    reflect_primitive, compact = qr$qr, leads = leads, y = y, flips = flips, backend = backend_of(y)
  )
}

#' Find powers of two that bring a matrix's columns near 1, so that squares stay in range
#' @param x A matrix of reals: what is to be factored.
#' @noRd
column_scales <- function(x) {
  sizes <- as.vector(colMeans(abs(x)))
  if (!all(is.finite(sizes))) check_finite(x)
  limit <- if (cl_type(x) == "float") 126 else 1022
  2^base::pmin(base::pmax(round(log2(replace(sizes, sizes == 0, 1))), -limit), limit)
}

#' Factor the next block of columns
#'
#' A block is factored on trust. If it has negligible columns it is put back, those move, and the
#' others make the next block.
#' @param state A list: the strided matrix of the `work`, the buffer of `leads`, the `pivot`, how
#'   many columns are `done`, how many are `live` and so not yet moved, the `max_columns` of the
#'   next block, and for each column the `limits` below which it is negligible.
#' @noRd
factor_block <- function(state) {
  extents <- extents_of(state$work)
  done <- state$done
  checks <- done < state$live && !is.null(state$limits)
  count <- min(state$max_columns, c(extents, if (checks) state$live) - done)
  block <- submatrix(state$work, c(done, done), c(extents[[1]] - done, count))
  backup <- reflect_block(block, state, checks)
  on.exit(if (!is.null(backup)) cl_release(backup$buffer))
  backend <- backend_of(state$like)
  limits <- state$limits[state$pivot[done + seq_len(count)]]
  negligible <- if (checks) negligible_in(block, limits, state$like)
  state$max_columns <- if (length(negligible) %in% c(0, count)) {
    block_columns
  } else {
    count - length(negligible)
  }
  if (length(negligible) == 0) {
    rest <- submatrix(state$work, c(done, done + count))
    .Call(ffi_linalg_reflect, block, state$leads, done, rest, TRUE, backend)
    return(replace(state, "done", done + count))
  }
  axpby(backup, block)
  order <- c(seq_len(extents[[2]])[-(done + negligible)], done + negligible)
  work <- input_array(state$work$buffer, matrix_shape(extents))
  state$work <- mutable_copy(list(work[, order, drop = FALSE]))
  state$pivot <- state$pivot[order]
  state$live <- state$live - length(negligible)
  state
}

#' Factor a block in place
#' @param block A strided matrix: the next columns, from their diagonal down.
#' @param state A list, as for factor_block().
#' @param needs_copy A flag: whether the caller needs the block as it was.
#' @return That copy, or `NULL` if none was made.
#' @noRd
reflect_block <- function(block, state, needs_copy) {
  like <- state$like
  is_tall <- is_tall_block(block, like)
  may_wait <- !is_tall && block$rows > 512 && has_gates(like)
  copy <- if (needs_copy || may_wait) axpby(block, new_strided(like, extents_of(block)))
  with_gate(like, may_wait = may_wait, function(gate) {
    if (may_wait && is.null(gate)) axpby(copy, block)
    if (is_tall) {
      factor_tall(block, state$leads, state$done, like)
    } else {
      .Call(ffi_linalg_householder, block, state$leads, state$done, gate, backend_of(like))
    }
  })
  copy
}

#' Find the columns of a block that are negligible, given those before them
#'
#' The block's triangle has the geometry of its columns, so the host can tell from that.
#' @param block A strided matrix that has been factored.
#' @param limits A numeric vector, with a number for each column.
#' @param like An array of its type and context.
#' @noRd
negligible_in <- function(block, limits, like) {
  count <- length(limits)
  triangle <- matrix(read_strided(submatrix(block, c(0, 0), c(count, count)), like, TRUE), count)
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
