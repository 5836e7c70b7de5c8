test_that("objects link directly and through a library", {
  skip_without_device()
  square <- cl_compile("typedef short real; int square(int x) { return x * x; }")
  offset <- cl_compile("int offset(void) { return BY; }", defines = list(BY = 100))
  main <- cl_compile("
    typedef int real;
    typedef struct { char unused; real factor; } settings;
    int square(int x);
    int offset(void);
    kernel void f(global real *x, settings s) {
      x[get_global_id(0)] = s.factor * square(x[get_global_id(0)]) + offset();
    }")
  library <- cl_link(list(square, offset), library = TRUE)
  for (program in list(cl_link(square, main, offset), cl_link(main, library))) {
    expect_identical(cl_kernel(program)(1:3, list(unused = 0, factor = 2))$x, c(102L, 108L, 118L))
  }
  expect_output(print(main), "not linked")
  expect_type(cl_info(library), "list")
  expect_refusal(cl_kernel(main), "argument", "cl_link()")
  expect_refusal(cl_link(main, square, library), "argument", "twice")
})

test_that("faults in compiling and linking are build errors", {
  skip_without_device()
  error <- expect_refusal(cl_compile("int f(void) {\n  return nothing;\n}"), "build", "line 2")
  expect_identical(error$routine, "clCompileProgram")
  main <- cl_compile("int g(void); kernel void f(global int *x) { *x = g(); }")
  twins <- lapply(1:2, function(i) cl_compile(paste("int g(void) { return", i, "; }")))
  expect_refusal(cl_link(main, twins), "build", "do not link")
  expect_identical(cl_kernel(cl_link(main, twins[[2]]))(0L)$x, 2L)
  expect_refusal(cl_link(main, cl_program("kernel void h() {}")), "argument", "cl_compile()")
  foreign <- cl_compile("int g(void) { return 1; }", context = cl_context())
  expect_refusal(cl_link(main, foreign), "argument", "another context")
})

test_that("what is declared wrongly, or defined nowhere, is named", {
  skip_without_device()
  link <- function(declaration, use, ...) {
    main <- cl_compile(c(declaration, "kernel void f(global int *x) {", use, "}"))
    cl_link(main, lapply(list(...), cl_compile))
  }
  expect_refusal(link("int g(void);", "*x = g();"), "build", "none defines `g`")
  definition <- "int g(unsigned int a, global int *b) { return a + *b; }"
  expect_refusal(link("int g(float, global int *);", "*x = g(1, x);", definition), "build", "float")
  expect_refusal(link("int g(uint a);", "*x = g(1);", definition), "build", "`int g(uint a)`")
  program <- link(
    "typedef uint count; int g(count, global int b[]); int unused(void);", "*x = g(2, x);",
    definition
  )
  expect_identical(cl_kernel(program)(5L)$x, 7L)
})

test_that("variables link too, except on Oclgrind, which would crash", {
  skip_without_device()
  source <- "extern constant int w[]; kernel void f(global int *x) { *x = w[1]; }"
  if (grepl("Oclgrind", cl_info(cl_device(), "name"))) {
    expect_refusal(cl_compile(source), "device", "`extern`")
  } else {
    expect_refusal(cl_link(cl_compile(source)), "build", "none defines `w`")
    program <- cl_link(cl_compile(source), cl_compile("constant int w[] = {1, 2};"))
    expect_identical(cl_kernel(program)(0L)$x, 2L)
  }
})
