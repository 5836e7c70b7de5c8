test_that("singular values and vectors are R's, for each shape", {
  type <- real_type()
  withr::local_seed(63)
  for (shape in list(c(41, 5), c(5, 41), c(6, 5), c(7, 1))) {
    m <- random_matrix(shape[[1]], shape[[2]])
    parts <- lapply(svd(cl_array(m)), cl_collect)
    expect_residual(parts$d, svd(m)$d, 41, type)
    expect_residual(parts$u %*% (parts$d * t(parts$v)), m, 41, type)
    full <- svd(cl_array(m), nu = shape[[1]], nv = 0)
    expect_named(full, c("d", "u"))
    expect_residual(crossprod(full$u), diag(shape[[1]]), 7, type)
  }
  expect_refusal(svd(cl_array(c(1, NA, 3))), "numeric", "missing")
  expect_refusal(svd(cl_array(matrix(0, 0, 2))), "argument", "empty")
})

test_that("eigen() gives arrays with R's values", {
  m <- matrix(c(2, 1, 1, 3), 2)
  expect_algebra(m = m, expression(
    eigen(m)$values, eigen(m)$vectors, eigen(m * 1:2, TRUE, TRUE)$values, eigen(m * NA),
    eigen(m[1, ])
  ))
  expect_s4_class(eigen(cl_array(m))$vectors, "cl_array")
})

test_that("prcomp() gives R's own object", {
  tolerance <- 100 * epsilon_for(real_type())
  m <- as.matrix(USArrests)
  for (options in list(list(), list(scale. = TRUE, rank. = 2), list(FALSE, FALSE, tol = 0.1))) {
    expect_equal(
      do.call(prcomp, c(list(cl_array(m)), options)), do.call(prcomp, c(list(m), options)),
      tolerance = tolerance
    )
  }
  expect_refusal(prcomp(cl_array(cbind(1:3, 1)), scale. = TRUE), "numeric", "constant")
})
