# The intermediate form that inference writes and the later passes read. docs/compiler.md follows a
# function through it.
#
# A *variable* is a number, by which `unit` has its `types`, `stems`, `capacities` and `roles`:
#
# * "constant": its value is `known`;
# * "uniform": the same for all elements. Its present value is `known`, and its `formula` gives that
#   again at a later call. It is worked out in the prologue;
# * "local": set once on each way to its uses;
# * "mutable": a running total;
# * "input": a parameter of the whole function.
#
# An array has a capacity, which is `Inf` on the heap and 0 for one from outside. No array changes
# once it is filled: an assignment to an element stores into a copy, and compile-coalesce.R takes
# the copies out again.
#
# An *instruction* is a list with an `op`, the variables that it sets as `out`, and those that it
# reads as `args`. In its `code`, {1} is the first of those.
#
# | op      | What it does                                                                        |
# |---------|-------------------------------------------------------------------------------------|
# | compute | `out = code`. It has the table's `row`, or the `linear` arguments, for derivatives. |
# | effect  | The same, with an effect. Without `out`, `code` is a statement.                     |
# | load    | `out = {1}[{2}]`                                                                    |
# | store   | `out[{1}] = {2}`                                                                    |
# | reserve | Makes room for {1} elements in `out`, and keeps the first {2} if that is given.     |
# | copy    | Makes `out` the first {2} elements of {1}.                                          |
# | fail    | Stops the element with a `problem`, if `code` holds.                                |
# | if      | Runs `body` or `other`.                                                             |
# | each    | Runs `body` for `out` from 0 to below {1}.                                          |
# | loop    | Runs `body` until a jump leaves it.                                                 |
# | region  | Runs `body`. A `jump` whose `out` is its {1} goes to its end.                       |
# | call    | Calls the function `callee`.                                                        |
# | site    | Stands for `body`, which inference may add to later.                                |

# The state of the translation that is under way.
unit <- new.env(parent = emptyenv())

#' Run the passes of one translation, with a unit of its own
#' @param settings Named list: the unit's first members.
#' @param code Expression: the passes.
#' @noRd
with_unit <- function(settings, code) {
  saved <- as.list(unit)
  clear <- function() rm(list = ls(unit), envir = unit)
  on.exit({
    clear()
    list2env(saved, unit)
  })
  clear()
  list2env(envir = unit, c(settings, list(
    n_variables = 0L, n_serials = 0L, types = character(), stems = character(),
    capacities = numeric(), roles = character(), known = list(), formulas = list(),
    pins = integer(), constants = new.env(), memo = new.env(), prologue_memo = new.env(),
    prologue = new_block(is_open = TRUE), functions = list(), trees = list(), hints = new.env(),
    callees = new.env(), captured = new.env(), captures = list(), guards = list(),
    shared = list(), active = list(), level = 0L, inlined = 0L, has_tags = FALSE,
    has_classes = FALSE, is_differentiated = FALSE, first_changeable = 0L,
    summed_arguments = list(), names = character(),
    fixed_places = list(), standard = list()
  )))
  code
}

#' Give a number that nothing else in this translation has
#' @noRd
new_serial <- function() {
  unit$n_serials <- unit$n_serials + 1L
}

#' Set an element of a vector in an environment. `env$x[[k]] <- value` would copy the vector.
#' @param env An environment.
#' @param name String: the vector.
#' @param k Number: the element, which may be past the end.
#' @param value An R value that is not `NULL`.
#' @noRd
set_element <- function(env, name, k, value) {
  force(value)
  force(k)
  x <- env[[name]]
  env[[name]] <- NULL
  x[[k]] <- value
  env[[name]] <- x
  invisible()
}

#' Make a variable
#' @param type String: an element type, `"long"`, `"running"`, `"key"` or `"label"`.
#' @param role String: see above.
#' @param capacity Number: that of an array, or NA.
#' @noRd
new_variable <- function(type, role = "local", capacity = NA_real_) {
  id <- unit$n_variables <- unit$n_variables + 1L
  if (id > length(unit$roles)) {
    more <- max(id, 256L)
    unit$roles <- c(unit$roles, rep("local", more))
    unit$capacities <- c(unit$capacities, rep(NA_real_, more))
  }
  set_element(unit, "types", id, type)
  if (role != "local") set_element(unit, "roles", id, role)
  if (!is.na(capacity)) set_element(unit, "capacities", id, capacity)
  id
}

