# The forms of R's functions for arguments that hold an active array: see transform-lift.R. Where R
# would give an R value, a form gives an array with the same values.

#' Make an array of a value, beside another
#' @param x Any R value that has numbers.
#' @param others A list that has an active array.
#' @noRd
array_beside <- function(x, others) {
  x <- .Call(ffi_device_value_array, x)
  like <- Find(function(one) .Call(ffi_holds_active, one), c(list(x), others))
  if (is_array(x)) x else as_array_like(x, .Call(ffi_device_value_array, like))
}

#' List the elements of an active array, each as an array
#' @param x An array.
#' @noRd
active_elements <- function(x) {
  x <- .Call(ffi_device_value_array, x)
  `names<-`(lapply(seq_along(x), function(k) view(x, 1, 1, offset = k - 1)), names(x))
}

#' Join all the vectors within a list, as unlist() does
#' @param x A list.
#' @param is_named A flag: whether the result has names.
#' @noRd
active_unlist <- function(x, is_named) {
  leaves <- list()
  outline <- function(x) {
    if (is.list(x)) {
      return(lapply(x, outline))
    }
    x <- .Call(ffi_device_value_array, x)
    leaves[length(leaves) + 1] <<- list(x)
    if (is_named) stand_in(x)
  }
  labels <- names(unlist(outline(x)))
  with_shape(joined(leaves), as_shape(names = labels))
}

#' Give the values of an active array, or of all vectors within a list, as a flat array
#' @param x That array or list.
#' @noRd
active_values <- function(x) {
  if (is.list(x)) active_unlist(x, FALSE) else flat(.Call(ffi_device_value_array, x))
}

#' Join vectors, or make a list if any is one, as c() does
#' @param parts A list: the arguments.
#' @param is_recursive,is_named Flags: its `recursive` and `use.names`.
#' @noRd
active_c <- function(parts, is_recursive, is_named) {
  if (is_recursive || !any(vapply(parts, is.list, NA))) {
    return(active_unlist(parts, is_named))
  }
  as_list <- function(x) if (!is.list(x) && .Call(ffi_holds_active, x)) active_elements(x) else x
  do.call(c, c(lapply(parts, as_list), use.names = is_named), quote = TRUE)
}

#' Recycle an array into the shape that a function of R gives to as many values
#' @param fun A function: matrix() or array().
#' @param x An array.
#' @param ... Its further arguments.
#' @noRd
shaped_by <- function(fun, x, ...) {
  model <- in_base_terms(fun(raw(length(x)), ...))
  with_shape(recycled(x, length(model)), shape_of(model))
}

#' Make the form of an assignment
#' @param name String: `"[<-"` or `"[[<-"`.
#' @noRd
assignment_form <- function(name) {
  fun <- get(name, baseenv())
  function(x, ..., value) {
    # do.call() gives the value by its place.
    if (missing(value)) {
      return(by_position(sys.function(), x, subscript_values(...)))
    }
    value <- .Call(ffi_device_value_array, value)
    if (any(is.data.frame(x), is.environment(x), is.list(value))) {
      fun(x, ..., value = value)
    } else if (is.list(x) || (is.null(x) && name == "[[<-")) {
      is_split <- name == "[<-" && .Call(ffi_holds_active, value)
      fun(x %||% list(), ..., value = if (is_split) active_elements(value) else value)
    } else {
      fun(array_beside(x, list(value)), ..., value = value)
    }
  }
}

#' Make the form of a function in the Summary group
#' @param summarise A function of one flat array, and of whether NA is left out.
#' @noRd
summary_form <- function(summarise) {
  force(summarise)
  function(..., na.rm = FALSE) { # nolint: object_name_linter.
    summarise(active_values(if (...length() == 1) ..1 else list(...)), as_option(na.rm, "na.rm"))
  }
}

#' Give the least or greatest value of an array
#' @param x A flat array.
#' @param skips_na A flag: whether NA is left out.
#' @param reducer String: `"min"` or `"max"`.
#' @noRd
active_extreme <- function(x, skips_na, reducer) {
  if (skips_na) x <- ifelse(is.na(x), if (reducer == "min") Inf else -Inf, x)
  reduction_of(x, reducer)
}

