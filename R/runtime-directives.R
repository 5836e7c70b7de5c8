# Finds a file's preprocessor directives, as far as resolving #include needs them.

comment_or_literal <- paste(
  "(?s)/\\*.*?(?:\\*/|\\z)", "//(?:\\\\\n|[^\n])*+",
  "\"(?:\\\\.|[^\"\n\\\\])*+\"", "'(?:\\\\.|[^'\n\\\\])*+'",
  sep = "|"
)

#' @param lines A character vector.
#' @return The lines, with spaces in place of comments.
#' @noRd
blank_comments <- function(lines) {
  text <- paste0(lines, "\n", collapse = "")
  found <- gregexpr(comment_or_literal, text, perl = TRUE, useBytes = TRUE)[[1]]
  bytes <- charToRaw(text)
  is_comment <- found > 0 & bytes[abs(found)] == charToRaw("/")
  inside <- sequence(attr(found, "match.length")[is_comment], found[is_comment])
  bytes[inside[bytes[inside] != charToRaw("\n")]] <- charToRaw(" ")
  split_lines(rawToChar(bytes))
}

#' @param lines A character vector: one file.
#' @return A list: the `line`, `code`, `word` and `rest` of each directive that matters here, and
#'   whether the first and last of them are a guard around the whole file.
#' @noRd
find_directives <- function(lines) {
  pattern <- "^\\s*#\\s*(include|ifndef|ifdef|if|elif|else|endif|define|pragma)\\b\\s*(.*?)\\s*$"
  code <- blank_comments(lines)
  continued <- c(FALSE, endsWith(code, "\\"))[seq_along(code)]
  line <- which(grepl(pattern, code, perl = TRUE) & !continued)
  word <- sub(pattern, "\\1", code[line], perl = TRUE)
  rest <- sub(pattern, "\\2", code[line], perl = TRUE)
  depth <- cumsum(startsWith(word, "if") - (word == "endif"))
  guarded <- identical(word[1:2], c("ifndef", "define")) &&
    rest[[1]] == sub("\\s.*", "", rest[[2]]) &&
    identical(line[c(1, match(0, depth))], range(grep("\\S", code))) &&
    !any(word %in% c("elif", "else") & depth == 1)
  list(line = line, code = code[line], word = word, rest = rest, guarded = guarded)
}

#' @param lines A character vector.
#' @return As many lines, with each continued #include, #if or #elif joined on its first.
#' @noRd
splice_directives <- function(lines) {
  for (line in grep("^\\s*#\\s*(include|if|elif).*\\\\$", lines, perl = TRUE)) {
    following <- line + 1
    while (endsWith(lines[[line]], "\\") && following <= length(lines)) {
      lines[[line]] <- paste0(sub("\\\\$", "", lines[[line]]), lines[[following]])
      lines[[following]] <- ""
      following <- following + 1
    }
  }
  lines
}

#' @param line A string that holds an #include.
#' @param code The same line with its comments blanked.
#' @return Two strings: the comments before and after it, which may run into other lines.
#' @noRd
around_include <- function(line, code) {
  written <- "#\\s*include\\s*(\"[^\"]*\"|<[^>]*>|\\w*)"
  found <- regexpr(written, code, perl = TRUE, useBytes = TRUE)
  bytes <- charToRaw(line)
  last <- found + attr(found, "match.length") - 1
  as_utf8(c(rawToChar(bytes[seq_len(found - 1)]), rawToChar(bytes[-seq_len(last)])))
}

#' @param line A string.
#' @return A flag: whether the next line is part of this one, or of a comment that it opens.
#' @noRd
runs_on <- function(line) {
  grepl("(\\\\|\\?\\?/)\\s*$", line) || blank_comments(c(line, "x"))[[2]] != "x"
}