#' Give the type of a variable, which may be made only as the argument is evaluated
#' @param id Number: the variable.
#' @noRd
variable_type <- function(id) {
  force(id)
  unit$types[[id]]
}

#' Give an R value the type that stands for a variable's on the host
#' @param value An R value of length 1.
#' @param type String: the variable's type.
#' @noRd
as_known <- function(value, type) {
  switch(type,
    logical = as.logical(value),
    integer = if (isTRUE(abs(value) < 2^31)) as.integer(value) else NA_integer_,
    complex = ,
    complex_float = as.complex(value),
    as.double(value)
  )
}

#' Give the variable that has a constant value
#' @param value One R number or flag.
#' @param type String: its type.
#' @noRd
constant_variable <- function(value, type) {
  value <- as_known(value, type)
  key <- sprintf("%s%a%a", type, as.double(Re(value)), Im(value))
  id <- unit$constants[[key]]
  if (is.null(id)) {
    id <- unit$constants[[key]] <- new_variable(type, "constant")
    set_element(unit, "known", id, value)
  }
  id
}

#' Make an empty block of instructions
#' @param is_open Flag: whether instructions are being added to it.
#' @noRd
new_block <- function(is_open = FALSE) {
  block <- new.env(FALSE, emptyenv())
  block$code <- list()
  block$is_open <- is_open
  block
}

#' Add an instruction to the current block
#' @param op String: its kind.
#' @param ... Its other members.
#' @noRd
emit_instruction <- function(op, ...) {
  instruction <- list(op = op, ...)
  set_element(unit$block, "code", length(unit$block$code) + 1L, instruction)
}

#' Collect the instructions that some code emits
#' @param code Expression: steps of inference.
#' @param block An environment, from new_block().
#' @param is_nested Flag: whether it is user's code that may not run, or run often.
#' @return The block, with the code's `value`, unless it `has_ended` in a jump or a failure. A
#'   nested one then has the `way` to its end.
#' @noRd
block_of <- function(code, block = new_block(), is_nested = FALSE) {
  outer <- list(block = unit$block, scope = unit$scope, node = unit$node)
  unit$block <- block
  block$is_open <- TRUE
  scope <- if (is_nested) unit$scope else list(depth = 0L)
  scope$depth <- scope$depth + 1L
  on.exit({
    scope$depth <- scope$depth - 1L
    block$is_open <- FALSE
    block$exit <- NULL
    list2env(outer, unit)
  })
  block$has_ended <- TRUE
  # This is callCC(), with less of the C stack. That limits how deeply code can nest.
  delayedAssign("exit", return(block), assign.env = block)
  block$value <- code
  block$has_ended <- FALSE
  if (is_nested) block$way <- list(site = block, state = current_state(), value = block$value)
  block
}

#' Leave the steps that fill the current block, since nothing after this point can run
#' @noRd
end_block <- function() {
  unit$block$exit
}

#' Emit a place where instructions can be added later, and give its block
#' @noRd
emit_site <- function() {
  site <- new_block()
  emit_instruction("site", body = site)
  site
}

#' Add instructions to an earlier block, where nothing that was computed since can be used
#' @param site An environment: the block.
#' @param code Expression, as for block_of().
#' @noRd
at_site <- function(site, code) {
  memo <- unit$memo
  unit$memo <- new.env()
  block_of(code, site)
  unit$memo <- memo
  site$value
}

#' Give what was remembered under a key, if it was computed on the way here
#' @param key String.
#' @noRd
recalled <- function(key) {
  found <- unit$memo[[key]]
  if (!is.null(found) && found$block$is_open) found$value
}

#' Remember a value for the rest of the current block, and give it
#' @param key String.
#' @param value Any R value.
#' @noRd
remembered <- function(key, value) {
  force(value)
  unit$memo[[key]] <- list(block = unit$block, value = value)
  value
}

