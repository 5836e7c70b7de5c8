#' Split a device into sub-devices
#'
#' A sub-device is some of a device's compute units, and goes wherever a device does. Mostly CPUs
#' have them: see `cl_info(device, "partition_properties")`. Splitting a device in the same way
#' again gives the same sub-devices.
#'
#' @param device A device, a `which` of [cl_device()], or `NULL` for the default device.
#' @param units A whole number: as many sub-devices as fit, each with that many compute units.
#' @param counts A numeric vector: a sub-device for each, with that many compute units.
#' @param affinity A string such as `"numa"` or `"l2_cache"`: a sub-device for each group of units
#'   that shares it. Give one of these three.
#' @return A list of devices, as from [cl_devices()].
#' @examplesIf cl_available() && "equally" %in% cl_info(cl_device(), "partition_properties")
#' cl_sub_devices(units = 1)
#' @export
cl_sub_devices <- function(device = NULL, units = NULL, counts = NULL, affinity = NULL) {
  given <- Filter(Negate(is.null), list(
    equally = units, by_counts = counts, by_affinity_domain = affinity
  ))
  if (length(given) != 1) fail("argument", "Give one of `units`, `counts` and `affinity`.")
  device <- as_device(device, "device")
  offered <- cl_info(device, "partition_properties")
  if (!names(given) %in% offered) {
    arguments <- c(equally = "units", by_counts = "counts", by_affinity_domain = "affinity")
    usable <- arguments[intersect(offered, names(arguments))]
    fail(
      "device", "This device cannot be split by `", arguments[[names(given)]], "`",
      if (length(usable)) paste(", only by", quoted(usable)) else ", or in any other way", "."
    )
  }
  scheme <- c(constants_of("partition")[[names(given)]], switch(names(given),
    equally = as_whole_number(units, "units", 1, cl_info(device, "max_compute_units")),
    by_counts = c(as_unit_counts(counts, device), 0),
    constants_of("affinity")[[
      as_choice(affinity, "affinity", cl_info(device, "partition_affinity_domain"))
    ]]
  ))
  split_once(device, as.double(scheme))
}

#' Check the compute units that each sub-device is to have
#' @param counts Any R value: the user's `counts`, not yet checked.
#' @param device Device: a live one, which is to be split.
#' @noRd
as_unit_counts <- function(counts, device) {
  numbers <- as_counts(counts, 1)
  units <- cl_info(device, "max_compute_units")
  max_count <- cl_info(device, "partition_max_sub_devices")
  if (!length(numbers) %in% seq_len(max_count) || sum(numbers) > units) {
    expected <- paste("1 to", max_count, "whole numbers from 1 that add up to at most", units)
    fail_argument("counts", expected, counts)
  }
  numbers
}

#' Split a device, or give the sub-devices of the same split before
#'
#' Devices are never released, so each split is made once.
#' @param device Device: a live one, which is to be split.
#' @param scheme Numeric vector: OpenCL's partition properties, without the final zero.
#' @noRd
split_once <- function(device, scheme) {
  key <- list(device, scheme)
  known <- Find(function(split) identical(split$key, key), session$splits)
  if (is.null(known)) {
    known <- list(key = key, devices = device_list(.Call(ffi_sub_devices, device, scheme)))
    session$splits <- c(session$splits, list(known))
  }
  known$devices
}
