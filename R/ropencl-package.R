#' Compute on any OpenCL device
#'
#' Start with `vignette("ropencl")`. [cl_sitrep()] shows what this machine has.
#'
#' | To | See |
#' |---|---|
#' | run R expressions on a device | [cl_array()], [array-functions], [array-differences] |
#' | look one function up | [ropencl-functions] |
#' | sort, match, and summarise by group | [array-data], [cl_tapply()], [cl_apply()] |
#' | do linear algebra | [array-algebra], [cl_batch()], [cl_dist()] |
#' | use sparse matrices | [cl_sparse()], [cl_solve()], [cl_svds()] |
#' | use distributions | [array-distributions], [cl_runif()], [cl_rt()], [cl_sample()] |
#' | transform and filter series | [array-signals], [cl_filter()], [array-complex] |
#' | make it fast | `vignette("speed")`, [cl_jit()] |
#' | fit a model, with exact gradients | [cl_objective()], [cl_grad()] |
#' | compile loops and branches | [cl_function()], [cl_reduce()], `vignette("compiling")` |
#' | write OpenCL C | [cl_kernel()], [cl_buffer()], `vignette("kernels")` |
#' | use large data or clusters | [cl_chunked()], `vignette("scaling")` |
#' | see what ran where | [cl_trace()], [cl_bench()], [cl_memory()] |
#' | set things up | [ropencl-drivers], [ropencl-options] |
#' | handle errors | [ropencl-errors] |
#' | call it from C | [ropencl-c] |
#' | port a script | [ropencl-migration] |
#'
#' Complete jobs for `Rscript` are in `system.file("examples", package = "ropencl")`.
#'
#' @section Terms:
#' | Term | Means |
#' |---|---|
#' | device, host | A GPU or CPU that OpenCL drives; and R's own process and memory. |
#' | array | In these pages a [cl_array()], unless it says R's. It is a value, and never changes. |
#' | buffer | Device memory that your own kernels change in place: [cl_buffer()]. |
#' | kernel, launch | A function that runs on a device; and one run of it. |
#' | work-item | One of the many threads of a launch. |
#' | fuse | To do several operations in one kernel, with nothing stored between them. |
#' | context | What owns a device's arrays, buffers and kernels. The default is [cl_current()]. |
#' | handle | An R object that stands for one of OpenCL's, such as a device or a buffer. |
#'
#' @useDynLib ropencl, .registration = TRUE
#' @keywords internal
"_PACKAGE"

# There is no .onUnload(): finalizers and drivers' threads point into the DLL, so it stays loaded.
.onLoad <- function(libname, pkgname) {
  session$recover <- recover_on_host
  empty_array <- asS4(structure(double(), class = structure("cl_array", package = pkgname)))
  # R wraps a long vector that is shared, to change its attributes.
  wrappers <- lapply(list(logical(100), integer(100), double(100), complex(100)), function(x) {
    attr(x, "wrapped") <- TRUE
    x
  })
  .Call(ffi_array_setup, empty_array, wrappers, element_table, operations)
  register_host_methods()
}

# A mask of R's own function changes nothing for R's values, so library() need not list it. A plain
# one would hide another package's function of that name, and so gives way to it.
.onAttach <- function(libname, pkgname) {
  own <- as.environment(paste0("package:", pkgname))
  assign(".conflicts.OK", TRUE, own)
  for (place in setdiff(search(), paste0("package:", c(pkgname, "base", "stats")))[-1]) {
    shared <- Filter(function(name) !isS4(own[[name]]), intersect(ls(own), ls(place)))
    yields <- shared %in% c(
      plain_masks, data_masks, signal_masks, "apply", "tapply", "ave", "complex"
    )
    rm(list = shared[yields], envir = own)
    if (!all(yields) && isTRUE(dynGet("warn.conflicts", FALSE))) {
      packageStartupMessage(pkgname, " masks ", quoted(shared[!yields]), " from ", place, ".")
    }
  }
}