#' Emit a pure computation, unless the same one has run on the way here
#' @param code String: a C expression.
#' @param args Integer vector: the variables of its fields.
#' @param type String: that of the result.
#' @param ... Further members of the instruction.
#' @return The variable that has the result.
#' @noRd
compute <- function(code, args, type, ...) {
  force(args)
  key <- if (!any(unit$roles[args] == "mutable")) paste(c(args, type, code), collapse = " ")
  id <- if (!is.null(key)) recalled(key)
  if (is.null(id)) {
    id <- new_variable(type)
    emit_instruction("compute", out = id, args = args, code = code, ...)
    if (!is.null(key)) remembered(key, id)
  }
  id
}

#' Emit an assignment of one variable to another
#' @param out,id Numbers: the two variables.
#' @noRd
emit_move <- function(out, id) {
  emit_instruction("compute", out = out, args = id, code = "{1}", linear = 1L)
}

#' Compute a variable when compiling if its operands are constant, and once if they are uniform
#' @param fold A function that gives the result from the operands' R values, or `NULL`.
#' @param args Integer vector: the operands.
#' @param type String: that of the result.
#' @param code Expression: steps that emit the computation, and give its variable.
#' @noRd
folded <- function(fold, args, type, code) {
  force(args)
  roles <- unit$roles[args]
  is_constant <- roles == "constant"
  if (is.null(fold) || !all(is_constant | roles == "uniform")) {
    return(code)
  }
  value <- as_known(do.call(fold, unit$known[args]), type)
  if (all(is_constant)) {
    return(constant_variable(value, type))
  }
  outer <- list(block = unit$block, memo = unit$memo)
  unit$block <- unit$prologue
  unit$memo <- unit$prologue_memo
  id <- code
  list2env(outer, unit)
  if (unit$roles[[id]] == "local") set_formula(id, fold, args, value)
  id
}

#' Make a variable uniform
#' @param id Number: the variable.
#' @param fold,args As for folded().
#' @param value An R value: what that gives now.
#' @noRd
set_formula <- function(id, fold, args, value) {
  set_element(unit, "roles", id, "uniform")
  set_element(unit, "known", id, value)
  set_element(unit, "formulas", id, list(fold = fold, args = args))
}

#' Give a variable's value, and if it is uniform rely on that: another needs a new translation
#' @param id Number: the variable.
#' @return An R value, or `NULL` if it is known only when running.
#' @noRd
pinned_variable <- function(id) {
  force(id)
  if (unit$roles[[id]] == "uniform") {
    set_element(unit, "roles", id, "constant")
    unit$pins <- c(unit$pins, id)
  }
  if (unit$roles[[id]] == "constant") unit$known[[id]]
}

#' Turn a block into a list of instructions, with its sites in place and its blocks as lists too
#' @param block An environment, from block_of().
#' @noRd
flattened <- function(block) {
  rewritten(block, function(one) if (one$op == "site") one$body else list(one))
}

#' Replace each instruction of some code, after those inside it
#' @param code A list of instructions, or a block.
#' @param replace A function of an instruction, which gives a list of them.
#' @noRd
rewritten <- function(code, replace) {
  pieces <- if (is.environment(code)) code$code else code
  for (k in seq_along(pieces)) {
    one <- pieces[[k]]
    if (!is.null(one$body)) one$body <- rewritten(one$body, replace)
    if (!is.null(one$other)) one$other <- rewritten(one$other, replace)
    pieces[k] <- list(replace(one))
  }
  as.list(unlist(pieces, recursive = FALSE))
}

#' List all instructions of some code, each before those inside it
#' @param code A list of instructions, from flattened().
#' @noRd
all_instructions <- function(code) {
  found <- list()
  visit <- function(code) {
    for (instruction in code) {
      found[[length(found) + 1L]] <<- instruction
      if (!is.null(instruction$body)) visit(c(instruction$body, instruction$other))
    }
  }
  visit(code)
  found
}

#' Gather one member of some instructions into a vector
#' @param instructions A list.
#' @param name String: the member.
#' @noRd
gathered <- function(instructions, name) {
  unlist(lapply(instructions, `[[`, name))
}
