#include "config.h"

#include "../runtime/objects/handle.h"
#include "../runtime/objects/queue.h"
#include "../runtime/system/fields.h"

enum { CPU_LANES = 8, GPU_LANES = 4, MIN_GROUP_ITEMS = 16, GPU_GROUP_ITEMS = 256 };

launch_config_t launch_config_of(const context_t *context) {
  const traits_t *traits = queue_traits(context->queue);
  // A simulator is there to check the code that a GPU runs.
  if ((traits->cpu && !traits->simulator) || traits->max_group_items < MIN_GROUP_ITEMS) {
    return (launch_config_t){true, CPU_LANES, true, 1, traits->compute_units, false};
  }
  // A simulator takes its time over each work-item, however little there is to do.
  launch_config_t config = {false,
                            GPU_LANES,
                            false,
                            traits->simulator ? 2 * MIN_GROUP_ITEMS : GPU_GROUP_ITEMS,
                            traits->compute_units,
                            !traits->simulator};
  while (config.group_items > traits->max_group_items) {
    config.group_items /= 2;
  }
  return config;
}

SEXP launch_config_describe(const context_t *context) {
  const launch_config_t config = launch_config_of(context);
  const traits_t *traits = queue_traits(context->queue);
  SEXP list = PROTECT(FIELDS("cpu", "group_items", "compute_units", "fp64", "fast_fp64", "nvidia",
                             "float_rate", "double_rate", "max_buffer_bytes", "has_watchdog",
                             "local_bytes"));
  set_field(list, "cpu", Rf_ScalarLogical(config.cpu));
  set_field(list, "group_items", Rf_ScalarReal((double)config.group_items));
  set_field(list, "compute_units", Rf_ScalarReal((double)config.compute_units));
  set_field(list, "fp64", Rf_ScalarLogical(context->fp64));
  set_field(list, "fast_fp64", Rf_ScalarLogical(context->fast_fp64));
  set_field(list, "nvidia", Rf_ScalarLogical(traits->nvidia));
  set_field(list, "float_rate", Rf_ScalarReal(traits_unit_rate(traits, false)));
  set_field(list, "double_rate", Rf_ScalarReal(traits_unit_rate(traits, true)));
  set_field(list, "max_buffer_bytes", Rf_ScalarReal((double)traits->max_buffer_bytes));
  set_field(list, "local_bytes", Rf_ScalarReal((double)traits->local_bytes));
  set_field(list, "has_watchdog", Rf_ScalarLogical(traits->has_watchdog));
  UNPROTECT(1);
  return list;
}

SEXP context_cached(SEXP context, const char *name, SEXP (*make)(const context_t *)) {
  SEXP symbol = Rf_install(name);
  SEXP store = context_store(context);
  if (!R_existsVarInFrame(store, symbol)) {
    Rf_defineVar(symbol, PROTECT(make(handle_get(context, KIND_CONTEXT, "The context"))), store);
    UNPROTECT(1);
  }
  return Rf_eval(symbol, store);
}
