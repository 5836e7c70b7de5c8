summary_calls <- function() {
  calls <- list(
    list(median), list(quantile, c(0.1, 0.5), na.rm = TRUE), list(var, na.rm = TRUE), list(max),
    list(sum), list(mean, na.rm = TRUE), list(min, na.rm = TRUE), list(sd), list(mad),
    list(median, na.rm = TRUE), list(stats::mad, na.rm = TRUE, constant = 1), list(length),
    list(IQR, TRUE, 6)
  )
  if (is_thorough()) calls else calls[1:4]
}

# Eighths are exact in floats, and give ties.
eighths <- function(count, n_missing = 0) {
  replace(round(stats::rnorm(count) * 16) / 8, sample(count, n_missing), NA)
}

expect_summary <- function(actual, expected, info) {
  expect_like_r(actual, expected, 8 * epsilon_for(real_type()), 8 * epsilon_for(real_type()), info)
}

test_that("R's summaries of rows and columns are apply()'s, and stay on the device", {
  withr::local_seed(1)
  m <- matrix(eighths(7 * 12, 9), 7, dimnames = list(r = letters[1:7], c = LETTERS[1:12]))
  m[3, ] <- NA
  x <- cl_array(m, real_type())
  for (call in c(summary_calls(), list(list(range), list(cumsum)))) {
    for (margin in 1:2) {
      trace <- cl_trace(actual <- do.call(cl_apply, c(list(x, margin), call)))
      expect_summary(actual, suppressWarnings(do.call(apply, c(list(m, margin), call))), margin)
      expect_false("fallback" %in% trace$kind)
    }
  }
  expect_refusal(cl_apply(x, 1, quantile), "argument", "na.rm")
  expect_refusal(cl_apply(x, 1, IQR, TRUE, type = 0), "argument", "`type`")
})

test_that("lines of any length are sorted", {
  withr::local_seed(2)
  array_types_here()
  for (size in c(1, 2, 9, 100, if (is_thorough()) c(1000, 1025, 5000, 20000))) {
    m <- matrix(as_float(c(-Inf, Inf, stats::rnorm(5 * size - 2))), 5)
    x <- cl_array(m, real_type())
    expect_identical(cl_collect(cl_apply(x, 1, sort)), apply(m, 1, sort))
    expect_identical(
      cl_collect(cl_apply(t(x), 2, sort, decreasing = TRUE)), apply(m, 1, sort, decreasing = TRUE)
    )
  }
  for (last in c(3, 5, 0)) {
    m <- rbind(c(a = 2, b = 1, c = 4), c(3, 2, last))
    expect_like_r(apply(cl_array(m, real_type()), 1, sort), apply(m, 1, sort))
  }
  m <- matrix(eighths(40), 4)
  expect_like_r(cl_apply(cl_array(m, real_type()), 1, rank), apply(m, 1, rank))
})

test_that("integers and logicals keep R's types", {
  skip_without_fp64()
  m <- matrix(c(3L, -2147483647L, 2147483647L, NA, 0L, 5L, 1L, 1L, -4L), 3)
  for (call in list(list(median), list(median, na.rm = TRUE), list(max, na.rm = TRUE), list(any))) {
    for (values in c(list(m), if (is_thorough()) list(m > 0))) {
      expected <- do.call(apply, c(list(values, 1), call))
      expect_like_r(do.call(cl_apply, c(list(cl_array(values), 1), call)), expected)
    }
  }
  expect_identical(cl_apply(m, 2, sum), c(3L, NA, -2L))
  large <- c(2000000000L, 2000000000L, 1L)
  expect_like_r(tapply(cl_array(large), c(1, 1, 2), sum), tapply(large, c(1, 1, 2), sum))
  expect_identical(cl_apply(m > 0, 1, all), apply(m > 0, 1, all))
})

test_that("cl_apply() takes any dimensions, and apply() gives an R value from the same kernels", {
  withr::local_seed(3)
  a <- array(eighths(24), 2:4, list(i = c("a", "b"), j = NULL, k = letters[1:4]))
  x <- cl_array(a, real_type())
  for (margins in c(list(3, c(3, 1)), if (is_thorough()) list(1, 2, 1:2, 1:3))) {
    for (f in c(median, range, cumsum, function(x) c(low = min(x), total = sum(x)))) {
      expect_summary(cl_apply(x, margins, f), apply(a, margins, f), toString(margins))
    }
  }
  trace <- cl_trace(medians <- apply(x, "k", median))
  expect_identical(medians, apply(a, 3, median))
  expect_identical(sum(trace$kind %in% c("download", "fallback")), 1L)
  expect_identical(apply(x, 1, toString), apply(a, 1, toString))
})

test_that("summaries by group are tapply()'s, with empty and missing groups", {
  withr::local_seed(4)
  values <- eighths(300, 6)
  # One large group among many tiny ones.
  numbers <- c(rep(7L, 200), NA, sample(c(-3:0, 9:50), 99, TRUE))
  levelled <- factor(sample(c("u", "v", NA), 300, TRUE), c("w", "v", "u"))
  x <- cl_array(values, real_type())
  for (call in summary_calls()[-2]) {
    expected <- suppressWarnings(do.call(tapply, c(list(values, numbers), call)))
    expect_summary(do.call(cl_tapply, c(list(x, cl_array(numbers)), call)), expected, "one")
    expected <- suppressWarnings(
      do.call(tapply, c(list(values, list(a = levelled, b = numbers)), call))
    )
    actual <- do.call(cl_tapply, c(list(x, list(a = levelled, b = cl_array(numbers))), call))
    expect_summary(actual, expected, "two")
  }
  halves <- c(NaN, NA, rep_len(c(0.5, -0, 0, 1e30), 298))
  expect_like_r(
    cl_tapply(x, cl_array(as_float(halves), real_type()), length),
    tapply(values, as_float(halves), length)
  )
  if (has_doubles()) {
    alike <- c(0.3, NA, 0.1 + 0.2, 1)
    expect_like_r(cl_tapply(1:4, cl_array(alike), sum), tapply(1:4, alike, sum))
  }
})

