# Covariances, correlations and scaling.

uses <- c("everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs")

#' @importFrom stats cov cor
set_methods("cov", 2, function(x, y = NULL, use = "everything",
                               method = c("pearson", "kendall", "spearman")) {
  moments(x, y, use, method, correlates = FALSE)
})

set_methods("cor", 2, function(x, y = NULL, use = "everything",
                               method = c("pearson", "kendall", "spearman")) {
  moments(x, y, use, method, correlates = TRUE)
})

# nolint start: object_name_linter.

# R evaluates `na.rm` only if there is no `use`.
set_methods("var", 2, order = c(
  bquote(if (missing(use)) .(evaluating("na.rm")) else use), evaluating("x"), evaluating("y")
), function(x, y = NULL, na.rm = FALSE, use) {
  if (missing(use)) use <- if (as_option(na.rm, "na.rm")) "na.or.complete" else "everything"
  if (!is.null(y) || is.matrix(x)) {
    return(moments(x, y, use, "pearson", correlates = FALSE))
  }
  use <- as_abbreviated_choice(use, "use", uses)
  check_observations(list(x), use)
  if (use == "complete.obs" && all(is.na(x))) fail("argument", "`x` has no complete element.")
  variance(x, use != "everything")
})

# nolint end

#' Work out covariances or correlations by one method
#' @param method String: `"pearson"`, `"kendall"` or `"spearman"`.
#' @param sides A list of one or two arrays: matrices with the same rows.
#' @param is_pairwise,correlates Flags: whether each pair of columns has its own rows, and whether
#'   these are correlations.
#' @noRd
moments_by <- function(method, sides, is_pairwise, correlates) {
  by_ranks <- method != "pearson"
  if (method == "kendall" && (correlates || !is_pairwise)) {
    concordances(sides, is_pairwise, correlates)
  } else if (is_pairwise) {
    pairwise_moments(sides, by_ranks, correlates)
  } else {
    column_moments(if (by_ranks) lapply(sides, column_ranks) else sides, correlates)
  }
}

#' Work out covariances or correlations, as cov() and cor() do
#' @param x,y,use,method Any R values, given for these arguments of cov().
#' @param correlates A flag: whether they are correlations.
#' @noRd
moments <- function(x, y, use, method, correlates) {
  use <- as_abbreviated_choice(use, "use", uses)
  method <- as_first_choice(method, "method", c("pearson", "kendall", "spearman"))
  sides <- Filter(Negate(is.null), as_reals(x, y))
  has_matrix <- any(vapply(sides, is.matrix, NA))
  if (!has_matrix && is.null(y)) fail("argument", "Give both `x` and `y`, or a matrix for `x`.")
  sides <- lapply(sides, as_real_matrix)
  check_observations(sides, use)
  is_pairwise <- use == "pairwise.complete.obs"
  if (use %in% c("complete.obs", "na.or.complete")) sides <- complete_rows(sides, use)
  compute <- function(sides) moments_by(method, sides, is_pairwise, correlates)
  # Ranks are small, and unit_columns() sees to its own range.
  is_safe <- method != "pearson" || (correlates && !is_pairwise)
  result <- if (is_safe) compute(sides) else without_overflow(compute, sides, correlates)
  labels <- list(colnames(sides[[1]]), colnames(sides[[length(sides)]]))
  if (has_matrix) with_shape(result, matrix_shape(dim(result), labels)) else as.vector(result)
}

#' Work out moments, and if they overflow, again with the large columns scaled down
#' @param compute A function of `sides` that gives their covariances or correlations.
#' @param sides A list of one or two matrices of reals: `x` and `y`.
#' @param correlates A flag: whether they are correlations, which scaling does not change.
#' @noRd
without_overflow <- function(compute, sides, correlates) {
  result <- compute(sides)
  if (!any(may_have_overflowed(if (length(result) <= 2^12) as.vector(result) else result))) {
    return(result)
  }
  limits <- if (cl_type(result) == "float") c(2^40, 2^120) else c(2^400, 2^1000)
  scales <- lapply(sides, function(side) {
    sizes <- as.vector(colMeans(ifelse(is.finite(side), abs(side) / headroom, 0))) * headroom
    ifelse(sizes > limits[[1]], pmin(2^floor(log2(sizes)), limits[[2]]), 1)
  })
  if (!any(unlist(scales) > 1, na.rm = TRUE)) {
    return(result)
  }
  result <- compute(Map(function(side, scale) side / by_column(scale, side), sides, scales))
  if (correlates) result else result * scales[[1]] * by_column(scales[[length(scales)]], result)
}

