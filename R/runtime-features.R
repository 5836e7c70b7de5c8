# Tests of what a device or a context offers.

#' Tell whether a device has double precision
#' @param device Device: the one to ask.
#' @noRd
has_fp64 <- function(device) {
  "cl_khr_fp64" %in% cl_info(device, "extensions")
}

#' Tell whether all of a context's devices have images
#' @param context Context: the one to ask.
#' @noRd
has_images <- function(context) {
  all(vapply(context_devices(context), cl_info, NA, "image_support"))
}

#' Tell whether a context is on NVIDIA's driver
#' @param context Context: a live one, to ask.
#' @noRd
is_nvidia <- function(context) {
  grepl("NVIDIA", info_or(ancestor(first_device(context), "platform"), "name", ""))
}
