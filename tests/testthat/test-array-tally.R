test_that("tabulate() and findInterval() are R's", {
  withr::local_seed(19)
  x <- sample(c(-1:9, NA), 2500, TRUE)
  expect_calls(x = x, expression(
    tabulate(x), tabulate(x, 3), tabulate(x * 700L), tabulate(x[0]), tabulate(x, -1)
  ))
  options <- expand.grid(rep(list(c(FALSE, TRUE)), 3))
  calls <- .mapply(
    function(...) as.call(c(quote(findInterval), quote(x), quote(v), ..., use.names = FALSE)),
    options, NULL
  )
  for (v in list(c(1L, 3L, 3L, 4L, 8L, 8L), integer(), c(0.5, Inf), 2:1, c(1L, NA))) {
    expect_calls(calls, x = c(0:9, NA), v = v)
  }
  expect_calls(expression(findInterval(c(2.5, 3), v), findInterval(v, c(2.5, 3))), v = 1:4)
})

test_that("rowsum() is R's", {
  withr::local_seed(20)
  m <- matrix(sample(c(1:40, NA), 2400, TRUE), 800, dimnames = list(NULL, c("a", "b", "c")))
  words <- sample(c("x", "b", "k"), 800, TRUE)
  expect_calls(m = m, g = sample(c(60:1), 800, TRUE), c(
    expression(
      rowsum(m, g), rowsum(m, g, FALSE, na.rm = TRUE), rowsum(m[, 1] / 4, g), rowsum(m, 1:2)
    ),
    bquote(rowsum(m, .(words), na.rm = TRUE)),
    bquote(rowsum(m, .(factor(words)), FALSE, na.rm = TRUE)),
    quote(rowsum(m[1:3, ], c(2, NA, 2)))
  ))
})
