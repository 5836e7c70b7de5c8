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

test_that("bins that share a slot keep their own counts and places, beside a large one", {
  withr::local_seed(23)
  array_types_here()
  x <- sample(c(sample(9000L, 3000, TRUE), rep(c(5L, 2053L, 8197L), c(900, 300, 1))))
  expect_identical(as.vector(tabulate(cl_array(x), 8500)), tabulate(x, 8500))
  places <- replace(integer(9000), x, seq_along(x))
  expect_identical(as.vector(last_places(cl_array(x), 9000)), places)
})
