#include "graph.h"

#include "../runtime/memory/allocator.h"
#include "../runtime/objects/handle.h"
#include "../runtime/system/count.h"
#include "../runtime/system/error.h"
#include "../runtime/system/scope.h"
#include "../runtime/transfers/fill.h"
#include "../runtime/transfers/mapping.h"
#include "array.h"
#include "entries.h"
#include "job.h"
#include "vector.h"

#include <string.h>

// A CPU's work-item takes this many elements: fewer if they are more work than this, and more if
// there would be more items than its square.
enum { CPU_CHUNK = 16384, CPU_CHUNK_WORK = 1 << 22 };

enum { MAX_CUT_BUILDS = 3 };

// Storing this much is never a concern.
enum { SMALL_BYTES = 16 * 1024 * 1024 };

// NOLINTBEGIN(misc-no-recursion): a graph is no deeper than MAX_WEIGHT

static buffer_t *run_map(SEXP node, context_t *context) {
  job_t job;
  job_start_map(&job, node);
  const uint64_t length = node_data(node)->length;
  buffer_t *out =
      buffer_new(context, element_type(job.type), length, CL_MEM_READ_WRITE, context->queue);
  const uint64_t work = plan_work(&job.plan);
  uint64_t chunk = job.style.lanes * job.style.group_items;
  if (job.style.cpu) {
    const uint64_t usual = smaller(divide_up(CPU_CHUNK_WORK, work * chunk) * chunk, CPU_CHUNK);
    chunk = divide_up(length, usual * CPU_CHUNK * CPU_CHUNK) * usual;
    block_prefer_huge_pages(context->queue, out->block);
  }
  job_add_output(&job, out);
  job_add_positions(&job, (uint64_t[]){length, chunk}, 2);
  job_launch(&job, divide_up(length, chunk), smaller(chunk, length) * work);
  return out;
}

void graph_compute(SEXP node) {
  const node_t *data = node_data(node);
  if (data->kind == NODE_STORED) {
    return;
  }
  const size_t mark = scope_mark();
  context_t *context = node_context(node);
  PROTECT(node);
  buffer_t *out = data->length > 0 ? run_map(node, context)
                                   : buffer_of_zeros(element_type(data->type), 0, CL_MEM_READ_WRITE,
                                                     context->queue);
  node_store(node, handle_new_child(out, VECTOR_ELT(node, NODE_CONTEXT)));
  UNPROTECT(1);
  scope_unwind(mark);
}

// The lazy operand that makes the most code, or R_NilValue.
static SEXP heaviest_operand(SEXP node) {
  SEXP heaviest = R_NilValue;
  for (size_t i = 0; i < node_data(node)->n_operands; i++) {
    SEXP operand = node_operand(node, i);
    if (operand != R_NilValue && node_data(operand)->kind != NODE_STORED &&
        (heaviest == R_NilValue ||
         node_data(operand)->cost.weight > node_data(heaviest)->cost.weight)) {
      heaviest = operand;
    }
  }
  return heaviest;
}

// Computes the nodes of a job that have had several uses, from the bottom up. False if it has none.
static bool compute_shared(const job_t *job) {
  SEXP shared = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)job->plan.n_steps));
  R_xlen_t count = 0;
  for (size_t i = 0; i < job->plan.n_steps; i++) {
    if (job->plan.steps[i].kind == STEP_OPERATION && node_data(job->plan.sources[i])->n_uses > 1) {
      SET_VECTOR_ELT(shared, count++, job->plan.sources[i]);
    }
  }
  for (R_xlen_t i = 0; i < count; i++) {
    graph_compute(VECTOR_ELT(shared, i));
  }
  UNPROTECT(1);
  return count > 0;
}

