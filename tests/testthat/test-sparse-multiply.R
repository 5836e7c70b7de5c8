test_that("products are Matrix's, for rows of every length and very wide matrices", {
  skip_without_matrix()
  withr::local_seed(81)
  scale <- if (is_thorough()) 10 else 1
  for (width in c(40, 4e3, if (is_thorough()) c(6e5, 2e9))) {
    lengths <- pmin(c(0, 1, 2, 5, 11, 0, 30, 3) * scale, 30 * scale)
    rows <- rep(seq_along(lengths), lengths)
    a <- Matrix::sparseMatrix(
      rows, unlist(lapply(lengths, sample, x = 30 * scale)), x = rows %% 3 + 1
    )
    used <- sort(sample(width, min(width, 3000)))
    b <- random_sparse(ncol(a), length(used), 300 * scale^1.5)
    # Matrix would need a number for each column.
    narrow <- cl_sparse(b, real_type())
    wide <- new_sparse(
      narrow@starts, cl_array(as.integer(used - 1))[narrow@columns + 1L], narrow@values,
      list(dim = c(nrow(b), as.integer(width)))
    )
    own <- cl_sparse(a, real_type()) %*% wide
    columns <- cl_array(match(as.vector(own@columns) + 1, used) - 1L)
    expect_sparse(new_sparse(own@starts, columns, own@values, list(dim = dim(a %*% b))), a %*% b)
  }
})

test_that("a product needs memory for its operands and result, and not for its terms", {
  skip_without_matrix()
  skip_on_cran()
  withr::local_seed(82)
  m <- random_sparse(2500, 300, 150000)
  local_context()
  x <- cl_sparse(m, real_type())
  expect_sparse(crossprod(x), Matrix::crossprod(m))
  expect_lt(cl_memory()$peak, 10 * 12 * length(m@x))
})
