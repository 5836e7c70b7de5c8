# Numbers the groups of a vector. A *code* is a group's number, from 1.

#' Number the different values of an array that are not missing, in order
#' @param x A flat array that is not empty.
#' @return A list of the R vector of those `values`, the integer array of each element's `codes`,
#'   whether `x` `has_missing` values, and the array of the values' `sizes` if they were counted.
#' @noRd
distinct_codes <- function(x) {
  extremes <- if (cl_type(x) == "integer") extremes_of(x)
  ends <- extremes[!is.na(extremes)]
  if (length(ends) == 0 || diff(as.double(ends)) >= min(length(x), 2^24)) {
    values <- sort(x)
    has_missing <- length(values) < length(x)
    if (length(values) > 0) values <- cl_compute(compress(values, starts_of_runs(list(values))))
    codes <- count_below(x, values) + 1L
    return(list(values = as.vector(values), codes = codes, has_missing = has_missing))
  }
  values <- ends[[1]]:ends[[2]]
  codes <- if (ends[[1]] == 1) x else x - ends[[1]] + 1L
  sizes <- cl_compute(tally(codes, length(values)))
  if (!all(sizes > 0L)) {
    taken <- which(sizes > 0L)
    values <- values[as.vector(taken)]
    codes <- recoded(codes, cumsum(sizes > 0L))
    sizes <- gather(sizes, taken)
  }
  list(values = values, codes = codes, has_missing = anyNA(extremes), sizes = sizes)
}

#' Replace codes by their entries in a table, and keep NA
#' @param codes,table Integer arrays.
#' @noRd
recoded <- function(codes, table) {
  ifelse(is.na(codes), NA, gather(table, codes))
}

#' Number the values of one grouping, as as.factor() would
#' @param group A factor, an R vector or an array.
#' @param like An array, on whose device the codes will be.
#' @return A list of the integer array of `codes`, the `levels`, and their `sizes` if known.
#' @noRd
group_codes <- function(group, like) {
  if (!is_resident(group) || length(group) == 0) {
    group <- in_base_terms(as.factor(cl_collect(group)))
    codes <- cl_array(as.integer(group), context = context_of(like))
    return(list(codes = codes, levels = levels(group)))
  }
  group <- flat(group)
  distinct <- distinct_codes(group)
  # as.factor() makes a level of NaN, and one of numbers that print alike.
  has_nan <- distinct$has_missing && !is_integral(group) && any(is.nan(group))
  labels <- c(as.character(distinct$values), if (has_nan) "NaN")
  codes <- distinct$codes
  if (has_nan) codes <- ifelse(is.nan(group), length(labels), codes)
  if (!is_integral(group) && anyDuplicated(labels)) {
    codes <- recoded(codes, as_array_like(base::match(labels, unique(labels)), codes))
    labels <- unique(labels)
  }
  list(codes = codes, levels = labels, sizes = distinct$sizes)
}
