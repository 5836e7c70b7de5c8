# Roots and minima in one dimension, in the compiled language.
# The methods, constants and stopping rules are those that R's help pages name.

# nolint start
local(envir = prelude, {
  uniroot <- function(f, interval, ..., lower, upper, extendInt = c("no", "yes", "downX", "upX"),
                      tol = 2^-13, maxiter = 1000) {
    .not_differentiated()
    value_at <- function(x) as.double(.single(f(x, ...)))
    ends <- as.double(
      c(if (missing(lower)) min(interval) else lower, if (missing(upper)) max(interval) else upper)
    )
    if (!isTRUE(ends[[1L]] < ends[[2L]])) stop("lower < upper is not fulfilled")
    values <- c(0, 0)
    for (k in 1:2) values[[k]] <- value_at(ends[[k]])
    if (anyNA(values)) stop("the function is NA at an end of the interval")
    extension <- match.arg(extendInt)
    moves <- 0L
    if (extension != "no") {
      steps <- c(-0.01, 0.01) * pmax(1e-4, abs(ends))
      repeat {
        is_short <- switch(extension,
          yes = rep(values[[1L]] * values[[2L]] > 0, 2L), upX = values * c(1, -1) > 0,
          downX = values * c(1, -1) < 0
        )
        if (!any(is_short)) break
        moves <- moves + 1L
        if (moves > maxiter) stop("no sign change was found")
        for (k in 1:2) {
          if (is_short[[k]]) {
            value <- value_at(ends[[k]] + steps[[k]])
            if (is.na(value)) steps[[k]] <- steps[[k]] / 4 else {
              ends[[k]] <- ends[[k]] + steps[[k]]
              values[[k]] <- value
            }
            steps[[k]] <- 2 * steps[[k]]
          }
        }
      }
    }
    if (sign(values[[1L]]) * sign(values[[2L]]) > 0) {
      stop("f() values at end points not of opposite sign")
    }
    found <- .root(
      value_at, ends[[1L]], ends[[2L]], .finite(values[[1L]]), .finite(values[[2L]]), tol, maxiter
    )
    list(
      root = found$root, f.root = found$value, iter = found$rounds + moves,
      init.it = if (extension == "no") NA_integer_ else moves,
      estim.prec = .choose(found$value == 0 & found$rounds == 0L, 0, found$width)
    )
  }
  # What is not finite counts as the largest real of its sign, and NA as the largest.
  .finite <- function(x) {
    largest <- if (.epsilon() > 1e-10) 3.4028234e38 else 1.7976931348623157e308
    .choose(is.finite(x), x, .choose(!is.na(x) & x < 0, -largest, largest))
  }

  optimize <- optimise <- function(f, interval, ..., lower, upper, maximum = FALSE, tol = 2^-13) {
    .not_differentiated()
    low <- as.double(if (missing(lower)) min(interval) else lower)
    high <- as.double(if (missing(upper)) max(interval) else upper)
    if (!isTRUE(is.finite(low) && is.finite(high) && low < high)) {
      stop("the interval must be finite, and not empty")
    }
    sign <- if (maximum) -1 else 1
    found <- .minimum(function(x) {
      value <- sign * as.double(.single(f(x, ...)))
      .finite(.choose(value == -Inf, Inf, value))
    }, low, high, tol)
    if (maximum) {
      list(maximum = found$x, objective = -found$value)
    } else {
      list(minimum = found$x, objective = found$value)
    }
  }
})

local(envir = trusted, {
  # Brent's method. The root is between `best` and `other`.
  .root <- function(f, last, best, f_last, f_best, tol, max_rounds) {
    other <- last
    f_other <- f_last
    rounds <- 0L
    repeat {
      last_step <- best - last
      if (abs(f_other) < abs(f_best)) {
        last <- best
        f_last <- f_best
        best <- other
        f_best <- f_other
        other <- last
        f_other <- f_last
      }
      least_step <- 2 * .epsilon() * abs(best) + tol / 2
      step <- (other - best) / 2
      if (abs(step) <= least_step | f_best == 0) break
      if (rounds > max_rounds) stop("the root was not found in `maxiter` iterations")
      if (abs(last_step) >= least_step & abs(f_last) > abs(f_best)) {
        span <- other - best
        s <- f_best / f_last
        q <- f_last / f_other
        r <- f_best / f_other
        above <- .choose(
          last == other, span * s, s * (span * q * (q - r) - (best - last) * (r - 1))
        )
        below <- .choose(last == other, 1 - s, (q - 1) * (r - 1) * (s - 1))
        below <- .choose(above > 0, -below, below)
        above <- abs(above)
        is_safe <- above < 0.75 * span * below - abs(least_step * below) / 2 &
          above < abs(last_step * below / 2)
        step <- .choose(is_safe, above / below, step)
      }
      last <- best
      f_last <- f_best
      best <- best +
        .choose(abs(step) >= least_step, step, .choose(step > 0, least_step, -least_step))
      f_best <- .finite(f(best))
      rounds <- rounds + 1L
      if ((f_best > 0 & f_other > 0) | (f_best < 0 & f_other < 0)) {
        other <- last
        f_other <- f_last
      }
    }
    list(root = best, value = f_best, rounds = rounds, width = abs(other - best))
  }

  # Brent's method: golden sections, and parabolas through the three best points.
  .minimum <- function(f, low, high, tol) {
    golden <- (3 - sqrt(5)) / 2
    best <- second <- third <- trial <- low + golden * (high - low)
    f_best <- f_second <- f_third <- step <- older_step <- 0
    is_first <- TRUE
    repeat {
      value <- f(trial)
      if (is_first) {
        f_best <- f_second <- f_third <- value
      } else if (value <= f_best) {
        if (trial < best) high <- best else low <- best
        third <- second
        f_third <- f_second
        second <- best
        f_second <- f_best
        best <- trial
        f_best <- value
      } else {
        if (trial < best) low <- trial else high <- trial
        if (value <= f_second | second == best) {
          third <- second
          f_third <- f_second
          second <- trial
          f_second <- value
        } else if (value <= f_third | third == best | third == second) {
          third <- trial
          f_third <- value
        }
      }
      is_first <- FALSE
      middle <- (low + high) / 2
      least_step <- sqrt(.epsilon()) * abs(best) + tol / 3
      if (!(abs(best - middle) > 2 * least_step - (high - low) / 2)) break
      above <- below <- limit <- 0
      if (abs(older_step) > least_step) {
        r <- (best - second) * (f_best - f_third)
        q <- (best - third) * (f_best - f_second)
        above <- ((best - third) * q - (best - second) * r) * .choose(q > r, -1, 1)
        below <- 2 * abs(q - r)
        limit <- older_step
        older_step <- step
      }
      if (abs(above) < abs(below * limit / 2) & above > below * (low - best) & above < below *
        (high - best)) {
        step <- above / below
        is_near_end <- best + step - low < 2 * least_step | high - (best + step) < 2 * least_step
        step <- .choose(is_near_end, .choose(best < middle, least_step, -least_step), step)
      } else {
        older_step <- .choose(best < middle, high, low) - best
        step <- golden * older_step
      }
      trial <- best +
        .choose(abs(step) >= least_step, step, .choose(step > 0, least_step, -least_step))
    }
    list(x = best, value = f_best)
  }
})
# nolint end
