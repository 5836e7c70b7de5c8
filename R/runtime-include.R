# Decides what stands for each #include.
#
# A name that comes from a macro, and the end of a file's inclusion of itself, depend on directives
# that only the driver evaluates. Such an #include is a *site*: it is filled with a guess, or left
# out, until R/runtime-preprocess.R has asked the driver about it.

max_include_depth <- 200
max_includes <- 20000

#' Tell which strings name a file as #include does, in quotes or angle brackets
#' @param text Character vector: what follows each #include, or `NA`.
#' @noRd
is_header_name <- function(text) {
  grepl("^(\"[^\"]+\"|<[^>]+>)$", text, perl = TRUE)
}

#' Look for an included file
#' @param target String: a name in quotes or angle brackets.
#' @param file List: the including file, from add_file().
#' @param folders Character vector: where to look after that file's own folder.
#' @return An absolute path, or `NA`.
#' @noRd
find_include <- function(target, file, folders) {
  name <- native_path(chartr("\\", "/", substr(target, 2, nchar(target) - 1)))
  folders <- c(if (is.na(file$path)) "." else dirname(file$path), folders)
  candidates <- if (grepl("^(/|[A-Za-z]:/)", name)) name else paste(folders, name, sep = "/")
  found <- Find(is_file, candidates)
  if (is.null(found)) NA_character_ else normalizePath(found, "/")
}

#' Read a file's directives, and keep it among the files of a source
#' @param files Environment: the `paths` and `parsed` forms of the files so far, and the `macros`
#'   that they name in each #define and #undef.
#' @param lines Character vector: the file's text.
#' @param path String: the file's absolute path, or `NA` for source that is no file.
#' @return A list of its `id`, `path`, `lines`, `bytes`, `directives`, `guard`, and `once`: the
#'   positions among the directives of `#pragma once`.
#' @noRd
add_file <- function(files, lines, path) {
  # The empty line stops a final backslash from reaching into the including file.
  lines <- c(lines, "")
  directives <- find_directives(lines)
  id <- length(files$paths) + 1
  once <- which(directives$word == "pragma" & directives$rest == "once")
  for (i in once) {
    lines <- replace_directive(lines, directives, i, paste0("#define ROPENCL_ONCE_", id))
  }
  files$macros <- c(files$macros, stats::na.omit(macro_names(directives)))
  files$paths[[id]] <- path
  files$parsed[[id]] <- list(
    id = id, path = path, lines = lines, bytes = sum(as.double(nchar(lines, "bytes"))),
    directives = directives, guard = include_guard(directives), once = once
  )
}

#' Tell whether a file has a guard whose macro nothing else defines or undefines
#' @param file List: the included file, from add_file().
#' @param files Environment: the files that have been read, as for add_file().
#' @noRd
is_guarded <- function(file, files) {
  !is.na(file$guard) && sum(files$macros == file$guard) == 1
}

#' Give the name that stands at a site, or the best guess at it
#' @param assembly,key,written As for add_site().
#' @return A string, or `NA` where there is no guess.
#' @noRd
target_at <- function(assembly, key, written) {
  if (is_header_name(written)) {
    return(written)
  }
  guesses <- unname(assembly$known$guesses[c(key, written)])
  assembly$known$answers[[key]] %||% guesses[!is.na(guesses)][1]
}

#' Find and read the file of an #include
#' @param assembly Environment: the attempt at the text, from new_assembly().
#' @param target String: what follows #include, once macros are expanded.
#' @param place List: where the directive is, as for expand().
#' @param is_reached Flag: whether the driver is known to come to it.
#' @return A list, from add_file(), or a string that says why there is none. `NA` if the file cannot
#'   be read, which is an error once it is reached.
#' @noRd
included_file <- function(assembly, target, place, is_reached) {
  if (!is_header_name(target)) {
    return("#include needs a file name in quotes or angle brackets, or a macro that gives one")
  }
  name <- substr(target, 2, nchar(target) - 1)
  # __FILE__ gives the label, which was the file's name as seen from the one that included it.
  is_self <- place$is_computed && name == place$label && !is.na(place$file$path)
  path <- if (is_self) place$file$path else find_include(target, place$file, assembly$folders)
  if (is.na(path)) {
    return(paste0("cannot find the included file ", name, ": name its folder in `include`"))
  }
  if (length(place$open) > max_include_depth) {
    return(paste0("the file ", name, " includes itself without end, or includes nest too deeply"))
  }
  files <- assembly$files
  if (path %in% files$paths) {
    return(files$parsed[[base::match(path, files$paths)]])
  }
  read <- function() {
    text <- source_from_file(path, paste("The included file", describe(name)))
    add_file(files, split_lines(text), path)
  }
  if (is_reached) read() else tryCatch(read(), ropencl_argument_error = function(error) NA)
}

#' Charge a copy that the driver may never reach to the allowance for guesses
#' @param assembly Environment: the attempt at the text, from new_assembly().
#' @param file List: the included file, from add_file().
#' @param place List: where the directive is, as for expand().
#' @return A flag: whether the copy is to be made.
#' @noRd
afford_guess <- function(assembly, file, place) {
  kind <- if (place$key %in% assembly$known$likely) "likely" else "blind"
  left <- assembly$spare_guesses[[kind]] - max(file$bytes / copy_bytes, 1)
  affordable <- left >= 0 && is.null(assembly$known$answers[[place$key]]) &&
    (kind == "likely" || place$share >= 1)
  if (affordable) assembly$spare_guesses[[kind]] <- left
  affordable
}

