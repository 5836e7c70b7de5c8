# Products, factorisations and distances, beside base R and, on a GPU whose python3 has them, CuPy
# and torch. The size is that of the product on a GPU: the other work grows with it.
# Usage, from the project's root: Rscript bench/algebra.R [size] [rounds] [rounds of base R]

bench <- new.env()
source("bench/timing.R", bench)
settings <- bench$settings(if (bench$on_gpu) c(4096, 9, 1) else c(2000, 5, 3))
n <- settings$n
large <- if (bench$on_gpu) 2 * n else n
normal <- function(rows, columns = rows, type = "double") {
  cl_compute(`dim<-`(cl_rnorm(rows * columns, type = type), c(rows, columns)))
}
data <- list(
  a = normal(n), b = normal(n), a_odd = normal(n - 95), b_odd = normal(n - 95),
  a_float = normal(n, n, "float"), b_float = normal(n, n, "float"), wide = normal(2 * large),
  v = drop(normal(2 * large, 1)), square = normal(large), rhs = drop(normal(large, 1)),
  table = normal(round(n / 4096 * 10000), round(n / 4096 * 5000)), tall = normal(250 * n, 100),
  points = normal(if (bench$on_gpu) round(n / 4096 * 20000) else 2.5 * n, 100)
)
data$positive <- cl_compute(crossprod(data$square) + diag(cl_full(large, large)))
work <- alist(
  product = a %*% b, odd = a_odd %*% b_odd, float = a_float %*% b_float, gemv = wide %*% v,
  gevm = v %*% wide, tall = crossprod(tall), cor = cor(table), chol = chol(positive),
  solve = solve(square, rhs), qr = qr(tall), dist = dist(points)
)
# On a GPU the distances stay on the device, as torch's do.
device <- c(data, dist = if (bench$on_gpu) cl_dist)
table <- data.frame(ropencl = bench$time_each(work, device, settings$times))

with(data, {
  near <- function(x, y, tolerance = 1e-9) stopifnot(max(abs(x - y)) <= tolerance * max(abs(y)))
  times <- function(m, x) rowSums(sweep(m, 2, x, "*"))
  for (pair in list(list(a, b), list(a_odd, b_odd), list(a_float, b_float))) {
    tolerance <- if (cl_type(pair[[1]]) == "float") 1e-4 else 1e-9
    near(rowSums(pair[[1]] %*% pair[[2]]), times(pair[[1]], rowSums(pair[[2]])), tolerance)
  }
  near(drop(wide %*% v), times(wide, v))
  near(drop(v %*% wide), colSums(wide * v))
  near(crossprod(chol(positive)), positive)
  near(times(square, solve(square, rhs)), rhs, 1e-7)
  near(crossprod(qr.R(qr(tall))), crossprod(tall))
  near(cor(table)[1:9, 1:9], cor(cl_collect(table[, 1:9])))
  near(cl_dist(points)[1:9, 1:9], as.matrix(dist(cl_collect(points[1:9, ]))))
})
if (settings$in_r > 0) {
  # At a GPU's sizes, base R takes minutes over these.
  quick <- work[!bench$on_gpu | !names(work) %in% c("cor", "qr", "dist")]
  table$base_r <- bench$time_each(quick, lapply(data, cl_collect), settings$in_r, 0)[names(work)]
}
table$cupy <- bench$cupy_times("algebra.py", settings)[names(work)]
bench$report(table, settings, paste("size", n))
