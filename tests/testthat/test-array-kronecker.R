test_that("kronecker() is R's, for vectors, matrices and arrays", {
  a <- matrix(c(1, NA, 3, -4, 5, 0), 2, dimnames = list(c("a", "b"), NULL))
  expect_calls(a = a, b = matrix(1:6, 3), v = c(p = 2L, q = 7L), cube = array(1:8, rep(2, 3)),
    expression(
    kronecker(a, b), b %x% b, kronecker(diag(2), a), kronecker(a, 2), kronecker(v, v),
    kronecker(cube, a), kronecker(b, v, "+"), kronecker(a, b, function(x, y, k) x - k * y, k = 2),
    kronecker(a, v, make.dimnames = TRUE), kronecker(b, b, make.dimnames = TRUE),
    kronecker(a[0, ], b)
  ))
  expect_s4_class(cl_array(a) %x% a, "cl_array")
  wide <- cl_array(matrix(0, 1, 1e5))
  expect_refusal(kronecker(wide, wide), "argument")
})
