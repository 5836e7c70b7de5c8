# Drivers link a call to a function of another signature, or a variable that nothing defines, and
# then crash or read garbage. This finds the cases that the text of the objects makes certain.

#' Reduce declared types to a form in which they can be compared
#' @param text Character vector: types, each with or without a name after it.
#' @return Each as its element type and stars, or `NA` where that needs the compiler.
#' @noRd
plain_types <- function(text) {
  text <- gsub("\\bunsigned\\s+(char|short|int|long)\\b", "u\\1", text, perl = TRUE)
  pattern <- paste0("\\b(", paste(c(element_types(), "void"), collapse = "|"), ")\\b")
  found <- regmatches(text, gregexpr(pattern, text, perl = TRUE))
  types <- vapply(found, function(words) if (length(words) == 1) words else NA_character_, "")
  base::ifelse(is.na(types), NA, paste0(types, base::ifelse(grepl("[*[]", text), "*", "")))
}

#' Find the functions and variables that an object declares, defines and uses
#' @param unit List: the spec of an object.
#' @return A list of its `functions`, `externs`, its `code`, the functions that it is sure to have
#'   as `exports`, and the words that it is sure to have `used` inside a function.
#' @noRd
symbols_of <- function(unit) {
  lines <- blank_comments(unit$lines)
  directives <- find_directives(unit$lines)
  steps <- integer(length(lines))
  steps[directives$first] <- startsWith(directives$word, "if") - (directives$word == "endif")
  is_code <- !grepl("^\\s*#", lines)
  outline <- gsub(braces, "{}", paste(lines[is_code], collapse = "\n"), perl = TRUE)
  pattern <- "([\\w\\s*]+?)\\b(\\w+)\\s*\\(([^()]*)\\)\\s*([;{])"
  functions <- lapply(matches_of(paste0("(?<=^|[;}])", pattern), outline), function(text) {
    parts <- groups_of(pattern, text)
    parameters <- setdiff(list(trimws(strsplit(parts[[3]], ",")[[1]])), list("void", ""))
    list(
      name = parts[[2]], defined = parts[[4]] == "{", local = grepl("\\bstatic\\b", parts[[1]]),
      types = plain_types(c(parts[[1]], unlist(parameters))),
      text = gsub("\\s+", " ", trimws(sub("\\s*[;{]$", "", text)))
    )
  })
  certain <- paste(lines[is_code & cumsum(steps) == 0], collapse = "\n")
  list(
    functions = Filter(function(one) !one$local, functions),
    externs = matches_of("\\bextern\\b[^;=(]*?\\K\\w+(?=\\s*(\\[[^]]*\\]\\s*)*;)", outline),
    code = paste(lines, collapse = "\n"),
    exports = matches_of(
      paste0(
        "(?:^|(?<=[;}]))(?:(?!static|inline|overloadable)[^;{}])*?",
        "\\b\\K\\w+(?=\\s*\\([^()]*\\)\\s*\\{)"
      ),
      gsub(braces, "{}", certain, perl = TRUE)
    ),
    used = matches_of("\\w+", paste(matches_of(braces, certain), collapse = " "))
  )
}

#' Raise an error if a function's declaration is sure to differ from its definition
#' @param declared List: a function that is declared and used.
#' @param definitions List: the functions that any of the objects defines.
#' @param retyped Flag: whether macros may have changed what the plain types mean.
#' @noRd
check_prototype <- function(declared, definitions, retyped) {
  definitions <- Filter(function(one) one$name == declared$name, definitions)
  differs <- function(one) {
    length(one$types) != length(declared$types) || isTRUE(any(one$types != declared$types))
  }
  if (!retyped && length(definitions) && all(vapply(definitions, differs, NA))) {
    fail(
      "build", "The programs do not link: one declares `", declared$text, "`, and one defines `",
      definitions[[1]]$text, "`.",
      fields = list(log = "")
    )
  }
}

#' Raise an error if objects are sure not to link into a program that works
#' @param units List: the specs of the objects.
#' @noRd
check_symbols <- function(units) {
  symbols <- lapply(units, symbols_of)
  code <- vapply(symbols, `[[`, "", "code")
  exports <- unlist(lapply(symbols, function(own) unique(own$exports)))
  # A macro may stand for `static`, or for the whole heading.
  twice <- exports[duplicated(exports) & !any(grepl("#\\s*define", code))]
  if (length(twice)) {
    fail(
      "build", "The programs do not link: two define `", twice[[1]], "`.", fields = list(log = "")
    )
  }
  functions <- unlist(lapply(symbols, `[[`, "functions"), recursive = FALSE)
  definitions <- Filter(function(one) one$defined, functions)
  macro <- paste0("#\\s*define\\s+(", paste(element_types(), collapse = "|"), ")\\b")
  for (own in symbols) {
    names <- vapply(own$functions, `[[`, "", "name")
    called <- own$functions[names %in% own$used & !names %in% names[duplicated(names)]]
    called <- Filter(function(one) !one$defined, called)
    lapply(called, check_prototype, definitions, any(grepl(macro, code)))
    needed <- c(vapply(called, `[[`, "", "name"), intersect(own$externs, own$used))
    for (name in needed[!grepl("^(__|printf$)", needed)]) check_defined(name, code)
  }
}

#' Raise an error if it is sure that no object defines a name
#' @param name String: a function or variable that is declared and used.
#' @param code Character vector: the source of each object.
#' @noRd
check_defined <- function(name, code) {
  # What is left outside bodies and declarations may define the name, if only through a macro.
  declarations <- paste0(braces, "|\\bextern\\b[^;={]*;|\\w[\\s*]+", name, "\\s*\\([^()]*\\)\\s*;")
  rest <- gsub(declarations, " ", code, perl = TRUE)
  if (!any(grepl(paste0("##|\\b", name, "\\b"), rest, perl = TRUE))) {
    fail("build", "The programs do not link: none defines `", name, "`.", fields = list(log = ""))
  }
}
