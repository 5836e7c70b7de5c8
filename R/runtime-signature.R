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
#' @return A list of columns, as from classify_parameters().
#' @noRd
kernel_parameters <- function(kernel, program) {
  name <- cl_info(kernel, "function_name")
  known <- held_by(program)[[2]]$signatures
  if (!is.null(known)) {
    return(known[[name]])
  }
  declared <- list(
    name = cl_info(kernel, "arg_name"),
    space = cl_info(kernel, "arg_address_qualifier"),
    written = trimws(cl_info(kernel, "arg_type_name")),
    constant = vapply(cl_info(kernel, "arg_type_qualifier"), function(x) "const" %in% x, NA),
    access = cl_info(kernel, "arg_access_qualifier")
  )
  if (identical(declared$name, "ropencl_spare")) declared <- lapply(declared, `[`, 0)
  # The site is looked for only if some type needs the source.
  classify_parameters(declared, probe_site(program, name))
}

#' Saved programs hold these columns, so a change to them needs a new format of those
#' @param declared A list of columns: each parameter's `name`, address `space`, `written` type,
#'   whether it is `constant`, and its `access` if it is an image.
#' @param site A list, from probe_site(), or `NULL` where there is no source.
#' @return A list of columns, in the order that ffi_kernel_bind() reads them.
#' @noRd
classify_parameters <- function(declared, site) {
  names <- declared$name
  names[!nzchar(names)] <- paste0(".unnamed", which(!nzchar(names)))
  written <- declared$written
  space <- declared$space
  opaque <- declared$access != "none" | written %in% c("sampler_t", "queue_t")
  pointer <- space != "private" & !opaque
  stem <- sub("\\s*\\*$", "", written)
  type <- sub("^atomic_(u?int|u?long|float|double)$", "\\1", stem)
  unknown <- !opaque & !type %in% c(element_types, "void")
  # A typedef may hide the star, too.
  probed <- paste0("*(", stem, base::ifelse(pointer & stem == written, ")0", "*)0"))
  detail <- vector("list", length(names))
  type[unknown] <- resolve_typedefs(probed[unknown], site)
  for (i in which(is.na(type))) detail[i] <- list(struct_layout(stem[[i]], probed[[i]], site))
  record_bytes <- vapply(detail, function(layout) layout$size %||% 0, 0)
  type[record_bytes > 0] <- "uchar"
  passing <- as.character(base::ifelse(type %in% c(element_types, "void"), space, "unsupported"))
  passing[written == "sampler_t"] <- "sampler"
  is_image <- opaque & written %in% paste0(image_types, "_t")
  passing[is_image] <- "image"
  for (i in which(is_image)) {
    detail[[i]] <- image_demands(written[[i]], declared$access[[i]], names[[i]], site)
  }
  is_const <- declared$constant & space != "constant"
  qualifiers <- paste0(space, " ", base::ifelse(is_const, "const ", ""))
  qualifiers[is_image] <- paste0(declared$access[is_image], " ")
  qualifiers <- base::ifelse(pointer | is_image, qualifiers, "")
  list(
    name = names,
    declared = paste0(qualifiers, sub("\\s*\\*$", " *", written)),
    passing = passing,
    writable = (pointer & space == "global" & !declared$constant) |
      (is_image & declared$access != "read_only"),
    type = type,
    record_bytes = record_bytes,
    detail = detail
  )
}

#' @param parameters A list, from classify_parameters().
#' @noRd
launch_signature <- function(parameters) {
  tests <- lapply(parameters$name, function(name) as.call(list(missing, as.name(name))))
  c(parameters, list(is_missing = tests))
}
