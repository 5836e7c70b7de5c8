# What the benchmarks of arrays share. Source this from the project's root, into an environment.

library(ropencl, warn.conflicts = FALSE)
on_gpu <- "gpu" %in% cl_info(cl_device(), "type")

#' @param defaults A numeric vector: the length, the rounds, and the rounds of base R.
#' @return A list of those, or of what the command line gives in their place.
settings <- function(defaults) {
  given <- as.numeric(commandArgs(TRUE))
  structure(as.list(replace(defaults, seq_along(given), given)), names = c("n", "times", "in_r"))
}

#' Times each call in a loop of its own. The rounds that warm up also fill the pool.
#' @param calls A named list of calls.
#' @param data A list of the variables that they use.
#' @param times,warmup Whole numbers of rounds.
#' @return A named vector of median seconds.
time_each <- function(calls, data, times, warmup = times) {
  frame <- list2env(data, parent = globalenv())
  vapply(calls, function(call) {
    do.call(cl_bench, list(call, times = times, warmup = warmup), envir = frame)$median
  }, 0)
}

#' @param script A string: a Python file of this folder.
#' @param settings A list, from settings().
#' @return A named vector of CuPy's median seconds, or `NULL` with no GPU or no CuPy.
cupy_times <- function(script, settings) {
  is_wanted <- on_gpu && !getOption("bench.alone", FALSE)
  if (is_wanted && system2("python3", c("-c", "'import cupy'"), stderr = FALSE) == 0) {
    arguments <- c("-B", file.path("bench", script), sprintf("%.0f", unlist(settings[1:2])))
    lines <- utils::read.table(text = system2("python3", arguments, stdout = TRUE))
    c(tapply(lines[[2]], lines[[1]], min))
  }
}

#' @param table A data frame of seconds, whose first column is ropencl's.
#' @param settings A list, from settings().
#' @param size A string.
report <- function(table, settings, size = paste(format(settings$n), "doubles")) {
  cat(format(cl_device()), "\n", size, ", median ms of ", settings$times, "\n", sep = "")
  old <- options(width = 140)
  on.exit(options(old))
  ratios <- as.matrix(table)[, -1, drop = FALSE] / table[[1]]
  colnames(ratios) <- paste0(colnames(ratios), "/ours", recycle0 = TRUE)
  print(cbind(1e3 * as.matrix(table), ratios), digits = 3)
  cat(sprintf("peak device memory %.2f GB\n", cl_memory()$peak / 1e9))
}
