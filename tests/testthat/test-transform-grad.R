test_that("a gradient has the kind, shape and names of its argument", {
  skip_without_fp64()
  squares <- cl_grad(function(x) sum(x^2))
  m <- matrix(1:4, 2, dimnames = list(c("a", "b"), NULL))
  expect_identical(squares(c(a = 1, b = 2)), c(a = 2, b = 4))
  expect_identical(squares(m), 2 * m)
  expect_identical(squares(double()), double())
  found <- squares(cl_array(m, "float"))
  expect_identical(list(cl_type(found), cl_collect(found)), list("float", 2 * m))
  nested <- cl_grad(function(k, p, ...) k * sum(p$w^2, p$more$b^2, ...), "p")
  expect_identical(
    nested(1, list(w = m, more = list(b = 3), idle = 1), 5),
    list(w = 2 * m, more = list(b = 6), idle = 0)
  )
  expect_identical(cl_grad(function(x = 3, y = x^2) y)(), 6)
  expect_equal(cl_grad(sin)(1), cos(1))
  expect_identical(dimnames(cl_hessian(function(x) sum(x^2))(c(a = 1))), list("a", "a"))
})

test_that("gradients follow ordinary R", {
  skip_without_fp64()
  skip_on_cran()
  helper <- list(penalty = function(v) sum(unlist(list(1, v))^2))
  describe <- function(model, ...) UseMethod("describe")
  describe.scaled <- function(model, ...) mean(model$v) # nolint: object_name_linter.
  describe.matrix <- function(model, ...) model^2 # nolint: object_name_linter.
  looped <- function(x) {
    state <- numeric(3)
    for (i in 2:3) state[i] <- state[i - 1] * x[[1]] + x[i]
    for (value in x) if (value > 0.6) return(state * value)
  }
  expect_gradients(x = c(a = 0.3, b = 0.8, c = 0.5), expression(
    describe(cbind(x)), if (inherits(x, "numeric")) x, dmultinom(1:3, prob = x, log = TRUE),
    looped(x), helper$penalty(x), describe(structure(list(v = x), class = "scaled")),
    sapply(1:2, function(i) x[i:(i + 1)]^2), vapply(x, exp, 0), mapply(`*`, x, 1:3),
    Reduce(`*`, x, accumulate = TRUE), with(as.list(x), a * b), do.call("c", lapply(x, sqrt)),
    stats::dnorm(1:2, as.numeric(x[1]), x[["b"]]), Gamma("identity")$dev.resids(1:3, x, 1)
  ))
  noisy <- function(x) {
    cat(sprintf("at %.1f\n", x))
    x^2
  }
  expect_output(expect_identical(cl_grad(noisy)(3), 6), "at 3.0")
})

test_that("a long recursion needs few kernels, also when it is replayed", {
  skip_without_fp64()
  skip_on_cran()
  local_context()
  series <- sin(1:150)
  f <- function(p) {
    state <- total <- 0
    for (value in series) {
      state <- p[1] * state + p[2] * value
      total <- total + state^2
    }
    total
  }
  objective <- cl_objective(f)
  for (at in list(c(0.5, 2), c(0.3, 1))) {
    steps <- cl_trace(found <- objective$gr(at))
    expect_equal(found, differences(f, at), tolerance = 1e-7)
    expect_lt(sum(steps$kind == "build"), 30)
  }
})

test_that("gradients nest without mixing their variables", {
  skip_without_fp64()
  expect_identical(cl_grad(cl_grad(function(x) x^3))(2), 12)
  expect_identical(cl_grad(function(x) x * cl_grad(function(y) x + y)(1))(1), 1)
  expect_identical(cl_grad(function(x) x * cl_grad(function(y) x * y)(x))(3), 6)
  x <- cl_array(3)
  expect_identical(cl_collect(cl_grad(function(a, b) a * b)(x, x)), 3)
})

