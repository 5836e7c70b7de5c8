# Sorting, order statistics, moments and interpolation, in the compiled language.

# nolint start
local(envir = prelude, {
  # Most data have no NA, and then the length stays known.
  .present <- function(x) if (.is_usual(!anyNA(x), "NA")) x else x[!is.na(x)]
  .values <- function(x, na.rm) .stored(if (na.rm) .present(as.vector(x)) else as.vector(x))
  .key <- function(x) .stored(if (is.factor(x)) as.integer(x) else as.vector(x))

  sort <- sort.int <- function(x, decreasing = FALSE, na.last = NA, partial = NULL, method = NULL) {
    if (is.factor(x) || .has_names(x) || !is.na(na.last)) {
      return(x[order(x, decreasing = decreasing, na.last = na.last)])
    }
    sorted <- .sorted(.values(x, TRUE))
    if (decreasing) rev(sorted) else sorted
  }
  order <- function(..., na.last = TRUE, decreasing = FALSE, method = NULL) {
    keys <- lapply(list(...), .key)
    count <- length(keys[[1L]])
    for (key in keys) if (length(key) != count) stop("argument lengths differ")
    places <- .ordered_by(keys, count, rep_len(decreasing, length(keys)), !isFALSE(na.last))
    if (!is.na(na.last)) return(places)
    is_missing <- Reduce(`|`, lapply(keys, is.na))
    if (.is_usual(!any(is_missing), "NA")) places else places[!is_missing[places]]
  }
  rank <- function(x, na.last = TRUE, ties.method = c("average", "first", "last", "max", "min")) {
    ties <- match.arg(ties.method)
    key <- .key(x)
    ranks <- .ranks(key, order(key), ties)
    if (is.character(na.last)) {
      ranks[is.na(key)] <- NA
    } else if (!isTRUE(na.last)) {
      .refuse("`na.last` can be TRUE or \"keep\".")
    }
    .named_like(ranks, x)
  }
  is.unsorted <- function(x) if (anyNA(x)) NA else any(diff(as.double(x)) < 0, na.rm = TRUE)

  median <- function(x, na.rm = FALSE) {
    x <- .values(x, na.rm)
    n <- length(x)
    if (n == 0L || anyNA(x)) return(.na_like(x))
    half <- (n + 1L) %/% 2L
    x <- .partitioned(x, half)
    if (n %% 2L == 1L) .at(x, half) else mean(c(.at(x, half), .least_after(x, half)))
  }
  mad <- function(x, center, constant = 1.4826, na.rm = FALSE) {
    x <- .values(x, na.rm)
    constant * median(abs(x - if (missing(center)) median(x) else center))
  }
  IQR <- function(x, na.rm = FALSE, type = 7) {
    quartiles <- quantile(as.double(x), c(0.25, 0.75), na.rm, FALSE, type)
    quartiles[[2L]] - quartiles[[1L]]
  }
  quantile <- function(x, probs = c(0, 0.25, 0.5, 0.75, 1), na.rm = FALSE, names = TRUE, type = 7) {
    x <- .values(x, na.rm)
    if (anyNA(x)) stop("missing values and NaN's not allowed if 'na.rm' is FALSE")
    if (any(probs < -2.3e-14 | probs > 1 + 2.3e-14, na.rm = TRUE)) stop("'probs' outside [0,1]")
    if (!isTRUE(type >= 1 && type <= 9)) stop("`type` must be from 1 to 9")
    x <- .sorted(x)
    values <- .stored(.quantiles(x, pmax(0, pmin(1, as.vector(probs))), type))
    if (names) .percent_names(values, probs) else values
  }
  # The definitions are those of `?quantile`.
  .quantiles <- function(x, p, type) {
    n <- length(x)
    fuzz <- if (type == 7) 0 else 4 * .epsilon()
    place <- switch(type,
      n * p, n * p, n * p - 0.5, n * p, 0.5 + n * p, p * (n + 1), 1 + max(n - 1, 0) * p,
      1 / 3 + p * (n + 1 - 1 / 3 - 1 / 3), 3 / 8 + p * (n + 1 - 3 / 8 - 3 / 8)
    )
    below <- floor(place + if (type > 3) fuzz else 0)
    share <- switch(min(type, 4),
      as.double(place > below), ((place > below) + 1) / 2,
      as.double(place != below | below %% 2 == 1),
      .choose(abs(place - below) < fuzz, 0, place - below)
    )
    at <- function(k) .at_or_na(x, pmax(1, pmin(k, n)))
    low <- at(below)
    high <- at(below + 1)
    .choose(
      share == 0 | low == high, low, .choose(share == 1, high, (1 - share) * low + share * high)
    )
  }
  .trimmed_mean <- function(x, trim, na.rm) {
    x <- .values(x, isTRUE(na.rm))
    n <- length(x)
    if (trim <= 0 || n == 0L) return(mean(x))
    if (anyNA(x)) return(NA_real_)
    if (trim >= 0.5) return(as.double(median(x)))
    cut <- as.integer(floor(n * trim))
    .middle_mean(.sorted(x), cut)
  }
  weighted.mean <- function(x, w, na.rm = FALSE) {
    if (missing(w)) return(mean(x, na.rm = na.rm))
    if (length(w) != length(x)) stop("'x' and 'w' must have the same length")
    weights <- .choose(na.rm & is.na(x), 0, as.double(w))
    sum(.choose(weights == 0, 0, x * weights)) / sum(weights)
  }

  .count <- function(x, na.rm) if (na.rm) sum(!is.na(x)) else length(x)
  .variance <- function(x, na.rm) {
    count <- .count(x, na.rm)
    rest <- .choose(na.rm & is.na(x), 0, x - .sum_over(x, count, na.rm))
    squares <- .sum_over(rest^2, count - 1L, FALSE)
    # R rounds the mean to a double. What a float loses beyond that is made good.
    if (.rounding(squares) > 0 && is.finite(squares)) {
      squares <- max(squares - .sum_over(rest, count, FALSE)^2 * (count / (count - 1L)), 0)
    }
    .choose(count < 2L, NA_real_, squares)
  }
  sd <- function(x, na.rm = FALSE) sqrt(.variance(as.vector(x), na.rm))
  var <- function(x, y = NULL, na.rm = FALSE, use) {
    if (is.null(y) && missing(use) && !is.matrix(x) && !is.data.frame(x)) {
      return(.variance(x, na.rm))
    }
    if (!missing(use)) cov(x, y, use) else if (na.rm) cov(x, y, "na.or.complete") else cov(x, y)
  }
  cov <- function(x, y = NULL, use = "everything", method = c("pearson", "kendall", "spearman")) {
    .associations(x, y, use, match.arg(method), FALSE)
  }
  cor <- function(x, y = NULL, use = "everything", method = c("pearson", "kendall", "spearman")) {
    .associations(x, y, use, match.arg(method), TRUE)
  }
  .associations <- function(x, y, use, method, is_scaled) {
    use <- match.arg(
      use, c("everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs")
    )
    are_vectors <- is.null(nrow(x)) && is.null(nrow(y))
    if (are_vectors && is.null(y)) stop("supply both 'x' and 'y' or a matrix-like 'x'")
    other <- if (is.null(y)) x else y
    if (NROW(x) != NROW(other)) stop("incompatible dimensions")
    if (use == "all.obs" && (anyNA(x) || anyNA(other))) stop("missing observations in cov/cor")
    skips <- use != "everything" && use != "all.obs"
    pair <- function(a, b, is_whole) {
      if (!skips) return(.association(a, b, method, is_scaled))
      is_kept <- is_whole & !is.na(a) & !is.na(b)
      if (use == "complete.obs" && !any(is_kept)) stop("no complete element pairs")
      .association(a[is_kept], b[is_kept], method, is_scaled)
    }
    if (are_vectors) return(pair(as.vector(x), as.vector(y), TRUE))
    x <- as.matrix(x)
    other <- as.matrix(other)
    is_whole <- if (skips && use != "pairwise.complete.obs") {
      rowSums(is.na(x)) + rowSums(is.na(other)) == 0
    } else {
      TRUE
    }
    cells <- .cells(ncol(x), ncol(other), function(i, j) {
      value <- pair(as.vector(x[, i]), as.vector(other[, j]), as.vector(is_whole))
      if (is_scaled && is.null(y) && !skips) .choose(i == j & nrow(x) > 1L, 1, value) else value
    })
    .labelled_like(.stored(cells), x, 2L, other, 2L)
  }
  .association <- function(x, y, method, is_scaled) {
    if (method == "spearman") {
      return(.association(rank(x, "keep"), rank(y, "keep"), "pearson", is_scaled))
    }
    n <- length(x)
    if (method == "kendall") {
      a <- .stored(as.double(x))
      b <- .stored(as.double(y))
      product <- function(a, b) {
        .plain_sum(.cells(n, n, function(i, j) sign(a[i] - a[j]) * sign(b[i] - b[j])))
      }
    } else {
      a <- x - mean(x)
      b <- y - mean(y)
      product <- function(a, b) .sum_over(a * b, n - 1L, FALSE)
    }
    value <- product(a, b)
    if (is_scaled) {
      scale <- sqrt(product(a, a)) * sqrt(product(b, b))
      value <- .choose(scale == 0, NA_real_, pmax(-1, pmin(1, value / scale)))
    }
    .choose(n < 2L, NA_real_, value)
  }

  findInterval <- function(x, vec, rightmost.closed = FALSE, all.inside = FALSE,
    left.open = FALSE) {
    breaks <- .stored(as.double(vec))
    n <- length(breaks)
    if (!isFALSE(is.unsorted(breaks))) {
      stop("'vec' must be sorted non-decreasingly and not contain NAs")
    }
    values <- as.double(x)
    .generate(length(values), function(i) {
      k <- .count_up_to(breaks, values[i], !left.open)
      if (rightmost.closed && n > 0L) {
        k <- if (left.open) {
          k + (k == 0L & values[i] == breaks[1L])
        } else {
          k - (k == n & values[i] == .at(breaks, n))
        }
      }
      if (all.inside) k <- min(max(k, 1L), n - 1L)
      .choose(is.na(values[i]), NA_integer_, k)
    })
  }
  approx <- function(x, y, xout, method = "linear", n = 50, yleft, yright, rule = 1, f = 0,
    ties = mean) {
    table <- .interpolation_table(x, y, ties)
    if (missing(xout)) xout <- seq(table$x[1L], table$x[length(table$x)], length.out = n)
    list(x = xout, y = .interpolated(table, xout, method, yleft, yright, rule, f))
  }
  approxfun <- function(x, y, method = "linear", yleft, yright, rule = 1, f = 0, ties = mean) {
    table <- .interpolation_table(x, y, ties)
    function(v) .interpolated(table, v, method, yleft, yright, rule, f)
  }
  .interpolation_table <- function(x, y, ties) {
    if (missing(y)) return(.interpolation_table(seq_along(x), x, ties))
    if (length(x) != length(y)) stop("'x' and 'y' lengths differ")
    x <- as.double(x)
    y <- as.double(y)
    is_tidy <- !anyNA(x) && !anyNA(y) && isTRUE(all(diff(x) > 0))
    if (.is_usual(is_tidy, "points that are not in order") || is.character(ties)) {
      return(list(x = .stored(x), y = .stored(y)))
    }
    is_kept <- !is.na(x) & !is.na(y)
    points <- sort(unique(x[is_kept]))
    list(x = points, y = .map(length(points), function(k) {
      as.double(ties(y[is_kept & x == points[[k]]]))
    }))
  }
  .interpolated <- function(table, at, method, yleft, yright, rule, f) {
    is_linear <- match.arg(method, c("linear", "constant")) == "linear"
    x <- table$x
    y <- table$y
    n <- length(x)
    if (n < 1L + is_linear) stop("need at least two non-NA values to interpolate")
    left <- if (missing(yleft)) .choose(rule[1L] == 1, NA_real_, y[1L]) else yleft
    right <- if (missing(yright)) .choose(rule[length(rule)] == 1, NA_real_, .at(y, n)) else yright
    at <- as.double(at)
    .generate(length(at), function(i) {
      v <- at[i]
      k <- max(.count_up_to(x, v, TRUE), 1L)
      l <- min(k + 1L, n)
      share <- if (is_linear) (v - .at(x, k)) / (.at(x, l) - .at(x, k)) else f
      between <- if (is_linear) {
        .at(y, k) + (.at(y, l) - .at(y, k)) * share
      } else {
        .choose(share == 1, 0, .at(y, k) * (1 - share)) + .choose(share == 0, 0, .at(y, l) * share)
      }
      inside <- .choose(v == .at(x, k), .at(y, k), between)
      .choose(v < x[1L], left, .choose(v > .at(x, n), right, inside))
    })
  }
  ecdf <- function(x) {
    sorted <- sort(as.double(x))
    function(q) findInterval(q, sorted) / length(sorted)
  }
})

