# From what size the device wins when R matrices go in and R's result comes back. Prints how many
# times as fast as base R it is, for n by n doubles, or n by 100 for dist().
# Usage, from the project's root: Rscript bench/crossover.R [largest size] [rounds]

bench <- new.env()
source("bench/timing.R", bench)
settings <- bench$settings(c(2048, 5, 0))
work <- alist(
  product = on(a) %*% a, chol = chol(on(positive)), solve = solve(on(a), a[, 1]), cor = cor(on(a)),
  dist = dist(on(points))
)
there_and_back <- lapply(work, function(call) bquote(cl_collect(.(call))))
sizes <- 2^(6:log2(settings$n))
ratios <- vapply(sizes, function(n) {
  a <- matrix(rnorm(n^2), n)
  data <- list(a = a, positive = crossprod(a) + diag(n), points = matrix(rnorm(n * 100), n))
  rounds <- if (n < 1024) settings$times else 1
  in_r <- bench$time_each(work, c(data, on = identity), rounds, rounds - 1)
  in_r / bench$time_each(there_and_back, c(data, on = cl_array), settings$times)
}, numeric(length(work)))
colnames(ratios) <- sizes
print(cl_device())
print(signif(ratios, 2))
