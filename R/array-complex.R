#' Complex arrays
#'
#' `cl_array()` of a complex vector has the type `"complex"`, or with `type = "complex_float"`
#' single precision. Such arrays also come from arithmetic with complex numbers, and from
#' `complex()`, which masks [base::complex()] and is that unless an argument is an array.
#'
#' | Kind | What runs on the device |
#' |---|---|
#' | Operators | `+`, `-`, `*`, `/`, `^`, `==`, `!=`, `&`, `\|`, `!` |
#' | Parts | `Re`, `Im`, `Mod`, `abs`, `Arg`, `Conj` |
#' | Maths | `sqrt`, `exp`, logarithms, `sin`, `sinh`, their kin and inverses, `round`, `signif` |
#' | Sums | `sum`, `prod`, `mean`, `cumsum`, `cumprod`, `rowSums` and its kin, `diff` |
#' | Products | `%*%`, `crossprod`, `tcrossprod`, `outer`, `kronecker` |
#' | The rest | `is.na` and its kin, `ifelse`, indexing, assignment, joins, `t`, `aperm`, `sweep` |
#'
#' They follow R's rules for NA, infinities and branch cuts, and fuse like any other arithmetic.
#' Other functions, such as `sort()` and `solve()`, run in base R. [cl_grad()] goes through all of
#' the above, from real parameters to a real result.
#'
#' Like `as.double()`, `as.complex()` gives an R vector. `x + 0i` gives an array.
#'
#' A kernel takes these arrays as `double2` and `float2`. [cl_array()] of such a buffer is complex
#' only if `type` says so, and else has the parts in turn.
#'
#' @param length.out,real,imaginary,modulus,argument As for [base::complex()]. Any of the last four
#'   may be an array.
#' @return An array if one was given, and otherwise what base R gives.
#' @examplesIf cl_available()
#' z <- complex(modulus = 2, argument = cl_seq(0, 3) * pi / 2)
#' cl_collect(round(z^2 + 1i))
#' sum(Mod(z))
#' @aliases array-complex
#' @exportMethod Complex
#' @export
complex <- or_original("complex", as.function(envir = topenv(), c(formals(base::complex), quote({
  if (!missing(length.out)) length.out
  if (missing(modulus) && missing(argument)) {
    if ((!missing(real) && is_array(real)) || (!missing(imaginary) && is_array(imaginary))) {
      return(complex_of(length.out, list(real, imaginary), FALSE))
    }
  } else if ((!missing(argument) && is_array(argument)) ||
    (!missing(modulus) && is_array(modulus))) {
    return(complex_of(length.out, list(modulus, argument), TRUE))
  }
}))))

#' Make the array of complex()
#' @param count Any R value, given for `length.out`.
#' @param parts A list of two arrays or R values, of which one is an array.
#' @param is_polar A flag: whether they are moduli and arguments, or real and imaginary parts.
#' @noRd
complex_of <- function(count, parts, is_polar) {
  parts <- lapply(parts, as_operand)
  count <- max(as_truncated_count(count, "length.out"), vapply(parts, length, 0))
  like <- leading_array(parts)
  # An empty part counts as zeros, and an empty modulus or argument as NA.
  parts <- lapply(parts, function(part) if (length(part) > 0) part else if (is_polar) NA else 0)
  spec <- result_spec(count, NULL, context_of(like))
  if (!is_polar) {
    return(apply_operation("complex", parts, spec))
  }
  apply_operation("*", list(parts[[1]], exp(1i * parts[[2]])), spec)
}

setMethod("Complex", "cl_array", function(z) {
  apply_operation(.Generic, list(z))
})
