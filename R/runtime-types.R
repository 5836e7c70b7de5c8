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

#' @param type A string: an element type.
#' @return A number: how many R values one element takes.
#' @noRd
type_width <- function(type) {
  max(1, as.numeric(sub("\\D+", "", type)), na.rm = TRUE)
}

#' Give the bytes that an element takes on a device, where three values take the room of four
#' @param type A string: an element type.
#' @noRd
type_bytes <- function(type) {
  type_table()$bytes[[match(type, element_types())]]
}
