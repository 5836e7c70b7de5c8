# R's summaries of each of some segments, which stats-segments.R describes.
#
# Each takes the segments and R's further arguments. It gives an array with a value for each
# segment, or a list of such arrays for several values, or a list with `all`: as many values as the
# segments have, side by side, and `names`: a function that gives their names from those before. It
# gives `NULL` where the result would have no fixed shape.

# nolint start: object_name_linter.

#' Count the values of each segment that a summary uses
#' @param segments Segments.
#' @param skips_na A flag: whether NA is left out.
#' @noRd
n_used <- function(segments, skips_na) {
  if (!skips_na) {
    return(segments$sizes)
  }
  cast(segments$reduce(!is.na(segments$x), "sum", FALSE), "integer")
}

#' Make the summary that gives each segment's least or greatest value
#' @param reducer String: `"min"` or `"max"`.
#' @noRd
extreme_summary <- function(reducer) {
  function(segments, na.rm = FALSE) {
    x <- segments$x
    sign <- if (reducer == "max") -1L else 1L
    if (is_integral(x)) x <- cast(x, "integer")
    if (!na.rm) {
      return(segments$reduce(x, reducer, FALSE))
    }
    # With nothing left, R gives an infinite value, which is no integer.
    if (is_integral(x) && any(n_used(segments, TRUE) == 0L & segments$sizes > 0L)) x <- x / 1L
    end <- sign * if (is_integral(x)) .Machine$integer.max else Inf
    segments$reduce(ifelse(is.na(x), end, x), reducer, FALSE)
  }
}

#' Make the summary that gives the first place of each line's least or greatest value
#' @param reducer String: `"min"` or `"max"`.
#' @noRd
place_summary <- function(reducer) {
  function(segments) {
    if (is.null(segments$places)) {
      return(NULL)
    }
    segments$x <- cl_compute(segments$x)
    is_extreme <- segments$x == segments$spread(extreme_summary(reducer)(segments, TRUE))
    none <- .Machine$integer.max
    places <- ifelse(is_extreme & !is.na(is_extreme), segments$places(), none)
    places <- cl_compute(segments$reduce(places, "min", FALSE))
    # R gives no number for a line that is all NA.
    if (all(places < none)) places
  }
}

#' Make the summary that tells whether any, or all, of each segment's values are true
#' @param decisive A flag: the value of which one is enough to decide.
#' @noRd
logical_summary <- function(decisive) {
  function(segments, na.rm = FALSE) {
    x <- segments$x != 0L
    # R warns of numbers that are no integers.
    if (is_integral(segments$x)) {
      levels <- ifelse(is.na(x), if (na.rm) 0L else 1L, 2L * (x == decisive))
      strongest <- segments$reduce(levels, "max", FALSE)
      ifelse(strongest == 1L, NA, (strongest == 2L) == decisive)
    }
  }
}

#' Give sums of integers R's type, which is double if one is too large for an integer
#' @param sums An array of reals.
#' @return An array, or `NULL` if they are floats that may not be exact.
#' @noRd
whole_sums <- function(sums) {
  is_double <- cl_type(sums) == "double"
  if (!any(abs(sums) >= if (is_double) 2^31 else 2^24, na.rm = TRUE)) {
    cast(sums, "integer")
  } else if (is_double) {
    sums
  }
}

#' Give each segment's variance
#' @param segments Segments.
#' @param na.rm A flag: whether NA is left out.
#' @noRd
segment_variances <- function(segments, na.rm = FALSE) {
  x <- segments$x / 1L
  squares <- (x - segments$spread(segments$reduce(x, "mean", na.rm)))^2
  if (na.rm) squares <- ifelse(is.na(x), 0L, squares)
  counts <- n_used(segments, na.rm)
  segments$reduce(squares, "sum", FALSE) / ifelse(counts < 2L, NA, counts - 1L)
}

