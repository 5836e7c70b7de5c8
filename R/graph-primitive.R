# Primitives: the steps that all work on arrays is made of.
#
# Those that fuse are operations and the four `fused_primitives`. Any other has kernels of its own,
# and is a list of these members. Its functions all take the same named arguments. The arrays among
# those, also within a plain list, are its *operands*.
#
# * `name`: a string.
# * `result`: gives the result_spec() of its result, or a named list of those for several. It must
#   not look at any values. It gives `NULL` if the only results are R values.
# * `lower`: launches the kernels, and gives the result's buffer, or a list of those by name. It
#   runs when the scheduler chooses, and also in the dry runs of cl_explain().
# * `is_eager`: `TRUE` if `lower` must run at the call, because it may raise an error or give R
#   values. Those are further members of its list.
# * `takes_complex`: `TRUE` if its operands may be complex.
# * `takes_epilogue`: `TRUE` if its last kernel can store a map of its one result, in place of that.
#   It then has an argument `epilogue`, which is `NULL` until the scheduler gives `lower` one. That
#   goes to result_buffer() and launch_kernel().
# * `derivative`: `NULL` if it has none. Else a function that takes, before those arguments, the
#   derivative `g` of some number in one of its results, that result `r`, and a function that tells
#   whether it `wants` an operand's. It gives the number's derivatives in a list like the arguments.
#   array-adjoint.R has those of the fused primitives, and of those that name it here.

fused_primitives <- list(
  view = list(name = "view"),
  gather = list(name = "gather"),
  update = list(name = "update"),
  reduce = list(name = "reduce")
)

#' Describe a result that is an array
#' @param length Number: its elements.
#' @param shape A list of its attributes, or `NULL`.
#' @param context A context, or `NULL` for that of the operands.
#' @param type String: its element type. An operation has a rule for that instead.
#' @noRd
result_spec <- function(length, shape = NULL, context = NULL, type = NULL) {
  list(length = length, shape = shape, context = context, type = type)
}

#' Apply a primitive that has kernels of its own
#' @param .primitive A list: its definition.
#' @param ... Its arguments, by name.
#' @return An array, or a named list of its results.
#' @noRd
apply_primitive <- function(.primitive, ...) {
  replayable(run_primitive, .primitive, list(...), .primitive$result(...))
}

#' Make the call of a primitive
#' @param primitive A list: its definition.
#' @param arguments A named list: its arguments.
#' @param specs What its `result` gave.
#' @noRd
run_primitive <- function(primitive, arguments, specs) {
  .Call(ffi_primitive_apply, primitive, arguments, specs)
}

#' Call a function of the package in a way that cl_jit() can record, and make again at each replay
#' @param fun A function whose work the tape would not hear of, or which draws from R's generator.
#' @param ... Its arguments.
#' @noRd
replayable <- function(fun, ...) {
  if (is.null(session$recorder) || !.Call(ffi_is_recording)) {
    return(fun(...))
  }
  session$recorder$replayable(fun, list(...))
}

#' Run a transformation, during which new arrays remember how they were made
#'
#' An array otherwise lets go of its operands once it has been computed. These do so at the end.
#' @param code An expression: the transformation.
#' @noRd
with_operands_kept <- function(code) {
  suspendInterrupts({
    .Call(ffi_count_transformation, TRUE)
    on.exit(.Call(ffi_count_transformation, FALSE))
  })
  code
}

#' Tell how an array was made
#' @param x An array, whose node is read.
#' @return A list of the `primitive`, its `arguments`, and which `result` of it this is, from 1.
#'   `NULL` for an input, and for an array that has let go of its operands.
#' @noRd
origin_of <- function(x) {
  origin <- .Call(ffi_describe_node, x)
  if (is.character(origin$primitive)) origin$primitive <- fused_primitives[[origin$primitive]]
  origin
}
