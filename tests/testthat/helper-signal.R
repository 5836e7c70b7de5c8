# Seeded noise with these dimensions, which a `float` holds exactly.
noise <- function(extents, is_complex = FALSE) {
  withr::local_seed(prod(extents))
  draws <- function() round(stats::rnorm(prod(extents)) * 4096) / 4096
  values <- if (is_complex) complex(real = draws(), imaginary = draws()) else draws()
  if (length(extents) > 1) array(values, extents) else values
}

# Expects the same attributes and missing values, and an error of a few roundings of the largest of
# `whole`.
expect_signal <- function(actual, expected, roundings = 16, info = NULL, whole = expected) {
  type <- part_types[[cl_type(actual)]]
  actual <- cl_collect(actual)
  described <- function(x) list(typeof(x), attributes(x)[sort(names(attributes(x)))])
  testthat::expect_identical(described(actual), described(expected), info = info)
  allowed <- roundings * epsilon_for(type) * max(0, Mod(whole[is.finite(whole)]))
  for (part in c(Re, Im)) {
    expect_like_r(c(part(actual)), c(part(expected)), floor = allowed, info = toString(info))
  }
}

launches_of <- function(code) {
  trace <- cl_trace(code)
  trace$name[trace$kind == "launch"]
}
