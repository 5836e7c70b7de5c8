test_that("a call does not wait, and each kind of wait does", {
  skip_without_device()
  skip_if(grepl("Oclgrind", cl_info(cl_device(), "name")), "Oclgrind runs work as it is queued")
  slow <- slow_kernel()
  steps <- steps_for(0.3)
  x <- cl_buffer(0L)
  queue <- cl_queue()
  waits <- expression(cl_wait(event), cl_wait(list(x)), cl_finish(queue), cl_finish())
  for (wait in waits) {
    event <- expect_invisible(slow(x, steps, .queue = queue))
    expect_false(cl_info(event, "command_execution_status") == "complete")
    expect_null(eval(wait))
    expect_identical(cl_info(event, "command_execution_status"), "complete")
  }
  expect_refusal(cl_wait(event, 1), "argument", "`...`")
  expect_refusal(cl_finish(slow), "argument", "`x`")
})

test_that("profiles are in order, and .after orders unrelated work", {
  skip_without_device()
  local_context(profiling = TRUE)
  slow <- slow_kernel()
  steps <- steps_for(0.1)
  start <- Sys.time()
  first <- slow(0L, steps)
  second <- slow(0L, 1, .queue = cl_queue(profiling = TRUE), .after = list(first))
  later <- cl_profile(second)
  wall <- as.double(Sys.time() - start, units = "secs")
  times <- cl_profile(first)
  expect_named(times, c("queued", "submitted", "started", "ended", "elapsed"))
  expect_false(is.unsorted(c(0, times[1:4], later[["started"]])))
  expect_equal(times[["elapsed"]], times[["ended"]] - times[["started"]])
  expect_gt(times[["elapsed"]], 0)
  expect_lte(times[["elapsed"]], wall)
  expect_refusal(cl_profile(slow(0L, 1, .queue = cl_queue())), "argument", "profiling = TRUE")
})

test_that("results are found by name, and reading one frees its device memory", {
  skip_without_device()
  local_context()
  event <- add_kernel()(1:3, 1:3, cl_output(3))
  expect_identical(names(event), "out")
  expect_identical(cl_memory()$in_use, 12)
  result <- event$out
  expect_identical(cl_memory()$in_use, 0)
  result[[1]] <- 0L
  expect_identical(event[["out"]], c(2L, 4L, 6L))
  expect_refusal(event$a, "argument", "`out`")
  expect_refusal(event$ou, "argument")
})

test_that("events from a long run of launches work like any other", {
  skip_without_device()
  seen <- in_child(env = faulty("nvidia"), {
    dyn.load(Sys.getenv("OPENCL_LAYERS"))
    eventless <- function() .C("count_eventless_launches", 0L)[[1]]
    slow <- slow_kernel()
    steps <- steps_for(0.5)
    x <- cl_buffer(0L)
    events <- lapply(1:1000, function(i) slow(x, 0))
    slow(x, steps)
    tail <- lapply(1:10, function(i) slow(x, 0))
    pending <- cl_info(tail[[10]], "command_execution_status")
    copy <- add_kernel()(x, 0L, cl_output(1), .queue = cl_queue(), .after = events[[900]])$out
    cl_wait(events[700:800], tail)
    cl_release(events[[500]])
    seen <- list(
      pending = pending, copy = copy, same = identical(events[[999]]$x, x),
      info = cl_info(events[[600]])[c("command_type", "command_execution_status")],
      released = caught(cl_wait(events[[500]])), eventless = eventless(),
      restored = caught(cl_wait(unserialize(serialize(events[[400]], NULL))))
    )
    cl_release(cl_current())
    c(seen, list(orphan = caught(events[[300]]$x)))
  })
  expect_false(seen$pending == "complete")
  expect_identical(seen$copy, 1011L)
  expect_true(seen$same)
  expect_identical(unlist(seen$info, use.names = FALSE), c("ndrange_kernel", "complete"))
  expect_gt(seen$eventless, 0)
  for (error in seen[c("released", "restored", "orphan")]) expect_refusal(stop(error), "state")
})

test_that("a kernel that fails is an error at the next wait or read, never zeros", {
  skip_without_device()
  seen <- in_child(env = faulty(), {
    doomed <- cl_kernel("kernel void doomed(global int *x) {}")
    add <- add_kernel()
    kept <- cl_buffer(1:3)
    small <- cl_buffer(length = 3, type = "int")
    large <- cl_buffer(length = 1e6, type = "int")
    derived <- cl_buffer(length = 3, type = "int")
    errors <- list(caught(doomed(cl_output(3))$x), caught(cl_read(doomed(large)$x)))
    event <- doomed(small)
    add(small, kept, derived)
    errors <- c(errors, list(
      caught(cl_finish()), caught(cl_wait(event)), caught(cl_read(small)), caught(cl_read(derived)),
      caught(add(small, kept, cl_output(3))$out)
    ))
    cl_finish()
    add(kept, kept, small)
    list(errors = errors, kept = cl_read(kept), repaired = cl_read(small))
  })
  for (error in seen$errors) {
    expect_identical(expect_refusal(stop(error), "driver", "`doomed`")$code, -5L)
  }
  expect_identical(seen[-1], list(kept = 1:3, repaired = c(2L, 4L, 6L)))
})

test_that("when the driver loses the context, the error says so and a new one works", {
  skip_without_device()
  seen <- in_child(env = faulty(), {
    buffer <- cl_buffer(1:3)
    cl_kernel("kernel void fatal(global int *x) {}")(buffer)
    list(first = caught(cl_finish()), later = caught(cl_read(buffer)), new = cl_read(cl_buffer(4L)))
  })
  expect_refusal(stop(seen$first), "driver", "lost the context")
  expect_refusal(stop(seen$later), "state", "lost its context")
  expect_identical(seen$new, 4L)
})
