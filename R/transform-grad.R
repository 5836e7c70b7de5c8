#' Exact gradients of R functions
#'
#' `cl_grad(f)` gives a function with `f`'s arguments, which gives the gradient of `f`'s one number.
#' `cl_hessian(f)` gives its second derivatives likewise. `cl_objective()` gives what [optim()] and
#' [nlminb()] take.
#'
#' `f` is ordinary R. It may index and assign, join with `c()`, loop, branch on values, and call
#' `sapply()` and your own functions. While it runs, all that depends on `wrt` is a [cl_array()],
#' sums and single elements included. Data may be arrays or R vectors, and arrays are faster.
#' Gradients compose with each other and with [cl_jit()].
#'
#' A gradient takes one pass backwards through `f`'s work, for any number of parameters. A Hessian
#' takes one for each column. On a device without doubles both have about six digits, so give an
#' optimiser a tolerance such as 1e-5.
#'
#' @section What has a derivative:
#' * Arithmetic, the `Math` group, `ifelse()`, `pmin()`, `pmax()`, `beta()`, `choose()` and their
#'   logarithms, and `psigamma()`, `besselI()` and `besselK()` in `x`.
#' * Sums, means, products, extremes, variances, medians and quantiles: of all, of rows and columns,
#'   and of groups. `weighted.mean()`, `cov()`, `cor()`, `scale()` and `mahalanobis()`.
#' * Indexing, assignment, joins, `cumsum()` and its kin, `sort()`, `outer()` and `kronecker()`.
#' * Dense and sparse products, `chol()`, `solve()`, triangular solves, determinants, `norm()` and
#'   distances. Symmetric `eigen()` and `svd()`, except the vectors of a repeated value, which are
#'   an error. The functions that [cl_batch()] has kernels for.
#' * [Complex arithmetic][array-complex], `fft()`, `mvfft()`, `convolve()`, `kernapply()`, and
#'   [cl_filter()] in place of `stats::filter()`.
#' * Densities in their value and continuous parameters. Distribution and quantile functions in
#'   those too, except the `size` of a negative binomial and the F's degrees of freedom. In their
#'   shape parameters they have only first and second derivatives.
#' * [cl_rnorm()], [cl_runif()], [cl_rexp()] and [cl_rlnorm()], in their parameters.
#'
#' [ropencl-functions] lists each function. `matrix()`, `max(0, x)` and a prefix such as `stats::`
#' work here too, though elsewhere they download. A value that depends on `wrt` and reaches anything
#' else, such as C code, `qr()` or a [cl_function()], is a `ropencl_unsupported_error`. `cl_grad()`
#' does work inside a `cl_function()`.
#'
#' `f` must not cache such a value for a later call, where it is an error too. A cached R number is
#' a constant, like all other data, and there is a warning if `f` gives only that. `<`, `==` and
#' their kin may be read freely, and any value may be printed. S3 dispatch and `inherits()` see the
#' class of the R value.
#'
#' @section Kinks, ties and NA:
#' * A branch that `ifelse()` does not take adds nothing, and neither does an NA that `na.rm` leaves
#'   out. In general, a derivative of 0 times an infinite or missing one is 0.
#' * `abs()` has the derivative 0 at 0, as has a distance of 0. `floor()` and its kin have 0 even at
#'   their steps.
#' * The derivative of a singular matrix's determinant is an error.
#' * Equal values share the derivative of `max()`, `pmax()` and their kin. In `cummax()` the first
#'   gets it, and `sort()` keeps their order.
#' * `chol()`, the triangular solves and `eigen(symmetric = TRUE)` read one triangle, so the other's
#'   derivative is 0.
#' * Where `f`'s value is not finite, the gradient means nothing.
#'
#' @section Objectives:
#' `fn` works out the value and the gradient together, through [cl_jit()], and keeps the gradient
#' for a call of `gr` at the same point that comes next. The reverse holds too. So do not change the
#' data between such a pair of calls. Vectors and matrices of over 4096 numbers among `...` go to
#' the device once, and `f` gets each as a `cl_array`.
#'
#' @param f A function that gives one number.
#' @param wrt A position or a name: the argument of `f` that varies. That may be an R vector or
#'   matrix, an array, or a list of those. For second derivatives it is no list. R values are worked
#'   on as doubles, in the context of the other arguments.
#' @param ... Any R values: the arguments of `f` after its first.
#' @return
#' * `cl_grad()` gives a function, whose result has the kind, shape and names of `wrt`.
#' * `cl_hessian()` gives a function, whose result has a row and a column for each element of `wrt`.
#' * `cl_objective()` gives a list of the functions `fn`, `gr` and `he`. Each takes `f`'s first
#'   argument, and gives plain R values.
#' @seealso `vignette("fitting", "ropencl")`
#' @examplesIf cl_available()
#' cl_grad(function(x) sum(x * exp(x)))(c(a = 0, b = 1))
#'
#' loss <- function(theta, x) -sum(dnorm(x, theta[1], exp(theta[2]), log = TRUE))
#' objective <- cl_objective(loss, x = precip)
#' nlminb(c(30, 2), objective$fn, objective$gr)$par
#' @export
cl_grad <- function(f, wrt = 1) {
  check_given("f")
  derivative_function(f, wrt, "gradient")
}

