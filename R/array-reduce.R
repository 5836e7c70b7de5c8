# Reductions: to an array, or of a whole array to a few R numbers.

#' Reduce rows, columns or a whole array, lazily
#' @param x An array that is not empty, or for a dot product a list of two of one type.
#' @param reducer String: `"sum"`, `"mean"`, `"min"`, `"max"` or `"dot"`.
#' @param count Number: the results.
#' @param of_rows A flag: whether each is of a row, or of neighbouring elements.
#' @param skips_na A flag: whether a sum or mean leaves out NA and NaN, or a dot product each
#'   term with a factor of 0.
#' @param shape A list: the result's attributes.
#' @noRd
reduction_of <- function(x, reducer, count = 1, of_rows = FALSE, skips_na = FALSE, shape = NULL) {
  if (is.complex(x) && reducer %in% c("sum", "mean")) {
    return(
      by_parts(
        x, function(part) reduction_of(part, reducer, count, of_rows, skips_na, shape), skips_na
      )
    )
  }
  .Call(ffi_reduction_of, x, reducer, count, of_rows, skips_na, shape)
}

#' Reduce a whole array to a named list of R's numbers
#' @param x An array: the values.
#' @param reducer String: one of the `finishers` in src/array/reduce.c, which say what they give.
#' @param skips_na A flag: whether to leave out NA and NaN.
#' @param is_first A flag: `FALSE` for a further pass of one function.
#' @noRd
summary_of <- function(x, reducer, skips_na = FALSE, is_first = TRUE) {
  if (is.null(session$levels)) {
    return(.Call(ffi_reduce, x, reducer, skips_na, is_first))
  }
  # No call around this one may go on a tape while a function is differentiated.
  replayable(read_summary, x, reducer, skips_na, is_first)
}

#' Do the work of summary_of()
#' @param x,reducer,skips_na,is_first As there.
#' @noRd
read_summary <- function(x, reducer, skips_na, is_first) {
  .Call(ffi_reduce, x, reducer, skips_na, is_first)
}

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
#' @param skips_na,is_first Flags, as for summary_of().
#' @return A list of the `sum`, the `mean` and the `count`.
#' @noRd
totals <- function(x, skips_na, is_first = TRUE) {
  if (!is.complex(x)) {
    return(summary_of(summable(x), "sum", skips_na, is_first))
  }
  if (skips_na) x <- ifelse(is.na(x), NA_complex_, x)
  parts <- lapply(list(Re(x), Im(x)), totals, skips_na)
  both <- function(name) base::complex(1, parts[[1]][[name]], parts[[2]][[name]])
  list(sum = both("sum"), mean = both("mean"), count = parts[[1]]$count)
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
  found <- summary_of(x, "extremes")
  extremes <- c(
    double(), if (found$min <= found$max) c(found$min, found$max), if (found$has_na) NA,
    if (found$has_nan) NaN
  )
  if (is_integral(x)) as.integer(extremes) else extremes
}
