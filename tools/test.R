# Runs the tests against the installed package.
# Usage, from the project's root: Rscript tools/test.R [--no-skips] [--quick] [file pattern]
#   --no-skips  a test that skips, as most do without a device, counts as failed
#   --quick     leaves out the slow tests, as R CMD check does

arguments <- commandArgs(TRUE)
pattern <- setdiff(arguments, c("--no-skips", "--quick"))
Sys.setenv(NOT_CRAN = tolower(!"--quick" %in% arguments))
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  filter = if (length(pattern)) pattern[[1]], perl = TRUE,
  reporter = "summary", stop_on_failure = FALSE,
  package = "ropencl", load_package = "installed"
))

failed <- results$failed > 0 | results$error | results$warning > 0
if ("--no-skips" %in% arguments) failed <- failed | results$skipped
skipped <- results$skipped & !failed
cat(
  sum(!failed & !skipped), " passed, ", sum(failed), " failed",
  if (any(skipped)) paste0(", ", sum(skipped), " skipped"), "\n",
  sep = ""
)
quit(status = as.integer(any(failed)))
