# Help pages about setting up.

#' Installing an OpenCL driver
#'
#' ropencl loads without a driver, but needs one to compute. It reaches drivers through the *ICD
#' loader*, a small library that lists them. After installing either, restart R and run
#' [cl_sitrep()], which shows what was found and says what is missing.
#'
#' ropencl is tested on Linux with PoCL, NVIDIA's driver and Intel's runtime for CPUs. Other drivers
#' follow the same standard, but it has not run on them, or on Windows or macOS.
#'
#' @section Linux:
#' Install the loader, and one driver.
#'
#' | | Debian, Ubuntu | Fedora | Arch |
#' |---|---|---|---|
#' | The loader | `ocl-icd-libopencl1` | `ocl-icd` | `ocl-icd` |
#' | Any CPU | `pocl-opencl-icd` | `pocl` | `pocl` |
#' | NVIDIA | `nvidia-opencl-icd`, or with the driver | with the driver | `opencl-nvidia` |
#' | AMD | ROCm, or `mesa-opencl-icd` | `rocm-opencl` | `rocm-opencl-runtime` |
#' | Intel graphics | `intel-opencl-icd` | `intel-compute-runtime` | `intel-compute-runtime` |
#'
#' Without root, conda-forge has `ocl-icd` and `pocl`. For AMD's and Intel's GPUs your account must
#' be in the group `render`. Mesa's driver shows a device only if `RUSTICL_ENABLE` names it, as in
#' `radeonsi`.
#'
#' The loader reads `/etc/OpenCL/vendors`, where each `.icd` file names one driver's library. A
#' container with an NVIDIA GPU often has the library but not the file. Then run
#' `echo libnvidia-opencl.so.1 > /etc/OpenCL/vendors/nvidia.icd`.
#'
#' @section Windows:
#' The graphics drivers of NVIDIA, AMD and Intel bring OpenCL and the loader. Take them from the
#' maker's site. For a CPU, install Intel's CPU Runtime for OpenCL.
#'
#' @section macOS:
#' OpenCL 1.2 is part of the system. Apple's own GPUs have no double precision, so doubles become
#' `float`: see [array-differences].
#'
#' @section A GPU that drives a display:
#' The system's watchdog resets such a GPU if one launch takes too long: Windows after 2 seconds,
#' and Intel's driver for Linux after as little as 640 ms. All that was in the context is then lost,
#' and the error says so.
#'
#' ropencl cuts its own work into launches of under half a second, and queues little more than that.
#' So a long call returns when its work is nearly done, and after Ctrl-C the device is soon free.
#' It cannot cut your own kernels, or one element of a compiled function. Launch those in parts,
#' with `.offset`.
#'
#' @section Slow doubles:
#' Most GPUs for graphics do doubles at a small fraction of the rate of floats, or not at all. On
#' those, work on `float` arrays uses no doubles, unless its result is double, as ranks are. Sums
#' and products are kept in pairs of floats, with about 14 digits and the range of a double. Doubles
#' count as fast on CPUs, and on the makers' cards for computing: NVIDIA's from the P100 to the
#' B200, AMD's Instinct and Intel's Max.
#'
#' @section Building ropencl:
#' That needs only a C compiler: Rtools on Windows, and `xcode-select --install` on macOS. The
#' system's OpenCL headers are used if there are any.
#'
#' @examples
#' cl_available()
#' @seealso [ropencl-options]
#' @name ropencl-drivers
NULL

#' Options and environment variables
#'
#' None is needed. [cl_sitrep()] shows those that are set.
#'
#' @section Options:
#' These are read at each use.
#'
#' * `ropencl.download`: what happens when code with no device form reads an array of a million
#'   values or more. `"message"`, the default, says so once for each function that does, with the
#'   class `ropencl_download_message`. `"allow"` says nothing, and `"error"` raises a
#'   `ropencl_unsupported_error`. Asking for the values, as [cl_collect()], [as.vector()], printing
#'   and saving do, never counts. [cl_trace()] shows such reads of any size. An array keeps what it
#'   has downloaded, so only its first read counts.
#' * `ropencl.memory_limit`: the most bytes of device memory that each context may use. See
#'   [cl_memory()].
#' * `ropencl.threads`: the most threads that a transfer uses. The default is one for each core,
#'   up to 16, or 2 under `R CMD check`.
#' * `ropencl.blas`: what runs matrix products: `"auto"`, `"portable"` or `"clblast"`. See
#'   [array-algebra].
#' * `ropencl.transfer`: how transfers of over 64 KB travel. `"auto"`, the default, is `"mapped"` on
#'   devices that share the host's memory and `"staged"` (through pinned memory) on others.
#' * `cli.progress_show_after`: the seconds until a progress bar shows. `Inf` turns them off.
#'
#' @section Environment variables:
#' Set these before the first use of a device.
#'
#' | Variable | Meaning |
#' |---|---|
#' | `ROPENCL_DEVICE` | The default device: a position, a type or part of a name. |
#' | `ROPENCL_LOADER` | The path of the ICD loader, if it is not on the library path. |
#' | `ROPENCL_CLBLAST` | The same for CLBlast. Homebrew's and conda's are found without it. |
#' | `OCL_ICD_VENDORS` | The folder of `.icd` files that the loader reads. |
#' | `POCL_CACHE_DIR`, `CUDA_CACHE_PATH` | Where those drivers keep built kernels. |
#' | `POCL_MAX_PTHREAD_COUNT` | PoCL's threads. From version 4, `POCL_CPU_MAX_CU_COUNT`. |
#' | `CUDA_VISIBLE_DEVICES` | Which of NVIDIA's GPUs show. |
#'
#' While installing, `OPENCL_INCLUDE` may give the folder that holds `CL/cl.h`, or `OPENCL_CFLAGS`
#' the compiler flags that find it.
#'
#' @section Checks and exit:
#' Under `R CMD check`, drivers' caches go to [tempdir()] and PoCL keeps to two threads, unless
#' those variables are set. At exit, R waits up to five seconds for queued work.
#'
#' @examplesIf cl_available()
#' old <- options(ropencl.memory_limit = 1e9)
#' cl_memory()$limit
#' options(old)
#' @seealso [cl_device()], [ropencl-drivers]
#' @name ropencl-options
NULL
