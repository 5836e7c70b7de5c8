# Runs a Fourier transform: as passes where its lengths are smooth, and else one dimension at a
# time, by Bluestein's method.
#
# A *state* is what has been done so far: a list of the array of `values`, which may be lazy, and of
# any buffer that only those read, which is `spent` once they have been. If it says that it `packs`
# so many reals, its values are the transforms of their pairs, and store_state() must come next.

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

#' Make what Bluestein's method multiplies by
#' @param n Number: the length of the transform.
#' @param kept Number: how many of its first elements are wanted.
#' @param inverse A flag, as for fft().
#' @param type,context As for fourier_plan().
#' @return A list of arrays: the `chirp`, and the scaled `spectrum` of its conjugate, which is
#'   longer.
#' @noRd
chirp_tables <- function(n, kept, inverse, type, context) {
  written <- function(length, ahead, divisor, conjugates) {
    grid <- launch_grid(length, context, max_position = 2 * length + 2^14)
    out <- work_buffer(context, c_types[[type]], length)
    table <- turn_table(2 * n, type, context)
    launch_kernel(
      kernel_spec("signal/chirp.cl", "chirp", BITS = real_bits[[type]]), grid,
      out = out, turns = table$turns, fine_bits = table$fine_bits,
      length = length, chunk = grid$chunk, count = n, ahead = ahead, divisor = divisor,
      conjugates = conjugates
    )
    out
  }
  padded <- quick_length(n + kept - 1)
  wrapped <- written(padded, kept, padded, !inverse)
  spectrum <- run_passes(input_array(wrapped, NULL, type), c(1, padded, 1), FALSE, spent = wrapped)
  lapply(list(chirp = written(n, n, 1, inverse), spectrum = spectrum), input_array, NULL, type)
}

#' Transform along one dimension of any length, as a convolution with a chirp
#' @param state A state: the input.
#' @param extents Numeric vector: the extents before the dimension, of it, and after it.
#' @param inverse A flag, as for fft().
#' @param kept Number: how many of the first elements along it are wanted.
#' @return A state.
#' @noRd
run_chirped <- function(state, extents, inverse, kept = extents[[2]]) {
  context <- context_of(state$values)
  type <- pair_types[[cl_type(state$values)]]
  key <- paste("chirp", extents[[2]], kept, inverse, type)
  tables <- kept_in(context, key, chirp_tables(extents[[2]], kept, inverse, type, context))
  along <- function(table, extents) view(table, extents, c(0, 1, 0))
  padded <- replace(extents, 2, length(tables$spectrum))
  # times() has no branch for infinities, which would keep a GPU from loading ahead.
  chirped <- within_zeros(times(flat(state$values), along(tables$chirp, extents)), padded, extents)
  forward <- run_passes(chirped, padded, FALSE, spent = state$spent)
  product <- times(input_array(forward, NULL, type), along(tables$spectrum, padded))
  back <- run_passes(product, padded, TRUE, spent = forward)
  extents[[2]] <- kept
  values <- view(input_array(back, NULL, type), extents, strides_of(padded))
  list(values = times(values, along(tables$chirp, extents)), spent = back)
}

#' Transform each column of reals, and keep the elements up to the middle one
#'
#' Where Bluestein's method is needed, an even number of reals are half as many complex numbers.
#' @param x An array of reals.
#' @param n Number: the elements of a column.
#' @param inverse A flag, as for fft().
#' @return A state.
#' @noRd
run_real_columns <- function(x, n, inverse) {
  extents <- c(1, n, length(x) / n)
  half <- n %/% 2
  out <- run_passes(x, extents, inverse)
  if (!is.null(out)) {
    whole <- input_array(out, NULL, pair_types[[cl_type(x)]])
    return(list(values = view(whole, c(half + 1, extents[[3]]), c(1, n)), spent = out))
  }
  if (n %% 2 == 1) {
    return(run_chirped(list(values = x), extents, inverse, half + 1))
  }
  pairs <- apply_operation("complex", lapply(0:1, function(k) {
    view(x, length(x) / 2, 2, offset = k)
  }))
  c(run_chirped(list(values = pairs), replace(extents, 2, half), inverse), packs = n)
}

#' Store a state, or an epilogue of it, and give that buffer
#' @param state A state of complex numbers.
#' @param inverse,epilogue As for run_passes().
#' @param mirrored Numeric vector: the dimensions of a transform of reals, whose first half the
#'   state has and whose whole is to be stored. Or `NULL`.
#' @noRd
store_state <- function(state, inverse, epilogue = NULL, mirrored = NULL) {
  on.exit(cl_release(state$spent))
  context <- context_of(state$values)
  type <- cl_type(state$values)
  period <- c(state$packs, mirrored, 1)[[1]]
  kept <- period %/% 2 + 1
  n_columns <- length(state$values) / (kept - length(state$packs))
  count <- epilogue$length %||% (n_columns * if (is.null(mirrored)) kept else period)
  out <- result_buffer(context, type, count, epilogue)
  last <- n_columns * period + 2^14
  grid <- launch_grid(n_columns * kept, context, lanes = 1, max_position = last)
  table <- if (!is.null(state$packs)) turn_table(period, type, context)
  extents <- if (!is.null(mirrored)) {
    key <- paste(c("extents", mirrored), collapse = " ")
    kept_in(context, key, table_buffer(context, "ulong", c(mirrored, 0)))
  }
  kernel <- kernel_spec(
    "signal/chirp.cl", "unchirp", PACKED = !is.null(table), MIRRORS = !is.null(extents)
  )
  launch_kernel(
    kernel, grid,
    .fused = list(state$values), .epilogue = epilogue, out = out, out_length = count,
    length = grid$length, chunk = grid$chunk, turns = table$turns,
    fine_bits = table$fine_bits %||% 0, extents = extents, n_runs = prod(mirrored[-1]), kept = kept,
    period = period, conjugates = inverse
  )
  out
}

#' Transform one dimension after another. Reals need only half of the first for that.
#' @param x,inverse,epilogue As for run_passes(), whose result this gives too.
#' @param extents Numeric vector: the dimensions that are transformed.
#' @noRd
run_dimensions <- function(x, extents, inverse, epilogue) {
  state_of <- function(out) {
    if (!is.null(out)) list(values = input_array(out, NULL, pair_types[[cl_type(x)]]), spent = out)
  }
  is_real <- !is.complex(x)
  state <- list(values = x)
  stored <- c(extents, length(x) / prod(extents))
  if (is_real) {
    state <- run_real_columns(x, extents[[1]], inverse)
    stored[[1]] <- stored[[1]] %/% 2 + 1
  }
  for (d in which(seq_along(extents) > is_real)) {
    if (!is.null(state$packs)) state <- state_of(store_state(state, inverse))
    around <- c(strides_of(stored)[[d]], stored[[d]], prod(stored[-(1:d)]))
    is_last <- d == length(extents) && !is_real
    out <- run_passes(state$values, around, inverse, if (is_last) epilogue, state$spent)
    if (is_last && !is.null(out)) {
      return(out)
    }
    state <- state_of(out) %||% run_chirped(state, around, inverse)
  }
  store_state(state, inverse, epilogue, if (is_real) extents)
}
