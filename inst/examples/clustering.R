# Clustering from distances: k-means with the assignments made on the device, then a hierarchical
# clustering of a sample. Both are checked against base R.
# Usage: Rscript clustering.R [points]

library(ropencl, warn.conflicts = FALSE)
n <- as.numeric(c(commandArgs(TRUE), 20000)[[1]])
k <- 5
set.seed(1)
truth <- matrix(rnorm(k * 10, sd = 3), k)
points <- truth[rep_len(seq_len(k), n), ] + rnorm(n * 10)

x <- cl_array(points)
centres <- x[seq_len(k), ]
groups <- NULL
for (step in 1:100) {
  nearest <- drop(cl_knn(centres, k = 1, query = x)$index)
  if (!is.null(groups) && all(nearest == groups)) break
  groups <- nearest
  centres <- rowsum(x, groups) / tabulate(groups, k)
}
cat("k-means took", step, "steps. Group sizes:", cl_collect(tabulate(groups, k)), "\n")

# dist() of an array gives R's own object, which hclust() takes.
picks <- sample(n, min(n, 500))
branches <- cutree(hclust(dist(x[picks, ]), "average"), k)
print(table(branches, groups = cl_collect(groups[picks])))

in_r <- kmeans(points, points[seq_len(k), ], iter.max = 100, algorithm = "Lloyd")
tolerance <- if (cl_type(x) == "double") 1e-10 else 1e-4
stopifnot(
  identical(cl_collect(groups), in_r$cluster),
  all.equal(cl_collect(centres), in_r$centers, tolerance = tolerance),
  identical(branches, cutree(hclust(dist(points[picks, ]), "average"), k))
)
cat("Agrees with base R.\n")
