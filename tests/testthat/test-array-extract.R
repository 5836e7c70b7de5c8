test_that("every form of index takes what R takes, from the host or the device", {
  for (x in list(
    11:15, c(a = 1L, b = NA, c = 3L, d = 4L, e = 5L), array(1:5, 5, list(k = letters[1:5]))
  )) {
    for (i in vector_indices) expect_calls(c(quote(x[i]), bquote(x[.(i)])), x = x, i = i)
    expect_calls(x = x, expression(
      x[], x[NULL], x["c"], x[c("e", "zz", "", NA)], x[factor(c("z", "y"))], x[Inf], x[3e9],
      x[list(1)],
      x[1, 2], x[2, drop = FALSE], x[x > 2L], x[[2]], x[["b"]], x[[9]], x[[0]], x[[1:2]], x[["zz"]]
    ))
  }
  expect_calls(expression(x[1], x[-1], x[TRUE], x[0], x[NA]), x = integer())
})

test_that("so it does in matrices and arrays", {
  m <- matrix(1:20, 5, dimnames = list(r = letters[1:5], NULL))
  for (i in vector_indices) {
    expect_calls(c(quote(x[i, 2:3]), bquote(x[.(i), c(4, 1, 1)])), x = m, i = i)
  }
  expect_calls(x = m, i = cbind(c(5L, 1L, NA, 0L), c(4L, 2L, 9L, 1L)), expression(
    x[, ], x[2, ], x[, 2], x[2, 2], x[2, , drop = FALSE], x["b", -1], x["zz", ], x[7], x[x > 9L],
    x[i],
    x[cbind(2:3, 1)], x[cbind(6, 1)], x[cbind(-1, 1)], x[cbind(1, 2, 3)], x[0, ], x[1, 2, 3],
    x[[2, 3]],
    x[["b", 1]], x[[6, 1]], x[, c(TRUE, FALSE)]
  ))
  a <- array(1:24, 2:4, list(c("a", "b"), c("p", "q", "r"), letters[23:26]))
  expect_calls(x = a, expression(
    x[1, , ], x[, 2, ], x[2:1, c(3, 1, 3), -2], x[1, 2, 3], x[, , "x", drop = FALSE],
    x[cbind("b", "q", c("w", NA))], x[cbind("b", "no", "w")]
  ))
})

# In a process of its own: once Matrix is loaded, R itself refuses this for every S4 object.
test_that("an index that is passed on while missing is empty", {
  skip_without_device()
  expect_identical(in_child(cl_collect((function(k) cl_array(matrix(1:4, 2))[k, 2])())), 3:4)
})

test_that("masks keep the order across work-groups", {
  withr::local_seed(12)
  for (n in c(2049, if (is_thorough()) 300007)) {
    x <- sample(c(1:50, NA), n, TRUE)
    expect_calls(
      expression(x[x > 20L], which(x == 7L), x[x > 99L & !is.na(x)], c(na.omit(x))), x = x
    )
  }
})

test_that("which(), head() and tail() are R's", {
  m <- matrix(c(1L, 0L, NA, 4L, 0L, 6L), 3, dimnames = list(letters[1:3], NULL))
  expect_calls(x = m, v = c(a = 1L, b = 0L, c = 3L), expression(
    which(v > 0L), which(v > 0L, useNames = FALSE), which(v), which(x > 0L), which(x > 9L),
    which(x > 0L, arr.ind = TRUE), which(unname(x) > 0L, TRUE, FALSE), head(v, 2), head(v, -1),
    head(v, 9), tail(v, 2), tail(v, -2), tail(v, 0), head(x, 2), tail(x, 1),
    tail(unname(x), c(2, 1))
  ))
})

test_that("one element of a matrix takes no time or memory for the others", {
  array_types_here()
  expect_identical(cl_full(7L, c(4e4, 5e4))[[4e4, 49999]], 7L)
  if (has_doubles()) expect_identical(cl_full(7L, c(1e6, 1e6))[[1e6, 999999]], 7L)
})

test_that("a part of a lazy array does not compute the rest", {
  skip_without_fp64()
  local_context()
  x <- cl_seq(1, 1e12) * 2
  expect_identical(c(x[[1e12]], as.vector(x[c(5e11, 3, 2e12)])), c(2e12, 1e12, 6, NA))
  expect_identical(as.vector(tail(x[-1], 2)), 2e12 - c(2, 0))
  expect_lt(cl_memory()$peak, 1e4)
})

test_that("subset() leaves out what is NA", {
  expect_calls(x = c(a = 1L, b = NA, c = 3L), m = matrix(1:6, 3), expression(
    subset(x, x > 1L), subset(m, x < 3L), subset(x, x)
  ))
})

test_that("an index that is out of bounds gives the extent, or the name that is missing", {
  skip_without_device()
  x <- cl_array(cbind(a = 1:2, b = 3:4))
  expect_refusal(x[, 3], "argument", "dimension 2 ends at 2")
  expect_refusal(x[, c("b", "zz")], "argument", "dimension 2 has no name `zz`")
})
