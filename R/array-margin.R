# Sums and means of rows and columns.

#' Sum or average rows or columns, as rowSums() and its kin do
#' @param x An array: the values.
#' @param generic String: the function, such as `"rowSums"`.
#' @param skips_na,dims Any R values, given for `na.rm` and `dims`.
#' @noRd
margin_totals <- function(x, generic, skips_na, dims) {
  extents <- shape_of(x)[["dim"]]
  if (length(extents) < 2) fail("argument", "`x` must have at least two dimensions.")
  if (!identical(dims, 1)) dims <- as_whole_number(dims, "dims", 1, length(extents) - 1)
  of_rows <- startsWith(generic, "row")
  is_mean <- endsWith(generic, "Means")
  skips_na <- as_option(skips_na, "na.rm")
  kept <- if (of_rows) seq_len(dims) else -seq_len(dims)
  count <- prod(extents[kept])
  shape <- margin_shape(extents[kept], shape_of(x)$dimnames[kept])
  if (all(extents > 0)) {
    return(
      reduction_of(summable(x), if (is_mean) "mean" else "sum", count, of_rows, skips_na, shape)
    )
  }
  type <- paste0("as.", real_types[[cl_type(x)]])
  generate(type, list(if (is_mean) NaN else 0), count, context_of(x), shape)
}

#' Give the shape of a result that keeps some dimensions
#' @param extents An integer vector: the dimensions that are kept.
#' @param labels A list of their names, or `NULL`.
#' @noRd
margin_shape <- function(extents, labels) {
  if (length(extents) > 1) {
    as_shape(dim = extents, dimnames = labels)
  } else if (is.null(labels)) {
    list()
  } else {
    as_shape(names = labels[[1]])
  }
}

local(for (name in c("rowSums", "colSums", "rowMeans", "colMeans")) {
  method <- function(x, na.rm = FALSE, dims = 1, ...) NULL # nolint: object_name_linter.
  body(method, topenv()) <- call("margin_totals", quote(x), name, quote(na.rm), quote(dims))
  set_methods(name, 1, method)
})

#' Sum over all dimensions but some, as marginSums() does
#' @param x An array: the values.
#' @param margin Any R value, given for `margin`.
#' @noRd
margin_sums <- function(x, margin) {
  if (length(margin) == 0) {
    return(sum(x))
  }
  if (!is.array(x)) dim(x) <- length(x)
  kept <- as_margins(x, margin, "margin")
  arranged <- aperm(x, c(kept, seq_along(dim(x))[-kept]))
  sums <- if (length(kept) < length(dim(x))) rowSums(arranged, dims = length(kept)) else arranged
  shape <- as_shape(dim(x)[kept], dimnames(x)[kept])
  with_shape(if (is_integral(x)) cast(sums, "integer") else sums, shape)
}

local({
  sums <- function(x, margin = NULL) margin_sums(x, margin)
  shares <- function(x, margin = NULL) {
    if (length(margin) == 0) x / sum(x) else sweep(x, margin, margin_sums(x / 1, margin), "/")
  }
  environment(sums) <- environment(shares) <- topenv()
  for (name in c("marginSums", "margin.table")) set_methods(name, 1, sums)
  for (name in c("proportions", "prop.table")) set_methods(name, 1, shares)
})