test_that("a value that escapes the graph is an error, and never a zero", {
  skip_without_fp64()
  refused <- function(f, ...) expect_refusal(cl_grad(f)(c(1, 2)), "unsupported", ...)
  refused(function(x) sum(besselJ(x, 0)), "`besselJ(x, 0)`", "no derivative")
  refused(function(x) sum(qr.R(qr(diag(x)))), "qr")
  refused(function(x) sum(qr.R(qr(diag(x)))), "qr")
  refused(function(x) sum(unclass(x) * 2), "no derivative")
  refused(function(x) sum(data.frame(x)[, 1] * 2), "no derivative")
  refused(function(x) sum(binomial()$linkinv(x)), "no derivative")
  refused(function(x) sum(as.numeric(format(x))), "format")
  refused(function(x) sum(x) + tryCatch(sum(runmed(x, 1)), error = function(e) 0), "runmed")
  refused(function(x) sum(unserialize(serialize(x, NULL))), "serialize")
  refused(function(x) cl_read(cl_buffer(x))[[1]], "cl_buffer")
  refused(function(x) sum(dbinom(1, x, 0.5)), "`dbinom()`", "`size`")
  refused(function(x) sum(cl_function(function(v) v^2)(x)), "compiled function")
  where <- environment()
  suppressMessages(setGeneric("penalty", function(x) standardGeneric("penalty"), where = where))
  withr::defer(removeGeneric("penalty", where))
  refused(function(x) where$penalty(x), "S4 generic")
  kept <- NULL
  remembering <- function(x) {
    if (is.null(kept)) kept <<- sum(x^2)
    kept + sum(x)
  }
  expect_identical(cl_grad(remembering)(c(1, 2)), c(3, 5))
  refused(remembering, "earlier call")
  expect_identical(cl_collect(kept), 5)
  refused(function(x) sum(kept), "earlier call")
  refused(function(x) besselJ(kept, 0), "earlier call")
  memo <- function(x) kept <<- kept %||% sum(x^2)
  kept <- NULL
  objective <- cl_objective(memo)
  expect_identical(suppressMessages(objective$gr(1:2)), c(2, 4))
  expect_refusal(objective$gr(1:2), "unsupported", "earlier call")
  kept <- 5
  expect_warning(cl_grad(memo)(1:2), "does not depend")
})

test_that("bad arguments are named", {
  skip_without_fp64()
  expect_refusal(cl_grad(1), "argument", "`f`")
  expect_refusal(cl_grad(function(x, y) x, "z"), "argument", "`wrt`", "x, y")
  expect_refusal(cl_grad(function(x) x)(1:2), "argument", "one number")
  expect_refusal(cl_grad(function(x) 1)("a"), "argument", "`x`", "numbers")
  expect_refusal(cl_grad(function(x) 1)(), "argument", "`x`")
  expect_refusal(cl_hessian(function(x) 1)(list(1)), "argument", "no list")
})

test_that("an objective replays, shares its work, and follows changes", {
  skip_without_fp64()
  skip_on_cran()
  group <- c(2L, 1L, 2L, 2L)
  y <- cl_array(c(1, 2, 3, 4))
  weight <- 2
  f <- function(u) {
    cat("ran\n")
    if (u[1] < -5) {
      return(Inf)
    }
    weight * sum((y - u[group])[y > 1]^2)
  }
  objective <- cl_objective(f)
  expect_output(expect_identical(objective$fn(c(0, 0)), 58), "ran")
  expect_identical(nrow(cl_trace(expect_identical(objective$gr(c(0, 0)), c(-8, -28)))), 0L)
  weight <- 3
  expect_silent(expect_identical(objective$gr(c(1, 1)), c(-6, -30)))
  expect_output(expect_identical(objective$fn(c(-6, 0)), Inf), "ran")
  expect_silent(expect_identical(objective$fn(c(2, 3)), 3))
  expect_output(expect_identical(objective$he(c(0, 0)), diag(c(6, 12))), "ran")
  expect_identical(cl_objective(function(x) determinant(diag(x))$modulus)$fn(c(0, 1)), -Inf)
  step <- cl_jit(function(u) u - cl_grad(function(u) sum(u^2))(u) / 4)
  expect_silent(expect_identical(step(step(c(4, 8))), c(1, 2)))
  expect_identical(cl_grad(cl_jit(function(u) sum(u^2)))(3), 6)
})

