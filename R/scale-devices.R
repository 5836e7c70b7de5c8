#' Give each worker a device
#'
#' The workers on each host take that host's devices in turn, in the order of [cl_devices()], so
#' GPUs come first. If there are more workers than devices, they share. Each worker's device becomes
#' its [cl_current()], for [cl_chunked()] and for whatever else you send to it.
#'
#' Arrays, sparse matrices, kernels and compiled functions can be sent to the workers of parallel,
#' future and mirai, and returned from them. Buffers and other handles cannot. A compiled function
#' that you send yourself reads the worker's global variables, like any other, so export those.
#' Forked workers, as of [parallel::mclapply()], cannot use a device once their parent has.
#'
#' @inheritParams cl_chunked
#' @param type A character vector of the types of device to use, as in [cl_devices()]. Give `"gpu"`
#'   to leave out a host's CPU.
#' @return A data frame with a row for each `worker`: its `host`, and the name of its `device`.
#' @examplesIf cl_available()
#' cluster <- parallel::makeCluster(2)
#' cl_assign_devices(cluster)
#' parallel::stopCluster(cluster)
#' @export
cl_assign_devices <- function(cluster, type = "all") {
  check_given("cluster")
  types <- as_device_types(type)
  engine <- as_engine(cluster)
  workers <- ask_everywhere(engine, new_call("worker_name"))
  hosts <- vapply(workers, `[[`, "", "host")
  turns <- stats::ave(seq_along(hosts), hosts, FUN = seq_along)
  call <- new_call("take_device", workers = workers, turns = turns, types = types)
  taken <- ask_everywhere(engine, call)
  order <- base::match(workers, lapply(taken, `[[`, "worker"))
  if (anyNA(order) || anyDuplicated(order)) {
    fail(
      "argument", "`cluster` must have idle workers that last from one call to the next, as ",
      "those of `parallel::makeCluster()` and `future::multisession` do."
    )
  }
  devices <- vapply(taken[order], `[[`, "", "device")
  data.frame(worker = seq_along(hosts), host = hosts, device = devices)
}

#' Identify this process among the workers
#' @param request List: ignored, but every function that a worker runs takes one.
#' @return A list of this process's `host` and `pid`.
#' @noRd
worker_name <- function(request = NULL) {
  list(host = Sys.info()[["nodename"]], pid = Sys.getpid())
}

#' Make the device whose turn it is this worker's current one
#' @param request List: all the `workers`, their `turns` on their hosts, and the `types` of device.
#' @return A list of this `worker`, and the name of its `device`.
#' @noRd
take_device <- function(request) {
  own <- worker_name()
  turn <- request$turns[base::match(list(own), request$workers)]
  if (is.na(turn)) {
    return(list(worker = own))
  }
  devices <- cl_devices(type = request$types)
  if (length(devices) == 0) {
    fail(
      "device", "Host ", own$host, " has no OpenCL device of type ", quoted(request$types, "\""),
      ". Run `cl_sitrep()` there."
    )
  }
  device <- devices[[(turn - 1) %% length(devices) + 1]]
  cl_use(device)
  list(worker = own, device = cl_info(device, "name"))
}
