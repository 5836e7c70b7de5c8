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

# Compiles many expressions into one kernel, and runs each for every row of the arguments `...`.
# Each must give the interpreter's numbers, or stop where that does. Types are not compared.
expect_cases <- function(cases, ..., tolerance = 64 * epsilon_for(real_type())) {
  array_types_here()
  rows <- data.frame(...)
  arguments <- c("case", names(rows))
  formals <- rep(as.list(formals(function(x) NULL)), length(arguments))
  names(formals) <- arguments
  # Each has variables of its own.
  calls <- lapply(cases, function(case) bquote((function() .(case))()))
  body <- call("as.numeric", as.call(c(quote(switch), quote(case), calls)))
  f <- as.function(c(formals, body), parent.frame())
  compiled <- cl_function(f)
  for (case in seq_along(cases)) {
    for (k in seq_len(nrow(rows))) {
      given <- c(case, as.list(rows[k, , drop = FALSE]))
      label <- paste(deparse1(cases[[case]]), "with", toString(given[-1]))
      expected <- tryCatch(suppressWarnings(do.call(f, given)), error = identity)
      actual <- tryCatch(c(do.call(compiled, given)), ropencl_runtime_error = identity)
      if (inherits(expected, "error") || inherits(actual, "error")) {
        agrees <- inherits(expected, "error") && inherits(actual, "ropencl_runtime_error")
        testthat::expect(agrees, paste(label, "gave", toString(actual), "for", toString(expected)))
      } else {
        expect_like_r(actual, expected, tolerance, tolerance, label)
      }
    }
  }
}

# Four numbers that tell vectors of any length apart, in R and in compiled code.
digest <- function(x) {
  c(length(x), sum(as.numeric(x) * seq_along(x)), x[1], rev(x)[1])
}
# In the namespace, the compiler would take it for one of the package's own.
environment(digest) <- baseenv()

# Compiles some bodies of `function(a, n)` into one kernel. Each must have the interpreter's values,
# type and names.
expect_bodies <- function(bodies, a = c(0.25, 0.625, 0.875), n = c(2L, 5L, 3L), ...) {
  calls <- lapply(bodies, function(body) bquote(c((function() .(body))())))
  names(calls) <- paste0("body_", seq_along(calls))
  f <- as.function(c(formals(function(a, n) NULL), as.call(c(quote(list), calls))), parent.frame())
  expect_compiles(f, a, n, ...)
}
