# Expects R's own objects from each call, with nothing but their results downloaded.
expect_objects <- function(calls, ...) {
  array_types_here()
  values <- list(...)
  caller <- parent.frame()
  for (call in calls) {
    trace <- cl_trace(actual <- eval(call, lapply(values, cl_array), caller))
    expect_equal(
      actual, eval(call, values, caller), tolerance = if (has_doubles()) 1e-10 else 1e-4,
      info = deparse1(call)
    )
    expect_false("fallback" %in% trace$kind, info = deparse1(call))
  }
}

test_that("acf(), ccf() and pacf() give R's objects", {
  monthly <- stats::ts(rep(1, 100), frequency = 12)
  x <- cumsum(noise(2500)) / 8 + 100
  m <- matrix(noise(300), 100, dimnames = list(NULL, c("a", "b", "c")))
  expect_objects(x = x, y = noise(2400), m = m, gaps = replace(m, c(3, 50:60, 120), NA), expression(
    acf(x, plot = FALSE), acf(m, 5, "cov", FALSE, demean = FALSE), acf(unname(m), plot = FALSE),
    acf(gaps, plot = FALSE, na.action = na.pass), acf(m[, 1] * monthly, plot = FALSE),
    acf(x, 300, plot = FALSE),
    acf(x[1], plot = FALSE), acf(x[1:4], 99, plot = FALSE),
    acf(m[, 1, drop = FALSE], 0, plot = FALSE),
    ccf(x, y, plot = FALSE), ccf(y, 1:9, 3, "covariance", FALSE),
    ccf(m[, 1] * monthly, m[, 2] * monthly, plot = FALSE),
    pacf(y, plot = FALSE), acf(m[, 1] * monthly, 4, "partial", FALSE)
  ))
})

test_that("many lags are found by transform", {
  skip_on_cran()
  expect_objects(m = noise(c(1500, 2)), expression(acf(m, 1400, plot = FALSE)))
  expect_true("fourier" %in% launches_of(acf(cl_array(noise(1500)), 1400, plot = FALSE)))
})

test_that("a correlogram is plotted, and what has no device form is R's", {
  skip_without_fp64()
  withr::local_pdf(NULL)
  values <- c(NA, noise(30))
  x <- cl_array(values)
  expect_invisible(acf(x[-1], main = "Noise"))
  expect_equal(graphics::par("usr")[[2]], 14 * 1.04)
  expect_equal(acf(x, plot = FALSE, na.action = na.omit)$acf, acf(values[-1], plot = FALSE)$acf)
  expect_refusal(acf(x), "argument", "missing values")
  expect_refusal(acf(x[-1], -1), "argument", "`lag.max`")
  expect_error(acf(x[0]), class = "ropencl_error")
  expect_refusal(
    cl_grad(function(p) acf(p, plot = FALSE)$acf[2])(values[-1]), "unsupported", "no derivative"
  )
})

test_that("density() gives R's object", {
  x <- c(noise(500), noise(300) + 5)
  w <- (1:800) / sum(1:800)
  expect_objects(x = x, odd = c(x, NA, Inf), w = w, k = c(2L, 2L, 2L, 2L, 9L), expression(
    density(x), density(x, "nrd", 2, "epanechnikov", n = 100),
    density(x, 0.1, from = 1, to = 2, n = 1000),
    density(odd, na.rm = TRUE), density(x, 0.3, weights = w, cut = 1), density(k),
    density(k * 0L, window = "cosine")
  ))
  expect_equal(density(cl_array(x), "SJ")$y, density(x, "SJ")$y, tolerance = 1e-6)
  expect_refusal(density(cl_array(c(x, NA))), "argument", "missing values")
  expect_refusal(density(cl_array(x), -1), "argument", "`bw`")
  expect_error(density(cl_array(x), kernel = "none"), class = "ropencl_error")
})
