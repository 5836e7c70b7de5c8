summaries_of <- function(x, ...) {
  suppressWarnings(list(
    sum = sum(x, ...), prod = prod(x, ...), min = min(x, ...), max = max(x, ...),
    range = range(x, ...), any = any(x, ...), all = all(x, ...), mean = mean(x, ...),
    var = var(x, ...), sd = sd(x, ...), anyNA = anyNA(x), which.min = which.min(x),
    which.max = which.max(x), finite = range(x, finite = TRUE)
  ))
}

expect_summaries <- function(gap, n, type) {
  x <- switch(type,
    logical = runif(n) < 0.7,
    integer = sample(c(-1L, 1L, 1L, 1L), n, TRUE) * (1L + (seq_len(n) %% 50 == 1)),
    as_float(exp(rnorm(n, 0, 0.1)) * sample(c(-1, 1, 1), n, TRUE))
  )
  x <- c(x, gap)[sample(n + length(gap))]
  for (skips in c(FALSE, TRUE)) {
    actual <- summaries_of(cl_array(x, type), na.rm = skips)
    expected <- summaries_of(x, na.rm = skips)
    labels <- paste(names(actual), type, n, toString(gap))
    # Where doubles are slow, floats are worked on in pairs, which have 48 bits.
    in_pairs <- type == "float" && working_real(cl_array(x, type)) == "float"
    tolerance <- if (in_pairs) 1e-12 else if (has_doubles()) 1e-14 else 1e-5
    Map(expect_like_r, actual, expected, tolerance, 0, labels)
    expect_same(actual[c("min", "max")], expected[c("min", "max")])
  }
}

test_that("summaries are R's, for every type and kind of gap", {
  withr::local_seed(8)
  for (type in array_types_here()) {
    gaps <- list(NULL, NA, NaN, Inf, c(-Inf, Inf), c(NaN, NA), 0)
    if (type %in% c("logical", "integer")) gaps <- gaps[1:2]
    for (n in c(0, if (is_thorough()) c(1, 2, 257) else 33)) lapply(gaps, expect_summaries, n, type)
    expect_summaries(NULL, if (is_thorough()) 4099 else 521, type)
  }
})

test_that("several arguments are summarised together", {
  expect_same_on_device(function(x, y) sum(x, 1:3, y, NA, na.rm = TRUE), 1:4, c(NA, TRUE))
  expect_same_on_device(function(x, y) range(x, 0.5, y), 1:4, integer())
  expect_same_on_device(function(x) sum(x, 1, na.rm = TRUE), c(Inf, -Inf))
  expect_same_on_device(function(x) all(x > 0, NA), 1:2)
  expect_same_on_device(which.max, c(a = 1L, b = 5L, c = 5L))
  expect_same_on_device(sum, rep(.Machine$integer.max, 3))
  expect_same_on_device(function(x) var(x, use = "complete"), c(1L, NA, 4L))
  expect_warning(expect_identical(max(cl_array(integer())), -Inf), "no non-missing")
  # Later versions of R refuse this.
  expected <- caught(sum(c(1L, NA), na.rm = NA))
  if (inherits(expected, "error")) {
    expect_refusal(sum(cl_array(c(1L, NA)), na.rm = NA), "argument", "na.rm")
  } else {
    expect_identical(sum(cl_array(c(1L, NA)), na.rm = NA), expected)
  }
})

test_that("sums are compensated, variances stable, products kept in range, and repeats the same", {
  skip_without_fp64()
  withr::local_seed(9)
  expect_identical(sum(cl_array(sample(c(1e18, -1e18, rep(1, 5000))))), 5000)
  expect_identical(mean(cl_full(0.1, 3001)), 0.1)
  expect_identical(var(cl_full(0.1, 3001)), 0)
  expect_identical(var(cl_array(1e9 + c(4, 7, 13, 16))), 30)
  expect_identical(var(cl_array(1e7 + c(4, 7, 13, 16), "float")), 30)
  expect_identical(prod(cl_array(rep(2^c(1000, -1000), 600))), 1)
  expect_identical(prod(cl_array(rep(c(1e200, 1e-200, 1e-200), c(3, 1, 5)))), 0)
  x <- cl_array(rnorm(20011) * 10^runif(20011, -8, 8))
  expect_length(unique(replicate(5, sum(sin(x)))), 1)
})

test_that("a reduction makes no array of the expression below it", {
  type <- real_type()
  local_context()
  x <- cl_array(seq(-1, 1, length.out = 20000), type)
  held <- cl_memory()$in_use
  e <- exp(-x^2 / 2) * x
  expect_lt(abs(sum(e) + mean(e) + max(abs(x)) - 1), 1e-3)
  expect_lt(cl_memory()$peak, 1.2 * held)
})

test_that("a partial sum that overflows does not spoil a summary", {
  type <- real_type()
  top <- if (type == "double") 2^1023 else 2^127
  samples <- list(
    top * c(1, 1.5, 1.75), top * c(1.5, 1.5, -1.5), rep(top / 8, 40), c(top, top, -Inf),
    rep(c(-1, 1), 20) * 2^floor(log2(top) / 2), c(top, top, NaN)
  )
  for (x in samples) {
    for (f in list(sum, mean)) expect_equal(f(cl_array(x, type)), f(x), tolerance = 1e-6)
    expect_equal(var(cl_array(x, type)), var(x), tolerance = 1e-6)
    expect_identical(is.nan(var(cl_array(x, type))), is.nan(var(x)))
  }
})
