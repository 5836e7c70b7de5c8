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

#' Give the bytes that an element takes on a device, where three values take the room of four
#' @param type A string: an element type.
#' @noRd
type_bytes <- function(type) {
  sizes <- c(char = 1, short = 2, half = 2, int = 4, float = 4, long = 8, double = 8)
  sizes[[gsub("^u|[0-9]", "", type)]] * 2^ceiling(log2(type_width(type)))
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
    name = as_written(cl_info(kernel, "arg_name")),
    space = cl_info(kernel, "arg_address_qualifier"),
    written = trimws(cl_info(kernel, "arg_type_name")),
    constant = vapply(cl_info(kernel, "arg_type_qualifier"), function(x) "const" %in% x, NA),
    access = cl_info(kernel, "arg_access_qualifier")
  )
  if (identical(declared$name, "ropencl_spare")) declared <- lapply(declared, `[`, 0)
  # The site is looked for only if some type needs the source.
  classify_parameters(declared, probe_site(program, name))
}

#' Give names as the source has them
#'
#' PoCL's macros put `_cl_` before any name that a built-in function has too, such as `length`.
#' @param names A character vector from a driver.
#' @noRd
as_written <- function(names) {
  plain <- sub("^_cl_(?=[A-Za-z])", "", names, perl = TRUE)
  as.character(base::ifelse(plain %in% names, names, plain))
}

#' Take apart a driver's names for types
#'
#' For `global float (*x)[3]`, drivers give such names as `"__global float[3]*"`.
#' @param written A character vector of those names.
#' @return A list of each one's `stem` without qualifiers, dimensions and star, the `row_length`
#'   that the dimensions make, and how it is `shown` in messages.
#' @noRd
written_parts <- function(written) {
  extents <- regmatches(written, gregexpr("\\[[0-9]*\\]", written))
  dimensions <- vapply(extents, paste, "", collapse = "")
  is_array <- nzchar(dimensions)
  stem <- sub("\\s*\\*$", "", written)
  extras <- paste(attribute_pattern, qualifier_pattern, "\\(\\*\\)", "\\[.*", sep = "|")
  bare <- gsub(extras, "", stem, perl = TRUE)
  bare <- sub("^signed ", "", sub("^unsigned (?=\\w+$)", "u", trimws(bare), perl = TRUE))
  stem[is_array] <- bare[is_array]
  shown <- sub("\\s*\\*$", " *", written)
  shown[is_array] <- paste0(stem, " (*)", dimensions)[is_array]
  row_length <- vapply(extents, function(x) prod(as.numeric(gsub("\\D", "", x)), na.rm = TRUE), 0)
  list(stem = stem, row_length = row_length, shown = shown)
}

#' Decide how each parameter is passed
#'
#' Saved programs hold these columns, so a change to them needs a new format of those. The `detail`
#' of a pointer to arrays has the attribute `row_length`: how many elements each array has.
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
  parts <- written_parts(written)
  type <- sub("^atomic_(u?int|u?long|float|double)$", "\\1", parts$stem)
  unknown <- which(!opaque & !type %in% c(element_types, "void"))
  # A typedef may hide the star, too.
  stars <- base::ifelse(pointer & !grepl("*", written, fixed = TRUE), "", "*")
  resolved <- resolve_types(paste0(parts$stem, stars)[unknown], site)
  type[unknown] <- vapply(resolved, `[[`, "", "type")
  detail <- vector("list", length(names))
  detail[unknown] <- lapply(resolved, `[[`, "layout")
  record_bytes <- vapply(detail, function(layout) layout$size %||% 0, 0)
  type[record_bytes > 0] <- "uchar"
  rows <- parts$row_length
  rows[unknown] <- rows[unknown] * vapply(resolved, `[[`, 0, "row_length")
  for (i in which(rows > 1)) detail[[i]] <- structure(as.list(detail[[i]]), row_length = rows[[i]])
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
    declared = paste0(qualifiers, parts$shown),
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
