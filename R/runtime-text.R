# Text for messages, and text that is made valid UTF-8.

#' Tell whether a value is one string that is not NA
#' @param x Any R value: the one to test.
#' @noRd
is_string <- function(x) {
  is.character(x) && length(x) == 1 && !is.na(x)
}

#' Convert text to UTF-8, and mark it so
#'
#' Text that is not valid in its stated encoding is most often Latin-1 from readLines().
#' @param text Character vector: a user's text, in any encoding.
#' @noRd
as_utf8 <- function(text) {
  marked <- Encoding(text) == "latin1"
  text[marked] <- enc2utf8(text[marked])
  invalid <- !validUTF8(text)
  text[invalid] <- iconv(text[invalid], "latin1", "UTF-8")
  Encoding(text) <- "UTF-8"
  text
}

#' Make text valid UTF-8, by writing each invalid byte in hex
#' @param text Character vector: text that claims to be UTF-8, as from a driver.
#' @noRd
valid_text <- function(text) {
  iconv(enc2utf8(text), "UTF-8", "UTF-8", sub = "byte")
}

#' Quote strings, and join them with commas
#' @param x Character vector: the strings.
#' @param mark String: what to put around each.
#' @noRd
quoted <- function(x, mark = "`") {
  paste0(mark, x, mark, collapse = ", ")
}

#' Show code in a message, on one line and cut short
#' @param code A call, a name or a constant.
#' @noRd
shown_code <- function(code) {
  text <- valid_text(paste(trimws(deparse(code, nlines = 3)), collapse = " "))
  quoted(if (nchar(text) > 70) paste0(substr(text, 1, 67), "...") else text)
}

#' Write sizes with three digits and a unit, as in `"1.5 MB"`
#' @param bytes Numeric vector: sizes in bytes, or `NA`.
#' @noRd
format_bytes <- function(bytes) {
  power <- base::pmin(base::pmax(floor(log10(signif(bytes, 3)) / 3), 0), 4)
  text <- paste(signif(bytes / 1000^power, 3), c("bytes", "kB", "MB", "GB", "TB")[power + 1])
  base::ifelse(is.na(bytes), NA_character_, sub("^1 bytes", "1 byte", text))
}

#' Write dimensions as in `"3 x 4"`
#' @param extents Numeric vector: the length of each dimension.
#' @noRd
format_dim <- function(extents) {
  paste(format(extents, scientific = FALSE, trim = TRUE), collapse = " x ")
}
