# Floats are summed and multiplied in doubles where those are fast, and else in pairs of floats.
# Both must have the accuracy and the range of R's own.

test_that("sums and means of floats lose nothing to cancellation or to length", {
  array_types_here()
  withr::local_seed(5)
  count <- if (is_thorough()) 1e6 else 3e4
  for (values in list(runif(count), c(1e6, rnorm(count), -1e6), 1000 + runif(count))) {
    values <- as_float(values)
    x <- cl_array(values, "float")
    expect_equal(c(sum(x), mean(x)), c(sum(values), mean(values)), tolerance = 1e-9)
    expect_like_r(cumsum(x), cumsum(values), 2^-23, 1e-5)
  }
})

test_that("sums of floats may pass the largest float on their way", {
  array_types_here()
  large <- as_float(c(3e38, 3.4e38, 2e38, 1e30, -3e38, -3.4e38, -1e38))
  for (values in list(large, rep(large[1:2], 700), c(large, Inf), c(large, Inf, -Inf))) {
    x <- cl_array(values, "float")
    expect_equal(c(sum(x), mean(x)), c(sum(values), mean(values)), tolerance = 1e-12)
    expect_like_r(cumsum(x), as_float(cumsum(values)), 2^-23)
    m <- cbind(values, -values, deparse.level = 0)
    expect_like_r(colMeans(cl_array(m, "float")), colMeans(m), 2^-23)
    expect_like_r(rowMeans(cl_array(t(m), "float")), colMeans(m), 2^-23)
  }
  expect_same(sum(cl_array(c(large, NA), "float")), NA_real_)
  expect_equal(sum(cl_array(c(large, NA), "float"), na.rm = TRUE), sum(large), tolerance = 1e-12)
})

test_that("long products of floats gather no error", {
  array_types_here()
  withr::local_seed(6)
  values <- as_float(exp(rnorm(3e4, sd = 0.05)))
  x <- cl_array(values, "float")
  expect_equal(prod(x), prod(values), tolerance = 1e-9)
  expect_like_r(cumprod(x), cumprod(values), 2^-23)
  for (values in list(c(1e30, 1e30, 3, 1e-30, 1e-30), c(2, 0, Inf), c(-2, Inf, 3), c(3, -0.1, 0))) {
    values <- as_float(values)
    expect_equal(prod(cl_array(values, "float")), prod(values), tolerance = 1e-12)
    expect_like_r(cumprod(cl_array(values, "float")), as_float(cumprod(values)), 2^-23)
  }
})

test_that("moments and distances of floats hold at any scale", {
  array_types_here()
  withr::local_seed(7)
  for (scale in c(1e-25, 1, 1e25)) {
    m <- random_matrix(300, 3)
    m[] <- as_float((m + 50) * scale)
    holed <- replace(m, c(5, 400), NA)
    d <- function(values) cl_array(values, "float")
    expect_equal(sd(d(m[, 1])) / scale, sd(m[, 1]) / scale, tolerance = 1e-12)
    expect_like_r(cor(d(m)), cor(m), floor = 1e-5)
    expect_like_r(cor(d(holed), use = "pairwise"), cor(holed, use = "pairwise"), floor = 1e-5)
    rows <- holed[1:9, ]
    for (p in c(2, 9)) {
      expected <- as.vector(dist(rows / scale, "minkowski", p = p)) * scale
      expect_like_r(as.vector(dist(d(rows), "minkowski", p = p)), expected, 2e-6)
    }
  }
})

