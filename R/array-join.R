# Joining and repeating arrays.

#' Put the elements of several values one after another, in the widest type and with no shape
#' @param parts A list of arrays and R values, with at least one array.
#' @noRd
joined <- function(parts) {
  arrays <- Filter(is_resident, parts)
  if (length(arrays) == 0) arrays <- Filter(is_array, parts)
  like <- arrays[[which.max(base::match(vapply(arrays, cl_type, ""), array_types))]]
  parts <- lapply(parts, as_array_like, like)
  type <- widest_of(vapply(parts, cl_type, ""))
  counts <- vapply(parts, length, 0)
  total <- sum(counts)
  if (total == 0) {
    return(filled_like(cast(like, type), 0))
  }
  apply_primitive(join_primitive, parts = lapply(unname(parts[counts > 0]), cast, type))
}

#' Put the elements of several arrays one after another
#' @param parts A list of arrays of one type.
#' @noRd
join_primitive <- list(
  name = "join",
  takes_complex = TRUE,
  result = function(parts) result_spec(sum(vapply(parts, length, 0)), type = cl_type(parts[[1]])),
  lower = function(parts) {
    counts <- vapply(parts, length, 0)
    offsets <- cumsum(counts) - counts
    total <- sum(counts)
    context <- context_of(parts[[1]])
    result <- work_buffer(context, c_types[[cl_type(parts[[1]])]], total)
    for (k in which(counts > 0)) {
      grid <- launch_grid(counts[[k]], context, per_unit = 64, max_position = total)
      launch_kernel(
        kernel_spec("array/map.cl", "place"), grid,
        .fused = parts[k], out = result, length = grid$length, chunk = grid$chunk,
        offset = offsets[[k]]
      )
    }
    result
  },
  derivative = function(g, r, wants, parts) {
    counts <- vapply(parts, length, 0)
    part <- function(part, count, end) if (wants(part)) view(g, count, 1, offset = end - count)
    list(parts = Map(part, unname(parts), counts, cumsum(counts)))
  }
)

#' Make a raw vector of a value's shape, for base R to work out names on
#' @param x An array or an R value: an argument of c().
#' @noRd
stand_in <- function(x) {
  if (!is.null(x)) `attributes<-`(raw(length(x)), shape_of(as_operand(x)))
}

#' @export
c.cl_array <- function(..., recursive = FALSE, use.names = TRUE) { # nolint: object_name_linter.
  parts <- list(...)
  result <- joined(parts)
  is_named <- any(nzchar(names(parts))) || !all(vapply(lapply(parts, names), is.null, NA))
  if (is_named && as_option(use.names, "use.names")) {
    names(result) <- names(do.call(c, lapply(parts, stand_in)))
  }
  result
}

#' Give the name that each argument of cbind() would give its column, if it is a vector
#' @param parts A list: the arguments of cbind().
#' @param written A call, whose elements are their expressions.
#' @param level Any R value, given for `deparse.level`.
#' @noRd
column_titles <- function(parts, written, level) {
  level <- as_whole_number(level, "deparse.level", 0, 2)
  titles <- names(parts) %||% character(length(parts))
  # A call is a linked list, which is slow to index.
  written <- as.list(written)
  for (k in which(!nzchar(titles))) {
    if (level == 2 || (level == 1 && is.name(written[[k]]))) {
      titles[[k]] <- deparse1(written[[k]], control = NULL)
    }
  }
  titles
}

#' Find the `deparse.level` of a call, which R 4.2 does not pass on to methods
#' @param generic A function: cbind() or rbind(), whose method calls this.
#' @noRd
level_given_to <- function(generic) {
  caller <- sys.parent() - 1
  if (caller > 0 && identical(sys.function(caller), generic)) sys.frame(caller)$deparse.level else 1
}

#' Count the rows of cbind()'s result, and check that the parts fit those
#' @param parts A list of arrays and R values: the arguments.
#' @param noun A string: what the errors call a row.
#' @noRd
bound_rows <- function(parts, noun) {
  is_matrix <- vapply(parts, is.matrix, NA)
  counts <- vapply(parts, length, 0)
  rows <- unique(vapply(parts[is_matrix], nrow, 0))
  if (length(rows) > 1) fail("argument", "The matrices have ", toString(rows), " ", noun, "s.")
  rows <- c(rows, max(counts))[[1]]
  if (any(!is_matrix & counts > 0 & (counts > rows | rows %% counts != 0))) {
    warn_of_recycling(paste0("number of ", noun, "s of result is not a multiple of vector length"))
  }
  rows
}

#' Bind vectors and matrices as columns, as cbind() does
#' @param parts A list of arrays and R values: the arguments.
#' @param titles A character vector, from column_titles().
#' @param noun A string, as for bound_rows().
#' @noRd
bind_columns <- function(parts, titles, noun) {
  parts <- lapply(parts, as_operand)
  for (part in parts) if (!is.null(attr(part, "tsp"))) check_classless(part)
  rows <- bound_rows(parts, noun)
  is_matrix <- vapply(parts, is.matrix, NA)
  has_columns <- is_matrix | vapply(parts, length, 0) > 0 | rows == 0
  like <- leading_array(parts)
  columns <- Map(function(part, as_it_is) {
    if (as_it_is) part else if (is_array(part)) recycled(part, rows) else rep_len(part, rows)
  }, parts, is_matrix | !has_columns)
  result <- joined(c(columns, list(filled_like(like, 0))))
  labels <- Map(function(part, title) {
    if (is.matrix(part)) colnames(part) %||% character(ncol(part)) else title
  }, parts[has_columns], titles[has_columns])
  dim(result) <- c(rows, sum(lengths(labels)))
  row_labels <- c(
    lapply(parts[is_matrix], rownames),
    lapply(parts[!is_matrix], function(part) if (length(part) == rows) names(part))
  )
  is_titled <- any(nzchar(titles[has_columns & !is_matrix])) ||
    !all(vapply(lapply(parts[is_matrix], colnames), is.null, NA))
  labels <- list(Find(length, row_labels), if (is_titled) unlist(labels, use.names = FALSE))
  if (any(lengths(labels) > 0) || rows == 0) dimnames(result) <- labels
  result
}

