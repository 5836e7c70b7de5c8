discrete_families <- c("binom", "geom", "hyper", "nbinom", "pois")

# A data frame of parameters for each form of each distribution.
parameter_grids <- function(shapes, sizes, chances) {
  urns <- expand.grid(m = sizes, n = sizes, k = c(0.01, 0.3, 0.9))
  urns$k <- ceiling(urns$k * (urns$m + urns$n))
  placed <- function(...) stats::setNames(expand.grid(c(0, 3), c(1, 0.25)), c(...))
  list(
    norm = placed("mean", "sd"), lnorm = placed("meanlog", "sdlog"),
    logis = placed("location", "scale"), cauchy = placed("location", "scale"),
    exp = data.frame(rate = shapes), unif = expand.grid(min = c(0, -3), max = c(1, 7)),
    weibull = expand.grid(shape = shapes, scale = c(1, 4)),
    gamma = expand.grid(shape = shapes, rate = c(1, 3)), chisq = data.frame(df = shapes),
    beta = expand.grid(shape1 = shapes, shape2 = shapes), t = data.frame(df = shapes),
    f = expand.grid(df1 = shapes, df2 = shapes), pois = data.frame(lambda = shapes),
    binom = expand.grid(size = sizes, prob = chances), geom = data.frame(prob = chances),
    nbinom = expand.grid(size = shapes, prob = chances),
    nbinom = expand.grid(size = shapes, mu = shapes), hyper = urns
  )
}

# Crosses parameters with the sizes of tails. Gives those as `p` and `of_p`, and the points that
# have them, on both sides, as `x` and `of_x`.
tail_cases <- function(family, parameters, tails, rounded, smallest) {
  parameters[] <- lapply(parameters, rounded)
  of_p <- parameters[rep(seq_len(nrow(parameters)), each = length(tails)), , drop = FALSE]
  p <- rounded(rep_len(tails, nrow(of_p)))
  x <- rounded(unlist(lapply(c(TRUE, FALSE), function(lower) {
    suppressWarnings(do.call(paste0("q", family), c(list(p), of_p, lower.tail = lower)))
  })))
  is_kept <- is.finite(x) & (x == 0 | abs(x) > smallest) & abs(x) < 1 / smallest
  list(p = p, of_p = of_p, x = x[is_kept], of_x = rbind(of_p, of_p)[is_kept, , drop = FALSE])
}
