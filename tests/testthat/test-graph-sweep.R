# Runs `f` on arrays and on R's values, and gives the launches of a second run on arrays, which
# must give the same bits.
launches_of <- function(f, ...) {
  values <- list(...)
  arrays <- lapply(values, function(x) cl_array(x, if (is.double(x)) real_type()))
  each <- function(result, fun) if (is.list(result)) lapply(result, fun) else list(fun(result))
  cl_finish()
  actual <- each(do.call(f, arrays), cl_collect)
  tolerance <- if (has_doubles()) 1e-11 else 1e-3
  testthat::expect_equal(actual, each(do.call(f, values), identity), tolerance = tolerance)
  trace <- cl_trace(again <- each(do.call(f, arrays), cl_collect))
  testthat::expect_identical(again, actual)
  trace[trace$kind == "launch", ]
}

# How often launches go through as many bytes as a matrix has.
n_passes <- function(launches, x) {
  sum(launches$bytes %/% (length(x) * if (has_doubles()) 8 else 4))
}

# A matrix with enough rows to keep this device busy, and a few columns.
tall_matrix <- function(columns) {
  array_types_here()
  config <- launch_config(cl_current())
  rows <- max(config$compute_units * max(config$group_items, 32), 1e3) + 3
  matrix(as_float(stats::rnorm(rows * columns)), rows)
}

test_that("reductions of rows fuse with what uses them", {
  withr::local_seed(1)
  x <- tall_matrix(14)
  row_max <- function(x) if (is_array(x)) cl_apply(x, 1, max) else apply(x, 1, max)
  softmax <- function(x) {
    e <- exp(x - row_max(x))
    e / rowSums(e)
  }
  expect_identical(nrow(launches_of(softmax, x)), 1L)
  statistic <- function(x) {
    a <- x[, 1:5]
    b <- x[, -(1:5)]
    (rowMeans(a) - rowMeans(b)) / sqrt(rowSums((a - rowMeans(a))^2) + rowSums((b - rowMeans(b))^2))
  }
  expect_identical(nrow(launches_of(statistic, x)), 1L)
  expect_identical(n_passes(launches_of(function(x) sum(x * log(softmax(x))), x), x), 1)
})

test_that("so do those of columns", {
  withr::local_seed(2)
  wide <- t(tall_matrix(21))
  shares <- function(x) sweep(exp(x), 2, colSums(exp(x)), "/")
  expect_identical(nrow(launches_of(shares, wide)), 1L)
  expect_identical(n_passes(launches_of(function(x) rowMeans(shares(x)), wide), wide), 1)
  expect_lte(n_passes(launches_of(function(x) scale(x)[, 1] + 0, wide), wide), 2)
})

test_that("reductions and maps over the same data share a pass", {
  withr::local_seed(3)
  x <- tall_matrix(9)
  margins <- function(x) list(colSums(x), colMeans(x^2), colSums(x > 0))
  expect_identical(n_passes(launches_of(margins, x), x), 1)
  both <- function(x) {
    e <- exp(x)
    list(e, rowSums(e))
  }
  expect_identical(n_passes(launches_of(both, x), x), 2)
})

test_that("maps fuse into both ends of a thin product, which reads its matrix once", {
  withr::local_seed(4)
  x <- tall_matrix(33)
  y <- as_float(runif(nrow(x)))
  b <- as_float(rnorm(33) / 9)
  gradient <- function(x, y, b) b - crossprod(x, y - plogis(drop(x %*% b))) / nrow(x)
  launches <- launches_of(gradient, x, y, b)
  expect_identical(n_passes(launches, x), 1)
  expect_lte(nrow(launches), 2)
  expect_identical(n_passes(launches_of(function(x, y) exp(y %*% (x * x) / 1e4), x, y), x), 1)
  x <- matrix(as_float(rnorm(4200 * 19)), 4200)
  for (f in c(function(x, w) crossprod(x, x * w), function(x, w) t(x * w) %*% x[, 2:4])) {
    launches <- launches_of(f, x, as_float(runif(4200)))
    if (launch_config(cl_current())$group_items %in% c(1, 256)) {
      expect_identical(setdiff(launches$name, "sweep"), "gram")
    }
  }
})

