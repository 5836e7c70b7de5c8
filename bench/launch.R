# The cost of one queued launch with three buffers, beside CRAN's OpenCL and plain C, and the time
# that library(ropencl) takes.
# Usage, from the project's root: Rscript bench/launch.R [launches] [rounds]

bench <- new.env()
source("bench/contenders.R", bench)
contender <- bench$contender
arguments <- as.numeric(commandArgs(TRUE))
count <- as.integer(if (length(arguments) > 0) arguments[[1]] else 20000)
times <- if (length(arguments) > 1) arguments[[2]] else 9

x <- runif(16)
y <- runif(16)
invisible(.C("plain_data", 16))
is_sum <- function(values) identical(values, x + y)

ours <- function() {
  a <- cl_buffer(x)
  b <- cl_buffer(y)
  out <- cl_buffer(length = 16)
  add <- bench$add
  for (i in seq_len(count)) add(a, b, out)
  cl_read(out)
}

theirs <- function() {
  a <- OpenCL::as.clBuffer(x, bench$peer_context)
  b <- OpenCL::as.clBuffer(y, bench$peer_context)
  run <- OpenCL::oclRun
  add <- bench$peer_add
  for (i in seq_len(count)) out <- run(add, 16, a, b)
  out[]
}

us <- 1e6 / count * bench$race(list(
  ropencl = contender(ours, is_sum),
  "CRAN OpenCL" = contender(theirs, is_sum),
  "plain C, with an event" = contender(function() bench$plain("plain_launches", count, 1L)),
  "plain C, without" = contender(function() bench$plain("plain_launches", count, 0L))
), times)
cat(sprintf("%d launches and one read, median microseconds for each of %d\n", count, times))
cat(sprintf(
  "%-24s %7.2f   ropencl: %+6.2f, %.2fx as fast\n", names(us), us, us[[1]] - us, us / us[[1]]
), sep = "")

load_seconds <- replicate(5, as.numeric(system2(
  file.path(R.home("bin"), "Rscript"), c("-e", shQuote("cat(system.time(library(ropencl))[[3]])")),
  stdout = TRUE
)))
cat(sprintf("library(ropencl): %.3f s\n", median(load_seconds)))
