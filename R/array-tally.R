# Counting and summing by group.

#' @param x An array.
#' @param table A sorted array or R vector, without NA.
#' @param or_equal A flag.
#' @return For each element, how many of the table are below it, or else also equal to it.
#' @noRd
count_below <- function(x, table, or_equal = FALSE) {
  table <- as_array_like(table, x)
  check_countable(table)
  if (length(table) == 0) {
    return(flat(ifelse(is.na(x), NA, 0L)))
  }
  type <- widest_of(c("integer", cl_type(x), cl_type(table)))
  operands <- list(x, cast(table, type), or_equal)
  .Call(ffi_array_apply, "count_below", operands, new_frame(length(x), NULL))
}

#' @param bins An array of whole numbers.
#' @param count A number of bins.
#' @return An array of how often each bin is named: integers, or doubles if there may be too many.
#' @noRd
tally <- function(bins, count) {
  context <- context_of(bins)
  if (length(bins) > .Machine$integer.max) {
    half <- length(bins) %/% 2
    first <- cast(tally(view(bins, half, 1), count), position_type(length(bins), context))
    return(first + tally(view(bins, length(bins) - half, 1, offset = half), count))
  }
  table <- cl_buffer(length = count, type = "int", context = context)
  if (length(bins) > 0 && count > 0) {
    chunks <- chunks_of(length(bins), context, per_unit = 8)
    # As LOCAL_BINS in tally.cl.
    template <- if (count > 4096) "tally tally" else "tally tally SEPARATE"
    run_template(template, chunks, list(bins), update = table, length(bins), chunks$chunk, count)
  }
  adopt(table, "integer")
}

# nolint start: object_name_linter.

set_methods("tabulate", 1, function(bin, nbins = max(1L, bin, na.rm = TRUE)) {
  if (!is.numeric(bin)) fail("argument", "`bin` must be numeric, but is logical.")
  if (missing(nbins)) nbins <- max(bin, 1L, na.rm = TRUE)
  count <- as_truncated_count(nbins, "nbins", .Machine$integer.max)
  tally(cast(bin, "integer"), count)
})

local({
  method <- function() {
    like <- leading_array(list(x, vec))
    closed <- as_option(rightmost.closed, "rightmost.closed")
    open <- as_option(left.open, "left.open")
    intervals(
      as_array_like(x, like), as_operand(vec), closed, as_option(all.inside, "all.inside"), open
    )
  }
  # Later versions of R have more arguments.
  formals(method, topenv()) <- formals(base::findInterval)
  set_methods("findInterval", 2, method)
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

#' @param x An array.
#' @param breaks An array or an R vector.
#' @param closed,inside,left_open Flags: the options of findInterval().
#' @noRd
intervals <- function(x, breaks, closed, inside, left_open) {
  count <- length(breaks)
  if (anyNA(breaks) || (count > 1 && any(flat_values(breaks)[-1] < flat_values(breaks)[-count]))) {
    fail("argument", "`vec` must be sorted in increasing order, without NA.")
  }
  found <- count_below(x, breaks, !left_open)
  if (closed && count > 0) {
    is_end <- flat(x) == breaks[[if (left_open) 1 else count]]
    found <- ifelse(is_end, if (left_open) 1L else count - 1L, found)
  }
  if (inside && count > 0) ifelse(found == 0L, 1L, pmin(found, count - 1L)) else found
}

#' @param x An array or an R vector.
#' @noRd
flat_values <- function(x) {
  if (is_array(x)) flat(x) else as.vector(x)
}

#' @param group An array or an R vector.
#' @param like An array.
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
    codes <- cl_array(match(group, distinct), context = context_of(like))
    return(replace(groups_in(codes, like, TRUE), "labels", list(as.character(distinct))))
  }
  keys <- c(list(flat(group)), if (!is_whole(group) && anyNA(group)) list(flat(is.nan(group))))
  positions <- ordering_of(keys)
  starts <- cl_compute(starts_of_runs(lapply(keys, gather, positions)))
  ends <- which(gather(starts, counting(length(group), context_of(group), 2)))
  firsts <- select(positions, starts)
  order <- if (reorder) empty_subscript else ordering_of(list(firsts))
  labels <- as.character(as.vector(gather(group, firsts[order])))
  list(positions = positions, starts = starts, ends = ends[order], labels = labels)
}
