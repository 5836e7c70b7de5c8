expect_filter <- function(x, ..., roundings = 32) {
  expected <- c(stats::filter(x, ...))
  dim(expected) <- dim(x)
  expect_signal(
    cl_filter(cl_array(x), ...), expected, roundings,
    deparse1(list(dim(x) %||% length(x), ...), nlines = 2)
  )
}

test_that("a convolution is R's, on each side, around a circle and for each column", {
  array_types_here()
  for (x in list(noise(7), noise(c(700, 3)))) {
    for (taps in list(2, noise(4), noise(7))) {
      for (sides in 1:2) {
        expect_filter(x, taps, sides = sides)
        expect_filter(x, taps, sides = sides, circular = TRUE)
      }
    }
  }
})

test_that("long filters are R's, by transform or directly", {
  skip_on_cran()
  array_types_here()
  x <- noise(c(21000, 2))
  longest <- longest_direct(cl_array(1))
  expect_filter(x, noise(longest))
  expect_false("fourier" %in% launches_of(cl_compute(cl_filter(x, noise(longest)))))
  expect_true("fourier" %in% launches_of(expect_filter(x, noise(longest + 1))))
  expect_filter(x[, 1], noise(3000), sides = 1, circular = TRUE)
  expect_filter(x[1:900, 1], noise(900))
  x[, 2] <- x[, 2] * 2^60
  expect_signal(cl_filter(x, noise(700))[, 1], c(stats::filter(x[, 1], noise(700))), 32)
})

test_that("a long filter keeps exact zeros, and the digits of small sums beside large ones", {
  skip_on_cran()
  array_types_here()
  x <- c(numeric(3000), 1e10, rep(1e-10, 2000), numeric(3000))
  expect_like_r(
    cl_filter(x, rep(1, 700)), c(stats::filter(x, rep(1, 700))), 1e3 * epsilon_for(real_type())
  )
})

test_that("kernapply() is R's, also for complex numbers and matrices", {
  skip_on_cran()
  array_types_here()
  k <- stats::kernel("daniell", c(1, 2))
  for (x in list(noise(20), noise(20, TRUE), cbind(noise(20), c(NA, 2:20)))) {
    for (circular in c(FALSE, TRUE)) {
      found <- eval(bquote(kernapply(.(cl_array(x)), .(k), .(circular))), globalenv())
      expect_signal(found, kernapply(x, k, circular))
    }
  }
})

test_that("a missing or infinite value reaches only the windows that hold it", {
  array_types_here()
  for (n_taps in c(5, if (is_thorough()) 600)) {
    x <- noise(c(n_taps * 12, 2))
    x[n_taps * c(2, 4, 6, 8, 8.4, 15)] <- c(NA, NaN, Inf, Inf, -Inf, NA)
    taps <- abs(noise(n_taps)) + 1
    expect_filter(x, taps)
    expect_identical(
      is.nan(cl_collect(cl_filter(x, taps))), is.nan(matrix(stats::filter(x, taps), ncol = 2))
    )
  }
})

test_that("a recursion is R's, for each order and start", {
  array_types_here()
  for (order in c(1, 3, if (is_thorough()) c(16, 17, 70))) {
    coefficients <- noise(order) / order / 2
    for (x in list(noise(2), noise(c(700, 3)), if (is_thorough()) noise(70001) else 1)) {
      expect_filter(x, coefficients, "recursive")
      expect_filter(x, coefficients, "r", init = matrix(noise(order * NCOL(x)), order))
    }
  }
  expect_filter(noise(c(5, 300)), 0.5, "recursive")
  expect_signal(cl_filter(matrix(0, 2, 2), 0.5, "recursive", init = 8), matrix(c(4, 2), 2, 2))
})

test_that("a recursion keeps its digits with unit roots, and passes on what is not finite", {
  skip_on_cran()
  skip_without_fp64()
  x <- noise(2e5) / 3
  # Each of these sums is in long doubles.
  exact <- cumsum(cumsum(x))
  error <- function(y) max(abs(y - exact))
  expect_lt(
    error(cl_filter(x, c(2, -1), "recursive")), 4 * error(stats::filter(x, c(2, -1), "recursive"))
  )
  for (odd in c(NA, NaN, Inf)) {
    for (coefficients in list(0.5, -0.5, c(0.5, -0.25), c(0.5, 0.25))) {
      expect_filter(
        cbind(replace(x[1:9000], 1000, odd), 1, deparse.level = 0), coefficients, "recursive"
      )
    }
  }
  expect_filter(c(numeric(9000), 1:5), 3, "recursive")
  expect_filter(rep(1, 9000), 3, "recursive")
})

