# The parameters of a SPIR-V module's kernels. OpenCL promises them only for source.

#' Read a string, which SPIR-V packs four bytes to a word and ends with a zero
#' @param words Numeric vector: operands that start with the string.
#' @noRd
spirv_string <- function(words) {
  bytes <- as.raw(rep(words, each = 4) %/% 256^(0:3) %% 256)
  as_utf8(rawToChar(bytes[cumsum(bytes == 0) == 0]))
}

#' Write an array's type as C does
#' @param element String: the type of its elements.
#' @param length_id Number: the id of the constant that is its length.
#' @param module List: the module, from read_spirv().
#' @return A string such as `"float[2][3]"`, or `"struct"` unless it holds a known count of numbers.
#' @noRd
spirv_array <- function(element, length_id, module) {
  at <- base::match(length_id, spirv_column(module, "constant", 2))
  extent <- spirv_column(module, "constant", 3)[at]
  if (is.na(at) || !sub("\\[.*", "", element) %in% element_types()) {
    return("struct")
  }
  sub("(\\[|$)", sprintf("[%.0f]\\1", extent), element)
}

#' Describe a type of a module as a driver would
#' @param module List: the module, from read_spirv().
#' @param id Number: the type's id.
#' @param depth Number: how many types it is inside.
#' @return A list of the type as `written`, its address `space`, and an image's `access`.
#' @noRd
spirv_type <- function(module, id, depth = 0) {
  kinds <- c("void", "int", "float", "vector", "array", "image", "sampler", "pointer")
  types <- which(module$op %in% kinds)
  at <- types[base::match(id, vapply(module$operands[types], `[[`, 0, 1))]
  type <- list(written = "struct", space = "private", access = "none")
  if (is.na(at) || depth > 10) {
    return(type)
  }
  x <- module$operands[[at]]
  inner <- function(position) spirv_type(module, x[[position]], depth + 1)$written
  pick <- function(choices, value) as.list(choices)[[as.character(value)]] %||% "unknown"
  type$written <- switch(module$op[[at]],
    void = "void",
    int = pick(c(`8` = "char", `16` = "short", `32` = "int", `64` = "long"), x[[2]]),
    float = pick(c(`16` = "half", `32` = "float", `64` = "double"), x[[2]]),
    vector = paste0(inner(2), x[[3]]),
    array = spirv_array(inner(2), x[[3]], module),
    image = paste0("image", x[[3]] + 1, "d", if (x[[5]] == 1) "_array", "_t"),
    sampler = "sampler_t",
    pointer = paste0(inner(3), "*")
  )
  if (module$op[[at]] == "image") {
    type$access <- pick(c(`0` = "read_only", `1` = "write_only", `2` = "read_write"), x[[9]])
  } else if (module$op[[at]] == "pointer") {
    type$space <- pick(c(`0` = "constant", `4` = "local", `5` = "global"), x[[2]])
    # A struct that is passed by value is a pointer into private memory.
    if (type$space == "unknown") type[c("written", "space")] <- list("struct", "private")
    type$written <- sub("^struct[*]$", "void*", type$written)
  }
  type
}

#' List the ids of the parameters that are never written through
#' @param module List: the module, from read_spirv().
#' @noRd
spirv_constants <- function(module) {
  no_write <- spirv_column(module, "decorate", 2) == 38 & spirv_column(module, "decorate", 3) %in% 6
  ids <- spirv_column(module, "decorate", 1)[no_write]
  groups <- Filter(function(x) x[[1]] %in% ids, module$operands[module$op == "group_decorate"])
  c(ids, unlist(groups))
}

#' Give the types that the translator noted for a kernel's parameters, if it did
#' @param module List: the module, from read_spirv().
#' @param kernel String: the kernel's name.
#' @noRd
spirv_noted_types <- function(module, kernel) {
  notes <- vapply(module$operands[module$op == "string"], function(x) spirv_string(x[-1]), "")
  prefix <- paste0("kernel_arg_type.", kernel, ".")
  unlist(strsplit(substring(notes[startsWith(notes, prefix)], nchar(prefix) + 1), ",", TRUE))
}

#' List the operands of each of a function's parameters
#' @param module List: the module, from read_spirv().
#' @param id Number: the function's id.
#' @noRd
spirv_parameters <- function(module, id) {
  at <- which(module$op == "function")[[base::match(id, spirv_column(module, "function", 2))]]
  count <- base::match(FALSE, module$op[-seq_len(at)] == "parameter") - 1
  module$operands[at + seq_len(count)]
}

#' Read one kernel's parameters, as the columns that classify_parameters() takes
#' @param entry Numeric vector: the operands of an entry point.
#' @param module List: the module, from read_spirv().
#' @param unsigned Character vector: the parameters that the user says are unsigned.
#' @noRd
spirv_kernel <- function(entry, module, unsigned) {
  parameters <- spirv_parameters(module, entry[[2]])
  ids <- vapply(parameters, `[[`, 0, 2)
  types <- lapply(parameters, function(x) spirv_type(module, x[[1]]))
  column <- function(name) vapply(types, `[[`, "", name)
  labels <- module$operands[module$op == "name"][base::match(ids, spirv_column(module, "name", 1))]
  names <- vapply(labels, function(x) spirv_string(x[-1]), "")
  unusable <- !grepl("^[A-Za-z_]\\w{0,255}$", names, perl = TRUE) | duplicated(names)
  names[unusable] <- paste0("arg", which(unusable))
  written <- column("written")
  noted <- spirv_noted_types(module, spirv_string(entry[-(1:2)]))[seq_along(ids)]
  is_unsigned <- grepl("^(char|short|int|long)", written) &
    (names %in% unsigned | grepl("^u(char|short|int|long|nsigned)", noted %||% ""))
  list(
    name = make.unique(names), space = column("space"),
    written = paste0(base::ifelse(is_unsigned, "u", ""), written),
    constant = ids %in% spirv_constants(module), access = column("access")
  )
}

#' Read the parameters of every kernel, and check the names in `unsigned`
#' @param module List: the module, from read_spirv().
#' @param unsigned Character vector: the parameters that the user says are unsigned.
#' @return For each kernel, the columns that classify_parameters() takes.
#' @noRd
spirv_kernels <- function(module, unsigned) {
  entries <- module$operands[module$op == "entry_point"]
  kernels <- lapply(entries, spirv_kernel, module, unsigned)
  names(kernels) <- vapply(entries, function(entry) spirv_string(entry[-(1:2)]), "")
  integers <- unlist(lapply(kernels, function(x) x$name[grepl("char|short|int|long", x$written)]))
  if (!all(unsigned %in% integers)) {
    expected <- paste("among the integer parameters:", quoted(unique(integers), "\""))
    fail_argument("unsigned", expected, unsigned)
  }
  kernels
}
