#' Make an image
#'
#' An image is device memory that kernels read through a sampler, which can interpolate and wrap
#' around. A vector makes an `image1d_t`, a matrix an `image2d_t` and an array of three dimensions
#' an `image3d_t`. The pixel at `(int2)(i, j)` is R's `x[i + 1, j + 1]`, so the image's width is the
#' number of rows.
#'
#' [cl_read()], [as.array()] and [as.matrix()] give the pixels back. [cl_write()], [cl_fill()] and
#' [cl_copy()] take a whole image, and [cl_read_rect()] and its kin a part.
#'
#' @section Types:
#' A pixel has 1, 2 or 4 channels. With several, they are the array's first dimension: use
#' `aperm(x, c(3, 1, 2))` on a picture that has them last.
#'
#' | `type`, alone or with 2 or 4 | Default for | Kernels use |
#' |---|---|---|
#' | `float`, `half` | double | `read_imagef()`, `write_imagef()` |
#' | `int`, `short`, `char` | integer, logical | `read_imagei()`, `write_imagei()` |
#' | `uint`, `ushort`, `uchar` | raw | `read_imageui()`, `write_imageui()` |
#' | 8 and 16 bits, with `normalized` | | `read_imagef()`, `write_imagef()` |
#'
#' The wrong function gives undefined values. A launch is refused if the kernel's own body calls
#' only wrong ones on that parameter, or its whole source has no right one. SPIR-V is not checked.
#'
#' @param x A numeric, logical, raw or complex vector or array; a buffer or an image to copy; or
#'   `NULL` for zeros.
#' @param type A string: the type of a pixel, such as `"float"` or `"uchar4"`, or `NULL`.
#' @param dim A numeric vector: the dimensions in pixels, or `NULL` for those of `x`.
#' @param normalized A flag: whether kernels see whole numbers as fractions of their type's range,
#'   so that 255 in a `uchar` is 1. R still reads and writes the whole numbers.
#' @param order A string: what the channels are, such as `"bgra"` or `"intensity"`. `NULL` is `"r"`,
#'   `"rg"` or `"rgba"`.
#' @param layered A flag: whether the last dimension counts the layers of an `image1d_array_t` or
#'   `image2d_array_t`.
#' @param access A string: `"read_write"`, `"read_only"` or `"write_only"`, for kernels.
#' @param context A context, or a device for its context.
#' @return `cl_image()` gives an image. `cl_image_formats()` gives a data frame of the `type`,
#'   `normalized` and `order` that the context's 2D images can have, with no rows if it has none.
#' @examplesIf cl_available() && nrow(cl_image_formats()) > 0
#' shift <- cl_kernel("
#'   kernel void shift(read_only image2d_t from, sampler_t sampler, write_only image2d_t to) {
#'     int2 at = (int2)(get_global_id(0), get_global_id(1));
#'     write_imagef(to, at, read_imagef(from, sampler, convert_float2(at) + (float2)(1, 0.5f)));
#'   }")
#' from <- cl_image(matrix(1:12, 4), "float")
#' to <- cl_image(dim = c(4, 3))
#' shift(from, cl_sampler(filter = "linear"), to)
#' as.matrix(to)
#' @export
cl_image <- function(x = NULL, type = NULL, dim = NULL, normalized = FALSE, order = NULL,
                     layered = FALSE, access = "read_write", context = cl_current()) {
  if (handle_kind(x) %in% c("buffer", "image") && missing(context)) {
    context <- ancestor(as_memory(x, "x"), "context")
  }
  if (handle_kind(x) == "image") {
    like <- image_details(x)
    if (missing(normalized)) normalized <- like$normalized
    if (missing(layered)) layered <- like$layered
    order <- order %||% like$order
    dim <- dim %||% like$dim
  }
  context <- as_handle(as_context(context), "context", "context")
  type <- pixel_type(x, type)
  details <- list(
    dim = image_dim(x, dim, type), normalized = as_flag(normalized, "normalized"),
    order = order %||% c("r", "rg", NA, "rgba")[[type_width(type)]],
    layered = as_flag(layered, "layered")
  )
  format <- image_format(type, details, access, context)
  pixels <- image_pixels(x, type, prod(details$dim), context)
  on.exit(if (!identical(pixels, x)) cl_release(pixels))
  .Call(ffi_image_new, context, pixels, format, as_triple(details$dim), access, details)
}