# nolint start: object_name_linter.

#' @export
cbind.cl_array <- function(..., deparse.level = 1) {
  # R does not tell these two methods their generic, as recover_on_host() needs.
  .Generic <- "cbind" # nolint: object_usage_linter.
  parts <- list(...)
  # A data frame's columns are labelled by the code in the call.
  if (any(vapply(parts, is.data.frame, NA))) {
    return(cbind.data.frame(...))
  }
  level <- if (missing(deparse.level)) level_given_to(base::cbind) else deparse.level
  bind_columns(parts, column_titles(parts, substitute(list(...))[-1], level), "row")
}

#' @export
rbind.cl_array <- function(..., deparse.level = 1) {
  .Generic <- "rbind" # nolint: object_usage_linter.
  parts <- list(...)
  level <- if (missing(deparse.level)) level_given_to(base::rbind) else deparse.level
  titles <- column_titles(parts, substitute(list(...))[-1], level)
  t(bind_columns(lapply(parts, function(x) if (is.matrix(x)) t(x) else x), titles, "column"))
}

#' @export
rep.cl_array <- function(x, times = 1, length.out = NA, each = 1, ...) {
  check_classless(x)
  repeated(x, times, count_or(length.out, "length.out", NA), count_or(each, "each", 1))
}

#' Repeat an array, as rep() does
#' @param x An array: the elements to repeat.
#' @param times Any R value, given for `times`.
#' @param wanted A number: the result's length, or NA.
#' @param each A number: how often each element comes in turn.
#' @noRd
repeated <- function(x, times, wanted, each) {
  if (length(x) == 0) {
    return(padded(of_empty(rep, x, times, length.out = min(wanted, 1), each = each), wanted))
  }
  if (each == 0 && isTRUE(wanted > 0)) fail_argument("each", "above 0 to fill `length.out`", each)
  result <- view(x, c(each, length(x)), c(0, 1))
  if (!is.na(wanted) || length(times) == 1) {
    total <- if (is.na(wanted)) length(result) * as_truncated_count(times, "times") else wanted
    check_length(total)
    labels <- if (!is.null(names(x))) names(x)[(seq_len(total) - 1) %/% each %% length(x) + 1]
    return(with_shape(recycled(result, total), as_shape(names = labels)))
  }
  subscript <- list(values = repeated_positions(times, result))
  labels <- labels_at(rep(names(x), each = each), subscript)
  with_shape(gather(result, subscript$values), as_shape(names = labels))
}

#' Read a count of rep(), which may be left unset as NA or as nothing
#' @param value Any R value, given for the argument `name`.
#' @param name String: that argument.
#' @param otherwise A number, for one that is unset.
#' @noRd
count_or <- function(value, name, otherwise) {
  is_unset <- !is_array(value) && (length(value) == 0 || isTRUE(is.na(value)))
  if (is_unset) otherwise else as_truncated_count(value, name)
}

# nolint end

#' @method rep_len cl_array
#' @export
rep_len.cl_array <- function(x, length.out) { # nolint: object_name_linter.
  total <- as_truncated_count(length.out, "length.out")
  if (length(x) == 0) {
    return(padded(of_empty(rep_len, x, min(total, 1)), total))
  }
  rep(flat(x), length.out = total)
}

#' Lengthen what R makes of repeating an empty array
#' @param x An array: the result for a length of at most 1.
#' @param total A number: the length that was asked for, or NA.
#' @noRd
padded <- function(x, total) {
  if (length(x) == 0) x else `length<-`(x, total)
}

# R CMD check would take its usual name for that of a method of rep().
#' @rawNamespace S3method(rep.int, cl_array, repeated_flat)
repeated_flat <- function(x, times) {
  rep(flat(x), times)
}

#' Repeat each position of an array by a count of its own
#' @param times Any R value, given for `times`.
#' @param x An array: whose positions they are.
#' @noRd
repeated_positions <- function(times, x) {
  times <- cast(as_array_like(times, x), "integer")
  if (length(times) != length(x) || !isTRUE(all(times >= 0L))) {
    fail("argument", "`times` must be one count, or a count for each of ", length(x), " elements.")
  }
  total <- sum(times)
  check_countable(filled_like(x, total))
  count_below(counting(total, context_of(x)), cumsum(flat(times))) + 1L
}

#' @export
diff.cl_array <- function(x, lag = 1L, differences = 1L, ...) {
  check_classless(x)
  lag <- as_whole_number(lag, "lag", 1)
  differences <- as_whole_number(differences, "differences", 1)
  if (lag * differences >= if (is.matrix(x)) nrow(x) else length(x)) {
    return(x[0L])
  }
  part <- function(x, i) if (is.matrix(x)) x[i, , drop = FALSE] else x[i]
  for (round in seq_len(differences)) {
    count <- if (is.matrix(x)) nrow(x) else length(x)
    x <- part(x, (lag + 1):count) - part(x, 1:(count - lag))
  }
  x
}
