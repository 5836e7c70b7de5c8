# Finds the comments and the preprocessor directives in lines of source.

conditional_words <- c("if", "ifdef", "ifndef", "elif", "elifdef", "elifndef", "else", "endif")

#' Put spaces in place of comments, and find the lines that run into the next
#' @param lines Character vector: source, with one line in each string.
#' @return A list of the `code` of each line, and whether each `runs_on` through a comment or a
#'   final backslash.
#' @noRd
scan_lines <- function(lines) {
  text <- paste0(lines, "\n", collapse = "")
  found <- gregexpr(comment_or_literal, text, perl = TRUE, useBytes = TRUE)[[1]]
  bytes <- charToRaw(text)
  is_comment <- found > 0 & bytes[abs(found)] == charToRaw("/")
  inside <- sequence(attr(found, "match.length")[is_comment], found[is_comment])
  is_end <- bytes[inside] == charToRaw("\n")
  bytes[inside[!is_end]] <- charToRaw(" ")
  ends <- cumsum(nchar(lines, "bytes") + 1)
  list(
    code = split_lines(rawToChar(bytes)),
    runs_on = ends %in% inside[is_end] | grepl("\\\\[ \t]*$", lines, perl = TRUE, useBytes = TRUE)
  )
}

#' Put spaces in place of comments
#' @param lines Character vector: source, with one line in each string.
#' @noRd
blank_comments <- function(lines) {
  scan_lines(lines)$code
}

#' Tell whether the next line would be part of this one, or of a comment that it opens
#' @param line String: one line of source.
#' @noRd
runs_on <- function(line) {
  grepl("(\\\\|\\?\\?/)\\s*$", line) || scan_lines(line)$runs_on
}

#' Find the directives, each with the lines that backslashes and comments join to it
#' @param lines Character vector: source, with one line in each string.
#' @return A list that gives for each directive its `first` and `last` line, its `word`, the `rest`
#'   without comments, and its `depth`: how many conditionals are open after it. `code` has every
#'   line without its comments and directives.
#' @noRd
find_directives <- function(lines) {
  scanned <- scan_lines(lines)
  code <- scanned$code
  last <- which(!scanned$runs_on | seq_along(lines) == length(lines))
  first <- c(0L, last)[seq_along(last)] + 1L
  marked <- unique(findInterval(grep("#", code, fixed = TRUE), first))
  first <- first[marked]
  last <- last[marked]
  text <- code[first]
  for (i in which(last > first)) {
    text[[i]] <- paste(sub("\\\\[ \t]*$", "", code[first[[i]]:last[[i]]]), collapse = "")
  }
  kept <- grepl("^\\s*#", text, perl = TRUE)
  text <- sub("^\\s*#\\s*", "", text[kept], perl = TRUE)
  word <- sub("\\W.*", "", text, perl = TRUE)
  code[sequence(last[kept] - first[kept] + 1L, first[kept])] <- ""
  list(
    first = first[kept], last = last[kept], word = word,
    rest = trimws(substring(text, nchar(word) + 1, nchar(text)), whitespace = "\\s"),
    depth = cumsum((word %in% c("if", "ifdef", "ifndef")) - (word == "endif")), code = code
  )
}

#' Name the macro of each #define and #undef
#' @param directives List: the source's directives, from find_directives().
#' @return A character vector, with `NA` for any other directive.
#' @noRd
macro_names <- function(directives) {
  names <- sub("\\W.*", "", directives$rest, perl = TRUE)
  replace(names, !directives$word %in% c("define", "undef"), NA)
}

#' Find the include guard that encloses a whole file
#' @param directives List: the source's directives, from find_directives().
#' @return A string: the guard's macro, which the file defines before it includes anything. `NA` if
#'   there is none.
#' @noRd
include_guard <- function(directives) {
  word <- directives$word
  depth <- directives$depth
  opening <- groups_of(
    "^(?|ifndef (\\w+)|if !\\s*defined\\s+(\\w+)|if !\\s*defined\\s*\\(\\s*(\\w+)\\s*\\))$",
    paste(word[1], directives$rest[1])
  )
  if (is.null(opening) || !identical(base::match(0, depth), length(word))) {
    return(NA_character_)
  }
  written <- grep("\\S", directives$code, perl = TRUE)
  is_early <- depth == 1 & cumsum(word == "include") == 0
  encloses <- all(written > directives$last[[1]] & written < directives$first[[length(word)]]) &&
    !any(startsWith(word, "el") & depth == 1) &&
    opening %in% macro_names(directives)[word == "define" & is_early]
  if (encloses) opening else NA_character_
}

#' Put one line in place of a directive, and keep the count of lines
#' @param lines Character vector: source, with one line in each string.
#' @param directives List: the source's directives, from find_directives().
#' @param i Number: the position among them of the one to replace.
#' @param text String: the new line.
#' @noRd
replace_directive <- function(lines, directives, i, text) {
  at <- directives$first[[i]]:directives$last[[i]]
  replace(lines, at, c(text, character(length(at) - 1)))
}

#' Give a unit's text without its comments
#' @param unit List: the spec of a program or an object that has source.
#' @return One string.
#' @noRd
code_of <- function(unit) {
  paste(blank_comments(unit$lines), collapse = "\n")
}
