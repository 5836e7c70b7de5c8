# Reads, writes and builds the package's own kernels. A *variant* is one form of a kernel, as a list
# from variant_describe() in C.
#
# All this may run while R reads an array in the middle of sprintf() or of a radix sort, and neither
# can be entered twice. So nothing that writes source or lowers a primitive may call sprintf(),
# order(), or what sorts with that, as split() and factor() do.

#' Give the lines of a kernel's file
#' @param kernel A list with its `file`: a variant, or one from kernel_spec().
#' @noRd
kernel_lines <- function(kernel) {
  kernel_file(dirname(kernel$file), basename(kernel$file))
}

#' Read a kernel's parameters from its signature
#'
#' A list of parameters may stand in a macro whose name ends in `_PARAMETERS`.
#' @param variant A list: the variant. C code calls this.
#' @return A list with what read_parameter() gives for each, but for those of the fused steps.
#' @noRd
declared_parameters <- function(variant) {
  text <- gsub("\\\n", " ", paste0(kernel_lines(variant), "\n", collapse = ""), fixed = TRUE)
  find <- function(pattern, what) {
    found <- regmatches(text, regexec(pattern, text))[[1]]
    if (length(found) == 0) fail("argument", "`", variant$file, "` has no ", what, ".")
    found[[length(found)]]
  }
  for (name in names(variant$options)) find(paste0("\\b", name, "\\b"), paste("option", name))
  signature <- find(
    paste0("KERNEL\\s+", variant$name, "\\(\\s*SLICE,([^{]*)\\) \\{"), paste("kernel", variant$name)
  )
  signature <- sub("FUSED_PARAMETERS", "", signature, fixed = TRUE)
  while (length(macro <- regmatches(signature, regexpr("\\w+_PARAMETERS", signature)))) {
    signature <- sub(macro, find(paste0("#define ", macro, " ([^\n]*)"), macro), signature)
  }
  lapply(trimws(strsplit(gsub("\\s+", " ", signature), ",")[[1]]), read_parameter)
}

#' Read one parameter of a kernel
#' @param text String: its declaration.
#' @return A list of its `name`, what it `takes`, and whether it `is_written`.
#' @noRd
read_parameter <- function(text) {
  patterns <- c(
    matrix = "PUT\\(", buffer = "^global ", position = "^position_t ", long = "^long ",
    element = "^(real|value_t) "
  )
  takes <- names(Filter(function(pattern) grepl(pattern, text), patterns))
  if (length(takes) != 1) fail("argument", "No launch can pass the parameter `", text, "`.")
  list(
    name = sub("^.*\\b(\\w+)\\)?$", "\\1", text, perl = TRUE), takes = takes,
    is_written = grepl("^(OUTPUT|global (?!const))", text, perl = TRUE)
  )
}

#' Write the whole source of a variant
#' @param variant A list: the variant.
#' @noRd
variant_source <- function(variant) {
  variant$steps <- lapply(variant$steps, function(step) {
    if (step$kind == "operation" && is_complex_type[[step$domain]]) {
      step$operation <- complex_form(step$operation)
    }
    step
  })
  settings <- c("wide_totals", "wide", "cpu", "lanes", "adjacent", "group_items")
  macros <- c(
    paste(toupper(settings), as.integer(variant[settings])),
    paste("value_t", c_types[[variant$type]]), paste("VALUE_BITS", real_bits[[variant$type]]),
    paste("VALUE_IS_COMPLEX", as.integer(is_complex_type[[variant$type]])),
    paste0("BUILDS_", variant$name, " 1"), paste(names(variant$options), variant$options)
  )
  applied <- Filter(function(step) step$kind == "operation", variant$steps)
  used <- with_used(lapply(applied, `[[`, "operation"), vapply(applied, `[[`, "", "domain"))
  functions <- unique(Filter(length, lapply(used$rows, `[[`, "source")))
  fp64 <- variant$wide_totals || any(real_bits[used$domains] == 64)
  kernel <- with_entries(kernel_lines(variant))
  c(
    math_source(used$rows, used$domains, fp64, variant$cpu), "",
    unlist(Map(gsub, "\\bFUNCTION", function_name(seq_along(functions)), functions), FALSE, FALSE),
    paste("#define", macros), kernel_file("array", "lanes.h"), "",
    if (variant$name == "sweep") {
      sweep_source(variant, kernel, functions)
    } else {
      c(if (length(variant$steps)) evaluator_lines(variant, kernel, functions), "", kernel)
    }
  )
}

#' Begin each kernel of some source with the statement `ENTER`: see enter.h
#' @param lines Character vector: the source.
#' @noRd
with_entries <- function(lines) {
  openings <- grep("{", lines, fixed = TRUE)
  heads <- openings[findInterval(grep("^KERNEL ", lines) - 1, openings) + 1]
  replace(lines, heads, sub("{", "{ ENTER;", lines[heads], fixed = TRUE))
}

#' Build a variant
#' @param variant A list: the variant. C code calls this.
#' @return A kernel's handle, or `NULL` for one that is optional and does not build.
#' @noRd
build_variant <- function(variant) {
  tryCatch(
    build_generated(variant_source(variant), variant$name, variant$context),
    ropencl_build_error = function(error) if (!variant$is_optional) stop(error)
  )
}

#' Start a variant's build, which build_variant() will finish
#' @param variant A list: the variant. C code calls this.
#' @noRd
start_variant <- function(variant) {
  build_ahead(variant$context, generated_spec(variant_source(variant), variant$context))
}
