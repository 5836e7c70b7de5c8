# What a kernel's parameters are, and how each is passed.

#' Read a kernel's signature from the driver, unless its program came with one
#' @param kernel Kernel: a handle from ffi_kernel_new().
#' @param program Program: the one that it was made from.
#' @return A list of columns, from new_signature().
#' @noRd
kernel_parameters <- function(kernel, program) {
  name <- cl_info(kernel, "function_name")
  known <- program_spec(program)$signatures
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
  # The target is looked for only if some type needs the source.
  classify_parameters(declared, probe_target(program, name))
}

#' Take apart a driver's names for types
#'
#' For `global float (*x)[3]`, drivers give such names as `"__global float[3]*"`.
#' @param written Character vector: those names, one for each parameter.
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
#' @param declared List of columns: each parameter's `name`, address `space`, `written` type,
#'   whether it is `constant`, and its `access` if it is an image.
#' @param target List: the kernel's source, from probe_target(). `NULL` if there is none.
#' @return A list of columns, from new_signature().
#' @noRd
classify_parameters <- function(declared, target) {
  names <- declared$name
  names[!nzchar(names)] <- paste0(".unnamed", which(!nzchar(names)))
  written <- declared$written
  space <- declared$space
  opaque <- declared$access != "none" | written %in% c("sampler_t", "queue_t")
  pointer <- space != "private" & !opaque
  parts <- written_parts(written)
  type <- sub("^atomic_(u?int|u?long|float|double)$", "\\1", parts$stem)
  unknown <- which(!opaque & !type %in% c(element_types(), "void"))
  # A typedef may hide the star, too.
  stars <- base::ifelse(pointer & !grepl("*", written, fixed = TRUE), "", "*")
  resolved <- resolve_types(paste0(parts$stem, stars)[unknown], target)
  type[unknown] <- vapply(resolved, `[[`, "", "type")
  detail <- vector("list", length(names))
  detail[unknown] <- lapply(resolved, `[[`, "layout")
  record_bytes <- vapply(detail, function(layout) layout$size %||% 0, 0)
  type[record_bytes > 0] <- "uchar"
  rows <- parts$row_length
  rows[unknown] <- rows[unknown] * vapply(resolved, `[[`, 0, "row_length")
  for (i in which(rows > 1)) detail[[i]] <- structure(as.list(detail[[i]]), row_length = rows[[i]])
  passing <- as.character(base::ifelse(type %in% c(element_types(), "void"), space, "unsupported"))
  passing[written == "sampler_t"] <- "sampler"
  is_image <- opaque & written %in% paste0(image_types, "_t")
  passing[is_image] <- "image"
  for (i in which(is_image)) {
    detail[[i]] <- image_usage(written[[i]], declared$access[[i]], names[[i]], target)
  }
  is_const <- declared$constant & space != "constant"
  qualifiers <- paste0(space, " ", base::ifelse(is_const, "const ", ""))
  qualifiers[is_image] <- paste0(declared$access[is_image], " ")
  qualifiers <- base::ifelse(pointer | is_image, qualifiers, "")
  new_signature(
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

#' Find out from the source what a kernel does with an image
#' @param written String: the parameter's type.
#' @param access String: its access qualifier.
#' @param name String: its name.
#' @param target List: the kernel's source, from probe_target(). `NULL` if there is none.
#' @return An integer vector of the `image_usage_fields`: OpenCL's number for the image's type,
#'   whether the kernel reads and writes it, and whether it may call each family of functions on it.
#' @noRd
image_usage <- function(written, access, name, target) {
  pattern <- paste0("\\b\\Q", target$name, "\\E\\s*\\([^;{]*\\)\\s*", braces)
  code <- if (!is.null(target)) code_of(target$unit)
  bodies <- unlist(regmatches(code, gregexpr(pattern, code, perl = TRUE)))
  families <- c(f = "[fh]", i = "i", ui = "ui")
  calls <- paste0("\\b(read|write)_image", families, "\\s*\\(\\s*\\Q", name, "\\E\\s*,")
  used <- vapply(calls, function(call) any(grepl(call, bodies, perl = TRUE)), NA)
  # Any other mention may be a use that cannot be seen from here.
  seen <- paste(c(calls, "^[^{]*", "get_image_\\w+\\s*\\([^()]*"), collapse = "|")
  others <- gsub(seen, "", bodies, perl = TRUE)
  unseen <- !any(used) || any(grepl(paste0("\\b\\Q", name, "\\E\\b"), others, perl = TRUE))
  anywhere <- vapply(sub("\\\\s.*", "\\\\b|##", calls), function(call) any(grepl(call, code)), NA)
  possible <- if (!unseen) used else anywhere | !any(anywhere)
  usage <- c(
    image_type = constants_of("memory_type")[[sub("_t$", "", written)]],
    reads = access != "write_only", writes = access != "read_only",
    structure(possible, names = names(families))
  )
  as.integer(usage[image_usage_fields])
}
