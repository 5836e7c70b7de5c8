# Scatters: each element names a bin, and the bin counts it or notes its place. See tally.cl.

# Up to this many bins, each work-group first counts in local memory.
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
      counts <- keeps == "counts"
      kernel <- kernel_spec(
        "array/tally.cl", "tally",
        LAST_PLACES = !counts, LOCAL_BINS = max_local_bins * (counts && count <= max_local_bins)
      )
      grid <- launch_grid(
        length(bins), context,
        per_unit = if (counts) 8 else 16, max_position = max(length(bins), count)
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
