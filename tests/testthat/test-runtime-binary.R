scaling_program <- function() {
  cl_program("
    typedef float real;
    typedef struct { char unused; real by; } settings;
    kernel void scale(global real *x, settings s) { x[get_global_id(0)] *= s.by; }
    kernel void one(global int *x) { *x = 1; }")
}

test_that("a saved program runs in another process, with its arguments checked", {
  skip_without_device()
  path <- withr::local_tempfile(pattern = "a b")
  writeLines("older", path)
  cl_save_program(scaling_program(), path)
  seen <- in_child(env = c(SAVED = path), {
    scale <- cl_kernel(cl_load_program(Sys.getenv("SAVED")), "scale")
    settings <- list(unused = 0, by = 3)
    list(scale(1:2, settings)$x, caught(scale(cl_buffer(1L), settings)))
  })
  expect_identical(seen[[1]], c(3, 6))
  expect_refusal(stop(seen[[2]]), "argument", "`x`", "float")
  again <- cl_load_program(cl_save_program(cl_load_program(path)), cl_context())
  expect_identical(cl_kernel(again, "one")(0L)$x, 1L)
  expect_refusal(cl_save_program(again, file.path(path, "x")), "argument", "Cannot write")
  expect_refusal(cl_save_program(cl_compile("int f(void);")), "argument", "cl_link()")
})

test_that("a damaged program is refused, wherever the damage is", {
  skip_without_device()
  withr::local_seed(5)
  bytes <- cl_save_program(scaling_program())
  for (at in c(1, 17, 49, 52, sample(length(bytes), 20), length(bytes))) {
    expect_refusal(cl_load_program(replace(bytes, at, !bytes[at])), "argument", "damaged")
    expect_refusal(cl_load_program(bytes[seq_len(at - 1)]), "argument", "damaged")
  }
  expect_refusal(cl_load_program(c(bytes, raw(1))), "argument", "damaged")
  expect_refusal(cl_load_program(cl_info(scaling_program(), "binaries")[[1]]), "argument", "not")
  body <- replace(bytes[-(1:48)], 4, as.raw(2))
  expect_refusal(cl_load_program(c(bytes[1:16], checksum(body), body)), "argument", "newer")
})

test_that("format 1 is read, and a program for another device is refused", {
  path <- normalizePath(test_path("fixtures", "program-1.bin"))
  saved <- read_saved_program(readBin(path, "raw", 1e6))
  expect_identical(saved$signatures$scale$record_bytes, c(0, 8))
  error <- in_child(env = c(with_pocl(), FILE = path), caught(cl_load_program(Sys.getenv("FILE"))))
  expect_refusal(stop(error), "device", "another device", "Oclgrind")
})
