# Writes ?"ropencl-functions" for the installed package. With --check, fails if that page is out of
# date. Usage, from the project's root: Rscript tools/function-table.R [--check]
#
# An elementwise function's row comes from the table of operations. Any other function that has a
# form in the package is tried on the device: in its own call, or the first usual one that R takes.

library(ropencl, warn.conflicts = FALSE)
own <- asNamespace("ropencl")
values <- list(x = c(0.5, 0.25, 2), m = matrix(c(4, 1, 0, 1, 3, 1, 0, 1, 5), 3))

usual_calls <- expression(f(x), f(m), f(x, x), f(m, m), f(m, x), f(x, 2))

own_calls <- expression(
  setNames(x, 1:3), `colnames<-`(m, 1:3), `rownames<-`(m, 1:3), which(x > 1),
  `[`(x, 2:3), `[[`(x, 2), `[<-`(x, 1, value = 0), `[[<-`(x, 1, value = 0), `diag<-`(m, value = 1),
  `dim<-`(x, value = 3), `names<-`(x, value = 1:3), `dimnames<-`(m, value = list(1:3, NULL)),
  `length<-`(x, value = 2), `%*%`(m, x), acf(x, plot = FALSE)$acf, append(x, 1), apply(m, 1, sum),
  ave(x, c(1, 1, 2)), backsolve(m, x), ccf(x, x, plot = FALSE)$acf, chol(m), chol2inv(m),
  complex(0, x, 1),
  cor(m), cov(m), cov.wt(m)$cov, cut(x, 2), density(x)$y, det(m), determinant(m)$modulus, dist(m),
  ecdf(x), eigen(m, TRUE)$values, embed(x, 2), findInterval(x, 1:2), forwardsolve(m, x),
  hist(x, plot = FALSE)$density,
  ifelse(x > 1, x, 0), kernapply(x, kernel("daniell", 1)), mahalanobis(m, x, diag(3)),
  marginSums(m, 1),
  margin.table(m, 1), match(x, 1), max.col(m), mvfft(m), norm(m), pacf(x, plot = FALSE)$acf,
  prcomp(m)$sdev, qr(m[rep(1:3, 5e4), ])$qraux,
  qr.coef(qr(m), x), qr.fitted(qr(m), x), qr.Q(qr(m)), qr.qty(qr(m), x), qr.qy(qr(m), x),
  qr.R(qr(m)),
  qr.resid(qr(m), x), qr.solve(m, x), qr.X(qr(m)), rcond(m), rep(x, 2), replace(x, 1, 0),
  rle(x)$values,
  rowsum(x, c(1, 1, 2)), scale(m), solve(m, x), split(x, c(1, 1, 2)),
  subset(x, c(TRUE, FALSE, TRUE)),
  svd(m)$d, sweep(m, 1, x), tapply(x, c(1, 1, 2), sum), weighted.mean(x, 1:3)
)

# These draw or show something, or are syntax.
untried <- c(
  own$random_functions, own$printing_functions, "<-", "<<-", "=", "{", "break", "for", "if",
  "local", "match.arg",
  "missing", "next", "repeat", "return", "stop", "stopifnot", "switch", "warning", "while",
  "writeBin"
)

#' Keep the names that are functions of R's own packages
#' @param names Character vector: those of functions.
of_r <- function(names) {
  exports <- unlist(lapply(c("base", "stats", "utils", "graphics"), getNamespaceExports))
  intersect(names[!startsWith(names, ".")], exports)
}

#' Give some code's value, or `NULL` if it fails
#' @param code An expression.
quietly <- function(code) {
  tryCatch(suppressWarnings(suppressMessages(code)), error = function(error) NULL)
}

#' Say whether an elementwise function has a derivative in all its real arguments
#' @param rows A list: its rows in the table of operations.
derivative_of <- function(rows) {
  has <- unlist(lapply(rows, function(row) {
    reals <- which(is.na(row$fixed[seq_len(row$arity - isTRUE(row$has_term))]))
    if (!all(row$results %in% c("logical", "integer"))) {
      vapply(reals, function(k) row$is_flat || !is.null(row$derivative[k][[1]]), NA)
    }
  }))
  if (length(has) == 0) "" else if (all(has)) "yes" else if (any(has)) "partly" else "no"
}

