# Transfers of doubles, beside CRAN's OpenCL and plain C.
# Usage, from the project's root: Rscript bench/transfers.R [length] [rounds]

bench <- new.env()
source("bench/contenders.R", bench)
contender <- bench$contender
plain <- bench$plain
arguments <- as.numeric(commandArgs(TRUE))
n <- if (length(arguments) > 0) arguments[[1]] else 1e8
times <- if (length(arguments) > 1) arguments[[2]] else 5

x <- runif(n)
y <- runif(n)
invisible(.C("plain_data", n))
is_x <- function(values) identical(values, x)
is_sum <- function(values) identical(values, x + y)
is_rounded_x <- function(values) max(abs(values - x)) < 2^-24
peer_upload <- function(values, mode = "double") {
  OpenCL::as.clBuffer(values, bench$peer_context, mode)
}
peer_round_trip <- function() OpenCL::oclRun(bench$peer_add, n, peer_upload(x), peer_upload(y))[]
upload <- function(type = "double") {
  buffer <- cl_buffer(x, type)
  cl_wait(buffer)
  buffer
}

report <- function(work, contenders, ...) {
  ms <- 1000 * bench$race(contenders, times, ...)
  cat(sprintf(
    "%-34s %9.1f %9.1f %9.1f %8.1fx\n", work, ms[["ropencl"]], ms[["peer"]], ms["plain"],
    ms[["peer"]] / ms[["ropencl"]]
  ))
}
cat(sprintf("%g doubles, median ms of %d\n", n, times))
cat(sprintf("%-34s %9s %9s %9s %9s\n", "", "ropencl", "OpenCL", "plain C", "speed-up"))

for (empty_pool in c(FALSE, TRUE)) {
  report(if (empty_pool) "upload, with an empty pool" else "upload", list(
    ropencl = contender(upload, function(b) is_x(cl_read(b))),
    peer = contender(function() peer_upload(x), function(b) is_x(b[])),
    plain = contender(function() plain("plain_upload"))
  ), collect = if (empty_pool) cl_gc else gc)
}

report("upload as float", list(
  ropencl = contender(function() upload("float"), function(b) is_rounded_x(cl_read(b))),
  peer = contender(function() peer_upload(x, "single"), function(b) is_rounded_x(b[]))
))

for (type in c("double", "float")) {
  local({
    ours <- upload(type)
    theirs <- peer_upload(x, if (type == "float") "single" else type)
    check <- if (type == "float") is_rounded_x else is_x
    report(if (type == "float") "download from float" else "download to a new vector", c(
      list(
        ropencl = contender(function() cl_read(ours), check),
        peer = contender(function() theirs[], check)
      ),
      if (type == "double") list(plain = contender(function() plain("plain_download")))
    ))
  })
}

report("R vectors in, kernel, R vector out", list(
  ropencl = contender(function() bench$add(x, y, out = cl_output(n))$out, is_sum),
  peer = contender(peer_round_trip, is_sum),
  plain = contender(function() plain("plain_round_trip"))
))
