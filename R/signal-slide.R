# Convolutions and lagged products of the columns of matrices: directly by slide.cl, or by
# transform.

#' Describe how slide.cl shares out its work
#' @param context A context: where it runs.
#' @return A grid for launch_kernel() that lacks `n_groups`, with the file's `span` and `reach`.
#' @noRd
slide_grid <- function(context) {
  config <- launch_config(context)
  items <- config$group_items
  list(
    context = context, group_items = items, lanes = 8, span = if (config$cpu) 1024 else 7 * items,
    reach = if (config$cpu) 1024 else items %/% 7 * 7
  )
}

#' Find the longest window that is quicker to slide along an array than to transform
#' @param x An array of reals: the series.
#' @noRd
longest_direct <- function(x) {
  config <- launch_config(context_of(x))
  if (config$cpu || config$fast_fp64 || cl_type(x) == "float") 512 else 128
}

#' Take some rows of each column, lazily
#' @param x An array: the columns, one after another.
#' @param rows Number: the length of each.
#' @param count,skipped Numbers: how many rows are taken, and how many come before those.
#' @noRd
some_rows <- function(x, rows, count, skipped = 0) {
  view(x, c(count, length(x) / rows), c(1, rows), offset = skipped)
}

#' Put rows of zeros around each column, lazily
#' @param x,rows As for some_rows().
#' @param before,after Numbers: how many.
#' @noRd
padded_rows <- function(x, rows, before, after) {
  columns <- length(x) / rows
  within_zeros(x, c(before + rows + after, columns), c(rows, columns), c(before, 0))
}

#' Convolve each column with some taps, as stats::filter() does
#' @param x,rows As for some_rows(). `x` has reals.
#' @param taps An array of its type, no longer than a column.
#' @param shift Number: how many of them weigh later elements.
#' @noRd
convolution_primitive <- list(
  name = "convolution",
  result = function(x, taps, rows, shift) result_spec(length(x), type = cl_type(x)),
  lower = function(x, taps, rows, shift) {
    grid <- slide_grid(context_of(x))
    is_direct <- length(taps) <= longest_direct(x)
    grid$n_groups <- ceiling(length(x) / grid$span)
    grid$max_position <- 2 * length(x) + 2^14
    grid$group_work <- grid$span * (16 + length(taps))
    out <- if (is_direct) {
      work_buffer(grid$context, cl_type(x), length(x))
    } else {
      strided_of(overlap_saved(x, taps, rows, shift), c(length(x), 1))$buffer
    }
    launch_kernel(
      kernel_spec("signal/slide.cl", "convolve", MENDS = !is_direct), grid,
      .fused = list(x), taps = taps, out = out, length = length(x), rows = rows,
      n_taps = length(taps), shift = shift
    )
    out
  },
  derivative = function(g, r, wants, x, taps, rows, shift) {
    extra <- length(taps) - 1
    g <- some_rows(in_full(g, r), rows, rows - extra, extra - shift)
    list(
      x = if (wants(x)) {
        inner_convolution(padded_rows(g, rows - extra, extra, extra), rev(taps), rows + extra)
      },
      taps = if (wants(taps)) {
        lagged_products(
          padded_rows(g, rows - extra, extra, 0), without_gaps(x), length(x), extra + 1
        )
      }
    )
  }
)

#' Give an array with 0 in place of each NA or NaN
#' @param x An array of reals.
#' @noRd
without_gaps <- function(x) {
  ifelse(is.na(x), 0L, x)
}

#' Convolve each column with some taps, and keep the rows whose windows lie within it
#' @param x,taps,rows As for `convolution_primitive`.
#' @noRd
inner_convolution <- function(x, taps, rows) {
  whole <- apply_primitive(
    convolution_primitive, x = flat(x), taps = flat(taps), rows = rows, shift = 0
  )
  some_rows(whole, rows, rows - length(taps) + 1, length(taps) - 1)
}

