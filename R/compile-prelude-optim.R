# Minima in several dimensions, in the compiled language.
# The methods, constants and stopping rules are those that R's help pages name.

# nolint start
local(envir = prelude, {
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
