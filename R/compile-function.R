#' Compile an R function to run on a device
#'
#' `cl_function()` takes a function of single numbers, with loops, branches, vectors and matrices of
#' its own, and gives one that runs it for every element of its arguments. `cl_replicate()` runs an
#' expression many times, and `cl_apply()` a function on each row or column. R's interpreter is
#' their specification.
#'
#' Each argument is one number at a time, so `function(a, v) sum(a * v)` sums nothing. Data that
#' every element needs must be a variable from outside the function. `sum(v)` and `mean(v)` of an
#' argument warn of this.
#'
#' A function is translated at its first call, and again only for other types of arguments.
#' `cl_replicate()` and `cl_apply()` keep the translations of their last 32 functions.
#' [cl_explain()] shows the code.
#'
#' @section The language:
#' | Kind | What there is |
#' |---|---|
#' | Control | `<-`, `if`, `for`, `while`, `repeat`, `break`, `next`, `return`, `&&`, `\|\|` |
#' | | `switch`, `stop`, `stopifnot`, `missing`, `match.arg`, `isTRUE`, `is.null`, `all.equal` |
#' | Elementwise | operators, the `Math` group, `atan2`, `ifelse`, `pmin`, `pmax`, `factorial` |
#' | | `is.na`, `as.integer` and their kin, and all of the [array-distributions] |
#' | Complex numbers | `1i`, [their arithmetic][array-complex], `complex`, `sum`, `mean`, `prod` |
#' | Vectors | `c`, `:`, `seq` and its kin, `numeric` and its kin, `rep`, `rev` |
#' | | `[`, `[[` and their assignments, by position, mask, exclusion or name; `replace` |
#' | | `length`, `names`, `setNames`, `head`, `tail`, `append`, `diff`, `cumsum` and its kin |
#' | | `which`, `unique`, `duplicated`, `tabulate`, `match`, `%in%`, `union` and its kin |
#' | | `identical`, `na.omit`, `complete.cases`, and for factors `table`, `split`, `levels` |
#' | Summaries | `sum`, `prod`, `min`, `max`, `range`, `any`, `all`, `which.min`, `which.max` |
#' | | `mean`, `weighted.mean`, `var`, `sd`, `cov`, `cor`, `median`, `quantile`, `mad`, `IQR` |
#' | Order | `sort`, `order`, `rank`, `findInterval`, `approx`, `approxfun`, `ecdf` |
#' | Matrices | `matrix`, `array`, `diag`, `cbind`, `rbind`, `t`, `aperm`, `dim`, `dimnames` |
#' | | `rowSums` and its kin, `outer`, `sweep`, `scale`, `upper.tri`, `row`, `col`, `kronecker` |
#' | Algebra | `%*%`, `crossprod`, `tcrossprod`, `solve`, `chol`, `chol2inv`, `backsolve` |
#' | | `forwardsolve`, `det`, `determinant`, `norm`, `mahalanobis`, `drop`, symmetric `eigen` |
#' | Draws | `runif`, `rnorm`, and the samplers of the other [array-distributions] |
#' | | `sample`, `sample.int`, `rmultinom` |
#' | Solvers | `uniroot`, `optimize`, `integrate`, and `optim` with Nelder-Mead, BFGS or Brent |
#' | Lists | `list`, `$`, `with`, `unlist`, and rows and columns of data frames from outside |
#' | Functions | your own, also local ones, with `...` and with `<<-` inside the compiled function |
#' | | `sapply`, `vapply`, `mapply`, `replicate`, `apply`, `tapply`, `ave`, `Reduce`, `Filter` |
#' | | `lapply`, `Map`, `do.call`, `local`, `Vectorize`, [cl_grad()], [cl_hessian()] |
#'
#' Variables from outside may be numbers, vectors, matrices, arrays, factors, strings, or lists or
#' data frames of those. They are read at each call, so a change shows. It needs a new build only if
#' it changes a string, the length of a short local vector, or an option such as `na.rm`. As with
#' any R function, [saveRDS()] and a worker get those variables only if they are not global.
#' [cl_chunked()] and future take global ones along too. For `cl_function()`, a copy of each R
#' vector stays on the device for as long as the compiled function lives.
#'
#' A vector's length may depend on the data, and it may grow. Arithmetic on data from outside takes
#' no memory, so `sum(dnorm(data, mu, log = TRUE))` and `mean(data[data > a])` work at any length.
#' Other vectors have at most 2^24 elements. Those that are known to have at most 256 are the
#' fastest. The rest lie in device memory, and as many elements run at once as fit there.
#'
#' Strings, names, and the members of a list must be known when compiling. An argument whose default
#' is a string takes one, which is the same for all elements. A list has at most 256 members. Names
#' that the data decide, as after `sort()`, are dropped. A vector or matrix from outside can be
#' indexed by name only where it has at most 64 names.
#'
#' Each element draws from a stream of its own, which [set.seed()] governs as for [cl_runif()].
#'
#' `cl_grad(g)` goes through loops and branches. It works in forward mode, so for p parameters it
#' costs about p calls of `g`. It does not go through `uniroot()`, `optimize()` or `optim()`, but
#' can be their `gr`.
#'
#' @section Errors:
#' What cannot be compiled is a `ropencl_unsupported_error`, before anything runs. It names the
#' call, its `line`, and what to write in its place. Where R would stop, or calls `warning()`, the
#' call raises a `ropencl_runtime_error`, whose field `element` is the first that failed.
#'
#' @section Running:
#' A simple function is lazy, and fuses with the expression around it. It must have one result and
#' loops of constant length, and be unable to fail: `if` and `[` can fail on NA, where `ifelse()`
#' cannot. It must also be light, with at most 256 elements in local vectors, no long loop after an
#' `if`, under a million or so operations, and no draw that could overflow an integer.
#'
#' Any other function runs at once, in slices of its elements, with a progress bar if it is long.
#' Ctrl-C ends the call. One element is never cut short, so [a GPU's watchdog][ropencl-drivers] may
#' end one that takes seconds by itself.
#'
#' @section Differences from R:
#' Besides [those of arrays][array-differences]:
#'
#' * The result has the widest type that it can take, and one length for all elements. Inside the
#'   function, a variable that takes several types means what it does in R: a logical is a mask, and
#'   an integer overflows. But a variable that is ever complex is always complex, so its `sqrt()` of
#'   -1 is `1i` and never NaN.
#' * Complex numbers are stored only in vectors that are known to have at most 256, and `cl_grad()`
#'   inside compiled code does not go through them.
#' * `a:b` gives an integer result only if `a` is an integer or known when compiling. With
#'   `length.out`, `seq()` does so only from integers `from` and `by`. `ifelse()` on a vector that
#'   is all NA has the type of its branches, and `quantile()` and `seq(from, to, length.out)` are
#'   real.
#' * `rpois()` and its kin give integers, and a count past 2^31 - 1 is an error. They give reals
#'   instead where a constant parameter, or a single number from outside, shows that the count could
#'   be so large.
#' * If the arrays involved are `float`, and none is `double`, all reals are `float`. A variable
#'   that holds both integers and reals then keeps integers only up to 2^24.
#' * Sums are compensated, so they may be more exact than R's. Neither they nor products overflow
#'   on the way to a result that fits.
#' * There is no recursion. For numbers from outside that have an S3 class, your own method of a
#'   function, such as `mean.money`, is compiled in its place. Any other call that R would dispatch
#'   is refused, and so is arithmetic on time series with different windows. A method for an
#'   implicit class, such as `mean.numeric`, is not seen.
#' * Arguments are evaluated when a function is entered, except a call of `stop()`.
#' * These are errors: one index that turns out to be below 1, except as `x[-k]`; a replacement
#'   whose length does not divide that of its positions; a sum or sequence of integers that is no
#'   integer; and `min()` or `max()` of no integers.
#' * `x[rows, ]` stays a matrix if the data decide that it has one row. What would tell the
#'   difference, such as `nrow()`, is then an error: write `drop = FALSE`.
#' * A message from `stop()` shows variables by name, not by value. R's own warnings are not given,
#'   except that a `uniroot()` that does not converge is an error.
#' * `solve()` may return for a matrix that R calls computationally singular, since it takes a lower
#'   bound of the condition number. `integrate()` does not extrapolate, so it may take more
#'   subdivisions. `all.equal()` gives `FALSE` in place of a message.
#' * If `f` gives one number, its name is dropped, and the result takes its names from the
#'   arguments. If `f` gives a matrix, that becomes a vector. One with both row and column names is
#'   refused, since those would be lost: write `c()` around it.
#'
#' @param f A function. For `cl_apply()`, also its name.
#' @param max_steps A whole number: how many rounds the loops of one element may take in all. That
#'   counts the loops inside R's functions too, where the data decide their length.
#' @return
#' * `cl_function()` gives a function with the arguments and defaults of `f`. They recycle, as in
#'   arithmetic. Its result is a `cl_array` if any argument is one, and otherwise an R value. If `f`
#'   gives a vector, that is a matrix with a row for each element; if a list, a list of such
#'   results.
#' * `cl_replicate()` always gives a `cl_array`, with a column for each run if the value is a
#'   vector.
#' * `cl_apply()` gives what [apply()] would, as a `cl_array` if `x` is one. But if `f` gives a
#'   list, so does this, with such a result for each member.
#' @examplesIf cl_available()
#' collatz <- cl_function(function(n) {
#'   steps <- 0L
#'   while (n > 1) {
#'     n <- if (n %% 2 == 0) n / 2 else 3 * n + 1
#'     steps <- steps + 1L
#'   }
#'   steps
#' })
#' collatz(c(6, 27, 97))
#'
#' sd(cl_replicate(1000, median(sample(precip, replace = TRUE))))
#' cl_apply(as.matrix(iris[1:4]), 2, function(column) c(low = min(column), high = max(column)))
#' @export
cl_function <- function(f, max_steps = 1e8) {
  if (missing(f)) fail_missing("f")
  f <- original_function(f)
  if (inherits(f, "cl_function")) f <- environment(f)$.compiled$fun
  if (!is.function(f)) fail_argument("f", "a function", f)
  f <- if (is_users(f)) unjitted(f) else wrapped(f)
  if ("..." %in% names(formals(f))) {
    fail("unsupported", "Cannot compile `...`: a compiled function must name its arguments.")
  }
  # The body names `f` only so that future finds the global variables that it reads.
  home <- list2env(list(.compiled = new_compiled(f, max_steps), .source = f), parent = topenv())
  compiled <- as.function(c(formals(f), quote(.call_compiled(.source))), home)
  structure(compiled, class = c("cl_function", "function"))
}

