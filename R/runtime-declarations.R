# Reads the names of a struct's members from source.
#
# Before a probe has told which segments of the source are compiled, a name may have a definition in
# each of several, and all are followed. Each `;` is marked with its segment, as in `float x@3;`.

#' Give the last line of each conditional directive, after which a new segment starts
#' @param directives List: the source's directives, from find_directives().
#' @noRd
segment_ends <- function(directives) {
  directives$last[directives$word %in% conditional_words]
}

#' Collect what defines types in a source
#' @param directives List: the source's directives, from find_directives().
#' @param is_compiled Logical vector: whether each segment is compiled. `NULL` if that is not known.
#' @return A list of the `typedefs` outside functions, the `structs` that have tags, the `macros`
#'   without parameters, named by themselves, and whether the code `is_exact`ly what is compiled.
#' @noRd
index_types <- function(directives, is_compiled = NULL) {
  ends <- segment_ends(directives)
  is_kept <- c(TRUE, is_compiled %||% rep(TRUE, length(ends)))
  segment_of <- function(lines) findInterval(lines, ends + 1)
  ascii <- function(text) iconv(text, "UTF-8", "ASCII", sub = "_")
  is_macro <- directives$word == "define" & is_kept[segment_of(directives$first) + 1] &
    grepl("^\\w+\\s", directives$rest, perl = TRUE)
  macros <- ascii(sub("^\\w+", "", directives$rest[is_macro], perl = TRUE))
  homes <- segment_of(directives$first[is_macro])
  segments <- split(directives$code, segment_of(seq_along(directives$code)))
  segments <- segments[is_kept[as.integer(names(segments)) + 1]]
  # A macro may hold a whole definition.
  defining <- grepl("\\b(typedef|struct)\\b.*;", macros, perl = TRUE)
  texts <- c(ascii(vapply(segments, paste, "", collapse = "\n")), macros[defining])
  texts <- gsub(paste0(comment_or_literal, "|", attribute_pattern), " ", texts, perl = TRUE)
  marks <- paste0("@", c(names(segments), homes[defining]), ";")
  code <- paste(mapply(gsub, ";", marks, texts, MoreArgs = list(fixed = TRUE)), collapse = "\n")
  typedef <- paste0("\\)\\s*", braces, "(*SKIP)(*F)|\\btypedef\\b\\K(?:[^;{}]++|(?&body))*+(?=;)")
  list(
    typedefs = matches_of(typedef, code),
    structs = structs_in(code),
    macros = structure(
      paste0(gsub(attribute_pattern, " ", macros, perl = TRUE), "@", homes, recycle0 = TRUE),
      names = macro_names(directives)[is_macro]
    ),
    is_exact = !is.null(is_compiled)
  )
}

#' Find the definitions of structs and unions that have tags, also inside others
#' @param code String: source without comments.
#' @return A character vector, named as in `"struct body"`.
#' @noRd
structs_in <- function(code) {
  found <- matches_of(paste0("\\b(?:struct|union)\\s+\\w+\\s*", braces), code)
  names(found) <- gsub("\\s+", " ", sub("(?s)\\s*\\{.*", "", found, perl = TRUE))
  c(found, unlist(lapply(unname(sub("^[^{]*", "", found)), structs_in)))
}

