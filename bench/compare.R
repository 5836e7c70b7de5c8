# Runs benchmarks side by side on installed versions of ropencl, to find what a change has slowed.
# Each library gets a process, and the processes take turns at each timing. A library that is named
# twice shows how much two processes differ by chance. Needs a system with named pipes.
# Usage, from the project's root: Rscript bench/compare.R library:library... "script [arguments]"...

arguments <- commandArgs(TRUE)
libraries <- strsplit(arguments[[1]], ":")[[1]]
n_turns <- as.integer(Sys.getenv("TURNS", 5))

#' Start a benchmark whose timings wait for their turn
#' @param library String: the folder in which ropencl is installed.
#' @param command String: a script of this folder, and its arguments.
#' @return A list of connections: `orders` to the process, and `answers` from it.
start <- function(library, command) {
  paths <- c(tempfile(), tempfile())
  system2("mkfifo", paths)
  settings <- c(
    R_LIBS = paste(c(library, .libPaths()), collapse = ":"), R_PROFILE_USER = "bench/turns.R",
    TURN_PIPES = paste(paths, collapse = ":")
  )
  system2(
    file.path(R.home("bin"), "Rscript"), paste0("bench/", command), stdout = FALSE, wait = FALSE,
    env = paste0(names(settings), "=", shQuote(settings))
  )
  list(orders = fifo(paths[[1]], "wb", TRUE), answers = fifo(paths[[2]], "rb", TRUE))
}

#' Wait for a process's next message
#' @param process A list, from start().
#' @return The message, or `NULL` once the process has ended.
answer <- function(process) tryCatch(unserialize(process$answers), error = function(e) NULL)

#' Send a process an order
#' @param process A list, from start().
#' @param is_turn A flag: whether to time its work once more, or else to go on.
tell <- function(process, is_turn) {
  serialize(is_turn, process$orders)
  flush(process$orders)
}

#' Time the work at which all processes stand, and print each one's median ms
#' @param processes A list of lists, from start().
compare <- function(processes) {
  turns <- lapply(seq_len(n_turns), function(turn) {
    sequence <- if (turn %% 2 == 1) seq_along(processes) else rev(seq_along(processes))
    seconds <- lapply(processes[sequence], function(process) {
      tell(process, TRUE)
      answer(process)
    })
    do.call(cbind, seconds[order(sequence)])
  })
  for (row in seq_len(nrow(turns[[1]]))) {
    ms <- 1e3 * vapply(turns, function(turn) turn[row, ], numeric(length(processes)))
    by_library <- tapply(ms, factor(libraries, unique(libraries))[row(ms)], median)
    cat(
      sprintf("%-40.40s", rownames(turns[[1]])[[row]]), sprintf("%9.4g", apply(ms, 1, median)),
      " ratio", sprintf("%.3f", by_library[-1] / by_library[[1]]), "\n"
    )
  }
}

for (command in arguments[-1]) {
  cat("==", command, "\n")
  processes <- lapply(libraries, start, command)
  while (all(lengths(lapply(processes, answer)) > 0)) {
    compare(processes)
    lapply(processes, tell, FALSE)
  }
  lapply(unlist(processes, FALSE), close)
}
