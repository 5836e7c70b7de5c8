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
#' Any other function is compiled, as by [cl_function()], and a work-item runs it for each matrix. That
#' suits many matrices of up to about 16 rows. For larger ones, several calls of `cl_batch()` with the
#' functions above are faster.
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
  f <- original_function(as_function(f, "f", parent.frame()))
  arguments <- list(...)
  is_stack <- lengths(lapply(arguments, dim)) == 3
  if (!any(is_stack)) fail("argument", "At least one argument of `f` must have three dimensions.")
  like <- Find(is_array, arguments)
  count <- count_layers(arguments[is_stack][[1]])
  context <- if (is.null(like)) cl_current() else context_of(like)
  for (k in base::which(is_stack)) {
    if (!is_array(arguments[[k]])) arguments[[k]] <- cl_array(arguments[[k]], context = context)
    if (dim(arguments[[k]])[[3]] != count) {
      counts <- vapply(arguments[is_stack], count_layers, 0L)
      fail("argument", "The stacks must hold as many matrices, but hold ", toString(counts), ".")
    }
  }
  layers <- Find(length, lapply(arguments[is_stack], function(x) dimnames(x)[[3]]))
  stacked_as <- function(x, extents, labels = NULL) {
    extents <- as.integer(c(extents, count))
    labels <- c(c(labels, vector("list", length(extents)))[seq_along(extents[-1])], list(layers))
    x <- with_shape(x, if (length(extents) == 1) {
      as_shape(names = layers)
    } else {
      as_shape(extents, if (any(lengths(labels) > 0)) labels)
    })
    if (is.null(like)) cl_collect(x) else x
  }
  tuned_batch(f, arguments, stacked_as) %||% compiled_batch(f, arguments, is_stack, max_steps, stacked_as)
}

#' Call the form that a function has for stacks, or give `NULL` if none takes the arguments
#' @param f A function.
#' @param arguments A list: its arguments.
#' @param stacked_as A function, as the `batch_forms` take.
#' @noRd
tuned_batch <- function(f, arguments, stacked_as) {
  for (name in names(batch_forms)) {
    if (is_function_named(f, name)) {
      formals <- formals(batch_forms[[name]])[-1]
      is_taken <- length(arguments) <= length(formals) && all(names(arguments) %in% c("", names(formals)))
      return(if (is_taken) do.call(batch_forms[[name]], c(stacked_as, arguments)))
    }
  }
}

#' Compile a function, and call it on each layer of some stacks
#' @param f A function.
#' @param arguments A list: its arguments.
#' @param is_stack Logical vector: which of those are stacks. They are arrays.
#' @param max_steps Number, as for cl_function().
#' @param stacked_as A function, as for tuned_batch().
#' @noRd
compiled_batch <- function(f, arguments, is_stack, max_steps, stacked_as) {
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
    bquote(.(as.name(variable)) <- array(.line(.(columns), 2L, NULL), .(extents), .(dimnames(x)[1:2])))
  })
  outside$.line <- line_of_element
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
