test_that("medians and all nine types of quantile are R's", {
  probs <- c(0, 0.1, 0.25, NA, 0.5, 0.6, 0.99, 1)
  calls <- c(
    lapply(1:9, function(type) bquote(quantile(x, .(probs), na.rm = TRUE, type = .(type)) + 0)),
    expression(
      median(x), median(x, na.rm = TRUE), quantile(x), quantile(x, 2, TRUE), IQR(x, TRUE),
      quantile(x, 0.3, TRUE, FALSE), mean(x, 0.2, TRUE), mean(x, trim = 0.2), unclass(summary(x))
    )
  )
  for (x in list(
    c(5L, 1L, 4L), c(2.5, NA, -1, 7, 7, NaN, 0, 3, 9, -4, 1, 8), integer(), c(-Inf, 1, Inf, Inf)
  )) {
    expect_calls(calls, x = x, tolerance = 2^-52)
  }
  flags <- c(TRUE, NA, TRUE)
  expect_identical(summary(cl_array(flags)), summary(flags))
  m <- matrix(c(1L, NA, 3:6), 3)
  expect_identical(summary(cl_array(m)), summary(m))
  expect_identical(summary(cl_array(m), quantile.type = 1), summary(m, quantile.type = 1))
})

test_that("selection is exact whatever the data look like", {
  skip_without_fp64()
  skip_on_cran()
  withr::local_seed(18)
  n <- 2^18 + 77
  shapes <- list(
    rnorm(n), as.double(1:n), rep(1, n), rep_len(c(0, 1), n), replace(rexp(n), 1:2e5, NA),
    c(rep(0, n / 2), runif(n / 2), Inf), replace(rep(NA, n), c(5, 9), 1:2 + 0), sample(20L, n, TRUE)
  )
  calls <- expression(
    median(x, TRUE), quantile(x, c(0, 0.001, 0.5, 0.75, 1), TRUE), quantile(x, 0:50 / 50, TRUE)
  )
  for (x in shapes) expect_calls(calls, x = x)
  local_context()
  expect_identical(median(cl_seq(1, 4e6 + 1)), 2000001L)
  expect_lt(cl_memory()$peak, 16e6 / 2)
})
