# A struct's layout. The names of its members are read from the source; their types, sizes and
# offsets come from the device's compiler.

braces <- "(?<body>\\{(?:[^{}]++|(?&body))*+\\})"

#' @param pattern A string: a Perl regular expression.
#' @param text A string.
#' @return The first match's groups, or `NULL`.
#' @noRd
groups_of <- function(pattern, text) {
  found <- regmatches(text, regexec(pattern, text, perl = TRUE))[[1]]
  if (length(found)) unname(found[-1])
}

#' @param type A string: a type as it was written.
#' @param code A string: source, without comments or attributes.
#' @param depth A number: how many aliases were followed.
#' @return A string such as `"struct { int a; }"`, or `NULL` if the type is no struct or union.
#' @noRd
definition_of <- function(type, code, depth = 0) {
  qualifiers <- "\\b(const|volatile|restrict|(__)?(global|local|constant|private))\\b|\\*"
  type <- trimws(gsub(qualifiers, " ", type, perl = TRUE))
  if (grepl("{", type, fixed = TRUE)) {
    return(if (!grepl("^[^{]*\\benum\\b", type)) type)
  }
  if (depth > 16 || !grepl("^((struct|union)\\s+)?\\w+$", type) || type %in% element_types) {
    return(NULL)
  }
  patterns <- if (grepl("\\s", type)) {
    paste0("\\b(", sub("\\s+", "\\\\s+", type), "\\s*", braces, ")")
  } else {
    c(
      paste0("\\btypedef\\s+([^;{}]*", braces, ")[^;]*\\b", type, "\\b"),
      paste0("\\btypedef\\s+([^;{},]+?)[\\s*]+", type, "\\s*[,;]"),
      paste0("(?m)^\\s*#\\s*define\\s+", type, "[ \\t]+(.+)$")
    )
  }
  found <- Find(length, lapply(patterns, groups_of, code))
  if (length(found)) definition_of(found[[1]], code, depth + 1)
}

#' @param declaration A string, such as `"float a, b[2]"`.
#' @param code A string, as for definition_of().
#' @param depth A number: how many structs it is inside.
#' @return A list with a `name`, an array `rank` and perhaps `members` for each declarator.
#' @noRd
declared_members <- function(declaration, code, depth) {
  declarator <- "\\w+\\s*(?:\\[[^][]*\\]\\s*)*"
  parts <- groups_of(
    paste0("(?s)^\\s*(.*?[\\w}]\\s*?)(?<=[\\s}])\\s*(", declarator, "(?:,\\s*", declarator, ")*)$"),
    declaration
  )
  if (is.null(parts)) {
    fail("unsupported", "its member `", trimws(declaration), "` is no number, array or struct")
  }
  type <- sub("(?s).*\\s", "", trimws(parts[[1]]), perl = TRUE)
  pattern <- paste0("\\btypedef\\s+([^;{}]+?)\\s+\\Q", type, "\\E\\s*(\\[[^;]*\\])\\s*;")
  array <- groups_of(pattern, code)
  definition <- definition_of(array[1] %||% parts[[1]], code)
  members <- if (length(definition)) members_of(definition, code, depth + 1)
  declarators <- regmatches(parts[[2]], gregexpr(declarator, parts[[2]], perl = TRUE))[[1]]
  lapply(declarators, function(text) {
    list(
      name = sub("\\W.*", "", text), rank = nchar(gsub("[^[]", "", paste(text, array[2]))),
      members = members, atomic = match(type, paste0("atomic_", element_types), 0)
    )
  })
}

#' @param definition A string, from definition_of(), or `NULL`.
#' @param code,depth As for declared_members().
#' @noRd
members_of <- function(definition, code, depth = 0) {
  if (is.null(definition) || depth > 32) fail("unsupported", "its definition was not found")
  if (grepl("^[^{]*\\bunion\\b", definition)) fail("unsupported", "it is or holds a union")
  body <- gsub("(?m)^\\s*#.*$", "", groups_of("(?s)\\{(.*)\\}", definition), perl = TRUE)
  pieces <- regmatches(body, gregexpr(paste0("(?:[^;{}]++|", braces, ")+"), body, perl = TRUE))[[1]]
  unlist(lapply(pieces[grepl("\\S", pieces)], declared_members, code, depth), recursive = FALSE)
}

