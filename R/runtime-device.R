#' Pick one device
#'
#' With neither argument, the environment variable `ROPENCL_DEVICE` stands for `which` if it is
#' set. Otherwise, and wherever several devices match, the choice is the one with the highest
#' estimated FLOP/s, and a discrete GPU comes before any other device.
#'
#' @param which A position in `cl_devices(from)`; or a string, which is a type as in
#'   [cl_devices()] or part of the name of a device or its platform, in any letter case; or `NULL`.
#' @param from A platform, context or program to choose from, or `NULL` for all devices.
#' @return A device. `cl_available()` gives `TRUE` if the default device can be used and `FALSE`
#'   if not, never an error.
#' @examples
#' if (cl_available()) cl_device()
#' @export
cl_device <- function(which = NULL, from = NULL) {
  setting <- trimws(valid_text(Sys.getenv("ROPENCL_DEVICE")))
  if (is.null(which) && is.null(from) && nzchar(setting)) {
    which <- if (grepl("^-?[0-9]+$", setting)) as.numeric(setting) else setting
    return(pick_device(which, NULL, "ROPENCL_DEVICE"))
  }
  pick_device(which, from, "which")
}

#' Choose the device that a position, a type or a name stands for
#' @param which Any R value: the argument to check.
#' @param from Any R value: the user's `from`, not yet checked.
#' @param name String: the argument's name, for errors.
#' @noRd
pick_device <- function(which, from, name) {
  devices <- devices_of(from, "from")
  if (length(devices) == 0) {
    fail(
      "device", "There is no OpenCL device", if (!is.null(from)) " in `from`", ". ",
      paste(missing_device_advice(), collapse = " ")
    )
  }
  if (is.null(which)) {
    best_device(devices)
  } else if (is_string(which) && nzchar(which)) {
    best_device(matching_devices(devices, which, name))
  } else if (is_usable_device(which, devices, from)) {
    which
  } else {
    device_at(devices, which, name)
  }
}

#' Tell whether `which` is itself a live device that may be chosen
#' @param which,from Any R values: the user's arguments of these names, not yet checked.
#' @param devices List: the devices of `from`, which for `NULL` has no sub-devices.
#' @noRd
is_usable_device <- function(which, devices, from) {
  handle_kind(which) == "device" && is_live(which) && (is.null(from) || among(list(which), devices))
}

#' Give the device at a position, or raise an error if there is none
#' @param devices List: the devices to choose from.
#' @param which Any R value: the argument to check.
#' @param name String: the argument's name, for errors.
#' @noRd
device_at <- function(devices, which, name) {
  if (handle_kind(which) == "device") check_live(which, name)
  position <- as_counts(which, 1)
  if (length(position) != 1 || position > length(devices)) {
    expected <- paste0("a position from 1 to ", length(devices), ", a type or part of a name")
    fail_argument(name, expected, which)
  }
  devices[[position]]
}

#' List the devices of a type, or with some text in their or their platform's name
#' @param devices List: the devices to choose from.
#' @param text String: the argument, which is a type or part of a name.
#' @param name String: the argument's name, for errors.
#' @noRd
matching_devices <- function(devices, text, name) {
  table <- device_table(devices)
  contains <- function(names) grepl(tolower(valid_text(text)), tolower(names), fixed = TRUE)
  is_type <- normalise_type(text) %in% device_types
  # PoCL's platform does not go by the name that people know.
  platforms <- sub("^(Portable Computing Language)$", "\\1 PoCL", table$platform)
  found <- if (is_type) {
    select_types(devices, normalise_type(text))
  } else {
    devices[contains(table$name) | contains(platforms)]
  }
  if (length(found) == 0) {
    fail(
      "device", "`", name, "` is ", describe(text), ", but no device has that ",
      if (is_type) "type" else "in its or its platform's name", ". There are: ",
      toString(paste0("\"", table$name, "\" (", table$type, ", ", table$platform, ")")), "."
    )
  }
  found
}

# OpenCL counts a GPU's compute units, but not the lanes in each.
gpu_lanes <- c(NVIDIA = 128, Apple = 128, "Advanced Micro|AMD" = 64, Intel = 8)

#' Score a device, for choosing the default
#' @param device Device: the one to score.
#' @return Three numbers to rank it by: usable, discrete GPU, estimated FLOP/s.
#' @noRd
device_score <- function(device) {
  types <- cl_info(device, "type")
  gpu <- "gpu" %in% types && !"cpu" %in% types
  number <- function(name, otherwise) max(info_or(device, name, otherwise), 1)
  lanes <- if (gpu) {
    c(gpu_lanes[vapply(names(gpu_lanes), grepl, NA, info_or(device, "vendor", ""))], 16)[[1]]
  } else {
    number("native_vector_width_float", 4)
  }
  c(
    info_or(device, "available", TRUE) && info_or(device, "compiler_available", TRUE),
    gpu && !info_or(device, "host_unified_memory", FALSE),
    2e6 * lanes * number("max_compute_units", 1) * number("max_clock_frequency", 1000)
  )
}

#' Choose the device with the highest score
#' @param devices List: at least one device to choose from.
#' @noRd
best_device <- function(devices) {
  scores <- vapply(devices, function(one) unless_broken(device_score(one), numeric(3)), numeric(3))
  devices[[base::order(-scores[1, ], -scores[2, ], -scores[3, ])[[1]]]]
}

#' Say what to install on a machine where no device was found
#' @return A character vector of sentences.
#' @noRd
missing_device_advice <- function() {
  loader <- .Call(ffi_loader)
  install <- switch(Sys.info()[["sysname"]],
    Windows = "Install your graphics card's driver, or Intel's CPU runtime for OpenCL.",
    Darwin = "macOS brings its own driver, which a virtual machine may lack.",
    paste(
      "Install your graphics card's OpenCL driver, or PoCL to compute on the CPU",
      "(Debian, Ubuntu: apt install pocl-opencl-icd; Fedora: dnf install pocl)."
    )
  )
  if (!is.null(loader$problem)) {
    return(c(
      paste0("The OpenCL loader (", loader$path, ") cannot be opened: ", loader$problem, "."),
      "Install it (Debian, Ubuntu: ocl-icd-libopencl1), or set ROPENCL_LOADER to its path.", install
    ))
  }
  c(
    if (length(cl_platforms()) == 0) "The loader finds no driver that starts.",
    install,
    "PoCL shows no device if it cannot write its cache: set POCL_CACHE_DIR to a writable folder.",
    "Then restart R."
  )
}
