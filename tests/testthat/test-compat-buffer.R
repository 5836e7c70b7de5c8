local_old_queue <- function(frame = parent.frame()) {
  skip_without_device()
  createCommandQueue(local_context(frame = frame), cl_device())
}

test_that("flags and the object decide a buffer's access and type, and nothing is uploaded", {
  local_old_queue()
  about <- function(buffer) unname(unlist(cl_info(buffer)[c("element_type", "length", "access")]))
  context <- cl_current()
  buffer <- createBuffer(context, "CL_MEM_ALLOC_HOST_PTR|CL_MEM_READ_ONLY", 3, c(1, 2))
  expect_identical(about(buffer), c("float", "3", "read_only"))
  expect_identical(cl_read(buffer), c(0, 0, 0))
  expect_identical(about(createBuffer(context, "", 1, 1:5)), c("int", "1", "read_write"))
  flags <- " CL_MEM_WRITE_ONLY  CL_MEM_HOST_READ_ONLY "
  expect_identical(about(createBufferIntegerVector(context, flags, 2)), c("int", "2", "write_only"))
  for (bad in list("CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY", "CL_MEM_COPY_HOST_PTR", "READ", NA, 1)) {
    expect_refusal(createBufferFloatVector(context, bad, 1), "argument", "`flags`")
    expect_refusal(createBuffer(context, bad, 1, 1), "argument", "`sMemFlag`")
  }
  expect_refusal(createBuffer(context, "", -1, 1), "argument", "`sGlobalWorkSize`")
  expect_refusal(createBuffer(context, "", 1, "a"), "argument", "`sObject`")
})

test_that("a write pads with zeros, stops at `size` and converts", {
  queue <- local_old_queue()
  buffer <- cl_buffer(rep(9, 5), "float")
  enqueueWriteBuffer(queue, buffer, 4, 1:2)
  expect_identical(cl_read(buffer), c(1, 2, 0, 0, 9))
  enqueueWriteBufferFloatVector(queue, buffer, 1, c(0.5, 7))
  expect_identical(cl_read(buffer), c(0.5, 2, 0, 0, 9))
  expect_refusal(enqueueWriteBuffer(queue, buffer, 6, 1), "argument", "`size`", "to 5")
  whole <- cl_buffer(1:4, "int2")
  expect_refusal(enqueueWriteBufferIntegerVector(queue, whole, 2, c(1, 0.5)), "argument", "sObject")
  expect_identical(cl_read(whole), 1:4)
  expect_identical(cl_read(enqueueWriteBuffer(queue, whole, 2, c(7, 8))), c(7L, 8L, 0L, 0L))
})

test_that("a read goes into the caller's own vector, at an offset, up to its end", {
  queue <- local_old_queue()
  buffer <- cl_buffer(1:6, "float")
  out <- matrix(0, 2, 2)
  alias <- list(out)
  expect_identical(enqueueReadBuffer(queue, buffer, 99, out, offset = 1), matrix(0:3 + 0, 2))
  expect_identical(list(out, alias[[1]]), rep(list(matrix(0:3 + 0, 2)), 2))
  enqueueReadBufferFloatVector(queue, buffer, 0, 2, alias[[1]])
  expect_identical(c(out), c(1, 2, 2, 3))
  whole <- integer(3)
  enqueueReadBufferIntegerVector(queue, buffer, 0, 3, whole)
  expect_identical(whole, 1:3)
})

test_that("a vector that cannot be written in place is copied, and its variable rebound", {
  queue <- local_old_queue()
  buffer <- cl_buffer(c(7, 8), "float")
  compact <- 1:4
  other <- compact
  (function() enqueueReadBuffer(queue, buffer, 2, compact))()
  expect_identical(list(compact, other), list(c(7L, 8L, 3L, 4L), 1:4))
  expect_identical(enqueueReadBuffer(queue, buffer, 1, 1:2), c(7L, 2L))
  constant <- function() 0
  single <- constant()
  enqueueReadBuffer(queue, buffer, 1, single)
  expect_identical(c(single, constant()), c(7, 0))
  whole <- integer(2)
  enqueueReadBufferFloatVector(queue, cl_buffer(0.5, "float"), 1, 1, whole)
  expect_identical(whole, c(0, 0.5))
})

test_that("a read that is refused leaves the vector as it was", {
  queue <- local_old_queue()
  buffer <- cl_buffer(c(1, 2.5), "float")
  out <- integer(3)
  expect_refusal(enqueueReadBuffer(queue, buffer, 2, out), "argument", "`sMemBuffer`", "2.5")
  expect_refusal(enqueueReadBuffer(queue, buffer, 3, out), "argument", "`size`")
  expect_refusal(enqueueReadBuffer(queue, buffer, 1, out, 4), "argument", "`offset`")
  expect_refusal(enqueueReadBuffer(cl_queue(cl_context()), buffer, 1, out), "argument", "`sQueue`")
  expect_refusal(enqueueReadBuffer(queue, buffer, 1, letters), "argument", "`sObject`")
  expect_identical(out, integer(3))
})

test_that("a copy reaches the variable that was meant, through any wrapper, and no other", {
  queue <- local_old_queue()
  buffer <- cl_buffer(c(7, 8), "float")
  by_dots <- function(...) enqueueReadBuffer(queue, buffer, 1, ...)
  by_name <- function(out) by_dots(out)
  by_default <- function(out = total) by_dots(out)
  total <- 100
  for (wrapper in list(by_dots, by_name)) {
    (function() {
      total <- 0
      compact <- 1:3
      shared <- numeric(100)
      parts <- list(one = 0, shaped = structure(shared, dim = c(10, 10)))
      key <- "shaped"
      wrapper(total)
      wrapper(compact)
      wrapper(parts$one)
      wrapper(parts[[key]])
      expect_identical(c(total, compact[[1]], parts$one, parts$shaped[1, 1]), rep(7, 4))
    })()
  }
  expect_identical(c(by_default(), total), c(7, 100))
  lockBinding("total", environment())
  expect_refusal(enqueueReadBuffer(queue, buffer, 1, total), "argument", "`total` is locked")
})
