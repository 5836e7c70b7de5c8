// Reductions, fused with the graph below them. See along.cl and across.cl in inst/kernels/array.
//
// The way in which work is split depends only on the shape and the device, so a repeat gives the
// same bits.
#include "../runtime/objects/handle.h"
#include "../runtime/system/argument.h"
#include "../runtime/system/count.h"
#include "../runtime/system/error.h"
#include "../runtime/system/scalar.h"
#include "../runtime/transfers/transfer.h"
#include "array.h"
#include "entries.h"
#include "graph.h"
#include "job.h"

#include <math.h>
#include <string.h>

// What a kernel writes for each result, as in reducers.h.
typedef enum { WRITE_STATE, WRITE_SUM, WRITE_MEAN } writing_t;

enum {
  // Work-groups for each compute unit: enough that none stands idle at the end.
  GPU_GROUPS = 16,
  CPU_GROUPS = 16,
  // A work-item is given at least this many elements, or states to merge.
  GPU_SHARE = 16,
  CPU_SHARE = 8192,
  // But no more work than this, so that a launch can be cut into short slices.
  GPU_ITEM_WORK = 1 << 19,
  CPU_ITEM_WORK = 1 << 26,
  // Elements that are more work than this are stored first.
  MAX_ELEMENT_WORK = 1 << 15,
  // The rows that a CPU's work-item takes across the columns.
  CPU_BLOCK = 512,
  // A plan as light as this is little more than its loads, and gets twice the lanes.
  TINY_WEIGHT = 4
};

typedef struct {
  job_t job;
  context_t *context;
  uint64_t length;
  uint64_t n_results;
  bool skips_na;
  writing_t writing;
  size_t reducer;
  bool across;
} reduction_t;

// In the order of `reducers` in R: the first pass, and the later ones.
enum { REDUCER_SUM, REDUCER_PRODUCT };
#define TEMPLATES(name) \
  { "along reduce REDUCE_" name, "along reduce MERGING REDUCE_" name }
static const char *const templates[][2] = {TEMPLATES("SUM"), TEMPLATES("PRODUCT"),
                                           TEMPLATES("EXTREMES"), TEMPLATES("LEAST")};

// Two totals, and two `long`s.
static size_t state_bytes(const job_t *job) {
  return job->fp64 ? 32 : 24;
}

// The most elements, or states, that a work-item may take.
static uint64_t most_share(const job_t *job) {
  return divide_up(job->style.cpu ? CPU_ITEM_WORK : GPU_ITEM_WORK, plan_work(&job->plan));
}

static value_type_t sum_type(value_type_t type, const context_t *context) {
  return type == VALUE_FLOAT || !context->fp64 ? VALUE_FLOAT : VALUE_DOUBLE;
}

static uint64_t wanted_items(const style_t *style) {
  return style->compute_units * style->group_items * (style->cpu ? CPU_GROUPS : GPU_GROUPS);
}

// Adds the arguments that every template begins with, and gives its output.
static buffer_t *add_common(reduction_t *reduction, uint64_t n_parts) {
  context_t *context = reduction->context;
  const writing_t writing = n_parts == 1 ? reduction->writing : WRITE_STATE;
  const uint64_t count = reduction->n_results * n_parts;
  buffer_t *out =
      writing == WRITE_STATE
          ? buffer_new(context, (type_t){SCALAR_UCHAR, 1}, count * state_bytes(&reduction->job),
                       CL_MEM_READ_WRITE, context->queue)
          : buffer_new(context, element_type(sum_type(reduction->job.type, context)), count,
                       CL_MEM_READ_WRITE, context->queue);
  job_add_output(&reduction->job, out);
  job_add_positions(&reduction->job, (uint64_t[]){writing, reduction->skips_na, reduction->length},
                    3);
  return out;
}

