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
is_total <- function(values) identical(values, Reduce(`+`, rep(list(y), count), x))

# In a chain, each launch adds to the result of the last, so they must run in turn.
our_chain <- function() {
  total <- cl_buffer(x)
  b <- cl_buffer(y)
  add <- bench$add
  for (i in seq_len(count)) add(total, b, total)
  cl_read(total)
}

their_chain <- function() {
  total <- OpenCL::as.clBuffer(x, bench$peer_context)
  b <- OpenCL::as.clBuffer(y, bench$peer_context)
  run <- OpenCL::oclRun
  add <- bench$peer_add
  for (i in seq_len(count)) total <- run(add, 16, total, b)
  total[]
}

# Independent launches may overlap. CRAN's OpenCL gives each a new output.
unordered <- cl_queue(out_of_order = TRUE)
outputs <- replicate(250, cl_buffer(length = 16))

our_independent <- function() {
  a <- cl_buffer(x)
  b <- cl_buffer(y)
  add <- bench$add
  for (out in rep_len(outputs, count)) add(a, b, out, .queue = unordered)
  cl_finish(unordered)
  cl_read(out)
}

their_independent <- function() {
  a <- OpenCL::as.clBuffer(x, bench$peer_context)
  b <- OpenCL::as.clBuffer(y, bench$peer_context)
  run <- OpenCL::oclRun
  add <- bench$peer_add
  for (i in seq_len(count)) out <- run(add, 16, a, b)
  out[]
}

us <- 1e6 / count * bench$race(list(
  "ropencl, chain" = contender(our_chain, is_total),
  "CRAN OpenCL, chain" = contender(their_chain, is_total),
  "plain C, with an event" = contender(function() bench$plain("plain_launches", count, 1L)),
  "plain C, without" = contender(function() bench$plain("plain_launches", count, 0L)),
  "ropencl, independent" = contender(our_independent, is_sum),
  "CRAN OpenCL, independent" = contender(their_independent, is_sum)
), times)
cat(sprintf("%d launches and one read, median microseconds for each of %d\n", count, times))
cat(sprintf(
  "%-25s %7.2f   ropencl's chain: %+6.2f, %.2fx as fast\n",
  names(us), us, us[[1]] - us, us / us[[1]]
), sep = "")

load_seconds <- replicate(5, as.numeric(system2(
  file.path(R.home("bin"), "Rscript"), c("-e", shQuote("cat(system.time(library(ropencl))[[3]])")),
  stdout = TRUE, stderr = FALSE
)))
cat(sprintf("library(ropencl): %.3f s\n", median(load_seconds)))
