# Lists and data frames. Which members they have is known when compiling.

#' Apply one of R's functions to a value from outside, with its methods
#' @param env An environment: its place.
#' @param path A list, as for read_path().
#' @param fun A function.
#' @noRd
applied_outside <- function(env, path, fun) {
  eval(as.call(list(fun, read_path(env, path))), env)
}

#' Rely on what a function gives for a list from outside
#' @param x A list value that has a path.
#' @param fun A function.
#' @noRd
look_at <- function(x, fun) {
  guarded(x$place, list(), applied_outside, x$path, fun)
}

#' Give the names of a list's members, or `NULL`
#' @param x A list value.
#' @noRd
names_in <- function(x) {
  if (is.null(x$path)) names(x$members) else look_at(x, names)
}

#' Count a list's members
#' @param x A list value.
#' @noRd
count_members <- function(x) {
  if (is.null(x$path)) length(x$members) else look_at(x, length)
}

#' Tell whether a value is a data frame
#' @param x A value.
#' @noRd
is_frame <- function(x) {
  x$kind == "list" && (if (is.null(x$path)) isTRUE(x$is_frame) else look_at(x, is.data.frame))
}

#' Give the members of a list, or the elements of a vector whose length is known
#' @param x A value.
#' @return A list of values, with their names.
#' @noRd
members_in <- function(x) {
  x <- present(x)
  if (x$kind == "text") {
    return(lapply(x$strings, embedded_value))
  }
  if (x$kind != "list") {
    x <- as_vector(x)
    count <- static_value(x$length, "the length of a list")
    if (count > max_list_length) refuse_long_list()
    members <- lapply(seq_len(count) - 1L, function(k) like_elements(element_of(x, literal(k)), x))
    return(`names<-`(members, if (is.character(x$names)) x$names))
  }
  if (is.null(x$path)) {
    return(x$members)
  }
  if (count_members(x) > max_list_length) refuse_long_list()
  `names<-`(lapply(seq_len(count_members(x)), outside_member, x = x), names_in(x))
}

# Each member of a list has code of its own.
max_list_length <- 256

#' Refuse a list of too many members
#' @noRd
refuse_long_list <- function() {
  refuse("a list has at most ", max_list_length, " members. Use a vector, or `sapply()`.")
}

#' Make a list value
#' @param members A list of values.
#' @param is_frame Flag: whether it is a data frame.
#' @noRd
new_list <- function(members, is_frame = FALSE) {
  c(list(kind = "list"), if (is_frame) list(is_frame = TRUE), list(members = members))
}

#' Give a list with its members in place of its path
#' @param x A list value.
#' @noRd
local_list <- function(x) {
  if (is.null(x$path)) x else new_list(members_in(x), is_frame(x))
}

#' Give a member of a list from outside
#' @param x A list value that has a path.
#' @param member String or number.
#' @param operator String: `"$"` or `"[["`.
#' @noRd
outside_member <- function(x, member, operator = "[[") {
  capture(x$place, c(x$path, `names<-`(list(member), operator)))
}

#' Give a member of a list, or NULL
#' @param x,member,operator As for outside_member(), for any list.
#' @noRd
list_member <- function(x, member, operator = "[[") {
  if (!is.null(x$path)) {
    return(outside_member(x, member, operator))
  }
  x$members[[member, exact = operator != "$"]] %||% nothing
}

#' Give `x[[index]]` for a list or NULL. An index that the data decide is a branch for each member.
#' @param x,index Values.
#' @noRd
list_element <- function(x, index) {
  if (x$kind == "nothing") {
    return(x)
  }
  if (x$kind != "list") {
    return(call_builtin("[[", x, index))
  }
  if (index$kind == "text") {
    return(list_member(x, index$strings))
  }
  place <- placed_strictly(strict_position(index, NULL), literal(count_members(x)))
  fail_if(unchecked(!place$is_inside), "the index is NA in ", the_call)
  if (!is.null(pinned(place$at))) {
    return(list_member(x, pinned(place$at) + 1L))
  }
  members <- members_in(x)
  among <- function(k) {
    low <- seq_len(length(k) %/% 2)
    if (length(k) == 1) {
      members[[k]]
    } else {
      branched(unchecked(place$at < k[[length(low)]]), among(k[low]), among(k[-low]))
    }
  }
  resolved(among(seq_along(members)))
}

