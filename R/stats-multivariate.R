# Functions of the rows of a table, and of many tests at once. ?"array-data" describes them.

# nolint start: object_name_linter.

complete.cases <- or_original("complete.cases", function(...) {
  given <- list(...)
  if (any(vapply(given, is_array, NA))) {
    parts <- lapply(given, function(x) {
      if (!is_array(x)) {
        stats::complete.cases(x)
      } else if (is.matrix(x)) {
        flat(rowSums(is.na(x))) == 0L
      } else {
        flat(!is.na(x))
      }
    })
    if (length(unique(vapply(parts, length, 0))) == 1) {
      return(Reduce(`&`, parts))
    }
  }
})

# R takes any function of this name, its own too, for a method of max(). R CMD check wants such a
# one to be registered, and to have `...`.
max.col <- or_original("max.col", function(m, ties.method = c("random", "first", "last"), ...) {
  if (...length() > 0) {
    return(blaming(sys.call(), base::max.col(m, ties.method, ...)))
  }
  if (!missing(m) && (missing(ties.method) || is_string(ties.method)) && is_filled_matrix(m)) {
    ties <- as_first_choice(ties.method, "ties.method", c("random", "first", "last"))
    return(as.vector(greatest_columns(m, ties)))
  }
})

p.adjust <- or_original("p.adjust", function(p, method = p.adjust.methods, n = length(p)) {
  chosen <- if (missing(method)) "holm" else method
  if (is_string(chosen) && !missing(p) && is.object(p) && are_for_device(list(p))) {
    adjusted <- adjusted_p_values(p, chosen, if (!missing(n)) n)
    if (!is.null(adjusted)) {
      return(stats::setNames(as.vector(adjusted, "double"), names(p)))
    }
  }
})

mahalanobis <- or_original("mahalanobis", function(x, center, cov, inverted = FALSE, ...) {
  # A vector is one point.
  points <- if (!missing(x)) if (is_array(x) && is.null(dim(x))) t(x) else x
  if (is_filled_matrix(points)) {
    centred <- if (isFALSE(center)) points else sweep(points, 2L, center)
    inverse <- cl_collect(cov)
    if (!inverted) inverse <- in_base_terms(solve(inverse, ...))
    return(stats::setNames(as.vector(rowSums(centred %*% inverse * centred)), rownames(points)))
  }
})

cov.wt <- or_original("cov.wt", as.function(envir = topenv(), c(formals(stats::cov.wt), quote({
  if (!missing(x) && is_filled_matrix(x)) {
    method <- as_first_choice(method, "method", c("unbiased", "ML"))
    return(weighted_moments(x, if (!missing(wt)) wt, as_option(cor, "cor"), center, method))
  }
}))))

# nolint end

utils::globalVariables("p.adjust.methods")

#' Tell whether a value is a matrix on a device, and not empty
#' @param x Any R value.
#' @noRd
is_filled_matrix <- function(x) {
  is.object(x) && are_for_device(list(x)) && is.matrix(x) && length(x) > 0
}

#' Find the column of each row's greatest value, which is NA for a row with any NA
#' @param x An array: a matrix that is not empty.
#' @param ties String: which of equal values counts, as for max.col().
#' @noRd
greatest_columns <- function(x, ties) {
  rows <- line_segments(x / 1L, nrow(x), TRUE)
  greatest <- function(values) rows$reduce(values, "max", FALSE)
  columns <- rows$places()
  # For random ties, R takes values within 1e-5 of the row's size to be equal.
  slack <- if (ties == "random") 1e-5 * greatest(ifelse(is.finite(rows$x), abs(rows$x), 0L)) else 0L
  is_best <- rows$x >= rows$spread(greatest(rows$x) - slack)
  # As in R, no random number is drawn unless there is a tie.
  if (ties == "random" && any(rows$reduce(is_best, "sum", FALSE) > 1L, na.rm = TRUE)) {
    lots <- is_best * random_integers(length(x), context_of(x))
    is_best <- lots == rows$spread(greatest(lots))
  }
  counted <- function(places) if (ties == "first") ncol(x) + 1L - places else places
  counted(greatest(is_best * counted(columns)))
}

#' Adjust p-values for multiple tests, or give `NULL` to leave it to R
#' @param p An array: the p-values.
#' @param method String: one of `p.adjust.methods`, or the start of one.
#' @param n Any R value, given for `n`, or `NULL`.
#' @noRd
adjusted_p_values <- function(p, method, n) {
  method <- stats::p.adjust.methods[pmatch(method, stats::p.adjust.methods)]
  p <- cl_compute(flat(p) / 1L)
  count <- length(p) - sum(is.na(p))
  n <- n %||% count
  if (!is_plain_number(n) || !isTRUE(method != "hommel" & count > 1 & n >= count)) {
    return(NULL)
  }
  if (method %in% c("none", "bonferroni")) {
    return(if (method == "none") p else pmin(n * p, 1))
  }
  # Holm's method steps up from the least p-value, and the others down from the greatest.
  steps_down <- method != "holm"
  positions <- cl_compute(ordering_of(list(p), steps_down))
  ranks <- counting(length(p), context_of(p))
  ranks <- cast(if (steps_down) count + 1L - ranks else ranks, cl_type(p))
  harmonic <- digamma(n + 1) - digamma(1)
  factors <- switch(method, holm = , hochberg = n + 1 - ranks, BY = harmonic * n / ranks, n / ranks)
  scaled <- factors * gather(p, positions)
  monotone <- if (steps_down) cummin(scaled) else cummax(scaled)
  ifelse(is.na(p), p, unsorted(pmin(monotone, 1), positions))
}

#' Work out what cov.wt() gives
#' @param x An array: a matrix that is not empty.
#' @param weights An array or an R vector, with one for each row. Or `NULL` for equal ones.
#' @param correlates A flag: whether the result has correlations too.
#' @param center,method As for cov.wt().
#' @noRd
weighted_moments <- function(x, weights, correlates, center, method) {
  if (!all(is.finite(x))) fail("argument", "`x` must have only finite values.")
  shares <- if (is.null(weights)) 1 / nrow(x) else as_operand(weights)
  if (!is.null(weights)) {
    if (length(shares) != nrow(x) || !isTRUE(min(shares) >= 0 & sum(shares) > 0)) {
      fail("argument", "`wt` must have a weight from 0 on for each row of `x`, and not all 0.")
    }
    shares <- shares / sum(shares)
  }
  if (is.logical(center)) {
    center <- if (center) cl_collect(colSums(x * flat_values(shares))) else 0
  } else if (length(center) != ncol(x)) {
    fail("argument", "`center` must have a value for each column of `x`.")
  }
  centred <- sweep(x, 2, center, check.margin = FALSE)
  covariances <- cl_collect(crossprod(centred * sqrt(flat_values(shares))))
  if (method == "unbiased") {
    covariances <- covariances / (1 - if (is.null(weights)) shares else sum(shares^2))
  }
  scales <- 1 / sqrt(diag(covariances))
  c(
    list(cov = covariances, center = cl_collect(center), n.obs = nrow(x)),
    if (!is.null(weights)) list(wt = cl_collect(shares)),
    if (correlates) list(cor = covariances * outer(unname(scales), unname(scales)))
  )
}
