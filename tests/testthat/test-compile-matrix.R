design <- matrix(round(8 * sin(1:24)) / 8, 8, dimnames = list(NULL, c("a", "b", "c"))) +
  diag(1, 8, 3)
gram <- crossprod(design)
cube <- array(1:12 / 2, c(2, 3, 2))

test_that("matrices and arrays are made, cut and assigned as in R", {
  skip_on_cran()
  expect_bodies(alist(
    rbind(p = c(a, 1), q = c(2, n))["q", ], cbind(a, n, 1:2)[2, ], t(design)["b", 1:2],
    gram[2, "b"],
    matrix(1:6 * a, 2, byrow = TRUE), outer(1:2, c(a, 3), "+"), c(a, 1) %o% 1:2, diag(c(a, n)),
    outer(1:3, 1:2, function(p, q) p^2 * q * a), diag(gram), kronecker(diag(2), gram)[n, 2],
    rowSums(design * a), colMeans(design[seq_len(n), ]), apply(design * a, 2, range)[2, ],
    cube[2, n %% 3 + 1, ], aperm(cube), apply(cube * a, c(1, 3), max),
    dim(cube[, , 1, drop = FALSE]),
    design[cbind(1:2, c(n %% 3 + 1, 1))], sum(gram[upper.tri(gram)]) + sum(row(gram) * col(gram)),
    sweep(design, 2, c(a, 1, 2))[n, ], scale(design * a)[n, ], head(design * a, 2),
    diff(design)[n, ],
    apply(replicate(3, diag(2) * a), 1:2, mean), dim(vapply(1:3, function(i) gram * i, gram)),
    {
      z <- design
      z[2, ] <- a
      z[, "b"] <- z[, "a"] * n
      z[3:4, 2:3] <- c(1, a)
      diag(z) <- 0
      colSums(z)
    },
    {
      z <- array(0L, c(2, 2, 2))
      z[1, , 2] <- n
      dim(z) <- c(4, 2)
      colnames(z) <- c("u", "w")
      z[3, ]
    }
  ))
})

test_that("products, factors and solutions are R's", {
  expect_bodies(tolerance = 2000 * epsilon_for(real_type()), alist(
    solve(gram * a, c(1, a, 2)), det(gram - diag(n, 3)), chol(gram + diag(3) * a),
    gram %*% c(a, 1, 2)
  ))
  skip_on_cran()
  expect_bodies(tolerance = 2000 * epsilon_for(real_type()), alist(
    solve(gram[3:1, ] + a), unlist(determinant(gram * -a)), chol2inv(chol(gram * a)),
    backsolve(chol(gram), c(a, 1, 2), transpose = TRUE), forwardsolve(t(chol(gram)), diag(a, 3)),
    drop(solve(crossprod(design), crossprod(design, a * 1:8))), tcrossprod(c(a, 1)),
    1:3 %*% (gram * a),
    mahalanobis(c(a, 1, 2), 1:3, gram), norm(gram * a, "F") + norm(gram, "I"),
    {
      z <- a^abs(outer(seq_len(n), seq_len(n), "-"))
      c(det(z), sum(solve(z)), sum(chol(z)), sum(z %*% z), sum(solve(z, seq_len(n))))
    },
    {
      b <- numeric(3)
      for (i in 1:9) {
        next_b <- (b + solve(gram, crossprod(design, a * 1:8))) / 2
        if (i > n) break
        b <- next_b
      }
      unname(c(drop(b), t(b) %*% b, solve(gram, b), b[2, 1]))
    },
    {
      total <- 0
      for (i in seq_len(n)) total <- total - t(design[i, ]) %*% solve(gram) %*% design[i, ]
      total
    }
  ))
})

test_that("what R stops on in algebra stops its element", {
  skip_on_cran()
  expect_cases(a = c(0, 1, 2, -1), tolerance = 1e-5, alist(
    sum(solve(matrix(c(1, 1, 1, a), 2))), sum(chol(matrix(c(1, 1, 1, a), 2))),
    sum(backsolve(diag(c(1, a)), 1:2)), sum(gram %*% seq_len(a + 2)), gram[a + 2, 1],
    sum(matrix(1, 2, a + 2) + matrix(1, a + 2, 2)), det(matrix(c(a, 0, 0, 0), 2)),
    sum(solve(matrix(c(1, 1, 1, 1 + abs(a - 1) + 2^-52), 2)))
  ))
  f <- cl_function(function(a) sum(colMeans(design[design[, 1] > a, ])))
  expect_stops(f(c(0, 1.5)), 2L, "drop = FALSE")
})

test_that("cl_apply() gives its function each slice of an array as a matrix", {
  skip_on_cran()
  array_types_here()
  for (f in list(function(m) sum(diag(m)), crossprod)) {
    expect_like_r(cl_apply(cube, 3, f), apply(cube, 3, f))
  }
  expect_like_r(cl_apply(iris3, 3, colMeans), apply(iris3, 3, colMeans), 1e-6)
})

test_that("a matrix becomes a row of the result, unless that would lose its names unseen", {
  array_types_here()
  expect_like_r(cl_function(function(a) gram * a)(1:2), rbind(c(gram), 2 * c(gram)))
  expect_like_r(
    cl_function(function(a) diag(a, 2))(1:2), rbind(c(1L, 0L, 0L, 1L), c(2L, 0L, 0L, 2L))
  )
  expect_refusal(cl_function(function(a) var(design * a))(1), "unsupported", "Use `c()`")
})