#' Give quantiles of an array, without their names
#' @param x An array.
#' @param probs,type As for quantile_places().
#' @param skips_na A flag: whether NA is left out.
#' @noRd
active_quantiles <- function(x, probs, skips_na, type = 7) {
  sorted <- sort(flat(x))
  count <- length(sorted)
  if (count == 0 || (count < length(x) && !as_option(skips_na, "na.rm"))) {
    return(rep(NA_real_, length(probs)))
  }
  place <- quantile_places(probs, count, type)
  at <- function(ranks) sorted[base::pmin(base::pmax(ranks, 1), count)]
  times(1 - place$weight, at(place$rank)) + times(place$weight, at(place$rank + 1))
}

#' Give covariances or correlations, as cov() and cor() do by default
#' @param x,y,use,method Any R values, given for these arguments of cov().
#' @param correlates A flag: whether they are correlations.
#' @noRd
active_moments <- function(x, y, use, method, correlates) {
  use <- as_abbreviated_choice(use, "use", uses)
  if (use == "pairwise.complete.obs" || !startsWith("pearson", method[[1]])) {
    fail_no_derivative("A covariance that is pairwise or of ranks")
  }
  given <- Filter(Negate(is.null), list(x, y))
  sides <- lapply(given, function(side) as_real_matrix(array_beside(side, given)))
  check_observations(sides, use)
  if (use %in% c("complete.obs", "na.or.complete")) sides <- complete_rows(sides, use)
  if (correlates) sides <- lapply(sides, function(x) active_scale(x, TRUE, TRUE))
  result <- column_moments(sides, FALSE)
  labels <- list(colnames(sides[[1]]), colnames(sides[[length(sides)]]))
  with_shape(result, if (any(vapply(given, is.matrix, NA))) matrix_shape(dim(result), labels))
}

#' Centre and scale the columns of a matrix, as scale() does
#' @param x,center,scale Any R values, given for these arguments.
#' @noRd
active_scale <- function(x, center = TRUE, scale = TRUE) {
  x <- as_real_matrix(array_beside(x, list(center, scale)))
  if (is.logical(center)) center <- if (center) colMeans(x, na.rm = TRUE)
  if (!is.null(center)) x <- x - by_column(center, x)
  if (is.logical(scale)) {
    counts <- if (scale) pmax(colSums(cast(!is.na(x), cl_type(x))) - 1, 1)
    scale <- if (scale) sqrt(colSums(x^2, na.rm = TRUE) / counts)
  }
  if (!is.null(scale)) x <- x / by_column(scale, x)
  found <- Filter(Negate(is.null), list(`scaled:center` = center, `scaled:scale` = scale))
  with_shape(x, c(shape_of(x), found))
}

#' Give the full matrix of distances that dist() has packed
#' @param x An array, with the attributes that dist() gives.
#' @noRd
unpacked_distances <- function(x) {
  count <- attr(x, "Size")
  places <- rep(list(counting(count, context_of(x))), 2)
  row <- along_dimension(places, 1)
  column <- along_dimension(places, 2)
  first <- pmin(row, column)
  positions <- ((first - 1L) * (2L * count - first)) %/% 2L + abs(row - column)
  labels <- attr(x, "Labels") %||% as.character(seq_len(count))
  values <- ifelse(row == column, 0L, gather(x, positions))
  with_shape(values, matrix_shape(c(count, count), list(labels, labels)))
}

#' Make the form of a function that takes an array and arguments with no derivative
#' @param form A function whose first argument is that array.
#' @noRd
first_form <- function(form) {
  force(form)
  function(x, ...) form(array_beside(x, list(...)), ...)
}

#' Convert a list or an active array, as as.vector() does
#' @param x That value.
#' @param mode Any R value, given for `mode`.
#' @noRd
active_vector <- function(x, mode = "any") {
  if (is.list(x) || !mode %in% c("any", "numeric", "double", "list")) {
    as.vector(x, mode)
  } else if (mode == "list") {
    active_elements(x)
  } else {
    active_values(x)
  }
}

