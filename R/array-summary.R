# Reductions of a whole array to R values. The file reducers.h, among the kernels, describes each
# reducer's state.

reducers <- c("sum", "product", "extremes", "least")

#' @param x An array.
#' @param reducer A string: one of `reducers`.
#' @param skips_na A flag.
#' @param is_first A flag: `FALSE` for a further pass of one function.
#' @return The state's four numbers, and the mean if it is a sum of reals.
#' @noRd
reduce <- function(x, reducer, skips_na = FALSE, is_first = TRUE) {
  .Call(ffi_array_reduce, x, match(reducer, reducers), skips_na, is_first)
}

#' @param x An array.
#' @noRd
is_whole <- function(x) {
  .Call(ffi_array_facts, x)$type <= 2
}

#' @param x An array.
#' @return `x`, as reals if the sum of its integers could pass the end of `long`.
#' @noRd
summable <- function(x) {
  if (.Call(ffi_array_length, x) <= 2^32 || cl_type(x) != "integer") {
    return(x)
  }
  cast(x, widest_real(context_of(x)))
}

#' @param x An array.
#' @param skips_na A flag.
#' @param is_first A flag, as for reduce().
#' @return A list of the `sum`, the `mean` and the `count`.
#' @noRd
totals <- function(x, skips_na, is_first = TRUE) {
  x <- summable(x)
  state <- reduce(x, "sum", skips_na, is_first)
  if (is_whole(x)) {
    sum <- if (state[[1]] == 0) state[[4]] else NA_real_
    list(sum = sum, mean = sum / state[[3]], count = state[[3]])
  } else {
    scale <- if (!is.finite(state[[1]]) && may_have_overflowed(state[[1]])) headroom else 1
    if (scale > 1) state <- reduce(x / scale, "sum", skips_na, is_first = FALSE)
    sum <- if (is.finite(state[[1]])) state[[1]] + state[[2]] else state[[1]]
    list(sum = sum * scale, mean = if (is.na(sum)) sum else state[[5]] * scale, count = state[[3]])
  }
}

# R's sums are long doubles. No sum overflows whose terms were first divided by this.
headroom <- 2^64

#' Tell which results are neither finite nor NA, and so worth working out again on a smaller scale
#' @param x A numeric vector or array.
#' @noRd
may_have_overflowed <- function(x) {
  is.infinite(x) | is.nan(x)
}

#' @param x An array.
#' @param skips_na A flag.
#' @noRd
array_sum <- function(x, skips_na) {
  sum <- totals(x, skips_na)$sum
  if (is_whole(x) && !isTRUE(abs(sum) > .Machine$integer.max)) as.integer(sum) else sum
}

#' @param x An array.
#' @param skips_na A flag.
#' @noRd
array_product <- function(x, skips_na) {
  state <- reduce(x, "product", skips_na)
  # Each half of the power is within range, so that only the last step rounds.
  exponent <- max(min(state[[4]], 2000), -2000)
  state[[1]] * 2^(exponent %/% 2) * 2^(exponent - exponent %/% 2)
}

#' @param x An array.
#' @return A short R vector with the same least and greatest values, and the same kind of gap.
#' @noRd
extremes_of <- function(x) {
  state <- reduce(x, "extremes")
  if (is_whole(x)) {
    as.integer(c(if (state[[3]] <= state[[4]]) state[3:4], if (state[[1]] > 0) NA))
  } else {
    c(double(), if (state[[1]] <= state[[2]]) state[1:2], c(NaN, NA)[state[[3]]])
  }
}

#' @param x An array or an R value: one argument of a summary.
#' @param generic A string.
#' @param skips_na,only_finite Flags.
#' @return A short R vector that stands for it.
#' @noRd
summary_part <- function(x, generic, skips_na, only_finite) {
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
  if (as_finite_number(trim, "trim") > 0) {
    return(trimmed_mean(x, trim, as_flag(na.rm, "na.rm")))
  }
  totals(x, as_flag(na.rm, "na.rm"))[["mean"]]
}

#' @export
anyNA.cl_array <- function(x, recursive = FALSE) {
  anyNA(extremes_of(x))
}

set_methods("sd", 1, function(x, na.rm = FALSE) sqrt(variance(x, as_option(na.rm, "na.rm"))))

# nolint end

#' @param x An array.
#' @param skips_na A flag.
#' @noRd
variance <- function(x, skips_na) {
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
#' @param x An array of reals.
#' @param centre A number that its type can hold.
#' @param skips_na A flag.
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

#' @param x An array.
#' @noRd
first_least <- function(x) {
  position <- reduce(x, "least")[[3]]
  if (position == 0) {
    return(integer())
  }
  structure(whole_or_double(position), names = names(x)[position])
}

set_methods("which.min", 1, function(x) first_least(x))

set_methods("which.max", 1, function(x) first_least(-x))
