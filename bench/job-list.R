# The jobs of jobs.R, as an R user writes them. jobs.py has the same work under the same names.
#
# `setup` makes the data, and `work` is timed. `size(a, b)` is `a`, or `b` when results are checked.
# A function in `jit()` is timed as written, and through cl_jit(). The time is divided by `per`.
# A `tolerance` is for a gradient, which base R gets by differences.
# `bar` and `jit_bar` are the most that it may be, over that of the faster of `peers`.

job <- function(name, setup, work, per = 1, bar = NA, jit_bar = NA, peers = c("cupy", "jax")) {
  list(
    name = name, setup = substitute(setup), work = substitute(work), per = per, bar = bar,
    jit_bar = jit_bar, peers = peers
  )
}

# nolint start: object_name_linter, object_usage_linter.

logistic_job <- function(n, bar, jit_bar) {
  eval(bquote(job(sprintf("logistic value and gradient, 1e%d x 50", log10(n)), {
    X <- normal(size(.(n), 1e3), 50)
    y <- (cl_runif(nrow(X)) < 0.5) + 0
    start <- rnorm(50) / 10
    logistic <- jit(function(b) {
      eta <- drop(X %*% b)
      list(sum(y * eta - log1p(exp(eta))), cl_collect(crossprod(X, y - plogis(eta))))
    })
  }, {
    for (i in 1:50) result <- logistic(start + runif(1) / 100)
    result
  }, per = 50, bar = bar, jit_bar = jit_bar)))
}

# The jobs that have bars of their own.
first_jobs <- list(
  logistic_job(1e4, 0.8, 0.4),
  logistic_job(1e6, 1, 0.6),
  job("descent step, 1e4 x 20", {
    X <- normal(1e4, 20)
    y <- (cl_runif(1e4) < 0.5) + 0
    descend <- jit(function(b) b + 1e-4 * drop(crossprod(X, y - plogis(drop(X %*% b)))))
  }, {
    b <- cl_array(numeric(20))
    for (i in 1:500) b <- descend(b)
    b
  }, per = 500, bar = 1, jit_bar = 0.5, peers = "cupy"),
  job("mixture EM step, 1e7", {
    x <- cl_rnorm(size(1e7, 1e4))
    improve <- jit(function(m, s, p) {
      a <- p * dnorm(x, m[1], s[1])
      b <- (1 - p) * dnorm(x, m[2], s[2])
      w <- a / (a + b)
      n1 <- sum(w)
      n2 <- length(x) - n1
      m <- c(sum(w * x) / n1, sum((1 - w) * x) / n2)
      s <- sqrt(c(sum(w * (x - m[1])^2) / n1, sum((1 - w) * (x - m[2])^2) / n2))
      list(m = m, s = s, p = n1 / length(x))
    })
  }, {
    fit <- list(m = c(-1, 1), s = c(1, 1), p = 0.5)
    for (i in 1:20) fit <- improve(fit$m, fit$s, fit$p)
    fit
  }, per = 20, jit_bar = 1),
  job("heat step, 4096^2", {
    u0 <- normal(size(4096, 200), size(4096, 200))
    i <- 2:(nrow(u0) - 1)
  }, {
    u <- u0
    for (k in 1:20) u[i, i] <- (u[i - 1, i] + u[i + 1, i] + u[i, i - 1] + u[i, i + 1]) / 4
    u
  }, per = 20, bar = 0.35),
  job(
    "kernel density, 1e5 x 1e5", x <- cl_rnorm(size(1e5, 1e3)),
    rowMeans(exp(-outer(x, x, "-")^2 / 2)), bar = 1.3
  ),
  job("softmax of rows, 1e6 x 100", X <- normal(size(1e6, 1e4), 100), {
    E <- exp(X - cl_apply(X, 1, max))
    E / rowSums(E)
  }, bar = 1),
  job("row t statistics, 1e5 x 1000", X <- normal(size(1e5, 3e3), 1000), {
    A <- X[, 1:500]
    B <- X[, 501:1000]
    a <- rowMeans(A)
    b <- rowMeans(B)
    (a - b) / sqrt((rowSums((A - a)^2) + rowSums((B - b)^2)) / 499 / 500)
  }, bar = 1),
  job("transpose, 10000^2", X <- normal(size(1e4, 300), size(1e4, 200)), t(X), bar = 0.85),
  job("sort, 1e8", x <- cl_runif(size(1e8, 5e6)), sort(x), bar = 1),
  job("sort, 1e5", x <- cl_runif(1e5), sort(x), bar = 1.5),
  job("Black-Scholes, 1e8", {
    S <- cl_runif(size(1e8, 1e4), 50, 150)
    years <- cl_runif(length(S), 0.1, 2)
  }, {
    d <- (log(S / 100) + 0.07 * years) / (0.2 * sqrt(years))
    S * pnorm(d) - 100 * exp(-0.05 * years) * pnorm(d - 0.2 * sqrt(years))
  }, bar = 0.9),
  job("fused map, 1e8", {
    x <- cl_runif(size(1e8, 1e4))
    y <- cl_runif(length(x))
  }, exp(-x^2 / 2) * y + 1, bar = 1),
  job("fused sum, 1e8", {
    x <- cl_runif(size(1e8, 1e4))
    y <- cl_runif(length(x))
  }, sum(exp(-x^2 / 2) * y), bar = 0.9),
  job("solve, 30^2", {
    A <- normal(30, 30)
    b <- cl_rnorm(30)
  }, solve(A, b))
)

