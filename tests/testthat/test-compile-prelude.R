test_that("draws fit their distributions, and follow the seed", {
  array_types_here()
  n <- if (is_thorough()) 20000 else 200
  weights <- c(1, 0, 3)
  draw <- function(n) {
    cl_collect(cl_replicate(n, c(
      runif(1), runif(1, 2, 4), rnorm(1), rnorm(1, 5, 2), rexp(1, 3), rgamma(1, 0.7, 2),
      rbeta(1, 2, 3),
      sum(rnorm(4)), rpois(1, 3), rbinom(1, 5, 0.5), sample.int(6, 1),
      sample(c(7, 8, 9), 1, prob = weights)
    )))
  }
  draws <- withr::with_seed(82, draw(n))
  expect_identical(withr::with_seed(82, draw(7)), draws[, 1:7])
  units <- rbind(
    draws[1, ], punif(draws[2, ], 2, 4), pnorm(draws[3, ]), pnorm(draws[4, ], 5, 2),
    pexp(draws[5, ], 3),
    pgamma(draws[6, ], 0.7, 2), pbeta(draws[7, ], 2, 3), pnorm(draws[8, ], 0, 2)
  )
  for (k in 1:8) expect_gt(suppressWarnings(ks.test(units[k, ], "punif"))$p.value, 1e-4)
  expect_lt(max(abs(cor(t(draws)) - diag(12))), 4.5 / sqrt(n))
  expect_lt(max(abs(rowMeans(draws[9:12, ]) - c(3, 2.5, 3.5, 8.5))), 8 / sqrt(n))
  expect_setequal(draws[11, ], 1:6)
  expect_setequal(draws[12, ], c(7, 9))
})

test_that("a drawn vector reads the same twice, and a bootstrap has its known spread", {
  array_types_here()
  withr::local_seed(83)
  data <- as.vector(precip)
  n <- if (is_thorough()) 20000 else 50
  runs <- cl_replicate(n, {
    drawn <- sample(data, replace = TRUE)
    list(mean = mean(drawn), zero = max(abs(drawn - drawn)))
  })
  expect_identical(max(runs$zero), 0)
  expect_lt(abs(sd(runs$mean) / sqrt(var(data) * 69 / 70^2) - 1), 3 / sqrt(n))
  expect_identical(count_builds(lazy <- cl_replicate(1e12, runif(1) < 0.5)), 0)
  expect_type(lazy[[1e12 %% 2^24]], "logical")
})

test_that("a matrix is taken by its rows or columns where R does so", {
  array_types_here()
  m <- matrix(c(1, 4, 9, 2, 7, 20), 3)
  by_rows <- list(
    function(k) sum(head(m, 2)) + k, function(k) sum(tail(m, 2)) + k,
    function(k) sum(diff(m * k)), function(k) sum(var(m)) + k
  )
  for (f in by_rows) expect_compiles(f, 2)
  expect_compiles(function(k) c(sd(m * k), var(m[, 2]), sum(diff(as.vector(m)))), c(1, 2))
})

test_that("conversions drop names and dimensions", {
  m <- matrix(c(1, 4, 9, 2, 7, 20), 3)
  v <- c(a = 1.5, b = 2.5)
  expect_compiles(function(k) k + c(NROW(as.vector(m)), NROW(as.integer(m)), NROW(m)), 1:2)
  expect_compiles(function(k) c(as.integer(v * k), as.logical(v), as.vector(v), v), c(1, 2))
})

test_that("seq() rounds its length up, and stops at a step that leads away from its end", {
  expect_compiles(function(n) sum(seq(0, 2, length.out = n)), c(0.5, 2.5, 3))
  expect_compiles(function(k) seq(to = k, by = 2, length.out = 2.5), c(1, 7))
  f <- function(to) sum(seq(2, to, by = 2))
  expect_compiles(f, c(2, 7))
  expect_error(f(1), "wrong sign", class = "simpleError")
  expect_stops(cl_function(f)(c(4, 1)), 2L, "wrong sign")
})

test_that("na.rm drops only missing values, and seq() needs finite ends", {
  expect_compiles(function(x, y) var(c(x, y, NA, 3), na.rm = TRUE), c(Inf, -Inf, 1, NA), c(1, Inf))
  spaced <- cl_function(function(x) sum(seq(1, x, length.out = 4)))
  for (bad in c(NA, Inf)) expect_stops(spaced(c(4, bad)), 2L, "finite")
})

test_that("counts may be fractional, and are checked, as R's are", {
  t <- c(1, 4, 9, 16, 25)
  expect_cases(a = c(0, 0.5, 1, 1.5, 2.5, 4.5, 7, -0.5, -1, -1.5, -7, NA), alist(
    digest(rep(c(1, 2), a)), digest(rep.int(t, a)), digest(head(t, a)), digest(tail(t, a)),
    digest(tail(1:5, a)), digest(numeric(a)), digest(logical(a)),
    digest(seq_len(a)), digest(1:a), digest(a:2), digest(rnorm(a) * 0)
  ))
  expect_cases(a = c(0L, 2L, -2L, NA, .Machine$integer.max), alist(
    digest(head(t, a)), digest(tail(t, a)), digest(diff(t, a))
  ))
  expect_compiles(function(a) c(rep(c(a, 2), 1.5), tail(t, 2.5), tail(t, -3.5)), 1)
  # R 4.6 subtracts vectors of two lengths for a fractional lag. Earlier versions cut it, as we do.
  expect_cases(a = c(0, 0.5, 1, 7, -0.5, -1, -1.5, -7, NA), alist(digest(diff(t, a))))
  lagged <- function(a) c(sum(diff(t, a) * 2), diff(t, 2.5))
  lags <- c(1.5, 2.5, 4.5)
  expected <- cbind(vapply(trunc(lags), function(a) sum(diff(t, a) * 2), 0), 8, 12, 16)
  expect_identical(cl_function(lagged)(lags), expected)
})

test_that("what takes one value notices a length that is known only when running", {
  v <- c(2, 3, 1)
  expect_cases(a = 0:2, alist(
    isTRUE(v[seq_len(a)] > 0), isFALSE(v[seq_len(a)] < 0), isTRUE(v > a), v[[v[seq_len(a)]]],
    length(sample.int(5, v[seq_len(a)], TRUE)), mean(c(a, NA), na.rm = 1),
    var(c(a, NA, 7), na.rm = 1),
    {
      v[[v[seq_len(a)]]] <- 9
      sum(v)
    },
    {
      v[c(1, v[a + 2])] <- c(7, 8)
      sum(v)
    }
  ))
})