#' Take a declaration apart
#' @param text String: a declaration with its segment, such as `"float a, b[2]@3"`.
#' @return A list of its `type`, its `segment`, and for each declarator its `name`, or `NA` if it is
#'   not plain, and its array `rank`. `words` has all the names that follow a struct's body.
#' @noRd
parse_declaration <- function(text) {
  segment <- as.integer(groups_of("@([0-9]+)$", text))
  text <- sub("@[0-9]+$", "", text)
  body <- groups_of(paste0("^([^{]*", braces, ")"), text)[1]
  rest <- if (is.null(body)) text else substring(text, nchar(body) + 1, nchar(text))
  rest <- gsub("(?<square>\\[(?:[^][]++|(?&square))*+\\])\\s*", "[", rest, perl = TRUE)
  declarators <- trimws(strsplit(rest, ",", fixed = TRUE)[[1]])
  plain <- "^([\\w\\s*]*?)\\b([A-Za-z_]\\w*)\\s*\\[*$"
  is_plain <- grepl(plain, declarators, perl = TRUE)
  type <- body %||% sub(plain, "\\1", c(declarators, "")[[1]], perl = TRUE)
  name <- replace(sub(plain, "\\2", declarators, perl = TRUE), !is_plain | !grepl("\\w", type), NA)
  list(
    type = type, segment = segment[segment > 0], name = name,
    rank = nchar(gsub("[^[]", "", declarators)),
    words = if (!is.null(body)) matches_of("\\w+", rest)
  )
}

#' Find what a type's name is defined as
#' @param name String: a type's name, such as `"real"` or `"struct body"`.
#' @param index List: the source's type definitions, from index_types().
#' @return A list for each definition: the `type` that it names, the `rank` of array that it adds,
#'   and its `segment`.
#' @noRd
definitions_of <- function(name, index) {
  if (grepl(" ", name, fixed = TRUE)) {
    return(lapply(unname(index$structs[names(index$structs) == name]), function(text) {
      list(type = text, rank = 0)
    }))
  }
  mentions <- grep(paste0("\\b", name, "\\b"), index$typedefs, value = TRUE, perl = TRUE)
  typedefs <- lapply(lapply(mentions, parse_declaration), function(parsed) {
    # A macro for an attribute may stand beside the name of a struct.
    if (name %in% c(parsed$name, parsed$words)) {
      rank <- parsed$rank[base::match(name, parsed$name)]
      list(type = parsed$type, rank = if (is.na(rank)) 0 else rank, segment = parsed$segment)
    }
  })
  macros <- lapply(unname(index$macros[names(index$macros) == name]), function(text) {
    segment <- as.integer(sub(".*@", "", text))
    list(type = sub("@[0-9]+$", "", text), rank = 0, segment = segment[segment > 0])
  })
  c(Filter(length, typedefs), macros)
}

#' Follow a type's definitions to their ends
#' @param type String: a type as it was written.
#' @param index List: the source's type definitions, from index_types().
#' @param seen Character vector: the names that led here.
#' @return A list for each meaning: the final `type`, which has a body if it is a struct, the `rank`
#'   of array, and the `segments` that must be compiled.
#' @noRd
meanings_of <- function(type, index, seen = character()) {
  if (!grepl("{", type, fixed = TRUE)) {
    type <- trimws(gsub(paste0("(?:", qualifier_pattern, "|[*\\s])+"), " ", type, perl = TRUE))
  }
  is_name <- grepl("^((struct|union) )?\\w+$", type) && !type %in% c(element_types(), seen)
  definitions <- if (is_name) definitions_of(type, index)
  if (length(definitions) == 0) {
    return(list(list(type = type, rank = 0, segments = integer())))
  }
  if (index$is_exact) definitions <- definitions[1]
  meanings <- unlist(recursive = FALSE, lapply(definitions, function(definition) {
    lapply(meanings_of(definition$type, index, c(seen, type)), function(meaning) {
      meaning$rank <- meaning$rank + definition$rank
      meaning$segments <- union(definition$segment, meaning$segments)
      meaning
    })
  }))
  # Where every branch gives a plain number, it does not matter which is compiled.
  is_number <- vapply(meanings, function(one) one$rank == 0 && one$type %in% element_types(), NA)
  if (all(is_number)) list(replace(meanings[[1]], "segments", list(integer()))) else meanings
}