# These and the next are to be level with the faster peer, under cl_jit().
algebra_jobs <- list(
  job("Poisson regression step, 1e6 x 50", {
    X <- normal(size(1e6, 1e4), 50)
    y <- cl_rpois(nrow(X), 1) + 0
    newton <- jit(function(b) {
      mu <- exp(drop(X %*% b))
      b + drop(solve(crossprod(X, X * mu), crossprod(X, y - mu)))
    })
  }, {
    b <- cl_array(numeric(50))
    for (i in 1:10) b <- newton(b)
    b
  }, per = 10, jit_bar = 1),
  job("power iteration, 8192^2", {
    A <- abs(normal(size(8192, 300), size(8192, 300)))
    iterate <- jit(function(v) {
      w <- drop(A %*% v)
      w / sqrt(sum(w^2))
    })
  }, {
    v <- cl_array(rep(1, nrow(A)))
    for (i in 1:20) v <- iterate(v)
    v
  }, per = 20, jit_bar = 1),
  job("ridge conjugate gradient step, 2e5 x 200", {
    X <- normal(size(2e5, 3e3), 200)
    r0 <- cl_rnorm(200)
    iterate <- jit(function(b, r, p) {
      q <- drop(crossprod(X, X %*% p)) + 10 * p
      alpha <- sum(r^2) / sum(p * q)
      s <- r - alpha * q
      list(b = b + alpha * p, r = s, p = s + sum(s^2) / sum(r^2) * p)
    })
  }, {
    state <- list(b = r0 * 0, r = r0, p = r0)
    for (i in 1:10) state <- iterate(state$b, state$r, state$p)
    state$b
  }, per = 10, jit_bar = 1),
  job("Sinkhorn step, 8192^2", {
    K <- exp(-abs(normal(size(8192, 300), size(8192, 300))))
    iterate <- jit(function(v) 1 / drop(crossprod(K, 1 / drop(K %*% v))))
  }, {
    v <- cl_array(rep(1, nrow(K)))
    for (i in 1:20) v <- iterate(v)
    v
  }, per = 20, jit_bar = 1)
)

