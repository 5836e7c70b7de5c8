test_that("values come back with their type, names and dimensions", {
  skip_without_fp64()
  values <- list(
    c(a = 1.5, b = NA, c = NaN), 1:3, c(TRUE, NA), numeric(), matrix(0L, 0, 3),
    matrix(1:6, 2, dimnames = list(rows = c("a", "b"), NULL)), array(1, 1:3),
    array(1:2, 2, list(c("a", "b")))
  )
  for (x in values) {
    array <- cl_array(x)
    expect_s4_class(array, "cl_array")
    expect_identical(cl_type(array), typeof(x))
    expect_same(cl_collect(array), x)
    expect_identical(
      list(length(array), dim(array), names(array)), list(length(x), dim(x), names(x))
    )
  }
  expect_identical(cl_collect(cl_array(mtcars)), as.matrix(mtcars))
  expect_identical(cl_collect(cl_array(table(c(1, 1, 2)))), unclass(table(c(1, 1, 2))))
  expect_identical(cl_collect(cl_array(c(0, 2, NA), "logical")), c(FALSE, TRUE, NA))
  expect_identical(cl_collect(letters), letters)
  expect_identical(cl_compute(letters), letters)
})

test_that("what is no number, or does not fit, is refused", {
  skip_without_device()
  for (x in list("a", factor(1), Sys.Date(), raw(1), list(1), NULL)) {
    expect_refusal(cl_array(x), "argument", "`x`")
  }
  expect_refusal(cl_array(iris), "argument", "`Species`")
  expect_refusal(cl_array(c(1, 2.5), "integer"), "argument", "2.5")
  expect_refusal(cl_array(1, "half"), "argument", "`type`")
  expect_refusal(cl_array(1:3) + "a", "argument", "\"a\"")
  expect_refusal(factor(1) * cl_array(1:3), "argument", "factor")
})

test_that("buffers and arrays are copies of each other", {
  skip_without_device()
  buffer <- cl_buffer(1:4)
  x <- cl_array(buffer)
  copy <- cl_buffer(x)
  cl_fill(buffer, 0)
  cl_fill(copy, 9)
  expect_identical(cl_collect(x), 1:4)
  expect_identical(cl_read(cl_write(copy, x * 2L)), 2L * 1:4)
  expect_identical(cl_read(cl_buffer(x, "short2")), 1:4)
  expect_identical(cl_collect(cl_array(cl_buffer(as.raw(1:2)))), 1:2)
  expect_identical(cl_collect(cl_array(cl_buffer(1:3, "float3"))), c(1, 2, 3))
  expect_refusal(cl_buffer(cl_array(0.5, "float"), "int"), "argument", "0.5")
})

test_that("arrays stay in their context, and two contexts do not mix", {
  skip_without_device()
  other <- cl_context()
  x <- cl_array(c(a = 1L, b = 2L), context = other)
  expect_identical(cl_collect(x + 1:2), c(a = 2L, b = 4L))
  expect_refusal(x + cl_array(1:2), "argument", "different contexts")
  expect_refusal(ifelse(x > 1, cl_array(1:2), 0), "argument", "different contexts")
  moved <- cl_array(x, context = cl_current())
  expect_identical(cl_collect(moved + cl_array(1:2)), c(a = 2L, b = 4L))
  lazy <- x + 1L
  cl_release(other)
  for (use in list(cl_collect, sum, abs)) expect_refusal(use(lazy), "state", "released")
  expect_output(print(lazy), "unusable")
})

test_that("without fp64, what R makes double is float, with one warning", {
  seen <- in_child(env = c(with_pocl(), faulty("no_fp64")), {
    warnings <- 0
    withCallingHandlers(
      ropencl_precision_warning = function(warning) {
        warnings <<- warnings + 1
        invokeRestart("muffleWarning")
      },
      list(
        cl_type(cl_array(1:2) / 2), cl_type(cl_array(0.5)), warnings,
        sum(cl_full(0.1, 1e7, "float")), caught(cl_array(cl_array(1L), "double"))
      )
    )
  })
  expect_identical(seen[1:3], list("float", "float", 1))
  expect_equal(seen[[4]], as_float(0.1) * 1e7, tolerance = 1e-10)
  expect_refusal(stop(seen[[5]]), "device", "fp64")
})
