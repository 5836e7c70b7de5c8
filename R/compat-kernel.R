# ROpenCL's functions that build kernels, set their arguments and launch them.

# nolint start: object_name_linter.

#' @rdname ropencl-migration
#' @export
createProgramWithSource <- function(context, source) {
  in_ropencl_terms({
    as_handle(context, "context", "context")
    main <- read_main_source(source %||% character(), NULL)
    unbuilt_program(context, source_spec(main, context))
  })
}

#' @rdname ropencl-migration
#' @export
buildProgram <- function(program) {
  in_ropencl_terms({
    if (!is_built(as_handle(program, "program", "program"))) build_program(program)
    program
  })
}

#' @rdname ropencl-migration
#' @export
createKernel <- function(program, name) {
  in_ropencl_terms(source = "program", cl_kernel(as_handle(program, "program", "program"), name))
}

#' @rdname ropencl-migration
#' @export
buildKernel <- function(context, kernelSrc, kernelName, ...) {
  arguments <- list(...)
  in_ropencl_terms(source = "kernelSrc", name = "kernelName", {
    as_handle(context, "context", "context")
    kernel <- cl_kernel(cl_program(kernelSrc %||% character(), context = context), kernelName)
  })
  parameters <- kernel_signature(kernel)$name
  named <- which(nzchar(names(arguments)))
  moved <- named[names(arguments)[named] %in% parameters]
  if (length(arguments) > length(parameters) || any(names(arguments)[moved] != parameters[moved])) {
    fail("argument", "`...` must follow the kernel's parameters: ", quoted(parameters), ".")
  }
  for (i in seq_along(arguments)) .Call(ffi_kernel_store, kernel, i, arguments[[i]])
  kernel
}

#' @rdname ropencl-migration
#' @export
createProgram <- buildKernel

#' Check an argument of a kernel, and keep it for later launches
#' @param kernel,index Any R values: the user's arguments of these names, not yet checked.
#' @param value Any R value: the argument to keep.
#' @param first Number: the index of the first parameter.
#' @noRd
store_argument <- function(kernel, index, value, first) {
  count <- length(kernel_signature(as_handle(kernel, "kernel", "kernel"))$name)
  if (count == 0) fail("argument", "`kernel` takes no arguments.")
  index <- as_whole_number(index, "index", first, first + count - 1)
  .Call(ffi_kernel_store, kernel, index - first + 1, value)
  kernel
}

#' Check that an argument is numeric or logical
#' @param x Any R value: the user's `x`, not yet checked.
#' @noRd
as_numbers <- function(x) {
  if (!is.atomic(x) || !(is.numeric(x) || is.logical(x))) fail_argument("x", "a number", x)
  x
}

#' @rdname ropencl-migration
#' @export
setKernelArgMem <- function(kernel, index, x) {
  in_ropencl_terms(store_argument(kernel, index, if (!is.null(x)) as_handle(x, "buffer", "x"), 0))
}

#' @rdname ropencl-migration
#' @export
setKernelArgInt <- function(kernel, index, x) {
  in_ropencl_terms({
    if (any(as_numbers(x) != round(x), na.rm = TRUE)) fail_argument("x", "a whole number", x)
    store_argument(kernel, index, x, 0)
  })
}

#' @rdname ropencl-migration
#' @export
setKernelArgFloat <- function(kernel, index, x) {
  in_ropencl_terms(store_argument(kernel, index, as_numbers(x), 0))
}

#' @rdname ropencl-migration
#' @export
assignKernelArg <- function(kernel, index, item) {
  in_ropencl_terms(store_argument(kernel, index, item, 1))
}

#' Make one of the `enqueue*RangeKernel()` functions
#' @param ranks Integer vector: how many dimensions the function takes.
#' @noRd
range_launcher <- function(ranks) {
  function(queue, kernel, globalWorkSize, localWorkSize = NULL) {
    in_ropencl_terms(.global = "globalWorkSize", .local = "localWorkSize", .queue = "queue", {
      as_handle(queue, "queue", "queue")
      if (!length(as_counts(globalWorkSize, 0)) %in% ranks) {
        expected <- paste(paste(unique(range(ranks)), collapse = " to "), "whole number(s)")
        fail_argument("globalWorkSize", expected, globalWorkSize)
      }
      local <- as_counts(localWorkSize, 0)
      if (!is.null(local) && all(local == 0)) localWorkSize <- NULL
      invisible(.Call(ffi_launch_stored, kernel, globalWorkSize, localWorkSize, queue))
    })
  }
}

#' @rdname ropencl-migration
#' @export
enqueueNDRangeKernel <- range_launcher(1:3)

#' @rdname ropencl-migration
#' @export
enqueue1DRangeKernel <- range_launcher(1L)

#' @rdname ropencl-migration
#' @export
enqueue2DRangeKernel <- range_launcher(2L)

# nolint end
