# Cumulative functions.

# The options of scan.cl for each.
scan_options <- list(
  cumsum = list(SCAN_SUM = TRUE), cumprod = list(SCAN_PRODUCT = TRUE),
  cummax = list(SCAN_MAX = TRUE), cummin = list(SCAN_MAX = FALSE)
)

#' Apply one of R's cumulative functions
#' @param x An array: the values.
#' @param name String: the function, such as `"cumsum"`.
#' @param starts A logical array that marks where to start again, or `NULL`.
#' @noRd
cumulative <- function(x, name, starts = NULL) {
  if (is.complex(x) && name == "cumsum") {
    return(by_parts(x, function(part) cumulative(part, name, starts)))
  }
  shape <- as_shape(names = names(x))
  if (is.complex(x) && name == "cumprod" && is.null(starts)) {
    return(with_shape(products_by_pairs(flat(x)), shape))
  }
  if (is_integral(x)) x <- if (name == "cumprod") x / 1 else cast(x, "integer")
  if (length(x) > 0) x <- apply_primitive(scan_primitive, x = x, name = name, starts = starts)
  with_shape(x, shape)
}

#' Give an array's running products from those of its pairs, which are half as many
#' @param x A flat array.
#' @noRd
products_by_pairs <- function(x) {
  half <- length(x) %/% 2
  if (half == 0) {
    return(x)
  }
  pairs <- products_by_pairs(cl_compute(view(x, half, 2) * view(x, half, 2, offset = 1)))
  at <- counting(length(x), context_of(x))
  earlier <- gather(cl_compute(pairs), at %/% 2L)
  ifelse(at == 1L, x, ifelse(at %% 2L == 0L, earlier, earlier * x))
}

#' Scan an array, in two launches: one for each chunk's total, and one to write
#' @param x,name,starts As for cumulative(). `x` is not empty, and has the result's type.
#' @noRd
scan_primitive <- list(
  name = "scan",
  result = function(x, name, starts) result_spec(length(x), type = cl_type(x)),
  lower = function(x, name, starts) {
    grid <- launch_grid(length(x), context_of(x), lanes = 8, per_unit = 12)
    kernel <- kernel_spec("array/scan.cl", "scan", SEGMENTED = !is.null(starts))
    kernel$options <- c(kernel$options, scan_options[[name]])
    # No run takes more than four of these.
    totals <- work_buffer(grid$context, "long4", grid$n_groups)
    on.exit(cl_release(totals))
    result <- work_buffer(grid$context, c_types[[cl_type(x)]], grid$length)
    for (writes in c(if (grid$n_groups > 1) FALSE, TRUE)) {
      launch_kernel(
        kernel, grid,
        .fused = c(list(x), if (!is.null(starts)) list(starts)), totals = totals, out = result,
        length = grid$length, chunk = grid$chunk, writes = writes
      )
    }
    result
  },
  derivative = "array-adjoint.R"
)
