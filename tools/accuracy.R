# Measures the distribution functions against base R, over a grid of parameters and of tails. Where
# the two differ by more than the tolerance, higher precision decides which is right.
# Usage, from the project's root: Rscript tools/accuracy.R [double or float] [pattern of families]

library(ropencl, warn.conflicts = FALSE)
exact <- new.env()
source("tools/precise.R", exact)
source("tests/testthat/helper-distribution.R", exact)
arguments <- c(commandArgs(TRUE), if (length(commandArgs(TRUE)) == 0) "double", ".")
type <- arguments[[1]]
is_float <- type == "float"
shapes <- c(1e-3, 0.02, 0.2, 0.5, 1, 2, 3.5, 9.7, 15, 40, 99, 101, 250, 1e3, 1e5, 1e7)
families <- exact$parameter_grids(
  shapes[!is_float | (shapes >= 0.02 & shapes <= 1e3)],
  c(1, 2, 5, 17, 60, 210, 1000, if (!is_float) c(1e5, 1e7)),
  c(if (!is_float) 1e-8, 1e-3, 0.1, 0.3, 0.5, 0.77, 0.999)
)
tails <- c(
  if (!is_float) 10^-c(300, 200, 100), 10^-c(30, 12, 5), 0.0011, 0.0016, 0.03, 0.11, 0.27, 0.49
)
smallest <- min(tails) / 10
tolerances <- if (is_float) c(d = 1e-4, p = 1e-4, q = 1e-4) else c(d = 1e-12, p = 1e-10, q = 1e-10)

#' Give relative errors, which are absolute for the logarithm of a density near 1
#' @param actual,expected Numeric vectors.
#' @param floor Number: the least that an error is divided by.
errors_of <- function(actual, expected, floor = 0) {
  is_same <- actual == expected | pmax(abs(actual), abs(expected)) < smallest |
    (pmin(abs(actual), abs(expected)) > 1 / smallest & actual * expected > 0)
  errors <- ifelse(is_same, 0, abs(actual - expected) / pmax(abs(expected), floor))
  replace(errors, is.na(errors), Inf)
}

#' Give the logarithm of a tail in higher precision, or from R for a family that has no such form
#' @param family String: the distribution.
#' @param x Numeric vector: the points.
#' @param cases A data frame of parameters.
#' @param lower A flag: which tail.
log_tail <- function(family, x, cases, lower) {
  in_r <- function(...) do.call(paste0("p", family), c(list(x), cases, ...))
  values <- suppressWarnings(in_r(lower.tail = lower, log.p = TRUE))
  is_count <- family %in% exact$discrete_families
  is_inside <- is.finite(x) & (x > 0 | x == 0 & is_count | family %in% c("t", "unif")) &
    x < switch(family, beta = 1, binom = cases$size, Inf)
  if (!is.null(exact$log_tails[[family]]) && any(is_inside)) {
    given <- lapply(c(list(x[is_inside]), cases[is_inside, , drop = FALSE]), exact$precise)
    values[is_inside] <- Rmpfr::asNumeric(
      do.call(exact$log_tails[[family]], c(given, lower = lower))
    )
  }
  values
}

#' Give the errors of results against higher precision
#' @param kind,family Strings: they make the function's name.
#' @param actual,x Numeric vectors: its results, and its first argument.
#' @param cases,lower As for log_tail().
#' @param as_log A flag: whether it was given `log` or `log.p`.
true_errors <- function(kind, family, actual, x, cases, lower, as_log) {
  if (kind != "q") {
    logs <- if (kind == "p") {
      log_tail(family, x, cases, lower)
    } else {
      do.call(exact$log_densities[[family]], lapply(c(list(x), cases), exact$precise))
    }
    return(
      errors_of(actual, Rmpfr::asNumeric(if (as_log) logs else exp(logs)), kind == "d" && as_log)
    )
  }
  # A quantile is within the tolerance if the tails on both sides of it enclose the probability.
  is_count <- family %in% exact$discrete_families
  margin <- pmax(abs(actual) * tolerances[["q"]], smallest)
  sides <- list(actual - margin, actual + margin)
  if (is_count && !is_float) sides <- list(actual - 1, actual)
  if (is_count) sides <- lapply(list(sides[[1]] - is_float / 2, sides[[2]] + is_float), floor)
  sides[[1]][actual == Inf] <- 1 / smallest
  sides[[2]][actual == -Inf] <- -1 / smallest
  target <- if (as_log) x else log(x)
  # The probability is itself rounded.
  rounding <- if (as_log) 0 else if (is_float) 6e-8 else 1.2e-16
  slack <- rounding + abs(target) * tolerances[["d"]] * is_count
  gaps <- lapply(
    sides, function(at) (log_tail(family, at, cases, lower) - target) * (2 * lower - 1)
  )
  ifelse(gaps[[1]] <= slack & gaps[[2]] >= -slack, 0, Inf)
}

#' Measure one function with one setting of its flags
#' @param kind,family,x,cases,lower,as_log As for true_errors().
#' @return A data frame of one row.
measure <- function(kind, family, x, cases, lower, as_log) {
  flags <- if (kind == "d") list(log = as_log) else list(lower.tail = lower, log.p = as_log)
  run <- function(x) do.call(paste0(kind, family), c(list(x), cases, flags))
  actual <- cl_collect(run(cl_array(x, type)))
  errors <- errors_of(actual, suppressWarnings(run(x)), kind == "d" && as_log)
  differs <- errors > tolerances[[kind]]
  can_decide <- kind != "d" || !is.null(exact$log_densities[[family]])
  if (any(differs) && can_decide) {
    errors[differs] <- true_errors(
      kind, family, actual[differs], x[differs], cases[differs, , drop = FALSE], lower, as_log
    )
  }
  is_wrong <- is.na(errors) | errors > tolerances[[kind]]
  if (any(is_wrong)) {
    shown <- cbind(x, cases, flags, actual, errors)[is_wrong, ]
    print(utils::head(shown[order(-shown$errors), ], 3), digits = 12, row.names = FALSE)
  }
  data.frame(
    fun = paste0(kind, family), cases = length(x), r_is_off = sum(differs & !is_wrong),
    wrong = sum(is_wrong), error = max(errors)
  )
}

options(width = 160)
rounded <- function(x) cl_collect(cl_array(ifelse(abs(x) > 1 / smallest, Inf, x), type))
results <- do.call(rbind, lapply(grep(arguments[[2]], names(families)), function(k) {
  family <- names(families)[[k]]
  grid <- exact$tail_cases(family, families[[k]], tails, rounded, smallest)
  flags <- expand.grid(kind = c("d", "p", "q"), lower = c(TRUE, FALSE), as_log = c(FALSE, TRUE))
  rows <- do.call(rbind, .mapply(function(kind, lower, as_log) {
    if (kind == "q") {
      p <- if (as_log) c(log(grid$p), log1p(-grid$p)) else c(grid$p, 1 - grid$p)
      measure("q", family, rounded(p), rbind(grid$of_p, grid$of_p), lower, as_log)
    } else if (kind == "p" || lower) {
      measure(as.character(kind), family, grid$x, grid$of_x, lower, as_log)
    }
  }, flags, NULL))
  cbind(stats::aggregate(rows[2:4], rows[1], sum), error = tapply(rows$error, rows$fun, max))
}))
print(results, digits = 2, row.names = FALSE)
quit(status = as.integer(any(results$wrong > 0)))
