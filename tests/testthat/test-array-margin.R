expect_margins <- function(shape, type) {
  x <- array(sample(c(-9:40, NA), prod(shape), TRUE, c(rep(1, 50), 0.02)), shape)
  array <- cl_array(x, type)
  tolerance <- if (type == "float" || !has_doubles()) 2^-23 else 2^-52
  for (f in c(rowSums, colSums, rowMeans, colMeans)) {
    for (skips in c(FALSE, TRUE)) {
      expect_like_r(f(array, na.rm = skips), f(x, na.rm = skips), tolerance, 0, toString(shape))
    }
  }
}

test_that("row and column totals are R's, for tall, wide and square shapes", {
  withr::local_seed(10)
  shapes <- list(c(1, 1), c(67, 71), c(5003, 2), c(2, 5003), c(1, 300), c(521, 33), c(0, 3), 1:0)
  if (is_thorough()) shapes <- c(shapes, list(c(3, 2e5), c(2e5, 3)))
  for (type in array_types_here()[-1]) lapply(shapes, expect_margins, type)
})

test_that("they keep names, take `dims`, and fuse", {
  x <- array(1:24, 2:4, list(a = c("x", "y"), b = NULL, c = letters[1:4]))
  for (f in c(rowSums, colMeans)) {
    for (dims in 1:2) expect_same_on_device(function(x) f(x, dims = dims), x)
  }
  expect_same_on_device(function(x) colSums(t(x) > 2), matrix(1:6, 2, dimnames = list(1:2, NULL)))
  expect_same_on_device(rowSums, matrix(c(Inf, Inf, 1, -Inf, 1, 1), 2))
  expect_identical(cl_type(rowSums(cl_array(diag(2), "float"))), "float")
  expect_refusal(rowSums(cl_array(1:3)), "argument", "two dimensions")
  expect_refusal(colSums(cl_array(x), dims = 3), "argument", "`dims`")
})
