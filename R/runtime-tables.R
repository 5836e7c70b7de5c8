# Reads OpenCL's queries and constants from inst/tables.

#' @param name A string: a file of inst/tables.
#' @noRd
read_table <- function(name) {
  utils::read.delim(system.file("tables", name, package = "ropencl", mustWork = TRUE))
}

#' @return For each kind of handle, a named list of queries.
#' @noRd
query_table <- function() {
  if (is.null(session$queries)) {
    rows <- read_table("queries.tsv")
    constants <- read_table("constants.tsv")
    sets <- split(structure(constants$value, names = constants$name), constants$set)
    spellings <- split(structure(constants$constant, names = constants$name), constants$set)
    complete <- function(set, ...) list(set = sets[[set]], spelling = spellings[[set]], ...)
    queries <- .mapply(complete, rows, NULL)
    session$constants <- sets
    session$queries <- split(structure(queries, names = rows$name), rows$kind)
  }
  session$queries
}

#' @param set A string: a set of inst/tables/constants.tsv.
#' @return A named integer vector.
#' @noRd
constants_of <- function(set) {
  query_table()
  session$constants[[set]]
}

#' @param value A numeric vector.
#' @param set A named integer vector.
#' @noRd
enum_names <- function(value, set) {
  names <- names(set)[match(value, set)]
  # A failed command's status is its error code.
  base::ifelse(is.na(names), paste0(base::ifelse(value < 0, "error ", ""), value), names)
}

#' @param value A number.
#' @param set A named integer vector of single bits.
#' @noRd
bit_names <- function(value, set) {
  names <- names(set)[value %/% set %% 2 == 1]
  # Some drivers mark one device's type as also the default.
  if (length(names) > 1) setdiff(names, "default") else names
}