#' Say where a call runs for arrays
#' @param call A call in `x` and `m`.
place_of <- function(call) {
  trace <- quietly(cl_trace(result <- eval(call, lapply(values, cl_array))))
  is_copy <- !"launch" %in% trace$kind && sum(trace$bytes[trace$kind == "download"]) > 8
  if (is.null(trace) || "fallback" %in% trace$kind) {
    "host"
  } else if (own$is_resident(result)) {
    "array"
  } else if (is_copy) {
    "host"
  } else {
    "R value"
  }
}

#' Try a function on arrays, and under cl_grad()
#' @param name String: the function.
tried <- function(name) {
  calls <- c(
    Filter(function(call) setdiff(all.names(call), "$")[[1]] == name, as.list(own_calls)),
    lapply(usual_calls, replace, 1, list(as.name(name)))
  )
  call <- Find(
    function(call) length(quietly(eval(call, values))) > 0, if (!name %in% untried) calls
  )
  if (is.null(call)) {
    return(c("", ""))
  }
  f <- eval(bquote(function(x, m) sum(Re(unlist(.(call))))))
  has_reals <- typeof(unlist(quietly(eval(call, values)))) %in% c("double", "complex")
  slope <- if (has_reals) quietly(cl_grad(function(p) f(p$x, p$m))(lapply(values, cl_array)))
  c(place_of(call), if (!has_reals) "" else if (is.null(slope)) "no" else "yes")
}

s3 <- getNamespaceInfo(own, "S3methods")
s4 <- lapply(
  getGenerics(own)@.Data,
  function(name) if (isGroup(name)) getGroupMembers(name, recursive = TRUE) else name
)
compiled <- of_r(
  c(names(own$builtins), names(own$prelude), names(own$trusted), own$operation_names)
)
functions <- of_r(c(
  s3[s3[, 2] == "cl_array", 1], unlist(s4), getNamespaceExports(own), compiled,
  names(own$lifted_forms), own$followed_functions
))
functions <- functions[order(tolower(functions), functions, method = "radix")]
served <- vapply(own$operations, function(row) c(row[["fun"]], row$name)[[1]], "")
elementwise <- c(intersect(served, own$operation_names), names(own$function_forms))

rows <- vapply(functions, function(name) {
  is_row <- name %in% elementwise && !startsWith(name, "as.")
  found <- if (is_row) c("array", derivative_of(own$operations[served == name])) else tried(name)
  cells <- c(
    paste0("\\code{", gsub("([%{}])", "\\\\\\1", name), "}"), found[[1]],
    if (name %in% compiled) "yes" else "no", found[[2]]
  )
  paste(paste(cells, collapse = " \\tab "), "\\cr")
}, "", USE.NAMES = FALSE)

page <- c(strsplit(fixed = TRUE, split = "\n", r"(% Written by tools/function-table.R.
\name{ropencl-functions}
\alias{ropencl-functions}
\title{Which of R's functions run where}
\description{
For each function that ropencl has a form of: what it does with a \link{cl_array}, whether
\link{cl_function} compiles it, and whether \link{cl_grad} goes through it.
\itemize{
\item \strong{array}: the work is on the device, and so is the result.
\item \strong{R value}: the work is on the device, and the result is downloaded.
\item \strong{host}: the values are downloaded, and R does the work.
\item \strong{partly}: some arguments have no derivative, such as a count.
\item An empty cell means that the question does not arise, as for syntax, draws and names, or for
the gradient of what gives no reals.
}
Any other function runs on the host, and is not compiled. A row is for the usual call. The pages
\link{array-functions}, \link{array-algebra}, \link{array-distributions}, \link{array-data},
\link{array-signals} and \link{array-complex} have the arguments that differ.
}
\section{Functions}{
\tabular{llll}{
\strong{Function} \tab \strong{On arrays} \tab \strong{Compiled} \tab \strong{Gradient} \cr)")[[1]],
  rows, "}", "}"
)
path <- "man/ropencl-functions.Rd"
if (!"--check" %in% commandArgs(TRUE)) {
  writeLines(page, path)
} else if (!identical(readLines(path), page)) {
  stop(
    "Run tools/function-table.R, for these lines:\n",
    paste(union(setdiff(page, readLines(path)), setdiff(readLines(path), page)), collapse = "\n"),
    call. = FALSE
  )
}
