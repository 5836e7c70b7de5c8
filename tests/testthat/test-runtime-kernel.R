test_that("a kernel is a function of its parameters", {
  skip_without_fp64()
  add <- add_kernel("double")
  expect_named(formals(add), c("a", "b", "out", ".global", ".local", ".offset", ".queue", ".after"))
  expect_identical(add(1:3, c(10, 20, 30), out = cl_output(3))$out, c(11, 22, 33))
  expect_identical(do.call(add, list(out = 0, b = TRUE, a = 2))$out, 3)
  forward <- function(..., b = 5) add(b = b, ...)
  expect_identical(forward(1, 0)$out, 6)
})

test_that("a buffer changes in place, and an R value never does", {
  skip_without_device()
  twice <- cl_kernel("kernel void twice(global int *x) { x[get_global_id(0)] *= 2; }")
  buffer <- cl_buffer(1:2)
  expect_true(identical(twice(buffer)$x, buffer))
  expect_identical(cl_read(buffer), c(2L, 4L))
  for (x in list(c(a = 1L, b = 2L), matrix(1:6, 2, dimnames = list(1:2, NULL)), array(1:2))) {
    copy <- x + 0L
    expect_identical(twice(x)$x, 2L * copy)
    expect_identical(x, copy)
  }
})

test_that("work has one to three dimensions, and offsets", {
  skip_without_device()
  locate <- cl_kernel("
    kernel void locate(global int *out) {
      size_t i = get_global_id(0), j = get_global_id(1), k = get_global_id(2);
      out[i + 4 * j + 24 * k] = 1 + i + 10 * j + 100 * k;
    }")
  expected <- outer(outer(1:4, 10L * 0:5, "+"), 100L * 0:1, "+")
  expect_identical(locate(cl_output(c(4, 6, 2)), c(4, 6, 2), c(2, 3, 1))$out, expected)
  expect_identical(locate(cl_output(c(4, 6)), .global = c(4L, 6L))$out, expected[, , 1])
  expect_identical(locate(cl_output(4), .global = 2, .offset = 1)$out, c(0L, 2L, 3L, 0L))
  expect_identical(locate(cl_output(4), .global = c(4, 0))$out, integer(4))
})

test_that("local memory serves a reduction", {
  skip_without_device()
  block_sums <- cl_kernel("
    kernel void sums(global const int *x, global int *out, local int *part) {
      size_t me = get_local_id(0);
      part[me] = x[get_global_id(0)];
      for (size_t step = get_local_size(0) / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < step) part[me] += part[me + step];
      }
      if (me == 0) out[get_group_id(0)] = part[0];
    }")
  sums <- block_sums(1:640, cl_output(10), cl_local(64), .global = 640, .local = 64)$out
  expect_equal(sums, colSums(matrix(1:640, 64)))
  expect_refusal(block_sums(1L, 1L, 64), "argument", "`part`", "cl_local")
  expect_refusal(block_sums(cl_local(1), 1L, cl_local(1)), "argument", "`x`")
})

test_that("local memory is checked in total, with the kernel's own", {
  skip_without_device()
  kernel <- cl_kernel("
    kernel void f(global int *out, local char *a, local char *b) {
      local volatile int own[1024];
      own[out[0]] = a[0] = b[0] = 1;
      barrier(CLK_LOCAL_MEM_FENCE);
      out[0] = own[0];
    }")
  half <- cl_info(cl_device(), "local_mem_size") / 2
  expect_identical(kernel(0L, cl_local(half), cl_local(half - 8192))$out, 1L)
  expect_refusal(kernel(0L, cl_local(half), cl_local(half)), "argument", "`b`", "local memory")
  expect_refusal(kernel(0L, cl_local(2^53), cl_local(1)), "argument", "`a`")
})

test_that("outputs take their type from the parameter", {
  skip_without_device()
  kernel <- cl_kernel("kernel void f(global float2 *z) { z[get_global_id(0)] = (float2)(1, 2); }")
  expect_identical(kernel(cl_output(2))$z, c(1, 2, 1, 2))
  expect_identical(kernel(cl_output(c(1, 3)))$z, array(c(1, 2), c(2, 1, 3)))
  expect_identical(kernel(cl_output(c(1, 3), as = "complex"))$z, matrix(1 + 2i, 1, 3))
  expect_identical(kernel(0i)$z, 1 + 2i)
  for (bad in list(-1, 1.5, NA, "3", numeric(), c(2^31, 2), NULL)) {
    expect_refusal(cl_output(bad), "argument", "`dim`")
  }
  for (bad in list(0, 1.5, NA, 1:2)) expect_refusal(cl_local(bad), "argument", "`n`")
  forged <- structure(list("x", NULL), class = "cl_output")
  expect_refusal(kernel(forged), "argument", "`z`")
})

test_that("bytes are never read as another type", {
  skip_without_device()
  scale <- cl_kernel("kernel void scale(global float *x, uchar by, int2 pair) { x[0] *= by; }")
  expect_refusal(scale(cl_buffer(1:5), 1, 1:2), "argument", "`x`", "`scale`", "float *", "`int`")
  expect_refusal(scale(1, cl_buffer(1L), 1:2), "argument", "`by`", "`uchar`", "buffer of `int`")
  for (bad in list(256, -1, 0.5, NA, 1:2, "1", NULL, list(1), factor(1), cl_output(1), 1i)) {
    expect_refusal(scale(1, bad, 1:2), "argument", "`by`")
  }
  for (bad in list("1", list(1), sum, quote(stop("run")), cl_queue())) {
    expect_refusal(scale(bad, 1, 1:2), "argument", "`x`")
  }
  expect_refusal(scale(1, 1, 1), "argument", "`pair`", "2 values")
  expect_identical(scale(2, 255, 1:2)$x, 510)
})

test_that("an argument left out is never taken from the last call", {
  skip_without_device()
  add <- add_kernel()
  expect_identical(add(1L, 2L, cl_output(1))$out, 3L)
  expect_refusal(add(1L, out = cl_output(1)), "argument", "`b`", "missing")
})

test_that("access, constness and contexts are checked", {
  skip_without_device()
  add <- add_kernel()
  input <- cl_buffer(1L, access = "read_only")
  output <- cl_buffer(0L, access = "write_only")
  expect_identical(cl_read(add(input, input, output)$out), 2L)
  expect_refusal(add(input, input, input), "argument", "`out`", "read_only")
  expect_refusal(add(output, input, output), "argument", "`a`", "write_only")
  expect_refusal(add(cl_output(1), input, output), "argument", "`a`")
  other <- cl_context()
  expect_refusal(add(input, cl_buffer(1L, context = other), output), "argument", "`b`", "context")
  expect_refusal(add(1L, 1L, 1L, .queue = cl_queue(other)), "argument", "`.queue`")
  foreign <- add_kernel(context = other)(1L, 1L, 1L)
  expect_identical(foreign$out, 2L)
  for (bad in list(foreign, 1, list(NULL))) {
    expect_refusal(add(1L, 1L, 1L, .after = bad), "argument", "`.after`")
  }
  cl_release(input)
  expect_refusal(add(input, 1L, 1L), "state", "`a`")
})

test_that("work sizes are checked", {
  skip_without_device()
  nothing <- cl_kernel("kernel void nothing(int n) {}")
  expect_refusal(nothing(1), "argument", "`.global`")
  for (bad in list(-1, 1.5, NA, "4", 1:4, numeric(), list(4), 2^60, rep(2^30, 3))) {
    expect_refusal(nothing(1, .global = bad), "argument", "`.global`")
  }
  for (bad in list(0, 3, NA, c(2, 2), 2^20)) {
    expect_refusal(nothing(1, .global = 2^20, .local = bad), "argument", "`.local`")
  }
  most <- cl_info(cl_device(), "max_work_item_sizes")[1:2]
  expect_refusal(nothing(1, .global = most, .local = most), "argument", "`.local`")
  expect_refusal(nothing(1, .global = 2^33, .local = 1), "argument", "work-groups")
  expect_refusal(nothing(1, .global = 4, .offset = -1), "argument", "`.offset`")
})

test_that("a required work-group size is the default, and the only choice", {
  skip_without_device()
  kernel <- cl_kernel("
    kernel __attribute__((reqd_work_group_size(4, 1, 1))) void f(global int *x) {
      x[get_global_id(0)] = get_local_size(0);
    }")
  expect_identical(kernel(cl_output(8))$x, rep(4L, 8))
  expect_refusal(kernel(cl_output(8), .local = 2), "argument", "4 x 1 x 1")
  expect_refusal(kernel(cl_output(6)), "argument", "divide")
})

test_that("constant memory is read-only and limited", {
  skip_without_device()
  kernel <- cl_kernel("kernel void f(constant char *table, global int *out) { *out = table[1]; }")
  event <- kernel(5:6, cl_output(1))
  expect_identical(list(names(event), event$out), list("out", 6L))
  too_many <- raw(cl_info(cl_device(), "max_constant_buffer_size") + 1)
  expect_refusal(kernel(too_many, cl_output(1)), "argument", "`table`", "constant")
})

test_that("a kernel may have many parameters", {
  skip_without_device()
  names <- paste0("x", 1:40)
  kernel <- cl_kernel(c(
    "kernel void f(global int *out,", toString(paste("global const int *", names)), ") {",
    "*out =", paste0("*", names, collapse = " + "), "; }"
  ))
  expect_identical(do.call(kernel, c(list(0L), as.list(1:40)))$out, sum(1:40))
})

test_that("parameters may have names that mean something in R", {
  skip_without_device()
  kernel <- cl_kernel("
    kernel void f(global int *invisible, int missing, int in, int _x, int TRUE, int function) {
      invisible[0] = missing + in + _x + TRUE + function;
    }")
  expect_identical(kernel(0L, 1, `in` = 2, `_x` = 4, 8, 16)$invisible, 31L)
})

test_that("a kernel is chosen by name, which stays text", {
  skip_without_device()
  program <- cl_program(sprintf("kernel void k%d(global int *x) { *x = %d; }", 1:2, 1:2))
  expect_identical(cl_kernel(program, "k2")(0L)$x, 2L)
  for (bad in list(NULL, "k3", "%s%s%n", "k1 -w", NA, 1)) {
    expect_refusal(cl_kernel(program, bad), "argument", "`name`")
  }
  expect_refusal(cl_kernel("int f(int x) { return x; }"), "argument", "no kernel")
  expect_refusal(cl_kernel(program, "k1", defines = list(A = 1)), "argument", "already built")
  expect_refusal(cl_kernel("kernel void f() {}", colour = 1), "argument", "`colour`")
})

test_that("NULL is a null pointer, which has no length and no result", {
  skip_without_device()
  kernel <- cl_kernel("
    typedef struct { int a; } box;
    kernel void f(global int *extra, global int *out, constant int *w, global const box *b) {
      size_t i = get_global_id(0);
      if (out) out[i] = (extra ? 1 : 0) + (w ? w[i] : 0) + (b ? b->a : 0);
    }")
  expect_identical(kernel(1:2, cl_output(2), c(10, 20), list(a = 100))$out, c(111L, 121L))
  event <- kernel(NULL, c(5L, 5L, 5L), NULL, NULL)
  expect_identical(as.list(event), list(extra = NULL, out = integer(3)))
  expect_refusal(kernel(NULL, NULL, NULL, NULL), "argument", "`extra`", "NULL", "`.global`")
  expect_null(kernel(NULL, NULL, NULL, NULL, .global = 1)$out)
  # PoCL is still compiling, and reads the environment variables that the next test sets.
  cl_finish()
  scratch <- cl_kernel("kernel void f(local int *part) {}")
  expect_refusal(scratch(NULL, .global = 1), "argument", "`part`", "no null pointer")
})

test_that("a raw vector of a scalar's size is its bytes, and any other is values", {
  skip_without_device()
  kernel <- cl_kernel("
    kernel void f(ulong u, int i, char c, float3 v, global ulong *big, global float *out) {
      *big = u + 1;
      vstore3(v, 0, out);
      out[3] = i;
      out[4] = c;
    }")
  run <- function(u, i, c, v) kernel(u, i, c, v, cl_output(1, "raw"), cl_output(5))
  floats <- writeBin(c(0.5, 1.5, 2.5, 0), raw(), size = 4)
  event <- run(as.raw(c(254, rep(255, 7))), writeBin(-7L, raw()), as.raw(255), floats)
  expect_identical(as.list(event), list(big = as.raw(rep(255, 8)), out = c(0.5, 1.5, 2.5, -7, -1)))
  expect_identical(run(0, as.raw(200), as.raw(1), as.raw(1:3))$out, c(1, 2, 3, 200, 1))
  expect_identical(run(0, -2^31, 0, 1:3)$out[[4]], -2^31)
  expect_refusal(run(raw(4), 0, 0, 1:3), "argument", "`u`", "its 8 bytes")
})

test_that("an output may be read as bytes", {
  skip_without_device()
  kernel <- cl_kernel("
    typedef struct { short a, b; } pair;
    kernel void f(global int *x, global pair *p) {
      size_t i = get_global_id(0);
      x[i] = INT_MIN + i;
      p[i].b = i;
    }")
  event <- kernel(cl_output(c(1, 2), "raw"), cl_output(2, "raw"))
  expect_identical(event$x, array(writeBin(c(NA, -2147483647L), raw()), c(4, 1, 2)))
  expect_identical(event$p, writeBin(c(0L, 0L, 0L, 1L), raw(), size = 2))
  expect_identical(kernel(cl_output(2, "double"), cl_output(2))$x, -2^31 + 0:1)
  expect_refusal(kernel(0L, cl_output(1, "double")), "argument", "`p`", "data frame")
})
