# Array expressions and reductions on doubles, beside base R, a hand-written kernel and, on a GPU
# whose python3 has it, CuPy.
# Usage, from the project's root: Rscript bench/arrays.R [length] [rounds] [rounds of base R]

library(ropencl, warn.conflicts = FALSE)
on_gpu <- "gpu" %in% cl_info(cl_device(), "type")
settings <- if (on_gpu) c(1e8, 51, 1) else c(1e7, 21, 5)
given <- as.numeric(commandArgs(TRUE))
settings[seq_along(given)] <- given
n <- settings[[1]]
times <- settings[[2]]

host <- list(x = rnorm(n), y = runif(n))
device <- lapply(host, cl_array)
side <- floor(sqrt(n))
shapes <- list(square = c(side, side), tall = c(n %/% 100, 100), wide = c(100, n %/% 100))
for (shape in names(shapes)) {
  count <- prod(shapes[[shape]])
  values <- if (count == n) host$x else host$x[seq_len(count)]
  device[[shape]] <- `dim<-`(if (count == n) device$x else cl_array(values), shapes[[shape]])
  if (settings[[3]] > 0) host[[shape]] <- `dim<-`(values, shapes[[shape]])
}

work <- c(
  alist(map = exp(-x^2 / 2) * y + 1, summed = sum(exp(-x^2 / 2) * y), sum = sum(x)),
  unlist(lapply(names(shapes), function(shape) {
    totals <- c("colSums", "rowSums")
    structure(
      lapply(totals, function(f) call(f, as.name(shape))), names = paste0(totals, "_", shape)
    )
  }))
)

#' @param calls A named list of calls.
#' @param data A list of the variables that they use.
#' @param ... Further arguments of cl_bench().
#' @return A named vector of median seconds.
time_each <- function(calls, data, ...) {
  timings <- do.call(cl_bench, c(calls, list(...)), envir = list2env(data, parent = globalenv()))
  structure(timings$median, names = timings$name)
}

by_hand <- cl_kernel("
  kernel void by_hand(global const double *x, global const double *y, global double *out) {
    size_t i = get_global_id(0);
    out[i] = exp(-x[i] * x[i] / 2) * y[i] + 1;
  }")
buffers <- list(a = cl_buffer(device$x), b = cl_buffer(device$y), out = cl_buffer(length = n))
# As in arrays.py, each is timed in a loop of its own. The first rounds fill the pool.
calls <- c(work, by_hand = quote(by_hand(a, b, out)))
ours <- vapply(names(calls), function(name) {
  time_each(calls[name], c(device, buffers), times = times, warmup = times)
}, 0)
stopifnot(max(abs(cl_array(buffers$out) - eval(work$map, device))) < 1e-14)

table <- data.frame(ropencl = ours[names(work)])
if (settings[[3]] > 0) {
  for (call in work) stopifnot(all.equal(cl_collect(eval(call, device)), eval(call, host)))
  table$base_r <- time_each(work, host, times = settings[[3]], warmup = 0)
}
has_cupy <- on_gpu && system2("python3", c("-c", "'import cupy'"), stderr = FALSE) == 0
if (has_cupy) {
  lines <- system2("python3", c("bench/arrays.py", sprintf("%.0f", c(n, times))), stdout = TRUE)
  theirs <- utils::read.table(text = lines, row.names = 1)
  # R's matrices are stored by column. CuPy's own are stored by row.
  table$cupy <- theirs[sub("(Sums_.*)", "\\1_F", names(work)), 1]
  table$cupy_by_row <- theirs[match(paste0(names(work), "_C"), rownames(theirs)), 1]
}
cat(
  format(cl_device()), "\n", format(n), " doubles, median milliseconds of ", times, "\n", sep = ""
)
options(width = 140)
print(cbind(1e3 * table, times_as_fast = table[-1] / table$ropencl), digits = 3)
cat(sprintf(
  "hand-written kernel %.3f ms; the expression takes %.2fx its time\n",
  1e3 * ours[["by_hand"]], ours[["map"]] / ours[["by_hand"]]
))

# The cost of one small operation, beside a launch of a kernel that does the same.
count <- 20000
add_one <- cl_kernel("
  kernel void add_one(global const double *x, global double *out) {
    out[get_global_id(0)] = x[get_global_id(0)] + 1;
  }")
operate <- function(x) for (i in seq_len(count)) cl_compute(x + 1)
launch <- function(a, out) for (i in seq_len(count)) add_one(a, out)
small <- list(x = cl_array(runif(16)), a = cl_buffer(runif(16)), out = cl_buffer(length = 16))
rm(host, values)
us <- 1e6 / count * time_each(alist(array = operate(x), plain = launch(a, out)), small, times = 7)
cat(sprintf(
  "cl_compute(x + 1) on 16 values %.1f us; a plain launch %.1f us; %+.1f us\n",
  us[["array"]], us[["plain"]], us[["array"]] - us[["plain"]]
))
