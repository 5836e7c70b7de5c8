# Buffers of structs. The functions here count in structs, and leave the bytes to C.

#' Tell whether two structs have the same members in the same places
#' @param a,b Lists: their layouts.
#' @noRd
is_same_struct <- function(a, b) {
  a$size == b$size && identical(a$members, b$members) && (length(a$members) > 0 || a$name == b$name)
}

#' Refuse a buffer of structs for a parameter of another type
#' @param argument List: the `value`, and its parameter's `layout`, `label`, `declared` and `type`.
#'   C code calls this.
#' @noRd
check_struct_argument <- function(argument) {
  own <- struct_of(argument$value)
  wanted <- argument$layout
  if (argument$type == "void" || (!is.null(wanted$size) && is_same_struct(own, wanted))) {
    return(NULL)
  }
  shown <- function(layout) {
    members <- member_table(layout$members)
    paste0(
      "{", toString(paste(members$type, members$member, "at", members$offset)), "} in ",
      layout$size, " bytes"
    )
  }
  fail(
    "argument", argument$label, " is `", argument$declared, "`, but got a buffer of `", own$name,
    "`",
    if (length(own$members) && length(wanted$members)) paste0(
      ", which has ", shown(own), " and not ", shown(wanted)
    ),
    ". `cl_sub_buffer(type =)` views its bytes as another type."
  )
}

#' Turn a range of a buffer's structs into one of its bytes
#' @param buffer A buffer of structs.
#' @param start,n Any R values: the user's position and count, or `NULL` for all the rest.
#' @param names Character vector: what errors call those two.
#' @return A list of the `start` and `n` in bytes.
#' @noRd
struct_range <- function(buffer, start, n, names = c("start", "n")) {
  count <- length(buffer)
  before <- as_whole_number(start, names[[1]], 1, count + 1) - 1
  n <- if (is.null(n)) count - before else as_whole_number(n, names[[2]])
  if (before + n > count) {
    fail(
      "argument", "`", names[[2]], "` covers ", format_dim(n), " structs from `", names[[1]],
      "` = ", format_dim(before + 1),
      ", which runs past the end of a buffer of ", format_dim(count), "."
    )
  }
  list(start = before * struct_of(buffer)$size + 1, n = n * struct_of(buffer)$size)
}

#' Turn the user's structs into bytes
#' @param x Any R value, given for the argument `name`.
#' @param layout List: the struct's layout.
#' @param name String: the argument that errors name.
#' @noRd
struct_bytes <- function(x, layout, name) {
  as.vector(
    pack_argument(list(value = x, layout = layout, label = quoted(name), declared = layout$name))
  )
}

#' Check the user's `as` for structs, and give what their bytes are to be read as
#' @param as Any R value, given for that argument.
#' @param layout List: the struct's layout.
#' @return The layout, with the type for its `long` members. `NULL` for bytes.
#' @noRd
struct_reading <- function(as, layout) {
  as <- as_choice(as %||% "double", "as", c("double", "integer64", "raw"))
  if (as != "raw" && !is.null(layout$members)) c(unclass(layout), long = as)
}

#' Turn bytes that have been read into structs
#' @param bytes Raw vector: whole structs.
#' @param reading What struct_reading() gave.
#' @noRd
structs_read <- function(bytes, reading) {
  if (is.null(reading)) {
    bytes
  } else {
    unpack_structs(matrix(bytes, reading$size), reading, reading$long)
  }
}

#' Do the work of cl_buffer() for structs
#' @param x,length,access Any R values, given for these arguments.
#' @param layout List: the struct's layout.
#' @param context A context: where it is made.
#' @noRd
new_struct_buffer <- function(x, layout, length, access, context) {
  if (!inherits(layout, "cl_struct")) {
    fail("argument", "`x` is ", describe(x), ", so `type` must be a layout from `cl_struct()`.")
  }
  own <- struct_of(x)
  if (handle_kind(x) == "buffer" && (is.null(own) || !is_same_struct(own, layout))) {
    fail("argument", "`x` is ", describe(x), ", and a copy keeps its type. See `cl_sub_buffer()`.")
  }
  if (!is.null(x) && is.null(own)) x <- struct_bytes(x, layout, "x")
  bytes <- if (!is.null(length)) as_whole_number(length, "length") * layout$size
  given <- if (is.null(own)) base::length(x) / layout$size else base::length(x)
  if (!is.null(x) && isTRUE(length != given)) {
    fail(
      "argument", "`length` is ", format_dim(length), ", but `x` has ", format_dim(given),
      " structs."
    )
  }
  with_struct(.Call(ffi_buffer_new, x, "uchar", bytes, access, context), layout)
}

#' Do the work of cl_sub_buffer() where the buffer or the view has structs
#' @param buffer,start,n,type Any R values, given for these arguments.
#' @noRd
struct_sub_buffer <- function(buffer, start, n, type) {
  own <- struct_of(buffer)
  layout <- if (inherits(type, "cl_struct")) type else if (is.null(type)) own
  range <- if (is.null(own)) list(start = start, n = n) else struct_range(buffer, start, n)
  devices <- context_devices(ancestor(as_handle(buffer, "buffer", "buffer"), "context"))
  alignment <- max(info_column(devices, "mem_base_addr_align", 8)) / 8
  if (!is.null(own) && range$n > 0 && (range$start - 1) %% alignment != 0) {
    step <- which.max((seq_len(alignment) * own$size) %% alignment == 0)
    fail(
      "argument", "On this device a sub-buffer begins at a multiple of ", alignment,
      " bytes. For `", own$name,
      "`, `start` must be 1 more than a multiple of ", step, "."
    )
  }
  part <- .Call(
    ffi_sub_buffer, buffer, range$start, range$n, if (is.null(layout)) type else "uchar"
  )
  if (!is.null(layout) && length(part) %% layout$size != 0) {
    fail(
      "argument", "`type` takes ", layout$size, " bytes, but the range has ",
      format_dim(length(part)), "."
    )
  }
  with_struct(part, layout)
}

#' Do the work of cl_fill() for structs, by copies that double what has been filled
#' @param buffer A buffer of structs.
#' @param value,queue,start,n Any R values, given for these arguments.
#' @noRd
fill_structs <- function(buffer, value, queue, start, n) {
  range <- struct_range(buffer, start, n)
  bytes <- struct_bytes(value, struct_of(buffer), "value")
  if (length(bytes) != struct_of(buffer)$size) {
    fail(
      "argument", "`value` must be one struct, but has ", length(bytes) / struct_of(buffer)$size,
      "."
    )
  }
  done <- min(length(bytes), range$n)
  .Call(ffi_write, buffer, bytes[seq_len(done)], range$start, queue)
  while (done < range$n) {
    .Call(
      ffi_copy, buffer, buffer, queue, range$start, range$start + done, min(done, range$n - done)
    )
    done <- 2 * done
  }
  buffer
}

#' Do the work of cl_copy() where a buffer has structs
#' @param from,to,queue,from_start,to_start,n Any R values, given for these arguments.
#' @noRd
copy_structs <- function(from, to, queue, from_start, to_start, n) {
  if (is.null(struct_of(from)) || is.null(struct_of(to)) ||
    !is_same_struct(struct_of(from), struct_of(to))) {
    fail(
      "argument", "`from` is ", describe(from), " and `to` is ", describe(to),
      ", but they must have one type."
    )
  }
  source <- struct_range(from, from_start, n, c("from_start", "n"))
  target <- struct_range(to, to_start, source$n / struct_of(from)$size, c("to_start", "n"))
  .Call(ffi_copy, from, to, queue, source$start, target$start, source$n)
}
