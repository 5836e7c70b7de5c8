# What clinfo prints for the first platform and its first device, by constant.
clinfo_values <- function() {
  testthat::skip_if_not(nzchar(Sys.which("clinfo")), "needs clinfo")
  lines <- system2("clinfo", c("--raw", "--all-props"), stdout = TRUE, stderr = FALSE)
  pattern <- "^(\\[\\S+/0\\])?\\s+(CL_\\w+)\\s*(.*?)\\s*$"
  lines <- grep(pattern, lines, value = TRUE, perl = TRUE)
  values <- structure(
    sub(pattern, "\\3", lines, perl = TRUE),
    names = sub(pattern, "\\2", lines, perl = TRUE)
  )
  values[!duplicated(names(values)) & !grepl("^<|error", values)]
}

agrees_with_clinfo <- function(value, text) {
  words <- setdiff(strsplit(text, "[ ;|]+")[[1]], c("", "CL_NONE"))
  if (is.logical(value)) {
    text == if (value) "CL_TRUE" else "CL_FALSE"
  } else if (is.numeric(value)) {
    identical(value, as.numeric(strsplit(text, " +")[[1]]))
  } else if (!is.null(names(value))) {
    packed <- vapply(strsplit(value, ".", fixed = TRUE), function(parts) {
      sum(as.numeric(parts) * c(2^22, 2^12, 1))
    }, 0)
    text == paste(sprintf("%s:%#x", names(value), as.integer(packed)), collapse = " ")
  } else if (startsWith(text, "CL_")) {
    words <- setdiff(words, "CL_DEVICE_TYPE_DEFAULT")
    value <- setdiff(value, "none")
    length(words) == length(value) && all(endsWith(tolower(words), value))
  } else if (startsWith(text, "0x")) {
    sum(as.numeric(strsplit(value, ".", fixed = TRUE)[[1]]) * c(2^22, 2^12, 1)) == as.numeric(text)
  } else {
    identical(value, text) || identical(value, words)
  }
}

test_that("platforms and devices answer as they do to clinfo", {
  skip_without_device()
  skip_on_cran()
  expected <- clinfo_values()
  platform <- cl_platforms()[[1]]
  device <- cl_device(1, from = platform)
  extension <- "_(KHR|NV|AMD|INTEL|EXT|ARM|QCOM|ALTERA|IMG)$|SPIR_VERSIONS"
  core <- grep("^CL_(PLATFORM|DEVICE|DRIVER)_", names(expected), value = TRUE)
  core <- core[!grepl(extension, core)]
  expect_gt(length(core), 70)
  for (constant in core) {
    value <- cl_info(if (startsWith(constant, "CL_PLATFORM")) platform else device, constant)
    # clinfo prints this flag only for single precision.
    if (grepl("(DOUBLE|HALF)_FP", constant)) value <- value[!startsWith(value, "correctly")]
    expect_true(
      agrees_with_clinfo(value, expected[[constant]]),
      info = paste(constant, "is", toString(value), "but clinfo has", expected[[constant]])
    )
  }
})

test_that("every kind of handle tells about itself and its parents", {
  skip_without_device()
  context <- local_context(profiling = TRUE)
  queue <- cl_queue(profiling = TRUE)
  buffer <- cl_buffer(1:6, "float3", access = "read_only")
  source <- "kernel void f(global const float3 *restrict x, int n, local int *l) {}"
  program <- cl_program(source, options = "-cl-mad-enable")
  kernel <- cl_kernel(program)
  event <- kernel(buffer, 1, cl_local(1), .global = 1, .queue = queue)
  cl_wait(event)
  has <- function(x, ...) expect_identical(cl_info(x)[...names()], list(...))

  has(context, num_devices = 1, devices = cl_devices(context))
  has(context, properties = list(platform = cl_info(cl_device(), "platform")))
  has(queue, context = context, device = cl_device(), properties = "profiling_enable")
  has(buffer, context = context, type = "buffer", size = 32, length = 2, element_type = "float3")
  expect_true("read_only" %in% cl_info(buffer, "CL_MEM_FLAGS"))
  has(program, context = context, source = source, kernel_names = "f", build_status = "success")
  expect_match(cl_info(program, "build_options"), "-cl-mad-enable")
  expect_identical(as.double(lengths(cl_info(program, "binaries"))), cl_info(program)$binary_sizes)
  has(kernel,
    program = program, function_name = "f", num_args = 3, arg_name = c("x", "n", "l"),
    arg_address_qualifier = c("global", "private", "local"), compile_work_group_size = c(0, 0, 0)
  )
  has(event,
    command_queue = queue, command_type = "ndrange_kernel", command_execution_status = "complete"
  )
  expect_gte(cl_info(event, "command_end"), cl_info(event, "CL_PROFILING_COMMAND_START"))
})

test_that("what the driver lacks is left out, and a wrong name gets a suggestion", {
  skip_without_device()
  # Only a queue on the device has a size.
  expect_false("size" %in% names(cl_info(cl_queue())))
  expect_refusal(cl_info(cl_queue(), "size"), "device", "`size`")
  expect_refusal(cl_info(cl_device(), "max_compute_unit"), "argument", "max_compute_units")
  expect_refusal(cl_info(cl_device(), NA), "argument", "`name`")
  expect_refusal(cl_info(1), "argument", "`x`")
})
