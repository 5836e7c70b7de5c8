# Keeps the elements that a mask marks, in two passes: one counts them, and the other moves them.

#' Keep the elements of an array where a mask is `TRUE`
#' @param x An array: the elements.
#' @param mask A logical array of its length.
#' @noRd
compress <- function(x, mask) {
  if (length(x) == 0) {
    return(flat(x))
  }
  starts <- apply_primitive(count_kept_primitive, mask = mask)
  count <- starts[[length(starts)]]
  if (count == 0) {
    return(filled_like(x, 0))
  }
  apply_primitive(compress_primitive, x = x, mask = mask, starts = starts, count = count)
}

#' Cut a mask into the chunks that both passes take
#' @param mask A logical array that is not empty.
#' @noRd
mask_grid <- function(mask) {
  launch_grid(length(mask), context_of(mask), lanes = 8)
}

#' Count the marks before each chunk of a mask, and after the last, as an R vector
#' @param mask A logical array that is not empty.
#' @noRd
count_kept_primitive <- list(
  name = "count_kept",
  is_eager = TRUE,
  result = function(mask) NULL,
  lower = function(mask) {
    grid <- mask_grid(mask)
    counts <- work_buffer(grid$context, "uint", grid$n_groups)
    on.exit(cl_release(counts))
    launch_kernel(
      kernel_spec("array/compress.cl", "count_kept"), grid,
      .fused = list(mask), counts = counts, length = grid$length, chunk = grid$chunk
    )
    cumsum(c(0, cl_read(counts)))
  },
  derivative = NULL
)

#' Move the marked elements of an array together
#' @param x,mask As for compress().
#' @param starts Numeric vector: what `count_kept_primitive` gave.
#' @param count Number: the last of those.
#' @noRd
compress_primitive <- list(
  name = "compress",
  takes_complex = TRUE,
  result = function(x, mask, starts, count) result_spec(count, type = cl_type(x)),
  lower = function(x, mask, starts, count) {
    grid <- mask_grid(mask)
    kept <- work_buffer(grid$context, c_types[[cl_type(x)]], count)
    starts <- if (.Call(ffi_is_dry_run)) {
      work_buffer(grid$context, "ulong", length(starts))
    } else {
      cl_buffer(starts, "ulong", context = grid$context)
    }
    launch_kernel(
      kernel_spec("array/compress.cl", "compress"), grid,
      .fused = list(x, mask), starts = starts, out = kept, length = grid$length, chunk = grid$chunk
    )
    kept
  },
  derivative = function(g, r, wants, x, mask, starts, count) {
    is_kept <- mask & !is.na(mask)
    list(x = ifelse(is_kept, gather(g, cumsum(is_kept)), 0L))
  }
)
