#' Work on each matrix of a stack
#'
#' Calls `f` for each matrix `a[, , i]` of the arguments that have three dimensions. Other arguments
#' are the same for all. A million small systems are solved in one launch.
#'
#' These functions of R have kernels of their own, and derivatives for [cl_grad()]:
#'
#' | Functions | Further arguments |
#' |---|---|
#' | `%*%`, `crossprod`, `tcrossprod`, `t` | |
#' | `solve`, with partial pivoting | `tol` |
#' | `chol`, `chol2inv` | |
#' | `backsolve`, `forwardsolve` | `upper.tri`, `transpose` |
#' | `det`, `determinant` | `logarithm` |
#' | `eigen` of symmetric matrices | `symmetric`, `only.values` |
#'
#' They are made for matrices of up to 128 rows. Larger ones are factored one after the other.
#'
#' Any other function is compiled, as by [cl_function()], and a work-item runs it for each matrix.
#' That suits many matrices of up to about 16 rows. For larger ones, several calls of `cl_batch()`
#' with the functions above are faster.
#'
#' @param f A function, or its name.
#' @param ... Its arguments. Those with three dimensions, in R or as a [cl_array()], are the stacks.
#'   They must hold as many matrices. A matrix keeps both its dimensions, even if one is 1.
#' @param max_steps A number, as for [cl_function()].
#' @return Matrices come back stacked the same way, vectors as the columns of a matrix, numbers as a
#'   vector, and a list as a list of those. They are arrays if any argument is one, and otherwise R
#'   values.
#'
#'   If `f` fails, the error's field `element` is the first matrix that it failed for. From the
#'   functions above that is a `ropencl_numeric_error`, and else a `ropencl_runtime_error`.
#' @seealso [array-algebra] for one large matrix, and [cl_apply()].
#' @examplesIf cl_available()
#' x <- cl_array(iris3)
#' gram <- cl_batch(crossprod, x)
#' cl_collect(cl_batch(solve, gram, c(1, 0, 0, 0)))
#' cl_collect(cl_batch(eigen, gram)$values)
#' cl_collect(cl_batch(function(m) cor(m)[1:2, 1:2], x))
#' @export
cl_batch <- function(f, ..., max_steps = 1e8) {
  if (missing(f)) fail_missing("f")
  written <- substitute(f)
  f <- original_function(as_function(f, "f", parent.frame()))
  arguments <- list(...)
  is_stack <- logical(length(arguments))
  like <- counts <- layers <- NULL
  for (k in seq_along(arguments)) {
    x <- arguments[[k]]
    if (is_array(x)) like <- like %||% x
    shape <- if (is_array(x) || is.array(x)) shape_of(x)
    is_stack[[k]] <- length(shape[["dim"]]) >= 3
    if (is_stack[[k]]) {
      counts <- c(counts, shape[["dim"]][-(1:2)])
      layers <- layers %||% shape$dimnames[[3]]
    }
  }
  check_stacks(counts, sum(is_stack))
  arguments[is_stack] <- lapply(arguments[is_stack], as_stack, like)
  stacked_as <- function(x, extents, labels = NULL) {
    x <- with_shape(x, stacked_shape(extents, labels, counts[[1]], layers))
    if (is.null(like)) cl_collect(x) else x
  }
  tuned_batch(f, arguments, stacked_as) %||%
    compiled_batch(f, written, arguments, is_stack, max_steps, stacked_as)
}

#' Put a stack on a device, if it is not there
#' @param x An array, in R or on a device.
#' @param like An array whose context it then gets, or `NULL` for the current one.
#' @noRd
as_stack <- function(x, like) {
  if (is_array(x)) {
    x
  } else {
    cl_array(x, context = if (is.null(like)) cl_current() else context_of(like))
  }
}

