# Each call must give R's value for the arrays' values, with no download that it did not ask for.
expect_data <- function(calls, ...) {
  array_types_here()
  values <- list(...)
  on_device <- lapply(values, function(x) cl_compute(cl_array(x) * 1L))
  on_device[vapply(values, is.logical, NA)] <- lapply(Filter(is.logical, values), cl_array)
  for (call in calls) {
    trace <- cl_trace(actual <- cl_collect(eval(call, on_device, globalenv())))
    expected <- eval(call, values, asNamespace("stats"))
    tolerance <- 64 * epsilon_for(real_type())
    expect_equal(actual, expected, tolerance = tolerance, info = deparse1(call))
    expect_identical(typeof(actual), typeof(expected), info = deparse1(call))
    expect_false("fallback" %in% trace$kind, info = deparse1(call))
  }
}

reals <- c(2.5, NA, -0, 7, NaN, 2.5, 2.5, Inf, 0, -1)
wholes <- c(3L, 3L, NA, 1L, 7L, 7L, 7L, 0L, 1L, 3L)

test_that("match() and %in% find the first place, also of NA and NaN", {
  expect_data(x = reals, k = wholes, none = integer(), expression(
    match(x, rev(x)), match(k, x, nomatch = 0), x %in% c(7, 0, NaN), 0:7 %in% k, match(x, none),
    none %in% k
  ))
  expect_identical(match(cl_array(1:2), c("2", "1")), 2:1)
})

test_that("order(), table(), cut(), rle() and ecdf() give R's values", {
  expect_data(x = reals, k = wholes, expression(
    order(k, x), order(k, 10:1, decreasing = TRUE, na.last = NA), table(k), table(x),
    table(k, sign = x > 0, rep(c("a", "b"), 5)), cut(k, 3), cut(x, c(7, 0, 2.5), right = FALSE),
    cut(x, c(0, 2.5, 7), c("a", "b"), include.lowest = TRUE), cut(k, 2, labels = FALSE), rle(x),
    rle(k), ecdf(k)(-1:8), knots(ecdf(x))
  ))
})

test_that("p.adjust() is R's for each method", {
  p <- c(a = 0.01, b = NA, c = 0.04, d = 0.04, e = 0.5, f = 0.001, g = 0.9)
  methods <- setdiff(p.adjust.methods, "hommel")
  expect_data(p = p, c(
    lapply(methods, function(method) call("p.adjust", quote(p), method)),
    expression(p.adjust(p), p.adjust(p, "BY", n = 40))
  ))
  expect_equal(p.adjust(cl_array(p), "hommel"), p.adjust(p, "hommel"), tolerance = 1e-6)
})

test_that("the functions of a table's rows are R's", {
  m <- as.matrix(mtcars[1:9, c("cyl", "wt", "gear")])
  gaps <- rbind(c(1, 3, 3), c(NA, 0, 9), c(-Inf, -Inf, -Inf), c(5, 2, 4))
  expect_data(m = m, gaps = gaps, w = c(1:8, 0), expression(
    complete.cases(gaps, c(1, 2, NA, 4)), max.col(gaps, "first"), max.col(gaps, "last"),
    max.col(m[-c(3, 8, 9), ]), mahalanobis(m, c(6, 3, 4), diag(3) + 1), cov.wt(m),
    cov.wt(m, w, cor = TRUE, center = 1:3, method = "ML"), weighted.mean(m[, 2], w), mad(m),
    mahalanobis(m[1, ], 1:3, diag(3))
  ))
  picks <- withr::with_seed(1, max.col(cl_array(matrix(c(1L, 0L, 1L), 600, 3, byrow = TRUE))))
  expect_gt(stats::binom.test(tabulate(picks)[-2])$p.value, 1e-3)
  expect_false(2 %in% picks)
  next_draw <- function(m) withr::with_seed(2, c(max.col(m), stats::runif(1)))
  untied <- rbind(1:3, 3:1, c(2L, 9L, 4L))
  expect_identical(next_draw(cl_array(untied)), next_draw(untied))
  expect_refusal(cov.wt(cl_array(m), 1:2), "argument", "`wt`")
})

test_that("cl_jit() replays these, and a sum by group, on new values", {
  withr::local_seed(8)
  array_types_here()
  f <- function(x) {
    list(max.col(x, "first"), sum(round(x) %in% 0:1), rowsum(x, c(1, 1, 2, 2, 3)))
  }
  replayed <- cl_jit(f)
  for (round in 1:3) {
    m <- matrix(sample(-20:20, 15) / 8, 5)
    expect_silent(actual <- replayed(cl_array(m, real_type())))
    expect_identical(lapply(actual, cl_collect), f(m))
  }
})