test_that("sequences, bins and scales of floats are those of their values", {
  array_types_here()
  for (ends in list(c(-1, 1), c(0.1, 1e6), c(-1e30, 3e29))) {
    expected <- seq(ends[[1]], ends[[2]], length.out = 2001)
    actual <- cl_seq(ends[[1]], ends[[2]], length.out = 2001, type = "float")
    expect_like_r(actual, expected, 2^-23, 1e-13 * max(abs(ends)))
  }
  # These floats lie on both sides of the breaks, by less than a float can tell.
  values <- as_float(c(0, 0.1, 0.2, 0.3, 0.7, 0.9, 1))
  for (right in c(TRUE, FALSE)) {
    counts <- function(x) hist(x, 0:10 / 10, right = right, fuzz = 0, plot = FALSE)$counts
    expect_identical(counts(cl_array(values, "float")), counts(values))
  }
  m <- cbind(c(1, 2, NA, 7) * 1e25, c(3, -1, 4, 1) * 1e-25, 1:4)
  m[] <- as_float(m)
  expect_like_r(scale(cl_array(m, "float")), matrix(scale(m), 4), 1e-6)
})

test_that("counts and weighted samples from floats are those from doubles, but for a few", {
  skip_if_not("double" %in% array_types_here(), "needs doubles to compare with")
  count <- if (is_thorough()) 3e5 else 2e3
  values <- withr::with_seed(8, as_float(rexp(count) * rbinom(count, 1, 0.9)))
  draws <- expression(
    cl_rpois(count, x), cl_rpois(count, x * 2^18), cl_rbinom(count, 64, x / 32),
    cl_sample(count, 2000, TRUE, x), cl_sample(count, 200, prob = x)
  )
  for (call in draws) {
    drawn <- lapply(c("float", "double"), function(type) {
      cl_collect(withr::with_seed(9, eval(call, list(x = cl_array(values, type)))))
    })
    expect_lt(mean(drawn[[1]] != drawn[[2]]), 0.004, label = deparse1(call))
  }
})

test_that("where doubles are slow, no kernel for floats has any", {
  skip_if_not(file.exists(oclgrind_driver), "needs Oclgrind")
  folder <- withr::local_tempdir()
  env <- c(
    with_pocl(oclgrind_driver), ROPENCL_TEST_SOURCES = folder,
    OPENCL_LAYERS = paste(built_layer("layer"), built_layer("recorder"), sep = ":"),
    ROPENCL_TEST_LAYER = "gpu"
  )
  # PoCL cannot compile all the kernels for GPUs.
  env[["ROPENCL_DEVICE"]] <- "oclgrind"
  seen <- in_child(env = env, {
    m <- cl_array(matrix(c(NA, sin(2:40)), 10), "float")
    x <- cl_compute(m[, 2])
    calls <- expression(
      sum(x), mean(x), prod(x), sd(x), range(x), which.max(x), sum(x > 0), anyNA(x), cumsum(x),
      cumprod(x), cummax(x), rowSums(m), colMeans(m), x[x > 0], median(x), scale(m), norm(m, "F"),
      cor(m, use = "pairwise"), cov(m, use = "complete"), cl_dist(m, method = "minkowski", p = 3),
      cl_dist(m * 1e20), cl_seq(0, 1, 0.1, type = "float"), cl_rnorm(3, type = "float"),
      tabulate(x + 2), x[x + 2], na.omit(m), cl_rpois(9, x + 2), cl_sample(10, 2, prob = x + 2),
      cl_sample(10, 2, TRUE, x + 2), cl_function(function(a) if (a > 0) sum(a * 1:3) else a)(x),
      sum(cl_array(c(1, 2), "double"))
    )
    vapply(calls, function(call) {
      before <- dir(Sys.getenv("ROPENCL_TEST_SOURCES"), full.names = TRUE)
      cl_collect(eval(call))
      built <- setdiff(dir(Sys.getenv("ROPENCL_TEST_SOURCES"), full.names = TRUE), before)
      lines <- unlist(lapply(built, readLines, warn = FALSE))
      if ("#define FP64 1" %in% lines) deparse1(call) else ""
    }, "")
  })
  expect_identical(seen[nzchar(seen)], "sum(cl_array(c(1, 2), \"double\"))")
})
