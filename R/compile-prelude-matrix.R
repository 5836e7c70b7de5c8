# Functions of matrices, and linear algebra, in the compiled language.

# nolint start
local(envir = prelude, {
  diag <- function(x = 1, nrow, ncol, names = TRUE) {
    if (is.matrix(x)) return(.diagonal_of(x, names))
    if (!missing(nrow)) return(.diagonal_matrix(x, nrow, if (missing(ncol)) nrow else ncol))
    if (.is_never_single(x)) {
      cells <- .diagonal_matrix(x, length(x), length(x))
      return(if (names) .labelled_like(cells, x, 0L, x, 0L) else cells)
    }
    if (length(x) != 1L) stop("diag() of a vector needs `nrow` if its length depends on the data")
    .diagonal_matrix(1, x, x)
  }
  `diag<-` <- function(x, value) {
    count <- min(dim(x))
    if (length(value) != 1L && length(value) != count) stop("replacement diagonal has wrong length")
    values <- .stored(rep_len(value, count))
    changed <- .cells(nrow(x), ncol(x), function(i, j) {
      .choose(i == j, .at(values, min(i, j)), .cell(x, i, j))
    })
    .labelled_like(changed, x, 1L, x, 2L)
  }
  row <- function(x) .cells(nrow(x), ncol(x), function(i, j) i)
  col <- function(x) .cells(nrow(x), ncol(x), function(i, j) j)
  upper.tri <- function(x, diag = FALSE) if (diag) row(x) <= col(x) else row(x) < col(x)
  lower.tri <- function(x, diag = FALSE) if (diag) row(x) >= col(x) else row(x) > col(x)
  outer <- function(X, Y, FUN = "*", ...) {
    if (is.array(X) || is.array(Y)) .refuse("it takes vectors. Use `as.vector()`.")
    if (is.character(FUN) && FUN == "*") return(.labelled_like(tcrossprod(X, Y), X, 0L, Y, 0L))
    X <- .stored_if_local(X)
    Y <- .stored_if_local(Y)
    values <- match.fun(FUN)(.pairs(X, Y, TRUE), .pairs(X, Y, FALSE), ...)
    if (length(values) != length(X) * length(Y)) stop("`FUN` must give a value for each pair")
    .labelled_like(matrix(values, length(X), length(Y)), X, 0L, Y, 0L)
  }
  `%o%` <- function(X, Y) outer(X, Y)
  kronecker <- `%x%` <- function(X, Y) {
    X <- as.matrix(X)
    Y <- .stored(as.matrix(Y))
    .cells(nrow(X) * nrow(Y), ncol(X) * ncol(Y), function(i, j) {
      .cell(X, (i - 1L) %/% nrow(Y) + 1L, (j - 1L) %/% ncol(Y) + 1L) *
        .cell(Y, (i - 1L) %% nrow(Y) + 1L, (j - 1L) %% ncol(Y) + 1L)
    })
  }

  .by_line <- function(x, margin, f, na.rm) {
    if (is.null(nrow(x))) stop("'x' must be an array of at least two dimensions")
    if (length(dim(x)) > 2L) .refuse("it takes a matrix. Use `apply()`.")
    x <- as.matrix(x)
    line <- function(k) as.double(if (margin == 1L) x[k, ] else x[, k])
    .labelled_like(.generate(dim(x)[[margin]], function(k) f(line(k), na.rm = na.rm)), x, margin)
  }
  rowSums <- function(x, na.rm = FALSE) .by_line(x, 1L, sum, na.rm)
  colSums <- function(x, na.rm = FALSE) .by_line(x, 2L, sum, na.rm)
  rowMeans <- function(x, na.rm = FALSE) .by_line(x, 1L, mean, na.rm)
  colMeans <- function(x, na.rm = FALSE) .by_line(x, 2L, mean, na.rm)
  apply <- function(X, MARGIN, FUN, ...) {
    FUN <- match.fun(FUN)
    X <- .stored_if_local(if (is.data.frame(X)) as.matrix(X) else X)
    if (!is.array(X)) stop("dim(X) must have a positive length")
    slice <- .slicer(X, MARGIN)
    .applied(.map(.slice_count(X, MARGIN), function(k) FUN(slice(k), ...)), X, MARGIN)
  }
  sweep <- function(x, MARGIN, STATS, FUN = "-", ...) {
    if (!is.matrix(x)) .refuse("it takes a matrix.")
    match.fun(FUN)(x, matrix(STATS, nrow(x), ncol(x), byrow = MARGIN == 2), ...)
  }
  scale <- function(x, center = TRUE, scale = TRUE) {
    x <- as.matrix(x)
    if (!isFALSE(center)) {
      x <- sweep(x, 2L, .stored(if (isTRUE(center)) colMeans(x, TRUE) else center))
    }
    if (isFALSE(scale)) return(x)
    spread <- if (isTRUE(scale)) {
      sqrt(colSums(x^2, TRUE) / pmax(1, colSums(!is.na(x)) - 1))
    } else {
      scale
    }
    sweep(x, 2L, .stored(spread), "/")
  }
  norm <- function(x, type = "O") {
    switch(toupper(type),
      O = , `1` = max(colSums(abs(x))), I = max(rowSums(abs(x))), M = max(abs(x)) + 0,
      F = , E = sqrt(sum(x^2)), `2` = {
        if (NROW(x) > 1L && NCOL(x) > 1L) .refuse("the 2-norm is for vectors only. Use type \"F\".")
        sqrt(sum(x^2))
      },
      .refuse("there is no such type.")
    )
  }
  mahalanobis <- function(x, center, cov, inverted = FALSE) {
    rest <- sweep(if (is.matrix(x)) x else matrix(x, 1L), 2L, center)
    rowSums(rest %*% (if (inverted) cov else solve(cov)) * rest)
  }

  .square <- function(x) {
    x <- as.matrix(x)
    if (nrow(x) != ncol(x)) stop("the matrix must be square")
    matrix(.stored(as.double(x)), nrow(x), nrow(x))
  }
  .right_sides <- function(b, rows) {
    if (NROW(b) != rows) stop("the right side must have a row for each of the matrix")
    .stored(matrix(as.double(b), rows, NCOL(b)))
  }
  solve <- function(a, b, tol = .epsilon()) {
    square <- .square(a)
    solved <- .solved(square, if (!missing(b)) .right_sides(b, nrow(square)))
    if (solved$condition == Inf) stop("system is exactly singular")
    if (solved$condition * tol > 1) stop("system is computationally singular")
    x <- solved$x
    if (missing(b)) {
      .labelled_like(x, a, 2L, a, 1L)
    } else if (.has_dims(b)) {
      .labelled_like(x, a, 2L, b, 2L)
    } else {
      .as_unsure_as(.labelled_like(as.vector(x), a, 2L), b)
    }
  }
  det <- function(x) .determinant(.square(x))
  determinant <- function(x, logarithm = TRUE) {
    reduced <- .eliminated(.square(x), NULL)
    pivots <- diag(reduced$upper)
    modulus <- if (logarithm) sum(log(abs(pivots))) else prod(abs(pivots))
    list(modulus = modulus, sign = as.integer(
      .choose(any(pivots == 0), 1, reduced$sign * prod(sign(pivots)))
    ))
  }
  chol <- function(x) {
    root <- .cholesky(.square(x))
    if (!isTRUE(all(diag(root) > 0))) stop("the matrix is not positive definite")
    .labelled_like(root, x, 1L, x, 2L)
  }
  eigen <- function(x, symmetric, only.values = FALSE) {
    x <- .square(x)
    if (!all(is.finite(x))) stop("infinite or missing values in 'x'")
    if (missing(symmetric)) {
      if (sum(abs(x - t(x))) > 100 * .epsilon() * sum(abs(x))) stop("the matrix must be symmetric")
    } else if (!symmetric) {
      stop("the matrix must be symmetric")
    }
    found <- .diagonalised(x, !only.values)
    order <- order(found$values, decreasing = TRUE)
    list(
      values = .stored(found$values[order]),
      vectors = if (!only.values) found$vectors[, order, drop = FALSE]
    )
  }
  chol2inv <- function(x) {
    inverse <- backsolve(x, diag(1, NCOL(x)))
    tcrossprod(inverse)
  }
  backsolve <- function(r, x, k = NCOL(r), upper.tri = TRUE, transpose = FALSE) {
    r <- as.matrix(r)
    if (!isTRUE(k >= 1 && k <= min(dim(r)) && k <= NROW(x))) stop("invalid 'k' argument")
    rows <- seq_len(k)
    triangle <- .stored_if_local(if (transpose) t(r) else r)
    if (any(diag(triangle)[rows] == 0, na.rm = TRUE)) stop("the triangular matrix is singular")
    sides <- .right_sides(if (k == NROW(x)) x else .rows(x, rows), length(rows))
    solved <- .substituted(triangle, sides, length(rows), upper.tri != transpose)
    if (.has_dims(x)) solved else .as_unsure_as(as.vector(solved), x)
  }
  forwardsolve <- function(l, x, k = NCOL(l), upper.tri = FALSE, transpose = FALSE) {
    backsolve(l, x, k, upper.tri, transpose)
  }
})

