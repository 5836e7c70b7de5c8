# What cl_jit() knows of the functions of R's own packages and of this one.

own_packages <- c(
  "base", "stats", "utils", "methods", "ropencl", "graphics", "grDevices", "tools", "parallel"
)

distributions <- c(
  "beta", "binom", "cauchy", "chisq", "exp", "f", "gamma", "geom", "hyper", "lnorm", "logis",
  "nbinom", "norm", "pois", "signrank", "t", "unif", "weibull", "wilcox"
)

# Those that work element by element.
elementwise_functions <- c(
  methods::getGroupMembers("Ops", recursive = TRUE), "!", "xor", "Re", "Im", "Mod", "Arg", "Conj",
  "round", "signif", "log", "log2",
  "log10", "atan2", "pmin", "pmax", "ifelse", "is.na", "is.nan", "is.finite", "is.infinite",
  grep("^cum", methods::getGroupMembers("Math"), invert = TRUE, value = TRUE),
  names(function_forms)
)

# Those whose value depends only on their arguments, or also on the keys that arrays draw.
pure_functions <- unique(c(
  elementwise_functions, methods::getGroupMembers("Summary"), methods::getGroupMembers("Math"),
  outer(c("d", "p", "q"), distributions, paste0), algebra_generics,
  "[", "[[", "[<-", "[[<-", ":", "c", "cbind", "rbind", "rep", "rep_len", "rep.int", "rev", "seq",
  "seq_len", "append", "replace", "head", "tail", "diff", "unlist", "unname", "setNames", "names<-",
  "dim<-", "dimnames<-", "colnames<-", "rownames<-", "length<-", "attr<-", "structure", "matrix",
  "array", "t", "aperm", "drop", "diag", "diag<-", "outer", "%o%", "%x%", "sweep", "scale",
  "apply", "tapply", "ave", "as.vector", "as.numeric", "as.double", "as.integer", "as.logical",
  "as.matrix", "as.array", "mean", "weighted.mean", "median", "quantile", "IQR", "sd", "mad",
  "anyNA", "which", "which.min", "which.max", "rowSums", "colSums", "rowMeans", "colMeans",
  "marginSums", "rowsum", "proportions", "prop.table", "sort", "order", "rank", "unique",
  "duplicated", "tabulate", "findInterval", "na.omit", "match", "%in%", "complete.cases",
  "max.col", "p.adjust", "cov.wt", "rle",
  "complex", "fft", "mvfft", "convolve", "kernapply", "factorial", "lfactorial", "besselJ",
  "besselY", "chol",
  "qr",
  "det", "prcomp", "mahalanobis", "cov2cor", "toeplitz", "isTRUE", "isFALSE", "as.list", "split",
  "relist", "format", "formatC", "prettyNum", "toString", "sprintf", "paste", "paste0", "deparse",
  paste0("cl_", c(
    "apply", "tapply", "array", "batch", "collect", "compute", "dist", "filter", "finish", "full",
    "knn",
    "order", "reduce", "scan", "sample", "seq", "solve", "sparse", "svds",
    paste0("r", distributions)
  ))
))

# Those that a replay calls for what they do, and not for their value.
always_called <- c("cl_compute", "cl_finish")

handling_functions <- c("try", "tryCatch", "withCallingHandlers", "suppressWarnings")

printing_functions <- c("print", "cat", "message", "writeLines", "str", "show", "flush.console")

random_functions <- c(
  paste0("r", c(distributions, "multinom", "Wishart", "2dtable")), "sample", "sample.int", "jitter",
  "set.seed", "RNGkind", "simulate"
)