#' Make a function that calls one of R's with its required arguments
#' @param fun A function of R's own.
#' @noRd
wrapped <- function(fun) {
  arguments <- formals(args(fun) %||% function(x) NULL)
  names <- setdiff(names(arguments), "...")
  required <- names[vapply(arguments[names], is_required, NA)]
  caller_of(fun, if (length(required)) required else "x")
}

#' Make a function that passes its arguments on to another, by position
#' @param fun A function: that other.
#' @param names Character vector: the arguments.
#' @param further A list of values to pass after those.
#' @noRd
caller_of <- function(fun, names, further = list()) {
  formals <- structure(rep(as.list(formals(function(x) NULL)), length(names)), names = names)
  tags <- names(further) %||% character(length(further))
  # Errors show the call.
  variables <- make.unique(c(names, "f", make.names(sub("^[.]*", "", tags))))
  outside <- structure(c(list(fun), further), names = setdiff(variables, names))
  body <- as.call(lapply(c(names(outside)[[1]], names, names(outside)[-1]), as.name))
  names(body) <- c(character(1 + length(names)), tags)
  as.function(c(formals, body), list2env(outside, parent = baseenv()))
}

#' Run a compiled function. This is the body of each: saved ones name it, and the dot keeps it from
#' their arguments.
#' @param source A function, which is not evaluated.
#' @noRd
.call_compiled <- function(source) {
  frame <- parent.frame()
  compiled <- parent.env(frame)$.compiled
  if (compiled$format > function_format) check_saved_state(compiled, "function", function_format)
  arguments <- arrays <- inputs <- list()
  for (name in names(formals(compiled$fun))) {
    if (eval(as.call(list(missing, as.name(name))), frame)) next
    x <- frame[[name]]
    if (is.character(x) && is_option(formals(compiled$fun)[[name]])) {
      inputs[[name]] <- list(strings = c(x))
      next
    }
    is_plain <- !is_array(x)
    if (is_plain) x <- as_values(x, paste0("`", name, "`"), r_types) else arrays[[name]] <- x
    arguments[[name]] <- x
    type <- if (is_plain) typeof(x) else cl_type(x)
    inputs[[name]] <- list(type = type, is_plain = is_plain)
  }
  spec <- recycled_spec(arguments)
  count <- spec$length
  run <- run_compiled(compiled, inputs, arrays, arguments, count, may_fuse = length(arrays) > 0)
  assembled(run, function(x, leaf) {
    shape <- if (is.null(leaf$size)) {
      spec$shape
    } else {
      result_shape(c(count, leaf$size), list(spec$shape[["names"]], leaf$names))
    }
    x <- with_shape(x, as.list(shape))
    if (length(arrays)) x else cl_collect(x)
  })
}

