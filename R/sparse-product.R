# Products in which at least one matrix is sparse.

#' @param x,y Any R values, of which one is on a device. `y` may be `NULL`.
#' @return A list of both, each sparse or an array, of one real type in one context.
#' @noRd
as_sparse_operands <- function(x, y) {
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

#' @param x,y,name As for product_of(), but one is sparse or from Matrix.
#' @noRd
sparse_product <- function(x, y, name) {
  operands <- as_sparse_operands(x, y)
  x <- operands[[1]]
  y <- operands[[2]] %||% x
  if (is_array(x) && is_array(y)) {
    return(product_of(x, y, name))
  }
  frame <- product_frame(x, y, name, is.null(operands[[2]]))
  extents <- frame$shape[["dim"]]
  flips <- name == c("crossprod", "tcrossprod")
  if (!is_array(x) && !is_array(y)) {
    return(product_of_sparse(if (flips[[1]]) t(x) else x, if (flips[[2]]) t(y) else y))
  }
  if (is_array(y)) {
    result <- new_window(y, extents)
    dense <- oriented(y, c(frame$depth, extents[[2]]), flips[[2]])
    multiply_rows(if (flips[[1]]) t(x) else x, dense, result)
  } else {
    result <- new_window(x, extents)
    dense <- oriented(x, c(extents[[1]], frame$depth), flips[[1]])
    multiply_rows(if (flips[[2]]) y else t(y), transposed(dense), transposed(result))
  }
  adopt(result[[1]], "real", frame$shape)
}

#' @param x A sparse matrix.
#' @param dense,result Windows that conform with it.
#' @noRd
multiply_rows <- function(x, dense, result) {
  memo <- memo_of(x)
  if (is.null(memo$buffers)) {
    memo$buffers <- c(lapply(memo$parts[1:3], start_work), list(NULL, NULL))
  }
  .Call(ffi_sparse_multiply, memo$buffers, dense, result)
}

#' @param x A sparse matrix.
#' @param vector An array of its type, with an element for each column.
#' @noRd
times_vector <- function(x, vector) {
  extents <- x@shape[["dim"]]
  result <- new_window(vector, c(extents[[1]], 1))
  multiply_rows(x, window_of(vector, c(extents[[2]], 1)), result)
  adopt(result[[1]], "real")
}

#' Each entry of `x` meets a row of `y`. Those terms are written out, sorted and added up, for a
#' batch of rows at a time.
#'
#' @param x,y Sparse matrices of one type that conform.
#' @param most_terms A number: those of a batch, unless one row has more.
#' @noRd
product_of_sparse <- function(x, y, most_terms = 2^24) {
  a <- parts_of(x)
  b <- parts_of(y)
  starts <- as.vector(a$starts)
  met <- diff(as.vector(b$starts))[as.vector(a$columns) + 1L]
  before <- c(0, cumsum(as.double(met)))
  terms <- before[starts + 1L]
  if (before[[length(before)]] > .Machine$integer.max) {
    check_entries(least_entries(a, b, met, diff(terms), .Machine$integer.max))
  }
  rows <- cl_compute(entry_rows(a))
  batches <- list(list(a$columns[0], a$columns[0], a$values[0]))
  done <- 0
  while (terms[[done + 1]] < before[[length(before)]]) {
    first_term <- terms[[done + 1]]
    end <- findInterval(first_term, terms) + 1
    end <- max(end, findInterval(first_term + most_terms, terms))
    entries <- (starts[[done + 1]] + 1):starts[[end]]
    offsets <- cl_array(as.integer(before[entries] - first_term), context = context_of(rows))
    batch <- summed_terms(
      lapply(list(rows, a$columns, a$values), `[`, entries), b, offsets, terms[[end]] - first_term
    )
    batches <- c(batches, list(batch))
    done <- end - 1
  }
  whole <- lapply(1:3, function(k) joined(lapply(batches, `[[`, k)))
  labels <- unname(product_labels(x, y))
  new_sparse(
    starts_of(whole[[1]], nrow(x)), whole[[2]], whole[[3]],
    matrix_shape(c(nrow(x), ncol(y)), labels)
  )
}

#' @param entries A list of arrays: the rows, columns and values of some entries.
#' @param b A list, from parts_of().
#' @param offsets An array: how many terms come before those of each entry.
#' @param count A number: of all the terms.
#' @return A list of the rows, columns and values of their product with `b`.
#' @noRd
summed_terms <- function(entries, b, offsets, count) {
  places <- counting(count, context_of(offsets), 0)
  own <- cl_compute(count_below(places, offsets, TRUE))
  other <- cl_compute(
    gather(cl_compute(gather(b$starts, entries[[2]] + 1L) - offsets), own) + places + 1L
  )
  runs <- runs_of_entries(gather(entries[[1]], own), gather(b$columns, other))
  terms <- cl_compute(gather(entries[[3]], own) * gather(b$values, other))
  sums <- cumulative(cl_compute(gather(terms, runs$order)), "cumsum", runs$starts)
  list(runs$rows, runs$columns, cl_compute(gather(sums, runs$last)))
}

#' @param name A string: a function of two arguments, or a group of them.
#' @param method A function, for when either is sparse.
#' @noRd
set_sparse_methods <- function(name, method) {
  set_methods(name, 2, method, class = "cl_sparse")
  setMethod(name, c("cl_sparse", "cl_array"), method, topenv())
  setMethod(name, c("cl_array", "cl_sparse"), method, topenv())
}

set_sparse_methods("%*%", function(x, y) sparse_product(x, not_null(y), "%*%"))

set_sparse_methods("crossprod", function(x, y = NULL, ...) sparse_product(x, y, "crossprod"))

set_sparse_methods("tcrossprod", function(x, y = NULL, ...) sparse_product(x, y, "tcrossprod"))
