# Scatters: each element names a bin, which counts it, notes its place or adds up its value. See
# tally.cl and bin_sums.cl.

# Up to this many bins, most of a work-group's updates stay in its local memory.
max_local_bins <- 4096

#' Count how often each bin is named
#' @param bins An array of whole numbers from 1. Any other value is passed over.
#' @param count Number: the bins.
#' @return An array of integers, or of doubles if there may be too many.
#' @noRd
tally <- function(bins, count) {
  if (length(bins) <= .Machine$integer.max) {
    return(apply_primitive(scatter_primitive, bins = bins, count = count, keeps = "counts"))
  }
  half <- length(bins) %/% 2
  first <- cast(tally(view(bins, half, 1), count), position_type(length(bins), context_of(bins)))
  first + tally(view(bins, length(bins) - half, 1, offset = half), count)
}

set_methods("tabulate", 1, function(bin, nbins = max(1L, bin, na.rm = TRUE)) {
  if (!is.numeric(bin)) fail("argument", "`bin` must be numeric, but is ", typeof(bin), ".")
  if (missing(nbins)) nbins <- max(bin, 1L, na.rm = TRUE)
  count <- as_truncated_count(nbins, "nbins", .Machine$integer.max)
  tally(cast(bin, "integer"), count)
})

#' Find the last place in an array that names each position, or 0 if none does
#' @param positions An array of integers or doubles, from 1.
#' @param extent Number: the last position to look for.
#' @noRd
last_places <- function(positions, extent) {
  check_countable(positions)
  apply_primitive(scatter_primitive, bins = positions, count = extent, keeps = "last_places")
}

#' Scatter an array into bins
#' @param bins,count As for tally().
#' @param keeps String: whether bins keep their `"counts"` or their `"last_places"`.
#' @noRd
scatter_primitive <- list(
  name = "scatter",
  result = function(bins, count, keeps) result_spec(count, type = "integer"),
  lower = function(bins, count, keeps) {
    context <- context_of(bins)
    table <- work_buffer(context, "int", count, zeroed = TRUE)
    if (length(bins) > 0 && count > 0) {
      shares <- count > max_local_bins
      kernel <- kernel_spec(
        "array/tally.cl", "tally",
        LAST_PLACES = keeps != "counts", SHARES = shares, N_SLOTS = max_local_bins / (1 + shares)
      )
      grid <- launch_grid(
        length(bins), context, per_unit = 8, max_position = max(length(bins), count)
      )
      launch_kernel(
        kernel, grid,
        .fused = list(bins), table = table, length = grid$length, chunk = grid$chunk, bins = count
      )
    }
    table
  },
  derivative = NULL
)

#' Add up the values that name each bin, exactly, and round once
#' @param x An array that is not empty: the values. No bin gets 2^31 of them.
#' @param bins An integer array like `x`: their bins, from 1. Any other value is passed over.
#' @param count Number: the bins, below 2^31.
#' @param divisors An integer array: what to divide each sum by before it is rounded, or `NULL`.
#' @return An array of reals.
#' @noRd
bin_sums <- function(x, bins, count, divisors = NULL) {
  x <- if (is_integral(x)) cast(x, "integer") else flat(x)
  if (count > bin_table(x)$bins) {
    x <- cl_compute(x)
    bins <- cl_compute(bins)
  }
  divisors <- divisors %||% recycled(counting(1, context_of(x)), count)
  apply_primitive(bin_sums_primitive, x = x, bins = bins, divisors = divisors)
}

#' Lay out the table of exact sums, which takes no more memory than the values, or 4 MB
#' @param x An array of integers or reals: the values.
#' @return A list of the `unit_bits` below 1, the `cells` of a bin, and the `bins` of one pass.
#' @noRd
bin_table <- function(x) {
  bits <- real_bits[[cl_type(x)]]
  range <- switch(as.character(bits), `64` = c(1074, 1024), `32` = c(149, 128), c(0, 31))
  # Besides the range, there are 31 bits for the number of terms, and a sign. Four cells count what
  # is not finite, and the kernel wants whole planes of four, with one to spare.
  cells <- 4 * ceiling(((sum(range) + 32) / 32 + 5) / 4)
  size <- min(max(length(x) * max(bits / 32, 1), 2^20), 2^30)
  list(unit_bits = range[[1]], cells = cells, bins = size %/% cells)
}

#' Add up values in bins, in as many passes as the table needs
#' @param x,bins,divisors As for bin_sums(), with a divisor for each bin.
#' @noRd
bin_sums_primitive <- list(
  name = "bin_sums",
  result = function(x, bins, divisors) result_spec(length(divisors), type = cl_type(x / 1L)),
  lower = function(x, bins, divisors) {
    context <- context_of(x)
    count <- length(divisors)
    layout <- bin_table(x)
    kernel <- function(name, ...) {
      kernel_spec(
        "array/bin_sums.cl", name, N_CELLS = layout$cells, UNIT_BITS = layout$unit_bits, ...
      )
    }
    type <- cl_type(x / 1L)
    out <- work_buffer(context, c_types[[type]], count)
    table <- work_buffer(context, "int", min(count, layout$bins) * layout$cells, zeroed = TRUE)
    on.exit(cl_release(table))
    grid <- launch_grid(length(x), context)
    for (before in seq(0, count - 1, layout$bins)) {
      n_bins <- min(count - before, layout$bins)
      launch_kernel(
        kernel("add_to_bins", HAS_TEAM = !grid$config$cpu && count > max_local_bins), grid,
        .fused = list(x, bins), table = table, length = grid$length, chunk = grid$chunk,
        before = before, n_bins = n_bins
      )
      own <- view(divisors, n_bins, 1, offset = before)
      bin_grid <- launch_grid(n_bins, context, lanes = 1, max_position = count)
      launch_kernel(
        kernel("round_bins"), bin_grid,
        .fused = list(cast(own, type), own), table = table, out = out, length = n_bins,
        chunk = bin_grid$chunk, before = before
      )
    }
    out
  },
  derivative = function(g, r, wants, x, bins, divisors) {
    is_used <- !is.na(bins) & bins >= 1L & bins <= length(g)
    list(x = ifelse(is_used, gather(times(g, 1 / cast(divisors, cl_type(g))), bins), 0L))
  }
)
