#' Wait for queued work
#'
#' Reading a result waits by itself, so these are for timing and for surfacing errors. Ctrl-C ends
#' any wait. OpenCL cannot stop a running kernel: it goes on, and later work on its queue follows
#' it.
#'
#' `cl_finish()` also starts the products, scans and joins of arrays that were waiting to be needed.
#'
#' @param ... Events, arrays, buffers, images, queues or contexts, or lists of them.
#' @param event An event.
#' @param x A context, for all its queues; or a queue, an array, a buffer or an event.
#' @return `NULL`, invisibly. Work that failed raises an error. `cl_done()` does not wait, and
#'   gives `TRUE` once the event has ended, well or badly.
#' @examplesIf cl_available()
#' count <- cl_kernel("kernel void count(global int *x) { x[get_global_id(0)] += 1; }")
#' x <- cl_buffer(1:4)
#' cl_wait(count(x), count(x))
#' system.time({
#'   for (i in 1:100) count(x)
#'   cl_finish()
#' })
#' @export
cl_wait <- function(...) {
  arguments <- list(...)
  for (i in seq_along(arguments)) {
    x <- arguments[[i]]
    label <- paste0(if (is.list(x)) "An element of argument " else "Argument ", i, " of `...`")
    for (one in if (is.list(x)) x else list(x)) .Call(ffi_wait, device_buffer(one) %||% one, label)
  }
  invisible()
}

#' @rdname cl_wait
#' @export
cl_finish <- function(x = cl_current()) {
  x <- device_buffer(x) %||% x
  if (handle_kind(x) == "device") x <- as_context(x)
  if (handle_kind(x) %in% c("context", "queue")) {
    check_live(x)
    .Call(ffi_run_deferred, ancestor(x, "context"))
  }
  invisible(.Call(ffi_wait, x, "`x`"))
}

#' @rdname cl_wait
#' @export
cl_done <- function(event) {
  if (missing(event)) fail_missing("event")
  .Call(ffi_event_status, event)$code <= 0
}

#' Time a launch on the device
#'
#' Reads the device's own clock, which leaves out R's part. [cl_bench()] times whole expressions.
#'
#' @param event An event from a context or queue that was made with `profiling = TRUE`.
#' @return A named numeric vector of seconds, after waiting for the event: when it was `queued`,
#'   `submitted`, `started` and `ended`, on the device's clock and counted from about when the
#'   context was made, and the time `elapsed` from start to end.
#' @examplesIf cl_available()
#' context <- cl_context(profiling = TRUE)
#' fill <- cl_kernel("kernel void fill(global int *x) { x[get_global_id(0)] = 1; }",
#'   context = context
#' )
#' cl_profile(fill(cl_output(1024)))
#' @export
cl_profile <- function(event) {
  if (missing(event)) fail_missing("event")
  .Call(ffi_profile, event)
}

#' Give the signature that names an event's results
#'
#' An event that is no launch gets one whose only entry is `values`, which is writable for a read.
#' @param event Event: the one to ask.
#' @noRd
event_signature <- function(event) {
  signature <- .Call(ffi_event_signature, event)
  if (is.list(signature)) signature else list(name = "values", writable = signature)
}

#' @export
names.cl_event <- function(x) {
  if (!is_live(x)) {
    return(NULL)
  }
  signature <- event_signature(x)
  signature$name[signature$writable]
}

#' @export
`[[.cl_event` <- function(x, i) {
  signature <- event_signature(x)
  writable <- which(signature$writable)
  place <- if (is_string(i)) base::match(i, signature$name[writable]) else as_counts(i, 1)
  position <- writable[place]
  if (length(position) != 1 || is.na(position)) {
    fail(
      "argument", "This event has no result ", describe(i), ". A launch has one for each writable ",
      "pointer argument. This has: ",
      if (length(writable)) quoted(signature$name[writable]) else "none", "."
    )
  }
  result <- .Call(ffi_event_result, x, position)
  if (is.list(result)) {
    return(from_kernel_result(result$value, result$buffer))
  }
  if (!is.null(struct_of(x))) {
    return(structs_read(result, struct_of(x)))
  }
  is_packed <- is.raw(result) && isTRUE(signature$record_bytes[position] > 0)
  if (is_packed) unpack_result(result, signature$detail[[position]]) else result
}

#' @export
`$.cl_event` <- function(x, name) {
  x[[name]]
}

#' @export
length.cl_event <- function(x) {
  length(names(x))
}

#' @export
as.list.cl_event <- function(x, ...) {
  check_live(x)
  lapply(structure(names(x), names = names(x)), function(name) x[[name]])
}

#' @importFrom utils .DollarNames
#' @export
.DollarNames.cl_event <- function(x, pattern = "") { # nolint: object_name_linter.
  grep(pattern, names(x), value = TRUE)
}
