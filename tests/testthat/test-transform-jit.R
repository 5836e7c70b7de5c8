test_that("new values of arrays and doubles need no new recording, and results keep their kinds", {
  withr::local_seed(1)
  expect_jit(function(x, a, b) {
    ran()
    list(y = x * a + b[[2]], total = sum(x^a[1]^0), n = sum(x > b[1]), b = exp(b), first = x[[1]])
  }, varied(some_reals(7), runif(1), c(u = rnorm(1), v = rnorm(1))))
  expect_jit(function(model, data) {
    ran()
    eta <- drop(data$X %*% model$b) + model$offset
    gradient <- cl_collect(crossprod(data$X, data$y - plogis(eta)))
    structure(sum(data$y * eta - log1p(exp(eta))) - sum(model$b^2) / 2, gradient = gradient)
  }, varied(list(b = rnorm(3), offset = k / 2), list(X = some_reals(9, 3), y = runif(9))))
})

test_that("each change of type, shape or other value records again, and old recordings serve", {
  withr::local_seed(2)
  f <- function(x, how = "sum", times = 1L) {
    ran()
    switch(how, sum = colSums(x), mean = colMeans(x)) * times
  }
  x <- some_reals(4, 3)
  named <- `dimnames<-`(x, list(NULL, letters[1:3]))
  calls <- list(
    list(x), list(some_reals(3, 4)), list(named), list(x > 0), list(x, "mean"), list(x, times = 2L),
    list(matrix(1.5, 2, 2))
  )
  expect_jit(f, c(calls, rev(calls), list(list(x * 2))), length(calls))
  expect_jit(function(x, y) {
    ran()
    x - 2 * y
  }, list(list(x, x), list(x, x + 1), list(x + 2, x)), 2)
})

test_that("what a function and those that it calls find outside is an input, or is checked", {
  withr::local_seed(3)
  data <- weight <- label <- NULL
  shrink <- function(v) v * weight
  f <- function(a) {
    ran()
    c(sum(shrink(data) * a), nchar(label))
  }
  change <- function(k) {
    data <<- cl_array(k * 1:5, real_type())
    weight <<- 1 / k
    label <<- if (k < 4) "a" else "bb"
    if (k == 5) shrink <<- function(v) v - weight
    if (k == 6) assign("sum", base::max, environment(f))
  }
  expect_jit(f, varied(runif(1), count = 7), 4, before = change)
  scaler <- function(by) function(v) v * by
  expect_jit(function(x, g, ...) {
    ran()
    g(x) + Reduce("+", list(...)) + stats::dnorm(..1)
  }, varied(some_reals(4), scaler(k / 3), rnorm(1), z = rnorm(4)))
})

test_that("an R number that the code reads is checked, by what the code saw of it", {
  x <- some_reals(5)
  f <- function(x, a, n) {
    ran()
    for (i in 1:n) x <- if (a > 0) x * a else x - a
    x
  }
  expect_jit(f, Map(list, list(x), c(1, 2, -1, -3, 4, 4), c(2, 2, 2, 2, 2, 3)), 3)
  expect_jit(function(x, j) {
    ran()
    x[, j] * besselJ(j, 0)
  }, varied(some_reals(4, 3), as.double(k)))
})

test_that("draws are new at each call, and obey the seed", {
  real <- real_type()
  expect_jit(function(n, mu) {
    ran()
    z <- cl_rnorm(n, mu, type = real)
    list(z, mean(cl_runif(n, type = real) < plogis(z)), cl_sample(9L, 3))
  }, varied(6, k / 2))
})

test_that("sums stay on the device, so that work fuses across them", {
  skip_without_fp64()
  withr::local_seed(4)
  x <- cl_rnorm(if (is_thorough()) 2e5 else 2e4)
  step <- function(m, s, p) {
    ran()
    a <- p * dnorm(x, m[1], s[1])
    w <- a / (a + (1 - p) * dnorm(x, m[2], s[2]))
    n <- c(sum(w), sum(1 - w))
    m <- c(sum(w * x), sum((1 - w) * x)) / n
    s <- sqrt(c(sum(w * (x - m[1])^2), sum((1 - w) * (x - m[2])^2)) / n)
    list(m = m, s = s, p = n[1] / length(x))
  }
  x <- cl_compute(x)
  expect_jit(step, varied(rnorm(2), runif(2) + 1, runif(1)))
  jitted <- cl_jit(step)
  first <- observed(jitted(c(-1, 1), c(1, 1), 0.5))$value
  trace <- cl_trace(again <- jitted(c(-1, 1), c(1, 1), 0.5))
  expect_identical(again, first)
  expect_lte(sum(trace$kind == "launch"), 7)
  expect_identical(rle(trace$kind)$values, c("launch", "download"))
})

