# Scans, masks, sorts, quantiles and random numbers on doubles, beside base R and, on a GPU whose
# python3 has it, CuPy. On a GPU the estimate of pi takes ten times the length.
# Usage, from the project's root: Rscript bench/analysis.R [length] [rounds] [rounds of base R]

bench <- new.env()
source("bench/timing.R", bench)
settings <- bench$settings(if (bench$on_gpu) c(1e8, 31, 0) else c(1e7, 7, 3))
n <- settings$n
data <- list(x = cl_compute(cl_runif(n)), n = n, points = if (bench$on_gpu) 10 * n else n)
work <- alist(
  cumsum = cumsum(x), mask = x[x > 0.5], sort = sort(x), order = order(x), median = median(x),
  quantile = quantile(x), rnorm = rnorm(n), pi = mean(runif(points)^2 + runif(points)^2 < 1)
)
device <- c(data, order = cl_order, rnorm = cl_rnorm, runif = cl_runif)
table <- data.frame(ropencl = bench$time_each(work, device, settings$times))

sorted <- sort(data$x)
stopifnot(all(diff(sorted) >= 0), all(data$x[cl_order(data$x)] == sorted))
stopifnot(median(data$x) == mean(sorted[c(floor((n + 1) / 2), n %/% 2 + 1)]))
if (settings$in_r > 0) {
  host <- lapply(data, cl_collect)
  for (call in work[1:6]) stopifnot(all.equal(cl_collect(eval(call, device)), eval(call, host)))
  table$base_r <- bench$time_each(work, host, settings$in_r, 0)
}
table$cupy <- bench$cupy_times("analysis.py", settings)[names(work)]
bench$report(table, settings)
