test_that("covariances and correlations are R's, for each method and use", {
  x <- cbind(a = c(1, NA, 3, 3, 7, 2), b = 1, c = c(1, 2, 5, 2, NaN, 0), d = c(4, 1, 2, 8, 6, 6))
  y <- cbind(p = c(2, 9, 4, NA, 1, 1), q = 6:1)
  plain <- expression(cov(x), cor(x), cor(x, y), cov(y[, 2], x), cor(x[, 1], y[, 1]))
  calls <- lapply(c("everything", "all", "complete", "na.or", "pairwise"), function(use) {
    lapply(c("pearson", if (is_thorough()) "spearman"), function(method) {
      lapply(plain, function(call) {
        as.call(c(as.list(call), use = use, method = method))
      })
    })
  })
  expect_algebra(unlist(calls), x = x, y = y)
  expect_algebra(x = x, y = y, expression(
    cor(y, use = "pairwise", method = "spearman"), cov(y, method = "spearman"),
    var(x), var(x, na.rm = TRUE), var(y[, 2], x[, 4]), cor(cl_collect(x), y),
    cor(x[1, , drop = FALSE]),
    cor(x[0, ]), cor(x[, 0]), cor(x[0, ], use = "p"), cor(x[2, , drop = FALSE], use = "c"),
    cor(y[, 2]),
    cor(x, y[-1, ]), cor(x[, c(2, 4)], use = "p"), cor(x, use = "none"), cor(x[, 4] * Inf, y[, 2])
  ))
})

test_that("pairwise moments of one complete matrix are R's, and symmetric to the bit", {
  withr::local_seed(65)
  x <- cbind(random_matrix(40, 19), 1)
  expect_algebra(x = x, expression(
    cor(x, use = "p"), cov(x, use = "p"), cor(x, use = "p", method = "spearman")
  ))
  found <- cl_collect(cor(cl_array(x[, -20]), use = "p"))
  expect_identical(found, t(found))
})

test_that("large means and sizes cost no accuracy", {
  withr::local_seed(64)
  m <- matrix(sample(0:50, 67 * 19, TRUE), 67)
  gaps <- replace(m, sample(length(m), 100), NA)
  for (type in unique(c(real_type(), if (is_thorough()) "float"))) {
    shift <- 2^-6 / epsilon_for(type)
    expect_residual(cov(cl_array(m + shift, type)), cov(m), 250, type)
    expect_residual(cor(cl_array(m + shift, type)), cor(m), 1, type)
    expect_residual(cor(cl_array(gaps + shift, type), use = "p"), cor(gaps, use = "p"), 1, type)
    size <- if (type == "double") 2^600 else 2^80
    expect_residual(cor(cl_array(m * size, type), m / size), cor(m), 1, type)
  }
  if (has_doubles()) expect_like_r(scale(cl_array(m * 2^80, "float")), scale(m), floor = 1e-6)
  expect_like_r(scale(cl_array(m + 2^20, "float")), scale(m), floor = 1e-6)
})

test_that("scale() is R's, with what it records", {
  x <- cbind(a = c(1, NA, 3), b = 1, c = c(1, 2, 5))
  expect_algebra(x = x, v = c(p = 1, q = 2), expression(
    scale(x), scale(x, FALSE), scale(x, TRUE, FALSE), scale(x, 1:3, 3:1), scale(v), scale(x, v)
  ))
  expect_equal(cl_collect(scale(cl_array(x))), scale(x), tolerance = 8 * epsilon_for(real_type()))
})

test_that("moments of very large values are R's", {
  skip_without_fp64()
  x <- cbind(rep(c(1e307, 2e307), 20), 1:40 %% 2, rep(c(-1e154, 1e154), each = 20))
  gappy <- replace(x, 1, NA)
  expect_calls(x = x, gappy = gappy, tolerance = 1e-9, expression(
    cov(x)[-c(3, 7)], cor(x[, 1], x[, 2]), cov(gappy, use = "pairwise")[c(1, 2, 5, 9)],
    cov(gappy)[c(1, 5, 9)], attr(scale(x), "scaled:center")
  ))
})

test_that("Kendall's correlation is R's, with ties, NA and infinite values", {
  m <- cbind(a = c(2, 1, 4, 0, Inf, Inf), b = c(1, 3, 3, 9, 2, -1), c = c(5, NA, 2, 2, 0, 7))
  expect_algebra(m = m, expression(
    cor(m, method = "kendall"), cov(m, method = "kendall"), cor(m[, 1], m[, 2], method = "k"),
    cor(m, m[, 2:3], "pairwise", "kendall"), cor(m, use = "complete", method = "kendall"),
    cor(m[, 2], m[, 2] * 0, method = "kendall"), cov(m, use = "pairwise", method = "kendall"),
    cor(unname(m)[1, , drop = FALSE], method = "kendall")
  ))
  skip_on_cran()
  withr::local_seed(8)
  expect_algebra(x = round(stats::rnorm(4500), 1), expression(cor(x, rev(x) + x, method = "k")))
})
