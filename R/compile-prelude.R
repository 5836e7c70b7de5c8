# R's functions of vectors and of functions, in the compiled language. compile-builtin.R says what
# the prelude is, and the other compile-prelude files have more of it. A test that is uniform is
# decided when compiling here.

# nolint start
local(envir = prelude, {
  identity <- force <- suppressWarnings <- function(x) x
  invisible <- function(x = NULL) x
  xor <- function(x, y) (x | y) & !(x & y)
  isTRUE <- function(x) is.logical(x) && length(x) == 1L && !is.na(x[1L]) && x[1L]
  isFALSE <- function(x) is.logical(x) && length(x) == 1L && !is.na(x[1L]) && !x[1L]
  anyNA <- function(x) any(is.na(x))
  factorial <- function(x) gamma(x + 1)
  lfactorial <- function(x) lgamma(x + 1)
  logb <- function(x, base) if (missing(base)) log(x) else log(x, base)
  all.equal <- function(target, current, tolerance = 1.5e-8) {
    if (length(target) != length(current) || any(is.na(target) != is.na(current))) return(FALSE)
    differs <- !is.na(target) & target != current
    if (!any(differs)) return(TRUE)
    gap <- mean(abs(target - current)[differs])
    size <- mean(abs(target[differs]))
    isTRUE((if (is.finite(size) && size > tolerance) gap / size else gap) <= tolerance)
  }

  numeric <- double <- function(length = 0) .zeros(0, length)
  integer <- function(length = 0) .zeros(0L, length)
  logical <- function(length = 0) .zeros(FALSE, length)
  vector <- function(mode = "logical", length = 0) {
    switch(mode,
      numeric = , double = numeric(length), integer = integer(length), logical = logical(length),
      list = lapply(seq_len(length), function(k) NULL),
      .refuse("compiled code has vectors of numbers and logicals, and lists.")
    )
  }
  .zeros <- function(zero, count) {
    if (is.logical(count)) stop("`length` must be a number, but is logical")
    rep_len(zero, .truncated(count))
  }
  setNames <- function(object, nm) {
    names(object) <- nm
    object
  }
  replace <- function(x, list, values) {
    x[list] <- values
    x
  }
  append <- function(x, values, after) {
    if (missing(after)) return(c(x, values))
    before <- min(after, length(x))
    c(x[seq_len(before)], values, x[before + seq_len(length(x) - before)])
  }
  NROW <- function(x) if (is.null(nrow(x))) length(x) else nrow(x)
  NCOL <- function(x) if (is.null(ncol(x))) 1L else ncol(x)
  .rows <- function(x, places) if (is.null(nrow(x))) x[places] else x[places, , drop = FALSE]
  head <- function(x, n = 6L) .rows(x, seq_len(.kept(x, n)))
  tail <- function(x, n = 6L) .rows(x, rev(rev(seq_len(NROW(x)))[seq_len(.rounded_up(.kept(x, n)))]))
  .kept <- function(x, n) .choose(n < 0, max(NROW(x) + n, 0L), min(n, NROW(x)))
  # These keep an integer an integer, which a float could not hold.
  .rounded_up <- function(x) if (.is_real(x)) ceiling(x) else x
  .truncated <- function(x) if (.is_real(x)) trunc(x) else x
  diff <- function(x, lag = 1L, differences = 1L) {
    if (lag < 1 || differences < 1) stop("`lag` and `differences` must be at least 1")
    once <- function(x) tail(x, -.truncated(lag)) - head(x, -.truncated(lag))
    if (.is_one(differences)) return(once(x))
    if (.is_one(differences - 1L)) return(once(once(x)))
    for (k in seq_len(differences)) x <- once(x)
    x
  }
  .repeated <- function(x, times) {
    if (length(times) == 1L) return(rep(x, times[[1L]]))
    if (length(times) != length(x) || !isTRUE(all(times >= 0))) stop("invalid 'times' argument")
    x[.runs(as.integer(times), .total_count(as.integer(times)))]
  }

  .any_positions <- function(index, extent) {
    if (is.logical(index)) return(seq_len(extent)[as.logical(index)])
    whole <- as.integer(pmax(pmin(index, 2147483520L), -2147483520L))
    if (!any(whole < 0L, na.rm = TRUE)) return(whole[is.na(whole) | whole > 0L])
    if (anyNA(whole) || any(whole > 0L)) stop("only 0's may be mixed with negative subscripts")
    is_kept <- rep_len(TRUE, extent)
    for (place in -whole) if (place > 0L && place <= extent) is_kept[[place]] <- FALSE
    which(is_kept)
  }
  .positions_of_rows <- function(index, extents) {
    places <- rep_len(1L, nrow(index))
    stride <- 1L
    for (k in as.list(seq_along(extents))) {
      along <- as.integer(index[, k])
      if (any(along < 1L | along > extents[[k]], na.rm = TRUE)) stop("subscript out of bounds")
      places <- places + (along - 1L) * stride
      stride <- stride * extents[[k]]
    }
    places
  }

  range <- function(..., na.rm = FALSE, finite = FALSE) {
    if (!finite) return(c(min(..., na.rm = na.rm), max(..., na.rm = na.rm)))
    x <- c(...)
    range(x[is.finite(x)])
  }
  which.max <- function(x) which.min(-x)
  which.min <- function(x) {
    best <- .least_place(x)
    if (best == 0L) stop("there is no value that is not NA")
    .unknown_names(best, x)
  }
  cumsum <- function(x) if (.is_real(x)) .real_cumsum(x) else .scanned(x, `+`)
  cummax <- function(x) .scanned(x, max)
  cummin <- function(x) .scanned(x, min)

  match <- function(x, table, nomatch = NA_integer_) {
    wanted <- .comparable(x, table)
    among <- .stored(.comparable(table, x))
    .generate(length(wanted), function(i) {
      place <- .place_of(wanted[i], among)
      .choose(place > 0L, place, as.integer(nomatch))
    })
  }
  `%in%` <- is.element <- function(x, table) match(x, table, 0L) > 0L
  duplicated <- function(x) {
    if (is.matrix(x)) .refuse("it takes a vector. Use `as.vector()`.")
    .repeats(.stored(if (is.factor(x)) as.integer(x) else x))
  }
  unique <- function(x) unname(x)[!duplicated(x)]
  union <- function(x, y) unique(c(x, y))
  intersect <- function(x, y) unique(c(x[x %in% y], y[0L]))
  setdiff <- function(x, y) unique(x[!x %in% y])
  tabulate <- function(bin, nbins) {
    codes <- as.integer(bin)
    .tallies(codes, if (missing(nbins)) max(1L, codes, na.rm = TRUE) else nbins)
  }

  lapply <- function(X, FUN, ...) {
    FUN <- match.fun(FUN)
    members <- .lapply(function(x) FUN(x, ...), X)
    if (is.character(X)) unname(members) else members
  }
  sapply <- function(X, FUN, ..., simplify = TRUE, USE.NAMES = TRUE) {
    FUN <- match.fun(FUN)
    if (!simplify) return(.lapply(function(x) FUN(x, ...), X))
    if (is.list(X) || is.character(X)) return(.simplified(.lapply(function(x) FUN(x, ...), X), USE.NAMES))
    X <- .stored_if_local(X)
    .named_by(.map(length(X), function(i) FUN(X[[i]], ...)), X)
  }
  .simplified <- function(members, has_names) {
    if (!has_names) members <- unname(members)
    if (length(members[[1L]]) == 1L) unlist(members) else do.call(cbind, members)
  }
  .named_by <- function(result, X) {
    if (!.has_names(X)) result else if (.has_dims(result)) .labelled_like(result, result, 1L, X, 0L) else .named_like(result, X)
  }
  vapply <- function(X, FUN, FUN.VALUE, ..., USE.NAMES = TRUE) {
    FUN <- match.fun(FUN)
    checked <- function(x) {
      value <- FUN(x, ...)
      if (length(value) != length(FUN.VALUE)) stop("a value does not have the length of `FUN.VALUE`")
      if (is.double(value) > is.double(FUN.VALUE) || is.logical(value) < is.logical(FUN.VALUE)) {
        stop("a value does not have the type of `FUN.VALUE`")
      }
      typed <- rep_len(.like_type(value, FUN.VALUE), length(FUN.VALUE))
      if (length(FUN.VALUE) == 1L) typed else .named_like(typed, if (.has_names(FUN.VALUE)) FUN.VALUE else value)
    }
    sapply(if (USE.NAMES) X else unname(X), checked, USE.NAMES = USE.NAMES)
  }
  # Trusted code calls through this for R's own arithmetic.
  .checked <- function(f, a, b) f(a, b)
  .na_like <- function(x) unname(x)[NA_integer_]
  .like_type <- function(x, like) {
    if (.is_real(like)) as.double(x) else if (is.logical(like)) as.logical(x) else as.integer(x)
  }
  mapply <- function(FUN, ...) {
    FUN <- match.fun(FUN)
    operands <- list(...)
    count <- do.call(max, unname(lapply(operands, length)))
    at <- function(i) lapply(operands, function(x) x[[(i - 1L) %% length(x) + 1L]])
    .named_by(.map(count, function(i) do.call(FUN, at(i))), operands[[1L]])
  }
  Vectorize <- function(FUN) function(...) mapply(FUN, ...)
  Filter <- function(f, x) x[as.logical(sapply(x, f))]
  Reduce <- function(f, x, init, right = FALSE, accumulate = FALSE) {
    f <- match.fun(f)
    step <- if (right) function(total, item) f(item, total) else f
    items <- if (right) rev(x) else x
    if (missing(init) && length(x) == 0L) return(NULL)
    total <- if (missing(init)) items[[1L]] else init
    rest <- if (missing(init)) items[-1L] else items
    if (!accumulate) {
      for (item in rest) total <- step(total, item)
      return(total)
    }
    if (length(total) != 1L) .refuse("`accumulate` needs single numbers. Fill a matrix in a loop.")
    totals <- rep_len(total, length(rest) + 1L)
    k <- 1L
    for (item in rest) {
      total <- step(total, item)
      k <- k + 1L
      totals[[k]] <- total
    }
    if (right) rev(totals) else totals
  }
  tapply <- function(X, INDEX, FUN, ...) {
    if (!is.factor(INDEX)) .refuse("`INDEX` must be a factor. Make it one outside the function.")
    FUN <- match.fun(FUN)
    codes <- as.integer(INDEX)
    values <- .map(nlevels(INDEX), function(level) {
      part <- X[which(codes == level)]
      if (length(part) == 0L) NA else .single(FUN(part, ...))
    })
    setNames(values, levels(INDEX))
  }
  ave <- function(x, group, FUN = mean) {
    codes <- as.integer(group)
    if (!is.factor(group)) codes <- match(group, group)
    for (level in unique(codes[!is.na(codes)])) {
      places <- which(codes == level)
      x[places] <- FUN(x[places])
    }
    x
  }
})

