# Says what a buffer holds. One of structs is a buffer of `uchar` whose handle has their layout as
# its attribute `struct`.

#' Give the layout of a buffer's structs, or `NULL` for any other value
#' @param x Any R value.
#' @noRd
struct_of <- function(x) {
  attr(x, "struct", exact = TRUE)
}

#' Mark a buffer, or the event of a read, as having structs
#' @param handle A buffer of `uchar`, or such an event.
#' @param layout List: the struct's layout, or `NULL` to leave it unmarked.
#' @noRd
with_struct <- function(handle, layout) {
  `attr<-`(handle, "struct", layout)
}

#' Describe a buffer or an image, in a list of entries for cl_info()
#' @param x A buffer or an image, which must be live.
#' @noRd
buffer_layout <- function(x) {
  own <- .Call(ffi_buffer_layout, x)
  layout <- struct_of(x)
  if (!is.null(layout)) {
    own[c("element_type", "length")] <- list(layout$name, own$size / layout$size)
    own$read_as <- if (is.null(layout$members)) "raw" else "data.frame"
  }
  own
}

#' Make a data frame with a row for each member of a struct, and of the structs in it
#' @param members List: a layout's members.
#' @param prefix String: what to put before their names.
#' @param start Number: the offset of their struct.
#' @noRd
member_table <- function(members, prefix = "", start = 0) {
  do.call(rbind, lapply(members, function(member) {
    name <- paste0(prefix, member$name, if (member$is_array) paste0("[", member$count, "]"))
    offset <- start + member$offset
    rbind(
      data.frame(member = name, type = member$type, offset = offset, size = member$size),
      member_table(member$layout$members, paste0(name, "."), offset)
    )
  }))
}
