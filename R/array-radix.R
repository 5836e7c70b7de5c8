# The passes of a stable radix sort, eight bits at a time. Their kernels are in digits.cl,
# scatter.cl and sort_ties.cl.

#' Tell whether a context's kernels run on NVIDIA's warps, and may use PTX
#' @param context A context: where they run.
#' @noRd
has_warps <- function(context) {
  store <- context_store(context)
  if (is.null(store$has_warps)) {
    is_own <- function(device) "cl_nv_compiler_options" %in% cl_info(device, "extensions")
    store$has_warps <- all(vapply(context_devices(context), is_own, NA))
  }
  store$has_warps
}

#' Start a sort
#' @param x,decreasing,na_first,ordering As for radix_sort().
#' @return An environment: its state. Passes go back and forth between two buffers for `keys` and
#'   two for `positions`, which are among those that it has `made`.
#' @noRd
new_sort <- function(x, decreasing, na_first, ordering) {
  context <- context_of(x)
  warps <- has_warps(context)
  grid <- launch_grid(length(x), context, lanes = if (warps) 12 else 8, per_unit = 12)
  list2env(list(
    grid = grid, decreasing = decreasing, na_first = na_first, ordering = ordering, warps = warps,
    type = cl_type(x), keys = cl_compute(x), positions = if (ordering) x, passes = 0, counted = -1,
    made = list(counts = work_buffer(context, "uint", 256 * (grid$n_groups + 1)))
  ))
}

#' Launch a kernel that goes through a sort's keys
#' @param sort An environment, from new_sort().
#' @param kernel A list from kernel_spec(), without the option for the keys' type.
#' @param shift Number: the lowest bit of the digit that it looks at.
#' @param ... Its further arguments, by name.
#' @param grid A list, from launch_grid().
#' @noRd
launch_on_keys <- function(sort, kernel, shift, ..., grid = sort$grid) {
  kernel$options$KEY_BITS <- real_bits[[sort$type]]
  kernel$options$CELLS <- !is.null(sort$line)
  launch_kernel(
    kernel, grid,
    in_keys = sort$keys, ..., line = sort$line, length = grid$length, chunk = grid$chunk,
    decreasing = sort$decreasing, na_first = sort$na_first, shift = shift
  )
}

#' Give the buffer that the next pass writes
#' @param sort An environment, from new_sort().
#' @param kind String: whether it is for `"keys"` or for `"positions"`.
#' @noRd
next_buffer <- function(sort, kind) {
  name <- paste0(kind, sort$passes %% 2)
  type <- if (kind == "keys") c_types[[sort$type]] else "int"
  sort$made[[name]] <- sort$made[[name]] %||% work_buffer(sort$grid$context, type, sort$grid$length)
}

#' Count the values of one digit in each chunk
#' @param sort An environment, from new_sort().
#' @param shift Number: the digit's lowest bit.
#' @param survey A buffer for what SURVEY finds, or `NULL`.
#' @noRd
count_digits <- function(sort, shift, survey = NULL) {
  kernel <- kernel_spec("array/digits.cl", "count_digits", SURVEY = !is.null(survey))
  launch_on_keys(sort, kernel, shift, counts = sort$made$counts, survey = survey)
  sort$counted <- shift
}

#' Find the digits in which keys differ
#' @param sort An environment, from new_sort().
#' @param shift Number: the digit that is likely to come first, and is counted on the way.
#' @return A list of their `shifts`, and of `n_missing`.
#' @noRd
survey_keys <- function(sort, shift) {
  sort$made$survey <- work_buffer(sort$grid$context, "uchar", 12, zeroed = TRUE)
  count_digits(sort, shift, sort$made$survey)
  # Each word is read as its bytes, from the lowest. A dry run takes all digits to differ.
  all_differ <- seq_len(12) %in% (4 + seq_len(max(real_bits[[sort$type]], 32) / 8))
  found <- as.integer(read_back(sort$made$survey, all_differ))
  digits <- which(found[5:12] != 0)
  list(n_missing = sum(found[1:4] * 256^(0:3)), shifts = if (length(digits)) 8 * digits - 8 else 0)
}

#' Run a pass of the sort for each of some digits
#' @param sort An environment, from new_sort().
#' @param shifts Numeric vector: the digits to sort by, from the lowest.
#' @param finishes A flag: whether these are the last passes.
#' @noRd
sort_by_digits <- function(sort, shifts, finishes) {
  grid <- by_digit <- sort$grid
  counts <- sort$made$counts
  has_few <- grid$config$cpu || grid$n_groups <= 16
  sum_counts <- kernel_spec("array/digits.cl", "sum_counts", KEY_BITS = 0, FEW_CHUNKS = has_few)
  by_digit$n_groups <- 256 / if (has_few) grid$group_items else 1
  scatter <- kernel_spec(
    "array/scatter.cl", "scatter", WARPS = sort$warps, ORDERING = sort$ordering
  )
  if (grid$length > 2048) grid$group_items <- 256
  for (shift in shifts) {
    is_last <- finishes && shift == max(shifts)
    if (sort$passes > 0 || sort$counted != shift) count_digits(sort, shift)
    launch_kernel(sum_counts, by_digit, counts = counts, n_chunks = grid$n_groups)
    positions <- if (sort$ordering) next_buffer(sort, "positions")
    keys <- if (!sort$ordering || !is_last) next_buffer(sort, "keys")
    launch_on_keys(
      sort, scatter, shift,
      out_keys = keys, in_positions = sort$positions, out_positions = positions, counts = counts,
      is_first = sort$passes == 0, is_last = is_last, grid = grid
    )
    sort$keys <- keys
    sort$positions <- positions
    sort$passes <- sort$passes + 1
  }
}

#' Finish a sort by ordering the few keys that tie in their leading digits
#' @param sort An environment, from new_sort().
#' @param shift Number: the lowest bit that the keys are in order from.
#' @return A flag: whether the sort is done. If not, nothing has changed.
#' @noRd
sort_ties <- function(sort, shift) {
  grid <- launch_grid(sort$grid$length, sort$grid$context, per_unit = 256)
  sort$made$unsorted <- work_buffer(grid$context, "int", 1, zeroed = TRUE)
  kind <- if (sort$ordering) "positions" else "keys"
  result <- next_buffer(sort, kind)
  launch_on_keys(
    sort, kernel_spec("array/sort_ties.cl", "sort_ties", ORDERING = sort$ordering), shift,
    out_keys = if (!sort$ordering) result, in_positions = sort$positions,
    out_positions = if (sort$ordering) result, unsorted = sort$made$unsorted, grid = grid
  )
  is_done <- read_back(sort$made$unsorted, 0) == 0
  if (is_done) sort[[kind]] <- result
  is_done
}
