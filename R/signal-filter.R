# cl_filter(), kernapply() and convolve().

#' Filter series on a device
#'
#' Gives the values of [stats::filter()], as an array: a moving average, or an autoregression.
#'
#' A convolution is summed directly if the filter has up to a few hundred coefficients, and else by
#' Fourier transforms of blocks. The error then scales with the largest values in the block. A sum
#' that would keep under half its digits that way, or in `float` under two, is worked out directly,
#' so zeros and signs are R's. A recursion is a parallel scan, about as accurate as R's loop even
#' with unit roots.
#'
#' As in R, a convolution is `NA` wherever its window has a missing value or passes an end, and a
#' recursion is `NA` from the first missing value on. [cl_grad()] goes through `x`, `filter` and
#' `init`.
#'
#' @param x A [cl_array()] or R's numbers: one series, or a matrix with one in each column.
#' @param filter A numeric vector or an array, with no missing value: the coefficients, in reverse
#'   order of time. A recursion takes at most 1024.
#' @param method A string: `"convolution"` or `"recursive"`. It may be abbreviated.
#' @param sides For a convolution: 1 for past values only, or 2 to centre the filter.
#' @param circular For a convolution, a flag: whether the series wraps around at its ends.
#' @param init For a recursion: the values just before the series, in reverse order of time, as a
#'   vector or a matrix with a column for each series. By default they are 0.
#' @return An array with the dimensions of `x`. It is no time series.
#' @examplesIf cl_available()
#' x <- cl_array(c(1, 2, 3, 4, 5, 6))
#' cl_filter(x, rep(1 / 3, 3))
#' cl_filter(x, 0.5, "recursive", init = 10)
#' @export
cl_filter <- function(x, filter, method = c("convolution", "recursive"), sides = 2L,
                      circular = FALSE, init = NULL) {
  check_given(c("x", "filter"))
  method <- as_first_choice(method, "method", c("convolution", "recursive"))
  given <- list(x = x, filter = filter, init = if (method == "recursive") init)
  given <- Map(filter_operand, given, names(given))
  like <- leading_array(given) %||% (given$x <- cl_array(given$x))
  x <- as_floating(as_array_like(given$x, like))
  if (length(x) == 0) fail("argument", "`x` is empty.")
  if (length(dim(x)) > 2) {
    fail("argument", "`x` must be a vector or a matrix, but is ", format_dim(dim(x)), ".")
  }
  if (length(given$filter) == 0 ||
    (!.Call(ffi_holds_active, given$filter) && anyNA(given$filter))) {
    fail("argument", "`filter` must have at least one coefficient, and no missing values.")
  }
  taps <- flat(as_array_like(given$filter, x))
  type <- widest_of(c(cl_type(x), cl_type(taps)))
  values <- if (method == "recursive") {
    autoregression(cast(x, type), cast(taps, type), given$init)
  } else {
    moving_sums(
      cast(x, type), cast(taps, type), as_whole_number(sides, "sides", 1, 2),
      as_option(circular, "circular")
    )
  }
  with_shape(values, as_shape(if (is.matrix(x)) dim(x)))
}

#' Check an argument of cl_filter() that holds numbers
#' @param x Any R value, given for the argument `name`.
#' @param name String: the argument that errors name.
#' @return An array or R's numbers, with no other attribute than a shape. `NULL` stays that.
#' @noRd
filter_operand <- function(x, name) {
  if (is.complex(x)) {
    fail("argument", "`", name, "` must be real, but is complex. Filter `Re()` and `Im()` apart.")
  }
  if (is_array(x)) {
    only_shaped(x)
  } else if (!is.null(x) || name != "init") {
    x <- if (is.data.frame(x)) frame_as_matrix(x) else as_values(x, paste0("`", name, "`"))
    `attributes<-`(x, shape_of(x))
  }
}

#' Work out a convolution of cl_filter()
#' @param x,taps Arrays of one real type: the series and the filter.
#' @param sides,circular As for cl_filter().
#' @noRd
moving_sums <- function(x, taps, sides, circular) {
  rows <- NROW(x)
  extra <- length(taps) - 1
  if (extra >= rows) {
    fail(
      "argument", "`filter` has ", format_dim(extra + 1), " coefficients, but a series only ",
      format_dim(rows), " values."
    )
  }
  shift <- if (sides == 2) length(taps) %/% 2 else 0
  if (circular) {
    inner_convolution(wrapped_rows(x, rows, rows + extra, shift - extra), taps, rows + extra)
  } else {
    apply_primitive(convolution_primitive, x = flat(x), taps = taps, rows = rows, shift = shift)
  }
}

#' Take rows of each column as if it repeated for ever, lazily
#' @param x,rows As for some_rows().
#' @param count Number: how many, which is at most twice `rows`.
#' @param first Number: the first of them, from 0. It may be negative.
#' @noRd
wrapped_rows <- function(x, rows, count, first) {
  thrice <- view(x, c(rows, 3, length(x) / rows), c(1, 0, rows))
  some_rows(thrice, 3 * rows, count, first %% rows)
}

