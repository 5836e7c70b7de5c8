# density(). The device shares each value out between the two nearest points of R's own grid. R then
# gets those points with their shares as weights, which it bins to the same shares.

# nolint start: object_name_linter.

#' @export
#' @importFrom stats density
density.cl_array <- function(x, bw = "nrd0", adjust = 1, kernel = "gaussian", weights = NULL,
                             window = kernel, width, give.Rkern = FALSE, subdensity = FALSE,
                             n = 512, from, to, cut = 3, ext = 4, na.rm = FALSE, ...) {
  if (!missing(width) || !isFALSE(give.Rkern) || !is.numeric(x)) fail_on_array("density")
  call <- match.call()
  call[[1]] <- quote(density.default)
  data <- density_data(x, weights, as_option(na.rm, "na.rm"), as_option(subdensity, "subdensity"))
  bw <- as_finite_number(adjust, "adjust") * bandwidth_of(data$x, bw)
  if (!(bw > 0)) fail("argument", "`bw` times `adjust` must be above 0, but is ", bw, ".")
  ends <- c(
    if (missing(from)) data$range[[1]] - as_finite_number(cut, "cut") * bw else as_finite_number(
      from, "from"
    ),
    if (missing(to)) {
      data$range[[2]] + as_finite_number(cut, "cut") * bw
    } else {
      as_finite_number(to, "to")
    }
  )
  # Older versions of R have no such argument.
  extension <- list(
    ext = as_finite_number(ext, "ext")
  )["ext" %in% names(formals(stats::density.default))]
  reach <- ends + c(-1, 1) * c(extension$ext, 4)[[1]] * bw
  points <- seq(
    reach[[1]], reach[[2]], length.out = 2^ceiling(log2(max(as_truncated_count(n, "n", 2^28), 512)))
  )
  found <- in_base_terms(do.call(stats::density.default, c(extension, list(
    quote(points), bw, kernel = if (missing(kernel)) window else kernel,
    weights = linear_bins(data, points),
    subdensity = TRUE, n = n, from = ends[[1]], to = ends[[2]], ...
  ))))
  found[c("n", "call", "data.name")] <- list(data$count, call, deparse1(substitute(x)))
  found
}

# nolint end

#' Check the data of density(), and leave out what is not finite
#' @param x An array of numbers.
#' @param weights Any R value, given for that argument.
#' @param skips_na,is_part Flags: `na.rm` and `subdensity`.
#' @return A list of the flat array `x`, its `range`, its `weights` or `NULL`, and R's `count`.
#' @noRd
density_data <- function(x, weights, skips_na, is_part) {
  x <- as_floating(flat(x))
  count <- length(x)
  ends <- if (count > 0) range(x)
  if (!all(is.finite(ends))) {
    n_missing <- sum(is.na(x))
    if (n_missing > 0 && !skips_na) {
      fail("argument", "'x' contains missing values. Use `na.rm = TRUE`.")
    }
    # Versions of R differ on the weights that are then left.
    if (!is.null(weights)) fail_on_array("density")
    count <- count - n_missing
    x <- x[is.finite(x)]
    ends <- if (length(x) > 0) range(x)
  }
  if (length(x) < 2) fail_on_array("density")
  if (!is.null(weights)) weights <- density_weights(weights, x, is_part)
  list(x = x, range = ends, weights = weights, count = integer_if_fits(count))
}

#' Give the weights of density() as an array. R has the words for any that are wrong.
#' @param weights,x,is_part As for density_data().
#' @noRd
density_weights <- function(weights, x, is_part) {
  weights <- flat(as_floating(as_array_like(weights, x)))
  total <- if (length(weights) == length(x) && isTRUE(min(weights) >= 0)) sum(weights) else NA
  tolerance <- if (is_part) Inf else if (cl_type(weights) == "float") 1e-6 else 1.5e-8
  if (!isTRUE(abs(total - 1) < tolerance)) fail_on_array("density")
  weights
}

#' Give the bandwidth that an argument of density() stands for
#' @param x An array of at least two finite reals.
#' @param bw Any R value, given for that argument.
#' @noRd
bandwidth_of <- function(x, bw) {
  if (!is_string(bw)) {
    return(as_finite_number(bw, "bw"))
  }
  if (!tolower(bw) %in% c("nrd0", "nrd")) fail_on_array("density")
  deviation <- sd(x)
  spread <- min(deviation, IQR(x) / 1.34)
  # Silverman's rule falls back on other scales where that is 0.
  if (tolower(bw) == "nrd0" && spread == 0) {
    spread <- Find(function(one) one > 0, c(deviation, abs(x[[1]]), 1))
  }
  (if (tolower(bw) == "nrd0") 0.9 else 1.06) * spread * length(x)^-0.2
}

#' Share weights out between the nearest two of some points, in proportion to their nearness
#' @param data A list, from density_data().
#' @param points Numeric vector: evenly spaced points, in order.
#' @return A numeric vector like `points`.
#' @noRd
linear_bins <- function(data, points) {
  count <- length(points)
  place <- (data$x - points[[1]]) / ((points[[count]] - points[[1]]) / (count - 1))
  cell <- pmin(pmax(floor(place), -2L), count) + 2L
  weights <- data$weights
  summed_by_cell <- function(values) as.vector(scattered(values, cell, count + 1))
  wholes <- if (is.null(weights)) {
    as.vector(tabulate(cast(cell, "integer"), count + 1))
  } else {
    summed_by_cell(weights)
  }
  fractions <- summed_by_cell(
    if (is.null(weights)) place - floor(place) else (place - floor(place)) * weights
  )
  base::pmax(
    (wholes - fractions)[-1] + fractions[-(count + 1)], 0
  ) / if (is.null(weights)) data$count else 1
}
