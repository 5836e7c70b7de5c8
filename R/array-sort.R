#' Order the elements of device arrays
#'
#' As [order()] with `method = "radix"`: ties keep their order. The result stays on the device,
#' where that of `order()` is an R vector. It takes up to 2^31 - 1 elements.
#'
#' @param ... Arrays and R vectors of one length, with at least one array. Later ones break ties.
#' @param decreasing A flag, or one for each of `...`.
#' @param na.last `TRUE` to put NA and NaN last, `FALSE` for first, or `NA` to leave them out.
#' @param method A string, as for [order()]. All of them give the same order.
#' @return An integer array of positions.
#' @examplesIf cl_available()
#' x <- cl_array(c(3L, 1L, NA, 3L))
#' cl_order(x, decreasing = TRUE)
#' x[cl_order(x, 4:1, na.last = NA)]
#' @export
cl_order <- function(..., decreasing = FALSE, na.last = TRUE, # nolint: object_name_linter.
                     method = "radix") {
  as_abbreviated_choice(method, "method", c("auto", "shell", "radix"))
  keys <- unname(list(...))
  like <- leading_array(keys)
  if (is.null(like)) fail("argument", "`...` must have an array. For R vectors, use `order()`.")
  keys <- lapply(keys, function(key) flat(as_key(key, like)))
  if (length(unique(vapply(keys, length, 0))) > 1) fail("argument", "`...` must have one length.")
  if (!is.logical(decreasing) || anyNA(decreasing) || !length(decreasing) %in% c(1, length(keys))) {
    fail_argument("decreasing", "TRUE or FALSE, or one of those for each array", decreasing)
  }
  last <- as_na_last(na.last)
  positions <- ordering_of(keys, rep_len(decreasing, length(keys)), isFALSE(last))
  if (!is.na(last)) {
    return(positions)
  }
  compress(positions, !gather(Reduce(`|`, lapply(keys, is.na)), positions))
}

#' Give a value as an array of numbers that sort as it does
#' @param key Any R value, to sort or group by.
#' @param like An array, whose context it gets.
#' @noRd
as_key <- function(key, like) {
  if (is_resident(key)) {
    return(key)
  }
  key <- cl_collect(key)
  is_ranked <- is.atomic(key) && (is.character(key) || is.object(key))
  numbers <- if (is_ranked) in_base_terms(as.vector(xtfrm(key))) else key
  cl_array(as_operand(numbers), context = context_of(like))
}

#' Check `na.last`
#' @param x Any R value, given for `na.last`.
#' @noRd
as_na_last <- function(x) {
  if (!is.logical(x) || length(x) != 1) fail_argument("na.last", "TRUE, FALSE or NA", x)
  as.vector(x)
}

#' Find the positions that sort by several keys, of which later ones break ties
#' @param keys A list of arrays of one length: the keys.
#' @param decreasing A logical vector, with a flag for each.
#' @param na_first A flag: whether NA and NaN come before the rest.
#' @noRd
ordering_of <- function(keys, decreasing = logical(length(keys)), na_first = FALSE) {
  if (length(keys[[1]]) == 0) {
    return(counting(0, context_of(keys[[1]])))
  }
  positions <- NULL
  for (k in rev(seq_along(keys))) {
    key <- if (is.null(positions)) keys[[k]] else gather(keys[[k]], positions)
    moved <- apply_primitive(
      order_primitive, x = key, decreasing = decreasing[[k]], na_first = na_first
    )
    positions <- if (is.null(positions)) moved else cl_compute(gather(positions, moved))
  }
  positions
}

#' Mark each element that differs from the one before it in any column. NA equals NA.
#' @param columns A list of arrays, each already in the order that is wanted.
#' @noRd
starts_of_runs <- function(columns) {
  places <- counting(length(columns[[1]]), context_of(columns[[1]]))
  differences <- lapply(columns, function(column) {
    before <- gather(column, places - 1L)
    ifelse(is.na(column) | is.na(before), is.na(column) != is.na(before), column != before)
  })
  Reduce(`|`, differences, places == 1L)
}

#' Put sorted values back in the places that they came from
#' @param values An array, in sorted order.
#' @param positions An array: where each came from.
#' @noRd
unsorted <- function(values, positions) {
  gather(values, last_places(positions, length(positions)))
}

#' Rank an array's elements, with NA and NaN last, in turn
#' @param x An array: the values to rank.
#' @param ties String: the `ties.method` of rank().
#' @noRd
ranks_of <- function(x, ties) {
  count <- length(x)
  places <- counting(count, context_of(x))
  breaker <- switch(ties,
    last = list(ifelse(is.na(x), places, -places)),
    random = list(ifelse(is.na(x), places, random_integers(count, context_of(x))))
  )
  positions <- ordering_of(c(list(x), breaker))
  if (ties %in% c("first", "last", "random")) {
    return(last_places(positions, count))
  }
  sorted <- cl_compute(gather(x, positions))
  starts <- starts_of_runs(list(sorted)) | is.na(sorted)
  unsorted(positions = positions, switch(ties,
    min = first_of_run(starts, places),
    max = last_of_run(starts, places),
    first_of_run(starts, places) / 2 + last_of_run(starts, places) / 2
  ))
}

#' Find the place where each element's run begins
#' @param starts A logical array: whether each element begins a run.
#' @param places An array that counts its elements.
#' @noRd
first_of_run <- function(starts, places) {
  cummax(ifelse(starts, places, 0L))
}

