# A stable sort in few launches, for arrays so short that launches are most of a radix sort's time.
# Its kernels are in merge_sort.cl.

max_merge_sorted <- 2^17

# The elements that a GPU's work-group sorts, and the most runs that one launch merges there.
gpu_run <- 512
gpu_ways <- 16

#' Sort a short array
#' @param x,decreasing,na_first,ordering As for radix_sort().
#' @return As for radix_sort().
#' @noRd
merge_sort <- function(x, decreasing, na_first, ordering) {
  facts <- .Call(ffi_array_facts, x)
  length <- .Call(ffi_array_length, x)
  grid <- launch_grid(length, facts$context)
  cpu <- grid$config$cpu
  type <- c_types[[facts$type]]
  bits <- real_bits[[facts$type]]
  pair <- function() {
    list(keys = work_buffer(facts$context, type, length), positions = work_buffer(facts$context, "int", length))
  }
  from <- pair()
  to <- pair()
  run <- if (cpu) max(ceiling(length / min(grid$config$compute_units, 8)), 4096) else gpu_run
  grid$n_groups <- ceiling(length / run)
  launch_kernel(
    kernel_spec("array/merge_sort.cl", "sort_tiles", KEY_BITS = bits, GPU_RUN = gpu_run), grid,
    values = x, out_keys = from$keys, out_positions = from$positions, spare_keys = to$keys,
    spare_positions = to$positions, length = length, run = run, decreasing = decreasing,
    na_first = na_first
  )
  merge <- kernel_spec("array/merge_sort.cl", "merge_runs", KEY_BITS = bits)
  n_ways <- if (cpu) 2 else gpu_ways
  repeat {
    is_last <- run * n_ways >= length
    n_missing <- if (is_last) work_buffer(facts$context, "int", 1)
    grid$n_groups <- ceiling(length / if (cpu) run else grid$group_items)
    launch_kernel(
      merge, grid,
      in_keys = from$keys, in_positions = from$positions, out_keys = if (!is_last) to$keys,
      out_positions = to$positions, values = x, out_values = if (is_last && !ordering) to$keys,
      n_missing = n_missing, length = length, run = run, n_ways = n_ways, na_first = na_first
    )
    if (is_last) break
    spare <- from
    from <- to
    to <- spare
    run <- run * n_ways
  }
  for (buffer in c(from, if (ordering) to$keys else to$positions)) cl_release(buffer)
  if (ordering) list(values = to$positions) else list(values = to$keys, n_missing = read_back(n_missing, 0))
}
