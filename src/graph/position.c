#include "position.h"

#include "../runtime/system/count.h"

#include <stdlib.h>
#include <string.h>

// Gives a step that depends only on its operands and numbers, and adds it unless the plan has it.
static uint8_t shared_step(plan_t *plan, step_t step, binding_t binding, const uint64_t *numbers) {
  for (size_t k = 1; k <= plan->tally.n_steps; k++) {
    if (plan->steps[k].kind == step.kind && memcmp(&plan->steps[k], &step, sizeof step) == 0 &&
        memcmp(&plan->numbers[plan->bindings[k].first_number], numbers,
               binding.n_numbers * sizeof *numbers) == 0) {
      return (uint8_t)k;
    }
  }
  // A divisor takes two arguments.
  const cost_t cost = {.weight = 1,
                       .argument_bytes = step.kind == STEP_QUOTIENT ? SCALAR_BYTES : 0};
  return plan_add(plan, step, binding, numbers, cost);
}

uint8_t quotient_step(plan_t *plan, uint8_t dividend, uint64_t divisor) {
  const binding_t *whole = &plan->bindings[dividend];
  return shared_step(plan, (step_t){.kind = STEP_QUOTIENT, .n_operands = 1, .operands = {dividend}},
                     (binding_t){.extent = divide_up(whole->extent, divisor),
                                 .place = whole->place * divisor,
                                 .n_numbers = 1},
                     &divisor);
}

// Gives the step that is another's remainder by a number.
static uint8_t remainder_step(plan_t *plan, uint8_t dividend, uint64_t divisor) {
  const uint8_t quotient = quotient_step(plan, dividend, divisor);
  return shared_step(
      plan, (step_t){.kind = STEP_REMAINDER, .n_operands = 2, .operands = {dividend, quotient}},
      (binding_t){.extent = divisor, .place = plan->bindings[dividend].place, .n_numbers = 1},
      &divisor);
}

uint8_t member_step(plan_t *plan, uint64_t extent) {
  plan->tally.max_position = larger(extent, plan->tally.max_position);
  return shared_step(plan, (step_t){.kind = STEP_MEMBER},
                     (binding_t){.extent = extent, .n_numbers = 1}, &extent);
}

// Gives the step that works out a sum.
static uint8_t sum_step(plan_t *plan, const affine_t *sum, uint64_t extent) {
  if (sum->n_axes == 1 && sum->offset == 0 && sum->strides[0] == 1) {
    return sum->axes[0];
  }
  step_t step = {.kind = STEP_POSITION, .n_operands = sum->n_axes};
  uint64_t numbers[1 + MAX_AXES] = {(uint64_t)sum->offset};
  for (size_t i = 0; i < sum->n_axes; i++) {
    step.operands[i] = sum->axes[i];
    numbers[1 + i] = (uint64_t)sum->strides[i];
  }
  return shared_step(plan, step, (binding_t){.extent = extent, .n_numbers = 1 + sum->n_axes},
                     numbers);
}

uint8_t position_step(plan_t *plan, uint8_t position, uint64_t extent) {
  plan->tally.max_position = larger(extent, plan->tally.max_position);
  return sum_step(plan, &plan->positions[position], extent);
}

// Adds a multiple of a step to a sum. One that is full first becomes a step.
static void add_axis(plan_t *plan, affine_t *sum, uint8_t axis, int64_t stride) {
  if (stride == 0) {
    return;
  }
  if (sum->n_axes == MAX_AXES) {
    *sum = (affine_t){.axes = {sum_step(plan, sum, 0)}, .strides = {1}, .n_axes = 1};
  }
  size_t at = sum->n_axes++;
  for (; at > 0 && sum->axes[at - 1] > axis; at--) {
    sum->axes[at] = sum->axes[at - 1];
    sum->strides[at] = sum->strides[at - 1];
  }
  sum->axes[at] = axis;
  sum->strides[at] = stride;
}

// Gives a sum's index among the plan's positions.
static uint8_t position_of_sum(plan_t *plan, const affine_t *sum) {
  size_t i = 0;
  for (; i < plan->tally.n_positions; i++) {
    const affine_t *own = &plan->positions[i];
    if (own->offset == sum->offset && own->n_axes == sum->n_axes &&
        memcmp(own->axes, sum->axes, sum->n_axes) == 0 &&
        memcmp(own->strides, sum->strides, sum->n_axes * sizeof(int64_t)) == 0) {
      return (uint8_t)i;
    }
  }
  if (i == MAX_POSITIONS) {
    plan->tally.is_too_large = true;
    return 0;
  }
  plan->positions[plan->tally.n_positions++] = *sum;
  return (uint8_t)i;
}

