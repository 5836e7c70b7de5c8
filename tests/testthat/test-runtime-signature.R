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

# How many programs some code builds, in a context of its own.
builds_of <- function(code) {
  context <- local_context()
  code
  length(context_store(context)$programs)
}

test_that("types are probed beside an #include that is no directive, or is never reached", {
  skip_without_device()
  kernel <- cl_kernel(c(
    "// #include", rep("", 100), "#if 0", "#include \"absent.h\"", "#endif",
    "constant char text[] = \"#include <a.h>\";", "typedef float real;",
    "typedef struct { real by; } settings;",
    "kernel void f(global real *x, settings s) { x[0] *= s.by; }"
  ))
  expect_identical(kernel(3, list(by = 2))$x, 6)
})

test_that("one probe serves all types, whichever branches define them", {
  skip_without_device()
  source <- "
    #if KIND == 1
    typedef float real;
    #elif KIND == 2
    typedef struct pair { float re, im; } real;
    #else
    typedef struct { int absent; } real;
    #endif
    typedef real argument;
    typedef uint count;
    typedef short row[2];
    #define PART struct part
    struct part { char tag; argument value; };
    typedef struct {
    #ifdef NEVER
      long unused;
    #endif
      PART parts[2];
    } whole, *whole_pointer;
    kernel void f(global real *x, argument a, whole w, count n, global row *r) {
      x[0] = a;
      x[1] = w.parts[1].value;
      r[0][1] = n;
    }"
  run <- function(kind, a, b) {
    parts <- list(list(tag = 0, value = a), list(tag = 1, value = b))
    kernel <- cl_kernel(source, defines = list(KIND = kind))
    as.list(kernel(cl_output(2), a, list(parts = parts), 7, cl_output(2), .global = 1))
  }
  expect_identical(builds_of(expect_identical(run(1, 1, 2), list(x = c(1, 2), r = c(0L, 7L)))), 2L)
  expect_identical(2L, builds_of(expect_identical(
    run(2, list(re = 1, im = 2), list(re = 3, im = 4))$x, data.frame(re = c(1, 3), im = c(2, 4))
  )))
})

test_that("a type that defeats the probe costs the others nothing", {
  skip_without_device()
  kernel <- cl_kernel("
    struct hidden;
    typedef half small;
    #ifdef NEVER
    typedef struct { int other;
    #else
    typedef struct { int a;
    #endif
      int b; } split;
    kernel void f(global struct hidden *p, global const small *h, split s, global float *out) {
      *out = (p == 0) + vload_half(0, h) + s.a * s.b;
    }")
  expect_identical(kernel(NULL, 0.5, list(a = 2, b = 3), 0)$out, 7.5)
})

test_that("a pointer to arrays takes their elements, and has a work-item for each array", {
  skip_without_device()
  program <- cl_program("
    typedef float real;
    typedef real plane[2][3];
    typedef struct { char tag; int n; } item;
    kernel void rows(global float (*o)[3], constant unsigned int w[][2]) {
      size_t j = get_global_id(0);
      for (int i = 0; i < 3; i++) o[j][i] += w[j][1] * i;
    }
    kernel void planes(global plane (*p)[2], global item (*items)[2], local int2 (*tile)[4]) {
      tile[1][3] = items[1][0].n;
      p[0][1][1][2] = tile[1][3].y;
      items[0][1].n = get_global_size(0);
    }")
  rows <- cl_kernel(program, "rows")
  m <- matrix(as.double(1:6), 3)
  w <- matrix(1:4, 2)
  expected <- m + outer(0:2, w[2, ])
  expect_identical(rows(m, w)$o, expected)
  expect_identical(rows(cl_output(c(3, 2)), w)$o, expected - m)
  expect_identical(cl_read(rows(cl_buffer(m, "float"), w)$o), c(expected))
  expect_identical(cl_collect(rows(cl_array(m, "float"), w)$o), expected)
  expect_refusal(rows(cl_output(2), w), "argument", "`o`", "global float (*)[3]", "multiple of 3")
  expect_refusal(rows(cl_buffer(1:6), w), "argument", "`o`", "`int`")
  planes <- cl_kernel(program, "planes")
  items <- data.frame(tag = 0L, n = 5:8)
  event <- planes(cl_output(12), items, cl_local(8))
  expect_identical(event$p, c(numeric(11), 7))
  expect_identical(event$items$n, c(5L, 1L, 7L, 8L))
  expect_refusal(planes(numeric(6), items, cl_local(8)), "argument", "`p`", "multiple of 12")
  expect_refusal(planes(numeric(12), items[1:3, ], cl_local(8)), "argument", "`items`", "of 2")
  expect_refusal(planes(numeric(12), items, cl_local(2)), "argument", "`tile`", "multiple of 4")
  loaded <- cl_kernel(cl_load_program(cl_save_program(program)), "rows")
  expect_identical(loaded(m, w)$o, expected)
  expect_identical(unserialize(serialize(rows, NULL))(m, w)$o, expected)
})

test_that("each driver's way to write a pointer to arrays is read", {
  parts <- written_parts(c(
    "const __global unsigned int[2][4]*", "float __attribute__((address_space(1))) [3]*",
    "struct s (*)[5]", "__local char[]*", "real*"
  ))
  expect_identical(parts$stem, c("uint", "float", "struct s", "char", "real"))
  expect_identical(parts$row_length, c(8, 3, 5, 1, 1))
})

test_that("a parameter keeps its name where a built-in function has it too", {
  skip_without_device()
  kernel <- cl_kernel("kernel void f(global int *length, int step) { *length = step; }")
  expect_identical(kernel(step = 3, length = 0L)$length, 3L)
})
