# Sums and means of rows and columns.

#' @param x An array.
#' @param generic A string, such as `"rowSums"`.
#' @param skips_na,dims Any R values, given for `na.rm` and `dims`.
#' @noRd
margin_totals <- function(x, generic, skips_na, dims) {
  extents <- dim(x)
  if (length(extents) < 2) fail("argument", "`x` must have at least two dimensions.")
  leading <- seq_len(as_whole_number(dims, "dims", 1, length(extents) - 1))
  of_rows <- startsWith(generic, "row")
  is_mean <- endsWith(generic, "Means")
  skips_na <- as_option(skips_na, "na.rm")
  kept <- if (of_rows) leading else -leading
  labels <- dimnames(x)[kept]
  shape <- if (length(extents[kept]) > 1) {
    list(dim = extents[kept], dimnames = labels)
  } else {
    list(names = labels[[1]])
  }
  frame <- new_frame(prod(extents[kept]), shape, context_of(x))
  if (is_whole(x) && widest_real(frame[[3]]) == "float") warn_no_fp64()
  if (length(x) == 0) {
    type <- if (cl_type(x) == "float") "as.float" else "as.double"
    return(.Call(ffi_array_apply, type, list(if (is_mean) NaN else 0), frame))
  }
  .Call(ffi_array_margin, summable(x), frame[[1]], of_rows, is_mean, skips_na, frame[[2]])
}

local(for (name in c("rowSums", "colSums", "rowMeans", "colMeans")) {
  setGeneric(name, where = topenv())
  method <- function(x, na.rm = FALSE, dims = 1, ...) NULL # nolint: object_name_linter.
  body(method, topenv()) <- call("margin_totals", quote(x), name, quote(na.rm), quote(dims))
  setMethod(name, "cl_array", method, topenv())
})
