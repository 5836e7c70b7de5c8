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
  if (length(group) != NROW(x)) {
    fail("argument", "`group` must have an element for each row of `x`.")
  }
  if (NROW(x) == 0) {
    return(of_empty(rowsum, x, group))
  }
  if (anyNA(group)) signal_warning("missing values for 'group'")
  groups <- groups_in(group, x, as_option(reorder, "reorder"))
  extents <- c(NROW(x), NCOL(x))
  values <- with_shape(x, as_shape(as.integer(extents)))[groups$positions, , drop = FALSE]
  if (as_option(na.rm, "na.rm")) values <- ifelse(is.na(values), 0L, values)
  running <- cumulative(values, "cumsum", recycled(groups$starts, length(x)))
  sums <- with_shape(running, shape_of(values))[groups$ends, , drop = FALSE]
  dimnames(sums) <- list(groups$labels, if (is.matrix(x)) colnames(x))
  cl_compute(sums)
}

# nolint end

#' Bring the members of each group together
#' @param group An array or an R vector: each element's group.
#' @param like An array, whose context the results get.
#' @param reorder A flag: whether groups go in sorted order, or in that of their first elements.
#' @return A list of the `positions` that bring each group together, whether each of those `starts`
#'   one, and for each group its last place among them (`ends`) and its label.
#' @noRd
groups_in <- function(group, like, reorder) {
  if (!is_array(group)) {
    distinct <- if (reorder) {
      sort(unique(group), na.last = TRUE, method = "quick")
    } else {
      unique(group)
    }
    codes <- cl_array(base::match(group, distinct), context = context_of(like))
    return(replace(groups_in(codes, like, TRUE), "labels", list(as.character(distinct))))
  }
  keys <- c(list(flat(group)), if (!is_integral(group) && anyNA(group)) list(flat(is.nan(group))))
  positions <- ordering_of(keys)
  starts <- cl_compute(starts_of_runs(lapply(keys, gather, positions)))
  ends <- which(gather(starts, counting(length(group), context_of(group), 2)))
  firsts <- compress(positions, starts)
  order <- if (reorder) empty_subscript else ordering_of(list(firsts))
  labels <- as.character(as.vector(gather(group, firsts[order])))
  list(positions = positions, starts = starts, ends = ends[order], labels = labels)
}