# Every index here is a loop's own. So the loops of a small matrix unroll, and it stays in
# registers.
local(envir = trusted, {
  .cell <- function(x, i, j) x[[i, j]]
  .pairs <- function(x, y, is_first) {
    as.vector(.cells(length(x), length(y), function(i, j) if (is_first) x[[i]] else y[[j]]))
  }
  .one_norm <- function(x) {
    norm <- 0
    for (j in seq_len(ncol(x))) {
      total <- .plain_sum(abs(x[, j]))
      norm <- .choose(total > norm, total, norm)
    }
    norm
  }
  # R estimates the condition number. This takes the greater of two lower bounds, and 0 for NA.
  .solved <- function(a, b) {
    n <- nrow(a)
    reduced <- .eliminated(a, if (is.null(b)) diag(1, n) else b)
    least <- Inf
    for (k in seq_len(n)) {
      least <- .choose(abs(reduced$upper[k, k]) < least, abs(reduced$upper[k, k]), least)
    }
    x <- .substituted(reduced$upper, reduced$sides, n, TRUE)
    condition <- .one_norm(a) * if (is.null(b)) {
      .one_norm(x)
    } else {
      max(.one_norm(x) / .one_norm(b), 1 / (n * least), na.rm = TRUE)
    }
    list(x = x, condition = .choose(least == 0, Inf, .choose(condition < Inf, condition, 0)))
  }
  .determinant <- function(a) {
    reduced <- .eliminated(a, NULL)
    if (!.is_known(nrow(a)) || nrow(a) > 4L) return(reduced$sign * prod(diag(reduced$upper)))
    product <- reduced$sign
    for (k in seq_len(nrow(a))) product <- product * reduced$upper[k, k]
    product
  }
  # Jacobi's rotations, from the lower triangle, until a sweep finds nothing to do.
  .diagonalised <- function(a, has_vectors) {
    n <- nrow(a)
    vectors <- diag(1, n)
    for (p in seq_len(n)) for (q in .upward(p + 1L, n)) a[p, q] <- a[q, p]
    for (sweep in seq_len(60L)) {
      is_done <- TRUE
      for (p in seq_len(n)) for (q in .upward(p + 1L, n)) {
        beside <- a[p, q]
        if (abs(beside) > .epsilon() / 4 * sqrt(abs(a[p, p])) * sqrt(abs(a[q, q]))) {
          is_done <- FALSE
          ratio <- (a[q, q] / 2 - a[p, p] / 2) / beside
          tangent <- .choose(ratio < 0, -1, 1) / (abs(ratio) + sqrt(1 + ratio * ratio))
          cosine <- 1 / sqrt(1 + tangent * tangent)
          sine <- tangent * cosine
          upper <- a[p, p] - tangent * beside
          lower <- a[q, q] + tangent * beside
          for (i in seq_len(n)) {
            left <- a[i, p]
            right <- a[i, q]
            a[p, i] <- a[i, p] <- cosine * left - sine * right
            a[q, i] <- a[i, q] <- sine * left + cosine * right
            if (has_vectors) {
              left <- vectors[i, p]
              vectors[i, p] <- cosine * left - sine * vectors[i, q]
              vectors[i, q] <- sine * left + cosine * vectors[i, q]
            }
          }
          a[p, p] <- upper
          a[q, q] <- lower
          a[p, q] <- a[q, p] <- 0
        }
      }
      if (is_done) break
    }
    list(values = diag(a), vectors = vectors)
  }
  # Gaussian elimination with partial pivoting, of a matrix and any right sides.
  .eliminated <- function(a, b) {
    n <- nrow(a)
    columns <- if (is.null(b)) 0L else ncol(b)
    sign <- 1
    for (k in seq_len(n)) {
      best <- k
      size <- abs(a[k, k])
      for (i in .upward(k + 1L, n)) {
        is_larger <- abs(a[i, k]) > size
        best <- .choose(is_larger, i, best)
        size <- .choose(is_larger, abs(a[i, k]), size)
      }
      for (i in .upward(k + 1L, n)) {
        if (i == best) {
          sign <- -sign
          for (j in .upward(k, n)) {
            kept <- a[k, j]
            a[k, j] <- a[i, j]
            a[i, j] <- kept
          }
          for (j in seq_len(columns)) {
            kept <- b[k, j]
            b[k, j] <- b[i, j]
            b[i, j] <- kept
          }
        }
      }
      reciprocal <- .choose(size == 0, 0, 1 / a[k, k])
      for (i in .upward(k + 1L, n)) {
        factor <- a[i, k] * reciprocal
        for (j in .upward(k + 1L, n)) a[i, j] <- a[i, j] - factor * a[k, j]
        for (j in seq_len(columns)) b[i, j] <- b[i, j] - factor * b[k, j]
      }
    }
    list(upper = a, sides = b, sign = sign)
  }
  .substituted <- function(a, b, n, is_upper) {
    for (j in seq_len(ncol(b))) {
      for (step in seq_len(n)) {
        k <- if (is_upper) n + 1L - step else step
        value <- b[k, j] * (1 / a[k, k])
        b[k, j] <- value
        for (i in if (is_upper) .upward(1L, k - 1L, n) else .upward(k + 1L, n)) {
          b[i, j] <- b[i, j] - value * a[i, k]
        }
      }
    }
    b
  }
  .cholesky <- function(a) {
    n <- nrow(a)
    for (j in seq_len(n)) {
      for (i in .upward(1L, j, n)) {
        rest <- a[i, j]
        for (k in .upward(1L, i - 1L, n)) rest <- rest - a[k, i] * a[k, j]
        a[i, j] <- if (i == j) sqrt(rest) else rest / a[i, i]
      }
      for (i in .upward(j + 1L, n)) a[i, j] <- 0
    }
    a
  }
})
# nolint end

