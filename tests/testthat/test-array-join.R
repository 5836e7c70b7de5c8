test_that("c(), rev(), rep() and diff() are R's", {
  x <- c(a = 1L, b = NA, c = 9L, d = 4L)
  expect_calls(x = x, y = c(TRUE, FALSE), k = c(2L, 0L, 1L, 3L), expression(
    c(x), c(y, x, NULL, 5L), c(y, y), c(first = x, z = 0.5), c(x, y, use.names = FALSE),
    c(y[0], y[0]), rev(x), rev(x[0]), rep(x, 2), rep(y, each = 3), rep(x, k),
    rep(y, 1:4, each = 2), rep(x, length.out = 7), rep(x[0], length.out = 2),
    rep(y, 2, each = 2), rep(x, 0), rep(x, -1), rep(x, 1:2), diff(x), diff(y), diff(k, 2),
    diff(k, 1, 2), diff(k, 4), diff(k, 0), append(k, 7L, 2)
  ))
  expect_calls(
    expression(diff(m), c(m), rev(m)),
    m = matrix(c(1L, 5L, 2L, 7L, 0L, 3L), 3, dimnames = list(1:3, 1:2))
  )
  expect_identical(cl_type(c(cl_array(1L), 0.5, cl_array(1, "float"))), "float")
})

test_that("cbind() and rbind() are R's", {
  m <- matrix(1:6, 3, dimnames = list(NULL, c("p", "q")))
  arguments <- expression(
    f(x), f(x, v), f(1L, k = x), f(m, x), f(m, 0L), f(unname(m), 3:1), f(m, t(m)), f(x, 1:2),
    f(m, 1:4),
    f(x, NULL, integer()), f(t(m), 1:2), f(x + 1L, v > 1L), f(m[0, ], m[0, ]), f(x[0], x[0]),
    f(x, 0.5), f(x + 1L, v, deparse.level = 2), f(x, v, deparse.level = 0)
  )
  for (name in c("cbind", "rbind")) {
    calls <- lapply(arguments, function(call) replace(call, 1, list(as.name(name))))
    expect_calls(calls, x = 1:3, v = c(a = 1L, b = 2L, c = 3L), m = m)
  }
})

test_that("a short repeat names only the elements that it has", {
  expect_calls(x = c(a = 1L, b = 2L), expression(rep(x, each = 2, length.out = 7), rep(x, 2, 3)))
  expect_identical(
    cl_collect(rep(cl_array(c(a = 1L)), each = 2^30, length.out = 2)), c(a = 1L, a = 1L)
  )
})