#' Refuse arguments that have no stack, or stacks that do not fit
#' @param counts Integer vector: their dimensions after the second.
#' @param n_stacks Number: the arguments that have those.
#' @noRd
check_stacks <- function(counts, n_stacks) {
  if (n_stacks == 0 || length(counts) > n_stacks) {
    fail("argument", "At least one argument of `f` must have three dimensions, and none more.")
  }
  if (any(counts != counts[[1]])) {
    fail("argument", "The stacks must hold as many matrices, but hold ", toString(counts), ".")
  }
}

#' Give the shape of the results for all layers
#' @param extents,labels One result's dimensions and dimnames. Both are `NULL` for a number.
#' @param count,layers The number of layers, and their names or `NULL`.
#' @noRd
stacked_shape <- function(extents, labels, count, layers) {
  if (is.null(extents)) {
    return(as_shape(names = layers))
  }
  all <- vector("list", length(extents))
  all[seq_along(labels)] <- labels
  all <- c(all[seq_along(extents)], list(layers))
  as_shape(as.integer(c(extents, count)), if (any(lengths(all) > 0)) all)
}

#' Call the form that a function has for stacks, or give `NULL` if none takes the arguments
#' @param f A function.
#' @param arguments A list: its arguments.
#' @param stacked_as A function, as the `batch_forms` take.
#' @noRd
tuned_batch <- function(f, arguments, stacked_as) {
  known <- session$batch_functions %||% (session$batch_functions <- c(
    lapply(names(batch_forms), original_of), list(det)
  ))
  name <- if (isS4(f)) attr(f, "generic")
  for (k in seq_along(known)) {
    if (is.null(name) && identical(f, known[[k]])) name <- c(names(batch_forms), "det")[[k]]
  }
  form <- if (is_string(name)) batch_forms[[name]]
  taken <- if (!is.null(form)) names(formals(form))[-1]
  if (length(arguments) <= length(taken) &&
    all(base::match(names(arguments), c("", taken), 0) > 0)) {
    do.call(form, c(stacked_as, arguments))
  }
}

#' Compile a function, and call it on each layer of some stacks
#' @param f A function.
#' @param written An expression: how the user wrote it. Errors show that if it is a name.
#' @param arguments A list: its arguments.
#' @param is_stack Logical vector: which of those are stacks. They are arrays.
#' @param max_steps Number, as for cl_function().
#' @param stacked_as A function, as for tuned_batch().
#' @noRd
compiled_batch <- function(f, written, arguments, is_stack, max_steps, stacked_as) {
  stacks <- arguments[is_stack]
  count <- count_layers(stacks[[1]])
  caller <- caller_of(f, character(), arguments)
  outside <- environment(caller)
  variables <- vapply(as.list(body(caller))[-1], as.character, "")
  slices <- lapply(variables[is_stack], function(variable) {
    x <- outside[[variable]]
    extents <- unname(dim(x))[1:2]
    columns <- as.name(paste0(".", variable))
    outside[[as.character(columns)]] <- with_shape(x, matrix_shape(c(prod(extents), count)))
    rm(list = variable, envir = outside)
    bquote(
      .(as.name(variable)) <- array(.line(.(columns), 2L, NULL), .(extents), .(dimnames(x)[1:2]))
    )
  })
  outside$.line <- line_of_element
  if (is.name(written) && !as.character(written) %in% c(variables, "array")) {
    outside[[as.character(written)]] <- f
    body(caller)[[1]] <- written
  }
  each <- as.function(list(as.call(c(as.name("{"), unname(slices), body(caller)))), outside)
  compiled <- recurring_compiled(each, max_steps, context_of(stacks[[1]]), f)
  compiled$keeps_shape <- TRUE
  run <- run_compiled(compiled, list(), stacks, list(), count, may_fuse = FALSE)
  assembled(run, function(result, leaf) {
    size <- leaf$size %||% 1
    by_layer <- view(result, c(size, count), c(count, 1))
    stacked_as(by_layer, leaf[["dim"]] %||% leaf$size, leaf$dimnames %||% list(leaf$names))
  })
}
