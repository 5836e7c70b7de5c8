common_calls <- expression(
  abs(x), all(x > 0), all.equal(x, x + 1L), any(x > 3), anyDuplicated(x), anyNA(x), append(x, 1),
  apply(x, 1, sum), array(x, 12), as.array(x), as.character(x), as.complex(x), as.data.frame(x),
  as.factor(x), as.integer(x), as.list(x), as.logical(x), as.matrix(x), as.numeric(x), as.vector(x),
  ave(x), besselJ(x, 0), beta(x, 2), bitwAnd(x, 1L), by(x, rep(1, NROW(x)), sum), c(x), c(x, 1),
  cbind(x), cbind(1, x), chol(x), choose(x, 2), col(x), colnames(x), complete.cases(x), cor(x, x),
  cov(x, x), crossprod(x), cummax(x), cumsum(x), cut(x, 2), data.frame(x), data.matrix(x),
  dbinom(x, 9, 0.5), density(x)$y, det(x), diag(x), diff(x), dim(x), dist(x), do.call(sum, list(x)),
  drop(x), duplicated(x), ecdf(x)(2), expand.grid(x, 1), factor(x), factorial(x),
  Filter(function(v) v > 2, x), findInterval(x, 1:3), fivenum(x), format(x), formatC(x), head(x, 2),
  identity(x), intersect(x, 2:3), IQR(x), is.array(x), is.element(2, x), is.list(x), is.matrix(x),
  is.na(x), is.null(x), is.numeric(x), is.unsorted(x), isSymmetric(x), kronecker(x, 1:2),
  lapply(x, sqrt), length(x), lengths(x), levels(x), lower.tri(x), mad(x), Map(`+`, x, 1),
  mapply(sum, x, 1), match(x, 2:3), match(3, x), matrix(x, 2), max(x), mean(x), median(x),
  min(x, 0), Mod(x), na.omit(x), names(x), nchar(x), NCOL(x), nlevels(x), norm(x), nrow(x), NROW(x),
  numeric(x), nzchar(x), order(x), paste(x), paste0("a", x, collapse = ""), pmax(x, 2), prod(x),
  prop.table(x), quantile(x), range(x), rank(x), rbind(x), Reduce(`+`, x), rep(x, 2), rep_len(x, 3),
  rep.int(x, 2), replace(x, 1, 0), rev(x), rle(x), round(x / 4, 1), row(x), rownames(x),
  rowsum(x, rep(1, NROW(x))), sapply(x, sqrt), scale(x), sd(x), seq(x), seq_along(x), setdiff(x, 1),
  setequal(x, 1:6), solve(x), sort(x), split(x, 1:2), sprintf("%d", x), subset(x, x > 2),
  substr(x, 1, 1), sum(x), summary(x), t(x), table(x), tabulate(x), tail(x, 2),
  tapply(x, rep(1:2, 3), sum), toString(x), toupper(x), trimws(x), union(x, 9), unique(x),
  unlist(x), unname(x), vapply(x, sqrt, 0), weighted.mean(x, 1:6), which(x > 2), x %*% t(x),
  x %in% 2:3, x %o% 1:2, x[1], x[[1]], zapsmall(x), `length<-`(x, 2), as.vector(x, "list"),
  lchoose(x, 2), trunc(x, 1), log(x, base = 3), logb(x, 2), mean(x, trim = 0.2), rowSums(x),
  is.character(x),
  c(na.omit(x + c(NA, 0L))), seq(x * 0L + 3L, length.out = 2), proportions(x, 2), marginSums(x, 1),
  marginSums(x, 2:1), format(I(x))
)

test_that("a base function gives R's answer or an error, never another value", {
  skip_without_fp64()
  skip_on_cran()
  plain <- function(x) if (is.list(x) && !is.object(x)) lapply(x, cl_collect) else cl_collect(x)
  values <- c(a = 3L, b = 1L, c = 4L, d = 1L, e = 5L, f = 2L)
  for (x in list(values, matrix(values, 1))) {
    differs <- vapply(common_calls, function(call) {
      run <- function(x) suppressWarnings(caught(plain(eval(call, list(x = x), globalenv()))))
      actual <- run(cl_array(x))
      !inherits(actual, "error") && !isTRUE(all.equal(actual, run(x), tolerance = 1e-14))
    }, NA)
    expect_identical(as.character(common_calls[differs]), character())
  }
})

test_that("an error in an argument keeps its class through a generic", {
  raise <- function() stop(errorCondition("x", class = "mine"))
  calls <- expression(sd(raise()), rowSums(raise()), pnorm(1, 2, raise()), outer(1, raise()))
  for (call in calls) expect_error(eval(call), class = "mine")
  array_types_here()
  expect_refusal(colSums(cl_array(diag(2) > 0) + matrix(1:3)), "argument", "non-conformable")
  expect_refusal(as.matrix(structure(1, class = "cl_array")), "unsupported", "cl_collect()")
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

test_that("they work from a package that imports ropencl", {
  skip_without_fp64()
  skip_on_cran()
  folder <- withr::local_tempdir()
  dir.create(file.path(folder, "user", "R"), recursive = TRUE)
  fields <- list(Package = "user", Version = "1.0", Imports = "ropencl")
  write.dcf(fields, file.path(folder, "user", "DESCRIPTION"))
  writeLines(c("import(ropencl)", "export(job)"), file.path(folder, "user", "NAMESPACE"))
  writeLines(c("job <- function()", deparse(dispatch_job)), file.path(folder, "user", "R", "job.R"))
  library <- withr::local_tempdir()
  arguments <- c("CMD", "INSTALL", "-l", library, file.path(folder, "user"))
  processx::run(file.path(R.home("bin"), "R"), arguments, env = child_environment(NULL))
  code <- paste0("cat(loadNamespace('user', ", deparse(library), ")$job())")
  run <- processx::run(
    rscript, c("-e", code), env = child_environment(NULL), stderr_to_stdout = TRUE
  )
  expect_identical(run$stdout, "TRUE")
})

test_that("sprintf() never shows just the first element", {
  array_types_here()
  x <- cl_array(c(1.5, 2.5), "float")
  for (format in c("%.1f", "%s")) {
    expect_refusal(sprintf(format, x), "unsupported", "cl_collect()")
    expect_identical(sprintf(format, x[2]), "2.5")
    expect_identical(sprintf(format, as.double(x)), c("1.5", "2.5"))
  }
})
