# Vectors that a function makes element by element, for `sapply()` and for the prelude.

#' Copy a scope and those around it, with their variables as they are now
#' @param scope A scope, or `NULL`.
#' @noRd
scope_snapshot <- function(scope) {
  if (!is.null(scope)) {
    copy <- list2env(as.list(scope), parent = emptyenv())
    copy$parent <- scope_snapshot(scope$parent)
    copy
  }
}

#' Make a lazy vector or matrix from a function of the prelude that has no effects
#' @param dims A list of one or two integer scalars.
#' @param f A function value, which takes a position in each of those.
#' @noRd
generated <- function(dims, f) {
  f$scope <- scope_snapshot(f$scope)
  node <- unit$node
  element <- function(at) {
    saved <- list(node = unit$node, shared = unit$shared, call_number = unit$call_number)
    on.exit(list2env(saved, unit))
    list2env(list(node = node, shared = list(), call_number = 0L), unit)
    positions <- Map(
      function(at, extent) c(position_at(at), list(up_to = extent)), split_offset(at, dims), dims
    )
    with_scope(f$scope, as_scalar(resolved(call_function(f, positions))))
  }
  before <- unit$n_variables
  sample <- block_of(element(scalar(new_variable("integer"), FALSE)))$value
  x <- lazy_vector(sample$type %||% "logical", count_product(dims), element)
  x <- apart(x, min((unit$n_variables - before) %/% 4L, max_terms))
  x$is_stable <- x$is_known <- FALSE
  # A tag that was made in the sample's block means nothing outside it.
  if (!is.null(sample$tag) && sample$tag$id <= before) x$tag <- sample$tag
  if (length(dims) == 2) with_dims(x, dims) else x
}

set_handler(".generate", function(count, f) generated(list(as_count(count)), f))

set_handler(".cells", function(nrow, ncol, f) generated(list(as_count(nrow), as_count(ncol)), f))

#' Call a function for each position up to a count, and join its values as `sapply()` does
#'
#' Their type is known only after the loop has been emitted, so the stores go to sites.
#' @param count An integer scalar.
#' @param f A function value.
#' @param keeps_dims Flag: whether matrices are stacked, and not taken as vectors.
#' @noRd
mapped <- function(count, f, keeps_dims = FALSE) {
  before <- emit_site()
  rounds <- list()
  emit_loop("map", character(), count = count, is_users = TRUE, function(at, exit) {
    value <- resolved(call_function(f, list(c(position_at(at), list(up_to = count)))))
    if (value$kind == "list") refuse("the function must give numbers. Use `lapply()` for lists.")
    if (value$kind != "nothing") {
      rounds[[length(rounds) + 1L]] <<- list(
        at = at, value = as_vector(as_number(value)), site = emit_site()
      )
    }
  })
  if (length(rounds) == 0) {
    return(nothing)
  }
  x <- mapped_values(rounds, count, before)
  last <- rounds[[length(rounds)]]$value
  if (!keeps_dims || is.null(last$dims) || is.null(x$dims)) {
    return(x)
  }
  dims <- lapply(last$dims, function(extent) {
    literal(static_value(extent, "the size of each matrix"))
  })
  with_dims(x, c(dims, list(count)), c(last$dimnames %||% vector("list", length(dims)), list(NULL)))
}

#' Store the values of a loop's rounds
#' @param rounds A list: for each time that its body was emitted, the `value`, the round's offset
#'   `at`, and a `site`.
#' @param count An integer scalar: the rounds.
#' @param before A block: a site before the loop.
#' @noRd
mapped_values <- function(rounds, count, before) {
  values <- lapply(rounds, `[[`, "value")
  last <- values[[length(values)]]
  type <- widest_of(gathered(values, "type"))
  least <- min(vapply(values, least_rank, 0))
  is_known <- !is.null(known_now(last$length))
  kept <- at_site(before, {
    height <- if (is_known) last$length else new_total(literal(0L))
    array <- new_array(type, if (is_known) count_product(list(height, count)) else height)
    list(height = height, array = array, rank = new_total(literal(as.integer(least))))
  })
  if (is.null(kept)) end_block()
  for (round in rounds) at_site(round$site, store_round(round, kept, count, is_known))
  height <- scalar(kept$height$id, FALSE)
  x <- array_vector(kept$array, count_product(list(height, count)))
  if (least < type_ranks[[type]]) x$tag <- new_tag(kept$rank, least)
  dropped_rows(with_dims(x, list(height, count), list(last$names, NULL)))
}

