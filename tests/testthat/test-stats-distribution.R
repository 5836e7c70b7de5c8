# Each function is a kernel of its own, so the quick tests take one of each kind.
forms_here <- function(quick) {
  grids <- parameter_grids(
    c(0.125, 0.5, 1, 3.5, 17, 130, 900),
    c(1, 5, 60, 900), c(1e-3, 0.3, 0.5, 0.999)
  )
  if (is_thorough()) grids else lapply(grids[quick], function(grid) utils::head(rev_rows(grid), 9))
}

rev_rows <- function(frame) frame[rev(seq_len(nrow(frame))), , drop = FALSE]

# Calls a function with arrays for all of its numbers, and with their values.
expect_function <- function(fun, numbers, flags, tolerance, floor = 0) {
  expected <- suppressWarnings(do.call(getExportedValue("stats", fun), c(numbers, flags)))
  actual <- do.call(fun, c(lapply(numbers, cl_array, real_type()), flags))
  if (!has_doubles()) expected <- ifelse(abs(expected) > 3e38, expected * Inf, expected)
  expect_like_r(actual, expected, tolerance, floor, paste(fun, toString(flags)))
}

both_flags <- .mapply(list, expand.grid(lower.tail = c(TRUE, FALSE), log.p = c(FALSE, TRUE)), NULL)

test_that("densities, tails and quantiles are R's, from the centre to the far tails", {
  array_types_here()
  exact <- has_doubles()
  rounded <- if (exact) identity else function(x) as_float(ifelse(abs(x) > 1e30, Inf, x))
  smallest <- if (exact) 1e-290 else 1e-30
  tolerances <- if (exact) c(1e-12, 1e-10) else c(1e-4, 1e-4)
  grids <- forms_here(c("gamma", "hyper"))
  for (k in seq_along(grids)) {
    family <- names(grids)[[k]]
    is_count <- family %in% discrete_families
    tails <- c(if (exact) 1e-100, 1e-9, 0.0013, 0.07, 0.43)
    cases <- tail_cases(family, grids[[k]], tails, rounded, smallest)
    at <- c(list(cases$x), cases$of_x)
    expect_function(paste0("d", family), at, list(), tolerances[[1]], smallest)
    expect_function(paste0("d", family), at, list(log = TRUE), tolerances[[1]], tolerances[[1]])
    for (flags in both_flags) {
      # R takes the logarithm of a uniform tail after rounding it.
      floor <- if (family == "unif") 1e3 * epsilon_for(real_type()) else smallest
      expect_function(paste0("p", family), at, flags, tolerances[[2]], floor)
      # R's quantiles are less exact than its tails, so those say whether a quantile is right.
      p <- rounded(if (flags$log.p) log(cases$p) else cases$p)
      given <- lapply(c(list(p), cases$of_p), cl_array, real_type())
      q <- cl_collect(do.call(paste0("q", family), c(given, flags)))
      step <- pmax(abs(q) * tolerances[[2]], smallest)
      sides <- if (is_count && exact) list(q - 1, q) else list(q - step - is_count, q + step)
      sides[[1]][q == Inf] <- 1 / smallest
      sides[[2]][q == -Inf] <- -1 / smallest
      ends <- lapply(sides, function(x) do.call(paste0("p", family), c(list(x), cases$of_p, flags)))
      slack <- abs(p) * tolerances[[1]] / 10
      is_right <- do.call(pmin, ends) <= p + slack & do.call(pmax, ends) >= p - slack
      expect_identical(which(!is_right | is.na(is_right)), integer(), info = family)
    }
  }
})

test_that("they are right where R's are not", {
  skip_without_fp64()
  skip_on_cran()
  value <- function(fun, numbers, ...) cl_collect(do.call(fun, c(lapply(numbers, cl_array), ...)))
  # From tools/precise.R.
  expect_like_r(value("dnbinom", list(3, 1e7, mu = 2)), 0.1804470262707816, 1e-13)
  expect_like_r(value("df", list(0.5, 1e7, 4)), 0.5861005616594577, 1e-13)
  expect_like_r(value("pnbinom", list(15, 1e7, mu = 1e3), log.p = TRUE), -924.2193352493764, 1e-13)
  expect_like_r(value("qf", list(0.01735171141401947, 4, 1e6), lower.tail = FALSE), 3, 1e-12)
})

