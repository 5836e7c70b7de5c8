draws_here <- function() {
  array_types_here()
  if (is_thorough()) 2e5 else 500
}

# The chance of so poor a fit, in classes that each expect enough of the draws.
fit_of_counts <- function(draws, quantile, probability, ...) {
  edges <- unique(c(-1, quantile(1:19 / 20, ...)))
  edges <- edges[probability(edges, ...) < 0.98]
  expected <- diff(c(probability(edges, ...), 1))
  counts <- tabulate(findInterval(cl_collect(draws), edges, left.open = TRUE), length(edges))
  chisq.test(counts, p = expected)$p.value
}

test_that("Philox4x32-10 gives its published answers, through the header", {
  skip_without_device()
  philox <- cl_kernel(defines = list(real = "int", K = 1), "
    #include <ropencl/random.h>
    kernel void f(global uint4 *counter, uint2 key, real unused) {
      *counter = K * r_philox(*counter, key);
    }")
  words <- function(text) as.numeric(paste0("0x", strsplit(text, " ")[[1]]))
  answers <- list(
    c("0 0 0 0", "0 0", "6627e8d5 e169c58d bc57ac4c 9b00dbd8"),
    c(strrep("ffffffff ", 4), "ffffffff ffffffff", "408f276d 41c83b0e a20bc7c6 6d5451fd"),
    c(
      "243f6a88 85a308d3 13198a2e 03707344", "a4093822 299f31d0",
      "d16cfe09 94fdcceb 5001e420 24126ea1"
    )
  )
  for (row in answers) {
    expect_identical(philox(words(row[[1]]), words(row[[2]]), 0)$counter, words(row[[3]]))
  }
  # A uniform is the top bits of its half of a block, whatever the device.
  key <- withr::with_seed(1, cl_random_key())
  block <- philox(c(1, 0, key[[3]], 0), key[1:2], 0)$counter[c(1, 3)]
  units <- withr::with_seed(1, cl_runif(4, type = "float"))
  expect_identical(cl_collect(units)[3:4], (block %/% 2^9 + 0.5) / 2^23)
})

test_that("a draw depends on the seed and its position alone", {
  n <- draws_here()
  for (f in c(cl_runif, cl_rnorm, function(n) cl_rpois(n, 40))) {
    long <- withr::with_seed(1, f(n))
    reversed <- cl_collect(rev(long))
    expect_identical(cl_collect(withr::with_seed(1, f(5))), rev(reversed)[1:5])
    expect_identical(sum(long != long), 0L)
    expect_identical(cl_collect(long), rev(reversed))
    expect_false(identical(cl_collect(withr::with_seed(2, f(5))), rev(reversed)[1:5]))
  }
})

test_that("a pair of normals has the radius that its uniform gives", {
  n <- draws_here()
  units <- matrix(cl_collect(withr::with_seed(2, cl_runif(n))), 2)[1, ]
  pairs <- matrix(cl_collect(withr::with_seed(2, cl_rnorm(n))), 2)
  # A float's radius has more bits than its uniform.
  expect_like_r(colSums(pairs^2), -2 * log(units), 2e-15, if (has_doubles()) 0 else 2^-20 / units)
})

test_that("continuous draws fit their distributions", {
  n <- draws_here()
  withr::local_seed(22)
  cases <- list(
    list("unif", -2, 5), list("norm", 3, 2), list("exp", 4), list("gamma", 0.3, 2),
    list("gamma", 1),
    list("gamma", 500), list("beta", 0.5, 2), list("beta", 30, 4), list("beta", 2, 3, 5)
  )
  for (type in setdiff(array_types_here(), c("logical", "integer"))) {
    for (case in cases) {
      draws <- do.call(paste0("cl_r", case[[1]]), c(n, case[-1], type = type))
      fit <- suppressWarnings(
        do.call(ks.test, c(list(cl_collect(draws), paste0("p", case[[1]])), case[-1]))
      )
      expect_identical(cl_type(draws), type)
      expect_gt(fit$p.value, 1e-3, label = paste(type, toString(case)))
    }
  }
})

test_that("counts fit theirs", {
  n <- draws_here()
  withr::local_seed(23)
  for (lambda in c(0.4, 9.9, 10, 75, 1e5)) {
    expect_gt(fit_of_counts(cl_rpois(n, lambda), qpois, ppois, lambda), 1e-3, label = lambda)
  }
  for (case in list(c(1, 0.5), c(30, 0.2), c(21, 0.5), c(400, 0.9), c(1e5, 0.01))) {
    draws <- cl_rbinom(n, case[[1]], case[[2]])
    expect_identical(cl_type(draws), "integer")
    expect_gt(
      fit_of_counts(draws, qbinom, pbinom, case[[1]], case[[2]]), 1e-3, label = toString(case)
    )
  }
})

test_that("draws are uncorrelated, within a call and between calls", {
  n <- draws_here()
  withr::local_seed(24)
  a <- cl_collect(cl_rnorm(n))
  b <- cl_collect(cl_rnorm(n))
  pairs <- matrix(a, 2)
  correlations <- c(
    cor(a, b), cor(a[-1], a[-n]), cor(a[-1], b[-n]), cor(pairs[1, ]^2, pairs[2, ]^2) / sqrt(2)
  )
  expect_lt(max(abs(correlations)) * sqrt(n), 3.5)
})

test_that("parameters recycle, may be arrays, and have R's edges", {
  array_types_here()
  same <- function(name, ...) {
    given <- expand.grid(...)
    expected <- suppressWarnings(do.call(paste0("r", name), c(nrow(given), unname(given))))
    actual <- cl_collect(
      do.call(paste0("cl_r", name), c(nrow(given), lapply(unname(given), cl_array)))
    )
    again <- function() suppressWarnings(do.call(paste0("r", name), c(nrow(given), unname(given))))
    fixed <- rowSums(replicate(30, again()) != expected) == 0
    expect_identical(is.na(actual), is.na(expected), info = name)
    expect_equal(actual[which(fixed)], expected[which(fixed)], info = name)
  }
  edges <- c(NA, -1, 0, 2, Inf)
  for (name in c("unif", "norm", "gamma", "beta")) same(name, edges, edges)
  same("exp", edges)
  same("pois", c(NA, -1, 0, Inf))
  same("binom", c(NA, -1, 0, 2.5, 3), c(NA, -1, 0, 1, 2))
  expect_identical(cl_collect(cl_rnorm(c(9, 9, 9), 1:2, 0)), c(1, 2, 1))
  expect_identical(cl_collect(cl_runif(2, 1, 0)), c(NaN, NaN))
  expect_refusal(cl_rnorm(-1), "argument", "`n`")
  expect_refusal(cl_rgamma(1, 1, rate = 2, scale = 2), "argument", "not both")
})

test_that("an estimate of pi takes no array", {
  n <- 50 * draws_here()
  local_context()
  withr::local_seed(25)
  expect_lt(abs(4 * mean(cl_runif(n)^2 + cl_runif(n)^2 < 1) - pi), 4 * 1.65 / sqrt(n))
  expect_lt(cl_memory()$peak, 1e5)
})

test_that("math.h gives a user's kernel R's arithmetic", {
  skip_without_device()
  kernel <- cl_kernel(options = "-Werror", "
    #include <ropencl/math.h>
    #include <ropencl/random.h>
    kernel void f(global int *n, global float *x) {
      n[0] = r_add_int(n[0], 1);
      n[1] = r_modulo_int(n[1], 3);
      n[2] = r_is_na_float(x[0]) + 2 * r_is_nan_float(x[0]);
      x[0] = r_pow_float(x[0], 0);
      x[1] = r_float_of_int(n[0]);
    }")
  event <- kernel(c(.Machine$integer.max, -5L, 0L), c(NA, 0), .global = 1)
  expect_same(list(event$n, event$x), list(c(NA, 1L, 1L), c(1, NA)))
})

test_that("extreme parameters give R's limits, and no NaN", {
  type <- real_type()
  withr::local_seed(5)
  tiny <- if (type == "double") 3e-308 else 2e-38
  huge <- if (type == "double") 1e308 else 3e38
  # The smaller shape leaves 1 with a chance of a / (a + b).
  ends <- cl_collect(cl_rbeta(4000, tiny, 3 * tiny, type = type))
  expect_setequal(ends, 0:1)
  expect_lt(abs(mean(ends) - 0.25), 0.03)
  expect_equal(cl_collect(cl_rbeta(9, huge, huge, type = type)), rep(0.5, 9), tolerance = 1e-6)
  for (scale in list(Inf, c(Inf, Inf))) {
    expect_identical(cl_collect(cl_rgamma(2, c(tiny, 0), scale = scale, type = type)), c(Inf, 0))
  }
  for (mean in list(-Inf, c(-Inf, -Inf))) {
    expect_identical(cl_collect(cl_rnorm(50, mean, huge, type = type)), rep(-Inf, 50))
  }
  rates <- c(-Inf, Inf, 0, -1)
  expect_identical(cl_collect(cl_rexp(4, rates, type = type)), suppressWarnings(rexp(4, rates)))
})

test_that("beta draws with both shapes below the range of their logarithms keep their odds", {
  skip_without_fp64()
  withr::local_seed(6)
  ends <- cl_collect(cl_rbeta(4000, 1e-310, 3e-310))
  expect_setequal(ends, 0:1)
  expect_lt(abs(mean(ends) - 0.25), 0.03)
})
