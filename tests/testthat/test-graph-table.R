# `cases` is a named list of functions, each applied to the R values `inputs` and to arrays of them.
expect_operations <- function(cases, inputs, types, ulps = 0, floor = 0) {
  arrays <- Map(cl_array, inputs, types)
  results <- lapply(cases, do.call, unname(arrays))
  is_float <- vapply(results, cl_type, "") == "float"
  floats_in <- "float" %in% types && !"double" %in% types
  actual <- collect_all(results)
  for (name in names(cases)) {
    given <- if (floats_in || is_float[[name]]) lapply(inputs, as_float) else inputs
    if (!floats_in && !is_float[[name]]) given <- inputs
    expected <- suppressWarnings(do.call(cases[[name]], unname(given)))
    testthat::expect_identical(
      is_float[[name]], is.double(expected) && (floats_in || !has_doubles())
    )
    unit <- if (is_float[[name]]) c(2^-23, 2^-126) else c(2^-52, 2^-1022)
    if (is_float[[name]]) expected <- as_float(expected)
    expect_like_r(
      actual[[name]], expected, ulps * unit[[1]], ulps * unit[[2]] + floor * unit[[1]],
      paste(name, toString(types))
    )
  }
}

named_functions <- function(...) {
  mget(c(...), as.environment("package:ropencl"), inherits = TRUE)
}

all_pairs <- function(types) {
  as.list(expand.grid(awkward_values(types[[1]]), awkward_values(types[[2]])))
}

test_that("operators give R's values and types, for every pair of types", {
  here <- array_types_here()
  exact <- named_functions("+", "-", "*", "/", "==", "!=", "<", "<=", ">", ">=", "&", "|", "xor")
  exact <- c(exact, pmin = pmin, pmax = function(x, y) pmax(x, y, na.rm = TRUE))
  pairs <- c(Map(c, here, here), Map(c, here, c(here[-1], here[[1]])))
  for (types in pairs) expect_operations(exact, all_pairs(types), types)
})

test_that("powers and remainders are R's", {
  for (type in array_types_here()[-1]) {
    inputs <- all_pairs(c(type, type))
    expect_operations(named_functions("^", "atan2", "log"), inputs, c(type, type), ulps = 16)
    # Past this ratio R's own results lose their digits, and it warns.
    ratio <- abs(inputs[[1]] / inputs[[2]])
    sound <- !is.finite(inputs[[1]] + 0) | is.na(inputs[[2]]) | inputs[[2]] == 0 | ratio < 2^10
    inputs <- lapply(inputs, `[`, type == "integer" | sound)
    expect_operations(named_functions("%%", "%/%"), inputs, c(type, type), ulps = 1)
  }
  big <- cl_array(2^c(20, 70), real_type())
  expect_identical(as.vector(big %% 3), c(1, 1))
})

test_that("an R number gives what a vector of it gives", {
  type <- real_type()
  values <- awkward_values(type)
  x <- cl_array(values, type)
  round <- if (type == "float") as_float else identity
  unit <- if (type == "float") c(2^-23, 2^-126) else c(2^-52, 2^-1022)
  for (number in c(2, 3, 4, 1, 0, -1, 0.5, 0.25, -2, 1024, NA, Inf)) {
    expect_like_r(x^number, round(values^number), 16 * unit[[1]], unit[[2]], paste("power", number))
    expect_like_r(x / number, round(values / number), info = paste("over", number))
  }
})

test_that("functions of one argument are R's, for every type", {
  exact <- named_functions(
    "abs", "sign", "floor", "ceiling", "trunc", "round", "sqrt", "!", "-", "+", "is.na",
    "is.finite", "is.infinite"
  )
  smooth <- named_functions(
    "exp", "expm1", "log", "log2", "log10", "log1p", "cos", "sin", "tan", "cosh", "sinh", "tanh",
    "acos", "asin", "atan", "acosh", "asinh", "atanh"
  )
  for (type in array_types_here()) {
    values <- list(awkward_values(type))
    expect_operations(exact, values, type)
    expect_identical(as.vector(is.nan(cl_array(values[[1]], type))), is.nan(values[[1]]))
    if (type == "logical") next
    expect_operations(smooth, values, type, ulps = 8)
    # R multiplies by pi, which leaves it an absolute error.
    expect_operations(
      named_functions("cospi", "sinpi", "tanpi"), values, type, ulps = 16, floor = 4
    )
  }
})

test_that("the gamma family is R's", {
  for (type in setdiff(array_types_here(), c("logical", "integer"))) {
    values <- c(awkward_values(type), as_float(c(4:25, seq(-8.3, 30, by = 0.7), 1e5)))
    values <- values[is.na(values) | abs(values) > 1e-31 | values == 0]
    # R's gamma() loses three digits towards 171, and near its roots the error is absolute.
    expect_operations(named_functions("gamma"), list(values), type, ulps = 1024)
    # R reflects a negative number with less care than this.
    reflected <- function(x) {
      if (isS4(x)) {
        return(digamma(x))
      }
      turn <- x - round(x)
      base::ifelse(
        is.finite(x) & x < 0 & turn != 0, digamma(1 - x) - pi * cospi(turn) / sinpi(turn),
        digamma(x)
      )
    }
    cases <- c(named_functions("lgamma", "trigamma"), digamma = reflected)
    expect_operations(cases, list(values[is.na(values) | values != as_float(1e-30)]), type, 64, 16)
  }
  expect_identical(as.vector(factorial(cl_array(0:12, real_type()))), cumprod(c(1, 1:12)))
})

