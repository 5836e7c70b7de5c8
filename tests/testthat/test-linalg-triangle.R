test_that("Cholesky factors and triangular solves have small residuals", {
  for_each_backend(function(type) {
    for (n in c(1, 37, if (is_thorough()) c(64, 128, 307))) {
      a <- as_float(crossprod(random_matrix(n + 3, n)))
      # Only the upper triangle counts.
      r <- chol(cl_array(replace(a, lower.tri(a), NaN), type))
      factor <- cl_collect(r)
      expect_identical(factor[lower.tri(a)], double(n * (n - 1) / 2))
      expect_residual(crossprod(factor), a, max(a) * sqrt(n), type, n)
      b <- random_matrix(n, 19)
      upper <- cl_array(replace(factor, lower.tri(a), NA), type)
      solutions <- lapply(cl_collect, X = list(
        backsolve(upper, b), forwardsolve(t(upper), b, transpose = TRUE),
        backsolve(upper, b, transpose = TRUE), forwardsolve(t(factor), cl_array(b, type))
      ))
      for (i in 1:4) {
        triangle <- if (i <= 2) factor else t(factor)
        size <- max(abs(triangle) %*% abs(solutions[[i]]))
        expect_residual(triangle %*% solutions[[i]], b, size, type, paste(n, i))
      }
      inverse <- cl_collect(chol2inv(r))
      expect_residual(a %*% inverse, diag(n), max(abs(a) %*% abs(inverse)), type, n)
    }
  })
})

test_that("divisors whose reciprocals are out of range give R's quotients", {
  withr::local_options(ropencl.blas = "portable")
  for (type in unique(c("float", real_type()))) {
    tiny <- if (type == "double") 2^-1030 else 2^-126
    for (divisor in c(3, 49, 1 / sqrt(tiny), Inf, if (type == "double") tiny)) {
      b <- as_float(c(1, 5, 49)) * min(divisor, 1)
      solved <- cl_collect(backsolve(cl_array(matrix(divisor), type), t(b)))
      expect_equal(c(solved), b / divisor, tolerance = 1e-7)
    }
  }
})

test_that("their shapes and refusals are R's", {
  m <- matrix(c(4, 1, 2, 10), 2, dimnames = list(r = c("a", "b"), c = c("x", "y")))
  expect_algebra(m = m, v = c(a = 1, b = 2, c = 3), one = 4, expression(
    chol(m), chol(one), chol(v), chol(m[0, 0]), chol2inv(m), chol2inv(m, 1), chol2inv(one),
    chol2inv(m, 3), backsolve(m, m), backsolve(m, v), backsolve(m, v, 1), backsolve(m, one),
    forwardsolve(m, v), backsolve(m, v, upper.tri = FALSE), backsolve(m, m[, 0])
  ))
})

test_that("a matrix that is not positive definite, or a singular triangle, is named", {
  for_each_backend(function(type) {
    expect_refusal(chol(cl_array(-diag(2), type)), "numeric", "order 1 ")
    for (bad in c(0, NA)) {
      expect_refusal(chol(cl_array(diag(replace(1:40, 35, bad)), type)), "numeric", "order 35 ")
    }
    expect_refusal(backsolve(cl_array(diag(1:0), type), 1:2), "numeric", "element 2")
    expect_refusal(chol2inv(cl_array(0, type)), "numeric", "element 1")
  })
})

test_that("a few columns of a large triangle, and very many of a small one, are solved for", {
  skip_on_cran()
  for_each_backend(function(type) {
    for (size in c(150, 1100)) {
      m <- in_type(random_matrix(size) / size + diag(size), type)
      b <- random_matrix(size, 3)
      for (flags in list(c(TRUE, FALSE), c(TRUE, TRUE), c(FALSE, FALSE))) {
        own <- backsolve(cl_array(m, type), b, upper.tri = flags[[1]], transpose = flags[[2]])
        expect_residual(own, backsolve(m, b, size, flags[[1]], flags[[2]]), 8, type)
      }
    }
    rows <- random_matrix(4100, 70)
    own <- cl_trsm(cl_buffer(m[1:70, 1:70], type), cl_buffer(rows, type), 4100, 70, side = "right")
    expect_residual(cl_read(own), c(t(backsolve(m, t(rows), 70, transpose = TRUE))), 8, type)
  })
})
