#' Read, write and copy rectangles
#'
#' These move a block of up to three dimensions, out of or into an image or a buffer that holds an
#' R matrix or array. Nothing outside the block crosses the bus. Sizes and positions are in R's
#' order, rows first, and count elements: an array of `float4` has four values for each, as its
#' first dimension. With `as = "raw"`, that dimension has each element's bytes.
#'
#' They follow earlier work on the same memory. `cl_copy_rect()` does not wait, and its two blocks
#' may overlap.
#'
#' @param buffer,from,to Buffers or images. `from` and `to` have one element type and context.
#' @param size A numeric vector: the block's dimensions. `NULL` means all from `start` to the end,
#'   or for `cl_write_rect()` the dimensions of `x`.
#' @param start,from_start,to_start Numeric vectors: the position of the block's first element in
#'   each dimension, from 1. `NULL` is the first corner.
#' @param dim,from_dim,to_dim Numeric vectors: the dimensions of the array that a buffer holds.
#'   Leave them `NULL` for an image, or for a buffer that holds just the block.
#' @param x A numeric, logical, raw, complex or `integer64` vector or array.
#' @inheritParams cl_read
#' @return `cl_read_rect()` gives an R array. The others give the changed memory, invisibly.
#' @examplesIf cl_available()
#' m <- matrix(1:20, 4, 5)
#' buffer <- cl_buffer(m)
#' cl_read_rect(buffer, size = c(2, 3), start = c(2, 3), dim = dim(m)) # m[2:3, 3:5]
#' cl_write_rect(buffer, matrix(0L, 2, 2), dim = dim(m))
#' corner <- cl_buffer(length = 9, type = "int")
#' cl_copy_rect(buffer, corner, size = c(3, 3), from_dim = dim(m))
#' matrix(cl_read(corner), 3)
#' @export
cl_read_rect <- function(buffer, size = NULL, start = NULL, dim = NULL, queue = NULL, as = NULL) {
  if (missing(buffer)) fail_missing("buffer")
  side <- box_side(buffer, size, start, dim, c("buffer", "start", "dim"))
  block <- .Call(ffi_box_gather, side, as_triple(side$size), queue)
  on.exit(cl_release(block))
  values <- .Call(ffi_read, block, 1, NULL, queue, as)
  type <- cl_info(buffer, "element_type")
  is_bytes <- is.raw(values) && !is.null(as)
  width <- if (is_bytes) type_bytes(type) else if (is.complex(values)) 1 else type_width(type)
  extents <- c(if (width > 1) width, side$size)
  if (length(extents) > 1) dim(values) <- extents
  values
}

#' @rdname cl_read_rect
#' @export
cl_write_rect <- function(buffer, x, start = NULL, dim = NULL, size = NULL, queue = NULL) {
  if (missing(buffer)) fail_missing("buffer")
  if (missing(x)) fail_missing("x")
  type <- cl_info(as_memory(buffer, "buffer"), "element_type")
  own <- element_dim(x, type, "x")
  side <- box_side(buffer, size %||% own, start, dim, c("buffer", "start", "dim"))
  if (!fills(own, side$size)) {
    fail(
      "argument", "The values make ", format_dim(own), " elements of `", type, "`, but the block ",
      "to write is ", format_dim(side$size), "."
    )
  }
  block <- cl_buffer(x, type, context = ancestor(buffer, "context"))
  on.exit(cl_release(block))
  cl_copy_rect(block, buffer, side$size, to_start = start, to_dim = dim, queue = queue)
}

#' @rdname cl_read_rect
#' @export
cl_copy_rect <- function(from, to, size = NULL, from_start = NULL, to_start = NULL, from_dim = NULL,
                         to_dim = NULL, queue = NULL) {
  if (missing(from)) fail_missing("from")
  if (missing(to)) fail_missing("to")
  source <- box_side(from, size, from_start, from_dim, c("from", "from_start", "from_dim"))
  target <- box_side(to, source$size, to_start, to_dim, c("to", "to_start", "to_dim"))
  if (!identical(ancestor(from, "context"), ancestor(to, "context"))) {
    fail("argument", "`from` and `to` belong to different contexts.")
  }
  if (cl_info(from, "element_type") != cl_info(to, "element_type")) {
    fail("argument", "`from` is ", describe(from), ", but `to` is ", describe(to), ".")
  }
  .Call(ffi_box_copy, source, target, as_triple(source$size), queue)
  invisible(to)
}