local(envir = trusted, {
  .least_place <- function(x) {
    best <- 0L
    least <- .na_like(x)
    for (i in seq_along(x)) {
      value <- x[[i]]
      if (!is.na(value) & (best == 0L | value < least)) {
        best <- i
        least <- value
      }
    }
    best
  }
  .scanned <- function(x, f) {
    totals <- .stored(.checked(`+`, .flat(x), 0L))
    for (i in .upward(2L, length(x))) totals[i] <- .checked(f, totals[i - 1L], totals[i])
    totals
  }
  .is_same <- function(a, b) a == b | (is.na(a) & is.na(b) & is.nan(a) == is.nan(b))
  .place_of <- function(value, table) {
    if (.is_real(table)) value <- as.double(value)
    for (k in seq_along(table)) if (.is_same(value, table[[k]])) return(k)
    0L
  }
  # Sorting brings equal values together, with the first of them in front.
  .repeats <- function(x) {
    places <- .ordering(length(x), function(i, j) .precedes(x[[i]], x[[j]]) | (.is_same(x[[i]], x[[j]]) & i < j))
    is_repeat <- logical(length(x))
    for (k in .upward(2L, length(x))) is_repeat[places[k]] <- .is_same(x[[places[k]]], x[[places[k - 1L]]])
    is_repeat
  }
  .precedes <- function(a, b) .choose(is.na(a) | is.na(b), is.na(a) + is.nan(a) < is.na(b) + is.nan(b), a < b)
  .tallies <- function(codes, count) {
    tallies <- integer(count)
    for (code in codes) if (code >= 1L && code <= length(tallies)) tallies[code] <- tallies[code] + 1L
    tallies
  }
  .runs <- function(times, count) {
    places <- integer(count)
    k <- 0L
    for (i in seq_along(times)) {
      for (j in seq_len(times[[i]])) places[k + j] <- i
      k <- k + times[[i]]
    }
    places
  }
})

# nolint end