// A simple loop soon cuts its graph in the same way each time, with many rounds in one kernel. One
// that updates several arrays from each other does not. Its shared nodes are then computed one by
// one, since the graphs between those are the same in every round.
static void cut(SEXP node, SEXP operand) {
  const size_t mark = scope_mark();
  job_t job;
  job_start_map(&job, operand);
  const bool is_new = !job_is_built(&job);
  scope_unwind(mark);
  node_t *data = node_data(node);
  if (is_new && data->n_cut_builds < MAX_CUT_BUILDS) {
    data->n_cut_builds++;
  } else if (is_new && compute_shared(&job)) {
    return;
  }
  graph_compute(operand);
}

static void plan_alone(plan_t *plan, SEXP node) {
  while (!plan_build(plan, node, R_NilValue)) {
    SEXP operand = heaviest_operand(node);
    if (operand == R_NilValue) {
      fail("unsupported", "An array of so many dimensions cannot be rearranged on the device.");
    }
    cut(node, operand);
  }
}

void graph_plan(plan_t *plan, SEXP node, SEXP other) {
  if (other == R_NilValue) {
    plan_alone(plan, node);
    return;
  }
  while (!plan_build(plan, node, other)) {
    graph_compute(node_data(node)->cost.weight > node_data(other)->cost.weight ||
                          node_data(other)->kind == NODE_STORED
                      ? node
                      : other);
  }
}

// NOLINTEND(misc-no-recursion)

// A loop such as `total <- total + cl_array(x)` would otherwise keep every `x`.
static bool retains_too_much(SEXP node, const cost_t *cost) {
  if (cost->n_buffers <= 2) {
    return false;
  }
  const context_t *context = node_context(node);
  const uint64_t limit = allocator_limit(context);
  const uint64_t bytes = node_bytes(node_data(node));
  return cost->retained_bytes > limit / 3 && cost->retained_bytes > 2 * bytes &&
         allocator_has_room(context, bytes);
}

void graph_admit(SEXP node) {
  node_t *data = node_data(node);
  for (size_t i = 0; i < data->n_operands; i++) {
    if (node_operand(node, i) != R_NilValue) {
      node_t *operand = node_data(node_operand(node, i));
      operand->n_uses = operand->n_uses > 0 ? 2 : 1;
      data->n_cut_builds =
          operand->n_cut_builds > data->n_cut_builds ? operand->n_cut_builds : data->n_cut_builds;
    }
  }
  data->cost = cost_estimate(node);
  // The estimate counts a shared node once for each use.
  if (!cost_fits(&data->cost) || retains_too_much(node, &data->cost)) {
    plan_t plan;
    plan_alone(&plan, node);
    data->cost = plan.cost;
    if (retains_too_much(node, &plan.cost)) {
      graph_compute(node);
    }
  }
}

// In a loop that updates an array and tests a summary of it, each round would otherwise redo all
// earlier ones, in a kernel of its own. So a node that two reductions have already gone through is
// stored when it turns up inside another, unless it is larger than what it is made from.
void graph_note_reduction(SEXP node) {
  plan_t plan;
  plan_alone(&plan, node);
  for (size_t i = plan.n_steps; i-- > 0;) {
    SEXP source = plan.sources[i];
    const node_t *data = node_data(source);
    if (plan.steps[i].kind == STEP_OPERATION && source != node && data->n_reductions >= 2 &&
        (data->length <= plan.longest_buffer || node_bytes(data) <= SMALL_BYTES) &&
        allocator_has_room(node_context(node), 2 * node_bytes(data))) {
      graph_compute(source);
      plan_alone(&plan, node);
      i = plan.n_steps;
    }
  }
  for (size_t i = 0; i < plan.n_steps; i++) {
    node_t *data = node_data(plan.sources[i]);
    if (plan.steps[i].kind == STEP_OPERATION && data->n_reductions < 2) {
      data->n_reductions++;
    }
  }
}

// Each element of an operand that is read many times would be computed many times over.
static void store_if_repeated(SEXP operand, uint64_t length) {
  const node_t *source = node_data(operand);
  const bool is_cheap = source->cost.weight <= 4 && source->cost.n_buffers == 0;
  if (length / 2 >= source->length && !is_cheap &&
      allocator_has_room(node_context(operand), 2 * node_bytes(source))) {
    graph_compute(operand);
  }
}