#' Store the value of one round
#' @param round,count As for mapped_values().
#' @param kept A list: the `array`, the `height` of its columns, and the greatest `rank` so far.
#' @param is_known Flag: whether that height is. Otherwise the first round sets it.
#' @noRd
store_round <- function(round, kept, count, is_known) {
  value <- round$value
  height <- kept$height
  if (!is_known) {
    emit_if(unchecked(round$at == 0L), {
      emit_move(height$id, value$length$id)
      length <- count_product(list(value$length, count))
      emit_instruction("reserve", out = kept$array, args = length$id, node = unit$node)
    })
  }
  fail_if(unchecked(value$length != height), "the values differ in length in ", the_call)
  emit_move(kept$rank$id, unchecked(max(kept$rank, tag_of(value)))$id)
  each_element(value, function(item, at) {
    emit_store(kept$array, unchecked(at + round$at * height), item)
  })
}

#' Make a matrix of one row a vector, as `sapply()` does
#' @param x A vector with two dimensions.
#' @noRd
dropped_rows <- function(x) {
  is_single <- unchecked(x$dims[[1]] == 1L)
  if (!isTRUE(pinned(is_single))) {
    if (!is_constant(is_single)) attr(x$dims, "is_dropped") <- is_single
    return(x)
  }
  name <- x$dimnames[[1]]
  x <- shapeless(x)
  is_short <- is.character(name) && isTRUE(known_now(x$length) <= max_list_length)
  x$names <- if (is_short) rep(name, pinned(x$length)) else if (!is.null(name)) NA
  x
}

set_handler(".map", function(count, f, keeps_dims = literal(FALSE)) {
  mapped(as_count(count), f, pinned(keeps_dims))
})

set_form("replicate", function(node) {
  given <- arguments_for(c("n", "expr", "simplify"), node$args)
  if (is.null(given$n) || is.null(given$expr)) refuse("it needs `n` and `expr`.")
  scope <- unit$scope
  run <- function(values) {
    unit$call_number <- node$number
    with_scope(scope, in_own_scope(given$expr))
  }
  path <- scope$path
  on.exit(scope$path <- path)
  count <- as_count(evaluate(given$n))
  simplify <- if (is.null(given$simplify)) {
    "array"
  } else {
    static_value(evaluate(given$simplify), "`simplify`")
  }
  scope$path <- paste(path, node$number)
  f <- list(kind = "function", call = run)
  if (isFALSE(simplify)) {
    call_builtin("Map", f, positions_to(count))
  } else {
    mapped(count, f, simplify == "array")
  }
})

# The code of the function is emitted for each member.
set_handler(c("Map", ".lapply"), function(f, ...) {
  f <- as_callee(f)
  lists <- lapply(list(...), members_in)
  count <- max(lengths(lists)) * all(lengths(lists) > 0)
  number <- unit$call_number
  members <- lapply(seq_len(count), function(k) {
    unit$call_number <- paste(number, k)
    as_kept(resolved(call_function(f, lapply(lists, function(one) {
      one[[(k - 1) %% length(one) + 1]]
    }))))
  })
  new_list(`names<-`(members, names(lists[[1]]) %||% ..1$strings))
})

# A loop that reads a local array would keep the loop's own assignments from being done in place.
set_handler(".stored_if_local", function(x) if (isFALSE(x$is_stable)) stored(x) else x)