#' Give a part of a list, or of a data frame
#' @param x A list value.
#' @param indices A list of values.
#' @param drops Flag: whether one column of a data frame is a vector.
#' @noRd
list_part <- function(x, indices, drops) {
  has_rows <- length(indices) == 2 && is_frame(x)
  if (length(indices) != 1 && !has_rows) refuse("a list takes one index.")
  index <- indices[[length(indices)]]
  places <- `names<-`(seq_len(count_members(x)), names_in(x))
  if (index$kind != "absent") places <- places[static_value(index, "which members a list gives")]
  if (anyNA(places)) refuse("the list has no such member.")
  members <- lapply(places, list_member, x = x)
  if (!has_rows) {
    return(new_list(members, is_frame(x)))
  }
  if (indices[[1]]$kind != "absent") {
    members <- lapply(members, column_part, subscript_for(indices[[1]], frame_rows(x), NA))
  }
  if (drops && length(members) == 1) members[[1]] else new_list(members, TRUE)
}

#' Give some rows of a data frame's column
#' @param column A value.
#' @param index What subscript_for() gave.
#' @noRd
column_part <- function(column, index) {
  if (is_numbers(column) && is.null(column$dims)) {
    as_elements(part_at(as_vector(column), index))
  } else {
    list(kind = "unusable", why = "rows can be taken only from columns of numbers and factors.")
  }
}

#' Give a list with one member set, or removed if the value is NULL
#' @param x A list value.
#' @param index,value Values.
#' @noRd
with_member <- function(x, index, value) {
  if (!is.null(x$path) && look_at(x, is.environment)) {
    refuse("a compiled function cannot change what is outside it. Return the value.")
  }
  x <- local_list(x)
  member <- value_on_host(index) %||%
    refuse("which member of a list is assigned must be known when compiling. Use `lapply()`.")
  is_place <- is.numeric(member) && isTRUE(member >= 1 && member <= length(x$members) + 1)
  if (length(member) != 1 || !(is.character(member) || is_place)) {
    refuse("a member must be given by its name, or by a position up to one past the end.")
  }
  if (is_frame(x) && is_numbers(value)) value <- resized_column(value, frame_rows(x))
  x$members[[member]] <- if (value$kind != "nothing") as_kept(value)
  x
}

#' Recycle a new column to the rows of a data frame
#' @param value A scalar or a vector.
#' @param rows An integer scalar.
#' @noRd
resized_column <- function(value, rows) {
  check_replacing_length(rows, as_vector(value)$length)
  resized(value, rows)
}

#' Count the rows of a data frame. The length of a column can change without a new build.
#' @param x A list value.
#' @noRd
frame_rows <- function(x) {
  for (k in seq_len(count_members(x))) {
    column <- list_member(x, k)
    if (is_numbers(column) && is.null(column$dims)) {
      return(as_vector(column)$length)
    }
  }
  literal(if (is.null(x$path)) 0L else look_at(x, nrow))
}

#' Give the name after `$` as a value
#' @param node A node: the call.
#' @noRd
member_name <- function(node) {
  embedded_value(as.character(node$args[[2]]$expr))
}

set_form("$", function(node) {
  x <- present(evaluate(node$args[[1]]))
  if (x$kind != "list" && x$kind != "nothing") refuse("`$` needs a list. Use `[[` for a vector.")
  if (x$kind == "list") list_member(x, member_name(node)$strings, "$") else x
})

set_handler("$<-", function(x, name, value) {
  x <- if (x$kind == "nothing") new_list(list()) else present(x)
  if (x$kind != "list") refuse("`$` needs a list. Use `[[` for a vector.")
  with_member(x, name, value)
})

set_handler("list", function(...) new_list(lapply(list(...), as_kept)))

set_handler("as.list", function(x) new_list(members_in(x)))

set_handler("is.list", function(x) literal(present(x)$kind == "list"))

set_handler("is.data.frame", function(x) literal(is_frame(present(x))))

#' Join the numbers in a list, and in the lists inside it
#' @param x A value.
#' @noRd
unlisted <- function(x) {
  if (x$kind == "list") joined_values(lapply(members_in(x), unlisted)) else x
}

set_handler("unlist", function(x, use.names = literal(TRUE)) { # nolint: object_name_linter.
  x <- unlisted(present(x))
  if (!static_flag(use.names, "use.names")) x$names <- NULL
  x
})
