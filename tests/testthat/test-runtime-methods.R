test_that("a buffer converts as its values would", {
  skip_without_device()
  for (convert in list(as.double, as.integer, as.logical, as.complex, as.raw, as.character)) {
    expect_identical(convert(cl_buffer(0:2)), convert(0:2))
  }
})

test_that("all.equal() looks at a buffer's values, and at which other handle it is", {
  skip_without_device()
  expect_true(all.equal(cl_buffer(1:3), cl_buffer(1:3)))
  expect_identical(all.equal(cl_buffer(1:3), cl_buffer(4:6)), all.equal(1:3, 4:6))
  expect_type(all.equal(cl_queue(), cl_queue()), "character")
})

test_that("treating a handle as data says what to call instead", {
  skip_without_device()
  b <- cl_buffer(1:3)
  misuses <- expression(b + 1, exp(b), sum(b), mean(b), is.na(b), anyNA(b), b[1], b[1] <- 0)
  for (misuse in misuses) expect_refusal(eval(misuse), "argument", "cl_read()")
  expect_refusal(cl_device()$name, "argument", "cl_info(x, \"name\")")
})

test_that("an event lists its results, and every handle has a size", {
  skip_without_device()
  event <- cl_kernel("kernel void f(global int *a, global int *b) { *a = *b; }")(1L, 2L)
  expect_identical(as.list(event), list(a = 2L, b = 2L))
  expect_length(event, 2)
  expect_lt(object.size(list(event, cl_buffer(1L), cl_current())), 1e6)
})
