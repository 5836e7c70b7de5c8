# One attempt at a source's text: its pieces so far, and the includes that are still in doubt.

# How many copies of files that were included before may be guessed in one attempt, at sites that
# the last probe reached and at others. A copy counts once for each `copy_bytes` that it takes.
max_guesses <- c(likely = 1024, blind = 256)
copy_bytes <- 2^13

#' Start one attempt at the text
#' @param files Environment: the files that have been read, as for add_file().
#' @param folders Character vector: where included files are looked for.
#' @param known List: what the driver has told of the sites, from no_answers() or learn_from().
#' @noRd
new_assembly <- function(files, folders, known) {
  list2env(list(
    files = files, folders = folders, known = known, pieces = list(), bytes = 0, sites = list(),
    entered = list(), n_includes = 0, n_branches = 0L, spare_guesses = max_guesses
  ))
}

#' Append to a list in an environment, which R would otherwise copy each time
#' @param environment Environment: where the list is.
#' @param name String: the list's name there.
#' @param item Any R value: the new last element.
#' @noRd
append_in <- function(environment, name, item) {
  force(item)
  items <- environment[[name]]
  environment[[name]] <- NULL
  items[[length(items) + 1]] <- item
  environment[[name]] <- items
}

#' Make a file's name fit for a #line
#' @param name String: a file's name, which may have quotes or control characters.
#' @noRd
as_label <- function(name) {
  gsub("[\"\\\\[:cntrl:]]|\\?\\?", "_", name)
}

#' Add lines to the text, after a #line that says where they come from
#' @param assembly Environment: the attempt at the text, from new_assembly().
#' @param lines Character vector: the lines to add.
#' @param label String: their file.
#' @param first Number: the line of that file that they start at.
#' @noRd
emit <- function(assembly, lines, label, first) {
  marker <- paste0("#line ", as.integer(first), " \"", label, "\"")
  assembly$bytes <- assembly$bytes + sum(as.double(nchar(lines, "bytes")) + 1)
  check_source_size(assembly$bytes - 1, "The source, with the files that it includes,")
  append_in(assembly, "pieces", list(lines = c(marker, lines), file = label, line = first - 1))
}

#' Note a site for the driver to report on
#' @param assembly Environment: the attempt at the text, from new_assembly().
#' @param key String: what names the site in every attempt.
#' @param written String: the name or the macros that stand there.
#' @param used String: the name that the text assumes, or `NA` if it has no file there.
#' @param after Number: how many pieces of the text come before the site.
#' @noRd
add_site <- function(assembly, key, written, used, after = length(assembly$pieces)) {
  append_in(assembly, "sites", list(key = key, written = written, used = used, after = after))
}
