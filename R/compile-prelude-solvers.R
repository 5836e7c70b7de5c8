# Root finding, minimising and quadrature, in the compiled language. Each follows the method that
# R's help page names, with its constants and stopping rules.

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

  optim <- function(par, fn, gr = NULL, ..., method = c(
    "Nelder-Mead", "BFGS", "CG", "L-BFGS-B", "SANN", "Brent"
  ),
                    lower, upper, control = list(), hessian = FALSE) {
    .not_differentiated()
    method <- match.arg(method)
    if (!method %in% c("Nelder-Mead", "BFGS", "Brent") || method != "Brent" &&
      !(missing(lower) && missing(upper))) {
      .refuse(
        "it has the methods Nelder-Mead, BFGS and Brent. ", "For bounds, transform the parameters."
      )
    }
    setting <- function(name, default) if (is.null(control[[name]])) default else control[[name]]
    n <- length(par)
    scale <- setting("fnscale", 1)
    sizes <- rep_len(setting("parscale", 1), n)
    steps <- rep_len(setting("ndeps", 1e-3), n)
    point <- function(x) {
      .named_like(.stored(if (is.null(control[["parscale"]])) x else x * sizes), par)
    }
    value_at <- function(x) {
      value <- as.double(.single(fn(point(x), ...)))
      if (is.null(control[["fnscale"]])) value else value / scale
    }
    gradient_at <- function(x) {
      if (is.null(gr)) return(.differences(value_at, x, steps))
      slopes <- gr(point(x), ...)
      if (length(slopes) != n) stop("the gradient must have the length of `par`")
      .stored(as.double(rep_len(slopes, n)) * sizes / scale)
    }
    start <- .stored(as.double(par) / sizes)
    tolerance <- max(setting("reltol", 2^-26), .epsilon())
    least <- setting("abstol", -Inf)
    found <- switch(method,
      `Nelder-Mead` = .simplex_search(
        value_at, start, setting("maxit", 500L), tolerance, least, setting("alpha", 1),
        setting("beta", 0.5), setting("gamma", 2)
      ),
      BFGS = .variable_metric(
        value_at, gradient_at, start, setting("maxit", 100L), tolerance, least
      ),
      Brent = {
        best <- optimize(value_at, lower = lower / sizes, upper = upper / sizes, tol = tolerance)
        list(
          x = best$minimum, value = best$objective, values = NA_integer_, gradients = NA_integer_,
          code = 0L
        )
      }
    )
    result <- list(
      par = point(found$x), value = found$value * scale,
      counts = c(`function` = found$values, gradient = found$gradients), convergence = found$code,
      message = NULL
    )
    if (hessian) {
      second <- .map(n, function(k) {
        shift <- (seq_len(n) == k) * steps / sizes
        sides <- .map(2L, function(side) gradient_at(.stored(found$x + (3L - 2L * side) * shift)))
        drop(matrix(sides, n, 2L) %*% c(1, -1)) * scale / (2 * sum(shift) * sizes * sizes[[k]])
      })
      second <- matrix(second, n, n)
      result$hessian <- .labelled_like((second + t(second)) / 2, par, 0L, par, 0L)
    }
    result
  }
  .differences <- function(f, x, steps) {
    slopes <- .central_differences(f, x, steps)
    if (!all(is.finite(slopes))) stop("non-finite finite-difference value")
    slopes
  }
})

