# Reduces a whole array to a few R numbers.

#' Reduce an array to a named list of R's numbers
#' @param x An array: the values.
#' @param reducer String: one of the `reducers` in src/array/reduce.c, which say what they give.
#' @param skips_na A flag: whether to leave out NA and NaN.
#' @param is_first A flag: `FALSE` for a further pass of one function.
#' @noRd
reduce_primitive <- list(
  name = "reduce",
  is_eager = TRUE,
  result = function(...) NULL,
  lower = function(x, reducer, skips_na = FALSE, is_first = TRUE) {
    .Call(ffi_reduce, x, reducer, skips_na, is_first)
  },
  derivative = NULL
)

#' Convert integers to reals if there are so many that their sum could pass the end of `long`
#' @param x An array: the terms of a sum.
#' @noRd
summable <- function(x) {
  if (.Call(ffi_array_length, x) <= 2^32 || cl_type(x) != "integer") {
    return(x)
  }
  cast(x, widest_real(context_of(x)))
}

#' Sum and count an array's values
#' @param x An array: the terms.
#' @param skips_na,is_first Flags, as for `reduce_primitive`.
#' @return A list of the `sum`, the `mean` and the `count`.
#' @noRd
totals <- function(x, skips_na, is_first = TRUE) {
  found <- apply_primitive(
    reduce_primitive, x = summable(x), reducer = "sum", skips_na = skips_na, is_first = is_first
  )
  if (is.finite(found$sum) || !may_have_overflowed(found$sum)) {
    return(found)
  }
  scaled <- apply_primitive(
    reduce_primitive, x = x / headroom, reducer = "sum", skips_na = skips_na, is_first = FALSE
  )
  list(sum = scaled$sum * headroom, mean = scaled$mean * headroom, count = scaled$count)
}

# R's sums are long doubles. No sum overflows whose terms were first divided by this.
headroom <- 2^64

#' Tell which results are neither finite nor NA, and so worth working out again on a smaller scale
#' @param x A numeric vector or array: the results.
#' @noRd
may_have_overflowed <- function(x) {
  is.infinite(x) | is.nan(x)
}

#' Give a short R vector with an array's least and greatest values, and its NA and NaN
#' @param x An array: the values.
#' @noRd
extremes_of <- function(x) {
  found <- apply_primitive(reduce_primitive, x = x, reducer = "extremes")
  extremes <- c(
    double(), if (found$min <= found$max) c(found$min, found$max), if (found$has_na) NA,
    if (found$has_nan) NaN
  )
  if (is_integral(x)) as.integer(extremes) else extremes
}
