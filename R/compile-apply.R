#' @rdname cl_function
#' @param x A numeric or logical matrix, data frame or array, in R or as a [cl_array()].
#' @param ... Further arguments of `f`.
#' @param margin `1` for rows or `2` for columns, or any of the dimensions, by number or name.
#' @export
cl_apply <- function(x, margin, f, ..., max_steps = 1e8) {
  check_given(c("x", "margin", "f"))
  whole <- if (is_array(x)) x else cl_array(x)
  if (length(dim(whole)) < 2) fail_argument("x", "a matrix, or have more dimensions", x)
  margins <- as_margins(whole, margin, "margin")
  f <- original_function(as_function(f, "f", parent.frame()))
  finish <- if (is_array(x)) identity else cl_collect
  further <- without_simplify(list(...), f)
  summarised <- apply_summary(whole, margins, f, further)
  if (!is.null(summarised)) {
    return(finish(summarised))
  }
  lines <- as_lines(whole, margins)
  reshaped <- function(result) {
    is_done <- (is.matrix(whole) && length(margins) == 1) || length(result) == 0
    finish(if (is_done) result else applied(result, rownames(result), whole, margins))
  }
  slice <- list(dim = unname(dim(whole))[-margins], dimnames = dimnames(whole)[-margins])
  apply_compiled(lines$matrix, lines$margin, slice, caller_of(f, "x", further), max_steps, reshaped)
}

#' Take the `simplify` of apply() and tapply() out of further arguments, unless a function names it
#'
#' `sum()` and its kin would take it for data.
#' @param further A list: the further arguments.
#' @param f A function: the one that they are for.
#' @noRd
without_simplify <- function(further, f) {
  if (!"simplify" %in% names(further) || "simplify" %in% names(formals(f))) {
    return(further)
  }
  if (!as_option(further[["simplify"]], "simplify")) {
    fail("unsupported", "The result is one array, so `simplify` cannot be `FALSE`.")
  }
  further[names(further) != "simplify"]
}

#' Summaries by group, and of rows and columns
#'
#' `cl_tapply()` gives what [base::tapply()] would, as an array. [cl_apply()] does that for
#' [base::apply()].
#'
#' These functions of R have kernels of their own, for groups and *lines* (rows or columns) of any
#' length:
#'
#' | Functions | Further arguments |
#' |---|---|
#' | `sum`, `mean`, `var`, `sd`, `min`, `max`, `any`, `all`, `median` | `na.rm` |
#' | `IQR` | `na.rm`, `type` |
#' | `mad` | `constant`, `na.rm` |
#' | `quantile` | `probs`, `na.rm`, `names`, `type`, `digits` |
#' | `length` | |
#' | for lines: `range`; with no NA, `sort` and `rank` | `na.rm`; `decreasing` |
#' | for lines: `which.min`, `which.max` | |
#' | for lines and `ave()`: `cumsum`, `cumprod`, `cummax`, `cummin` | |
#'
#' `cl_tapply()` compiles any other function, as [cl_function()] does, and runs it once for each
#' group that is not empty. That suits many groups, and not a few large ones. A repeat gives the
#' same bits. The sum or mean of a group, as in `rowsum()`, is exact until it is rounded once.
#'
#' `apply()`, `tapply()` and `ave()` are R's own, except that they use those kernels for an array.
#' The first two still give R values, so only the result is downloaded. Other functions run in R.
#'
#' @param x A numeric or logical vector or matrix, in R or as a [cl_array()].
#' @param group A factor, an R vector or an array, with an element for each element or row of `x`.
#'   Or a list of those, which are crossed. A row with NA in any is left out. The levels of a
#'   `float` array show the digits that it holds, such as `"0.100000001490116"`.
#' @param f A function that gives one number, or its name.
#' @param ... Further arguments of `f`. For `ave()`, the groupings.
#' @param default A number: what an empty group gets.
#' @param max_steps A number, as for [cl_function()].
#' @return `cl_tapply()` gives an array with a dimension for each grouping, and for a matrix one
#'   more for its columns.
#' @examplesIf cl_available()
#' flowers <- cl_array(iris[1:4])
#' cl_tapply(flowers, iris$Species, mean)
#' apply(flowers, 2, median)
#' @export
cl_tapply <- function(x, group, f, ..., default = NA, max_steps = 1e8) {
  check_given(c("x", "group", "f"))
  if (!is_plain_number(default)) fail_argument("default", "one number, or NA", default)
  x <- if (is_array(x)) x else cl_array(x)
  if (length(dim(x)) > 2) fail_argument("x", "a vector or a matrix", x)
  f <- original_function(as_function(f, "f", parent.frame()))
  further <- without_simplify(list(...), f)
  summary <- summary_for(f, further)
  result <- by_group(x, group, default = default, function(segments) {
    (if (!is.null(summary)) summary(segments)) %||%
      segments_compiled(segments, caller_of(f, "x", further), max_steps)
  })
  result %||% fail("argument", "`f` must give one number for each group.")
}

