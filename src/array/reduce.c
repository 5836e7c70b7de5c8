// The lowering of reductions, which fuse with the graph below them. The kernels are in
// reduce_columns.cl and reduce_rows.cl.
//
// The way in which work is split depends only on the shape and the device, so a repeat gives the
// same bits.
#include "../graph/dry_run.h"
#include "../graph/launch.h"
#include "../graph/schedule.h"
#include "../runtime/objects/handle.h"
#include "../runtime/system/argument.h"
#include "../runtime/system/count.h"
#include "../runtime/system/fields.h"
#include "../runtime/system/scalar.h"
#include "../runtime/transfers/transfer.h"
#include "array.h"
#include "entries.h"

#include <math.h>
#include <string.h>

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

// A `state_t` of reducers.h, which says what each reducer keeps in it.
typedef struct {
  double a, b, c, d;
  // Whether the elements were reals, and whether `a` and `b` are a pair of floats.
  bool is_real;
  bool is_pair;
} state_t;

// Makes a list of up to four numbers. The names end with an empty one.
static SEXP named_numbers(const char **names, const double *numbers) {
  SEXP list = PROTECT(Rf_mkNamed(VECSXP, names));
  for (R_xlen_t i = 0; i < XLENGTH(list); i++) {
    SET_VECTOR_ELT(list, i, Rf_ScalarReal(numbers[i]));
  }
  UNPROTECT(1);
  return list;
}

// Gives the `sum`, the `mean` with one rounding, and the `count` of the elements that it took.
static SEXP finish_sum(state_t s) {
  const char *names[] = {"sum", "mean", "count", ""};
  if (!s.is_real) {
    const double sum = s.a == 0 ? s.d : NA_REAL;
    return named_numbers(names, (double[]){sum, sum / s.c, s.c});
  }
  if (!isfinite(s.a)) {
    return named_numbers(names, (double[]){s.a, isnan(s.a) ? s.a : s.a / s.c, s.c});
  }
  // A pair of floats fits one double, with what was carried out of it: see totals.h.
  const double high = s.is_pair ? s.d * 0x1p100 + s.a + s.b : s.a;
  const double low = s.is_pair ? 0 : s.b;
  const double rough = high / s.c;
  const double mean = isfinite(rough) ? rough + (fma(-rough, s.c, high) + low) / s.c : rough;
  return named_numbers(names, (double[]){high + low, isnan(high + low) ? high + low : mean, s.c});
}

// Gives a product as a `fraction` and an `exponent` of two.
static SEXP finish_product(state_t s) {
  const bool adds_low = s.is_pair && isfinite(s.a) && s.a != 0;
  return named_numbers((const char *[]){"fraction", "exponent", ""},
                       (double[]){adds_low ? s.a + s.b : s.a, s.d});
}

// Gives the `min` and `max`, which cross if there is no number, and whether it `has_na`, or else
// `has_nan`.
static SEXP finish_extremes(state_t s) {
  const char *names[] = {"min", "max", "has_na", "has_nan", ""};
  return named_numbers(names, s.is_real ? (double[]){s.a, s.b, s.c == 2, s.c == 1}
                                        : (double[]){s.c, s.d, s.a > 0, 0});
}

// Gives the `position` of the first least element, from 1, or 0 if there is none.
static SEXP finish_argmin(state_t s) {
  return named_numbers((const char *[]){"position", ""}, &s.c);
}

typedef struct {
  // What R code calls it, and the option that selects it in reducers.h.
  const char *name;
  const char *option;
  // Whether R works it out in doubles even for integers.
  bool is_real;
  SEXP (*finish)(state_t state);
} reducer_t;

static const reducer_t reducers[] = {{"sum", "REDUCE_SUM", false, finish_sum},
                                     {"product", "REDUCE_PRODUCT", true, finish_product},
                                     {"extremes", "REDUCE_EXTREMES", false, finish_extremes},
                                     {"argmin", "REDUCE_ARGMIN", false, finish_argmin}};

// Finds a reducer by a name that it must have.
static const reducer_t *reducer_named(const char *name) {
  size_t row = sizeof reducers / sizeof *reducers - 1;
  while (row > 0 && strcmp(reducers[row].name, name) != 0) {
    row--;
  }
  return &reducers[row];
}

typedef struct {
  const reducer_t *reducer;
  uint64_t n_results;
  bool of_rows;
  bool skips_na;
  // Whether the last pass writes each result's value in place of its state, and whether that is a
  // mean.
  bool finishes;
  bool is_mean;
} reduction_t;

