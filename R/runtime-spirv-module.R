# Reads a SPIR-V module's instructions, and checks its structure.

spirv_opcodes <- c(
  name = 5, string = 7, memory_model = 14, entry_point = 15, capability = 17, void = 19, int = 21,
  float = 22, vector = 23, image = 25, sampler = 26, array = 28, struct = 30, pointer = 32,
  constant = 43, "function" = 54, parameter = 55, function_end = 56, call = 57, decorate = 71,
  group_decorate = 74
)

# How many operands each of those has at least.
spirv_operands <- c(2, 2, 2, 3, 1, 1, 3, 2, 3, 9, 1, 3, 1, 3, 3, 4, 2, 0, 3, 2, 1)

#' Raise the error for a module that cannot be used
#' @param problem String: what is wrong, as a clause.
#' @noRd
fail_spirv <- function(problem) {
  fail("argument", "`file` is no usable SPIR-V module: ", problem, ".")
}

#' Cut a module into instructions, and keep those that the package reads
#' @param words Numeric vector: a module.
#' @return A list of the `op` and `operands` of each instruction among `spirv_opcodes`.
#' @noRd
spirv_instructions <- function(words) {
  starts <- numeric(length(words))
  count <- 0
  at <- 6
  while (at <= length(words) && words[[at]] >= 2^16) {
    starts[[count <- count + 1]] <- at
    at <- at + words[[at]] %/% 2^16
  }
  if (at != length(words) + 1) fail_spirv("it is damaged or cut short")
  starts <- starts[seq_len(count)]
  known <- base::match(words[starts] %% 2^16, spirv_opcodes)
  starts <- starts[!is.na(known)]
  known <- known[!is.na(known)]
  operands <- lapply(starts, function(at) words[at + seq_len(words[[at]] %/% 2^16 - 1)])
  if (any(lengths(operands) < spirv_operands[known])) fail_spirv("it is damaged")
  list(op = names(spirv_opcodes)[known], operands = operands)
}

#' Give one operand of each instruction of a kind
#' @param module List: the instructions, from spirv_instructions().
#' @param op String: the kind, which is a name of `spirv_opcodes`.
#' @param position Number: the operand, from 1.
#' @noRd
spirv_column <- function(module, op, position) {
  vapply(module$operands[module$op == op], `[`, 0, position)
}

#' Read a module, and check that it is complete and for OpenCL
#' @param bytes Raw vector: the module, in either byte order.
#' @return The list from spirv_instructions(), with little-endian `bytes` and what it `needs`.
#' @noRd
read_spirv <- function(bytes) {
  magic <- as.raw(c(3, 2, 0x23, 7))
  if (!identical(bytes[1:4], magic) && !identical(bytes[4:1], magic)) {
    fail_spirv("it does not start as one")
  }
  if (length(bytes) %% 4 != 0 || length(bytes) < 24) fail_spirv("it is cut short")
  quads <- matrix(bytes, 4)[if (identical(bytes[1:4], magic)) 1:4 else 4:1, ]
  module <- spirv_instructions(colSums(matrix(as.double(quads), 4) * 256^(0:3)))
  capabilities <- spirv_column(module, "capability", 1)
  addressing <- spirv_column(module, "memory_model", 1)
  if (!6 %in% capabilities || !isTRUE(addressing %in% 1:2)) fail_spirv("it is not for OpenCL")
  used <- c(spirv_column(module, "entry_point", 2), spirv_column(module, "call", 3))
  edges <- module$op[module$op %in% c("function", "function_end")]
  if (!identical(edges, rep(c("function", "function_end"), length(edges) %/% 2)) ||
    !all(used %in% spirv_column(module, "function", 2))) {
    fail_spirv("it is damaged or cut short")
  }
  if (!any(module$op == "entry_point")) fail_spirv("it has no kernel")
  c(module, list(bytes = as.vector(quads), needs = list(
    version = paste(as.integer(quads[3:2, 2]), collapse = "."), address_bits = 32 * addressing,
    fp64 = 10 %in% capabilities
  )))
}
