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
  held_by(x)
  kind <- handle_kind(x)
  queries <- query_table()[[kind]]
  own <- own_info(x, kind)
  if (is.null(name)) {
    others <- queries[!names(queries) %in% names(own)]
    answers <- lapply(others, function(query) unless_broken(ask(query, x), list()))
    return(c(own, lapply(Filter(length, answers), `[[`, 1)))
  }
  name <- info_name(name, kind, queries, names(own))
  if (name %in% names(own)) {
    return(own[[name]])
  }
  answer <- ask(queries[[name]], x)
  if (length(answer) == 0) {
    fail("device", "The driver has no `", name, "` for this ", kind, ".")
  }
  answer[[1]]
}

#' @param name Any R value, given for `name`.
#' @param kind A string.
#' @param queries A named list of the kind's queries.
#' @param own A character vector of further names.
#' @noRd
info_name <- function(name, kind, queries, own) {
  if (!is_string(name)) fail_argument("name", "one string or NULL", name)
  known <- c(names(queries), own)
  constants <- vapply(queries, `[[`, "", "constant")
  key <- tolower(valid_text(name))
  found <- c(known, names(queries))[match(key, c(known, tolower(constants)))]
  if (is.na(found)) {
    nearest <- known[which.min(utils::adist(substr(key, 1, 80), known))]
    fail(
      "argument", "`name` is ", describe(name), ", which a ", kind, " does not have. Did you mean ",
      quoted(nearest, "\""), "? `names(cl_info(x))` lists all."
    )
  }
  found
}

#' What the package knows better than the driver, which sees pooled blocks and assembled source
#' @param x A live handle.
#' @param kind A string.
#' @noRd
own_info <- function(x, kind) {
  switch(kind,
    # PoCL names the parent in place of sub-devices.
    context = c(list(queue = held_by(x)[[2]]$queue), own_devices(x)),
    buffer = c(.Call(ffi_buffer_layout, x), if (handle_kind(held_by(x)[[1]]) == "buffer") {
      list(associated_memobject = held_by(x)[[1]])
    }),
    image = c(.Call(ffi_buffer_layout, x), held_by(x)[[2]]),
    event = own_event_info(x),
    program = c(own_program_info(x), own_devices(x)),
    list()
  )
}

#' @param x A live context or program.
#' @noRd
own_devices <- function(x) {
  devices <- held_by(ancestor(x, "context"))[[1]]
  list(devices = device_list(devices), num_devices = as.double(length(devices)))
}

#' @param event A live event.
#' @noRd
own_event_info <- function(event) {
  status <- .Call(ffi_event_status, event)
  own <- list(command_execution_status = enum_names(status[[1]], constants_of("status")))
  if (length(ask(query_table()$event$reference_count, event)) == 0) {
    # In a long run of launches, and only there, the driver's events are not kept.
    c(own, list(
      command_queue = ancestor(event, "queue"), command_type = "ndrange_kernel",
      context = ancestor(event, "context")
    ))
  } else {
    # The driver does not know of an inherited failure, and NVIDIA's has its own types for these.
    types <- list(clEnqueueMarkerWithWaitList = "marker", clEnqueueBarrierWithWaitList = "barrier")
    c(if (status <= 0) own, command_type = types[[names(status)]])
  }
}

