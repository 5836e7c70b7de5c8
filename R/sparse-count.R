# How many entries a product of sparse matrices has, without working it out.

#' Find a lower bound on a product's entries, which passes a limit just if their number does
#'
#' A row has no more entries than terms, and no fewer than the longest row that it meets. If that
#' does not decide, a sample of rows may. Else rows are counted, a batch at a time, until it does.
#'
#' @param a,b Lists, from parts_of(): the two factors.
#' @param terms A numeric vector: the terms of each row.
#' @param count A function that counts the entries in each of some distinct rows.
#' @param limit A number of entries.
#' @param max_terms A number: those of a batch, beyond its last row.
#' @noRd
min_entries <- function(a, b, terms, count, limit, max_terms = 2^28) {
  terms <- as.double(terms)
  met <- diff(as.vector(b$starts))[as.vector(a$columns) + 1L]
  ascending <- base::order(met)
  row_min <- double(length(terms))
  row_min[rep.int(seq_along(terms), diff(as.vector(a$starts)))[ascending]] <- met[ascending]
  row_max <- base::pmin(terms, b$shape[["dim"]][[2]])
  lower <- sum(row_min)
  upper <- sum(row_max)
  open <- which(row_min < row_max)
  batches <- split(open, as.integer((cumsum(terms[open]) - terms[open]) %/% max_terms))
  if (lower <= limit && upper > limit && length(open) > 2 * length(sample_fractions)) {
    estimate <- lower + sampled_excess(count, row_min, row_max)
    if (estimate > limit) {
      return(estimate)
    }
  }
  for (rows in batches) {
    if (lower > limit || upper <= limit) break
    found <- sum(count(rows))
    lower <- lower + found - sum(row_min[rows])
    upper <- upper + found - sum(row_max[rows])
  }
  lower
}

#' Estimate from below by how many entries the rows exceed their lower bounds
#'
#' Rows are sampled in proportion to their uncertainty. By Hoeffding's inequality, the margin leaves
#' a random sample a chance of 1e-12 to give too much.
#'
#' @param count A function, as for min_entries().
#' @param row_min,row_max Numeric vectors: the bounds for each row.
#' @noRd
sampled_excess <- function(count, row_min, row_max) {
  ends <- cumsum(row_max - row_min)
  total <- ends[[length(ends)]]
  rows <- findInterval(sample_fractions * total, ends) + 1L
  found <- count(unique(rows))[base::match(rows, unique(rows))]
  share <- mean((found - row_min[rows]) / (row_max[rows] - row_min[rows]))
  total * (share - sqrt(log(1e12) / (2 * length(rows))))
}
