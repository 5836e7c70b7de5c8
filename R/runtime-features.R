# Tests of what a device or a context offers.

#' @param device A device.
#' @noRd
has_fp64 <- function(device) {
  "cl_khr_fp64" %in% cl_info(device, "extensions")
}

#' @param context A context.
#' @noRd
has_images <- function(context) {
  all(vapply(context_devices(context), cl_info, NA, "image_support"))
}

#' @param context A live context.
#' @noRd
is_nvidia <- function(context) {
  grepl("NVIDIA", info_or(ancestor(first_device(context), "platform"), "name", ""))
}
