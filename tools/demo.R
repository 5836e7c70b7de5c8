# A kernel density estimate of 7,980 tree-ring widths at each of them: as an array expression, as a
# kernel of one's own, and in base R.

library(ropencl, warn.conflicts = FALSE)
if (!cl_available()) {
  cl_sitrep()
  quit(status = 1)
}
print(cl_devices())
cat("\nUsing", format(cl_device()), "\n\n")

fp64 <- "cl_khr_fp64" %in% cl_info(cl_device(), "extensions")
real <- if (fp64) "double" else "float"
x <- as.vector(datasets::treering)
bandwidth <- 0.1

# This is one kernel, and the 7,980 by 7,980 matrix never exists.
as_expression <- function() {
  widths <- cl_array(x, real)
  u <- outer(widths, widths, "-") / bandwidth
  cl_collect(0.75 * colMeans(pmax(1 - u^2, 0)) / bandwidth)
}
epanechnikov <- cl_kernel("
  kernel void epanechnikov(global const real *x, int n, real bandwidth, global real *density) {
    size_t i = get_global_id(0);
    real total = 0;
    for (int j = 0; j < n; j++) {
      real u = (x[i] - x[j]) / bandwidth;
      total += max(1 - u * u, (real)0);
    }
    density[i] = 3 * total / (4 * n * bandwidth);
  }", defines = list(real = real))
as_kernel <- function() epanechnikov(x, length(x), bandwidth, cl_output(length(x)))$density
in_r <- function() {
  vapply(x, function(at) 0.75 * mean(pmax(1 - ((at - x) / bandwidth)^2, 0)) / bandwidth, 0)
}

r_time <- system.time(expected <- in_r())[["elapsed"]]
cat(
  sprintf("Density of treering at %d points, highest at %.3f\n", length(x), x[which.max(expected)])
)
ways <- list("array expression" = as_expression, "own kernel" = as_kernel)
for (way in names(ways)) {
  # The first run builds the kernel.
  ways[[way]]()
  seconds <- system.time(found <- ways[[way]]())[["elapsed"]]
  stopifnot(all.equal(found, expected, tolerance = if (fp64) 1e-12 else 1e-4))
  error <- max(abs(found - expected))
  cat(sprintf("%-16s %.3f s with transfers, within %.0e of base R\n", way, seconds, error))
}
cat(sprintf("%-16s %.3f s\n", "base R", r_time))
