test_that("a long loop runs in bounded memory, with a handful of builds", {
  skip_without_fp64()
  skip_on_cran()
  local_context()
  withr::local_options(ropencl.memory_limit = 2e6)
  x <- cl_array(as.double(1:100))
  expected <- as.double(1:100)
  builds <- count_builds(for (i in 1:1e5) {
    x <- x * 0.999 + 1
    expected <- expected * 0.999 + 1
  })
  expect_identical(cl_collect(x), expected)
  expect_lte(builds, 5)
})

test_that("so does one that tests a summary in every round", {
  array_types_here()
  local_context()
  x <- cl_array(1:10)
  steps <- integer()
  builds <- count_builds(for (i in 1:60) {
    updated <- x + 2L
    steps[[i]] <- max(abs(updated - x))
    x <- updated
  })
  expect_identical(list(steps, cl_collect(x)), list(rep(2L, 60), 1:10 + 120L))
  expect_lte(builds, 5)
})

test_that("so do those that assign columns, or that read through masks and scans", {
  skip_without_fp64()
  skip_on_cran()
  centre <- function(x, rounds) {
    for (j in seq_len(rounds)) x[, j] <- x[, j] - mean(x[, j])
    x
  }
  boost <- function(x, rounds) {
    fit <- 0 * x[, 1]
    for (j in seq_len(rounds)) {
      left <- x[, j + 1] > 0
      fit <- fit + 0.3 * left * mean((x[, 1] - fit)[left])
    }
    fit
  }
  accumulate <- function(x, rounds) {
    level <- x[, 1]
    for (j in seq_len(rounds)) level <- level - cumsum(level)[[100]] / 1000
    level
  }
  x <- matrix(sin(seq_len(31e3)^2), ncol = 31)
  for (f in c(centre, boost, accumulate)) {
    cl_compute(f(cl_array(x), 7))
    expect_lte(count_builds(found <- cl_collect(f(cl_array(x), 30))), 2)
    expect_equal(found, f(x, 30))
  }
})

test_that("and one that updates several arrays from each other", {
  skip_without_fp64()
  local_context()
  adam <- function(x) {
    m <- v <- b <- x * 0
    for (k in 1:100) {
      g <- b - x
      m <- 0.9 * m + 0.1 * g
      v <- 0.999 * v + 0.001 * g^2
      b <- b - 0.01 * m / (sqrt(v) + 1e-8)
    }
    b
  }
  expect_lte(count_builds(expect_same_on_device(adam, c(-1.5, 0.3, 2))), 10)
})

test_that("shared nodes, many arrays and many numbers stay within one kernel's bounds", {
  logistic <- function(x) Reduce(function(x, i) (x * x + x) %% 1009L, 1:40, x)
  expect_same_on_device(logistic, 1:50)
  expect_same_on_device(
    function(x) Reduce(function(x, i) (x + t(x)) %/% 2L, 1:12, x), matrix(1:9, 3)
  )
  parts <- lapply(1:60, function(i) i * 1:4)
  expect_identical(cl_collect(Reduce(`+`, lapply(parts, cl_array))), Reduce(`+`, parts))
})

test_that("draws that a fit reads again and again are stored, unless they are too large", {
  skip_without_device()
  skip_on_cran()
  n <- 2.2e6
  bytes_read <- function(f) {
    x <- `dim<-`(cl_runif(2 * n, type = "float"), c(n, 2))
    expected <- f(x, 1)
    for (k in 2:12) f(x, k)
    trace <- cl_trace(expect_equal(f(x, 1), expected, tolerance = 1e-6))
    sum(trace$bytes[trace$kind == "launch"])
  }
  loss <- function(x, k) sum((x %*% c(k, 2))^2)
  expect_gte(bytes_read(loss), 8 * n)
  expect_gte(bytes_read(cl_jit(function(x, k) loss(x, k))), 8 * n)
  withr::local_options(ropencl.memory_limit = cl_gc()$in_use + 40 * n)
  expect_lt(bytes_read(loss), 8 * n)
})

test_that("a running total does not keep all that was added to it", {
  array_types_here()
  local_context()
  withr::local_options(ropencl.memory_limit = 8 * 4000)
  total <- cl_full(0L, 1000)
  for (i in 1:30) total <- total + cl_array(rep(i, 1000))
  expect_identical(cl_collect(total), rep(465L, 1000))
})

test_that("an array that does not fit is an error, and can still be reduced", {
  array_types_here()
  local_context()
  withr::local_options(ropencl.memory_limit = 1e4)
  x <- cl_seq(1, 5000) + 1L
  expect_refusal(cl_compute(x), "memory", "limit")
  expect_identical(max(x), 5001L)
})

test_that("calls that wait are started by cl_finish(), and hold no operand after cl_gc()", {
  real <- real_type()
  local_context()
  sums <- cumsum(cl_array(1:100))
  expect_true("scan" %in% cl_trace(cl_finish())$name)
  expect_false("scan" %in% cl_trace(values <- cl_collect(sums))$name)
  expect_identical(values, cumsum(1:100))
  totals <- lapply(1:3, function(i) colSums(cl_array(matrix(i, 500, 2), real)))
  expect_lt(cl_gc()$in_use, 2000)
  expect_identical(lapply(totals, cl_collect), lapply(1:3, function(i) rep(500 * i, 2)))
})

test_that("calls that wait neither take memory from later work, nor lose theirs to it", {
  array_types_here()
  local_context()
  withr::local_options(ropencl.memory_limit = 4e5)
  counts <- tabulate(cl_array(rep(1L, 4000)), 1)
  large <- cl_buffer(length = 99000, type = "int")
  cl_release(large)
  sums <- cumsum(cl_array(rep(1L, 1000)))
  kept <- list()
  expect_refusal(repeat kept <- c(kept, list(cl_array(1:1000))), "memory", "limit")
  expect_identical(list(cl_collect(counts), cl_collect(sums)), list(4000L, 1:1000))
})

test_that("nodes and calls keep what they allocate under gctorture()", {
  array_types_here()
  skip_on_cran()
  seen <- in_child({
    x <- cl_array(1:6)
    job <- function() list(cumsum(x + x)[x], cl_finish(), sum(x), c(x, 1L), as.vector(x))
    lapply(job(), cl_collect)
    gctorture2(7)
    results <- lapply(job(), cl_collect)
    gctorture2(0)
    results
  })
  expect_identical(seen, list(cumsum(2L * 1:6), NULL, 21L, c(1:6, 1L), 1:6))
})
