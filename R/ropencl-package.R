#' Compute on any OpenCL device
#'
#' Start with `vignette("ropencl")`. [cl_sitrep()] shows what this machine has.
#'
#' | To | See |
#' |---|---|
#' | run R expressions on a device | [cl_array()], [array-functions], [array-differences] |
#' | do linear algebra | [array-algebra], [cl_sparse()] |
#' | compile loops and branches | [cl_function()], `vignette("compiling")` |
#' | write OpenCL C | [cl_kernel()], [cl_buffer()], `vignette("kernels")` |
#' | use large data or clusters | [cl_chunked()], `vignette("scaling")` |
#' | set things up | [ropencl-drivers], [ropencl-options] |
#' | handle errors | [ropencl-errors] |
#' | port a script | [ropencl-migration] |
#'
#' Complete jobs for `Rscript` are in `system.file("examples", package = "ropencl")`.
#'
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
