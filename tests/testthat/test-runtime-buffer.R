test_that("each R type has its default, and comes back as it went", {
  skip_without_fp64()
  cases <- list(
    double = c(-1.5, NA, NaN, Inf, 5e-324), int = c(1L, NA, -.Machine$integer.max),
    uchar = as.raw(c(0, 255)), double2 = c(1 + 2i, NA)
  )
  for (type in names(cases)) {
    buffer <- cl_buffer(cases[[type]])
    expect_identical(cl_info(buffer, "element_type"), type)
    expect_identical(length(buffer), length(cases[[type]]))
    expect_same(as.vector(buffer), cases[[type]])
  }
  expect_identical(cl_read(cl_buffer(c(TRUE, NA, FALSE))), c(1L, NA, 0L))
  expect_identical(cl_read(cl_buffer(matrix(1:4, 2), "integer")), 1:4)
  expect_identical(cl_read(cl_buffer(1i, "float2")), 1i)
  expect_identical(as.double(cl_buffer(1:2)), c(1, 2))
})

whole_ranges <- list(
  char = c(-128, 127), uchar = c(0, 255), short = c(-32768, 32767), ushort = c(0, 65535),
  int = c(-2147483647, 2147483647), uint = c(0, 4294967295), long = c(-2^53, 2^53),
  ulong = c(0, 2^53)
)

test_that("whole types hold their whole range, and nothing else", {
  skip_without_device()
  for (type in names(whole_ranges)) {
    range <- whole_ranges[[type]]
    mode <- if (type %in% c("uint", "long", "ulong")) "double" else "integer"
    expect_identical(cl_read(cl_buffer(range, type)), as.vector(range, mode))
    outside <- switch(type, long = c(-2^64, 2^63), ulong = c(-1, 2^64), range + c(-1, 1))
    for (bad in c(outside, 2.5, NaN, Inf, if (type != "int") NA)) {
      expect_refusal(cl_buffer(c(1, 1, bad), type), "argument", "`x`", "position 3", type)
    }
  }
  expect_identical(cl_read(cl_buffer(c(1, NA), "int")), c(1L, NA))
  expect_refusal(cl_buffer(NA, "uchar"), "argument", "NA at position 1")
  expect_refusal(cl_buffer(1 + 2^-52, "int"), "argument", "1.0000000000000002")
})

test_that("a kernel sees every type and width as R meant it", {
  skip_without_fp64()
  scalars <- c(names(whole_ranges), "float", "double")
  widths <- c(1, 2, 3, 4, 8, 16)
  cases <- expand.grid(scalar = scalars, width = widths, stringsAsFactors = FALSE)
  cases$type <- paste0(cases$scalar, ifelse(cases$width == 1, "", cases$width))
  program <- cl_program(paste0(
    "kernel void f_", cases$type, "(global ", cases$type, " *x, ", cases$type, " y) ",
    "{ x[get_global_id(0)] += y; }"
  ))
  withr::local_seed(1)
  for (i in seq_len(nrow(cases))) {
    x <- sample(50, 5 * cases$width[[i]], replace = TRUE)
    y <- seq_len(cases$width[[i]])
    buffer <- cl_buffer(x, cases$type[[i]])
    expect_identical(length(buffer), 5L)
    cl_kernel(program, paste0("f_", cases$type[[i]]))(buffer, y)
    expect_identical(as.integer(buffer), x + y, info = cases$type[[i]])
  }
})

test_that("float rounds as R's own writeBin() does, and keeps NA apart from NaN", {
  skip_without_device()
  withr::local_seed(2)
  x <- c(rnorm(1000) * 10^runif(1000, -50, 37), 3.4028235e38, -Inf)
  rounded <- readBin(writeBin(x, raw(), size = 4), "double", length(x), size = 4)
  expect_identical(cl_read(cl_buffer(x, "float")), rounded)
  for (type in c("float", "half")) {
    expect_same(cl_read(cl_buffer(c(NA, NaN, Inf, -Inf), type)), c(NA, NaN, Inf, -Inf))
    expect_same(cl_read(cl_buffer(c(NA, 1L), type)), c(NA, 1))
    expect_refusal(cl_buffer(c(0, 1e39), type), "argument", "position 2")
  }
})

