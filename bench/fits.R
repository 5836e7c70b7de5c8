# Many separate likelihood fits by optim()'s BFGS, of 100 values each: compiled, in a loop in R, and
# under JAX's vmap() of its own BFGS. The loop takes a sample of them, and its time is scaled up.
# Usage, from the project's root: Rscript bench/fits.R [fits] [rounds] [fits for R]

bench <- new.env()
source("bench/timing.R", bench)
settings <- bench$settings(if (bench$on_gpu) c(1e5, 7, 500) else c(1e4, 3, 500))
n <- settings$n

fitter <- function(log_density) {
  function(x) optim(c(0, 0), function(p) -sum(log_density(x, p)), method = "BFGS")$par
}
models <- list(
  normal = list(
    data = cl_rnorm(100 * n, 1, 2),
    fit = fitter(function(x, p) dnorm(x, p[1], exp(p[2]), log = TRUE))
  ),
  gamma = list(
    data = cl_rgamma(100 * n, 3, 2),
    fit = fitter(function(x, p) dgamma(x, exp(p[1]), exp(p[2]), log = TRUE))
  )
)

rows <- lapply(models, function(model) {
  model$data <- cl_compute(`dim<-`(model$data, c(n, 100)))
  model$sample <- cl_collect(model$data[seq_len(settings$in_r), ])
  work <- alist(ropencl = cl_apply(data, 1, fit), loop = suppressWarnings(apply(sample, 1, fit)))
  ours <- cl_collect(eval(work$ropencl, model)[, seq_len(settings$in_r)])
  stopifnot(max(abs(ours - eval(work$loop, model))) < 1e-2)
  seconds <- c(
    bench$time_each(work[1], model, settings$times), bench$time_each(work[2], model, 1, 1)
  )
  seconds * c(1, n / settings$in_r)
})
table <- data.frame(do.call(rbind, rows))
jax <- bench$cupy_times("fits.py", settings)
if (!is.null(jax)) table$jax <- jax[rownames(table)]
bench$report(table, settings, paste(format(n), "fits"))
