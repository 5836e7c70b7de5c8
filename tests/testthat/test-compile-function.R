test_that("arguments recycle, keep their shape, and have their defaults", {
  array_types_here()
  f <- function(x, scale = 2, shift = max(x, scale)) x * scale + shift
  compiled <- cl_function(f)
  expect_identical(formals(compiled), formals(f))
  m <- matrix(c(1, 5, NA, 7), 2, dimnames = list(c("a", "b"), NULL))
  expect_like_r(compiled(m), m * 2 + pmax(m, 2))
  expect_like_r(compiled(shift = 1, 2, scale = c(p = 1, q = 3)), c(p = 3, q = 7))
  expect_identical(count_builds(expect_like_r(compiled(m, c(1, 2), 0), m * 1:2)), 0)
  expect_like_r(compiled(numeric(), 1, 1), numeric())
  expect_warning(compiled(c(1, 2, 3), c(1, 2), 0), class = "ropencl_recycling_warning")
  expect_refusal(compiled(m, t(1:4), 0), "argument", "non-conformable")
  expect_refusal(compiled(), "argument", "`x` is missing")
  expect_refusal(compiled("a"), "argument", "`x`")
  expect_like_r(unserialize(serialize(compiled, NULL))(m), compiled(m))
  expect_match(cl_explain(compiled), "x_a1 * ", fixed = TRUE)
  expect_output(print(compiled), "x * scale + shift", fixed = TRUE)
})

test_that("an argument whose default is strings takes one", {
  array_types_here()
  f <- cl_function(function(x, side = c("left", "right")) if (match.arg(side) == "left") -x else x)
  expect_identical(c(f(1:2, "r"), f(3L)), c(1L, 2L, -3L))
  expect_refusal(f(1L, "up"), "unsupported", "`side` must be one of")
})

test_that("format 1 is read, and a later one is refused", {
  array_types_here()
  saved <- readRDS(test_path("fixtures", "function-1.rds"))
  expect_identical(saved(1:3), c(128L, 128L, 192L))
  expect_refusal(saved(1L, by = 1L), "runtime", "max_steps")
  environment(saved)$.compiled$format <- 99L
  expect_refusal(saved(1L), "state", "newer ropencl")
})

test_that("vectors give matrices, and lists give lists", {
  f <- function(x, n) list(both = c(low = x - 1, high = x + 1), twice = 2L * n, is_big = x > 1)
  expect_compiles(f, c(1, 2, NA), 3L)
  on_device <- cl_function(f)(cl_array(c(a = 1, b = 2)), 3L)
  expect_s4_class(on_device$both, "cl_array")
  expect_identical(dimnames(on_device$both), list(c("a", "b"), c("low", "high")))
})

test_that("a function that cannot fail fuses, whatever it captures", {
  array_types_here()
  weights <- c(1, 2, 4)
  f <- cl_function(function(a, b, c, d, e, g) {
    for (k in 1:3) a <- a + k * b
    if (is.na(c)) a else ifelse(c > 0, sum(weights * d), e * g)
  })
  x <- cl_array(c(1, 2, 3), "float")
  expect_identical(count_builds(y <- f(x, 1, c(NA, 1, -1), 2L, x, 5) + 1), 0)
  expect_identical(cl_type(y), "float")
  expect_match(cl_explain(y), "weights_c1")
  expect_identical(count_builds(expect_like_r(y, c(8, 15, 16))), 1)
})

test_that("cl_replicate() and cl_apply() have the shapes of R's", {
  array_types_here()
  k <- 3L
  expect_like_r(cl_replicate(2, k + 1L), c(4L, 4L))
  expect_like_r(cl_replicate(3, c(a = k, b = 2L)), replicate(3, c(a = k, b = 2L)))
  m <- matrix(c(1, 4, 2, 8, 5, 7), 2, dimnames = list(r = c("a", "b"), c = c("x", "y", "z")))
  functions <- list(sum, function(v) v / sum(v), function(v) c(first = v[[1]], n = length(v)))
  for (f in functions) {
    for (margin in 1:2) expect_like_r(cl_apply(m, margin, f), apply(m, margin, f), 2^-22)
  }
  expect_like_r(cl_apply(m * c(1, NA), 2, mean, na.rm = TRUE), m[1, ])
  expect_s4_class(cl_apply(cl_array(m), "r", "sum"), "cl_array")
  expect_refusal(cl_apply(1:3, 1, sum), "argument", "matrix")
  expect_refusal(cl_apply(m, 1, "no_such_function"), "argument", "no_such_function")
})

