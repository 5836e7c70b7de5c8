# Makes the R function that launches a kernel whose parameters are known.

# A signature has an image's usage as six integers in this order. They have no names there, because
# saved programs hold them so.
image_usage_fields <- c("image_type", "reads", "writes", "f", "i", "ui")

#' @noRd
new_signature <- function(name, declared, passing, writable, type,
                          record_bytes = numeric(length(name)),
                          detail = vector("list", length(name))) {
  list(
    name = name, declared = declared, passing = passing, writable = writable, type = type,
    record_bytes = record_bytes, detail = detail
  )
}

#' @noRd
launch_signature <- function(signature) {
  is_image <- signature$passing == "image"
  signature$detail[is_image] <- lapply(signature$detail[is_image], function(usage) {
    structure(as.list(usage), names = image_usage_fields)
  })
  calls <- lapply(signature$name, function(name) as.call(list(missing, as.name(name))))
  c(signature, list(missing_call = calls))
}

#' @param kernel A kernel's handle.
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
