# Clustering from distances: k-means with the assignments made on the device, then the silhouettes
# and a hierarchical clustering of a sample. All are checked against base R.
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
stopifnot("k-means did not converge" = step < 100)
cat("k-means took", step, "steps. Group sizes:", cl_collect(tabulate(groups, k)), "\n")

# A silhouette compares a point's mean distance to its own group with that to the next nearest.
picks <- sample(n, min(n, 500))
sums <- cl_collect(rowsum(cl_dist(x, x[picks, ]), groups))
own <- cbind(cl_collect(groups[picks]), seq_along(picks))
sizes <- cl_collect(tabulate(groups, k))
within <- sums[own] / (sizes[own[, 1]] - 1)
between <- apply(replace(sums / sizes, own, Inf), 2, min)
cat("Mean silhouette of a sample:", mean((between - within) / pmax(between, within)), "\n")

# dist() of an array gives R's own object, which hclust() takes.
branches <- cutree(hclust(dist(x[picks, ]), "average"), k)
print(table(branches, groups = cl_collect(groups[picks])))

in_r <- kmeans(points, points[seq_len(k), ], iter.max = 100, algorithm = "Lloyd")
from_first <- sqrt(colSums((t(points) - points[picks[[1]], ])^2))
tolerance <- if (cl_type(x) == "double") 1e-10 else 1e-4
stopifnot(
  identical(cl_collect(groups), in_r$cluster),
  all.equal(cl_collect(centres), in_r$centers, tolerance = tolerance),
  all.equal(sums[, 1], rowsum(from_first, in_r$cluster)[, 1], tolerance = tolerance),
  identical(branches, cutree(hclust(dist(points[picks, ]), "average"), k))
)
cat("Agrees with base R.\n")
