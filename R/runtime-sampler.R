#' Make a sampler
#'
#' A sampler tells `read_imagef()` and its kin how to read an image. In pixel coordinates, the
#' centre of the first pixel is at 0.5.
#'
#' @param normalized A flag: whether coordinates run from 0 to 1, or count pixels.
#' @param addressing A string: what lies outside the image. `"clamp_to_edge"` is the nearest pixel,
#'   `"clamp"` is zero, and `"none"` is undefined. `"repeat"` and `"mirrored_repeat"` tile the
#'   image, and need `normalized`.
#' @param filter A string: `"nearest"`, or `"linear"` to interpolate. That is defined only for
#'   `read_imagef()` with `float` coordinates, and a GPU may weigh in steps of 1/256.
#' @param context A context, or a device for its context.
#' @return A sampler, for a kernel's `sampler_t` parameter.
#' @seealso [cl_image()]
#' @examplesIf cl_available() && nrow(cl_image_formats()) > 0
#' cl_sampler(normalized = TRUE, addressing = "repeat", filter = "linear")
#' @export
cl_sampler <- function(normalized = FALSE, addressing = "clamp_to_edge", filter = "nearest",
                       context = cl_current()) {
  normalized <- as_flag(normalized, "normalized")
  modes <- constants_of("addressing")
  filters <- constants_of("filter")
  addressing <- as_choice(addressing, "addressing", names(modes))
  filter <- as_choice(filter, "filter", names(filters))
  if (endsWith(addressing, "repeat") && !normalized) {
    fail("argument", "`addressing` is \"", addressing, "\", which needs `normalized = TRUE`.")
  }
  context <- as_context(context)
  if (!has_images(context)) fail("device", "This device has no images, and so no samplers.")
  .Call(ffi_sampler_new, context, normalized, modes[[addressing]], filters[[filter]])
}
