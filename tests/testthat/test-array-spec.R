outcome_of <- function(f, ...) {
  warned <- FALSE
  value <- withCallingHandlers(
    tryCatch(f(...), error = identity),
    warning = function(warning) {
      warned <<- TRUE
      invokeRestart("muffleWarning")
    }
  )
  if (inherits(value, "error")) {
    return(list(failed = TRUE, classed = inherits(value, "ropencl_argument_error")))
  }
  list(warned, length(value), dim(value), dimnames(value), names(value))
}

test_that("lengths, shapes, warnings and errors are R's, for every pair of shapes", {
  array_types_here()
  shapes <- list(
    integer(), 1L, c(z = 1L), 1:2, c(a = 1L, b = 2L), 1:3, c(p = 1L, q = 2L, r = 3L, s = 4L), 1:8,
    matrix(1L), matrix(1:4, 2), matrix(1:4, 2, dimnames = list(1:2, NULL)), matrix(1:4, 1),
    matrix(1:4, 2, dimnames = list(NULL, 3:4)), matrix(0L, 0, 2), array(1:2, 2, list(c("m", "n")))
  )
  arrays <- lapply(shapes, cl_array)
  functions <- list(`+`, `>`, `&`, atan2, pmin, dlogis, function(x, y) ifelse(x > 0, y, 0L))
  for (f in functions) {
    differing <- character()
    for (i in seq_along(shapes)) {
      for (j in seq_along(shapes)) {
        expected <- outcome_of(f, shapes[[i]], shapes[[j]])
        if (isTRUE(expected$failed)) expected$classed <- TRUE
        seen <- list(
          outcome_of(f, arrays[[i]], arrays[[j]]), outcome_of(f, shapes[[i]], arrays[[j]]),
          outcome_of(f, arrays[[i]], shapes[[j]])
        )
        if (!identical(unique(seen), list(expected))) differing <- c(differing, paste(i, j))
      }
    }
    expect_identical(differing, character(), info = deparse(f)[[1]])
  }
})

test_that("shorter operands are recycled", {
  expect_same_on_device(`+`, matrix(1:4, 2), c(100, 200))
  expect_same_on_device(function(x, y) (x - y) * c(1L, -1L, 2L) + x, 1:4158, 1:7)
  expect_same_on_device(`-`, 5L, 1:300)
  expect_warning(x <- cl_array(1:5) + 1:2, "not a multiple", class = "ropencl_recycling_warning")
  expect_identical(cl_collect(x), c(2L, 4L, 4L, 6L, 6L))
  expect_identical(cl_collect(cl_array(1:2) + NULL), integer())
})

test_that("float stays float beside R values and integers, and gives way to double", {
  skip_without_fp64()
  f <- cl_array(1:3, "float")
  types <- vapply(
    list(f + 0.1, c(0.1, 0.2, 0.3) * f, f / cl_array(1:3), f - cl_array(0.5)), cl_type, ""
  )
  expect_identical(types, c("float", "float", "float", "double"))
  expect_identical(cl_collect(cl_array(c(1, 2, 3)) + f), c(2, 4, 6))
  expect_identical(cl_collect(f < c(1e300, -1e300, NA)), c(TRUE, FALSE, NA))
  expect_identical(cl_collect(f < 1e300), rep(TRUE, 3))
})
