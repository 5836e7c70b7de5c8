# What other makers' drivers do, imitated by fixtures/layer.c.

test_that("a platform that refuses the device types that it lacks keeps its devices", {
  skip_without_device()
  seen <- in_child(env = faulty("apple"), {
    utils::capture.output(report <- cl_sitrep())
    list(
      names = as.data.frame(cl_devices())$name, problems = report$problems,
      custom = length(cl_devices(type = "custom")), sum = sum(cl_array(1:4))
    )
  })
  expected <- list(
    names = as.data.frame(cl_devices())$name, problems = character(), custom = 0L, sum = 10L
  )
  expect_identical(seen, expected)
})

test_that("no optional query's failure costs a device, or its place as the default", {
  seen <- in_child(env = c(with_pocl(), faulty()), {
    dyn.load(Sys.getenv("OPENCL_LAYERS"))
    queries <- c(ropencl:::query_table()$device, ropencl:::query_table()$platform)
    needed <- c(
      "type", "extensions", "global_mem_size", "max_mem_alloc_size", "local_mem_size",
      "max_work_group_size", "max_work_item_sizes"
    )
    works <- function(query, status) {
      .C("refuse_query", as.integer(query$code), status)
      context <- cl_context(cl_device())
      on.exit(cl_release(context))
      if (query$name %in% c("name", "vendor_id", "single_fp_config", "max_compute_units")) {
        m <- matrix(1:6 + 0, 2)
        product <- crossprod(cl_array(m, context = context) * 1)
        stopifnot(identical(cl_collect(product), crossprod(m)))
      }
      length(cl_devices()) == 2 && ropencl:::device_score(cl_device())[[3]] > 0 &&
        length(cl_info(cl_device())) > 50 && nzchar(format(cl_device())) &&
        identical(cl_read(cl_buffer(1:3, context = context)), 1:3)
    }
    optional <- queries[!names(queries) %in% needed]
    # CL_INVALID_VALUE, and CL_OUT_OF_RESOURCES for every other one.
    statuses <- rep_len(c(-30L, -5L), length(optional))
    unlist(Map(function(...) isTRUE(caught(works(...))), optional, statuses))
  })
  expect_gt(length(seen), 80)
  expect_identical(names(which(!seen)), character())
})

test_that("a query that the driver refuses for a library is left out", {
  skip_without_device()
  seen <- in_child(env = faulty("picky"), {
    library <- cl_link(cl_compile("int twice(int x) { return 2 * x; }"), library = TRUE)
    list(all = cl_info(library)["binary_type"], names = names(cl_info(library)), one = caught(
      cl_info(library, "build_global_variable_total_size")
    ))
  })
  expect_identical(seen$all, list(binary_type = "library"))
  expect_false("build_global_variable_total_size" %in% seen$names)
  expect_refusal(stop(seen$one), "device", "build_global_variable_total_size")
})

test_that("polling ends where launches wait in a batch until their queue is flushed", {
  seen <- in_child(env = c(with_pocl(), faulty("nvidia batching")), {
    dyn.load(Sys.getenv("OPENCL_LAYERS"))
    add <- add_kernel()
    x <- cl_buffer(1L)
    ends <- function(launches) {
      for (i in seq_len(launches)) event <- add(x, x, cl_buffer(0L))
      deadline <- Sys.time() + 30
      while (!cl_done(event) && Sys.time() < deadline) Sys.sleep(0.01)
      cl_done(event)
    }
    watched <- c(ends(1), ends(300))
    # With no display to drive, nothing is flushed at its launch.
    Sys.setenv(ROPENCL_TEST_LAYER = "nvidia batching headless")
    cl_use(cl_context())
    add <- add_kernel()
    x <- cl_buffer(1L)
    c(watched, ends(1), ends(300))
  })
  expect_identical(seen, rep(TRUE, 4))
})

test_that("a wait ends at a point where the driver makes results visible", {
  skip_without_device()
  seen <- in_child(env = faulty(), {
    dyn.load(Sys.getenv("OPENCL_LAYERS"))
    waits <- function(code) {
      before <- .C("count_waits", 0L)[[1]]
      force(code)
      .C("count_waits", 0L)[[1]] - before
    }
    x <- cl_buffer(1:3)
    add <- add_kernel()
    cl_finish()
    c(read = waits(cl_read(x)), launch = waits(cl_wait(add(x, x, x))))
  })
  expect_true(all(seen > 0))
})

test_that("a reset that only the driver's own wait shows ends the wait, and names the watchdog", {
  seen <- in_child(env = c(with_pocl(), faulty("gpu")), {
    after_reset <- function(wait) {
      buffer <- cl_buffer(1:3)
      event <- cl_kernel("kernel void hanging(global int *x) { *x = 1; }")(buffer)
      list(first = caught(wait(event)), later = caught(cl_read(buffer)))
    }
    poll <- function(event) {
      while (!cl_done(event)) Sys.sleep(0.01)
      cl_wait(event)
    }
    list(waited = after_reset(cl_wait), polled = after_reset(poll), new = cl_read(cl_buffer(4L)))
  })
  for (errors in seen[c("waited", "polled")]) {
    expect_refusal(
      stop(errors$first), "driver", "`hanging`", "lost the context", "watchdog has reset"
    )
    expect_refusal(stop(errors$later), "state", "lost its context")
  }
  expect_identical(seen$new, 4L)
})

test_that("any lost context names the watchdog, where the device may have one", {
  lose <- function(faults) {
    conditionMessage(in_child(env = c(with_pocl(), faulty(faults)), {
      cl_kernel("kernel void fatal(global int *x) { *x = 1; }")(cl_buffer(1L))
      caught(cl_finish())
    }))
  }
  expect_match(lose("gpu"), "lost the context.*watchdog may have reset")
  expect_match(lose(""), "lost the context and all that was in it. Make a new", fixed = TRUE)
})

test_that("times are right on a clock that counts ticks of 24 MHz, and on one that does not", {
  skip_without_device()
  for (faults in c("apple", "")) {
    seen <- in_child(env = faulty(faults), {
      cl_use(cl_context(profiling = TRUE))
      slow <- slow_kernel()
      x <- cl_buffer(0L)
      cl_wait(slow(x, 1))
      now <- function() as.double(Sys.time())
      # The host's clock brackets the device's span between the two launches, however busy it is.
      times <- now()
      cl_wait(first <- slow(x, 1))
      times[[2]] <- now()
      Sys.sleep(0.2)
      times[[3]] <- now()
      cl_wait(second <- slow(x, 1e6))
      times[[4]] <- now()
      list(host = times, first = cl_profile(first), second = cl_profile(second))
    })
    span <- seen$second[["started"]] - seen$first[["ended"]]
    expect_gt(span, 0.99 * diff(seen$host[2:3]))
    expect_lt(span, 1.01 * diff(seen$host[c(1, 4)]))
    expect_equal(seen$second[["elapsed"]], diff(unname(seen$second[c("started", "ended")])))
  }
})
