# Factorisations and spectra from small to large, odd sizes included, to show any cliff. On a GPU
# whose python3 has it, CuPy is timed too.
# Usage, from the project's root: Rscript bench/sizes.R [largest size] [most rounds]

bench <- new.env()
source("bench/timing.R", bench)
settings <- bench$settings(if (bench$on_gpu) c(8192, 15, 0) else c(1024, 5, 0))
sizes <- sort(c(2^(5:13), 2^(5:12) + 1, 3 * 2^(4:11) - 1))
sizes <- sizes[sizes <= settings$n]
work <- alist(
  solve = solve(a, b), chol = chol(gram), qr = qr(a), eigen = eigen(gram, symmetric = TRUE),
  svd = svd(a)
)
own <- t(vapply(sizes, function(n) {
  a <- cl_compute(`dim<-`(cl_rnorm(n * n), c(n, n)))
  data <- list(a = a, b = cl_compute(cl_rnorm(n)), gram = cl_compute(crossprod(a)))
  bench$time_each(work, data, if (n > 2000) 2 else settings$times, 2)
}, double(length(work))))
rownames(own) <- sizes
cat(format(cl_device()), "\nmedian ms\n")
print(signif(1e3 * own, 3))
peer <- bench$cupy_times("sizes.py", settings)
if (!is.null(peer)) {
  cat("over CuPy's\n")
  print(round(own / peer[outer(sizes, names(work), function(n, name) paste0(name, n))], 2))
}
