#' Distances and nearest neighbours on a device
#'
#' Rows are points, as in [dist()], which takes an array too and gives R's own object. Distances
#' come from the differences themselves, so close points far from the origin lose nothing.
#'
#' As in [dist()], a column in which two points have no difference, because of NA, is left out, and
#' the sum is scaled up for it. With no column left the distance is NA.
#'
#' Squares and other powers of `float` differences overflow no sooner than doubles would.
#'
#' `cl_knn()` compares every query with every point, a block at a time, and never holds all the
#' distances. A query that is in `x` finds itself, or its first copy. Ties go to the earlier row,
#' and NA comes last. A large Euclidean search first rules out most points by a matrix product,
#' which changes no neighbour and no distance.
#'
#' @param x A numeric matrix, data frame or [cl_array()]. A vector is one column.
#' @param y,query The same, with as many columns, matched by position. A vector with an element for
#'   each column of `x` is one point. `NULL` stands for `x`.
#' @param method A string: `"euclidean"`, `"manhattan"`, `"maximum"`, `"minkowski"`, `"canberra"`
#'   or `"binary"`. The last takes an infinite value for NA, without R's warning.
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
  result <- apply_primitive(
    distance_primitive, x = metric$x, y = if (!is.null(y)) metric$y, metric = metric$kernel
  )
  result <- cast(result, metric$type)
  # As in as.matrix() of R's distances, a point is at 0 from itself even if it is all NA.
  if (is.null(y) && metric$kernel$has_missing) diag(result) <- 0L
  result
}

#' @rdname cl_dist
#' @export
cl_knn <- function(x, query = NULL, k = 1, method = "euclidean", p = 2) {
  if (missing(x)) fail_missing("x")
  metric <- as_metric(method, p, as_points(x, query, "query"))
  if (nrow(metric$x) == 0) fail("argument", "`x` has no rows to search.")
  found <- apply_primitive(
    nearest_primitive,
    x = metric$x, query = metric$y, k = as_whole_number(k, "k", 1, nrow(metric$x)),
    metric = metric$kernel
  )
  list(index = found$index, distance = cast(found$distance, metric$type))
}

#' Take the cotangent of distances back to one point of each pair
#' @param g,r Arrays: that cotangent, and the distances.
#' @param own,other Flat arrays: the two points, with a row for each pair.
#' @param metric A list: the `kernel` of as_metric().
#' @noRd
pair_cotangent <- function(g, r, own, other, metric) {
  difference <- own - other
  size <- abs(own) + abs(other)
  by_pair <- function(is_counted) {
    reduction_of(cast(is_counted, cl_type(own)), "sum", length(r), TRUE, skips_na = TRUE)
  }
  is_used <- switch(metric$option,
    MAXIMUM = abs(difference) == r, CANBERRA = size > 0,
    if (metric$has_missing) !is.na(difference)
  )
  weight <- ifelse(r == 0, 0L, if (metric$option == "EUCLIDEAN") times(g, 1 / r) else g)
  partial <- switch(metric$option,
    EUCLIDEAN = difference,
    MINKOWSKI = times(sign(difference), (abs(difference) / r)^(metric$power - 1)),
    CANBERRA = (sign(difference) - abs(difference) / size * sign(own)) / size,
    BINARY = filled_like(own, length(own), 0),
    sign(difference)
  )
  if (!is.null(is_used)) {
    # A sum is scaled up for the columns that it leaves out, and equal maxima share.
    whole <- if (metric$option == "MAXIMUM") 1 else length(own) / length(r)
    weight <- times(weight, whole / by_pair(is_used))
    partial <- ifelse(is_used & !is.na(is_used), partial, 0L)
  }
  times(recycled(weight, length(own)), partial)
}

#' Find the distance of each row of one matrix from each row of another
#' @param x,y Matrices of one real type. `y` is `NULL` for `x`.
#' @param metric A list: the `kernel` of as_metric().
#' @noRd
distance_primitive <- list(
  name = "distance",
  result = function(x, y, metric) {
    y <- y %||% x
    shape <- matrix_shape(c(nrow(x), nrow(y)), list(rownames(x), rownames(y)))
    result_spec(prod(shape$dim), shape, type = cl_type(x))
  },
  lower = function(x, y, metric) {
    result <- new_strided(x, c(nrow(x), nrow(y %||% x)))
    if (all(extents_of(result) > 0)) {
      .Call(ffi_linalg_distances, strided_of(x), if (!is.null(y)) strided_of(y), result, metric)
    }
    result$buffer
  },
  derivative = function(g, r, wants, x, y, metric) {
    other <- y %||% x
    extents <- c(nrow(x), nrow(other), ncol(x))
    strides <- list(c(1, 0, nrow(x)), c(0, 1, nrow(other)))
    points <- list(x, other)
    pairs <- Map(view, points, list(extents), strides)
    found <- lapply(1:2, function(k) {
      if (wants(points[[k]])) {
        own <- pair_cotangent(g, r, pairs[[k]], pairs[[3 - k]], metric)
        unviewed(own, length(points[[k]]), extents, strides[[k]])
      }
    })
    if (is.null(y)) list(x = found[[1]] + found[[2]]) else list(x = found[[1]], y = found[[2]])
  }
)

