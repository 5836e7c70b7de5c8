test_that("a trace has a row for each build, launch and transfer, in order", {
  skip_without_device()
  local_context()
  trace <- cl_trace({
    add <- add_kernel()
    a <- cl_buffer(1:100)
    add(a, a, a)
    values <- cl_read(a, n = 10)
  })
  expect_identical(values, 2L * 1:10)
  expect_s3_class(trace, "data.frame")
  expect_named(trace, c("kind", "name", "bytes", "seconds", "call"))
  expect_identical(as.list(as.data.frame(trace)[trace$kind != "build", c(1:3, 5)]), list(
    kind = c("upload", "launch", "download"), name = c("int", "add", "int"),
    bytes = c(400, 1200, 40),
    call = c("cl_buffer(1:100)", "add(a, a, a)", "cl_read(a, n = 10)")
  ))
  expect_true("add" %in% trace$name[trace$kind == "build"])
  expect_true(all(trace$seconds >= 0) && sum(trace$seconds) <= attr(trace, "elapsed"))
})

test_that("a launch's time is its own, and the trace waits for it", {
  skip_without_device()
  skip_on_cran()
  slow <- slow_kernel()
  steps <- steps_for(0.2)
  trace <- cl_trace(event <- slow(cl_buffer(0L), steps))
  expect_true(cl_done(event))
  expect_gt(trace$seconds[trace$kind == "launch"], 0.5 * attr(trace, "elapsed"))
})

test_that("a fallback names its function, and no call shows an array's values", {
  array_types_here()
  x <- cl_array(c(3L, 1L, 2L))
  trace <- cl_trace(list(paste(x), as.vector(x + 1L), do.call("mean", list(x * 2L))))
  moves <- trace[trace$kind %in% c("fallback", "download"), ]
  expect_identical(moves$kind, c("fallback", "download"))
  expect_identical(moves$call, c("paste(x)", "as.vector(x + 1L)"))
  expect_identical(moves$name[[1]], "paste")
  expect_identical(trace$call[[nrow(trace)]], "mean(cl_array)")
  expect_output(print(trace), "fallback +1 +12 B.*Read on the host by.*paste")
  withr::local_pdf(NULL)
  for (one in list(trace, moves, trace[0, ])) expect_identical(plot(one, main = "Job"), one)
  expect_output(print(trace[c("kind", "bytes")]), "kind +bytes")
})

test_that("traces nest, end with an error, and need no device", {
  expect_output(print(cl_trace(y <- 1)), "0 steps")
  expect_identical(y, 1)
  expect_refusal(cl_trace(), "argument", "`code`")
  skip_without_device()
  outer <- cl_trace({
    cl_buffer(1:2)
    inner <- cl_trace(cl_buffer(1:3))
  })
  expect_identical(list(outer$bytes, inner$bytes), list(c(8, 12), 12))
  expect_error(cl_trace(stop(errorCondition("mine", class = "mine"))), class = "mine")
  cl_buffer(1:4)
  expect_null(session$steps)
})

test_that("a launch behind a user event is not waited for", {
  skip_without_device()
  skip_if(grepl("Oclgrind", cl_info(cl_device(), "name")), "Oclgrind runs commands as it waits")
  local_context()
  add <- add_kernel()
  trace <- cl_trace({
    user_event <- cl_user_event()
    event <- add(1L, 2L, cl_output(1), .after = user_event)
    cl_complete(user_event)
  })
  expect_identical(trace$seconds[trace$name == "add"], NA_real_)
  expect_identical(event$out, 3L)
})
