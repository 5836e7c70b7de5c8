# Gives the value of `code` in a new R process, after `setup`. Nothing is attached for it.
in_clean_r <- function(setup, code) {
  result <- withr::local_tempfile()
  script <- withr::local_tempfile(lines = c(setup, deparse(call("saveRDS", code, result))))
  processx::run(rscript, script, env = child_environment(NULL))
  readRDS(result)
}

attaching <- function(...) {
  paste0("library(", c(...), ", warn.conflicts = FALSE)")
}

observed_after <- function(setup) {
  path <- normalizePath(testthat::test_path("fixtures", "masks.R"))
  # Compiling each small function would take most of the time.
  setup <- c("compiler::enableJIT(0)", setup, deparse(call("source", path)))
  in_clean_r(setup, quote(observe_masks()))
}

test_that("every export that hides a function of R has cases", {
  cases <- new.env()
  sys.source(test_path("fixtures", "masks.R"), cases)
  standard <- lapply(c("base", getOption("defaultPackages"), "stats", "utils"), asNamespace)
  hides <- function(name) {
    own <- getExportedValue("ropencl", name)
    any(vapply(standard, function(home) {
      is.function(home[[name]]) && !identical(home[[name]], own)
    }, NA))
  }
  masks <- Filter(hides, getNamespaceExports("ropencl"))
  expect_gt(length(masks), 50)
  expect_identical(setdiff(masks, names(cases$mask_cases)), character())
})

test_that("attaching changes nothing for R's own values, also once Matrix is loaded", {
  skip_on_cran()
  skip_if_not_installed("Matrix")
  expected <- observed_after(character())
  expect_gt(length(expected), 1500)
  loading <- "loadNamespace('Matrix')"
  attached <- attaching("ropencl")
  for (setup in list(attached, c(loading, attached), c(attached, loading))) {
    actual <- observed_after(setup)
    expect_identical(actual[actual != expected], expected[actual != expected], info = setup)
  }
})

test_that("draws in arguments come in R's order", {
  both <- function(f) withr::with_seed(1, f(stats::runif(9), stats::rnorm(9)))
  expect_identical(both(cor), both(stats::cor))
  expect_identical(both(cov), both(stats::cov))
})

test_that("others' S4 methods on a mask are found, for any class", {
  skip_on_cran()
  job <- quote({
    setClass("box", representation(n = "numeric"))
    before <- list(sd(1:3), rowSums(diag(2)))
    setMethod("sd", "box", function(x, na.rm) "box") # nolint: object_name_linter.
    one <- list(sd(new("box")), sd(1:3))
    setMethod("sd", "character", function(x, na.rm) "text") # nolint: object_name_linter.
    setMethod("rowSums", "data.frame", function(x, ...) "frame")
    setMethod("svd", "numeric", function(x, ...) list(...))
    setMethod("drop", "ANY", function(x) "any")
    list(before, one, sd("a"), sd(1:3), rowSums(iris), rowSums(diag(2)), svd(1, nu = 2), drop(1))
  })
  expect_identical(in_clean_r(attaching("ropencl"), job), in_clean_r(character(), job))
})

test_that("an array's method takes a missing argument that is passed on, and any order of them", {
  a <- matrix(c(2, 1, 1, 3), 2)
  expect_algebra(a = a, expression(
    (function(a, b) solve(a, b))(a), solve(b = a, diag(2)), cor(y = a, method = "p", x = a),
    solve(as.data.frame(diag(2)), a), norm(a), svd(a, 0, 0)$d
  ))
})

test_that("errors keep their class with Matrix attached, before or after", {
  skip_without_device()
  skip_on_cran()
  skip_if_not_installed("Matrix")
  job <- quote({
    zero <- suppressWarnings(cl_array(matrix(0, 2, 2)))
    calls <- expression(
      t(chol(zero)), solve(chol(zero)), chol2inv(chol(zero)), diag(solve(zero)), det(solve(zero)),
      crossprod(zero, solve(zero)), mean(t(t(chol(zero)))), qr(solve(zero)), norm(solve(zero)),
      as.matrix(chol(zero)), solve(zero, 1:2), print(summary(chol(zero))), sd(drop(chol(zero)))
    )
    # The nearest handler gets it, once.
    lapply(calls, function(call) {
      seen <- 0
      count <- function(error) seen <<- seen + 1
      tryCatch(
        tryCatch(withCallingHandlers(eval(call), error = count), error = function(error) {
          list(class(error)[[1]], grepl("^(the leading minor|system is)", error$message), seen)
        }),
        ropencl_error = function(error) "outer"
      )
    })
  })
  for (packages in list(c("Matrix", "ropencl"), c("ropencl", "Matrix"))) {
    outcomes <- in_clean_r(attaching(packages), job)
    expect_identical(unique(outcomes), list(list("ropencl_numeric_error", TRUE, 1)))
  }
})

test_that("attaching says nothing, and a plain mask gives way to another package's function", {
  skip_on_cran()
  skip_if_not_installed("bit64")
  seen <- in_clean_r("suppressMessages(library(bit64))", quote(list(
    told = capture.output(library(ropencl), type = "message"),
    has_kept = identical(match, bit64::match) && identical(`%in%`, bit64::`%in%`),
    is_masked = identical(dgamma, ropencl::dgamma)
  )))
  expect_identical(seen, list(told = character(), has_kept = TRUE, is_masked = TRUE))
})