test_that("cl_filter() takes R's series, keeps floats, and refuses what R does", {
  array_types_here()
  expect_signal(
    cl_filter(datasets::presidents, c(1, 1)), c(stats::filter(datasets::presidents, c(1, 1)))
  )
  expect_signal(cl_filter(1:4, cl_array(1:2), sides = 1), c(NA, 4, 7, 10))
  expect_identical(cl_type(cl_filter(cl_array(1:4, "float"), 0.5, "recursive")), "float")
  x <- cl_array(1:4)
  expect_refusal(cl_filter(x, c(1, NA)), "argument", "`filter`", "missing")
  expect_refusal(cl_filter(x, 1:5), "argument", "5 coefficients", "4 values")
  expect_refusal(cl_filter(x, 1, sides = 3), "argument", "`sides`")
  expect_refusal(cl_filter(x, 1, "moving"), "argument", "`method`")
  expect_refusal(cl_filter(x, 1:2, "recursive", init = 1), "argument", "`init`")
  expect_refusal(cl_filter(x[0], 1), "argument", "`x`", "empty")
  expect_refusal(cl_filter(x * 1i, 1), "argument", "`x`", "complex")
  expect_refusal(cl_filter("a", 1), "argument", "`x`")
  expect_refusal(cl_filter(x, numeric(1025), "recursive"), "unsupported", "1024")
})

test_that("convolve() is R's, in each type", {
  array_types_here()
  pairs <- list(list(noise(60), noise(5)), list(noise(6) + 4, noise(6)^2))
  if (is_thorough()) {
    pairs <- c(pairs, some_of(share = 1 / 2, list(
      list(noise(3), noise(50)), list(1:9, 2), list(2, 3), list(noise(6, TRUE), noise(6)),
      list(1:6, noise(6, TRUE)),
      list(noise(c(3, 2)) + 4, noise(c(3, 2))^2), list(c(a = 1, b = 2), 3:4),
      list(1:3, c(a = 1, b = 2)),
      list(c(TRUE, FALSE), 1:2)
    )))
  }
  for (pair in pairs) {
    for (type in c("open", "filter", if (length(pair[[1]]) == length(pair[[2]])) "circular")) {
      for (conj in c(TRUE, FALSE)) {
        found <- convolve(cl_array(pair[[1]]), pair[[2]], conj, type)
        expect_signal(
          cl_array(found), convolve(pair[[1]], pair[[2]], conj, type), 64,
          c(lengths(pair), type, conj), convolve(pair[[1]], pair[[2]], conj, "open")
        )
      }
    }
  }
  expect_true(all(is.na(convolve(cl_array(c(1:59, NA)), 1:5, type = "open"))))
  expect_signal(
    convolve(cl_array(noise(c(6, 2))), 1:6), apply(noise(c(6, 2)), 2, convolve, 1:6), 64
  )
  expect_refusal(convolve(cl_array(1:3), 1:2), "argument", "`y`")
})

test_that("gradients go through filters and convolutions", {
  skip_on_cran()
  skip_without_fp64()
  y <- noise(c(150, 2))
  gaps <- replace(y, c(40, 270), NA)
  expect_gradients(x = noise(6) / 4, y = y, second = TRUE, expression(
    cl_filter(y * x[1], x[2:5])^2, cl_filter(y + x[6], x[1:2], "recursive", init = x[3:4])^2
  ))
  calls <- expression(
    cl_filter(gaps + x[1], x[2:4], sides = 1), cl_filter(y * x[1], x[2:5], circular = TRUE),
    cl_filter(gaps * x[1], x[2:3], "recursive"), cl_filter(long * x[1], x[2] * sin(x[3] + 1:1500)),
    convolve(x, x^2), kernapply(x, kernel("daniell", 1)), convolve(y[, 1] * x[1], x, type = "open"),
    convolve(x, x[1:3], conj = FALSE, type = "filter")
  )
  expect_gradients(x = noise(6) / 4, y = y, gaps = gaps, long = noise(2000), some_of(calls, 1 / 2))
})

test_that("an ARMA model is fitted as arima() fits it", {
  skip_on_cran()
  skip_without_fp64()
  withr::local_seed(8)
  series <- c(stats::arima.sim(list(ar = 0.6, ma = 0.3), 2000))
  model <- cl_objective(y = cl_array(series), function(p, y) {
    log(mean(cl_filter(cl_filter(y, c(1, -p[1]), sides = 1)[-1], -p[2], "recursive")^2))
  })
  fit <- stats::optim(c(0, 0), model$fn, model$gr, method = "L-BFGS-B", lower = -0.9, upper = 0.9)
  expected <- stats::arima(series, c(1, 0, 1), include.mean = FALSE, method = "CSS")
  expect_equal(fit$par, unname(expected$coef), tolerance = 1e-3)
})
