# Launches of the templates in inst/kernels/array, for algorithms that take several passes.

#' Cuts a length into a chunk for each work-group
#' @param length A number, at least 1.
#' @param context A context.
#' @param lanes A number: those of the template, on a GPU.
#' @param per_unit A number: the work-groups that are wanted for each compute unit.
#' @return A list of the `context`, `length`, `lanes`, `chunk`, `n_groups` and the device's `style`.
#' @noRd
chunks_of <- function(length, context, lanes = 4, per_unit = 16) {
  style <- .Call(ffi_array_style, context)
  tile <- if (style$cpu) 8192 else style$group_items * lanes
  # No slice of a launch is shorter than a work-group.
  wanted <- max(style$compute_units * if (style$cpu) 4 else per_unit, length / 2^21)
  chunk <- ceiling(length / wanted / tile) * tile
  list(
    context = context, length = length, lanes = lanes, chunk = chunk,
    n_groups = ceiling(length / chunk), style = style
  )
}

#' @param template A string: a file, its kernel, and macros to define.
#' @param chunks A list, from chunks_of().
#' @param sources A list of up to two arrays, which the kernel evaluates.
#' @param ... Its further arguments: numbers, and buffers, named `out` or `update` if it writes
#'   them.
#' @param n_groups A number.
#' @param group_items A number: the size that a GPU's work-groups should have, or 0 for the usual.
#' @noRd
run_template <- function(template, chunks, sources, ..., n_groups = chunks$n_groups,
                         group_items = 0) {
  layout <- c(n_groups, chunks$lanes, chunks$length, group_items)
  .Call(ffi_array_run, chunks$context, template, sources, list(...), as.double(layout))
}

#' @param context A context.
#' @param type A string: an element type.
#' @param length A number.
#' @return A buffer that holds garbage.
#' @noRd
scratch <- function(context, type, length) {
  .Call(ffi_array_scratch, context, type, length)
}

#' @param buffer A buffer that nothing else has.
#' @param type A string: `"logical"`, or any other for the type of the buffer.
#' @param shape A list, or `NULL`.
#' @noRd
adopt <- function(buffer, type, shape = NULL) {
  .Call(ffi_array_adopt, buffer, type == "logical", shape)
}

#' @param x An array.
#' @param mask A logical array of its length.
#' @return The elements where that is `TRUE`.
#' @noRd
select <- function(x, mask) {
  if (length(x) == 0) {
    return(flat(x))
  }
  chunks <- chunks_of(length(x), context_of(x), lanes = 8)
  counts <- scratch(chunks$context, "uint", chunks$n_groups)
  run_template(
    "select count COUNTING", chunks, list(mask), out = counts, chunks$length, chunks$chunk
  )
  starts <- cumsum(c(0, cl_read(counts)))
  cl_release(counts)
  count <- starts[[length(starts)]]
  if (count == 0) {
    return(filled_like(x, 0))
  }
  starts <- cl_buffer(starts, "ulong", context = chunks$context)
  on.exit(cl_release(starts))
  kept <- scratch(chunks$context, c_types[[cl_type(x)]], count)
  run_template(
    "select keep", chunks, list(x, mask), starts, out = kept, chunks$length, chunks$chunk
  )
  adopt(kept, cl_type(x))
}

#' @param positions An array of integers or doubles.
#' @param extent A number.
#' @return For each position up to `extent`, its last place in `positions`, or 0.
#' @noRd
last_places <- function(positions, extent) {
  check_countable(positions)
  context <- context_of(positions)
  places <- cl_buffer(length = extent, type = "int", context = context)
  if (length(positions) > 0 && extent > 0) {
    chunks <- chunks_of(length(positions), context)
    chunks$length <- max(extent, length(positions))
    run_template(
      "tally tally CLAIMING", chunks, list(positions),
      update = places, length(positions), chunks$chunk, extent
    )
  }
  adopt(places, "integer")
}