test_that("summaries under replay give R's answer for missing, huge and float values", {
  skip_without_device()
  f <- function(x) {
    ran()
    list(sum(x), mean(x), max(x), min(x), sum(x, na.rm = TRUE), mean(x, na.rm = TRUE), x * mean(x))
  }
  cases <- list(c(1, 2, 4), c(1, NA, 3), c(Inf, 1, 2), if (has_doubles()) c(1e308, 1e308, -1e308))
  expect_jit(f, lapply(Filter(length, cases), function(x) list(cl_array(x, real_type()))))
  expect_jit(f, varied(cl_array(c(0.1, 0.2, k), "float")), tolerance = 1e-7)
  expect_jit(f, varied(cl_array(c(TRUE, k > 1, if (k < 3) FALSE else NA))))
})

test_that("functions that read values themselves are called again", {
  withr::local_seed(5)
  triple <- cl_function(function(v) v * factor)
  factor <- 0
  expect_jit(function(x, y, p) {
    ran()
    b <- solve(crossprod(x) + diag(3) * p, crossprod(x, y))
    list(
      b, quantile(y, p, names = FALSE), sd(y), sort(y), cumsum(triple(y)), scale(x),
      chol(crossprod(x)),
      sapply(1:3, function(j) sum(x[, j])), cl_apply(x, 1, function(row) sum(row * p)),
      cl_apply(x, 2, max), outer(y, y, function(u, v) u * v + p)
    )
  }, varied(some_reals(8, 3), some_reals(8), runif(1)), before = function(k) factor <<- k)
  expect_jit(function(a, v) {
    ran()
    sum(a %*% v * v)
  }, varied(cl_sparse(cl_array(diag(k * 1:4), real_type())), some_reals(4)))
})

test_that("where a replay cannot be trusted, it runs as written and says why once", {
  withr::local_seed(6)
  calls <- Map(list, lapply(list(1:4, -(1:4), c(1, -1, 2, 5)), cl_array, real_type()))
  count <- 0
  box <- new.env()
  path <- withr::local_tempfile()
  cases <- list(
    "the value of `sum(x) > 0`" = quote(if (sum(x) > 0) x else -x),
    "`t.test.default(x)` reads" = quote(t.test(x)$statistic),
    "`runif()` uses R's generator" = quote(x * runif(1)),
    "`rnorm()` uses R's generator" = quote(x * stats::rnorm(1)),
    "`count <<- `" = quote(x * (count <<- count + 1)),
    "`box` is or has an environment" = quote(x * box$a),
    "`getOption()`" = quote(x * getOption("a")),
    "`get()`" = quote(x * get("count")),
    "`cl_read()`" = quote(cl_read(cl_buffer(x))),
    "`cat()` writes to a file" = quote(cat(1, file = path)),
    "`substitute()`" = quote(is.name(substitute(x)) + x),
    "`chol(diag(x))` failed" = quote(tryCatch(chol(diag(x)), error = function(error) 0))
  )
  change <- function(k) {
    count <<- box$a <- k
    options(a = k)
  }
  withr::local_options(a = 0)
  for (told in names(cases)) {
    f <- eval(bquote(function(x) {
      ran()
      .(cases[[told]])
    }))
    expect_jit(f, calls[c(2, 1, 3)], 3, told, change)
  }
  expect_jit(function(x) {
    ran()
    x[x > 0]
  }, calls, 3, "the size, type or text of `x[x > 0]` changes")
})

test_that("errors and warnings come as they would, and leave the function usable", {
  x <- cl_array(diag(2), real_type())
  f <- cl_jit(function(x, a) chol(x * a) * log(a - 1))
  expect_equal(cl_collect(f(x, 4)), diag(2) * 2 * log(3), tolerance = 1e-6)
  expect_refusal(f(x, -1), "numeric", "positive")
  expect_warning(f(x, 0.25), "NaN")
  expect_refusal(f(x[1, , drop = FALSE], 2), "argument", "square")
  expect_equal(cl_collect(f(x, 9)), diag(2) * 3 * log(8), tolerance = 1e-6)
  expect_refusal(cl_jit(1), "argument", "a function")
})

test_that("it has the function's arguments, defaults and visibility", {
  f <- function(x, by = 2 * shift, shift = 1, ...) if (missing(by)) x * by else invisible(x + by)
  jitted <- cl_jit(f)
  expect_identical(formals(jitted), formals(f))
  for (k in 1:2) {
    expect_identical(withVisible(jitted(k / 2, shift = 3)), list(value = 3 * k, visible = TRUE))
    expect_identical(withVisible(jitted(k / 2, b = 1)), list(value = 1 + k / 2, visible = FALSE))
  }
  expect_output(print(jitted), "<cl_jit>\nfunction ?\\(x, by")
  expect_identical(cl_jit(sum)(1, 2), 3)
  expect_jit(function(x) {
    ran()
    jitted(x) + 1
  }, varied(some_reals(3)))
})

