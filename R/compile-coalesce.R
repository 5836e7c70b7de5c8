# Part of the third pass: gives several arrays one place where that changes nothing.
#
# Two arrays *conflict* if one is set while the other is *live*, which is to say still to be read.
# Arrays that do not conflict can share a place, and then a copy from one to the other is dropped.
# That is how `x[i] <- 0` in a loop comes to be one store. Long arrays share places to save memory
# too.

# The longest local vector.
max_local_length <- 2^24

#' Coalesce the arrays of a function, and write out the copies that remain
#' @param fun A list, from add_function().
#' @return The same, with the `places`: for each variable, the one whose place it has.
#' @noRd
coalesced <- function(fun) {
  is_array <- !is.na(unit$capacities) & unit$capacities > 0
  passed <- c(fun$parameters, fun$free, fun$results)
  graph <- list2env(
    list(is_array = is_array, heads = new.env(), labels = new.env(), has_changed = TRUE)
  )
  while (graph$has_changed) {
    list2env(
      list(has_changed = FALSE, conflicts = new.env(), copies = list(), set = integer()), graph
    )
    live_before(fun$code, passed[is_array[passed]], graph, 0L)
  }
  fun$places <- shared_places(graph, passed)
  fun$code <- without_copies(fun$code, graph, fun$places, passed)
  fun
}

#' Give the arrays that are live before some code, and note its conflicts and copies
#' @param code A list of instructions.
#' @param live Integer vector: those that are live after it.
#' @param graph An environment: the `conflicts` of each array, the `copies`, the arrays that are
#'   `set`, and what is live at the `labels` and at the `heads` of loops. If those have grown, it
#'   `has_changed`.
#' @param depth Number: the loops around it.
#' @noRd
live_before <- function(code, live, graph, depth) {
  for (one in rev(code)) {
    live <- switch(one$op,
      compute = , effect = , fail = live,
      jump = graph$labels[[as.character(one$out)]],
      `if` = union(
        live_before(one$body, live, graph, depth), live_before(one$other, live, graph, depth)
      ),
      region = {
        graph$labels[[as.character(one$args)]] <- live
        live_before(one$body, live, graph, depth)
      },
      each = , loop = live_at_head(one, live, graph, depth),
      live_before_access(one, live, graph, depth)
    )
  }
  live
}

#' Give the arrays that are live before a loop, as live_before() does
#' @param loop A list: the instruction.
#' @param live,graph,depth As for live_before().
#' @noRd
live_at_head <- function(loop, live, graph, depth) {
  key <- paste(loop$op, loop$label, loop$out)
  known <- union(graph$heads[[key]], if (loop$op == "each") live)
  head <- union(known, live_before(loop$body, known, graph, depth + 1L))
  if (length(head) > length(known)) graph$has_changed <- TRUE
  graph$heads[[key]] <- head
}

#' Give the arrays that are live before an instruction that reads or sets some, as live_before()
#' does
#' @param one A list: the instruction.
#' @param live,graph,depth As for live_before().
#' @noRd
live_before_access <- function(one, live, graph, depth) {
  read <- one$args[graph$is_array[one$args]]
  set <- one$out[graph$is_array[one$out]]
  if (one$op == "copy") {
    copy <- list(out = set, source = read, depth = depth, live = live)
    set_element(graph, "copies", length(graph$copies) + 1L, copy)
  }
  others <- switch(one$op, copy = setdiff(live, read), call = c(live, read, set), live)
  for (array in set) {
    key <- as.character(array)
    graph$conflicts[[key]] <- union(graph$conflicts[[key]], others[others != array])
    set_element(graph, "set", length(graph$set) + 1L, array)
  }
  is_partial <- one$op == "store" || (one$op == "reserve" && length(one$args) == 2)
  unique(c(if (is_partial) c(live, set) else live[is.na(base::match(live, set))], read))
}

