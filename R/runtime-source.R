# Kernel source, from strings and files, as lines of UTF-8.

max_source_bytes <- 64 * 2^20

#' Raise an error if source is too large
#' @param bytes Number: its size.
#' @param what String: what errors call the source.
#' @noRd
check_source_size <- function(bytes, what) {
  if (bytes > max_source_bytes) {
    fail(
      "argument", what, " is too large: source may take 64 MB at most. Pass data to a kernel ",
      "as an argument, not as code."
    )
  }
}

#' Cut source into lines, whatever its line endings are
#' @param text String: source in UTF-8.
#' @noRd
split_lines <- function(text) {
  # A byte-order mark fails after a prelude, and DOS editors end a file with Ctrl-Z.
  text <- gsub("(?m)^\\xef\\xbb\\xbf|\\x1a\\s*\\z", "", text, perl = TRUE, useBytes = TRUE)
  text <- gsub("\r\n?", "\n", text, perl = TRUE, useBytes = TRUE)
  lines <- strsplit(text, "\n", fixed = TRUE, useBytes = TRUE)[[1]]
  Encoding(lines) <- "UTF-8"
  lines
}

#' Check the source that a user gave as strings, and join it into one in UTF-8
#' @param source Any R value: the user's `source`, not yet checked.
#' @noRd
source_from_text <- function(source) {
  if (is.character(source)) {
    check_source_size(sum(as.double(nchar(source, "bytes", keepNA = FALSE)) + 1) - 1, "`source`")
  }
  paste(as_strings(source, "source"), collapse = "\n")
}

#' Name the encoding of a source file
#'
#' UTF-16 shows itself by its byte-order mark, or by the zero bytes of its ASCII characters. Other
#' text is Latin-1 unless it is valid UTF-8. A file with other zeros is no text, and is left as it
#' is for the caller to refuse.
#' @param bytes Raw vector: the file's contents.
#' @noRd
source_encoding <- function(bytes) {
  start <- as.integer(bytes[seq_len(min(length(bytes), 256))])
  zeros <- which(start == 0)
  if (identical(start[1:2], c(0xFFL, 0xFEL))) {
    "UTF-16LE"
  } else if (identical(start[1:2], c(0xFEL, 0xFFL))) {
    "UTF-16BE"
  } else if (length(zeros) > length(start) / 4) {
    if (mean(zeros %% 2) < 0.5) "UTF-16LE" else "UTF-16BE"
  } else if (has_zero_byte(bytes) || validUTF8(rawToChar(bytes))) {
    "UTF-8"
  } else {
    "latin1"
  }
}

#' Tell whether bytes hold a zero, which no string can
#' @param bytes Raw vector: a file's contents.
#' @noRd
has_zero_byte <- function(bytes) {
  length(grepRaw(as.raw(0), bytes, fixed = TRUE)) > 0
}

#' Read a source file as one string in UTF-8
#' @param path String: the absolute path of a file, which file() takes for no URL or device name.
#' @param what String: what errors call the file.
#' @noRd
source_from_file <- function(path, what) {
  check_source_size(file.size(path), what)
  bytes <- read_bytes(path, what)
  if (length(bytes) == 0) {
    return("")
  }
  decoded <- iconv(list(bytes), source_encoding(bytes), "UTF-8", sub = "?", toRaw = TRUE)[[1]]
  if (has_zero_byte(decoded)) {
    fail("argument", what, " is not a text file in UTF-8, Latin-1 or UTF-16.")
  }
  `Encoding<-`(rawToChar(decoded), "UTF-8")
}
