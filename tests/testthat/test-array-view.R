test_that("t() and aperm() are R's", {
  values <- list(
    matrix(1:310, 10), matrix(1:6, 2, dimnames = list(a = 1:2, b = NULL)), c(a = 1L, b = 2L), 1:3,
    array(1:2, 2, list(k = c("a", "b"))), matrix(0L, 0, 3), matrix(1:3, 1)
  )
  for (x in values) expect_same_on_device(t, x)
  expect_same_on_device(function(x) t(t(x) + 1:3) * t(t(x)), matrix(1:6, 2))
  x <- array(1:210, c(2, 3, 1, 5, 7), list(a = 1:2, b = NULL, c = "z", d = NULL, e = letters[1:7]))
  withr::local_seed(11)
  for (perm in c(list(NULL, 1:5, c("e", "a", "c", "b", "d")), replicate(5, sample(5), FALSE))) {
    expect_same_on_device(function(x) aperm(x, perm), x)
  }
  expect_same_on_device(function(x) aperm(x, resize = FALSE), x)
  expect_refusal(t(cl_array(x)), "argument", "aperm")
  expect_refusal(aperm(cl_array(x), c(1, 1, 2, 3, 4)), "argument", "`perm`")
  expect_refusal(aperm(cl_array(x), 2:1), "argument", "`perm`")
})

test_that("sweep() is R's, with either operand on the device", {
  x <- array(1:24, 2:4, list(a = 1:2, b = NULL, c = letters[1:4]))
  cases <- list(
    list(2, 1:3), list(c(3, 1), matrix(1:8, 4)), list("c", 4:1), list(2:3, 1:3), list(1, 5L)
  )
  for (case in cases) {
    expect_same_on_device(function(x, s) sweep(x, case[[1]], s), x, case[[2]])
    expect_same_on_device(function(x) sweep(x, case[[1]], case[[2]], "*"), x)
    expect_same_on_device(function(s) sweep(x, case[[1]], s, pmax, 7L), case[[2]])
  }
  expect_warning(odd <- sweep(cl_array(x), 2, 1:5), class = "ropencl_recycling_warning")
  expect_identical(cl_collect(odd), suppressWarnings(sweep(x, 2, 1:5)))
  expect_refusal(sweep(cl_array(x), 4, 1), "argument", "`MARGIN`")
})

test_that("outer() is R's, for any function that works on arrays", {
  values <- list(1:3, c(a = 1L, b = 2L), matrix(1:4, 2, dimnames = list(r = 1:2, NULL)), integer())
  for (x in values) {
    for (y in values) expect_same_on_device(function(x, y) outer(x, y, "-"), x, y)
  }
  expect_same_on_device(outer, 60000L, 1:2 * 30000L)
  expect_same_on_device(function(y) outer(1:300, y, function(a, b, k) a %% b == k, k = 1L), 2:8)
  expect_refusal(outer(cl_array(1:2), 1:2, function(a, b) 1), "argument", "`FUN`")
})

test_that("a reduction of an outer product never holds it", {
  array_types_here()
  local_context()
  x <- cl_array(1:300)
  expect_identical(sum(outer(x, x, ">")), 44850L)
  expect_identical(as.vector(rowSums(outer(x, x, ">"))), 0:299 + 0)
  expect_lt(cl_memory()$peak, 300^2 * 2)
})
