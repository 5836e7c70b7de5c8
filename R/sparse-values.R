# Arithmetic and summaries of a sparse matrix's values.

#' Apply an operator to a sparse matrix and another value
#' @param e1,e2 Any R values, of which one is sparse.
#' @param name A string: an operator.
#' @noRd
sparse_operation <- function(e1, e2, name) {
  if (name %in% c("&", "|")) fail_filling(name)
  operands <- as_sparse_operands(e1, not_null(e2))
  shapes <- Filter(length, lapply(operands, function(one) unname(dim(one))))
  if (length(unique(shapes)) > 1) fail_nonconforming(shapes)
  are_sparse <- vapply(operands, is_sparse, NA)
  if (all(are_sparse)) {
    if (!name %in% c("+", "-", "*")) fail_filling(name)
    combined_entries(operands[[1]], operands[[2]], name)
  } else if (length(shapes) == 2 && name %in% c("+", "-")) {
    do.call(name, lapply(operands, made_dense))
  } else {
    scaled(operands, which(are_sparse), name)
  }
}

#' Apply an operator to a sparse matrix's entries and a vector, if that keeps zero at zero
#' @param operands A list of a sparse matrix and an array, which is recycled over it.
#' @param k A number: which of them is the sparse one.
#' @param name A string: an operator.
#' @noRd
scaled <- function(operands, k, name) {
  x <- operands[[k]]
  parts <- parts_of(x)
  other <- flat(operands[[3 - k]])
  count <- length(other)
  if (count == 0 || count > max(length(x), 1) || length(x) %% count != 0) {
    fail("argument", count, " values do not recycle over a matrix of ", format_dim(dim(x)), ".")
  }
  apply_to <- function(own, other) do.call(name, if (k == 1) list(own, other) else list(other, own))
  if (count == 1 && is.null(session$levels)) other <- as.vector(other)
  keeps_zero <- apply_to(0, other) == 0
  if (!isTRUE(all(keeps_zero))) {
    culprit <- other[[which.max(is.na(keeps_zero) | !keeps_zero)]]
    fail_filling(name, paste0("With ", format(culprit), ", it does not keep zero at zero. "))
  }
  if (count > 1) {
    places <- entry_rows(parts)
    if (nrow(x) %% count != 0) {
      places <- places + cast(parts$columns, position_type(length(x), context_of(other))) * nrow(x)
    }
    other <- gather(other, places %% count + 1L)
  }
  with_values(x, cast(apply_to(parts$values, other), cl_type(x)))
}

set_sparse_methods("Ops", function(e1, e2) sparse_operation(e1, e2, .Generic))

setMethod("Ops", c("cl_sparse", "missing"), function(e1, e2) {
  with_values(e1, get(.Generic, baseenv())(e1@values))
})

setMethod("Math", "cl_sparse", function(x) {
  apply_to <- get(.Generic, baseenv())
  if (startsWith(.Generic, "cum") || !isTRUE(suppressWarnings(apply_to(0)) == 0)) {
    fail_filling(.Generic)
  }
  with_values(x, apply_to(x@values))
})

setMethod("Math2", "cl_sparse", function(x, digits) {
  apply_to <- get(.Generic, baseenv())
  if (missing(digits)) {
    with_values(x, apply_to(x@values))
  } else {
    with_values(x, apply_to(x@values, as_finite_number(digits, "digits")))
  }
})

# nolint start: object_name_linter.

setMethod("Summary", "cl_sparse", function(x, ..., na.rm = FALSE) {
  values <- lapply(list(x, ...), function(one) {
    if (is_sparse(one)) c(list(one@values), if (length(one@values) < length(one)) 0) else list(one)
  })
  do.call(.Generic, c(unlist(values, FALSE), na.rm = as_option(na.rm, "na.rm")))
})

#' @export
mean.cl_sparse <- function(x, trim = 0, na.rm = FALSE, ...) {
  if (as_finite_number(trim, "trim") > 0) fail_on_array("mean(trim = )")
  found <- totals(x@values, as_option(na.rm, "na.rm"))
  count <- length(x) - length(x@values) + found$count
  if (is.infinite(found$sum)) found$mean * (found$count / count) else found$sum / count
}

# nolint end

#' @export
is.na.cl_sparse <- function(x) {
  with_values(x, cast(get(.Generic, baseenv())(x@values), cl_type(x)))
}

#' @export
is.nan.cl_sparse <- is.na.cl_sparse

#' @export
is.infinite.cl_sparse <- is.na.cl_sparse

#' @export
anyNA.cl_sparse <- function(x, recursive = FALSE) {
  anyNA(x@values)
}

#' Sum values by the rows of a sparse matrix's entries
#' @param x A sparse matrix, whose pattern is used.
#' @param values An array of as many entries.
#' @noRd
sums_by_row <- function(x, values) {
  if (!are_same(list(values), list(x@values))) x <- with_values(x, cast(values, cl_type(x)))
  times_vector(x, filled_like(x@values, ncol(x), 1))
}

#' Sum or average a sparse matrix's rows or columns
#' @param x A sparse matrix: the values.
#' @param generic,skips_na,dims As for margin_totals().
#' @noRd
sparse_margin <- function(x, generic, skips_na, dims) {
  as_whole_number(dims, "dims", 1, 1)
  skips_na <- as_option(skips_na, "na.rm")
  if (startsWith(generic, "col")) x <- t(x)
  values <- parts_of(x)$values
  sums <- sums_by_row(x, if (skips_na) ifelse(is.na(values), 0, values) else values)
  if (endsWith(generic, "Means")) {
    sums <- sums / (ncol(x) - if (skips_na) sums_by_row(x, is.na(values)) else 0)
  }
  with_shape(sums, as_shape(names = rownames(x)))
}

local(for (name in c("rowSums", "colSums", "rowMeans", "colMeans")) {
  method <- function(x, na.rm = FALSE, dims = 1, ...) NULL # nolint: object_name_linter.
  body(method, topenv()) <- call("sparse_margin", quote(x), name, quote(na.rm), quote(dims))
  set_methods(name, 1, method, class = "cl_sparse")
})

set_methods("diag", 1, class = "cl_sparse", function(x = 1, nrow, ncol, names = TRUE) {
  parts <- parts_of(x)
  sums <- sums_by_row(x, ifelse(entry_rows(parts) == parts$columns, parts$values, 0))
  with_shape(
    view(sums, min(dim(x)), 1), as_shape(names = diagonal_names(x, as_option(names, "names")))
  )
})