// A reduction on its way. A pass leaves `n_parts` states for each result in `out`.
typedef struct {
  reduction_t asked;
  variant_t variant;
  context_t *context;
  uint64_t length;
  buffer_t *out;
  uint64_t n_parts;
} pass_t;

// Gives the most elements, or states, that a work-item may take.
static uint64_t max_share(const variant_t *variant) {
  return divide_up(variant->config.cpu ? CPU_ITEM_WORK : GPU_ITEM_WORK, plan_work(&variant->plan));
}

// Gives the number of work-items that keeps a device busy.
static uint64_t wanted_items(const launch_config_t *config) {
  return config->compute_units * config->group_items * (config->cpu ? CPU_GROUPS : GPU_GROUPS);
}

// Makes a pass's output, once its parts are known. Tells whether that is for values.
static bool make_output(pass_t *pass) {
  const bool finishes = pass->n_parts == 1 && pass->asked.finishes;
  const uint64_t count = pass->asked.n_results * pass->n_parts;
  const element_t real = element_available(element_types[pass->variant.type].real, pass->context);
  // A state is two totals and two `long`s.
  pass->out = finishes ? work_buffer_new(pass->context, element_types[real].device, count)
                       : work_buffer_new(pass->context, (type_t){SCALAR_UCHAR, 1},
                                         count * (pass->variant.wide_totals ? 32 : 24));
  return finishes;
}

#define COMMON_ARGUMENTS(pass, finishes) \
  buffer_argument("out", (pass)->out), number_argument("finishes", finishes), \
      number_argument("is_mean", (pass)->asked.is_mean), \
      number_argument("skips_na", (pass)->asked.skips_na), \
      number_argument("length", (pass)->length)

// Reduces runs of `rows` elements, or if there are `states` merges runs of those, whose
// members lie `state_step` apart. A run is cut into parts, and a team of work-items takes each
// part.
static void reduce_runs(pass_t *pass, uint64_t rows, const buffer_t *states, uint64_t state_step) {
  const launch_config_t *config = &pass->variant.config;
  const uint64_t most = max_share(&pass->variant);
  const uint64_t share = smaller(config->cpu ? CPU_SHARE : GPU_SHARE, most);
  uint64_t team = 1;
  while (team < config->group_items && team * share < rows) {
    team *= 2;
  }
  const uint64_t wanted_parts = divide_up(wanted_items(config), pass->asked.n_results * team);
  const uint64_t parts = larger(smaller(wanted_parts, divide_up(rows, team * share + 1)),
                                divide_up(rows, team * most));
  const uint64_t stride = team * config->lanes;
  const uint64_t chunk = parts > 1 ? divide_up(divide_up(rows, parts), stride) * stride : rows;
  pass->n_parts = parts > 1 ? divide_up(rows, chunk) : 1;
  const uint64_t n_tasks = pass->asked.n_results * pass->n_parts;
  const uint64_t per_group =
      config->cpu ? smaller(divide_up(n_tasks, wanted_items(config)), most / (chunk + 1) + 1)
                  : config->group_items / team;
  const bool finishes = make_output(pass);
  launch_kernel(&pass->variant, divide_up(n_tasks, per_group),
                smaller(per_group, n_tasks) * chunk * plan_work(&pass->variant.plan),
                ARGUMENTS(COMMON_ARGUMENTS(pass, finishes), number_argument("rows", rows),
                          number_argument("parts", pass->n_parts), number_argument("chunk", chunk),
                          number_argument("team", team), number_argument("n_tasks", n_tasks),
                          number_argument("tasks_per_group", per_group),
                          // The list ends here for the kernel that merges nothing.
                          buffer_argument(states ? "states" : NULL, states),
                          number_argument("run_stride", state_step == 1 ? rows : 1),
                          number_argument("row_stride", state_step)));
}

// Reduces rows. Several columns are taken side by side as if they were one, until there is work for
// the device.
static void reduce_rows(pass_t *pass) {
  const launch_config_t *config = &pass->variant.config;
  const uint64_t rows = pass->asked.n_results;
  const uint64_t per_group = config->cpu ? CPU_BLOCK : config->group_items;
  const uint64_t wanted =
      config->cpu ? wanted_items(config) / 4 * CPU_BLOCK : wanted_items(config) / 2;
  const uint64_t columns = pass->length / rows;
  const uint64_t most = divide_up(max_share(&pass->variant), config->cpu ? CPU_BLOCK : 1);
  pass->n_parts =
      larger(smaller(divide_up(wanted, rows), columns / GPU_SHARE), divide_up(columns, most));
  const bool finishes = make_output(pass);
  launch_kernel(
      &pass->variant, divide_up(rows * pass->n_parts, per_group),
      per_group * divide_up(columns, pass->n_parts) * plan_work(&pass->variant.plan),
      ARGUMENTS(COMMON_ARGUMENTS(pass, finishes), number_argument("width", rows * pass->n_parts)));
}

