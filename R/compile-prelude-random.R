# R's samplers, in the compiled language. compile-draw.R has the draws that they are made from.

# nolint start
local(envir = prelude, {
  runif <- function(n, min = 0, max = 1) {
    if (missing(min) && missing(max)) {
      .draw("uniform", n)
    } else {
      .spread(.draw("uniform", n), .for_draws(min, n), .for_draws(max, n))
    }
  }
  .spread <- function(x, low, high) {
    .where_valid(is.finite(low) & is.finite(high) & low <= high, low + (high + 0 - low) * x)
  }
  rnorm <- function(n, mean = 0, sd = 1) {
    if (missing(mean) && missing(sd)) {
      .draw("normal", n)
    } else {
      .shifted(.draw("normal", n), .for_draws(mean, n), .for_draws(sd, n))
    }
  }
  .shifted <- function(x, mean, sd) .where_valid(is.finite(sd) & sd >= 0, mean + sd * x)
  rlnorm <- function(n, meanlog = 0, sdlog = 1) exp(rnorm(n, meanlog, sdlog))
  rexp <- function(n, rate = 1) .slowed(runif(n), .for_draws(rate, n))
  .slowed <- function(x, rate) .where_valid(rate > 0 | rate == -Inf, -log(x) / rate)
  rgamma <- function(n, shape, rate = 1, scale = 1 / rate) {
    if (!missing(rate) && !missing(scale)) .check_inverse(rate * scale)
    .scaled(.draw("gamma", n, shape), .for_draws(shape, n), .for_draws(scale, n))
  }
  .check_inverse <- function(product) {
    is_one <- all(abs(product - 1) < 1e-15 + 4 * .rounding(product))
    if (!isTRUE(is_one)) stop("give `rate` or `scale`, not both")
  }
  # A draw that has underflowed is still infinite on an infinite scale.
  .scaled <- function(x, shape, scale) {
    .choose(
      (shape == 0 | scale == 0) & !is.na(shape) & !is.na(scale), 0,
      .where_valid(scale > 0, scale * pmax(x, .choose(scale == Inf, 1, 0)))
    )
  }
  rchisq <- function(n, df, ncp = 0) .draw("chi_squared", n, df, ncp)
  rt <- function(n, df, ncp = 0) .draw("t", n, df, ncp)
  rf <- function(n, df1, df2, ncp = 0) .draw("f", n, df1, df2, ncp)
  rcauchy <- function(n, location = 0, scale = 1) .draw("cauchy", n, location, scale)
  rlogis <- function(n, location = 0, scale = 1) .draw("logistic", n, location, scale)
  rweibull <- function(n, shape, scale = 1) .draw("weibull", n, shape, scale)
  rgeom <- function(n, prob) .counts(.draw("geometric", n, prob), Inf, 38 / prob)
  rhyper <- function(nn, m, n, k) .counts(.draw("hypergeometric", nn, m, n, k), k, k)
  rnbinom <- function(n, size, prob, mu) {
    if (missing(mu)) {
      .nbinom(.draw("negative_binomial", n, size, prob, 0), size, size * (1 - prob) / prob)
    } else {
      if (!missing(prob)) stop("give `prob` or `mu`, not both")
      .nbinom(.draw("negative_binomial", n, size, mu, 1), size, mu)
    }
  }
  .nbinom <- function(x, size, mean) .counts(x, Inf, mean * (1 + 76 / size))
  rbeta <- function(n, shape1, shape2) .draw("beta", n, shape1, shape2)
  rpois <- function(n, lambda) .counts(.draw("poisson", n, lambda), Inf, lambda)
  rbinom <- function(n, size, prob) {
    .counts(.draw("binomial", n, size, prob), size, size * (prob + 0))
  }
  rmultinom <- function(n, size, prob) {
    .check_weights(prob, length(prob))
    counts <- .map(n, function(run) {
      drawn <- integer(length(prob))
      left <- as.integer(size)
      for (k in seq_along(prob)) {
        share <- prob[[k]] / sum(prob[.upward(k, length(prob))])
        if (left > 0L && prob[[k]] > 0) drawn[[k]] <- rbinom(1L, left, min(share, 1))
        left <- left - drawn[[k]]
      }
      drawn
    })
    .labelled_like(matrix(counts, length(prob), n), prob, 0L, NULL, 0L)
  }
  .check_weights <- function(prob, n) {
    if (!isTRUE(length(prob) == n && min(prob) >= 0 && is.finite(1 / sum(prob) + sum(prob)))) {
      stop("`prob` must be a weight for each element, and not all 0")
    }
  }
  sample.int <- function(n, size = n, replace = FALSE, prob = NULL) {
    if (!isTRUE(as.integer(n) >= 1L) && !isTRUE(n == 0 && size == 0)) {
      stop("sample.int() needs `n` from 1 to 2^31 - 1")
    }
    if (is.na(replace)) stop("`replace` must be TRUE or FALSE")
    count <- .single(size)
    if (!is.null(prob)) .check_weights(prob, n)
    if (.is_one(count) || replace) {
      if (is.null(prob)) return(.draw("integer", count, as.integer(.single(n))))
      if (.is_one(count)) return(.weighted_place(prob, runif(1) * sum(prob)))
      return(.weighted_places(cumsum(as.double(prob)), runif(count)))
    }
    if (count > (if (is.null(prob)) n else sum(prob > 0))) {
      stop("cannot take a sample larger than the population when 'replace = FALSE'")
    }
    if (is.null(prob)) {
      .shuffled(as.integer(n), as.integer(count))
    } else {
      .taken_in_turn(as.double(prob), count)
    }
  }
  sample <- function(x, size, replace = FALSE, prob = NULL) {
    if (.is_scalar(x) && is.numeric(x)) {
      sample.int(x, size, replace, prob)
    } else {
      if (is.numeric(x) && length(x) == 1L) {
        stop("sample() of one number draws from 1 to it. Use sample.int()")
      }
      x[sample.int(length(x), size, replace, prob)]
    }
  }
  .where_valid <- function(valid, x) .choose(valid & !is.na(valid), x, NaN)
})

local(envir = trusted, {
  .weighted_place <- function(prob, rest) {
    chosen <- 0L
    for (i in seq_along(prob)) {
      if (rest >= 0 && prob[[i]] > 0) chosen <- i
      rest <- rest - prob[[i]]
    }
    .position(chosen, length(prob))
  }
  .weighted_places <- function(totals, units) {
    .generate(length(units), function(k) {
      below <- .count_up_to(totals, units[k] * totals[length(totals)], TRUE)
      .position(below + 1L, length(totals))
    })
  }
  .taken_in_turn <- function(prob, count) {
    places <- integer(count)
    for (k in seq_along(places)) {
      places[k] <- .weighted_place(prob, runif(1) * sum(prob))
      prob[places[k]] <- 0
    }
    .position(places, length(prob))
  }
  # A few from many are drawn until they differ. Otherwise this is Fisher and Yates's shuffle.
  .shuffled <- function(n, count) {
    if (.is_known(n) && .is_known(count) && count <= 64L && n > 8L * count) {
      places <- integer(count)
      for (k in seq_len(count)) {
        repeat {
          place <- .draw("integer", 1L, n)
          if (!any(places == place)) break
        }
        places[k] <- place
      }
      return(.position(places, n))
    }
    places <- .stored(seq_len(n))
    for (k in seq_len(count)) {
      other <- k - 1L + .draw("integer", 1L, n - k + 1L)
      place <- places[other]
      places[other] <- places[k]
      places[k] <- place
    }
    .position(.leading(places, count), n)
  }
})
# nolint end
