# Drivers disagree on how to quote -I, and some crash on a space in it. So included files are copied
# in here, and the driver gets one text. All other directives are left to the driver, which means
# that a file may be copied into a branch that is never compiled: a problem with it becomes an
# #error.

#' Describe source that is to be assembled
#' @param lines Character vector: the source, with one line in each string.
#' @param label String: what messages call the file.
#' @param path String: the file's absolute path, or `NA` for source that is no file.
#' @noRd
source_unit <- function(lines, label, path) {
  list(lines = lines, label = as_label(label), path = path)
}

#' Follow a conditional directive
#' @param branches String: the branches of #if that a line is inside, such as `"/3/7/"`.
#' @param word String: the directive.
#' @param id Number: a name for the new branch, which no other has.
#' @noRd
follow_branch <- function(branches, word, id) {
  if (!startsWith(word, "if")) branches <- sub("[0-9]+/$", "", branches)
  if (word == "endif") branches else paste0(branches, id, "/")
}

#' Add a file to the text, with the files that it includes
#' @param assembly Environment: the attempt at the text, from new_assembly().
#' @param place List: the `file` from add_file(), its `label`, a `key` that names this copy, the ids
#'   of the files that are `open`, the `branches` that it is in, and its `share` of guesses.
#' @noRd
expand <- function(assembly, place) {
  file <- place$file
  directives <- file$directives
  lines <- file$lines
  key <- place$key
  done <- 0
  emit_up_to <- function(line) {
    if (line > done) emit(assembly, lines[(done + 1):line], place$label, done + 1)
    line
  }
  assembly$entered[[file$id]] <- c(assembly$entered[file$id][[1]], place$branches)
  emit_if_once(assembly, paste0("#ifndef ROPENCL_ONCE_", file$id), place, 1)
  asks <- directives$word %in% c("if", "elif", "define") &
    grepl("__has_include|__INCLUDE_LEVEL__", directives$rest)
  steps <- which(directives$word %in% c("include", conditional_words) | asks)
  if (is_guarded(file, assembly$files)) steps <- steps[-c(1, length(steps))]
  # For each open conditional, the pieces before it: its #elif sees the macros of that point.
  openings <- integer()
  for (i in steps) {
    word <- directives$word[[i]]
    place$key <- paste0(key, "/", i)
    if (word == "include") {
      emit_up_to(directives$first[[i]] - 1)
      done <- directives$last[[i]]
      expand_include(assembly, directives$rest[[i]], directives$first[[i]], place)
      next
    }
    if (all(startsWith(word, "if"), any(asks))) {
      done <- emit_up_to(directives$first[[i]] - 1)
      openings <- c(length(assembly$pieces), openings)
    }
    if (asks[[i]]) {
      answered <- answer_questions(assembly, word, directives$rest[[i]], place, c(openings, 0)[[1]])
      lines <- replace_directive(lines, directives, i, answered)
    }
    if (word == "endif") openings <- openings[-1]
    if (word != "define") {
      assembly$n_branches <- assembly$n_branches + 1L
      place$branches <- follow_branch(place$branches, word, assembly$n_branches)
      # A #line in a branch that is skipped has no effect, so numbering starts again after it.
      if (!startsWith(word, "if")) done <- emit_up_to(directives$last[[i]])
    }
  }
  emit_up_to(length(lines))
  emit_if_once(assembly, "#endif", place, length(lines))
}

#' Emit a line of the guard that stands for `#pragma once`, if the file has that
#' @param assembly,place As for expand().
#' @param text String: the line.
#' @param line Number: where in the file it belongs.
#' @noRd
emit_if_once <- function(assembly, text, place, line) {
  if (length(place$file$once)) emit(assembly, text, place$label, line)
}

#' Emit the file that an `#include` names, or an `#error` that says why there is none
#' @param assembly,place As for expand().
#' @param written String: what follows `#include`.
#' @param line Number: that of the directive.
#' @noRd
expand_include <- function(assembly, written, line, place) {
  inner <- resolve_include(assembly, written, place)
  if (is.list(inner)) expand(assembly, inner)
  if (is.character(inner)) emit(assembly, paste("#error", deparse(inner)), place$label, line)
}

#' Make one text of a source, its defines and the files that it includes
#' @param unit List: the main source, from source_unit().
#' @param defines Character vector: the #define lines to put first.
#' @param folders Character vector: where included files are looked for.
#' @param run Function: runs a probe, as for resolve_sites(). `NULL` takes the source as it is, with
#'   no includes.
#' @return A list of the `text` for the driver, its `lines`, and their `origins`: a list that gives
#'   for each piece its `start` in the text, and the `file` and `line` that this stands for.
#' @noRd
assemble_source <- function(unit, defines, folders, run = NULL) {
  files <- list2env(list(paths = character(), parsed = list()))
  files$macros <- sub("^#define (\\w+).*", "\\1", defines)
  may_include <- !is.null(run) && any(grepl("include", unit$lines, fixed = TRUE))
  main <- if (may_include) add_file(files, unit$lines, unit$path)
  includes <- any(main$directives$word == "include" | grepl("__has_include", main$directives$rest))
  attempt <- function(known) {
    assembly <- new_assembly(files, folders, known)
    if (length(defines)) emit(assembly, defines, "defines", 1)
    if (includes) {
      outside <- list(key = "", branches = "/")
      expand(assembly, place_inside(assembly, main, unit$label, outside, FALSE))
    } else {
      emit(assembly, unit$lines, unit$label, 1)
    }
    assembly
  }
  pieces <- resolve_sites(attempt, run)$pieces
  lines <- lapply(pieces, `[[`, "lines")
  list(
    text = paste(c(unlist(lines), ""), collapse = "\n"),
    lines = unlist(lines),
    origins = list(
      start = cumsum(c(1, lengths(lines)))[seq_along(lines)],
      file = vapply(pieces, `[[`, "", "file"),
      line = vapply(pieces, `[[`, 0, "line")
    )
  )
}

#' Take the #line off the start of a text
#' @param assembled List: a text of one piece, from assemble_source().
#' @noRd
without_line_marker <- function(assembled) {
  assembled$lines <- assembled$lines[-1]
  assembled$text <- paste0(assembled$lines, "\n", collapse = "")
  assembled$origins$start <- 0
  assembled
}
