# Correlations in time: acf(), ccf() and pacf().

# nolint start: object_name_linter.

acf <- or_original("acf", function(x, lag.max = NULL, type = c(
  "correlation", "covariance", "partial"
),
                                   plot = TRUE, na.action = na.fail, demean = TRUE, ...) {
  # For a partial correlation, R evaluates the call anew as one of pacf().
  if (!missing(x) &&
    (missing(type) || isTRUE(pmatch(type[1], c("correlation", "covariance", "partial")) < 3))) {
    if (!missing(na.action)) na.action
    if (is_array(x)) {
      found <- correlogram(x, lag.max, type, na.action, as_option(demean, "demean"))
      found$series <- deparse1(substitute(x))
      return(shown_correlogram(found, plot, ...))
    }
  }
})

ccf <- or_original("ccf", function(x, y, lag.max = NULL, type = c("correlation", "covariance"),
                                   plot = TRUE, na.action = na.fail, ...) {
  if (!missing(type)) type
  if (!missing(x) && !is.matrix(x) && !missing(y) && (is_array(x) | is_array(y))) {
    found <- correlogram(side_by_side(x, y), lag.max, type, na.action, TRUE)
    for (name in c("acf", "lag")) {
      both <- c(rev(found[[name]][-1, 2, 1]), found[[name]][, 1, 2])
      found[[name]] <- array(both, c(length(both), 1, 1))
    }
    found$snames <- paste(deparse(substitute(x))[[1]], "&", deparse(substitute(y))[[1]])
    return(shown_correlogram(found, plot, ...))
  }
})

#' @export
#' @importFrom stats pacf na.fail
pacf.cl_array <- function(x, lag.max = NULL, plot = TRUE, na.action = na.fail, ...) {
  if (NCOL(x) > 1 || length(x) < 2) fail_on_array("pacf")
  found <- correlogram(x, lag.max, "correlation", na.action, TRUE)
  count <- length(found$lag) - 1
  if (count < 1 || anyNA(found$acf)) fail_on_array("pacf")
  found$acf <- array(partial_correlations(found$acf[-1]), c(count, 1, 1))
  found$lag <- found$lag[-1, , , drop = FALSE]
  found[c("type", "series", "snames")] <- list("partial", deparse1(substitute(x)), NULL)
  shown_correlogram(found, plot, ...)
}

#' Plot an object of class `acf` if that is wanted, and give it, visibly if not
#' @param .found That object.
#' @param .plots Any R value, given for `plot`.
#' @param ... Arguments for plot().
#' @noRd
shown_correlogram <- function(.found, .plots, ...) {
  if (!as_option(.plots, "plot")) {
    return(.found)
  }
  plot(.found, ...)
  invisible(.found)
}

#' Make a matrix of two series, over the times that they share
#' @param x,y Any R values, given for these arguments of ccf(). One is an array.
#' @noRd
side_by_side <- function(x, y) {
  like <- leading_array(list(x, y))
  if (is.matrix(y) || !identical(attr(x, "tsp"), attr(y, "tsp"))) fail_on_array("ccf")
  rows <- min(length(x), length(y))
  parts <- lapply(list(x, y), function(one) view(as_array_like(one, like), rows, 1))
  with_shape(
    c(parts[[1]], parts[[2]]),
    c(list(dim = c(rows, 2)), attributes(x)[names(attributes(x)) == "tsp"])
  )
}

#' Work out the object that acf() gives
#' @param x An array: a series, or a matrix of them.
#' @param lag.max,type,na.action Any R values, given for these arguments.
#' @param demean A flag: whether to take each series' mean off first.
#' @noRd
correlogram <- function(x, lag.max, type, na.action, demean) {
  type <- as_abbreviated_choice(type[[1]], "type", c("correlation", "covariance"))
  if (!is.numeric(x) || length(x) == 0 || length(dim(x)) > 2) fail_on_array("acf")
  has_gaps <- anyNA(x)
  check_na_action(na.action, has_gaps)
  rows <- NROW(x)
  count <- NCOL(x)
  longest <- if (is.null(lag.max)) floor(10 * (log10(rows) - log10(count))) else lag.max
  lags <- 0:as_truncated_count(
    if (is.numeric(longest)) min(longest, rows - 1) else longest, "lag.max"
  )
  values <- array(covariances(x, lags, demean, has_gaps), c(length(lags), count, count))
  if (type == "correlation") values <- as_correlations(values, rows)
  signs <- 1 - 2 * lower.tri(diag(count))
  structure(class = "acf", list(
    acf = values, type = type, n.used = as.integer(rows),
    lag = outer(lags, signs / c(attr(x, "tsp")[3], 1)[[1]]),
    series = "X", snames = colnames(x) %||% if (is.matrix(x)) paste("Series", seq_len(count))
  ))
}

# nolint end

#' Refuse missing values, or an `na.action` of acf() that would change the series
#' @param action Any R value, given for that argument.
#' @param has_gaps A flag: whether a value is missing.
#' @noRd
check_na_action <- function(action, has_gaps) {
  if (has_gaps && identical(action, stats::na.fail)) {
    fail("argument", "missing values in object. Use `na.action = na.pass` to leave them out.")
  }
  harmless <- c(stats::na.pass, if (!has_gaps) c(stats::na.fail, stats::na.omit, stats::na.exclude))
  if (!any(vapply(harmless, identical, NA, action))) fail_on_array("acf")
}

#' Work out the covariances of each pair of columns at some lags, as an R vector
#' @param x An array: a series, or a matrix of them.
#' @param lags Numeric vector: 0, 1 and so on.
#' @param demean,has_gaps Flags: whether to take the means off, and whether any value is missing.
#' @noRd
covariances <- function(x, lags, demean, has_gaps) {
  rows <- NROW(x)
  x <- as_floating(flat(x))
  if (demean) {
    means <- reduction_of(x, "mean", length(x) / rows, FALSE, has_gaps)
    x <- x - view(means, c(rows, length(means)), c(0, 1))
  }
  sums_of <- function(z) as.vector(lagged_products(z, z, rows, length(lags)))
  # An infinite value leaves NaN, which R takes for missing.
  sums <- if (!has_gaps) sums_of(x)
  if (!has_gaps && !anyNA(sums)) {
    return(sums / rows)
  }
  counts <- round(sums_of(cast(!is.na(x), cl_type(x))))
  base::ifelse(counts > 0, sums_of(without_gaps(x)) / (counts + lags), NA_real_)
}

#' Scale covariances to correlations
#' @param values An R array, by lag and by each of two series.
#' @param rows Number: the length of a series.
#' @noRd
as_correlations <- function(values, rows) {
  series <- seq_len(dim(values)[[2]])
  own <- cbind(1, series, series)
  if (rows == 1) {
    return(replace(values, own, 1))
  }
  scaled <- values / rep(tcrossprod(sqrt(values[own])), each = nrow(values))
  base::pmax(base::pmin(scaled, 1), -1)
}

#' Work out partial correlations, by Durbin's recursion
#' @param correlations Numeric vector: a series' own, from lag 1.
#' @noRd
partial_correlations <- function(correlations) {
  partial <- correlations
  fitted <- numeric()
  for (lag in seq_along(correlations)) {
    earlier <- correlations[seq_len(lag - 1)]
    partial[[lag]] <- (correlations[[lag]] - sum(
      fitted * rev(earlier)
    )) / (1 - sum(fitted * earlier))
    fitted <- c(fitted - partial[[lag]] * rev(fitted), partial[[lag]])
  }
  partial
}