test_that("long local vectors lie in device memory, up to a limit", {
  array_types_here()
  grown <- function(n) {
    x <- numeric(n)
    for (i in seq_len(n)) x[i] <- i %% 7
    while (length(x) < 2 * n) x[length(x) + 1] <- x[n]
    sum(x[x > 2]) + median(x)
  }
  expect_compiles(grown, c(1L, 300L, 2L, if (is_thorough()) 20000L else 700L))
  expect_stops(cl_function(grown)(c(1L, 16777217L)), 2L, "at most 16,777,216 elements")
})

test_that("elements whose vectors do not fit the device together run in turn", {
  skip_on_cran()
  array_types_here()
  middle <- function(k) sort((seq_len(20000) * k) %% 1009L)[9000]
  expected <- vapply(1:150, middle, 0L)
  limit <- cl_memory()$in_use + 8e6
  withr::local_options(ropencl.memory_limit = limit)
  expect_identical(cl_function(middle)(1:150), expected)
})

test_that("a result whose length the data decide must have one for all elements", {
  array_types_here()
  f <- cl_function(function(n, by) seq_len(n) * by)
  expect_identical(f(3L, 1:2), rbind(1:3, 1:3 * 2L))
  expect_identical(f(2L, 1:2), rbind(1:2, 1:2 * 2L))
  expect_stops(f(c(2L, 2L, 3L), 1L), 3L, "length that it has for the first element")
})

test_that("a run that is repeated for a rare case draws the same numbers", {
  array_types_here()
  f <- function(k) {
    x <- runif(2)
    x[k] <- 0
    x[1]
  }
  expect_identical(
    withr::with_seed(1, cl_function(f)(c(2L, 5L))), withr::with_seed(1, cl_function(f)(c(2L, 2L)))
  )
})

test_that("cl_apply() and cl_replicate() translate once, and keep no variable of the caller's", {
  array_types_here()
  translations <- function() {
    sum(vapply(context_store(cl_current())$compiled, function(one) {
      length(.Call(ffi_memo, one$memo)$variants)
    }, 0))
  }
  store <- context_store(cl_current())
  store$compiled <- NULL
  m <- matrix(1:6, 2)
  is_freed <- FALSE
  job <- function(shift, weights) {
    reg.finalizer(environment(), function(env) is_freed <<- TRUE)
    shifted <- function(x) x + shift
    c(
      cl_apply(m, 1, function(row, by) sum(shifted(row) * weights) * by, by = shift),
      cl_collect(cl_replicate(2, shifted(7L) - weights[[1]]))
    )
  }
  expect_identical(job(1L, 1:3), c(28L, 34L, 7L, 7L))
  expect_identical(translations(), 2)
  cl_gc()
  expect_true(is_freed)
  expect_identical(job(2L, 3:1), c(52L, 64L, 6L, 6L))
  expect_identical(translations(), 2)
  expect_like_r(job(0.5, 3:1), c(8.5, 11.5, 4.5, 4.5))
})

test_that("variants share one copy of a vector from outside", {
  array_types_here()
  table <- 1:10000 * 2L
  f <- cl_function(function(k) table[k])
  expect_identical(f(3L), 6L)
  before <- cl_gc()$in_use
  expect_identical(cl_collect(f(cl_array(4L))), 8L)
  expect_lt(cl_gc()$in_use - before, 1000)
})

test_that("cl_apply() passes any further arguments, and shows them by name", {
  array_types_here()
  m <- rbind(1:2, NA)
  g <- function(v, k, x, n) sum(v) * k + x - n
  expect_identical(cl_apply(m, 1, g, 2L, 3L, n = 1L), apply(m, 1, g, 2L, 3L, n = 1L))
  expect_stops(cl_apply(m, 1, max, NA, na.rm = TRUE), 2L, "na.rm = na.rm)")
})