#' Choose the place of each array
#' @param graph An environment, from live_before().
#' @param passed Integer vector: the function's parameters and results, which keep their own.
#' @return Integer vector, by variable. The capacity of a place becomes the greatest of its arrays'.
#' @noRd
shared_places <- function(graph, passed) {
  places <- seq_len(unit$n_variables)
  conflicts <- graph$conflicts
  share <- function(a, b) {
    pair <- places[c(a, b)]
    if (pair[[2]] %in% passed) pair <- rev(pair)
    keys <- as.character(pair)
    is_free <- pair[[1]] != pair[[2]] && can_hold(pair[[1]], pair[[2]], passed) &&
      !any(places[conflicts[[keys[[1]]]]] == pair[[2]]) &&
        !any(places[conflicts[[keys[[2]]]]] == pair[[1]])
    if (is_free) {
      places[places == pair[[2]]] <<- pair[[1]]
      assign(keys[[1]], union(conflicts[[keys[[1]]]], conflicts[[keys[[2]]]]), conflicts)
      set_element(unit, "capacities", pair[[1]], max(unit$capacities[pair]))
    }
    is_free
  }
  copies <- Filter(function(copy) length(copy$source) == 1, graph$copies)
  for (copy in copies[base::order(-as.integer(gathered(copies, "depth")))]) {
    share(copy$source, copy$out)
  }
  long <- setdiff(places[graph$set], passed)
  kept <- integer()
  for (array in long[unit$capacities[long] > max_short_length]) {
    if (is.null(Find(function(place) share(place, array), kept))) kept <- c(kept, array)
  }
  places
}

#' Tell whether one array's place is of a kind that can hold another
#' @param place,array Numbers: their variables.
#' @param passed As for shared_places().
#' @noRd
can_hold <- function(place, array, passed) {
  capacities <- unit$capacities[c(place, array)]
  variable_type(place) == variable_type(array) &&
    (capacities[[1]] == Inf) == (capacities[[2]] == Inf) &&
    !array %in% passed && (!place %in% passed || capacities[[1]] >= capacities[[2]])
}

#' Drop the copies within one place, write the others as loops, and check what the heap is asked for
#' @param code A list of instructions.
#' @param graph,passed As for shared_places().
#' @param places What that gave.
#' @noRd
without_copies <- function(code, graph, places, passed) {
  is_still_read <- new.env()
  for (copy in graph$copies) {
    key <- paste(copy$out, copy$source)
    is_still_read[[key]] <- isTRUE(is_still_read[[key]]) ||
      any(places[c(copy$live, passed)] == places[copy$source])
  }
  rewritten(code, function(one) {
    switch(one$op,
      reserve = reserving_code(one),
      copy = if (places[[one$out]] != places[[one$args[[1]]]]) {
        copying_code(one, isFALSE(is_still_read[[paste(one$out, one$args[[1]])]]))
      },
      list(one)
    )
  })
}

#' Give the instructions that make room in an array
#' @param one A list: a `reserve` or `copy`, of which only `out`, `node` and the given `args` count.
#' @param args Integer vector: as for a `reserve`.
#' @noRd
reserving_code <- function(one, args = one$args) {
  if (unit$capacities[[one$out]] < Inf) {
    return(NULL)
  }
  too_long <- list(node = one$node, words = c(
    "a local vector has at most ", format(max_local_length, big.mark = ","),
    " elements, but it has more in ", the_call
  ))
  kept <- if (length(args) == 2) "{3}" else "0"
  list(
    list(
      op = "fail", args = args[[1]], code = sprintf("{1} > %.0f", max_local_length),
      problem = too_long
    ),
    list(
      op = "fail", out = one$out, args = c(one$out, args), problem = out_of_heap,
      code = paste0("!r_reserve(heap, &{1}, {2}, ", kept, ")")
    )
  )
}

#' Give the instructions that copy an array
#' @param copy A list: the instruction.
#' @param is_last Flag: whether nothing reads its source afterwards. Two on the heap then swap
#'   places.
#' @noRd
copying_code <- function(copy, is_last) {
  source <- copy$args[[1]]
  count <- copy$args[[2]]
  if (is_last && all(unit$capacities[c(source, copy$out)] == Inf)) {
    return(list(list(op = "effect", args = c(copy$out, source), code = "r_swap(&{1}, &{2})")))
  }
  at <- new_variable("integer")
  item <- new_variable(variable_type(source))
  capacity <- min(unit$capacities[c(copy$out, source)][c(TRUE, unit$capacities[[source]] > 0)])
  limit <- if (unit$roles[[count]] %in% c("constant", "uniform")) {
    count
  } else if (capacity < Inf) {
    literal_count(capacity)$id
  }
  c(reserving_code(copy, count),
    list(list(op = "each", out = at, args = count, limit = limit, body = list(
    list(op = "load", out = item, args = c(source, at)),
    list(op = "store", out = copy$out, args = c(at, item))
  ))))
}

#' Give the places of some variables in a function
#' @param fun A list, from coalesced().
#' @param ids Integer vector: the variables, which may be newer than that.
#' @noRd
placed_variables <- function(fun, ids) {
  ids <- as.integer(ids)
  base::ifelse(ids <= length(fun$places), fun$places[ids], ids)
}
