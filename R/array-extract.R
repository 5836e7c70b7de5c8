# Taking parts of arrays.

#' @export
`[.cl_array` <- function(x, ..., drop = TRUE) {
  indices <- subscript_values(...)
  slice <- .Call(ffi_array_extract, x, indices, drop)
  if (!is.null(slice)) {
    return(slice)
  }
  drops <- as_option(drop, "drop")
  check_classless(x)
  if (length(indices) == 0 || identical(indices, list(empty_subscript))) {
    x
  } else if (length(indices) == 1) {
    extract_elements(x, linear_index(x, indices[[1]]), drops)
  } else {
    block <- extract_block(x, array_subscripts(x, indices))
    if (drops) drop(block) else block
  }
}

#' Take the elements of an array that one index chooses
#' @param x An array: what is indexed.
#' @param i Any R value: an index.
#' @param drop A flag: whether one element of an array of one dimension becomes a plain vector.
#' @noRd
extract_elements <- function(x, i, drop) {
  labels <- names(x)
  subscript <- as_subscript(i, length(x), labels, context_of(x))
  result <- if (!is.null(subscript$mask) && is.null(labels) && subscript$last == length(x)) {
    compress(ifelse(subscript$mask, x, missing_like(x)), is.na(subscript$mask) | subscript$mask)
  } else {
    subscript <- without_mask(subscript, length(x))
    take(x, subscript)
  }
  labels <- labels_at(labels, subscript)
  if (length(dim(x)) == 1 && (length(result) > 1 || !drop)) {
    dimnames <- if (!is.null(labels)) structure(list(labels), names = names(dimnames(x)))
    with_shape(
      result, changed_shape(length(result), as_shape(length(result)), `dimnames<-`, dimnames)
    )
  } else {
    with_shape(result, as_shape(names = labels))
  }
}

#' Take the elements at a subscript's positions, with NA for those that are missing
#' @param x An array: where the elements come from.
#' @param subscript A list: a range or values.
#' @noRd
take <- function(x, subscript) {
  values <- subscript$values
  if (is.null(values)) {
    view(x, subscript$length, subscript$by, offset = subscript$first - 1)
  } else if (subscript$has_missing) {
    ifelse(values <= length(x), gather(x, values), missing_like(x))
  } else {
    gather(x, values)
  }
}

#' Repeat the values of one dimension along all the others
#' @param parts A list of arrays, one for each dimension.
#' @param k A number: which of them.
#' @noRd
along_dimension <- function(parts, k) {
  view(parts[[k]], vapply(parts, length, 0), as.double(seq_along(parts) == k))
}

#' Give the position in an array of each combination of subscripts
#' @param parts A list of arrays of positions from 1, one for each dimension.
#' @param extents A numeric vector: the dimensions of the array that they point into.
#' @noRd
combined_positions <- function(parts, extents) {
  type <- position_type(prod(extents), context_of(parts[[1]]))
  strides <- as.vector(strides_of(extents) * (prod(extents) > 0), type)
  offsets <- Map(function(part, stride) (cast(part, type) - 1L) * stride, parts, strides)
  Reduce(`+`, lapply(seq_along(parts), along_dimension, parts = offsets)) + 1L
}

#' Take the block of an array that a subscript for each dimension chooses
#' @param x An array: what is indexed.
#' @param subscripts A list of a range or values for each dimension.
#' @noRd
extract_block <- function(x, subscripts) {
  field <- function(name) vapply(subscripts, function(one) as.double(one[[name]] %||% NA), 0)
  labels <- dimnames(x)
  for (k in seq_along(labels)) labels[k] <- list(labels_at(labels[[k]], subscripts[[k]]))
  counts <- structure(field("length"), names = names(dim(x)))
  shape <- changed_shape(prod(counts), list(), `dim<-`, counts)
  shape <- changed_shape(prod(counts), shape, `dimnames<-`, labels)
  strides <- strides_of(dim(x))
  if (!anyNA(field("by"))) {
    offset <- sum((field("first") - 1) * strides)
    return(view(x, unname(counts), field("by") * strides, shape, offset = offset))
  }
  positions <- combined_positions(lapply(subscripts, positions_of, context_of(x)), dim(x))
  has_missing <- any(field("has_missing") == 1, na.rm = TRUE)
  with_shape(take(x, list(values = positions, has_missing = has_missing)), shape)
}

#' Check the indices of `[[` or `[[<-`
#' @param indices A list of any R values: what was written between the brackets.
#' @return The list, if each is one number, flag or name.
#' @noRd
single_indices <- function(indices) {
  indices <- lapply(unname(indices), function(i) if (is.name(i)) as.character(i) else cl_collect(i))
  if (length(indices) == 0 || any(lengths(indices) != 1)) {
    fail("argument", "`[[` takes one element, but got an index of another length. Use `[`.")
  }
  lapply(indices, function(i) {
    if (!typeof(i) %in% c("logical", "integer", "double", "character")) {
      fail("argument", "An index must be a number or a name, but got ", describe(i), ".")
    }
    if (is.character(i)) i[[1]] else as.double(as_values(index_numbers(i), "An index"))
  })
}

