# Text for messages, and text that is made valid UTF-8.

#' @param x Any R value.
#' @noRd
is_string <- function(x) {
  is.character(x) && length(x) == 1 && !is.na(x)
}

#' Text that is not valid in its stated encoding is most often Latin-1 from readLines()
#' @param text A character vector.
#' @noRd
as_utf8 <- function(text) {
  marked <- Encoding(text) == "latin1"
  text[marked] <- enc2utf8(text[marked])
  invalid <- !validUTF8(text)
  text[invalid] <- iconv(text[invalid], "latin1", "UTF-8")
  Encoding(text) <- "UTF-8"
  text
}

#' @param text A character vector that claims to be UTF-8, as from a driver.
#' @noRd
valid_text <- function(text) {
  iconv(enc2utf8(text), "UTF-8", "UTF-8", sub = "byte")
}

#' @param x A character vector.
#' @param mark A string to put around each.
#' @noRd
quoted <- function(x, mark = "`") {
  paste0(mark, x, mark, collapse = ", ")
}

#' @param bytes A numeric vector.
#' @noRd
format_bytes <- function(bytes) {
  power <- base::pmin(base::pmax(floor(log10(signif(bytes, 3)) / 3), 0), 4)
  text <- paste(signif(bytes / 1000^power, 3), c("bytes", "kB", "MB", "GB", "TB")[power + 1])
  base::ifelse(is.na(bytes), NA_character_, sub("^1 bytes", "1 byte", text))
}

#' @param extents A numeric vector.
#' @noRd
format_dim <- function(extents) {
  paste(format(extents, scientific = FALSE, trim = TRUE), collapse = " x ")
}
