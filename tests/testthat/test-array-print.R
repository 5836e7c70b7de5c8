test_that("printing shows the type, shape, device and a corner", {
  array_types_here()
  m <- matrix(1:600, 20, dimnames = list(paste0("r", 1:20), NULL))
  expect_identical(capture.output(cl_array(m)), c(
    paste("<cl_array> integer[20 x 30] on", cl_info(cl_device(), "name")),
    capture.output(m[1:10, 1:6]), "... showing 10 x 6."
  ))
  for (x in list(c(a = TRUE), integer(), array(1:8, c(2, 2, 2)), array(1:2, 2, list(1:2)))) {
    expect_identical(capture.output(print(cl_array(x)))[-1], capture.output(x))
  }
  expect_output(str(list(x = cl_array(m))), "integer\\[20 x 30\\] on .*: 1 2 3 4 5 \\.\\.\\.")
})

test_that("it computes no more than that corner", {
  array_types_here()
  local_context()
  expect_output(print(outer(cl_seq(1, 1e6), cl_seq(1, 1e6), "+")), "11 +12 +13 +14 +15 +16")
  expect_lt(cl_memory()$peak, 1e4)
})