#' Check that an argument is a live buffer or image
#' @param x Any R value: the argument to check.
#' @param name String: the argument's name, for errors.
#' @noRd
as_memory <- function(x, name) {
  if (!handle_kind(x) %in% c("buffer", "image")) fail_argument(name, "a buffer or an image", x)
  check_live(x, name)
  x
}

#' Pad dimensions with ones, to three doubles
#' @param extents Numeric vector: up to three dimensions.
#' @noRd
as_triple <- function(extents) {
  c(as.double(extents), 1, 1, 1)[1:3]
}

#' Tell whether two shapes are equal, apart from trailing ones
#' @param a,b Numeric vectors: the dimensions of each.
#' @noRd
same_shape <- function(a, b) {
  length(a) <= 3 && identical(as_triple(a), as_triple(b))
}

#' Tell whether values fill a place, by having its shape or by being a vector of its length
#' @param own,extents Numeric vectors: the dimensions of some values, and of their place.
#' @noRd
fills <- function(own, extents) {
  prod(own) == prod(extents) && (length(own) == 1 || same_shape(own, extents))
}

#' Check that an argument is one to three dimensions or positions
#' @param x Any R value: the argument to check.
#' @param name String: the argument's name, for errors.
#' @param min_extent Number: the smallest that each may be.
#' @noRd
as_extents <- function(x, name, min_extent) {
  extents <- as_counts(x, min_extent)
  if (!length(extents) %in% 1:3 || (length(extents) > 1 && any(extents >= 2^31))) {
    fail_argument(name, paste("1 to 3 whole numbers, at least", min_extent), x)
  }
  extents
}

#' Give the dimensions of an R array, counted in elements of a type
#' @param values Any R value: the argument to check.
#' @param type String: an element type, such as `"float4"`.
#' @param name String: the argument's name, for errors.
#' @noRd
element_dim <- function(values, type, name) {
  if (is.null(values) || !is.atomic(values)) fail_argument(name, "a vector or an array", values)
  width <- if (is.complex(values)) 1 else type_width(type)
  extents <- as.double(dim(values) %||% length(values))
  if (width == 1 || (length(extents) == 1 && extents %% width == 0)) {
    return(extents / width)
  }
  if (extents[[1]] != width) {
    fail(
      "argument", "`", name, "` is ", format_dim(extents), ", but its first dimension must be the ",
      width, " values of each `", type, "`. `aperm()` reorders an array's dimensions."
    )
  }
  extents[-1]
}

#' Give the dimensions of an image, or check those that are stated for a buffer
#' @param x Buffer or image: a live one, which holds the array.
#' @param dim,size Any R values: the user's arguments of these names, not yet checked.
#' @param names Character vector: what `x`, `start` and `dim` are called.
#' @noRd
memory_dim <- function(x, dim, size, names) {
  if (handle_kind(x) == "image") {
    if (!is.null(dim)) fail_argument(names[[3]], "NULL for an image", dim)
    return(cl_info(x, "dim"))
  }
  extents <- if (is.null(dim)) size %||% length(x) else as_extents(dim, names[[3]], 0)
  if (prod(extents) != length(x)) {
    fail(
      "argument", "`", names[[1]], "` has length ", format_dim(length(x)), ", so it is not ",
      format_dim(extents), ". Give its dimensions in `", names[[3]], "`."
    )
  }
  extents
}

#' Check one end of a copy of a box
#' @param x,size,start,dim Any R values: the user's arguments of these names, not yet checked.
#' @param names Character vector: what `x`, `start` and `dim` are called.
#' @return A list of the `memory`, its `dim` and the box's 0-based `corner` as three numbers each,
#'   and the box's `size`. ffi_box_copy() and ffi_box_gather() take it.
#' @noRd
box_side <- function(x, size, start, dim, names) {
  if (!is.null(size)) size <- as_extents(size, "size", 0)
  extents <- memory_dim(as_memory(x, names[[1]]), dim, size, names)
  start <- if (is.null(start)) rep(1, length(extents)) else as_extents(start, names[[2]], 1)
  if (length(start) != length(extents)) {
    expected <- paste("a position in each dimension of", format_dim(extents))
    fail_argument(names[[2]], expected, start)
  }
  size <- size %||% base::pmax(extents - start + 1, 0)
  if (any(as_triple(start) - 1 + as_triple(size) > as_triple(extents))) {
    fail(
      "argument", "A block of ", format_dim(size), " at `", names[[2]], "` = ", describe(start),
      " reaches outside `", names[[1]], "`, which is ", format_dim(extents), "."
    )
  }
  list(memory = x, dim = as_triple(extents), corner = as_triple(start) - 1, size = size)
}
