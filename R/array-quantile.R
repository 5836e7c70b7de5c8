# Medians, quantiles and summaries, by selection.

# Up to this many elements are simply sorted.
few_to_sort <- 2^18
# Steps of the golden ratio fall in with no period that the data may have.
sample_fractions <- (seq_len(2^13) * 0.6180339887498949) %% 1

#' Select the elements of some ranks, as an R vector
#'
#' A sample suggests a bracket around each rank. One pass counts what falls in and between the
#' brackets, and only the classes that then hold a rank are kept. A poor sample costs only time.
#' @param x An array, whose NA and NaN are left out.
#' @param ranks A numeric vector, within `count`.
#' @param count A number: of the elements that are not NA.
#' @param narrows A flag: whether to go by brackets, or to sort.
#' @noRd
order_statistics <- function(x, ranks, count, narrows = length(x) > few_to_sort) {
  wanted <- sort.int(unique(ranks), method = "quick")
  splitters <- if (narrows) splitters_for(x, wanted / count)
  if (length(splitters) == 0) {
    sorted <- apply_primitive(sort_primitive, x = x, decreasing = FALSE, na_first = FALSE)$values
    return(as.vector(gather(sorted, cl_array(ranks, "integer", context_of(x)))))
  }
  # Odd classes lie between splitters, and each even one is equal to one.
  table <- cl_array(splitters, cl_type(x), context_of(x))
  below <- count_below(x, table)
  classes <- below + below + 1L + (gather(table, below + 1L) == x)
  sizes <- as.double(as.vector(tally(classes, 2 * length(splitters) + 1)))
  class <- findInterval(wanted - 1, cumsum(sizes)) + 1
  values <- splitters[ceiling(class / 2)]
  is_between <- class %% 2 == 1
  if (any(is_between)) {
    is_kept <- seq_along(sizes) %in% class[is_between]
    kept <- compress(x, if (sum(is_kept) <= 5) {
      Reduce(`|`, lapply(which(is_kept), is_in_class, x, splitters))
    } else {
      gather(cl_array(is_kept, context = context_of(x)), classes) & !is.na(x)
    })
    inner <- (wanted - cumsum(sizes * !is_kept)[class])[is_between]
    narrows <- length(kept) > 2^25 && length(kept) < length(x) / 2
    values[is_between] <- order_statistics(kept, inner, length(kept), narrows)
  }
  values[base::match(ranks, wanted)]
}

#' Mark the elements that lie between two splitters
#'
#' For a few classes, this is quicker than searching the splitters.
#' @param class An odd number: the class, as in order_statistics().
#' @param x An array: the values.
#' @param splitters A sorted R vector: the ends of the brackets.
#' @noRd
is_in_class <- function(class, x, splitters) {
  above <- (class + 1) / 2
  if (above == 1) {
    x < splitters[[1]]
  } else if (above > length(splitters)) {
    x > splitters[[above - 1]]
  } else {
    x > splitters[[above - 1]] & x < splitters[[above]]
  }
}

#' Choose the ends of brackets around some ranks, from a sample
#' @param x An array: the values to sample.
#' @param fractions A sorted numeric vector: how far along the sorted array each rank is.
#' @return A sorted R vector of distinct elements, or `NULL` if brackets would hold too much.
#' @noRd
splitters_for <- function(x, fractions) {
  context <- context_of(x)
  places <- as.vector(sample_fractions * length(x) + 1, position_type(length(x), context))
  sample <- as.vector(gather(x, cl_array(places, context = context)))
  if (anyNA(sample)) sample <- sample[!is.na(sample)]
  count <- length(sample)

  margin <- 3.3 * sqrt(count * fractions * (1 - fractions)) + 2
  low <- base::pmax(floor(fractions * count - margin), 1)
  high <- cummax(base::pmin(ceiling(fractions * count + margin), count))
  is_new <- c(TRUE, low[-1] > high[-length(high)])
  ends <- cbind(low[is_new], high[c(is_new[-1], TRUE)])
  if (count > 0 && sum(ends[, 2] - ends[, 1]) < count / 2) {
    unique(sort.int(sample, partial = unique(c(ends)))[c(t(ends))])
  }
}

#' Count the elements that are neither NA nor NaN
#' @param x An array: the values.
#' @noRd
count_present <- function(x) {
  totals(x, TRUE)$count
}

# nolint start: object_name_linter.

#' @importFrom stats median quantile
#' @export
median.cl_array <- function(x, na.rm = FALSE, ...) {
  if (length(x) == 0) {
    return(median(cl_collect(x)))
  }
  count <- count_present(x)
  if (count == 0 || (count < length(x) && !as_option(na.rm, "na.rm"))) {
    return(missing_like(x))
  }
  middle <- order_statistics(flat(x), unique(c(floor((count + 1) / 2), count %/% 2 + 1)), count)
  if (length(middle) == 1) middle else mean(middle)
}

