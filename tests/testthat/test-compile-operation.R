test_that("every elementwise operation is there, with R's arguments", {
  expect_compiles(x = c(0.25, 0.5, NA, 0.875), n = c(3L, -4L, 2L, NA), function(x, n) {
    reals <- c(
      -x, x^2, x^3, x^n, 2^x, x %% 0.2, exp(x), log(x), log(x, 2), log(base = 3, x = x), sqrt(x),
      atan2(x, n), round(x, 1), signif(x), sinpi(x), lgamma(x), factorial(3), pnorm(x, sd = 2),
      qlogis(x, lower.tail = FALSE), dnorm(x, log = TRUE), pmin(x, n, na.rm = TRUE), max(x, n, 0.3),
      as.numeric(n), base::tanh(x), pi * x
    )
    list(
      reals = reals, whole = c(n %/% 2L, n + 1L, n - 1L, abs(n), as.integer(x * 9), min(n, 0L)),
      flags = c(!n, is.na(x), as.logical(n), n == 3)
    )
  })
  expect_compiles(
    function(n) c(n + 1L, -n - 1L, n * 2L, sum(c(n, 1L, -1L))), .Machine$integer.max - 0:1,
    tolerance = 0
  )
})

test_that("local vectors and their summaries are R's", {
  expect_compiles(x = c(2, -1.5, NA), k = c(1L, 3L, 4L), function(x, k) {
    v <- numeric(4)
    for (i in seq_along(v)) v[i] <- x * i
    v[k] <- 1
    v[2:3] <- v[3:2]
    w <- c(v[-1], 9) * c(1L, -1L)
    w <- rev(w) + w
    point <- c(v = 0, u = 0)
    point <- c(u = x, v = k)
    w[w > 5] <- 5
    c(
      sum(w), mean(v, na.rm = TRUE), prod(v), length(w), v[k + 1], w[[2]], point[["v"]], var(w),
      range(v), cumsum(v), diff(w), which.max(v), any(v > 1), all(v > 0), sum(1:k), rep(k, 2),
      seq(0, 1, by = 0.5), ifelse(v > 0, 1L, k), sum(v[c(1, 1, k)]), isTRUE(k), sum(v[-k]),
      tail(w, 2), diff(v, 3), sum(seq(k)), seq(to = 2, length.out = 2), sd(rep(0.1, 10)) == 0,
      cummax(v), cummin(w)
    )
  })
})

test_that("a local matrix keeps its dimensions", {
  m <- matrix(1:6, 2)
  expect_compiles(function(k) {
    own <- m
    for (i in 1:k) own <- own + i
    c(NROW(own), ncol(own), own[2, k])
  }, 1:3)
  flattened <- function(k) {
    own <- m
    if (k > 1L) own <- 1:6
    NROW(own)
  }
  expect_refusal(cl_function(flattened)(1L), "unsupported", "dimensions")
})

test_that("long sums compile, and deeper nesting is refused", {
  f <- function(x) NULL
  body(f) <- str2lang(paste0("x * ", 1:150, "L", collapse = " - "))
  expect_compiles(f, c(1L, -7L, NA))
  expect_compiles(function(x) x + (x <- 2L * x) + x - (x <- x + 1L) * x, 1:3)
  `-` <- function(a, b) a * b
  expect_compiles(function(x) x + x - 3L + 1L + x, 1:3)
  body(f) <- Reduce(function(inner, k) call("abs", inner), 1:3000, quote(x))
  expect_refusal(cl_function(f)(1), "unsupported", "nested too deeply")
})

test_that("a recycled vector can be reversed, and recycled again", {
  expect_compiles(function(a) c(rev(c(a, 2, 3, 4) * c(1, -1)), c(a, 2, 3, 4) * 1:2 + 1:8), c(1, 5))
})
