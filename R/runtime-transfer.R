#' Read, write, fill and copy buffers
#'
#' Each follows all earlier work on the same buffers, and converts values as [cl_buffer()]
#' describes. A value that does not fit is an error before anything is written.
#'
#' `cl_fill()`, `cl_copy()` and writes of up to 64 KB do not wait. Larger transfers run on several
#' threads, which `options(ropencl.threads)` caps, and hold no second copy of the data. Ctrl-C
#' ends the wait for earlier work. A write that has begun runs to its end, unless the device
#' stalls in the middle of it.
#'
#' @param buffer,from,to Buffers, or whole images. `from` and `to` have one type and context, and
#'   may be the same.
#' @param start,from_start,to_start Whole numbers: the position of the first element, from 1.
#' @param n A whole number of elements, or `NULL` for all from the start to the end.
#' @param x A numeric, logical, raw, complex or `integer64` vector, or a [cl_array()].
#' @param value A vector of the same kinds: one element, or one value for all of its components.
#'   A raw vector of one element's size is that element's bytes.
#' @param queue A queue of the buffer's context, or `NULL` for the default one.
#' @param as A string: `"double"`, `"integer"`, `"logical"`, `"raw"`, `"complex"` or
#'   `"integer64"`. `NULL` reads as the buffer's type and origin suggest. `"raw"` gives the bytes
#'   of the elements as the device holds them, in which a vector of three takes the room of four.
#' @return `cl_read()` gives a plain vector, for an image an R array, and for [structs][cl_struct] a
#'   data frame. The others give the changed buffer, invisibly.
#' @seealso [cl_read_rect()] for rectangles, and [cl_read_async()].
#' @examplesIf cl_available()
#' buffer <- cl_buffer(length = 6, type = "int")
#' cl_fill(buffer, 9)
#' cl_write(buffer, 1:2, start = 2)
#' cl_copy(buffer, buffer, from_start = 2, to_start = 5, n = 2)
#' cl_read(buffer)
#' @export
cl_read <- function(buffer, start = 1, n = NULL, queue = NULL, as = NULL) {
  if (missing(buffer)) fail_missing("buffer")
  if (inherits(buffer, "cl_image")) {
    check_whole_image(missing(start) && missing(n))
    return(cl_read_rect(buffer, queue = queue, as = as))
  }
  if (!is.null(struct_of(buffer))) {
    reading <- struct_reading(as, struct_of(buffer))
    range <- struct_range(buffer, start, n)
    return(structs_read(.Call(ffi_read, buffer, range$start, range$n, queue, "raw"), reading))
  }
  .Call(ffi_read, buffer, start, n, queue, as)
}

#' @rdname cl_read
#' @export
cl_write <- function(buffer, x, start = 1, queue = NULL) {
  if (missing(buffer)) fail_missing("buffer")
  if (missing(x)) fail_missing("x")
  if (inherits(buffer, "cl_image")) {
    check_whole_image(missing(start))
    return(cl_write_rect(buffer, x, size = cl_info(buffer, "dim"), queue = queue))
  }
  layout <- struct_of(buffer)
  if (!is.null(layout)) {
    x <- struct_bytes(x, layout, "x")
    start <- struct_range(buffer, start, length(x) / layout$size, c("start", "x"))$start
  }
  if (may_be_on_device(x) && handle_kind(buffer) == "buffer") {
    x <- values_to_transfer(x, cl_info(buffer, "element_type"), ancestor(buffer, "context"))
    if (handle_kind(x) == "buffer") {
      renamed <- c(from = "x", to = "buffer", to_start = "start")
      return(invisible(in_terms_of(cl_copy(x, buffer, queue, to_start = start), renamed)))
    }
  }
  invisible(.Call(ffi_write, buffer, x, start, queue))
}

#' @rdname cl_read
#' @export
cl_fill <- function(buffer, value, queue = NULL, start = 1, n = NULL) {
  if (missing(buffer)) fail_missing("buffer")
  if (missing(value)) fail_missing("value")
  if (inherits(buffer, "cl_image")) {
    check_whole_image(missing(start) && missing(n))
    return(fill_image(buffer, value, queue))
  }
  if (!is.null(struct_of(buffer))) {
    return(invisible(fill_structs(buffer, value, queue, start, n)))
  }
  invisible(.Call(ffi_fill, buffer, value, queue, start, n))
}

#' @rdname cl_read
#' @export
cl_copy <- function(from, to, queue = NULL, from_start = 1, to_start = 1, n = NULL) {
  if (missing(from)) fail_missing("from")
  if (missing(to)) fail_missing("to")
  if (inherits(from, "cl_image") || inherits(to, "cl_image")) {
    check_whole_image(all(missing(from_start), missing(to_start), missing(n)))
    size <- cl_info(if (inherits(from, "cl_image")) from else to, "dim")
    if (handle_kind(to) == "image" && !same_shape(cl_info(to, "dim"), size)) {
      fail("argument", "`from` is ", format_dim(size), ", but `to` is ", format_dim(dim(to)), ".")
    }
    return(cl_copy_rect(from, to, size, queue = queue))
  }
  if (!is.null(struct_of(from) %||% struct_of(to))) {
    return(invisible(copy_structs(from, to, queue, from_start, to_start, n)))
  }
  invisible(.Call(ffi_copy, from, to, queue, from_start, to_start, n))
}

#' Raise an error if a transfer names a range of an image
#' @param is_whole Flag: whether no range was given.
#' @noRd
check_whole_image <- function(is_whole) {
  if (!is_whole) {
    fail("argument", "An image has no ranges. For a part of it, see `?cl_read_rect`.")
  }
}

#' Fill an image, by way of a buffer of its size
#' @param image Image: the one to fill.
#' @param value,queue Any R values: the user's arguments of these names, not yet checked.
#' @noRd
fill_image <- function(image, value, queue) {
  info <- own_info(as_memory(image, "buffer"), "image")
  pixels <- cl_buffer(NULL, info$element_type, info$length, context = ancestor(image, "context"))
  on.exit(cl_release(pixels))
  cl_copy(cl_fill(pixels, value, queue), image, queue)
}

#' Read a buffer without waiting
#'
#' Queues the read and returns. The values are those that the buffer has at this point in the
#' order of your calls, whatever is written to it later. Until they are taken, they need twice
#' their size in the host's memory. For a GPU, half of that is pinned, which makes the first read
#' of a size slow to queue. It is kept for later reads until [cl_gc()].
#'
#' @inheritParams cl_read
#' @param buffer A buffer.
#' @param start A whole number: the position of the first element, from 1.
#' @param after An event or a list of events to wait for, or `NULL`.
#' @return An event. Its `$values` waits, and gives what [cl_read()] would have given.
#' @examplesIf cl_available()
#' buffer <- cl_buffer(1:5)
#' read <- cl_read_async(buffer)
#' cl_fill(buffer, 0)
#' read$values
#' @export
cl_read_async <- function(buffer, start = 1, n = NULL, queue = NULL, as = NULL, after = NULL) {
  if (missing(buffer)) fail_missing("buffer")
  if (!is.null(struct_of(buffer))) {
    reading <- struct_reading(as, struct_of(buffer))
    range <- struct_range(buffer, start, n)
    event <- .Call(ffi_read_async, buffer, range$start, range$n, queue, "raw", after)
    return(with_struct(event, reading))
  }
  .Call(ffi_read_async, buffer, start, n, queue, as, after)
}
