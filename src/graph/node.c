#include "node.h"

#include "../runtime/objects/handle.h"
#include "../runtime/system/error.h"
#include "dry_run.h"

#include <string.h>

static bool new_nodes_keep_operands;
static size_t n_transformations;

// Stored nodes that still have operands: for a transformation, and for a dry run as they were.
enum { LOG_KEPT, LOG_PLANNED, N_LOGS };
static SEXP logs;

// Puts an entry first in a log, which is a pairlist.
static void add_to_log(R_xlen_t log, SEXP entry) {
  PROTECT(entry);
  if (!logs) {
    logs = Rf_allocVector(VECSXP, N_LOGS);
    R_PreserveObject(logs);
  }
  SET_VECTOR_ELT(logs, log, Rf_cons(entry, VECTOR_ELT(logs, log)));
  UNPROTECT(1);
}

// Empties a log, and gives what it had.
static SEXP take_log(R_xlen_t log) {
  if (!logs) {
    return R_NilValue;
  }
  SEXP entries = VECTOR_ELT(logs, log);
  SET_VECTOR_ELT(logs, log, R_NilValue);
  return entries;
}

SEXP node_new(node_kind_t kind, element_t type, uint64_t length, SEXP context, size_t n_operands,
              size_t extra_bytes) {
  const size_t bytes = sizeof(node_t) + extra_bytes;
  SEXP node = PROTECT(Rf_allocVector(VECSXP, NODE_OPERANDS + (R_xlen_t)n_operands));
  SET_VECTOR_ELT(node, NODE_DATA, Rf_allocVector(RAWSXP, (R_xlen_t)bytes));
  SET_VECTOR_ELT(node, NODE_CONTEXT, context);
  node_t *data = memset(node_data(node), 0, bytes);
  data->kind = kind;
  data->type = type;
  data->length = length;
  data->n_operands = (uint32_t)n_operands;
  data->keeps_operands = new_nodes_keep_operands;
  UNPROTECT(1);
  return node;
}

SEXP node_like(SEXP node) {
  const node_t *data = node_data(node);
  const size_t bytes = (size_t)XLENGTH(VECTOR_ELT(node, NODE_DATA));
  SEXP copy = node_new(data->kind, data->type, data->length, VECTOR_ELT(node, NODE_CONTEXT),
                       data->n_operands, bytes - sizeof *data);
  memcpy(node_data(copy), data, bytes);
  node_data(copy)->keeps_operands = new_nodes_keep_operands;
  SET_VECTOR_ELT(copy, NODE_DEFINITION, VECTOR_ELT(node, NODE_DEFINITION));
  return copy;
}

SEXP node_of_buffer(SEXP buffer_, element_t type) {
  const buffer_t *buffer = handle_get(buffer_, KIND_BUFFER, "`x`");
  const uint64_t length = buffer->length * buffer->type.width / element_types[type].device.width;
  SEXP node =
      PROTECT(node_new(NODE_INPUT, type, length, handle_ancestor(buffer_, KIND_CONTEXT), 0, 0));
  node_store(node, buffer_);
  UNPROTECT(1);
  return node;
}

// Lets go of all that a stored node was made from.
static void drop_operands(SEXP node) {
  for (R_xlen_t i = NODE_DEFINITION; i < XLENGTH(node); i++) {
    SET_VECTOR_ELT(node, i, R_NilValue);
  }
  node_data(node)->keeps_operands = false;
}

// Gives a node a buffer, after which it needs no operands.
static void set_buffer(SEXP node, SEXP buffer) {
  const node_t *data = node_data(node);
  PROTECT(buffer);
  if (is_dry_run && data->kind != NODE_INPUT) {
    SEXP before = PROTECT(Rf_allocVector(RAWSXP, sizeof *data));
    memcpy(RAW(before), data, sizeof *data);
    add_to_log(LOG_PLANNED, Rf_list3(node, before, VECTOR_ELT(node, NODE_BUFFER)));
    UNPROTECT(1);
  } else if (data->keeps_operands && n_transformations > 0) {
    add_to_log(LOG_KEPT, node);
  } else {
    drop_operands(node);
  }
  SET_VECTOR_ELT(node, NODE_BUFFER, buffer);
  UNPROTECT(1);
}

void node_store(SEXP node, SEXP buffer) {
  node_t *data = node_data(node);
  if (node_has_parts(data) && !is_dry_run) {
    handle_release(&node_buffer(node)->resource);
  }
  set_buffer(node, buffer);
  data->is_stored = true;
  if (data->kind != NODE_CALL && !is_dry_run) {
    buffer_t *memory = node_buffer(node);
    memory->n_nodes = memory->n_nodes > 0 ? 2 : 1;
  }
  data->notes.cost = (cost_t){1, sizeof(uint64_t), 1, 0, 0, node_bytes(data)};
}

void node_store_parts(SEXP node, SEXP buffer, uint64_t n_parts) {
  node_t *data = node_data(node);
  set_buffer(node, buffer);
  data->n_parts = n_parts;
  data->notes.cost = (cost_t){1, sizeof(uint64_t), 1, 1, 0, node_bytes(data)};
}

void nodes_undo_stores(void *unused) {
  (void)unused;
  for (SEXP rest = take_log(LOG_PLANNED); rest != R_NilValue; rest = CDR(rest)) {
    SET_VECTOR_ELT(CAAR(rest), NODE_BUFFER, CADDR(CAR(rest)));
    memcpy(node_data(CAAR(rest)), RAW(CADR(CAR(rest))), sizeof(node_t));
  }
}

bool nodes_keep_operands(bool keeps) {
  const bool old = new_nodes_keep_operands;
  new_nodes_keep_operands = keeps;
  return old;
}

void nodes_count_transformation(bool starts) {
  n_transformations = starts ? n_transformations + 1 : n_transformations - 1;
  new_nodes_keep_operands = n_transformations > 0;
  if (n_transformations == 0) {
    for (SEXP rest = take_log(LOG_KEPT); rest != R_NilValue; rest = CDR(rest)) {
      drop_operands(CAR(rest));
    }
  }
}

context_t *array_context(SEXP handle) {
  return handle_get(handle, KIND_CONTEXT, "The array's context");
}

context_t *node_context(SEXP node) {
  return array_context(VECTOR_ELT(node, NODE_CONTEXT));
}

buffer_t *node_buffer(SEXP node) {
  return handle_get(VECTOR_ELT(node, NODE_BUFFER), KIND_BUFFER, "The array's memory");
}

void fail_contexts(void) {
  call_package("fail_contexts", R_NilValue);
  Rf_error("An error was not signalled.");
}
