large_array <- function() {
  array_types_here()
  testthat::skip_on_cran()
  cl_full(1L, 1e6)
}

test_that("a large fallback is reported once for each function, with its size", {
  x <- large_array()
  session$reported_readers <- NULL
  padded <- function(x) c(0L, x)
  expected <- "`padded\\(\\)`.*1000000 values \\(4 MB\\)"
  expect_message(padded(x), expected, class = "ropencl_download_message")
  expect_silent(padded(large_array()))
  expect_message(xtfrm(large_array()), "`xtfrm()`", fixed = TRUE)
  expect_message(stats::var(large_array()), "`var()`", fixed = TRUE)
  expect_message(large_array() * as.difftime(1, units = "mins"), "`*`", fixed = TRUE)
  y <- large_array()
  expect_message(model.frame(y ~ 1), "`model.frame()`", fixed = TRUE)
  expect_silent(rev(letters[cl_full(1L, 1e6 - 1)]))
  withr::local_options(ropencl.download = "allow")
  expect_silent(base::match(large_array(), 1))
})

test_that("it can be forbidden, but asking never is", {
  x <- large_array()
  withr::local_options(ropencl.download = "error")
  for (call in expression(c(0L, x), pmatch(x, 1), sapply(x, abs), x == "1", max(0L, x), paste(x))) {
    expect_refusal(eval(call), "unsupported", "ropencl.download", "1000000")
  }
  path <- withr::local_tempfile()
  asked <- expression(
    cl_collect(x), as.vector(x), as.numeric(x), as.matrix(x), lapply(list(x), as.integer),
    capture.output(x, str(x)), saveRDS(x, path, compress = FALSE),
    serialize(x + 1L, NULL, version = 2), sum(x), x[[5]]
  )
  for (call in asked) expect_no_fallback(eval(call), deparse1(call))
  withr::local_options(ropencl.download = "never")
  expect_refusal(c(0L, x), "argument", "ropencl.download")
  withr::local_options(ropencl.download = "allow")
  expect_identical(sum(0L, x), 1000000L)
})

test_that("kernels, compiled functions and pieces take arrays without a download", {
  array_types_here()
  x <- cl_compute(cl_seq(1, 5000))
  look_up <- cl_function(function(i) x[i] * 2L)
  expect_lt(downloaded_bytes({
    added <- add_kernel()(x, x + 1L, x)$out
    total <- sum(look_up(x))
    parts <- cl_chunked(x, function(piece) sum(piece * x[1]), size = 2000)
  }), 200)
  expect_identical(c(sum(added), total, sum(parts)), c(2L, 2L, 1L) * sum(1:5000) + c(5000L, 0L, 0L))
})

test_that("so do workers, which upload what they were sent once", {
  skip_without_device()
  cluster <- local_workers("parallel", 1)$cluster
  job <- function(x) {
    trace <- ropencl::cl_trace(total <- sum(x * 2) + sum(x))
    list(total, ropencl::cl_type(x), trace$kind[!trace$kind %in% c("build", "launch")])
  }
  environment(job) <- globalenv()
  seen <- parallel::clusterCall(cluster, job, cl_array(1:100, "float"))[[1]]
  expect_identical(seen, list(15150, "float", "upload"))
})

test_that("the solvers and factorisations read no array on the host", {
  skip_without_matrix()
  a <- cl_sparse(grid_matrix(3) + Matrix::Diagonal(x = 1:9))
  b <- cl_array(1:9, real_type())
  for (method in c("cg", "bicgstab", "gmres")) {
    for (preconditioner in c("none", "jacobi")) {
      expect_no_fallback(cl_solve(a, b, method, preconditioner), paste(method, preconditioner))
    }
  }
  m <- cl_array(cbind(1, 1:9, (1:9)^2), real_type())
  expect_no_fallback(list(cl_svds(a, 1), qr.coef(qr(m), b), solve(crossprod(m)), cl_knn(m, k = 1)))
})
