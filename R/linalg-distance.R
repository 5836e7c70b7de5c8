#' Distances and nearest neighbours on a device
#'
#' Rows are points, as in [dist()], which takes an array too and gives R's own object. Distances
#' come from the differences themselves, so close points far from the origin lose nothing.
#'
#' As in [dist()], a column in which two points have no difference, because of NA, is left out, and
#' the sum is scaled up for it. With no column left the distance is NA.
#'
#' The powers of `float` differences have at least the range of doubles.
#'
#' `cl_knn()` compares every query with every point, a block at a time, and never holds all the
#' distances. A query that is in `x` finds itself, or its first copy. Ties go to the earlier row,
#' and NA comes last.
#'
#' @param x A numeric matrix, data frame or [cl_array()]. A vector is one column.
#' @param y,query The same, with as many columns, matched by position. A vector with an element for
#'   each column of `x` is one point. `NULL` stands for `x`.
#' @param method A string: `"euclidean"`, `"manhattan"`, `"maximum"` or `"minkowski"`.
#' @param p A number above 0: the power of `"minkowski"`.
#' @param k A whole number of neighbours, up to the rows of `x`.
#' @return
#' * `cl_dist()` gives an array with a row for each row of `x` and a column for each row of `y`,
#'   named as those are.
#' * `cl_knn()` gives a list of two arrays with a row for each query and `k` columns, nearest first:
#'   the integer `index` of the row of `x`, and its `distance`.
#' @seealso [array-algebra]
#' @examplesIf cl_available()
#' flowers <- cl_array(iris[1:4])
#' cl_dist(flowers, flowers[1:2, ])
#' cl_collect(cl_knn(flowers, c(6, 3, 5, 2), k = 3)$index)
#' @export
cl_dist <- function(x, y = NULL, method = "euclidean", p = 2) {
  if (missing(x)) fail_missing("x")
  metric <- as_metric(method, p, as_points(x, y, "y"))
  x <- metric$x
  other <- metric$y
  result <- new_window(x, c(nrow(x), nrow(other)))
  if (nrow(x) > 0 && nrow(other) > 0) {
    .Call(ffi_linalg_distances, window_of(x), if (!is.null(y)) window_of(other), result, metric)
  }
  result <- cast(array_of_window(result, list(rownames(x), rownames(other))), metric$type)
  # As in as.matrix() of R's distances, a point is at 0 from itself even if it is all NA.
  if (is.null(y) && metric$has_gaps) diag(result) <- 0L
  result
}

#' @rdname cl_dist
#' @export
cl_knn <- function(x, query = NULL, k = 1, method = "euclidean", p = 2) {
  if (missing(x)) fail_missing("x")
  metric <- as_metric(method, p, as_points(x, query, "query"))
  x <- metric$x
  query <- metric$y
  if (nrow(x) == 0) fail("argument", "`x` has no rows to search.")
  extents <- c(nrow(query), as_whole_number(k, "k", 1, nrow(x)))
  distances <- new_window(x, extents)
  indices <- scratch(context_of(x), "int", prod(extents))
  .Call(ffi_linalg_nearest, window_of(x), window_of(query), distances, indices, metric)
  list(
    index = adopt(indices, "integer", matrix_shape(extents)),
    distance = cast(array_of_window(distances), metric$type)
  )
}

#' @importFrom stats dist
set_methods("dist", 1, function(x, method = "euclidean", diag = FALSE, upper = FALSE, p = 2) {
  metric <- as_metric(method, p, list(as_real_matrix(x)))
  points <- metric$x
  count <- nrow(points)
  values <- double()
  if (count > 1) {
    packed <- new_window(points, c(count / 2 * (count - 1), 1))
    on.exit(cl_release(packed[[1]]))
    metric$macros <- paste(metric$macros, "PACKED")
    .Call(ffi_linalg_distances, window_of(points), NULL, packed, metric)
    values <- cl_read(packed[[1]])
  }
  # Setting all attributes at once does not copy the values.
  attributes(values) <- list(
    Size = count, Labels = rownames(points), Diag = diag, Upper = upper, method = metric$name,
    p = if (metric$name == "minkowski") p, call = match.call(), class = "dist"
  )
  values
})

#' @param x,other Any R values. `other` may be `NULL`.
#' @param name A string: the argument that `other` was given for.
#' @return A list of one or two matrices of reals.
#' @noRd
as_points <- function(x, other, name) {
  if (is.character(other)) {
    fail_argument(name, "a matrix of points (a method needs `method =`)", other)
  }
  if (!is_array(x) && !is_array(other)) x <- cl_array(x)
  points <- as_reals(x, other)
  x <- as_real_matrix(points[[1]])
  if (is.null(other)) {
    return(list(x))
  }
  other <- points[[2]]
  is_point <- !is.matrix(other) && ncol(x) > 1 && length(other) == ncol(x)
  other <- if (is_point) with_shape(other, matrix_shape(c(1, ncol(x)))) else as_real_matrix(other)
  if (ncol(other) != ncol(x)) {
    fail(
      "argument", "`", name, "` must have ", ncol(x), " columns as `x` has, but has ", ncol(other),
      "."
    )
  }
  list(x, other)
}

#' @param method,p Any R values, given for these arguments.
#' @param points A list of one or two matrices.
#' @return A list of the kernel's `macros`, the `power`, the method's full `name`, whether the data
#'   `has_gaps`, which are differences that may be NaN, the points `x` and `y` in the type to work
#'   in, and the `type` of the result.
#' @noRd
as_metric <- function(method, p, points) {
  names <- c("euclidean", "manhattan", "maximum", "minkowski", "canberra", "binary")
  name <- as_abbreviated_choice(
    if (identical(method, "euclidian")) "euclidean" else method, "method", names
  )
  kind <- match(name, names)
  if (kind > 4) fail_on_array(paste0("method = \"", name, "\""))
  power <- if (kind == 4) as_finite_number(p, "p") else 2
  if (power <= 0) fail_argument("p", "above 0", p)
  if (kind == 4 && power %in% 1:2) kind <- 3 - power
  extremes <- unlist(lapply(points, extremes_of))
  has_gaps <- ncol(points[[1]]) == 0 || !all(is.finite(extremes))
  type <- cl_type(points[[1]])
  range <- range_remedy(points[[1]], kind, extremes)
  if (range == "doubles") points <- lapply(points, cast, "double")
  list(
    macros = paste0("DISTANCE=", kind, if (has_gaps) " GAPS", if (range == "scaled") " SCALED"),
    power = as.double(power),
    name = name, has_gaps = has_gaps, x = points[[1]], y = points[[length(points)]], type = type
  )
}

#' Choose how to keep the powers of differences in range, which floats soon leave
#' @param x An array: the points.
#' @param kind A number: `DISTANCE`, as in product.h.
#' @param extremes A numeric vector: the least and greatest coordinates.
#' @return `"none"`, `"doubles"` or `"scaled"`.
#' @noRd
range_remedy <- function(x, kind, extremes) {
  is_at_risk <- kind == 4 || (kind == 1 && !squares_are_safe(max(extremes^2, 0, na.rm = TRUE), x))
  if (cl_type(x) != "float" || !is_at_risk) {
    return("none")
  }
  if (working_real(x) == "float") "scaled" else "doubles"
}
