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

test_that("every export takes wrong arguments of every kind with a result or a classed error", {
  skip_without_device()
  local_context()
  withr::local_seed(7)
  released <- cl_buffer(1L)
  cl_release(released)
  bytes <- `Encoding<-`("\xff", "bytes")
  odd <- list(
    NULL, NA, NA_character_, -1, 0.5, 1e300, integer(), "", "\xff", bytes, c("a", "b"), 1i, raw(1),
    list(), list(NULL), list(a = sum), sum, quote(a), quote(a(b)), globalenv(), expression(1),
    pairlist(1), factor("a"), Sys.time(), mtcars, matrix(1), getClass("numeric"),
    new("externalptr"), released, cl_platforms()[[1]], cl_devices(), cl_output(1)
  )
  source <- "kernel void f(global int *x) {}"
  valid <- function() {
    buffer <- cl_buffer(1:3)
    good <- list(
      "buffer|sMemBuffer|from|to|item" = buffer, "source|kernelSrc" = source,
      "value|dim|n|code|size|index|globalWorkSize|sGlobalWorkSize" = 1, offset = 0,
      "object|sObject" = integer(3), "flags|sMemFlag" = "CL_MEM_READ_WRITE", kernelName = "f",
      "context|sContext" = cl_current(), "queue|sQueue" = cl_queue(), program = cl_program(source),
      "device|deviceID" = cl_device(), platform = cl_platforms()[[1]],
      kernel = assignKernelArg(cl_kernel(source), 1, buffer)
    )
    aliases <- strsplit(names(good), "|", fixed = TRUE)
    structure(rep(good, lengths(aliases)), names = unlist(aliases))
  }
  for (name in sort(setdiff(getNamespaceExports("ropencl"), "cl_sitrep"))) {
    parameters <- names(formals(name))
    usual <- valid()
    usual <- usual[intersect(names(usual), parameters)]
    if (name %in% c("cl_buffer", "cl_write") || startsWith(name, "set")) usual$x <- 1L
    if (startsWith(name, "set")) usual$index <- 0
    if (name == "cl_info") usual$x <- cl_device()
    if (name == "cl_device") usual$from <- NULL
    unclassed <- character()
    for (parameter in parameters) {
      for (value in odd) {
        arguments <- usual
        arguments[if (parameter == "...") length(usual) + 1 else parameter] <- list(value)
        unclassed <- c(unclassed, unclassed_condition(name, arguments))
      }
    }
    for (round in seq_len(if (length(parameters) > 1) 20 else 0)) {
      arguments <- usual
      spoilt <- setdiff(sample(parameters, sample(2:length(parameters), 1)), "...")
      arguments[spoilt] <- sample(odd, length(spoilt), replace = TRUE)
      unclassed <- c(unclassed, unclassed_condition(name, arguments))
    }
    expect_identical(unclassed, character(), info = name)
  }
})
