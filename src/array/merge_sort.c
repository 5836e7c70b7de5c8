// A stable sort in few launches, for arrays so short that launches are most of a radix sort's time.
// Its kernels are in merge_sort.cl.
#include "../graph/dry_run.h"
#include "../graph/launch.h"
#include "../graph/schedule.h"
#include "../runtime/objects/handle.h"
#include "../runtime/system/count.h"
#include "../runtime/system/fields.h"
#include "../runtime/transfers/transfer.h"
#include "array.h"
#include "entries.h"

// A GPU's work-group sorts so many elements, and one launch there merges so many runs.
enum { GPU_RUN = 512, GPU_WAYS = 16 };

// A CPU's work-item sorts at least so many, in at most so many runs.
enum { CPU_MIN_RUN = 4096, CPU_MAX_RUNS = 8 };

// The operations for one element, in either kernel.
enum { ELEMENT_WORK = 512 };

typedef struct {
  buffer_t *keys;
  buffer_t *positions;
} pairs_t;

typedef struct {
  variant_t variant;
  const buffer_t *values;
  bool na_first;
  // The elements are in `from`, in sorted runs of this length.
  uint64_t run;
  pairs_t from;
  pairs_t to;
} sort_t;

// Makes the buffers for the keys and positions of an array's values.
static pairs_t pairs_new(context_t *context, const buffer_t *values) {
  buffer_t *keys = work_buffer_new(context, values->type, values->length);
  return (pairs_t){keys, work_buffer_new(context, (type_t){SCALAR_INT, 1}, values->length)};
}

// Merges runs once. The last round gets the buffer for `n_missing`, and `out_values` unless it
// orders.
static void merge_runs(sort_t *sort, const buffer_t *n_missing, const buffer_t *out_values) {
  const launch_config_t *config = &sort->variant.config;
  const uint64_t per_group = config->cpu ? sort->run : config->group_items;
  launch_kernel(
      &sort->variant, divide_up(sort->values->length, per_group), per_group * ELEMENT_WORK,
      ARGUMENTS(buffer_argument("in_keys", sort->from.keys),
                buffer_argument("in_positions", sort->from.positions),
                buffer_argument("out_keys", n_missing ? NULL : sort->to.keys),
                buffer_argument("out_positions", sort->to.positions),
                buffer_argument("values", sort->values), buffer_argument("out_values", out_values),
                buffer_argument("n_missing", n_missing),
                number_argument("length", sort->values->length), number_argument("run", sort->run),
                number_argument("na_first", sort->na_first)));
}

// Does what radix_sort() in R does, for a short array.
SEXP ffi_merge_sort(SEXP x, SEXP decreasing, SEXP na_first, SEXP ordering_) {
  SEXP node = PROTECT(array_node(x));
  context_t *context = node_context(node);
  schedule_compute(node);
  const bool ordering = Rf_asLogical(ordering_);
  sort_t sort = {.values = node_buffer(node), .na_first = Rf_asLogical(na_first)};
  const uint64_t length = sort.values->length;
  const int bits =
      element_types[node_data(node)->type].is_real ? 8 * (int)type_bytes(sort.values->type) : 0;
  const launch_config_t config = launch_config_of(context);
  const int n_ways = config.cpu ? 2 : GPU_WAYS;
  variant_start(&sort.variant, VECTOR_ELT(node, NODE_CONTEXT),
                (kernel_spec_t){"array/merge_sort.cl",
                                "sort_tiles",
                                {{"KEY_BITS", bits}, {"GPU_RUN", GPU_RUN}, {"WAYS", n_ways}},
                                false},
                0);
  sort.run = config.cpu ? larger(divide_up(length, smaller(config.compute_units, CPU_MAX_RUNS)),
                                 CPU_MIN_RUN)
                        : GPU_RUN;
  sort.from = pairs_new(context, sort.values);
  sort.to = pairs_new(context, sort.values);
  launch_kernel(&sort.variant, divide_up(length, sort.run), sort.run * ELEMENT_WORK,
                ARGUMENTS(buffer_argument("values", sort.values),
                          buffer_argument("out_keys", sort.from.keys),
                          buffer_argument("out_positions", sort.from.positions),
                          buffer_argument("spare_keys", sort.to.keys),
                          buffer_argument("spare_positions", sort.to.positions),
                          number_argument("length", length), number_argument("run", sort.run),
                          number_argument("decreasing", Rf_asLogical(decreasing)),
                          number_argument("na_first", sort.na_first)));
  sort.variant.spec.name = "merge_runs";
  for (; sort.run * (uint64_t)n_ways < length; sort.run *= (uint64_t)n_ways) {
    merge_runs(&sort, NULL, NULL);
    const pairs_t merged = sort.to;
    sort.to = sort.from;
    sort.from = merged;
  }
  buffer_t *counter = work_buffer_new(context, (type_t){SCALAR_INT, 1}, 1);
  merge_runs(&sort, counter, ordering ? NULL : sort.to.keys);
  int32_t n_missing = 0;
  if (!ordering) {
    transfer_read_scalars(counter, 0, 1, STORAGE_INTEGER, &n_missing);
  }
  SEXP outcome = PROTECT(FIELDS("values", "n_missing"));
  set_field(outcome, "values",
            handle_new_child(ordering ? sort.to.positions : sort.to.keys, sort.variant.context));
  set_field(outcome, "n_missing", Rf_ScalarReal(n_missing));
  UNPROTECT(2);
  return outcome;
}
