expect_leading <- function(x, dense, k, ...) {
  found <- lapply(cl_svds(x, k, ...), cl_collect)
  expected <- svd(dense, 0, 0)$d[1:k]
  limit <- max(expected[[1]], 1) * if (has_doubles()) 2e-8 else 1e-4
  expect_like_r(found$d, expected, floor = limit)
  expect_like_r(unname(dense %*% found$v), found$u %*% diag(found$d, k), floor = limit)
  expect_like_r(unname(crossprod(dense, found$u)), found$v %*% diag(found$d, k), floor = limit)
  for (side in found[-1]) expect_residual(crossprod(side), diag(k), 50, real_type())
}

test_that("the leading triplets are those of svd(), also when centred", {
  skip_without_matrix()
  withr::local_seed(78)
  m <- abs(random_sparse(61, 49, 200))
  dense <- plain_matrix(m)
  expect_leading(cl_sparse(m), dense, 1)
  expect_leading(m[, 1:6], scale(dense[, 1:6], scale = FALSE), 6, center = TRUE)
  expect_refusal(cl_svds(m, 50), "argument", "`k`")
  expect_refusal(cl_svds(cl_sparse(replace(dense, 1, NA)), 1), "numeric", "missing")
})

test_that("repeated values, low rank and real data are no trouble", {
  skip_without_matrix()
  skip_on_cran()
  withr::local_seed(79)
  m <- shipped_matrix("KNex")[, 1:300]
  dense <- plain_matrix(m)
  expect_leading(m, scale(dense, scale = FALSE), 5, center = TRUE)
  expect_leading(cl_array(t(dense)), t(dense), 3)
  repeated <- Matrix::Diagonal(x = c(9, 9, 9, 5, seq(4, 1, length.out = 96)))
  low <- random_sparse(90, 2, 40) %*% random_sparse(2, 80, 40)
  for (x in list(repeated, low, low * 0)) expect_leading(x, plain_matrix(x), 4)
  m[, 1] <- 1 / epsilon_for(real_type()) / 1000
  expect_warning(cl_svds(m, 2, center = TRUE), class = "ropencl_convergence_warning")
  seed <- .Random.seed
  expect_warning(cl_svds(grid_matrix(20), 2, maxit = 1), class = "ropencl_convergence_warning")
  expect_identical(.Random.seed, seed)
})
