# Gives what cl_scan() should, by R's own Reduce().
scanned_in_r <- function(x, f, ...) {
  if (!is.list(x)) {
    return(utils::tail(Reduce(f, x, ..., accumulate = TRUE), length(x)))
  }
  states <- utils::tail(Reduce(f, .mapply(list, x, NULL), ..., accumulate = TRUE), length(x[[1]]))
  sapply(names(x), function(name) unlist(lapply(states, `[[`, name)), simplify = FALSE)
}

expect_folds <- function(x, f, ...) {
  expected <- scanned_in_r(x, f, ...)
  tolerance <- 1000 * epsilon_for(real_type())
  expect_equal(deeply_collected(cl_scan(x, f, ...)), expected, tolerance = tolerance)
  last <- function(values) values[[length(values)]]
  expect_equal(
    cl_reduce(x, f, ...), if (is.list(x)) lapply(expected, last) else last(expected),
    tolerance = tolerance
  )
}

fold_lengths <- function() {
  c(1, 2, 17, 4100, if (is_thorough()) c(3840, 70001))
}

test_that("a log-sum-exp is R's, with and without a start", {
  array_types_here()
  add_logs <- function(a, b) max(a, b) + log1p(exp(ifelse(a == b, 0, -abs(a - b))))
  for (n in fold_lengths()) {
    expect_folds(noise(n) + 800, add_logs)
    expect_folds(noise(n) + 800, add_logs, 803)
  }
  expect_folds(c(1, rep(-Inf, 4100)), add_logs)
})

test_that("a running maximum keeps its first position", {
  array_types_here()
  for (n in fold_lengths()) {
    expect_folds(
      list(value = round(noise(n) * 3), at = seq_len(n)),
      function(a, b) if (b$value > a$value) b else a
    )
  }
})

test_that("a linear recurrence, which does not commute, keeps its order", {
  array_types_here()
  compose <- function(s, t) list(b = s$b * t$a + t$b, a = s$a * t$a)
  for (n in fold_lengths()) {
    expect_folds(
      list(a = sign(noise(n) + 0.1) * 0.96875, b = noise(n)), compose, list(b = 5, a = 1)
    )
  }
})

test_that("a segmented sum starts again at each mark", {
  array_types_here()
  add <- function(s, t) {
    list(sum = if (t$starts) t$sum else s$sum + t$sum, starts = s$starts || t$starts)
  }
  for (n in fold_lengths()) {
    x <- list(sum = as.integer(noise(n) * 100), starts = noise(n) > 2)
    expect_identical(deeply_collected(cl_scan(x, add)), scanned_in_r(x, add))
  }
})

test_that("the first and the last element come through every level", {
  skip_on_cran()
  skip_without_device()
  ends <- function(s, t) list(first = s$first, last = t$last, count = s$count + t$count)
  n <- 2e7
  at <- cl_seq(1L, n)
  x <- list(first = at, last = at, count = 1L)
  expect_identical(
    cl_reduce(x, ends), list(first = 1L, last = as.integer(n), count = as.integer(n))
  )
  expect_true(all(cl_scan(x, ends)$count == at))
})

test_that("types widen, variables from outside are read, and empty data is as in R", {
  skip_on_cran()
  array_types_here()
  expect_identical(cl_reduce(c(TRUE, TRUE, FALSE), "+"), 2L)
  expect_identical(cl_reduce(1:4, `+`, 0.5), 10.5)
  expect_identical(cl_type(cl_scan(cl_array(1:4, "float"), max, 2)), "float")
  expect_identical(cl_collect(cl_scan(c(1i, 2, 1i), `*`)), c(1i, 2i, -2))
  for (modulus in c(7L, 11L)) expect_folds(1:50, function(a, b) (a * b + a + b) %% modulus)
  expect_null(cl_reduce(integer(), `+`))
  expect_identical(cl_reduce(integer(), `+`, 3), 3)
  expect_identical(cl_collect(cl_scan(integer(), `+`, 3L)), integer())
  expect_jit(function(x) {
    ran()
    cl_scan(x * 2, function(a, b) max(a, b)) + 1
  }, varied(some_reals(9)))
})

test_that("bad states and functions are refused", {
  array_types_here()
  x <- list(a = 1:3, b = 1:3)
  expect_refusal(cl_reduce(list(1:3, 1:3), `+`), "argument", "name")
  expect_refusal(cl_reduce(list(a = 1:3, b = 1:2), `+`), "argument", "one length")
  expect_refusal(cl_reduce(x, function(s, t) s, list(a = 1, c = 2)), "argument", "`init`")
  expect_refusal(cl_reduce(1:3, `+`, 1:2), "argument", "`init`")
  expect_refusal(cl_reduce(x, function(s, t) list(a = s$a)), "argument", "`a`, `b`")
  expect_refusal(cl_scan(1:3, c), "argument", "one number")
  expect_refusal(cl_scan(1:3, function(a, b) a + runif(1)), "unsupported", "random")
  expect_refusal(
    cl_reduce(c(1L, NA), function(a, b) if (a > b) a else b), "runtime", "missing value"
  )
  expect_refusal(cl_reduce(1:2, function(a, b) {
    while (a > 0) b <- a
    b
  }), "runtime", "steps")
})
