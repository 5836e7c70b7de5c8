# Seeded, and exact in a `float`.
random_matrix <- function(rows, columns = rows) {
  matrix(as_float(stats::rnorm(rows * columns)), rows, columns)
}

epsilon_for <- function(type) {
  if (type == "float") 2^-23 else 2^-52
}

# Runs `check` with each real type of the device, on its usual back end and on the portable one.
for_each_backend <- function(check, types = intersect(c("double", "float"), array_types_here())) {
  force(types)
  withr::local_seed(61)
  facts <- blas_facts(cl_current())
  for (type in if (is_thorough()) types else types[1]) {
    is_special <- choose_backend(facts, type, "auto") != "portable"
    for (blas in c(if (is_special) "auto", "portable")) {
      withr::with_options(list(ropencl.blas = blas), check(type))
    }
  }
}

# The largest error must be within a few roundings of `size`.
expect_residual <- function(actual, expected, size, type, info = NULL) {
  expect_like_r(actual, expected, floor = 8 * epsilon_for(type) * size, info = paste(type, info))
}

# As expect_calls(), for results that are equal up to rounding.
expect_algebra <- function(calls, ...) {
  tolerance <- 2000 * epsilon_for(real_type())
  expect_calls(calls, ..., tolerance = tolerance, floor = tolerance)
}