test_that("cl_apply() on empty input gives what apply() does", {
  array_types_here()
  inputs <- list(
    matrix(0, 0, 3), matrix(0L, 0, 0), matrix(NA, 0, 2, dimnames = list(r = NULL, c = c("a", "b")))
  )
  functions <- list(
    sum, mean, function(v) v * 2L, cumsum, function(v) c(n = length(v), s = sum(v)),
    function(v) c(first = v[1] > 0), function(v) v[1], range
  )
  if (!is_thorough()) functions <- functions[c(1, 3, 5)]
  for (x in inputs) {
    for (f in functions) {
      for (margin in 1:2) {
        label <- paste(deparse1(x), margin, deparse1(f))
        expected <- suppressWarnings(apply(x, margin, f))
        expect_like_r(cl_apply(x, margin, f), expected, info = label)
      }
    }
  }
  expect_like_r(cl_apply(cl_array(inputs[[1]]), 1, range), apply(inputs[[1]], 1, range))
})

test_that("local vectors past any GPU's frame give R's answer", {
  array_types_here()
  f <- function(a) {
    p <- q <- integer(4096)
    r <- s <- numeric(4096)
    for (i in c(1L, 70L, 4096L)) {
      p[i] <- a + i
      q[i] <- a * i
      r[i] <- i / 2
      s[i] <- a - i
    }
    p[70L] + q[4096L] + r[a] + s[1L]
  }
  expect_like_r(cl_function(f)(cl_array(1:70)), vapply(1:70, f, 0))
})

test_that("late elements that need far more steps than the first ones get them", {
  skip_on_cran()
  skip_without_device()
  count_to <- cl_function(max_steps = 1e6, function(n) {
    k <- 0L
    while (k < n) k <- k + 1L
    k
  })
  limits <- c(rep(2L, 2e6), 900000L, 3L, 999999L)
  for (round in 1:2) expect_identical(count_to(limits), limits)
  error <- expect_refusal(count_to(c(limits, 1000001L, NA)), "runtime", "`max_steps`")
  expect_identical(error$element, length(limits) + 1L)
})

test_that("elements that are put off for their work give R's answer, and the first failure", {
  skip_on_cran()
  skip_without_device()
  # With little work allowed, a few thousand elements need every depth of deferring.
  tightened <- function(f, first) {
    compiled <- cl_function(f)
    compiled(first)
    runner <- .Call(ffi_memo, environment(compiled)$.compiled$memo)$variants[[1]]$runner
    runner$work <- 1e6
    compiled
  }
  count_to <- function(n) {
    k <- 0L
    while (k < abs(n)) k <- k + 1L
    if (n < 0L) stop("negative")
    k
  }
  withr::local_seed(4)
  limits <- as.integer(pmin(1 / runif(20000)^1.3, 2e5))
  compiled <- tightened(count_to, 1L)
  for (round in 1:3) expect_identical(compiled(limits), limits)
  failing <- replace(limits, c(9000, 9001, 15000), c(-150000L, -1L, -1L))
  expect_identical(expect_refusal(compiled(failing), "runtime", "negative")$element, 9000L)
  expect_identical(compiled(limits), limits)

  long <- seq_len(30000) %% 7L
  rarely <- function(a) if (a %% 500L == 0L) sum(long * (a %/% 500L)) else a
  expect_identical(tightened(rarely, 1L)(1:5000), vapply(1:5000, rarely, 0L))
})

test_that("a replay gives way when a compiled function meets a rare case", {
  array_types_here()
  grown <- cl_function(function(k) {
    x <- c(1L, 2L)
    x[k] <- 5L
    length(x)
  })
  total <- cl_jit(function(k) sum(grown(k)))
  for (k in list(1:2, 2:1, c(1L, 7L), c(4L, 3L), 1:2)) {
    expect_identical(suppressMessages(total(cl_array(k))), sum(pmax(k, 2L)))
  }
})