#' Find the place where each element's run ends
#' @param starts,places As for first_of_run().
#' @noRd
last_of_run <- function(starts, places) {
  rev(cummin(rev(ifelse(gather(starts, places + 1L), places, length(places)))))
}

# nolint start: object_name_linter.

#' @export
sort.cl_array <- function(x, decreasing = FALSE, na.last = NA, ...) {
  check_classless(x)
  decreasing <- as_option(decreasing, "decreasing")
  last <- as_na_last(na.last)
  if (isTRUE(list(...)$index.return)) {
    if (is.na(last)) x <- x[!is.na(x)]
    positions <- cl_order(x, decreasing = decreasing, na.last = !isFALSE(last))
    return(list(x = x[positions], ix = positions))
  }
  if (!is.null(names(x)) || length(x) == 0) {
    return(x[cl_order(x, decreasing = decreasing, na.last = last)])
  }
  sorted <- apply_primitive(
    sort_primitive, x = x, decreasing = decreasing, na_first = isFALSE(last)
  )
  result <- sorted$values
  if (is.na(last) && sorted$n_missing > 0) result <- view(result, length(x) - sorted$n_missing, 1)
  if (length(dim(x)) == 1 && length(result) > 1) dim(result) <- length(result)
  result
}

set_methods("rank", 1, function(
    x, na.last = TRUE, ties.method = c("average", "first", "last", "random", "max", "min")) {
  methods <- c("average", "first", "last", "random", "max", "min")
  ranks <- ranks_of(flat(x), as_first_choice(ties.method, "ties.method", methods))
  ranks <- with_shape(ranks, as_shape(names = names(x)))
  is_missing <- flat(is.na(x))
  if (identical(na.last, "keep")) {
    return(with_shape(ifelse(is_missing, NA, ranks), shape_of(ranks)))
  }
  switch(paste(as_na_last(na.last)),
    "TRUE" = ranks,
    "NA" = ranks[!is_missing],
    ranks + ifelse(is_missing, sum(is_missing) - length(x), sum(is_missing))
  )
})

#' @export
duplicated.cl_array <- function(x, incomparables = FALSE, MARGIN = 1L, fromLast = FALSE, ...) {
  if (length(x) == 0) {
    return(of_empty(duplicated, x, incomparables, MARGIN = MARGIN))
  }
  repeats <- repeats_in(x, incomparables, MARGIN, as_option(fromLast, "fromLast"))
  if (is.array(x)) with_shape(repeats, as_shape(dim(x)[MARGIN], dimnames(x)[MARGIN])) else repeats
}

#' @export
unique.cl_array <- function(x, incomparables = FALSE, MARGIN = 1L, fromLast = FALSE, ...) {
  if (length(x) == 0) {
    return(of_empty(unique, x, incomparables, MARGIN = MARGIN))
  }
  is_first <- !repeats_in(x, incomparables, MARGIN, as_option(fromLast, "fromLast"))
  if (!is.array(x)) {
    return(compress(x, is_first))
  }
  indices <- replace(rep(list(empty_subscript), length(dim(x))), MARGIN, list(is_first))
  do.call(`[.cl_array`, c(list(x), indices, drop = FALSE))
}

#' @export
anyDuplicated.cl_array <- function(x, incomparables = FALSE, MARGIN = 1L, fromLast = FALSE, ...) {
  from_last <- as_option(fromLast, "fromLast")
  if (length(x) == 0) {
    values <- cl_collect(x)
    return(
      in_base_terms(anyDuplicated(values, incomparables, MARGIN = MARGIN, fromLast = from_last))
    )
  }
  repeats <- repeats_in(x, incomparables, MARGIN, from_last)
  if (!any(repeats)) {
    return(0L)
  }
  if (from_last) length(repeats) + 1L - which.max(rev(repeats)) else which.max(repeats)
}

# nolint end

#' Mark each element, or each slice along a dimension, that repeats another
#' @param x An array: the values to compare.
#' @param incomparables,margin Any R values, given for `incomparables` and `MARGIN`.
#' @param from_last A flag: whether it is the last of its kind that is not marked.
#' @noRd
repeats_in <- function(x, incomparables, margin, from_last) {
  if (!isFALSE(incomparables)) fail_on_array("incomparables")
  if (length(margin) != 1) fail_on_array(paste("MARGIN =", deparse1(margin)))
  columns <- list(flat(x))
  if (length(dim(x)) > 1) {
    kept <- as_margins(x, margin, "MARGIN")
    count <- dim(x)[[kept]]
    arranged <- aperm(x, c(kept, seq_along(dim(x))[-kept]))
    column <- function(k) view(arranged, count, 1, offset = (k - 1) * count)
    columns <- lapply(seq_len(prod(dim(x)[-kept])), column)
  }
  if (from_last) columns <- lapply(columns, rev)
  # The sort takes NA for NaN, but here they differ.
  if (!is_integral(x) && anyNA(x)) columns <- c(columns, lapply(columns, is.nan))
  positions <- ordering_of(columns)
  sorted <- lapply(columns, function(column) cl_compute(gather(column, positions)))
  repeats <- unsorted(cl_compute(!starts_of_runs(sorted)), positions)
  if (from_last) rev(repeats) else repeats
}
