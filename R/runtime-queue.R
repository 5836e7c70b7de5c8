#' Make a further queue
#'
#' Work on different queues may run at the same time. Uses of one buffer still happen in the order
#' of the R calls, on whichever queues, so `.after` is needed only for other dependencies.
#'
#' @param context A context, or a device for its context.
#' @param device A device of the context, a `which` of [cl_device()], or `NULL` for its first.
#' @param profiling A flag: whether to time events, for [cl_profile()].
#' @param out_of_order A flag: whether the driver may reorder independent commands.
#' @return A queue, for the `queue` argument of transfers and the `.queue` argument of kernels.
#' @examplesIf cl_available()
#' queue <- cl_queue(profiling = TRUE)
#' buffer <- cl_buffer(length = 4, type = "float")
#' cl_fill(buffer, 7, queue = queue)
#' cl_read(buffer)
#' @export
cl_queue <- function(context = cl_current(), device = NULL, profiling = FALSE,
                     out_of_order = FALSE) {
  context <- as_context(context)
  check_live(context, "context")
  if (!is.null(device) && handle_kind(device) != "device") {
    device <- pick_device(device, context, "device")
  }
  .Call(ffi_queue_new, context, device, profiling, out_of_order)
}
