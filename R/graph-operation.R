# Operations: the elementwise primitives, which fuse. graph-table.R has those of R.
#
# In an operation's code, {1}, {2} and so on are the operands, already converted to the type that it
# works in. {T} is that type's name, and {r} is the result of its `builtin`. {i} is the element's
# position from 0, and {n} the length. {f} is the name of the function in its `source`.

# For each type, when it is the widest among the operands: the type to work in, and the result's.
type_rules <- local({
  number <- element_column("number")
  always <- function(type) rep(type, length(array_types))
  rule <- function(domains, results = domains) list(domains = domains, results = results)
  c(
    list(
      same = rule(array_types), number = rule(number), real = rule(real_types),
      test = rule(number, always("logical")), real_to_number = rule(real_types, number),
      search = rule(number, always("integer")), modulus = rule(number, part_types[number]),
      part = rule(real_types, part_types[real_types]), pair = rule(real_types, pair_types)
    ),
    sapply(array_types, function(type) rule(always(type)), simplify = FALSE)
  )
})

#' Define an operation
#' @param name String: what R calls it.
#' @param rule String: its name in `type_rules`.
#' @param real,integer Strings: its code for reals, and for integers or logicals.
#' @param builtin String: an OpenCL function that a CPU calls on vectors, or `NULL`.
#' @param builtin_arity Number: how many of the first operands that takes.
#' @param builtin_input String: code for what the builtin gets in place of an operand {x}.
#' @param fixed Character vector: the type that each operand always has, or `NA`.
#' @param shortcut Two strings: a test of some operands, and quicker code for when it holds.
#'   It is used if those operands are the same for all elements. Or `NULL`.
#' @param needs Character vector: the files of inst/kernels/math that `real` calls. Those name the
#'   files that they need in turn.
#' @param source Character vector: C of its own, in which `FUNCTION` stands for {f}. Or `NULL`.
#' @param uses A list of the `rows` whose code it calls, and of the `domains` that each works in. A
#'   row is an operation, or a list with only `needs`.
#' @param weight Number: about how much code it makes, where an addition makes 1.
#' @param paired A flag: whether the code gives a vector of two, for the pair of elements {i}.
#' @param tables Numeric vector: the operands that are whole arrays. Each stands for its address, a
#'   comma, and its length.
#' @param derivative A list, as graph-derivatives.R describes, or `NULL` if it has none.
#' @noRd
new_operation <- function(name, rule, real, integer = real, builtin = NULL, builtin_arity = 1,
                          builtin_input = "{x}", fixed = NA, shortcut = NULL, needs = NULL,
                          source = NULL, uses = NULL, weight = 1, paired = FALSE, tables = NULL,
                          derivative = NULL) {
  code <- paste(real, integer)
  arity <- max(field_numbers(code), 0L)
  operation <- c(type_rules[[rule]], list(
    name = name, arity = arity, rule = rule, real = real, integer = integer, builtin = builtin,
    builtin_arity = builtin_arity, builtin_input = builtin_input,
    fixed = as.character(fixed)[seq_len(arity)], shortcut = shortcut, needs = needs,
    source = source, uses = uses, weight = weight, positional = grepl("{i}", code, fixed = TRUE),
    paired = paired, is_table = seq_len(arity) %in% tables, derivative = derivative
  ))
  # Kernels are cached under this, so an operation that is made again needs no new one.
  c(operation, key = paste(unlist(operation[names(operation) != "derivative"]), collapse = "\n"))
}

#' List the operands that some code names
#' @param code String: an operation's code, or `NULL`.
#' @noRd
field_numbers <- function(code) {
  as.integer(unlist(regmatches(code, gregexpr("(?<=\\{)[0-9]+(?=\\})", code, perl = TRUE))))
}

#' Make an operation of a C function, for as long as something has a use for it
#' @param source Character vector: the function, named `FUNCTION`. It takes the operands and then
#'   the element's position.
#' @param types Character vector: those of its operands.
#' @param result String: the type of its value.
#' @param tables,uses As for new_operation().
#' @return What apply_operation() takes, or `NULL` if there are too many operands.
#' @noRd
function_operation <- function(source, types, result, tables = NULL, uses = NULL) {
  code <- paste0("{f}(", toString(c(sprintf("{%d}", seq_along(types)), "{i}")), ")")
  .Call(ffi_operation_new, new_operation(
    "function", result, code,
    fixed = types, source = source, uses = uses, weight = min(length(source), 60), tables = tables
  ))
}

#' Apply an operation, lazily
#' @param operation String: a name in `operations`. Or what function_operation() gave.
#' @param operands A list of arrays and R values, which are recycled.
#' @param spec A list from result_spec(), or `NULL` for a result that is like the first operand.
#' @noRd
apply_operation <- function(operation, operands, spec = NULL) {
  .Call(ffi_array_apply, operation, operands, spec)
}

#' Fill in the fields of a template
#' @param template Character vector: text with fields in braces.
#' @param fields A named vector: what takes their places.
#' @noRd
fill_in <- function(template, fields) {
  patterns <- paste0("{", names(fields), "}")
  for (k in seq_along(fields)) template <- gsub(patterns[[k]], fields[[k]], template, fixed = TRUE)
  template
}

#' Give the type that each of an operation's operands must have
#' @param operation A list, from new_operation().
#' @param domain String: the type that it works in.
#' @noRd
operand_types <- function(operation, domain) {
  replace(operation$fixed, is.na(operation$fixed), domain)
}

#' Write an operation as a C expression
#' @param operation A list, from new_operation().
#' @param domain,result Strings: the type that it works in, and that of its result.
#' @param operands Character vector: C for each, of the types from operand_types().
#' @param fields A named character vector: `r`, `i`, `n` and `f`, where the code has them.
#' @param code String: code in place of the operation's own, or `NULL`.
#' @noRd
operation_code <- function(operation, domain, result, operands, fields = NULL, code = NULL) {
  code <- code %||% if (real_bits[[domain]] > 0) operation$real else operation$integer
  builtin <- if (!is.null(operation$builtin) && !"r" %in% names(fields)) {
    builtin_call(operation, operands)
  }
  names(operands) <- seq_along(operands)
  code <- fill_in(
    code, c(fields, operands, T = c_types[[domain]], P = part_types[[domain]], r = builtin)
  )
  if (operation$rule == "real_to_number") converted(code, domain, result) else code
}

#' Write the call of an operation's builtin
#' @param operation,operands As for operation_code().
#' @noRd
builtin_call <- function(operation, operands) {
  paste0(operation$builtin, "(", toString(builtin_inputs(operation, operands)), ")")
}

#' Write C for each argument of an operation's builtin
#' @param operation,operands As for operation_code().
#' @noRd
builtin_inputs <- function(operation, operands) {
  input <- function(operand) fill_in(operation$builtin_input, c(x = operand))
  vapply(unname(operands[seq_len(operation$builtin_arity)]), input, "", USE.NAMES = FALSE)
}