# The diagonal of a matrix has its names if its rows and columns have the same.
set_handler(".diagonal_of", function(x, has_names) {
  dims <- x$dims
  length <- if (is_same_count(dims[[1]], dims[[2]])) {
    dims[[1]]
  } else {
    unchecked(min(dims[[1]], dims[[2]]))
  }
  diagonal <- rearranged(x, length, function(at) cell_offset(at, at, dims[[1]]))
  is_named <- static_flag(has_names, "names") && identical(x$dimnames[[1]], x$dimnames[[2]])
  diagonal$names <- if (is_named) x$dimnames[[1]]
  diagonal
})

set_handler(".diagonal_matrix", function(x, nrow, ncol) {
  dims <- list(as_count(nrow), as_count(ncol))
  values <- resized(as_number(x), dims[[1]])
  zero <- literal(0, values$type)
  cells <- lazy_vector(values$type, count_product(dims), parts = list(apart(values)), function(at) {
    cell <- split_offset(at, dims)
    selected(unchecked(cell[[1]] == cell[[2]]), element_of(values, cell[[1]]), zero)
  })
  cells$tag <- values$tag
  with_dims(cells, dims)
})

#' Take a value as the margins of an array
#' @param x A vector that has dimensions.
#' @param margins A value.
#' @noRd
static_margins <- function(x, margins) {
  margins <- static_value(margins, "`MARGIN`")
  if (!all(margins %in% seq_along(x$dims)) || anyDuplicated(margins)) {
    refuse("`MARGIN` must be numbers of the array's dimensions.")
  }
  margins
}

set_handler(".slice_count", function(x, margins) {
  as_integer_count(count_product(x$dims[static_margins(x, margins)]))
})

# A function that gives the part of an array at one of the cells of its margins.
set_handler(".slicer", function(x, margins) {
  margins <- static_margins(x, margins)
  list(kind = "function", call = function(values) {
    offsets <- split_offset(values[[1]]$offset, x$dims[margins])
    positions <- Map(
      function(at, extent) c(position_at(at), list(up_to = extent)), offsets, x$dims[margins]
    )
    array_part(x, replace(rep(list(absent), length(x$dims)), margins, positions), TRUE)
  })
})

# What `apply()` makes of the values of its function.
set_handler(".applied", function(values, x, margins) {
  margins <- static_margins(x, margins)
  if (values$kind == "nothing") {
    return(values)
  }
  values <- as_vector(values)
  labels <- x$dimnames[margins] %||% vector("list", length(margins))
  if (!is.null(values$dims)) labels <- c(list(values$dimnames[[1]]), labels)
  filled_array(values, c(checked_dims(values)[1], x$dims[margins]), labels)
})
