test_that("what cannot be compiled is shown, with what to do, before anything is built", {
  array_types_here()
  again <- function(n) if (n < 1) 1 else n * again(n - 1)
  text <- "a"
  named <- matrix(1:4, 2, dimnames = list(NULL, c("a", "b")))
  cube <- array(1:8, c(2, 2, 2))
  groups <- factor("a")
  refusals <- list(
    list(function(x) nchar("a") + x, "`nchar(\"a\")`", "?cl_function"),
    list(function(x) if (x > 0) "a" else "b", "strings"),
    list(function(x) x + text, "`text`", "numbers"),
    list(again, "again(n - 1)", "Use a loop"),
    list(function(x) tryCatch(log(x), error = identity), "`tryCatch`", "with `if`"),
    list(function(x) no_such_function(x), "no function"), # nolint: object_usage_linter.
    list(function(x) x + no_such_name, "not found"), # nolint: object_usage_linter.
    list(function(x) text <<- x, "Return the value"),
    list(function(x) sum(matrix(1:4, 2, byrow = x > 0)), "known when compiling"),
    list(function(x) if (x > 0) c(1, 2) else 3, "length"),
    list(function(x) if (c(x, 1) > 0) 1 else 2, "any()"),
    list(function(x) list(x, 1), "name"),
    list(function(x) if (x > 0) c(a = 1, b = 2) else c(b = 3, a = 4), "names differ"),
    list(function(x) for (i in 1:2) x <- x + 1, "no value"),
    list(function(x) sqrt(x, 2), "arguments"),
    list(function(x) named[x, "z"], "no row or column named `z`"),
    list(function(x) cube[x, 1], "2 indices for 3 dimensions"),
    list(function(x) lm(x ~ 1), "`lm` has no device form", "solve(crossprod(X)"),
    list(function(x) paste("b", x), "strings must be known"),
    list(function(x) sort(c(a = x, b = 2))["a"], "depend on the data"),
    list(function(x) optim(x, cos, method = "SANN"), "Nelder-Mead"),
    list(function(x) sum(if (x > 0) named else 1:4), "number of dimensions"),
    list(function(x) (if (x > 0) sin else cos)(x), "Call each in its own branch"),
    list(function(x) sapply(1:2, function(k) list(k)), "`lapply()`"),
    list(function(x) groups + x, "factor", "`as.integer()`")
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

test_that("a refusal names its line, in the file or in the function as it prints", {
  array_types_here()
  code <- c(
    "", "function(x) {", "  y <- x + 1", "", "  if (y > 2) {", "    print(y)", "  }", "  y", "}"
  )
  kept <- eval(parse(text = code, keep.source = TRUE))
  error <- expect_refusal(cl_function(kept)(1), "unsupported", "`print(y)`, at line 6")
  expect_identical(error$expression, quote(print(y)))
  bare <- eval(parse(text = code, keep.source = FALSE))
  line <- expect_refusal(cl_function(bare)(1), "unsupported", "print(y)")$line
  expect_match(deparse(bare)[[line]], "print(y)", fixed = TRUE)
})

test_that("a branch that a variable from outside rules out need not compile", {
  array_types_here()
  verbose <- FALSE
  f <- cl_function(function(x) {
    if (verbose) cat("at", x)
    x + 1L
  })
  expect_identical(f(1:2), 2:3)
  verbose <- TRUE
  expect_refusal(f(1:2), "unsupported", "`cat`")
})

test_that("a sum or mean of one element of an argument gets a warning", {
  array_types_here()
  data <- c(1, 2, 4)
  centred <- cl_function(function(x) x - mean(x))
  expect_warning(centred(data), "`mean(x)`", fixed = TRUE, class = "ropencl_elementwise_warning")
  squares <- cl_function(function(x, mu) sum((x - mu)^2))
  expect_warning(found <- squares(data, 1), "one element of `x`")
  expect_identical(found, c(0, 1, 9))
  expect_no_warning(centred(3))
  expect_no_warning(cl_function(function(mu) sum((data - mu)^2) + sum(mu, 1))(data))
})
