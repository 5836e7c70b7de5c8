#include "admit.h"

#include "../runtime/memory/allocator.h"
#include "../runtime/system/count.h"
#include "activity.h"
#include "call.h"
#include "plan.h"
#include "schedule.h"
#include "tape.h"
#include "waiting.h"

// The longest chain of kernels that may wait for each other.
enum { MAX_DEPTH = 16 };

// A node that reads through so many views is taken for the step of a stencil.
enum { STENCIL_VIEWS = 3 };

// The graph of a long loop may keep so many of the arrays of its rounds, or else so many bytes.
enum { MAX_LOOP_BUFFERS = 4, MAX_LOOP_BYTES = 256 * 1024 * 1024 };

static bool defers_all;

bool admit_defer_all(bool defers) {
  const bool old = defers_all;
  defers_all = defers;
  return old;
}

// Tells whether a node keeps so much memory in use that it should be computed. A loop such as
// `total <- total + cl_array(x)` would otherwise keep every `x`.
static bool retains_too_much(SEXP node, const cost_t *cost) {
  if (cost->n_buffers <= 2) {
    return false;
  }
  const context_t *context = node_context(node);
  const uint64_t limit = allocator_limit(context);
  const uint64_t bytes = node_bytes(node_data(node));
  const bool hoards = node_data(node)->notes.cut_kinds != 0 && cost->n_buffers > MAX_LOOP_BUFFERS &&
                      cost->retained_bytes > MAX_LOOP_BYTES;
  return (hoards || cost->retained_bytes > limit / 3) && cost->retained_bytes > 2 * bytes &&
         allocator_has_room(context, bytes);
}

// Counts a use of each of a node's operands.
static void note_uses(SEXP node) {
  notes_t *notes = &node_data(node)->notes;
  for (size_t i = 0; i < node_data(node)->n_operands; i++) {
    if (node_operand(node, i) != R_NilValue) {
      notes_t *own = &node_data(node_operand(node, i))->notes;
      own->n_uses = (uint8_t)smaller(own->n_uses + 1, UINT8_MAX);
      notes->cut_kinds |= own->cut_kinds;
    }
  }
}

// Finds the cost of a node that fuses, and keeps that within bounds.
static void admit_fusing(SEXP node) {
  notes_t *notes = &node_data(node)->notes;
  note_uses(node);
  notes->cost = cost_estimate(node);
  // The estimate counts a shared node once for each use.
  if (!cost_fits(&notes->cost) || retains_too_much(node, &notes->cost)) {
    plan_t plan;
    schedule_fit(&plan, node);
    notes->cost = plan.tally.cost;
    if (retains_too_much(node, &notes->cost)) {
      schedule_compute(node);
    }
  }
}

// Keeps the chain of kernels below a node short. It cuts that where the node's own kernel would, so
// that a loop needs the same few kernels in every round.
static void limit_depth(SEXP node) {
  if (node_data(node)->notes.cost.depth >= MAX_DEPTH) {
    schedule_shorten(node);
  }
  if (node_data(node)->notes.cost.depth >= MAX_DEPTH) {
    schedule_compute(node);
  }
}

// Takes in an operation. A table is read whole, and so must be stored.
static void admit_operation(SEXP node) {
  for (size_t i = 0; i < node_data(node)->n_operands; i++) {
    if (node_operation(node)->is_table[i] && !node_is_loaded(node_data(node_operand(node, i)))) {
      schedule_compute(node_operand(node, i));
    }
  }
  admit_fusing(node);
}

// Takes in a view or a gather, which may read a part of its first operand, or read it many times.
static void admit_part(SEXP node) {
  const node_t *data = node_data(node);
  SEXP operand = node_operand(node, 0);
  const node_t *source = node_data(operand);
  // Fused, each step of a stencil would redo the one before it at every neighbour.
  const bool is_stencil = source->notes.cost.n_views >= STENCIL_VIEWS && source->notes.n_uses > 0 &&
                          data->length >= source->length / 2 && data->length <= source->length &&
                          !node_is_loaded(source) &&
                          allocator_has_room(node_context(node), 2 * node_bytes(source));
  if (is_stencil) {
    schedule_compute(operand);
  } else if (repeats_work(node)) {
    limit_depth(operand);
  }
  admit_fusing(node);
  // A small part of an array should not keep all of it in use.
  const uint64_t retained = data->notes.cost.retained_bytes;
  if (retained > SMALL_BYTES && retained / 8 > node_bytes(data)) {
    schedule_compute(node);
  }
}

// Takes in a reduction, which waits so that it can fuse with what uses it.
static void admit_reduction(SEXP node) {
  node_t *data = node_data(node);
  cost_t below = {0};
  for (size_t i = 0; i < data->n_operands; i++) {
    cost_add(&below, node_data(node_operand(node, i))->notes.cost);
  }
  node_reduction(node)->held_bytes = below.retained_bytes;
  below.retained_bytes = node_bytes(data);
  data->notes.cost = cost_of_loading(below);
  limit_depth(node);
  if (node_reduction(node)->method.reports ||
      !(defers_all || allocator_has_room(node_context(node), 2 * node_bytes(data)))) {
    schedule_compute(node);
  } else if (!defers_all) {
    schedule_later(node);
  }
}

SEXP admit_node(SEXP node) {
  PROTECT(node);
  if (is_recording) {
    tape_add_node(node);
  }
  activity_inherit(node);
  const node_kind_t kind = node_data(node)->kind;
  (kind == NODE_OPERATION   ? admit_operation
   : kind == NODE_REDUCTION ? admit_reduction
   : kind == NODE_UPDATE    ? admit_fusing
                            : admit_part)(node);
  UNPROTECT(1);
  return node;
}

SEXP admit_call(SEXP call, SEXP results, bool is_eager) {
  cost_t *below = &node_data(call)->notes.cost;
  below->retained_bytes = call_result_bytes(call);
  for (size_t i = 0; i < node_data(call)->n_operands; i++) {
    const node_t *operand = node_data(node_operand(call, i));
    cost_add(below, operand->notes.cost);
    // A lowering may store an operand that fuses.
    below->retained_bytes += node_is_loaded(operand) ? 0 : node_bytes(operand);
  }
  activity_inherit(call);
  for (R_xlen_t i = 0; i < XLENGTH(results); i++) {
    activity_inherit(VECTOR_ELT(results, i));
    node_data(VECTOR_ELT(results, i))->notes.cost = cost_of_loading(*below);
  }
  if (!is_eager && below->depth < MAX_DEPTH) {
    // One that takes an epilogue is as lazy as the map that may follow it.
    if (defers_all || call_takes_epilogue(call)) {
      return R_NilValue;
    }
    if (waiting_affords(VECTOR_ELT(call, NODE_CONTEXT), below->retained_bytes)) {
      schedule_later(call);
      return R_NilValue;
    }
  }
  schedule_make_room(node_context(call), below->retained_bytes);
  for (R_xlen_t i = 0; i < XLENGTH(results); i++) {
    schedule_compute(VECTOR_ELT(results, i));
  }
  return VECTOR_ELT(VECTOR_ELT(call, NODE_BUFFER), XLENGTH(results));
}