test_that("recordings are bounded, hold no array, and are not saved", {
  real <- real_type()
  local_context()
  outside <- cl_array(rep(1, 1e5), real)
  f <- cl_jit(function(x, g = identity) {
    ran()
    sum(g(x) * outside) + sum(cl_apply(cbind(x[1:2]), 1, function(row) row + outside[1]))
  })
  local({
    held <- outside + 1
    expect_identical(observed(f(held, function(v) v * held))$value, 4e5 + 6)
  })
  outside <- 1
  expect_lt(cl_gc()$in_use, 1e4)
  f <- cl_jit(function(x) {
    ran()
    sum(x)
  })
  runs <- function(f, lengths) observed(for (n in lengths) f(numeric(n)))$n_runs
  expect_identical(c(runs(f, 1:17), runs(f, 17:2), runs(f, 1)), c(17L, 0L, 1L))
  environment(f) <- list2env(list(ran = `environment<-`(ran, baseenv())), parent = baseenv())
  expect_identical(runs(unserialize(serialize(f, NULL)), c(1, 1)), 1L)
})

test_that("R's ways to take a vector apart, and to collect results, replay", {
  withr::local_seed(8)
  x <- some_reals(6)
  family <- stats::poisson()
  expect_jit(function(p) {
    ran()
    totals <- numeric(2)
    for (i in 1:2) totals[i] <- sum(x^2 * p[i])
    p[2] <- totals[1]
    named <- p
    attr(named, "unit") <- "m"
    list(
      totals, named, with(as.list(p), sum(x * a + b)), sapply(p, function(m) sum(x * m)),
      mapply(function(m, k) max(x * m) + k, p, 1:2), Map(`*`, p, 2), vapply(p, exp, 0),
      replicate(2, mean(cl_rnorm(3, type = cl_type(x)))), family$linkinv(x * p[1])
    )
  }, varied(c(a = rnorm(1), b = rnorm(1))))
})

test_that("ifelse() evaluates only the branches that R would, and handlers get R's warnings", {
  x <- cl_array(1:3, real_type())
  expect_jit(function(s) {
    ran()
    total <- sum(x * s)
    c(ifelse(s > 0, log(s), if (s > 0) stop("no") else 0), ifelse(total > 7, total, -1))
  }, lapply(c(1, 2, -1, -2), list), 2)
  expect_jit(function(s) {
    ran()
    tryCatch(log(sum(x * s)), warning = function(warning) -Inf)
  }, lapply(c(1, 2, -1, 3), list), 2)
})

test_that("nothing goes stale that is named in text, put in a call, or defined later", {
  x <- cl_array(1:3, real_type())
  gamma <- function(z) z * 100
  f <- cl_jit(function(name) sum(match.fun(name)(x)))
  expect_identical(observed(f("gamma"))$value, 600)
  expect_jit(function(s) {
    ran()
    eval(call("identity", 1))
    s
  }, varied(k / 2), 3, "`eval()`")
  label <- cl_jit(function(s) bquote(mu == .(sum(x * s))))
  expect_identical(observed(lapply(c(1, 2), function(s) label(s)[[3]] + 0))$value, list(6, 12))
  score <- function(object) UseMethod("score")
  score.default <- function(object) sum(x) * object$m # nolint: object_name_linter.
  f <- cl_jit(function(object) score(object))
  object <- structure(list(m = 1), class = "a")
  expect_identical(c(f(object), f(object)), c(6, 6))
  score.a <- function(object) 0 # nolint: object_name_linter.
  expect_identical(f(object), 0)
})

test_that("a function that was saved in format 1 runs, and records again", {
  saved <- readRDS(test_path("fixtures", "jit-1.rds"))
  x <- cl_array(c(1, 2, 4), real_type())
  expect_identical(
    observed(c(saved(x), saved(x, 3), saved(x + 1, 1)))[1:2],
    list(value = c(14, 21, 10), n_runs = 2L)
  )
})

test_that("it works on the pieces of cl_chunked()", {
  array_types_here()
  shift <- 2L
  f <- cl_jit(function(x) sum(x > shift))
  expect_identical(cl_chunked(1:1000, f, sum, size = 300), 998L)
})

test_that("a replay frees the products that it made on its way, and keeps those that it gives", {
  skip_without_fp64()
  local_context()
  m <- matrix(as.double(seq_len(200^2) %% 7), 200)
  x <- cl_array(m)
  f <- cl_jit(function(x, scale) {
    square <- (x * scale) %*% x
    cube <- square %*% x
    list(total = sum(cube %*% x), square = square, later = t(square %*% t(x)))
  })
  g <- cl_jit(function(x, scale) sum((x * scale) %*% x %*% x))
  for (scale in c(1, 2, 3)) {
    square <- (m * scale) %*% m
    given <- f(x, scale)
    expect_equal(g(x, scale), sum(square %*% m))
    expect_equal(
      lapply(given, cl_collect),
      list(total = sum(square %*% m %*% m), square = square, later = t(square %*% t(m)))
    )
  }
  before <- cl_gc()$in_use
  g(x, 4)
  expect_lt(cl_memory()$in_use - before, 8 * length(m))
})
