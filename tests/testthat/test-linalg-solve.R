test_that("solutions have small residuals, and determinants are R's", {
  for_each_backend(function(type) {
    for (n in c(1, 2, 37, if (is_thorough()) c(64, 521))) {
      a <- random_matrix(n)
      b <- random_matrix(n, if (n == 37) 19 else 1)
      x <- cl_collect(solve(cl_array(a, type), b))
      expect_residual(a %*% x, b, max(abs(a) %*% abs(x)) * sqrt(n), type, n)
      expect_equal(
        determinant(cl_array(a, type)), determinant(a), tolerance = 300 * epsilon_for(type)
      )
    }
    swap <- matrix(c(0, 1, 1, 0), 2)
    expect_identical(cl_collect(solve(cl_array(swap, type))), swap)
    expect_identical(det(cl_array(swap, type)), -1)
  })
})

test_that("their shapes and refusals are R's", {
  m <- matrix(c(2, 1, 1, 3), 2, dimnames = list(r = c("a", "b"), c = c("x", "y")))
  expect_algebra(m = m, v = c(p = 1, q = 2), one = c(a = 2), expression(
    solve(m), solve(m, m), solve(m, v), solve(cl_collect(m), v), solve(one), solve(one, one),
    solve(v), solve(m, one), solve(m[0, 0]), solve(m, m[, 0]), det(m), det(m[0, 0]), det(v),
    det(m * 0), base::det(m), base::solve(m), det(m * c(NA, 1)), det(m[, 1, drop = FALSE]),
    determinant(-m[, 2:1], FALSE)$modulus[[1]]
  ))
  expect_identical(det(m), base::det(m))
  for (f in c(solve, qr.solve)) {
    expect_equal((function(a, b) f(a, b))(unname(m)), base::solve(unname(m)))
  }
})

test_that("a system is singular just where R finds it so", {
  hilbert <- function(n) 1 / outer(1:n, 1:n - 1, "+")
  for_each_backend(function(type) {
    limit <- if (type == "double") 11 else 5
    x <- cl_collect(solve(cl_array(hilbert(limit), type), rep(1, limit)))
    expect_residual(c(hilbert(limit) %*% x), rep(1, limit), sum(abs(x)), type)
    expect_refusal(solve(cl_array(hilbert(limit + 2), type)), "numeric", "condition number")
    expect_refusal(solve(cl_array(matrix(c(1, 2, 2, 4), 2), type)), "numeric", "U[2,2] = 0")
    for (bad in c(NA, Inf)) {
      expect_refusal(solve(cl_array(diag(c(1, bad)), type)), "numeric", "singular")
    }
    a <- random_matrix(20)
    expect_no_error(solve(cl_array(a, type), tol = rcond(a) * 0.99))
    expect_refusal(solve(cl_array(a, type), tol = rcond(a) * 1.01), "numeric", "condition number")
    expect_like_r(solve(cl_array(diag(2^c(0, -70)), type), tol = 0), diag(2^c(0, 70)))
  })
})

test_that("a small system takes one launch, and pivots", {
  real <- real_type()
  withr::local_seed(7)
  for (n in c(1, 2, 30, 61)) {
    a <- matrix(as_float(rnorm(n^2) / 9), n) + 4 * diag(n)[n:1, ]
    b <- as_float(rnorm(n))
    system <- lapply(list(a, b), cl_array, real)
    trace <- cl_trace(x <- solve(system[[1]], system[[2]]))
    if (real == "double") expect_identical(trace$name[trace$kind == "launch"], "batch_solve")
    expect_equal(cl_collect(x), solve(a, b), tolerance = if (real == "double") 1e-13 else 1e-5)
  }
})

test_that("systems are solved at the sizes where their panels change kernels", {
  skip_on_cran()
  for_each_backend(function(type) {
    for (size in c(65, 250, 1130)) {
      a <- in_type(random_matrix(size), type)
      b <- random_matrix(size, 5)
      x <- cl_collect(solve(cl_array(a, type), b, tol = 0))
      expect_residual(a %*% x, b, size * max(abs(x)), type, size)
      a[, size - 2] <- 0
      expect_refusal(solve(cl_array(a, type), b), "numeric", paste0("U[", size - 2, ","))
    }
  })
})
