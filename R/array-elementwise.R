#' Functions that run on the device
#'
#' These take a [cl_array()] as they take an R vector, mix it with R values, and download no array.
#' Every other function reads the array's values on the host, and so does one of these for an
#' argument that has no device form, such as text. [cl_trace()] shows which happened.
#'
#' | Kind | Functions | Result |
#' |---|---|---|
#' | Operators | arithmetic, comparisons, `&`, `\|`, `!`, `xor` | an array |
#' | Maths | the `Math` group, with `cumsum` and its kin, `log(x, base)`, `atan2` | an array |
#' | Rounding | `round`, `signif` | an array |
#' | Tests | `is.na`, `is.nan`, `is.finite`, `is.infinite` | an array |
#' | Choices | [ifelse()], [pmin()], [pmax()] | an array |
#' | Distributions | `dnorm`, `pt`, `choose` and the other [array-distributions] | an array |
#' | Arranging | `t`, `aperm`, `sweep`, `outer`, `drop` | an array |
#' | Margins | `rowSums`, `colSums`, `rowMeans`, `colMeans`, `marginSums` | an array |
#' | Shares | `proportions` | an array |
#' | Indexing | `[`, `[<-`, `[[<-`, `diag`, `diag<-` | an array |
#' | Parts | `head`, `tail`, `na.omit`, `subset` | an array |
#' | Joining | `c`, `cbind`, `rbind`, `rev`, `rep`, `diff` | an array |
#' | Sorting | `sort`, [cl_order()], `rank`, `unique`, `duplicated` | an array |
#' | Grouping | `which`, `tabulate`, `findInterval`, `rowsum` | an array |
#' | Order statistics | `median`, `quantile`, `IQR`, `summary`, `hist` | an R value |
#' | Summaries | the `Summary` group, `mean`, `var`, `sd`, `anyNA` | an R value |
#' | Positions | `[[`, `which.min`, `which.max` | an R value |
#' | Shape | `length`, `dim`, `names`, `dimnames`, and the setters of the last three | as in R |
#' | Copies | `as.vector`, `as.matrix` and their kin | an R value |
#'
#' Products, factorisations and distances are in [array-algebra], summaries of groups, rows and
#' columns in [cl_tapply()], `match()`, `table()` and their kin in [array-data], and `fft()` and
#' `acf()` in [array-signals]. [ropencl-functions] has them all in one table.
#'
#' All but the copies and the sorts *fuse* with their arguments: `sum(x^2)` is one kernel, and never
#' stores `x^2`. Margins also fuse with what uses them. After `a <- colSums(x); b <- colSums(x^2)`,
#' reading either works out both in one pass. [cl_jit()] does the same for sums.
#'
#' `matrix()`, `array()`, `%o%` and `as.double()` with its kin give R values, so they download. To
#' stay on the device, write `dim(x) <- d`, `outer()` and `cl_array(x, "double")`.
#'
#' An index may be an R value or an array, and is fastest if it is a range. An assignment makes a
#' new array, so it takes time for every element. `outer()` and `sweep()` take any function that
#' works on arrays. Sums are compensated, variances take two passes, and repeating a reduction on
#' the same device gives the same bits.
#'
#' R dispatches `c()`, `max()`, `log()`, `round()`, `rep()` and their kin on the first argument
#' only. So `max(x, 0)` runs on the device, and `max(0, x)` on the host.
#'
#' Where base R has no generic, ropencl exports an S4 generic whose default is base R's function.
#' A call that goes past it runs on the host: `stats::dnorm(x)`, or one in a package that does not
#' import it, or on a worker without `library(ropencl)`. With no array among its arguments, a call
#' is R's own: they are evaluated in R's order, and R's function gets the call as it was written.
#' Only a call that R refuses may have evaluated more of them before it fails.
#'
#' `all.equal`, `embed`, `I`, `noquote`, `PP.test`, `toeplitz`, `ts` and `writeBin` are such
#' generics too, though they run on the host. R's own would stumble over the class.
#'
#' @examplesIf cl_available()
#' m <- cl_array(matrix(1:6, 2))
#' centred <- sweep(m, 2, colMeans(m))
#' cl_collect(t(centred))
#' max(outer(cl_seq(1, 1000), 1:1000, function(i, j) sin(i) * cos(j)))
#' @name array-functions
#' @eval c("@aliases", s4_aliases(setdiff(getGenerics(asNamespace("ropencl"))@.Data,
#'   algebra_generics)))
#' @exportMethod Ops Math Math2 log Summary atan2 dnorm pnorm qnorm dlogis plogis qlogis
#' @exportMethod IQR sd which.min which.max rowSums colSums rowMeans colMeans sweep outer drop show
#' @exportMethod all.equal embed I noquote PP.test rle toeplitz ts writeBin
#' @exportMethod which diag diag<- rank tabulate findInterval
#' @exportMethod marginSums margin.table proportions prop.table
#' @importFrom stats dnorm pnorm qnorm dlogis plogis qlogis var sd IQR
#' @importFrom stats embed PP.test toeplitz ts
NULL

