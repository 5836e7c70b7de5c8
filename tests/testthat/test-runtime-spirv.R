saxpy_module <- function() {
  readBin(system.file("extdata", "saxpy.spv", package = "ropencl"), "raw", 1e5)
}

test_that("a module's kernels run, with the parameters that it declares", {
  seen <- in_child(env = with_spirv(), {
    path <- system.file("extdata", "saxpy.spv", package = "ropencl")
    program <- cl_spirv(path, unsigned = c("bounds", "steps", "out"))
    saxpy <- cl_kernel(program, "saxpy")
    bytes <- readBin(path, "raw", 1e5)
    swapped <- cl_spirv(as.vector(matrix(bytes, 4)[4:1, ]))
    list(
      y = saxpy(2, 1:3, c(10, 20, 30))$y, results = names(saxpy(1, 1, 1)),
      out = cl_kernel(program, "spread")(c(3e9, 2), 200:201, cl_local(2), cl_output(2))$out,
      swapped = cl_kernel(swapped, "saxpy")(2, 1, 1)$y,
      reloaded = cl_kernel(cl_load_program(cl_save_program(program)), "saxpy")(2, 1, 1)$y,
      mistyped = caught(saxpy(2, cl_buffer(1L), 1)),
      too_new = caught(cl_spirv(replace(bytes, 6, as.raw(99))))
    )
  })
  expect_identical(seen[1:5], list(
    y = c(12, 24, 36), results = "y", out = 3e9 + c(400, 402), swapped = 3, reloaded = 3
  ))
  expect_refusal(stop(seen$mistyped), "argument", "`x`", "global const float *")
  expect_refusal(stop(seen$too_new), "device", "1.99")
})

test_that("a module that is cut short or is not for OpenCL never reaches a driver", {
  bytes <- saxpy_module()
  for (length in c(1, 23, seq(0, length(bytes) - 4, by = 4))) {
    expect_error(read_spirv(bytes[seq_len(length)]), "no usable", class = "ropencl_argument_error")
  }
  expect_refusal(cl_spirv(charToRaw("kernel void f() {}")), "argument", "SPIR-V")
  # The third capability, Kernel, becomes Shader.
  expect_refusal(cl_spirv(replace(bytes, 41, as.raw(1))), "argument", "not for OpenCL")
  expect_refusal(cl_spirv(bytes, unsigned = "y"), "argument", "`unsigned`", "bounds")
})

test_that("a device without SPIR-V says so", {
  error <- in_child(env = c(with_pocl(), faulty("no_spirv")), {
    caught(cl_spirv(system.file("extdata", "saxpy.spv", package = "ropencl")))
  })
  expect_refusal(stop(error), "device", "does not take SPIR-V")
})

test_that("a module's pointer to arrays has the type of their elements", {
  module <- list(
    op = c("float", "constant", "constant", "array", "array", "pointer", "array", "pointer"),
    operands = list(
      c(1, 32), c(9, 2, 3), c(9, 3, 2), c(4, 1, 2), c(5, 4, 3), c(6, 5, 5), c(7, 99, 2), c(8, 5, 7)
    )
  )
  expect_identical(spirv_type(module, 6)$written, "float[2][3]*")
  expect_identical(spirv_type(module, 8)$written, "void*")
})
