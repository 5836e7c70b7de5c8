# Probes: small programs through which the package asks the driver's compiler about a source.

#' Read one of the runtime's files of OpenCL C
#' @param name String: a file of inst/kernels/runtime.
#' @noRd
runtime_source <- function(name) {
  readLines(system.file("kernels", "runtime", name, package = "ropencl"))
}

#' Give the value of some code, or `NULL` if a program in it does not build
#' @param code Expression: one that builds a program.
#' @noRd
unless_build_fails <- function(code) {
  tryCatch(code, ropencl_build_error = function(error) NULL)
}

#' Make the spec of a probe
#' @param lines Character vector: source with no includes. A string may hold several lines.
#' @param flags String: the options of the user's program.
#' @param kind String: `"source"` for a program, or `"object"` for one that is to be linked.
#' @noRd
probe_spec <- function(lines, flags, kind) {
  unit <- source_unit(split_lines(paste(lines, collapse = "\n")), "probe", NA)
  flags <- paste(gsub(" -Werror", "", flags, fixed = TRUE), "-w")
  c(assemble_source(unit, NULL, NULL), list(flags = flags, kind = kind))
}

#' Write the first line of the kernel `ropencl_probe`
#' @param parameters Character vector: each parameter's type, named by the parameter. It is an
#'   element type, or a pointer such as `"global int *"`.
#' @noRd
probe_heading <- function(parameters) {
  paste0("kernel void ropencl_probe(", toString(paste(parameters, names(parameters))), ") {")
}

#' Run the kernel `ropencl_probe` once
#'
#' The caller states the parameters, because reading them from a driver may itself take a probe.
#' @param program Program: a live one that has the kernel.
#' @param parameters Character vector: the kernel's parameters, as for probe_heading().
#' @param ... Any R values: the kernel's arguments.
#' @return A named list of its results.
#' @noRd
run_probe <- function(program, parameters, ...) {
  declared <- unname(parameters)
  is_pointer <- startsWith(declared, "global ")
  kernel <- kernel_function(.Call(ffi_kernel_new, program, "ropencl_probe"), new_signature(
    name = names(parameters), declared = declared,
    passing = base::ifelse(is_pointer, "global", "private"), writable = is_pointer,
    type = gsub("global | [*]", "", declared)
  ))
  # The default queue may be busy.
  queue <- cl_queue(ancestor(program, "context"))
  on.exit(lapply(list(kernel, queue), cl_release))
  as.list(kernel(..., .global = 1, .queue = queue))
}

#' Build and run a probe of directives
#' @param probe Character vector: the directives, from preprocessor_probe().
#' @param context Context: a live one, whose first device answers.
#' @param flags String: the build options, which define macros too.
#' @return A character vector: the lines of its report. `NULL` if it does not build.
#' @noRd
run_preprocessor_probe <- function(probe, context, flags) {
  parameters <- c(text = "global uchar *", size = "global int *", room = "int")
  # The user's macros come last, where only punctuation follows.
  lines <- c(
    runtime_source("preprocess.cl"), probe_heading(parameters),
    "ropencl_copy(text, size, room, \"\"", probe, ");", "}"
  )
  program <- unless_build_fails(build_once(context, probe_spec(lines, flags, "source")))
  if (!is.null(program)) {
    room <- run_probe(program, parameters, cl_output(1), cl_output(1), 0)$size
    bytes <- run_probe(program, parameters, cl_output(room, "raw"), cl_output(1), room)$text
    split_lines(as_utf8(rawToChar(bytes)))
  }
}
