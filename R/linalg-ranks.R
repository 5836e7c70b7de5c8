# Ranks within the columns of a matrix, for Spearman's and Kendall's correlations. Places count
# through the whole matrix, so that one sort serves all columns.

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

#' Work out Kendall's covariances or correlations, from the signs of all differences between rows
#' @param sides A list of one or two matrices of reals, with as many rows.
#' @param is_pairwise A flag: whether each pair of columns leaves out its own rows with NA.
#' @param correlates A flag: whether the result has correlations.
#' @noRd
concordances <- function(sides, is_pairwise, correlates) {
  x <- sides[[1]]
  y <- sides[[length(sides)]]
  rows <- nrow(x)
  if (rows < 2 || length(x) == 0 || length(y) == 0) {
    return(with_shape(filled_like(x, ncol(x) * ncol(y)), matrix_shape(c(ncol(x), ncol(y)))))
  }
  # A block of signs is stored, and its sums are exact in floats.
  block <- max(floor(2^24 / rows / max(ncol(x), ncol(y))), 1)
  sums <- Reduce(function(sums, first) {
    signs <- lapply(sides, difference_signs, first, min(block, rows - first))
    Map(`+`, sums, sign_products(signs[[1]], signs[[length(signs)]], is_pairwise))
  }, seq(0, rows - 1, block), list(0, 0, 0, 0))
  values <- if (correlates) sums[[1]] / sqrt(sums[[2]]) / sqrt(sums[[3]]) else sums[[1]]
  if (correlates) {
    is_constant <- (sums[[2]] == 0 | sums[[3]] == 0) & !is.na(sums[[1]])
    if (any(is_constant & sums[[4]] > rows)) warn_of_constant()
    values <- base::pmin(base::pmax(replace(values, is_constant, NA), -1), 1)
    if (length(sides) == 1 && !is_pairwise) diag(values) <- 1
  }
  as_array_like(values, x)
}

#' Give the signs of the differences of each row of a matrix from each of a block of its rows
#' @param x A matrix of reals.
#' @param first,count Numbers: the rows before the block, and those in it.
#' @noRd
difference_signs <- function(x, first, count) {
  extents <- c(nrow(x), count, ncol(x))
  shape <- matrix_shape(c(nrow(x) * count, ncol(x)))
  each <- view(x, extents, c(1, 0, nrow(x)), shape)
  other <- view(x, extents, c(0, 1, nrow(x)), shape, offset = first)
  cl_compute(cast((each > other) - (each < other), cl_type(x)))
}

#' Sum the products of two sets of signs
#' @param a,b Matrices, from difference_signs().
#' @param is_pairwise A flag: whether a pair of columns leaves out the rows where either has NA.
#' @return A list of R matrices or numbers: the sums of `a * b`, of `a^2`, of `b^2` and of 1.
#' @noRd
sign_products <- function(a, b, is_pairwise) {
  product <- function(a, b) cl_collect(product_of(a, b, "crossprod"))
  if (!is_pairwise) {
    squares <- function(signs) as.vector(colSums(signs^2))
    return(list(product(a, b), squares(a), rep(squares(b), each = ncol(a)), nrow(a)))
  }
  present <- lapply(list(a, b), function(signs) cast(!is.na(signs), cl_type(signs)))
  a <- ifelse(is.na(a), 0L, a)
  b <- ifelse(is.na(b), 0L, b)
  Map(product, c(list(a, a^2), present[c(1, 1)]), list(b, present[[2]], b^2, present[[2]]))
}

#' Give R's warning of a column that has no correlation
#' @noRd
warn_of_constant <- function() {
  signal_warning("the standard deviation is zero")
}
