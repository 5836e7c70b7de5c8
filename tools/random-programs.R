# Compares compiled functions with the interpreter, on the tests' seeded random programs.
# Usage, from the project's root: Rscript tools/random-programs.R [count] [first seed]

library(ropencl, warn.conflicts = FALSE)
programs <- new.env()
source("tests/testthat/helper-programs.R", programs)
given <- as.integer(commandArgs(TRUE))
seeds <- seq_len(c(given, 5000L)[[1]]) + c(given[-1], 1L)[[1]] - 1L

# Attaching touches no driver, so each fork can start its own.
faults <- parallel::mclapply(split(seeds, (seeds - 1L) %/% 5L), function(group) {
  c(as.character(try(programs$program_faults(group), silent = TRUE)), "")
})
faults[lengths(faults) == 0] <- "a worker ended early"
faults <- Filter(nzchar, unlist(faults))
writeLines(faults)
cat(length(seeds), " programs, ", length(faults), " faults\n", sep = "")
quit(status = as.integer(length(faults) > 0))
