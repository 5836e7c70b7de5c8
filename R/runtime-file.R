# Paths and whole files. Paths are made absolute, so that file() takes none for a URL or a device.

#' Read the file that an argument names, or take the argument as its bytes
#' @param x Any R value: the argument, which must be a path or a raw vector.
#' @param name String: the argument's name, for errors.
#' @noRd
file_bytes <- function(x, name) {
  if (is.raw(x)) {
    return(as.vector(unclass(x)))
  }
  if (!is_string(x) || !is_file(native_path(as_utf8(x)))) {
    fail_argument(name, "the path of an existing file, or a raw vector", x)
  }
  read_bytes(normalizePath(native_path(as_utf8(x)), "/"), paste0("`", name, "`"))
}

#' Read all of a file
#' @param path String: the absolute path of a file.
#' @param what String: what errors call the file.
#' @noRd
read_bytes <- function(path, what) {
  size <- file.size(path)
  if (size > 2^31) fail("argument", what, " is too large: it takes ", format_bytes(size), ".")
  if (file.access(path, 4) != 0) fail("argument", what, " cannot be read: permission is denied.")
  # Pipes and devices have no size, and opening one could block.
  if (size == 0) {
    return(raw())
  }
  connection <- file(path, "rb", raw = TRUE)
  on.exit(close(connection))
  readBin(connection, "raw", size)
}

#' Write a file under another name and then rename it, so that it is never half written
#' @param path String: where the file is to be. It is also the result.
#' @param bytes Raw vector: its contents.
#' @noRd
replace_file <- function(path, bytes) {
  refuse <- function(condition) {
    fail("argument", "Cannot write ", describe(path), ": ", conditionMessage(condition))
  }
  draft <- NULL
  on.exit(unlink(draft, expand = FALSE))
  tryCatch(error = refuse, warning = refuse, {
    target <- native_path(as_utf8(path))
    folder <- normalizePath(dirname(target), "/", mustWork = TRUE)
    target <- normalizePath(file.path(folder, basename(target)), "/", mustWork = FALSE)
    draft <- tempfile("ropencl", dirname(target))
    writeBin(bytes, draft)
    if (file.size(draft) != length(bytes)) stop("the disk is full.")
    file.rename(draft, target)
  })
  path
}

#' Tell whether a path exists and is no folder
#' @param path String: the path, from native_path().
#' @noRd
is_file <- function(path) {
  suppressWarnings(isFALSE(file.info(path, extra_cols = FALSE)$isdir))
}

#' Make paths usable in the current locale
#'
#' In the C locale R cannot translate a path, but its UTF-8 bytes are the name on disk.
#' @param path Character vector: paths, which may be marked as UTF-8.
#' @noRd
native_path <- function(path) {
  untranslatable <- Encoding(path) == "UTF-8" & is.na(iconv(path, "UTF-8", ""))
  if (any(untranslatable)) Encoding(path[untranslatable]) <- "unknown"
  path
}