#' @export
quantile.cl_array <- function(x, probs = seq(0, 1, 0.25), na.rm = FALSE, names = TRUE, type = 7,
                              digits = 7, ...) {
  type <- as_whole_number(type, "type", 1, 9)
  probs <- as.vector(as_values(probs, "`probs`"))
  count <- count_present(x)
  if (count < length(x) && !as_option(na.rm, "na.rm")) {
    fail("argument", "`x` has NA or NaN. Give `na.rm = TRUE` to leave them out.")
  }
  # This checks the other arguments, and has R's names.
  result <- in_base_terms(quantile(
    missing_like(x)[0], probs, names = names, type = type, digits = digits
  ))
  known <- !is.na(probs)
  if (count == 0 || !any(known)) {
    return(result)
  }
  place <- quantile_places(base::pmin(base::pmax(probs[known], 0), 1), count, type)
  ranks <- base::pmin(base::pmax(c(place$rank, place$rank + (place$weight > 0)), 1), count)
  ends <- matrix(order_statistics(flat(x), ranks, count), ncol = 2)
  values <- base::ifelse(place$weight == 1, ends[, 2], ends[, 1])
  mixes <- place$weight > 0 & place$weight < 1 & ends[, 1] != ends[, 2]
  if (any(mixes) || type == 7) {
    values[mixes] <- ((1 - place$weight) * ends[, 1] + place$weight * ends[, 2])[mixes]
  }
  structure(values[base::match(seq_along(probs), which(known))], names = names(result))
}

set_methods("IQR", 1, function(x, na.rm = FALSE, type = 7) {
  diff(as.double(quantile(flat(x), c(0.25, 0.75), na.rm, names = FALSE, type = type)))
})

#' @export
summary.cl_array <- function(object, ..., digits, quantile.type = 7) {
  check_classless(object)
  if (is.complex(object)) fail_complex()
  if (length(object) == 0) {
    return(summary(cl_collect(object), ..., quantile.type = quantile.type))
  }
  if (is.matrix(object)) {
    columns <- lapply(seq_len(ncol(object)), function(k) object[, k])
    names(columns) <- colnames(object) %||% paste0("V", seq_along(columns))
    frame <- structure(columns, class = "data.frame", row.names = .set_row_names(nrow(object)))
    summarise <- function(...) summary(frame, ..., quantile.type = quantile.type)
    return(if (missing(digits)) summarise(...) else summarise(..., digits = digits))
  }
  n_missing <- sum(is.na(object))
  if (!is.numeric(object)) {
    counts <- c(sum(!object, na.rm = TRUE), sum(object, na.rm = TRUE), n_missing)
    result <- summary(c(FALSE, TRUE, NA)[counts > 0])
    return(replace(result, -1, as.character(counts[counts > 0])))
  }
  quartiles <- quantile(object, na.rm = TRUE, names = FALSE, type = quantile.type)
  values <- append(quartiles, mean(object, na.rm = TRUE), 3)
  result <- summary(c(0, if (n_missing > 0) NA))
  if (!missing(digits)) values <- signif(values, digits)
  result[] <- c(values, if (n_missing > 0) n_missing)
  result
}

# nolint end

#' Locate quantiles by Hyndman and Fan's nine definitions, with R's allowance for rounding
#' @param probs Numeric vector: the probabilities, from 0 to 1.
#' @param count,type Numbers: the observations, and the definition.
#' @return A list of the `rank` below each quantile, and the `weight` of the one above.
#' @noRd
quantile_places <- function(probs, count, type) {
  if (type <= 3) {
    place <- count * probs - (type == 3) / 2
    rank <- floor(place)
    is_past <- place > rank
    weight <- switch(type, is_past, (is_past + 1) / 2, is_past | rank %% 2 == 1)
    return(list(rank = rank, weight = as.double(weight)))
  }
  a <- c(0, 0.5, 0, 1, 1 / 3, 3 / 8)[[type - 3]]
  place <- a + probs * (count + 1 - a - if (type == 4) 1 else a)
  fuzz <- if (type == 7) 0 else 4 * .Machine$double.eps
  rank <- floor(place + fuzz)
  list(rank = rank, weight = (place - rank) * (abs(place - rank) >= fuzz))
}

#' Average an array without its extremes, as mean() does with `trim`
#' @param x An array: the observations.
#' @param trim A number above 0: the share to leave out at each end.
#' @param skips_na A flag: whether to leave out NA and NaN.
#' @noRd
trimmed_mean <- function(x, trim, skips_na) {
  count <- count_present(x)
  if (count == 0 || (count < length(x) && !skips_na)) {
    return(if (count < length(x) && !skips_na) NA_real_ else NaN)
  }
  if (trim >= 0.5) {
    return(median(x, na.rm = TRUE))
  }
  cut <- floor(count * trim)
  mean(sort(flat(x))[(cut + 1):(count - cut)])
}
