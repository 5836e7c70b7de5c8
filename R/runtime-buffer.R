#' Make a buffer
#'
#' A buffer is typed device memory. Unlike an R vector it is changed in place, by kernels and by
#' [cl_write()], and all variables that hold it see the change. It has [length()] and
#' [as.vector()] methods.
#'
#' @section Types:
#' The types are OpenCL's: `char`, `uchar`, `short`, `ushort`, `int` (or `"integer"`), `uint`,
#' `long`, `ulong`, `half`, `float` and `double`, and vectors of 2, 3, 4, 8 or 16 of each. Lengths
#' and positions count elements: one `float4` takes four R values, and one `float3` three.
#'
#' | R data | Default type | Reads back as |
#' |---|---|---|
#' | double | `double` | double |
#' | integer, logical | `int` | integer |
#' | raw | `uchar` | raw |
#' | complex | `double2` | complex |
#' | `integer64` | `long` | `integer64` |
#'
#' Otherwise types up to `int` read as integer, and the rest as double.
#'
#' A value that does not fit is an error that names its position: a fraction or a number out of
#' range for a whole type, a finite number that `float` or `half` would make infinite, or a `long`
#' past 2^53 read as double. Rounding to `float` or `half` is allowed. NA fits `int` (as
#' `INT_MIN`), the floating types (as a marked NaN, so NA and NaN stay distinct), and from
#' `integer64` also `long`. Factors and dates are refused.
#'
#' An `int` of -2^31 reads as NA in an integer, and as -2147483648 with `as = "double"`. Among a
#' buffer's values it must be given as NA. [cl_fill()] and a kernel's scalar also take the number.
#'
#' Bytes lose nothing, as for a `ulong` of 2^63 or more. `cl_read(buffer, as = "raw")` gives them,
#' and `cl_sub_buffer(cl_buffer(bytes), type = "ulong")` takes them. `cl_buffer(bytes, "ulong")`
#' makes a number of each byte.
#'
#' On a device without fp64, doubles with no stated type become `float`, with one warning for each
#' process, and `type = "double"` is an error.
#'
#' @param x A numeric, logical, raw, complex or `integer64` vector or array, a buffer or a
#'   [cl_array()] to copy, or `NULL`. Attributes are not kept.
#' @param type A string: the element type, or `NULL` for the default. Or a layout from
#'   [cl_struct()], for which `x` is a data frame.
#' @param length A whole number of elements, for a buffer of zeros, or `NULL`.
#' @param access A string: what kernels may do. A `"read_only"` buffer goes only to `const` and
#'   `constant` pointers, and a `"write_only"` one only to others. R can read and write any buffer.
#' @param context A context, or a device for its context.
#' @return A buffer.
#' @examplesIf cl_available()
#' points <- cl_buffer(1:8, type = "float4")
#' length(points)
#' as.vector(points)
#' cl_buffer(length = 1000, type = "uint")
#' @export
cl_buffer <- function(x = NULL, type = NULL, length = NULL, access = "read_write",
                      context = cl_current()) {
  if (may_be_on_device(x) && !inherits(type, "cl_struct")) {
    own <- device_buffer(x)
    if (missing(context) && !is.null(own)) context <- ancestor(own, "context")
    values <- values_to_transfer(x, type, as_context(context))
    return(cl_buffer(values, type, length, access, context))
  }
  if (missing(context) && handle_kind(x) == "buffer") {
    check_live(x)
    context <- ancestor(x, "context")
  }
  if (any(inherits(type, "cl_struct"), is.data.frame(x), !is.null(struct_of(x)))) {
    return(new_struct_buffer(x, type %||% struct_of(x), length, access, as_context(context)))
  }
  .Call(ffi_buffer_new, x, type, length, access, as_context(context))
}

#' Use part of a buffer as a buffer, or view it as another type
#'
#' The part shares its memory with the whole, and keeps that memory in use. Work on the two, and on
#' other parts, happens in the order of your calls. OpenCL leaves it undefined what one launch does
#' with two arguments that overlap, if it writes to either.
#'
#' With `type`, the same bytes count as elements of that type. Nothing is copied or converted.
#' `start` and `n` still count the elements of `buffer`, and their bytes must make whole elements of
#' `type`. An element of three values, such as a `float3`, takes the room of four.
#'
#' @param buffer A buffer, or a part of one.
#' @param start A whole number: the position of the first element, from 1. The elements before it
#'   must take a multiple of the device's `mem_base_addr_align` bits, which is often 128 or 512
#'   bytes. The error for another position names one that works.
#' @param n A whole number of elements, or `NULL` for all from the start to the end.
#' @param type An element type or a struct's layout, as for [cl_buffer()]. `NULL` keeps that of
#'   `buffer`.
#' @return A buffer with the same access.
#' @examplesIf cl_available()
#' whole <- cl_buffer(length = 2048, type = "int")
#' cl_fill(cl_sub_buffer(whole, start = 1025, n = 2), 7)
#' cl_read(whole, 1024, 4)
#'
#' numbers <- cl_buffer(1:8, "float")
#' length(cl_sub_buffer(numbers, type = "float4"))
#' sprintf("%x", cl_read(cl_sub_buffer(numbers, n = 2, type = "int")))
#' @export
cl_sub_buffer <- function(buffer, start = 1, n = NULL, type = NULL) {
  if (missing(buffer)) fail_missing("buffer")
  if (!is.null(struct_of(buffer)) || inherits(type, "cl_struct")) {
    return(struct_sub_buffer(buffer, start, n, type))
  }
  .Call(ffi_sub_buffer, buffer, start, n, type)
}

#' Warn, once in a session, that doubles are stored as floats
#' @param ... Ignored: C code calls this with one argument.
#' @noRd
warn_no_fp64 <- function(...) {
  if (is.null(session$warned_of_fp64)) {
    session$warned_of_fp64 <- TRUE
    signal_warning(kind = "precision", paste(
      "This device has no double precision (fp64), so doubles are stored as `float`, with",
      "about 7 digits. State `type = \"float\"` to do so without this warning."
    ))
  }
}

#' Load bit64, or raise an error if it is not installed
#'
#' Without its methods, an integer64 would act as tiny doubles.
#' @param ... Ignored: C code calls this with one argument.
#' @noRd
load_bit64 <- function(...) {
  if (!requireNamespace("bit64", quietly = TRUE)) {
    fail("argument", "`as = \"integer64\"` needs the bit64 package. Install it.")
  }
}
