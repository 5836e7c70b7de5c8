# ROpenCL's functions that make contexts and queues.

# nolint start: object_name_linter.

#' @rdname ropencl-migration
#' @export
createContext <- function(device) {
  in_ropencl_terms(devices = "device", {
    cl_context(if (is.list(device)) device else as_handle(device, "device", "device"))
  })
}

#' @rdname ropencl-migration
#' @export
createContextFromType <- function(type) {
  in_ropencl_terms(cl_context(type = type %||% character()))
}

#' @rdname ropencl-migration
#' @export
createCommandQueue <- function(context, device) {
  in_ropencl_terms({
    cl_queue(as_handle(context, "context", "context"), as_handle(device, "device", "device"))
  })
}

# nolint end