#' Give each segment's median
#' @param segments Segments.
#' @param na.rm A flag: whether NA is left out.
#' @noRd
segment_medians <- function(segments, na.rm = FALSE) {
  counts <- n_used(segments, na.rm)
  sorted <- segments$sort(segments$x)
  at <- function(ranks) gather(sorted, segments$starts() + ranks)
  middle <- at((counts + 1L) %/% 2L)
  # As in R, the middle one of an odd number of integers is an integer.
  if (!is_integral(middle) || any(counts %% 2L == 0L & counts > 0L)) {
    other <- at(counts %/% 2L + 1L)
    middle <- ifelse(middle == other, middle / 1L, middle / 2L + other / 2L)
  }
  ifelse(is.na(at(counts)) | counts == 0L, NA, middle)
}

#' Sort each segment, and give a list with an array for each probability
#' @param segments Segments.
#' @param counts An integer array: the values of each that are not NA.
#' @param probs,type As for quantile_places().
#' @noRd
selected_quantiles <- function(segments, counts, probs, type) {
  sorted <- segments$sort(segments$x)
  # R works out the ranks for each count that occurs, since rounding decides some of them.
  distinct <- distinct_codes(cl_compute(counts))
  each <- function(values, type) {
    gather(cl_array(values, type, context_of(sorted)), distinct$codes)
  }
  at <- function(ranks) {
    ranks <- each(base::pmin(base::pmax(ranks, 1), distinct$values), "integer")
    ifelse(ranks == 0L, NA, gather(sorted, segments$starts() + ranks))
  }
  lapply(probs, function(p) {
    place <- quantile_places(p, distinct$values, type)
    low <- at(place$rank + (place$weight == 1))
    high <- at(place$rank + (place$weight > 0))
    # Only the default definition makes doubles of integers that it need not mix.
    if (type != 7 && is_integral(low) && !any(low != high, na.rm = TRUE)) {
      return(low)
    }
    low <- low / 1L
    weight <- each(place$weight, cl_type(low))
    ifelse(low == high, low, (1 - weight) * low + weight * high)
  })
}

#' Give each segment's quantiles
#' @param segments Segments.
#' @param probs,na.rm,names,type,digits As for quantile().
#' @noRd
segment_quantiles <- function(segments, probs = seq(0, 1, 0.25), na.rm = FALSE, names = TRUE,
                              type = 7, digits = 7) {
  type <- as_whole_number(type, "type", 1, 9)
  probs <- cl_collect(probs)
  labels <- names(in_base_terms(quantile(0, probs, names = names, type = type, digits = digits)))
  if (length(probs) == 0 || anyNA(probs) || (type != 7 && cl_type(segments$x) == "logical")) {
    return(NULL)
  }
  counts <- n_used(segments, TRUE)
  if (!na.rm && any(counts < segments$sizes)) {
    fail("argument", "`x` has NA or NaN. Give `na.rm = TRUE` to leave them out.")
  }
  probs <- base::pmin(base::pmax(probs, 0), 1)
  structure(selected_quantiles(segments, counts, probs, type), names = labels)
}

#' Give the names that all lines have once they are sorted, or `NULL` if those differ
#' @param segments Segments of lines with no NA.
#' @param labels Character vector: the names that they have now.
#' @param decreasing A flag, as for sort().
#' @noRd
sorted_names <- function(segments, labels, decreasing) {
  lines <- with_shape(segments$in_order(), as_shape(c(segments$sizes, segments$count)))
  if (decreasing) lines <- -lines
  order <- base::order(as.vector(lines[, 1]))
  before <- lines[order[-length(order)], , drop = FALSE]
  after <- lines[order[-1], , drop = FALSE]
  if (length(order) == 1 || all(before < after | before == after & diff(order) > 0)) labels[order]
}

#' Make the summary that applies a cumulative function to each segment
#' @param name String: the function.
#' @noRd
cumulative_summary <- function(name) {
  function(segments) list(all = segments$scan(name), names = identity)
}

