# R's summaries of a whole array: the Summary group, means, variances and positions of extremes.

#' Sum an array, in the type that R's sum() gives
#' @param x An array: the terms.
#' @param skips_na A flag: whether to leave out NA and NaN.
#' @noRd
array_sum <- function(x, skips_na) {
  sum <- totals(x, skips_na)$sum
  if (is_integral(x) && !isTRUE(abs(sum) > .Machine$integer.max)) as.integer(sum) else sum
}

#' Multiply an array's elements, with no overflow on the way
#' @param x An array: the factors.
#' @param skips_na A flag: whether to leave out NA and NaN.
#' @noRd
array_product <- function(x, skips_na) {
  if (is.complex(x)) {
    x <- c(filled_like(x, 1, 1), if (skips_na) ifelse(is.na(x), 1L, x) else x, use.names = FALSE)
    return(as.vector(view(products_by_pairs(x), 1, 1, offset = length(x) - 1)))
  }
  found <- summary_of(x, "product", skips_na)
  # Each half of the power is within range, so that only the last step rounds.
  exponent <- max(min(found$exponent, 2000), -2000)
  found$fraction * 2^(exponent %/% 2) * 2^(exponent - exponent %/% 2)
}

#' Reduce one argument of a summary to a short R vector that stands for it
#' @param x An array or an R value: one argument of a summary.
#' @param generic String: a function of the Summary group.
#' @param skips_na,only_finite Flags: whether to leave out NA and NaN, and all that is not finite.
#' @noRd
summary_part <- function(x, generic, skips_na, only_finite) {
  if (is_other_matrix(x)) {
    return(do.call(generic, c(list(x, na.rm = skips_na), if (only_finite) list(finite = TRUE))))
  }
  if (!is_array(x)) {
    # A NaN that another part produces must not be skipped along with this one's.
    return(if (generic %in% c("sum", "prod")) get(generic)(x, na.rm = skips_na) else x)
  }
  switch(generic,
    sum = array_sum(x, skips_na),
    prod = array_product(x, skips_na),
    any = ,
    all = as.logical(extremes_of(cast(x, "logical"))),
    extremes_of(if (only_finite) ifelse(is.finite(x), x, NA) else x)
  )
}

# nolint start: object_name_linter.

setMethod("Summary", "cl_array", function(x, ..., na.rm = FALSE) {
  skips_na <- as_option(na.rm, "na.rm")
  if (...length() == 0 && .Generic == "sum") {
    return(array_sum(x, skips_na))
  }
  arguments <- list(x, ...)
  only_finite <- .Generic == "range" && as_option(arguments[["finite"]] %||% FALSE, "finite")
  if (.Generic == "range") arguments[["finite"]] <- NULL
  parts <- lapply(unname(arguments), summary_part, .Generic, skips_na, only_finite)
  options <- list(na.rm = skips_na && !.Generic %in% c("sum", "prod"), finite = TRUE)
  do.call(.Generic, c(parts, options[c(TRUE, only_finite)]), quote = TRUE)
})

#' @export
mean.cl_array <- function(x, trim = 0, na.rm = FALSE, ...) {
  if (is.logical(trim)) fail_argument("trim", "a number (NA is left out by `na.rm =`)", trim)
  if (as_finite_number(trim, "trim") > 0) {
    return(trimmed_mean(x, trim, as_flag(na.rm, "na.rm")))
  }
  totals(x, as_flag(na.rm, "na.rm"))[["mean"]]
}

#' @export
anyNA.cl_array <- function(x, recursive = FALSE) {
  if (is.null(session$levels) && !is.complex(x)) anyNA(extremes_of(x)) else any(is.na(x))
}

set_methods("sd", 1, function(x, na.rm = FALSE) sqrt(variance(x, as_option(na.rm, "na.rm"))))

# nolint end

#' Work out the variance of all of an array's elements, in two passes
#' @param x An array: the observations.
#' @param skips_na A flag: whether to leave out NA and NaN.
#' @noRd
variance <- function(x, skips_na) {
  if (is.complex(x)) fail_complex()
  first <- totals(x, skips_na)
  count <- first[["count"]]
  mean <- first[["mean"]]
  if (count < 2 || !is.finite(mean)) {
    return(if (count < 2 || (!skips_na && anyNA(x))) NA_real_ else NaN)
  }
  type <- working_real(x)
  centre <- .Call(ffi_decode, .Call(ffi_encode, mean, type, "The mean"), type, "", NULL)
  x <- cast(x, type)
  on_scale <- function(scale) {
    squares <- squared_deviations(if (scale == 1) x else x / scale, centre / scale, skips_na)
    max(squares - count * ((mean - centre) / scale)^2, 0) / (count - 1) * scale * scale
  }
  result <- on_scale(1)
  scale <- variance_scale(result, mean, type)
  if (scale == 1) result else on_scale(scale)
}

#' Choose what to divide values by, if their variance has left the range of their type
#' @param result,mean Numbers: the variance as it came out, and the mean.
#' @param type String: `"double"` or `"float"`.
#' @noRd
variance_scale <- function(result, mean, type) {
  if (!is.finite(result)) {
    return(if (type == "double") 2^560 else 2^90)
  }
  # Squares of floats underflow long before R's do.
  if (type == "float" && result < 2^-70 && abs(mean) < 2^-10) 2^-70 else 1
}

#' Sum the squares of an array's deviations from a number
#' @param x An array of reals: the observations.
#' @param centre A number that its type can hold.
#' @param skips_na A flag: whether to leave out NA and NaN.
#' @noRd
squared_deviations <- function(x, centre, skips_na) {
  total <- function(terms) totals(terms, skips_na, is_first = FALSE)[["sum"]]
  deviations <- x - centre
  squares <- deviations^2
  if (cl_type(x) == "double") {
    return(total(squares))
  }
  # Floats also add what was rounded off, by Knuth's sum of two and Dekker's product.
  taken <- deviations - x
  lost <- (x - (deviations - taken)) - (centre + taken)
  spread <- deviations * 4097
  high <- spread - (spread - deviations)
  low <- deviations - high
  rough <- total(squares)
  rest <- high^2 - squares + 2 * high * low + low^2 + 2 * deviations * lost
  if (is.finite(rough)) rough + total(rest) else rough
}

#' Find the position of an array's first minimum, as which.min() does
#' @param x An array: the values to search.
#' @noRd
first_least <- function(x) {
  position <- summary_of(x, "argmin")$position
  if (position == 0) {
    return(integer())
  }
  structure(integer_if_fits(position), names = names(x)[position])
}

set_methods("which.min", 1, function(x) first_least(x))

set_methods("which.max", 1, function(x) first_least(-x))