other_jobs <- list(
  job("Asian option, 1e7 paths of 50 steps", {
    n <- size(1e7, 1e4)
    price <- jit(function(sigma) {
      s <- 100
      total <- 0
      for (k in 1:50) {
        s <- s * exp((0.05 - sigma^2 / 2) / 50 + sigma * sqrt(1 / 50) * cl_rnorm(n))
        total <- total + s
      }
      mean(pmax(total / 50 - 100, 0)) * exp(-0.05)
    })
  }, price(0.2), jit_bar = 1),
  job("Metropolis step, 1e7 chains", {
    x0 <- cl_rnorm(size(1e7, 1e4))
    log_density <- function(x) -x^4 / 4 + x^2
    move <- jit(function(x, step) {
      proposal <- x + step * cl_rnorm(length(x))
      accepts <- log(cl_runif(length(x))) < log_density(proposal) - log_density(x)
      list(x = ifelse(accepts, proposal, x), rate = mean(accepts))
    })
  }, {
    state <- list(x = x0)
    for (i in 1:20) state <- move(state$x, 0.8)
    state
  }, per = 20, jit_bar = 1),
  job("mixture weights step, 1e6 x 20", {
    L <- normal(size(1e6, 1e4), 20)
    improve <- jit(function(weights) {
      A <- sweep(L, 2, log(weights), "+")
      top <- cl_apply(A, 1, max)
      totals <- top + log(rowSums(exp(A - top)))
      list(weights = as.vector(colMeans(exp(A - totals))), likelihood = sum(totals))
    })
  }, {
    fit <- list(weights = rep(1 / 20, 20))
    for (i in 1:20) fit <- improve(fit$weights)
    fit
  }, per = 20, jit_bar = 1),
  job("standardised row norms, 1e6 x 100", {
    X <- normal(size(1e6, 1e4), 100)
    norms <- jit(function(X) {
      centred <- sweep(X, 2, colMeans(X))
      sqrt(rowSums(sweep(centred, 2, sqrt(colMeans(centred^2)), "/")^2))
    })
  }, norms(X), jit_bar = 1),
  job("kernel regression, 3e4 x 3e4", {
    x <- cl_runif(size(3e4, 1e3))
    y <- sin(6 * x) + cl_rnorm(length(x))
    smooth <- jit(function(h) {
      K <- exp(-(outer(x, x, "-") / h)^2 / 2)
      drop(K %*% y) / rowSums(K)
    })
  }, smooth(0.05), jit_bar = 1),
  job("Adam step, 1e7", {
    target <- cl_rnorm(size(1e7, 1e4))
    zeros <- target * 0
    update <- jit(function(b, m, v, k) {
      g <- tanh(b - target)
      m <- 0.9 * m + 0.1 * g
      v <- 0.999 * v + 0.001 * g^2
      list(b = b - 0.01 * m / (1 - 0.9^k) / (sqrt(v / (1 - 0.999^k)) + 1e-8), m = m, v = v)
    })
  }, {
    state <- list(b = zeros, m = zeros, v = zeros)
    for (k in as.double(1:20)) state <- update(state$b, state$m, state$v, k)
    state
  }, per = 20, jit_bar = 1)
)

grouped_job <- function(n_groups, bar) {
  eval(bquote(job(sprintf("grouped sum, 1e8 in 1e%d", log10(n_groups)), {
    x <- cl_runif(size(1e8, 1e4))
    group <- cl_sample(.(as.integer(n_groups)), length(x), replace = TRUE)
  }, rowsum(x, group), bar = bar)))
}

statistics_jobs <- list(
  job(
    "row medians, 1e5 x 1000", X <- normal(size(1e5, 50), 1000), apply(X, 1, median), bar = 0.6
  ),
  grouped_job(1e2, 0.1),
  grouped_job(1e6, 3),
  job("k-means step, 1e6 x 32, k = 100", {
    X <- normal(size(1e6, 500), 32)
    C <- X[1:100, ]
  }, {
    nearest <- drop(cl_knn(C, X, 1)$index)
    rowsum(X, nearest) / tabulate(nearest, 100)
  }, bar = 0.7),
  job("pgamma, 1e7", x <- cl_runif(size(1e7, 1e4), 0, 10), pgamma(x, 3.5), bar = 1),
  job("pt, 1e7", x <- cl_rnorm(size(1e7, 1e4)), pt(x, 7), bar = 0.5),
  job("qgamma, 1e7", p <- cl_runif(size(1e7, 1e4)), qgamma(p, 3.5), bar = 1, peers = "cupy")
)

