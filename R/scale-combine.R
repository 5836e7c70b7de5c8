# Joins the results of pieces.

#' Turn `combine` into a function of the list of all results
#' @param combine Any R value: the user's `combine`, not yet checked.
#' @param frame Environment: where a name is looked up.
#' @noRd
as_joiner <- function(combine, frame) {
  combine <- as_function(combine, "combine", frame)
  formals <- as.list(formals(args(combine) %||% function(...) NULL))
  required <- names(Filter(is_required, formals))
  join <- if (identical(names(formals)[1], "...")) {
    function(results) do.call(function(...) combine(...), results, quote = TRUE)
  } else if (identical(setdiff(required, "..."), names(formals)[1:2])) {
    function(results) Reduce(combine, results)
  } else if (length(required) == 1 && identical(required, names(formals)[1])) {
    combine
  } else {
    # `mean(a, b)` would take its second result for `trim`.
    fail(
      "argument", "`combine` must take `...` first, or two results, or a list of them all, but ",
      "its arguments are (", toString(names(formals)), "). Write it as `function(results) ...`."
    )
  }
  function(results) {
    force(results)
    if (identical(combine, `+`)) warn_of_labels(results)
    withCallingHandlers(join(results), error = function(error) {
      error$message <- paste("`combine` cannot join the pieces' results:", error$message)
      class(error) <- union(c("ropencl_argument_error", "ropencl_error"), class(error))
      stop(error)
    })
  }
}

#' Warn if results that are to be added have different dimnames, as do those of different groups
#' @param results List: the result of each piece.
#' @noRd
warn_of_labels <- function(results) {
  labels <- lapply(results, function(x) unname(dimnames(x)))
  other <- base::match(FALSE, vapply(labels, identical, NA, labels[[1]]))
  if (!is.na(other)) {
    signal_warning(paste0(
      "The results of pieces 1 and ", other, " have different dimnames, but `+` adds by position. ",
      "For sums by group, give all pieces the same levels, and `default = 0`."
    ))
  }
}

#' Join results with `rbind()` if any has rows, and otherwise with `c()`
#'
#' A block of one row may have lost its dimensions, and `rbind()` would recycle one of another
#' width.
#' @param results List: the result of each piece.
#' @noRd
join_usually <- function(results) {
  has_rows <- vapply(results, function(x) length(dim(x)) == 2, NA)
  if (!any(has_rows)) {
    return(joined_alike(results) %||% do.call(c, results, quote = TRUE))
  }
  widths <- vapply(results, function(x) if (length(dim(x)) == 2) ncol(x) else length(x), 0)
  first <- which(has_rows)[[1]]
  other <- which(widths != widths[[first]] & !vapply(results, is.null, NA))[1]
  if (!is.na(other)) {
    fail(
      "argument", "The results of pieces ", first, " and ", other, " have ", widths[[first]],
      " and ", widths[[other]], " columns, so `rbind()` cannot join them. Give `combine`."
    )
  }
  joined_alike(results) %||% do.call(rbind, Filter(Negate(is.null), results))
}

#' Join plain results of one type in C, which is far faster than R
#' @param results List: vectors, or matrices with as many columns.
#' @return What `c()` or `rbind()` gives, if they are alike and have no names to join. Or `NULL`.
#' @noRd
joined_alike <- function(results) {
  kinds <- unique(lapply(results, function(x) {
    shape <- attributes(x)
    list(typeof(x), shape[names(shape) != "dim"], dim(x)[-1])
  }))
  first <- results[[1]]
  rows <- sum(vapply(results, NROW, 0))
  is_plain <- all(
    length(kinds) == 1, typeof(first) %in% real_r_types, length(first) > 0,
    names(attributes(first)) %in% if (is.matrix(first) && rows < 2^31) c("dim", "dimnames")
  )
  if (!is_plain || !is.null(rownames(first))) {
    return(NULL)
  }
  result <- .Call(ffi_host_stack, results, NCOL(first))
  if (is.matrix(first)) {
    dim(result) <- c(rows, ncol(first))
    dimnames(result) <- if (!is.null(colnames(first))) list(NULL, colnames(first))
  }
  result
}
