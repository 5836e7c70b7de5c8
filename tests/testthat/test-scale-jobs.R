# A likelihood and its gradient, group sums, a spectrum and a reduction, each summed over the
# blocks.
expect_whole_jobs <- function(cluster) {
  withr::local_seed(4)
  n <- 4e5
  design <- cbind(1, matrix(stats::rnorm(n * 3), n))
  data <- cbind(design, stats::rpois(n, 2))
  b <- c(0.5, 0.1, -0.2, 0)
  loss <- function(b, block) -sum(dpois(block[, 5], exp(block[, 1:4] %*% b), log = TRUE))
  slope <- cl_grad(loss)
  both <- cl_jit(function(block, b) c(loss(b, block), slope(b, block)))
  withr::local_options(ropencl.memory_limit = length(data) * 8 / 10)
  summed <- function(x, f, ...) cl_chunked(x, f, "+", cluster = cluster, ...)

  expected <- c(loss(b, data), crossprod(design, exp(design %*% b) - data[, 5]))
  expect_equal(summed(data, both, b = b), expected)
  by_parity <- function(block) cl_tapply(block[, 2], block[, 5] %% 2, sum)
  expect_equal(summed(data, by_parity), tapply(data[, 2], data[, 5] %% 2, sum))
  z <- complex(real = data[, 2], imaginary = data[, 3])
  expect_equal(summed(z, function(piece) sum(piece^2)), sum(z^2))
  expect_equal(cl_chunked(z, function(piece) Conj(piece), cluster = cluster), Conj(z))
  expect_equal(summed(z, fft, size = 1e4), rowSums(mvfft(matrix(z, 1e4))))
  largest <- function(piece) cl_reduce(piece, function(a, b) if (Mod(b) > Mod(a)) b else a)
  expect_identical(max(Mod(cl_chunked(z, largest, cluster = cluster))), max(Mod(z)))
}

test_that("whole jobs run in pieces, on data ten times the memory limit", {
  skip_on_cran()
  skip_without_fp64()
  local_context()
  expect_whole_jobs(NULL)
  expect_lte(cl_memory()$peak, 1.6e6)
})

test_that("and on two workers", {
  skip_without_fp64()
  cluster <- local_workers("parallel", 2)$cluster
  expect_whole_jobs(cluster)
  assign("jitted_factor", 2, globalenv())
  withr::defer(rm("jitted_factor", envir = globalenv()))
  parallel::clusterEvalQ(cluster, jitted_factor <- 100)
  scaled <- cl_jit(eval(quote(function(piece) piece * jitted_factor), globalenv()))
  expect_identical(cl_chunked(1:4, scaled, size = 2, cluster = cluster), c(2, 4, 6, 8))
})
