# Adaptive quadrature, in the compiled language.

# nolint start
local(envir = prelude, {
  integrate <- function(f, lower, upper, ..., subdivisions = 100L, rel.tol = 2^-13,
    abs.tol = rel.tol,
                        stop.on.error = TRUE) {
    if (is.na(lower) || is.na(upper)) stop("a limit is NA or NaN")
    f <- match.fun(f)
    low <- as.double(min(lower, upper))
    high <- as.double(max(lower, upper))
    # An infinite range is brought to one from -1 to 1. For a half-line, its first unit is from 0 up
    # and the rest below 0. So both its ends are at 0, where reals are finest.
    is_bounded <- is.finite(low) & is.finite(high)
    is_line <- !is.finite(low) & !is.finite(high)
    anchor <- .choose(is.finite(low), low, high)
    direction <- .choose(is.finite(high), -1, 1)
    values_at <- function(t) {
      far <- .choose(is_line, (1 - abs(t)) / t, anchor + direction * .choose(t > 0, t, -1 / t))
      values <- f(.stored(.choose(is_bounded, t, far)), ...)
      if (length(values) != length(t)) {
        stop("evaluation of function gives a result of incorrect length")
      }
      values <- .stored(as.double(rep_len(values, length(t))))
      if (!all(is.finite(values))) stop("non-finite function value")
      .choose(is_bounded | (!is_line & t > 0), values, values / t / t)
    }
    found <- .quadrature(
      values_at, .choose(is_bounded, low, -1), .choose(is_bounded, high, 1), !is_bounded,
      as.integer(subdivisions), max(rel.tol, 50 * .epsilon()), abs.tol
    )
    if (stop.on.error && !found$is_accurate) stop("maximum number of subdivisions reached")
    list(
      value = .choose(lower > upper, -found$value, found$value), abs.error = found$error,
      subdivisions = found$count
    )
  }
})

local(envir = trusted, {
  # Kronrod's 21 points, which extend Gauss's 10.
  .kronrod_nodes <- local({
    half <- c(
      0.9956571630258081, 0.9739065285171717, 0.9301574913557082, 0.8650633666889845,
      0.7808177265864169,
      0.6794095682990244, 0.5627571346686047, 0.4333953941292472, 0.2943928627014602,
      0.1488743389816312
    )
    c(-half, 0, rev(half))
  })
  .kronrod_weights <- local({
    half <- c(
      0.011694638867371874, 0.032558162307964727, 0.054755896574351996, 0.075039674810919953,
      0.093125454583697606, 0.109387158802297642, 0.123491976262065851, 0.134709217311473326,
      0.142775938577060081, 0.147739104901338491
    )
    c(half, 0.149445554002916906, rev(half))
  })
  .gauss_weights <- local({
    half <- c(rbind(0, c(
      0.066671344308688138, 0.149451349150580593, 0.219086362515982044, 0.269266719309996355,
      0.295524224714752870
    )))
    c(half, 0, rev(half))
  })
  # The interval with the largest error is split. The error is estimated as in QUADPACK.
  .quadrature <- function(f, low, high, is_split, max_count, relative, absolute) {
    lows <- highs <- areas <- errors <- numeric(max(max_count, 2L))
    count <- 1L + is_split
    lows[1L] <- low
    highs[1L] <- .choose(is_split, 0, high)
    highs[2L] <- high
    pending <- c(1L, count)
    repeat {
      for (side in seq_len(1L + (pending[1L] != pending[2L]))) {
        k <- pending[side]
        radius <- (highs[k] - lows[k]) / 2
        values <- .stored(f((lows[k] + highs[k]) / 2 + radius * .kronrod_nodes))
        area <- .plain_sum(.kronrod_weights * values)
        gap <- abs(area - .plain_sum(.gauss_weights * values))
        spread <- .plain_sum(.kronrod_weights * abs(values - area / 2))
        error <- .choose(spread > 0, spread * min(1, (200 * gap / spread)^1.5), gap)
        areas[k] <- radius * area
        errors[k] <- radius *
          max(error, 50 * .epsilon() * .plain_sum(.kronrod_weights * abs(values)))
      }
      value <- error <- 0
      worst <- 1L
      for (k in seq_len(count)) {
        value <- value + areas[k]
        error <- error + errors[k]
        worst <- .choose(errors[k] > errors[worst], k, worst)
      }
      is_accurate <- error <= max(absolute, relative * abs(value))
      if (is_accurate | count >= max_count) break
      count <- count + 1L
      highs[count] <- highs[worst]
      # A short interval at 0 is likely to have a singularity there.
      width <- highs[worst] - lows[worst]
      is_short <- width < (high - low) / 16
      share <- .choose(
        is_short & lows[worst] == 0, 1 / 8, .choose(is_short & highs[worst] == 0, 7 / 8, 1 / 2)
      )
      lows[count] <- highs[worst] <- lows[worst] + share * width
      pending <- c(worst, count)
    }
    list(value = value, error = error, count = count, is_accurate = is_accurate)
  }
})
# nolint end