#' Refuse data that do not fit each other, or the way that NA is to be treated
#' @param sides A list of one or two arrays: `x` and `y`.
#' @param use String: one of `uses`.
#' @noRd
check_observations <- function(sides, use) {
  rows <- unique(vapply(sides, NROW, 0))
  if (length(rows) > 1) {
    fail(
      "argument", "incompatible dimensions: `x` and `y` have ", paste(rows, collapse = " and "),
      " rows."
    )
  }
  if (use %in% c("all.obs", "pairwise.complete.obs") && length(sides[[1]]) == 0) {
    fail("argument", "`x` is empty.")
  }
  if (use == "all.obs" && any(vapply(sides, anyNA, NA))) {
    fail("argument", "The data have NA, which \"all.obs\" forbids.")
  }
}

#' Leave out the rows that have NA on either side
#' @param sides A list of one or two matrices: `x` and `y`.
#' @param use String: one of `uses`.
#' @noRd
complete_rows <- function(sides, use) {
  if (any(vapply(sides, anyNA, NA))) {
    count_missing <- function(side) flat(rowSums(cast(is.na(side), cl_type(side))))
    n_missing <- Reduce(`+`, lapply(sides, count_missing))
    rows <- which(n_missing == 0)
    sides <- lapply(sides, function(side) cl_compute(side[rows, , drop = FALSE]))
  }
  if (use == "complete.obs" && length(sides[[1]]) == 0) fail("argument", "No row is complete.")
  sides
}

#' Work out the covariances or correlations of columns over all rows, by one product
#' @param sides A list of one or two matrices of reals: `x` and `y`.
#' @param correlates A flag: whether they are correlations.
#' @param unit_diagonal A flag: whether even a column that is constant or has NA correlates fully
#'   with itself.
#' @noRd
column_moments <- function(sides, correlates, unit_diagonal = length(sides) == 1) {
  count <- nrow(sides[[1]])
  extents <- c(ncol(sides[[1]]), ncol(sides[[length(sides)]]))
  if (count < 2 || any(extents == 0)) {
    return(with_shape(filled_like(sides[[1]], prod(extents)), matrix_shape(extents)))
  }
  sides <- lapply(sides, function(side) with_shape(side, matrix_shape(dim(side))))
  product <- function(parts) product_of(parts[[1]], if (length(parts) == 2) parts[[2]], "crossprod")
  if (!correlates) {
    return(product(lapply(sides, centred)) / (count - 1))
  }
  units <- lapply(sides, unit_columns)
  if (any(vapply(units, `[[`, NA, "has_constant"))) warn_of_constant()
  products <- pmin(pmax(product(lapply(units, `[[`, "matrix")), -1), 1)
  if (!unit_diagonal) {
    return(products)
  }
  is_diagonal <- compare_row_to_column(`==`, extents, context_of(products))
  with_shape(ifelse(is_diagonal, 1, products), shape_of(products))
}

#' Take each column's mean off it
#'
#' The second pass takes off what rounding left of a large mean.
#' @param x A matrix of reals: the data.
#' @noRd
centred <- function(x) {
  for (pass in 1:2) x <- x - by_column(colMeans(x), x)
  x
}

#' Centre each column and scale it to length 1
#' @param x A matrix of reals: the data.
#' @return A list of that `matrix`, with NA for a column that is constant, and whether it
#'   `has_constant` ones.
#' @noRd
unit_columns <- function(x) {
  given <- x
  means <- colMeans(x)
  x <- x - by_column(means, x)
  squares <- as.vector(colSums(x * x))
  is_large <- may_have_overflowed(squares)
  if (any(is_large)) {
    x <- given / by_column(base::ifelse(is_large, headroom, 1), x)
    x <- x - by_column(colMeans(x), x)
  }
  feels_mean <- any(nrow(x) * epsilon_of(x) * as.vector(means)^2 > squares, na.rm = TRUE)
  if (feels_mean || any(is_large) || !squares_are_safe(squares[!is.na(squares)], x)) {
    x <- x - by_column(colMeans(x), x)
    sizes <- as.vector(colMeans(abs(x)))
    x <- x / by_column(replace(sizes, which(sizes == 0), 1), x)
    squares <- as.vector(colSums(x * x))
  }
  is_constant <- squares %in% 0
  list(
    matrix = x * by_column(replace(squares^-0.5, is_constant, NA), x),
    has_constant = any(is_constant)
  )
}

#' Work out covariances or correlations over the rows that each pair of columns has
#' @param sides A list of one or two matrices of reals: `x` and `y`.
#' @param by_ranks,correlates Flags: whether they are Spearman's, and whether they are correlations.
#' @noRd
pairwise_moments <- function(sides, by_ranks, correlates) {
  x <- sides[[1]]
  y <- sides[[length(sides)]]
  if (length(y) == 0) fail("argument", "`y` is empty.")
  if (by_ranks && !correlates) {
    fail("argument", "cov() of ranks cannot be \"pairwise.complete.obs\".")
  }
  if (!any(vapply(sides, anyNA, NA))) {
    sides <- if (by_ranks) lapply(sides, column_ranks) else sides
    return(column_moments(sides, correlates, unit_diagonal = FALSE))
  }
  if (by_ranks) {
    return(pairwise_rank_correlations(x, y))
  }
  found <- apply_primitive(
    pairwise_primitive, x = x, y = if (length(sides) == 2) y, correlates = correlates
  )
  if (correlates && as.vector(found$has_constant)) warn_of_constant()
  found$moments
}

