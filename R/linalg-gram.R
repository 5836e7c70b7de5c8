# Cross products of tall matrices, whose operands fuse. The kernel is in gram.cl.

#' Tell whether a product is of tall matrices, of which one would be stored only for it
#' @param x,y,name,depth,backend As for `product_primitive`.
#' @param extents Numeric vector: the result's rows and columns.
#' @noRd
fuses_into_gram <- function(x, y, name, extents, depth, backend) {
  left <- if (name == "crossprod") c(depth, extents[[1]]) else c(extents[[1]], depth)
  is_lazy <- c(
    .Call(ffi_linalg_is_lazy, x, left[[1]], left[[2]]),
    .Call(ffi_linalg_is_lazy, y, depth, extents[[2]])
  )
  is_worth_it <- any(is_lazy & extents == max(extents)) && depth >= 64 * max(extents, 64)
  if (!is_worth_it || min(extents) == 0) {
    return(FALSE)
  }
  config <- launch_config(context_of(x))
  # These fit a CPU's cache, and else 48 or 32 KB of local memory.
  widest <- if (config$cpu) 64 else if (startsWith(backend, "tensor")) 128 else 112
  is_tall <- name == "crossprod" || identical(origin_of(x)$primitive$name, "view")
  all(is_tall, max(extents) <= widest, backend != "only_clblast", config$group_items %in% c(1, 256))
}

#' Take the cross product of two tall matrices, which it reads once and does not store
#' @param x,y Arrays of one real type, with `depth` rows.
#' @param extents,depth,backend As for fuses_into_gram().
#' @return The result's buffer.
#' @noRd
fused_gram <- function(x, y, extents, depth, backend) {
  context <- context_of(x)
  side <- ceiling(max(extents) / 16) * 16
  length <- depth * max(extents)
  grid <- launch_grid(depth, context, lanes = side / 16, max_position = depth * (side + 1))
  wanted <- grid$config$compute_units * (if (side > 64) 2 else 6)
  grid$chunk <- min(max(ceiling(depth / wanted / 32) * 32, 256), 2^14)
  grid$n_groups <- ceiling(depth / grid$chunk)
  capability <- if (startsWith(backend, "tensor")) as.integer(sub("tensor_", "", backend)) else 0
  parts <- work_buffer(context, cl_type(x), prod(extents, grid$n_groups))
  launch_kernel(
    kernel_spec("linalg/gram.cl", "gram", SIDE = side, CAPABILITY = capability), grid,
    .fused = lapply(list(x, y), recycled, length), parts = parts, depth = depth, chunk = grid$chunk,
    length = length, rows = extents[[1]], columns = extents[[2]]
  )
  strided_of(reduction_of(input_array(parts), "sum", prod(extents), TRUE), extents)$buffer
}