#' Convert a data frame or an active array, as as.matrix() does
#' @param x That value.
#' @param ... Ignored.
#' @noRd
active_matrix <- function(x, ...) {
  if (is.list(x)) {
    return(do.call(cbind, lapply(x, array_beside, x)))
  }
  x <- array_beside(x, NULL)
  if (is.null(attr(x, "Size"))) as_real_matrix(x) else unpacked_distances(x)
}

#' Make zeros that have the class and attributes of the R value which an active array stands for
#' @param x Any R value. All but such an array stay as they are.
#' @noRd
model_of <- function(x) {
  is_bare <- !is.list(x) && .Call(ffi_holds_active, x) && length(oldClass(x)) == is_array(x)
  if (is_bare) `attributes<-`(double(length(x)), attributes_of(x)) else x
}

class_forms <- sapply(c("class", "inherits", "is", "is.object", "is.vector"), function(name) {
  function(x, ...) get(name, asNamespace("methods"))(model_of(x), ...)
})

# nolint start: object_name_linter.

conversion_forms <- list(
  as.double = function(x, ...) {
    if (is.complex(x)) Re(active_values(x)) else active_values(x)
  },
  as.complex = function(x, ...) cast(active_values(x), pair_types[[cl_type(active_values(x))]]),
  as.integer = first_form(function(x, ...) as.integer(cast(x, "integer"))),
  as.logical = first_form(function(x, ...) as.logical(x != 0)),
  as.array = first_form(function(x, ...) {
    if (is.array(x)) x else shaped_by(array, x, length(x), if (length(names(x))) list(names(x)))
  }),
  cl_collect = identity,
  anyNA = function(x, ...) any(is.na(active_values(x))),
  toeplitz = first_form(function(x) {
    with_shape(x[c(toeplitz(seq_along(x)))], matrix_shape(rep(length(x), 2)))
  }),
  as.list = function(x, ...) if (is.list(x)) as.list(x, ...) else active_elements(x),
  as.vector = active_vector, as.matrix = active_matrix
)

rearranging_forms <- list(
  c = function(..., recursive = FALSE, use.names = TRUE) active_c(list(...), recursive, use.names),
  unlist = function(x, recursive = TRUE, use.names = TRUE) {
    if (is.list(x)) active_c(as.list(x), recursive, use.names) else x
  },
  matrix = function(data, nrow, ncol, byrow = FALSE, dimnames = NULL) {
    extents <- c(if (!missing(nrow)) list(nrow = nrow), if (!missing(ncol)) list(ncol = ncol))
    x <- do.call(shaped_by, c(list(matrix, array_beside(data, NULL), dimnames = dimnames), extents))
    if (byrow) view(x, dim(x), c(dim(x)[[2]], 1), shape_of(x)) else x
  },
  array = function(data, ...) {
    if (is.list(data)) array(data, ...) else shaped_by(array, array_beside(data, NULL), ...)
  },
  `[[` = function(x, ...) {
    if (is.list(x)) x[[...]] else view(active_values(x), 1, 1, offset = single_position(x, ...) - 1)
  },
  `[<-` = assignment_form("[<-"), `[[<-` = assignment_form("[[<-"),
  relist = function(flesh, skeleton = attr(flesh, "skeleton")) {
    places <- utils::relist(seq_along(flesh), skeleton)
    part <- function(i) with_shape(flat(flesh)[as.vector(i)], shape_of(i))
    with_leaves(places, lapply(leaves_of(places, "skeleton"), part))
  },
  embed = first_form(function(x, dimension = 1) {
    places <- embed(`dim<-`(seq_along(x), dim(x)), dimension)
    with_shape(x[c(places)], shape_of(places))
  }),
  `diag<-` = function(x, value) `diag<-`(array_beside(x, list(value)), value = value),
  rapply = function(...) fail_no_derivative("`rapply()`")
)