#' Find the distances within a matrix, as an R vector in the order of dist()
#' @param x,metric As for `distance_primitive`. `x` has at least two rows.
#' @noRd
packed_distance_primitive <- list(
  name = "packed_distance",
  is_eager = TRUE,
  result = function(x, metric) NULL,
  lower = function(x, metric) {
    packed <- new_strided(x, c(nrow(x) / 2 * (nrow(x) - 1), 1))
    on.exit(cl_release(packed$buffer))
    .Call(ffi_linalg_distances, strided_of(x), NULL, packed, c(metric, is_packed = TRUE))
    cl_read(packed$buffer)
  },
  derivative = NULL
)

#' Find the `index` and the `distance` of each query's nearest points
#' @param x,query Matrices of one real type: the points, and the queries.
#' @param k Number: the neighbours of each.
#' @param metric A list, as for `distance_primitive`.
#' @noRd
nearest_primitive <- list(
  name = "nearest",
  result = function(x, query, k, metric) {
    shape <- matrix_shape(c(nrow(query), k))
    spec <- function(type) result_spec(prod(shape$dim), shape, type = type)
    list(index = spec("integer"), distance = spec(cl_type(x)))
  },
  lower = function(x, query, k, metric) {
    distances <- new_strided(x, c(nrow(query), k))
    indices <- work_buffer(context_of(x), "int", prod(nrow(query), k))
    screen <- if (suits_screen(x, query, k, metric)) screen_for(x, query, metric$spread)
    .Call(ffi_linalg_nearest, strided_of(x), strided_of(query), distances, indices, metric, screen)
    list(index = indices, distance = distances$buffer)
  },
  derivative = function(g, r, wants, x, query, k, metric) {
    index <- apply_primitive(nearest_primitive, x = x, query = query, k = k, metric = metric)$index
    extents <- c(nrow(query), k, ncol(x))
    columns <- counting(ncol(x), context_of(x), 0, nrow(x))
    positions <- recycled(index, prod(extents)) + view(columns, extents, c(0, 0, 1))
    strides <- c(1, 0, nrow(query))
    found <- gather(x, positions)
    own <- view(query, extents, strides)
    list(
      x = if (wants(x)) scattered(pair_cotangent(g, r, found, own, metric), positions, length(x)),
      query = if (wants(query)) {
        unviewed(pair_cotangent(g, r, own, found, metric), length(query), extents, strides)
      }
    )
  }
)

#' @importFrom stats dist
set_methods("dist", 1, function(x, method = "euclidean", diag = FALSE, upper = FALSE, p = 2) {
  metric <- as_metric(method, p, list(as_real_matrix(x)))
  points <- metric$x
  count <- nrow(points)
  values <- double()
  if (count > 1) {
    values <- apply_primitive(packed_distance_primitive, x = points, metric = metric$kernel)
  }
  # Setting all attributes at once does not copy the values.
  attributes(values) <- list(
    Size = count, Labels = rownames(points), Diag = diag, Upper = upper, method = metric$name,
    p = if (metric$name == "minkowski") p, call = match.call(), class = "dist"
  )
  values
})

#' Bring one or two sets of points to matrices of one real type
#' @param x,other Any R values: the points as the user gave them. `other` may be `NULL`.
#' @param name A string: the argument that `other` was given for.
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

#' Check a metric, and bring the points to the type that it works in
#' @param method,p Any R values, given for these arguments.
#' @param points A list, from as_points().
#' @return A list of the method's full `name`, the points `x` and `y`, the `type` of the result, and
#'   what the `kernel` needs. That says if the data `has_missing`: differences that may be NaN.
#' @noRd
as_metric <- function(method, p, points) {
  names <- c("euclidean", "manhattan", "maximum", "minkowski", "canberra", "binary")
  name <- as_abbreviated_choice(
    if (identical(method, "euclidian")) "euclidean" else method, "method", names
  )
  power <- if (name == "minkowski") as_finite_number(p, "p") else 2
  if (power <= 0) fail_argument("p", "above 0", p)
  kind <- if (name == "minkowski" && power %in% 1:2) c("manhattan", "euclidean")[[power]] else name
  extremes <- unlist(lapply(lapply(points, held_constant), extremes_of))
  type <- cl_type(points[[1]])
  range <- range_remedy(points[[1]], kind, extremes)
  if (range == "doubles") points <- lapply(points, cast, "double")
  kernel <- list(
    option = toupper(kind), power = power, takes_powers = kind == "minkowski",
    has_missing = ncol(points[[1]]) == 0 || !all(is.finite(extremes)),
    is_scaled = range == "scaled",
    spread = if (length(extremes)) diff(range(extremes)) else 0
  )
  # These keep their counts where the others keep those two.
  if (kind %in% c("canberra", "binary")) kernel[c("has_missing", "is_scaled")] <- TRUE
  list(name = name, x = points[[1]], y = points[[length(points)]], type = type, kernel = kernel)
}

#' Choose how to keep the powers of differences in range, which floats soon leave
#' @param x An array: the points.
#' @param kind String: the metric that is worked out.
#' @param extremes Numeric vector: the least and greatest coordinates.
#' @return `"none"`, `"doubles"` or `"scaled"`.
#' @noRd
range_remedy <- function(x, kind, extremes) {
  is_at_risk <- kind == "minkowski" ||
    (kind == "euclidean" && !squares_are_safe(max(extremes^2, 0, na.rm = TRUE), x))
  if (cl_type(x) != "float" || !is_at_risk) {
    return("none")
  }
  if (working_real(x) == "float") "scaled" else "doubles"
}
