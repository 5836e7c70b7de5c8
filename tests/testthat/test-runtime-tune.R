test_that("the fastest candidate wins, and the caller's buffers are unchanged", {
  skip_without_device()
  local_context()
  # Only a work-group of 8 skips the loop.
  kernel <- cl_kernel("
    kernel void f(global uint *x, global const uint *same, long steps) {
      uint state = same[get_global_id(0)] | 1;
      if (get_local_size(0) != 8 && get_global_id(0) == 0) {
        for (long i = 0; i < steps; i++) state ^= (state << 13) + (state >> 17);
      }
      x[get_global_id(0)] = state + 100;
    }")
  x <- cl_buffer(1:48, "uint")
  steps <- steps_for(0.02)
  before <- cl_gc()$in_use
  best <- cl_tune(kernel, x, steps = steps, x, .candidates = c(4, 5, 8, 16), .times = 3)
  expect_identical(as.vector(best), 8)
  expect_identical(is.na(attr(best, "timings")$seconds), c(FALSE, TRUE, FALSE, FALSE))
  expect_identical(cl_memory()$in_use, before)
  expect_identical(as.integer(x), 1:48)
  expect_identical(cl_read(kernel(x, x, 0, .local = best)$x, n = 1), 101)
})

test_that("default candidates divide the global size, within every limit", {
  skip_without_device()
  tried <- function(...) {
    labels <- attr(cl_tune(..., .times = 1), "timings")$local
    lapply(strsplit(labels, " x "), as.numeric)
  }
  kernel <- cl_kernel("kernel void f(global int2 *x, local int *l) {}")
  for (x in list(integer(2 * 7), cl_output(7), cl_buffer(1:14, "int2"))) {
    expect_identical(max(unlist(tried(kernel, x, cl_local(64)))), 7)
  }
  for (local in tried(kernel, cl_output(1), cl_local(16), .global = c(12, 10))) {
    expect_identical(c(12, 10) %% local, c(0, 0))
    expect_lte(prod(local), 16)
  }
  fixed <- cl_kernel("
    kernel __attribute__((reqd_work_group_size(2, 1, 1))) void f(global int *x) {}")
  expect_identical(tried(fixed, 1:8), list(2))
})

test_that("an argument may depend on the candidate", {
  skip_without_device()
  kernel <- cl_kernel("
    kernel void f(global int *x) { if (!get_local_id(0)) x[get_group_id(0)] = 1; }")
  asked <- numeric()
  per_group <- function(local) {
    asked <<- union(asked, local)
    cl_output(16 / local)
  }
  cl_tune(kernel, per_group, .global = 16, .candidates = list(2, 8), .times = 1)
  expect_identical(asked, c(2, 8))
})

test_that("a parameter may be called `k`", {
  skip_without_device()
  kernel <- cl_kernel("kernel void f(int k, global int *x) { x[0] = k; }")
  forward <- function(...) cl_tune(..., .candidates = 1)
  expect_identical(as.vector(forward(kernel, 0L, k = 3)), 1)
  expect_refusal(cl_tune(kernel, x = 0L, k = 0.5), "argument", "`k`", "0.5")
})

test_that("a call that no candidate can make gives its own error", {
  skip_without_device()
  add <- add_kernel()
  expect_refusal(cl_tune(add, 1L, "a", 1L), "argument", "`b`")
  expect_refusal(cl_tune(add, 1L, 1L, 1L, .local = 1), "argument", "`.candidates`")
  expect_refusal(cl_tune(add, 1L, 1L, 1L, .candidates = 0), "argument", "`.candidates`")
  expect_no_warning(
    expect_refusal(cl_tune(add, 1L, 1L, 1L, .candidates = 1:2, .times = 0), "argument", "`.times`")
  )
  expect_refusal(cl_tune(add, other = 1), "argument", "`...`")
  expect_refusal(cl_tune(sum), "argument", "`kernel`")
})

test_that("the size to tune for skips a null pointer, and counts whole arrays", {
  skip_without_device()
  kernel <- cl_kernel("kernel void f(global int *none, global int (*rows)[3]) {
    rows[get_global_id(0)][2] = none == 0;
  }")
  expect_equal(global_size_of(kernel, list(none = NULL, rows = cl_output(24))), 8)
})

test_that("macros are searched with the sizes, and the best kernel comes back", {
  skip_without_device()
  kernel <- cl_kernel(defines = list(STEPS = 1, N = 1, ADDED = 5), "
    #if N == 3
    #error No.
    #endif
    kernel void f(global int *x, local int *spare) {
      uint state = x[get_global_id(0) * N] | 1;
      for (int i = 0; i < STEPS; i++) state ^= state << 13, state ^= state >> 17;
      for (int i = 0; i < N; i++) x[get_global_id(0) * N + i] += state != 0 ? ADDED : 0;
    }")
  x <- cl_buffer(integer(16))
  best <- cl_tune(
    kernel, x, function(local, defines) cl_local(local * defines$N),
    .global = function(defines) 16 %/% defines$N,
    .defines = data.frame(STEPS = c(1e6, 0, 0), N = c(1, 2, 3)), .candidates = c(2, 16), .times = 3
  )
  expect_identical(attr(best, "defines"), list(STEPS = 0, N = 2))
  timings <- attr(best, "timings")
  expect_identical(
    timings[1:3],
    data.frame(
      STEPS = c(1e6, 1e6, 0, 0, 0), N = c(1, 1, 2, 2, 3), local = c("2", "16", "2", "16", NA)
    )
  )
  expect_identical(is.na(timings$seconds), c(FALSE, FALSE, FALSE, TRUE, TRUE))
  attr(best, "kernel")(x, cl_local(4), .global = 8, .local = best)
  expect_identical(cl_read(x), rep(5L, 16))

  tuned <- function(defines) {
    cl_tune(kernel, x, cl_local(1), .global = 1, .defines = defines, .times = 1)
  }
  expect_identical(nrow(attr(tuned(list(N = 1:2, STEPS = 0)), "timings")), 2L)
  tied <- cl_tune(
    kernel, x, cl_local(8), .global = 4, .defines = list(N = c(2, 4)),
    .candidates = function(defines) defines$N
  )
  expect_identical(attr(tied, "timings")$local, c("2", "4"))
  expect_refusal(tuned(list(N = 3)), "build", "No.")
  expect_refusal(tuned(list(M = 1)), "argument", "`M`", "does not use")
  expect_refusal(tuned(list(N = 1:1001)), "argument", "`.defines`", "1000")
  expect_refusal(cl_tune(kernel, x, defines = list(N = 1)), "argument", "Did you mean `.defines`?")
})