#' @param members A list, from members_of().
#' @param value A string: a C expression of the outermost struct.
#' @param prefix A string: the way from that to these members.
#' @return A probe for each member, each followed by those of its own members.
#' @noRd
member_probes <- function(members, value, prefix = "") {
  unlist(lapply(members, function(member) {
    path <- paste0(prefix, member$name)
    element <- paste0(path, strrep("[0]", member$rank))
    c(
      sprintf(
        "ROPENCL_MEASURE(ropencl_out, __builtin_offsetof(__typeof__(%s), %s), %s.%s, %s.%s)",
        value, path, value, path, value, element
      ),
      member_probes(member$members, value, paste0(element, "."))
    )
  }))
}

#' @param members A list, from members_of(), or `NULL`.
#' @param value A string: a C expression of the struct.
#' @param site A list, from probe_site().
#' @return A function that gives the measures of the struct, and then of each member in turn.
#' @noRd
probe_struct <- function(members, value, site) {
  probes <- c(
    sprintf("ROPENCL_MEASURE(ropencl_out, 0, %s, %s)", value, value), member_probes(members, value)
  )
  numbers <- matrix(as.double(run_probe(site, probes, 6 * length(probes))), 6)
  rownames(numbers) <- c("offset", "size", "alignment", "element_size", "position", "class")
  taken <- 0
  function() as.list(numbers[, taken <<- taken + 1])
}

#' @param member A list: one from members_of().
#' @param next_measures A function, from probe_struct().
#' @param start A number: the offset of the struct that it is in.
#' @noRd
measured_member <- function(member, next_measures, start) {
  measures <- next_measures()
  if (member$atomic > 0) measures$position <- member$atomic
  is_flag <- measures$position == -1 && measures$element_size == 1
  if (is.null(member$members) && measures$position <= 0 && !is_flag) {
    fail("unsupported", "its member `", member$name, "` is no number, array or struct")
  }
  list(
    name = member$name, offset = measures$offset - start, size = measures$size,
    alignment = measures$alignment, count = measures$size / measures$element_size,
    is_array = member$rank > 0,
    type = if (is_flag) "bool" else c("struct", element_types)[[measures$position + 1]],
    layout = if (length(member$members)) measured_struct(member$members, measures, next_measures)
  )
}

#' @param members A list, from members_of().
#' @param own A list: the struct's own measures.
#' @param next_measures A function, from probe_struct().
#' @noRd
measured_struct <- function(members, own, next_measures) {
  members <- lapply(members, measured_member, next_measures, own$offset)
  column <- function(name) vapply(members, `[[`, 0, name)
  gaps <- c(column("offset"), own$element_size) - c(0, column("offset") + column("size"))
  # Padding is shorter than the alignment of what follows it.
  if (any(gaps >= c(column("alignment"), max(own$alignment, column("alignment"))))) {
    fail("unsupported", "it has members that come from a macro")
  }
  list(size = own$element_size, alignment = own$alignment, members = members)
}

#' @param type A string: a parameter's type, as written.
#' @param value A string: a C expression of that type.
#' @param site A list, from probe_site(), or `NULL`.
#' @return A list of the `name`, `size` and `alignment`, and either the `members` or the `problem`
#'   with them. `NULL` if the type is no struct or union.
#' @noRd
struct_layout <- function(type, value, site) {
  if (is.null(site) || !is_probeable(value)) {
    return(NULL)
  }
  value <- paste0("(", value, ")")
  with_members <- function() {
    attribute <- "__attribute__\\s*(?<round>\\((?:[^()]++|(?&round))*+\\))"
    code <- gsub(attribute, " ", compiled_code(site), perl = TRUE)
    members <- members_of(definition_of(type, code), code)
    next_measures <- probe_struct(members, value, site)
    own <- next_measures()
    c(list(name = type), measured_struct(members, own, next_measures))
  }
  as_bytes <- function(problem) {
    own <- tryCatch(probe_struct(NULL, value, site)(), ropencl_build_error = function(error) NULL)
    # Clang's classes for a struct and a union.
    if (isTRUE(own$class %in% 12:13)) {
      list(name = type, size = own$size, alignment = own$alignment, problem = problem)
    }
  }
  tryCatch(with_members(),
    ropencl_unsupported_error = function(error) as_bytes(conditionMessage(error)),
    ropencl_build_error = function(error) as_bytes("its members could not be read from the source")
  )
}
