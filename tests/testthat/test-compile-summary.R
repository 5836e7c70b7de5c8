# Exact answers are written out, since not every R has a long double.
test_that("sums lose no digits, as R's and the arrays' do not", {
  array_types_here()
  big <- if (has_doubles()) 1e16 else 2^25
  f <- cl_function(function(a) {
    v <- c(big, a, -big)
    c(
      sum(v), sum(c(v, NA), na.rm = TRUE), mean(c(v, 0)), cumsum(v)[3], sum(v, v),
      mean(c(NA, v, 0), na.rm = TRUE)
    )
  })
  expect_identical(c(f(1)), c(1, 1, 0.25, 1, 2, 0.25))
  v <- cl_array(c(big, 1, -big))
  expect_identical(f(1)[c(1, 4)], c(sum(v), cumsum(v)[[3]]))
  m <- cbind(c(big, 1, -big), c(3, big, -big))
  expect_identical(cl_apply(m, 2, sum), c(1, 3))
})

test_that("long sums, means and variances are accurate", {
  array_types_here()
  data <- as_float(withr::with_seed(5, runif(if (is_thorough()) 50000 else 2000, 1000, 1001)))
  f <- function(a) c(sum(data), mean(data), sum(rep(a, 1000)), mean(rep(a, 3)), sd(rep(a, 7)))
  a <- as_float(0.1)
  expect_compiles(f, a, tolerance = 2 * epsilon_for(real_type()))
  expect_compiles(function(a) c(var(data), mean(rep(a, 3)) == a, mean(rep(a, 49)) == a), 0.1)
  in_floats <- cl_function(f)(cl_array(a, "float"))
  expect_identical(cl_type(in_floats), "float")
  expect_like_r(in_floats, interpreted(f, a), 2^-23)
})

test_that("totals may pass the largest and the least real on the way", {
  array_types_here()
  huge <- if (has_doubles()) 2^1023 else 2^127
  f <- cl_function(function(a) {
    c(
      sum(c(a, a, -a)), mean(c(a, a)), cumsum(c(a, a, -a)), var(c(a, a, a)), var(c(a, -a)),
      sum(c(a, a, -Inf)), prod(c(a, a, 2 / a, 1 / 4)), prod(c(4 / a, 4 / a, a, a)),
      prod(c(a, a, 0)), cumprod(c(a, 4, 1 / 8))
    )
  })
  expect_identical(c(f(huge)), c(
    huge, huge, huge, Inf, huge, 0, Inf, -Inf, huge / 2, 16, 0, huge, Inf, huge / 2
  ))
})

test_that("totals keep R's missing and infinite values, and round each argument's", {
  values <- c(NA, Inf, -Inf, 0, -2)
  expect_compiles(a = rep(values, 5), b = rep(values, each = 5), function(a, b) {
    v <- c(a, 1, b)
    c(
      sum(v), sum(v, na.rm = TRUE), mean(v), mean(v, na.rm = TRUE), prod(v), prod(v, na.rm = TRUE),
      var(v), sd(v, na.rm = TRUE), cumsum(v), cumprod(v), sum(v, a, na.rm = TRUE), prod(v, 2),
      1 / prod(c(a, b)), cumsum(a), var(a), sum(1e16, 1, -1e16), sum(c(1e16, 1), -1e16), prod()
    )
  })
  m <- matrix(c(1, 2, 3, 4), 2)
  named <- c(p = 1, q = 2)
  expect_compiles(function(a) cumsum(named * a), c(1, 2))
  expect_compiles(function(a) c(NROW(cumsum(m)), NROW(cummax(m)), NROW(cumprod(m)), a), 1L)
})

test_that("integers do not overflow on their way into a real total", {
  count <- 2L
  expect_compiles(k = c(2000000000L, NA), function(k) {
    c(sum(k, k, 0.5), prod(k, k), prod(k, 2L, TRUE), numeric(prod(count, count)))
  })
})
