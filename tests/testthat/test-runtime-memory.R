test_that("bytes are counted, pooled and reused", {
  skip_without_device()
  local_context()
  bytes <- function() unlist(cl_memory()[c("in_use", "pooled", "peak")], use.names = FALSE)
  first <- cl_buffer(length = 1000, type = "int")
  second <- cl_buffer(length = 500, type = "int")
  expect_identical(bytes(), c(6000, 0, 6000))
  cl_release(first)
  expect_identical(bytes(), c(2000, 4000, 6000))
  first <- cl_buffer(length = 1000, type = "float")
  expect_identical(bytes(), c(6000, 0, 6000))
  rm(first)
  cl_gc()
  expect_identical(bytes(), c(2000, 0, 6000))
})

test_that("asking for too much says what was wanted and the limit, and later calls work", {
  skip_without_device()
  local_context()
  kept <- cl_buffer(1:1e5)
  limit <- sprintf("%.0f", cl_memory()$limit)
  expect_refusal(cl_buffer(length = 1e15, type = "int"), "memory", "4000000000000000 bytes", limit)
  expect_refusal(add_kernel()(1L, 1L, cl_output(2^52), .global = 1), "memory")
  withr::local_options(ropencl.memory_limit = 1e6)
  expect_identical(cl_memory()$limit, 1e6)
  expect_refusal(cl_buffer(1:2e5), "memory", "800000 bytes", "1000000 bytes", "memory_limit")
  expect_identical(cl_read(cl_copy(kept, cl_buffer(length = 1e5, type = "int"))), 1:1e5)
  withr::local_options(ropencl.memory_limit = "lots")
  expect_refusal(cl_buffer(1L), "argument", "ropencl.memory_limit")
})

test_that("a call that fails frees what it had allocated", {
  skip_without_device()
  local_context()
  add <- add_kernel()
  expect_refusal(add(1:1e5, c(1:99999, 0.5), cl_output(1e5)), "argument", "`b`")
  expect_refusal(cl_buffer(c(1, 0.5), "int"), "argument")
  expect_identical(cl_memory()$in_use, 0)
})

test_that("dropped buffers of any size, young or old, are collected under a limit", {
  skip_without_device()
  local_context()
  withr::local_options(ropencl.memory_limit = 1e7)
  withr::local_seed(5)
  old <- cl_buffer(length = 8e6, type = "uchar")
  for (i in 1:3) gc()
  rm(old)
  for (n in sample(4e6, 60)) {
    buffer <- cl_buffer(length = n, type = "uchar")
    expect_lte(cl_memory()$in_use + cl_memory()$pooled, 1e7)
  }
  expect_identical(cl_read(buffer, n), 0L)
})

test_that("2000 dropped buffers of 40 MB fit under ulimit -v, with little collecting", {
  env <- c(with_pocl()["OCL_ICD_VENDORS"], POCL_MAX_PTHREAD_COUNT = "2", OPENBLAS_NUM_THREADS = "1")
  seen <- in_child(env = env, shell = "ulimit -v 6000000", timeout = 400, {
    collections <- c(young = 0, full = 0)
    trace("gc", print = FALSE, where = baseenv(), quote({
      collections[[full + 1]] <<- collections[[full + 1]] + 1
    }))
    for (i in 1:2000) buffer <- cl_buffer(length = 1e7, type = "float")
    counted <- collections
    hoard <- list()
    error <- caught(repeat hoard[[length(hoard) + 1]] <- cl_buffer(length = 1e8, type = "float"))
    list(collections = counted, error = error, sum = add_kernel()(1L, 2L, 0L)$out)
  })
  expect_gt(seen$collections[["young"]], 0)
  expect_lt(seen$collections[["young"]], 120)
  expect_lt(seen$collections[["full"]], 10)
  expect_refusal(stop(seen$error), "memory", "400000000 bytes")
  expect_identical(seen$sum, 3L)
})

test_that("when the driver refuses, garbage and the pool are freed before giving up", {
  skip_without_device()
  seen <- in_child(env = faulty("tight"), {
    cl_release(cl_buffer(length = 2e7, type = "uchar"))
    garbage <- cl_buffer(length = 3e7, type = "uchar")
    rm(garbage)
    kept <- cl_fill(cl_buffer(length = 6e7, type = "uchar"), 3)
    list(error = caught(cl_buffer(length = 1e7, type = "uchar")), last = cl_read(kept, 6e7))
  })
  error <- expect_refusal(stop(seen$error), "memory", "10000000 bytes")
  expect_identical(error$status, "CL_MEM_OBJECT_ALLOCATION_FAILURE")
  expect_identical(seen$last, 3L)
})
