#' List OpenCL platforms and devices
#'
#' A platform is one installed driver. A platform that fails to list its devices is passed over,
#' and [cl_sitrep()] reports it. Two handles to one platform or device are [identical()].
#'
#' @param x A platform, context or program whose devices are wanted, or `NULL` for all.
#' @param type A character vector of `"gpu"`, `"cpu"`, `"accelerator"`, `"custom"`, `"default"`
#'   and `"all"`, in any letter case or in the form `"CL_DEVICE_TYPE_GPU"`. `"default"` is each
#'   platform's own choice, or its CPU where it makes none.
#' @return A list of handles, empty if there are none, that prints as a table and has an
#'   [as.data.frame()] method. GPUs come first.
#' @seealso [cl_device()] picks one device, and [cl_info()] tells all about it.
#' @examples
#' cl_platforms()
#' cl_devices()
#' as.data.frame(cl_devices(type = "cpu"))
#' @export
cl_platforms <- function() {
  confine_drivers_to_check()
  structure(.Call(ffi_platforms), class = c("cl_platform_list", "list"))
}

#' @rdname cl_platforms
#' @export
cl_devices <- function(x = NULL, type = "all") {
  select_types(devices_of(x, "x"), as_device_types(type))
}

#' Limit the drivers' threads and caches under R CMD check
#'
#' R CMD check allows two threads, and no files outside the temporary directory.
#' @noRd
confine_drivers_to_check <- function() {
  if (!nzchar(Sys.getenv("_R_CHECK_PACKAGE_NAME_"))) {
    return()
  }
  cache <- file.path(tempdir(), "opencl-cache")
  settings <- list(
    POCL_CACHE_DIR = cache, CUDA_CACHE_PATH = cache, MESA_SHADER_CACHE_DIR = cache,
    NEO_CACHE_DIR = cache, POCL_MAX_PTHREAD_COUNT = "2", POCL_CPU_MAX_CU_COUNT = "2"
  )
  unset <- !nzchar(Sys.getenv(names(settings)))
  if (any(unset)) do.call(Sys.setenv, settings[unset])
}

#' List all of a platform's devices
#'
#' OpenCL's "all" leaves out custom ones, so those are asked for too.
#' @param platform Platform: the one to ask.
#' @noRd
platform_devices <- function(platform) {
  devices <- .Call(ffi_devices, platform, "all")
  custom <- .Call(ffi_devices, platform, "custom")
  c(devices, custom[!among(custom, devices)])
}

#' List the devices of a platform, a context, a program or the machine, GPUs first
#' @param x Any R value: the argument to check.
#' @param name String: the argument's name, for errors.
#' @noRd
devices_of <- function(x, name) {
  kind <- handle_kind(x)
  devices <- if (is.null(x)) {
    each <- lapply(cl_platforms(), function(one) unless_broken(platform_devices(one), list()))
    unlist(each, recursive = FALSE)
  } else if (kind %in% c("platform", "context", "program")) {
    check_live(x, name)
    if (kind == "platform") platform_devices(x) else cl_info(x, "devices")
  } else {
    hint <- if (is.character(x) && name == "x") " (a type goes in `type =`)"
    fail_argument(name, paste0("a platform, a context, a program or NULL", hint), x)
  }
  device_list(devices[base::order(info_column(devices, "type", "") != "gpu")])
}

device_types <- c("gpu", "cpu", "accelerator", "custom", "default", "all")

#' Spell device types as `device_types` does
#' @param text Character vector: types such as `"GPU"` or `"CL_DEVICE_TYPE_GPU"`.
#' @noRd
normalise_type <- function(text) {
  sub("^cl_device_type_", "", tolower(valid_text(text)))
}

#' Check a `type` argument, and give it as some of `device_types`
#' @param type Any R value: the user's `type`, not yet checked.
#' @noRd
as_device_types <- function(type) {
  if (!is.character(type) || length(type) == 0 || !all(normalise_type(type) %in% device_types)) {
    spellings <- paste(quoted(device_types, "\""), "or their like \"CL_DEVICE_TYPE_GPU\"")
    fail_argument("type", paste("one or more of", spellings), type)
  }
  normalise_type(type)
}

#' Tell whether a device is its platform's default, or a CPU where that has none
#' @param device Device: the one to test.
#' @noRd
is_default_device <- function(device) {
  named <- unless_broken(.Call(ffi_devices, ancestor(device, "platform"), "default"), list())
  if (length(named)) among(list(device), named) else "cpu" %in% cl_info(device, "type")
}

#' Keep the devices that have any of some types
#' @param devices List: the devices to choose from.
#' @param types Character vector: the types to keep, from as_device_types().
#' @noRd
select_types <- function(devices, types) {
  wanted <- function(device) {
    any(cl_info(device, "type") %in% types) || ("default" %in% types && is_default_device(device))
  }
  if ("all" %in% types) {
    return(devices)
  }
  devices[vapply(devices, function(device) unless_broken(wanted(device), FALSE), NA)]
}

#' Make a data frame with a row for each device
#' @param devices List: the devices to describe.
#' @noRd
device_table <- function(devices) {
  lapply(devices, check_live)
  data.frame(
    name = info_column(devices, "name", NA_character_),
    type = info_column(devices, "type", NA_character_),
    platform = info_column(lapply(devices, ancestor, "platform"), "name", NA_character_),
    compute_units = info_column(devices, "max_compute_units", NA_real_),
    memory = info_column(devices, "global_mem_size", NA_real_),
    fp64 = vapply(devices, function(device) unless_broken(has_fp64(device), NA), NA),
    version = info_column(devices, "version", NA_character_),
    driver_version = info_column(devices, "driver_version", NA_character_)
  )
}

#' @export
as.data.frame.cl_device_list <- function(x, ...) {
  as.data.frame(device_table(x), ...)
}

#' @export
as.data.frame.cl_platform_list <- function(x, ...) {
  lapply(x, check_live)
  count <- function(platform) unless_broken(length(platform_devices(platform)), NA_integer_)
  table <- data.frame(
    name = info_column(x, "name", NA_character_),
    vendor = info_column(x, "vendor", NA_character_),
    version = info_column(x, "version", NA_character_),
    devices = vapply(x, count, 0L)
  )
  as.data.frame(table, ...)
}
