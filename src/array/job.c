#include "job.h"

#include "../runtime/memory/allocator.h"
#include "../runtime/objects/handle.h"
#include "../runtime/system/count.h"
#include "../runtime/system/error.h"
#include "graph.h"

#include <string.h>

enum {
  CPU_LANES = 8,
  GPU_LANES = 4,
  FEWEST_GROUP_ITEMS = 16,
  LIGHT_WEIGHT = 40,
  GPU_GROUP_ITEMS = 256,
  // A prime.
  BUCKETS = 1021
};

style_t style_of(const context_t *context) {
  const traits_t *traits = queue_traits(context->queue);
  // A simulator is there to check the code that a GPU runs.
  if ((traits->cpu && !traits->simulator) || traits->max_group_items < FEWEST_GROUP_ITEMS) {
    return (style_t){true, CPU_LANES, true, 1, traits->compute_units};
  }
  // A simulator takes its time over each work-item, however little there is to do.
  style_t style = {false, GPU_LANES, false,
                   traits->simulator ? 2 * FEWEST_GROUP_ITEMS : GPU_GROUP_ITEMS,
                   traits->compute_units};
  while (style.group_items > traits->max_group_items) {
    style.group_items /= 2;
  }
  return style;
}

void job_start(job_t *job, SEXP context, const char *template, SEXP node, SEXP other,
               uint64_t reach) {
  plan_t *plan = &job->plan;
  job->context = context;
  const context_t *own = array_context(context);
  job->style = style_of(own);
  job->type = VALUE_LOGICAL;
  plan->reach = 0;
  job_clear(job, template);
  if (node != R_NilValue) {
    graph_plan(plan, node, other);
    job->type = node_data(node)->type;
    // Several lanes keep more loads in flight. A heavy kernel is not held up by its loads.
    if (!job->style.cpu && plan->cost.weight > LIGHT_WEIGHT) {
      job->style.lanes = plan->has_pairs ? 2 : 1;
    }
    job->style.adjacent |= plan->has_pairs;
  }
  job->fp64 = own->fast_fp64 || plan->has_doubles;
  plan->reach = larger(reach, plan->reach);
  job->n_args = plan_arguments(plan, job->args);
}

void job_start_light(job_t *job, SEXP context, const char *template, SEXP node, SEXP other,
                     uint64_t reach, uint64_t most_work) {
  job_start(job, context, template, node, other, reach);
  if (plan_work(&job->plan) <= most_work) {
    return;
  }
  const SEXP nodes[] = {node, other};
  for (size_t i = 0; i < 2 && nodes[i] != R_NilValue; i++) {
    if (allocator_has_room(node_context(node), 2 * node_bytes(node_data(nodes[i])))) {
      graph_compute(nodes[i]);
    }
  }
  job_start(job, context, template, node, other, reach);
}

void job_start_map(job_t *job, SEXP node) {
  job_start(job, VECTOR_ELT(node, NODE_CONTEXT), "map map", node, R_NilValue, 0);
}

void job_clear(job_t *job, const char *template) {
  job->template = template;
  plan_clear(&job->plan);
  job->n_args = 0;
}

void job_add_output(job_t *job, const buffer_t *buffer) {
  job->args[job->n_args++] = (kernel_arg_t){.buffer = buffer, .is_written = true};
}

void job_add_input(job_t *job, const buffer_t *buffer) {
  job->args[job->n_args++] = (kernel_arg_t){.buffer = buffer};
}

void job_add_positions(job_t *job, const uint64_t *positions, size_t count) {
  for (size_t i = 0; i < count; i++) {
    job->args[job->n_args++] = plan_position(&job->plan, positions[i]);
  }
}

enum { N_SETTINGS = 10, MAX_TEMPLATE_BYTES = 200 };

// All that a kernel's source depends on, besides the context: the steps, and then the template.
typedef struct {
  uint16_t settings[N_SETTINGS];
  char rest[MAX_WEIGHT * sizeof(step_t) + MAX_TEMPLATE_BYTES];
} recipe_t;

