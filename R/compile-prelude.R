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
  all.equal <- function(target, current, tolerance = 1.5e-8, check.attributes = TRUE) {
    if (is.logical(target) != is.logical(current)) return(FALSE)
    if (check.attributes && !.is_alike(target, current)) return(FALSE)
    if (length(target) != length(current) || any(is.na(target) != is.na(current))) return(FALSE)
    differs <- !is.na(target) & target != current
    if (!any(differs)) return(TRUE)
    gap <- mean(abs(target - current)[differs])
    size <- mean(abs(target[differs]))
    isTRUE((if (is.finite(size) && size > tolerance) gap / size else gap) <= tolerance)
  }
  .is_alike <- function(x, y) {
    .has_same_names(x, y) && length(dim(x)) == length(dim(y)) && all(dim(x) == dim(y))
  }
  identical <- function(x, y) {
    if (is.null(x) || is.null(y)) return(is.null(x) && is.null(y))
    if (is.character(x) || is.character(y)) return(FALSE)
    is.logical(x) == is.logical(y) && is.integer(x) == is.integer(y) && length(x) == length(y) &&
      .is_alike(x, y) &&
        all(.choose(is.na(x) | is.na(y), is.na(x) == is.na(y) & is.nan(x) == is.nan(y), x == y))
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
  .rows <- function(x, places) if (is.null(nrow(x))) x[places] else x[places, , drop = FALSE]
  head <- function(x, n = 6L) .rows(x, seq_len(.kept(x, n)))
  tail <- function(x, n = 6L) {
    .rows(x, rev(rev(seq_len(NROW(x)))[seq_len(.rounded_up(.kept(x, n)))]))
  }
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
  which <- function(x, arr.ind = FALSE) {
    places <- .which(x)
    if (!arr.ind || !is.matrix(x)) return(places)
    cbind(row = (places - 1L) %% nrow(x) + 1L, col = (places - 1L) %/% nrow(x) + 1L)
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
    is_short <- function(x) .is_known(length(x)) && length(x) <= 32L
    places <- if (!is_short(wanted) && !is_short(among)) .grouped(among)
    .generate(length(wanted), function(i) {
      place <- if (is.null(places)) {
        .place_of(wanted[i], among)
      } else {
        .search(wanted[i], among, places)
      }
      .choose(place > 0L, place, as.integer(nomatch))
    })
  }
  `%in%` <- is.element <- function(x, table) match(x, table, 0L) > 0L
  duplicated <- function(x, fromLast = FALSE) {
    if (is.matrix(x)) .refuse("it takes a vector. Use `as.vector()`.")
    if (fromLast) rev(.repeats(.key(rev(x)))) else .repeats(.key(x))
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
    if (isFALSE(simplify)) return(.lapply(function(x) FUN(x, ...), X))
    if (is.list(X) || is.character(X)) {
      return(.simplified(.lapply(function(x) FUN(x, ...), X), USE.NAMES, is.character(simplify)))
    }
    X <- .stored_if_local(X)
    .named_by(.map(length(X), function(i) FUN(X[[i]], ...), is.character(simplify)), X)
  }
  .simplified <- function(members, has_names, keeps_dims) {
    if (keeps_dims && is.array(members[[1L]]) && length(members[[1L]]) > 1L) {
      return(array(unlist(members), c(dim(members[[1L]]), length(members))))
    }
    if (!has_names) members <- unname(members)
    if (length(members[[1L]]) == 1L) unlist(members) else do.call(cbind, members)
  }
  .named_by <- function(result, X) {
    if (!.has_names(X) || length(dim(result)) > 2L) {
      result
    } else if (.has_dims(result)) {
      .labelled_like(result, result, 1L, X, 0L)
    } else {
      .named_like(result, X)
    }
  }
  vapply <- function(X, FUN, FUN.VALUE, ..., USE.NAMES = TRUE) {
    FUN <- match.fun(FUN)
    checked <- function(x) {
      value <- FUN(x, ...)
      if (length(value) != length(FUN.VALUE)) {
        stop("a value does not have the length of `FUN.VALUE`")
      }
      if (is.double(value) > is.double(FUN.VALUE) || is.logical(value) < is.logical(FUN.VALUE)) {
        stop("a value does not have the type of `FUN.VALUE`")
      }
      typed <- rep_len(.like_type(value, FUN.VALUE), length(FUN.VALUE))
      if (is.array(FUN.VALUE)) return(array(typed, dim(FUN.VALUE)))
      if (length(FUN.VALUE) == 1L) {
        typed
      } else {
        .named_like(typed, if (.has_names(FUN.VALUE)) FUN.VALUE else value)
      }
    }
    sapply(if (USE.NAMES) X else unname(X), checked, simplify = "array", USE.NAMES = USE.NAMES)
  }
  # Trusted code calls through this for R's own arithmetic.
  .checked <- function(f, a, b) f(a, b)
  .na_like <- function(x) unname(x)[NA_integer_]
  .like_type <- function(x, like) {
    if (.is_real(like)) as.double(x) else if (is.logical(like)) as.logical(x) else as.integer(x)
  }
  mapply <- function(FUN, ..., MoreArgs = NULL, SIMPLIFY = TRUE) {
    FUN <- match.fun(FUN)
    if (!SIMPLIFY) return(Map(function(...) do.call(FUN, c(list(...), MoreArgs)), ...))
    operands <- list(...)
    count <- do.call(max, unname(lapply(operands, length)))
    at <- function(i) lapply(operands, function(x) x[[(i - 1L) %% length(x) + 1L]])
    .named_by(.map(count, function(i) do.call(FUN, c(at(i), MoreArgs))), operands[[1L]])
  }
  Vectorize <- function(FUN) function(...) mapply(FUN, ...)
  Filter <- function(f, x) x[which(as.logical(sapply(x, f)))]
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
    if (is.list(INDEX)) .refuse("it takes one grouping. Use `interaction()` outside the function.")
    if (length(X) != length(INDEX)) stop("arguments must have same length")
    FUN <- match.fun(FUN)
    groups <- if (is.character(INDEX)) factor(INDEX) else INDEX
    codes <- if (is.factor(groups)) as.integer(groups) else .stored(groups)
    levels <- if (is.factor(groups)) seq_len(nlevels(groups)) else sort(unique(codes))
    values <- .map(length(levels), function(k) {
      part <- X[which(codes == levels[[k]])]
      if (length(part) == 0L) NA else .single(FUN(part, ...))
    })
    if (is.factor(groups)) setNames(values, levels(groups)) else .unknown_names(values, c(any = 1))
  }
  ave <- function(x, group, FUN = mean) {
    if (missing(group)) return(replace(x, TRUE, FUN(x)))
    groups <- if (is.character(group)) factor(group) else group
    codes <- .stored(rep_len(if (is.factor(groups)) as.integer(groups) else groups, length(x)))
    for (level in unique(codes[!is.na(codes)])) {
      places <- which(codes == level)
      x[places] <- FUN(x[places])
    }
    x
  }
  .factor <- function(f) {
    groups <- if (is.character(f)) factor(f) else f
    if (!is.factor(groups)) {
      .refuse("it takes a factor. Make one outside, or use `tabulate()` or masks.")
    }
    groups
  }
  split <- function(x, f) {
    groups <- .factor(f)
    codes <- rep_len(as.integer(groups), NROW(x))
    setNames(lapply(seq_len(nlevels(groups)), function(k) {
      .rows(x, which(codes == k))
    }), levels(groups))
  }
  table <- function(x) setNames(tabulate(.factor(x), nlevels(.factor(x))), levels(.factor(x)))
  proportions <- prop.table <- function(x) x / sum(x)
  complete.cases <- function(x) unname(rowSums(is.na(as.matrix(x))) == 0)
  na.omit <- function(object) .rows(object, complete.cases(object))
  modifyList <- function(x, val) {
    for (name in names(val)) {
      is_nested <- is.list(x[[name]]) && is.list(val[[name]])
      if (is_nested) .refuse("it takes lists with no lists inside.")
      x[[name]] <- val[[name]]
    }
    x
  }
  `length<-` <- function(x, value) as.vector(x)[seq_len(value)]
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
  .grouped <- function(x) {
    .ordering(length(x), function(i, j) {
      .precedes(x[[i]], x[[j]]) | (.is_same(x[[i]], x[[j]]) & i < j)
    })
  }
  .search <- function(value, table, places) {
    low <- 0L
    high <- length(table)
    while (low < high) {
      middle <- low + (high - low) %/% 2L
      if (.precedes(table[[places[middle + 1L]]], value)) low <- middle + 1L else high <- middle
    }
    if (low < length(table) && .is_same(table[[places[low + 1L]]], value)) places[low + 1L] else 0L
  }
  .repeats <- function(x) {
    places <- .grouped(x)
    is_repeat <- logical(length(x))
    for (k in .upward(2L, length(x))) {
      is_repeat[places[k]] <- .is_same(x[[places[k]]], x[[places[k - 1L]]])
    }
    is_repeat
  }
  .precedes <- function(a, b) {
    .choose(is.na(a) | is.na(b), is.na(a) + is.nan(a) < is.na(b) + is.nan(b), a < b)
  }
  .tallies <- function(codes, count) {
    tallies <- integer(count)
    for (code in codes) {
      if (code >= 1L && code <= length(tallies)) tallies[code] <- tallies[code] + 1L
    }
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
