#' Time expressions that use a device
#'
#' Runs the expressions in turn, round after round, so that a drift in the machine's speed touches
#' all alike. Each timing starts with every context idle and ends when all are idle again, so it
#' includes the work that the expression only queued.
#'
#' Disturbances only ever slow a run. So runs that lie above the upper quartile by more than three
#' times the interquartile range, and by more than a twentieth of the median, are set aside and
#' counted. The statistics are those of the rest.
#'
#' @param ... Expressions, evaluated in the caller's environment. Their names label the rows.
#' @param times A whole number of timed rounds.
#' @param warmup A whole number of untimed rounds, in which builds and first allocations happen.
#' @param bytes,operations Numeric vectors, or `NULL`: the bytes moved and the arithmetic done by
#'   one run. One number serves all expressions; otherwise give one for each, in order or by name.
#' @param before A function without arguments to call, untimed, before each run. Or `NULL`.
#' @return A data frame with a row for each expression: its `name`; the `median`, `mean`, `sd` and
#'   `min` in seconds; the number of `runs` kept and of `outliers`; and where asked for, `gb_per_s`
#'   and `gflop_per_s` at the median. It has [print()] and [plot()] methods.
#' @seealso [cl_profile()] times one launch on the device's own clock.
#' @examplesIf cl_available()
#' x <- runif(1e5)
#' buffer <- cl_buffer(x, "float")
#' timings <- cl_bench(upload = cl_write(buffer, x), download = cl_read(buffer), bytes = 4e5)
#' timings
#' plot(timings)
#' @export
cl_bench <- function(..., times = 20, warmup = 1, bytes = NULL, operations = NULL, before = NULL) {
  runs <- labelled_expressions(as.list(substitute(list(...)))[-1])
  times <- as_whole_number(times, "times", 1, 1e7)
  warmup <- as_whole_number(warmup, "warmup", 0, 1e7)
  amounts <- list(
    gb_per_s = amount_for_each(bytes, "bytes", names(runs)),
    gflop_per_s = amount_for_each(operations, "operations", names(runs))
  )
  if (!is.null(before) && !is.function(before)) {
    fail_argument("before", "a function or NULL", before)
  }
  frames <- lapply(runs, calling_environment, frame = environment())
  time_round <- function(round) {
    vapply(seq_along(runs), function(i) time_once(runs[[i]], frames[[i]], before), 0)
  }
  lapply(seq_len(warmup), time_round)
  seconds <- matrix(vapply(seq_len(times), time_round, numeric(length(runs))), length(runs))
  table <- data.frame(name = names(runs), do.call(rbind, apply(seconds, 1, summarise_times)))
  for (rate in names(Filter(length, amounts))) {
    table[[rate]] <- amounts[[rate]] / table$median / 1e9
  }
  structure(table, class = c("cl_bench", "data.frame"))
}

#' Check the expressions to time, and give each a distinct name
#' @param expressions List: the expressions in `...`, some of which may have names.
#' @noRd
labelled_expressions <- function(expressions) {
  written <- vapply(expressions, function(one) deparse(one, nlines = 1)[[1]], "")
  if (length(expressions) == 0 || !all(nzchar(written))) {
    fail("argument", "`...` must hold the expressions to time, as in `cl_bench(add = add(x, y))`.")
  }
  if (any(grepl("^(function|\\\\)\\s*\\(", written))) {
    fail("argument", "`...` has a function, whose body would not run. Give a call to it.")
  }
  given <- names(expressions) %||% character(length(expressions))
  structure(expressions, names = make.unique(base::ifelse(nzchar(given), given, written)))
}

#' Check an amount of bytes or operations, and give one for each expression
#' @param amount Any R value: the argument to check.
#' @param name String: the argument's name, for errors.
#' @param labels Character vector: the expressions' names.
#' @noRd
amount_for_each <- function(amount, name, labels) {
  if (is.null(amount)) {
    return(NULL)
  }
  valid <- is.atomic(amount) && is.numeric(amount) && !any(amount < 0, na.rm = TRUE)
  by_name <- !is.null(names(amount))
  fits <- if (by_name) all(names(amount) %in% labels) else length(amount) %in% c(1, length(labels))
  if (!valid || !fits) {
    fail_argument(name, "one amount, or one for each expression, in order or by name", amount)
  }
  as.double(if (by_name) amount[labels] else rep_len(amount, length(labels)))
}

#' Time one run of an expression in seconds, with the device work that it queues
#' @param expression Expression: the code to time.
#' @param frame Environment: where to evaluate it.
#' @param before Function: what to call first, untimed. Or `NULL`.
#' @noRd
time_once <- function(expression, frame, before) {
  if (!is.null(before)) before()
  start <- .Call(ffi_clock_when_idle)
  value <- eval(expression, frame)
  if (may_be_on_device(value)) device_buffer(value)
  .Call(ffi_clock_when_idle) - start
}

#' Summarise one expression's timings, without its slow outliers
#' @param seconds Numeric vector: at least one timing.
#' @return A data frame of one row.
#' @noRd
summarise_times <- function(seconds) {
  quartiles <- stats::quantile(seconds, 1:3 / 4, names = FALSE)
  fence <- quartiles[[3]] + max(3 * (quartiles[[3]] - quartiles[[1]]), quartiles[[2]] / 20)
  kept <- seconds[seconds <= fence]
  data.frame(
    median = stats::median(kept), mean = mean(kept), sd = stats::sd(kept), min = min(kept),
    runs = length(kept), outliers = length(seconds) - length(kept)
  )
}

#' Choose the unit in which to show some times
#' @param seconds Numeric vector: the times.
#' @return One named number: the unit that suits the smallest, in seconds.
#' @noRd
time_unit <- function(seconds) {
  units <- c(us = 1e-6, ms = 1e-3, s = 1)
  units[max(1, which(units <= min(seconds, 1, na.rm = TRUE)))]
}

#' @export
print.cl_bench <- function(x, ...) {
  shown <- structure(x, class = "data.frame")
  unit <- time_unit(x$median)
  for (column in intersect(c("median", "mean", "sd", "min"), names(x))) {
    shown[[column]] <- paste(signif(x[[column]] / unit, 3), names(unit), recycle0 = TRUE)
  }
  print(shown, digits = 3, row.names = FALSE)
  outliers <- sum(x$outliers)
  if (outliers > 0) {
    writeLines(paste(outliers, "of", outliers + sum(x$runs), "runs set aside as slow"))
  }
  invisible(x)
}

#' @export
plot.cl_bench <- function(x, ...) {
  if (nrow(x) == 0 || !all(c("name", "median", "sd", "min") %in% names(x))) {
    fail("argument", "`x` must have rows, and the columns `name`, `median`, `sd` and `min`.")
  }
  unit <- time_unit(x$median)
  rows <- rev(seq_len(nrow(x)))
  upper <- (x$median + base::ifelse(is.na(x$sd), 0, x$sd))[rows] / unit
  settings <- list(
    x = x$median[rows] / unit, labels = x$name[rows], pch = 19, xlim = c(0, max(upper)),
    xlab = paste0("Median ", names(unit), ", with a line from the minimum to one sd above")
  )
  do.call(graphics::dotchart, utils::modifyList(settings, list(...)))
  graphics::segments(x$min[rows] / unit, seq_along(rows), upper)
  invisible(x)
}