#' Work out a recursion of cl_filter()
#' @param x,coefficients Arrays of one real type: the series and the filter.
#' @param init An array or R's numbers, as for cl_filter(), or `NULL`.
#' @noRd
autoregression <- function(x, coefficients, init) {
  rows <- NROW(x)
  order <- length(coefficients)
  if (order > max_order) {
    fail(
      "unsupported", "A recursive `filter` takes at most ", max_order, " coefficients, but has ",
      format_dim(order), "."
    )
  }
  if (is.null(init)) {
    return(recursion(x, coefficients, rows))
  }
  if (NROW(init) != order || !NCOL(init) %in% c(1, NCOL(x))) {
    fail(
      "argument", "`init` must have ", order,
      " value(s), one for each coefficient, or a column of those for each series. It is ",
      format_dim(dim(init) %||% length(init)), "."
    )
  }
  # The values before the series add to its first few. Column j has the coefficients from j on.
  count <- min(order, rows)
  reaching <- view(
    padded_rows(coefficients, order, 0, order), c(count, order), c(1, 1),
    list(dim = c(count, order))
  )
  init <- with_shape(cast(as_array_like(init, x), cl_type(x)), list(dim = c(order, NCOL(init))))
  first <- some_rows(x, rows, count) + flat(reaching %*% init)
  recursion(
    replace_slice(flat(x), cbind(c(rows, 1, count, 1), c(NCOL(x), 1, NCOL(x), 1)), first),
    coefficients, rows
  )
}

#' @export
#' @importFrom stats kernapply
kernapply.cl_array <- function(x, k, circular = FALSE, ...) {
  is_usual <- stats::is.tskernel(k) && length(dim(x)) < 3 && NROW(x) > 2 * k$m
  if (!is_usual || length(c(dimnames(x), names(x), other_attributes(x))) > 0) {
    fail_on_array("kernapply")
  }
  smoothed <- function(x) {
    sums <- cl_filter(x, k[-k$m:k$m], circular = as_option(circular, "circular"))
    rows <- NROW(x) - 2 * k$m * !circular
    sums <- some_rows(sums, NROW(x), rows, k$m * !circular)
    # R's transforms spread a value that is not finite through its series.
    spoilt <- held_constant(reduction_of(flat(x) * 0L, "sum", NCOL(x)))
    with_shape(
      sums + view(spoilt, c(rows, NCOL(x)), c(0, 1)),
      if (is.matrix(x)) list(dim = as.integer(c(rows, NCOL(x))))
    )
  }
  if (is.complex(x)) by_parts(x, smoothed) else smoothed(as_floating(x))
}

convolve <- or_original("convolve", function(x, y, conj = TRUE,
                                             type = c("circular", "open", "filter")) {
  if (!missing(type)) type
  if (!missing(x) && !missing(y) && (is_array(x) | is_array(y))) {
    return(
      convolved(
        x, y, as_option(conj, "conj"),
        as_first_choice(type, "type", c("circular", "open", "filter"))
      )
    )
  }
})

#' Work out convolve(), where `x` or `y` is an array
#' @param x,y Any R values, given for these arguments.
#' @param conj,type A flag and a string, as for convolve().
#' @noRd
convolved <- function(x, y, conj, type) {
  like <- leading_array(list(x, y))
  # R takes the real part only if both are numeric, which a logical is not.
  is_real <- is.numeric(x) && is.numeric(y)
  x <- as_floating(as_array_like(x, like))
  y <- as_array_like(y, x)
  if (min(length(x), length(y)) == 0) fail_on_array("convolve")
  finish <- if (is_real) Re else identity
  if (type == "circular") {
    return(finish(circular_convolution(x, y, conj)))
  }
  count <- length(x) + length(y) - 1
  sums <- open_convolution(flat(x), flat(if (conj) Conj(rev(y)) else y), is_real)
  if (!conj) sums <- wrapped_rows(sums, count, count, 1 - length(y))
  # R drops a value at each end even where the filter has one tap.
  dropped <- if (type == "filter") min(max(length(y) - 1, 1), count) else 0
  kept <- max(count - 2 * dropped, 0)
  labels <- if (!is.null(names(x))) {
    c(character(length(y) - 1), names(x))
  } else if (!is.null(names(y))) {
    c(names(y), character(length(x) - 1))
  }
  finish(
    view(
      sums, kept, 1, as_shape(names = labels[dropped + seq_len(kept * !is.null(labels))]),
      offset = dropped
    )
  )
}

#' Convolve two arrays of one length, or each column of a matrix with a vector, around a circle
#' @param x,y Arrays: the operands.
#' @param conj A flag, as for convolve().
#' @return A complex array.
#' @noRd
circular_convolution <- function(x, y, conj) {
  by_column <- length(x) != length(y)
  if (by_column && !(is.matrix(x) && is.null(dim(y)) && nrow(x) == length(y))) {
    fail(
      "argument", "A circular convolution needs `y` as long as `x`, or as its columns, but `x` is ",
      format_dim(dim(x) %||% length(x)), " and `y` ", format_dim(dim(y) %||% length(y)), "."
    )
  }
  transform <- if (by_column) mvfft else fft
  spectrum <- fft(y)
  transform(transform(x) * if (conj) Conj(spectrum) else spectrum, inverse = TRUE) / length(y)
}

#' Convolve two flat arrays in full. One value that is not finite spoils all, as in R's transforms.
#' @param x,y Arrays that are not empty.
#' @param is_real A flag: whether only the real part is wanted.
#' @noRd
open_convolution <- function(x, y, is_real) {
  count <- length(x) + length(y) - 1
  shorter <- min(length(x), length(y))
  if (!is_real || shorter > count / 8) {
    size <- quick_length(count)
    spectra <- lapply(list(x, y), function(one) fourier(within_zeros(one, size, length(one)), size))
    return(view(fourier(spectra[[1]] * spectra[[2]], size, TRUE), count, 1) / size)
  }
  both <- as_reals(x, y)[if (length(y) == shorter) 1:2 else 2:1]
  spoilt <- held_constant(reduction_of(both[[1]] * 0L, "sum") + reduction_of(both[[2]] * 0L, "sum"))
  padded <- padded_rows(
    ifelse(is.finite(both[[1]]), both[[1]], 0L), length(both[[1]]), shorter - 1, shorter - 1
  )
  inner_convolution(padded, both[[2]], length(padded)) + spoilt
}
