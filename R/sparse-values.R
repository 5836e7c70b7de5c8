# Arithmetic and summaries of a sparse matrix's values.

# The operators whose answers are `TRUE` or `FALSE`.
testing_operators <- c(methods::getGroupMembers("Compare"), "&", "|")

#' Apply an operator to a sparse matrix and another value
#'
#' Where zeros do not stay zeros, a test gives a dense array. Arithmetic does so only for a sum with
#' a dense matrix.
#' @param e1,e2 Any R values, of which one is sparse.
#' @param name A string: the operator, `"pmin"` or `"pmax"`.
#' @param operator A function: that, for two arrays.
#' @noRd
sparse_operation <- function(e1, e2, name, operator = get(name, baseenv())) {
  operands <- as_sparse_operands(e1, not_null(e2))
  shapes <- Filter(length, lapply(operands, function(one) unname(dim(one))))
  if (length(unique(shapes)) > 1) fail_nonconforming(shapes)
  are_sparse <- vapply(operands, is_sparse, NA)
  result <- if (all(are_sparse)) {
    if (isTRUE(operator(0, 0) == 0)) {
      combined_entries(operands[[1]], operands[[2]], operator, name == "*")
    }
  } else if (length(shapes) == 2 && name %in% c("+", "-")) {
    do.call(operator, lapply(operands, made_dense))
  } else {
    scaled(operands, which(are_sparse), name, operator)
  }
  if (is.null(result) && !name %in% c(testing_operators, "pmin", "pmax")) fail_filling(name)
  if (!is_sparse(result)) {
    return(result %||% do.call(operator, lapply(operands, lazily_dense)))
  }
  labels <- dimnames(operands[[1]]) %||% dimnames(operands[[2]])
  if (!identical(labels, dimnames(result))) dimnames(result) <- labels
  as_logicals(result, name %in% testing_operators)
}

#' Apply an operator to a sparse matrix and a vector, if that keeps zero at zero
#'
#' Zeros may also become NA or NaN at some of the vector's elements, and are then stored.
#' @param operands A list of a sparse matrix and an array, which is recycled over it.
#' @param k A number: which of them is the sparse one.
#' @param name,operator As for sparse_operation().
#' @return A sparse matrix, or `NULL` for a test that would fill it.
#' @noRd
scaled <- function(operands, k, name, operator) {
  x <- operands[[k]]
  entries <- entries_of(x)
  other <- flat(operands[[3 - k]])
  count <- length(other)
  check_recycles(count, x)
  apply_to <- function(own, other) if (k == 1) operator(own, other) else operator(other, own)
  if (count == 1 && is.null(session$levels)) other <- as.vector(other)
  zeros <- apply_to(0, other)
  keeps_zero <- if (name == "&") TRUE else all(zeros == 0)
  if (keeps_zero %in% c(FALSE, if (count == 1) NA)) {
    return(if (name %in% getGroupMembers("Arith")) fail_filled_by(name, other, zeros))
  }
  values <- cast(apply_to(entries$values, at_entries(other, entries, x)), cl_type(x))
  if (!is.na(keeps_zero)) {
    return(with_values(x, values))
  }
  filled <- entries_of(recycled_sparse(cast(zeros, cl_type(x)), x@shape))
  overwritten(filled, replace(entries, "values", list(values)), x@shape)
}

#' Refuse a vector that does not recycle over a sparse matrix
#' @param count Number: its length.
#' @param x The sparse matrix.
#' @noRd
check_recycles <- function(count, x) {
  if (count == 0 || count > max(length(x), 1) || length(x) %% count != 0) {
    fail("argument", count, " values do not recycle over a matrix of ", format_dim(dim(x)), ".")
  }
}

#' Refuse arithmetic with a vector that would fill a sparse matrix, and name the value that does
#' @param name String: the operator.
#' @param other,zeros Arrays or R numbers: the vector, and what zero becomes with each of its
#'   values.
#' @noRd
fail_filled_by <- function(name, other, zeros) {
  culprit <- format(other[[which.max(ifelse(is.na(zeros), 1L, 2L * (zeros != 0)))]])
  fail_filling(name, paste0("With ", culprit, ", it does not keep zero at zero. "))
}

#' Give the elements of a recycled vector that fall on a sparse matrix's entries, lazily
#' @param other An array or one R number: the vector.
#' @param entries A list, from entries_of().
#' @param x The sparse matrix.
#' @noRd
at_entries <- function(other, entries, x) {
  count <- length(other)
  if (count == 1) {
    return(other)
  }
  places <- entries$rows
  if (nrow(x) %% count != 0) {
    places <- places + cast(entries$columns, position_type(length(x), context_of(other))) * nrow(x)
  }
  gather(other, places %% count + 1L)
}

#' @export
`!.cl_sparse` <- function(x) {
  !lazily_dense(x)
}

#' @export
is.finite.cl_sparse <- function(x) {
  is.finite(lazily_dense(x))
}

#' @export
extreme_of.cl_sparse <- function(x, name, operands, skips_na) { # nolint: object_name_linter.
  extreme <- function(a, b) get(name, topenv())(a, b, na.rm = skips_na)
  Reduce(function(a, b) {
    if (is_sparse(a) || is_sparse(b)) sparse_operation(a, b, name, extreme) else extreme(a, b)
  }, operands)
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
    if (!is_sparse(one)) {
      return(list(one))
    }
    values <- c(list(one@values), if (length(one@values) < length(one)) 0)
    if (.Generic %in% c("any", "all")) lapply(values, `!=`, 0) else values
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
  as_logicals(with_values(x, cast(get(.Generic, baseenv())(x@values), cl_type(x))))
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
  shape <- as_shape(names = diagonal_names(x, as_option(names, "names")))
  as_logicals(with_shape(view(sums, min(dim(x)), 1), shape), holds_logicals(x))
})

#' Work out a sparse matrix's norm, as norm() does
#' @param x A sparse matrix.
#' @param type Any R value, given for `type`.
#' @noRd
sparse_norm <- function(x, type) {
  type <- norm_type(type)
  sizes <- abs(parts_of(x)$values)
  switch(EXPR = if (length(sizes) == 0) "empty" else type,
    empty = 0,
    `2` = if (anyNA(x)) NA_real_ else cl_svds(x, 1)$d[[1]],
    I = max(rowSums(abs(x))),
    M = max(sizes),
    E = ,
    F = frobenius_norm(sizes),
    max(rowSums(abs(t(x))))
  )
}

setMethod("norm", c("cl_sparse", "ANY"), function(x, type, ...) sparse_norm(x, type))

setMethod("norm", c("cl_sparse", "missing"), function(x, type, ...) sparse_norm(x, "O"))
