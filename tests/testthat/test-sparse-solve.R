relative_residual <- function(a, b, solution) {
  sqrt(sum((b - as.vector(a %*% as.vector(solution$x)))^2) / sum(b^2))
}

test_that("each method solves, and reports the true residual", {
  skip_without_matrix()
  withr::local_seed(77)
  symmetric <- grid_matrix(if (is_thorough()) 23 else 3)
  symmetric <- symmetric + Matrix::Diagonal(x = sample(0:9, nrow(symmetric), TRUE))
  skew <- symmetric + Matrix::triu(symmetric, 1) / 2
  b <- as_float(rnorm(nrow(skew)))
  for (method in c("cg", "bicgstab", "gmres")) {
    a <- if (method == "cg") symmetric else skew
    x <- cl_sparse(a)
    solutions <- list(
      cl_solve(x, b, method), cl_solve(as.matrix(a), cl_array(b), method, "none", restart = 5),
      cl_solve(function(v) x %*% v, b, method, function(v) v / 4, x0 = b)
    )
    for (solution in solutions) {
      expect_true(solution$converged)
      expect_s4_class(solution$x, "cl_array")
      expect_lte(solution$residual, if (has_doubles()) 1e-8 else 1e-5)
      expect_residual(solution$residual, relative_residual(a, b, solution), 4, real_type(), method)
      expect_length(solution$history, solution$iterations + 1)
    }
  }
  expect_output(print(solutions[[1]]), "\"gmres\" converged in")
  withr::local_pdf(NULL)
  plot(solutions[[1]])
  expect_true(graphics::par("ylog"))
})

test_that("real matrices are solved, and Jacobi helps where their scales differ", {
  skip_without_matrix()
  skip_without_fp64()
  skip_on_cran()
  for (case in list(c("lund_a", "cg"), c("pores_1", "gmres"), c("pores_1", "bicgstab"))) {
    a <- shipped_matrix(case[[1]])
    b <- as.vector(a %*% rep(1, nrow(a)))
    solution <- cl_solve(a, b, case[[2]], tol = 1e-12)
    expect_lte(relative_residual(a, b, solution), 1.01e-12)
  }
  a <- shipped_matrix("lund_a")
  expect_lt(
    cl_solve(a, 1:147)$iterations, cl_solve(a, 1:147, preconditioner = "none")$iterations / 2
  )
})

test_that("a solve that fails warns and says why", {
  array_types_here()
  fails <- function(reason, ...) {
    expect_warning(solution <- cl_solve(...), reason, class = "ropencl_convergence_warning")
    expect_false(solution$converged)
    solution
  }
  a <- cl_sparse(toeplitz(c(2, -1, 0, 0, 0, 0)))
  expect_identical(fails("maxit", a, 1:6, maxit = 2)$iterations, 2L)
  fails("positive definite", cl_sparse(diag(c(1, -1))), c(1, 1))
  fails("broke down", cl_sparse(matrix(c(0, 1, 1, 0), 2)), c(1, 0), "bicgstab")
  expect_identical(fails("singular", cl_sparse(matrix(0, 2, 2)), 1:2, "gmres")$residual, 1)
  fails("NA", a, c(NA, 1:5))
  fails("not finite", cl_sparse(diag(c(1, NA))), 1:2)
  expect_true(cl_solve(matrix(0, 0, 0), numeric())$converged)
  zero <- cl_solve(a, numeric(6), x0 = 1:6)
  expect_identical(
    list(cl_collect(zero$x), zero$iterations, zero$converged), list(numeric(6), 0L, TRUE)
  )
  expect_refusal(cl_solve(a, 1:5), "argument", "square")
  expect_refusal(cl_solve(function(v) v[-1], 1:5), "argument", "What `a` gives")
  expect_refusal(cl_solve(identity, 1:5, preconditioner = "jacobi"), "argument", "diagonal")
})

test_that("a solve that diverges gives the best that it had", {
  skip_without_fp64()
  skip_on_cran()
  withr::local_seed(1)
  singular <- replace(toeplitz(c(2, -1, numeric(48))), c(1, 2500), 1)
  b <- c(scale(rnorm(50), scale = FALSE)) + 1e-6
  expect_warning(
    solution <- cl_solve(cl_sparse(singular), b), class = "ropencl_convergence_warning"
  )
  expect_lt(relative_residual(singular, b, solution), 1e-5)
})

test_that("a long solve shows progress, and Ctrl-C ends it", {
  skip_without_device()
  skip_on_cran()
  seen <- in_interrupted_child({
    options(cli.progress_show_after = 0, cli.dynamic = FALSE)
    shown <- character()
    count <- 0
    slow <- function(v) {
      if ((count <<- count + 1) == 5) cat("ready\n")
      Sys.sleep(0.02)
      v * cl_seq(1, 1e4)^2
    }
    ended <- tryCatch(
      withCallingHandlers(
        cl_solve(slow, rep(1, 1e4)), message = function(m) shown <<- c(shown, conditionMessage(m))
      ),
      interrupt = function(condition) "interrupted"
    )
    list(ended, any(grepl("Solving", shown)), sum(cl_array(1:3)))
  })
  expect_identical(seen, list("interrupted", TRUE, 6L))
})

test_that("the arrays that a solver gives to a user's functions keep their values", {
  real <- real_type()
  m <- toeplitz(c(3, -1, rep(0, 8)))
  a <- cl_array(m, real)
  for (method in c("cg", "bicgstab", "gmres")) {
    kept <- seen <- list()
    noting <- function(x) {
      force(x)
      kept <<- c(kept, list(x))
      seen <<- c(seen, list(cl_collect(x + 0)))
      x
    }
    solution <- cl_solve(function(x) a %*% noting(x), cl_array(1:10, real), method, noting)
    expect_equal(cl_collect(solution$x), solve(m, 1:10), tolerance = 1e-4)
    expect_gt(length(kept), 4)
    expect_identical(lapply(kept, cl_collect), seen)
  }
})