# Gives a job for a model's value and gradient, and one for its value alone. `setup` makes the
# `loss` and its `start`.
model_jobs <- function(name, setup, per, bar = 1, peers = "jax") {
  one <- function(name, evaluate, ...) {
    eval(bquote(job(name, {
      .(setup)
      evaluate <- .(evaluate)
    }, {
      for (i in seq_len(.(per))) result <- evaluate(start + runif(1) / 100)
      result
    }, per = per, ...)))
  }
  both <- quote(with(cl_objective(loss), function(point) list(fn(point), gr(point))))
  list(
    c(one(paste("objective:", name), both, bar = bar, peers = peers), tolerance = 1e-6),
    one(paste("value alone:", name), quote(cl_jit(function(p) loss(cl_array(p)))), peers = "jax")
  )
}

logistic_model <- function(n, bar) {
  model_jobs(sprintf("logistic, 1e%d x 50", log10(n)), bquote({
    X <- normal(size(.(n), 1e3), 50)
    y <- (cl_runif(nrow(X)) < 0.5) + 0
    start <- rnorm(50) / 10
    loss <- function(b) {
      eta <- drop(X %*% b)
      sum(y * eta - log1p(exp(eta)))
    }
  }), 50, bar, c("cupy", "jax"))
}

gradient_jobs <- c(
  logistic_model(1e4, 0.4), logistic_model(1e6, 0.6),
  model_jobs("negative binomial, 1e6 x 50", quote({
    X <- normal(size(1e6, 1e3), 50)
    y <- cl_rpois(nrow(X), 3) + 0
    start <- rnorm(51) / 10
    loss <- function(p) -sum(dnbinom(y, exp(p[1]), mu = exp(drop(X %*% p[-1])), log = TRUE))
  }), 20),
  model_jobs("group effects, 1e6 in 1e4", quote({
    start <- rnorm(size(1e4, 20) + 1) / 10
    y <- cl_rnorm(size(1e6, 1e3))
    group <- cl_sample(length(start) - 1L, length(y), replace = TRUE)
    loss <- function(p) {
      u <- p[-1]
      -sum(dnorm(y, u[group], log = TRUE)) - sum(dnorm(u, 0, exp(p[1]), log = TRUE))
    }
  }), 20),
  model_jobs("network, 1e5 x 100 x 128", quote({
    X <- normal(size(1e5, 300), size(100, 4))
    y <- cl_rnorm(nrow(X))
    width <- size(128L, 3L)
    start <- rnorm((ncol(X) + 1) * width) / 10
    first <- seq_len(ncol(X) * width)
    last <- length(first) + seq_len(width)
    loss <- function(p) mean((tanh(X %*% matrix(p[first], ncol(X))) %*% p[last] - y)^2)
  }), 10),
  model_jobs("Gaussian process, 4096", quote({
    x <- cl_runif(size(4096, 200), 0, 10)
    y <- sin(x) + cl_rnorm(length(x)) / 3
    start <- c(0, 0, -1)
    loss <- function(p) {
      K <- exp(p[1] - (outer(x, x, "-") / exp(p[2]))^2 / 2)
      diag(K) <- diag(K) + exp(2 * p[3])
      root <- chol(K)
      sum(backsolve(root, y, transpose = TRUE)^2) / 2 + sum(log(diag(root)))
    }
  }), 2)
)

solve_job <- function(n, bar) {
  eval(bquote(job(paste0("solve, ", .(n), "^2"), {
    A <- normal(size(.(n), 600), size(.(n), 600))
    b <- cl_rnorm(nrow(A))
  }, solve(A, b), bar = .(bar))))
}

stack_job <- function(n, bar) {
  eval(bquote(job(paste0("1e5 solves of ", .(n), "^2"), {
    A <- `dim<-`(cl_rnorm(.(n)^2 * size(1e5, 5000)), c(.(n), .(n), size(1e5, 5000)))
    b <- `dim<-`(cl_rnorm(.(n) * dim(A)[[3]]), c(.(n), 1, dim(A)[[3]]))
  }, cl_batch(solve, A, b), bar = .(bar))))
}

