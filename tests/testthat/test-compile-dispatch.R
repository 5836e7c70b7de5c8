test_that("what cannot be compiled is shown, with what to do, before anything is built", {
  array_types_here()
  again <- function(n) if (n < 1) 1 else n * again(n - 1)
  text <- "a"
  named <- matrix(1:4, 2, dimnames = list(NULL, c("a", "b")))
  cube <- array(1:8, c(2, 2, 2))
  refusals <- list(
    list(function(x) nchar("a") + x, "`nchar(\"a\")`", "?cl_function"),
    list(function(x) if (x > 0) "a" else "b", "strings"),
    list(function(x) x + text, "`text`", "numbers"),
    list(again, "again(n - 1)", "Use a loop"),
    list(function(x) sapply(1:3, sqrt), "`for` loop"),
    list(function(x) no_such_function(x), "no function"), # nolint: object_usage_linter.
    list(function(x) x + no_such_name, "not found"), # nolint: object_usage_linter.
    list(function(x) text <<- x, "Return the value"),
    list(function(x) numeric(x), "known when compiling"),
    list(function(x) if (x > 0) c(1, 2) else 3, "length"),
    list(function(x) c(x, 1)[c(TRUE, FALSE)], "ifelse()"),
    list(function(x) if (c(x, 1) > 0) 1 else 2, "any()"),
    list(function(x) list(x, 1), "name"),
    list(function(x) if (x > 0) c(a = 1, b = 2) else c(b = 3, a = 4), "names differ"),
    list(function(x) mean(c(x, 1), 0.1), "second argument"),
    list(function(x) sample.int(5, 2), "replace = TRUE"),
    list(function(x) for (i in 1:2) x <- x + 1, "no value"),
    list(function(x) sqrt(x, 2), "arguments"),
    list(function(x) named[x, "b"], "matrix cannot be chosen by name"),
    list(function(x) cube[x, 1, 1], "more than two dimensions"),
    list(median, "`median` has no device form"),
    list(function(x) {
      v <- c()
      for (i in 1:3) v <- c(v, i)
      v
    }, "numeric(n)"),
    list(function(x) {
      v <- numeric(2)
      v[3] <- x
      v
    }, "v[3] <- x", "grow")
  )
  builds <- count_builds(
    for (case in refusals) {
      expect_refusal(cl_function(case[[1]])(1), "unsupported", unlist(case[-1]))
    }
  )
  expect_identical(builds, 0)
  expect_refusal(cl_function(function(...) 1), "unsupported", "...")
})

test_that("no name of the user's means anything to OpenCL", {
  `a b*/` <- 2 # nolint: object_name_linter.
  expect_compiles(kernel = 1, element = 2, missing = 3L, function(kernel, element, missing) {
    M_PI <- kernel + element # nolint: object_name_linter.
    FUNCTION_body <- t1 <- source <- steps <- M_PI * `a b*/` # nolint: object_name_linter.
    FUNCTION_body + t1 + source + steps + missing
  })
})
