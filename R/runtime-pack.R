# Lists and data frames to and from the bytes of structs. Bytes are a matrix with a column for each.

#' Arrange structs as one column for each member
#' @param x Any R value: a data frame, a named list, or a list of named lists.
#' @param label String: what errors call `x`.
#' @return A list of the `columns` and their length `n`.
#' @noRd
as_columns <- function(x, label) {
  if (is.data.frame(x)) {
    return(list(columns = as.list(x), n = nrow(x)))
  }
  rows <- if (is.list(x) && is.null(names(x))) x else list(x)
  for (row in rows) check_row(row, rows[[1]], label)
  names <- if (length(rows)) names(rows[[1]])
  columns <- lapply(names, function(name) lapply(rows, `[[`, name))
  list(columns = structure(columns, names = names), n = length(rows))
}

#' Check that one struct is a named list with the same names as the first
#' @param row,first Any R values: one of several structs, and the first of them.
#' @param label String: what errors call the structs.
#' @noRd
check_row <- function(row, first, label) {
  if (!is.list(row) || is.null(names(row)) || (is.data.frame(row) && nrow(row) != 1)) {
    fail("argument", label, " needs a named list for each struct, but got ", describe(row), ".")
  }
  if (length(row) != length(first) || !setequal(names(row), names(first))) {
    fail("argument", label, " has lists whose names differ.")
  }
}

#' Turn structs into a raw matrix, with a column for each
#' @param x Any R value: the structs, as for as_columns().
#' @param layout List: the struct's `size` and `members`.
#' @param label String: what errors call `x`.
#' @noRd
pack_structs <- function(x, layout, label) {
  given <- as_columns(x, label)
  bytes <- matrix(raw(), layout$size, given$n)
  if (given$n == 0) {
    return(bytes)
  }
  wanted <- vapply(layout$members, `[[`, "", "name")
  names <- names(given$columns)
  if (!setequal(names, wanted) || anyDuplicated(names)) {
    fail(
      "argument", label, " must have each of the members ", quoted(wanted), " once, but has ",
      quoted(names), "."
    )
  }
  for (member in layout$members) {
    bytes[member$offset + seq_len(member$size), ] <- pack_member(
      given$columns[[member$name]], member, given$n,
      paste0("Member `", member$name, "` of ", sub("^(.)", "\\L\\1", label, perl = TRUE))
    )
  }
  bytes
}

#' Turn one member's column into bytes, struct after struct
#' @param column Any R value: the member's values for `n` structs.
#' @param member List: one of a layout's members.
#' @param n Number: how many structs there are.
#' @param label String: what errors call the member.
#' @noRd
pack_member <- function(column, member, n, label) {
  one_each <- is.list(column) && !is.data.frame(column)
  if (one_each && (member$is_array || member$type != "struct" || any(vapply(column, is.raw, NA)))) {
    return(vapply(column, pack_values, raw(member$size), member, 1, label, USE.NAMES = FALSE))
  }
  if (one_each) column <- unname(unclass(column))
  pack_values(if (is.matrix(column)) t(column) else column, member, n, label)
}

#' Turn a member's values into bytes, and check that they fill it in each struct
#' @param values Any R value: the member's values for `n` structs, one struct after the other.
#' @param member,n,label As for pack_member().
#' @noRd
pack_values <- function(values, member, n, label) {
  if (n == 1 && sum(dim(values) > 1) > 1 && !is.list(values)) {
    fail("argument", label, " is a matrix, whose order is not C's. Pass `as.vector(t(x))`.")
  }
  bytes <- encode_values(values, member, n, label)
  if (length(bytes) != n * member$size) {
    each <- member$count * if (member$type %in% element_types()) type_width(member$type) else 1
    fail(
      "argument", label, " is `", member$type, if (member$is_array) paste0("[", member$count, "]"),
      "`, which takes ", each, if (each == 1) " value" else " values", " in each struct, but got ",
      describe(values), if (n > 1) paste(" for", n, "structs"), "."
    )
  }
  as.vector(bytes)
}

