scale_source <- "
  __kernel void scale(__global float *a, __global const int *b, __global float *c, float by,
                      int n) {
    int i = get_global_id(0);
    int unused;
    if (i < n) c[i] = by * a[i] + b[i];
  }"

test_that("a script in ROpenCL's style runs", {
  skip_without_device()
  device <- getDeviceIDs(cl_info(cl_device(), "platform"))[[1]]
  context <- createContext(device)
  queue <- createCommandQueue(context, device)
  a <- seq(1001) / 4
  b <- seq(1001)
  out <- rep(0, length(a))
  size <- ceiling(length(a) / 16) * 16
  first <- createBuffer(context, "CL_MEM_READ_ONLY", size, a)
  second <- createBuffer(context, "CL_MEM_READ_ONLY", size, b)
  result <- createBufferFloatVector(context, "CL_MEM_WRITE_ONLY", size)
  kernel <- createProgram(context, scale_source, "scale", first, second, result, 2, length(out))
  enqueueWriteBuffer(queue, first, size, a)
  enqueueWriteBuffer(queue, second, size, b)
  rm(first, second)
  gc()
  enqueueNDRangeKernel(queue, kernel, size, 16)
  enqueueReadBuffer(queue, result, size, out)
  expect_identical(out, 2 * a + b)

  expect_true(identical(setKernelArgFloat(kernel, 3, 0.5), kernel))
  enqueue1DRangeKernel(queue, kernel, size, 0)
  expect_identical(cl_read(result, n = 1001), a / 2 + b)
})

test_that("a program is built in place, in a step of its own", {
  skip_without_device()
  context <- cl_context()
  program <- createProgramWithSource(context, scale_source)
  expect_identical(getProgramInfo(program, "CL_PROGRAM_SOURCE"), scale_source)
  expect_identical(getProgramInfo(program, "CL_PROGRAM_BUILD_STATUS"), "CL_BUILD_NONE")
  expect_identical(cl_info(program)$num_kernels, 0)
  expect_output(print(program), "not built")
  expect_refusal(createKernel(program, "scale"), "argument", "`program`", "buildProgram")
  expect_true(identical(buildProgram(program), program))
  kernel <- createKernel(program, "scale")
  expect_identical(getProgramInfo(buildProgram(program), "CL_PROGRAM_KERNEL_NAMES"), list("scale"))
  expect_identical(kernel(1, 2L, 0, 3, 1)$c, 5)
  broken <- createProgramWithSource(context, c("", "int f(;"))
  expect_refusal(buildProgram(broken), "build", "line 2")
  expect_refusal(buildKernel(context, scale_source, "other"), "argument", "`kernelName`")
})

test_that("stored arguments count from 0 or 1, are converted, and are checked", {
  skip_without_device()
  context <- local_context()
  queue <- cl_queue()
  kernel <- buildKernel(context, scale_source, "scale")
  result <- cl_buffer(0, "float")
  setKernelArgMem(kernel, 0, cl_buffer(10, "float"))
  assignKernelArg(kernel, 2, cl_buffer(1L))
  assignKernelArg(kernel, 3, result)
  setKernelArgInt(kernel, 3, 2L)
  expect_refusal(enqueueNDRangeKernel(queue, kernel, 1), "argument", "`n`", "not been set")
  setKernelArgFloat(kernel, 4, 1)

  expect_refusal(setKernelArgFloat(kernel, 4, 0.5), "argument", "`n`")
  expect_refusal(setKernelArgInt(kernel, 3, 0.5), "argument", "`x`")
  expect_refusal(setKernelArgInt(kernel, 0, 1), "argument", "`a`", "buffer")
  expect_refusal(setKernelArgMem(kernel, 4, result), "argument", "`n`")
  expect_refusal(setKernelArgMem(kernel, 1, result), "argument", "`b`", "`float`")
  expect_refusal(setKernelArgInt(kernel, 2, result), "argument", "`x`")
  pair <- "kernel void f(int a, int b) {}"
  expect_refusal(buildKernel(context, pair, "f", b = 1, a = 2), "argument", "`a`, `b`")
  expect_refusal(setKernelArgInt(kernel, 5, 1), "argument", "`index`", "0 to 4")
  expect_refusal(assignKernelArg(kernel, 0, 1), "argument", "`index`", "1 to 5")
  expect_refusal(buildKernel(context, "kernel void f(int n) {}", "f", 1, 2), "argument", "`...`")

  expect_s3_class(expect_invisible(enqueueNDRangeKernel(queue, kernel, 1)), "cl_event")
  expect_identical(cl_read(result), 21)
  cl_release(result)
  expect_refusal(enqueueNDRangeKernel(queue, kernel, 1), "state", "`c`")
})

test_that("kernels from one source keep their own arguments", {
  skip_without_device()
  source <- "kernel void put(global float4 *x, int value) { x[0] = value; }"
  buffers <- replicate(2, createBufferFloatVector(cl_current(), "CL_MEM_READ_WRITE", 4))
  kernels <- lapply(1:2, function(i) buildKernel(cl_current(), source, "put", buffers[[i]], i))
  for (kernel in kernels) enqueueNDRangeKernel(cl_queue(), kernel, 1)
  expect_identical(lapply(buffers, cl_read), list(rep(1, 4), rep(2, 4)))
})

test_that("launches have one to three dimensions", {
  skip_without_device()
  queue <- cl_queue()
  out <- cl_buffer(0L)
  kernel <- cl_kernel("kernel void f(global int *n) { atomic_add(n, get_work_dim()); }")
  setKernelArgMem(kernel, 0, out)
  enqueue2DRangeKernel(queue, kernel, c(4, 6), c(2, 3))
  enqueueNDRangeKernel(queue, kernel, c(2, 2, 2), c(0, 0, 0))
  expect_identical(cl_read(out), 2L * 24L + 3L * 8L)
  expect_refusal(enqueue2DRangeKernel(queue, kernel, 4), "argument", "`globalWorkSize`")
  expect_refusal(enqueue1DRangeKernel(queue, kernel, 4.5), "argument", "`globalWorkSize`")
  expect_refusal(enqueueNDRangeKernel(queue, kernel, 4, 3), "argument", "`localWorkSize`")
  expect_refusal(enqueueNDRangeKernel(NULL, kernel, 4), "argument", "`queue`")
})

test_that("a stored argument may be a null pointer, or a scalar's bytes", {
  skip_without_device()
  context <- cl_current()
  queue <- cl_queue(context)
  out <- cl_buffer(0L)
  source <- "kernel void f(global int *out, global int *p, int n) { *out = p ? 1 : n; }"
  kernel <- buildKernel(context, source, "f", out, NULL, writeBin(258L, raw()))
  run <- function() {
    enqueueNDRangeKernel(queue, kernel, 1)
    enqueueReadBuffer(queue, out, 1, numeric(1))
  }
  expect_identical(run(), 258)
  setKernelArgMem(kernel, 1, cl_buffer(0L))
  expect_identical(run(), 1)
  setKernelArgInt(setKernelArgMem(kernel, 1, NULL), 2, NA_integer_)
  expect_same(run(), NA_real_)
  expect_refusal(assignKernelArg(kernel, 3, NULL), "argument", "`n`")
})
