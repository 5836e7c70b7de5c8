# Compiled R functions, beside hand-written kernels and the same functions under vapply(). That
# takes a sample of the elements, and its time is scaled up. The last two have a twentieth as many.
# Usage, from the project's root: Rscript bench/compiled.R [elements] [rounds] [elements for R]

bench <- new.env()
source("bench/timing.R", bench)
settings <- bench$settings(if (bench$on_gpu) c(1e8, 15, 500) else c(1e5, 5, 5000))
n <- settings$n
observed <- rexp(200)
motion <- diag(4) + rbind(cbind(0, 0, diag(2)), 0, 0)
sensor <- diag(1, 2, 4)
track <- t(apply(matrix(rnorm(200), 100), 2, cumsum))

functions <- list(
  mandelbrot = function(re, im) {
    x <- y <- 0
    count <- 0L
    while (count < 1000L && x^2 + y^2 <= 4) {
      next_x <- x^2 - y^2 + re
      y <- 2 * x * y + im
      x <- next_x
      count <- count + 1L
    }
    count
  },
  volatility = function(strike, price) {
    sigma <- 0.5
    for (round in 1:50) {
      d <- (log(100 / strike) + sigma^2 / 2) / sigma
      step <- (100 * pnorm(d) - strike * pnorm(d - sigma) - price) / (100 * dnorm(d))
      sigma <- sigma - step
      if (abs(step) < 1e-10) break
    }
    sigma
  },
  path = function(spot, sigma) {
    for (day in 1:252) spot <- spot * exp(-sigma^2 / 504 + sigma / sqrt(252) * rnorm(1))
    max(spot - 100, 0)
  },
  bootstrap = function(shift, scale) {
    total <- 0
    for (k in seq_along(observed)) total <- total + observed[sample.int(length(observed), 1)]
    shift + scale * total / length(observed)
  },
  kalman = function(noise, error) {
    x <- numeric(4)
    p <- diag(4)
    total <- 0
    for (time in seq_len(ncol(track))) {
      x <- motion %*% x
      p <- motion %*% p %*% t(motion) + noise * diag(4)
      rest <- track[, time] - sensor %*% x
      spread <- sensor %*% p %*% t(sensor) + error * diag(2)
      inverse <- solve(spread)
      gain <- p %*% t(sensor) %*% inverse
      x <- x + gain %*% rest
      p <- p - gain %*% (sensor %*% p)
      total <- total - (log(det(spread)) + drop(t(rest) %*% inverse %*% rest)) / 2
    }
    total
  },
  median = function(shift, scale) shift + scale * median(sample(observed, replace = TRUE))
)
program <- cl_program(file = "bench/compiled.cl")

strikes <- 90 + 20 * cl_runif(n)
truth <- 0.2 + 0.4 * cl_runif(n)
d <- (log(100 / strikes) + truth^2 / 2) / truth
side <- floor(sqrt(n))
inputs <- lapply(list(
  mandelbrot = list(cl_seq(0, n - 1) %% side / side * 3 - 2, cl_seq(-1.2, 1.2, length.out = n)),
  volatility = list(strikes, 100 * pnorm(d) - strikes * pnorm(d - truth)),
  path = list(cl_full(100, n), cl_full(0.2, n)), bootstrap = list(cl_full(0, n), cl_full(1, n)),
  kalman = list(0.1 + cl_runif(n / 20), 1 + cl_runif(n / 20)),
  median = list(cl_full(0, n / 20), cl_full(1, n / 20))
), lapply, cl_compute)

rows <- lapply(names(functions), function(name) {
  count <- length(inputs[[name]][[1]])
  data <- list(
    f = functions[[name]], compiled = cl_function(functions[[name]]),
    kernel = cl_kernel(program, name),
    a = inputs[[name]][[1]], b = inputs[[name]][[2]], picks = sample(count, settings$in_r, TRUE),
    out = cl_buffer(length = count, type = "double"),
    table = cl_buffer(if (name == "kalman") c(motion, sensor, track) else observed)
  )
  data$host <- lapply(inputs[[name]], function(x) cl_collect(x[data$picks]))
  work <- alist(
    ropencl = compiled(a, b), by_hand = kernel(a, b, out, table, length(table), cl_random_key()),
    vapply = vapply(seq_along(picks), function(i) f(host[[1]][[i]], host[[2]][[i]]), 0)
  )
  seconds <- c(
    bench$time_each(work[1:2], data, settings$times), bench$time_each(work[3], data, 1, 1)
  )
  ours <- eval(work$ropencl, data)
  for (other in list(cl_read(data$out), eval(work$vapply, data))) {
    stopifnot(abs(mean(other) - mean(ours)) < 6 * sd(ours) / sqrt(length(other)))
  }
  seconds * c(1, 1, count / settings$in_r)
})
bench$report(data.frame(do.call(rbind, rows), row.names = names(functions)), settings)

# Those bodies in a row make functions of about 200 lines: the first four, and all six.
long <- function(re, im, strike, price, spot, sigma, shift, scale, noise, error) NULL
for (chosen in list(c(rep(1:4, 5), 1:2), c(rep(1:6, 3), 1, 2, 5))) {
  body(long) <- as.call(c(quote(`{`), lapply(unname(functions[chosen]), body)))
  translation <- cl_bench(cl_explain(cl_function(long)), times = 3)$median
  cat(sprintf("translating %d lines: %.0f ms\n", length(deparse(long)), 1e3 * translation))
}
