# Writes OpenCL C for the operations of the table, and builds it.

c_types <- c(logical = "int", integer = "int", float = "float", double = "double")
real_bits <- c(logical = 0, integer = 0, float = 32, double = 64)

#' @param code A string: C for a value of the type `from`.
#' @param from,to Strings: two of `array_types`.
#' @noRd
converted <- function(code, from, to) {
  if (from == to || (from == "logical" && to == "integer")) {
    return(code)
  }
  paste0("r_", if (to == "logical") to else c_types[[to]], "_of_", c_types[[from]], "(", code, ")")
}

#' @param template A string with fields in braces.
#' @param fields A named character vector.
#' @noRd
fill_in <- function(template, fields) {
  patterns <- paste0("{", names(fields), "}")
  for (k in seq_along(fields)) template <- gsub(patterns[[k]], fields[[k]], template, fixed = TRUE)
  template
}

#' @param operation A list: a row of `operations`.
#' @param domain A string: the type that it works in.
#' @return A character vector: the type that each operand must have.
#' @noRd
operand_types <- function(operation, domain) {
  fixed <- operation$fixed[seq_len(operation$arity)]
  base::ifelse(is.na(fixed), domain, fixed)
}

#' @param operation A list: a row of `operations`.
#' @param domain,result Strings: the type that it works in, and that of its result.
#' @param operands A character vector: C for each, of the types from operand_types().
#' @param fields A named character vector: `r`, `i` and `n`, where the code has them.
#' @param code A string, in place of the operation's own.
#' @return A string: a C expression.
#' @noRd
operation_code <- function(operation, domain, result, operands, fields = NULL, code = NULL) {
  code <- code %||% if (real_bits[[domain]] > 0) operation$real else operation$whole
  builtin <- if (!is.null(operation$builtin) && !"r" %in% names(fields)) {
    builtin_call(operation, operands)
  }
  names(operands) <- seq_along(operands)
  fields <- c(fields, operands, T = c_types[[domain]], r = builtin)
  code <- fill_in(code, fields)
  if (operation$rule == "real_to_whole") converted(code, domain, result) else code
}

#' @param operation,operands As for operation_code().
#' @noRd
builtin_call <- function(operation, operands) {
  paste0(operation$builtin, "(", toString(builtin_inputs(operation, operands)), ")")
}

#' @param operation,operands As for operation_code().
#' @return C for each argument of its builtin.
#' @noRd
builtin_inputs <- function(operation, operands) {
  input <- function(operand) fill_in(operation$builtin_input, c(x = operand))
  vapply(unname(operands[seq_len(operation$builtin_arity)]), input, "", USE.NAMES = FALSE)
}

#' @param folder,name Strings: a file of inst/kernels.
#' @return Its lines, with the files that it includes, and without those that are only comments.
#' @noRd
kernel_file <- function(folder, name) {
  key <- paste(folder, name, sep = "/")
  if (is.null(session$kernel_files[[key]])) {
    lines <- readLines(system.file("kernels", folder, name, package = "ropencl", mustWork = TRUE))
    lines <- as.list(lines[!grepl("^\\s*(//|$)", lines)])
    for (i in grep("^#include", lines)) {
      lines[[i]] <- kernel_file(folder, gsub("^#include \"|\"$", "", lines[[i]]))
    }
    session$kernel_files[[key]] <- unlist(lines)
  }
  session$kernel_files[[key]]
}

#' @param used A list of rows of `operations`.
#' @param domains A character vector: the type that each works in.
#' @param fp64 A flag: whether the code may use double precision.
#' @return A character vector: the source that their code needs.
#' @noRd
math_source <- function(used, domains, fp64) {
  needs <- lapply(used, `[[`, "needs")
  plain <- intersect(c("philox.h", "search.h"), unlist(needs))
  for_type <- function(type) {
    files <- setdiff(unlist(needs[domains == type]), plain)
    if (length(files)) {
      lines <- unlist(lapply(c("precision.h", files), function(file) kernel_file("math", file)))
      c("#undef REAL_BITS", paste("#define REAL_BITS", real_bits[[type]]), lines)
    }
  }
  c(
    # A fused multiply-add would round differently from R.
    "#pragma OPENCL FP_CONTRACT OFF",
    if (signif(1.66e308, 2) < 1.65e308) "#define SIGNIF_CUTS_EARLY",
    paste("#define FP64", as.integer(fp64)), kernel_file("math", "missing.h"),
    unlist(lapply(plain, kernel_file, folder = "math")),
    if (any(real_bits[domains] == 0)) kernel_file("math", "integer.h"),
    for_type("float"), for_type("double")
  )
}

#' Give the build options for generated code, as one string
#' @param context A live context.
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

#' @param lines A character vector: generated source.
#' @param name A string: its kernel.
#' @param context A live context.
#' @return A kernel's handle, for launch_direct() in C.
#' @noRd
build_generated <- function(lines, name, context) {
  assembled <- assemble_source(source_unit(lines, "generated", NA), NULL, NULL)
  recipe <- c(assembled, list(flags = codegen_flags(context), kind = "source"))
  recipe$source <- recipe$text
  .Call(ffi_kernel_new, build_once(context, recipe), name)
}