# The functions of base, stats and methods that have effects, or read more than their arguments.
impure_pattern <- paste0("^(", paste(collapse = "|", c(
  "[Ss]ys[.].*", "system.*", "file.*", "dir.*", "list[.](files|dirs)", "unlink", "temp.*", "setwd",
  "read.*", "write.*", "scan", "source", "load.*", "save.*", "dump", "dget", "dput", "sink",
  "stdin", ".*[cC]onnection.*", "open.*", "close.*", "url", ".zfile", "pipe", "fifo", "seek",
  "get(?!Element).*", "mget", "dynGet", "exists", "assign.*", "delayedAssign", "rm", "remove.*",
  "ls", "objects", "eval.*", "parent[.].*", "(?!new[.]).*env(ironment)?(<-)?", ".*lock.*",
  "makeActiveBinding", "attach.*", "detach", "library.*", "require.*", ".*Namespace.*",
  "set[A-Z](?!ames).*", "options", "proc[.]time", "date", "commandArgs", "interactive", "gc.*",
  "reg[.]finalizer", "warning", "q", "quit", "signalCondition", "browser", "trace.*",
  "[.](Call|External2?|C|Fortran|Internal|Primitive)"
)), ")$")

#' Tell whether a function is a primitive, a generic, or made by one of R's own packages or this one
#' @param fun A function, of any kind.
#' @noRd
is_installed_function <- function(fun) {
  env <- environment(fun)
  is.null(env) || isS4(fun) || inherits(fun, c("cl_function", "cl_kernel")) ||
    any(
      vapply(lapply(intersect(own_packages, loadedNamespaces()), asNamespace), identical, NA, env)
    )
}

#' Find the name under which a package of `own_packages` exports a function
#' @param fun A function that is_installed_function().
#' @param guess String: the name that it most likely has, or `NULL`.
#' @return A string with the attribute `package`, or `NULL`.
#' @noRd
installed_name <- function(fun, guess) {
  if (is(fun, "genericFunction")) {
    return(structure(as.vector(fun@generic), package = "ropencl"))
  }
  packages <- intersect(own_packages, loadedNamespaces())
  for (is_guessed in c(TRUE, FALSE)) {
    for (package in packages) {
      namespace <- asNamespace(package)
      names <- if (is_guessed) guess else getNamespaceExports(namespace)
      name <- Find(function(name) identical(fun, get0(name, namespace, inherits = FALSE)), names)
      if (!is.null(name)) {
        return(structure(name, package = package))
      }
    }
  }
  NULL
}

#' Say how a recording treats a function
#' @param name What installed_name() gave.
#' @return A string: `"pure"`, `"printing"`, `"mapping"`, `"matching"`, `"qualifying"`, `"barred"`,
#'   or `"neutral"` for one that needs nothing, because the tape hears of all that it reads.
#' @noRd
role_of <- function(name) {
  roles <- list(
    pure = pure_functions, printing = printing_functions,
    mapping = c("lapply", "sapply", "vapply", "mapply", "Map", "replicate"), matching = "match.fun",
    qualifying = c("::", ":::"), barred = random_functions,
    neutral = c(
      "cl_function", "cl_replicate", "cl_type", "cl_jit", "cl_grad", "cl_hessian", "run_derivative",
      "modifyList", "combn", "stderr"
    )
  )
  role <- Find(function(role) isTRUE(name %in% roles[[role]]), names(roles))
  is_of_r <- attr(name, "package") %in% c("base", "stats", "methods") | name %in% data_masks
  is_neutral <- isTRUE(is_of_r) && !grepl(impure_pattern, name, perl = TRUE)
  role %||% if (is_neutral) "neutral" else "barred"
}

#' List the functions by which a closure would see that a recording calls it in another way
#' @param fun A closure, whose code is read.
#' @noRd
reflective_names <- function(fun) {
  labelling <- if ("..." %in% names(formals(fun))) c("cbind", "rbind", "data.frame", "table")
  intersect(
    all.names(body(fun)), c("substitute", "match.call", "UseMethod", "NextMethod", labelling)
  )
}

#' Give the function that a closure stands for, which is itself unless it is from cl_jit()
#' @param fun A closure.
#' @noRd
unjitted <- function(fun) {
  if (inherits(fun, "cl_jit")) {
    as.function(c(formals(fun), list(body(fun)[[3]])), environment(fun))
  } else {
    fun
  }
}

#' Give the function that one stands for if it records calls, and any other value itself
#' @param x Any R value.
#' @noRd
original_function <- function(x) {
  (if (is.function(x)) attr(x, "ropencl_original")) %||% x
}