// A small part of an array should not keep all of it in use.
static void admit_part(SEXP node) {
  graph_admit(node);
  const node_t *data = node_data(node);
  if (data->cost.retained_bytes > SMALL_BYTES && data->cost.retained_bytes / 8 > node_bytes(data)) {
    graph_compute(node);
  }
}

SEXP graph_view(SEXP operand, uint64_t length, uint64_t offset, const term_t *terms,
                size_t n_terms) {
  const node_t *source = node_data(PROTECT(operand));
  store_if_repeated(operand, length);
  SEXP node = PROTECT(
      node_new(NODE_VIEW, source->type, length, VECTOR_ELT(operand, NODE_CONTEXT), 1, n_terms));
  SET_VECTOR_ELT(node, NODE_OPERANDS, operand);
  node_data(node)->offset = offset;
  if (n_terms > 0) {
    memcpy(node_data(node)->terms, terms, n_terms * sizeof *terms);
  }
  admit_part(node);
  UNPROTECT(2);
  return node;
}

// `x` is not empty, and `positions` is an array of integers or doubles. One that is NA or outside
// `x` gives its first element.
SEXP ffi_array_gather(SEXP x, SEXP positions_) {
  SEXP source = PROTECT(array_node(x));
  SEXP positions = PROTECT(array_node(positions_));
  SEXP context = VECTOR_ELT(source, NODE_CONTEXT);
  if (VECTOR_ELT(positions, NODE_CONTEXT) != context) {
    fail_contexts();
  }
  const uint64_t length = node_data(positions)->length;
  store_if_repeated(source, length);
  SEXP node = PROTECT(node_new(NODE_GATHER, node_data(source)->type, length, context, 2, 0));
  SET_VECTOR_ELT(node, NODE_OPERANDS, source);
  SET_VECTOR_ELT(node, NODE_OPERANDS + 1, positions);
  admit_part(node);
  UNPROTECT(3);
  return array_new(node, R_NilValue);
}

// `extents` and `strides` are double vectors. Their view must stay inside `x`.
SEXP ffi_array_view(SEXP x, SEXP length_, SEXP offset, SEXP extents, SEXP strides, SEXP shape) {
  SEXP operand = PROTECT(array_node(x));
  const uint64_t length = (uint64_t)Rf_asReal(length_);
  term_t *terms = scope_allocate((size_t)XLENGTH(extents), sizeof *terms);
  size_t n_terms = 0;
  double first = Rf_asReal(offset);
  double last = first;
  for (R_xlen_t i = 0; length > 0 && i < XLENGTH(extents); i++) {
    const double span = (REAL_ELT(extents, i) - 1) * REAL_ELT(strides, i);
    *(span < 0 ? &first : &last) += span;
    if (REAL_ELT(extents, i) > 1) {
      terms[n_terms++] =
          (term_t){(uint64_t)REAL_ELT(extents, i), (uint64_t)(int64_t)REAL_ELT(strides, i)};
    }
  }
  if (length > 0 && !(first >= 0 && last < (double)node_data(operand)->length)) {
    fail_changed_slots();
  }
  SEXP node =
      graph_view(operand, length, length > 0 ? (uint64_t)Rf_asReal(offset) : 0, terms, n_terms);
  UNPROTECT(1);
  return array_new(node, shape);
}

SEXP ffi_array_compute(SEXP x) {
  if (!is_array(x)) {
    return x;
  }
  SEXP node = array_node(x);
  graph_compute(node);
  return vector_within(x) != R_NilValue && Rf_isS4(x) ? x : array_new(node, array_shape(x));
}

SEXP ffi_array_buffer(SEXP x) {
  SEXP node = array_node(x);
  node_context(node);
  graph_compute(node);
  return VECTOR_ELT(node, NODE_BUFFER);
}

SEXP ffi_array_explain(SEXP x) {
  job_t job;
  job_start_map(&job, array_node(x));
  return job_describe(&job);
}
