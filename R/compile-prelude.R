# Functions that are written in the compiled language itself. Each stands for R's function of its
# name. compile-random.R and compile-sequence.R add more.

#' Give a function of the prelude a handler of its own, which users' code cannot name
#' @param name A string that starts with `.own_`.
#' @param handler As for set_handler().
#' @noRd
set_intrinsic <- function(name, handler) {
  prelude[[name]] <- function(...) NULL
  environment(prelude[[name]]) <- prelude
  set_handler(name, handler)
}

prelude <- new.env(parent = asNamespace("stats"))

# nolint start
local(envir = prelude, {
  identity <- function(x) x
  invisible <- function(x = NULL) x
  xor <- function(x, y) (x | y) & !(x & y)
  isTRUE <- function(x) is.logical(x) && length(x) == 1L && !is.na(x[1L]) && x[1L]
  isFALSE <- function(x) is.logical(x) && length(x) == 1L && !is.na(x[1L]) && !x[1L]
  anyNA <- function(x) any(is.na(x))
  factorial <- function(x) gamma(x + 1)
  lfactorial <- function(x) lgamma(x + 1)
  logb <- function(x, base) if (missing(base)) log(x) else log(x, base)

  numeric <- double <- function(length = 0) .zeros(0, length)
  integer <- function(length = 0) .zeros(0L, length)
  logical <- function(length = 0) .zeros(FALSE, length)
  .zeros <- function(zero, count) {
    if (is.logical(count)) stop("`length` must be a number, but is logical")
    rep_len(zero, .truncated(count))
  }
  rep <- rep.int <- function(x, times) rep_len(x, length(x) * .truncated(times))
  NROW <- function(x) if (is.null(nrow(x))) length(x) else nrow(x)
  NCOL <- function(x) if (is.null(ncol(x))) 1L else ncol(x)
  dim <- function(x) c(nrow(x), ncol(x))
  head <- function(x, n = 6L) {
    .own_no_matrix(x)
    x[seq_len(.kept(x, n))]
  }
  tail <- function(x, n = 6L) {
    .own_no_matrix(x)
    rev(rev(x)[seq_len(.rounded_up(.kept(x, n)))])
  }
  .kept <- function(x, n) .own_choose(n < 0, max(length(x) + n, 0L), min(n, length(x)))
  # These keep an integer an integer, which a float could not hold.
  .rounded_up <- function(x) if (.own_is_real(x)) ceiling(x) else x
  .truncated <- function(x) if (.own_is_real(x)) trunc(x) else x
  diff <- function(x, lag = 1L) {
    if (lag < 1) stop("`lag` must be at least 1")
    tail(x, -.truncated(lag)) - head(x, -.truncated(lag))
  }

  mean <- function(x, trim, na.rm = FALSE) {
    if (!missing(trim)) .own_lacking()
    .own_sum_over(x, .count(x, isTRUE(na.rm)), isTRUE(na.rm))
  }
  .count <- function(x, na.rm) if (na.rm) sum(!is.na(x)) else length(x)
  var <- function(x, y, na.rm = FALSE) {
    if (!missing(y)) .own_lacking()
    .own_no_matrix(x)
    count <- .count(x, na.rm)
    rest <- .own_choose(na.rm & is.na(x), 0, x - .own_sum_over(x, count, na.rm))
    squares <- .own_sum_over(rest^2, count - 1L, FALSE)
    # R rounds the mean to a double. What a float loses beyond that is made good.
    if (.own_epsilon(squares) > 0 && is.finite(squares)) {
      squares <- max(squares - .own_sum_over(rest, count, FALSE)^2 * (count / (count - 1L)), 0)
    }
    .own_choose(count < 2L, NA_real_, squares)
  }
  sd <- function(x, na.rm = FALSE) sqrt(var(as.vector(x), na.rm = na.rm))
  range <- function(x, na.rm = FALSE) c(min(x, na.rm = na.rm), max(x, na.rm = na.rm))
  which.max <- function(x) which.min(-x)
  which.min <- function(x) {
    best <- 0L
    for (i in seq_along(x)) if (!is.na(x[i]) && (best == 0L || x[i] < x[best])) best <- i
    if (best == 0L) stop("which.min() or which.max() has no value that is not NA")
    best
  }
  cumsum <- function(x) if (.own_is_real(x)) .own_real_cumsum(x) else .integer_cumsum(x)
  .integer_cumsum <- function(x) {
    sums <- .own_flat(x) + 0L
    for (i in .links(x)) sums[i + 1L] <- sums[i] + sums[i + 1L]
    sums
  }
  cummax <- function(x) {
    highs <- .own_flat(x) + 0L
    for (i in .links(x)) highs[i + 1L] <- max(highs[i], highs[i + 1L])
    highs
  }
  cummin <- function(x) -cummax(-x)
  .links <- function(x) seq_len(max(length(x) - 1L, 0L))
})
# nolint end

set_intrinsic(
  ".own_is_scalar", function(unit, x) literal(as_numeric_value(x, unit)$kind == "scalar", unit)
)

set_intrinsic(".own_is_real", function(unit, x) {
  literal(real_bits[[as_numeric_value(x, unit)$type]] > 0, unit)
})

# How far a number may be from R's, relatively. Constants are worked out by R itself.
set_intrinsic(".own_epsilon", function(unit, x) {
  literal(if (x$type == "float" && !is_literal(x)) 2^-23 else 0, unit)
})

set_intrinsic(".own_flat", function(unit, x) replace(x, "dim", list(NULL)))

set_intrinsic(
  ".own_choose", function(unit, test, yes, no) operate(unit, "ifelse", list(test, yes, no))
)

set_intrinsic(".own_lacking", function(unit) {
  refuse(unit, "its second argument, or a later one, has no device form. Only `na.rm =` has one.")
})

set_intrinsic(".own_no_matrix", function(unit, x) {
  if (!is.null(x$dim)) {
    refuse(unit, "it takes a vector, but gets a matrix. Take a column, or use `as.vector()`.")
  }
  nothing
})
