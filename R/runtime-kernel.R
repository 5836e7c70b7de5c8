#' Make an R function from a kernel
#'
#' The function's arguments are the kernel's parameters, and each is checked against the kernel's
#' signature on every call. The call queues the kernel and does not wait for it.
#'
#' @section Arguments of the function:
#' | Parameter | Takes |
#' |---|---|
#' | a scalar or vector, as `int` or `float4` | an R value that fits: see [cl_buffer()] |
#' | | a raw vector of its size, as its bytes |
#' | a `global` or `constant` pointer | a buffer of that type, changed in place |
#' | | an R vector or a [cl_array()], converted if needed and never changed |
#' | | [cl_output()], filled with zeros |
#' | | `NULL`, for a null pointer |
#' | a `local` pointer | [cl_local()] |
#' | a struct, or a pointer to structs | a named list or a data frame: see [cl_struct()] |
#' | an image or a sampler | [cl_image()] or [cl_sampler()] |
#'
#' Typedefs are resolved, and `void *` takes any type. [cl_sub_buffer()] views a buffer as another
#' type. A pointer to arrays, as in `global float (*x)[3]`, takes what a pointer to their elements
#' takes, in a length that fills whole arrays: `x[j][i]` is row `i + 1` of column `j + 1` in a
#' matrix of three rows.
#'
#' Five more arguments follow:
#' * `.global`: 1 to 3 whole numbers of work-items. The default is the length of the first writable
#'   pointer argument, which is one that is `global`, not `const` and not `NULL`. That is one
#'   number, even for a matrix: a kernel that works in two dimensions needs `.global`. A pointer to
#'   arrays gives the number of those, and a writable image its dimensions. Nothing runs for 0.
#' * `.local`: the size of a work-group, which must divide `.global`. The default is the kernel's
#'   `reqd_work_group_size`, or else the driver's choice, which is slow for a prime `.global`.
#' * `.offset`: the first `get_global_id()` in each dimension, by default 0.
#' * `.queue`: a queue, by default the context's own.
#' * `.after`: an event, or a list of events, to run after.
#'
#' @section Results:
#' The function returns an event, invisibly. Its `$name` gives a writable argument as it is after
#' the run: a buffer or `NULL` as itself, an array as an array, and the others as R vectors with
#' their dims and names, after waiting for the kernel.
#'
#' The function survives [saveRDS()] and a trip to a socket worker: it carries its source, and is
#' built in the current context at first use.
#'
#' @section The kernel's own body:
#' Nothing can check that a kernel stays inside its memory. One that does not may crash R on a CPU
#' device, or cost you the context on a GPU. Oclgrind finds such faults, and data races: run
#' `oclgrind --data-races Rscript job.R` with small sizes. With defines or includes, go by the line
#' number that it reports, not by the text that it quotes. Oclgrind runs a kernel within the call,
#' where Ctrl-C does not reach.
#'
#' A kernel's `printf()` writes to the process's standard output, which [sink()] and the consoles
#' of some editors do not see.
#'
#' @param source A program, a character vector of OpenCL C, or `NULL` with `file` in `...`.
#' @param name A string: the kernel's name. `NULL` will do if the program has only one.
#' @param ... Arguments of [cl_program()]: `file`, `options`, `defines`, `include` and `context`.
#' @return A function of class `cl_kernel`, which is also a handle for [cl_info()].
#' @examplesIf cl_available()
#' add <- cl_kernel("
#'   kernel void add(global const float *a, global const float *b, global float *out) {
#'     size_t i = get_global_id(0);
#'     out[i] = a[i] + b[i];
#'   }")
#' add(1:3, c(10, 20, 30), out = cl_output(3))$out
#'
#' # A buffer stays on the device between calls.
#' total <- cl_buffer(length = 3, type = "float")
#' for (i in 1:10) add(total, 1:3, total)
#' cl_read(total)
#'
#' # Two dimensions: R's matrices are stored by column.
#' times <- cl_kernel("
#'   kernel void times(global int *out) {
#'     size_t row = get_global_id(0), column = get_global_id(1);
#'     out[row + get_global_size(0) * column] = (row + 1) * (column + 1);
#'   }")
#' times(cl_output(c(3, 4)), .global = c(3, 4))$out
#' @export
cl_kernel <- function(source = NULL, name = NULL, ...) {
  if (!is.null(name) && !is_string(name)) fail_argument("name", "one string or NULL", name)
  program <- as_program(source, ...)
  kernel <- .Call(ffi_kernel_new, program, choose_kernel(program, name))
  kernel_function(kernel, kernel_parameters(kernel, program))
}

#' Build the program of cl_kernel(), or check the one that was given
#' @param source Any R value: the user's `source`, not yet checked.
#' @param ... Any R values: further arguments of cl_program().
#' @noRd
as_program <- function(source, ...) {
  accepted <- names(formals(cl_program))[-1]
  given <- setdiff(...names(), c("", NA))
  unknown <- given[is.na(pmatch(given, accepted))]
  if (length(unknown) || ...length() > length(accepted)) {
    fail(
      "argument", "`...` takes ", quoted(accepted), ", but got ",
      if (length(unknown)) quoted(unknown) else "more arguments", "."
    )
  }
  if (handle_kind(source) != "program") {
    return(cl_program(source, ...))
  }
  if (...length() > 0) {
    fail("argument", "`source` is a program that is already built, so `...` must be empty.")
  }
  check_live(source, "source")
  source
}

#' Give the driver's name for the kernel that the user means
#' @param program Program: a live one, which has the kernel.
#' @param name String: the kernel's name in the source, or `NULL` for the only one.
#' @noRd
choose_kernel <- function(program, name) {
  check_executable(program, "source")
  names <- cl_info(program, "kernel_names")
  if (length(names) == 0) {
    fail("argument", "`source` has no kernel. Mark its entry point with `kernel void`.")
  }
  if (is.null(name) && length(names) == 1) {
    return(names)
  }
  written <- as_written(names)
  found <- if (!is.null(name)) names[names == as_utf8(name) | written == as_utf8(name)]
  if (length(found) == 0) {
    fail_argument("name", paste("one of the program's kernels:", quoted(written, "\"")), name)
  }
  found
}
