# Array expressions and reductions on doubles, beside base R, a hand-written kernel and, on a GPU
# whose python3 has it, CuPy.
# Usage, from the project's root: Rscript bench/arrays.R [length] [rounds] [rounds of base R]

bench <- new.env()
source("bench/timing.R", bench)
settings <- bench$settings(if (bench$on_gpu) c(1e8, 51, 1) else c(1e7, 21, 5))
n <- settings$n
device <- lapply(list(x = cl_rnorm(n), y = cl_runif(n)), cl_compute)
side <- floor(sqrt(n))
shapes <- list(square = c(side, side), tall = c(n %/% 100, 100), wide = c(100, n %/% 100))
for (shape in names(shapes)) {
  device[[shape]] <- cl_compute(`dim<-`(head(device$x, prod(shapes[[shape]])), shapes[[shape]]))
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

by_hand <- cl_kernel("
  kernel void by_hand(global const double *x, global const double *y, global double *out) {
    size_t i = get_global_id(0);
    out[i] = exp(-x[i] * x[i] / 2) * y[i] + 1;
  }")
buffers <- list(a = cl_buffer(device$x), b = cl_buffer(device$y), out = cl_buffer(length = n))
ours <- bench$time_each(
  c(work, by_hand = quote(by_hand(a, b, out))), c(device, buffers), settings$times
)
stopifnot(max(abs(cl_array(buffers$out) - eval(work$map, device))) < 1e-14)

table <- data.frame(ropencl = ours[names(work)])
if (settings$in_r > 0) {
  host <- lapply(device, cl_collect)
  for (call in work) stopifnot(all.equal(cl_collect(eval(call, device)), eval(call, host)))
  table$base_r <- bench$time_each(work, host, settings$in_r, 0)
  rm(host)
}
# R's matrices are stored by column. CuPy's own are stored by row.
theirs <- bench$cupy_times("arrays.py", settings)
table$cupy <- theirs[sub("(Sums_.*)", "\\1_F", names(work))]
table$cupy_by_row <- theirs[paste0(names(work), "_C")]
bench$report(table, settings)
cat(sprintf(
  "hand-written kernel %.3f ms; the expression takes %.2fx its time\n",
  1e3 * ours[["by_hand"]], ours[["map"]] / ours[["by_hand"]]
))

folds <- bench$time_each(
  alist(sum = sum(x), reduce = cl_reduce(x, `+`), cumsum = cumsum(x), scan = cl_scan(x, `+`)),
  device, settings$times
)
cat(sprintf(
  "%s with `+` %.3f ms, %.2fx the time of %s\n", c("cl_reduce()", "cl_scan()"),
  1e3 * folds[c(2, 4)],
  folds[c(2, 4)] / folds[c(1, 3)], c("sum()", "cumsum()")
), sep = "")

# The cost of one small operation, beside a launch of a kernel that does the same.
count <- 20000
add_one <- cl_kernel("
  kernel void add_one(global const double *x, global double *out) {
    out[get_global_id(0)] = x[get_global_id(0)] + 1;
  }")
operate <- function(x) for (i in seq_len(count)) cl_compute(x + 1)
launch <- function(a, out) for (i in seq_len(count)) add_one(a, out)
small <- list(x = cl_array(runif(16)), a = cl_buffer(runif(16)), out = cl_buffer(length = 16))
both <- alist(array = operate(x), plain = launch(a, out), times = 7)
us <- 1e6 / count * do.call(cl_bench, both, envir = list2env(small))$median
cat(sprintf(
  "cl_compute(x + 1) on 16 values %.1f us; a plain launch %.1f us; %+.1f us\n",
  us[[1]], us[[2]], us[[1]] - us[[2]]
))
