test_that("chol(pivot = TRUE) has R's factor, pivots and rank", {
  for_each_backend(function(type) {
    size <- if (is_thorough()) 300 else 7
    m <- in_type(crossprod(random_matrix(2 * size, size)), type)
    dimnames(m) <- rep(list(paste0("v", seq_len(size))), 2)
    m[lower.tri(m)] <- NA
    own <- chol(cl_array(m, type), pivot = TRUE)
    expected <- chol(m, pivot = TRUE)
    expect_s4_class(own, "cl_array")
    expect_identical(
      attributes(cl_collect(own))[c("pivot", "rank")], attributes(expected)[c("pivot", "rank")]
    )
    expect_residual(c(own), c(expected), size, type)
    expect_identical(dimnames(own), dimnames(expected))
  })
})

test_that("a matrix of low rank warns, and ties go as in LAPACK", {
  type <- real_type()
  # No step rounds, so the ties are exact in either precision.
  x <- cbind(c(1, 0, 0, 1, 0), c(0, 1, 1, 0, 0), c(1, 1, 1, 1, 0), diag(2, 5)[, c(5, 5)])
  m <- crossprod(x)
  expected <- suppressWarnings(chol(m, pivot = TRUE, tol = 1e-4))
  expect_warning(
    own <- chol(cl_array(m, type), pivot = TRUE, tol = 1e-4), class = "ropencl_numeric_warning"
  )
  expect_identical(attr(own, "rank"), 3L)
  expect_identical(attr(own, "pivot"), attr(expected, "pivot"))
  pivot <- attr(own, "pivot")
  expect_residual(crossprod(cl_collect(own)), m[pivot, pivot], 8, type)
  expect_identical(attr(suppressWarnings(chol(cl_array(-diag(2)), pivot = TRUE)), "rank"), 0L)
  expect_refusal(chol(cl_array(m * NA), pivot = TRUE), "numeric", "missing")
})

test_that("the factor with pivots has a derivative", {
  skip_on_cran()
  skip_without_fp64()
  withr::local_seed(66)
  expect_gradients(expression(c(chol(crossprod(matrix(x, 4)), pivot = TRUE))), stats::rnorm(12))
})
