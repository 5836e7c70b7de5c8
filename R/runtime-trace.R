#' See what ran where, and what moved
#'
#' Runs `code` in the caller's frame, as [system.time()] does, waits for the devices, and gives a
#' row for each thing that was done.
#'
#' | `kind` | What was done | `name` | `bytes` |
#' |---|---|---|---|
#' | `"build"` | a program was compiled | its kernels | of its source |
#' | `"launch"` | work ran on a device | the kernel or routine | of the buffers that it used |
#' | `"upload"`, `"download"` | values moved | their type | that moved |
#' | `"fallback"` | code with no device form read an array | that function | that moved |
#'
#' A fallback is a download that nobody asked for: see `ropencl.download` in [ropencl-options]. The
#' one number that a sum gives is part of its launch. Long work that is cut into short launches has
#' one row.
#'
#' Elementwise work is lazy, as are small products and scans, so those show under the call that
#' needs their values. Use [cl_compute()] to trace one alone. Each launch is timed by running it
#' alone, so traced code is somewhat slower, and some drivers finish compiling a kernel in its first
#' launch. What workers do is not seen. Tracing costs nothing while it is off.
#'
#' @param code An expression.
#' @param x What `cl_trace()` gave.
#' @param ... For `plot()`, graphical parameters. `print()` ignores them.
#' @return A data frame of class `cl_trace`, with the columns `kind`, `name`, `bytes`, `seconds`,
#'   and the `call` in your code, as text. `seconds` is NA for [cl_read_async()], and for launches
#'   while a [cl_user_event()] is open. It prints as a summary, and `plot()` draws a timeline.
#'   [as.data.frame()] shows every row.
#' @seealso [cl_explain()] for what an expression would run, and [cl_bench()] for timings.
#' @examplesIf cl_available()
#' x <- cl_runif(1e4)
#' trace <- cl_trace({
#'   total <- sum(exp(x))
#'   test <- shapiro.test(x[1:100])
#' })
#' trace
#' as.data.frame(trace)
#' plot(trace)
#' @export
cl_trace <- function(code) {
  if (missing(code)) fail_missing("code")
  is_outermost <- is.null(session$steps)
  if (is_outermost) {
    on.exit({
      .Call(ffi_set_tracing, FALSE)
      session$steps <- NULL
    })
    session$steps <- list()
    .Call(ffi_set_tracing, TRUE)
  }
  before <- length(session$steps)
  start <- .Call(ffi_clock)
  code
  elapsed <- .Call(ffi_clock_when_idle) - start
  steps <- session$steps[seq_along(session$steps) > before]
  column <- function(name, type) vapply(steps, `[[`, type, name)
  structure(
    data.frame(
      kind = column("kind", ""), name = column("name", ""), bytes = column("bytes", 0),
      seconds = column("seconds", 0), call = column("call", "")
    ),
    # Named as the rows are, so that plot() finds those of a subset.
    ends = structure(column("end", 0) - start, names = seq_along(steps)), elapsed = elapsed,
    class = c("cl_trace", "data.frame")
  )
}

trace_kinds <- c("build", "upload", "launch", "download", "fallback")

#' Add a row to the trace
#' @param step List: the step's `kind`, `name`, `bytes` and `seconds`. C code calls this. A
#'   `"slice"` continues the last launch.
#' @noRd
record_step <- function(step) {
  if (step$kind == "slice") {
    # Uploads may have run meanwhile.
    at <- Position(function(row) row$name == step$name, session$steps, right = TRUE)
    session$steps[[at]]$seconds <- session$steps[[at]]$seconds + step$seconds
    session$steps[[at]]$end <- .Call(ffi_clock)
    return(NULL)
  }
  step$end <- .Call(ffi_clock)
  step$call <- call_text(user_frame())
  session$steps[[length(session$steps) + 1]] <- step
  NULL
}

#' Run a build, and add its row to the trace if there is one
#' @param code Expression: the build, whose value is given back.
#' @param name Expression: gives the row's name, and is evaluated after the build.
#' @param text Character vector: the source.
#' @noRd
traced_build <- function(code, name, text) {
  if (is.null(session$steps)) {
    return(code)
  }
  start <- .Call(ffi_clock)
  force(code)
  seconds <- .Call(ffi_clock) - start
  bytes <- as.double(sum(nchar(text, "bytes")))
  record_step(list(kind = "build", name = name, bytes = bytes, seconds = seconds))
  code
}

#' Tell whether a trace still has the columns that its methods need
#' @param x Data frame: a `cl_trace`, which the user may have subset.
#' @noRd
is_intact_trace <- function(x) {
  all(c("kind", "name", "bytes", "seconds", "call") %in% names(x)) && !is.null(attr(x, "ends"))
}

#' Add up a trace's rows by group, with their figures as text
#' @param x Data frame: rows of a `cl_trace`.
#' @param groups Factor: the group of each row.
#' @noRd
trace_totals <- function(x, groups) {
  total <- function(values) vapply(split(values, groups, drop = TRUE), sum, 0, na.rm = TRUE)
  size <- function(bytes) format(structure(bytes, class = "object_size"), "auto", "SI")
  data.frame(
    count = total(rep(1, nrow(x))), bytes = vapply(total(x$bytes), size, ""),
    seconds = signif(total(x$seconds), 3)
  )
}

#' @rdname cl_trace
#' @export
print.cl_trace <- function(x, ...) {
  if (!is_intact_trace(x)) {
    return(NextMethod())
  }
  count <- paste(nrow(x), if (nrow(x) == 1) "step" else "steps")
  writeLines(paste0("<cl_trace> ", count, " in ", signif(attr(x, "elapsed"), 3), " seconds"))
  if (nrow(x) > 0) {
    totals <- trace_totals(x, factor(x$kind, trace_kinds))
    totals$bytes[rownames(totals) %in% c("build", "launch")] <- ""
    print(totals)
  }
  fallbacks <- x[x$kind == "fallback", ]
  if (nrow(fallbacks) > 0) {
    writeLines("Read on the host by:")
    sizes <- rowsum(fallbacks$bytes, fallbacks$name)[, 1]
    largest <- utils::head(names(sort(sizes, decreasing = TRUE)), 5)
    print(trace_totals(fallbacks, factor(fallbacks$name, largest)))
  }
  invisible(x)
}

#' @rdname cl_trace
#' @export
plot.cl_trace <- function(x, ...) {
  if (!is_intact_trace(x)) {
    return(NextMethod())
  }
  ends <- attr(x, "ends")[rownames(x)]
  starts <- ends - replace(x$seconds, is.na(x$seconds), 0)
  lanes <- base::match(x$kind, rev(trace_kinds))
  frame <- list(
    x = NA, xlim = c(0, attr(x, "elapsed")), ylim = c(0.5, length(trace_kinds) + 0.5),
    xlab = "Seconds", ylab = "", yaxt = "n"
  )
  do.call(graphics::plot, utils::modifyList(frame, list(...)))
  graphics::axis(2, seq_along(trace_kinds), rev(trace_kinds), tick = FALSE, gap.axis = 0)
  colours <- c("firebrick", "darkorange", "steelblue", "seagreen", "grey50")[lanes]
  if (nrow(x) > 0) {
    graphics::rect(starts, lanes - 0.3, ends, lanes + 0.3, col = colours, border = colours)
  }
  invisible(x)
}
