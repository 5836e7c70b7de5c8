test_that("a device always stands for the same context", {
  skip_without_device()
  first <- cl_current()
  fresh <- cl_context()
  expect_false(identical(fresh, first))
  expect_true(identical(withVisible(cl_use(fresh)), list(value = first, visible = FALSE)))
  expect_true(identical(cl_use(cl_device()), fresh))
  expect_true(identical(cl_current(), first))
  expect_true(identical(cl_info(cl_buffer(1L, context = cl_device()), "context"), first))
})

test_that("with_cl() sets the default for a block, even one that fails", {
  skip_without_device()
  before <- cl_current()
  other <- cl_context()
  expect_true(identical(with_cl(other, cl_info(cl_buffer(1L), "context")), other))
  expect_error(with_cl(other, stop("inside")), "inside", class = "simpleError")
  expect_refusal(with_cl(99, 1), "argument", "`x`")
  expect_true(identical(cl_current(), before))
})

test_that("a released default is replaced", {
  skip_without_device()
  cl_release(local_context())
  expect_identical(cl_read(cl_buffer(1:2)), 1:2)
})

test_that("bad requests for a context are refused", {
  skip_without_device()
  device <- cl_device()
  expect_refusal(cl_context(list()), "argument", "`devices`")
  expect_refusal(cl_context(list(device, 1)), "argument", "devices[[2]]")
  expect_refusal(cl_context(list(device, device)), "argument", "repeats")
  expect_refusal(cl_context(device, "cpu"), "argument", "not both")
  expect_refusal(cl_context(type = "custom"), "device", "`type`")
  expect_refusal(cl_context(profiling = NA), "argument", "`profiling`")
  expect_refusal(cl_buffer(1L, context = "gpu"), "argument", "`context`")
})

test_that("one context spans several devices, which share its buffers", {
  seen <- in_child(env = with_pocl(), {
    context <- cl_context(type = "cpu")
    cl_use(context)
    add <- add_kernel()
    queues <- list(cl_queue(device = 1), cl_queue(device = cl_devices()[[2]]))
    total <- cl_buffer(length = 1e5, type = "int")
    for (i in 1:10) add(total, 1:1e5, total, .queue = queues[[i %% 2 + 1]])
    list(
      count = length(cl_devices(context)), total = cl_read(total, queue = queues[[2]]),
      status = cl_info(cl_info(add, "program"), "build_status"),
      foreign = caught(cl_queue(cl_context(1), cl_devices()[[2]]))
    )
  })
  expect_identical(seen$count, 2L)
  expect_identical(seen$total, 10L * 1:1e5)
  expect_identical(seen$status, c("success", "success"))
  expect_refusal(stop(seen$foreign), "argument", "`device`")
})

test_that("several platforms work side by side, GPUs first", {
  seen <- in_child(env = with_pocl(c(second_driver(), "libnot-installed.so")), list(
    types = as.data.frame(cl_devices())$type, by_name = cl_info(cl_device("pocl"), "type"),
    sums = lapply(cl_devices(), function(device) add_kernel(context = device)(1L, 2L, 0L)$out),
    mixed = caught(cl_context(cl_devices()))
  ))
  expect_identical(seen$types, c("gpu", "cpu", "cpu"))
  expect_identical(seen$by_name, "cpu")
  expect_identical(seen$sums, list(3L, 3L, 3L))
  expect_refusal(stop(seen$mixed), "argument", "one platform")
})
