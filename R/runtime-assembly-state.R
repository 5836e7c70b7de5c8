# One attempt at a source's text: its pieces so far, and the includes that are still in doubt.

# How many copies of files that were included before may be guessed in one attempt, at sites that
# the last probe reached and at others. A copy counts once for each `copy_bytes` that it takes.
max_guesses <- c(likely = 1024, blind = 256)
copy_bytes <- 2^13

#' Start one attempt at the text
#' @param files An environment, as for add_file().
#' @param folders A character vector: where included files are looked for.
#' @param known A list, from no_answers() or learn_from().
#' @noRd
new_assembly <- function(files, folders, known) {
  list2env(list(
    files = files, folders = folders, known = known, pieces = list(), bytes = 0, sites = list(),
    entered = list(), n_includes = 0, n_branches = 0L, spare_guesses = max_guesses
  ))
}

#' Append to a list in an environment, which R would otherwise copy each time
#' @param environment An environment.
#' @param name A string: the list's name there.
#' @param item Any R value.
#' @noRd
append_in <- function(environment, name, item) {
  force(item)
  items <- environment[[name]]
  environment[[name]] <- NULL
  items[[length(items) + 1]] <- item
  environment[[name]] <- items
}

#' Make a file's name fit for a #line
#' @param name A string.
#' @noRd
as_label <- function(name) {
  gsub("[\"\\\\[:cntrl:]]|\\?\\?", "_", name)
}

#' Add lines to the text, after a #line that says where they come from
#' @param assembly An environment, from new_assembly().
#' @param lines A character vector to add.
#' @param label A string: their file.
#' @param first A number: the line of that file that they start at.
#' @noRd
emit <- function(assembly, lines, label, first) {
  marker <- paste0("#line ", as.integer(first), " \"", label, "\"")
  assembly$bytes <- assembly$bytes + sum(as.double(nchar(lines, "bytes")) + 1)
  check_source_size(assembly$bytes - 1, "The source, with the files that it includes,")
  append_in(assembly, "pieces", list(lines = c(marker, lines), file = label, line = first - 1))
}

#' Note a site for the driver to report on
#' @param assembly An environment, from new_assembly().
#' @param key A string that names the site in every attempt.
#' @param written A string: the name or the macros that stand there.
#' @param used A string: the name that the text assumes, or `NA` if it has no file there.
#' @param after A number: how many pieces of the text come before the site.
#' @noRd
add_site <- function(assembly, key, written, used, after = length(assembly$pieces)) {
  append_in(assembly, "sites", list(key = key, written = written, used = used, after = after))
}