#' Turn a member's values into bytes
#'
#' A raw vector of the member's size is taken as those bytes already.
#' @param values,member,n,label As for pack_values().
#' @noRd
encode_values <- function(values, member, n, label) {
  if (member$type == "bool" && anyNA(values)) {
    fail("argument", label, " is `bool`, which has no NA.")
  }
  is_bytes <- is.raw(values) && (length(values) == n * member$size || grepl("long", member$type))
  bytes <- if (is_bytes) {
    values
  } else if (member$type == "struct") {
    pack_structs(values, member$layout, label)
  } else {
    .Call(ffi_encode, values, sub("bool", "uchar", member$type), label)
  }
  if (member$type == "bool" && any(bytes > 1)) {
    fail("argument", label, " is `bool`, but got ", describe(values), ".")
  }
  bytes
}

#' Turn the bytes of structs into a data frame, with a row for each
#' @param bytes Raw matrix: a column for each struct.
#' @param layout List: the struct's `members`.
#' @param long String: how 64-bit whole numbers are read.
#' @noRd
unpack_structs <- function(bytes, layout, long = "double") {
  columns <- lapply(layout$members, function(member) {
    unpack_member(bytes[member$offset + seq_len(member$size), , drop = FALSE], member, long)
  })
  names(columns) <- vapply(layout$members, `[[`, "", "name")
  structure(columns, class = "data.frame", row.names = .set_row_names(ncol(bytes)))
}

#' Turn one member's bytes into a column of a data frame
#' @param bytes Raw matrix: just this member's bytes, with a column for each struct.
#' @param member List: one of a layout's members.
#' @param long String: how 64-bit whole numbers are read.
#' @noRd
unpack_member <- function(bytes, member, long) {
  if (member$type == "struct") {
    unpack <- function(some) unpack_structs(matrix(some, member$layout$size), member$layout, long)
    each <- function(i) unpack(bytes[, i])
    return(if (member$is_array) lapply(seq_len(ncol(bytes)), each) else unpack(bytes))
  }
  as <- if (grepl("long", member$type)) long
  values <- if (member$type == "bool") {
    as.logical(bytes)
  } else if (identical(as, "raw")) {
    return(t(bytes))
  } else {
    in_terms_of(
      .Call(ffi_decode, bytes, member$type, paste0("Member `", member$name, "`"), as),
      c(
        `as = "integer64"` = "cl_unpack(long =)` or `cl_read(as =)",
        `as = "raw"` = "cl_unpack(long = \"raw\")"
      )
    )
  }
  count <- member$count * if (member$type == "bool") 1 else type_width(member$type)
  if (count == 1) values else t(`dim<-`(values, c(count, ncol(bytes))))
}

#' Turn a data frame of one struct into a named list
#' @param frame Data frame: one struct, from unpack_structs().
#' @noRd
first_row <- function(frame) {
  lapply(frame, function(x) {
    if (is.data.frame(x)) first_row(x) else if (is.list(x)) x[[1]] else c(x)
  })
}

#' Give a layout back, or raise an error if its members are not known
#' @param layout List: the struct's layout, from struct_layout().
#' @noRd
with_members <- function(layout) {
  if (is.null(layout$members)) {
    fail(
      "unsupported", "`", layout$name, "` cannot be made from an R list, because ", layout$problem,
      ". Pass its ", layout$size, " bytes as a raw vector."
    )
  }
  layout
}

#' Turn a kernel's struct argument into bytes
#' @param argument List: the `value`, and its parameter's `layout`, `label` and `declared` type. C
#'   code calls this.
#' @return A raw vector. Its `dim` tells unpack_result() what it came from.
#' @noRd
pack_argument <- function(argument) {
  value <- argument$value
  layout <- argument$layout
  if (is.raw(value) && length(value) %% layout$size == 0) {
    return(c(unname(unclass(value)), raw()))
  }
  if (!is.list(value) || (is.object(value) && !is.data.frame(value))) {
    fail(
      "argument", argument$label, " is `", argument$declared, "`, but got ", describe(value),
      ". Pass a named list, or ", layout$size, " raw bytes, for each struct."
    )
  }
  bytes <- pack_structs(value, with_members(layout), argument$label)
  if (!is.data.frame(value) && length(names(value))) dim(bytes) <- length(bytes)
  bytes
}

#' Turn a kernel's result of structs back into the form that its argument had
#' @param bytes Raw vector: a kernel's result.
#' @param layout List: the struct's layout, from struct_layout().
#' @noRd
unpack_result <- function(bytes, layout) {
  if (is.null(dim(bytes)) || is.null(layout$members)) {
    return(as.vector(bytes))
  }
  frame <- unpack_structs(matrix(bytes, layout$size), layout)
  if (length(dim(bytes)) == 1) first_row(frame) else frame
}
