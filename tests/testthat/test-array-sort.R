test_that("sorts and orders are R's and stable, for every type and option", {
  withr::local_seed(16)
  for (type in array_types_here()) {
    for (n in c(0, 1, 33, if (is_thorough()) c(4097, 100003))) {
      x <- sample(awkward_values(type), n, TRUE)
      if (is.double(x)) x <- base::ifelse(runif(n) < 0.5, x, as_float(rnorm(n)) + 0 * seq_len(n))
      x <- as.vector(x, typeof(awkward_values(type)))
      array <- cl_array(x, type)
      for (options in list(
        list(FALSE, TRUE), list(TRUE, FALSE), list(TRUE, NA), list(TRUE, TRUE)
      )) {
        names(options) <- c("decreasing", "na.last")
        expected <- do.call(order, c(list(x), options, method = "shell"))
        expect_identical(cl_collect(do.call(cl_order, c(list(array), options))), expected)
        expect_same(cl_collect(do.call(sort, c(list(array), options))), x[expected])
      }
    }
  }
})

test_that("a sort spans tiles and work-groups, and keeps names", {
  withr::local_seed(17)
  expect_calls(expression(sort(x)), x = sample(300L, 2100, TRUE))
  expect_calls(x = c(a = 2L, b = NA, c = 1L), m = diag(2) > 0, expression(
    sort(x), sort(x, TRUE, TRUE), sort(m), sort(x, index.return = TRUE)$ix,
    sort(x, na.last = FALSE, index.return = TRUE)$x
  ))
})

test_that("doubles that differ only in their last digits are sorted too", {
  skip_without_fp64()
  withr::local_seed(28)
  for (run in c(3, 31, 32, 33, 34, 200)) {
    x <- sample(
      c(rnorm(50), rep(pi, 70), 1 + sample(run) * 2^-52, -2 - sample(run %/% 2, run, TRUE) * 2^-50)
    )
    expect_identical(cl_collect(cl_order(cl_array(x))), order(x))
    expect_identical(cl_collect(sort(cl_array(x), TRUE)), sort(x, TRUE))
  }
})

test_that("later keys break ties", {
  array_types_here()
  a <- c(2L, 1L, 2L, NA, 1L, 2L)
  b <- c("z", "y", "x", "x", NA, "x")
  expect_identical(cl_collect(cl_order(cl_array(a), b, method = "shell")), order(a, b))
  expect_identical(cl_collect(cl_order(b, cl_array(a), na.last = NA)), order(b, a, na.last = NA))
  mixed <- cl_order(cl_array(a), 1:6, decreasing = c(FALSE, TRUE))
  expect_identical(cl_collect(mixed), order(a, -(1:6)))
  expect_refusal(cl_order(cl_array(a), 1:2), "argument", "one length")
  expect_refusal(cl_order(a), "argument", "order()")
})

test_that("a sort takes at most three times its input besides", {
  skip_without_fp64()
  skip_on_cran()
  for (f in c(sort, cl_order)) {
    local_context()
    x <- cl_compute(cl_rnorm(2e5))
    result <- f(x)
    expect_lte(cl_memory()$peak - 1.6e6 - cl_info(cl_buffer(result), "size"), 3 * 1.6e6)
  }
})

test_that("ranks are R's, for each way with ties and NA", {
  x <- c(a = 3L, b = NA, c = 1L, d = 3L, e = NA, f = 3L, g = 2L)
  options <- expand.grid(
    ties = c("average", "first", "last", "max", "min"), last = list(TRUE, FALSE, NA, "keep"),
    stringsAsFactors = FALSE
  )
  calls <- Map(function(ties, last) call("rank", quote(x), last, ties), options$ties, options$last)
  expect_calls(calls, x = x)
  shuffled <- cl_collect(rank(cl_array(x), ties.method = "random"))
  expect_setequal(shuffled[c("a", "d", "f")], 3:5)
})

test_that("repeats are found as R finds them", {
  calls <- expression(
    unique(x), duplicated(x), unique(x, fromLast = TRUE), duplicated(x, fromLast = TRUE),
    anyDuplicated(x), anyDuplicated(x, fromLast = TRUE)
  )
  expect_calls(calls, x = c(a = 2, b = NA, c = NaN, d = 0, e = -0, f = NA, g = 2, h = NaN, i = 1))
  expect_calls(calls, x = integer())
  m <- matrix(
    c(1L, 2L, 1L, 1L, 5L, 5L, 5L, 6L, 1L, 2L, 1L, 1L), 4, dimnames = list(letters[1:4], NULL)
  )
  expect_calls(c(calls, quote(unique(x, MARGIN = 2))), x = m)
})

test_that("short and long sorts agree with R on both sides of each change of method", {
  real <- real_type()
  withr::local_seed(11)
  lengths <- c(511, 513, 8193, if (is_thorough()) c(2^17, 2^17 + 1))
  for (n in lengths) {
    values <- sample(c(as_float(round(rnorm(n - 3), 2)), NA, NaN, -Inf))
    x <- cl_array(values, real)
    expect_identical(cl_collect(sort(x, decreasing = TRUE)), sort(values, decreasing = TRUE))
    expect_identical(cl_collect(cl_order(x, na.last = FALSE)), order(values, na.last = FALSE))
  }
  expect_lte(sum(cl_trace(sort(x[1:500]))$kind == "launch"), 3)
})

test_that("doubles that are sorted by cells of their range come out in order", {
  skip_without_fp64()
  skip_on_cran()
  withr::local_seed(12)
  n <- min_cell_sorted
  # The second has a peak that a sample misses, so that the sort starts again.
  for (values in list(c(rnorm(n), NA), replace(runif(n), 2 * 1:200, 0.5 + 200:1 * 1e-15))) {
    x <- cl_array(values)
    expected <- order(values, decreasing = TRUE, na.last = FALSE)
    expect_identical(cl_collect(cl_order(x, decreasing = TRUE, na.last = FALSE)), expected)
    expect_identical(cl_collect(sort(x)), rev(stats::na.omit(values[expected])))
  }
})