#' Read the members of a struct
#' @param meaning List: one meaning of the struct's type, from meanings_of().
#' @param index List: the source's type definitions, from index_types().
#' @param outer Character vector: the structs that it is inside.
#' @return A list for each member: its `name`, array `rank`, `atomic` type, own `members`, and the
#'   `segments` that it needs. One that cannot be read has a `problem`. `NULL` for no struct.
#' @noRd
members_of <- function(meaning, index, outer = character()) {
  heading <- groups_of("^([^{]*)\\{", meaning$type)
  if (is.null(heading) || grepl("\\benum\\b", heading) || meaning$type %in% outer) {
    return(NULL)
  }
  if (grepl("\\bunion\\b", heading)) {
    return(list(list(problem = "it is or holds a union")))
  }
  body <- groups_of("(?s)\\{(.*)\\}", meaning$type)
  declarations <- matches_of(paste0("(?:[^;{}]++|", braces, ")+"), body)
  declarations <- grep("[^@0-9[:space:]]", declarations, value = TRUE)
  members <- lapply(declarations, declared_members, index, c(outer, meaning$type))
  lapply(unlist(members, recursive = FALSE), function(member) {
    replace(member, "segments", list(union(meaning$segments, member$segments)))
  })
}

#' Read the members that one declaration makes
#' @param declaration String: a declaration with its segment, such as `"float a, b[2]@3"`.
#' @param index,outer As for members_of().
#' @noRd
declared_members <- function(declaration, index, outer) {
  parsed <- parse_declaration(declaration)
  if (length(parsed$name) == 0 || anyNA(parsed$name)) {
    shown <- trimws(gsub("@[0-9]+", "", declaration))
    return(list(list(problem = paste0("its member `", shown, "` is no number, array or struct"))))
  }
  unlist(recursive = FALSE, lapply(meanings_of(parsed$type, index), function(meaning) {
    members <- members_of(replace(meaning, "segments", list(integer())), index, outer)
    Map(USE.NAMES = FALSE, parsed$name, parsed$rank, f = function(name, rank) {
      list(
        name = name, rank = rank + meaning$rank, members = members,
        atomic = base::match(meaning$type, paste0("atomic_", element_types()), 0),
        segments = union(parsed$segment, meaning$segments)
      )
    })
  }))
}

#' Read the members of a type, in each of its meanings
#' @param type String: a type as it was written.
#' @param index List: the source's type definitions, from index_types().
#' @return A list, as from members_of().
#' @noRd
members_of_type <- function(type, index) {
  unlist(lapply(meanings_of(as_written(type), index), members_of, index), recursive = FALSE)
}

#' List the ways from a struct to its members, and to theirs
#' @param members List: the struct's members, from members_of().
#' @param prefix String: the way to the struct that has them.
#' @param segments Integer vector: those that this way needs.
#' @return A list that gives for each way the `member`, its first `element`, and its `segments`.
#' @noRd
member_paths <- function(members, prefix = "", segments = integer()) {
  ways <- lapply(Filter(function(member) is.null(member$problem), members), function(member) {
    element <- element_path(member, prefix)
    needed <- union(segments, member$segments)
    own <- list(member = paste0(prefix, member$name), element = element, segments = list(needed))
    Map(c, own, member_paths(member$members, paste0(element, "."), needed))
  })
  none <- list(member = character(), element = character(), segments = list())
  do.call(Map, c(list(c, none), ways))
}

#' Write the way to a member, or to the first element of an array
#' @param member List: one member, from members_of().
#' @param prefix String: the way to its struct.
#' @noRd
element_path <- function(member, prefix) {
  paste0(prefix, member$name, strrep("[0]", member$rank))
}

#' Give names as the source has them
#'
#' PoCL's macros put `_cl_` before any name that a built-in function has too, such as `length`.
#' @param names Character vector: names of kernels, parameters or types, as a driver gives them.
#' @noRd
as_written <- function(names) {
  plain <- sub("^_cl_(?=[A-Za-z])", "", names, perl = TRUE)
  as.character(base::ifelse(plain %in% names, names, plain))
}
