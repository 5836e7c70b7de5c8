# What the interpreter gives for each element, shaped as a compiled function shapes it.
interpreted <- function(f, ...) {
  values <- mapply(f, ..., SIMPLIFY = FALSE, USE.NAMES = FALSE)
  join <- function(values) {
    if (is.list(values[[1]])) {
      sapply(names(values[[1]]), function(name) join(lapply(values, `[[`, name)), simplify = FALSE)
    } else if (length(values[[1]]) == 1) {
      unname(unlist(values))
    } else {
      do.call(rbind, values)
    }
  }
  join(values)
}

expect_compiles <- function(f, ..., tolerance = 64 * epsilon_for(real_type())) {
  array_types_here()
  actual <- cl_function(f)(...)
  expected <- suppressWarnings(interpreted(f, ...))
  label <- paste(deparse(f), collapse = "\n")
  if (is.list(expected)) {
    testthat::expect_named(actual, names(expected))
    invisible(Map(expect_like_r, actual, expected, tolerance, tolerance, label))
  } else {
    expect_like_r(actual, expected, tolerance, tolerance, label)
  }
}

expect_stops <- function(code, element, ...) {
  testthat::expect_identical(expect_refusal(code, "runtime", ...)$element, element)
}
