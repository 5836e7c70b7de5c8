# The profile of a process that compare.R starts. It masks cl_bench() with a form that waits for
# its turns, and leaves the peers out.

options(bench.alone = TRUE)

cl_bench <- local({
  paths <- strsplit(Sys.getenv("TURN_PIPES"), ":")[[1]]
  Sys.unsetenv("R_PROFILE_USER")
  orders <- fifo(paths[[1]], "rb", TRUE)
  answers <- fifo(paths[[2]], "wb", TRUE)
  say <- function(message) {
    serialize(message, answers)
    flush(answers)
  }
  function(...) {
    call <- sys.call()
    call[[1]] <- quote(ropencl::cl_bench)
    # Single runs are those of base R.
    if (identical(call$times, 1)) {
      return(eval.parent(call))
    }
    is_peer <- grepl("^(peer|plain$|plain C|CRAN)", names(call))
    say("ready")
    while (unserialize(orders)) {
      timings <- eval.parent(call[!is_peer])
      say(structure(timings$median, names = timings$name))
    }
    peers <- names(call)[is_peer]
    rbind(timings[c("name", "median")], data.frame(name = peers, median = rep(NA, length(peers))))
  }
})
