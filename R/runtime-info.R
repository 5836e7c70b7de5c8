#' Ask OpenCL about a handle
#'
#' Covers the core queries of OpenCL 1.2 to 3.0, and leaves out those that the driver lacks or
#' fails.
#'
#' Names are OpenCL's constants in lower case, without their prefix: `max_compute_units`,
#' `driver_version`, `build_log`. Numbers are doubles. Enumerations, bit fields and extensions are
#' character vectors, named in the same way: a device's `type` is `"gpu"`.
#'
#' A program's `build_*` and `binary_type` entries and a kernel's work-group entries have a value
#' for each device. A kernel's `arg_*` entries have one for each argument. A buffer also has
#' `element_type`, `length`, `access` and `read_as`, an image these and `dim`, and a context has
#' `queue`, its default queue.
#'
#' @param x A handle: a platform, a device, a context, or anything made in one.
#' @param name A string such as `"name"` or `"CL_DEVICE_NAME"`, or `NULL` for all entries.
#' @return A named list, or one entry.
#' @examplesIf cl_available()
#' cl_info(cl_device(), "max_compute_units")
#' str(cl_info(cl_buffer(1:10)))
#' @export
cl_info <- function(x, name = NULL) {
  if (missing(x)) fail_missing("x")
  check_live(x)
  kind <- handle_kind(x)
  queries <- query_table()[[kind]]
  own <- own_info(x, kind)
  if (is.null(name)) {
    others <- queries[!names(queries) %in% names(own)]
    answers <- lapply(others, function(query) unless_broken(ask(query, x), list()))
    return(c(own, lapply(Filter(length, answers), `[[`, 1)))
  }
  name <- info_name(name, kind, queries, names(own))
  if (name %in% names(own)) own[[name]] else required_answer(queries[[name]], x)
}

#' Ask a query that a driver may lack
#' @param x Handle: the one to ask about.
#' @param name String: an entry of cl_info().
#' @param otherwise Any R value: what to give if the driver fails or has no answer.
#' @noRd
info_or <- function(x, name, otherwise) {
  unless_broken(cl_info(x, name), otherwise)
}

#' Ask one query of several handles, and give a vector of the answers
#' @param handles List: the handles to ask about.
#' @param name String: an entry of cl_info().
#' @param missing Scalar: what stands for an answer that the driver does not give. It sets the type.
#' @noRd
info_column <- function(handles, name, missing) {
  vapply(handles, function(x) c(info_or(x, name, NULL), missing)[[1]], missing)
}

#' Find the entry that a name or an OpenCL constant stands for, or suggest the nearest
#' @param name Any R value: the user's `name`, not yet checked.
#' @param kind String: the handle's kind, for errors.
#' @param queries Named list: that kind's queries, from query_table().
#' @param own Character vector: the entries that the package answers itself.
#' @noRd
info_name <- function(name, kind, queries, own) {
  if (!is_string(name)) fail_argument("name", "one string or NULL", name)
  known <- c(names(queries), own)
  constants <- vapply(queries, `[[`, "", "constant")
  key <- tolower(valid_text(name))
  found <- c(known, names(queries))[base::match(key, c(known, tolower(constants)))]
  if (is.na(found)) {
    nearest <- known[which.min(utils::adist(substr(key, 1, 80), known))]
    fail(
      "argument", "`name` is ", describe(name), ", which a ", kind, " does not have. Did you mean ",
      quoted(nearest, "\""), "? `names(cl_info(x))` lists all."
    )
  }
  found
}

#' Give the entries that the package answers itself
#'
#' The driver sees only pooled blocks and assembled source.
#' @param x Handle: a live one, to ask about.
#' @param kind String: its kind.
#' @noRd
own_info <- function(x, kind) {
  switch(kind,
    # PoCL names the parent in place of sub-devices.
    context = c(list(queue = context_store(x)$queue), own_devices(x)),
    buffer = c(buffer_layout(x), if (handle_kind(handle_fields(x)$parent) == "buffer") {
      list(associated_memobject = handle_fields(x)$parent)
    }),
    image = c(.Call(ffi_buffer_layout, x), image_details(x)),
    event = own_event_info(x),
    program = c(own_program_info(x), own_devices(x)),
    list()
  )
}

#' Give the entries `devices` and `num_devices`
#' @param x Context or program: a live one, to ask about.
#' @noRd
own_devices <- function(x) {
  devices <- context_devices(ancestor(x, "context"))
  list(devices = device_list(devices), num_devices = as.double(length(devices)))
}

#' Give the entries of an event that the driver does not know, or has wrong
#' @param event Event: a live one, to ask about.
#' @noRd
own_event_info <- function(event) {
  status <- .Call(ffi_event_status, event)
  own <- list(command_execution_status = enum_names(status$code, constants_of("status")))
  if (length(ask(query_table()$event$reference_count, event)) == 0) {
    # In a long run of launches, and only there, the driver's events are not kept.
    c(own, list(
      command_queue = ancestor(event, "queue"), command_type = "ndrange_kernel",
      context = ancestor(event, "context")
    ))
  } else {
    # The driver does not know of an inherited failure, and NVIDIA's has its own types for these.
    types <- list(clEnqueueMarkerWithWaitList = "marker", clEnqueueBarrierWithWaitList = "barrier")
    c(if (status$code <= 0) own, command_type = types[[status$routine]])
  }
}

#' Give the entries of a program that the driver does not know, or has wrong
#' @param program Program: a live one, to ask about.
#' @noRd
own_program_info <- function(program) {
  own <- list(source = program_spec(program)$source %||% "")
  if (!is_executable(program)) own$num_kernels <- 0
  if (!is_built(program)) {
    # Drivers refuse these, or answer with garbage, until there has been a build.
    status <- ask(query_table()$program$build_status, program)[[1]]
    each <- function(value) rep(value, length(status))
    own <- c(own, list(
      binaries = each(list(raw())), binary_sizes = each(0), binary_type = each("none"),
      build_global_variable_total_size = each(0)
    ))
    if (all(status == "none")) own <- c(own, list(build_options = each(""), build_log = each("")))
  }
  # NVIDIA's driver crashes when it is asked for the names of no kernels.
  if ((own$num_kernels %||% ask(query_table()$program$num_kernels, program)[[1]]) == 0) {
    own$kernel_names <- character()
  }
  own
}
