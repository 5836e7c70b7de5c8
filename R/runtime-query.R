# Puts one query to the driver, and turns its answer into an R value.

#' Write OpenCL's packed versions as in `"3.0.0"`
#' @param packed Numeric vector: versions, with 10, 10 and 12 bits for their three parts.
#' @noRd
format_version <- function(packed) {
  paste(packed %/% 2^22, packed %/% 2^12 %% 2^10, packed %% 2^12, sep = ".")
}

#' Read a list of named versions as a named character vector
#' @param bytes Raw vector: the driver's `cl_name_version` structures.
#' @noRd
unpack_versions <- function(bytes) {
  records <- matrix(bytes, nrow = 68)
  packed <- readBin(as.vector(records[1:4, ]), "integer", ncol(records))
  names <- vapply(seq_along(packed), function(i) readBin(records[-(1:4), i], ""), "")
  structure(format_version(packed), names = names)
}

#' Describe how one format of answer is read
#' @param reading String: how C reads the driver's bytes.
#' @param finish Function: takes that value, the query and the handle, and gives the entry.
#' @noRd
info_format <- function(reading, finish = function(value, ...) value) {
  list(reading = reading, finish = finish)
}

# The driver tells only whether there is an owner, since its handle is an ancestor of `x`.
owner_format <- info_format("owner", function(value, query, x) {
  if (value) ancestor(x, query$format)
})

# The formats that a row of queries.tsv may name.
info_formats <- list(
  text = info_format("text", function(value, query, x) {
    text <- valid_text(value)
    if (query$name == "build_log") locate_log(text, program_spec(x)$origins) else trimws(text)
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
    list(platform = ancestor(first_device(x), "platform"))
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

#' Ask the driver one query, for each device or argument where it has several answers
#' @param query List: one row of the query table.
#' @param x Handle: a live one, to ask about.
#' @return A list of the answer, or an empty list if the driver lacks the query.
#' @noRd
ask <- function(query, x) {
  format <- info_formats[[query$format]]
  count <- switch(query$routine,
    build = ,
    work_group = length(context_devices(ancestor(x, "context"))),
    argument = required_answer(query_table()$kernel$num_args, x),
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

#' Ask the driver one query, and raise an error if it lacks that
#' @param query,x As for ask().
#' @noRd
required_answer <- function(query, x) {
  answer <- ask(query, x)
  if (length(answer) == 0) {
    fail("device", "The driver has no `", query$name, "` for this ", query$kind, ".")
  }
  answer[[1]]
}
