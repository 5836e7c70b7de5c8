# A stable radix sort, eight bits at a time. See digits.cl and scatter.cl in inst/kernels/array.

#' @param context A context.
#' @return A flag: whether its kernels run on NVIDIA's warps, and may use PTX.
#' @noRd
has_warps <- function(context) {
  store <- held_by(context, "context")[[2]]
  if (is.null(store$has_warps)) {
    is_own <- function(device) "cl_nv_compiler_options" %in% cl_info(device, "extensions")
    store$has_warps <- all(vapply(held_by(context)[[1]], is_own, NA))
  }
  store$has_warps
}

#' Counts the first digit, and looks at what else the sort needs to know
#' @param job A list, as radix_sort() makes it.
#' @param keys A buffer.
#' @return A list of the number of `gaps`, and the `shifts` of the digits in which keys differ.
#' @noRd
survey_keys <- function(job, keys) {
  survey <- scratch(job$chunks$context, "uint", 3 * job$chunks$n_groups)
  on.exit(cl_release(survey))
  count_digits(job, keys, 0, survey, "SURVEY")
  found <- matrix(cl_read(survey), 3)
  differs <- function(shift) any(found[2 + shift %/% 32, ] %/% 2^(shift %% 32) %% 256 != 0)
  shifts <- Filter(differs, seq(0, 56, by = 8))
  list(gaps = sum(found[1, ]), shifts = if (length(shifts)) shifts else 0)
}

#' @param job A list, as radix_sort() makes it.
#' @param keys,survey Buffers.
#' @param shift A number.
#' @param macro A string, or `NULL`.
#' @noRd
count_digits <- function(job, keys, shift, survey = job$counts, macro = NULL) {
  run_template(
    paste("digits count COUNTING", job$macros, macro), job$chunks, list(), keys,
    out = job$counts, out = survey, job$chunks$length, job$chunks$chunk, job$order, shift
  )
}

#' @param x An array that is not empty.
#' @param decreasing,na_first Flags.
#' @param ordering A flag: whether to give the positions, or the values.
#' @return A list of that `result`, and the number of `gaps` in it: NA and NaN.
#' @noRd
radix_sort <- function(x, decreasing, na_first, ordering) {
  check_countable(x)
  context <- context_of(x)
  type <- cl_type(x)
  warps <- has_warps(context)
  chunks <- chunks_of(length(x), context, lanes = if (warps) getOption("lanes", 16) else 8, per_unit = getOption("per_unit", 12))
  job <- list(
    chunks = chunks, order = decreasing + 2 * na_first, macros = paste0("KEY_BITS=", real_bits[[type]]),
    counts = scratch(context, "uint", 256 * (chunks$n_groups + 1))
  )
  # Passes go back and forth between two of each. What is left here at the end is freed.
  spare <- list(counts = job$counts)
  on.exit(lapply(spare, cl_release))
  target <- function(kind, pass, type) {
    name <- paste0(kind, pass %% 2)
    spare[[name]] <<- spare[[name]] %||% scratch(context, type, chunks$length)
  }
  keys <- positions <- .Call(ffi_array_buffer, x)
  found <- survey_keys(job, keys)
  scatter <- paste0("scatter scatter ", job$macros, " WARPS=", +warps, " ORDERING=", +ordering)
  for (pass in seq_along(found$shifts)) {
    shift <- found$shifts[[pass]]
    is_last <- pass == length(found$shifts)
    if (shift > 0) count_digits(job, keys, shift)
    run_template("digits offset", chunks, list(), update = job$counts, chunks$n_groups, n_groups = 256)
    moved <- if (ordering) target("positions", pass, "int")
    sorted <- if (!ordering || !is_last) target("keys", pass, c_types[[type]])
    run_template(
      scatter, chunks, list(), keys,
      out = sorted %||% moved, positions, out = moved %||% sorted, job$counts, chunks$length,
      chunks$chunk, job$order, shift, pass == 1, is_last
    )
    keys <- sorted
    positions <- moved %||% sorted
  }
  spare <- spare[!among(spare, list(positions))]
  list(result = adopt(positions, if (ordering) "integer" else type), gaps = found$gaps)
}
