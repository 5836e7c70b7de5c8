#' Mark a point in a queue, or hold it until other work is done
#'
#' Both give an event that ends when all earlier work of the queue, and `after`, have ended. Later
#' work waits for a barrier. It also waits for a marker, unless the queue is out of order.
#'
#' Transfers give no event and take no `after`: put a marker behind one, or a barrier before it.
#' That does not hold for reads and writes of over 64 KB, which use a queue of their own. They
#' follow the earlier work on their buffer, and are done when they return. To have one follow other
#' work, call [cl_wait()] first.
#'
#' @param queue A queue, or `NULL` for the default queue of `after`'s context, or else of the
#'   current one.
#' @param after An event or a list of events, or `NULL`.
#' @return An event.
#' @examplesIf cl_available()
#' buffer <- cl_buffer(length = 1000, type = "int")
#' other <- cl_queue()
#' cl_fill(buffer, 1, queue = other)
#' filled <- cl_marker(other)
#' cl_wait(cl_barrier(after = filled))
#' @export
cl_marker <- function(queue = NULL, after = NULL) {
  .Call(ffi_marker, queue %||% default_queue(after), after, FALSE)
}

#' @rdname cl_marker
#' @export
cl_barrier <- function(queue = NULL, after = NULL) {
  invisible(.Call(ffi_marker, queue %||% default_queue(after), after, TRUE))
}

#' Give the default queue of the first event's context, or else of the current one
#' @param after Any R value: the user's `after`, not yet checked.
#' @noRd
default_queue <- function(after) {
  first <- if (is.list(after) && length(after)) after[[1]] else after
  has_event <- handle_kind(first) == "event" && is_live(first)
  context_store(if (has_event) ancestor(first, "context") else cl_current())$queue
}

#' Hold work back until R lets it go
#'
#' Work that is queued with a user event in its `.after` or `after` starts only once
#' `cl_complete()` is called. So does all that follows it in an in-order queue, or uses its
#' buffers. Until then, a call that would wait for that work raises a `ropencl_state_error`, since
#' the wait could never end. On NVIDIA's driver, so does queuing more than 128 commands behind it.
#'
#' OpenCL has no safe way to cancel work. After `failed = TRUE` the work still runs, but what it
#' wrote is an error to read, as after a failed kernel. The same happens if the event is released or
#' collected before it is complete.
#'
#' @param context A context, or a device for its context.
#' @param event An event from `cl_user_event()`.
#' @param failed A flag: whether the work that waited is to count as failed.
#' @return The event; from `cl_complete()`, invisibly.
#' @examplesIf cl_available()
#' twice <- cl_kernel("kernel void twice(global int *x) { x[get_global_id(0)] *= 2; }")
#' go <- cl_user_event()
#' launch <- twice(1:3, .after = go)
#' cl_done(launch)
#' cl_complete(go)
#' launch$x
#' @export
cl_user_event <- function(context = cl_current()) {
  .Call(ffi_user_event, as_context(context))
}

#' @rdname cl_user_event
#' @export
cl_complete <- function(event, failed = FALSE) {
  if (missing(event)) fail_missing("event")
  invisible(.Call(ffi_complete, event, failed))
}
