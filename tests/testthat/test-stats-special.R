expect_special <- function(fun, ..., flags = list(), tolerance = 1e-11, floor = 1e-300) {
  cases <- unname(as.list(expand.grid(...)))
  if (!has_doubles()) {
    cases <- lapply(cases, as_float)
    tolerance <- 1e-4
    floor <- max(floor * 1e8, 1e-30)
  }
  expected <- suppressWarnings(do.call(fun, c(cases, flags)))
  is_kept <- has_doubles() | !is.finite(expected) | abs(expected) < 1e30
  actual <- do.call(fun, c(lapply(cases, function(x) cl_array(x[is_kept], real_type())), flags))
  expect_like_r(actual, expected[is_kept], tolerance, floor, fun)
}

test_that("beta() and lbeta() are R's", {
  array_types_here()
  values <- c(NA, -1, 0, 1e-8, 0.01, 0.5, 1, 2, 3.7, 9.99, 10, 55, 400, 1e7, Inf)
  expect_special("lbeta", values, values, floor = 1e-14)
  if (is_thorough()) expect_special("beta", values, values)
})

test_that("choose() and lchoose() are R's, and whole where they can be", {
  array_types_here()
  n <- c(NA, -70, -3, -0.5, 0, 0.25, 1, 4, 7.5, 29, 30, 52, 100.5, 200, 1000)
  k <- c(NA, -1, 0, 1, 2, 3, 4.4, 9, 29, 30, 63, 64, 65, 120, 199, 1000)
  expect_special("choose", n, k)
  if (is_thorough()) expect_special("lchoose", n, k, floor = 1e-14)
  # Pascal's triangle is exact in sums.
  size <- if (has_doubles()) 50 else 20
  row <- Reduce(function(row, i) c(row, 0) + c(0, row), seq_len(size), 1)
  real <- function(x) cl_array(x, real_type())
  expect_identical(cl_collect(choose(real(rep(size, size + 1)), real(0:size))), row)
})

test_that("psigamma() is R's", {
  array_types_here()
  x <- c(NA, 0.001, 0.3, 1, 2.5, 11, 12, 40, 1e4, Inf)
  expect_special("psigamma", x, c(NA, -1, 0, 1, 2, 2.4, 5, if (has_doubles()) c(17, 60), 101))
  expect_special("psigamma", c(-7.25, -3, -0.75, 0), 0:5)
})

test_that("besselI() and besselK() are R's, scaled or not", {
  array_types_here()
  x <- c(NA, -1, 0, 1e-3, 0.4, 2, 2.1, 9, 25, 39.9, 40.1, 70, if (has_doubles()) c(600, 9e3))
  nu <- c(NA, -2.25, -2, 0, 1e-6, 0.25, 0.5, 1, 2.6, 17, 39, 41.5)
  for (fun in c("besselK", if (is_thorough()) "besselI")) {
    for (is_scaled in c(FALSE, TRUE)) expect_special(fun, x, nu, flags = list(is_scaled))
  }
})

test_that("the bitw functions are R's", {
  values <- c(NA, -.Machine$integer.max, -5L, -1L, 0L, 1L, 6L, 31L, 32L, .Machine$integer.max)
  cases <- expand.grid(a = values, b = values)
  array_types_here()
  funs <- c("bitwAnd", "bitwOr", "bitwXor", "bitwShiftL", "bitwShiftR")
  actual <- collect_all(c(
    lapply(funs, function(fun) do.call(fun, lapply(unname(cases), cl_array))),
    list(bitwNot(cl_array(cases$a)))
  ))
  expect_identical(actual, c(lapply(funs, do.call, unname(cases)), list(bitwNot(cases$a))))
  expect_calls(x = matrix(1:4, 2), expression(bitwAnd(x, c(a = 2.5)), bitwAnd(x > 1, 1L)))
})
