# Asks the driver's own preprocessor which includes it reaches, and what their macros give.
#
# For `#define H "a.h"` and `#include H`, the first attempt at the text has no file at that site.
# The probe is the attempt's directives, with a string literal at the site, and reports `1 "a.h"`.
# The second attempt has a.h there. Its probe reports what it assumed, so the text is final.

max_probe_rounds <- 32

#' Start what is known about the sites of a source
#' @return A list. `answers` is an environment that gives for a site's key its file's name, or `NA`
#'   if it is not reached. `likely` has the keys of other sites that the last probe reached, and
#'   `guesses` their names, by key and by the macros that are written. `is_wide` says whether
#'   guesses are spread over the ways into a cycle, or follow the first.
#' @noRd
no_answers <- function() {
  list(answers = new.env(), likely = character(), guesses = character(), is_wide = TRUE)
}

#' Make attempts at a text until the driver agrees with every site that it reaches
#' @param attempt Function: takes what is known, and gives an assembly from new_assembly().
#' @param run Function: takes a probe's lines, and gives its report, or `NULL` if it does not build.
#' @return The last assembly.
#' @noRd
resolve_sites <- function(attempt, run) {
  known <- no_answers()
  is_careful <- FALSE
  for (round in seq_len(max_probe_rounds)) {
    assembly <- attempt(known)
    written <- vapply(assembly$sites, `[[`, "", "written")
    if (all(is_header_name(written), !is.na(vapply(assembly$sites, `[[`, "", "used")))) {
      return(assembly)
    }
    report <- run(preprocessor_probe(assembly, is_careful))
    if (is.null(report) && is_careful) {
      # The source's own directives are wrong, and its build will say where.
      return(assembly)
    }
    is_careful <- is.null(report)
    if (!is.null(report)) known <- learn_from(report, assembly$sites, known)
    if (isTRUE(known$is_final)) {
      # Once more, to leave out the copies that are not reached.
      return(attempt(known))
    }
    if (is_careful) known$guesses <- character()
  }
  fail(
    "argument", "The includes are not worked out after ", max_probe_rounds, " trial builds. ",
    "Write more of their names out, and give headers include guards."
  )
}

#' Write the directives of an attempt, with a string literal for each site and each #error
#' @param assembly Environment: the attempt at the text, from new_assembly().
#' @param is_careful Flag: whether to skip each #if after a file that is left out, since it may need
#'   that file's macros to be valid.
#' @return A character vector of lines. The literals that the driver keeps are lines of a site's
#'   number and its name, or of 0 for an #error.
#' @noRd
preprocessor_probe <- function(assembly, is_careful) {
  pieces <- lapply(assembly$pieces, `[[`, "lines")
  directives <- find_directives(unlist(pieces))
  word <- directives$word
  text <- paste0("#", word, " ", directives$rest)
  text[word == "error"] <- "#define ROPENCL_STOPPED\n\"0 \\n\""
  if (is_careful) text[word == "if"] <- sub("#", "#ifdef ROPENCL_STOPPED\n#el", text[word == "if"])
  kept <- word %in% c(conditional_words, "define", "undef", "line", "error") |
    (word == "pragma" & grepl("^(push|pop)_macro", directives$rest))
  written <- vapply(assembly$sites, `[[`, "", "written")
  reports <- paste0(
    "\"", seq_along(written), " \" ",
    base::ifelse(is_header_name(written), "", paste0("ROPENCL_TEXT(", written, ")")), " \"\\n\""
  )
  ends <- c(0, cumsum(lengths(pieces)))[vapply(assembly$sites, `[[`, 0, "after") + 1]
  c(text[kept], reports)[base::order(c(directives$first[kept], ends + 0.5))]
}

#' Compare a probe's report with what its attempt assumed
#'
#' The report is sure up to the first site that differs, or the first #error. The rest is a guess.
#' @param report Character vector: the sites that the driver reached, from run_preprocessor_probe().
#' @param sites List: the attempt's sites, from add_site().
#' @param known List: what the attempt knew, as from no_answers().
#' @return A list like `known`, which also says whether the text `is_final`.
#' @noRd
learn_from <- function(report, sites, known) {
  column <- function(name) vapply(sites, `[[`, "", name)
  keys <- column("key")
  written <- column("written")
  at <- as.integer(sub(" .*", "", report))
  is_error <- at == 0
  at[is_error] <- NA
  names <- base::ifelse(is_header_name(written[at]), written[at], sub("^[0-9]+ ", "", report))
  used <- column("used")[at]
  end <- base::match(TRUE, is_error | is.na(used) | used != names)
  is_sure <- !is_error & (is.na(end) | seq_along(at) <= end)
  is_final <- is.na(end) || is_error[[end]]
  after <- vapply(sites, `[[`, 0, "after")
  is_passed <- is_final | after < after[at[end]]
  answers <- structure(rep(list(NA_character_), sum(is_passed)), names = keys[is_passed])
  answers[keys[at[is_sure]]] <- names[is_sure]
  is_hint <- !is_error & !is_header_name(written[at])
  guesses <- structure(rep(names[is_hint], 2), names = c(keys[at[is_hint]], written[at[is_hint]]))
  list(
    answers = list2env(answers, new.env()), guesses = c(rev(guesses), known$guesses),
    likely = keys[at[!is_sure & !is_error]], is_wide = !known$is_wide, is_final = is_final
  )
}
