# Prices a European and an Asian call by simulating a year of daily prices in a compiled R function.
# They are checked against the Black-Scholes formula, and the same function under replicate().
# Usage: Rscript monte-carlo-price.R [paths]

library(ropencl, warn.conflicts = FALSE)
n <- as.numeric(c(commandArgs(TRUE), 1e5)[[1]])
spot <- 100
strike <- 105
rate <- 0.03
sigma <- 0.2
days <- 252

payoffs <- function() {
  price <- spot
  total <- 0
  for (day in seq_len(days)) {
    price <- price * exp((rate - sigma^2 / 2) / days + sigma / sqrt(days) * rnorm(1))
    total <- total + price
  }
  exp(-rate) * c(european = max(price - strike, 0), asian = max(total / days - strike, 0))
}

#' @param runs A matrix or an array, with a column for each path.
#' @return A matrix of each row's `price` and its standard `error`.
summarise <- function(runs) {
  price <- rowMeans(runs)
  cl_collect(cbind(price = price, error = sqrt(rowMeans((runs - price)^2) / (ncol(runs) - 1))))
}

set.seed(1)
found <- summarise(cl_replicate(n, payoffs()))
print(found, digits = 4)

d <- (log(spot / strike) + rate + sigma^2 / 2) / sigma
exact <- spot * pnorm(d) - strike * exp(-rate) * pnorm(d - sigma)
in_r <- summarise(replicate(5000, payoffs()))
stopifnot(
  abs(found["european", "price"] - exact) < 4 * found["european", "error"],
  abs(found[, "price"] - in_r[, "price"]) < 4 * sqrt(found[, "error"]^2 + in_r[, "error"]^2)
)
cat("Agrees with base R.\n")
