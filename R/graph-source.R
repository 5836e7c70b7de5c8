# Gathers the OpenCL C that generated code needs, and builds it.

#' Read a file of inst/kernels, once
#' @param folder,name Strings: where it is there.
#' @return Its lines, with the files that it includes, and without those that are only comments.
#'   The attribute `needs` has the files that a comment line such as `// Needs a.h, b.h.` names.
#' @noRd
kernel_file <- function(folder, name) {
  key <- paste(folder, name, sep = "/")
  if (is.null(session$kernel_files[[key]])) {
    lines <- readLines(system.file("kernels", folder, name, package = "ropencl", mustWork = TRUE))
    declared <- grep("^// Needs ", lines, value = TRUE)
    needs <- unlist(regmatches(declared, gregexpr("\\w+[.]h", declared)))
    lines <- as.list(lines[!grepl("^\\s*(//|$)", lines)])
    for (i in grep("^#include", lines)) {
      lines[[i]] <- kernel_file(folder, gsub("^#include \"|\"$", "", lines[[i]]))
    }
    session$kernel_files[[key]] <- structure(unlist(lines), needs = needs)
  }
  session$kernel_files[[key]]
}

#' List files of inst/kernels/math, each after all that it needs
#' @param files Character vector: those that are asked for.
#' @noRd
with_needed <- function(files) {
  unique(unlist(lapply(files, function(file) {
    c(with_needed(attr(kernel_file("math", file), "needs")), file)
  })))
}

#' List operations, each after all that it uses
#' @param rows A list of operations.
#' @param domains Character vector: the type that each works in.
#' @return A list of the `rows` and their `domains`.
#' @noRd
with_used <- function(rows, domains) {
  inner <- function(name) do.call(c, lapply(rows, function(row) row$uses[[name]]))
  below <- if (length(inner("rows"))) with_used(inner("rows"), inner("domains"))
  list(rows = c(below$rows, rows), domains = c(below$domains, domains))
}

# Versions of R differ on how near to a whole number a count must be.
whole_tolerance <- paste(
  "#define WHOLE_TOLERANCE",
  if (suppressWarnings(stats::dpois(1 + 1e-8, 1)) > 0) "K(1e-7)" else "K(1e-9)"
)

always_inline <- c("#define inline inline __attribute__((always_inline))", "#undef inline")

#' Write the source that some operations need
#' @param rows A list of operations, or of lists with only their `needs`.
#' @param domains Character vector: the type that each works in.
#' @param fp64 A flag: whether the code may use double precision.
#' @param cpu A flag: whether it is for a CPU.
#' @noRd
math_source <- function(rows, domains, fp64, cpu) {
  has_complex <- any(is_complex_type[domains])
  domains <- part_types[domains]
  needed <- function(is_chosen) with_needed(unlist(lapply(rows[is_chosen], `[[`, "needs")))
  read <- function(files) unlist(lapply(files, kernel_file, folder = "math"))
  precision <- function(bits) {
    c("#undef REAL_BITS", paste("#define REAL_BITS", bits), read("precision.h"))
  }
  # A file that is written for `real` is read once for each precision.
  is_generic <- function(file) any(grepl("\\breal\\b|\\b[RK]\\(", kernel_file("math", file)))
  for_type <- function(type) {
    files <- Filter(is_generic, needed(domains == type))
    if (length(files)) {
      # A call that is not inlined keeps a CPU's loop from using vectors.
      inlining <- if (cpu) always_inline
      c(precision(real_bits[[type]]), inlining[1], read(files), inlining[2])
    }
  }
  c(
    # A fused multiply-add would round differently from R.
    "#pragma OPENCL FP_CONTRACT OFF",
    if (signif(1.66e308, 2) < 1.65e308) "#define SIGNIF_CUTS_EARLY",
    if (has_complex) acosh_rule,
    if (cpu) "#define SLOW_BUILTINS",
    if ("counts.h" %in% needed(seq_along(rows))) whole_tolerance,
    paste("#define FP64", as.integer(fp64)),
    read(c("missing.h", Filter(Negate(is_generic), needed(seq_along(rows))))),
    if (any(real_bits[domains] == 0)) read("integer.h"),
    unlist(lapply(rev(floating_types), for_type)),
    # The kernel that follows may have a `real` of its own.
    if (any(vapply(needed(seq_along(rows)), is_generic, NA))) precision(0)
  )
}

#' Give the build options for generated code, as one string
#' @param context A live context: where the code is built.
#' @noRd
codegen_flags <- function(context) {
  store <- context_store(context)
  if (is.null(store$codegen_flags)) {
    devices <- context_devices(context)
    divides_exactly <- function(device) {
      "correctly_rounded_divide_sqrt" %in% info_or(device, "single_fp_config", NULL)
    }
    exact <- if (all(vapply(devices, divides_exactly, NA))) "-cl-fp32-correctly-rounded-divide-sqrt"
    store$codegen_flags <- paste(c("-w", exact), collapse = " ")
  }
  store$codegen_flags
}

#' Make the spec of the program that has some generated source
#' @param lines A character vector: generated source.
#' @param context A live context: where it is built.
#' @noRd
generated_spec <- function(lines, context) {
  assembled <- assemble_source(source_unit(lines, "generated", NA), NULL, NULL)
  spec <- c(assembled, list(flags = codegen_flags(context), kind = "source"))
  spec$source <- spec$text
  spec
}

#' Build generated source, and give its kernel
#' @param lines,context As for generated_spec().
#' @param name A string: its kernel.
#' @return A kernel's handle, for launch_direct() in C.
#' @noRd
build_generated <- function(lines, name, context) {
  .Call(ffi_kernel_new, build_once(context, generated_spec(lines, context)), name)
}
