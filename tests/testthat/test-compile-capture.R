test_that("variables from outside are read at each call, without a new build", {
  array_types_here()
  rate <- 2
  data <- c(1, 5, 3)
  m <- matrix(1:6, 2)
  settings <- list(shift = 1L)
  on_device <- cl_array(c(10L, 20L))
  f <- function(i) {
    residuals <- data - rate * i
    c(
      data[i], sum(residuals^2), m[2, i], sum(m[, i]), ncol(m), length(data),
      on_device[i] + settings$shift
    )
  }
  compiled <- cl_function(f)
  reference <- function(i) interpreted(f, i)
  check <- function(i) {
    actual <- compiled(i)
    kept <- on_device
    on_device <<- cl_collect(kept)
    expect_like_r(actual, reference(i))
    on_device <<- kept
  }
  check(c(1:3, NA))
  rate <- 0.5
  data <- c(4, 2)
  m <- matrix(1:15, 3)
  settings$shift <- 7L
  expect_identical(count_builds(check(1:5)), 0)
  expect_stops(compiled(c(1L, 0L)), 2L, "below 1")
})

test_that("a redefined name is the user's, and a changed length is noticed", {
  array_types_here()
  size <- 2
  offset <- 0.5
  fallback <- 0.5
  f <- cl_function(function(x) {
    offset <- offset + abs(x)
    if (x > 0) fallback <- 0
    numeric(size) + offset + fallback
  })
  expect_like_r(f(-2), matrix(3, 1, 2))
  size <- 3
  abs <- function(x) x * 10
  expect_like_r(f(-2), matrix(-19, 1, 3))
})

test_that("a data frame has rows, columns and elements", {
  table <- data.frame(name = c("a", "b", "c"), u = c(1, 2, 3), w = c(2L, 4L, 7L))
  expect_compiles(function(i) c(nrow(table), ncol(table), table[i, "w"], sum(table$u[-i])), 1:3)
  expect_stops(cl_function(function(n) sum(1:n))(c(10L, 70000L)), 2L, "too large")
})
