#' Use ropencl from another package's C code
#'
#' The header `ropencl.h` lets C and C++ code call any OpenCL library on ropencl's buffers and
#' arrays, with no copy. Put ropencl in your package's `LinkingTo` and `Imports`. The header
#' documents each function, and starts with an example.
#'
#' | Function | Does |
#' |---|---|
#' | `borrow` | Gives the `cl_mem`, context, device and queue, in order with ropencl's own work |
#' | `give_back` | Ends that loan, and has later work wait for your event |
#' | `buffer_new`, `array_new` | Make a buffer from the pool, and turn a buffer into an array |
#' | `message`, `condition` | Tell why the last call failed |
#'
#' Each gives a status, and never jumps out of your code. The table of functions only ever grows.
#'
#' @examples
#' writeLines(readLines(system.file("include", "ropencl.h", package = "ropencl"), 23))
#' @name ropencl-c
NULL

#' Do the work of `buffer_new` in ropencl.h
#' @param request A list: the value `x` whose context it gets, its `type` and its `length`. C code
#'   calls this.
#' @noRd
buffer_for_c <- function(request) {
  like <- request$x
  context <- if (is_array(like)) {
    context_of(like)
  } else if (handle_kind(like) == "buffer") {
    check_live(like)
    ancestor(like, "context")
  } else {
    in_terms_of(as_context(like %||% cl_current()), c(context = "like"))
  }
  # This refuses a type that the device lacks.
  cl_release(cl_buffer(length = 0, type = request$type, context = context))
  work_buffer(context, request$type, request$length)
}

#' Do the work of `array_new` in ropencl.h
#' @param request A list: the buffer `x`, the array's `type`, and whether the buffer's memory
#'   `is_shared`. C code calls this.
#' @noRd
array_for_c <- function(request) {
  type <- as_choice(request$type, "type", array_types)
  own <- cl_info(request$x, "element_type")
  if (own != c_types[[type]]) {
    fail(
      "argument", "An array of ", type, " needs a buffer of `", c_types[[type]],
      "`, but got one of `", own, "`."
    )
  }
  buffer <- if (request$is_shared) cl_buffer(request$x) else .Call(ffi_buffer_renew, request$x)
  cl_release(request$x)
  input_array(buffer, NULL, type)
}