test_that("half agrees with the device's own conversions", {
  skip_without_device()
  program <- cl_program("
    kernel void store(global const float *x, global half *out) {
      vstore_half_rte(x[get_global_id(0)], get_global_id(0), out);
    }
    kernel void load(global const half *x, global float *out) {
      out[get_global_id(0)] = vload_half(get_global_id(0), x);
    }")
  withr::local_seed(3)
  ties <- c(2049, 2051, 2^-25, 3 * 2^-25, 2^-14 - 2^-25, 65519)
  x <- cl_read(cl_buffer(c(ties, runif(4090, -1, 1) * 2^runif(4090, -26, 15)), "float"))
  rounded <- cl_read(cl_buffer(x, "half"))
  expect_identical(rounded[1:6], c(2048, 2052, 0, 2^-23, 2^-14, 65504))
  expect_identical(cl_kernel(program, "store")(x, cl_output(4096))$out, rounded)
  expect_identical(cl_kernel(program, "load")(x, cl_output(4096))$out, rounded)
  expect_identical(cl_read(cl_buffer(1:6, "half3")), as.double(1:6))
  expect_refusal(cl_buffer(65520, "half"), "argument", "65504")
})

test_that("integer64 keeps all its bits", {
  skip_without_fp64()
  skip_if_not_installed("bit64")
  x <- bit64::as.integer64(c("9007199254740993", "-9223372036854775807", NA))
  buffer <- cl_buffer(x)
  expect_identical(as.character(cl_read(buffer)), as.character(x))
  expect_refusal(cl_read(buffer, as = "double"), "argument", "9007199254740993 at position 1")
  expect_refusal(cl_buffer(x, "double"), "argument", "position 1")
  expect_refusal(cl_buffer(x, "ulong"), "argument", "position 2")
  expect_same(cl_read(cl_buffer(x, "float")), c(2^53, -2^63, NA))
  expect_identical(cl_read(cl_buffer(bit64::as.integer64(c(7, NA)), "int")), c(7L, NA))
  large <- cl_buffer(c(1, 2^60), "long")
  expect_refusal(cl_read(large, 2), "argument", "position 2", "integer64")
  expect_identical(as.character(cl_read(large, 2, as = "integer64")), "1152921504606846976")
})

test_that("a buffer can be read as another R type", {
  skip_without_device()
  buffer <- cl_buffer(c(0, 2, NA, 0.5), "float2")
  expect_identical(cl_read(buffer, as = "logical"), c(FALSE, TRUE, NA, TRUE))
  expect_identical(cl_read(buffer, n = 1, as = "raw"), writeBin(c(0, 2), raw(), size = 4))
  expect_identical(cl_read(buffer, n = 1, as = "complex"), 2i)
  expect_refusal(cl_read(buffer, as = "integer"), "argument", "0.5 at position 2")
  expect_refusal(cl_read(cl_buffer(1L), as = "complex"), "argument", "`as`")
})

test_that("new buffers are zero, even in a reused block", {
  skip_without_device()
  steps <- steps_for(0.02)
  for (n in c(1, 7, 1e5 + 1, 3e6)) {
    cl_release(cl_buffer(rep(-1L, n)))
    expect_same(cl_read(cl_buffer(length = n, type = "int")), integer(n))
    dirty <- cl_buffer(rep(-1L, n))
    slow_kernel()(dirty, steps, .global = 1)
    cl_release(dirty)
    expect_same(cl_read(cl_buffer(length = n, type = "int")), integer(n))
  }
})

test_that("empty data never reaches the driver", {
  skip_without_device()
  for (empty in list(cl_buffer(integer()), cl_buffer(length = 0, type = "int"))) {
    expect_identical(length(empty), 0L)
    cl_copy(cl_fill(cl_write(empty, integer()), 1), cl_buffer(empty))
    expect_identical(cl_read(empty), integer())
    expect_identical(add_kernel()(empty, integer(), cl_output(0))$out, integer())
  }
})

test_that("a buffer is a copy of its data", {
  skip_without_device()
  x <- c(1L, 2L)
  buffer <- cl_buffer(x)
  copy <- cl_buffer(buffer)
  cl_fill(buffer, 0)
  expect_identical(list(x, cl_read(copy)), list(1:2, 1:2))
})

test_that("bad requests for a buffer name their argument", {
  skip_without_device()
  for (bad in list("a", list(1), factor("a"), Sys.Date(), mtcars, sum, quote(x), cl_device())) {
    expect_refusal(cl_buffer(bad), "argument", "`x`")
  }
  for (bad in list(-1, 1.5, NA, NaN, Inf, "3", 1:2, TRUE, factor(3))) {
    expect_refusal(cl_buffer(length = bad), "argument", "`length`")
  }
  for (bad in list("float5", "Float", "int1", "", NA, 1, c("int", "int"), "%s%n")) {
    expect_refusal(cl_buffer(1, bad), "argument", "`type`")
  }
  expect_refusal(cl_buffer(), "argument", "`length`")
  expect_refusal(cl_buffer(1:3, length = 4), "argument", "`length`")
  expect_refusal(cl_buffer(1:5, "int4"), "argument", "takes 4 values")
  expect_refusal(cl_buffer(1i, "float"), "argument", "complex")
  expect_refusal(cl_buffer(1L, access = "read"), "argument", "`access`")
})

test_that("without fp64, doubles become float with one warning", {
  skip_without_device()
  seen <- in_child(env = faulty("no_fp64"), {
    warnings <- character()
    buffers <- withCallingHandlers(
      list(cl_buffer(0.5), cl_buffer(1i), cl_buffer(length = 1)),
      warning = function(warning) {
        warnings <<- c(warnings, conditionMessage(warning))
        invokeRestart("muffleWarning")
      }
    )
    list(
      types = vapply(buffers, cl_info, "", "element_type"), warnings = warnings,
      error = caught(cl_buffer(1, "double"))
    )
  })
  expect_identical(seen$types, c("float", "float2", "float"))
  expect_length(seen$warnings, 1)
  expect_refusal(stop(seen$error), "device", "fp64")
})

test_that("a sub-buffer is a window on its buffer, for transfers and kernels alike", {
  skip_without_device()
  step <- cl_info(cl_device(), "mem_base_addr_align") / 32
  x <- seq_len(4 * step + 20000)
  whole <- cl_buffer(x)
  part <- cl_sub_buffer(whole, step + 1)
  inner <- cl_sub_buffer(part, step + 1, 5)
  expect_identical(cl_read(part), x[-seq_len(step)])
  expect_identical(cl_read(inner, 2), x[2 * step + 2:5])
  add_kernel()(inner, 1:5, inner, .queue = cl_queue())
  x[2 * step + 1:5] <- x[2 * step + 1:5] + 1:5
  cl_fill(cl_write(part, -(1:19000), start = 2 * step), 7, n = 2)
  x[3 * step + 0:18999] <- -(1:19000)
  x[step + 1:2] <- 7L
  expect_identical(cl_read(whole), x)
  cl_copy(whole, part, n = 3 * step)
  x[step + seq_len(3 * step)] <- x[seq_len(3 * step)]
  expect_identical(cl_read(whole), x)
  expect_identical(cl_read_async(inner)$values, x[2 * step + 1:5])
  expect_identical(cl_read_rect(inner, 2, 3, 5), x[2 * step + 3:4])
  expect_identical(cl_info(inner, "offset"), 8 * step)
  expect_true(identical(cl_info(inner, "associated_memobject"), part))
  expect_identical(cl_read(cl_sub_buffer(whole, 2, 0)), integer())
  expect_refusal(cl_sub_buffer(whole, step + 2), "argument", "`start`", paste("such as", step + 1))
  expect_refusal(cl_sub_buffer(inner, n = 6), "argument", "`n`")
})

test_that("a sub-buffer keeps its memory from the pool, and counts none of its own", {
  skip_without_device()
  local_context()
  whole <- cl_buffer(1:1000)
  part <- cl_sub_buffer(whole, n = 3)
  expect_identical(cl_memory()$in_use, 4000)
  cl_release(whole)
  other <- cl_buffer(length = 1000, type = "int")
  expect_identical(cl_read(part), 1:3)
  cl_release(part)
  expect_identical(cl_memory()$in_use, 4000)
})

test_that("any buffer reads as its bytes, by every route", {
  skip_without_device()
  for (n in c(6, 30000)) {
    x <- seq_len(n) / 4
    bytes <- writeBin(x, raw(), size = 4)
    buffer <- cl_buffer(x, "float2")
    for (route in c("mapped", "staged")) {
      withr::local_options(ropencl.transfer = route)
      expect_identical(cl_read(buffer, as = "raw"), bytes)
      expect_identical(cl_read(buffer, 2, as = "raw"), bytes[-(1:8)])
    }
    expect_identical(cl_read_async(buffer, 2, 2, as = "raw")$values, bytes[9:24])
  }
  padded <- writeBin(c(1:3, 0L, 4:6, 0L), raw(), size = 2)
  expect_identical(cl_read(cl_buffer(1:6, "short3"), as = "raw"), padded)
  expect_identical(cl_read(cl_buffer(as.raw(1:6), "uchar3")), as.raw(1:6))
  expect_identical(cl_read(cl_buffer(c(-1, 1), "char"), as = "raw"), as.raw(c(255, 1)))
  expect_identical(cl_read(cl_buffer(integer()), as = "raw"), raw())
  m <- matrix(1:12, 3)
  block <- cl_read_rect(cl_buffer(m), c(2, 2), c(2, 3), dim(m), as = "raw")
  expect_identical(block, array(writeBin(c(m[2:3, 3:4]), raw()), c(4, 2, 2)))
})

test_that("all 64 bits go in and out as bytes, and errors say so", {
  skip_without_device()
  bytes <- as.raw(c(1, rep(0, 6), 128))
  buffer <- cl_sub_buffer(cl_buffer(bytes), type = "ulong")
  expect_identical(cl_read(buffer, as = "raw"), bytes)
  expect_refusal(cl_read(buffer), "argument", "9223372036854775809", "as = \"raw\"")
  filled <- cl_fill(cl_buffer(length = 2, type = "ulong"), bytes)
  expect_identical(cl_read(filled, as = "raw"), rep(bytes, 2))
  expect_identical(cl_read(cl_fill(filled, as.raw(7))), c(7, 7))
  expect_identical(cl_read(cl_buffer(bytes, "ulong")), as.double(bytes))
  expect_refusal(cl_read(cl_buffer(-2^63, "long")), "argument", "as = \"raw\"")
  skip_if_not_installed("bit64")
  expect_refusal(cl_read(buffer, as = "integer64"), "argument", "as = \"raw\"")
  expect_refusal(cl_buffer(bit64::as.integer64(-1), "ulong"), "argument", "raw bytes")
})

test_that("the lowest int is a number wherever R can hold it", {
  skip_without_device()
  buffer <- cl_fill(cl_buffer(1:6, "int3"), -2^31, n = 1)
  expect_same(cl_read(buffer), c(NA, NA, NA, 4:6))
  expect_same(cl_read(buffer, as = "double"), c(rep(-2^31, 3), 4:6))
  expect_same(cl_read_async(buffer, n = 1, as = "double")$values, rep(-2^31, 3))
  expect_same(as.double(buffer), c(NA, NA, NA, 4, 5, 6))
  expect_refusal(cl_buffer(-2^31, "int"), "argument", "Give NA")
  skip_if_not_installed("bit64")
  expect_identical(as.character(cl_read(buffer, as = "integer64"))[[1]], "-2147483648")
})

test_that("a sub-buffer shows the same bytes as another type", {
  skip_without_device()
  step <- cl_info(cl_device(), "mem_base_addr_align") / 32
  x <- as.double(seq_len(4 * step))
  whole <- cl_buffer(x, "float")
  quads <- cl_sub_buffer(whole, type = "float4")
  expect_equal(length(quads), step)
  expect_refusal(add_kernel("float4")(whole, quads, quads), "argument", "cl_sub_buffer()")
  add_kernel("float4")(quads, x, quads)
  x <- 2 * x
  expect_identical(cl_read(whole), x)
  bytes <- cl_sub_buffer(quads, step / 4 + 1, type = "uchar")
  words <- cl_sub_buffer(bytes, 4 * step + 1, 16, "int")
  bits <- function(at) readBin(writeBin(x[at], raw(), size = 4), "integer", length(at))
  expect_identical(cl_read(words), bits(2 * step + 1:4))
  expect_identical(cl_read_async(words, 2)$values, bits(2 * step + 2:4))
  expect_identical(cl_read_rect(words, c(1, 2), c(2, 1), c(2, 2)), t(bits(2 * step + c(2, 4))))
  expect_identical(cl_read(words, 4, as = "raw"), writeBin(bits(2 * step + 4), raw()))
  cl_copy(cl_fill(cl_write(words, bits(1), 2), 0, n = 1), words, to_start = 3, n = 2)
  x[2 * step + 1:4] <- c(0, x[[1]])
  expect_identical(cl_read(whole), x)
  pairs <- cl_buffer(c(1 + 2i, 3 + 4i), "float2")
  expect_identical(cl_read(cl_sub_buffer(pairs, type = "float3")), c(1, 2, 3))
  expect_identical(cl_read(cl_sub_buffer(whole, 2, 0, "short")), integer())
  expect_refusal(cl_sub_buffer(whole, n = 3, type = "float2"), "argument", "8 bytes", "has 12")
  expect_refusal(cl_sub_buffer(whole, 2, 4, "float4"), "argument", "`start`")
  expect_refusal(cl_sub_buffer(whole, type = "float5"), "argument", "`type`")
})
