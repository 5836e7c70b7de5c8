# Matching, ordering, cutting and counting values.

#' Functions for data on a device
#'
#' R's functions, with R's arguments. They work on the device if the data is a [cl_array()].
#'
#' | Functions | Result |
#' |---|---|
#' | `match`, `%in%`, `complete.cases` | an array |
#' | `order`, `table`, `cut`, `rle`, `ecdf`, `max.col` | an R value |
#' | `p.adjust`, `mad`, `weighted.mean`, `mahalanobis`, `cov.wt` | an R value |
#'
#' Only the result is downloaded. [cl_order()] and [findInterval()] give arrays in place of the R
#' values of `order()` and `cut()`. Text, `incomparables`, `exclude`, `useNA` and Hommel's method
#' run in base R, on the values. `max.col()` breaks ties with other random numbers than R's. It
#' counts as ties the values that are near their row's greatest, where R compares each with the
#' greatest so far.
#'
#' If a package that is attached before ropencl exports one of these names, or one of
#' [array-distributions] or [cl_tapply()], ropencl does not mask it, and it then downloads arrays.
#' Write `ropencl::match()` and so on for the device.
#'
#' @examplesIf cl_available()
#' x <- cl_array(as.integer(mtcars$carb))
#' table(x)
#' head(order(x, decreasing = TRUE))
#' @name array-data
#' @eval paste(c("@aliases", data_masks), collapse = " ")
#' @evalNamespace paste0("export(\"", data_masks, "\")")
#' @rawNamespace S3method(max,col)
NULL

data_masks <- c(
  "%in%", "complete.cases", "cov.wt", "ecdf", "mahalanobis", "match", "max.col", "order",
  "p.adjust", "table"
)

#' Tell whether some values are numbers with no class or arrays, and at least one is an array
#' @param values A list of any R values.
#' @noRd
are_for_device <- function(values) {
  are_arrays <- vapply(values, is_array, NA)
  is_numbers <- function(x) typeof(x) %in% real_r_types && !is.object(x)
  any(are_arrays) && !any(vapply(values, is.complex, NA)) &&
    all(vapply(values[!are_arrays], is_numbers, NA)) &&
    all(lengths(lapply(values[are_arrays], attr, "r_class")) == 0)
}

#' Find the first place of each value in a table
#' @param x,table Arrays or R numbers, of which at least one is an array.
#' @param nomatch One R integer: what a value that is not there gets.
#' @noRd
first_places <- function(x, table, nomatch) {
  like <- leading_array(list(x, table))
  x <- flat(as_array_like(x, like))
  table <- flat(as_array_like(table, like))
  is_missing <- is.na(table)
  n_present <- length(table) - sum(is_missing)
  places <- view(ordering_of(list(table)), n_present, 1)
  sorted <- cl_compute(gather(table, places))
  at <- count_below(x, sorted) + 1L
  is_found <- gather(sorted, at) == x
  result <- ifelse(is_found & !is.na(is_found), gather(places, at), nomatch)
  for (is_nan in if (n_present < length(table)) c(FALSE, TRUE)) {
    is_kind <- is_missing & is.nan(table) == is_nan
    if (any(is_kind)) result <- ifelse(is.na(x) & is.nan(x) == is_nan, which.max(is_kind), result)
  }
  result
}

match <- or_original("match", function(x, table, nomatch = NA_integer_, incomparables = NULL) {
  if (!missing(x) && !missing(table) && (is.object(x) | is.object(table))) {
    if (are_for_device(list(x, table)) && is_plain_number(nomatch) && is.null(incomparables)) {
      return(first_places(x, table, as.integer(nomatch)))
    }
  }
})

# This is called so often that it does R's work itself, in R's words.
`%in%` <- function(x, table) {
  if (nargs() == 2 && (is.object(x) || is.object(table)) && are_for_device(list(x, table))) {
    return(first_places(x, table, 0L) > 0L)
  }
  match <- base::match
  match(x, table, nomatch = 0L) > 0L
}

# nolint start: object_name_linter.

order <- or_original("order", as.function(envir = topenv(), c(formals(base::order), quote({
  for (key in list(...)) {
    if (is.object(key) && are_for_device(list(...)) && length(decreasing) == 1) {
      return(
        cl_collect(cl_order(..., decreasing = decreasing, na.last = na.last, method = method[[1]]))
      )
    }
  }
}))))