# The signs of vectors are arbitrary, so they are left out of the check.
dense_jobs <- list(
  job("product, 4096^2", A <- normal(size(4096, 300), size(4096, 300)), A %*% A, bar = 1.1),
  job("Gaussian-process likelihood, 8192", {
    x <- cl_runif(size(8192, 300)) * 10
    y <- cl_rnorm(length(x))
  }, {
    K <- exp(-outer(x, x, "-")^2 / 2)
    diag(K) <- diag(K) + 0.1
    R <- chol(K)
    -sum(backsolve(R, y, transpose = TRUE)^2) / 2 - sum(log(diag(R)))
  }, bar = 1.5),
  solve_job(8192, 1.3),
  solve_job(512, 1.5),
  job("chol, 512^2", A <- crossprod(normal(1024, 512)), chol(A), bar = 1.5),
  job("least squares, 1e6 x 100", {
    X <- normal(size(1e6, 5000), 100)
    y <- cl_rnorm(nrow(X))
  }, qr.solve(X, y), bar = 0.5, peers = "cupy"),
  job("symmetric eigen, 4096^2", A <- crossprod(normal(size(4096, 300), size(4096, 200))), {
    lapply(eigen(A, symmetric = TRUE), size(identity, abs))
  }, bar = 3, peers = "cupy"),
  job("svd, 2048^2", A <- normal(size(2048, 200), size(2048, 200)), {
    lapply(svd(A), size(identity, abs))
  }, bar = 1, peers = "cupy"),
  stack_job(8, 0.5),
  stack_job(32, 1),
  job("10 neighbours, 1e5 x 50", X <- normal(size(1e5, 1500), 50), {
    cl_knn(X, X, 10)$index
  }, bar = 0.25, peers = "torch")
)

fft_job <- function(name, full, small, bar, transform = quote(fft), peers = "cupy") {
  lapply(c("complex", "real"), function(kind) {
    eval(bquote(job(paste0(name, ", ", kind), {
      x <- cl_rnorm(prod(size(.(full), .(small))))
      if (.(kind == "complex")) x <- complex(real = x, imaginary = cl_rnorm(length(x)))
      if (.(length(full) > 1)) dim(x) <- size(.(full), .(small))
    }, .(transform)(x), bar = .(bar), peers = .(peers))))
  })
}

signal_jobs <- c(
  fft_job("fft, 2^24", 2^24, 2^14, 1.5, peers = c("cupy", "jax")),
  fft_job("fft, 4096^2", c(4096, 4096), c(64, 64), 1.5),
  fft_job("fft, 10000019", 10000019, 1009, 2),
  fft_job("fft, 1e7", 1e7, 1e4, 1.5),
  fft_job("1e5 ffts of 1024", c(1024, 1e5), c(1024, 10), 1.5, quote(mvfft)),
  list(
    job("periodograms, 1e3 of 65536", {
      X <- normal(65536, size(1000, 2))
      taper <- cl_array(sinpi(seq_len(65536) / 65537)^2)
    }, Mod(mvfft(X * taper))^2),
    job(
      "filter of 31 taps, 1e8", x <- cl_rnorm(size(1e8, 1e4)), cl_filter(x, rep(1 / 31, 31)),
      peers = "cupy"
    ),
    job(
      "filter of 4001 taps, 1e8", x <- cl_rnorm(size(1e8, 1e4)), cl_filter(x, rep(1 / 4001, 4001)),
      peers = "cupy"
    ),
    job(
      "autoregression of order 2, 1e8", x <- cl_rnorm(size(1e8, 1e4)),
      cl_filter(x, c(0.5, 0.3), "recursive"), peers = "cupy"
    ),
    job(
      "acf to lag 80, 1e8", x <- cl_rnorm(size(1e8, 1e4)), acf(x, 80, plot = FALSE)$acf,
      peers = "cupy"
    )
  )
)

# nolint end

c(first_jobs, algebra_jobs, other_jobs, statistics_jobs, gradient_jobs, dense_jobs, signal_jobs)
