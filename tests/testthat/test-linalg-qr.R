test_that("factors are R's, for tall, square and wide matrices", {
  shapes <- list(c(1, 1), c(41, 11), c(9, 9), c(5, 12))
  if (is_thorough()) shapes <- c(shapes, list(c(20011, 5), c(211, 139)))
  for_each_backend(function(type) {
    for (shape in shapes) {
      m <- random_matrix(shape[[1]], shape[[2]])
      factored <- qr(cl_array(m, type))
      q <- cl_collect(qr.Q(factored))
      size <- sqrt(shape[[1]])
      expect_residual(crossprod(q), diag(min(shape)), size, type, toString(shape))
      expect_residual(q %*% cl_collect(qr.R(factored)), m, size * max(m, 1), type, toString(shape))
      own <- cl_collect(factored)
      expect_identical(own[c("rank", "pivot")], qr(m)[c("rank", "pivot")])
      expect_equal(qr.X(own, ncol = shape[[2]]), m, tolerance = 50 * epsilon_for(type))
    }
  })
})

test_that("dependent columns move last, in R's order", {
  for_each_backend(function(type) {
    m <- matrix(sample(-9:9, 40 * 14, TRUE), 40)
    m[, c(1, 4, 9, 10)] <- cbind(0, m[, 2] + m[, 3], 4 * m[, 8], m[, 5] - m[, 7])
    cases <- list(m, m[1:6, ], m * 0)
    if (is_thorough()) {
      cases <- c(cases, list(matrix(sample(-9:9, 150 * 135, TRUE), 150)[, c(1:100, 1:135)]))
    }
    for (x in cases) {
      factored <- qr(cl_array(x, type))
      expect_identical(factored[c("rank", "pivot")], qr(x)[c("rank", "pivot")])
      y <- random_matrix(nrow(x), 2)
      expect_like_r(qr.coef(factored, y), qr.coef(qr(x), y) + 0, floor = 100 * epsilon_for(type))
    }
    expect_refusal(qr.solve(cl_array(m, type), 1:40), "numeric", "rank is 10")
  })
})

test_that("least squares stay accurate for ill-conditioned and badly scaled data", {
  skip_without_fp64()
  for_each_backend(types = "double", function(type) {
    # Longley's data, and the first two coefficients that NIST certifies, in the units of R's copy.
    x <- cbind(1, as.matrix(longley[1:6]))
    coefficients <- cl_collect(qr.solve(cl_array(x), longley$Employed))
    expect_like_r(unname(coefficients[1:2]), c(-3482.25863459582, 15.0618722713733e-3), 1e-10)
    scales <- 10^c(0, 200, -200, 0, 0, 0, 0)
    scaled <- qr.solve(cl_array(x %*% diag(scales)), longley$Employed)
    expect_like_r(cl_collect(scaled) * scales, unname(coefficients), 1e-9)
  })
})

test_that("what uses a factorisation has R's shapes and refusals", {
  m <- matrix(c(2, 1, 0, 1, 3, 5), 3, dimnames = list(c("a", "b", "c"), c("x", "y")))
  expect_algebra(m = m, v = c(p = 1, q = 2, r = 4), expression(
    qr.Q(qr(m), TRUE), qr.Q(qr(m), Dvec = 2:3), qr.R(qr(m)), qr.R(qr(m), TRUE), qr.R(qr(t(m))),
    qr.coef(qr(m), v), qr.coef(qr(m), m), qr.coef(qr(cl_collect(m)), v), qr.coef(qr(m), 1:2),
    qr.qy(qr(m), v), qr.qty(qr(m), m), qr.fitted(qr(m), v), qr.resid(qr(m), v), qr.solve(m, v),
    qr.solve(cl_collect(m), v), qr.solve(m[-1, ]), qr.solve(m), qr.solve(t(m), 1:2),
    solve(qr(m), v),
    qr.solve(qr(m), v), qr(m[-1, ])$qr, qr(m[-1, ])$qraux, qr(m * NA), qr(m[0, ])$rank, qr(v)$qr,
    qr.Q(qr(m[, 0])), solve(qr(m), 1:3), solve(qr(m[-1, ])), base::solve(qr(m), v),
    qr.X(qr(m[, c(1, 1, 2)]))
  ))
  expect_output(print(qr(cl_array(m))), "<cl_qr> .*3 x 2.* of rank 2")
})

test_that("a large square matrix has R's own compact form", {
  skip_on_cran()
  for_each_backend(function(type) {
    m <- in_type(random_matrix(600, 590) + 50 * diag(1, 600, 590), type)
    own <- cl_collect(qr(cl_array(m, type)))
    expect_residual(own$qr, qr(m)$qr, 600, type)
    expect_residual(own$qraux, qr(m)$qraux, 8, type)
  })
})

test_that("a small matrix is factored at scales where R's own routine overflows", {
  skip_without_fp64()
  x <- noise(c(40, 3))
  y <- noise(40)
  for (scale in c(2^1021, 2^-1030)) {
    expect_equal(cl_collect(qr.resid(qr(cl_array(x * scale)), y)), qr.resid(qr(x), y))
  }
  x[, 3] <- x[, 3] * 2^-1030
  expect_equal(cl_collect(svd(cl_array(x))$d), svd(x)$d)
})