test_that("a matrix gets a row for each group, and any other function is compiled", {
  m <- as_float(as.matrix(iris[c(1:9, 60:70), 1:2]))
  group <- iris$Species[c(1:9, 60:70)]
  for (f in c(mean, function(x) max(x) - x[1] / length(x))) {
    expected <- apply(m, 2, tapply, group, f)
    expect_summary(cl_tapply(cl_array(m, real_type()), group, f), expected, "matrix")
  }
  x <- cl_array(m[, 1], real_type())
  expect_refusal(cl_tapply(x, 1:2, sum), "argument", "`group`", "each row")
  expect_refusal(cl_tapply(x, group, range), "argument", "one number")
  expect_like_r(
    cl_tapply(x[0], factor(character(), "a"), sum), tapply(double(), factor(character(), "a"), sum)
  )
})

test_that("`default` and `simplify` are R's arguments, and no data for the function", {
  skip_without_device()
  values <- c(-1L, -2L, -4L)
  group <- factor(c(1, 2, 2), 1:3)
  x <- cl_array(values)
  for (f in c(max, sum, function(x) x[[1]] * 2L)) {
    expected <- tapply(values, group, f, default = 7L)
    expect_like_r(cl_tapply(x, group, f, default = 7L, simplify = TRUE), expected)
  }
  m <- matrix(1:6, 2)
  expect_identical(cl_apply(m, 1, sum, simplify = TRUE), apply(m, 1, sum))
  own <- function(x, simplify) x[[1]] + simplify
  expect_identical(cl_apply(m, 1, own, simplify = 2L), m[, 1] + 2L)
  expect_refusal(cl_apply(m, 1, sum, simplify = FALSE), "unsupported", "`simplify`")
  expect_refusal(cl_tapply(x, group, sum, simplify = FALSE), "unsupported", "`simplify`")
  expect_refusal(cl_tapply(x, group, sum, default = 1:2), "argument", "`default`")
})

test_that("tapply() and ave() use those kernels, and give what they do for R's values", {
  withr::local_seed(5)
  values <- stats::setNames(eighths(30), paste0("n", 1:30))
  group <- c(NA, sample(c("a", "b", "c"), 29, TRUE))
  expect_calls(x = values, h = rep(1:2, 15), tolerance = 1e-6, list(
    bquote(tapply(x, .(group), median)), bquote(tapply(x, list(.(group), h), "sum", default = 0)),
    bquote(ave(x, .(group))), bquote(ave(x, .(group), h, FUN = cumsum))
  ))
  x <- cl_array(values, real_type())
  expect_false(is_array(tapply(x, group, mean)))
  expect_refusal(tapply(x, group, mean, TRUE), "argument", "`trim`")
  expect_equal(lapply(tapply(x, group, range), cl_collect), lapply(tapply(values, group, range), c))
})

test_that("grouped sums give the same bits on every run", {
  withr::local_seed(6)
  array_types_here()
  count <- if (is_thorough()) 3e5 else 500
  x <- cl_compute(exp(9 * cl_rnorm(count)))
  group <- cl_compute(cl_sample(37L, count, replace = TRUE))
  sums <- replicate(3, cl_collect(cl_tapply(x, group, sum)), simplify = FALSE)
  expect_identical(sums[2:3], sums[c(1, 1)])
  expect_summary(sums[[1]], tapply(cl_collect(x), cl_collect(group), sum), "sums")
})

test_that("all nine kinds of quantile are R's, for lines and groups of several lengths", {
  withr::local_seed(7)
  array_types_here()
  m <- matrix(sample(c(1:30, NA, NA), 5 * 100, TRUE), 5)
  m[1, ] <- 100:1
  probs <- c(0, 0.07, 0.25, 0.5, 1)
  for (type in if (is_thorough()) some_of(1:9, 1 / 2) else 2) {
    for (values in list(m, m / 8)) {
      x <- if (is.integer(values)) cl_array(values) else cl_array(values, real_type())
      trace <- cl_trace(actual <- apply(x, 1, quantile, probs, type = type, na.rm = TRUE))
      expect_summary(actual, apply(values, 1, quantile, probs, type = type, na.rm = TRUE), type)
      expect_false("fallback" %in% trace$kind)
    }
    expected <- tapply(values, row(m) %% 3, IQR, type = type, na.rm = TRUE)
    expect_summary(cl_tapply(c(x), c(row(m)) %% 3, IQR, type = type, na.rm = TRUE), expected, type)
  }
})

test_that("which.min() and which.max() of lines give the first of equals, and pass over NA", {
  array_types_here()
  m <- rbind(a = c(p = 2, q = NA, r = 2), b = c(NaN, Inf, -Inf), c = c(NA, -Inf, -Inf), d = 3:1)
  expect_calls(m = m, whole = cbind(c(5L, NA, 5L), c(7L, 7L, 1L)), expression(
    apply(m, 1, which.min), apply(m, 2, which.max), apply(m, 1, which.max),
    apply(whole, 2, which.max), apply(whole > 5L, 1, which.min)
  ))
  m[2, ] <- NA
  expect_identical(apply(cl_array(m, real_type()), 1, which.min), apply(m, 1, which.min))
})
