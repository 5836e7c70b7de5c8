# Runs the tests against the installed package, in as many processes as MC_CORES says, or two.
# Usage, from the project's root: Rscript tools/test.R [--no-skips] [--quick] [file pattern]
#   --no-skips  a test that skips, as most do without a device, counts as failed
#   --quick     leaves out the slow tests, as R CMD check does

arguments <- commandArgs(TRUE)
pattern <- c(setdiff(arguments, c("--no-skips", "--quick")), "")[[1]]
Sys.setenv(NOT_CRAN = tolower(!"--quick" %in% arguments))
names <- gsub("^test-|[.]R$", "", list.files("tests/testthat", "^test-.*[.]R$"))
names <- grep(pattern, names, value = TRUE, perl = TRUE)
if (length(names) == 0) stop("No test file matches ", pattern, ".", call. = FALSE)
# Attaching touches no driver, so each fork can start its own.
library(ropencl, warn.conflicts = FALSE)
invisible(lapply(c("testthat", "parallel"), loadNamespace))

#' Run one file, and print its report in one piece
#' @param name String: the file, without `test-` and `.R`.
#' @return A data frame: for each test, that `name`, whether it has `failed`, and was `skipped`.
run_file <- function(name) {
  report <- tempfile()
  seconds <- system.time(gcFirst = FALSE, results <- as.data.frame(testthat::test_dir(
    "tests/testthat",
    filter = paste0("^", name, "$"), reporter = testthat::SummaryReporter$new(file = report),
    stop_on_failure = FALSE, package = "ropencl", load_package = "installed"
  )))[["elapsed"]]
  failed <- results$failed > 0 | results$error | results$warning > 0
  if ("--no-skips" %in% arguments) failed <- failed | results$skipped
  details <- if (any(failed)) readLines(report)
  writeLines(c(sprintf("%s: %d tests, %.0f s", name, length(failed), seconds), details))
  data.frame(name, failed, skipped = results$skipped & !failed)
}

# Workers last, so that files share their kernels. Whoever makes a file's folder runs it.
folders <- file.path(tempdir(), "results", names)
dir.create(dirname(folders[[1]]))
work <- function(...) {
  for (k in seq_along(names)) {
    if (dir.create(folders[[k]], FALSE)) saveRDS(run_file(names[[k]]), file.path(folders[[k]], "r"))
  }
}
cores <- if (.Platform$OS.type == "windows") 1 else getOption("mc.cores", 2)
problems <- Filter(length, parallel::mclapply(seq_len(cores), work, mc.cores = cores))
for (problem in problems) cat(problem)
results <- do.call(rbind, Map(function(name, path) {
  if (file.exists(path)) {
    return(readRDS(path))
  }
  writeLines(paste(name, "did not finish."))
  data.frame(name, failed = TRUE, skipped = FALSE)
}, names, file.path(folders, "r")))
if (any(results$failed)) cat("Failures are in:", unique(results$name[results$failed]), "\n")
cat(
  sum(!results$failed & !results$skipped), " passed, ", sum(results$failed), " failed",
  if (any(results$skipped)) paste0(", ", sum(results$skipped), " skipped"), "\n",
  sep = ""
)
quit(status = as.integer(any(results$failed)))
