# Downloads that nobody asked for, and `options(ropencl.download)`.

# To call one of these is to ask for the values, however it then reads them.
asking_functions <- c(
  "print", "cat", "format", "show", "str", "toString", "dput", "dump", "save", "save.image",
  "saveRDS", "serialize", "write", "writeBin", "write.table", "write.csv", "write.csv2",
  "cl_collect", "as.vector", "as.double", "as.integer", "as.logical", "as.character", "as.matrix"
)

#' Apply `options(ropencl.download)` to a download that R code is about to cause
#' @param download A list of the array's `length` and `bytes`, and whether it `is_reported`, being
#'   large. C code calls this.
#' @return A list of the download's `kind` and `name`, for cl_trace().
#' @noRd
announce_download <- function(download) {
  frame <- user_frame()
  name <- if (frame > 0) name_of_frame(frame) else "top level"
  reader <- if (sys.nframe() > 1) name_of_frame(sys.nframe() - 1)
  if (name %in% asking_functions || identical(reader, "serialize")) {
    return(list(kind = "download", name = name))
  }
  is_users <- !nzchar(package_of_frame(frame))
  if (download$is_reported) report_download(name, frame > 0, is_users, download)
  list(kind = "fallback", name = name)
}

#' Tell the user of a large download, or forbid it
#' @param name String: the function that reads the array.
#' @param is_function A flag: `FALSE` if the code is in none.
#' @param is_users A flag: whether it is the user's own, so that one of R's primitives is reading.
#' @param download A list, as for announce_download().
#' @noRd
report_download <- function(name, is_function, is_users, download) {
  policy <- as_choice(
    getOption("ropencl.download", "message"), "options(ropencl.download)",
    c("message", "allow", "error")
  )
  size <- format(structure(download$bytes, class = "object_size"), "auto", "SI")
  shown <- quoted(paste0(name, if (make.names(name) == name) "()"))
  what <- paste0(
    "Code ", if (is_function) paste("in", shown) else "at the top level",
    " has no device form, and needs an array of ", format_dim(download$length), " values (", size,
    ") on the host.",
    if (is_users) " `c()`, `max()` and their kin run on the device only if the array comes first."
  )
  if (policy == "error") {
    fail("unsupported", what, " `options(ropencl.download)` forbids that. Use `cl_collect()`.")
  }
  if (policy == "message" && !name %in% session$reported_readers) {
    session$reported_readers <- c(session$reported_readers, name)
    text <- paste(what, "`options(ropencl.download = \"allow\")` silences this.\n")
    message(structure(
      list(message = text, call = NULL),
      class = c("ropencl_download_message", "message", "condition")
    ))
  }
}

#' Give an array's values to a conversion, as a fallback if one of R's own functions called that
#' @param x An array: what is converted.
#' @param generic A function: the conversion.
#' @param caller The environment of its call.
#' @noRd
values_to_convert <- function(x, generic, caller) {
  is_r <- environmentName(topenv(caller)) %in% c("base", "stats", "utils", "graphics", "grDevices")
  # lapply() and its kin convert because the user said so.
  if (is_r && !identical(caller[["FUN"]], generic)) fallback_values(x) else cl_collect(x)
}

#' Give an array's values to work on the host that nobody asked for
#' @param x An array: what is downloaded.
#' @noRd
fallback_values <- function(x) {
  .Call(ffi_array_fetch, x)
  cl_collect(x)
}
