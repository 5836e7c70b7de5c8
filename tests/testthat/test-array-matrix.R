test_that("diag() is R's", {
  m <- matrix(1:6, 2, dimnames = list(c("a", "b"), c("a", "b", "c")))
  expect_calls(m = m, v = c(a = 1L, b = NA), n = 3L, expression(
    diag(m), diag(t(m), names = FALSE), diag(v), diag(v, 3, 4), diag(n), diag(n, 2), diag(v > 0L),
    diag(m, 2)
  ))
})