local(envir = trusted, {
  .at <- function(x, k) x[[k]]
  .at_or_na <- function(x, k) {
    .generate(length(k), function(i) if (k[i] >= 1 && length(x) > 0L) x[[k[i]]] else .na_like(x))
  }

  # Heapsort: it needs no stack and no second array, and takes about as long for any data.
  .heap_sorted <- function(x, precedes) {
    size <- length(x)
    top <- size %/% 2L + 1L
    while (size > 1L) {
      if (top > 1L) {
        top <- top - 1L
        value <- x[top]
      } else {
        value <- x[size]
        x[size] <- x[1L]
        size <- size - 1L
      }
      hole <- top
      while (hole <= size %/% 2L) {
        child <- 2L * hole
        if (child < size && precedes(x[child], x[child + 1L])) child <- child + 1L
        if (!precedes(value, x[child])) break
        x[hole] <- x[child]
        hole <- child
      }
      x[hole] <- value
    }
    x
  }
  .sorted <- function(x) if (.is_scalar(x)) x else .heap_sorted(x, function(a, b) a < b)
  .ordering <- function(count, precedes) {
    places <- seq_len(count)
    .position(if (.is_scalar(places)) places else .heap_sorted(places, precedes), count)
  }
  .ordered_by <- function(keys, count, decreasing, has_na_last) {
    .ordering(count, function(i, j) {
      is_first <- i < j
      for (k in as.list(rev(seq_along(keys)))) {
        a <- keys[[k]][[i]]
        b <- keys[[k]][[j]]
        is_ahead <- .choose(
          is.na(a) | is.na(b), is.na(b) == has_na_last, .choose(decreasing[[k]], b < a, a < b)
        )
        is_first <- .choose(a == b | (is.na(a) & is.na(b)), is_first, is_ahead)
      }
      is_first
    })
  }
  .ranks <- function(x, places, ties) {
    n <- length(x)
    ranks <- if (ties == "average") numeric(n) else integer(n)
    first <- 1L
    while (first <= n) {
      last <- first
      value <- x[[places[first]]]
      while (last < n && !is.na(value) && x[[places[last + 1L]]] == value) last <- last + 1L
      for (k in .upward(first, last)) {
        ranks[places[k]] <- switch(ties,
          average = (as.double(first) + last) / 2, first = k, last = first + last - k, max = last,
          min = first
        )
      }
      first <- last + 1L
    }
    ranks
  }
  # Hoare's selection: no element before the kth is greater than it, and none after it is less.
  .partitioned <- function(x, k) {
    low <- 1L
    high <- length(x)
    while (low < high) {
      pivot <- x[k]
      i <- low
      j <- high
      while (i <= j) {
        while (x[i] < pivot) i <- i + 1L
        while (pivot < x[j]) j <- j - 1L
        if (i <= j) {
          kept <- x[i]
          x[i] <- x[j]
          x[j] <- kept
          i <- i + 1L
          j <- j - 1L
        }
      }
      if (j < k) low <- i
      if (k < i) high <- j
    }
    x
  }
  .least_after <- function(x, k) {
    least <- x[k + 1L]
    for (i in .upward(k + 2L, length(x))) least <- .choose(x[i] < least, x[i], least)
    least
  }
  .middle_mean <- function(x, cut) mean(.generate(length(x) - 2L * cut, function(i) x[cut + i]))
  # How many of a sorted table are below a value, or also equal to it.
  .count_up_to <- function(table, value, takes_equal) {
    low <- 0L
    high <- length(table)
    while (low < high) {
      middle <- low + (high - low) %/% 2L
      is_below <- table[[middle + 1L]] < value | (takes_equal & table[[middle + 1L]] == value)
      low <- .choose(is_below, middle + 1L, low)
      high <- .choose(is_below, high, middle)
    }
    low
  }
})
# nolint end

# Quantiles with R's names, if their probabilities are known.
set_handler(".percent_names", function(x, probs) {
  x <- as_elements(x)
  probs <- constant_values(probs) %||% value_on_host(probs)
  x$names <- if (is.null(probs)) NA else names(stats::quantile(0, unname(probs)))
  x
})
