# S4 methods for the functions of base R that have no generic. array-attach.R has what the generics
# do before they dispatch.

#' Set a method for each way in which at least one of some arguments is an array
#'
#' The generic is the usual one of the function, which other packages share.
#' @param name A string: a function, or a group of them.
#' @param count A number: how many of its first arguments may be arrays.
#' @param method A function: what runs for all of them.
#' @param except A numeric vector: positions among those that are never dispatched on.
#' @param class A character vector: what stands for an array, in each position.
#' @param order A list of expressions that evaluate arguments as R's function does, up to the last
#'   that may be an array. `NULL` asks R, which will do unless the order depends on the call.
#' @noRd
set_methods <- function(name, count, method, except = NULL, class = "cl_array", order = NULL) {
  here <- topenv()
  is_new <- !isGroup(name) && !is.primitive(get(name, here)) && is.null(masks[[name]])
  if (is_new) suppressMessages(setGeneric(name, where = here))
  choices <- replace(lapply(rep_len(class, count), c, "ANY"), except, "ANY")
  classes <- as.matrix(expand.grid(choices))
  for (row in seq_len(nrow(classes) - 1)) setMethod(name, unname(classes[row, ]), method, here)
  if (is_new) masks[[name]] <- new_mask(get(name, here), setdiff(seq_len(count), except), order)
}

masks <- new.env(parent = emptyenv())

# Loading puts R's own copy of each generic in the namespace, and then runs this.
setLoadAction(function(namespace) {
  for (name in names(masks)) assign(name, as_mask(get(name, namespace), masks[[name]]), namespace)
})

#' List the names that R's help gives the package's S4 methods
#' @param generics Character vector: the functions whose methods are listed.
#' @noRd
s4_aliases <- function(generics) {
  here <- topenv()
  unlist(lapply(generics, function(generic) {
    signatures <- findMethods(generic, here)@signatures
    shown <- vapply(signatures, paste, "", collapse = ",")
    unique(paste0(generic, ",", c(shown, sub("(,ANY)+$", "", shown)), "-method"))
  }))
}
