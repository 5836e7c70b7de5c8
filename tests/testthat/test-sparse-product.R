test_that("products with dense operands are Matrix's, however the rows' lengths differ", {
  skip_without_matrix()
  withr::local_seed(72)
  n <- if (is_thorough()) 40009 else 601
  skewed <- random_sparse(9, n, 30)
  skewed[4, ] <- sample(3, n, TRUE)
  cases <- list(
    skewed, Matrix::t(skewed), random_sparse(n, 7, 5), random_sparse(5, 3, 0),
    random_sparse(97, 53, 900)
  )
  for (m in cases) {
    x <- cl_sparse(m)
    for (columns in c(1, 5)) {
      right <- matrix(sample(5, ncol(m) * columns, TRUE), ncol = columns)
      expect_like_r(x %*% right, plain_matrix(m %*% right))
    }
    left <- matrix(sample(5, 2 * nrow(m), TRUE), 2)
    expect_like_r(cl_array(left) %*% x, plain_matrix(left %*% m))
  }
})

test_that("each form of product has Matrix's shape and names, and its NA", {
  skip_without_matrix()
  m <- Matrix::sparseMatrix(
    c(1, 1, 3, 3), c(1, 2, 1, 2), x = c(2, 0, NA, 5), dimnames = list(letters[1:3], NULL)
  )
  values <- list(
    d = matrix(c(1, NA, 3:6), 3, dimnames = list(NULL, c("p", "q"))), v = c(1, 2), w = c(1, NA, 3)
  )
  calls <- expression(
    m %*% v, w %*% m, crossprod(m, w), crossprod(w, m), crossprod(m, d), crossprod(d, m),
    tcrossprod(m, d), tcrossprod(d, m), m %*% t(d)
  )
  for (call in calls) {
    expected <- eval(call, c(values, m = m), asNamespace("Matrix"))
    expect_like_r(
      eval(call, c(values, m = cl_sparse(m))), plain_matrix(expected), info = deparse(call)
    )
  }
  expect_like_r(m %*% cl_array(values$v), plain_matrix(m %*% values$v))
  expect_like_r(cl_array(1:2) %*% Matrix::Matrix(1:4, 2), matrix(c(5, 11), 1))
  expect_refusal(cl_sparse(m) %*% 1:3, "argument", "non-conformable")
  expect_refusal(cl_sparse(m) %*% cl_sparse(m), "argument", "non-conformable")
  expect_identical(cl_type(cl_sparse(m, "float") %*% 1:2), "float")
})

test_that("real matrices give Matrix's products, with the same bits each time", {
  skip_without_matrix()
  withr::local_seed(73)
  for (name in c("pores_1", "jgl009", if (is_thorough()) c("lund_a", "KNex", "USCounties"))) {
    m <- shipped_matrix(name)
    x <- cl_sparse(m)
    v <- as_float(rnorm(ncol(m)))
    product <- cl_collect(x %*% v)
    expect_residual(product, plain_matrix(m %*% v), max(abs(m + 0) %*% abs(v)), real_type(), name)
    expect_identical(cl_collect(x %*% v), product)
    if (is_thorough()) {
      gram <- Matrix::crossprod(m + 0)
      expect_residual(
        max(abs(cl_collect(crossprod(x)) - gram)), 0, max(gram) * sqrt(nrow(m)), real_type()
      )
    }
  }
})

test_that("products of two sparse matrices are sparse", {
  skip_without_matrix()
  withr::local_seed(74)
  a <- random_sparse(23, 11, 30)
  b <- random_sparse(11, 17, 25)
  dimnames(b) <- list(NULL, letters[1:17])
  a[2, 3] <- NA
  expect_sparse(cl_sparse(a) %*% cl_sparse(b), a %*% b)
  expect_sparse(tcrossprod(cl_sparse(b)), Matrix::tcrossprod(b))
  expect_sparse(cl_sparse(a) %*% cl_sparse(Matrix::drop0(b * 0)), a %*% Matrix::drop0(b * 0))
  names(dimnames(b)) <- c("r", "c")
  expect_sparse(t(cl_sparse(b)), Matrix::t(b))
  expect_sparse(cl_sparse(b)[c(3, 1, 3), -2], b[c(3, 1, 3), -2])
  expect_like_r(cl_sparse(b)[, "c"], b[, "c"])
  expect_refusal(cl_sparse(b)[12, ], "argument", "out of bounds")

})

test_that("memory follows the non-zeros, and too many are refused at once", {
  skip_without_matrix()
  skip_on_cran()
  withr::local_seed(75)
  local_context()
  m <- random_sparse(2e5, 2e5, 1000)
  expect_identical(cl_collect(crossprod(cl_sparse(m))), as(Matrix::crossprod(m), "generalMatrix"))
  expect_lt(cl_memory()$peak, 2e7)
  column <- cl_sparse(matrix(1, 5e4))
  row <- cl_sparse(matrix(1, 1, 5e4))
  trace <- cl_trace(expect_refusal(column %*% row, "argument", "2^31"))
  expect_false(
    any(c("accumulate_rows", "accumulate_teams", "sort_terms", "mark_columns") %in% trace$name)
  )
})