test_that("round() and signif() take R's side in every tie", {
  skip_without_fp64()
  withr::local_seed(4)
  x <- c(
    0.15, 0.25, 0.35, 2.675, 1234.5678, -0.285, 5015, round(runif(200, -1e3, 1e3), 3), rnorm(50)
  )
  grid <- expand.grid(x = c(x, NA, Inf, 0), digits = c(-3:6, 1.6, 14, 20, Inf, -Inf, NA))
  expect_operations(named_functions("round", "signif"), as.list(grid), c("double", "double"))
  far <- list(
    c(1.23456e-310, 9.87654e-300, 1.23456e300, 1.66e308, 1.79e308), c(312, 302, -298, 2, 2)
  )
  expect_operations(named_functions("round", "signif"), far, c("double", "double"), ulps = 4)
  expect_like_r(signif(cl_array(x)), signif(x))
  expect_like_r(round(cl_array(c(15L, 25L, NA)), -1), round(c(15L, 25L, NA), -1))
  expect_like_r(round(cl_array(c(1.234, 56.789), "float"), 1), as_float(c(1.2, 56.8)))
})

test_that("conversions are those of as.integer() and its kin", {
  here <- array_types_here()
  convert <- list(logical = as.logical, integer = as.integer, float = as_float, double = as.double)
  for (from in here) {
    values <- c(awkward_values(from), if (from == "double") c(2147483647.5, -2147483647.5))
    x <- cl_array(values, from)
    for (to in here) {
      expect_identical(cl_type(cl_array(x, to)), to)
      expect_same(cl_collect(cl_array(x, to)), suppressWarnings(convert[[to]](values)))
    }
  }
})

test_that("distributions are R's, with every option and far into the tails", {
  for (type in setdiff(array_types_here(), c("logical", "integer"))) {
    z <- as_float(
      c(-1e10, -1e3, -50, -37, -30.5, -20, -12, -5, -1, -0.1, 0, 1e-5, 0.7, 3, 9, 36, 1e5)
    )
    edge <- expand.grid(c(NA, -Inf, Inf, 0, 1, 0.25, -2), c(NaN, Inf, 1), c(-1, 0, 2, Inf))
    options <- expand.grid(lower = c(TRUE, FALSE), log = c(FALSE, TRUE))
    variants <- function(...) {
      unlist(lapply(named_functions(...), function(f) {
        Map(function(lower, log) {
          function(x, a, b) if (length(formals(f)) == 4) f(x, a, b, log) else f(x, a, b, lower, log)
        }, options$lower, options$log)
      }))
    }
    inputs <- function(x) Map(c, list(x, 0 * x, 0 * x + 1), edge)
    types <- rep(type, 3)
    expect_operations(variants("dnorm", "pnorm", "dlogis", "plogis"), inputs(z), types, ulps = 32)
    p <- as_float(
      c(1e-35, 1e-12, 0.01, 0.07, 0.3, 0.5, 0.6, 0.93, 1 - 1e-6, -1e-20, -0.1, -3, -700)
    )
    expect_operations(variants("qnorm", "qlogis"), inputs(p), types, ulps = 32, floor = 2)
  }
})

test_that("qnorm() inverts pnorm() where R 4.2's own does not", {
  skip_without_fp64()
  z <- -10^seq(1, 150, by = 0.5)
  expect_like_r(qnorm(cl_array(pnorm(z, log.p = TRUE)), log.p = TRUE), z, 1e-15)
  expect_like_r(qnorm(cl_array(1e-300)), qnorm(1e-300), 1e-15)
  expect_like_r(pnorm(1, sd = cl_array(c(a = 1, b = 2))), pnorm(1, sd = c(a = 1, b = 2)), 1e-15)
})

test_that("digamma() and trigamma() overflow to Inf just below zero", {
  skip_without_fp64()
  expect_like_r(trigamma(cl_array(-c(1e-160, 1e-300))), trigamma(-c(1e-160, 1e-300)))
  expect_like_r(digamma(cl_array(-1e-310)), digamma(-1e-310))
})

test_that("exp() is within one unit in the last place of R's, up to both ends of its range", {
  skip_without_fp64()
  withr::local_seed(9)
  x <- c(runif(2000, -2, 2), runif(2000, -750, 709), 709.78, -708.4, -745.1, 1e-300, 0)
  unit <- pmax(2^(floor(log2(exp(x))) - 52), 2^-1074)
  expect_lte(max(abs(as.vector(exp(cl_array(x))) - exp(x)) / unit), 1)
  far <- c(709.79, 767.9, 768, 1e10, 1e300, Inf, -745.2, -767.9, -768, -1e10, -Inf, NA, NaN)
  expect_identical(as.vector(exp(cl_array(far))), exp(far))
})
