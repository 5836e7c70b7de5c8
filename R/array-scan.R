# Cumulative functions.

scan_macros <- c(
  cumsum = "SCAN_SUM", cumprod = "SCAN_PRODUCT", cummax = "SCAN_MAX", cummin = "SCAN_MAX=0"
)

#' @param x An array.
#' @param name A string, such as `"cumsum"`.
#' @param starts A logical array that marks where to start again, or `NULL`.
#' @noRd
cumulative <- function(x, name, starts = NULL) {
  shape <- as_shape(names = names(x))
  if (is_whole(x)) x <- if (name == "cumprod") x / 1 else cast(x, "integer")
  if (length(x) == 0) {
    return(with_shape(x, shape))
  }
  type <- cl_type(x)
  chunks <- chunks_of(length(x), context_of(x), lanes = 8, per_unit = 12)
  template <- paste("scan scan", scan_macros[[name]], if (!is.null(starts)) "SEGMENTED")
  # No run takes more than four of these.
  totals <- scratch(chunks$context, "long4", chunks$n_groups)
  on.exit(cl_release(totals))
  result <- scratch(chunks$context, c_types[[type]], chunks$length)
  sources <- c(list(x), if (!is.null(starts)) list(starts))
  launch <- function(...) run_template(template, chunks, sources, ...)
  if (chunks$n_groups > 1) {
    launch(out = totals, out = result, chunks$length, chunks$chunk, 0)
    launch(totals, out = result, chunks$length, chunks$chunk, 1)
  } else {
    launch(out = totals, out = result, chunks$length, chunks$chunk, 1)
  }
  adopt(result, type, shape)
}