# Fits a model, and expects the estimates and standard errors of the first parameters.
expect_fit <- function(loss, start, estimates, errors, scale = 1) {
  objective <- cl_objective(loss)
  testthat::expect_no_message(fit <- nlminb(start, objective$fn, objective$gr, objective$he))
  own <- seq_along(estimates)
  found <- sqrt(scale * diag(solve(objective$he(fit$par))))
  testthat::expect_equal(unname(fit$par[own]), unname(estimates), tolerance = 1e-5)
  testthat::expect_equal(unname(found[own]), unname(errors), tolerance = 1e-4)
}

test_that("fits are those of glm(), glm.nb(), survreg() and nls()", {
  skip_without_fp64()
  skip_on_cran()
  skip_if_not_installed("MASS")
  skip_if_not_installed("survival")
  errors <- function(fit) sqrt(diag(vcov(fit)))

  fit <- glm(am ~ wt + hp, binomial, mtcars, control = list(epsilon = 1e-14))
  x <- model.matrix(fit)
  logistic <- function(b) -sum(dbinom(mtcars$am, 1, plogis(x %*% b), log = TRUE))
  expect_fit(logistic, numeric(3), coef(fit), errors(fit))

  # With a mean for each group, the observed information is the expected.
  fit <- MASS::glm.nb(Days ~ Age, MASS::quine, control = glm.control(1e-12))
  x <- model.matrix(fit)
  days <- MASS::quine$Days
  counts <- function(b) -sum(dnbinom(days, b[[5]], mu = exp(drop(x %*% b[-5])), log = TRUE))
  expect_fit(counts, c(2, 0, 0, 0, 1), c(coef(fit), fit$theta), c(errors(fit), fit$SE.theta))

  lung <- survival::lung
  fit <- survival::survreg(survival::Surv(time, status) ~ sex, lung)
  weibull <- function(b) {
    shape <- exp(-b[3])
    scale <- exp(b[1] + b[2] * lung$sex)
    -sum(ifelse(
      lung$status == 2, dweibull(lung$time, shape, scale, log = TRUE),
      pweibull(lung$time, shape, scale, lower.tail = FALSE, log.p = TRUE)
    ))
  }
  expect_fit(weibull, c(6, 0, 0), c(coef(fit), log(fit$scale)), errors(fit))

  # nls() leaves out the curvature of the residuals, which cancels with a mean for each group.
  fit <- nls(len ~ exp(a + b * (supp == "VC")), ToothGrowth, c(a = 3, b = 0), list(tol = 1e-8))
  squares <- function(p) with(ToothGrowth, sum((len - exp(p[["a"]] + p[["b"]] * (supp == "VC")))^2))
  expect_fit(squares, c(a = 3, b = 0), coef(fit), errors(fit), 2 * sigma(fit)^2)
})

test_that("gradients in floats are those in doubles, to a float's digits", {
  skip_on_cran()
  skip_without_fp64()
  m <- matrix(as_float(sin(1:60)), 20)
  counts <- 1:20 %% 5
  start <- c(0.25, 0.5, -0.125)
  f <- function(b, m, counts) {
    sum(dpois(counts, exp(drop(m %*% b)), log = TRUE)) + sum(cumsum(sort(m[, 1] * b[1]))) +
      sum(log(diag(chol(crossprod(m) + outer(b, b)))))
  }
  found <- cl_grad(f)(cl_array(start, "float"), cl_array(m, "float"), cl_array(counts, "float"))
  expect_identical(cl_type(found), "float")
  expected <- differences(function(b) f(b, m, counts), start)
  expect_equal(cl_collect(found), c(expected), tolerance = 1e-5)
})

test_that("a gradient's memory grows as its graph does", {
  real <- real_type()
  peak <- function(rounds) {
    local_context()
    x <- cl_array(rep(0.5, 1e4), real)
    cl_grad(function(p) {
      for (i in seq_len(rounds)) x <- p[1] * x / mean(x) + p[2]
      sum(x)
    })(c(1, 0.1))
    cl_memory()$peak
  }
  skip_on_cran()
  expect_lt(peak(24) / (8 * 1e4), 4 * 24)
})
