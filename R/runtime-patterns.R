# Regular expressions for OpenCL C, and the functions that apply them.

# A literal that is not closed ends with its line, as an apostrophe does in a skipped branch.
comment_or_literal <- paste(
  "(?s)/\\*.*?(?:\\*/|\\z)", "//(?:\\\\[ \t]*\n|[^\n])*+",
  "\"(?:\\\\.|[^\"\n\\\\])*+\"?", "'(?:\\\\.|[^'\n\\\\])*+'?",
  sep = "|"
)

braces <- "(?<body>\\{(?:[^{}]++|(?&body))*+\\})"
attribute_pattern <- "__attribute(?:__)?\\s*(?<round>\\((?:[^()]++|(?&round))*+\\))"
qualifier_pattern <- "\\b(?:const|volatile|restrict|(?:__)?(?:global|local|constant|private))\\b"

#' Give the groups of a pattern's first match
#' @param pattern String: a Perl regular expression.
#' @param text String: the text to search.
#' @return A character vector, or `NULL` if there is no match.
#' @noRd
groups_of <- function(pattern, text) {
  found <- regmatches(text, regexec(pattern, text, perl = TRUE))[[1]]
  if (length(found)) unname(found[-1])
}

#' Give every match of a pattern
#' @param pattern,text As for groups_of().
#' @noRd
matches_of <- function(pattern, text) {
  regmatches(text, gregexpr(pattern, text, perl = TRUE))[[1]]
}