static size_t write_recipe(const job_t *job, recipe_t *recipe) {
  const plan_t *plan = &job->plan;
  const uint16_t settings[N_SETTINGS] = {plan_is_wide(plan),
                                         job->style.cpu,
                                         (uint16_t)job->style.lanes,
                                         job->style.adjacent,
                                         (uint16_t)job->style.group_items,
                                         (uint16_t)job->type,
                                         plan->results[0],
                                         plan->results[1],
                                         (uint16_t)plan->n_steps,
                                         job->fp64};
  const size_t step_bytes = plan->n_steps * sizeof(step_t);
  const size_t template_bytes = strnlen(job->template, MAX_TEMPLATE_BYTES);
  memcpy(recipe->settings, settings, sizeof settings);
  memcpy(recipe->rest, plan->steps, step_bytes);
  memcpy(recipe->rest + step_bytes, job->template, template_bytes);
  return sizeof settings + step_bytes + template_bytes;
}

SEXP job_describe(const job_t *job) {
  recipe_t recipe;
  write_recipe(job, &recipe);
  const size_t bytes = job->plan.n_steps * sizeof(step_t);
  const char *names[] = {"context", "settings", "steps", "template", ""};
  SEXP description = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(description, 0, job->context);
  SEXP settings = SET_VECTOR_ELT(description, 1, Rf_allocVector(INTSXP, N_SETTINGS));
  for (size_t i = 0; i < N_SETTINGS; i++) {
    INTEGER(settings)[i] = recipe.settings[i];
  }
  SEXP steps = SET_VECTOR_ELT(description, 2, Rf_allocVector(RAWSXP, (R_xlen_t)bytes));
  if (bytes > 0) {
    memcpy(RAW(steps), recipe.rest, bytes);
  }
  SET_VECTOR_ELT(description, 3, Rf_mkString(job->template));
  UNPROTECT(1);
  return description;
}

// A hash table in the context's store. Each bucket is a pairlist of pairs of recipe and kernel.
static SEXP kernel_cache(SEXP context) {
  static SEXP symbol;
  symbol = symbol ? symbol : Rf_install("array_kernels");
  SEXP store = handle_held(context, CONTEXT_STORE);
  if (!R_existsVarInFrame(store, symbol)) {
    Rf_defineVar(symbol, PROTECT(Rf_allocVector(VECSXP, BUCKETS)), store);
    UNPROTECT(1);
  }
  return Rf_eval(symbol, store);
}

// R_NilValue if the kernel is new, unless it `builds` it.
static SEXP find_kernel(const job_t *job, bool builds) {
  recipe_t recipe;
  const size_t bytes = write_recipe(job, &recipe);
  size_t hash = 0;
  for (size_t i = 0; i < bytes; i++) {
    hash = hash * 31 + ((const uint8_t *)&recipe)[i];
  }
  const R_xlen_t bucket = (R_xlen_t)(hash % BUCKETS);
  SEXP cache = PROTECT(kernel_cache(job->context));
  for (SEXP rest = VECTOR_ELT(cache, bucket); rest != R_NilValue; rest = CDR(rest)) {
    if ((size_t)XLENGTH(CAAR(rest)) == bytes && memcmp(RAW(CAAR(rest)), &recipe, bytes) == 0) {
      UNPROTECT(1);
      return CADR(CAR(rest));
    }
  }
  if (!builds) {
    UNPROTECT(1);
    return R_NilValue;
  }
  SEXP kernel = PROTECT(call_package("build_job", PROTECT(job_describe(job))));
  SEXP key = PROTECT(Rf_allocVector(RAWSXP, (R_xlen_t)bytes));
  memcpy(RAW(key), &recipe, bytes);
  SET_VECTOR_ELT(cache, bucket, Rf_cons(PROTECT(Rf_list2(key, kernel)), VECTOR_ELT(cache, bucket)));
  UNPROTECT(5);
  return kernel;
}

bool job_is_built(const job_t *job) {
  return find_kernel(job, false) != R_NilValue;
}

bool job_launch(const job_t *job, uint64_t n_groups, uint64_t group_work) {
  SEXP kernel = find_kernel(job, true);
  if (Rf_isLogical(kernel)) {
    return false;
  }
  kernel_t *own = handle_get(kernel, KIND_KERNEL, "The array's kernel");
  // The elements that were timed may have left their loops early, and the next ones may not.
  const double min_seconds_per_op =
      job->plan.loop_work > 0
          ? 1 / traits_unit_rate(queue_traits(own->resource.context->queue), job->plan.has_doubles)
          : 0;
  launch_direct(own, job->args, job->n_args,
                (grid_t){n_groups, job->style.group_items, (double)group_work, min_seconds_per_op});
  return true;
}