#' @rdname cl_grad
#' @export
cl_hessian <- function(f, wrt = 1) {
  check_given("f")
  derivative_function(f, wrt, "hessian")
}

#' @rdname cl_grad
#' @export
cl_objective <- function(f, ...) {
  check_given("f")
  both <- cl_jit(derivative_function(f, 1, "both"))
  hessian <- cl_jit(derivative_function(f, 1, "hessian"))
  data <- lapply(list(...), function(x) {
    is_long <- typeof(x) %in% real_r_types && !is.object(x) && length(x) > max_device_value
    if (is_long) cl_array(x) else x
  })
  at <- do.call(function(...) function(fun, point) fun(point, ...), data, quote = TRUE)
  last <- NULL
  part <- function(name, point) {
    if (is.list(point) || is.object(point)) point <- plain_point(point)
    is_kept <- !is.null(last) && last$name != name && identical(last$point, point, FALSE, FALSE)
    if (!is_kept) point <- plain_point(point)
    found <- if (is_kept) last$found else at(both, point)
    last <<- if (!is_kept) list(name = name, point = point, found = found)
    found[[name]]
  }
  list(
    fn = function(par) {
      # A matrix may be too near to singular for the gradient, and still give a value.
      tryCatch(part("value", par), ropencl_numeric_error = function(error) {
        as.double(at(f, plain_point(par)))
      })
    },
    gr = function(par) part("gradient", par), he = function(par) at(hessian, plain_point(par))
  )
}

#' Copy the point that an optimiser gives, since some write the next into the same vector
#' @param x Any R value: the point.
#' @noRd
plain_point <- function(x) {
  if (is.list(x)) {
    return(`[<-`(x, value = lapply(x, plain_point)))
  }
  if (is.numeric(x)) cl_collect(x)[] else x
}

#' Make a function that gives derivatives of another
#' @param f,wrt Any R values, given for these arguments of cl_grad().
#' @param kind String: `"gradient"`, `"hessian"`, or `"both"` for the value and the gradient.
#' @noRd
derivative_function <- function(f, wrt, kind) {
  if (!is.function(f)) fail_argument("f", "a function", f)
  names <- names(formals(f))
  if (is.primitive(f) || identical(names[1], "...")) {
    env <- list2env(list(.inner = f), parent = baseenv())
    f <- as.function(c(formals(function(x, ...) NULL), quote(.inner(x, ...))), env)
    names <- names(formals(f))
  }
  is_place <- is.numeric(wrt) && length(wrt) == 1 && wrt %in% seq_along(names)
  name <- if (is_place) names[[wrt]] else if (is_string(wrt) && wrt %in% names) wrt
  if (is.null(name) || name == "...") {
    known <- toString(setdiff(names, "..."))
    fail_argument("wrt", paste0("the position or name of an argument of `f` (", known, ")"), wrt)
  }
  # Saved functions have this code, so `run_derivative` keeps its name and its arguments.
  code <- as.call(list(call(":::", quote(ropencl), quote(run_derivative)), quote(.f), name, kind))
  as.function(c(formals(f), code), list2env(list(.f = f), parent = environment(f)))
}

#' Do the work of a function from derivative_function(), which is the caller
#' @param f A function: the one that is differentiated.
#' @param wrt,kind Strings, as for derivative_function().
#' @noRd
run_derivative <- function(f, wrt, kind) {
  frame <- parent.frame()
  formal <- formals(f)
  is_given <- function(name) name == "..." || !eval(call("missing", as.name(name)), frame)
  if (!is_given(wrt) && identical(code_text(formal[[wrt]]), "")) fail_missing(wrt)
  given <- names(formal)[vapply(names(formal), is_given, NA) | names(formal) == wrt]
  variables <- lapply(sapply(setdiff(given, "..."), as.name), eval, frame)
  point <- .Call(ffi_device_value_array, variables[[wrt]])
  leaves <- leaves_of(point, wrt)
  if (kind == "hessian" && is.list(point)) fail_argument(wrt, "a vector, and no list", point)
  like <- Find(is_resident, c(leaves, variables))
  context <- if (is.null(like)) cl_current() else context_of(like)
  symbols <- `names<-`(lapply(given, as.name), replace(given, given == "...", ""))
  run <- function(inputs) {
    variables <- c(Map(lifted, variables, names(variables)), .f = lifted(f, "f"))
    variables[[wrt]] <- with_leaves(point, inputs)
    eval(as.call(c(quote(.f), symbols)), list2env(variables, parent = frame))
  }
  derive <- if (kind == "hessian") hessian_of else gradient_of
  found <- derive(run, leaves, context, kind == "both")
  is_for_array <- c(vapply(leaves, is_array, NA), if (kind == "both") FALSE)
  found <- as_results(found, is_for_array)
  switch(kind,
    hessian = found[[1]],
    gradient = with_leaves(point, found),
    both = list(value = found[[length(found)]], gradient = with_leaves(point, found))
  )
}