#' Decide what stands for one #include
#' @param assembly Environment: the attempt at the text, from new_assembly().
#' @param written String: what follows #include.
#' @param place List: where the directive is, as for expand().
#' @return A list: the `place` inside the file to copy. Or a string for an #error, or `NULL` for a
#'   file that its guard makes empty.
#' @noRd
resolve_include <- function(assembly, written, place) {
  place$is_computed <- !is_header_name(written)
  target <- target_at(assembly, place$key, written)
  is_reached <- is_string(assembly$known$answers[[place$key]])
  is_certain <- is_reached | (place$branches == "/" & !place$is_computed)
  file <- if (is.na(target)) NA else included_file(assembly, target, place, is_certain)
  copy <- if (is.list(file)) copy_needed(assembly, file, place, is_reached, is_certain) else "none"
  is_left_out <- identical(file, NA) || (copy == "guess" && !afford_guess(assembly, file, place))
  if (any(is_left_out, place$is_computed, copy == "guess", is_reached)) {
    add_site(assembly, place$key, written, if (is_left_out) NA_character_ else target)
  }
  if (is_left_out) {
    return(paste("cannot work out what #include", written, "stands for here"))
  }
  if (copy == "none") {
    return(if (is.character(file)) file)
  }
  place_inside(assembly, file, substr(target, 2, nchar(target) - 1), place, copy == "guess")
}

#' Tell whether an #include needs a copy of its file
#' @param assembly Environment: the attempt at the text, from new_assembly().
#' @param file List: the included file, from add_file().
#' @param place List: where the directive is, as for expand().
#' @param is_reached,is_certain Flags: whether the driver has said that it comes to the directive,
#'   and whether it does so or must.
#' @return A string: `"none"`, `"sure"`, or `"guess"` for one that could make the text endless.
#' @noRd
copy_needed <- function(assembly, file, place, is_reached, is_certain) {
  earlier <- assembly$entered[file$id][[1]]
  is_single <- is_guarded(file, assembly$files) || any(file$directives$depth[file$once] == 0)
  # A guarded file is empty wherever an earlier copy of it is sure to have been compiled.
  if (is_single && any(startsWith(place$branches, as.character(earlier)))) {
    "none"
  } else if (is.null(earlier) || is_reached || (is_certain && !file$id %in% place$open)) {
    "sure"
  } else {
    "guess"
  }
}

#' Step into an included file
#'
#' Guessed copies share out their parent's allowance, so that the first of several ways into a cycle
#' cannot use it all on a branch that is skipped.
#' @param assembly Environment: the attempt at the text, from new_assembly().
#' @param file List: the included file, from add_file().
#' @param name String: its name in the #include.
#' @param place List: where that is, as for expand().
#' @param is_guess Flag: whether the copy is a guess.
#' @noRd
place_inside <- function(assembly, file, name, place, is_guess) {
  assembly$n_includes <- assembly$n_includes + 1
  if (assembly$n_includes > max_includes) {
    fail("argument", "The source has more than 20,000 includes. Give its headers include guards.")
  }
  ways <- if (assembly$known$is_wide) max(1, sum(file$directives$word == "include")) else 1
  list(
    file = file, label = as_label(name), key = paste0(place$key, ":", file$id),
    open = c(place$open, file$id), branches = place$branches,
    share = if (is_guess) (place$share - 1) / ways else max_guesses[["blind"]]
  )
}

#' Answer what a directive asks about files, which the driver cannot see
#' @param assembly Environment: the attempt at the text, from new_assembly().
#' @param word,rest Strings: the directive.
#' @param place List: where it is, as for expand().
#' @param after Number: how many pieces of the text come before its conditional.
#' @return A string: the directive, with numbers for `__has_include()` and `__INCLUDE_LEVEL__`.
#' @noRd
answer_questions <- function(assembly, word, rest, place, after) {
  operand <- if (word == "define") "[^()]*[\">]\\s*" else "(?:[^()]++|(?&round))*+"
  found <- gregexpr(paste0("\\b__has_include\\s*(?<round>\\(", operand, "\\))"), rest, perl = TRUE)
  operands <- trimws(gsub("^[^(]*\\(|\\)$", "", regmatches(rest, found)[[1]]))
  regmatches(rest, found) <- list(vapply(seq_along(operands), function(i) {
    key <- paste0(place$key, "?", i)
    target <- target_at(assembly, key, operands[[i]])
    if (!is_header_name(operands[[i]])) add_site(assembly, key, operands[[i]], target, after)
    exists <- is_header_name(target) && !is.na(find_include(target, place$file, assembly$folders))
    as.character(as.integer(exists))
  }, ""))
  level <- "defined\\W*__INCLUDE_LEVEL__(*SKIP)(*F)|\\b__INCLUDE_LEVEL__\\b"
  paste0("#", word, " ", gsub(level, length(place$open) - 1, rest, perl = TRUE))
}
