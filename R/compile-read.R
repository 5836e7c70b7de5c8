# The first pass: reads a function's code into a tree of nodes, which have no types yet.
#
# A node is a list with a `kind`, its `expr`, and the `tree` and source `line` that it is from:
#
# * "constant", "name" and "empty";
# * "call": a `head`, which is a node, and `args`. A loop also has the names that it `assigns`, and
#   whether it `may_stop` early;
# * "chain": a `first` operand, and `links`, which are calls without theirs. A sum of many terms
#   would nest too deeply;
# * "closure": the tree `inner` of a local function.

#' Read a function
#' @param formals A pairlist or a list: its formal arguments.
#' @param body An expression.
#' @param outer The tree of the function that it stands in, or `NULL`.
#' @param line Number: where it starts in its file, or `NULL`.
#' @return An environment: its `formals`, their `defaults`, its `body`, the names that it `assigns`
#'   and `uses`, those that it or a function inside it `raises` with `<<-`, its `size` in calls, and
#'   whether it `has_loops` and `has_return`.
#' @noRd
read_function <- function(formals, body, outer = NULL, line = outer$line) {
  tree <- list2env(parent = emptyenv(), list(
    formals = as.character(names(formals)), assigns = character(), raises = character(), size = 0L,
    has_loops = FALSE, line = line, outer = outer, code = list(formals, body)
  ))
  formals <- as.list(formals)
  defaults <- formals[!vapply(formals, is_required, NA)]
  tree$defaults <- lapply(defaults, read_node, tree)
  tree$body <- read_node(body, tree)
  tree$uses <- unique(all.names(body))
  tree$has_return <- any(tree$uses == "return")
  tree$shared <- intersect(tree$raises, c(tree$formals, tree$assigns))
  if (!is.null(outer)) outer$raises <- union(outer$raises, tree$raises)
  tree
}

#' Read an expression
#' @param expr An expression.
#' @param tree An environment: that of its function, which is being read.
#' @noRd
read_node <- function(expr, tree) {
  if (is.name(expr)) {
    name <- as.character(expr)
    if (!nzchar(name)) {
      return(list(kind = "empty"))
    }
    return(list(kind = "name", name = name, expr = expr, tree = tree, line = tree$line))
  }
  if (is.call(expr) && identical(expr[[1]], quote(`(`))) {
    return(read_node(expr[[2]], tree))
  }
  node <- list(kind = "constant", expr = expr, tree = tree, line = tree$line)
  if (!is.call(expr)) {
    node
  } else if (identical(expr[[1]], quote(`function`))) {
    c(list(kind = "closure", inner = read_function(expr[[2]], expr[[3]], tree)), node[-1])
  } else if (is_link(expr) && is_link(expr[[2]])) {
    c(read_chain(expr, tree), node[-1])
  } else {
    read_call(expr, as.list(expr)[-1], tree)
  }
}

#' Tell whether an expression applies to two operands an operator that often comes in long chains
#' @param expr An expression.
#' @noRd
is_link <- function(expr) {
  is.call(expr) && length(expr) == 3 && is.name(expr[[1]]) && is.null(names(expr)) &&
    any(as.character(expr[[1]]) == c("+", "-", "*", "/", "&", "|"))
}

#' Read operations that each have the one before for their first operand
#' @param expr,tree As for read_node().
#' @noRd
read_chain <- function(expr, tree) {
  calls <- list()
  while (is_link(expr)) {
    calls[[length(calls) + 1L]] <- expr
    expr <- expr[[2]]
  }
  first <- read_node(expr, tree)
  links <- lapply(rev(calls), function(call) read_call(call, as.list(call)[3], tree))
  list(kind = "chain", first = first, links = links)
}

#' Read a call, and note what it assigns
#' @param expr,tree As for read_node().
#' @param operands A list of expressions: its arguments.
#' @noRd
read_call <- function(expr, operands, tree) {
  name <- if (is.name(expr[[1]])) as.character(expr[[1]]) else ""
  tree$size <- tree$size + 1L
  node <- list(kind = "call", expr = expr, tree = tree, line = tree$line, number = tree$size)
  node$head <- read_node(expr[[1]], tree)
  before <- length(tree$assigns)
  if (any(name == c("<-", "=", "for", "<<-")) && length(operands) > 1) {
    field <- if (name == "<<-") "raises" else "assigns"
    set_element(tree, field, length(tree[[field]]) + 1L, target_name(operands[[1]]))
  }
  lines <- if (name == "{") attr(expr, "srcref")[-1]
  node$args <- operands
  for (k in seq_along(operands)) {
    if (k <= length(lines)) tree$line <- lines[[k]][[1]]
    node$args[[k]] <- read_node(operands[[k]], tree)
  }
  tree$line <- node$line
  if (any(name == c("for", "while", "repeat"))) {
    tree$has_loops <- TRUE
    node$assigns <- unique(tree$assigns[before + seq_len(length(tree$assigns) - before)])
    node$may_stop <- any(c("break", "return", "stop") %in% all.names(expr))
  }
  node
}

#' Give the name of the variable that an assignment changes
#' @param target An expression: its left side.
#' @noRd
target_name <- function(target) {
  while (is.call(target) && length(target) > 1) target <- target[[2]]
  as.character(target)[[1]]
}

#' Give the line of a node: in its file if R kept the source, and else in its function as printed
#' @param node A node.
#' @noRd
line_of <- function(node) {
  if (!is.null(node$line)) {
    return(node$line)
  }
  tree <- node$tree
  while (!is.null(tree$outer)) tree <- tree$outer
  lines <- deparse(as.function(c(as.list(tree$code[[1]]), tree$code[2])))
  start <- substr(trimws(deparse(node$expr, nlines = 1)), 1, 20)
  c(grep(start, lines, fixed = TRUE, useBytes = TRUE), 1L)[[1]]
}
