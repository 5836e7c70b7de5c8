one_of_each <- function() {
  context <- cl_context()
  kernel <- add_kernel(context = context)
  list(
    context = context, queue = cl_queue(context), buffer = cl_buffer(1:3, context = context),
    program = cl_info(kernel, "program"), kernel = kernel, event = kernel(1L, 1L, cl_output(1))
  )
}

test_that("each handle has its class and prints one line", {
  skip_without_device()
  handles <- c(list(platform = cl_platforms()[[1]], device = cl_device()), one_of_each())
  for (kind in names(handles)) {
    expect_identical(class(handles[[kind]])[1:2], c(paste0("cl_", kind), "cl_handle"))
    expect_match(capture.output(handles[[kind]]), paste0("^<cl_", kind, "> \\S"))
  }
  expect_output(print(handles$buffer), "int[3], 12 bytes", fixed = TRUE)
  expect_output(str(handles), "add(global const int *a, ", fixed = TRUE)
})

test_that("release is harmless twice, and later use is an error", {
  skip_without_device()
  for (handle in rev(one_of_each())) {
    expect_null(cl_release(handle))
    expect_null(cl_release(handle))
    expect_refusal(cl_info(handle), "state", "released")
    expect_output(print(handle), "released")
  }
  cl_release(cl_device())
  expect_type(cl_info(cl_device(), "name"), "character")
  expect_refusal(cl_release(1), "argument", "`x`")
  expect_refusal(cl_release(cl_info(cl_current(), "queue")), "argument", "default queue")
})

test_that("releasing a context releases all that was made in it", {
  skip_without_device()
  before <- cl_gc()$handles
  handles <- one_of_each()
  expect_identical(unname(cl_memory()$handles - before), c(0, 0, 1, 2, 1, 1, 1, 1, 0, 0))
  cl_release(handles$context)
  expect_identical(cl_memory()$handles, before)
  expect_refusal(cl_read(handles$buffer), "state", "`buffer`")
  expect_refusal(handles$kernel(1L, 1L, 1L), "state")
  expect_refusal(handles$event$out, "state")
  expect_refusal(cl_buffer(1L, context = handles$context), "state", "`context`")
})

test_that("a handle keeps its parents alive, and the collector frees them all", {
  skip_without_device()
  before <- cl_gc()$handles
  event <- one_of_each()$event
  gc()
  expect_identical(event$out, 2L)
  rm(event)
  expect_identical(cl_gc()$handles, before)
})

test_that("queued work finishes after its buffers, kernel and queue are released", {
  skip_without_device()
  local_context()
  add <- add_kernel()
  queue <- cl_queue()
  input <- cl_buffer(1L)
  slow_kernel()(input, steps_for(0.1), .queue = queue)
  cl_release(cl_info(add, "program"))
  event <- add(input, input, cl_output(1), .queue = queue)
  for (handle in list(input, add, queue)) cl_release(handle)
  reused <- cl_buffer(50L)
  expect_identical(event$out, 4L)
  expect_identical(cl_read(reused), 50L)
})

test_that("a handle that went through serialize() is a state error, unless it is a kernel", {
  skip_without_device()
  handles <- c(list(platform = cl_platforms()[[1]], device = cl_device()), one_of_each())
  restored <- unserialize(serialize(handles, NULL))
  for (handle in restored[names(restored) != "kernel"]) {
    expect_refusal(cl_info(handle), "state", "restored")
    expect_output(print(handle), "restored")
    expect_null(cl_release(handle))
  }
  expect_identical(restored$kernel(1L, 1L, 1L)$out, 2L)
  expect_refusal(cl_context(restored$device), "state")
  expect_refusal(cl_use(restored$context), "state")
  expect_identical(cl_read(handles$buffer), 1:3)
})

test_that("the tag decides what a handle is, not its class", {
  skip_without_device()
  impostor <- cl_queue()
  class(impostor) <- c("cl_buffer", "cl_handle")
  expect_refusal(cl_read(impostor), "argument", "cl_queue")
  for (fake in list(new("externalptr"), list(), function() NULL)) {
    expect_refusal(cl_read(structure(fake, class = class(impostor))), "argument", "`buffer`")
  }
})

test_that("a finalizer may release what a call is using", {
  skip_without_device()
  context <- local_context()
  withr::local_options(ropencl.memory_limit = 1e6)
  garbage <- cl_buffer(raw(9e5))
  trap <- new.env()
  reg.finalizer(trap, function(environment) cl_release(context))
  rm(garbage, trap)
  expect_refusal(cl_buffer(raw(9e5), context = context), "state")
})
