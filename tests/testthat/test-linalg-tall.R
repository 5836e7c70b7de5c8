test_that("a tall matrix has R's own compact form", {
  skip_on_cran()
  for_each_backend(function(type) {
    m <- cbind(1, random_matrix(5000, 11))
    own <- cl_collect(qr(cl_array(m, type)))
    expected <- qr(m)
    expect_residual(own$qr, expected$qr, 5 * max(abs(expected$qr)), type)
    expect_residual(own$qraux, expected$qraux, 4, type)
  })
})

test_that("tall least squares is as accurate as Householder's, however ill-conditioned", {
  skip_on_cran()
  for_each_backend(function(type) {
    digits <- -log10(epsilon_for(type))
    for (share in c(0.2, 0.45, 0.55, 0.8, 0.97, 1.5)) {
      values <- 10^(-share * digits * (0:19) / 19)
      m <- in_type(random_rotation(4500, 20) %*% (values * random_rotation(20)), type)
      own <- qr(cl_array(m, type), tol = 0)
      q <- cl_collect(qr.Q(own))
      expect_residual(crossprod(q), diag(20), 4, type, share)
      expect_residual(q %*% cl_collect(qr.R(own)), m, 4 * max(abs(m)) + 0.5, type, share)
      y <- in_type(m %*% rep(1, 20), type)
      error <- function(b) max(abs(cl_collect(b) - 1))
      if (share < 1) expect_lte(error(qr.coef(own, y)), 20 * epsilon_for(type) / min(values))
    }
  })
})

test_that("a tall design with dependent columns has R's rank, pivots and coefficients", {
  skip_on_cran()
  type <- real_type()
  withr::local_seed(68)
  groups <- diag(6)[sample(6, 5000, TRUE), ]
  y <- random_matrix(5000, 1)
  for (m in list(
    cbind(1, groups, random_matrix(5000, 3)), cbind(groups, 0, random_matrix(5000, 3))
  )) {
    own <- qr(cl_array(m, type))
    expect_identical(unclass(own)[c("rank", "pivot")], unclass(qr(m))[c("rank", "pivot")])
    expect_residual(qr.coef(own, y), qr.coef(qr(m), y), 4, type)
  }
})
