with_slot <- function(x, name, value) {
  attr(x, name) <- value
  x
}

test_that("every sparse class of Matrix, and dense ones, make the round trip", {
  skip_without_matrix()
  withr::local_seed(71)
  general <- random_sparse(7, 7, 20)
  dimnames(general) <- list(r = letters[1:7], c = LETTERS[1:7])
  repeats <- list(i = c(1, 1, 3), j = c(2, 2, 1), repr = "T")
  inputs <- list(
    general, as(general, "RsparseMatrix"), Matrix::forceSymmetric(general), general > 0,
    Matrix::diagN2U(Matrix::triu(random_sparse(7, 7, 20), 1) + Matrix::Diagonal(7)),
    Matrix::Diagonal(3),
    Matrix::Diagonal(x = c(2, NA, 0)), as(general, "nMatrix"), as(c(2L, 3L, 1L), "pMatrix"),
    do.call(Matrix::sparseMatrix, repeats),
    do.call(Matrix::sparseMatrix, c(repeats, list(x = 1:3 + 0))),
    general[0, ], general[, 0], general * 0, as(general, "denseMatrix"), as.matrix(general),
    matrix(c(TRUE, NA, FALSE, FALSE), 2), matrix(0L, 2, 3)
  )
  for (x in inputs) expect_sparse(cl_sparse(x), x)
  dense <- replace(as.matrix(general), 5, NA)
  expect_sparse(cl_sparse(cl_array(dense)), dense)
  expect_sparse(cl_sparse(cl_array(matrix(0, 2, 2))), matrix(0, 2, 2))
  expect_like_r(cl_array(cl_sparse(dense)), dense)
  expect_like_r(as.matrix(cl_sparse(dense)), dense)
  expect_identical(cl_collect(cl_sparse(general)), general)
  expect_identical(cl_type(cl_sparse(cl_sparse(general), "float")), "float")
})

test_that("invalid slots are refused", {
  skip_without_matrix()
  good <- Matrix::sparseMatrix(1:3, c(1, 1, 3), x = 1:3 + 0)
  changes <- list(
    i = c(0L, 1L, 9L), i = c(1L, 0L, 2L), i = c(-1L, 1L, NA), p = c(0L, 3L, 2L, 3L), x = 1,
    Dim = 2:3
  )
  for (k in seq_along(changes)) {
    expect_refusal(cl_sparse(with_slot(good, names(changes)[[k]], changes[[k]])), "argument", "`x`")
  }
  x <- cl_sparse(good)
  changes <- list(
    columns = cl_array(c(0L, 0L, 3L)), starts = cl_array(c(0L, 2L, 1L, 3L)), values = cl_array(1),
    shape = list(dim = c(4L, 3L))
  )
  for (name in names(changes)) {
    expect_refusal(t(with_slot(x, name, changes[[name]])), "argument", "slots")
  }
  expect_refusal(cl_sparse("a"), "argument", "`x`")
  expect_refusal(cl_sparse(array(0, c(1, 1, 1))), "argument", "3 dimensions")
})

test_that("a sparse matrix prints a corner", {
  array_types_here()
  x <- cl_sparse(matrix(c(1.5, 0, 0, 0, NA, 2), 2, 12, dimnames = list(c("a", "b"), NULL)))
  lines <- capture.output(x)
  expect_match(lines[[1]], "^<cl_sparse> (double|float)\\[2 x 12\\] on .*, with 12 stored$")
  expect_match(lines[[3]], "^a +1.5 +[.] +NA +1.5")
  expect_identical(lines[[5]], "... showing 2 x 8.")
})

test_that("it is saved without what was worked out from it, and format 1 opens", {
  skip_without_matrix()
  m <- matrix(c(0, 2, NA, 0, 0, 4.5), 2, dimnames = list(c("a", "b"), NULL))
  x <- cl_sparse(m, "float")
  bytes <- serialize(x, NULL)
  cl_collect(crossprod(x, 1:2))
  expect_identical(length(serialize(x, NULL)), length(bytes))
  for (copy in list(unserialize(bytes), readRDS(test_path("fixtures", "sparse-1.rds")))) {
    expect_sparse(copy, m)
    expect_like_r(copy %*% 1:3, m %*% 1:3)
  }
  newer <- unserialize(serialize(with_slot(x, "format", 2L), NULL))
  expect_refusal(t(newer), "state", "newer")
})
