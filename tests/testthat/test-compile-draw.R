test_that("one number for `n` is a count, whenever its length is known", {
  v <- c(10, 20, 30)
  expect_cases(a = 0:3, alist(
    length(rnorm(v[seq_len(a)])), length(runif(v[seq_len(a)], 1, 2)), length(rexp(v[seq_len(a)])),
    length(rgamma(v[seq_len(a)], c(1, 2))), length(rpois(v[seq_len(a)], 2)),
    length(rbeta(v[seq_len(a)], 1, 1)), length(rbinom(v[seq_len(a)], 3, 0.5)),
    length(rlnorm(v[seq_len(a)] / 4)), length(rnorm(-v[seq_len(a)])), length(rnorm(v, a)),
    sum(rnorm(v[seq_len(a)], 2, 0))
  ))
})

test_that("parameters recycle each by itself", {
  low <- c(0, 10)
  high <- c(10, 20, 10)
  expect_compiles(a = 1, function(a) {
    x <- runif(6, low, high)
    c(
      x >= low & x <= high, x == 10, rnorm(5, low, c(0, 0, -1)),
      rgamma(6, low, scale = c(0, 1, -1)) == 0, rexp(2, c(Inf, 0, 1))
    )
  })
})

test_that("samplers agree with R's and the arrays' at their edges", {
  array_types_here()
  edges <- c(0, 1, -1, Inf, -Inf, NA)
  grid <- expand.grid(a = edges, b = edges)
  # Which of these a draw is. An ordinary one may be any finite number.
  kind <- function(x) ifelse(is.na(x), 4, (x == 0) + 2 * (x == Inf) + 3 * (x == -Inf))
  draws <- cl_function(function(a, b) {
    c(
      runif = runif(1, a, b), rnorm = rnorm(1, a, b), rgamma = rgamma(1, a, scale = b),
      rate = rgamma(1, a, b), rbeta = rbeta(1, a + 2, b), rbinom = rbinom(1, a, b),
      rpois = rpois(1, a * 100), rexp = rexp(1, abs(a) * b), rlnorm = rlnorm(1, a, b),
      rchisq = rchisq(1, a)
    )
  })(grid$a, grid$b)
  by_name <- function(prefix) {
    n <- nrow(grid)
    draw <- function(name, ...) cl_collect(suppressWarnings(get(paste0(prefix, name))(n, ...)))
    a <- grid$a
    b <- grid$b
    cbind(
      runif = draw("runif", a, b), rnorm = draw("rnorm", a, b),
      rgamma = draw("rgamma", a, scale = b), rate = draw("rgamma", a, b),
      rbeta = draw("rbeta", a + 2, b), rbinom = draw("rbinom", a, b),
      rpois = draw("rpois", a * 100), rexp = draw("rexp", abs(a) * b)
    )
  }
  expect_identical(kind(draws[, 1:8]), kind(by_name("cl_")))
  in_r <- suppressWarnings(
    cbind(by_name(""), rlnorm = rlnorm(36, grid$a, grid$b), rchisq = rchisq(36, grid$a))
  )
  expect_identical(kind(draws), kind(in_r))
})

test_that("a count past the integers is a real where that is known, and otherwise an error", {
  array_types_here()
  mean <- 3e9
  size <- 8e9
  large <- cl_collect(cl_replicate(5, {
    c(rpois(1, 3e9), rpois(2, mean), rbinom(1, size, 0.5) * 0.75, rbinom(1, 3e9, 1))
  }))
  expect_lt(max(abs(large / 3e9 - 1)), 1e-3)
  f <- cl_function(function(a) rpois(1, mean))
  expect_type(f(1), "double")
  mean <- 4
  expect_type(f(1), "integer")
  mean <- 5
  expect_identical(count_builds(f(1)), 0)
  expect_identical(count_builds(cl_replicate(1e12, rpois(1, mean) + rbinom(1, 3e9, 1e-9))), 0)
  g <- cl_function(function(a, b) rpois(1, a) + max(rbinom(2, b, 1)))
  expect_identical(g(0, c(3, NA)), c(3L, NA))
  expect_stops(g(c(1, 3e9), 1), 2L, "rpois(1, a)", "too large for an integer")
  expect_stops(g(1, c(1, 3e9)), 2L, "rbinom(2, b, 1)", "too large for an integer")
})

test_that("rgamma() takes a rate and a scale only if they agree", {
  expect_cases(a = c(0.5, 2), alist(
    rgamma(1, 1, rate = 2, scale = a) > 0, rgamma(1, 1e-30, scale = a * Inf)
  ))
})
