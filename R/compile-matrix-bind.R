# `cbind()` and `rbind()`. Rows are joined as the columns of the transposes.

#' Join values as the columns of a matrix
#' @param values A list of values, with names for the vectors.
#' @param turn A function: what to do to each matrix first.
#' @noRd
bound_columns <- function(values, turn = identity) {
  values <- values[gathered(values, "kind") != "nothing"]
  if (length(values) == 0) {
    return(nothing)
  }
  parts <- lapply(values, bound_part, turn)
  is_matrix <- lengths(lapply(parts, `[[`, "dims")) == 2
  heights <- lapply(parts, function(x) x$dims[[1]] %||% x$length)
  rows <- Reduce(recycled_height, heights[!is_matrix], literal(0L))
  for (k in rev(base::which(is_matrix))) {
    is_there <- parts[[k]]$is_there %||% literal(TRUE)
    if (!is_same_count(rows, heights[[k]])) rows <- selected(is_there, heights[[k]], rows)
  }
  widths <- lapply(parts, function(x) {
    is_column <- if (x$length$id == rows$id) {
      literal(TRUE)
    } else {
      unchecked(x$length > 0L | rows == 0L)
    }
    x$dims[[2]] %||% selected(is_column, 1L, 0L)
  })
  for (k in base::which(is_matrix)) {
    is_wrong <- unchecked(heights[[k]] != rows & widths[[k]] > 0L)
    fail_if(is_wrong, "the matrices do not have the same extent in ", the_call)
  }
  columns <- Reduce(function(a, b) unchecked(a + b), widths)
  pieces <- Map(function(x, width) resized(x, count_product(list(rows, width))), parts, widths)
  first_labels <- function(x) x$dimnames[[1]] %||% if (is_same_count(x$length, rows)) x$names
  labels <- list(Find(length, lapply(parts, first_labels)), column_labels(parts, widths))
  joined <- joined_values(unname(pieces))
  with_dims(joined, list(rows, columns), labels)
}

#' Take a value as a part of a matrix that is joined by columns. NULL has no columns.
#' @param x,turn As for bound_columns().
#' @noRd
bound_part <- function(x, turn) {
  if (x$kind == "optional" && length(x$content$dims) == 2) {
    is_there <- unchecked(x$flag == 2L)
    x <- turn(x$content)
    x$dims[[2]] <- selected(is_there, x$dims[[2]], 0L)
    x$length <- selected(is_there, x$length, 0L)
    return(c(x, list(is_there = is_there)))
  }
  x <- as_vector(without_levels(x))
  if (length(x$dims) == 2) turn(x) else x
}

#' Give the rows of a matrix whose parts have two heights
#' @param a,b Integer scalars.
#' @noRd
recycled_height <- function(a, b) {
  if (is_literally(a, 0) || a$id == b$id || assured(unchecked(b >= a))) {
    b
  } else if (assured(unchecked(a >= b))) {
    a
  } else {
    unchecked(max(a, b))
  }
}

#' Give the names of joined columns
#' @param parts A list of vectors, with names.
#' @param widths A list of integer scalars: the columns of each.
#' @noRd
column_labels <- function(parts, widths) {
  tags <- names(parts) %||% character(length(parts))
  own <- Map(
    function(x, tag) if (is.null(x$dims) && nzchar(tag)) tag else x$dimnames[[2]], parts, tags
  )
  if (all(lengths(own) == 0)) {
    return(NULL)
  }
  counts <- lapply(widths, pinned)
  if (any(lengths(counts) == 0) || anyNA(unlist(own))) {
    return(NA)
  }
  unlist(
    Map(function(labels, count) (labels %||% character(count))[seq_len(count)], own, counts),
    use.names = FALSE
  )
}

#' Give the values of a call's arguments, named by their own names where they have no other
#' @param node A node: the call.
#' @noRd
self_named_values <- function(node) {
  tags <- names(node$args) %||% character(length(node$args))
  own <- vapply(node$args, function(arg) if (arg$kind == "name") arg$name else "", "")
  is_self <- !nzchar(tags) & !grepl("^[.]", own) & unit$scope$trust == "user"
  argument_values(`names<-`(node$args, replace(tags, is_self, own[is_self])), FALSE)
}

set_form("cbind", function(node) bound_columns(self_named_values(node)))

set_form("rbind", function(node) {
  columns <- bound_columns(self_named_values(node), transposed_matrix)
  if (columns$kind == "nothing") columns else transposed_matrix(columns)
})
