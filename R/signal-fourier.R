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
#' Any length and any number of dimensions will do. Real input takes about half the work. A length
#' with a prime factor above 31 takes about five times as long as its neighbours, whether real or
#' not, and up to eight times the result's memory. Any other needs at most twice the result's. The
#' error, relative to the size of the whole result, is below the type's rounding times `log2(n)`.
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

#' Run the passes of a transform
#' @param x An array of reals or complex numbers.
#' @param extents Numeric vector, as for passes_through().
#' @param inverse A flag, as for fft().
#' @param epilogue A list, as a lowering gets it, or `NULL`.
#' @param spent A buffer that only `x` reads, and that is released after that. Or `NULL`.
#' @return The buffer of the result, or of the epilogue. `NULL` if a length is not smooth.
#' @noRd
run_passes <- function(x, extents, inverse, epilogue = NULL, spent = NULL) {
  # A GPU's pass can be over before the next is launched, so this calls C directly.
  own <- .Call(ffi_array_facts, x)
  type <- pair_types[[own$type]]
  if (extents[[1]] > 1) x <- cast(x, own$type <- type)
  key <- paste(c("plan", own$type, extents), collapse = " ")
  plan <- kept_in(own$context, key, fourier_plan(extents, own$type != type, type, own$context))
  out <- NULL
  for (k in seq_along(plan)) {
    pass <- plan[[k]]
    is_last <- k == length(plan)
    finish <- if (is_last) epilogue
    count <- if (is.null(finish)) pass$length else finish$length
    out <- result_buffer(own$context, type, count, finish)
    further <- list(out = out, out_length = count, conjugates = inverse * ((k == 1) + 2 * is_last))
    .Call(ffi_launch_kernel, pass$kernel, pass$grid, list(x), finish, c(pass$arguments, further))
    if (!is.null(spent)) .Call(ffi_release, spent)
    spent <- out
    if (!is_last) x <- .Call(ffi_array_of_buffer, out, type, NULL)
  }
  out
}

#' Make what Bluestein's method multiplies by
#' @param n Number: the length of the transform.
#' @param inverse A flag, as for fft().
#' @param type,context As for fourier_plan().
#' @return A list of arrays: the `chirp`, and the scaled `spectrum` of its conjugate, which is
#'   longer.
#' @noRd
chirp_tables <- function(n, inverse, type, context) {
  written <- function(length, period, divisor, conjugates) {
    grid <- launch_grid(length, context, max_position = 2 * length + 2^14)
    out <- work_buffer(context, c_types[[type]], length)
    table <- turn_table(2 * n, type, context)
    launch_kernel(
      kernel_spec("signal/chirp.cl", "chirp", BITS = real_bits[[type]]), grid,
      out = out, turns = table$turns, fine_bits = table$fine_bits,
      length = length, chunk = grid$chunk, count = n, period = period, divisor = divisor,
      conjugates = conjugates
    )
    out
  }
  padded <- quick_length(2 * n - 1)
  wrapped <- written(padded, padded, padded, !inverse)
  spectrum <- run_passes(input_array(wrapped, NULL, type), c(1, padded, 1), FALSE, spent = wrapped)
  lapply(list(chirp = written(n, 2 * n, 1, inverse), spectrum = spectrum), input_array, NULL, type)
}

#' Transform along one dimension of any length, as a convolution with a chirp, by Bluestein's method
#' @param x,inverse,epilogue,spent As for run_passes().
#' @param extents Numeric vector: the extents before the dimension, of it, and after it.
#' @noRd
run_chirped <- function(x, extents, inverse, epilogue = NULL, spent = NULL) {
  context <- context_of(x)
  type <- pair_types[[cl_type(x)]]
  key <- paste("chirp", extents[[2]], inverse, type)
  tables <- kept_in(context, key, chirp_tables(extents[[2]], inverse, type, context))
  padded <- replace(extents, 2, length(tables$spectrum))
  chirp <- view(tables$chirp, extents, c(0, 1, 0))
  # times() has no branch for infinities, which would keep a GPU from loading ahead.
  chirped <- within_zeros(times(flat(x), chirp), padded, extents)
  forward <- run_passes(chirped, padded, FALSE, spent = spent)
  product <- times(input_array(forward, NULL, type), view(tables$spectrum, padded, c(0, 1, 0)))
  back <- run_passes(product, padded, TRUE, spent = forward)
  on.exit(cl_release(back))
  out <- result_buffer(context, type, length(x), epilogue)
  grid <- launch_grid(epilogue$length %||% length(x), context, lanes = 1)
  launch_kernel(
    kernel_spec("signal/chirp.cl", "unchirp"), grid,
    .fused = list(times(view(input_array(back, NULL, type), extents, strides_of(padded)), chirp)),
    .epilogue = epilogue, out = out, length = grid$length, chunk = grid$chunk
  )
  out
}

#' Put an array inside a larger one of zeros, lazily
#' @param x An array: the values.
#' @param outside,inside Numeric vectors: the dimensions of the result and of `x`.
#' @param before Numeric vector: how many zeros come first in each dimension.
#' @noRd
within_zeros <- function(x, outside, inside, before = 0) {
  if (all(outside == inside)) {
    return(flat(x))
  }
  ranges <- rbind(outside, before + 1, inside, 1, deparse.level = 0)[, outside > 1, drop = FALSE]
  replace_slice(filled_like(x, prod(outside), 0), ranges, flat(x))
}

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
    out <- run_passes(x, c(1, extents, length(x) / prod(extents)), inverse, epilogue)
    for (d in if (is.null(out)) seq_along(extents)) {
      if (d > 1) x <- input_array(out, NULL, pair_types[[cl_type(x)]])
      around <- c(strides_of(extents)[[d]], extents[[d]], length(x) / prod(extents[1:d]))
      finish <- if (d == length(extents)) epilogue
      out <- run_passes(x, around, inverse, finish, out) %||%
        run_chirped(x, around, inverse, finish, out)
    }
    out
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