local(envir = trusted, {
  .central_differences <- function(f, x, steps) {
    slopes <- numeric(length(x))
    for (k in seq_len(2L * length(x))) {
      is_moved <- seq_along(x) == (k + 1L) %/% 2L
      side <- .choose(k %% 2L == 1L, 1, -1)
      value <- f(.stored(.choose(is_moved, x + side * steps, x)))
      slopes <- .choose(is_moved, slopes + side * value, slopes)
    }
    .stored(slopes / (2 * steps))
  }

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

  # Nelder and Mead's search, in Nash's form. Each column is a vertex.
  .simplex_search <- function(f, x, max_values, relative, least, reflection, contraction,
    expansion) {
    n <- length(x)
    value_at <- function(x) {
      value <- f(.stored(x))
      .choose(is.finite(value), value, 1e35)
    }
    first <- f(x)
    if (!is.finite(first)) stop("function cannot be evaluated at initial parameters")
    if (max_values <= 0L) {
      return(list(x = x, value = first, values = 0L, gradients = NA_integer_, code = 0L))
    }
    spread <- relative * (abs(first) + relative)
    step <- .choose(max(abs(x)) > 0, 0.1 * max(abs(x)), 0.1)
    vertices <- .cells(n, n + 1L, function(i, j) x[i] + .choose(j == i + 1L, step, 0))
    values <- rep_len(first, n + 1L)
    size <- n * step
    best <- count <- 1L
    code <- 0L
    is_new <- TRUE
    repeat {
      if (is_new) for (j in seq_len(n + 1L)) if (j != best) values[j] <- value_at(vertices[, j])
      count <- count + is_new * n
      is_new <- FALSE
      worst <- start <- best
      for (j in seq_len(n + 1L)) {
        best <- .choose(values[j] < values[best], j, best)
        worst <- .choose(values[j] > values[worst] & j != start, j, worst)
      }
      low <- values[best]
      high <- values[worst]
      if (high <= low + spread | low <= least) break
      centre <- .stored(.generate(n, function(i) {
        (.plain_sum(vertices[i, ]) - vertices[i, worst]) / n
      }))
      mirrored <- .stored((1 + reflection) * centre - reflection * vertices[, worst])
      f_mirrored <- value_at(mirrored)
      if (f_mirrored < high) {
        vertices[, worst] <- mirrored
        values[worst] <- f_mirrored
      }
      share <- .choose(f_mirrored < low, expansion, 1 - contraction)
      trial <- .stored(share * vertices[, worst] + (1 - share) * centre)
      f_trial <- value_at(trial)
      count <- count + 2L
      if (f_trial < values[worst]) {
        vertices[, worst] <- trial
        values[worst] <- f_trial
      } else if (f_mirrored >= high) {
        corner <- .stored(vertices[, best])
        vertices <- contraction * (vertices - corner) + corner
        shrunk <- .plain_sum(abs(vertices - corner))
        if (!(shrunk < size)) {
          code <- 10L
          break
        }
        size <- shrunk
        is_new <- TRUE
      }
      if (count > max_values) break
    }
    code <- .choose(count > max_values, 1L, code)
    list(
      x = .stored(vertices[, best]), value = values[best], values = count, gradients = NA_integer_,
      code = code
    )
  }

  # The BFGS method with a backtracking search, in Nash's form.
  .variable_metric <- function(f, gradient_at, x, max_rounds, relative, least) {
    n <- length(x)
    value <- f(x)
    if (max_rounds <= 0L) return(list(x = x, value = value, values = 1L, gradients = 1L, code = 0L))
    if (!is.finite(value)) stop("the initial value is not finite")
    gradient <- gradient_at(x)
    inverse <- diag(1, n)
    values <- rounds <- restart <- 1L
    repeat {
      if (restart == rounds) inverse <- diag(1, n)
      direction <- .stored(-as.vector(inverse %*% gradient))
      slope <- .plain_sum(direction * gradient)
      is_stuck <- TRUE
      start <- x
      step <- 1
      trial <- value
      while (slope < 0) {
        x <- .stored(start + step * direction)
        is_stuck <- all(10 + start == 10 + x)
        if (is_stuck) break
        trial <- f(x)
        values <- values + 1L
        if (is.finite(trial) & trial <= value + 1e-4 * slope * step) break
        step <- 0.2 * step
      }
      is_level <- !(trial > least & abs(trial - value) > relative * (abs(value) + relative))
      if (slope < 0 & (is_level | !is_stuck)) value <- trial
      is_stuck <- is_stuck | is_level
      if (!is_stuck) {
        before <- gradient
        gradient <- gradient_at(x)
        rounds <- rounds + 1L
        move <- .stored(step * direction)
        change <- .stored(gradient - before)
        curvature <- .plain_sum(move * change)
        if (curvature > 0) {
          bent <- .stored(as.vector(inverse %*% change))
          weight <- 1 + .plain_sum(bent * change) / curvature
          inverse <- .cells(n, n, function(i, j) {
            inverse[i, j] +
              (weight * move[i] * move[j] - bent[i] * move[j] - move[i] * bent[j]) / curvature
          })
        } else {
          restart <- rounds
        }
      } else if (restart == rounds) {
        break
      } else {
        restart <- rounds
      }
      if (rounds >= max_rounds) break
      if (rounds - restart > 2L * n) restart <- rounds
    }
    list(x = x, value = value, values = values, gradients = rounds, code = as.integer(
      rounds >= max_rounds
    ))
  }
})
# nolint end
