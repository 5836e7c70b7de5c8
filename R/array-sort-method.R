# The primitives that sort, and the method that each length and kind of data gets.

# Up to this length, launches would be most of a radix sort's time.
max_merge_sorted <- 2^17

# Fewer doubles than this are sorted before a look at them would have paid.
min_cell_sorted <- 2^22

#' Sort an array's values, and count those that are NA or NaN
#' @param x An array that is not empty.
#' @param decreasing,na_first Flags: the direction, and whether NA and NaN come before the rest.
#' @return A list of the array of `values`, and the number `n_missing`.
#' @noRd
sort_primitive <- list(
  name = "sort",
  is_eager = TRUE,
  result = function(x, decreasing, na_first) {
    check_countable(x)
    list(values = result_spec(length(x), type = cl_type(x)))
  },
  lower = function(x, decreasing, na_first) sort_values(x, decreasing, na_first, ordering = FALSE),
  derivative = "array-adjoint.R"
)

#' Find the positions that sort an array
#' @param x,decreasing,na_first As for `sort_primitive`.
#' @noRd
order_primitive <- list(
  name = "order",
  result = function(x, decreasing, na_first) {
    check_countable(x)
    result_spec(length(x), type = "integer")
  },
  lower = function(x, decreasing, na_first) {
    sort_values(x, decreasing, na_first, ordering = TRUE)$values
  },
  derivative = NULL
)

#' Sort an array, in the way that suits its length
#' @param x,decreasing,na_first,ordering As for radix_sort().
#' @return As for radix_sort().
#' @noRd
sort_values <- function(x, decreasing, na_first, ordering) {
  if (.Call(ffi_array_length, x) <= max_merge_sorted) {
    .Call(ffi_merge_sort, x, decreasing, na_first, ordering)
  } else {
    radix_sort(x, decreasing, na_first, ordering)
  }
}

#' Sort a long array
#' @param x,decreasing,na_first As for `sort_primitive`.
#' @param ordering A flag: whether to give the positions, or the values.
#' @return A list of the buffer of those `values`, and of `n_missing`.
#' @noRd
radix_sort <- function(x, decreasing, na_first, ordering) {
  sort <- new_sort(x, decreasing, na_first, ordering)
  on.exit(lapply(sort$made, cl_release))
  # Past the sign and exponent, so many digits tell most doubles apart. sort_ties() does the rest.
  n_leading <- ceiling((log2(length(x)) + 12) / 8)
  n_missing <- sort_by_cells(sort, n_leading - 1) %||% sort_by_keys(sort, n_leading)
  values <- if (ordering) sort$positions else sort$keys
  sort$made <- sort$made[!among(sort$made, list(values))]
  list(values = values, n_missing = n_missing)
}

#' Finish a sort by the digits of its keys
#' @param sort An environment, from new_sort().
#' @param n_leading Number: the digits to try first, from the highest that differs.
#' @return The number of missing values.
#' @noRd
sort_by_keys <- function(sort, n_leading) {
  found <- survey_keys(sort, if (sort$type == "double") 64 - 8 * n_leading else 0)
  leading <- utils::tail(found$shifts, n_leading)
  tries_leading <- length(found$shifts) >= n_leading + 2
  if (tries_leading) sort_by_digits(sort, leading, finishes = FALSE)
  if (!tries_leading || !sort_ties(sort, leading[[1]])) {
    sort_by_digits(sort, found$shifts, finishes = TRUE)
  }
  found$n_missing
}

#' Choose how many digits number the cells of sort_by_cells()
#'
#' A sample tells how many leave few enough values in a cell for sort_ties().
#' @param x An array of doubles.
#' @param max_digits Number: the most that are worth it.
#' @return A list of `n_digits`, the `density` of cells and what summary_of() says of the extremes,
#'   or `NULL` if it would take more digits.
#' @noRd
cells_for <- function(x, max_digits) {
  sample <- as.vector(view(x, 1024, (length(x) %/% 1024 - 1) %/% 2 * 2 + 1))
  sample <- sort.int(sample, method = "quick")
  peak <- if (length(sample) > 512) 64 * length(x) / 1024 / min(diff(sample, 64)) else Inf
  digits_for <- function(width) max(ceiling(log2(peak * width / 64) / 8), 1)
  if (!isTRUE(digits_for(diff(range(sample, sample[1]))) <= max_digits)) {
    return(NULL)
  }
  ends <- summary_of(x, "extremes", is_first = FALSE)
  n_digits <- digits_for(ends$max - ends$min)
  density <- (256^n_digits - 4) / (ends$max - ends$min)
  if (isTRUE(n_digits <= min(max_digits, 4) && is.finite(density))) {
    c(list(n_digits = n_digits, density = density), ends)
  }
}

#' Try to finish a sort of doubles by cutting their range into equal cells
#'
#' Most data has no sharp peak, so that takes fewer digits than to get past the exponent.
#' @param sort An environment, from new_sort().
#' @param max_digits Number: the most that are worth it.
#' @return The number of missing values, or `NULL` if the sort is still to be done.
#' @noRd
sort_by_cells <- function(sort, max_digits) {
  x <- sort$keys
  config <- sort$grid$config
  is_suited <- all(
    sort$type == "double", length(x) >= min_cell_sorted, !config$cpu, config$fast_fp64,
    !.Call(ffi_is_dry_run)
  )
  cells <- if (is_suited) cells_for(x, max_digits)
  if (is.null(cells)) {
    return(NULL)
  }
  line <- c(
    if (sort$decreasing) c(cells$max, -cells$density) else c(cells$min, cells$density),
    (256^cells$n_digits - 1) * !sort$na_first
  )
  sort$line <- sort$made$line <- cl_buffer(line, context = sort$grid$context)
  on.exit(sort$line <- NULL)
  sort_by_digits(sort, 8 * seq_len(cells$n_digits) - 8, finishes = FALSE)
  if (sort_ties(sort, 0)) {
    if (cells$has_na || cells$has_nan) sum(is.na(x)) else 0
  }
}
