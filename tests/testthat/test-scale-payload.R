test_that("a function takes the variables that it may read, and no others", {
  taken <- function(f) sort(names(environment(payload_of_task(list(f = f))$task$f)))
  data <- weights <- i <- shadowed <- 1
  `first<-` <- function(x, value) x
  expect_identical(taken(function(data) data * weights), "weights")
  expect_identical(taken(function(x) x$data + x@weights + base::i), character())
  expect_identical(taken(function(x) lapply(x, function(data, by = weights) data)), "weights")
  expect_identical(taken(function(x) for (i in data) i), "data")
  expect_identical(taken(function(x) first(x) <- 2), "first<-")
  expect_identical(taken(function(x) x ~ weights), "weights")
  expect_identical(taken(function(x) {
    shadowed <- x
    weights <- weights + shadowed
    if (x) data <- 2
    data[, 1]
  }), c("data", "weights"))
  expect_identical(taken(function(x) lapply(x, function(y) weights <- weights + y)), "weights")
  expect_identical(taken(function(x) data[1] <- eval(quote(weights))), c("data", "weights"))
  expect_identical(taken(function(taken) taken(taken)), "taken")
})

test_that("arguments in `...`, environments, formulas and quoted names need no global variable", {
  payload <- local({
    local_globals(
      flag = TRUE, twice = global_function(function(x) 2 * x), y = 1:3,
      form = `environment<-`(y ~ 1, globalenv()),
      box = list2env(list(f = global_function(function(x) twice(x))), parent = globalenv())
    )
    job <- quote(lapply(list(list(), list(na.rm = quote(flag))), do.call, what = function(...) {
      function(x) c(sum(x, NA, ...), box$f(x), do.call("twice", list(x)), nrow(model.frame(form)))
    }))
    serialize(payload_of_task(list(f = eval(job, globalenv()))), NULL)
  })
  made <- task_of_payload(unserialize(payload))$f
  expect_identical(lapply(made, function(f) f(5)), list(c(NA, 10, 10, 3), c(5, 10, 10, 3)))
})

test_that("a function with a minimal environment gives what the original does", {
  depth <- function(n) if (n == 0) 0 else 1 + depth(n - 1)
  c <- 5
  maker <- function(unused, ...) function(x) c(depth(x), ..1, c, if (x < 0) unused)
  f <- maker(, 7)
  payload <- unserialize(serialize(payload_of_task(list(f = f)), NULL))
  expect_identical(task_of_payload(payload)$f(3), f(3))
})
