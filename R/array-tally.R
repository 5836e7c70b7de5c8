# Counting and summing by group.

# nolint start: object_name_linter.

set_methods("tabulate", 1, function(bin, nbins = max(1L, bin, na.rm = TRUE)) {
  if (!is.numeric(bin)) fail("argument", "`bin` must be numeric, but is logical.")
  if (missing(nbins)) nbins <- max(bin, 1L, na.rm = TRUE)
  count <- as_truncated_count(nbins, "nbins", .Machine$integer.max)
  tally(cast(bin, "integer"), count)
})

#' @export
rowsum.cl_array <- function(x, group, reorder = TRUE, na.rm = FALSE, ...) {
  if (!is.numeric(x) || length(dim(x)) > 2) {
    fail("argument", "`x` must be a numeric vector or matrix.")
  }
  check_given("group")
  if (length(group) != NROW(x)) {
    fail("argument", "`group` must have an element for each row of `x`.")
  }
  if (length(x) == 0) {
    return(of_empty(rowsum, x, group, reorder))
  }
  has_missing <- anyNA(group)
  if (has_missing) signal_warning("missing values for 'group'")
  groups <- groups_in(group, x, as_option(reorder, "reorder"), has_missing)
  values <- if (as_option(na.rm, "na.rm")) ifelse(is.na(x), 0L, x) else x
  extents <- c(length(groups$labels), NCOL(x))
  sums <- sums_by_group(flat(values), groups$codes, extents)
  cl_compute(with_shape(
    sums, as_shape(as.integer(extents), list(groups$labels, if (is.matrix(x)) colnames(x)))
  ))
}

# nolint end

#' Add up each group of each column, with the type of the values
#' @param x A flat array: the columns.
#' @param codes An integer array: each row's group, from 1. No group is empty.
#' @param extents Numeric vector: the number of groups, and of columns.
#' @noRd
sums_by_group <- function(x, codes, extents) {
  context <- context_of(x)
  is_exact <- !is_integral(x) || {
    limit <- if (widest_real(context) == "double") 2^31 else 2^24
    max(abs(x), 0, na.rm = TRUE) * max(tally(codes, extents[[1]])) < limit
  }
  if (is_exact && prod(extents) < 2^31) {
    bins <- for_columns(codes, extents[[2]], extents[[1]])
    return(cast(bin_sums(x, bins, prod(extents)), cl_type(x)))
  }
  # R gives NA once a partial sum of integers overflows, so those are added in the rows' order.
  order <- cl_compute(ordering_of(list(codes)))
  starts <- recycled(cl_compute(starts_of_runs(list(gather(codes, order)))), length(x))
  in_rows <- function(values, rows) gather(values, for_columns(rows, extents[[2]], length(codes)))
  in_rows(cumulative(in_rows(x, order), "cumsum", starts), cumsum(tally(codes, extents[[1]])))
}

#' Repeat whole numbers for each of some columns, moved on by a step each time
#' @param values An array.
#' @param columns,step Numbers.
#' @noRd
for_columns <- function(values, columns, step) {
  if (columns == 1) {
    return(values)
  }
  moves <- counting(columns, context_of(values), 0, step)
  type <- position_type(columns * step, context_of(values))
  recycled(cast(values, type), length(values) * columns) +
    view(moves, c(length(values), columns), c(0, 1))
}

#' Number the different values of an array that are not missing, in order
#' @param x A flat array that is not empty.
#' @return A list of the R vector of those `values`, the integer array of each element's `codes`,
#'   and the array of the values' `sizes` if they were counted.
#' @noRd
distinct_codes <- function(x) {
  ends <- if (cl_type(x) == "integer") suppressWarnings(as.double(range(x, na.rm = TRUE)))
  if (length(ends) && all(is.finite(ends)) && diff(ends) < min(length(x), 2^24)) {
    least <- as.integer(ends[[1]])
    codes <- if (least == 1) x else x - least + 1L
    sizes <- cl_compute(tally(codes, diff(ends) + 1))
    if (all(sizes > 0L)) {
      return(list(values = least:as.integer(ends[[2]]), codes = codes, sizes = sizes))
    }
    taken <- which(sizes > 0L)
    return(list(
      values = as.vector(taken) - 1L + least, codes = recoded(codes, cumsum(sizes > 0L)),
      sizes = gather(sizes, taken)
    ))
  }
  values <- sort(x)
  if (length(values) > 0) values <- cl_compute(compress(values, starts_of_runs(list(values))))
  list(values = as.vector(values), codes = count_below(x, values) + 1L)
}

#' Replace codes by their entries in a table, and keep NA
#' @param codes,table Integer arrays.
#' @noRd
recoded <- function(codes, table) {
  ifelse(is.na(codes), NA, gather(table, codes))
}

#' Number the groups of rowsum(), of which NA and NaN are two
#' @param group An array or an R vector: each element's group.
#' @param like An array, whose context the codes get.
#' @param reorder A flag: whether groups go in sorted order, or in that of their first elements.
#' @param has_missing A flag: whether `group` has NA or NaN.
#' @return A list of the integer array of each element's `codes`, and the groups' `labels`.
#' @noRd
groups_in <- function(group, like, reorder, has_missing) {
  if (!is_array(group)) {
    values <- unique(group)
    if (reorder) values <- in_base_terms(sort(values, na.last = TRUE, method = "quick"))
    codes <- cl_array(base::match(group, values), context = context_of(like))
    return(list(codes = codes, labels = as.character(values)))
  }
  group <- flat(group)
  distinct <- distinct_codes(group)
  values <- distinct$values
  codes <- distinct$codes
  while (has_missing) {
    value <- as.vector(group[which.max(is.na(codes))])
    values <- c(values, value)
    codes <- ifelse(is.na(group) & is.nan(group) == is.nan(value), length(values), codes)
    has_missing <- anyNA(codes)
  }
  if (!reorder) {
    order <- ordering_of(list(last_places(rev(codes), length(values))), decreasing = TRUE)
    values <- values[as.vector(order)]
    codes <- gather(last_places(order, length(values)), codes)
  }
  list(codes = codes, labels = as.character(values))
}
