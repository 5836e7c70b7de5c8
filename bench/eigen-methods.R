# eigen() beside the methods that it does not use, each written with the package's own products and
# factorisations. QDWH is whole, and the others are parts. None is tuned, and R's time counts.
# Usage, from the project's root: Rscript bench/eigen-methods.R [size] [rounds]

bench <- new.env()
source("bench/timing.R", bench)
settings <- bench$settings(if (bench$on_gpu) c(4096, 3, 0) else c(512, 1, 0))
n <- settings$n
width <- 64

#' Make an identity matrix on the device
#' @param n Number: its rows.
identity_matrix <- function(n) diag(cl_full(1, n))

#' Find a symmetric matrix's sign, by the dynamically weighted Halley iteration
#' @param x A symmetric array, whose condition number is at most 1e8.
matrix_sign <- function(x) {
  x <- x / norm(x, "F")
  one <- identity_matrix(nrow(x))
  least <- 1e-8
  while (1 - least > 1e-15) {
    d <- (4 * (1 - least^2) / least^4)^(1 / 3)
    a <- sqrt(1 + d) + sqrt(8 - 4 * d + 8 * (2 - least^2) / (least^2 * sqrt(1 + d))) / 2
    b <- (a - 1)^2 / 4
    weight <- a + b - 1
    damped <- if (weight > 100) {
      q <- qr.Q(qr(rbind(sqrt(weight) * x, one), tol = 0))
      tcrossprod(q[seq_len(nrow(x)), ], q[-seq_len(nrow(x)), ]) / sqrt(weight)
    } else {
      x %*% chol2inv(chol(one + weight * crossprod(x)))
    }
    x <- cl_compute(b / weight * x + (a - b / weight) * damped)
    least <- least * (a + b * least^2) / (1 + weight * least^2)
  }
  x
}

#' Find a symmetric matrix's eigenvectors, by splitting its spectrum until the parts are small
#' @param x A symmetric array.
qdwh <- function(x) {
  if (nrow(x) <= n / 3) {
    return(eigen(x, symmetric = TRUE)$vectors)
  }
  one <- identity_matrix(nrow(x))
  upper <- (matrix_sign(x - median(diag(x)) * one) + one) / 2
  kept <- seq_len(round(sum(diag(upper))))
  q <- qr.Q(qr(upper %*% upper[, kept], tol = 0), complete = TRUE)
  do.call(cbind, lapply(list(q[, kept], q[, -kept]), function(v) v %*% qdwh(crossprod(v, x %*% v))))
}

#' Do the work of reducing a matrix to a band: each panel's QR, and the products of its update
#' @param x A symmetric array.
band_work <- function(x) {
  for (rows in seq(n - width, width, -width)) {
    panel <- qr(x[seq_len(rows), seq_len(width)], tol = 0)$qr
    rest <- cl_compute(x[seq_len(rows), seq_len(rows)])
    last <- cl_compute(tcrossprod(cbind(panel, rest %*% panel)))
  }
  last
}

#' Do the small problems of one sweep of block Jacobi, and none of its products
#' @param pairs A stack of symmetric arrays: one for each pair of blocks.
jacobi_work <- function(pairs) {
  for (step in seq_len(2 * n / width - 1)) last <- cl_batch(eigen, pairs, symmetric = TRUE)$vectors
  last
}

noise <- `dim<-`(cl_rnorm(n * n), c(n, n))
x <- cl_compute(noise + t(noise))
blocks <- `dim<-`(noise[, seq_len(width)], c(width, width, n / width))
pairs <- cl_compute(cl_batch(crossprod, blocks))
vectors <- qdwh(x)
turned <- crossprod(vectors, x %*% vectors)
stopifnot(max(abs(turned - diag(diag(turned)))) < 1e-8 * max(abs(turned)))
work <- alist(
  eigen = eigen(x, symmetric = TRUE)$vectors, qdwh = qdwh(x), first_stage = band_work(x),
  jacobi_sweep = jacobi_work(pairs)
)
bench$report(
  data.frame(ropencl = bench$time_each(work, list(), settings$times, 1)), settings, paste("size", n)
)
