# The derivatives of views, gathers, updates and reductions, as graph-primitive.R describes those of
# primitives. Each is made of other primitives, and so has a derivative itself.

#' Add up the values that name each position, in the same way on each run
#' @param x An array of reals that is not empty.
#' @param positions An array like `x`: their positions, from 1. Any other value is passed over.
#' @param count Number: the positions.
#' @noRd
scattered <- function(x, positions, count) {
  if (is.complex(x)) {
    return(by_parts(x, function(part) scattered(part, positions, count)))
  }
  if (count <= 4 * bin_table(x)$bins) {
    return(bin_sums(x, cast(positions, "integer"), count))
  }
  # So many exact sums would take many passes.
  order <- cl_compute(ordering_of(list(positions)))
  sorted <- cl_compute(gather(positions, order))
  sums <- cumulative(gather(x, order), "cumsum", starts_of_runs(list(sorted)))
  ends <- last_places(sorted, count)
  ifelse(ends > 0L, gather(sums, ends), 0L)
}

#' Take a cotangent back through a view
#' @param g An array: the cotangent of each of the view's elements.
#' @param count Number: the length of the view's operand.
#' @param extents,strides,offset As for view().
#' @noRd
unviewed <- function(g, count, extents, strides, offset = 0) {
  laps <- length(g) / prod(extents)
  is_kept <- c(extents, laps) != 1
  result <- if (laps %% 1 == 0) {
    unstrided(g, count, c(extents, laps)[is_kept], c(strides, 0)[is_kept], offset)
  }
  result %||% scattered(
    g, view(counting(count, context_of(g)), extents, strides, length = length(g), offset = offset),
    count
  )
}

#' Do the work of unviewed() with sums and a slice, or give `NULL` if the view is no slice
#' @param g,count,extents,strides,offset As for unviewed(). `g` has just those extents.
#' @noRd
unstrided <- function(g, count, extents, strides, offset) {
  moves <- strides != 0
  order <- which(moves)[sort.list(abs(strides[moves]), method = "shell")]
  first <- offset + sum(((extents - 1) * strides)[strides < 0])
  ranges <- slice_of_strides(count, extents[order], abs(strides[order]), first)
  if (is.null(ranges)) {
    return(NULL)
  }
  n_moving <- prod(extents[moves])
  if (is.unsorted(moves)) {
    last <- c(which(moves), which(!moves))
    g <- summed(view(g, extents[last], strides_of(extents)[last]), n_moving, TRUE)
  } else {
    g <- summed(g, n_moving, FALSE)
  }
  steps <- (replace(strides, moves, strides_of(extents[moves])) * sign(strides))[order]
  g <- view(g, extents[order], steps, offset = -sum(((extents[order] - 1) * steps)[steps < 0]))
  if (n_moving == count) g else replace_slice(filled_like(g, count, 0), ranges, g)
}

#' Describe some positions as a slice of an array, as ranges_of() does, or give `NULL`
#' @param count Number: the array's length.
#' @param extents,strides Numeric vectors: those of the positions. The strides go up.
#' @param first Number: the first position, from 0.
#' @noRd
slice_of_strides <- function(count, extents, strides, first) {
  if (length(extents) == 0) {
    return(cbind(c(count, first + 1, 1, 1)))
  }
  units <- c(1, strides[-1])
  sizes <- c(units[-1], count) / units
  starts <- first %/% units %% sizes
  by <- strides / units
  if (length(sizes) <= 8 && all(sizes %% 1 == 0 & starts + (extents - 1) * by < sizes)) {
    unname(rbind(sizes, starts + 1, extents, by))
  }
}

#' Take a cotangent back through a reduction. Equal extremes share it.
#' @param g,r,wants As for a primitive's derivative.
#' @param x,reducer,count,of_rows,skips_na As for reduction_of().
#' @noRd
reduction_derivative <- function(g, r, wants, x, reducer, count, of_rows, skips_na) {
  extent <- length(if (is.list(x)) x[[1]] else x) / count
  each <- function(values) {
    if (length(values) == 1) {
      return(values)
    }
    view(values, if (of_rows) c(count, extent) else c(extent, count), c(of_rows, !of_rows))
  }
  shared <- function(is_used, is_divided) {
    is_used <- cast(is_used, cl_type(x))
    if (is_divided) g <- times(g, 1 / reduction_of(is_used, "sum", count, of_rows))
    times(each(g), is_used)
  }
  list(x = switch(reducer,
    dot = Map(function(own, other) if (wants(own)) times(each(g), other), x, rev(x)),
    min = ,
    max = shared(x == each(r), TRUE),
    if (skips_na) {
      shared(!is.na(x), reducer == "mean")
    } else {
      each(if (reducer == "mean") g / extent else g)
    }
  ))
}

#' Take a cotangent back through a cumulative function
#' @param g,r,wants As for a primitive's derivative.
#' @param x,name,starts As for `scan_primitive`.
#' @noRd
scan_derivative <- function(g, r, wants, x, name, starts) {
  count <- length(x)
  places <- counting(count, context_of(x))
  backwards <- function(values) view(values, count, -1, offset = count - 1)
  if (name == "cumsum") {
    ends <- if (!is.null(starts)) backwards(gather(starts, places + 1L))
    return(list(x = backwards(cumulative(backwards(g), "cumsum", ends))))
  }
  starts <- if (is.null(starts)) places == 1L else starts
  before <- gather(r, places - 1L)
  if (name != "cumprod") {
    is_record <- starts | (r != before & !is.na(r))
    return(list(x = scattered(g, cummax(ifelse(is_record, places, 0L)), count)))
  }
  # Each cotangent gains the next times its `link`. Doubling the step needs no division by `x`.
  ahead <- function(values, step) {
    rest <- view(values, count - step, 1, offset = step)
    replace_slice(filled_like(values, count, 0), cbind(c(count, 1, count - step, 1)), rest)
  }
  link <- if (count > 1) ahead(ifelse(starts, 0L, x), 1)
  for (step in 2^(seq_len(ceiling(log2(count))) - 1)) {
    g <- cl_compute(g + times(link, ahead(g, step)))
    link <- cl_compute(times(link, ahead(link, step)))
  }
  list(x = times(g, ifelse(starts, 1L, before)))
}

# The derivatives of the primitives that fuse, and of those that the others here are made of. Only
# the first four take a cotangent that is one value for all.
array_derivatives <- list(
  reduce = reduction_derivative,
  view = function(g, r, wants, x, extents, strides, length, offset) {
    list(x = unviewed(in_full(g, r), length(x), extents, strides, offset))
  },
  gather = function(g, r, wants, x, positions) {
    list(scattered(in_full(g, r), positions, length(x)))
  },
  update = function(g, r, wants, x, ranges, value) {
    g <- in_full(g, r)
    list(
      x = if (wants(x)) replace_slice(g, ranges, 0L),
      value = if (wants(value)) flat(.Call(ffi_array_slice, g, ranges, TRUE))
    )
  },
  scan = scan_derivative,
  sort = function(g, r, wants, x, decreasing, na_first) {
    list(x = unsorted(g, ordering_of(list(held_constant(x)), decreasing, na_first)))
  }
)
