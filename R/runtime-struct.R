#' Pass structs to kernels
#'
#' A kernel's struct parameter takes a named list. A pointer to structs also takes a data frame
#' with a row for each, a list of named lists, or [cl_output()], and its result is a data frame, or
#' a named list if it was given one. Every member must be given, in any order. Sizes, offsets and
#' padding are the device's own.
#'
#' Members may be scalars, vectors, enums, `bool`, structs, and arrays of these. Values are checked
#' as for [cl_buffer()]. In a data frame, a member of several values is a matrix column, a struct
#' is a data frame column, and an array of structs is a list column. An array of several dimensions
#' is one vector, in C's order. A raw vector of a member's size is that member's bytes.
#'
#' Unions, and structs whose members come from macros, go in and come back only as raw bytes.
#'
#' @section Buffers of structs:
#' To keep structs on the device, give the layout from `cl_struct()` as the `type` of [cl_buffer()].
#' [cl_read()] and its kin then read and write data frames, and lengths and positions count structs.
#' `as = "integer64"` is for `long` members, and `as = "raw"` gives the bytes. A kernel takes such a
#' buffer only for a struct with the same members, types and offsets, or for `void`.
#'
#' `cl_pack()` and `cl_unpack()` turn structs into bytes and back. A buffer of `uchar` with such
#' bytes is taken for any struct whose size divides its length.
#'
#' @param kernel A function from [cl_kernel()].
#' @param parameter A string: the name of a parameter that is a struct or points to structs.
#' @param x For `cl_pack()`, a named list, a list of those, or a data frame. For `cl_unpack()`, a
#'   raw vector or a buffer of `uchar`.
#' @param layout An object from `cl_struct()`.
#' @param long A string: whether `long` and `ulong` members, which may be too large for
#'   `"double"`, are read as `"integer64"` or as a `"raw"` matrix of their bytes. Both pack again.
#' @return `cl_struct()` gives the layout, a list with the `size` and `alignment` in bytes that
#'   prints its members. `cl_pack()` gives a raw vector, and `cl_unpack()` a data frame.
#' @examplesIf cl_available()
#' move <- cl_kernel("
#'   typedef struct { char id; float2 at; float speed; } body;
#'   typedef struct { float2 direction; float seconds; } stage;
#'   kernel void move(global body *bodies, stage s) {
#'     global body *b = bodies + get_global_id(0);
#'     b->at += s.direction * b->speed * s.seconds;
#'   }")
#' bodies <- data.frame(id = 1:3, speed = c(1, 2, 4))
#' bodies$at <- matrix(0, 3, 2)
#' move(bodies, list(direction = c(1, -1), seconds = 0.5))$bodies
#'
#' layout <- cl_struct(move, "bodies")
#' layout
#' buffer <- cl_buffer(bodies, layout)
#' for (i in 1:10) move(buffer, list(direction = c(0, 1), seconds = 1))
#' cl_read(buffer)
#' cl_unpack(cl_pack(bodies, layout), layout)
#' @export
cl_struct <- function(kernel, parameter) {
  if (missing(kernel)) fail_missing("kernel")
  if (missing(parameter)) fail_missing("parameter")
  signature <- kernel_signature(as_handle(kernel, "kernel", "kernel"))
  names <- signature$name[signature$record_bytes > 0]
  if (length(names) == 0) fail("argument", "`kernel` has no parameter of a struct type.")
  position <- base::match(as_choice(parameter, "parameter", names), signature$name)
  structure(signature$detail[[position]], row_length = NULL, class = "cl_struct")
}

#' @rdname cl_struct
#' @export
cl_pack <- function(x, layout) {
  if (missing(x)) fail_missing("x")
  if (missing(layout)) fail_missing("layout")
  as.vector(pack_structs(x, as_layout(layout), "`x`"))
}

#' @rdname cl_struct
#' @export
cl_unpack <- function(x, layout, long = "double") {
  if (missing(x)) fail_missing("x")
  if (missing(layout)) fail_missing("layout")
  layout <- as_layout(layout)
  is_bytes <- handle_kind(x) == "buffer" && .Call(ffi_buffer_layout, x)$element_type == "uchar"
  bytes <- if (is_bytes) cl_read(x, as = "raw") else x
  if (!is.raw(bytes) || length(bytes) %% layout$size != 0) {
    fail_argument("x", paste("raw, or a buffer of `uchar`,", layout$size, "for each struct"), x)
  }
  long <- as_choice(long, "long", c("double", "integer64", "raw"))
  unpack_structs(matrix(bytes, layout$size), layout, long)
}

#' @export
print.cl_struct <- function(x, ...) {
  writeLines(paste0("<cl_struct> ", x$name, ": ", x$size, " bytes, aligned to ", x$alignment))
  if (is.null(x$members)) {
    writeLines(paste0("Only its bytes can be passed: ", x$problem, "."))
  } else {
    print(member_table(x$members), row.names = FALSE, right = FALSE)
  }
  invisible(x)
}

#' Check that an argument is a layout whose members are known
#' @param layout Any R value: the user's `layout`, not yet checked.
#' @noRd
as_layout <- function(layout) {
  if (!inherits(layout, "cl_struct") || !is.list(layout)) {
    fail_argument("layout", "a layout from cl_struct()", layout)
  }
  with_members(layout)
}
