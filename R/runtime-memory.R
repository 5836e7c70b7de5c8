#' Device memory in use
#'
#' R's collector cannot see device memory, so each context counts its own. Freed blocks wait in a
#' pool to be used again. R's collector runs before memory gets tight, and an allocation that fails
#' is tried again after collecting and emptying the pool. So `cl_gc()` is needed only to hand memory
#' back to other programs.
#'
#' To free an array, remove the variables that hold it. One that is not yet computed holds its
#' operands too, until [cl_compute()].
#'
#' The limit is the device's memory. On a device that shares the host's, it is at most three
#' quarters of what `ulimit -v` and the container allow. `options(ropencl.memory_limit = bytes)`
#' lowers it.
#'
#' @param context A context, or a device for its context.
#' @return A list of the bytes `in_use`, `pooled`, at the `peak` of use and allowed by the `limit`,
#'   and `handles`, a named vector that counts the process's live handles by kind. `cl_gc()` gives
#'   it invisibly, after collecting and emptying the pool.
#' @examplesIf cl_available()
#' buffer <- cl_buffer(length = 1e6, type = "float")
#' cl_memory()$in_use
#' rm(buffer)
#' cl_gc()$in_use
#' @export
cl_memory <- function(context = cl_current()) {
  .Call(ffi_memory, as_context(context))
}

#' @rdname cl_memory
#' @export
cl_gc <- function(context = cl_current()) {
  .Call(ffi_gc, as_context(context))
  invisible(cl_memory(context))
}

#' Run R's collector, which frees the memory of unreachable handles
#' @param full Flag: whether to collect the old generations too. C code calls this.
#' @noRd
collect_garbage <- function(full) {
  gc(verbose = FALSE, full = full)
}