#' Convolve by transforming blocks that overlap. Two blocks of a column make one of complex numbers.
#' @param x,taps,rows,shift As for `convolution_primitive`.
#' @return A lazy array. It has NaN for each sum that is too small to be accurate, or that an
#'   infinity in its blocks has spoilt.
#' @noRd
overlap_saved <- function(x, taps, rows, shift) {
  extra <- length(taps) - 1
  count <- rows - extra
  columns <- length(x) / rows
  size <- min(2^ceiling(log2(max(4 * extra, 4096))), quick_length(count / 2 + extra))
  hop <- size - extra
  n_pairs <- ceiling(count / hop / 2)
  padded_length <- 2 * n_pairs * hop + extra
  padded <- padded_rows(without_gaps(x), rows, 0, padded_length - rows)
  blocks <- lapply(c(0, hop), function(offset) {
    view(padded, c(size, n_pairs, columns), c(1, 2 * hop, padded_length), offset = offset)
  })
  spectrum <- cl_compute(
    fourier(padded_rows(taps / size, length(taps), 0, size - length(taps)), size)
  )
  back <- fourier(
    times(
      fourier(apply_operation("complex", blocks), size), recycled(spectrum, length(blocks[[1]]))
    ),
    size, TRUE
  )
  extents <- c(hop, 2, n_pairs * columns)
  paired <- view(back, extents, c(1, 0, size), offset = extra)
  is_second <- view(counting(2, context_of(x), 0), extents, c(0, 1, 0))
  sums <- ifelse(is_second, Im(paired), Re(paired))
  # The transforms' error is about a rounding of the size that sums in their blocks usually have.
  squares <- reduction_of(blocks[[1]]^2 + blocks[[2]]^2, "mean", n_pairs * columns)
  least <- sqrt(squares * reduction_of(taps^2, "sum")) * if (cl_type(x) == "float") 2^-18 else 2^-28
  sums <- ifelse(abs(sums) < view(cl_compute(least), extents, c(0, 0, 1)) | is.na(sums), NaN, sums)
  sums <- some_rows(sums, 2 * n_pairs * hop, count)
  gaps <- cumsum(padded_rows(is.na(x), rows, 1, 0))
  has_gap <- some_rows(gaps, rows + 1, count, extra + 1) > some_rows(gaps, rows + 1, count)
  ranges <- cbind(c(rows, extra - shift + 1, count, 1), c(columns, 1, columns, 1))
  replace_slice(filled_like(x, length(x)), ranges, ifelse(has_gap, NA, sums))
}

#' Add up `x[i + lag, u] * y[i, v]` over the rows, for each lag from 0 and each pair of columns
#' @param x,y Arrays of one real type: columns, one after another.
#' @param rows,n_lags Numbers: the length of each column, and how many lags.
#' @return A flat array, by lag, then `u`, and then `v`.
#' @noRd
lagged_products <- function(x, y, rows, n_lags) {
  apply_primitive(
    correlation_primitive, x = flat(x), y = flat(y), rows = rows + 0, n_lags = n_lags + 0
  )
}

correlation_primitive <- list(
  name = "correlation",
  result = function(x, y, rows, n_lags) {
    result_spec(n_lags * length(x) / rows * length(y) / rows, type = cl_type(x))
  },
  lower = function(x, y, rows, n_lags) {
    method <- if (n_lags > 2 * longest_direct(x)) transformed_products else direct_products
    sums <- method(x, y, rows, n_lags)
    strided_of(sums, c(length(sums), 1))$buffer
  },
  derivative = function(g, r, wants, x, y, rows, n_lags) {
    if (length(r) > n_lags) fail_no_derivative("A correlation of several series")
    g <- in_full(g, r)
    list(
      x = if (wants(x)) {
        inner_convolution(padded_rows(y, rows, n_lags - 1, 0), g, rows + n_lags - 1)
      },
      y = if (wants(y)) {
        inner_convolution(padded_rows(x, rows, 0, n_lags - 1), rev(g), rows + n_lags - 1)
      }
    )
  }
)

#' Do the work of lagged_products() directly
#' @param x,y,rows,n_lags As for that.
#' @noRd
direct_products <- function(x, y, rows, n_lags) {
  grid <- slide_grid(context_of(x))
  n_pairs <- length(x) / rows * length(y) / rows
  n_tasks <- n_pairs * ceiling(n_lags / grid$reach)
  wanted <- 12 * launch_config(grid$context)$compute_units / n_tasks
  chunk <- min(ceiling(rows / wanted / grid$span), 256) * grid$span
  n_parts <- ceiling(rows / chunk)
  parts <- work_buffer(grid$context, cl_type(x), n_lags * n_pairs * n_parts)
  grid$n_groups <- n_tasks * n_parts
  grid$max_position <- max(2 * length(x) + length(y) + 2 * chunk, n_lags * n_pairs * n_parts)
  grid$group_work <- min(chunk, rows) * (16 + min(n_lags, grid$reach))
  launch_kernel(
    kernel_spec("signal/slide.cl", "correlate"), grid,
    .fused = list(x), other = y, parts = parts, rows = rows, columns = length(x) / rows,
    n_pairs = n_pairs,
    n_lags = n_lags, chunk = chunk
  )
  reduction_of(input_array(parts), "sum", n_lags * n_pairs, TRUE)
}

#' Do the work of lagged_products() by transform
#' @param x,y,rows,n_lags As for that.
#' @noRd
transformed_products <- function(x, y, rows, n_lags) {
  size <- quick_length(rows + n_lags - 1)
  spectra <- lapply(list(x, y), function(one) fourier(padded_rows(one, rows, 0, size - rows), size))
  if (are_same(list(x), list(y))) spectra[[2]] <- spectra[[1]]
  joined(lapply(seq_len(length(y) / rows) - 1, function(v) {
    product <- spectra[[1]] * Conj(view(spectra[[2]], size, 1, offset = v * size))
    cl_compute(Re(some_rows(fourier(product, size, TRUE), size, n_lags)) / size)
  }))
}
