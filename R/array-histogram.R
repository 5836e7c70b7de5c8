# hist(): R picks the breaks and draws, and the device counts.

#' @importFrom graphics hist
#' @export
hist.cl_array <- function(x, breaks = "Sturges", freq = NULL, probability = !freq,
                          include.lowest = TRUE, right = TRUE, fuzz = 1e-7, # nolint
                          plot = TRUE, col = "lightgray", ...) {
  name <- deparse1(substitute(x))
  if (!is.numeric(x)) fail("argument", "`x` must be numeric, but is ", typeof(x), ".")
  finite <- flat(ifelse(is.finite(x), x, NA))
  ends <- extremes_of(finite)[1:2]
  if (anyNA(ends)) fail("argument", "`x` has no finite value to count.")
  breaks <- class_count(breaks, finite)
  # R's own function picks the breaks, from the two values that decide them.
  result <- in_base_terms(
    hist(ends, breaks, include.lowest = include.lowest, right = right, fuzz = fuzz, plot = FALSE)
  )
  edges <- fuzzy_breaks(result$breaks, diff(ends), fuzz, include.lowest, right)
  type <- working_real(finite)
  if (type == "float") {
    # Each edge moves to the nearest float on the side that keeps every float in its bin.
    is_closed_end <- seq_along(edges) == if (right) 1 else length(edges)
    edges <- rounded_to_floats(edges, up = xor(!right, include.lowest & is_closed_end))
  }
  bins <- intervals(cast(finite, type), edges, include.lowest, FALSE, right)
  result$counts <- as.vector(tally(bins, length(edges) - 1))
  result$density <- result$counts / (sum(as.double(result$counts)) * diff(result$breaks))
  result$xname <- name
  if (!as_option(plot, "plot")) {
    return(result)
  }
  if (!missing(probability)) freq <- !probability
  plot(result, freq = freq %||% result$equidist, col = col, ...)
  invisible(result)
}

#' Replace a rule or a function for hist()'s `breaks` by what it gives
#' @param breaks Any R value, given for `breaks`.
#' @param x An array, whose values are finite or NA.
#' @noRd
class_count <- function(breaks, x) {
  if (is.function(breaks)) {
    return(cl_collect(breaks(na.omit(x))))
  }
  if (!is_string(breaks)) {
    return(cl_collect(breaks))
  }
  rules <- c("sturges", "scott", "fd", "freedman-diaconis")
  rule <- as_abbreviated_choice(tolower(breaks), "breaks", rules)
  count <- sum(!is.na(x))
  if (rule == "sturges") {
    return(ceiling(log2(count) + 1))
  }
  width <- if (rule == "scott") 3.5 * sd(x, na.rm = TRUE) else quartile_width(signif(x, 5))
  if (isTRUE(width > 0)) ceiling(diff(range(x, na.rm = TRUE)) / width * count^(1 / 3)) else 1
}

#' Give twice the interquartile range, or if that is 0, what nclass.FD() takes for it
#' @param x An array: the observations.
#' @noRd
quartile_width <- function(x) {
  for (tail in 2^-(2:9)) {
    spread <- diff(quantile(x, c(tail, 1 - tail), na.rm = TRUE, names = FALSE))
    if (spread > 0) {
      return(spread / (1 - 2 * tail))
    }
  }
  3.5 * sd(x, na.rm = TRUE)
}

#' Move the breaks a little, as R does, so that rounding puts no value in the wrong bin
#' @param breaks Numeric vector: the ends of the bins.
#' @param span,fuzz Numbers: the range of the data, and the share of a bin to move by.
#' @param closed,right Flags: `include.lowest` and `right` of hist().
#' @noRd
fuzzy_breaks <- function(breaks, span, fuzz, closed, right) {
  widths <- diff(breaks)
  count <- length(breaks)
  unit <- if (count > 5) stats::median(widths) else if (count > 3) min(widths[widths > 0]) else span
  signs <- rep(if (right) 1 else -1, count)
  if (closed) signs[[if (right) 1 else count]] <- -signs[[1]]
  breaks + signs * fuzz * unit
}
