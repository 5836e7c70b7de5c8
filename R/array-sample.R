#' Sample on a device
#'
#' As [sample()], with random numbers as in [cl_runif()]. The population may have up to 2^31 - 1
#' elements.
#'
#' @param x An array or a numeric or logical vector; or one number, for `1:x`.
#' @param size A whole number of elements to draw. The default is as many as there are.
#' @param replace A flag: whether an element may be drawn again.
#' @param prob A numeric vector or array of weights, one for each element, or `NULL` for equal ones.
#' @param type A string, as for [cl_array()]. `NULL` keeps the type of `x`.
#' @param context A context, or a device for its context. The default is that of `x` or `prob`, if
#'   either is an array.
#' @return An array.
#' @examplesIf cl_available()
#' cl_sample(10)
#' x <- cl_array(precip)
#' mean(cl_sample(x, replace = TRUE))
#' @export
cl_sample <- function(x, size, replace = FALSE, prob = NULL, type = NULL, context = cl_current()) {
  if (missing(x)) fail_missing("x")
  like <- leading_array(list(x, prob))
  context <- if (missing(context) && !is.null(like)) context_of(like) else as_context(context)
  if (!is_array(x)) x <- as_values(x, "`x`")
  is_count <- length(x) == 1 && is.numeric(x) && isTRUE(is.finite(x[[1]]) && x[[1]] >= 1)
  count <- as_whole_number(if (is_count) trunc(x[[1]]) else length(x), "x", 0, .Machine$integer.max)
  size <- if (missing(size)) count else trunc(as_finite_number(size, "size"))
  positions <- sample_positions(count, size, as_option(replace, "replace"), prob, context)
  if (!is_count) {
    x <- cl_array(x, context = context)
    labels <- labels_at(names(x), list(values = positions))
    positions <- with_shape(gather(x, positions), as_shape(names = labels))
  }
  cl_array(positions, type)
}

#' Draw the positions of a sample
#' @param count,size Numbers: the elements of the population, and of the sample.
#' @param replace A flag: whether a position may be drawn again.
#' @param prob Any R value, given for `prob`.
#' @param context A context: where they are made.
#' @noRd
sample_positions <- function(count, size, replace, prob, context) {
  if (count == 0 && size > 0) fail("argument", "`x` is empty, so there is nothing to draw.")
  size <- as_whole_number(size, "size", 0, if (replace) 2^52 else count)
  if (!is.null(prob)) {
    weights <- checked_weights(prob, count, if (replace) 1 else size, context)
    return(weighted_positions(weights, size, replace))
  }
  if (replace) {
    return(random_integers(size, context, count))
  }
  if (size > count / 4) {
    keys <- list(random_integers(count, context), random_integers(count, context))
    return(view(ordering_of(keys), size, 1))
  }
  # Draws with their repeats left out are a sample without replacement.
  drawn <- counting(0, context)
  while (length(drawn) < size) {
    drawn <- unique(c(drawn, random_integers(ceiling(1.25 * size) + 16, context, count)))
  }
  view(drawn, size, 1)
}

#' Check a sample's weights, and scale them so that the greatest is 1
#' @param prob Any R value, given for `prob`.
#' @param count,needed Numbers: the elements, and how many must have a weight above 0.
#' @param context A context: where they go.
#' @noRd
checked_weights <- function(prob, count, needed, context) {
  if (length(prob) != count) {
    fail("argument", "`prob` must have a weight for each of ", count, " elements.")
  }
  if (!is_array(prob)) prob <- as_values(prob, "`prob`")
  type <- real_for(if (is_array(prob)) cl_type(prob) else "double", context)
  weights <- flat(cl_array(prob, type, context))
  if (!all(is.finite(weights) & weights >= 0) || sum(weights > 0) < max(needed, 1)) {
    fail(
      "argument", "`prob` must be finite and not negative, with at least ", max(needed, 1),
      " above 0."
    )
  }
  weights / max(weights)
}

#' Draw positions, each with a chance in proportion to its weight
#' @param weights An array of reals, from checked_weights().
#' @param size A number of draws.
#' @param replace A flag: whether a position may be drawn again.
#' @noRd
weighted_positions <- function(weights, size, replace) {
  context <- context_of(weights)
  in_floats <- cl_type(weights) == "float"
  if (replace && in_floats) {
    return(picked_in_floats(weights, size))
  }
  if (replace) {
    # Rounding must not give an element of no weight a share of its own.
    ends <- cummax(ifelse(weights > 0, cumsum(weights), 0))
    return(count_below(cl_runif(size, context = context) * max(ends), ends) + 1L)
  }
  # The first to arrive, where each waits an exponential time at its own rate.
  count <- length(weights)
  keys <- if (in_floats) {
    key <- key_operands()
    times <- generate("exponential.float", key, count, context)
    # Floats tie, and ties would go to the earlier position.
    list(log(times) - log(weights), generate("draw_below", c(key, 2^30), count, context))
  } else {
    list(log(cl_rexp(count, context = context)) - log(weights))
  }
  view(ordering_of(keys), size, 1)
}

#' Draw weighted positions with replacement, from running totals that are pairs of floats
#' @param weights An array of floats, from checked_weights().
#' @param size A number of draws.
#' @noRd
picked_in_floats <- function(weights, size) {
  candidates <- which(weights > 0)
  weights <- cl_compute(gather(weights, candidates))
  ends <- cumsum(weights)
  places <- counting(length(ends), context_of(ends))
  before <- ifelse(places == 1L, 0, gather(ends, places - 1L))
  step <- ends - before
  rests <- cumsum((weights - step) - ((ends - step) - before))
  operands <- c(key_operands(), list(ends, rests))
  gather(candidates, generate("pick.float", operands, size, context_of(ends)))
}
