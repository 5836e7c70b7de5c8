#' Solve a linear system by iteration
#'
#' The vectors stay on the device. A long solve shows a progress bar, and Ctrl-C ends it.
#'
#' A solve has converged only if the true residual `b - a %*% x` says so. If rounding has let the
#' method's own estimate drift from that, it starts again from where it is. One that breaks down,
#' diverges, stalls or runs out of iterations warns, with the class `ropencl_convergence_warning`.
#' It gives its last `x`, or an earlier one whose residual was a thousand times smaller.
#'
#' @param a A square matrix: a [cl_sparse()], a [cl_array()], an R matrix or one of the Matrix
#'   package. Or a function that takes an array like `b`, and gives the product with it.
#' @param b A numeric vector or array, with one column.
#' @param method A string. The default, `"cg"` (conjugate gradients), needs `a` to be symmetric and
#'   positive definite. For any other choose `"bicgstab"`, or `"gmres"`, which is steadier and holds
#'   `restart` more vectors.
#' @param preconditioner A string: `"jacobi"` divides by the diagonal where that is not zero, and
#'   `"none"` is the default if `a` is a function. Or a function of an array that stands for the
#'   inverse of `a`.
#' @param tol A number: the residual to reach, relative to `b` in the 2-norm. For `float` the
#'   default is 1e-5.
#' @param maxit A whole number of iterations. The default is 10 times the length of `b`, and at
#'   least 1000.
#' @param x0 A numeric vector or array to start from, or `NULL` for zeros.
#' @param restart A whole number: the iterations after which `"gmres"` starts again.
#' @return A list of class `cl_solution`, which [plot()] draws:
#' * `x`: an array.
#' * `converged`: a flag.
#' * `iterations`: a whole number.
#' * `residual`: the true relative residual of `x`.
#' * `history`: the method's estimate of that, at the start and after each iteration.
#' * `method`, `tol`: as they were used.
#' @examplesIf cl_available()
#' a <- cl_sparse(toeplitz(c(3, -1, rep(0, 48))))
#' solution <- cl_solve(a, rep(1, 50))
#' solution
#' plot(solution)
#' cl_solve(function(v) a %*% v + v, rep(1, 50))$converged
#' @export
cl_solve <- function(a, b, method = c("cg", "bicgstab", "gmres"),
                     preconditioner = c("jacobi", "none"), tol = 1e-8, maxit = NULL, x0 = NULL,
                     restart = 30) {
  check_given(c("a", "b"))
  method <- as_first_choice(method, "method", c("cg", "bicgstab", "gmres"))
  system <- as_system(a, b)
  if (missing(preconditioner)) preconditioner <- if (is.function(a)) "none" else "jacobi"
  system$precondition <- as_preconditioner(preconditioner, system)
  system$has_own_preconditioner <- is.function(preconditioner)
  system$size <- frobenius_norm(abs(system$b))
  system$restart <- as_whole_number(restart, "restart", 1, 10000)
  tol <- as_tolerance(tol, missing(tol), system$b)
  maxit <- as_whole_number(
    maxit %||% min(max(10 * length(system$b), 1000), 2^31 - 1), "maxit", 0, 2^31 - 1
  )
  start <- if (!is.null(x0)) as_system_vector(x0, system$b, "`x0`")
  run <- switch(method, cg = run_cg, bicgstab = run_bicgstab, gmres = run_gmres)
  result <- iterate(system, start, run, tol, maxit)
  if (!result$converged) {
    warn_unconverged(
      "\"", method, "\" did not converge: ", result$problem, ". After ", result$iterations,
      " iterations the relative residual is ", format(result$residual, digits = 3), "."
    )
  }
  result$x <- with_shape(result$x, as_shape(names = colnames(system$a)))
  structure(
    c(result[names(result) != "problem"], method = method, tol = tol), class = "cl_solution"
  )
}

