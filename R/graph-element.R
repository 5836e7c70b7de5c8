# The element types of arrays. C copies this table at load.

#' Describe an element type
#' @param name String: what users call it. Saved arrays have it too.
#' @param r_type String: the type of R's vector for its values.
#' @param c_type String: its type in OpenCL C.
#' @param bits Number: its precision, or 0 if it is for integers.
#' @param number String: the type that `+` and `*` work in for it.
#' @param real String: the type that `/` and `exp()` work in for it.
#' @param single String: the type that stands in for it where there is no fp64.
#' @param part String: the type of its real and imaginary parts.
#' @param pair String: the complex type that has it as those.
#' @noRd
element_type <- function(name, r_type, c_type, bits, number = name, real = name, single = name,
                         part = name, pair = "complex") {
  list(
    name = name, r_type = r_type, c_type = c_type, bits = bits, number = number, real = real,
    single = single, part = part, pair = pair
  )
}

# In order of width, except that a double and a complex float make a complex.
element_table <- list(
  element_type("logical", "logical", "int", 0, number = "integer", real = "double"),
  element_type("integer", "integer", "int", 0, real = "double"),
  element_type("float", "double", "float", 32, pair = "complex_float"),
  element_type("double", "double", "double", 64, single = "float"),
  element_type("complex_float", "complex", "float2", 32, part = "float", pair = "complex_float"),
  element_type("complex", "complex", "double2", 64, single = "complex_float", part = "double")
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
part_types <- element_column("part")
pair_types <- element_column("pair")
is_complex_type <- part_types != array_types
floating_types <- rev(array_types[real_bits > 0 & !is_complex_type])

# The types of R's vectors of real numbers.
real_r_types <- unique(r_types[!is_complex_type])

#' Find the widest of some types
#' @param types Character vector: names of element types.
#' @noRd
widest_of <- function(types) {
  widest <- array_types[[max(base::match(types, array_types))]]
  if (widest == "complex_float" && "double" %in% types) "complex" else widest
}

#' Write the C that converts a value to another type, and keeps NA
#' @param code String: C for a value of the type `from`.
#' @param from,to Strings: names of element types.
#' @noRd
converted <- function(code, from, to) {
  if (from == to || (c_types[[from]] == c_types[[to]] && to != "logical")) {
    return(code)
  }
  # Before R 4.4, an integer's NA is NA in both parts.
  has_zero_part <- any(real_bits[[from]] > 0, !is.na(Im(as.complex(NA))))
  if (is_complex_type[[to]] && !is_complex_type[[from]] && has_zero_part) {
    return(paste0("((", c_types[[to]], ")(", converted(code, from, part_types[[to]]), ", 0))"))
  }
  paste0("r_", if (to == "logical") to else c_types[[to]], "_of_", c_types[[from]], "(", code, ")")
}
