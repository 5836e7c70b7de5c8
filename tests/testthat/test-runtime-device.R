test_that("a device is picked by position, type or part of a name", {
  skip_without_device()
  best <- cl_device()
  name <- cl_info(best, "name")
  expect_true(identical(cl_device(1), cl_devices()[[1]]))
  expect_true(identical(cl_device(cl_info(best, "type")[[1]]), best))
  expect_true(identical(cl_device(toupper(substring(name, 2))), best))
  expect_true(identical(cl_device(cl_info(cl_info(best, "platform"), "name")), best))
  expect_true(identical(cl_device(from = cl_context(best)), best))
})

test_that("a bad position gives the range", {
  skip_without_device()
  count <- length(cl_devices())
  for (bad in list(count + 6, 0, -1, NA, NA_real_, NA_character_, 1.5, Inf, 1:2, TRUE, "", sum)) {
    expect_refusal(cl_device(bad), "argument", "`which`", paste("from 1 to", count))
  }
})

test_that("a name is no regular expression", {
  skip_without_device()
  for (text in c(".*", "[", "%s%n")) {
    expect_refusal(cl_device(text), "device", text, cl_info(cl_device(), "name"))
  }
})

test_that("ROPENCL_DEVICE decides only when no argument does", {
  skip_without_device()
  withr::local_envvar(ROPENCL_DEVICE = "1")
  expect_true(identical(cl_device(), cl_devices()[[1]]))
  withr::local_envvar(ROPENCL_DEVICE = "no such thing")
  expect_refusal(cl_device(), "device", "ROPENCL_DEVICE")
  expect_s3_class(cl_device(1), "cl_device")
  expect_false(in_child(cl_available()))
})

test_that("a discrete GPU ranks before a faster CPU, and speed decides among equals", {
  devices <- list(
    cpu = list(type = "cpu", max_compute_units = 512, native_vector_width_float = 16),
    integrated = list(type = "gpu", vendor = "Intel(R) Corporation", max_compute_units = 96),
    small = list(type = "gpu", vendor = "AMD", host_unified_memory = FALSE, max_compute_units = 20),
    large = list(
      type = "gpu", vendor = "NVIDIA", host_unified_memory = FALSE, max_compute_units = 16
    )
  )
  usual <- list(
    available = TRUE, compiler_available = TRUE, host_unified_memory = TRUE,
    max_clock_frequency = 1000
  )
  made_up <- new.env(parent = asNamespace("ropencl"))
  made_up$cl_info <- function(device, name) c(devices[[device]], usual)[[name]]
  for (name in c("info_or", "device_score", "best_device")) {
    made_up[[name]] <- `environment<-`(get(name, made_up), made_up)
  }
  expect_identical(made_up$best_device(names(devices)), "large")
  expect_identical(made_up$best_device(c("cpu", "integrated", "small")), "small")
  expect_identical(made_up$best_device(c("integrated", "cpu")), "cpu")
})
