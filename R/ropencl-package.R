#' Compute on any OpenCL device
#'
#' Start with [cl_sitrep()] to see what this machine has, [cl_array()] to run ordinary R
#' expressions on a device, [cl_kernel()] to turn OpenCL C into an R function, and [cl_buffer()] to
#' keep its data on the device between calls. [array-algebra] lists the dense linear algebra, and
#' [cl_sparse()] the sparse. [cl_function()] compiles R functions with loops and branches.
#'
#' @section Options:
#' * `ropencl.threads`: the most threads that a transfer uses. The default is one for each core,
#'   up to 16, or 2 under `R CMD check`.
#' * `ropencl.blas`: what runs matrix products. See [array-algebra].
#' * `ropencl.memory_limit`: the most bytes of device memory that each context may use.
#' * `ropencl.transfer`: how transfers past 64 KB travel. `"auto"`, the default, is `"mapped"` on
#'   devices that share the host's memory and `"staged"` (through pinned memory) on others.
#'
#' @section Environment variables:
#' * `ROPENCL_DEVICE`: the default device, as a position, a type or part of a name. See
#'   [cl_device()].
#' * `ROPENCL_LOADER`: the path of the ICD loader, if it is not on the library path.
#' * `ROPENCL_CLBLAST`: the same for CLBlast, which is optional.
#'
#' @section Batch jobs and package checks:
#' Loading ropencl touches no driver, so guard examples and tests with [cl_available()]. Under
#' `R CMD check`, drivers' caches go to [tempdir()] and PoCL keeps to two threads.
#'
#' OpenCL does not survive a fork. Once a process has listed its devices, its children from
#' [parallel::mclapply()] get an error. Use [parallel::makeCluster()], whose workers can be
#' sent arrays and kernels.
#'
#' At exit, R waits up to five seconds for queued work.
#'
#' @seealso [ropencl-errors]
#' @useDynLib ropencl, .registration = TRUE
#' @keywords internal
"_PACKAGE"

# What the session has learnt or chosen. There is no .onUnload(): finalizers and drivers' threads
# point into the DLL, so it stays loaded.
session <- new.env(parent = emptyenv())

.onLoad <- function(libname, pkgname) {
  session$operations <- list()
  empty_array <- new(getClass("cl_array", where = topenv()))
  .Call(ffi_array_setup, empty_array, lapply(operations, operation_numbers))
}
