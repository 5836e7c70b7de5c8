// The positions at which a plan reads its nodes.
//
// A position is kept as a sum of multiples of a few steps, and becomes a step itself only when
// something is read there. So a view of a view costs nothing, and the five slices of a stencil
// share one division. Each is known by its index in the plan, and 0 is that of step 0.
#ifndef ROPENCL_POSITION_H
#define ROPENCL_POSITION_H

#include "step.h"

// No view or update has more terms.
enum { MAX_TERMS = 56 };

// Gives the position that a step's values are.
uint8_t position_of_step(plan_t *plan, uint8_t step);

// Gives a position with a multiple of a step added.
uint8_t position_plus(plan_t *plan, uint8_t position, uint8_t step, int64_t stride);

// Gives where a view of `length` elements reads its operand, when it is itself read at a position.
uint8_t position_through(plan_t *plan, uint8_t position, uint64_t length, uint64_t offset,
                         const term_t *terms, size_t n_terms);

// Gives the step whose values are a position, which lies below `extent`.
uint8_t position_step(plan_t *plan, uint8_t position, uint64_t extent);

// Gives the step that is another's quotient by a number.
uint8_t quotient_step(plan_t *plan, uint8_t dividend, uint64_t divisor);

// Gives the step that counts the members of lines of that extent.
uint8_t member_step(plan_t *plan, uint64_t extent);

// Gives the position of the element that is a member of the plan's line.
uint8_t position_of_member(plan_t *plan, uint8_t member);

#endif
