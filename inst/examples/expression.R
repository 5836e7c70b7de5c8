# Differential expression: which of 20,000 genes differ between two groups of 100 samples?
# The counts are simulated on the device, and only the adjusted p-values come back.

library(ropencl, warn.conflicts = FALSE)
set.seed(1)
n_genes <- as.numeric(c(commandArgs(TRUE), 20000)[[1]])
treated <- rep(c(FALSE, TRUE), each = 100)
is_changed <- seq_len(n_genes) <= n_genes / 20

base <- cl_rlnorm(n_genes, 4, 1)
depths <- runif(200, 0.5, 2)
means <- outer(base, depths) * ifelse(outer(cl_array(is_changed), treated, "&"), 1.5, 1)
counts <- cl_rnbinom(length(means), size = 5, mu = means)
dim(counts) <- dim(means)
counts <- cl_compute(counts)

adjusted_p_values <- function(counts, each_column) {
  # Each sample's depth is the median of its ratios to the genes' geometric means.
  logs <- log(counts + 0.5)
  logs <- sweep(logs, 2, each_column(logs - rowMeans(logs), 2, median))
  a <- logs[, 1:100]
  b <- logs[, 101:200]
  # Welch's test for each gene.
  a_error <- each_column(a, 1, var) / 100
  b_error <- each_column(b, 1, var) / 100
  t <- (rowMeans(b) - rowMeans(a)) / sqrt(a_error + b_error)
  df <- 99 * (a_error + b_error)^2 / (a_error^2 + b_error^2)
  p.adjust(2 * pt(-abs(t), df), "BH")
}

trace <- cl_trace(adjusted <- adjusted_p_values(counts, cl_apply))
print(trace)
print(table(found = adjusted < 0.05, changed = is_changed))

stopifnot(
  # A sort reads back a few bytes, to choose its passes.
  sum(trace$bytes[trace$kind %in% c("download", "fallback")]) < 8 * n_genes + 100,
  all.equal(adjusted, adjusted_p_values(cl_collect(counts), apply), tolerance = 1e-3)
)
cat("Agrees with base R.\n")
