test_that("files give the same result however they were saved", {
  skip_without_device()
  skip_if_not(l10n_info()[["UTF-8"]], "needs a UTF-8 locale")
  folder <- file.path(withr::local_tempdir(), "mes \u00e9tudes 100%s")
  dir.create(folder)
  texts <- list(
    "noyau \u00e0.cl" = c(
      "// caf\u00e9", "#include \"d\u00e9j\u00e0 vu.h\"", "kernel void f(global int *x) {",
      "  x[0] = TWICE(START) + __LINE__; // \u00fc", "}"
    ),
    "d\u00e9j\u00e0 vu.h" = c("#define TWICE(x) \\", "  (2 * (x)) // \u00df")
  )
  forms <- expand.grid(
    encoding = c("UTF-8", "latin1", "UTF-16LE", "UTF-16BE"), bom = c(FALSE, TRUE),
    ending = c("\n", "\r\n", "\r"), last = c(FALSE, TRUE), stringsAsFactors = FALSE
  )
  forms <- forms[!(forms$encoding == "latin1" & forms$bom), ]
  for (form in split(forms, seq_len(nrow(forms)))) {
    for (name in names(texts)) {
      text <- paste(texts[[name]], collapse = form$ending)
      text <- paste0(if (form$bom) "\ufeff", text, if (form$last) form$ending)
      writeBin(iconv(text, "UTF-8", form$encoding, toRaw = TRUE)[[1]], file.path(folder, name))
    }
    kernel <- cl_kernel(file = file.path(folder, names(texts)[[1]]), defines = list(START = 10))
    expect_identical(kernel(0L)$x, 24L, info = toString(form))
  }
})

test_that("paths with accents work in the C locale", {
  skip_without_device()
  skip_unless_linux()
  value <- in_child(env = c(LC_ALL = "C"), {
    accent <- rawToChar(as.raw(c(0xc3, 0xa9)))
    folder <- file.path(tempdir(), accent)
    dir.create(folder)
    writeLines("#define V 5", file.path(folder, paste0(accent, ".h")))
    source <- c(paste0("#include \"", accent, ".h\""), "kernel void f(global int *x) { *x = V; }")
    writeLines(source, path <- file.path(folder, paste0(accent, ".cl")))
    cl_kernel(file = path)(0L)$x
  })
  expect_identical(value, 5L)
})

test_that("strings are cleaned as files are", {
  skip_without_device()
  source <- c(
    "\ufeff// a\r// b", "// caf\xe9", "kernel void f(global int *x) { *x = __LINE__; }\x1a"
  )
  expect_identical(cl_kernel(source, defines = list(A = 1))(0L)$x, 4L)
})

test_that("source past 64 MB, and what is no text, is refused", {
  skip_without_device()
  path <- withr::local_tempfile()
  writeBin(raw(64 * 2^20 + 1), path)
  expect_refusal(cl_program(file = path), "argument", "`file`", "64 MB")
  expect_refusal(cl_program(sprintf("#include \"%s\"", path)), "argument", "64 MB")
  expect_refusal(cl_program(rep(strrep(" ", 2^20), 65)), "argument", "`source`", "64 MB")
  writeBin(as.raw(c(0x7f, 0x45, 0x4c, 0x46, 0, 1, 2, 3)), path)
  expect_refusal(cl_program(file = path), "argument", "not a text file")
  writeBin(raw(), path)
  expect_refusal(cl_program(file = path), "argument", "no text")
})
