# nolint start: object_name_linter.

test_that("a call goes to the user's method, as in R", {
  o <- structure(c(1, 2, 4), class = c("first", "odd"))
  one <- structure(2, class = "odd")
  holder <- list(o = o)
  pass <- function(x) x
  mean.odd <- function(x, extra = 0, ...) 100 * sum(unclass(x)) + extra
  `*.first` <- function(e1, e2) unclass(e1) - unclass(e2)
  `[[.odd` <- function(x, i) -unclass(x)[[i]]
  expect_compiles(a = c(1, 2), function(a) {
    copy <- o
    copy[1] <- a
    c(
      a + mean(o), mean(one, extra = a), mean(1 + a + o), mean(abs(-o)), mean(pass(o)),
      mean(holder$o), mean(unname(o)), mean(copy), sum(2 * o), o[[a]], mean(unclass(o)),
      mean(one * c(1, 2)), mean(pnorm(a, one)), mean(t(o)), mean(holder[["o"]])
    )
  })
})

test_that("any other call that R would dispatch is refused", {
  array_types_here()
  o <- structure(c(1, 2, 4), class = c("first", "odd"))
  one <- structure(2, class = "odd")
  cases <- list(
    mean.odd = alist(mean(if (a > 0) o else c(1, 2, 3)), median(o)),
    Ops.odd = alist(sum(o + a), a > one, a + 1 + one, factorial(one)),
    Math.odd = alist(sqrt(one), sum(cumsum(o)), round(one)),
    Summary.odd = alist(max(o), sum(range(o))),
    `[.odd` = alist(sum(rev(o)), sum(head(o, 2)), sum(sort(o))),
    length.odd = alist(sum(seq_along(o))), as.double.odd = alist(as.numeric(one), sd(o)),
    is.na.odd = alist(anyNA(o))
  )
  for (method in names(cases)) {
    env <- list2env(structure(list(function(x, ...) 3L), names = method), parent = environment())
    for (case in cases[[method]]) {
      f <- as.function(c(formals(function(a) NULL), case), env)
      expect_refusal(cl_function(f)(1), "unsupported", paste0("`", method, "`"), "unclass()")
    }
  }
  bits <- as.hexmode(6)
  expect_refusal(cl_function(function(a) bits & a)(1L), "unsupported", "&.hexmode")
  early <- ts(1:3)
  late <- ts(1:3, start = 2)
  expect_refusal(cl_function(function(a) sum(early * late))(1), "unsupported", "time series")
})

test_that("a class changes nothing where R would use the default", {
  mean.odd <- print.odd <- function(x, ...) 99
  o <- structure(c(1, 2, 4), class = c("odd", "test"))
  plain <- c(3, 5)
  counts <- table(c(1, 1, 2))
  series <- ts(c(2, 3, 7), start = 1990)
  kept <- I(c(1, 5))
  stripped <- function(x) {
    x <- as.numeric(x)
    mean(x)
  }
  expect_compiles(a = c(1, 2), function(a) {
    c(
      sum(o * a), mean(plain), mean(o[1:2]), mean(as.numeric(o)), mean(o > a), mean(c(o, a)),
      mean(cumsum(o)), var(o), stripped(o), mean(counts), counts[[a]], series[a], kept[a],
      sum(diff(series)), mean(series * series + a), sum(head(series, 2)), max(log(series))
    )
  })
})

test_that("a class or a method that comes later is noticed", {
  array_types_here()
  o <- c(1, 2, 6)
  f <- cl_function(function(a) a + mean(o))
  expect_identical(f(1), 4)
  class(o) <- "odd"
  expect_identical(f(1), 4)
  mean.odd <- function(x, ...) 99
  expect_identical(f(1), 100)
  o <- unclass(o)
  expect_identical(f(1), 4)
})

test_that("a list's members and length come from its methods", {
  `$.doubled` <- function(x, name) 2 * unclass(x)[[name]]
  `[[.doubled` <- function(x, name) 3 * unclass(x)[[name]]
  length.doubled <- function(x) 7L
  settings <- structure(list(rate = 5), class = "doubled")
  expect_compiles(function(a) a * c(settings$rate, settings[["rate"]], length(settings)), 1)
})

# nolint end