test_that("a loop of such steps needs the same two kernels throughout", {
  real <- real_type()
  withr::local_seed(5)
  x <- tall_matrix(5)
  descend <- function(x, b) {
    for (i in 1:40) b <- b - drop(crossprod(x, tanh(drop(x %*% b)))) / nrow(x)
    b
  }
  expect_lte(count_builds(b <- cl_collect(descend(cl_array(x, real), cl_array(1:5, real)))), 3)
  expect_equal(b, descend(x, 1:5), tolerance = 1e-4)
})

test_that("a reduction over outer() stores nothing large", {
  real <- real_type()
  local_context()
  withr::local_options(ropencl.memory_limit = 2e5)
  x <- as_float(sin(1:400))
  smooth <- function(x) {
    k <- exp(-outer(x, x, "-")^2)
    drop(k %*% x) / rowSums(k) + colMeans(k)
  }
  expect_equal(cl_collect(smooth(cl_array(x, real))), smooth(x), tolerance = 1e-5)
})

test_that("every shape of matrix gives R's margins, products and transpose", {
  withr::local_seed(6)
  extents <- c(1, 2, 7, 33, 130, 600, if (is_thorough()) c(2500, 40001))
  shapes <- expand.grid(n = extents, p = extents)
  shapes <- shapes[shapes$n * shapes$p <= if (is_thorough()) 1.6e6 else 5e3, ]
  for (k in seq_len(nrow(shapes))) {
    # Whole numbers make every order of adding exact.
    x <- matrix(sample(-3:3, prod(shapes[k, ]), TRUE) + 0, shapes$n[[k]])
    on_device <- cl_array(x, real_type())
    for (f in c(rowSums, colSums, t, function(x) x %*% x[1, ], function(x) crossprod(x, x[, 1]))) {
      expect_like_r(f(on_device), f(x), info = toString(shapes[k, ]))
    }
  }
})

test_that("the extremes of rows and columns have R's NA and NaN", {
  x <- rbind(c(1, NA, NaN), c(NaN, 2, 0), c(-Inf, 5, 3), c(NaN, NA, 1))
  for (values in list(x, matrix(c(NA, 2L, -7L, 4L, 9L, 1L), 2))) {
    on_device <- cl_array(values, if (is.double(values)) real_type())
    expect_identical(cl_collect(cl_apply(on_device, 1, max)), apply(values, 1, max))
    expect_identical(cl_collect(cl_apply(on_device, 2, "min")), apply(values, 2, min))
  }
})

test_that("scheduling takes a number of launches and builds that is linear in the graph", {
  real <- real_type()
  x <- cl_array(matrix(1, 4, 4), real)
  walk <- function(count) {
    v <- x[, 1]
    for (i in seq_len(count)) v <- rowMeans(x * v) + 1
    cl_collect(v)
  }
  walk(40)
  count <- if (is_thorough()) 2500 else 100
  trace <- cl_trace(expect_identical(walk(count), rep(count + 1, 4)))
  expect_lte(sum(trace$kind == "launch"), count)
  expect_lte(sum(trace$kind == "build"), 4)
})

test_that("a loop of products in both directions runs, however long the chain of them gets", {
  withr::local_seed(9)
  balance <- function(k, v) {
    for (i in 1:20) v <- 1 / drop(crossprod(k, 1 / drop(k %*% v)))
    v
  }
  array_types_here()
  n <- 30 + 2 * launch_config(cl_current())$compute_units
  launches <- launches_of(balance, matrix(as_float(stats::runif(n * n)), n), rep(1, n))
  expect_lte(nrow(launches), 80)
})
