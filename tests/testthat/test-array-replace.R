test_that("every form of index is assigned as in R, and the last of repeats wins", {
  for (x in list(11:15, c(a = 1L, b = NA, c = 3L, d = 4L, e = 5L))) {
    for (i in vector_indices) {
      expect_calls(x = x, i = i, v = c(-1L, -2L), c(
        quote(replace(x, i, 0L)), quote(replace(x, i, v)), bquote(replace(x, .(i), -(1:3)))
      ))
    }
    expect_calls(x = x, expression(
      replace(x, c("b", "new", "new", ""), 1:4), replace(x, 2, integer()), replace(x, 0, integer()),
      replace(x, 2, 0.5), replace(x > 2L, 1, 7L), `[<-`(x, value = 1:5), `[[<-`(x, 7, value = 1L),
      `[[<-`(x, "z", value = 1L), `[[<-`(x, 1, value = 1:2), `[[<-`(x, 0, value = 1L),
      `length<-`(x, 7), `length<-`(x, 2)
    ))
  }
})

test_that("so it is in matrices", {
  m <- matrix(1:20, 5, dimnames = list(letters[1:5], NULL))
  for (i in vector_indices) {
    calls <- c(quote(`[<-`(x, i, 2:3, value = 0L)), bquote(`[<-`(x, .(i), c(4, 1, 4), value = v)))
    expect_calls(calls, x = m, i = i, v = -(1:3))
  }
  expect_calls(x = m, expression(
    `[<-`(x, , 2, value = 1:5), `[<-`(x, "b", , value = 1:3), replace(x, cbind(c(1, 1), 2), 8:9),
    replace(x, x > 15L, -(1:5)), replace(x, 22, 0L), `[[<-`(x, 2, 2, value = NA),
    `diag<-`(x, -(1:4)),
    `diag<-`(x, 0L), `diag<-`(x, 1:3)
  ))
})

test_that("an assignment changes no other variable, and a failed one changes nothing", {
  array_types_here()
  x <- cl_array(1:3)
  y <- x
  y[1] <- 0L
  expect_refusal(y[c(-1, 1)] <- 5L, "argument", "negative")
  expect_refusal(y[2] <- "a", "argument")
  expect_identical(list(cl_collect(x), cl_collect(y)), list(1:3, c(0L, 2L, 3L)))
  f <- cl_array(1:2, "float")
  f[2] <- 0.5
  expect_identical(cl_type(f), "float")
})

test_that("the last of many repeats wins across work-groups, and a loop builds little", {
  withr::local_seed(13)
  expect_calls(expression(replace(x, i, seq_along(i))), x = 1:40, i = sample(50L, 9001, TRUE))
  local_context()
  x <- cl_full(0L, 60)
  expect_lte(count_builds(for (i in 1:60) x[i] <- i), 8)
  expect_identical(cl_collect(x), 1:60)
})