test_that("missing, infinite, degenerate and fractional arguments give what they do in R", {
  array_types_here()
  values <- c(NA, NaN, -Inf, -1, 0, 0.25, 1, 2.5, 7, Inf)
  grids <- forms_here(c("gamma", "hyper"))
  for (k in seq_along(grids)) {
    names <- c("", names(grids[[k]]))
    cases <- stats::setNames(as.list(expand.grid(rep(list(values), length(names)))), names)
    is_infinite <- Reduce(`|`, lapply(cases[-1], is.infinite))
    for (fun in paste0(c("d", "p", "q"), names(grids)[[k]])) {
      for (flags in if (startsWith(fun, "d")) list(list(), list(log = TRUE)) else both_flags) {
        in_r <- suppressWarnings(do.call(fun, c(cases, flags)))
        # Some of R's have no limit at an infinite parameter, and an old pbeta() misses mass there.
        is_end <- fun == "pbeta" & getRversion() < "4.5" & (cases[[1]] == 0 | cases[[1]] >= 1)
        is_kept <- !(is_infinite & is.nan(in_r)) & !is_end %in% TRUE
        tolerance <- if (has_doubles()) 1e-10 else 1e-4
        expect_function(fun, lapply(cases, `[`, is_kept), flags, tolerance, tolerance / 100)
      }
    }
  }
})

test_that("a discrete quantile of a count's own tail is that count", {
  skip_without_fp64()
  skip_on_cran()
  cases <- list(
    pois = list(lambda = 7.5), binom = list(size = 30, prob = 0.5), geom = list(prob = 0.2),
    nbinom = list(size = 2.5, mu = 8), hyper = list(m = 40, n = 55, k = 35)
  )
  counts <- as.double(0:25)
  for (family in names(cases)) {
    parameters <- lapply(cases[[family]], function(x) cl_array(rep(x, 26)))
    for (flags in both_flags) {
      p <- do.call(paste0("p", family), c(list(counts), cases[[family]], flags))
      q <- do.call(paste0("q", family), c(list(cl_array(p)), parameters, flags))
      expect_identical(cl_collect(q), counts, info = paste(family, toString(flags)))
    }
  }
})

test_that("any argument may be the array, and they recycle and keep attributes as in R", {
  m <- matrix(c(0.5, 1, 2, 4, 3, 6), 2, dimnames = list(c("a", "b"), NULL))
  expect_calls(x = m, k = c(a = 1L, b = 2L, c = 3L), none = double(), tolerance = 1e-5, expression(
    dgamma(x, 2), dgamma(2, x), dgamma(shape = k, 1.5, scale = c(1, 2)), dgamma(x, k, c(1, 2)),
    dgamma(1:12, k, x, log = TRUE), dgamma(none, 1), dgamma(x, none), dgamma(x), dgamma(x, "a")
  ))
})

test_that("the type is that of the arrays, and a constant parameter's term is worked out once", {
  array_types_here()
  x <- cl_runif(5, type = "float")
  expect_identical(cl_type(dgamma(x, 2.5, log = TRUE)), "float")
  expect_identical(cl_type(dgamma(x, cl_array(2L))), "float")
  schedule <- utils::capture.output(cl_explain(dgamma(cl_runif(1e6, type = "float"), 2.5)))
  expect_match(
    grep("^// 1[.]", schedule, value = TRUE), "writes temporary 1 (float[1])", fixed = TRUE
  )
})

test_that("a noncentral distribution runs in base R", {
  x <- cl_array(c(1, 2), real_type())
  expect_equal(cl_collect(pt(x, 3, ncp = 1)), pt(c(1, 2), 3, ncp = 1), tolerance = 1e-6)
  expect_equal(cl_collect(dchisq(1, 3, x)), dchisq(1, 3, c(1, 2)), tolerance = 1e-6)
  expect_refusal(cl_function(function(x) pt(x, 3, ncp = 1))(x), "unsupported", "`ncp`")
})

test_that("compiled functions have them too, with constants, variables and vectors", {
  observed <- c(0, 3, 1, 7)
  f <- function(a) {
    c(
      sum(dnbinom(observed, mu = a, size = 2, log = TRUE)), qt(0.975, 10) * a,
      pgamma(a, scale = 2, shape = a, lower.tail = a > 1), choose(5, 2) + bitwAnd(a * 4, 6L)
    )
  }
  expect_compiles(f, c(0.5, 2, 9), tolerance = if (has_doubles()) 1e-12 else 1e-4)
})

test_that("a likelihood replays with new parameters", {
  skip_without_fp64()
  x <- cl_array(c(0.5, 2, 9))
  f <- function(theta) {
    ran()
    sum(dgamma(x, exp(theta[1]), rate = theta[2], log = TRUE))
  }
  expect_jit(f, varied(runif(2)))
})
