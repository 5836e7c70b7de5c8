# Principal components of a sparse table of word counts, which is centred without being made dense.
# They are checked against prcomp(). Needs the Matrix package.
# Usage: Rscript sparse-pca.R [documents]

library(ropencl, warn.conflicts = FALSE)
n <- as.numeric(c(commandArgs(TRUE), 4000)[[1]])
set.seed(1)
# Each document draws 20 words, most of them from the 100 that belong to its topic.
topics <- sample(4, n, replace = TRUE, prob = 4:1)
documents <- rep(seq_len(n), each = 20)
on_topic <- 100 * (topics[documents] - 1) + sample(100, 20 * n, replace = TRUE)
words <- ifelse(runif(20 * n) < 0.8, on_topic, sample(400, 20 * n, replace = TRUE))
counts <- Matrix::sparseMatrix(documents, words, x = 1, dims = c(n, 400))

x <- log1p(cl_sparse(counts))
parts <- cl_svds(x, k = 3, center = TRUE)
deviations <- cl_collect(parts$d) / sqrt(n - 1)
scores <- cl_collect(sweep(parts$u, 2, parts$d, "*"))
cat("Standard deviations:", format(deviations, digits = 4), "\nMean scores by topic:\n")
print(rowsum(scores, topics) / tabulate(topics), digits = 3)

in_r <- prcomp(log1p(as.matrix(counts)), rank. = 3)
tolerance <- if (cl_type(x) == "double") 1e-6 else 1e-3
# A component's sign is arbitrary.
signs <- sign(colSums(scores * in_r$x))
stopifnot(
  all.equal(deviations, in_r$sdev[1:3], tolerance),
  all.equal(sweep(scores, 2, signs, "*"), unname(in_r$x), tolerance)
)
cat("Agrees with base R.\n")
