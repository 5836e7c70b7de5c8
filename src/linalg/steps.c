#include "steps.h"

#include "../runtime/objects/handle.h"

buffer_t *gate_of(SEXP gate, const target_t *target) {
  return gate == R_NilValue ? NULL : handle_get_in(gate, KIND_BUFFER, "The gate", target->context);
}

int64_t max_step_groups(const target_t *target, const buffer_t *gate) {
  return (int64_t)target->config.compute_units * (gate || target->config.cpu ? 1 : 4);
}

void launch_steps(const target_t *target, kernel_spec_t spec, groups_t groups, const buffer_t *gate,
                  int64_t n_steps, const argument_t *arguments) {
  argument_t all[MAX_PARAMETERS + 1] = {buffer_argument("gate", gate)};
  for (size_t i = 0; arguments[i].name; i++) {
    all[i + 3] = arguments[i];
  }
  const int64_t at_once = gate || groups.count == 1 ? n_steps : 1;
  groups.work *= at_once;
  spec = with_option(spec, "RESIDENT", gate != NULL);
  for (int64_t step = 0; step < n_steps; step += at_once) {
    all[1] = number_argument("first_step", step);
    all[2] = number_argument("end_step", step + at_once);
    launch_on(target, spec, groups, all);
  }
}
