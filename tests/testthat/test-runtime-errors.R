test_that("values are described briefly", {
  expect_identical(describe(c(1.5, NA)), "c(1.5, NA)")
  expect_identical(describe(1:100000), "an integer vector of length 100000")
  expect_identical(describe(strrep("a", 1e6)), paste0("\"", strrep("a", 57), "...\""))
  expect_identical(describe(factor("a")), "an object of class `factor`")
  expect_identical(describe(quote(stop("run"))), "a value of type `language`")
})

unclassed_condition <- function(name, arguments) {
  tryCatch(
    {
      with_cl(cl_current(), do.call(name, arguments, quote = TRUE))
      NULL
    },
    ropencl_error = function(error) NULL,
    ropencl_warning = function(warning) NULL,
    condition = function(condition) {
      paste(toString(vapply(arguments, describe, "")), "gave", conditionMessage(condition))
    }
  )
}

blas_arguments <- function(name) {
  buffers <- lapply(c(a = 1, b = 1, c = 1, x = 1, y = 1), cl_buffer, "float")
  all <- c(buffers, m = 1, k = 1, alpha = 1)
  all[intersect(names(all), names(formals(name)))]
}

# Arguments with which a call gets past its first checks.
usual_arguments <- function(name) {
  source <- "kernel void f(global int *x) {}"
  by_struct <- function() cl_kernel("typedef struct { int a; } s; kernel void f(s p) {}")
  buffer <- cl_buffer(1:3)
  good <- list(
    "buffer|sMemBuffer|from|to|item" = buffer, "source|kernelSrc" = source,
    "shape|shape1|shape2|lambda|prob" = 1,
    "value|values|dim|n|code|size|index|globalWorkSize|sGlobalWorkSize" = 1, offset = 0,
    "object|sObject" = integer(3), "flags|sMemFlag" = "CL_MEM_READ_WRITE", kernelName = "f",
    "context|sContext" = cl_current(), "queue|sQueue" = cl_queue(), program = cl_program(source),
    "device|deviceID" = cl_device(), platform = cl_platforms()[[1]],
    kernel = assignKernelArg(cl_kernel(source), 1, buffer)
  )
  aliases <- strsplit(names(good), "|", fixed = TRUE)
  usual <- structure(rep(good, lengths(aliases)), names = unlist(aliases))
  special <- switch(sub("^setKernelArg.*", "setKernelArg", name),
    cl_buffer = ,
    cl_write = list(x = 1L),
    setKernelArg = list(x = 1L, index = 0),
    cl_info = list(x = cl_device()),
    cl_device = list(from = NULL),
    cl_bench = list(work = 1),
    cl_tune = list(x = buffer),
    cl_image = ,
    cl_array = list(x = 1L),
    cl_explain = ,
    cl_type = list(x = cl_array(1L)),
    cl_seq = list(from = 1, to = 3),
    cl_order = list(key = cl_array(1:2)),
    cl_sample = ,
    cl_sparse = ,
    cl_dist = ,
    cl_knn = list(x = 1),
    cl_svds = list(x = 1, k = 1),
    cl_solve = list(a = 1, b = 1),
    cl_grad = ,
    cl_hessian = ,
    cl_objective = ,
    cl_function = list(f = function(x) x),
    cl_replicate = list(expr = 1),
    cl_apply = list(x = matrix(1), margin = 1, f = sum),
    cl_chunked = list(x = 1L, f = length),
    cl_axpy = ,
    cl_gemv = ,
    cl_gemm = ,
    cl_trsm = blas_arguments(name),
    cl_read_rect = list(dim = 3),
    cl_write_rect = list(x = 1L, dim = 3),
    cl_copy_rect = list(from_dim = 3, to_dim = 3),
    cl_complete = list(event = cl_user_event()),
    cl_sub_devices = list(units = 1),
    cl_link = list(object = cl_compile(source)),
    cl_spirv = list(file = system.file("extdata", "saxpy.spv", package = "ropencl")),
    cl_struct = list(kernel = by_struct(), parameter = "p"),
    cl_pack = list(x = list(a = 1), layout = cl_struct(by_struct(), "p")),
    cl_unpack = list(x = raw(4), layout = cl_struct(by_struct(), "p"))
  )
  c(usual[setdiff(intersect(names(usual), names(formals(name))), names(special))], special)
}

test_that("every export takes wrong arguments of every kind with a result or a classed error", {
  skip_without_device()
  local_context()
  withr::local_seed(7)
  withr::local_dir(withr::local_tempdir())
  released <- cl_buffer(1L)
  cl_release(released)
  bytes <- `Encoding<-`("\xff", "bytes")
  odd <- list(
    NULL, NA, NA_character_, -1, 0.5, 1e300, integer(), "", "\xff", bytes, c("a", "b"), 1i, raw(1),
    list(), list(NULL), list(a = sum), sum, quote(a), quote(a(b)), globalenv(), expression(1),
    pairlist(1), factor("a"), Sys.time(), mtcars, matrix(1), getClass("numeric"),
    new("externalptr"), released, cl_platforms()[[1]], cl_devices(), cl_output(1)
  )
  # With no array, the generics and masks are base R's own functions.
  own <- grep("^[.]__", getNamespaceExports("ropencl"), value = TRUE, invert = TRUE)
  own <- setdiff(own, c(ls(baseenv()), getNamespaceExports("stats"), "show", "cl_sitrep"))
  for (name in sort(setdiff(own, c("Ops", "Math", "Math2", "Summary", "Complex")))) {
    parameters <- names(formals(name))
    usual <- usual_arguments(name)
    # Each argument is spoilt with each value, and then several at once, at random.
    cases <- expand.grid(parameter = parameters, value = seq_along(odd), stringsAsFactors = FALSE)
    calls <- Map(function(parameter, value) {
      replace(usual, if (parameter == "...") length(usual) + 1 else parameter, odd[value])
    }, cases$parameter, cases$value)
    mixed <- replicate(20, simplify = FALSE, {
      spoilt <- setdiff(parameters[runif(length(parameters)) < 0.6], "...")
      replace(usual, spoilt, sample(odd, length(spoilt), replace = TRUE))
    })
    expect_null(unlist(lapply(c(calls, mixed), unclassed_condition, name = name)), info = name)
  }
})