uint8_t position_of_step(plan_t *plan, uint8_t step) {
  return position_of_sum(plan, &(affine_t){.axes = {step}, .strides = {1}, .n_axes = 1});
}

uint8_t position_plus(plan_t *plan, uint8_t position, uint8_t step, int64_t stride) {
  affine_t sum = plan->positions[position];
  add_axis(plan, &sum, step, stride);
  return position_of_sum(plan, &sum);
}

uint8_t position_of_member(plan_t *plan, uint8_t member) {
  const space_t *space = &plan->space;
  affine_t sum = {0};
  add_axis(plan, &sum, 0, space->by_row ? 1 : (int64_t)plan->bindings[member].extent);
  add_axis(plan, &sum, member, space->by_row ? (int64_t)space->n_lines : 1);
  return position_of_sum(plan, &sum);
}

// A view's digits, with the range that each has been found to take so far.
typedef struct {
  size_t count;
  struct {
    int64_t extent, stride, least, greatest;
  } of[MAX_TERMS];
} digits_t;

// Shares one axis of a position, of that extent, out among the digits, and adds it to `to` unless
// that is NULL. Gives false if it cannot be cut where they meet.
static bool share_axis(plan_t *plan, digits_t *digits, uint8_t axis, int64_t extent, int64_t stride,
                       affine_t *to) {
  for (size_t d = 0; d < digits->count; d++) {
    const int64_t base = digits->of[d].extent;
    if (stride % base == 0) {
      stride /= base;
    } else if ((extent - 1) * llabs(stride) < base) {
      *(stride < 0 ? &digits->of[d].least : &digits->of[d].greatest) += (extent - 1) * stride;
      if (to) {
        add_axis(plan, to, axis, stride * digits->of[d].stride);
      }
      return true;
    } else if (stride < 0 || base % stride != 0) {
      return false;
    } else {
      const uint64_t divisor = (uint64_t)(base / stride);
      digits->of[d].greatest += base - stride;
      if (to && digits->of[d].stride != 0) {
        add_axis(plan, to, remainder_step(plan, axis, divisor), stride * digits->of[d].stride);
      }
      axis = to && d + 1 < digits->count ? quotient_step(plan, axis, divisor) : axis;
      extent = divide_up(extent, (int64_t)divisor);
      stride = 1;
    }
  }
  return true;
}

// Shares a position out among the digits, as share_axis() does. Gives false if one could carry.
static bool share_out(plan_t *plan, digits_t *digits, const affine_t *from, affine_t *to) {
  int64_t rest = from->offset;
  for (size_t d = 0; d < digits->count; d++) {
    digits->of[d].least = digits->of[d].greatest = rest % digits->of[d].extent;
    rest /= digits->of[d].extent;
    if (to) {
      to->offset += digits->of[d].least * digits->of[d].stride;
    }
  }
  bool fits = true;
  for (size_t i = 0; fits && i < from->n_axes; i++) {
    const int64_t extent = (int64_t)plan->bindings[from->axes[i]].extent;
    fits = extent > 0 && share_axis(plan, digits, from->axes[i], extent, from->strides[i], to);
  }
  for (size_t d = 0; fits && d < digits->count; d++) {
    fits = digits->of[d].least >= 0 && digits->of[d].greatest < digits->of[d].extent;
  }
  return fits;
}

// Reads a view's terms as the fewest digits: neighbours that go on in step are one, and the highest
// are left out if they do not move.
static void read_digits(digits_t *digits, const term_t *terms, size_t n_terms) {
  size_t count = 0;
  for (size_t i = 0; i < n_terms; i++) {
    const int64_t extent = (int64_t)terms[i].extent;
    const int64_t stride = (int64_t)terms[i].stride;
    if (count > 0 && stride == digits->of[count - 1].stride * digits->of[count - 1].extent) {
      digits->of[count - 1].extent *= extent;
    } else if (extent > 1) {
      digits->of[count].extent = extent;
      digits->of[count++].stride = stride;
    }
  }
  digits->count = count - (count > 0 && digits->of[count - 1].stride == 0);
}

uint8_t position_through(plan_t *plan, uint8_t position, uint64_t length, uint64_t offset,
                         const term_t *terms, size_t n_terms) {
  if (n_terms > MAX_TERMS || plan->tally.is_too_large) {
    plan->tally.is_too_large = true;
    return 0;
  }
  digits_t digits;
  read_digits(&digits, terms, n_terms);
  affine_t to = {.offset = (int64_t)offset};
  const affine_t from = plan->positions[position];
  if (digits.count > 0 && share_out(plan, &digits, &from, NULL)) {
    share_out(plan, &digits, &from, &to);
  } else if (digits.count > 0) {
    share_axis(plan, &digits, position_step(plan, position, length), (int64_t)length, 1, &to);
  }
  return position_of_sum(plan, &to);
}
