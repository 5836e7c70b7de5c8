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

test_that("the name of an included file may come from macros", {
  skip_without_device()
  expect_identical(111L, value_of(
    c(
      "#define QUOTE(x) #x", "#define TEXT(x) QUOTE(x)", "#define KIND wide",
      "#if __OPENCL_VERSION__ < 100", "#undef KIND", "#endif", "#include TEXT(sub/KIND.h)",
      "#if IS_ON(1)", "#include /* set by the last one */ \\", "  NEXT", "#endif",
      "#undef NEXT", "#define NEXT \"c.h\"", "#include NEXT", "#define VALUE A + B + C"
    ),
    "sub/wide.h" = c("#define IS_ON(x) x", "#define NEXT <b.h>", "#define A 1"),
    b.h = "#define B 10", c.h = "#define C 100"
  ))
  expect_refusal(value_of(c("", "#include NAME")), "build", "line 2", "a macro that gives one")
  expect_refusal(value_of(c("#define H <gone.h>", "#include H")), "build", "line 2", "gone.h")
  expect_refusal(value_of(c("#if 1 +", "#include H", "#endif")), "build", "line 1")
})

test_that("__has_include takes a macro too", {
  skip_without_device()
  expect_identical(2L, value_of(a.h = "", c(
    "#define GONE <gone.h>", "#define HERE \"a.h\"", "#if __has_include(GONE)", "#define VALUE 1",
    "#elif __has_include(HERE)", "#define VALUE 2", "#endif"
  )))
})

test_that("a file may include itself, as often as its conditions say", {
  skip_without_device()
  expect_identical(211L, value_of(c("enum { VALUE = 0", "#include \"a.h\"", "};"), a.h = c(
    "#ifndef PASS", "#define PASS 1", "+ 1", "#include \"a.h\"", "#elif PASS == 1", "#undef PASS",
    "#define PASS 2", "+ 10", "#include \"a.h\"", "#include \"a.h\"", "#else", "+ 100", "#endif"
  )))
  expect_identical(150L, value_of(
    c("enum { VALUE = 0", "#include \"sub/a.h\"", "};"),
    "sub/a.h" = c("+ 1", "#if __INCLUDE_LEVEL__ < 150", "#include __FILE__", "#endif")
  ))
})

test_that("a cycle without end is refused, even where it doubles at each step", {
  skip_without_device()
  twice <- c("#ifndef NEVER", rep("#include \"a.h\"", 2), "#endif")
  expect_refusal(value_of("#include \"a.h\"", a.h = twice), "build", "a.h includes itself")
})

test_that("a guard holds only while its macro does", {
  skip_without_device()
  guarded <- function(...) c("#if !defined(A_H)", "#define A_H", ..., "#endif")
  once <- "#include \"a.h\""
  main <- c("enum { VALUE = 0", once, once, "#undef A_H", once, "};")
  expect_identical(value_of(main, a.h = guarded("+ 1")), 2L)
  expect_identical(5L, value_of(
    c("#define A_H", once, "#include \"b.h\""),
    a.h = guarded("#include \"b.h\""), b.h = c("#pragma once", "#define VALUE 5")
  ))
  expect_identical(2L, value_of(
    c("enum { VALUE = 0", once, once, "};"),
    a.h = c("#ifdef NEVER", "#pragma once", "#endif", "+ 1")
  ))
})

test_that("only a directive includes, and only a file that is reached must be text", {
  skip_without_device()
  binary <- withr::local_tempfile()
  writeBin(as.raw(c(0x7f, 0x45, 0x4c, 0x46, 0, 1, 2, 3)), binary)
  expect_identical(3L, value_of(a.h = "#error reached", b.h = "#define VALUE 3", c(
    "constant char text[] = \"\\", "#include <a.h>\";", "// a backslash \\", "#include \"a.h\"",
    "#if 0", "it's not /* a comment", sprintf("#include \"%s\"", binary), "#endif",
    "# /* between */ include \"b.h\""
  )))
  expect_refusal(value_of(sprintf("#include \"%s\"", binary)), "argument", "not a text file")
})