// Each result comes from a run of `rows`. A run is cut into parts, and a team takes each part.
static buffer_t *run_teams(reduction_t *reduction, uint64_t rows, uint64_t *n_parts) {
  const style_t *style = &reduction->job.style;
  const uint64_t most = most_share(&reduction->job);
  const uint64_t share = smaller(style->cpu ? CPU_SHARE : GPU_SHARE, most);
  uint64_t team = 1;
  while (team < style->group_items && team * share < rows) {
    team *= 2;
  }
  const uint64_t wanted_parts = divide_up(wanted_items(style), reduction->n_results * team);
  const uint64_t parts = larger(smaller(wanted_parts, divide_up(rows, team * share + 1)),
                                divide_up(rows, team * most));
  const uint64_t stride = team * style->lanes;
  const uint64_t chunk = parts > 1 ? divide_up(divide_up(rows, parts), stride) * stride : rows;
  *n_parts = parts > 1 ? divide_up(rows, chunk) : 1;
  const uint64_t n_tasks = reduction->n_results * *n_parts;
  const uint64_t per_group =
      style->cpu ? smaller(divide_up(n_tasks, wanted_items(style)), most / (chunk + 1) + 1)
                 : style->group_items / team;
  buffer_t *out = add_common(reduction, *n_parts);
  job_add_positions(&reduction->job, (uint64_t[]){rows, *n_parts, chunk, team, n_tasks, per_group},
                    6);
  job_launch(&reduction->job, divide_up(n_tasks, per_group),
             smaller(per_group, n_tasks) * chunk * plan_work(&reduction->job.plan));
  return out;
}

// Several columns are taken side by side as if they were one, until there is work for the device.
static buffer_t *run_across(reduction_t *reduction, uint64_t *n_parts) {
  const style_t *style = &reduction->job.style;
  const uint64_t rows = reduction->n_results;
  const uint64_t per_group = style->cpu ? CPU_BLOCK : style->group_items;
  const uint64_t wanted =
      style->cpu ? wanted_items(style) / 4 * CPU_BLOCK : wanted_items(style) / 2;
  const uint64_t columns = reduction->length / rows;
  const uint64_t most = divide_up(most_share(&reduction->job), style->cpu ? CPU_BLOCK : 1);
  *n_parts =
      larger(smaller(divide_up(wanted, rows), columns / GPU_SHARE), divide_up(columns, most));
  buffer_t *out = add_common(reduction, *n_parts);
  job_add_positions(&reduction->job, (uint64_t[]){rows * *n_parts}, 1);
  job_launch(&reduction->job, divide_up(rows * *n_parts, per_group),
             per_group * divide_up(columns, *n_parts) * plan_work(&reduction->job.plan));
  return out;
}

// The job has been started, and there is at least one result.
static buffer_t *run(reduction_t *reduction) {
  job_t *job = &reduction->job;
  bool across = reduction->across;
  uint64_t n_parts = 0;
  buffer_t *out = across ? run_across(reduction, &n_parts)
                         : run_teams(reduction, reduction->length / reduction->n_results, &n_parts);
  while (n_parts > 1) {
    job_clear(job, templates[reduction->reducer][1]);
    job->style.lanes = 1;
    job->style.adjacent = job->style.cpu;
    job_add_input(job, out);
    job_add_positions(job,
                      across ? (uint64_t[]){1, reduction->n_results} : (uint64_t[]){n_parts, 1}, 2);
    out = run_teams(reduction, n_parts, &n_parts);
    across = false;
  }
  return out;
}

static void start(reduction_t *reduction, SEXP node, size_t reducer, bool across, SEXP skips_na) {
  reduction->context = node_context(node);
  reduction->length = node_data(node)->length;
  reduction->skips_na = Rf_asLogical(skips_na) == TRUE;
  reduction->reducer = reducer;
  reduction->across = across;
  job_t *job = &reduction->job;
  // Each lane of the template for rows may look a whole width past the end.
  job_start_light(job, VECTOR_ELT(node, NODE_CONTEXT),
                  across ? "across reduce REDUCE_SUM" : templates[reducer][0], node, R_NilValue,
                  across ? 5 * reduction->length : 0, MAX_ELEMENT_WORK);
  // R makes doubles of the products of whole numbers, and of their sums by row or column.
  if (job->type < VALUE_FLOAT &&
      (reducer == REDUCER_PRODUCT || reduction->writing != WRITE_STATE)) {
    job->fp64 = reduction->context->fp64;
  }
  if (!job->style.cpu && job->plan.cost.weight <= TINY_WEIGHT) {
    job->style.lanes *= 2;
  }
}

