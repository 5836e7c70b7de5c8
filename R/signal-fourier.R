# Fourier transforms: fft() and mvfft().

#' Signals on a device
#'
#' R's functions, with R's arguments, signs and scaling. They work on the device if the data is a
#' [cl_array()], and [cl_filter()] gives the values of [stats::filter()].
#'
#' | Functions | Result |
#' |---|---|
#' | `fft`, `mvfft` | a complex array |
#' | `convolve`, `kernapply` | an array |
#' | `acf`, `ccf`, `pacf`, `density` | R's own object |
#'
#' [cl_grad()] goes through those that give arrays. `stats::fft()` and so on, with the prefix, are
#' R's own and download the values. [cl_array()] drops the times of a `ts`, so lags count
#' observations.
#'
#' @section Transforms:
#' Any length and any number of dimensions will do. A length with a prime factor above 31 takes
#' about five times as long as its neighbours, and up to eight times the result's memory. Any other
#' needs at most twice the result's. Real input takes about half the arithmetic, or three quarters
#' at an odd length with such a factor. The error, relative to the size of the whole result, is
#' below the type's rounding times `log2(n)`.
#'
#' Arithmetic before and after a transform runs within it, so `Mod(fft(x * taper))^2` stores only
#' its result. As in R, one `NA` or infinite value spoils the whole of its transform.
#'
#' A length's tables stay on the device, where [cl_memory()] counts them, until [cl_gc()] is called
#' or memory runs short.
#'
#' @section Matrices:
#' `mvfft()`, `acf()` and [cl_filter()] take each column as a series. So does a circular
#' `convolve()` where `y` is as long as a column, which is an error in R.
#'
#' @section What runs in base R:
#' `density()` bins on the device, and smooths its few hundred bins in R. Its bandwidths `"nrd0"`
#' and `"nrd"` are found on the device, and the others on the downloaded values. So are the partial
#' correlations of several series.
#'
#' @examplesIf cl_available()
#' x <- cl_array(as.vector(sunspot.year))
#' power <- Mod(fft(x - mean(x)))^2
#' length(x) / (which.max(power[1:145]) - 1)
#' acf(x, lag.max = 11, plot = FALSE)
#' @name array-signals
#' @eval paste(c("@aliases", signal_masks), collapse = " ")
#' @evalNamespace paste0("export(", signal_masks, ")")
NULL

signal_masks <- c("acf", "ccf", "convolve", "fft", "mvfft")

#' Transform the leading dimensions of an array
#' @param x An array of reals or complex numbers.
#' @param extents Numeric vector: those dimensions, each above 1.
#' @param inverse A flag, as for fft().
#' @param epilogue `NULL`, for the scheduler to set.
#' @noRd
fourier_primitive <- list(
  name = "fourier",
  takes_complex = TRUE,
  takes_epilogue = TRUE,
  result = function(x, extents, inverse, epilogue) {
    result_spec(length(x), type = pair_types[[cl_type(x)]])
  },
  lower = function(x, extents, inverse, epilogue) {
    run_passes(x, c(1, extents, length(x) / prod(extents)), inverse, epilogue) %||%
      run_dimensions(x, extents, inverse, epilogue)
  },
  derivative = function(g, r, wants, x, extents, inverse, epilogue) {
    list(x = fourier(in_full(g, r), extents, !inverse))
  }
)

#' Give an array's values as reals, unless they are complex
#' @param x An array of any type.
#' @noRd
as_floating <- function(x) {
  if (is_integral(x)) cast(x, real_type_of(cl_type(x), context_of(x))) else x
}

#' Transform the leading dimensions of an array, lazily
#' @param x An array of any type.
#' @param extents Numeric vector: those dimensions.
#' @param inverse A flag, as for fft().
#' @return A flat complex array.
#' @noRd
fourier <- function(x, extents, inverse = FALSE) {
  if (!is.complex(x) && !is.double(x)) x <- as_floating(x)
  extents <- as.double(extents[extents != 1])
  if (length(x) == 0 || length(extents) == 0) {
    return(cast(flat(x), pair_types[[cl_type(x)]]))
  }
  apply_primitive(fourier_primitive, x = x, extents = extents, inverse = inverse, epilogue = NULL)
}

fft <- or_original("fft", function(z, inverse = FALSE) {
  if (!missing(z) && is_array(z)) {
    return(
      with_shape(fourier(z, dim(z) %||% length(z), as_option(inverse, "inverse")), attributes_of(z))
    )
  }
})

mvfft <- or_original("mvfft", function(z, inverse = FALSE) {
  if (!missing(z) && is_array(z)) {
    if (length(dim(z)) != 2) {
      fail(
        "argument",
        "`z` must be a matrix with a series in each column. Use `fft()` for a vector or an array."
      )
    }
    return(with_shape(fourier(z, nrow(z), as_option(inverse, "inverse")), attributes_of(z)))
  }
})
