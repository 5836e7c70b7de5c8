# Drivers disagree on how to quote -I, and some crash on a space in it. So #include is resolved
# here, and the driver gets one text. All other directives are left to the driver, which means that
# a file may be included in a branch that is never compiled: a problem with it becomes an #error.

#' @param lines A character vector.
#' @param label A string: what messages call the file.
#' @param path A string, or `NA` for source that is no file.
#' @noRd
source_unit <- function(lines, label, path) {
  list(lines = lines, label = gsub("[\"\\\\[:cntrl:]]|\\?\\?", "_", label), path = path)
}

#' @param assembly An environment: the text so far.
#' @param lines A character vector to add.
#' @param unit A list, from source_unit().
#' @param first A number: the line of the unit that these start at.
#' @noRd
emit <- function(assembly, lines, unit, first) {
  marker <- paste0("#line ", as.integer(first), " \"", unit$label, "\"")
  assembly$bytes <- assembly$bytes + sum(as.double(nchar(lines, "bytes")) + 1)
  check_source_size(assembly$bytes - 1, "The source, with the files that it includes,")
  piece <- list(lines = c(marker, lines), file = unit$label, line = first - 1)
  assembly$pieces[[length(assembly$pieces) + 1]] <- piece
}

#' @param name A string from an #include.
#' @param folders A character vector.
#' @return An absolute path, or `NA`.
#' @noRd
find_include <- function(name, folders) {
  name <- native_path(chartr("\\", "/", name))
  candidates <- if (grepl("^(/|[A-Za-z]:/)", name)) name else paste(folders, name, sep = "/")
  found <- Find(is_file, candidates)
  if (is.null(found)) NA_character_ else normalizePath(found, "/")
}

#' The driver, which is told of no folder, would find nothing
#' @param line A string: a conditional directive.
#' @param folders A character vector.
#' @noRd
answer_has_include <- function(line, folders) {
  found <- gregexpr("__has_include\\s*\\(\\s*(\"[^\"]+\"|<[^>]+>)\\s*\\)", line)
  names <- gsub("^[^\"<]*.|.\\s*\\)$", "", regmatches(line, found)[[1]])
  regmatches(line, found) <- list(as.integer(!is.na(vapply(names, find_include, "", folders))))
  line
}

#' @param assembly An environment.
#' @param target A string: what follows #include.
#' @param place A list: the `branches` and the `files` that the directive is inside.
#' @param folder A string: that of the including file.
#' @return `NULL`, or why the file cannot be included.
#' @noRd
include_file <- function(assembly, target, place, folder) {
  if (!grepl("^(\"[^\"]+\"|<[^>]+>)$", target)) {
    return("#include needs a file name in quotes or angle brackets, not a macro")
  }
  name <- substr(target, 2, nchar(target) - 1)
  path <- find_include(name, c(folder, assembly$folders))
  if (is.na(path)) {
    return(paste0("cannot find the included file ", name, ": name its folder in `include`"))
  }
  # A guarded file is empty wherever an earlier copy of it is sure to have been compiled.
  if (any(startsWith(place$branches, as.character(assembly$guarded[[path]])))) {
    return(NULL)
  }
  if (sum(place$files == path, na.rm = TRUE) > 1 || length(place$files) > 64) {
    return(paste0("the file ", name, " includes itself, or includes nest too deeply"))
  }
  text <- source_from_file(path, paste("The included file", describe(name)))
  # The empty line stops a final backslash from reaching into the including file.
  expand(assembly, source_unit(c(split_lines(text), ""), name, path), place)
  NULL
}

#' @param assembly An environment.
#' @param unit A list, from source_unit().
#' @param place A list, as for include_file().
#' @noRd
expand <- function(assembly, unit, place) {
  unit$lines <- splice_directives(unit$lines)
  directives <- find_directives(unit$lines)
  once <- directives$line[directives$word == "pragma" & directives$rest == "once"]
  unit$lines[once] <- sub("#\\s*pragma\\s+once", "", unit$lines[once])
  if (!is.na(unit$path) && (length(once) || directives$guarded)) {
    assembly$guarded[[unit$path]] <- c(assembly$guarded[[unit$path]], place$branches)
  }
  if (length(once)) {
    macro <- paste0("ROPENCL_ONCE_", match(unit$path, names(assembly$guarded)))
    emit(assembly, paste(c("#ifndef", "#define"), macro), unit, 1)
  }
  place$files <- c(place$files, unit$path)
  expand_directives(assembly, unit, directives, place)
  if (length(once)) emit(assembly, c("", "#endif"), unit, length(unit$lines) + 1)
}

