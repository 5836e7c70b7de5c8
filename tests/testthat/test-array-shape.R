test_that("the setters follow R, and change no other variable", {
  array_types_here()
  changes <- expression(
    names(x) <- letters[1:4], dim(x) <- c(2, 3), rownames(x) <- c("a", "b"), colnames(x) <- 1:3,
    dimnames(x) <- list(u = NULL, v = factor(3:1)), x <- unname(x), dim(x) <- c(1, 6, 1),
    dimnames(x) <- list("a", letters[1:6], NULL), x <- drop(x), names(x) <- NULL, dim(x) <- 6,
    names(x) <- LETTERS[1:6], dim(x) <- NULL, x <- setNames(x, 6:1)
  )
  original <- cl_array(1:6)
  here <- list2env(list(x = original))
  there <- list2env(list(x = 1:6))
  for (change in changes) {
    eval(change, here)
    eval(change, there)
    expect_identical(cl_collect(here$x), there$x, info = deparse1(change))
    expect_identical(names(here$x), names(there$x))
  }
  expect_identical(cl_collect(original), 1:6)
  expect_refusal(dim(original) <- c(4, 2), "argument", "do not match")
  expect_refusal(names(original) <- 1:7, "argument", "names")
  expect_refusal(dimnames(original) <- list(1:6), "argument", "non-array")
  huge <- cl_full(0L, 1e12)
  dim(huge) <- c(1e6, 1e6)
  expect_identical(c(nrow(huge), NCOL(huge)), c(1000000L, 1000000L))
})
