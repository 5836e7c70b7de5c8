# Spectra and fitted models for many long series. Each is a noisy cycle: an autoregression of order
# 2 with a period of its own. Whittle's likelihood fits them all at once, with exact gradients.
# Usage: Rscript spectra.R [length] [series]

library(ropencl, warn.conflicts = FALSE)
sizes <- as.numeric(commandArgs(TRUE))
n <- c(sizes, 8192)[[1]]
count <- c(sizes[-1], 20)[[1]]
set.seed(1)
periods <- runif(count, 5, 20)
truth <- rbind(2 * 0.9 * cospi(2 / periods), -0.9^2)

#' Work out what autoregressions do to each frequency
#' @param turns Complex vector or array: `exp(-1i * frequency)`.
#' @param phi A matrix with the two coefficients of each series in a column.
transfer <- function(turns, phi) {
  1 - outer(turns, phi[1, ]) - outer(turns^2, phi[2, ])
}

turns <- exp(-2i * pi * cl_seq(0, n - 1) / n)
shocks <- cl_rnorm(n * count)
dim(shocks) <- c(n, count)
x <- cl_compute(Re(mvfft(mvfft(shocks) / transfer(turns, truth), inverse = TRUE)) / n)

#' Work out periodograms, at the frequencies above 0 and below pi
#' @param x A matrix with a series in each column.
periodograms <- function(x) {
  Mod(mvfft(sweep(x, 2, colMeans(x)))[2:(n / 2), ])^2 / n
}

power <- cl_compute(periodograms(x))
weights <- dnorm(-24:24, sd = 8)
smoothed <- cl_filter(power, weights / sum(weights), circular = TRUE)
peaks <- n / apply(smoothed, 2, which.max)

#' Work out minus Whittle's log-likelihood for each value, with the variances profiled out
#' @param phi Numeric vector: the coefficients of all series.
#' @param power,turns Arrays: the periodograms, and `exp(-1i * frequency)` for their rows.
whittle <- function(phi, power, turns) {
  sum(log(colMeans(power * Mod(transfer(turns, matrix(phi, 2)))^2)))
}

model <- cl_objective(whittle, power = power, turns = cl_compute(turns[2:(n / 2)]))
fitted <- matrix(optim(rep(c(1, -0.5), count), model$fn, model$gr, method = "L-BFGS-B")$par, 2)
fitted_periods <- 2 * pi / acos(fitted[1, ] / (2 * sqrt(-fitted[2, ])))
print(head(cbind(period = periods, peak = peaks, fitted = fitted_periods)), digits = 3)

residuals <- cl_filter(x[, 1], c(1, -fitted[, 1]), sides = 1, circular = TRUE)
print(acf(residuals, lag.max = 5, plot = FALSE))

series <- cl_collect(x)
tolerance <- if (cl_type(x) == "double") 1e-9 else 1e-3
by_least_squares <- apply(series, 2, function(one) c(ar.ols(one, FALSE, 2)$ar))
stopifnot(
  all.equal(cl_collect(power), periodograms(series), tolerance),
  all.equal(fitted, by_least_squares, tolerance = 0.005)
)
cat("Agrees with base R.\n")
