#' Ask a kernel call for memory
#'
#' `cl_output()` stands for a result, filled with zeros before the kernel runs. `cl_local()` stands
#' for scratch memory that the work-items of one work-group share. Both take their element type
#' from the kernel's parameter. For a pointer to arrays, they count the elements of those arrays.
#'
#' @param dim A numeric vector of whole numbers: a length, or the dimensions of an array. For an
#'   array of vector elements such as `float4`, the result gets their width as a first dimension.
#' @param as A string or `NULL`: the R type of the result, as in [cl_read()]. With `"raw"`, an
#'   array gets each element's bytes as a first dimension, and structs are one raw vector.
#' @param n A whole number of elements, at least 1.
#' @return An object to pass to a function from [cl_kernel()].
#' @examplesIf cl_available()
#' flip <- cl_kernel("
#'   kernel void flip(global const int *x, global int *out, local int *column) {
#'     size_t row = get_local_id(0), at = get_global_id(0);
#'     column[row] = x[at];
#'     barrier(CLK_LOCAL_MEM_FENCE);
#'     out[at] = column[get_local_size(0) - 1 - row];
#'   }")
#' flip(matrix(1:8, 4), cl_output(c(4, 2)), cl_local(4), .local = 4)$out
#' @export
cl_output <- function(dim, as = NULL) {
  if (missing(dim)) fail_missing("dim")
  extents <- as_counts(dim, 0)
  too_large <- prod(extents) > 2^52 || (length(extents) > 1 && any(extents >= 2^31))
  if (length(extents) == 0 || isTRUE(too_large)) {
    fail_argument("dim", "the length or the dimensions of an R array, in whole numbers", dim)
  }
  if (!is.null(as) && !is_string(as)) fail_argument("as", "one string or NULL", as)
  `class<-`(list(dim = extents, as = as), "cl_output")
}

#' @rdname cl_output
#' @export
cl_local <- function(n) {
  if (missing(n)) fail_missing("n")
  count <- as_counts(n, 1)
  if (length(count) != 1) fail_argument("n", "one whole number, at least 1", n)
  `class<-`(list(n = count), "cl_local")
}

#' @export
print.cl_output <- function(x, ...) {
  writeLines(paste0("<", class(x)[[1]], "> ", format_dim(x$dim %||% x$n)))
  invisible(x)
}

#' @export
print.cl_local <- print.cl_output
