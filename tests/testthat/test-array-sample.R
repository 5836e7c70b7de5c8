test_that("samples have the elements, names and sizes that they should", {
  array_types_here()
  withr::local_seed(26)
  expect_identical(sort(cl_collect(cl_sample(300))), 1:300)
  few <- cl_collect(cl_sample(2e9, 50))
  expect_true(is.integer(few) && length(unique(few)) == 50 && max(few) > 1e9)
  x <- c(a = 5L, b = 6L, c = 7L)
  drawn <- cl_collect(cl_sample(cl_array(x), 9, replace = TRUE))
  expect_identical(drawn, x[names(drawn)])
  expect_setequal(cl_collect(cl_sample(x, 2, prob = c(1, 0, 3))), c(5L, 7L))
  expect_length(cl_sample(integer()), 0)
  expect_refusal(cl_sample(3, 4), "argument", "`size`")
  expect_refusal(cl_sample(3, 2, prob = c(1, 0, 0)), "argument", "`prob`")
  expect_refusal(cl_sample(3, 1, prob = c(1, NA, 0)), "argument", "`prob`")
})

test_that("each element has its chance", {
  array_types_here()
  withr::local_seed(27)
  fit <- function(draws, weights) {
    chisq.test(tabulate(draws, length(weights)), p = weights / sum(weights))$p.value
  }
  expect_gt(fit(cl_collect(cl_sample(7, 2000, TRUE)), rep(1, 7)), 1e-3)
  expect_gt(fit(cl_collect(cl_sample(4, 2000, TRUE, 1:4)), 1:4), 1e-3)
  expect_identical(sum(cl_sample(3, 2000, TRUE, c(0, 1, 0)) == 2L), 2000L)
  skip_on_cran()
  firsts <- function(...) vapply(1:300, function(i) cl_sample(...)[[1]], 0L)
  expect_gt(fit(firsts(4), rep(1, 4)), 1e-3)
  expect_gt(fit(firsts(8, 2), rep(1, 8)), 1e-3)
  expect_gt(fit(firsts(4, 2, prob = 1:4), 1:4), 1e-3)
})
