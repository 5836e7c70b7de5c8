# Writes the files, and gives the value of VALUE in a kernel that follows `main`.
value_of <- function(main, ..., frame = parent.frame()) {
  folder <- withr::local_tempdir(.local_envir = frame)
  files <- list(main.cl = c(main, "kernel void f(global int *x) { *x = VALUE; }"), ...)
  for (name in names(files)) {
    dir.create(dirname(file.path(folder, name)), showWarnings = FALSE)
    writeLines(files[[name]], file.path(folder, name))
  }
  cl_kernel(file = file.path(folder, "main.cl"), include = folder)(0L)$x
}

test_that("a file's neighbours come before the include folders", {
  skip_without_device()
  expect_identical(1L, value_of(
    " #  include \"sub\\a.h\" // comment",
    "sub/a.h" = "#include \"b.h\"", "sub/b.h" = "#include <c.h>", b.h = "#error wrong file",
    c.h = "#define VALUE 1"
  ))
})

test_that("includes that the compiler never reaches do no harm", {
  skip_without_device()
  expect_identical(12L, value_of(a.h = c("", "", "", "#error reached"), c(
    "/*", "#include \"a.h\"", "*/", "// #include \"a.h\"", "#ifdef NEVER", "#include \"absent.h\"",
    "#include \"a.h\"", "#include MACRO", "#else", "constant char text[] = \"/*\";", "#endif",
    "enum { VALUE = __LINE__ };"
  )))
})

test_that("comments may run into and out of an include", {
  skip_without_device()
  expect_identical(4L, value_of(a.h = "#define A 0", c(
    "/* one", "two */ #include \"a.h\" /* three", "four */", "enum { VALUE = A + __LINE__ };"
  )))
})

test_that("guards and #pragma once hold, in cycles and after a skipped branch", {
  skip_without_device()
  expect_identical(3L, value_of(
    c("#if 0", "#include \"b.h\"", "#endif", rep(c("#include \"a.h\"", "#include \"b.h\""), 2)),
    a.h = c("#ifndef A_H", "#define A_H", "enum { A = 1 };", "#include \"b.h\"", "#endif"),
    b.h = c("#pragma once", "#include \"a.h\"", "enum { VALUE = A + 2 };")
  ))
})

test_that("a file without a guard is included each time", {
  skip_without_device()
  main <- c("enum { VALUE = 0", rep("#include \"one.h\"", 3), "};")
  expect_identical(value_of(main, one.h = "+ 1"), 3L)
})

test_that("a dense web of guarded headers stays small", {
  skip_without_device()
  headers <- lapply(1:30, function(i) {
    c(
      sprintf("#ifndef H%d\n#define H%d", i, i), sprintf("#include \"%d.h\"", seq_len(i - 1)),
      sprintf("enum { V%d = %d };\n#endif", i, i)
    )
  })
  names(headers) <- paste0(1:30, ".h")
  main <- c("#include \"30.h\"", "#define VALUE V1 + V30")
  expect_identical(do.call(value_of, c(list(main), headers)), 31L)
})

test_that("errors name the file and line that they are in", {
  skip_without_device()
  error <- expect_refusal(value_of("#include \"a.h\"", a.h = c("", "int slip(;")), "build")
  expect_identical(error[c("file", "line")], list(file = "a.h", line = 2L))
  error <- expect_refusal(value_of(c("#include \"a.h\"", "int f(;"), a.h = rep("", 9)), "build")
  expect_identical(error[c("file", "line")], list(file = "main.cl", line = 2L))
  expect_refusal(value_of(c("", "#include \"absent.h\"")), "build", "absent.h", "line 2")
  expect_refusal(value_of("#include \"a.h\"", a.h = "#include \"a.h\""), "build", "includes itself")
})

test_that("__has_include sees what #include would", {
  skip_without_device()
  expect_identical(7L, value_of(a.h = "#define VALUE 7", c(
    "#if __has_include(\"a.h\") && \\", "  !__has_include(<absent.h>)",
    "/* #include \"absent.h\" */ #include \"a.h\"", "#else", "#define VALUE 1", "#endif"
  )))
})

test_that("line numbers survive comments and backslashes around includes", {
  skip_without_device()
  expect_identical(6L, value_of(a.h = "#define A 0 // C:\\folder\\", c(
    "#ifdef NEVER", "#include \"a.h\"", "#endif /* NEVER */", "#include \\", "\"a.h\"",
    "enum { VALUE = A + __LINE__ };"
  )))
  expect_identical(4L, value_of(a.h = c("", ""), c(
    "#ifdef NEVER", "#include \"a.h\"", "#endif /* NEVER */", "enum { VALUE = __LINE__ };"
  )))
})
