sparse_example <- function() {
  m <- matrix(
    c(1, 0, 0, 2, 0, -3, NA, 0, 4, 0, 0, 5), 3, dimnames = list(letters[1:3], LETTERS[1:4])
  )
  list(dense = m, sparse = cl_sparse(m))
}

test_that("one index takes elements by position, by rows and columns, or by a mask", {
  skip_without_matrix()
  given <- sparse_example()
  for (call in expression(
    x[c(4, 1, 2, 12, 0, 13, NA)], x[-(1:3)], x[c(TRUE, FALSE)], x[integer()], x[x > 0], x[x < 1],
    x[is.na(x)], x[cbind(c(3, 1, NA, 0, 2), c(2, 1, 1, 1, 4))], x[cbind("c", "D")], x[x > 9],
    x[matrix(c(TRUE, NA, FALSE), 3, 4)], x[cl_array(cbind(3:1, 2:4))], which(x > 1),
    which(x != 0, arr.ind = TRUE)
  )) {
    expect_like_r(
      eval(call, list(x = given$sparse)), eval(call, list(x = given$dense)), info = deparse1(call)
    )
  }
  x <- given$sparse
  expect_like_r(x[cl_collect(x) == 2 & !is.na(given$dense)], 2)
  expect_sparse(x[], given$dense)
  expect_refusal(x[cbind(4, 1)], "argument", "out of bounds")
  expect_refusal(x[cbind(-1, 1)], "argument", "negative")
  expect_refusal(x[t(x) > 0], "argument", "non-conformable")
  expect_refusal(x[1, 1, 1], "argument", "subscripts")
})

test_that("a sparse test serves where logicals do", {
  skip_without_matrix()
  given <- sparse_example()
  other <- matrix(1:12, 3)
  calls <- expression(
    y[x > 0], replace(y, x < 0, 0L), y[x[, 1:2] > 1], any(x > 9, na.rm = TRUE), all(x > 0),
    any(x > 9), ifelse(x > 0, y, 0L)[1:12], as.logical(x > 0), any(y > 99, x > 0),
    max(y, x * 9, na.rm = TRUE), range(y, -x, finite = TRUE), y[(x > 0)[, 1], ], y[diag(x < 0), ],
    y[as.matrix(x > 0)], y[cl_array(is.na(x))], (x > 0)[c(1, 2, 7)], t(x > 0 | x < 0)[2, ],
    as.vector(x > 1), as.double(x > 1), cbind(x > 0, x < 0)[2, ], rbind(x > 0, 2)[, 1],
    ((x > 0) * 2)[, 1], `[<-`(x > 0, 2, 1, value = TRUE)[, 1], `[<-`(x > 0, 2, 1, value = 3)[, 1],
    `diag<-`(x > 0, FALSE)[, 1], unserialize(serialize(x > 0, NULL))[, 1], unname(x > 0)[, 1],
    y[, 1] + (x > 0)[, 1]
  )
  for (call in calls[seq_len(if (is_thorough()) length(calls) else 5)]) {
    found <- expect_no_warning(eval(call, list(x = given$sparse, y = cl_array(other))))
    expect_like_r(found, eval(call, list(x = given$dense, y = other)), info = deparse1(call))
  }
  expect_identical(rownames(`rownames<-`(other, 4:6) * unname(given$sparse)), c("4", "5", "6"))
  is_large <- !is.na(given$dense) & given$dense > 1
  test <- !is.na(given$sparse) & given$sparse > 1
  expect_like_r(test %*% 1:4, is_large %*% 1:4)
  expect_equal(cl_collect(cl_svds(test, 1)$d), svd(is_large)$d[[1]], tolerance = 1e-6)
})

test_that("assignment gives what it does for a dense matrix, and stores no zero", {
  skip_without_matrix()
  given <- sparse_example()
  for (call in expression(
    x[2, 3] <- 7, x[1, ] <- 0, x[, "B"] <- 1:3, x[c(3, 1, 3), 1:2] <- c(1, 0, 2, 3, 4, 0), x[] <- 0,
    x[-1, c(TRUE, FALSE)] <- x[1:2, 3:4], x[c(2, 2, 4)] <- c(5, 6, 0), x[is.na(x)] <- 0,
    x[x > 1] <- NA, x[cbind(1:2, 2:3)] <- c(0, 9), diag(x) <- 8, x[0, ] <- 1, x[x > 9] <- 1,
    x[x < 2] <- 0, x[!is.finite(x)] <- 0,
    x[2, ] <- cl_array(c(0, 1, 0, 2))
  )) {
    results <- lapply(given, function(x) eval(call("{", call, quote(x)), list(x = x)))
    expect_sparse(results$sparse, cl_collect(results$dense))
    expect_false(0 %in% as.vector(results$sparse@values))
  }
  x <- given$sparse
  expect_refusal(x[1:2, 1:2] <- 1:3, "argument", "multiple")
  expect_refusal(x[c(1, NA)] <- 1:2, "argument", "NAs")
  expect_refusal(x[13] <- 1, "argument", "out of bounds")
  expect_refusal(x[4, 1] <- 1, "argument", "out of bounds")
  expect_refusal(x[1, 1] <- "a", "argument", "`value`")
  expect_sparse(x, given$dense)
})

test_that("work on a huge matrix grows with its entries", {
  skip_without_matrix()
  skip_on_cran()
  skip_without_fp64()
  n <- 3e5
  m <- Matrix::sparseMatrix(c(1, 7, n), c(n, 7, 2), x = c(2, -1, 3), dims = c(n, n))
  x <- cl_sparse(m)
  expect_like_r(x[c(n * (n - 1) + 1, 2)], c(2, 0))
  expect_identical(sum(x > -2 & x < 3 & x != 0), 2)
  x[abs(x) < 2] <- 0
  expect_identical(length(x@values), 2L)
  x[1:1e5, ] <- 0
  x[x > 2] <- 4
  expect_identical(Matrix::summary(cl_collect(x))$x, 4)
  expect_refusal(x[, ] <- 1, "argument", "2^31 - 1")
  expect_refusal(x / rowSums(x), "argument", "2^31 - 1")
})
