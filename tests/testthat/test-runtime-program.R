test_that("a build error has the log and the user's line", {
  skip_without_device()
  source <- c("kernel void f(global int *x) {", "  int y = N;", "  x[0] = slip;", "}")
  for (defines in list(list(N = 1), list(N = 1, A = 2, B = 3))) {
    error <- expect_refusal(cl_program(source, defines = defines), "build", "line 3", "x[0] = slip")
    expect_match(error$log, "source:3:.*slip")
    expect_identical(
      error[c("line", "code", "status", "routine")],
      list(line = 3L, code = -11L, status = "CL_BUILD_PROGRAM_FAILURE", routine = "clBuildProgram")
    )
  }
})

test_that("a log that counts the assembled text is put in the user's terms", {
  origins <- list(start = c(1, 4, 9), file = c("defines", "a.cl", "b.h"), line = c(0, 0, 9))
  expect_identical(
    locate_log("<kernel>:7:2: error: x\n<kernel>:10:1: note: y", origins),
    "a.cl:3:2: error: x\nb.h:10:1: note: y"
  )
})

test_that("a build that succeeds is silent, even with warnings", {
  skip_without_device()
  printed <- in_child(output = TRUE, {
    source <- c(paste("#warning careful", sample.int(1e9, 1)), "kernel void f(global int *x) {}")
    cat(grepl("careful", cl_info(cl_program(source), "build_log")))
  })
  expect_identical(printed, "TRUE")
})

test_that("the same source, includes and options build once for each context", {
  skip_without_device()
  folder <- withr::local_tempdir()
  source <- c("#include <value.h>", "kernel void f(global int *x) { *x = VALUE; }")
  build <- function(value, ...) {
    writeLines(paste("#define VALUE", value), file.path(folder, "value.h"))
    cl_program(source, include = folder, ...)
  }
  first <- build(1)
  expect_true(identical(build(1), first))
  expect_false(identical(build(1, options = "-w"), first))
  expect_false(identical(build(1, context = cl_context()), first))
  expect_identical(cl_kernel(build(2))(0L)$x, 2L)
  cl_release(first)
  expect_identical(cl_kernel(build(1))(0L)$x, 1L)
})

test_that("bad requests for a program are refused", {
  skip_without_device()
  expect_refusal(cl_program(), "argument", "`source`")
  expect_refusal(cl_program("x", "y"), "argument", "`file`")
  for (bad in list(1, NA_character_, list("a"), "", character(), "kernels/add.cl")) {
    expect_refusal(cl_program(bad), "argument", "`source`")
  }
  for (bad in list(tempfile(), tempdir(), "stdin", "clipboard", NA, c("a", "b"), "")) {
    expect_refusal(cl_program(file = bad), "argument", "`file`")
  }
})