#' Compile a function, and call it on each group that is not empty
#' @param segments Segments, from group_segments().
#' @param fun A function of `x`.
#' @param max_steps Number, as for cl_function().
#' @return An array with a value for each group, or `NULL` if it gives several.
#' @noRd
segments_compiled <- function(segments, fun, max_steps) {
  is_filled <- cl_compute(segments$sizes > 0L)
  if (!any(is_filled)) {
    return(filled_like(segments$x, segments$count))
  }
  each <- as.function(
    c(formals(function(before, size) NULL), quote(f(values[before + seq_len(size)]))),
    list2env(list(f = fun, values = segments$in_order()), parent = baseenv())
  )
  compiled <- cl_function(each, max_steps)
  environment(compiled)$.compiled <- recurring_compiled(
    each, max_steps, context_of(segments$x), environment(fun)$f
  )
  values <- compiled(segments$starts()[is_filled], segments$sizes[is_filled])
  if (is_array(values) && length(values) == sum(is_filled)) gather(values, cumsum(is_filled))
}

#' Compile a function, and call it on each row or column of a matrix
#' @param whole An array: the matrix.
#' @param margin Number: 1 for rows, and 2 for columns.
#' @param slice A list: the `dim` and `dimnames` that each has in the array that it comes from.
#' @param fun A function of `x`.
#' @param max_steps Number, as for cl_function().
#' @param finish A function, through which each array of results goes.
#' @noRd
apply_compiled <- function(whole, margin, slice, fun, max_steps, finish) {
  labels <- dimnames(whole)
  count <- dim(whole)[[margin]]
  outside <- list(
    .matrix = with_shape(whole, as_shape(dim = unname(dim(whole)))), .line = line_of_element,
    .labels = labels[[3 - margin]]
  )
  line <- bquote(.line(.matrix, .(as.integer(margin)), .labels))
  if (length(slice$dim) > 1) line <- bquote(array(.(line), .(slice$dim), .(slice$dimnames)))
  code <- call("{", bquote(x <- .(line)), body(fun))
  each <- as.function(list(code), list2env(outside, parent = environment(fun)))
  compiled <- recurring_compiled(each, max_steps, context_of(whole), environment(fun)$f)
  run <- run_compiled(compiled, list(), list(whole), list(), count, may_fuse = FALSE)
  assembled(run, function(result, leaf) {
    result <- if (length(result) == 0) {
      # With no rows, apply() names its result just if a row without names gives names.
      is_named <- count == 0 && length(leaf$names) > 0 && !all(leaf$names %in% outside$.labels)
      with_shape(result, as_shape(names = if (is_named) character()))
    } else if (is.null(leaf$size)) {
      with_shape(result, as_shape(names = labels[[margin]]))
    } else {
      shape <- result_shape(c(count, leaf$size), applied_labels(labels, margin, leaf$names))
      t(with_shape(result, shape))
    }
    finish(result)
  })
}

#' Give the dimnames of what apply() makes of a matrix, with its margin first
#' @param labels A list: the dimnames of a matrix, or `NULL`.
#' @param margin A number.
#' @param names A character vector: those of the function's value, or `NULL`.
#' @noRd
applied_labels <- function(labels, margin, names) {
  own <- if (length(names) == length(labels[[3 - margin]])) labels[3 - margin]
  c(labels[margin] %||% list(NULL), replace(own %||% list(NULL), 1, list(names)))
}
