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
  expect_refusal(y[2] <- sum, "argument")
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

test_that("replacement functions take their value by position", {
  expect_calls(x = matrix(1:4, 2), expression(
    `[<-`(x, 2, 9L), `[<-`(x, 1, 2, 9L), `[<-`(x, , 1, 9L), `[<-`(x, 9L), `[<-`(x, 2, v = 9L),
    `[<-`(x), `[<-`(x, 1, ), `[[<-`(x, 2, 9L), `[[<-`(x, 2, 1, 9L), `[[<-`(x, 9L),
    do.call("[<-", list(x, 1:2, x[3:4])), Reduce(function(x, i) `[<-`(x, i, 0L), 1:2, x),
    `dim<-`(x, 4), `names<-`(x, 1:4), `dimnames<-`(x, list(1:2, NULL)), `diag<-`(x, 0L),
    `length<-`(x, 4), `length<-`(x, 2.5), `is.na<-`(x, 1)
  ))
  expect_refusal(`[<-`(cl_array(1:3)), "argument", "`value` is missing")
})

test_that("a symbol is a name as the index of one element", {
  array_types_here()
  # In a child, since R evaluates the symbol once any package has set an S4 method for `[[`.
  seen <- in_child({
    x <- cl_array(c(a = 1L, b = 2L))
    list(x[[quote(a)]], cl_collect(`[[<-`(x, quote(b), value = 5L)))
  })
  expect_identical(seen, list(1L, c(a = 1L, b = 5L)))
})

test_that("one element is taken and replaced just where R allows it", {
  indices <- list(
    Inf, -Inf, NaN, NA, NA_real_, NA_character_, 0, 0.5, -0.5, -1, -1.5, -2, -3, 2, TRUE, FALSE,
    NULL, "", "b", list(1), 1i, as.raw(1), c(1, 2), factor("q")
  )
  calls <- function(forms) {
    unlist(lapply(forms, function(form) {
      lapply(indices, function(i) do.call(substitute, list(form, list(i = i))))
    }))
  }
  for (x in list(7L, c(a = 1L, b = 2L))) {
    expect_calls(calls(expression(x[[i]], `[[<-`(x, i, value = 5L))), x = x)
  }
  of_matrix <- calls(expression(`[[<-`(x, 1, i, value = 5L)))
  # R's own answer for a negative index of a matrix varies from run to run.
  indices <- Filter(function(i) !(is.double(i) && isTRUE(i < 0)), indices)
  of_matrix <- c(of_matrix, calls(expression(x[[i, 1]])))
  expect_calls(x = matrix(1:4, 2), c(of_matrix, expression(
    x[[]], x[[, 1]], x[[1, 1, 1]], x[[1, drop = TRUE]], x[character(), 1], x$a
  )))
  x <- cl_array(matrix(1:4, 2))
  expect_refusal(x[[Inf]] <- 5L, "argument", "Inf")
  expect_refusal(x[[list(1)]], "argument", "list")
  expect_refusal(x[[-1, 1]], "argument", "no element -1, 1")
  expect_refusal(x[[1e300, 1]], "argument", "out of bounds")
  expect_refusal(x[-1e300, 1], "argument", "out of bounds")
  expect_identical(cl_full(2L, c(2^20, 2^10))[[2^20, 5]], 2L)
})
