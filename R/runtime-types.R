# OpenCL's element types.

scalar_types <- c(
  "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"
)
element_types <- as.vector(outer(scalar_types, c("", 2, 3, 4, 8, 16), paste0))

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
  sizes <- c(char = 1, short = 2, half = 2, int = 4, float = 4, long = 8, double = 8)
  sizes[[gsub("^u|[0-9]", "", type)]] * 2^ceiling(log2(type_width(type)))
}