// Runs all passes of a reduction that has at least one result.
static void reduce(pass_t *pass, SEXP node, reduction_t asked) {
  pass->asked = asked;
  pass->context = node_context(node);
  pass->length = node_data(node)->length;
  variant_t *variant = &pass->variant;
  const kernel_spec_t columns = {
      "array/reduce_columns.cl", "reduce_columns", {{asked.reducer->option, 1}}, false};
  const kernel_spec_t rows = {"array/reduce_rows.cl",
                              "reduce_rows",
                              {{asked.reducer->option, 1}, {"BLOCK", CPU_BLOCK}},
                              false};
  variant_start(variant, VECTOR_ELT(node, NODE_CONTEXT), asked.of_rows ? rows : columns, 0);
  schedule_fuse(variant, node, R_NilValue, MAX_ELEMENT_WORK);
  // Each lane of the kernel for rows may look a whole width past the end.
  const uint64_t max_position =
      larger(variant->plan.max_position, asked.of_rows ? 5 * pass->length : 0);
  variant->plan.max_position = max_position;
  // R makes doubles of the products of integers, and of their sums by row or column.
  if (!element_types[variant->type].is_real && (asked.reducer->is_real || asked.finishes)) {
    variant->wide_totals = pass->context->fp64;
  }
  if (!variant->config.cpu && variant->plan.cost.weight <= TINY_WEIGHT) {
    variant->config.lanes *= 2;
  }
  if (asked.of_rows) {
    reduce_rows(pass);
  } else {
    reduce_runs(pass, pass->length / asked.n_results, NULL, 1);
  }
  variant->spec = columns;
  variant->spec.name = "merge_states";
  variant->config.lanes = 1;
  variant->config.adjacent = variant->config.cpu;
  plan_clear(&variant->plan);
  variant->plan.max_position = max_position;
  for (uint64_t step = asked.of_rows ? asked.n_results : 1; pass->n_parts > 1; step = 1) {
    reduce_runs(pass, pass->n_parts, pass->out, step);
  }
}

// Reduces a whole array, and gives what the reducer's `finish` does. `is_first` is FALSE for a
// further pass of one function over the same array.
SEXP ffi_reduce(SEXP x, SEXP reducer, SEXP skips_na, SEXP is_first) {
  SEXP node = PROTECT(array_node(x));
  if (Rf_asLogical(is_first)) {
    schedule_note_reduction(node);
  }
  pass_t pass;
  reduce(&pass, node,
         (reduction_t){.reducer = reducer_named(CHAR(STRING_ELT(reducer, 0))),
                       .n_results = 1,
                       .skips_na = Rf_asLogical(skips_na) == TRUE});
  UNPROTECT(1);
  // These few bytes are the launch's result, and so no download for cl_trace().
  uint64_t bytes[4];
  transfer_read_scalars(pass.out, 0, pass.out->length, STORAGE_RAW, bytes);
  const scalar_t total = pass.variant.wide_totals ? SCALAR_DOUBLE : SCALAR_FLOAT;
  double totals[2];
  int64_t counts[2];
  scalars_convert(total, bytes, SCALAR_DOUBLE, totals, 2);
  memcpy(counts, (const char *)bytes + 2 * scalar_bytes(total), sizeof counts);
  return pass.asked.reducer->finish(
      (state_t){totals[0], totals[1], (double)counts[0], (double)counts[1],
                element_types[pass.variant.type].is_real, !pass.variant.wide_totals});
}

// Gives the buffer of the sums or means of `n_results` rows or columns, of an array that is not
// empty.
SEXP ffi_reduce_margin(SEXP x, SEXP n_results_, SEXP of_rows, SEXP is_mean, SEXP skips_na) {
  SEXP node = PROTECT(array_node(x));
  const uint64_t n_results = as_count(n_results_, "The number of results", 1);
  if (node_data(node)->length % n_results != 0) {
    fail_changed_slots();
  }
  schedule_note_reduction(node);
  pass_t pass;
  reduce(&pass, node,
         (reduction_t){reducer_named("sum"), n_results, Rf_asLogical(of_rows) == TRUE,
                       Rf_asLogical(skips_na) == TRUE, true, Rf_asLogical(is_mean) == TRUE});
  UNPROTECT(1);
  return handle_new_child(pass.out, pass.variant.context);
}
