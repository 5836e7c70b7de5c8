# Arrays where the runtime takes buffers: see R/runtime-values.R.

# nolint start: object_name_linter.

#' @export
start_work.cl_array <- function(x) {
  .Call(ffi_array_buffer, x)
}

#' @param x An array.
#' @param scalar A string: a scalar type of OpenCL.
#' @return `x` in that type, or `NULL` if that takes the checks of a transfer.
#' @noRd
in_scalar_type <- function(x, scalar) {
  own <- cl_type(x)
  if (scalar %in% c("void", c_types[[own]])) {
    x
  } else if (scalar == "double" && widest_real(context_of(x)) == "double") {
    cast(x, "double")
  } else if (scalar == "float") {
    narrow <- cast(x, "float")
    if (own != "double" || !any(is.infinite(narrow) & is.finite(x))) narrow
  }
}

#' @export
lend.cl_array <- function(x, parameter) {
  if (!has_context(x) && !all(parameter$writable, is.numeric(x) | is.logical(x))) {
    return(cl_collect(x))
  }
  width <- type_width(parameter$type)
  ready <- if (width != 3 && length(x) %% width == 0) {
    in_scalar_type(x, sub("\\d+", "", parameter$type))
  }
  if (!is.null(ready)) {
    buffer <- .Call(ffi_array_buffer, ready)
    return(list(if (parameter$writable) cl_buffer(buffer) else buffer, x))
  }
  if (!parameter$writable) {
    return(cl_collect(x))
  }
  buffer <- in_terms_of(
    cl_buffer(cl_collect(x), parameter$type, context = context_of(x)),
    c(x = gsub("^[^`]*`|`.*", "", parameter$label))
  )
  list(buffer, x)
}

#' @export
take_back.cl_array <- function(x, buffer) {
  if (is_adoptable(buffer)) {
    .Call(ffi_array_adopt, buffer, FALSE, shape_of(x))
  } else {
    with_shape(array_of_buffer(buffer), shape_of(x))
  }
}

# nolint end
