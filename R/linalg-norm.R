# Norms, safe from overflow and underflow.

#' Check the type of a norm, and give its letter
#' @param type Any R value, given for `type`.
#' @noRd
norm_type <- function(type) {
  given <- if (is_string(type)) toupper(substr(valid_text(type), 1, 1)) else type
  as_choice(given, "type", c("O", "1", "I", "F", "E", "M", "2"))
}

#' Work out a matrix norm, as norm() does
#' @param x An array: the matrix.
#' @param type Any R value, given for `type`.
#' @noRd
norm_of <- function(x, type) {
  type <- norm_type(type)
  if (type == "2") {
    # This is 0 or an error, by R's version.
    if (length(x) == 0) {
      return(in_base_terms(base::norm(cl_collect(x), "2")))
    }
    return(if (anyNA(x)) NA_real_ else singular_parts(as_real_matrix(x), 0, 0)$d[[1]])
  }
  if (!is.matrix(x)) fail("argument", "`x` must be a matrix, unless `type` is \"2\".")
  sizes <- abs(as_real_matrix(x))
  switch(EXPR = if (length(x) == 0) "empty" else type,
    empty = 0,
    I = max(rowSums(sizes)),
    M = max(sizes),
    E = ,
    F = frobenius_norm(sizes),
    max(colSums(sizes))
  )
}

set_methods("norm", 2, function(x, type, ...) norm_of(x, type), except = 2)

# The method that comes with the generic goes to base R's function, and would replace Matrix's.
local(for (class in c("ANY", "cl_array")) {
  method <- function(x, type, ...) norm(x, type = "O", ...)
  environment(method) <- topenv()
  setMethod("norm", c(class, "missing"), method, topenv())
})

#' Give the root of a sum of squares, with no overflow or underflow on the way
#' @param sizes An array of reals that are not below 0.
#' @noRd
frobenius_norm <- function(sizes) {
  squares <- sum(sizes^2)
  if (is.na(squares) || length(sizes) == 0 || squares_are_safe(squares, sizes)) {
    return(sqrt(squares))
  }
  largest <- max(sizes)
  if (largest == 0 || largest == Inf) largest else largest * sqrt(sum((sizes / largest)^2))
}
