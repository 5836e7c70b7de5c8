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
#' @param buffer,from,to Buffers. `from` and `to` have one type and context, and may be the same.
#' @param start,from_start,to_start Whole numbers: the position of the first element, from 1.
#' @param n A whole number of elements, or `NULL` for all from the start to the end.
#' @param x A numeric, logical, raw, complex or `integer64` vector.
#' @param value A vector of the same kinds: one element, or one value for all of its components.
#' @param queue A queue of the buffer's context, or `NULL` for the default one.
#' @param as A string: `"double"`, `"integer"`, `"logical"`, `"raw"`, `"complex"` or
#'   `"integer64"`. `NULL` reads as the buffer's type and origin suggest.
#' @return `cl_read()` gives a plain vector. The others give the changed buffer, invisibly.
#' @examplesIf cl_available()
#' buffer <- cl_buffer(length = 6, type = "int")
#' cl_fill(buffer, 9)
#' cl_write(buffer, 1:2, start = 2)
#' cl_copy(buffer, buffer, from_start = 2, to_start = 5, n = 2)
#' cl_read(buffer)
#' @export
cl_read <- function(buffer, start = 1, n = NULL, queue = NULL, as = NULL) {
  if (missing(buffer)) fail_missing("buffer")
  .Call(ffi_read, buffer, start, n, queue, as)
}

#' @rdname cl_read
#' @export
cl_write <- function(buffer, x, start = 1, queue = NULL) {
  if (missing(buffer)) fail_missing("buffer")
  if (missing(x)) fail_missing("x")
  invisible(.Call(ffi_write, buffer, x, start, queue))
}

#' @rdname cl_read
#' @export
cl_fill <- function(buffer, value, queue = NULL, start = 1, n = NULL) {
  if (missing(buffer)) fail_missing("buffer")
  if (missing(value)) fail_missing("value")
  invisible(.Call(ffi_fill, buffer, value, queue, start, n))
}

#' @rdname cl_read
#' @export
cl_copy <- function(from, to, queue = NULL, from_start = 1, to_start = 1, n = NULL) {
  if (missing(from)) fail_missing("from")
  if (missing(to)) fail_missing("to")
  invisible(.Call(ffi_copy, from, to, queue, from_start, to_start, n))
}
