# Linear recursions along the columns of matrices, by the parallel scan in recursion.cl.

# A recursion has at most so many coefficients, and keeps up to so many values in registers.
max_order <- 1024
max_register_order <- 16

#' Run a recursion down each column, from zeros, lazily
#' @param x An array of reals: the columns, one after another.
#' @param coefficients An array of its type: those of the last value, the one before, and so on.
#' @param rows Number: the length of each column.
#' @noRd
recursion <- function(x, coefficients, rows) {
  apply_primitive(recursion_primitive, x = flat(x), coefficients = flat(coefficients), rows = rows)
}

recursion_primitive <- list(
  name = "recursion",
  result = function(x, coefficients, rows) result_spec(length(x), type = cl_type(x)),
  lower = function(x, coefficients, rows) {
    context <- context_of(x)
    config <- launch_config(context)
    order <- length(coefficients)
    chunk <- recursion_chunk(length(x), rows, order, config)
    n_chunks <- ceiling(rows / chunk)
    n_lines <- n_chunks * length(x) / rows
    items <- min(config$group_items, 128)
    per_group <- if (config$cpu) 4 else items
    grid <- list(
      context = context, n_groups = ceiling(n_lines / per_group), group_items = items, lanes = 8,
      max_position = length(x) + chunk + 2 * order * (n_lines + per_group),
      group_work = per_group * min(chunk, rows) * (8 + 2 * order)
    )
    is_short <- order <= max_register_order
    states <- if (n_chunks > 1) work_buffer(context, paste0(cl_type(x), 2), 2 * order * n_lines)
    rings <- if (!is_short) work_buffer(context, cl_type(x), order * grid$n_groups * per_group)
    on.exit(lapply(c(states, rings), cl_release))
    run <- function(out, first_state) {
      launch_kernel(
        kernel_spec(
          "signal/recursion.cl", "recur", BITS = real_bits[[cl_type(x)]], ORDER = is_short * order
        ),
        grid,
        .fused = list(x), coefficients = coefficients, states = states, rings = rings, out = out,
        order = order,
        rows = rows, chunk = chunk, n_chunks = n_chunks, n_lines = n_lines,
        first_state = first_state
      )
    }
    first_state <- 0
    if (n_chunks > 1) {
      run(NULL, 0)
      first_state <- leap_states(states, coefficients, chunk, n_chunks, n_lines)
    }
    out <- work_buffer(context, cl_type(x), length(x))
    run(out, first_state)
    out
  },
  derivative = function(g, r, wants, x, coefficients, rows) {
    reversed <- function(z) view(z, c(rows, length(z) / rows), c(-1, rows), offset = rows - 1)
    back <- reversed(recursion(reversed(in_full(g, r)), coefficients, rows))
    order <- length(coefficients)
    list(x = back, coefficients = if (wants(coefficients)) {
      # Zeros between the columns keep a lag from reaching into the next.
      lagged_products(
        padded_rows(back, rows, 0, order), padded_rows(without_gaps(r), rows, 1, order - 1),
        length(x) / rows * (rows + order), order
      )
    })
  }
)

#' Choose how many rows a work-item runs through, which is a power of two
#' @param length,rows,order Numbers: the elements, those of a column, and the coefficients.
#' @param config A list, from launch_config().
#' @noRd
recursion_chunk <- function(length, rows, order, config) {
  lines <- config$compute_units * if (config$cpu) 8 else 1024
  # A CPU would spend longer on the matrices of a high order than on a whole column.
  is_whole <- length / rows >= lines / 2 || (config$cpu && 600 * order^2 > length)
  wanted <- if (is_whole) rows else length / lines
  2^ceiling(log2(max(min(wanted, (if (config$cpu) 2^26 else 2^18) / order), 4 * order, 64)))
}

#' Turn each line's state from zeros into its true one
#' @param states A buffer, as recur() in recursion.cl leaves it.
#' @param coefficients An array, as for recursion().
#' @param chunk,n_chunks,n_lines Numbers: the rows of a line, and the lines of a column and in all.
#' @return A number: where in `states` the true ones start.
#' @noRd
leap_states <- function(states, coefficients, chunk, n_chunks, n_lines) {
  context <- context_of(coefficients)
  order <- length(coefficients)
  n_leaps <- ceiling(log2(n_chunks - 1))
  powers <- work_buffer(context, paste0(cl_type(coefficients), 2), 2 * order^2)
  on.exit(cl_release(powers))
  counts <- order^2 + c(rep(0, log2(chunk)), rep(order * n_lines, n_leaps))
  # One work-group runs all the first rounds that are short.
  n_short <- sum(counts * order <= 2^13)
  ends <- unique(c(n_short[n_short > 0], seq_along(counts)[seq_along(counts) > n_short]))
  kernel <- kernel_spec("signal/recursion.cl", "leap", BITS = real_bits[[cl_type(coefficients)]])
  grid <- launch_grid(1, context, max_position = 2 * max(counts) + 2^20)
  per_group <- max(grid$group_items, 256)
  grid$group_work <- 32 * order * per_group
  for (k in seq_along(ends)[n_leaps > 0]) {
    grid$n_groups <- if (ends[[k]] <= n_short) 1 else ceiling(counts[[ends[[k]]]] / per_group)
    launch_kernel(
      kernel, grid,
      coefficients = coefficients, powers = powers, states = states, order = order,
      n_chunks = n_chunks,
      n_lines = n_lines, chunk_bits = log2(chunk), first_round = c(0, ends)[[k]],
      end_round = ends[[k]]
    )
  }
  n_leaps %% 2 * order * n_lines
}