table <- or_original("table", as.function(envir = topenv(), c(formals(base::table), quote({
  groups <- if (missing(exclude) && missing(useNA)) list(...)
  if (any(vapply(groups, is_array, NA))) {
    labels <- if (missing(dnn)) table_labels(substitute(list(...)), deparse.level) else dnn
    counts <- counts_of(groups, labels)
    if (!is.null(counts)) {
      return(counts)
    }
  }
}))))

#' @export
cut.cl_array <- function(x, breaks, labels = NULL, include.lowest = FALSE, right = TRUE, ...) {
  ends <- if (is.numeric(x) && !all(is.na(x))) as.double(range(x, na.rm = TRUE))
  if (length(ends) == 0 || (length(breaks) == 1 && !isTRUE(ends[[1]] < ends[[2]]))) {
    return(on_host())
  }
  # This checks the arguments, and has R's levels.
  edges <- cl_collect(breaks)
  like <- in_base_terms(cut(ends, edges, labels, include.lowest, right, ...))
  if (length(edges) == 1) {
    count <- as.integer(edges)
    edges <- seq.int(ends[[1]], ends[[2]], length.out = count + 1)
    edges[c(1, count + 1)] <- ends + c(-1, 1) * diff(ends) / 1000
  }
  edges <- sort.int(as.double(edges))
  if (is.factor(like) && nlevels(like) < length(edges) - 1) {
    return(on_host())
  }
  codes <- intervals(x, edges, include.lowest, FALSE, right)
  `attributes<-`(
    as.vector(ifelse(codes == 0L | codes == length(edges), NA, codes)), attributes(like)
  )
}

# nolint end

# R's default for `dnn` calls a function that is local to table().
utils::globalVariables("list.names")

#' Give the names that table() takes from its arguments
#' @param call A call of `list()` on those.
#' @param level Number: its `deparse.level`.
#' @noRd
table_labels <- function(call, level) {
  codes <- as.list(call)[-1]
  labels <- vapply(codes, function(code) {
    if (level == 2 || (level == 1 && is.name(code))) deparse(code, nlines = 1) else ""
  }, "", USE.NAMES = FALSE)
  given <- names(codes) %||% character(length(codes))
  base::ifelse(nzchar(given), given, labels)
}

#' Count the combinations of some groupings, as table() does, or give `NULL` to leave it to R
#' @param groups A list of arrays and R vectors.
#' @param labels Character vector: their names.
#' @noRd
counts_of <- function(groups, labels) {
  counts <- vapply(groups, length, 0)
  if (!all(vapply(groups, is.atomic, NA), counts == counts[[1]], counts > 0)) {
    return(NULL)
  }
  without_nan <- function(x) if (is.double(x)) replace(x, is.nan(x), NA) else x
  groups <- crossed_groups(lapply(groups, without_nan), flat(leading_array(groups)))
  extents <- unname(lengths(groups$levels))
  cells <- if (prod(extents) > 0) as.vector(groups$sizes) else integer()
  structure(array(cells, extents, `names<-`(groups$levels, labels)), class = "table")
}

#' Find the runs of equal neighbours in an array, and their last places
#' @param x A flat array that is not empty.
#' @noRd
run_ends <- function(x) {
  following <- counting(length(x), context_of(x), 2)
  differs <- x != gather(x, following)
  cl_compute(which(differs | is.na(differs) | following > length(x)))
}

set_methods("rle", 1, function(x) {
  if (length(x) == 0 || length(attributes_of(x)) > 0) {
    return(on_host())
  }
  ends <- run_ends(x)
  structure(
    list(lengths = diff(c(0L, as.vector(ends))), values = as.vector(gather(x, ends))), class = "rle"
  )
})

ecdf <- or_original("ecdf", function(x) {
  if (!missing(x) && is.object(x) && are_for_device(list(x)) && !all(is.na(x))) {
    sorted <- sort(flat(x))
    ends <- run_ends(sorted)
    steps <- stats::approxfun(
      as.vector(gather(sorted, ends)), as.vector(ends) / length(sorted),
      method = "constant", yleft = 0, yright = 1, f = 0, ties = "ordered"
    )
    environment(steps)$nobs <- length(sorted)
    return(structure(steps, class = c("ecdf", "stepfun", "function"), call = sys.call()))
  }
})
