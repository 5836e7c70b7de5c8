skip_without_device <- function() {
  testthat::skip_if_not(cl_available(), "no OpenCL device")
  # Oclgrind's race detector walks all of memory at each launch, so earlier tests' must go.
  is_simulated <- grepl("Oclgrind", cl_info(cl_device(), "name"), fixed = TRUE)
  if (is_simulated && sum(unlist(cl_memory()[c("in_use", "pooled")])) > 1e5) cl_gc()
}

skip_without_fp64 <- function() {
  skip_without_device()
  testthat::skip_if_not("cl_khr_fp64" %in% cl_info(cl_device(), "extensions"), "no fp64")
}

# `...` are pieces of text that the message must have.
expect_refusal <- function(code, kind, ...) {
  error <- testthat::expect_error(code, class = paste0("ropencl_", kind, "_error"))
  testthat::expect_s3_class(error, "ropencl_error")
  for (text in c(...)) testthat::expect_match(conditionMessage(error), text, fixed = TRUE)
  invisible(error)
}

# testthat's own comparison takes NA for NaN.
expect_same <- function(actual, expected) {
  testthat::expect_identical(actual, expected)
  testthat::expect_true(identical(actual, expected))
}

local_context <- function(..., frame = parent.frame()) {
  context <- cl_context(...)
  old <- cl_use(context)
  withr::defer(envir = frame, {
    cl_use(old)
    cl_release(context)
  })
  context
}

add_kernel <- function(type = "int", ...) {
  cl_kernel("
    kernel void add(global const T *a, global const T *b, global T *out) {
      size_t i = get_global_id(0);
      out[i] = a[i] + b[i];
    }", defines = list(T = type), ...)
}

# Takes a time in proportion to `steps`, then adds 1 to x[0].
slow_kernel <- function(...) {
  cl_kernel("
    kernel void slow(global int *x, long steps) {
      uint state = x[0] | 1;
      for (long i = 0; i < steps; i++) {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
      }
      x[0] += state != 0;
    }", ...)
}

steps_for <- function(seconds) {
  slow <- slow_kernel()
  cl_wait(slow(0L, 1))
  steps <- 1e5
  while ((took <- system.time(cl_wait(slow(0L, steps)), FALSE)[["elapsed"]]) < 0.03) {
    steps <- steps * 3
  }
  round(steps * seconds / took)
}

# The error, for code in another process to hand back.
caught <- function(code) {
  tryCatch(code, error = identity)
}