#' How device arrays differ from R's
#'
#' A [cl_array()] is a real double, integer, logical or complex vector. Any function, in R or C,
#' gives for it what it gives for `cl_collect(x)`, unless it looks at the class attribute itself.
#'
#' @section The class:
#' * `class()`, `inherits()`, `attributes()`, `is.object()`, `isS4()`, `is.vector()`, `deparse()`
#'   and `identical()` see it. So do checks that are made of those, and S4 slots and methods for
#'   `"numeric"` or `"matrix"`. Use [cl_collect()] first. Among them are `stack()`, `dotchart()`,
#'   `rapply()`, `all.equal()` of lists, jsonlite, and data.table's `rbind()`. Matrix's constructors
#'   see it too, and `Matrix::Matrix()` makes one column of an array without a word. `poly()`
#'   drops an array's names.
#' * It hides R's implicit class from S3 dispatch, so another package's method for `numeric` or
#'   `matrix` is passed over. Those of R's own packages are found.
#' * R copies attributes to some results, such as that of `besselJ(x, 2)`. Such a result is an
#'   array whose values are on the host, and go to the device at each use.
#' * An array that stands for a table or a time series, as `x * ts(y)` does, has its class only
#'   after [cl_collect()].
#' * `dput()` and `deparse()` show the class, and may show only 7 digits. `format()` and `print()`
#'   of `unclass(x)` may ignore `digits` likewise, if they are the first to need the values.
#' * `unclass()` and `class<-` leave R's mark of an S4 object. `isS4()` and `identical()` see it,
#'   and R passes over the new class's `print()` method at the prompt. Collect an array before you,
#'   or a constructor such as `survival::Surv()`, give it a class.
#' * `data.frame(x)` makes a plain column. `d$x <- x`, tibbles and data tables keep the array.
#'   dplyr's verbs take such columns, but will not put logical values after an array's numbers.
#' * Once Matrix or another package with S4 methods for `[` is loaded, `x[i, ]` is an error if `i`
#'   is a missing argument, and an index such as `quote(a)` is evaluated.
#' * An error that is raised while `kronecker()` evaluates `X` or `Y` loses its class, as it does
#'   with Matrix.
#'
#' @section Work on the device:
#' * There is no warning for integer overflow or for a NaN that is produced. The values are R's.
#' * A computed NA may be NaN. `is.na()` agrees with R.
#' * Maths functions and sums differ in the last digits. There is no long double, so a partial sum
#'   past 1e308 overflows in `cumsum()` and the sums and means of rows and columns.
#'   `%%` and `rowsum()` are exact where R's lose accuracy, and so are special functions at the ends
#'   of the range.
#' * Types cannot depend on the data: `ifelse()` gives the wider type of its branches.
#' * An R number beside a `float` array is rounded to a float first, as in `x - mean(x)`. One beyond
#'   a float's range becomes infinite or 0. `cl_array(x, "double")` keeps its digits.
#' * Without fp64, what R makes double is `float`, with one warning for each process.
#' * [cl_runif()] and its kin obey [set.seed()], but draw other numbers than R's generators.
#'
#' [array-algebra], [cl_sparse()] and [cl_function()] each list the few that are their own.
#'
#' @name array-differences
NULL

set_methods("Ops", 2, function(e1, e2) .Call(ffi_array_operate, .Generic, e1, e2))

setMethod("Ops", c("cl_array", "missing"), function(e1, e2) {
  apply_operation(.Generic, list(e1))
})

setMethod("Math", "cl_array", function(x) {
  if (startsWith(.Generic, "cum")) {
    return(cumulative(x, .Generic))
  }
  apply_operation(.Generic, list(x))
})

setMethod("Math2", "cl_array", function(x, digits) {
  if (!missing(digits)) {
    # Versions of R differ on whether no digits at all are an error.
    if (length(digits) == 0 && length(x) > 0) in_base_terms(get(.Generic)(0, double()))
    apply_recycled(.Generic, list(x, digits))
  } else if (.Generic == "round") {
    apply_operation("round", list(x))
  } else {
    apply_recycled("signif", list(x, 6))
  }
})

setMethod("log", "cl_array", function(x, ...) {
  if (...length() == 0) apply_operation("log", list(x)) else log_base(x, ...)
})

#' Take logarithms to a base
#' @param x An array: the numbers.
#' @param base An array or an R value: the bases, which are recycled.
#' @noRd
log_base <- function(x, base) {
  if (identical(base, 2) || identical(base, 10)) {
    apply_operation(paste0("log", base), list(x))
  } else {
    apply_recycled("log", list(x, base))
  }
}

set_methods("atan2", 2, function(y, x) apply_recycled("atan2", list(y, x)))

#' @export
`!.cl_array` <- function(x) {
  apply_operation("!", list(if (is.logical(x)) x else only_shaped(x)))
}

#' @export
is.na.cl_array <- function(x) {
  apply_operation(.Generic, list(only_shaped(x)))
}

#' @export
is.nan.cl_array <- is.na.cl_array

#' @export
is.finite.cl_array <- is.na.cl_array

#' @export
is.infinite.cl_array <- is.na.cl_array
