# The methods of cl_solve(). Each solves for a right-hand side `r` of length 1, starting from zeros.
# After each iteration it gives its residual's length and `x` to `note()`, and stops on FALSE. It
# returns a list of `x`, and the `problem` if it broke down.

#' R's collector is slow to see that a large vector is done with, and new ones are slow to make
#' @param system A list, as in cl_solve().
#' @return A function that computes an array, and frees those in `...`, unless something else may
#'   have kept them.
#' @noRd
replacer <- function(system) {
  function(new, ...) {
    cl_compute(new)
    for (old in if (!system$is_watched) list(...)) {
      if (!are_same(list(old), list(system$record$x))) cl_release(.Call(ffi_array_buffer, old))
    }
    new
  }
}

#' Hestenes and Stiefel's conjugate gradients
#' @param system A list, as in cl_solve().
#' @param r An array.
#' @param note A function.
#' @noRd
run_cg <- function(system, r, note) {
  replacing <- replacer(system)
  x <- cl_compute(filled_like(r, length(r), 0))
  z <- system$precondition(r)
  p <- cl_compute(z + 0 * x)
  epsilon <- epsilon_of(r)
  rho <- sum(r * z)
  repeat {
    q <- system$times(p)
    curvature <- sum(p * q)
    if (!isTRUE(curvature > 0 && rho > 0 && curvature < Inf)) {
      return(list(x = x, problem = paste(
        "it broke down, because `a` or its preconditioner is not positive definite or not finite.",
        "\"gmres\" and \"bicgstab\" take other matrices"
      )))
    }
    alpha <- rho / curvature
    r <- replacing(r + -alpha * q, r, q)
    x <- replacing(x + alpha * p, x)
    squares <- sum(r * r)
    # Far below the type's precision, the recurrence says nothing and would underflow.
    if (!note(sqrt(squares), x) || squares < epsilon^3) {
      return(list(x = x))
    }
    z <- system$precondition(r)
    before <- rho
    rho <- if (are_same(list(z), list(r))) squares else sum(r * z)
    p <- replacing(z + rho / before * p, p)
  }
}

#' Van der Vorst's stabilised biconjugate gradients, preconditioned on the right
#' @param system,r,note As for run_cg().
#' @noRd
run_bicgstab <- function(system, r, note) {
  shadow <- p <- r
  x <- cl_compute(filled_like(r, length(r), 0))
  rho <- 1
  broken <- function() list(x = x, problem = "it broke down, by a division by zero or by NA")
  repeat {
    y <- cl_compute(system$precondition(p))
    v <- system$times(y)
    alpha <- rho / sum(shadow * v)
    if (!is.finite(alpha)) {
      return(broken())
    }
    s <- cl_compute(r + -alpha * v)
    z <- cl_compute(system$precondition(s))
    u <- system$times(z)
    size <- frobenius_norm(abs(u))
    omega <- sum(u * s) / size / size
    if (!is.finite(omega)) omega <- 0
    x <- cl_compute(x + alpha * y + omega * z)
    r <- cl_compute(s + -omega * u)
    goes_on <- note(sqrt(sum(r * r)), x)
    before <- rho
    rho <- sum(shadow * r)
    # Where the recurrence ends, another run can go on with a new shadow.
    if (!goes_on || !isTRUE(rho != 0 && omega != 0)) {
      return(list(x = x))
    }
    p <- cl_compute(r + rho / before * alpha / omega * (p + -omega * v))
  }
}

#' Saad and Schultz's GMRES, preconditioned on the right
#' @param system,r,note As for run_cg().
#' @noRd
run_gmres <- function(system, r, note) {
  most <- min(system$restart, length(r))
  basis <- new_window(r, c(length(r), most))
  on.exit(cl_release(basis[[1]]))
  triangle <- matrix(0, most, most)
  # The rotations so far, as one orthogonal matrix. Its first column is the rotated right-hand side.
  rotations <- diag(most + 1)
  problem <- NULL
  v <- r
  for (j in seq_len(most)) {
    known <- part_of(basis, c(0, 0), c(length(r), j))
    .Call(ffi_linalg_blend, window_of(v, c(length(r), 1)), part_of(known, c(0, j - 1)), c(1, 0), 0)
    step <- orthogonalised(system$times(cl_compute(system$precondition(v))), known)
    column <- c(rotations[1:j, 1:j] %*% step$weights, step$norm)
    radius <- norm(matrix(column[j + 0:1]), "F")
    if (!isTRUE(radius > 0 && radius < Inf)) {
      problem <- "it broke down, because `a` is singular or not finite"
      j <- j - 1
      break
    }
    pair <- column[j + 0:1] / radius
    rotations[j + 0:1, ] <- matrix(c(pair[[1]], -pair[[2]], pair[[2]], pair[[1]]), 2) %*%
      rotations[j + 0:1, ]
    triangle[1:j, j] <- c(column[seq_len(j - 1)], radius)
    if (!note(abs(rotations[[j + 1, 1]]))) break
    v <- cl_compute(step$rest / step$norm)
  }
  weights <- as_array_like(if (j > 0) backsolve(triangle, rotations[1:j, 1], j) else double(), r)
  x <- new_window(r, c(length(r), 1))
  used <- part_of(basis, c(0, 0), c(length(r), j))
  .Call(ffi_linalg_multiply, used, window_of(weights, c(j, 1)), x, c(1, 0), backend_of(x))
  list(x = system$precondition(adopt(x[[1]], "real")), problem = problem)
}

#' Gram and Schmidt's method, twice, which is enough
#' @param w An array.
#' @param basis A window of orthonormal columns.
#' @return A list of the `weights` of those in `w`, the `rest`, and its `norm`.
#' @noRd
orthogonalised <- function(w, basis) {
  count <- basis[[2]][[3]]
  rest <- writable(list(w), c(length(w), 1))
  weights <- new_window(w, c(count, 2))
  backend <- backend_of(rest)
  for (pass in 0:1) {
    own <- part_of(weights, c(0, pass), c(count, 1))
    .Call(ffi_linalg_multiply, transposed(basis), rest, own, c(1, 0), backend)
    .Call(ffi_linalg_multiply, basis, own, rest, c(-1, 1), backend)
  }
  rest <- adopt(rest[[1]], "real")
  list(
    weights = rowSums(matrix(cl_read(weights[[1]]), count)), rest = rest,
    norm = frobenius_norm(abs(rest))
  )
}
