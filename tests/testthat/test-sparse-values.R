test_that("arithmetic that keeps zero at zero is Matrix's", {
  skip_without_matrix()
  withr::local_seed(76)
  values <- list(
    a = random_sparse(6, 4, 9), b = random_sparse(6, 4, 11), none = random_sparse(6, 4, 0)
  )
  values$a[1, 2] <- NA
  rownames(values$b) <- letters[1:6]
  calls <- expression(
    a + b, a - b, a * b, b - b, none - a, none + none, -a, a * 2, 3 * a, a / 4, a^2, a * 1:6,
    b / 2^(1:3),
    a * matrix(1:24, 6), abs(a), sqrt(abs(b)), round(a / 4, 1), a > 0, is.na(a), rbind(a, b),
    cbind(b, k = 1, NULL, 6:1, matrix(1:12, 6))
  )
  for (call in calls) {
    expect_sparse(eval(call, lapply(values, cl_sparse)), eval(call, values), 2^-22)
  }
  x <- cl_sparse(values$a)
  expect_like_r(x + matrix(1:24, 6), plain_matrix(values$a) + 1:24)
  for (call in expression(
    x + 1, exp(x), x / 0, 1 / x, x * NA, x^0, x / x, x < 1, cumsum(x), log(x), c(x),
    solve(x), scale(x), x[1, 1] <- 2
  )) {
    expect_refusal(eval(call), "unsupported", "cl_array()")
  }
  expect_refusal(x + t(x), "argument", "non-conformable")
  expect_refusal(x * 1:5, "argument", "recycle")
})

test_that("vectors that are bound on are named as `deparse.level` says", {
  skip_without_matrix()
  x <- Matrix::Matrix(c(1, 0, 2, 0), 2, dimnames = list(c("a", "b"), c("p", "q")), sparse = TRUE)
  v <- c(3, 4)
  for (bind in list(cbind, rbind)) {
    for (level in 0:2) {
      bound <- function(x) bind(x, v, v + 1, deparse.level = level)
      expect_sparse(bound(cl_sparse(x)), bound(x))
    }
  }
})

test_that("sums, means and diagonals are those of the dense matrix", {
  array_types_here()
  m <- matrix(
    c(1, 0, 0, 0, 0, NA, 2, 0, 3, 0, 0, 0), 4, dimnames = list(letters[1:4], letters[1:3])
  )
  calls <- expression(
    sum(x), sum(x, na.rm = TRUE), max(-x, na.rm = TRUE), mean(x, na.rm = TRUE), anyNA(x),
    rowSums(x),
    colSums(x, na.rm = TRUE), rowMeans(x, na.rm = TRUE), colMeans(x), diag(x),
    diag(t(x), names = FALSE), dim(x)
  )
  for (dense in list(m, matrix(0, 2, 3))) {
    for (call in calls) {
      expect_like_r(
        eval(call, list(x = cl_sparse(dense))), eval(call, list(x = dense)), 2^-22,
        info = deparse(call)
      )
    }
  }
})
