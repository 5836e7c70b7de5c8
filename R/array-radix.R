# A stable radix sort, eight bits at a time. See digits.cl and scatter.cl in inst/kernels/array.

#' @param context A context.
#' @return A flag: whether its kernels run on NVIDIA's warps, and may use PTX.
#' @noRd
has_warps <- function(context) {
  store <- context_store(context)
  if (is.null(store$has_warps)) {
    is_own <- function(device) "cl_nv_compiler_options" %in% cl_info(device, "extensions")
    store$has_warps <- all(vapply(context_devices(context), is_own, NA))
  }
  store$has_warps
}

#' @param x An array that is not empty.
#' @param order A number, as in keys.h.
#' @param ordering A flag: whether positions move with the keys.
#' @return An environment: the state of a sort. Passes go back and forth between two buffers for
#'   `keys` and two for `positions`, which are among those that it has `made`.
#' @noRd
new_sort <- function(x, order, ordering) {
  context <- context_of(x)
  warps <- has_warps(context)
  chunks <- chunks_of(length(x), context, lanes = if (warps) 12 else 8, per_unit = 12)
  keys <- .Call(ffi_array_buffer, x)
  list2env(list(
    chunks = chunks, order = order, ordering = ordering, type = c_types[[cl_type(x)]],
    macros = paste0(
      "KEY_BITS=", real_bits[[cl_type(x)]], " WARPS=", +warps, " ORDERING=", +ordering
    ),
    keys = keys, positions = keys, passes = 0,
    made = list(counts = scratch(context, "uint", 256 * (chunks$n_groups + 1)))
  ))
}

#' @param sort An environment, from new_sort().
#' @param kind A string: `"keys"` or `"positions"`.
#' @return The buffer of that kind that the next pass writes.
#' @noRd
next_buffer <- function(sort, kind) {
  name <- paste0(kind, sort$passes %% 2)
  type <- if (kind == "keys") sort$type else "int"
  sort$made[[name]] <- sort$made[[name]] %||% scratch(sort$chunks$context, type, sort$chunks$length)
}

#' @param sort An environment, from new_sort().
#' @param shift A number: the digit's lowest bit.
#' @param survey A buffer for what SURVEY finds, or `NULL`.
#' @noRd
count_digits <- function(sort, shift, survey = NULL) {
  counts <- sort$made$counts
  # Without SURVEY, the kernel does not touch its third argument.
  run_template(
    paste("digits count COUNTING", sort$macros, if (!is.null(survey)) "SURVEY"), sort$chunks,
    list(), sort$keys,
    out = counts, update = survey %||% sort$made$survey, sort$chunks$length, sort$chunks$chunk,
    sort$order, shift
  )
  sort$counted <- shift
}

#' @param sort An environment, from new_sort().
#' @param shift A number: the digit that is likely to come first, and is counted on the way.
#' @return A list of the number of `gaps`, and the `shifts` of the digits in which keys differ.
#' @noRd
survey_keys <- function(sort, shift) {
  sort$made$survey <- cl_buffer(raw(12), context = sort$chunks$context)
  count_digits(sort, shift, sort$made$survey)
  # Each word is read as its bytes, from the lowest.
  found <- as.integer(cl_read(sort$made$survey))
  digits <- which(found[5:12] != 0)
  list(gaps = sum(found[1:4] * 256^(0:3)), shifts = if (length(digits)) 8 * digits - 8 else 0)
}

#' @param sort An environment, from new_sort().
#' @param shifts A numeric vector: the digits to sort by, from the lowest.
#' @param finishes A flag: whether these are the last passes.
#' @noRd
sort_by_digits <- function(sort, shifts, finishes) {
  chunks <- sort$chunks
  counts <- sort$made$counts
  has_few <- chunks$style$cpu || chunks$n_groups <= 16
  offset <- paste("digits offset KEY_BITS=0", if (has_few) "FEW_CHUNKS")
  n_groups <- 256 / if (has_few) chunks$style$group_items else 1
  scatter <- paste("scatter scatter", sort$macros)
  for (shift in shifts) {
    is_last <- finishes && shift == max(shifts)
    if (sort$passes > 0 || sort$counted != shift) count_digits(sort, shift)
    run_template(offset, chunks, list(), update = counts, chunks$n_groups, n_groups = n_groups)
    positions <- next_buffer(sort, if (sort$ordering) "positions" else "keys")
    keys <- if (sort$ordering && !is_last) next_buffer(sort, "keys") else positions
    run_template(
      scatter, chunks, list(), sort$keys,
      out = keys, sort$positions, out = positions, counts, chunks$length, chunks$chunk, sort$order,
      shift, sort$passes == 0, is_last,
      group_items = if (chunks$length > 2048) 256 else 0
    )
    sort$keys <- keys
    sort$positions <- positions
    sort$passes <- sort$passes + 1
  }
}

#' @param sort An environment, from new_sort().
#' @param shift A number: the lowest bit that the keys are in order from.
#' @return A flag: whether the sort is done. If not, nothing has changed.
#' @noRd
settle <- function(sort, shift) {
  chunks <- chunks_of(sort$chunks$length, sort$chunks$context, per_unit = 256)
  sort$made$unsettled <- cl_buffer(0L, context = chunks$context)
  result <- next_buffer(sort, if (sort$ordering) "positions" else "keys")
  run_template(
    paste("settle settle", sort$macros), chunks, list(), sort$keys,
    out = result, sort$positions, out = result, update = sort$made$unsettled, chunks$length,
    chunks$chunk, sort$order, shift
  )
  is_done <- cl_read(sort$made$unsettled) == 0
  if (is_done) sort$positions <- result
  is_done
}

#' @param x An array that is not empty.
#' @param decreasing,na_first Flags.
#' @param ordering A flag: whether to give the positions, or the values.
#' @return A list of that `result`, and the number of `gaps` in it: NA and NaN.
#' @noRd
radix_sort <- function(x, decreasing, na_first, ordering) {
  check_countable(x)
  sort <- new_sort(x, decreasing + 2 * na_first, ordering)
  on.exit(lapply(sort$made, cl_release))
  # Past the sign and exponent, so many digits tell most doubles apart, and settle() does the rest.
  n_leading <- ceiling((log2(length(x)) + 12) / 8)
  found <- survey_keys(sort, if (cl_type(x) == "double") 64 - 8 * n_leading else 0)
  leading <- utils::tail(found$shifts, n_leading)
  tries_leading <- length(found$shifts) >= n_leading + 2
  if (tries_leading) sort_by_digits(sort, leading, finishes = FALSE)
  if (!tries_leading || !settle(sort, leading[[1]])) {
    sort_by_digits(sort, found$shifts, finishes = TRUE)
  }
  sort$made <- sort$made[!among(sort$made, list(sort$positions))]
  list(result = adopt(sort$positions, if (ordering) "integer" else cl_type(x)), gaps = found$gaps)
}
