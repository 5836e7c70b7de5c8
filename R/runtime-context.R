#' Make a context
#'
#' A context holds buffers, programs and queues for one or more devices of one platform. It owns a
#' default in-order queue on its first device. Most code needs only the default context,
#' [cl_current()].
#'
#' @param devices A device, a list of devices, a `which` of [cl_device()], or `NULL` for the
#'   default device.
#' @param type A character vector of types as in [cl_devices()], in place of `devices`: all such
#'   devices of the best platform that has any. Or `NULL`.
#' @param profiling A flag: whether the default queue times its events, for [cl_profile()].
#' @return A new context.
#' @examplesIf cl_available()
#' context <- cl_context(cl_device(), profiling = TRUE)
#' cl_buffer(1:3, context = context)
#' cl_release(context)
#' @export
cl_context <- function(devices = NULL, type = NULL, profiling = FALSE) {
  if (!is.null(devices) && !is.null(type)) {
    fail("argument", "Give `devices` or `type`, not both.")
  }
  devices <- if (!is.null(type)) {
    devices_of_best_platform(type)
  } else if (is.list(devices)) {
    distinct_devices(devices)
  } else {
    list(as_device(devices, "devices"))
  }
  .Call(ffi_context_new, devices, profiling)
}

#' Find the device that an argument names, or for `NULL` the default one
#' @param x Any R value: the argument to check.
#' @param name String: the argument's name, for errors.
#' @noRd
as_device <- function(x, name) {
  if (is.null(x)) cl_device() else pick_device(x, NULL, name)
}

#' Check that a list has devices, and none of them twice
#' @param devices List: the user's `devices`, not yet checked.
#' @noRd
distinct_devices <- function(devices) {
  devices <- unname(as.list(unclass(devices)))
  if (length(devices) == 0) fail("argument", "`devices` is empty. See `cl_devices()`.")
  for (i in seq_along(devices)) {
    if (handle_kind(devices[[i]]) != "device") {
      fail_argument(paste0("devices[[", i, "]]"), "a device", devices[[i]])
    }
    if (among(devices[i], devices[seq_len(i - 1)])) {
      fail("argument", "`devices[[", i, "]]` repeats an earlier device.")
    }
  }
  devices
}

#' List the best device of some types, and then the others on its platform
#' @param type Any R value: the user's `type`, not yet checked.
#' @noRd
devices_of_best_platform <- function(type) {
  devices <- cl_devices(type = type)
  if (length(devices) == 0) {
    fail("device", "`type` is ", describe(type), ", but there is no such device. See cl_sitrep().")
  }
  best <- best_device(devices)
  siblings <- cl_devices(ancestor(best, "platform"), type)
  c(list(best), unclass(siblings)[!among(siblings, list(best))])
}

#' The default context
#'
#' Every `context` argument defaults to `cl_current()`, which is made on [cl_device()] at first
#' use. If it is released or lost, the next use makes a new one on the same device.
#'
#' A device always stands for one and the same context, here and in any `context` argument, so
#' switching back to a device finds its buffers and kernels still usable. Objects of two contexts
#' cannot meet in one call: `cl_array(x, context =)` moves an array.
#'
#' @param x A context, a device, a `which` of [cl_device()], or `NULL` to return to the default
#'   choice.
#' @param code An expression, evaluated while `x` is the default.
#' @return `cl_current()` gives a context. `cl_use()` gives the previous one invisibly, or `NULL`
#'   if none had been made. `with_cl()` gives the value of `code`.
#' @examplesIf cl_available()
#' cl_current()
#' old <- cl_use(1)
#' cl_use(old)
#' with_cl(cl_context(), cl_read(cl_buffer(1:3)))
#' @export
cl_current <- function() {
  current <- session$current
  if (is.null(current) || !is_live(current$context)) {
    current <- session$current <- as_current(current$device %||% cl_device())
  }
  current$context
}

#' @rdname cl_current
#' @export
cl_use <- function(x) {
  if (missing(x)) fail_missing("x")
  old <- session$current$context
  if (!is.null(old) && !is_live(old)) old <- NULL
  session$current <- as_current(x)
  invisible(old)
}

#' @rdname cl_current
#' @export
with_cl <- function(x, code) {
  if (missing(x)) fail_missing("x")
  if (missing(code)) fail_missing("code")
  force(x)
  old <- session$current
  on.exit(session$current <- old)
  cl_use(x)
  code
}

#' Find the context that an argument of cl_use() stands for
#' @param x Any R value: the user's `x`, not yet checked.
#' @return A list of the context and the device on which to replace it, or `NULL`.
#' @noRd
as_current <- function(x) {
  if (!is.null(x)) {
    context <- if (handle_kind(x) == "context") x else context_of_device(as_device(x, "x"))
    check_live(context)
    list(context = context, device = first_device(context))
  }
}

#' Give the one context that a device stands for, which is made at first use
#' @param device Device: a live one, given in place of a context.
#' @noRd
context_of_device <- function(device) {
  session$device_contexts <- Filter(is_live, session$device_contexts)
  for (context in session$device_contexts) {
    if (identical(first_device(context), device)) {
      return(context)
    }
  }
  context <- cl_context(list(device))
  session$device_contexts <- c(session$device_contexts, list(context))
  context
}

#' Find the context that a `context` argument stands for
#' @param context Any R value: the user's `context`, not yet checked.
#' @noRd
as_context <- function(context) {
  kind <- handle_kind(context)
  if (kind == "context") {
    context
  } else if (kind == "device") {
    check_live(context, "context")
    context_of_device(context)
  } else if (is.null(context)) {
    cl_current()
  } else {
    fail_argument("context", "a context or a device", context)
  }
}
