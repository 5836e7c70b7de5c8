test_that("arrays and kernels survive saveRDS() and save()", {
  array_types_here()
  path <- withr::local_tempfile()
  m <- matrix(c(0.5, NA, NaN, 4), 2, dimnames = list(c("a", "b"), NULL))
  lazy <- cl_array(m, "float") * 2
  flags <- cl_array(c(x = TRUE, y = NA))
  add <- add_kernel(context = cl_context())
  saveRDS(list(lazy, flags, add), path)
  back <- readRDS(path)
  expect_same(cl_collect(back[[2]]), c(x = TRUE, y = NA))
  expect_identical(cl_type(back[[1]]), "float")
  expect_like_r(back[[1]] + lazy, m * 4)
  expect_output(print(back[[3]]), "first use")
  expect_identical(back[[3]](1:2, cl_array(3:4), cl_output(2))$out, c(4L, 6L))
  save(back, file = path)
  load(path)
  expect_identical(cl_collect(!back[[2]]), c(x = FALSE, y = NA))
  expect_identical(back[[3]](1L, 1L, 0L)$out, 2L)
})

test_that("a saved kernel carries its own source, and no other", {
  skip_without_device()
  local_context()
  cl_program("kernel void private_business(global int *x) {}")
  text <- rawToChar(serialize(add_kernel(), NULL, ascii = TRUE))
  expect_false(grepl("private_business", text))
  helper <- cl_compile("int seven(void) { return 7; }")
  linked <- cl_link(
    helper, cl_compile("int seven(void); kernel void f(global int *x) { *x = seven(); }")
  )
  for (program in list(linked, cl_load_program(cl_save_program(linked)))) {
    back <- unserialize(serialize(cl_kernel(program), NULL))
    expect_identical(with_cl(cl_context(), back(0L)$x), 7L)
  }
})

test_that("format 1 is read, and needs no device until it is used", {
  saved <- readRDS(test_path("fixtures", "arrays-1.rds"))
  expect_same(lapply(saved[1:4], cl_collect), list(
    double = matrix(c(pi, NA, NaN, -Inf), 2, dimnames = list(c("a", "b"), NULL)),
    float = c(x = 0.5, y = NA), integer = array(1:8, c(2, 2, 2)), logical = c(TRUE, NA, FALSE)
  ))
  array_types_here()
  expect_identical(vapply(saved[2:4], cl_type, "", USE.NAMES = FALSE), names(saved)[2:4])
  expect_identical(cl_collect(saved$kernel(saved$integer)$x), array(1:8, c(2, 2, 2)) + 10L)
})

test_that("an array of format 1 is still one to R's functions, and cl_array() makes it a vector", {
  array_types_here()
  old <- readRDS(test_path("fixtures", "arrays-1.rds"))$integer
  values <- array(1:8, c(2, 2, 2))
  uses <- list(
    length, dim, is.array, is.numeric, as.list, function(x) x[2, , ], function(x) -x * 2L, is.na,
    function(x) x == "1", function(x) c(0L, cl_array(x)), function(x) c(0L, cl_compute(x)),
    function(x) unserialize(serialize(x, NULL)), function(x) `dim<-`(x, NULL), function(x) x[[3]]
  )
  for (use in uses) expect_identical(cl_collect(use(old)), use(values))
  expect_output(print(old), "integer[2 x 2 x 2]", fixed = TRUE)
})

test_that("a factorisation and scaled data of format 1 are read", {
  skip_without_fp64()
  saved <- readRDS(test_path("fixtures", "algebra-1.rds"))
  m <- cbind(a = c(2, 1, 4), b = c(1, 3, 3))
  expect_like_r(qr.coef(saved$qr, 1:3), qr.coef(qr(m), 1:3), 1e-13)
  expect_equal(cl_collect(saved$qr), qr(m))
  expect_equal(cl_collect(saved$scaled), scale(m))
})

test_that("format 2 is read as vectors, and needs no device until it is used", {
  saved <- readRDS(test_path("fixtures", "arrays-2.rds"))
  expect_same(lapply(saved, cl_collect), list(
    double = matrix(c(pi, NA, NaN, -Inf), 2, dimnames = list(c("a", "b"), NULL)),
    float = c(x = 0.5, y = NA), integer = structure(1:100, unit = "cm"),
    logical = c(TRUE, NA, FALSE)
  ))
  expect_identical(c(0L, saved$integer), 0:100)
  array_types_here()
  expect_identical(vapply(saved[2:4], cl_type, "", USE.NAMES = FALSE), names(saved)[2:4])
  expect_identical(sum(saved$integer), 5050L)
})

test_that("version 2 keeps an array's values, and what has lost the class is saved as R's own", {
  array_types_here()
  x <- cl_array(c(a = 1L, b = 2L))
  expect_identical(cl_collect(unserialize(serialize(x, NULL, version = 2)) + x), c(a = 2L, b = 4L))
  expect_false(grepl("ropencl", rawToChar(serialize(unclass(x), NULL, ascii = TRUE))))
})

test_that("what was lost, or is from a newer version, is a clear error", {
  array_types_here()
  lost <- unserialize(serialize(add_kernel(), NULL, version = 2))
  expect_refusal(lost(1L, 1L, 1L), "state", "version = 2")
  uses <- list(function(x) x + 1L, function(x) c(0L, x), function(kernel) kernel(1L, 1L, 1L))
  for (i in 1:3) {
    original <- if (i < 3) cl_array(1:3) else add_kernel()
    # The format is the first member of the state: an integer vector of one number.
    text <- rawToChar(serialize(original, NULL, ascii = TRUE))
    newer <- sub("((keepsake|integer_array).*?\n531\n[34]\n13\n1\n)[12]\n", "\\199\n", text)
    expect_refusal(uses[[i]](unserialize(charToRaw(newer))), "state", "newer ropencl")
  }
  context <- cl_context()
  gone <- cl_array(1:3, context = context)
  cl_release(context)
  expect_warning(bytes <- serialize(list(gone, "kept"), NULL), "without its values")
  expect_identical(unserialize(bytes)[[2]], "kept")
  expect_refusal(cl_collect(unserialize(bytes)[[1]]), "state", "no values")
})
