# OpenCL's element types.

#' Give C's table of element types
#' @return A list of columns: each type's `name`, its `width` in values, and its `bytes`.
#' @noRd
type_table <- function() {
  if (is.null(session$types)) session$types <- .Call(ffi_element_types)
  session$types
}

#' Name every element type, from `"char"` to `"double16"`
#' @noRd
element_types <- function() {
  type_table()$name
}

#' Name the element types that have one value
#' @noRd
scalar_types <- function() {
  element_types()[type_table()$width == 1]
}

#' Count the R values that one element takes
#' @param type String: an element type, such as `"float4"`.
#' @noRd
type_width <- function(type) {
  max(1, as.numeric(sub("\\D+", "", type)), na.rm = TRUE)
}

#' Give the bytes that an element takes on a device, where three values take the room of four
#' @param type String: an element type, such as `"float3"`.
#' @noRd
type_bytes <- function(type) {
  type_table()$bytes[[base::match(type, element_types())]]
}
