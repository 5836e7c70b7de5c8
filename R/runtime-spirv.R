#' Build a program from SPIR-V
#'
#' For devices that list SPIR-V in `cl_info(device, "il_version")`. The kernels' parameters are read
#' from the module, and checked on every call as for source. One without a name is called `arg1`,
#' `arg2` and so on. A pointer to structs takes any buffer, as `void *` does; a struct itself
#' cannot be passed.
#'
#' A module that is cut short, malformed in its structure, made for a graphics API, or of a version
#' or address size that the device lacks is refused before the driver sees it. SPIR-V has no
#' checksum, so other damage cannot be told from code: `spirv-val` checks more.
#'
#' @param file A string, the path of a module, or a raw vector of its bytes.
#' @param unsigned A character vector of parameters that are `uint`, `uchar` and so on, or `NULL`.
#'   SPIR-V's integers have no sign, so all others are taken as signed, unless the module names
#'   their types. A typedef hides that name, so list such a parameter here.
#' @inheritParams cl_program
#' @param options A character vector of OpenCL's build options, or `NULL`.
#' @return A program, for [cl_kernel()].
#' @examplesIf cl_available() && length(cl_info(cl_device())$il_version) > 0
#' program <- cl_spirv(system.file("extdata", "saxpy.spv", package = "ropencl"))
#' cl_kernel(program, "saxpy")(2, 1:3, c(10, 20, 30))$y
#' @export
cl_spirv <- function(file, unsigned = NULL, options = NULL, context = cl_current()) {
  if (missing(file)) fail_missing("file")
  module <- read_spirv(file_bytes(file, "file"))
  declared <- spirv_kernels(module, as_strings(unsigned, "unsigned"))
  context <- as_context(context)
  check_live(context, "context")
  options <- parse_options(options, context)
  if (length(options$defines) || length(options$include)) {
    fail("argument", "`options` has -D or -I, which mean nothing to SPIR-V.")
  }
  spec <- list(
    kind = "spirv", module = module$bytes, needs = module$needs,
    flags = trimws(sub("-cl-kernel-arg-info", "", options$flags, fixed = TRUE)),
    signatures = lapply(declared, classify_parameters, target = NULL)
  )
  program_from_spirv(spec, context)
}

#' Build a SPIR-V module, unless a device lacks something that it needs
#' @param spec List: the module's spec, as cl_spirv() makes it.
#' @param context Context: a live one, in which to build.
#' @noRd
program_from_spirv <- function(spec, context) {
  needs <- spec$needs
  for (device in context_devices(context)) {
    offered <- grep("^SPIR-V_", unless_broken(cl_info(device, "il_version"), ""), value = TRUE)
    if (length(offered) == 0) fail("device", "This device does not take SPIR-V.")
    newest <- max(numeric_version(sub("SPIR-V_", "", offered)))
    if (needs$version > newest) {
      fail("device", "The module is SPIR-V ", needs$version, ", newer than ", format(newest), ".")
    }
    if (needs$address_bits != cl_info(device, "address_bits")) {
      fail("device", "The module has ", needs$address_bits, "-bit addresses, unlike this device.")
    }
    if (needs$fp64 && !has_fp64(device)) {
      fail("device", "The module uses double precision (fp64), which this device lacks.")
    }
  }
  build_or_release(.Call(ffi_program_from_il, context, spec$module, spec))
}