#' Check a solver's tolerance, whose default depends on the type
#' @param tol Any R value, given for `tol`.
#' @param is_default A flag: whether it was left out.
#' @param like An array of reals, whose type the solver works in.
#' @noRd
as_tolerance <- function(tol, is_default, like) {
  tol <- if (is_default && cl_type(like) == "float") 1e-5 else as_finite_number(tol, "tol")
  if (tol < 0) fail_argument("tol", "at least 0", tol)
  tol
}

#' Warn that an iteration did not converge
#' @param ... Strings: the message.
#' @noRd
warn_unconverged <- function(...) {
  signal_warning(paste0(...), "convergence")
}

#' Check a linear system, and put it on a device
#' @param a,b Any R values, given for these arguments.
#' @return A list of the flat array `b`, the matrix `a` if there is one, and a function `times`.
#' @noRd
as_system <- function(a, b) {
  b <- if (is_matrix_package(b)) as.matrix(b) else made_dense(b)
  if (!is_array(b)) b <- as_values(b, "`b`")
  if (length(b) != NROW(b)) {
    fail("argument", "`b` must have one column, but is ", format_dim(dim(b)), ".")
  }
  if (is.function(a)) {
    b <- cl_compute(flat(as_reals(on_a_device(b))[[1]]))
    return(list(b = b, times = function(x) as_system_vector(a(x), b, "What `a` gives")))
  }
  a <- in_terms_of(on_a_device(a, b), c(x = "a"))
  operands <- if (is_sparse(a)) as_sparse_operands(a, b) else as_reals(as_real_matrix(a), b)
  a <- operands[[1]]
  b <- cl_compute(flat(operands[[2]]))
  if (any(dim(a) != length(b))) {
    fail(
      "argument", "`a` must be square with a row for each of the ", length(b),
      " elements of `b`, but is ", format_dim(dim(a)), "."
    )
  }
  list(a = a, b = b, times = function(x) if (is_array(a)) flat(a %*% x) else times_vector(a, x))
}

#' Check a vector of a system, and give it as an array like the right-hand side
#' @param x Any R value: a start, or what a user's function gave.
#' @param b An array: the right-hand side.
#' @param label A string that names `x` in errors.
#' @noRd
as_system_vector <- function(x, b, label) {
  if (!is_array(x)) x <- as_values(if (is_matrix_package(x)) as.matrix(x) else x, label)
  if (length(x) != length(b)) {
    fail("argument", label, " must have ", length(b), " elements, but has ", length(x), ".")
  }
  cl_compute(flat(cast(as_reals(b, x)[[2]], cl_type(b))))
}

#' Make the function that applies a preconditioner to an array
#' @param preconditioner Any R value, given for `preconditioner`.
#' @param system A list, from as_system().
#' @noRd
as_preconditioner <- function(preconditioner, system) {
  if (is.function(preconditioner)) {
    return(function(x) as_system_vector(preconditioner(x), system$b, "What `preconditioner` gives"))
  }
  if (!is.character(preconditioner)) {
    fail_argument("preconditioner", "\"jacobi\", \"none\" or a function", preconditioner)
  }
  if (as_first_choice(preconditioner, "preconditioner", c("jacobi", "none")) == "none") {
    return(identity)
  }
  if (is.null(system$a)) fail("argument", "\"jacobi\" needs the diagonal, but `a` is a function.")
  diagonal <- flat(diag(system$a))
  inverse <- cl_compute(ifelse(diagonal == 0, 1, 1 / diagonal))
  function(x) inverse * x
}

