# Samples a hierarchical model by Hamiltonian Monte Carlo, with a chain for each element of a
# compiled function. The data are the eight schools of Rubin (1981), "Estimation in parallel
# randomized experiments". Given the spread of the effects, the model is normal. So its posterior
# means and standard deviations are integrals in one dimension, and the chains are checked against
# those.
# Usage: Rscript hamiltonian-monte-carlo.R [chains]

library(ropencl, warn.conflicts = FALSE)
n_chains <- as.numeric(c(commandArgs(TRUE), 4096)[[1]])
observed <- c(28, 8, -3, 7, -1, 1, 18, 12)
errors <- c(15, 10, 16, 11, 9, 11, 10, 18)
n_warmup <- 60
n_kept <- 40

# The parameters are the mean effect over 5, the logarithm of the spread over 5, and a standard
# normal deviation for each school. All have standard normal priors.
effects_of <- function(p) 5 * (p[1] + exp(p[2]) * p[-(1:2)])
log_posterior <- function(p) -sum(p^2) / 2 + sum(dnorm(observed, effects_of(p), errors, log = TRUE))
gradient <- cl_grad(log_posterior)

#' Take one step of a chain
#' @param p Numeric vector: its parameters.
#' @param size Number: the length of a leapfrog step.
#' @return A list of the next `p`, and the `chance` that the proposal had.
transition <- function(p, size) {
  momentum <- rnorm(length(p))
  energy <- sum(momentum^2) / 2 - log_posterior(p)
  proposal <- p
  n_steps <- 8
  for (step in 0:n_steps) {
    momentum <- momentum + size * gradient(proposal) / (1 + (step %% n_steps == 0))
    if (step < n_steps) proposal <- proposal + size * momentum
  }
  chance <- min(1, exp(energy - sum(momentum^2) / 2 + log_posterior(proposal)))
  if (is.na(chance)) chance <- 0
  list(p = if (runif(1) < chance) proposal else p, chance = chance)
}

#' Run a chain. While it warms up, it tunes its steps to accept four proposals in five.
#' @return A list: the `first` and `second` moments of its draws, and its `acceptance`.
chain <- function() {
  p <- rnorm(2 + length(observed))
  size <- 0.2
  first <- second <- numeric(length(p))
  acceptance <- 0
  for (round in seq_len(n_warmup + n_kept)) {
    moved <- transition(p, size * runif(1, 0.5, 1.5))
    p <- moved$p
    if (round <= n_warmup) {
      size <- size * exp((moved$chance - 0.8) / sqrt(round))
    } else {
      draw <- c(5 * p[1], 5 * exp(p[2]), effects_of(p))
      first <- first + draw / n_kept
      second <- second + draw^2 / n_kept
      acceptance <- acceptance + moved$chance / n_kept
    }
  }
  list(first = first, second = second, acceptance = acceptance)
}

#' Give the posterior's weight and moments at one value of the spread
#' @param log_spread Number: the second parameter.
#' @return A numeric vector: that weight, then the means, then the second moments.
given_spread <- function(log_spread) {
  spread <- 5 * exp(log_spread)
  variances <- errors^2 + spread^2
  precision <- 1 / 25 + sum(1 / variances)
  centre <- sum(observed / variances) / precision
  fit <- sum(observed^2 / variances) - precision * centre^2 + sum(log(variances)) + log(precision)
  shrinkage <- errors^2 / variances
  means <- c(centre, spread, observed + shrinkage * (centre - observed))
  c(dnorm(log_spread) * exp(-fit / 2), means, means^2 + c(
    1 / precision, 0, shrinkage * spread^2 + shrinkage^2 / precision
  ))
}

set.seed(1)
seconds <- system.time(chains <- lapply(cl_replicate(n_chains, chain()), cl_collect))[["elapsed"]]
grid <- vapply(seq(-8, 6, by = 0.01), given_spread, numeric(21))
exact <- matrix(grid[-1, ] %*% proportions(grid[1, ]), ncol = 2)

found <- cbind(rowMeans(chains$first), rowMeans(chains$second))
rownames(found) <- c("mean", "spread", paste("school", 1:8))
error <- cbind(apply(chains$first, 1, sd), apply(chains$second, 1, sd)) / sqrt(n_chains)
print(round(digits = 2, cbind(
  mean = found[, 1], exact = exact[, 1], sd = sqrt(found[, 2] - found[, 1]^2),
  exact = sqrt(exact[, 2] - exact[, 1]^2)
)))
cat(sprintf("%d chains in %.1f s, with its build. Acceptance %.2f\n", n_chains, seconds, mean(
  chains$acceptance
)))
stopifnot(abs(found - exact) < 5 * error)
cat("Agrees with base R.\n")
