# The screen of a search for neighbours: a product that bounds each squared distance from below.
# Only the points that it does not rule out have their distance worked out, from the differences.

#' Tell whether a search is large enough for a screen, and its metric and data allow one
#' @param x,query,k,metric As for `nearest_primitive`.
#' @noRd
suits_screen <- function(x, query, k, metric) {
  all(
    metric$option == "EUCLIDEAN", !metric$has_missing, !metric$is_scaled, ncol(x) >= 8,
    ncol(x) <= 2^14, nrow(x) >= max(1024, 64 * k), nrow(query) >= 128,
    squares_are_safe(metric$spread^2, x)
  )
}

#' Make the factors whose product is a screen
#'
#' The points are centred on the median of a sample, which outliers do not move. The product is the
#' sum of two squared norms, less twice the dot product. Each norm is first lowered by more than all
#' roundings can add. Where R's BLAS does not take it, it is in floats, which halves its size.
#' @param x,query Matrices of one real type, with only finite values.
#' @param spread Number: the range of those.
#' @return A list of the strided matrices of `queries` and `points`, the `scale` of their distances,
#'   and the `backend` for their product.
#' @noRd
screen_for <- function(x, query, spread) {
  context <- context_of(x)
  depth <- ncol(x)
  type <- if (endsWith(backend_of(x), "host")) cl_type(x) else "float"
  sample <- view(x, c(63, depth), c(nrow(x) %/% 63, nrow(x)))
  values <- matrix(read_back(buffer_of(sample), double(length(sample))), 63)
  centre <- vapply(seq_len(depth), function(j) sort.int(values[, j], partial = 32)[[32]], 0)
  scale <- 2^(40 - ceiling(log2(spread)))
  factor <- function(points, weight, places) {
    centred <- cast((points - by_column(centre, points)) * scale, type)
    # Products are fastest if their operands' columns are aligned.
    whole <- new_strided(centred, c(ceiling(nrow(points) / 4) * 4, depth + 2))
    part <- function(before, count) submatrix(whole, c(0, before), c(nrow(points), count))
    axpby(strided_of(centred), part(0, depth), weight)
    norms <- rowSums(centred^2) * (1 - 4 * (depth + 8) * epsilon_of(centred)) - 1e-30
    columns <- list(norms, filled_like(norms, length(norms), 1))
    for (k in 1:2) {
      axpby(strided_of(columns[[k]], c(length(norms), 1)), part(depth + places[[k]], 1))
    }
    part(0, depth + 2)
  }
  list(
    queries = factor(query, 1, 0:1), points = factor(x, -2, 1:0), scale = scale,
    backend = backend_for(context, type)
  )
}
