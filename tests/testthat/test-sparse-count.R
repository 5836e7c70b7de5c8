# Whether the bound says that x %*% y has more entries than each of `limits`.
passes_limits <- function(x, y, limits, ...) {
  parts <- lapply(list(x, y), function(one) parts_of(cl_sparse(one, real_type())))
  job <- product_job(parts[[1]], parts[[2]])
  vapply(limits, function(limit) {
    min_entries(parts[[1]], parts[[2]], as.vector(job$terms), row_counter(job), limit, ...) > limit
  }, NA)
}

test_that("a product is found to pass a limit just if it does", {
  skip_without_matrix()
  withr::local_seed(8)
  for (columns in c(30, 5000)) {
    x <- Matrix::drop0(abs(random_sparse(20, 9, 60)))
    y <- Matrix::drop0(abs(random_sparse(9, columns, 700)))
    limits <- Matrix::nnzero(x %*% y) + c(-200, -1, 0, 200)
    expect_identical(passes_limits(x, y, limits, max_terms = 500), c(TRUE, TRUE, FALSE, FALSE))
  }
})

test_that("a sample of rows refuses nothing that fits", {
  skip_without_matrix()
  skip_on_cran()
  withr::local_seed(9)
  x <- Matrix::drop0(abs(random_sparse(30000, 50, 120000)))
  y <- Matrix::drop0(abs(random_sparse(50, 20, 200)))
  count <- Matrix::nnzero(x %*% y)
  expect_identical(passes_limits(x, y, c(0.8 * count, count - 1, count)), c(TRUE, TRUE, FALSE))
})

test_that("results past the limit are refused before they are worked out", {
  skip_without_matrix()
  skip_on_cran()
  n <- 60000
  arrow <- cl_sparse(Matrix::sparseMatrix(c(rep(1, n), 2:n), c(1:n, 2:n), x = 1), real_type())
  first <- rep(1, n)
  calls <- expression(
    crossprod(arrow), arrow[first, ], arrow[first, first], do.call(cbind, rep(list(arrow), 20000)),
    do.call(rbind, c(list(arrow), rep(list(1), 40000)))
  )
  for (call in calls) expect_refusal(eval(call), "argument", "2^31 - 1 non-zeros")
  expect_identical(as.matrix(arrow[first, 1:2]), matrix(1, n, 2))
})
