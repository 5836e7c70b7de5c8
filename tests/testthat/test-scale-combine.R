test_that("the usual join is c() or rbind(), whatever the results are", {
  withr::local_seed(1)
  block <- function(rows, columns = 3, ...) matrix(runif(rows * columns), rows, columns, ...)
  labelled <- function(rows) block(rows, dimnames = list(NULL, side = c("a", "b", "c")))
  vectors <- list(
    list(1:3, integer(), c(NA, 5L)), list(c(TRUE, NA), FALSE), list(1L, 2.5), list(c(a = 1), 2),
    list(numeric(), 1), list(factor("a"), factor("b")), list(array(1:2), array(3L)), list("a", "b"),
    list(runif(3e5), runif(1), runif(4e5)), list(NULL, NULL)
  )
  for (results in vectors) expect_same(join_usually(results), do.call(c, results))
  matrices <- list(
    list(block(2), block(0), block(1)), list(labelled(2), labelled(3)), list(block(1), labelled(1)),
    list(block(2, 0), block(1, 0)), list(block(1, dimnames = list("r", NULL)), block(2)),
    list(block(1e5), block(3), block(9e4)), list(block(7, 2e4), block(12, 2e4)),
    list(block(1) > 0.5, block(2)), list(block(2), 1:3)
  )
  for (results in matrices) expect_same(join_usually(results), do.call(rbind, results))
})

test_that("sums by group add up over pieces with fixed levels, and else there is a warning", {
  skip_without_device()
  data <- cbind(c(1L, 2L, 10L, 20L), c(1L, 2L, 2L, 3L))
  sums <- function(as_group) {
    by_group <- function(block) cl_tapply(block[, 1], as_group(block[, 2]), sum, default = 0L)
    cl_chunked(data, by_group, "+", size = 2)
  }
  fixed <- expect_silent(sums(function(codes) factor(codes, 1:3)))
  expect_identical(fixed, tapply(data[, 1], data[, 2], sum))
  expect_warning(sums(identity), "pieces 1 and 2", class = "ropencl_warning")
})

test_that("an error in `combine` says so, and one in `f` does not", {
  skip_without_device()
  expect_refusal(cl_chunked(1:4, function(piece) list(1), "+", 2), "argument", "`combine`")
  own <- function(...) stop(errorCondition("No.", class = "own"))
  expect_s3_class(expect_refusal(cl_chunked(1:4, length, own, 2), "argument", "No."), "own")
  expect_false(inherits(expect_error(cl_chunked(1:4, own, "+", 2), class = "own"), "ropencl_error"))
})