#' Tell whether an argument's default is strings, so that it takes those in place of numbers
#' @param default An expression.
#' @noRd
is_option <- function(default) {
  is.character(default) || (is.call(default) && all(vapply(as.list(default)[-1], is.character, NA)))
}

#' Give the shape of a result that is a matrix
#' @param extents,labels As for matrix_shape().
#' @noRd
result_shape <- function(extents, labels) {
  check_extents(extents)
  matrix_shape(extents, labels)
}

#' Work out the length and shape that arithmetic on several values would have
#' @param arguments A list of arrays and R values.
#' @return A list, as from result_spec().
#' @noRd
recycled_spec <- function(arguments) {
  proxy <- function(spec) `attributes<-`(.Call(ffi_shape_proxy, spec$length), spec$shape)
  spec <- NULL
  for (x in arguments) {
    own <- list(length = length(x), shape = if (!is.null(attributes(x))) shape_of(x))
    if (is.null(spec)) {
      spec <- own
    } else if (length(own$shape) > 0 || (own$length != 1 && own$length != spec$length)) {
      spec <- operator_spec(list(name = "+", e1 = proxy(spec), e2 = proxy(own)))
    }
  }
  spec %||% result_spec(1)
}

#' @export
print.cl_function <- function(x, ...) {
  writeLines("<cl_function>")
  print(environment(x)$.compiled$fun, ...)
  invisible(x)
}