#' @rdname cl_image
#' @export
cl_image_formats <- function(context = cl_current(), access = "read_write") {
  supported_formats(as_context(context), "image2d", access)[c("type", "normalized", "order")]
}

image_types <- c("image1d", "image2d", "image3d", "image1d_array", "image2d_array")

channel_types <- data.frame(
  name = c(
    paste0(rep(c("snorm", "unorm"), each = 2), "_int", c(8, 16)),
    paste0(rep(c("signed", "unsigned"), each = 3), "_int", c(8, 16, 32)), "half_float", "float"
  ),
  scalar = c(
    "char", "short", "uchar", "ushort", "char", "short", "int", "uchar", "ushort", "uint", "half",
    "float"
  ),
  normalized = rep(c(TRUE, FALSE), c(4, 8))
)

channel_counts <- c(
  r = 1, a = 1, intensity = 1, luminance = 1, rg = 2, ra = 2, rgba = 4, bgra = 4, argb = 4,
  abgr = 4, srgba = 4, sbgra = 4
)

#' List the formats that a context's images of one type can have
#' @param context Context: the one to ask.
#' @param image_type String: one of `image_types`.
#' @param access Any R value: the user's `access`, not yet checked.
#' @return A data frame: the columns of cl_image_formats(), and OpenCL's numbers for the
#'   `channel_order` and the `channel_type`.
#' @noRd
supported_formats <- function(context, image_type, access) {
  codes <- if (has_images(context)) {
    .Call(ffi_image_formats, context, constants_of("memory_type")[[image_type]], access)
  } else {
    list(channel_order = integer(), channel_type = integer())
  }
  order <- as.character(enum_names(codes$channel_order, constants_of("channel")))
  row <- base::match(enum_names(codes$channel_type, constants_of("channel")), channel_types$name)
  count <- channel_counts[order]
  formats <- data.frame(
    type = paste0(channel_types$scalar[row], base::ifelse(count > 1, count, "")),
    normalized = channel_types$normalized[row], order = order, codes
  )[!is.na(row) & !is.na(count), ]
  `row.names<-`(formats, NULL)
}

#' Check the type of a new image's pixels, or choose it from the data
#' @param x,type Any R values: the user's arguments of these names, not yet checked.
#' @noRd
pixel_type <- function(x, type) {
  own <- if (handle_kind(x) %in% c("buffer", "image")) cl_info(x, "element_type")
  type <- type %||% own %||% switch(typeof(x),
    integer = ,
    logical = "int",
    raw = "uchar",
    complex = "float2",
    "float"
  )
  if (is_string(type)) type <- sub("^integer", "int", valid_text(type))
  if (!is.null(own) && !identical(type, own)) {
    fail("argument", "`type` is ", describe(type), ", but `x` is ", describe(x), ". Read it first.")
  }
  as_choice(type, "type", c(outer(unique(channel_types$scalar), c("", 2, 4), paste0)))
}

#' Check the dimensions of a new image, or take them from the data
#' @param x,dim Any R values: the user's arguments of these names, not yet checked.
#' @param type String: the type of a pixel.
#' @noRd
image_dim <- function(x, dim, type) {
  if (is.null(x) && is.null(dim)) fail("argument", "Give `x`, the pixels, or `dim`, for zeros.")
  own <- if (handle_kind(x) %in% c("buffer", "image")) {
    cl_info(x, "length")
  } else if (!is.null(x)) {
    element_dim(x, type, "x")
  }
  extents <- as_extents(dim %||% own, if (is.null(dim)) "dim(x)" else "dim", 1)
  if (!is.null(own) && !fills(own, extents)) {
    fail("argument", "`dim` is ", format_dim(extents), ", but `x` is ", format_dim(own), ".")
  }
  extents
}

