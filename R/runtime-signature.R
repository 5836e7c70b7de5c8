# What a kernel's parameters are, and how each is passed.

scalar_types <- c(
  "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"
)
element_types <- as.vector(outer(scalar_types, c("", 2, 3, 4, 8, 16), paste0))

#' @param type A string: an element type.
#' @return A number: how many R values one element takes.
#' @noRd
type_width <- function(type) {
  max(1, as.numeric(sub("\\D+", "", type)), na.rm = TRUE)
}

#' @param kernel A kernel's handle.
#' @param program Its program.
#' @return A list of columns, in the order that ffi_kernel_bind() reads them.
#' @noRd
kernel_signature <- function(kernel, program) {
  names <- cl_info(kernel, "arg_name")
  names[!nzchar(names)] <- paste0(".unnamed", which(!nzchar(names)))
  space <- cl_info(kernel, "arg_address_qualifier")
  written <- trimws(cl_info(kernel, "arg_type_name"))
  constant <- vapply(cl_info(kernel, "arg_type_qualifier"), function(x) "const" %in% x, NA)
  opaque <- cl_info(kernel, "arg_access_qualifier") != "none" |
    written %in% c("sampler_t", "queue_t")
  pointer <- space != "private" & !opaque
  stem <- sub("\\s*\\*$", "", written)
  type <- sub("^atomic_(u?int|u?long|float|double)$", "\\1", stem)
  unknown <- !opaque & !type %in% c(element_types, "void")
  # A typedef may hide the star, too.
  probed <- ifelse(pointer & stem == written, paste0("*(", stem, ")0"), paste0("*(", stem, "*)0"))
  type[unknown] <- resolve_typedefs(probed[unknown], program)
  qualifiers <- paste0(space, " ", ifelse(constant & space != "constant", "const ", ""))
  list(
    name = names,
    declared = paste0(ifelse(pointer, qualifiers, ""), sub("\\s*\\*$", " *", written)),
    passing = as.character(ifelse(type %in% c(element_types, "void"), space, "unsupported")),
    writable = pointer & space == "global" & !constant,
    type = type,
    is_missing = lapply(names, function(name) as.call(list(missing, as.name(name))))
  )
}

#' Drivers report a typedef's name, not its type
#'
#' So the program is built again with a probe for each, whose required work-group size is a
#' constant expression that tells the type. Nothing has to run.
#'
#' @param values A character vector of C expressions.
#' @param program A program.
#' @return The element type of each, or `NA`.
#' @noRd
resolve_typedefs <- function(values, program) {
  distinct <- unique(values[grepl("^[*(A-Za-z0-9_ )]+$", values)])
  if (length(distinct) == 0) {
    return(rep(NA_character_, length(values)))
  }
  details <- held_by(program)[[2]]
  header <- readLines(system.file("kernels", "runtime", "probe.cl", package = "ropencl"))
  names <- paste0("ropencl_probe_", seq_along(distinct))
  lines <- c(
    details$text, paste("#undef", element_types), header,
    paste0("ROPENCL_PROBE(", names, ", ", distinct, ")")
  )
  assembled <- assemble_source(source_unit(lines, "probe", NA), NULL, NULL)
  flags <- paste(gsub(" -Werror", "", details$flags, fixed = TRUE), "-w")
  probe <- build_once(ancestor(program, "context"), c(assembled, flags = flags, source = ""))
  found <- vapply(names, function(name) {
    kernel <- .Call(ffi_kernel_new, probe, name)
    on.exit(cl_release(kernel))
    c(NA, element_types)[[unlist(cl_info(kernel, "compile_work_group_size"))[[1]]]]
  }, "")
  unname(found[match(values, distinct)])
}
