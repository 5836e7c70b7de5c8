test_that("handles to one platform or device are identical", {
  skip_without_device()
  expect_true(identical(cl_platforms(), cl_platforms()))
  device <- cl_devices()[[1]]
  expect_s3_class(device, c("cl_device", "cl_handle"), exact = TRUE)
  expect_true(identical(device, cl_devices(cl_info(device, "platform"))[[1]]))
  expect_true(identical(cl_devices(cl_context(device))[[1]], device))
  expect_true(identical(cl_devices(cl_info(add_kernel(), "program"))[[1]], cl_device()))
})

test_that("lists become tables", {
  skip_without_device()
  devices <- cl_devices()
  table <- as.data.frame(devices)
  expect_identical(table$name, vapply(devices, cl_info, "", "name"))
  expect_identical(sum(as.data.frame(cl_platforms())$devices), length(devices))
  expect_output(print(devices[1]), table$name[[1]], fixed = TRUE)
  expect_output(print(cl_platforms()), table$platform[[1]], fixed = TRUE)
  expect_refusal(devices[99], "argument", "`i`")
})

test_that("types are taken in every spelling", {
  skip_without_device()
  type <- cl_info(cl_device(), "type")[[1]]
  expected <- Filter(function(device) type %in% cl_info(device, "type"), cl_devices())
  for (spelling in list(type, toupper(type), paste0("CL_DEVICE_TYPE_", toupper(type)))) {
    expect_true(identical(cl_devices(type = spelling), expected))
  }
  expect_gte(length(cl_devices(type = "default")), 1)
  expect_length(cl_devices(type = c("gpu", "cpu", "accelerator", "custom")), length(cl_devices()))
  for (bad in list("tpu", NA, 1, character(), NULL)) {
    expect_refusal(cl_devices(type = bad), "argument", "`type`")
  }
  expect_refusal(cl_devices("gpu"), "argument", "`x`")
})

test_that("a broken platform hides no other, and long names come whole", {
  skip_without_device()
  seen <- in_child(env = faulty("broken_platform"), list(
    platforms = as.data.frame(cl_platforms()), devices = as.data.frame(cl_devices()),
    error = caught(cl_devices(cl_platforms()[[1]])), values = cl_read(cl_buffer(1:3)),
    problems = cl_sitrep()$problems
  ))
  expect_identical(seen$platforms$name[[1]], strrep("x", 5000))
  expect_identical(seen$platforms$devices[[1]], NA_integer_)
  expect_identical(seen$devices$name, as.data.frame(cl_devices())$name)
  expect_identical(seen$values, 1:3)
  expect_match(seen$problems, "is broken")
  error <- expect_refusal(stop(seen$error), "driver")
  expect_identical(
    error[c("code", "status", "routine")],
    list(code = -5L, status = "CL_OUT_OF_RESOURCES", routine = "clGetDeviceIDs")
  )
})

test_that("the report names the loader, the devices and the default", {
  skip_without_device()
  printed <- capture.output(report <- cl_sitrep())
  expect_match(printed, report$loader, fixed = TRUE, all = FALSE)
  expect_match(printed, cl_info(cl_device(), "name"), fixed = TRUE, all = FALSE)
  expect_identical(report$problems, character())
})

test_that("the report shows the variables that the manual lists", {
  skip_without_device()
  cl_current()
  names <- c(
    "ROPENCL_CLBLAST", "POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT", "CUDA_CACHE_PATH"
  )
  withr::local_envvar(structure(rep("2", 4), names = names))
  expect_identical(setdiff(paste(names, "= 2"), trimws(capture.output(cl_sitrep()))), character())
})
