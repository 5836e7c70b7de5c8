# Streams of random numbers, one for each piece.

#' Draw a seed of L'Ecuyer's generator from the current generator
#' @noRd
new_stream <- function() {
  # The first number also names R's default ways to draw normals and samples.
  c(10407L, 1L + as.integer(stats::runif(6) * 2^30))
}

#' Run code with a stream of random numbers, and put the caller's generator back
#' @param stream Integer vector: the value for `.Random.seed`.
#' @param code Expression: the code to run.
#' @noRd
with_stream <- function(stream, code) {
  home <- globalenv()
  # The kind of generator is put back only by way of a seed.
  if (is.null(home$.Random.seed)) stats::runif(1)
  own <- home$.Random.seed
  on.exit(home$.Random.seed <- own)
  home$.Random.seed <- stream
  code
}
