# Arrays where the runtime takes buffers: see R/runtime-values.R.

# nolint start: object_name_linter.

#' @export
device_buffer.cl_array <- function(x) {
  .Call(ffi_array_buffer, x)
}

#' Convert an array for a kernel's parameter, where that needs no checks
#' @param x An array: the argument.
#' @param scalar A string: a scalar type of OpenCL.
#' @return `x` in that type, or `NULL` if that takes the checks of a transfer.
#' @noRd
in_scalar_type <- function(x, scalar) {
  own <- cl_type(x)
  if (is.complex(x)) {
    if (scalar %in% c("void", part_types[[own]])) x
  } else if (scalar %in% c("void", c_types[[own]])) {
    x
  } else if (scalar == "double" && widest_real(context_of(x)) == "double") {
    cast(x, "double")
  } else if (scalar == "float") {
    narrow <- cast(x, "float")
    if (own != "double" || !any(is.infinite(narrow) & is.finite(x))) narrow
  }
}

#' @export
as_kernel_argument.cl_array <- function(x, parameter) {
  if (!has_context(x) && !all(parameter$writable, is.numeric(x) | is.logical(x))) {
    return(cl_collect(x))
  }
  width <- type_width(parameter$type)
  ready <- if (width != 3 && (length(x) * (1 + is.complex(x))) %% width == 0) {
    in_scalar_type(x, sub("\\d+", "", parameter$type))
  }
  if (!is.null(ready)) {
    buffer <- .Call(ffi_array_buffer, ready)
    return(list(buffer = if (parameter$writable) cl_buffer(buffer) else buffer, value = x))
  }
  if (!parameter$writable) {
    return(cl_collect(x))
  }
  buffer <- in_terms_of(
    cl_buffer(cl_collect(x), parameter$type, context = context_of(x)),
    c(x = gsub("^[^`]*`|`.*", "", parameter$label))
  )
  list(buffer = buffer, value = x)
}

#' @export
from_kernel_result.cl_array <- function(x, buffer) {
  if (is.complex(x)) {
    with_shape(array_of_buffer(buffer, cl_type(x)), shape_of(x))
  } else if (has_array_layout(buffer)) {
    input_array(buffer, shape_of(x))
  } else {
    with_shape(array_of_buffer(buffer), shape_of(x))
  }
}

# nolint end
