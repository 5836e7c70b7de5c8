#include "job.h"

#include "../runtime/error.h"
#include "graph.h"

#include <string.h>

enum {
  CPU_LANES = 8,
  GPU_LANES = 4,
  TINY_WEIGHT = 4,
  LIGHT_WEIGHT = 40,
  GPU_GROUP_ITEMS = 256,
  BUCKETS = 1024
};

static style_t choose_style(const context_t *context, const plan_t *plan, template_t template) {
  const traits_t *traits = queue_traits(context->queue);
  // A simulator is there to check the code that a GPU runs.
  if (traits->cpu && !traits->simulator) {
    return (style_t){true, CPU_LANES, 1, traits->compute_units};
  }
  // Several lanes keep more loads in flight. A heavy kernel is not held up by its loads.
  size_t lanes = plan->cost.weight <= LIGHT_WEIGHT ? GPU_LANES : 1;
  lanes *= template != TEMPLATE_MAP && plan->cost.weight <= TINY_WEIGHT ? 2 : 1;
  style_t style = {false, lanes, GPU_GROUP_ITEMS, traits->compute_units};
  while (style.group_items > traits->max_group_items) {
    style.group_items /= 2;
  }
  return style;
}

void job_start(job_t *job, SEXP node, template_t template, uint64_t margin) {
  const context_t *context = node_context(node);
  graph_plan(&job->plan, node);
  const uint64_t reach = node_data(node)->length / 2 * margin;
  job->plan.reach = reach > job->plan.reach ? reach : job->plan.reach;
  job->context = VECTOR_ELT(node, NODE_CONTEXT);
  job->style = choose_style(context, &job->plan, template);
  job->template = template;
  job->reducer = REDUCER_SUM;
  job->type = node_data(node)->type;
  job->n_actuals = plan_arguments(&job->plan, job->actuals);
}

void job_clear(job_t *job, template_t template) {
  job->template = template;
  job->plan.n_steps = 0;
  job->n_actuals = 0;
}

void job_add_output(job_t *job, const buffer_t *buffer) {
  job->actuals[job->n_actuals++] = (actual_t){.buffer = buffer, .mode = USE_REPLACE};
}

void job_add_input(job_t *job, const buffer_t *buffer) {
  job->actuals[job->n_actuals++] = (actual_t){.buffer = buffer, .mode = USE_READ};
}

void job_add_positions(job_t *job, const uint64_t *positions, size_t count) {
  for (size_t i = 0; i < count; i++) {
    job->actuals[job->n_actuals++] = plan_position(&job->plan, positions[i]);
  }
}

enum { N_SETTINGS = 7 };

// All that a kernel's source depends on, besides the context.
typedef struct {
  uint16_t settings[N_SETTINGS];
  step_t steps[MOST_WEIGHT];
} recipe_t;

static size_t write_recipe(const job_t *job, recipe_t *recipe) {
  const uint16_t settings[N_SETTINGS] = {
      (uint16_t)job->template,         (uint16_t)job->reducer, (uint16_t)job->type,
      plan_is_wide(&job->plan),        job->style.cpu,         (uint16_t)job->style.lanes,
      (uint16_t)job->style.group_items};
  memcpy(recipe->settings, settings, sizeof settings);
  memcpy(recipe->steps, job->plan.steps, job->plan.n_steps * sizeof(step_t));
  return sizeof settings + job->plan.n_steps * sizeof(step_t);
}

SEXP job_describe(const job_t *job) {
  recipe_t recipe;
  const size_t bytes = write_recipe(job, &recipe) - sizeof recipe.settings;
  const char *names[] = {"context", "settings", "steps", ""};
  SEXP description = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(description, 0, job->context);
  SEXP settings = SET_VECTOR_ELT(description, 1, Rf_allocVector(INTSXP, N_SETTINGS));
  for (size_t i = 0; i < N_SETTINGS; i++) {
    INTEGER(settings)[i] = recipe.settings[i];
  }
  SEXP steps = SET_VECTOR_ELT(description, 2, Rf_allocVector(RAWSXP, (R_xlen_t)bytes));
  if (bytes > 0) {
    memcpy(RAW(steps), recipe.steps, bytes);
  }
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
  const R_xlen_t bucket = (R_xlen_t)(hash % (BUCKETS - 3));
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

void job_launch(const job_t *job, uint64_t n_groups) {
  launch_direct(handle_get(find_kernel(job, true), KIND_KERNEL, "The array's kernel"), job->actuals,
                job->n_actuals, (size_t)n_groups, job->style.group_items);
}