static SEXP read_state(const void *state, const reduction_t *reduction) {
  const bool fp64 = reduction->job.fp64;
  const scalar_t total = fp64 ? SCALAR_DOUBLE : SCALAR_FLOAT;
  int64_t wholes[2];
  memcpy(wholes, (const char *)state + 2 * scalar_bytes(total), sizeof wholes);
  SEXP numbers = Rf_allocVector(REALSXP, 5);
  scalars_convert(total, state, SCALAR_DOUBLE, REAL(numbers), 2);
  for (size_t i = 0; i < 2; i++) {
    REAL(numbers)[2 + i] = (double)wholes[i];
  }
  double *n = REAL(numbers);
  // A pair of floats fits one double, with what was carried out of a sum: see totals.h.
  const bool is_sum = reduction->reducer == REDUCER_SUM && reduction->job.type == VALUE_FLOAT;
  if (!fp64 && (is_sum || reduction->reducer == REDUCER_PRODUCT) && isfinite(n[0]) &&
      (is_sum || n[0] != 0)) {
    n[0] = (is_sum ? n[3] * 0x1p100 : 0) + n[0] + n[1];
    n[1] = 0;
  }
  // The mean of a sum of reals, with one rounding.
  const double mean = n[0] / n[2];
  REAL(numbers)[4] = isfinite(mean) ? mean + (fma(-mean, n[2], n[0]) + n[1]) / n[2] : mean;
  return numbers;
}

// Gives the reducer's state as four numbers, and then a mean. `reducer` counts from 1. `is_first`
// is FALSE for a further pass of one function over the same array.
SEXP ffi_array_reduce(SEXP x, SEXP reducer, SEXP skips_na, SEXP is_first) {
  SEXP node = PROTECT(array_node(x));
  if (Rf_asLogical(is_first)) {
    graph_note_reduction(node);
  }
  reduction_t reduction;
  reduction.n_results = 1;
  reduction.writing = WRITE_STATE;
  start(&reduction, node, (size_t)Rf_asInteger(reducer) - 1, false, skips_na);
  buffer_t *out = run(&reduction);
  // These few bytes are the launch's result, and so no download for cl_trace().
  uint64_t state[4];
  transfer_read_scalars(out, 0, out->length, STORAGE_RAW, state);
  UNPROTECT(1);
  return read_state(state, &reduction);
}

// The sums or means of each of `n_results` rows or columns, of an array that is not empty.
SEXP ffi_array_margin(SEXP x, SEXP n_results, SEXP of_rows, SEXP is_mean, SEXP skips_na,
                      SEXP shape) {
  SEXP node = PROTECT(array_node(x));
  reduction_t reduction;
  reduction.n_results = as_count(n_results, "The number of results", 1);
  if (node_data(node)->length % reduction.n_results != 0) {
    fail_changed_slots();
  }
  if (node_data(node)->type < VALUE_FLOAT && !node_context(node)->fp64) {
    call_package("warn_no_fp64", R_NilValue);
  }
  graph_note_reduction(node);
  reduction.writing = Rf_asLogical(is_mean) ? WRITE_MEAN : WRITE_SUM;
  start(&reduction, node, REDUCER_SUM, Rf_asLogical(of_rows) == TRUE, skips_na);
  buffer_t *out = run(&reduction);
  SEXP context = reduction.job.context;
  SEXP result = PROTECT(node_new(NODE_STORED, sum_type(reduction.job.type, reduction.context),
                                 reduction.n_results, context, 0, 0));
  node_store(result, handle_new_child(out, context));
  UNPROTECT(2);
  return array_new(result, shape);
}