#' @param branches A string such as "/3/7/": the branches of #if that a line is inside.
#' @param word A string: a directive.
#' @param id A number that no other branch has.
#' @noRd
follow_branch <- function(branches, word, id) {
  if (!startsWith(word, "if")) branches <- sub("[0-9]+/$", "", branches)
  if (word == "endif") branches else paste0(branches, id, "/")
}

#' @param assembly An environment.
#' @param unit A list, from source_unit().
#' @param directives A list, from find_directives().
#' @param place A list, as for include_file().
#' @noRd
expand_directives <- function(assembly, unit, directives, place) {
  done <- 0
  emit_up_to <- function(line) {
    emit(assembly, unit$lines[seq_len(line - done) + done], unit, done + 1)
    done <<- line
  }
  folder <- if (is.na(unit$path)) "." else dirname(unit$path)
  steps <- which(!directives$word %in% c("define", "pragma"))
  if (directives$guarded) steps <- steps[-c(1, length(steps))]
  for (i in steps) {
    line <- directives$line[[i]]
    if (directives$word[[i]] == "include") {
      comments <- around_include(unit$lines[[line]], directives$code[[i]])
      unit$lines[[line]] <- comments[[1]]
      emit_up_to(line)
      problem <- include_file(assembly, directives$rest[[i]], place, folder)
      if (length(problem)) emit(assembly, paste("#error", deparse(problem)), unit, line)
      unit$lines[[line]] <- comments[[2]]
      done <- line - 1
    } else {
      unit$lines[[line]] <- answer_has_include(unit$lines[[line]], c(folder, assembly$folders))
      assembly$n_branches <- assembly$n_branches + 1L
      place$branches <- follow_branch(place$branches, directives$word[[i]], assembly$n_branches)
      # A #line in a branch that is skipped has no effect, so numbering starts again after it.
      if (!startsWith(directives$word[[i]], "if") && !runs_on(unit$lines[[line]])) emit_up_to(line)
    }
  }
  emit_up_to(length(unit$lines))
}

#' @param unit A list, from source_unit(): the main source.
#' @param defines A character vector of #define lines.
#' @param folders A character vector: where included files are looked for.
#' @return A list of the `text` for the driver, its `lines`, and their `origins`: a list that gives
#'   for each piece its `start` in the text, and the `file` and `line` that this stands for.
#' @noRd
assemble_source <- function(unit, defines, folders) {
  assembly <- list2env(list(
    pieces = list(), bytes = 0, folders = folders, guarded = list(), n_branches = 0L
  ))
  if (length(defines)) emit(assembly, defines, list(label = "defines"), 1)
  if (any(grepl("#\\s*include|__has_include", unit$lines, perl = TRUE))) {
    expand(assembly, unit, list(branches = "/", files = character()))
  } else {
    emit(assembly, unit$lines, unit, 1)
  }
  lines <- lapply(assembly$pieces, `[[`, "lines")
  list(
    text = paste(c(unlist(lines), ""), collapse = "\n"),
    lines = unlist(lines),
    origins = list(
      start = cumsum(c(1, lengths(lines)))[seq_along(lines)],
      file = vapply(assembly$pieces, `[[`, "", "file"),
      line = vapply(assembly$pieces, `[[`, 0, "line")
    )
  )
}

#' @param assembled A list, from assemble_source(), of one piece.
#' @noRd
without_line_marker <- function(assembled) {
  assembled$lines <- assembled$lines[-1]
  assembled$text <- paste0(assembled$lines, "\n", collapse = "")
  assembled$origins$start <- 0
  assembled
}
