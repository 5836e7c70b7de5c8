# rowsum() on arrays.

# nolint start: object_name_linter.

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
  groups <- rowsum_groups(group, x, as_option(reorder, "reorder"))
  if (groups$has_missing) signal_warning("missing values for 'group'")
  values <- if (as_option(na.rm, "na.rm")) ifelse(is.na(x), 0L, x) else x
  extents <- c(length(groups$values), NCOL(x))
  labels <- list(as.character(groups$values), if (is.matrix(x)) colnames(x))
  sums <- sums_by_group(flat(values), groups$codes, groups$sizes, extents)
  cl_compute(with_shape(sums, as_shape(as.integer(extents), labels)))
}

# nolint end

#' Add up each group of each column, with the type of the values
#' @param x A flat array: the columns.
#' @param codes An integer array: each row's group, from 1. No group is empty.
#' @param sizes An integer array: the rows in each group, or `NULL` if they have not been counted.
#' @param extents Numeric vector: the number of groups, and of columns.
#' @noRd
sums_by_group <- function(x, codes, sizes, extents) {
  delayedAssign("counted", sizes %||% cl_compute(tally(codes, extents[[1]])))
  is_exact <- !is_integral(x) || {
    limit <- if (widest_real(context_of(x)) == "double") 2^31 else 2^24
    max(abs(x), 0, na.rm = TRUE) * max(counted) < limit
  }
  if (is_exact && prod(extents) < 2^31) {
    bins <- for_columns(codes, extents[[2]], extents[[1]])
    return(cast(bin_sums(x, bins, prod(extents)), cl_type(x)))
  }
  # R gives NA once a partial sum of integers overflows, so those are added in the rows' order.
  segments <- group_segments(x, codes, counted)
  segments$last_of(segments$scan("cumsum"))
}

#' Number the groups of rowsum(), of which NA and NaN are two
#' @param group An array or an R vector: each element's group.
#' @param like An array, whose context the codes get.
#' @param reorder A flag: whether groups go in sorted order, or in that of their first elements.
#' @return A list, as from distinct_codes(), whose `values` include the missing ones.
#' @noRd
rowsum_groups <- function(group, like, reorder) {
  if (!is_array(group)) {
    values <- unique(group)
    if (reorder) values <- in_base_terms(sort(values, na.last = TRUE, method = "quick"))
    codes <- cl_array(base::match(group, values), context = context_of(like))
    return(list(values = values, codes = codes, has_missing = anyNA(values)))
  }
  group <- flat(group)
  found <- distinct_codes(group)
  values <- found$values
  codes <- found$codes
  while (found$has_missing && anyNA(codes)) {
    value <- as.vector(group[which.max(is.na(codes))])
    values <- c(values, value)
    codes <- ifelse(is.na(group) & is.nan(group) == is.nan(value), length(values), codes)
  }
  if (!reorder) {
    order <- ordering_of(list(last_places(rev(codes), length(values))), decreasing = TRUE)
    values <- values[as.vector(order)]
    codes <- gather(last_places(order, length(values)), codes)
  }
  sizes <- if (reorder && !found$has_missing) found$sizes
  list(values = values, codes = codes, has_missing = found$has_missing, sizes = sizes)
}