#' Find the position of the element that `[[` takes
#' @param x An array.
#' @param ...,exact Any R values, given for the indices and for `exact`.
#' @noRd
single_position <- function(x, ..., exact = TRUE) {
  indices <- single_indices(subscript_values(...))
  # R finds the position by its own rules, in a sequence that takes no memory.
  positions <- `attributes<-`(seq_len(.Call(ffi_array_length, x)), shape_of(x))
  # What R does with these numbers depends on leftovers in its memory, or on the processor.
  numbers <- unlist(indices[!vapply(indices, is.character, NA)])
  is_erratic <- any(numbers > 2^52, length(indices) > 1 & numbers < 0, na.rm = TRUE)
  position <- if (!is_erratic) {
    tryCatch(do.call(`[[`, c(list(positions), indices, exact = exact)), error = function(e) NULL)
  }
  if (is.null(position)) {
    fail(
      "argument", "subscript out of bounds: the array has no element ",
      toString(vapply(indices, describe, "")), "."
    )
  }
  position
}

#' @export
`[[.cl_array` <- function(x, ..., exact = TRUE, drop = TRUE) {
  position <- single_position(x, ..., exact = exact)
  if (.Call(ffi_array_place, x) == "device" || !is.atomic(x)) {
    as.vector(flat(x)[position])
  } else {
    .subset2(x, position)
  }
}

#' @export
`$.cl_array` <- function(x, name) {
  index <- sprintf(if (is.matrix(x)) "[, \"%s\"]" else "[[\"%s\"]]", name)
  fail("argument", "`$` does not work on a vector or array. Use `x", index, "`.")
}

#' @export
`$<-.cl_array` <- function(x, name, value) { # nolint: object_name_linter.
  eval(call("$<-", quote(fallback_values(x)), name, quote(value)))
}

#' @importFrom utils head tail head.matrix tail.matrix
#' @export
head.cl_array <- function(x, n = 6L, ...) {
  if (is.array(x)) head.matrix(x, n, ...) else x[seq_len(kept_count(x, n))]
}

#' @export
tail.cl_array <- function(x, n = 6L, ...) {
  if (is.array(x)) {
    return(tail.matrix(x, n, ...))
  }
  count <- kept_count(x, n)
  x[if (count > 0) (length(x) - count + 1):length(x)]
}

#' Count the elements that head() or tail() keeps of a vector
#' @param x An array: the vector.
#' @param n Any R value, given for `n`.
#' @noRd
kept_count <- function(x, n) {
  check_classless(x)
  if (!is.numeric(n) || length(n) != 1 || anyNA(n)) fail_argument("n", "one number", n)
  n <- as.vector(n)
  trunc(if (n < 0) max(length(x) + n, 0) else min(n, length(x)))
}

# nolint start: object_name_linter.

set_methods("which", 1, function(x, arr.ind = FALSE, useNames = TRUE) {
  if (cl_type(x) != "logical") fail("argument", "`x` must be logical, but is ", cl_type(x), ".")
  positions <- compress(counting(length(x), context_of(x)), x)
  if (as_option(arr.ind, "arr.ind") && is.array(x)) {
    return(coordinates(positions, x, as_option(useNames, "useNames")))
  }
  with_shape(positions, as_shape(names = labels_at(names(x), list(values = positions))))
})

# nolint end

#' Turn positions into a matrix with a column for each dimension, as arrayInd() does
#' @param positions An array: the positions, from 1.
#' @param x The array that they are in.
#' @param named A flag: whether the matrix gets dimnames.
#' @noRd
coordinates <- function(positions, x, named) {
  strides <- as.vector(base::pmax(strides_of(dim(x)), 1), cl_type(positions))
  columns <- Map(function(stride, extent) {
    cast((positions - 1L) %/% stride %% extent + 1L, "integer")
  }, strides, dim(x))
  result <- joined(columns)
  dim(result) <- c(length(positions), length(columns))
  if (named) {
    titles <- if (is.matrix(x)) c("row", "col") else paste0("dim", seq_along(columns))
    given <- names(dimnames(x))
    titles[nzchar(given)] <- given[nzchar(given)]
    dimnames(result) <- list(labels_at(rownames(x), list(values = columns[[1]])), titles)
  }
  result
}

#' @export
subset.cl_array <- function(x, subset, select, drop = FALSE, ...) {
  keeps <- if (missing(subset)) TRUE else as_operand(subset)
  if (is.numeric(keeps)) {
    fail("argument", "`subset` must be logical, but got ", describe(keeps), ".")
  }
  keeps <- keeps & !is.na(keeps)
  if (!is.matrix(x)) {
    return(x[keeps])
  }
  columns <- structure(as.list(seq_len(ncol(x))), names = colnames(x))
  chosen <- if (missing(select)) TRUE else eval(substitute(select), columns, parent.frame())
  x[keeps, if (isTRUE(chosen)) seq_len(ncol(x)) else chosen, drop = drop]
}

#' @importFrom stats na.omit na.exclude
#' @export
na.omit.cl_array <- function(object, ...) {
  check_classless(object)
  if (length(dim(object)) > 2 || !anyNA(object)) {
    return(object)
  }
  omitted <- which(is.na(object))
  if (is.matrix(object)) {
    omitted <- unique(flat((omitted - 1L) %% nrow(object) + 1L))
    names(omitted) <- labels_at(rownames(object), list(values = omitted))
    kept <- object[-omitted, , drop = FALSE]
    # R counts rows in doubles.
    if (working_real(object) == "double") omitted <- cast(omitted, "double")
  } else {
    kept <- object[!is.na(object)]
  }
  action <- structure(lazy_values(omitted), class = sub("na.", "", .Generic, fixed = TRUE))
  with_shape(kept, c(shape_of(kept), list(na.action = action)))
}

#' @export
na.exclude.cl_array <- na.omit.cl_array
