test_that("discovery gives plain lists of the runtime's handles", {
  skip_without_device()
  platform <- cl_info(cl_device(), "platform")
  expect_true(identical(getPlatformIDs(), lapply(cl_platforms(), identity)))
  expect_true(identical(getDeviceIDs(platform), lapply(cl_devices(platform), identity)))
  expect_identical(getPlatformName(platform), cl_info(platform, "name"))
  type <- cl_info(cl_device(), "type")[[1]]
  expect_identical(getDeviceType(cl_device()), paste0("CL_DEVICE_TYPE_", toupper(type)))
  expect_refusal(getDeviceIDs(NULL), "argument", "`platform`")
  expect_refusal(getDeviceType(), "argument", "`device`", "missing")
})

test_that("lists are empty and silent where there is nothing", {
  printed <- in_child(env = with_pocl(), output = TRUE, {
    platform <- getPlatformIDs()[[1]]
    cat(identical(getGPUDeviceIDs(platform), list()), length(getCPUDeviceIDs(platform)))
  })
  expect_identical(printed, "TRUE 2")
  expect_identical(in_child(getPlatformIDs(), without_driver()), list())
})

test_that("queries are named by OpenCL's constants", {
  skip_without_device()
  device <- cl_device()
  info <- getDeviceInfo(device)
  expect_match(names(info), "^CL_(DEVICE|DRIVER)_")
  expect_identical(info$CL_DEVICE_MAX_COMPUTE_UNITS, cl_info(device, "max_compute_units"))
  expect_identical(info$CL_DRIVER_VERSION, cl_info(device, "driver_version"))
  expect_identical(info$CL_DEVICE_EXTENSIONS, as.list(cl_info(device, "extensions")))
  expect_type(info$CL_DEVICE_MAX_WORK_ITEM_SIZES, "list")
  expect_identical(info$CL_DEVICE_EXECUTION_CAPABILITIES[[1]], "CL_EXEC_KERNEL")
  expect_match(info$CL_DEVICE_LOCAL_MEM_TYPE, "^CL_(LOCAL|GLOBAL)$")
  expect_match(getPlatformInfo(info$CL_DEVICE_PLATFORM)$CL_PLATFORM_VERSION, "^OpenCL ")

  context <- createContext(device)
  expect_identical(getContextInfo(context, "CL_CONTEXT_NUM_DEVICES"), 1)
  expect_true(identical(getContextInfo(context, "CL_CONTEXT_DEVICES"), list(device)))
  expect_refusal(getContextInfo(context, "CL_PROGRAM_SOURCE"), "argument", "`name`")
})

test_that("work-group information is for the device that is named", {
  seen <- in_child(env = with_pocl(), {
    source <- "kernel __attribute__((reqd_work_group_size(4, 2, 1))) void f(global int *x) {}"
    devices <- getDeviceIDs(getPlatformIDs()[[1]])
    both <- buildKernel(createContextFromType("CL_DEVICE_TYPE_CPU"), source, "f")
    one <- buildKernel(createContext(devices[[1]]), source, "f")
    list(
      getKernelWorkGroupInfo(both, devices[[2]]), getKernelWorkGroupInfo(one, devices[[1]]),
      caught(getKernelWorkGroupInfo(one, devices[[2]]))
    )
  })
  expect_identical(seen[[1]], seen[[2]])
  expect_identical(seen[[1]]$CL_KERNEL_COMPILE_WORK_GROUP_SIZE, list(4, 2, 1))
  expect_setequal(names(seen[[1]]), paste0("CL_KERNEL_", c(
    "WORK_GROUP_SIZE", "COMPILE_WORK_GROUP_SIZE", "LOCAL_MEM_SIZE", "PRIVATE_MEM_SIZE",
    "PREFERRED_WORK_GROUP_SIZE_MULTIPLE", "GLOBAL_WORK_SIZE"
  )))
  expect_refusal(stop(seen[[3]]), "argument", "`device`")
})

test_that("precision flags are listed, and appended to the caller's list", {
  skip_without_fp64()
  device <- cl_device()
  single <- getDeviceSingleFP(device)
  expect_true("CL_FP_INF_NAN" %in% single)
  expect_true("CL_FP_DENORM" %in% getDeviceDoubleFP(device))
  expect_identical(deviceSupportsHalfPrecision(device), length(getDeviceHalfFP(device)) > 0)
  flags <- list("mine")
  expect_true((function() deviceSupportsSinglePrecision(device, "flags"))())
  expect_identical(flags, c(list("mine"), single))
  sapply(list(device), deviceSupportsSinglePrecision, "flags")
  expect_identical(flags, c(list("mine"), single, single))
  expect_true(deviceSupportsDoublePrecision(device, "stop('run')"))
  expect_identical(get("stop('run')", inherits = FALSE), getDeviceDoubleFP(device))
  number <- 1
  expect_refusal(deviceSupportsSinglePrecision(device, "number"), "argument", "`listName`")
  expect_identical(number, 1)
})
