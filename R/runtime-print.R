# Prints handles, and lists of platforms and devices.

#' Name the devices of a context or a program, in one string
#' @param x Context or program: a live one, to ask.
#' @noRd
device_names <- function(x) {
  toString(info_column(cl_info(x, "devices"), "name", NA_character_))
}

# One line for each kind of live handle.
handle_summaries <- list(
  platform = function(x) paste0(cl_info(x, "name"), ", ", substr(cl_info(x, "version"), 1, 10)),
  device = function(x) {
    row <- device_table(list(x))
    paste0(
      row$name, " (", row$type, ", ", format_bytes(row$memory), ", ",
      if (!isTRUE(row$fp64)) "no ", "fp64) on ", row$platform
    )
  },
  context = function(x) {
    paste0("on ", device_names(x), "; ", format_bytes(cl_memory(x)$in_use), " in use")
  },
  queue = function(x) {
    properties <- cl_info(x, "properties")
    paste0(
      if ("out_of_order_exec_mode_enable" %in% properties) "out-of-order" else "in-order",
      if ("profiling_enable" %in% properties) ", profiling,",
      " on ", cl_info(cl_info(x, "device"), "name")
    )
  },
  buffer = function(x) {
    layout <- buffer_layout(x)
    paste0(
      layout$element_type, "[", format(layout$length, scientific = FALSE), "], ",
      format_bytes(layout$size), ", ", layout$access, ", on ",
      device_names(ancestor(x, "context"))
    )
  },
  image = function(x) {
    info <- own_info(x, "image")
    paste0(
      info$element_type, "[", format_dim(info$dim), "], ", cl_info(x, "type"), ", ",
      paste(cl_info(x, "format"), collapse = " "), ", ", info$access, ", on ",
      device_names(ancestor(x, "context"))
    )
  },
  sampler = function(x) {
    paste0(
      if (cl_info(x, "normalized_coords")) "normalized" else "pixel", " coordinates, ",
      cl_info(x, "addressing_mode"), ", ", cl_info(x, "filter_mode")
    )
  },
  program = function(x) {
    kernels <- cl_info(x, "kernel_names")
    none <- if (is_executable(x)) "no kernels" else if (is_built(x)) "not linked" else "not built"
    paste0(if (length(kernels)) quoted(kernels) else none, ", on ", device_names(x))
  },
  kernel = function(x) {
    signature <- kernel_signature(x)
    parameters <- sub("* ", "*", paste(signature$declared, signature$name), fixed = TRUE)
    paste0(cl_info(x, "function_name"), "(", toString(parameters), ")")
  },
  event = function(x) {
    results <- names(x)
    paste0(
      cl_info(x, "command_execution_status"),
      if (length(results)) paste0("; results: ", toString(paste0("$", results)))
    )
  }
)

# One line for each state of a handle that cannot be used.
dead_handle_labels <- c(
  released = "released",
  lost = "gone: the driver lost its context",
  saved = "restored, and built again at first use",
  restored = "unusable: restored from disk or another process",
  forked = "unusable in a forked process"
)

#' @export
format.cl_handle <- function(x, ...) {
  kind <- handle_kind(x)
  state <- .Call(ffi_handle_state, x)
  if (!nzchar(kind)) {
    return("<not an OpenCL handle>")
  }
  summary <- if (state == "live") {
    tryCatch(handle_summaries[[kind]](x), ropencl_error = conditionMessage)
  } else {
    dead_handle_labels[[state]]
  }
  paste0("<cl_", kind, "> ", summary)
}

#' @export
print.cl_handle <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}

#' @importFrom utils str
#' @export
str.cl_handle <- function(object, ...) {
  writeLines(paste0(" ", format(object)))
}

#' Print a list of handles as a table, or say that there are none
#' @param x List: the handles, which are given back invisibly.
#' @param table Data frame: what to show, with a row for each.
#' @param noun String: what they are, in the plural.
#' @noRd
print_listing <- function(x, table, noun) {
  if (length(x) == 0) {
    writeLines(paste0("No OpenCL ", noun, ". `cl_sitrep()` shows what this machine has."))
  } else {
    print(table, right = FALSE)
  }
  invisible(x)
}

#' @export
print.cl_platform_list <- function(x, ...) {
  table <- as.data.frame(x)
  table$version <- substr(table$version, 1, 10)
  print_listing(x, table, "platforms")
}

#' @export
print.cl_device_list <- function(x, ...) {
  table <- as.data.frame(x)[c("name", "type", "platform", "compute_units", "memory", "fp64")]
  table$memory <- format_bytes(table$memory)
  names(table)[[4]] <- "units"
  print_listing(x, table, "devices")
}
