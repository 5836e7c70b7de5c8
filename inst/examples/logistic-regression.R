# Logistic regression from its likelihood alone, with standard errors, checked against glm(). The
# data stay on the device, and only the derivatives for each step come back.
# Usage: Rscript logistic-regression.R [rows]

library(ropencl, warn.conflicts = FALSE)
n <- as.numeric(c(commandArgs(TRUE), 50000)[[1]])
set.seed(1)
design <- cbind(intercept = 1, matrix(rnorm(n * 4), n, dimnames = list(NULL, paste0("x", 1:4))))
outcome <- rbinom(n, 1, plogis(design %*% c(-0.5, 1, -1, 0.5, 0)))

x <- cl_array(design)
y <- cl_array(outcome)
tolerance <- if (cl_type(x) == "double") 1e-8 else 1e-4
objective <- cl_objective(function(beta) {
  eta <- drop(x %*% beta)
  sum(log1p(exp(eta)) - y * eta)
})
beta <- setNames(numeric(ncol(x)), colnames(x))
for (step in 1:25) {
  change <- solve(objective$he(beta), objective$gr(beta))
  beta <- beta - change
  if (max(abs(change)) < tolerance) break
}
stopifnot("Newton's method did not converge" = max(abs(change)) < tolerance)
estimates <- cbind(estimate = beta, error = sqrt(diag(solve(objective$he(beta)))))
deviance <- 2 * objective$fn(beta)
print(estimates, digits = 4)
cat("Deviance", format(deviance), "after", step, "steps.\n")

in_r <- glm(outcome ~ design - 1, binomial, control = list(epsilon = 1e-14))
stopifnot(
  all.equal(unname(estimates), unname(coef(summary(in_r))[, 1:2]), tolerance = 10 * tolerance),
  all.equal(deviance, in_r$deviance, tolerance = tolerance)
)
cat("Agrees with base R.\n")
