test_that("arrays are kernel arguments, and are never changed", {
  array_types_here()
  m <- matrix(1:6, 2, dimnames = list(c("a", "b"), NULL))
  x <- cl_array(m)
  for (type in c("int", "float", "short", "int2", "float3", "ulong")) {
    out <- add_kernel(type)(x + 1L, x, x)$out
    expect_s4_class(out, "cl_array")
    expect_equal(cl_collect(out), m + m + 1)
  }
  expect_identical(cl_collect(x), m)
  scale <- cl_kernel("kernel void f(global int *x, int by) { x[get_global_id(0)] *= by; }")
  expect_identical(cl_collect(scale(x, cl_array(3L))$x), m * 3L)
  expect_identical(as.vector(scale(cl_array(integer()), 1)$x), integer())
  expect_length(cl_tune(scale, x, 2, .candidates = 1:2, .times = 1), 1)
  expect_null(cl_wait(x + 1L, list(x)))
})

test_that("an array that does not fit its parameter is refused", {
  array_types_here()
  x <- cl_array(c(1, 2.5), "float")
  expect_refusal(add_kernel()(x, 1:2, 1:2), "argument", "`a`", "2.5")
  expect_refusal(add_kernel()(1:2, 1:2, x), "argument", "`out`", "2.5")
  expect_refusal(add_kernel("float4")(x, 1:4, 1:4), "argument", "`a`", "4 values")
  expect_refusal(add_kernel()(cl_array(1L, context = cl_context()), 1L, 1L), "argument", "context")
  expect_refusal(add_kernel()(getClass("numeric"), 1L, 1L), "argument", "`a`")
  if (has_doubles()) {
    expect_refusal(add_kernel("float")(cl_array(1e300), 1, 1), "argument", "1e+300")
  }
})

test_that("cl_bench() computes a lazy result", {
  array_types_here()
  x <- cl_array(1:3) + 1L
  cl_bench(x, times = 1)
  expect_match(cl_explain(x), "nothing to run")
})
