# Makes the R function that launches a kernel whose parameters are known.

# A signature has an image's usage as six integers in this order. They have no names there, because
# saved programs hold them so.
image_usage_fields <- c("image_type", "reads", "writes", "f", "i", "ui")

#' Make a signature: a list of columns, with a row for each of a kernel's parameters
#'
#' Saved programs hold these columns, so a change to them or their names needs a new format of
#' those.
#' @param name Character vector: the parameters' names.
#' @param declared Character vector: their types as errors show them, such as `"global float *"`.
#' @param passing Character vector: each one's address space, or `"image"`, `"sampler"` or
#'   `"unsupported"`.
#' @param writable Logical vector: whether the kernel may write to each.
#' @param type Character vector: their element types. Structs have `"uchar"`.
#' @param record_bytes Numeric vector: the size of each one's struct, or 0.
#' @param detail List: a struct's layout, an image's usage, or `NULL`. That of a pointer to arrays
#'   has the attribute `row_length`, which counts the elements of each array.
#' @noRd
new_signature <- function(name, declared, passing, writable, type,
                          record_bytes = numeric(length(name)),
                          detail = vector("list", length(name))) {
  list(
    name = name, declared = declared, passing = passing, writable = writable, type = type,
    record_bytes = record_bytes, detail = detail
  )
}

#' Complete a signature for ffi_kernel_bind()
#'
#' Names the fields of each image's usage, and adds the calls by which a launch finds its arguments.
#' @param signature List: the kernel's parameters, from new_signature().
#' @noRd
launch_signature <- function(signature) {
  is_image <- signature$passing == "image"
  signature$detail[is_image] <- lapply(signature$detail[is_image], function(usage) {
    structure(as.list(usage), names = image_usage_fields)
  })
  calls <- lapply(signature$name, function(name) as.call(list(missing, as.name(name))))
  c(signature, list(missing_call = calls))
}

#' Give a new kernel its parameters, and make the R function that launches it
#'
#' Saved kernels have this function's body and formals, so `.ffi_launch` keeps its name.
#' @param kernel Kernel: a handle from ffi_kernel_new().
#' @param signature List: its parameters, from new_signature().
#' @noRd
kernel_function <- function(kernel, signature) {
  .Call(ffi_kernel_bind, kernel, launch_signature(signature))
  names <- signature$name
  controls <- list(.global = NULL, .local = NULL, .offset = NULL, .queue = NULL, .after = NULL)
  required <- rep(as.list(formals(function(x) NULL)), length(names))
  # The function stands in the body as a value, since a parameter may be called `invisible`.
  body <- as.call(list(invisible, call(".External2", quote(.ffi_launch), kernel)))
  structure(
    as.function(c(structure(required, names = names), controls, body), envir = topenv()),
    handle = kernel, class = c("cl_kernel", "cl_handle", "function")
  )
}