#' Choose an image's type, and check the image against the device's limits
#' @param details List: the image's settings, as from image_details().
#' @param context Context: a live one, in which the image is to be made.
#' @return A string: one of `image_types`.
#' @noRd
checked_image_type <- function(details, context) {
  rank <- length(details$dim) - details$layered
  if (rank == 0) fail("argument", "A `layered` image has 2 or 3 dimensions, the last for layers.")
  if (rank == 1 && details$layered && is_nvidia(context)) {
    fail("device", "NVIDIA's driver cannot copy to a layered 1D image. Use a 2D image.")
  }
  queries <- c(
    paste0(if (rank == 3) "image3d" else "image2d", "_max_", c("width", "height", "depth")[1:rank]),
    if (details$layered) "image_max_array_size"
  )
  limits <- vapply(queries, function(name) min(info_column(context_devices(context), name, 0)), 0)
  if (any(details$dim > limits)) {
    fail(
      "argument", "An image of ", format_dim(details$dim), " is too large: this device's limit is ",
      format_dim(limits), "."
    )
  }
  paste0("image", rank, "d", if (details$layered) "_array")
}

#' Find OpenCL's format for an image, or raise an error if the device lacks it
#' @param type String: the type of a pixel.
#' @param details List: the image's settings, as from image_details().
#' @param access Any R value: the user's `access`, not yet checked.
#' @param context Context: a live one, in which the image is to be made.
#' @return A list of OpenCL's numbers for the `image_type`, `channel_order` and `channel_type`.
#' @noRd
image_format <- function(type, details, access, context) {
  if (!has_images(context)) fail("device", "This device has no images.")
  order <- as_choice(details$order, "order", names(which(channel_counts == type_width(type))))
  if (details$normalized && !grepl("char|short", type)) {
    fail("argument", "`normalized` is for types of 8 or 16 bits, not `", type, "`.")
  }
  image_type <- checked_image_type(details, context)
  formats <- supported_formats(context, image_type, access)
  row <- which(
    formats$type == type & formats$normalized == details$normalized & formats$order == order
  )[1]
  if (is.na(row)) {
    fail(
      "device", "This device has no `", image_type, "_t` of ",
      if (details$normalized) "normalized ", "`", type, "` in the order \"", order,
      "\". See `cl_image_formats()`."
    )
  }
  list(
    image_type = constants_of("memory_type")[[image_type]],
    channel_order = formats$channel_order[[row]], channel_type = formats$channel_type[[row]]
  )
}

#' Put the pixels of a new image in a buffer
#' @param x Any R value: the user's `x`, not yet checked.
#' @param type String: the type of a pixel.
#' @param count Number: how many pixels the image has.
#' @param context Context: a live one, in which the image is to be made.
#' @return A buffer, which is `x` itself if that is one.
#' @noRd
image_pixels <- function(x, type, count, context) {
  if (handle_kind(x) == "buffer") {
    x
  } else if (handle_kind(x) == "image") {
    side <- box_side(x, NULL, NULL, NULL, "x")
    .Call(ffi_box_gather, side, as_triple(side$size), NULL)
  } else {
    cl_buffer(x, type, count, context = context)
  }
}

#' @export
dim.cl_image <- function(x) {
  if (is_live(x)) as.integer(image_details(x)$dim)
}

#' @export
as.array.cl_image <- function(x, ...) {
  as.array(cl_read(x))
}

#' @export
as.matrix.cl_image <- function(x, ...) {
  as.matrix(cl_read(x))
}

#' @export
as.vector.cl_image <- function(x, mode = "any") {
  as.vector(cl_read(x), mode)
}

#' @export
`[.cl_image` <- function(x, ...) {
  fail("argument", "`[` does not work on an image. Use `cl_read()` or `cl_read_rect()`.")
}

#' @export
length.cl_image <- function(x) {
  length.cl_buffer(x)
}