#' Run a method until the true residual is small enough
#'
#' Each run corrects `x` from the true residual, scaled to length 1.
#' @param system A list, as in cl_solve().
#' @param x An array to start from, or `NULL` for zeros.
#' @param run A function: see sparse-krylov.R.
#' @param tol,maxit Numbers: the relative residual to reach, and the most iterations.
#' @noRd
iterate <- function(system, x, run, tol, maxit) {
  best <- assessed(system, if (!isTRUE(system$size == 0)) x)
  history <- best$residual
  progress <- new_progress("Solving", NA)
  on.exit(progress())
  goes_on <- function(residual) isTRUE(residual > tol) & length(history) <= maxit
  record <- system$record <- new.env()
  note <- function(estimate, x = NULL) {
    residual <- estimate * best$residual
    history[[length(history) + 1]] <<- residual
    progress(length(history) - 1, sprintf("residual %.1e", residual))
    keep_record(record, estimate, x) & goes_on(residual)
  }
  problem <- if (!is.finite(best$residual)) "the system has NA or infinite values"
  while (is.null(problem) && goes_on(best$residual)) {
    list2env(list(least = 1, x = NULL, growth = 1), record)
    step <- recorded_step(run(system, cl_compute(best$rest / best$norm), note), record)
    found <- assessed(system, cl_compute(best$x + best$norm * step$x))
    # Conjugate gradients lower the error all the way, but not always the residual.
    is_better <- isTRUE(found$residual < best$residual * 1000^(length(history) > maxit))
    if (is_better) best <- found
    problem <- step$problem %||% if (!is_better) stall_text(system$b)
  }
  list(
    x = cl_compute(best$x), converged = isTRUE(best$residual <= tol),
    iterations = length(history) - 1L, residual = best$residual, history = history,
    problem = problem %||% "it reached `maxit`"
  )
}

#' Keep a run's best iterate, and tell whether the run has not diverged
#' @param record An environment: the `least` residual of a run, to within a factor of 2, its `x`,
#'   and the `growth` since.
#' @param estimate A number: the latest residual.
#' @param x An array, or `NULL` from a method whose residual never grows.
#' @noRd
keep_record <- function(record, estimate, x) {
  if (isTRUE(estimate < record$least / 2)) list2env(list(least = estimate, x = x), record)
  record$growth <- if (isTRUE(estimate == 0)) 1 else estimate / record$least
  isTRUE(record$growth < 1e10)
}

#' Give what a run found, or its best iterate if it has grown much worse since
#' @param step A list: what a run gave.
#' @param record An environment, as for keep_record().
#' @noRd
recorded_step <- function(step, record) {
  force(step)
  if (!isTRUE(record$growth < 1000) && !is.null(record$x)) step$x <- record$x
  if (!isTRUE(record$growth < 1e10)) step$problem <- "it diverged, so `a` may be singular"
  step
}

#' Say why a solve may have stalled
#' @param like An array of reals, whose type the solver works in.
#' @noRd
stall_text <- function(like) {
  paste0("it has stalled, perhaps because `tol` is too small for `", cl_type(like), "`")
}

#' Work out the true residual of an iterate
#' @param system A list, as in cl_solve().
#' @param x An array: the iterate, or `NULL` for zeros.
#' @return A list of `x`, the `rest` that it leaves of `b`, and its `norm` and relative `residual`.
#' @noRd
assessed <- function(system, x) {
  b <- system$b
  rest <- if (is.null(x)) b else cl_compute(b - system$times(x))
  norm <- frobenius_norm(abs(rest))
  list(
    x = x %||% filled_like(b, length(b), 0), rest = rest, norm = norm,
    residual = if (isTRUE(norm == 0)) 0 else norm / system$size
  )
}

#' @export
print.cl_solution <- function(x, ...) {
  writeLines(paste0(
    "<cl_solution> \"", x$method, "\" ", if (x$converged) "converged" else "did not converge",
    " in ", x$iterations, if (x$iterations == 1) " iteration" else " iterations",
    ", with a relative residual of ", format(x$residual, digits = 3)
  ))
  print(x$x, ...)
  invisible(x)
}

#' @export
plot.cl_solution <- function(x, type = "l", xlab = "iteration", ylab = "relative residual",
                             main = x$method, log = "y", ...) {
  # A logarithmic axis has no place for 0.
  shown <- base::pmax(
    x$history, min(x$history[which(x$history > 0)], x$residual[x$residual > 0], 1, na.rm = TRUE)
  )
  if (!any(is.finite(shown))) fail("argument", "The solve has no finite residual to draw.")
  plot(
    seq_along(shown) - 1, shown, type = type, log = log, xlab = xlab, ylab = ylab, main = main, ...
  )
  graphics::abline(h = x$tol, lty = 2)
  invisible(x)
}
