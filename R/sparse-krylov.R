# The methods of cl_solve(). Each solves for a right-hand side `r` of length 1, starting from zeros.
# After each iteration it gives its residual's length and `x` to `note()`, and stops on FALSE. It
# returns a list of `x`, and the `problem` if it broke down.

#' Make vectors that a solver updates in place
#'
#' An array for each update would be garbage, which R's collector is slow to see, and large buffers
#' are slow to make. The solver owns these buffers, and no array that it gives out shares them.
#' @param like An array, whose type, length and context they get.
#' @param names Character vector: what the solver calls them.
#' @return A list of functions of a vector's name. `set` gives it the values of an array, `read`
#'   gives an array that holds until the vector is next written, and `copy` one that lasts.
#'   `strided` gives it as a matrix of one column.
#' @noRd
new_workspace <- function(like, names) {
  extents <- c(length(like), 1)
  vectors <- sapply(c(names, "spare"), function(name) new_strided(like, extents), simplify = FALSE)
  list(
    set = function(name, x) {
      .Call(ffi_array_compute_into, x, vectors$spare$buffer)
      vectors[c(name, "spare")] <<- vectors[c("spare", name)]
    },
    read = function(name) input_array(vectors[[name]]$buffer),
    copy = function(name) input_array(cl_buffer(vectors[[name]]$buffer)),
    strided = function(name) vectors[[name]]
  )
}

#' Make the function that sets a workspace's `q` to the product of a system with its `p`
#' @param system A list, as in cl_solve().
#' @param work A list, from new_workspace().
#' @noRd
workspace_product <- function(system, work) {
  if (is.null(system$a)) {
    return(function() work$set("q", system$times(work$copy("p"))))
  }
  if (is_array(system$a)) {
    a <- strided_of(system$a)
    return(function() gemm(a, work$strided("p"), work$strided("q"), backend_of(system$a)))
  }
  memo <- memo_of(system$a)
  function() {
    .Call(
      ffi_sparse_multiply, memo$parts, plans_in(memo), work$strided("p"), work$strided("q"),
      backend_of(memo$parts$values)
    )
  }
}

#' Run Hestenes and Stiefel's conjugate gradients
#' @param system A list, as in cl_solve().
#' @param r An array: the right-hand side.
#' @param note A function of a residual's length and `x`, which tells whether to go on.
#' @noRd
run_cg <- function(system, r, note) {
  work <- new_workspace(r, c("x", "r", "p", "q"))
  multiply <- workspace_product(system, work)
  # A user's function may keep what it is given.
  residual <- if (system$has_own_preconditioner) work$copy else work$read
  epsilon <- epsilon_of(r)
  z <- system$precondition(r)
  work$set("x", filled_like(r, length(r), 0))
  work$set("r", r)
  work$set("p", z + 0 * work$read("x"))
  rho <- sum(r * z)
  repeat {
    multiply()
    p <- work$read("p")
    q <- work$read("q")
    curvature <- sum(p * q)
    if (!isTRUE(curvature > 0 && rho > 0 && curvature < Inf)) {
      return(list(x = work$read("x"), problem = paste(
        "it broke down, because `a` or its preconditioner is not positive definite or not finite.",
        "\"gmres\" and \"bicgstab\" take other matrices"
      )))
    }
    alpha <- rho / curvature
    work$set("r", work$read("r") + -alpha * q)
    work$set("x", work$read("x") + alpha * p)
    r <- residual("r")
    squares <- sum(r * r)
    # Far below the type's precision, the recurrence says nothing and would underflow.
    if (!note(sqrt(squares), work$copy("x")) || squares < epsilon^3) {
      return(list(x = work$read("x")))
    }
    z <- system$precondition(r)
    before <- rho
    rho <- if (are_same(list(z), list(r))) squares else sum(r * z)
    work$set("p", z + rho / before * p)
  }
}

#' Run van der Vorst's stabilised biconjugate gradients, preconditioned on the right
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

#' Run Saad and Schultz's GMRES, preconditioned on the right
#' @param system,r,note As for run_cg().
#' @noRd
run_gmres <- function(system, r, note) {
  max_steps <- min(system$restart, length(r))
  basis <- new_strided(r, c(length(r), max_steps))
  on.exit(cl_release(basis$buffer))
  triangle <- matrix(0, max_steps, max_steps)
  # The rotations so far, as one orthogonal matrix. Its first column is the rotated right-hand side.
  rotations <- diag(max_steps + 1)
  problem <- NULL
  v <- r
  for (j in seq_len(max_steps)) {
    known <- submatrix(basis, c(0, 0), c(length(r), j))
    axpby(strided_of(v, c(length(r), 1)), submatrix(known, c(0, j - 1)))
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
  used <- submatrix(basis, c(0, 0), c(length(r), j))
  x <- gemm(used, strided_of(weights, c(j, 1)), new_strided(r, c(length(r), 1)), backend_of(r))
  list(x = system$precondition(input_array(x$buffer)), problem = problem)
}

#' Take a basis out of a vector, by Gram and Schmidt's method. Twice is enough.
#' @param w An array: the vector.
#' @param basis A strided matrix of orthonormal columns.
#' @return A list of the `weights` of those in `w`, the `rest`, and its `norm`.
#' @noRd
orthogonalised <- function(w, basis) {
  count <- basis$columns
  rest <- mutable_copy(list(w), c(length(w), 1))
  weights <- new_strided(w, c(count, 2))
  backend <- backend_of(w)
  for (pass in 0:1) {
    own <- gemm(transposed(basis), rest, submatrix(weights, c(0, pass), c(count, 1)), backend)
    gemm(basis, own, rest, backend, alpha = -1, beta = 1)
  }
  rest <- input_array(rest$buffer)
  list(
    weights = rowSums(matrix(cl_read(weights$buffer), count)), rest = rest,
    norm = frobenius_norm(abs(rest))
  )
}
