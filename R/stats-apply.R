# apply() on arrays, for R's summaries. cl_apply() also compiles any other function.

#' Make a matrix whose lines are the slices that apply() would pass to its function
#' @param x An array with dimensions.
#' @param margins Numeric vector: those that are kept.
#' @return A list of the `matrix`, and the `margin` that its lines lie along.
#' @noRd
as_lines <- function(x, margins) {
  if (is.matrix(x) && length(margins) == 1) {
    return(list(matrix = x, margin = margins))
  }
  others <- seq_along(dim(x))[-margins]
  by_row <- margins[[1]] == 1
  extents <- c(prod(dim(x)[margins]), prod(dim(x)[others]))
  labels <- list(NULL, if (length(others) == 1) dimnames(x)[[others]])
  sides <- if (by_row) 1:2 else 2:1
  arranged <- aperm(x, unlist(list(margins, others)[sides]))
  list(
    matrix = with_shape(arranged, matrix_shape(extents[sides], labels[sides])), margin = sides[[1]]
  )
}

#' Give the values for each slice the shape that apply() would
#' @param values An array: all those of the first slice, then those of the next.
#' @param labels Character vector: the names of each slice's values, or `NULL`.
#' @param x,margins As for as_lines().
#' @noRd
applied <- function(values, labels, x, margins) {
  kept <- dimnames(x)[margins]
  size <- length(values) / prod(dim(x)[margins])
  if (size == 1 && length(margins) == 1) {
    return(with_shape(values, as_shape(names = kept[[1]])))
  }
  others <- dimnames(x)[-margins]
  own <- if (length(others) > 0 && length(labels) == length(others[[1]])) others[1] else list(NULL)
  own[1] <- list(labels)
  all <- c(if (size > 1) own, kept %||% vector("list", length(margins)))
  is_named <- if (size > 1) !is.null(names(all)) || any(lengths(all) > 0) else !is.null(kept)
  with_shape(
    values, as_shape(as.integer(c(if (size > 1) size, dim(x)[margins])), if (is_named) all)
  )
}

#' Apply one of R's summaries to the slices of an array, or give `NULL` if it has no such form
#' @param x,margins As for as_lines().
#' @param fun A function.
#' @param further A list: its further arguments.
#' @noRd
apply_summary <- function(x, margins, fun, further) {
  # var() of a matrix is no one number.
  is_covariance <- length(dim(x)) - length(margins) > 1 && is_function_named(fun, "var")
  summary <- if (length(x) > 0 && !is_covariance) summary_for(fun, further)
  if (is.null(summary)) {
    return(NULL)
  }
  lines <- as_lines(x, margins)
  count <- dim(lines$matrix)[[lines$margin]]
  result <- summary(line_segments(lines$matrix, count, lines$margin == 1))
  if (is_array(result)) {
    applied(result, NULL, x, margins)
  } else if (!is.null(result[["all"]])) {
    labels <- dimnames(lines$matrix)[[3 - lines$margin]]
    applied(result$all, if (!is.null(labels)) result$names(labels), x, margins)
  } else if (!is.null(result)) {
    applied(do.call(rbind, unname(result)), names(result), x, margins)
  }
}

# nolint start: object_name_linter.

#' @rdname cl_tapply
#' @param X,MARGIN,FUN,simplify,INDEX As in base R.
#' @export
apply <- or_original("apply", function(X, MARGIN, FUN, ..., simplify = TRUE) {
  if (!missing(FUN) && !missing(X)) {
    # R evaluates these two first.
    fun <- FUN
    is_simplified <- missing(simplify) || isTRUE(simplify)
    if (is.object(X) && is_simplified && !missing(MARGIN)) {
      result <- summarised_slices(X, MARGIN, as_called(fun, parent.frame()), list(...))
      if (!is.null(result)) {
        return(cl_collect(result))
      }
    }
  }
})

# nolint end

#' Give the function that an argument stands for, or `NULL`
#' @param fun Any R value: a function, or its name.
#' @param frame An environment: where a name is looked for.
#' @noRd
as_called <- function(fun, frame) {
  if (is_string(fun) && nzchar(fun)) get0(fun, frame, "function") else if (is.function(fun)) fun
}

#' Call apply_summary() if the margins are ones that it takes, and else give `NULL`
#' @param x Any R value, given for `X`.
#' @param margin Any R value, given for `MARGIN`.
#' @param fun,further As for apply_summary().
#' @noRd
summarised_slices <- function(x, margin, fun, further) {
  margins <- if (is_array(x) && length(other_attributes(x)) == 0) {
    tryCatch(as_margins(x, margin, "MARGIN"), ropencl_error = function(error) NULL)
  }
  if (length(margins) > 0) apply_summary(x, margins, fun, further)
}
