# Ranks within the columns of a matrix, for Spearman's correlation. Places count through the whole
# matrix, so that one sort serves all columns.

#' Sort each column of a matrix, and find its ties
#' @param x A matrix that is not empty: the values.
#' @return A list of integer arrays: the `positions` that sort each column, and for each element the
#'   `first` and `last` place of its equals in that order, and the `base` before its column.
#' @noRd
column_order <- function(x) {
  check_countable(x)
  count <- length(x)
  places <- counting(count, context_of(x))
  base <- view(counting(ncol(x), context_of(x), 0, nrow(x)), dim(x), c(0, 1))
  positions <- ordering_of(list(base, flat(x)))
  starts <- cl_compute(starts_of_runs(list(cl_compute(gather(x, positions)), base)))
  back <- last_places(positions, count)
  first <- first_of_run(starts, places)
  last <- last_of_run(starts, places)
  list(
    positions = positions, first = cl_compute(gather(first, back)),
    last = cl_compute(gather(last, back)), base = base
  )
}

#' Give the average ranks within each column, where NA stays NA
#' @param x A matrix of reals: the values.
#' @noRd
column_ranks <- function(x) {
  if (length(x) == 0) {
    return(x)
  }
  order <- column_order(x)
  half <- function(places) cast(places - order$base, cl_type(x)) / 2
  cl_compute(ifelse(is.na(x), NA, half(order$first) + half(order$last)))
}

#' Give twice the centred ranks among the elements of each column that are shared
#' @param order A list, from column_order().
#' @param is_shared A logical matrix: whether the other column of the pair has a value there too.
#' @param type String: the real type of the result.
#' @noRd
shared_ranks <- function(order, is_shared, type) {
  marks <- cl_compute(gather(is_shared, order$positions))
  counts <- cumsum(marks)
  up_to <- function(places) cast(gather(counts, places) - gather(counts, order$base + 1L), type)
  ranks <- up_to(order$first) - gather(marks, order$first) + up_to(order$last)
  ranks <- cl_compute(ifelse(is_shared, ranks, NA))
  ranks - by_column(colMeans(ranks, na.rm = TRUE), ranks)
}

#' Work out Spearman's correlations over the rows that each pair of columns has
#'
#' Each pair of columns has ranks of its own. They come from the one sort, by counting.
#' @param x,y Matrices of reals that are not empty: the two sets of columns.
#' @noRd
pairwise_rank_correlations <- function(x, y) {
  x_order <- column_order(x)
  y_order <- column_order(y)
  rows <- nrow(x)
  sums <- lapply(seq_len(ncol(y)), function(j) {
    beside <- function(values) view(values, dim(x), c(1, 0), offset = (j - 1) * rows)
    order <- lapply(y_order, function(places) beside(places) - (j - 1L) * rows + x_order$base)
    is_shared <- cl_compute(!is.na(x) & !is.na(beside(y)))
    a <- shared_ranks(x_order, is_shared, cl_type(x))
    b <- shared_ranks(order, is_shared, cl_type(x))
    lapply(list(a * a, b * b, a * b, is_shared), function(z) as.vector(colSums(z, na.rm = TRUE)))
  })
  sums <- lapply(1:4, function(k) vapply(sums, `[[`, double(ncol(x)), k))
  is_constant <- sums[[1]] == 0 | sums[[2]] == 0
  if (any(is_constant & sums[[4]] > 1)) warn_of_constant()
  values <- base::pmin(base::pmax(sums[[3]] / sqrt(sums[[1]] * sums[[2]]), -1), 1)
  as_array_like(matrix(replace(values, is_constant, NA), ncol(x)), x)
}

#' Give R's warning of a column that has no correlation
#' @noRd
warn_of_constant <- function() {
  signal_warning("the standard deviation is zero")
}