#' Find the `moments` of pairs of columns, over the rows that each pair has, and whether any
#' `has_constant` values there
#' @param x,y Matrices of one real type. `y` is `NULL` for `x`.
#' @param correlates A flag: whether they are correlations, or covariances.
#' @noRd
pairwise_primitive <- list(
  name = "pairwise_moments",
  result = function(x, y, correlates) {
    extents <- c(ncol(x), ncol(y %||% x))
    list(
      moments = result_spec(prod(extents), matrix_shape(extents), type = cl_type(x)),
      has_constant = result_spec(1, type = "logical")
    )
  },
  lower = function(x, y, correlates) {
    moments <- new_strided(x, c(ncol(x), ncol(y %||% x)))
    status <- work_buffer(context_of(x), "int", 1, zeroed = TRUE)
    other <- if (!is.null(y)) strided_of(y)
    .Call(ffi_linalg_pairwise, strided_of(x), other, moments, status, correlates)
    list(moments = moments$buffer, has_constant = status)
  },
  derivative = NULL
)

#' @export
scale.cl_array <- function(x, center = TRUE, scale = TRUE) {
  given <- as_real_matrix(x)
  # The means stay on the device at first, so that they can share a pass with the squares.
  centres <- column_values(center, "center", given, function() colMeans(given, na.rm = TRUE))
  result <- standardised(given, centres, isTRUE(center), scale)
  again <- if (is_array(centres)) which(may_have_overflowed(as.vector(centres)))
  if (length(again)) {
    centres <- cl_collect(centres)
    centres[again] <- as.vector(colMeans(given / headroom, TRUE))[again] * headroom
    result <- standardised(given, centres, TRUE, scale)
  }
  result
}

#' Centre and scale the columns of a matrix, and give it the attributes that scale() does
#' @param x A matrix of reals: the data.
#' @param centres An array or an R vector with a number for each column, or `NULL`.
#' @param are_means A flag: whether those are the means.
#' @param scale Any R value, given for `scale`.
#' @noRd
standardised <- function(x, centres, are_means, scale) {
  if (!is.null(centres)) x <- x - by_column(centres, x)
  # A float holds too little of a large mean.
  rest <- if (are_means && cl_type(x) == "float") colMeans(x, na.rm = TRUE)
  if (!is.null(rest)) {
    rest <- ifelse(is.finite(rest), rest, 0)
    x <- x - by_column(rest, x)
  }
  scales <- column_values(scale, "scale", x, function() root_mean_squares(x))
  if (!is.null(scales)) x <- x / by_column(scales, x)
  centres <- if (is.null(rest)) cl_collect(centres) else cl_collect(centres) + as.vector(rest)
  found <- Filter(Negate(is.null), list(`scaled:center` = centres, `scaled:scale` = scales))
  with_shape(x, c(attributes_of(x), found))
}

#' Give what scale() divides each column by
#' @param x A matrix of reals: the data, after any centring.
#' @return An R vector.
#' @noRd
root_mean_squares <- function(x) {
  x <- cast(x, working_real(x))
  counts <- colSums(cast(!is.na(x), cl_type(x)))
  squares <- cl_collect(colSums(x * x, na.rm = TRUE))
  counts <- as.vector(counts)
  sizes <- 1
  if (cl_type(x) == "float" && !squares_are_safe(squares, x)) {
    sizes <- as.vector(colMeans(abs(x), na.rm = TRUE))
    sizes <- 2^base::ifelse(is.finite(log2(sizes)), base::pmax(floor(log2(sizes)), -126), 0)
    squares <- cl_collect(colSums((x / by_column(sizes, x))^2, na.rm = TRUE))
  }
  sqrt(squares / base::pmax(counts - 1, 1)) * sizes
}

#' Read an argument that is a flag, or has a number for each column
#' @param given Any R value, given for the argument `name` of scale().
#' @param name String: the argument that errors name.
#' @param x A matrix: whose columns they are.
#' @param usual A function that gives what `TRUE` stands for.
#' @return What that gave, an R vector with a number for each column, or `NULL`.
#' @noRd
column_values <- function(given, name, x, usual) {
  given <- as_values(given, paste0("`", name, "`"))
  if (is.logical(given)) {
    return(if (as_flag(given, name)) usual())
  }
  if (length(given) != ncol(x)) {
    fail_argument(name, paste("a flag, or a number for each of", ncol(x), "columns"), given)
  }
  given
}
