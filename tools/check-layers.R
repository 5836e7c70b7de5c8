# Fails if files call each other in a circle, or if a layer calls a later one.
# Usage, from the project's root: Rscript tools/check-layers.R

# Each layer calls only those before it. Those of C are folders of src, and those of R prefixes.
c_layers <- c(
  file.path("runtime", c("system", "objects", "commands", "memory", "transfers", "programs")),
  "graph", "array", "linalg", "transform", "interface", "."
)
r_layers <- c(
  "runtime", "compat", "graph", "array", "linalg", "sparse", "stats", "signal", "transform",
  "compile",
  "scale", "ropencl"
)

# A translator recurs through the constructs of its language.
recursive_layers <- "compile"

#' List what each C module includes. A module is a source file with its header.
#' @return A data frame of modules, `from` and `to`, and the `name` of the header.
c_uses <- function() {
  files <- list.files("src", "[.][ch]$", recursive = TRUE)
  do.call(rbind, lapply(files, function(file) {
    lines <- grep(
      "^#include \"(?!.*/inst/)", perl = TRUE, readLines(file.path("src", file)), value = TRUE
    )
    name <- gsub("^#include \"|\".*", "", lines)
    path <- normalizePath(file.path("src", dirname(file), name), "/")
    to <- substring(path, nchar(normalizePath("src", "/")) + 2)
    data.frame(from = rep(sub("..$", "", file), length(to)), to = sub("..$", "", to), name)
  }))
}

#' List the functions and variables that each R file takes from another
#' @return A data frame of files, `from` and `to`, and the `name` that is used.
r_uses <- function() {
  files <- list.files("R", "[.]R$")
  code <- lapply(file.path("R", files), parse, keep.source = FALSE)
  defined <- lapply(code, function(expressions) {
    is_named <- function(one) is.call(one) && identical(one[[1]], quote(`<-`)) && is.name(one[[2]])
    vapply(Filter(is_named, expressions), function(one) as.character(one[[2]]), "")
  })
  homes <- structure(rep(files, lengths(defined)), names = unlist(defined))
  # A mask gives R's own function for R's values, so to call one needs nothing of its file.
  homes <- homes[!vapply(names(homes), exists, NA, baseenv())]
  do.call(rbind, Map(function(file, expressions) {
    free <- lapply(expressions, function(one) codetools::findGlobals(as.function(list(one))))
    name <- intersect(unlist(free), names(homes))
    data.frame(from = rep(file, length(name)), to = unname(homes[name]), name)
  }, files, code))
}

#' Describe the uses that go against the order of the layers, or that are part of a circle
#' @param uses A data frame, from c_uses() or r_uses().
#' @param layer_of A function that names the layers of files.
#' @param layers A character vector: the layers, in order.
#' @return A character vector, with a line for each.
faults_in <- function(uses, layer_of, layers) {
  uses <- uses[uses$from != uses$to, ]
  files <- union(uses$from, uses$to)
  reaches <- table(factor(uses$from, files), factor(uses$to, files)) > 0
  for (file in files) reaches <- reaches | outer(reaches[, file], reaches[file, ], "&")
  is_circular <- reaches[cbind(uses$to, uses$from)] & !layer_of(uses$from) %in% recursive_layers
  is_upward <- match(layer_of(uses$from), layers) < match(layer_of(uses$to), layers)
  shown <- paste(uses$from, "uses", uses$name, "of", uses$to)
  c(
    sprintf("In no layer: %s", files[!layer_of(files) %in% layers]),
    sprintf("Against the layers: %s", shown[which(is_upward)]),
    sprintf("In a circle: %s", shown[is_circular])
  )
}

faults <- c(
  faults_in(c_uses(), dirname, c_layers),
  faults_in(r_uses(), function(file) sub("-.*", "", file), r_layers)
)
writeLines(faults)
quit(status = as.integer(length(faults) > 0))
