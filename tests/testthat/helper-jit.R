# Gives a call's value, how many recordings or runs as written it took, and what cl_jit() said.
# The functions in these tests start with ran(), which prints.
observed <- function(code) {
  told <- character()
  note <- function(message) {
    told <<- c(told, conditionMessage(message))
    invokeRestart("muffleMessage")
  }
  printed <- utils::capture.output(value <- withCallingHandlers(code, ropencl_jit_message = note))
  list(value = value, n_runs = sum(printed == "ran"), told = told)
}

ran <- function() cat("ran\n")

# A value with each array as a list of its type and its values.
spelt_out <- function(x) {
  if (is_array(x)) {
    list(cl_type(x), spelt_out(cl_collect(x)))
  } else if (is.list(x)) {
    `attributes<-`(lapply(x, spelt_out), attributes(x))
  } else {
    x
  }
}

# Calls `f` and its jitted form on each list of arguments, with the same seed. The jitted form must
# give the same, leave the same seed, run `f`'s code `n_runs` times, and say only what `told`
# matches.
expect_jit <- function(f, calls, n_runs = 1, told = NULL, before = function(k) NULL,
                       tolerance = 1e-12) {
  jitted <- cl_jit(f)
  run <- function(fun, k) {
    set.seed(k)
    seen <- observed(do.call(fun, calls[[k]]))
    seen$value <- list(spelt_out(seen$value), stats::runif(1))
    seen
  }
  seen <- lapply(seq_along(calls), function(k) {
    before(k)
    expected <- run(f, k)$value
    before(k)
    actual <- run(jitted, k)
    testthat::expect_equal(
      actual$value, expected, tolerance = if (has_doubles()) tolerance else 1e-5
    )
    testthat::expect_identical(rapply(actual$value, typeof), rapply(expected, typeof))
    actual
  })
  testthat::expect_identical(sum(vapply(seen, `[[`, 0L, "n_runs")), as.integer(n_runs))
  messages <- unlist(lapply(seen, `[[`, "told"))
  if (is.null(told)) {
    testthat::expect_identical(messages, character())
  } else {
    testthat::expect_length(messages, 1)
    testthat::expect_match(messages, told, fixed = TRUE)
  }
}

# Lists of arguments, each from another evaluation of the expressions.
varied <- function(..., count = 3) {
  code <- substitute(list(...))
  env <- parent.frame()
  lapply(seq_len(count), function(k) eval(code, list(k = k), env))
}

some_reals <- function(...) {
  extents <- c(...)
  values <- stats::rnorm(prod(extents))
  cl_array(if (length(extents) > 1) array(values, extents) else values, real_type())
}
