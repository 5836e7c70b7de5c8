# tapply() and ave() on arrays, for R's summaries. cl_tapply() also compiles any other function.

#' Cross one or more groupings
#' @param group What group_codes() takes, or a list of those.
#' @param x An array, with a row for each of their elements.
#' @return A list of the integer arrays of the rows' `codes` and the cells' `sizes`, and the list of
#'   each grouping's `levels`.
#' @noRd
crossed_groups <- function(group, x) {
  groups <- if (is.list(group)) as.list(group) else list(group)
  if (length(groups) == 0 || any(vapply(groups, length, 0) != NROW(x))) {
    fail("argument", "`group` must have an element for each row of `x`, or be a list of such.")
  }
  groups <- lapply(groups, group_codes, x)
  levels <- lapply(groups, `[[`, "levels")
  if ((prod(lengths(levels)) + 1) * NCOL(x) > .Machine$integer.max) {
    fail("argument", "`group` makes more than 2^31 - 1 cells.")
  }
  codes <- Reduce(function(later, one) (later - 1L) * length(one$levels) + one$codes,
    rev(groups)[-1], groups[[length(groups)]]$codes
  )
  codes <- cl_compute(codes)
  sizes <- (if (length(groups) == 1) groups[[1]]$sizes) %||% tally(codes, prod(lengths(levels)))
  list(codes = codes, sizes = sizes, levels = levels)
}

#' Give a function's value for each group, as tapply() would, with a last dimension for any columns
#' @param x An array: a vector or a matrix.
#' @param group As for crossed_groups().
#' @param summarise A function of segments, which gives an array with a value for each, or anything
#'   else for none.
#' @param default One R value: what an empty group gets.
#' @return An array, or `NULL`.
#' @noRd
by_group <- function(x, group, summarise, default = NA) {
  check_countable(x)
  groups <- crossed_groups(group, x)
  extents <- c(unname(lengths(groups$levels)), if (is.matrix(x)) ncol(x))
  shape <- as_shape(extents, c(groups$levels, if (is.matrix(x)) list(colnames(x))))
  if (length(x) == 0 || prod(extents) == 0) {
    return(with_shape(recycled(as_array_like(default, x), prod(extents)), shape))
  }
  segments <- group_segments(x, groups$codes, groups$sizes)
  values <- summarise(segments)
  if (is.list(values) && length(values) == 1 && is.null(values[["all"]])) values <- values[[1]]
  if (is_array(values)) with_shape(cl_compute(ifelse(segments$sizes == 0L, default, values)), shape)
}

# nolint start: object_name_linter.

#' @rdname cl_tapply
#' @export
tapply <- or_original("tapply", as.function(c(formals(base::tapply), quote({
  # R evaluates these first, in this order.
  if (!missing(FUN) && !missing(INDEX) && !missing(X) && is_summary_of(FUN, INDEX, X)) {
    summary <- summary_for(as_called(FUN, parent.frame()), list(...))
    is_usual <- isTRUE(simplify) && is_plain_number(default) && !is.null(summary)
    result <- if (is_usual) tapply_summary(X, INDEX, summary, default)
    if (!is.null(result)) {
      return(cl_collect(result))
    }
  }
})), topenv()))

#' @rdname cl_tapply
#' @export
ave <- or_original("ave", function(x, ..., FUN = mean) {
  groups <- if (!missing(x) && !missing(..1)) Filter(Negate(is.function), list(...))
  if (length(groups) == max(...length(), 1) && is_summary_of(groups, if (!missing(FUN)) FUN, x)) {
    summary <- summary_for(FUN, list())
    result <- if (!is.null(summary)) spread_by_group(x, groups, summary)
    if (!is.null(result)) {
      return(result)
    }
  }
})

# nolint end

#' Evaluate the first arguments of tapply() or ave() in turn, and tell whether they are for a device
#' @param first,second,x Any R values: those arguments, of which the last has the values.
#' @noRd
is_summary_of <- function(first, second, x) {
  list(first, second, x)
  is.object(x) && is_array(x) && length(x) > 0 && !is.language(second)
}

#' Tell whether a value is one number or NA, with no attributes
#' @param x Any R value.
#' @noRd
is_plain_number <- function(x) {
  typeof(x) %in% real_r_types && length(x) == 1 && is.null(attributes(x))
}

#' Do the work of tapply(), or give `NULL` to leave it to R
#' @param x An array.
#' @param index,summary,default As for by_group().
#' @noRd
tapply_summary <- function(x, index, summary, default) {
  counts <- vapply(if (is.list(index)) index else list(index), length, 0)
  if (length(counts) > 0 && all(counts == length(x))) by_group(flat(x), index, summary, default)
}

#' Do the work of ave(), or give `NULL` to leave it to R
#' @param x An array that is not empty.
#' @param groups A list: its groupings.
#' @param summary A function, from summary_for().
#' @noRd
spread_by_group <- function(x, groups, summary) {
  if (length(groups) == 1 && is.list(groups[[1]])) groups <- groups[[1]]
  is_usual <- all(
    vapply(groups, function(group) is.atomic(group) && length(group) == length(x), NA)
  )
  groups <- if (is_usual) crossed_groups(groups, flat(x))
  if (is.null(groups) || prod(lengths(groups$levels)) == 0) {
    return(NULL)
  }
  segments <- group_segments(flat(x), groups$codes, groups$sizes)
  result <- summary(segments)
  values <- if (is_array(result)) {
    gather(result, groups$codes)
  } else if (!is.null(result[["all"]])) {
    unsorted(result$all, segments$positions())
  }
  if (!is.null(values)) with_shape(ifelse(is.na(groups$codes), flat(x), values), attributes_of(x))
}
