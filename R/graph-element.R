# The element types of arrays. C copies this table at load.

#' Describe an element type
#' @param name String: what users call it. Saved arrays have it too.
#' @param r_type String: the type of R's vector for its values.
#' @param c_type String: its type in OpenCL C.
#' @param bits Number: its precision, or 0 if it is for integers.
#' @param number String: the type that `+` and `*` work in for it.
#' @param real String: the type that `/` and `exp()` work in for it.
#' @param single String: the type that stands in for it where there is no fp64.
#' @noRd
element_type <- function(name, r_type, c_type, bits, number = name, real = name, single = name) {
  list(
    name = name, r_type = r_type, c_type = c_type, bits = bits, number = number, real = real,
    single = single
  )
}

# In order of width.
element_table <- list(
  element_type("logical", "logical", "int", 0, number = "integer", real = "double"),
  element_type("integer", "integer", "int", 0, real = "double"),
  element_type("float", "double", "float", 32),
  element_type("double", "double", "double", 64, single = "float")
)

array_types <- vapply(element_table, `[[`, "", "name")

#' Give one column of the table, named by the types
#' @param name String: an argument of element_type().
#' @noRd
element_column <- function(name) {
  structure(unlist(lapply(element_table, `[[`, name)), names = array_types)
}

r_types <- element_column("r_type")
c_types <- element_column("c_type")
real_bits <- element_column("bits")
real_types <- element_column("real")
single_types <- element_column("single")
floating_types <- rev(array_types[real_bits > 0])

#' Find the widest of some types
#' @param types Character vector: names of element types.
#' @noRd
widest_of <- function(types) {
  array_types[[max(base::match(types, array_types))]]
}

#' Write the C that converts a value to another type, and keeps NA
#' @param code String: C for a value of the type `from`.
#' @param from,to Strings: names of element types.
#' @noRd
converted <- function(code, from, to) {
  if (from == to || (c_types[[from]] == c_types[[to]] && to != "logical")) {
    return(code)
  }
  paste0("r_", if (to == "logical") to else c_types[[to]], "_of_", c_types[[from]], "(", code, ")")
}
