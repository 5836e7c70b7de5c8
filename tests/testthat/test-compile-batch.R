test_that("any other function is compiled, and its results keep their shape", {
  array_types_here()
  withr::local_seed(70)
  x <- random_stack(4, 3, 5)
  dimnames(x) <- list(NULL, c("a", "b", "c"), NULL)
  y <- random_stack(4, 1, 5)
  fit <- function(x, y, ridge) {
    gram <- crossprod(x) + ridge
    b <- solve(gram, crossprod(x, y))
    list(
      b = b, residuals = drop(y - x %*% b), gram = gram, trace = sum(diag(gram)),
      one = gram[1, 1, drop = FALSE]
    )
  }
  own <- cl_batch(fit, cl_array(x), y, ridge = diag(3))
  Map(expect_residual, own, batch_in_r(fit, x, y, ridge = diag(3)), 40, real_type())
  expect_named(own, c("b", "residuals", "gram", "trace", "one"))
})

test_that("compiled code has symmetric eigen()", {
  skip_on_cran()
  array_types_here()
  withr::local_seed(71)
  x <- batch_in_r(crossprod, random_stack(6, 4, 3))
  root <- function(m) {
    parts <- eigen(m)
    parts$vectors %*% (sqrt(parts$values) * t(parts$vectors))
  }
  expect_residual(cl_batch(root, x), batch_in_r(root, x), 40, real_type())
  x[1, 2, 2] <- 9
  expect_equal(expect_refusal(cl_batch(root, x), "runtime", "symmetric")$element, 2)
})

test_that("results are R values unless an argument is an array, and keep their names", {
  array_types_here()
  x <- array(c(2, 0, 0, 4), c(2, 2, 2), list(c("a", "b"), c("p", "q"), c("first", "second")))
  expect_equal(cl_batch("det", x), c(first = 8, second = 8), tolerance = 1e-6)
  expect_identical(cl_batch(solve, x, 1:2), matrix(0.5, 2, 2, dimnames = dimnames(x)[2:3]))
  expect_identical(cl_batch(t, x), aperm(x, c(2, 1, 3)))
  expect_s4_class(cl_batch(`%*%`, x, cl_array(1:2)), "cl_array")
  expect_identical(dim(cl_batch(solve, x[, , 0])), c(2L, 2L, 0L))
  expect_identical(cl_batch(crossprod, array(0, c(0, 2, 3))), array(0, c(2, 2, 3)))
})

test_that("stacks that do not fit are refused", {
  array_types_here()
  x <- array(1:12, c(2, 2, 3))
  expect_refusal(cl_batch(solve, diag(2)), "argument", "three dimensions")
  expect_refusal(cl_batch(solve, x, x[, , 1:2]), "argument", "3, 2")
  expect_refusal(cl_batch(solve, x, 1:3), "argument", "2 rows")
  expect_refusal(cl_batch(chol, x[, 1, , drop = FALSE]), "argument", "square")
  expect_refusal(cl_batch(`%*%`, x, diag(3)), "argument", "non-conformable")
  expect_refusal(cl_batch(eigen, x), "unsupported", "symmetric")
  expect_refusal(cl_batch(cov2cor, x), "unsupported", "cov2cor(")
  expect_refusal(cl_batch(3, x), "argument", "`f`")
})
