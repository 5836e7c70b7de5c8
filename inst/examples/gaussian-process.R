# A Gaussian-process fit: the length scale by maximum likelihood with exact gradients, then
# predictions with their standard deviations. The same functions run on R's matrices for the check.
# Usage: Rscript gaussian-process.R [points]

library(ropencl, warn.conflicts = FALSE)
n <- as.numeric(c(commandArgs(TRUE), 600)[[1]])
noise <- 0.3
set.seed(1)
inputs <- runif(n, 0, 10)
outputs <- sin(inputs) + rnorm(n, sd = noise)
grid <- seq(0, 10, by = 2)

#' @param a,b Numeric vectors or arrays.
#' @param scale A number.
covariance <- function(a, b, scale) {
  exp(-outer(a, b, "-")^2 / (2 * scale^2))
}

#' @param x,y Numeric vectors or arrays.
#' @param scale A number.
#' @return A list of the Cholesky factor `root`, the `whitened` outputs, and the `log_likelihood`.
fit <- function(x, y, scale) {
  k <- covariance(x, x, scale)
  diag(k) <- diag(k) + noise^2
  root <- chol(k)
  whitened <- backsolve(root, y, transpose = TRUE)
  log_likelihood <- -sum(whitened^2) / 2 - sum(log(diag(root))) - length(y) * log(2 * pi) / 2
  list(root = root, whitened = whitened, log_likelihood = log_likelihood)
}

#' @param x,y,scale As for fit().
#' @return A matrix of the `mean` and `sd` at each point of the grid.
predictions <- function(x, y, scale) {
  model <- fit(x, y, scale)
  across <- backsolve(model$root, covariance(x, grid, scale), transpose = TRUE)
  cbind(mean = drop(crossprod(across, model$whitened)), sd = sqrt(1 - colSums(across^2)))
}

x <- cl_array(inputs)
y <- cl_array(outputs)
objective <- cl_objective(function(scale) -fit(x, y, scale)$log_likelihood)
best <- nlminb(1, objective$fn, objective$gr, lower = 0.1, upper = 5)
found <- cl_collect(predictions(x, y, best$par))
cat("Length scale", format(best$par), "with log-likelihood", format(-best$objective), "\n")
print(cbind(at = grid, truth = sin(grid), found), digits = 3)

tolerance <- if (cl_type(x) == "double") 1e-9 else 1e-3
in_r <- optimize(function(scale) -fit(inputs, outputs, scale)$log_likelihood, c(0.1, 5), tol = 1e-8)
stopifnot(
  all.equal(best$objective, in_r$objective, tolerance),
  all.equal(found, predictions(inputs, outputs, best$par), tolerance)
)
cat("Agrees with base R.\n")
