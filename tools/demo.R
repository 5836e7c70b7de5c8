# A kernel density estimate of 7,980 tree-ring widths at each of them, on a device and in base R.

library(ropencl)
if (!cl_available()) {
  cl_sitrep()
  quit(status = 1)
}
print(cl_devices())
cat("\nUsing", format(cl_device()), "\n\n")

fp64 <- "cl_khr_fp64" %in% cl_info(cl_device(), "extensions")
epanechnikov <- cl_kernel("
  kernel void epanechnikov(global const real *x, int n, real bandwidth, global real *density) {
    size_t i = get_global_id(0);
    real total = 0;
    for (int j = 0; j < n; j++) {
      real u = (x[i] - x[j]) / bandwidth;
      total += max(1 - u * u, (real)0);
    }
    density[i] = 3 * total / (4 * n * bandwidth);
  }", defines = list(real = if (fp64) "double" else "float"))

x <- as.vector(datasets::treering)
bandwidth <- 0.1
on_device <- function() epanechnikov(x, length(x), bandwidth, cl_output(length(x)))$density
in_r <- function() {
  vapply(x, function(at) 0.75 * mean(pmax(1 - ((at - x) / bandwidth)^2, 0)) / bandwidth, 0)
}

# Some drivers finish compiling at the first launch.
invisible(on_device())
device_time <- system.time(found <- on_device())[["elapsed"]]
r_time <- system.time(expected <- in_r())[["elapsed"]]
stopifnot(all.equal(found, expected, tolerance = if (fp64) 1e-12 else 1e-4))

cat(sprintf("Density of treering at %d points, highest at %.3f\n", length(x), x[which.max(found)]))
cat(sprintf("Agrees with base R to %.1e\n", max(abs(found - expected))))
cat(sprintf("device %.3f s, with transfers\nbase R %.3f s\n", device_time, r_time))