#' @export
source_lines.cl_function <- function(x) { # nolint: object_name_linter.
  compiled <- environment(x)$.compiled
  variant <- .Call(ffi_memo, compiled$memo)$variants[[1]]
  if (is.null(variant)) {
    required <- Filter(is_required, as.list(formals(compiled$fun)))
    inputs <- lapply(required, function(default) list(type = "double"))
    variant <- variant_of(compiled, inputs, "double")$variant
  }
  own_lines(variant$translation)
}

#' @rdname cl_function
#' @param n A whole number of runs.
#' @param expr An expression.
#' @param context A context, or a device for its context. The default is that of any array that the
#'   expression uses.
#' @export
cl_replicate <- function(n, expr, max_steps = 1e8, context = cl_current()) {
  check_given(c("n", "expr"))
  count <- as_whole_number(n, "n", 0, 2^52)
  written <- substitute(expr)
  fun <- as.function(list(written), calling_environment(environment(), written))
  given <- if (!missing(context)) as_context(context)
  compiled <- recurring_compiled(fun, max_steps, given %||% cl_current())
  assembled(run_compiled(compiled, list(), list(), list(), count, TRUE, given), function(x, leaf) {
    if (is.null(leaf$size)) {
      x
    } else {
      t(with_shape(x, result_shape(c(count, leaf$size), list(NULL, leaf$names))))
    }
  })
}