segment_summaries <- c(
  sapply(names(scan_options), cumulative_summary),
  list(
    min = extreme_summary("min"), max = extreme_summary("max"), any = logical_summary(TRUE),
    all = logical_summary(FALSE), var = segment_variances, median = segment_medians,
    quantile = segment_quantiles, which.min = place_summary("min"),
    which.max = place_summary("max"),
    length = function(segments) {
      recycled(as_array_like(segments$sizes, segments$x), segments$count)
    },
    sum = function(segments, na.rm = FALSE) {
      sums <- segments$reduce(segments$x, "sum", na.rm)
      if (is_integral(segments$x)) whole_sums(cl_compute(sums)) else sums
    },
    mean = function(segments, na.rm = FALSE) segments$reduce(segments$x, "mean", na.rm),
    sd = function(segments, na.rm = FALSE) sqrt(segment_variances(segments, na.rm)),
    range = function(segments, na.rm = FALSE) {
      lapply(c("min", "max"), function(name) extreme_summary(name)(segments, na.rm))
    },
    IQR = function(segments, na.rm = FALSE, type = 7) {
      segments$x <- segments$x / 1L
      quartiles <- segment_quantiles(segments, c(0.25, 0.75), na.rm, type = type)
      quartiles[[2]] - quartiles[[1]]
    },
    mad = function(segments, constant = 1.4826, na.rm = FALSE) {
      x <- segments$x
      centres <- cl_compute(segment_medians(segments, na.rm))
      segments$x <- abs(x - segments$spread(centres / 1L))
      # An infinite value is no missing one, even if it is the centre.
      is_spoilt <- segments$reduce(is.na(segments$x) & !is.na(x), "sum", FALSE) > 0L
      ifelse(
        is_spoilt, NA, as_finite_number(constant, "constant") * segment_medians(segments, na.rm)
      )
    },
    sort = function(segments, decreasing = FALSE) {
      x <- segments$x
      if (!anyNA(x)) {
        sorted <- if (decreasing) cast(-segments$sort(-x), cl_type(x)) else segments$sort(x)
        list(all = sorted, names = function(labels) sorted_names(segments, labels, decreasing))
      }
    },
    rank = function(segments) {
      if (!is.null(segments$places) && !anyNA(segments$x)) {
        lines <- with_shape(segments$in_order() / 1L, as_shape(c(segments$sizes, segments$count)))
        list(all = flat(column_ranks(cl_compute(lines))), names = identity)
      }
    }
  )
)

# nolint end

#' Tell whether a function is R's own of some name, or a mask or generic for that
#' @param fun Any R value.
#' @param name String: a function of base or stats.
#' @noRd
is_function_named <- function(fun, name) {
  fun <- attr(fun, "ropencl_original") %||% fun
  identical(fun, original_of(name)) || (isS4(fun) && identical(c(attr(fun, "generic")), name))
}

#' Find the summary that does to segments what a function does to each
#' @param fun A function.
#' @param further A list: its further arguments.
#' @return A function of the segments, or `NULL` if there is none that takes those arguments.
#' @noRd
summary_for <- function(fun, further) {
  name <- Find(function(name) is_function_named(fun, name), names(segment_summaries))
  summary <- if (!is.null(name)) segment_summaries[[name]]
  given <- names(further) %||% character(length(further))
  # Only these have their arguments in the same order as R's.
  if (isTRUE(name %in% c("IQR", "median", "quantile", "sd", "sort"))) {
    given[given == ""] <- setdiff(names(formals(summary))[-1], given)[seq_len(sum(given == ""))]
  }
  names(further) <- given
  is_flag <- given %in% c("na.rm", "decreasing")
  is_taken <- !is.null(summary) && all(given %in% names(formals(summary))[-1]) &&
    !anyDuplicated(given) && all(vapply(further[is_flag], function(x) isTRUE(x) || isFALSE(x), NA))
  if (is_taken) function(segments) do.call(summary, c(list(segments), further))
}
