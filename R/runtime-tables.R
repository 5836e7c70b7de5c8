# Reads OpenCL's queries and constants from inst/tables.

#' Read one of the package's tables as a data frame
#' @param name String: a file of inst/tables.
#' @noRd
read_table <- function(name) {
  utils::read.delim(system.file("tables", name, package = "ropencl", mustWork = TRUE))
}

#' Give the queries that cl_info() knows, which are read at first use
#' @return For each kind of handle, a named list of queries. Each is a row of queries.tsv as a list,
#'   in which `set` has the constants' values and `spelling` their names in OpenCL.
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

#' Give one set of OpenCL's constants
#' @param set String: a set of inst/tables/constants.tsv.
#' @return A named integer vector.
#' @noRd
constants_of <- function(set) {
  query_table()
  session$constants[[set]]
}

#' Name the values of an enumeration, or write them as numbers where they have no name
#' @param value Numeric vector: the driver's answers.
#' @param set Named integer vector: the enumeration, from constants_of().
#' @noRd
enum_names <- function(value, set) {
  names <- names(set)[base::match(value, set)]
  # A failed command's status is its error code.
  base::ifelse(is.na(names), paste0(base::ifelse(value < 0, "error ", ""), value), names)
}

#' Name the bits that are set in a bit field
#' @param value Number: the driver's answer.
#' @param set Named integer vector: the single bits, from constants_of().
#' @noRd
bit_names <- function(value, set) {
  names <- names(set)[value %/% set %% 2 == 1]
  # Some drivers mark one device's type as also the default.
  if (length(names) > 1) setdiff(names, "default") else names
}
