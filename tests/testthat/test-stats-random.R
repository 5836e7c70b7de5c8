# Small, usual and huge parameters.
sampler_cases <- list(
  t = list(df = c(0.05, 3, 1e7)), chisq = list(df = c(0.05, 4, 1e7)),
  f = list(df1 = c(0.1, 4, 1e6), df2 = c(0.3, 30, 1e7)), cauchy = list(scale = c(1e-9, 1, 1e9)),
  logis = list(location = c(0, 3, 1e6), scale = c(1e-9, 2, 1e6)),
  lnorm = list(meanlog = c(0, 1, 30), sdlog = c(0.01, 1, 4)),
  weibull = list(shape = c(0.2, 1.5, 500), scale = c(1e-6, 2, 1e6)),
  geom = list(prob = c(1e-5, 0.3, 0.9)),
  nbinom = list(size = c(0.05, 3, 1e6), prob = c(0.01, 0.4, 0.7)),
  nbinom = list(size = c(0.5, 3, 1e7), mu = c(0.5, 8, 1e4)),
  hyper = list(m = c(2, 40, 1e6), n = c(3, 900, 3e6), k = c(3, 700, 2e5))
)

test_that("each sampler fits its distribution, whatever the seed", {
  array_types_here()
  n <- if (is_thorough()) 6000 else 300
  seeds <- if (is_thorough()) 1:20 else 1:2
  for (k in if (is_thorough()) seq_along(sampler_cases) else c(1, 10, 11)) {
    family <- names(sampler_cases)[[k]]
    parameters <- sampler_cases[[k]]
    draws <- lapply(seeds, function(seed) {
      arrays <- lapply(parameters, cl_array, real_type())
      matrix(
        cl_collect(withr::with_seed(seed, do.call(paste0("cl_r", family), c(3 * n, arrays)))), 3
      )
    })
    for (case in 1:3) {
      tail_at <- function(x) {
        given <- c(list(unique(x)), lapply(parameters, `[`, case))
        do.call(paste0("p", family), given)[match(x, given[[1]])]
      }
      # A point at random within its step of the distribution function is uniform.
      units <- withr::with_seed(1, lapply(draws, function(all) {
        x <- all[case, ]
        stats::runif(n, tail_at(x - family %in% discrete_families), tail_at(x))
      }))
      fit <- function(u) stats::chisq.test(tabulate(pmin(u * 10, 9) + 1, 10))$p.value
      expect_gt(min(vapply(units, fit, 0)) * length(seeds), 1e-4, label = paste(family, case))
      expect_gt(fit(unlist(units)), 1e-4, label = paste(family, case, "for all seeds"))
    }
  }
})

test_that("noncentral draws fit too", {
  skip_without_fp64()
  skip_on_cran()
  withr::local_seed(3)
  for (case in list(list("t", 4, 1.5), list("chisq", 3, 6), list("f", 3, 9, 4))) {
    draws <- cl_collect(do.call(paste0("cl_r", case[[1]]), c(2e4, case[-1])))
    fit <- suppressWarnings(do.call(ks.test, c(list(draws, paste0("p", case[[1]])), case[-1])))
    expect_gt(fit$p.value, 1e-3)
  }
})

test_that("parameters that R refuses give NA, and degenerate ones R's one value", {
  skip_without_fp64()
  skip_on_cran()
  values <- c(NA, -1, 0, 0.5, 1, 3, Inf)
  for (k in seq_along(sampler_cases)) {
    family <- names(sampler_cases)[[k]]
    grid <- expand.grid(lapply(sampler_cases[[k]], function(x) values))
    in_r <- withr::with_seed(1, replicate(40, {
      suppressWarnings(do.call(paste0("r", family), c(nrow(grid), grid)))
    }))
    actual <- cl_collect(do.call(paste0("cl_r", family), c(nrow(grid), lapply(grid, cl_array))))
    is_fixed <- apply(in_r, 1, function(x) length(unique(x)) == 1)
    # With an infinite size R goes by the greatest double, and its urns may hold infinitely many.
    is_kept <- !family %in% c("nbinom", "hyper") | rowSums(grid == Inf, na.rm = TRUE) == 0
    expect_identical(is.na(actual)[is_kept], is.na(in_r[, 1])[is_kept], info = family)
    expect_like_r(
      as.double(actual[is_fixed & is_kept]), as.double(in_r[is_fixed & is_kept, 1]), info = family
    )
  }
})

test_that("counts are integers unless they could be too large, and arguments are checked", {
  skip_without_fp64()
  expect_identical(cl_type(cl_rgeom(2, 0.1)), "integer")
  expect_identical(cl_type(cl_rgeom(2, 1e-12)), "double")
  expect_identical(cl_type(cl_rnbinom(2, 3, mu = 1e10)), "double")
  expect_refusal(cl_rnbinom(2, 3), "argument", "`prob`", "`mu`")
  expect_refusal(cl_rt(2), "argument", "`df`")
  expect_refusal(cl_rweibull(2, "a"), "argument", "parameter")
})

test_that("a compiled function draws from them", {
  skip_without_fp64()
  skip_on_cran()
  withr::local_seed(5)
  draws <- cl_collect(cl_replicate(2e4, c(
    rt(1, 5), rf(1, 4, 9), rcauchy(1, 2), rlogis(1), rweibull(1, 2), rgeom(1, 0.3),
    rnbinom(2, mu = 4, size = 2), rnbinom(1, 2, 0.3), rhyper(1, 9, 20, 12)
  )))
  if (nrow(draws) < ncol(draws)) draws <- t(draws)
  expected <- c(
    pt(1, 5), pf(1, 4, 9), pcauchy(1, 2), plogis(1), pweibull(1, 2), pgeom(1, 0.3),
    rep(pnbinom(1, mu = 4, size = 2), 2), pnbinom(1, 2, 0.3), phyper(1, 9, 20, 12)
  )
  expect_lt(max(abs(colMeans(draws <= 1) - expected) / sqrt(expected * (1 - expected) / 2e4)), 4)
})
