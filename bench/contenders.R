# What the benchmarks share: the same kernel in ropencl, CRAN's OpenCL and plain C on one device,
# and a timer. Source this from the project's root, into an environment.

library(ropencl, warn.conflicts = FALSE)

add_source <- "
  kernel void add(global const double *a, global const double *b, global double *out) {
    size_t i = get_global_id(0);
    out[i] = a[i] + b[i];
  }"
add <- cl_kernel(add_source)
device_name <- cl_info(cl_device(), "name")

peer_context <- local({
  devices <- unlist(lapply(OpenCL::oclPlatforms(), OpenCL::oclDevices, type = "all"))
  names <- vapply(devices, function(device) trimws(OpenCL::oclInfo(device)$name), "")
  OpenCL::oclContext(devices[[match(device_name, names)]], precision = "double")
})

# That package passes a new output buffer and its length first.
peer_add <- OpenCL::oclSimpleKernel(peer_context, "add", "
  kernel void add(global double *out, const uint n, global const double *a,
                  global const double *b) {
    size_t i = get_global_id(0);
    out[i] = a[i] + b[i];
  }", "double")

local({
  library <- tempfile(fileext = ".so")
  flags <- c("-O2", "-shared", "-fPIC", "bench/plain.c", "-o", shQuote(library), "-lOpenCL")
  stopifnot(system2(Sys.getenv("CC", "cc"), flags) == 0)
  dyn.load(library)
})

#' @param routine A string: a function of plain.c.
#' @param ... Its arguments, but for `ok`.
#' @return A flag: whether its result was right.
plain <- function(routine, ...) {
  .C(routine, ..., ok = 0L)$ok == 1
}
stopifnot(plain("plain_open", device_name, add_source))

#' @param run A function that does the work and waits for it.
#' @param check A function of its value that says whether that is right.
contender <- function(run, check = isTRUE) {
  list(run = run, check = check)
}

#' Times the contenders in turn, after one round that warms up and checks each result
#' @param contenders A named list, from contender().
#' @param times A whole number of timed rounds.
#' @param collect A function that frees garbage before each run.
#' @return A named vector of median seconds.
race <- function(contenders, times, collect = gc) {
  tidy <- function() {
    collect()
    .C("plain_tidy")
  }
  for (name in names(contenders)) {
    tidy()
    if (!contenders[[name]]$check(contenders[[name]]$run())) stop(name, " gave a wrong result")
  }
  runs <- lapply(contenders, function(one) as.call(list(one$run)))
  timings <- do.call(cl_bench, c(runs, list(times = times, warmup = 0, before = tidy)))
  structure(timings$median, names = timings$name)
}

cat(format(cl_device()), ", driver ", cl_info(cl_device(), "driver_version"), "; ",
  parallel::detectCores(), " cores; OpenCL ", format(packageVersion("OpenCL")), "\n",
  sep = ""
)
