test_that("empty arrays give R's types and attributes", {
  calls <- expression(
    t(x), outer(x, 1:2), head(x), tail(x), na.omit(x), cbind(x), rbind(x, x), cbind(x, NULL),
    rep(x, 2), rep(x, each = 2), rep(x, length.out = 0), rep(x, length.out = 2), rep_len(x, 0),
    rep_len(x, 2), rep.int(x, 2), `length<-`(x, 0), median(x), quantile(x), quantile(x, type = 1),
    summary(x), rowsum(x, integer(NROW(x))), marginSums(x, 1), c(x, x), rev(x), x + 1L, cumsum(x),
    unique(x), duplicated(x), anyDuplicated(x)
  )
  empties <- list(
    integer(), c(a = 1L)[0], array(0L, 0), matrix(0L, 0, 0), matrix(0L, 2, 0),
    matrix(0L, 0, 2, dimnames = list(NULL, c("a", "b")))
  )
  array_types_here()
  for (x in empties) {
    for (call in calls) {
      actual <- cl_collect(eval(call, list(x = cl_array(x))))
      expect_identical(actual, eval(call, list(x = x)), info = paste(deparse(call), deparse1(x)))
    }
  }
})

test_that("so do empty results and arguments", {
  expect_calls(x = c(a = 1L, b = 2L), expression(
    rep(x, 0), rep(x, each = 0), rep(x, each = 0, length.out = 2), quantile(x, NA, type = 1),
    quantile(x, numeric(), type = 3), quantile(x * NA, na.rm = TRUE, type = 1), round(x, integer())
  ))
  expect_calls(x = array(1:3, 3), expression(head(x, 1), head(x, 0), tail(x, 1), tail(x, 2)))
})

test_that("a data frame keeps its row names and the types of its columns", {
  array_types_here()
  frame <- data.frame(a = 1:2, b = c(TRUE, NA), row.names = c("x", "y"))
  expect_identical(cl_collect(cl_array(frame)), as.matrix(frame))
  expect_identical(cl_collect(cl_array(frame[0, ])), as.matrix(frame[0, ]))
})

test_that("an R vector that is used again and again stays on the device while it is the same", {
  array_types_here()
  local_context()
  x <- cl_array(rep(1L, 3e5))
  v <- seq_len(3e5) %% 7L
  uploaded <- function() {
    bytes <- bytes_of("upload", total <- sum(x * v))
    expect_identical(total, sum(v))
    bytes / 12e5
  }
  expect_identical(replicate(4, uploaded()), c(1, 1, 0, 0))
  v[[12345]] <- 100L
  expect_identical(replicate(2, uploaded()), c(1, 0))
  v[2:3] <- v[3:2]
  expect_identical(uploaded(), 1)
  expect_lt(cl_gc()$in_use, 2 * 12e5)
})
