# Central differences of a function of a vector, with a column for each of its elements.
differences <- function(f, x, step = 1e-5) {
  sapply(seq_along(x), function(i) {
    (f(replace(x, i, x[[i]] + step)) - f(replace(x, i, x[[i]] - step))) / (2 * step)
  })
}

# Expects the gradient of a weighted sum of each expression in `x` to be base R's differences.
expect_gradients <- function(cases, x, ..., second = FALSE) {
  data <- list2env(list(...), parent = parent.frame())
  for (case in cases) {
    f <- eval(bquote(function(x) {
      y <- .(case)
      sum(y * cos(seq_along(y)), na.rm = TRUE)
    }), data)
    label <- deparse1(case)
    found <- tryCatch(cl_grad(f)(x), error = conditionMessage)
    expected <- replace(x, TRUE, differences(function(x) cl_collect(f(x)), x))
    testthat::expect_equal(found, expected, tolerance = 1e-6, label = label)
    if (second) {
      expected <- differences(function(x) as.vector(cl_grad(f)(x)), x)
      testthat::expect_equal(unname(cl_hessian(f)(x)), expected, tolerance = 1e-6, label = label)
    }
  }
}