summary_forms <- list(
  sum = summary_form(function(x, skips_na) reduction_of(x, "sum", skips_na = skips_na)),
  prod = summary_form(function(x, skips_na) {
    view(cumprod(if (skips_na) ifelse(is.na(x), 1L, x) else x), 1, 1, offset = length(x) - 1)
  }),
  min = summary_form(function(x, skips_na) active_extreme(x, skips_na, "min")),
  max = summary_form(function(x, skips_na) active_extreme(x, skips_na, "max")),
  range = summary_form(function(x, skips_na) {
    c(active_extreme(x, skips_na, "min"), active_extreme(x, skips_na, "max"))
  }),
  mean = first_form(function(x, trim = 0, na.rm = FALSE, ...) {
    if (trim > 0 && (na.rm || !any(is.na(x)))) {
      x <- sort(flat(x))
      n_cut <- min(floor(length(x) * trim), (length(x) - 1) %/% 2)
      x <- view(x, length(x) - 2 * n_cut, 1, offset = n_cut)
    }
    reduction_of(x, "mean", skips_na = as_option(na.rm, "na.rm"))
  }),
  weighted.mean = function(x, w = 1, ..., na.rm = FALSE) {
    x <- flat(array_beside(x, list(w)))
    w <- recycled(array_beside(w, list(x)), length(x))
    if (na.rm) w <- ifelse(is.na(x), 0L, w)
    reduction_of(times(x, w), "sum") / reduction_of(w, "sum")
  },
  median = first_form(function(x, na.rm = FALSE, ...) active_quantiles(x, 0.5, na.rm)),
  quantile = first_form(function(x, probs = seq(0, 1, 0.25), na.rm = FALSE, type = 7, ...) {
    labels <- names(in_base_terms(quantile(0, probs, type = type, ...)))
    `names<-`(active_quantiles(x, probs, na.rm, type), labels)
  }),
  var = function(x, y = NULL, na.rm = FALSE, use = if (na.rm) "na.or.complete" else "everything") {
    active_moments(x, y, use, "pearson", FALSE)
  },
  cov = function(x, y = NULL, use = "everything", method = "pearson") {
    active_moments(x, y, use, method, FALSE)
  },
  cor = function(x, y = NULL, use = "everything", method = "pearson") {
    active_moments(x, y, use, method, TRUE)
  },
  scale = active_scale,
  proportions = first_form(function(x, margin = NULL) {
    if (is.null(margin)) x / reduction_of(x, "sum") else proportions(x, margin)
  })
)

algebra_forms <- list(
  determinant = first_form(function(x, logarithm = TRUE, ...) {
    order_of_square(x, "x")
    found <- apply_primitive(log_determinant_primitive, x = x)
    modulus <- if (logarithm) found$modulus else exp(found$modulus)
    modulus <- with_shape(modulus, list(logarithm = logarithm))
    structure(list(modulus = modulus, sign = found$sign), class = "det")
  }),
  norm = first_form(function(x, type = "O") {
    switch(toupper(substr(type[[1]], 1, 1)),
      E = , `F` = sqrt(reduction_of(x^2, "sum")), M = reduction_of(abs(x), "max"),
      `1` = , O = reduction_of(colSums(abs(x)), "max"), I = reduction_of(rowSums(abs(x)), "max"),
      view(singular_parts(as_real_matrix(x), 0, 0)$d, 1, 1)
    )
  }),
  dist = first_form(function(x, method = "euclidean", diag = FALSE, upper = FALSE, p = 2) {
    all <- cl_dist(x, method = method, p = p)
    packed <- compress(all, compare_row_to_column(`>`, dim(all), context_of(all)))
    with_shape(packed, Filter(length, list(Size = nrow(all), Labels = rownames(x))))
  })
)

# nolint end

lifted_forms <- c(class_forms, conversion_forms, rearranging_forms, summary_forms, algebra_forms)
lifted_forms[c("as.numeric", "prop.table")] <- lifted_forms[c("as.double", "proportions")]