#' @param program A live program.
#' @noRd
own_program_info <- function(program) {
  own <- list(source = held_by(program)[[2]]$source %||% "")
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

#' @param name A string: a file of inst/tables.
#' @noRd
read_table <- function(name) {
  utils::read.delim(system.file("tables", name, package = "ropencl", mustWork = TRUE))
}

#' @return For each kind of handle, a named list of queries.
#' @noRd
query_table <- function() {
  if (is.null(session$queries)) {
    rows <- read_table("queries.tsv")
    constants <- read_table("constants.tsv")
    sets <- split(structure(constants$value, names = constants$name), constants$set)
    spellings <- split(structure(constants$constant, names = constants$name), constants$set)
    complete <- function(set, ...) list(set = sets[[set]], spelling = spellings[[set]], ...)
    queries <- .mapply(complete, rows, NULL)
    session$constants <- sets
    session$queries <- split(structure(queries, names = rows$name), rows$kind)
  }
  session$queries
}

#' @param set A string: a set of inst/tables/constants.tsv.
#' @return A named integer vector.
#' @noRd
constants_of <- function(set) {
  query_table()
  session$constants[[set]]
}

#' @param packed A numeric vector of OpenCL's packed versions.
#' @noRd
format_version <- function(packed) {
  paste(packed %/% 2^22, packed %/% 2^12 %% 2^10, packed %% 2^12, sep = ".")
}

#' @param bytes A raw vector of `cl_name_version` structures.
#' @noRd
unpack_versions <- function(bytes) {
  records <- matrix(bytes, nrow = 68)
  packed <- readBin(as.vector(records[1:4, ]), "integer", ncol(records))
  names <- vapply(seq_along(packed), function(i) readBin(records[-(1:4), i], ""), "")
  structure(format_version(packed), names = names)
}

#' @param value A numeric vector.
#' @param set A named integer vector.
#' @noRd
enum_names <- function(value, set) {
  names <- names(set)[match(value, set)]
  # A failed command's status is its error code.
  base::ifelse(is.na(names), paste0(base::ifelse(value < 0, "error ", ""), value), names)
}

#' @param value A number.
#' @param set A named integer vector of single bits.
#' @noRd
bit_names <- function(value, set) {
  names <- names(set)[value %/% set %% 2 == 1]
  # Some drivers mark one device's type as also the default.
  if (length(names) > 1) setdiff(names, "default") else names
}

#' @param reading A string: how C reads the driver's bytes.
#' @param finish A function of that value, the query and the handle.
#' @noRd
info_format <- function(reading, finish = function(value, ...) value) {
  list(reading = reading, finish = finish)
}

owner_format <- info_format("owner", function(value, query, x) {
  if (value) ancestor(x, query$format)
})

info_formats <- list(
  text = info_format("text", function(value, query, x) {
    text <- valid_text(value)
    if (query$name == "build_log") locate_log(text, held_by(x)[[2]]$origins) else trimws(text)
  }),
  words = info_format("text", function(value, ...) {
    setdiff(strsplit(valid_text(value), "[ ;]+")[[1]], "")
  }),
  number = info_format("number"),
  flag = info_format("number", function(value, ...) value != 0),
  sizes = info_format("sizes"),
  version = info_format("number", function(value, ...) format_version(value)),
  versions = info_format("bytes", function(value, ...) unpack_versions(value)),
  bits = info_format("number", function(value, query, x) bit_names(value, query$set)),
  enum = info_format("signed", function(value, query, x) enum_names(value, query$set)),
  enums = info_format("sizes", function(value, query, x) {
    as.character(enum_names(value[value != 0], query$set))
  }),
  properties = info_format("sizes", function(value, query, x) {
    list(platform = ancestor(held_by(x)[[1]][[1]], "platform"))
  }),
  image_format = info_format("bytes", function(value, query, x) {
    structure(enum_names(readBin(value, "integer", 2), query$set), names = c("order", "type"))
  }),
  bytes = info_format("bytes"),
  binaries = info_format("binaries"),
  platform = info_format("platform"),
  device = info_format("devices", function(value, ...) if (length(value)) value[[1]]),
  devices = info_format("devices", function(value, ...) device_list(value)),
  context = owner_format,
  queue = owner_format,
  program = owner_format,
  buffer = owner_format
)

#' @param query A list: one row of the query table.
#' @param x A live handle.
#' @return A list of the answer, or an empty list if the driver lacks the query.
#' @noRd
ask <- function(query, x) {
  format <- info_formats[[query$format]]
  count <- switch(query$routine,
    build = ,
    work_group = length(held_by(ancestor(x, "context"))[[1]]),
    argument = cl_info(x, "num_args"),
    1
  )
  values <- lapply(seq_len(count), function(position) {
    .Call(ffi_query, x, query$routine, query$code, format$reading, position)
  })
  if (any(vapply(values, is.null, NA))) {
    return(list())
  }
  values <- lapply(values, format$finish, query, x)
  if (query$routine == "argument") {
    list(if (query$format == "bits") values else as.character(values))
  } else if (count > 1) {
    list(if (query$format == "sizes") values else unlist(values))
  } else {
    values
  }
}
