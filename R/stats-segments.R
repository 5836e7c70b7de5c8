# Segments: the parts of an array that a summary takes one by one. They are the lines of a matrix,
# or the groups of a vector, and stats-summaries.R works on either through these members:
#
# | `x`       | the values, as a flat array                                                   |
# | `count`   | the number of segments                                                        |
# | `sizes`   | an integer array of their lengths, or one R integer for all                   |
# | `starts`  | a function: gives the elements before each segment, once they are side by side |
# | `reduce`  | a function of values like `x`, a reducer and `skips_na`: one for each segment  |
# | `spread`  | a function of one value for each segment: gives values like `x`               |
# | `sort`    | a function of values like `x`: sorts each segment, and puts them side by side |
# | `scan`    | a function of a cumulative function's name: gives its results, side by side   |
# | `places`  | for lines, a function: gives each value's place in its line, like `x`          |
# | `in_order` | a function: gives `x` with the segments side by side                         |

#' Make segments of the rows or the columns of a matrix
#' @param x An array that is not empty: the matrix's values.
#' @param count Number: its lines.
#' @param by_row A flag: whether those are rows.
#' @noRd
line_segments <- function(x, count, by_row) {
  size <- length(x) %/% count
  context <- context_of(x)
  side_by_side <- function(values) if (by_row) view(values, c(size, count), c(count, 1)) else values
  list(
    x = flat(x), count = count, sizes = as.integer(size),
    starts = function() counting(count, context, 0, size),
    reduce = function(values, reducer, skips_na) {
      reduction_of(values, reducer, count, by_row, skips_na)
    },
    spread = function(values) {
      if (by_row) recycled(values, length(x)) else view(values, c(size, count), c(0, 1))
    },
    sort = function(values) {
      if (size <= max_line_keys(values)) {
        return(apply_primitive(sort_lines_primitive, x = values, count = count, by_row = by_row))
      }
      values <- cl_compute(side_by_side(values))
      sorted_by(view(counting(count, context), c(size, count), c(0, 1)), values)
    },
    scan = function(name) {
      cumulative(side_by_side(flat(x)), name, recycled(counting(size, context) == 1L, length(x)))
    },
    places = function() {
      places <- counting(size, context)
      if (by_row) view(places, c(count, size), c(0, 1)) else recycled(places, length(x))
    },
    in_order = function() side_by_side(flat(x))
  )
}

#' Make segments of the groups of a vector, or of each column of a matrix in turn
#'
#' Sums and means need no sort, so the rows are put in order only when something asks for that.
#' @param x An array that is not empty: the values.
#' @param codes An integer array: the group of each row, from 1, or NA for none.
#' @param sizes An integer array: the rows in each group.
#' @return Segments, with a function that gives the `positions` in `x` that put them side by side,
#'   and one that takes the `last_of` each from values so placed. Rows of no group come after those
#'   of each column's groups.
#' @noRd
group_segments <- function(x, codes, sizes) {
  rows <- length(codes)
  columns <- length(x) %/% rows
  count <- length(sizes) * columns
  cells <- for_columns(codes, columns, length(sizes))
  all_sizes <- recycled(sizes, count)
  delayedAssign("order", cl_compute(ordering_of(list(codes))))
  delayedAssign("ends", cl_compute(for_columns(cumsum(sizes), columns, rows)))
  delayedAssign("is_first", cl_compute(starts_of_runs(list(cl_compute(gather(codes, order))))))
  side_by_side <- function(values) cl_compute(gather(values, for_columns(order, columns, rows)))
  scan <- function(values, name) {
    cumulative(side_by_side(values), name, recycled(is_first, length(x)))
  }
  list(
    x = flat(x), count = count, sizes = all_sizes, starts = function() ends - all_sizes,
    reduce = function(values, reducer, skips_na) {
      if (reducer %in% c("min", "max")) {
        return(gather(scan(values, paste0("cum", reducer)), ends))
      }
      bins <- if (skips_na) ifelse(is.na(values), NA, cells) else cells
      divisors <- if (reducer == "mean") (if (skips_na) tally(bins, count) else all_sizes)
      bin_sums(values, bins, count, divisors)
    },
    spread = function(values) gather(values, cells),
    sort = function(values) {
      last <- length(sizes) + 1L
      sorted_by(for_columns(ifelse(is.na(codes), last, codes), columns, last), cl_compute(values))
    },
    scan = function(name) scan(flat(x), name),
    last_of = function(values) gather(values, ends),
    in_order = function() side_by_side(flat(x)),
    positions = function() for_columns(order, columns, rows)
  )
}

#' Repeat whole numbers for each of some columns, moved on by a step each time
#' @param values An array.
#' @param columns,step Numbers.
#' @noRd
for_columns <- function(values, columns, step) {
  if (columns == 1) {
    return(values)
  }
  moves <- counting(columns, context_of(values), 0, step)
  type <- position_type(columns * step, context_of(values))
  recycled(cast(values, type), length(values) * columns) +
    view(moves, c(length(values), columns), c(0, 1))
}

#' Sort values by their run, and within it, by two sorts of them all
#' @param runs An array: the run of each value.
#' @param values An array.
#' @noRd
sorted_by <- function(runs, values) {
  cl_compute(gather(values, ordering_of(list(runs, values))))
}

#' Give the most keys that a work-group sorts in local memory, of which every device has 32 KB
#' @param x An array: the values.
#' @noRd
max_line_keys <- function(x) {
  config <- launch_config(context_of(x))
  if (config$cpu) 2^14 else min(16 * config$group_items, if (config$nvidia) 4096 else 2048)
}

#' Sort each line of a matrix, and put the lines side by side
#' @param x,count,by_row As for line_segments(). A line has at most max_line_keys().
#' @noRd
sort_lines_primitive <- list(
  name = "sort_lines",
  result = function(x, count, by_row) result_spec(length(x), type = cl_type(x)),
  lower = function(x, count, by_row) {
    size <- length(x) %/% count
    size_bits <- ceiling(log2(size))
    grid <- launch_grid(length(x), context_of(x), lanes = 1, max_position = length(x) + 2^14)
    tile <- if (grid$config$cpu && size <= 2^11) 2^11 else max_line_keys(x)
    grid$n_groups <- ceiling(count / (tile / 2^size_bits))
    grid$chunk <- tile * size_bits^2 / 8
    key_bits <- real_bits[[cl_type(x)]]
    out <- work_buffer(grid$context, c_types[[cl_type(x)]], length(x))
    launch_kernel(
      kernel_spec("array/sort_lines.cl", "sort_lines", KEY_BITS = key_bits, TILE_KEYS = tile), grid,
      .fused = list(x), out = out, n_lines = count, size = size, size_bits = size_bits,
      by_row = by_row
    )
    out
  },
  derivative = function(g, r, wants, x, count, by_row) {
    extents <- c(length(x) %/% count, count)
    lines <- view(counting(count, context_of(x)), extents, c(0, 1))
    values <- view(held_constant(x), extents, if (by_row) c(count, 1) else c(1, extents[[1]]))
    g <- unsorted(g, ordering_of(list(lines, cl_compute(values))))
    list(x = if (by_row) view(g, rev(extents), c(extents[[1]], 1)) else g)
  }
)
