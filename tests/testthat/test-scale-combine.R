test_that("the usual join is c() or rbind(), whatever the results are", {
  withr::local_seed(1)
  block <- function(rows, columns = 3, ...) matrix(runif(rows * columns), rows, columns, ...)
  labelled <- function(rows) block(rows, dimnames = list(NULL, side = c("a", "b", "c")))
  vectors <- list(
    list(1:3, integer(), c(NA, 5L)), list(c(TRUE, NA), FALSE), list(1L, 2.5), list(c(a = 1), 2),
    list(numeric(), 1), list(factor("a"), factor("b")), list(array(1:2), array(3L)), list("a", "b"),
    list(runif(3e5), runif(1), runif(4e5)), list(NULL, NULL)
  )
  for (results in vectors) expect_same(join_usually(results), do.call(c, results))
  matrices <- list(
    list(block(2), block(0), block(1)), list(labelled(2), labelled(3)), list(block(1), labelled(1)),
    list(block(2, 0), block(1, 0)), list(block(1, dimnames = list("r", NULL)), block(2)),
    list(block(1e5), block(3), block(9e4)), list(block(7, 2e4), block(12, 2e4)),
    list(block(1) > 0.5, block(2)), list(block(2), 1:3)
  )
  for (results in matrices) expect_same(join_usually(results), do.call(rbind, results))
})
