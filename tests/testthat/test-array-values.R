test_that("conversions give R values", {
  array_types_here()
  conversions <- list(
    as.array, as.character, as.complex, as.data.frame, as.double, as.integer, as.list, as.logical,
    as.matrix, as.raw, as.vector, format, toString, function(x) as.vector(x, "list")
  )
  for (x in list(c(a = 3L, b = 1L), matrix(1:4, 2))) {
    for (convert in conversions) {
      expected <- convert(x)
      expect_identical(local({
        x <- cl_array(x)
        convert(x)
      }), expected)
    }
  }
})

test_that("an error in an argument keeps its class through a generic", {
  raise <- function() stop(errorCondition("x", class = "mine"))
  calls <- expression(sd(raise()), rowSums(raise()), pnorm(1, 2, raise()), outer(1, raise()))
  for (call in calls) expect_error(eval(call), class = "mine")
  array_types_here()
  expect_refusal(colSums(cl_array(diag(2) > 0) + matrix(1:3)), "argument", "non-conformable")
})

dispatch_job <- quote({
  m <- matrix(c(1, 4, 2, 6), 2, dimnames = list(1:2, NULL))
  work <- function(x) {
    results <- list(
      rowSums(x), colMeans(x), t(x) + 1, mean(x), sd(x), drop(x), which.max(x), pnorm(x), log(x, 2),
      pmin(x, 3), outer(x, 1:2), sweep(x, 1, 1:2), round(x / 3, 1), sum(x), dim(x), as.matrix(x),
      x %*% m, crossprod(x), tcrossprod(m, x), norm(x), norm(x, "F"), solve(x), solve(m, x), det(x),
      chol2inv(chol(x + diag(9, 2))), qr.coef(qr(x), 1:2), qr.R(qr(x)), cor(x), backsolve(x, 1:2),
      svd(x)$d
    )
    lapply(results, ropencl::cl_collect)
  }
  all.equal(work(ropencl::cl_array(m)), work(m), tolerance = 1e-14)
})

test_that("arrays and Matrix work side by side, whichever is attached first", {
  skip_without_fp64()
  skip_on_cran()
  skip_if_not_installed("Matrix")
  for (packages in list(c("Matrix", "ropencl"), c("ropencl", "Matrix"))) {
    script <- withr::local_tempfile(lines = c(
      paste0("library(", packages, ", warn.conflicts = FALSE)"), deparse(call("cat", dispatch_job)),
      "s <- sparseMatrix(1:2, 2:1, x = c(3, 4))",
      "cat('', rowSums(s), colMeans(s), sum(t(s) * 2), drop(s %*% 1:2), det(s), norm(s))",
      "d <- cl_sparse(s)",
      "cat('', as.vector(rowSums(d)), sum(t(d) * 2), sum(crossprod(d, 1:2) + d %*% 1:2))"
    ))
    run <- processx::run(rscript, script, env = child_environment(NULL), stderr_to_stdout = TRUE)
    expect_identical(run$stdout, "TRUE 3 4 2 1.5 14 6 4 -12 4 3 4 14 21")
  }
})

# Gives what a package prints that has this NAMESPACE, and a function with this body.
output_of_package <- function(namespace, body) {
  folder <- withr::local_tempdir()
  dir.create(file.path(folder, "user", "R"), recursive = TRUE)
  fields <- list(Package = "user", Version = "1.0", Imports = "ropencl, stats")
  write.dcf(fields, file.path(folder, "user", "DESCRIPTION"))
  writeLines(c(namespace, "export(job)"), file.path(folder, "user", "NAMESPACE"))
  writeLines(c("job <- function()", deparse(body)), file.path(folder, "user", "R", "job.R"))
  library <- withr::local_tempdir()
  arguments <- c("CMD", "INSTALL", "-l", library, file.path(folder, "user"))
  processx::run(file.path(R.home("bin"), "R"), arguments, env = child_environment(NULL))
  code <- paste0("cat(loadNamespace('user', ", deparse(library), ")$job())")
  env <- child_environment(NULL)
  processx::run(rscript, c("-e", code), env = env, stderr_to_stdout = TRUE)$stdout
}

test_that("they work from a package that imports ropencl, or only a part of it", {
  skip_without_fp64()
  skip_on_cran()
  namespace <- c("import(ropencl)", "import(stats, except = getNamespaceExports('ropencl'))")
  expect_identical(output_of_package(namespace, dispatch_job), "TRUE")
  job <- quote({
    x <- cl_array(matrix(1:6, 2))
    c(rowSums(x), is.object(rowSums(x)), is.object(dnorm(x)) && is.object(colSums(x)), mad(x))
  })
  namespace <- c("importFrom(ropencl, cl_array, colSums, dnorm)", "importFrom(stats, mad)")
  expect_identical(output_of_package(namespace, job), "9 12 0 1 2.2239")
})
