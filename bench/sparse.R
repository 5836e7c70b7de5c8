# Sparse products and conjugate gradients, beside Matrix and, on a GPU whose python3 has it, CuPy.
# The size is the side of a five-point grid. The matrix with skewed rows has about as many entries.
# Usage, from the project's root: Rscript bench/sparse.R [size] [rounds] [rounds of Matrix]

bench <- new.env()
source("bench/timing.R", bench)
settings <- bench$settings(if (bench$on_gpu) c(3000, 60, 1) else c(1000, 9, 5))
side <- as.integer(settings$n)
n <- side * side

#' The parts are made on the device, since Matrix takes longer over them than all the timings do
#' @param lengths An integer array: the entries of each row.
#' @param entries A function of each entry's row and its place in that, from 0, which gives a list
#'   of the columns and the values.
#' @param columns A number: those of the matrix.
from_rows <- function(lengths, entries, columns = length(lengths)) {
  starts <- cumsum(c(lengths[1] * 0L, lengths))
  rows <- cl_compute(rep(cl_seq(0L, length(lengths) - 1L), lengths))
  parts <- entries(rows, cl_seq(0L, length(rows) - 1L) - starts[rows + 1L])
  ropencl:::new_sparse(
    starts, parts[[1]], parts[[2]], list(dim = as.integer(c(length(lengths), columns)))
  )
}
point <- cl_seq(0L, n - 1L)
neighbours <- list(
  point >= side, point %% side > 0L, point >= 0L, point %% side < side - 1L, point < n - side
)
grid <- from_rows(cl_compute(Reduce(`+`, neighbours)), function(rows, places) {
  steps <- cl_array(c(-side, -1L, 0L, 1L, side))[(which(do.call(rbind, neighbours)) - 1L) %% 5L +
    1L]
  list(rows + steps, ifelse(steps == 0L, 4, -1))
})
# Pareto's law of index 1.5 gives a mean of about 25. Each row's columns are spread at random.
m <- as.integer(round(n * 2 / 9))
lengths <- cl_compute(cl_array(pmin(8.5 * cl_runif(m)^(-1 / 1.5), m), "integer"))
skewed <- from_rows(lengths, function(rows, places) {
  width <- m %/% lengths[rows + 1L]
  list(places * width + cl_array(cl_runif(length(rows)) * width, "integer"), cl_rnorm(length(rows)))
})
#' @param rows,columns,each Numbers: the size of a random matrix, and the entries of each row.
even <- function(rows, columns, each) {
  width <- as.integer(columns %/% each)
  from_rows(cl_array(rep(as.integer(each), rows)), columns = columns, function(rows, places) {
    list(
      places * width + cl_array(cl_runif(length(rows)) * width, "integer"), cl_rnorm(length(rows))
    )
  })
}
normal <- function(rows, columns) cl_compute(`dim<-`(cl_rnorm(rows * columns), c(rows, columns)))
data <- list(
  grid = grid, skewed = skewed, v = normal(n, 1), w = normal(m, 1), block = normal(n, 32),
  other = normal(m, 32), random = even(m %/% 10, m %/% 10, 20), design = even(n %/% 9, 100, 5),
  full = even(2500, 300, 60)
)
work <- alist(
  grid = grid %*% v, skewed = skewed %*% w, grid_32 = grid %*% block, skewed_32 = skewed %*% other,
  grid_grid = grid %*% grid, random_random = random %*% random, design_gram = crossprod(design),
  full_gram = crossprod(full),
  cg = suppressWarnings(cl_solve(grid, v, preconditioner = "none", tol = 0, maxit = 200)),
  cg_jacobi = suppressWarnings(cl_solve(grid, v, tol = 0, maxit = 200))
)
cat(length(grid@values), "and", length(skewed@values), "entries\n")
table <- data.frame(
  ropencl = c(
    bench$time_each(work[1:8], data, settings$times), bench$time_each(work[9:10], data, 3, 1)
  )
)

for (pair in list(data[c("grid", "block")], data[c("skewed", "other")])) {
  x <- pair[[1]]
  terms <- x@values * pair[[2]][, 32][x@columns + 1L]
  sums <- diff(c(terms[1] * 0, cumsum(terms))[x@starts + 1L])
  stopifnot(
    max(abs((x %*% pair[[2]])[, 32] - sums)) < 1e-8, max(abs(x %*% pair[[2]][, 32] - sums)) < 1e-8
  )
}
for (x in data[c("grid", "random", "design", "full")]) {
  ones <- rep(1, ncol(x))
  expected <- crossprod(x, x %*% ones)
  stopifnot(max(abs(crossprod(x) %*% ones - expected)) < 1e-9 * max(abs(expected)))
}
if (settings$in_r > 0) {
  library(Matrix, warn.conflicts = FALSE)
  quick <- work[if (bench$on_gpu) 1:2 else 1:8]
  host <- lapply(data[unique(unlist(lapply(quick, all.vars)))], cl_collect)
  table$matrix <- bench$time_each(quick, host, settings$in_r, 1)[names(work)]
}
table$cupy <- bench$cupy_times("sparse.py", settings)[names(work)]
bench$report(table, settings, paste("side", side))
