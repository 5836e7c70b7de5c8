test_that("typedefs are resolved", {
  skip_without_device()
  kernel <- cl_kernel(options = "-Werror", "
    typedef float real;
    typedef real number;
    typedef short3 triple;
    typedef global uint *counts;
    enum colour { NONE = -1, RED };
    kernel void f(global number *x, real by, triple t, counts n, enum colour c, local real *l,
                  global const size_t *unused, global int *const fixed) {
      x[0] = x[0] * by + t.z + c;
      n[0] = fixed[0] = 7;
    }")
  run <- function(x, t = 1:3) kernel(x, 0.5, t, cl_output(1), -1, cl_local(1), 0, cl_output(1))
  event <- run(8)
  expect_identical(list(event$x, event$n, event$fixed), list(6, 7, 7L))
  expect_refusal(run(cl_buffer(1L)), "argument", "number *", "type = \"float\"")
  expect_refusal(run(8, c(1, 2, 4e4)), "argument", "`t`", "short3")
})

test_that("macros that rename types do not mislead the probe", {
  skip_without_fp64()
  kernel <- cl_kernel(defines = list(float = "double"), "
    typedef float real;
    kernel void f(global real *x) { x[0] += 1; }")
  expect_identical(kernel(0.1)$x, 1.1)
})

test_that("void * takes any type", {
  skip_without_device()
  kernel <- cl_kernel("kernel void f(global void *x) { ((global uchar *)x)[0] = 9; }")
  expect_identical(kernel(as.raw(1:2), .global = 1)$x, as.raw(c(9, 2)))
  expect_identical(cl_read(kernel(cl_buffer(0L, "char"))$x), 9L)
  expect_refusal(kernel(cl_output(1)), "argument", "`x`")
})

test_that("a type that cannot be passed is refused before the driver sees it", {
  skip_without_device()
  kernel <- cl_kernel("kernel void f(global bool *p) {}")
  expect_refusal(kernel(1:2), "unsupported", "`p`", "bool")
})

test_that("atomic types take their plain type", {
  skip_without_device()
  skip_if_not(startsWith(cl_info(cl_device(), "version"), "OpenCL 3"), "needs OpenCL 3.0")
  kernel <- cl_kernel(options = "-cl-std=CL3.0", "
    kernel void f(volatile global atomic_int *n) { atomic_inc((volatile global int *)n); }")
  expect_identical(kernel(0L, .global = 64)$n, 64L)
})

test_that("a parameter needs no name, where the compiler allows that", {
  value <- in_child(env = with_pocl(), {
    cl_kernel("kernel void f(int, global int *x) { *x = 3; }")(1, 0L)$x
  })
  expect_identical(value, 3L)
})

test_that("a kernel needs no parameters, on NVIDIA's driver too", {
  skip_without_device()
  for (env in list(character(), c(with_pocl(), faulty("nvidia")))) {
    output <- in_child(env = env, output = TRUE, {
      program <- cl_program("
        kernel void hello(void) { printf(\"hello()\\n\"); }
        kernel void twice( ) { hello(); hello(); }
        kernel void one(global int *x) { *x = 1; }")
      cl_wait(cl_kernel(program, "twice")(.global = 1))
      stopifnot(cl_kernel(program, "one")(0L)$x == 1)
    })
    expect_identical(output, "hello()\nhello()\n")
  }
})
