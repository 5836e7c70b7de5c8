# ROpenCL's functions that list platforms and devices, and ask about handles.

# nolint start: object_name_linter.

#' Put an entry of cl_info() in ROpenCL's form
#' @param value Any R value: what cl_info() gives for it.
#' @param query List: a row of the query table.
#' @return The value with OpenCL's names for its constants, and as a list if it can hold several.
#' @noRd
spelt_out <- function(value, query) {
  if (!is.null(query$spelling)) {
    is_known <- value %in% names(query$spelling)
    value <- as.character(base::ifelse(is_known, query$spelling[value], value))
  }
  several <- c("bits", "enums", "words", "sizes", "versions", "devices")
  one_type <- query$constant == "CL_DEVICE_TYPE" && length(value) == 1
  if (query$format %in% several && !one_type) as.list(unclass(value)) else value
}

#' Give all that the driver tells of a handle, named by OpenCL's constants
#' @param x Handle: a live one, to ask about.
#' @noRd
info_by_constant <- function(x) {
  info <- cl_info(x)
  queries <- query_table()[[handle_kind(x)]]
  queries <- queries[names(queries) %in% names(info)]
  values <- Map(spelt_out, info[names(queries)], queries)
  structure(values, names = vapply(queries, `[[`, "", "constant", USE.NAMES = FALSE))
}

#' Give one entry of a handle, in ROpenCL's form
#' @param x Handle: a live one, to ask about.
#' @param constant Any R value: the user's `name`, not yet checked.
#' @noRd
one_by_constant <- function(x, constant) {
  queries <- query_table()[[handle_kind(x)]]
  query <- queries[[info_name(constant, handle_kind(x), queries, character())]]
  spelt_out(cl_info(x, query$name), query)
}

#' List a platform's devices of one type, in a list without a class
#' @param platform Any R value: the user's `platform`, not yet checked.
#' @param type String: the type, as for cl_devices().
#' @noRd
plain_devices <- function(platform, type) {
  unclass(cl_devices(as_handle(platform, "platform", "platform"), type))
}

#' @rdname ropencl-migration
#' @export
getPlatformIDs <- function() {
  unclass(cl_platforms())
}

#' @rdname ropencl-migration
#' @export
getDeviceIDs <- function(platform) {
  in_ropencl_terms(plain_devices(platform, "all"))
}

#' @rdname ropencl-migration
#' @export
getGPUDeviceIDs <- function(platform) {
  in_ropencl_terms(plain_devices(platform, "gpu"))
}

#' @rdname ropencl-migration
#' @export
getCPUDeviceIDs <- function(platform) {
  in_ropencl_terms(plain_devices(platform, "cpu"))
}

#' @rdname ropencl-migration
#' @export
getPlatformName <- function(platform) {
  in_ropencl_terms(cl_info(as_handle(platform, "platform", "platform"), "name"))
}

#' @rdname ropencl-migration
#' @export
getDeviceType <- function(device) {
  in_ropencl_terms(one_by_constant(as_handle(device, "device", "device"), "type")[[1]])
}

#' @rdname ropencl-migration
#' @export
getPlatformInfo <- function(platform) {
  in_ropencl_terms(info_by_constant(as_handle(platform, "platform", "platform")))
}

#' @rdname ropencl-migration
#' @export
getDeviceInfo <- function(device) {
  in_ropencl_terms(info_by_constant(as_handle(device, "device", "device")))
}

#' @rdname ropencl-migration
#' @export
getKernelWorkGroupInfo <- function(kernel, device) {
  in_ropencl_terms({
    devices <- context_devices(ancestor(as_handle(kernel, "kernel", "kernel"), "context"))
    position <- which(among(devices, list(as_handle(device, "device", "device"))))
    if (length(position) == 0) fail("argument", "`device` is no device of the kernel's context.")
    queries <- Filter(function(query) query$routine == "work_group", query_table()$kernel)
    values <- lapply(queries, function(query) {
      answer <- ask(query, kernel)
      several <- length(answer) && length(devices) > 1
      spelt_out(if (several) answer[[1]][[position]] else unlist(answer), query)
    })
    structure(values, names = vapply(queries, `[[`, "", "constant", USE.NAMES = FALSE))
  })
}

#' @rdname ropencl-migration
#' @export
getContextInfo <- function(context, name) {
  in_ropencl_terms(one_by_constant(as_handle(context, "context", "context"), name))
}

#' @rdname ropencl-migration
#' @export
getProgramInfo <- function(program, name) {
  in_ropencl_terms(one_by_constant(as_handle(program, "program", "program"), name))
}

#' List OpenCL's names for what a device supports in one precision
#' @param device Any R value: the argument to check.
#' @param precision String: "single", "double" or "half".
#' @param name String: the argument's name, for errors.
#' @noRd
precision_flags <- function(device, precision, name = "device") {
  query <- query_table()$device[[paste0(precision, "_fp_config")]]
  spelt_out(as.character(unlist(ask(query, as_handle(device, "device", name)))), query)
}

#' @rdname ropencl-migration
#' @export
getDeviceSingleFP <- function(device) {
  in_ropencl_terms(precision_flags(device, "single"))
}

#' @rdname ropencl-migration
#' @export
getDeviceDoubleFP <- function(device) {
  in_ropencl_terms(precision_flags(device, "double"))
}

#' @rdname ropencl-migration
#' @export
getDeviceHalfFP <- function(device) {
  in_ropencl_terms(precision_flags(device, "half"))
}

#' Tell whether a device has a precision, and append its flags to the caller's list
#' @param device,list_name Any R values: the user's `deviceID` and `listName`, not yet checked.
#' @param precision String: "single", "double" or "half".
#' @param frame Environment: the caller's, where the list is looked for.
#' @noRd
supports_precision <- function(device, precision, list_name, frame) {
  flags <- precision_flags(device, precision, "deviceID")
  if (!is.null(list_name)) {
    if (!is_string(list_name) || !grepl("^.{1,1000}$", list_name, perl = TRUE, useBytes = TRUE)) {
      fail_argument("listName", "the name of a list, as one string, or NULL", list_name)
    }
    list_name <- native_path(as_utf8(list_name))
    known <- get0(list_name, frame)
    # A function of that name is some package's, not a list that the caller prepared.
    if (is.function(known) && !exists(list_name, frame, inherits = FALSE)) known <- NULL
    if (!is.null(known) && (!is.list(known) || is.data.frame(known))) {
      fail("argument", "`listName` must name a list, but names ", describe(known), ".")
    }
    rebind(list_name, c(known, flags), frame)
  }
  length(flags) > 0
}

#' @rdname ropencl-migration
#' @export
deviceSupportsSinglePrecision <- function(deviceID, listName = NULL) {
  frame <- calling_environment(environment())
  in_ropencl_terms(supports_precision(deviceID, "single", listName, frame))
}

#' @rdname ropencl-migration
#' @export
deviceSupportsDoublePrecision <- function(deviceID, listName = NULL) {
  frame <- calling_environment(environment())
  in_ropencl_terms(supports_precision(deviceID, "double", listName, frame))
}

#' @rdname ropencl-migration
#' @export
deviceSupportsHalfPrecision <- function(deviceID, listName = NULL) {
  frame <- calling_environment(environment())
  in_ropencl_terms(supports_precision(deviceID, "half", listName, frame))
}

# nolint end
