defined <- function(type = "int", ...) {
  cl_kernel(paste("kernel void f(global", type, "*x) { *x = VALUE; }"), ...)(0L)$x
}

test_that("defines keep their exact values", {
  skip_without_fp64()
  for (value in list(pi, -1 / 3, 1e-300, 1e300, 2^53, -7, Inf, -Inf)) {
    expect_identical(defined("double", defines = list(VALUE = value)), value)
  }
  expect_identical(defined(defines = list(VALUE = "1-A+B", A = -2, B = TRUE)), 4L)
  expect_identical(defined(defines = c(VALUE = "sizeof(char[N])", N = "100000")), 100000L)
  expect_identical(defined(defines = list(VALUE = "sizeof(char[N])", N = 1e5)), 100000L)
})

test_that("a define never becomes an option, a format or another line", {
  skip_without_device()
  text <- "\"a -cl-mad-enable -I/ %s%n /* \\\" \""
  kernel <- cl_kernel(
    "kernel void f(global int *x) { *x = sizeof(TEXT); }",
    defines = list(TEXT = text)
  )
  expect_identical(kernel(0L)$x, nchar(text) - 2L)
  expect_false(grepl("mad-enable", cl_info(cl_info(kernel, "program"), "build_options")))
  for (bad in list("1\n#error", "1\r", "1 \\", "1 /*", NA, NULL, 1:2, list(1), 1i, factor("a"))) {
    expect_refusal(defined(defines = list(VALUE = bad)), "argument", "defines$VALUE")
  }
  names <- list(list(1), list("A B" = 1), list("A\n" = 1), list(A = 1, A = 2), "VALUE=1", sum)
  for (bad in names) expect_refusal(defined(defines = bad), "argument", "`defines`")
})

test_that("-D and -I among the options work, with spaces", {
  skip_without_device()
  expect_identical(defined(options = "-D A=2 -DB -cl-mad-enable -DVALUE='A + B'"), 3L)
  expect_identical(defined(options = c("-DSQUARE(x)=x*x", "-DVALUE=SQUARE(3)")), 9L)
  expect_identical(defined(options = c("-D", "VALUE=4", "-cl-std=CL1.2")), 4L)
  folder <- withr::local_tempdir("with space")
  writeLines("kernel void f(global int *x) { *x = 5; }", file.path(folder, "f.h"))
  kernel <- cl_kernel("#include <f.h>", options = paste0("-I \"", folder, "\""))
  expect_identical(kernel(0L)$x, 5L)
})

test_that("unknown options never reach the driver", {
  skip_without_device()
  for (bad in list("stray", "-w stray", "-cl-nonsense", "-D", "-include x", NA, 1)) {
    expect_refusal(defined(options = bad), "argument", "`options`")
  }
  expect_refusal(defined(include = tempfile()), "argument", "`include`")
})
