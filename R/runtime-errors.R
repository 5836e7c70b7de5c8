#' Errors that ropencl raises
#'
#' Every error inherits from `ropencl_error` and from one of these:
#'
#' | Class | Cause |
#' |---|---|
#' | `ropencl_argument_error` | A bad argument or option, or a value that does not fit its type. |
#' | `ropencl_build_error` | Source that does not compile. Fields: `log`, `file` and `line`. |
#' | `ropencl_memory_error` | Too little memory, even after collecting and emptying the pool. |
#' | `ropencl_device_error` | No loader, no device, or a device that lacks a feature. |
#' | `ropencl_state_error` | A released or restored handle, use after a fork, or a dead worker. |
#' | `ropencl_unsupported_error` | Something that ropencl cannot put on a device. |
#' | `ropencl_runtime_error` | A compiled R function stopped. Field: `element`, if it had one. |
#' | `ropencl_numeric_error` | A matrix that is singular, not positive definite or not finite. |
#' | `ropencl_driver_error` | Any other failure of the driver, including a kernel that failed. |
#'
#' An error from a failed OpenCL call has the fields `code` (such as `-5`), `status`
#' (`"CL_OUT_OF_RESOURCES"`) and `routine`. One from [cl_chunked()] has the `piece`.
#'
#' @section Warnings and messages:
#' Warnings inherit from `ropencl_warning`. These have classes of their own:
#'
#' | Class | Cause |
#' |---|---|
#' | `ropencl_precision_warning` | Doubles became `float`, on a device without them. |
#' | `ropencl_convergence_warning` | [cl_solve()] or [cl_svds()] did not reach its tolerance. |
#' | `ropencl_elementwise_warning` | A [cl_function()] sums one element of an argument. |
#' | `ropencl_download_message` | A large array was downloaded unasked: see [ropencl-options]. |
#' | `ropencl_jit_message` | A function from [cl_jit()] cannot be replayed. |
#'
#' @section After an error:
#' What you had before the call still works, unless the message says that the driver lost the
#' context. Then make a new one; [cl_current()] does so by itself. NVIDIA's driver loses the
#' context when a kernel goes outside its memory, and makes no new one until R is restarted.
#'
#' Kernels run after their call has returned, so one that fails raises its error at the next wait
#' or read. Reading a buffer that it wrote, or one computed from that, stays an error until the
#' buffer is written again.
#'
#' @examples
#' tryCatch(cl_local(-1), ropencl_argument_error = conditionMessage)
#' @name ropencl-errors
NULL

#' Raise a classed error, unless a higher layer has base R take over the call
#' @param fields List: the `kind`, the `message` and any further fields. `is_refusal` marks an error
#'   for something that base R may accept. C code calls this too.
#' @noRd
signal_error <- function(fields) {
  if (!is.null(session$recover)) session$recover(fields)
  classes <- c(paste0("ropencl_", fields$kind, "_error"), "ropencl_error", "error", "condition")
  fields$kind <- fields$is_refusal <- NULL
  fields$message <- valid_text(fields$message)
  stop(structure(c(fields, list(call = NULL)), class = classes))
}

#' Give an error's message, or raise it again if S4 dispatch is about to replace it
#'
#' A generic such as Matrix's `t()` handles an error in its argument by raising a plain one. Its
#' handler first asks for the message, when only the handlers outside the generic are in force.
#' @param c Condition: a `ropencl_error`.
#' @noRd
#' @export
conditionMessage.ropencl_error <- function(c) {
  # This frame, the generic's, the handler's, and that of stop().
  handler <- sys.nframe() - 2
  if (handler > 2 && is_dispatch_handler(handler)) stop(c)
  c$message
}

#' Tell whether a frame is that of the handler with which S4 dispatch evaluates arguments
#' @param frame Number: a frame, as from sys.nframe().
#' @noRd
is_dispatch_handler <- function(frame) {
  is_generic <- function(k) inherits(sys.function(k), "genericFunction")
  "C_tryCatchHelper" %in% all.names(body(sys.function(frame))) &&
    identical(sys.function(frame - 1), stop) && any(vapply(seq_len(frame - 2), is_generic, NA))
}

#' Raise an error of one of the package's classes
#' @param kind String: the middle of the error's class.
#' @param ... Strings: the parts of the message.
#' @param fields Named list: further fields of the condition.
#' @noRd
fail <- function(kind, ..., fields = list()) {
  signal_error(c(list(kind = kind, message = paste0(...)), fields))
}

#' Give a warning of class `ropencl_warning`
#' @param message String: the warning's text.
#' @param kind String: the middle of the warning's own class. Or `NULL` if it has none.
#' @noRd
signal_warning <- function(message, kind = NULL) {
  own <- paste0("ropencl_", kind, "_warning", recycle0 = TRUE)
  warning(warningCondition(message, class = c(own, "ropencl_warning")))
}

#' Raise the error for a required argument that was not given
#' @param name String: the argument's name.
#' @noRd
fail_missing <- function(name) {
  fail("argument", "`", name, "` is missing, and has no default.")
}

#' Run code, and rename the arguments that its errors mention
#' @param code Expression: calls of other functions of the package.
#' @param renamed Character vector: what errors should call each argument, named by that argument.
#' @noRd
in_terms_of <- function(code, renamed) {
  withCallingHandlers(code, ropencl_error = function(error) {
    if (!inherits(error, "ropencl_build_error")) {
      for (name in names(renamed)) {
        error$message <- gsub(quoted(name), quoted(renamed[[name]]), error$message, fixed = TRUE)
      }
    }
    stop(error)
  })
}

#' Give the value of some code, or a fallback if the driver fails
#'
#' An error about a dead handle is still raised.
#' @param code Expression: one that asks a driver.
#' @param otherwise Any R value: the fallback.
#' @noRd
unless_broken <- function(code, otherwise) {
  tryCatch(code, ropencl_error = function(error) {
    if (inherits(error, "ropencl_state_error")) stop(error)
    otherwise
  })
}
