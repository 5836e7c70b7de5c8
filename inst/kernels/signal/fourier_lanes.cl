// One pass of a Fourier transform on a CPU. A work-item takes eight lines at once, as the lanes of
// vectors, and transforms them in stages within its cache. `radices` has each stage's radix in
// five bits, so one build serves every length up to MAX_SIZE.
#include "roots.h"
#if VALUE_BITS == 64
typedef double8 part_t;
#else
typedef float8 part_t;
#endif
#define EACH(i, begin, end) \
  _Pragma("clang loop unroll(disable) vectorize(disable)") for (int i = begin; i < (end); i++)
#include "butterfly.h"
#include "pass.h"

// A line's twiddle factors are products of two powers: one below this, and a multiple of it.
#define LOW_POWERS 16

// Gives a power of each lane's root.
static __attribute__((noinline)) void find_power(global const stored_t *turns, uint fine_bits,
                                                 const position_t *turn, uint power,
                                                 number_t *found) {
  EACH(l, 0, LANES) {
    const stored_t root = turn_of(turns, fine_bits, turn[l] * power);
    ((scalar_t *)&found->x)[l] = root.x;
    ((scalar_t *)&found->y)[l] = root.y;
  }
}

// Runs one stage, from `in` to `out`. `span` is the product of the radices before it.
static inline void run_stage(number_t *in, number_t *out, int size, int radix, int span,
                             global const stored_t *roots) {
  const int count = size / radix;
  EACH(block, 0, count / span) EACH(k, 0, span) {
    number_t *const from = in + block * span + k;
    number_t *const to = out + block * span * radix + k;
    const int power = k * (count / span) << PACKED;
    if (radix == 4) {
      const number_t twiddled[] = {from[0], times(from[count], number_of(roots[power])),
                                   times(from[2 * count], number_of(roots[2 * power])),
                                   times(from[3 * count], number_of(roots[3 * power]))};
      TRANSFORM_4(twiddled, 1, to, span)
      continue;
    }
    EACH(e, 1, radix) from[e * count] = times(from[e * count], number_of(roots[power * e]));
    if (radix == 2) {
      TRANSFORM_2(from, count, to, span)
    } else {
      TRANSFORM_ODD(radix, from, count, to, span, roots, count << PACKED)
    }
  }
}

KERNEL fourier(SLICE, FUSED_PARAMETERS PASS_PARAMETERS, long radices) {
  number_t cache[2][MAX_SIZE];
  int size = 1;
  EACH(stage, 0, 12) size *= max((int)(radices >> 5 * stage & 31), 1);
  const position_t chunk = ((n_lines + LANES - 1) / LANES + N_GROUPS - 1) / N_GROUPS * LANES;
  const position_t end = min((position_t)(GROUP_ID + 1) * chunk, n_lines);
  for (position_t first = GROUP_ID * chunk; first < end; first += LANES) {
    // Lanes past the end repeat the last line.
    position_t starts[LANES];
    position_t turn[LANES];
    target_t targets[LANES];
    EACH(l, 0, LANES) {
      const position_t line = min(first + l, n_lines - 1);
      starts[l] = line_start(line, in_stride, size << PACKED);
      turn[l] = turns ? LINE_TURN(line) : 0;
      targets[l] = target_of(line, VALUE_IS_COMPLEX ? size : kept, out_stride, inner, kept, period,
                             VALUE_IS_COMPLEX ? extents : 0);
    }
    number_t *x = cache[0];
    number_t *y = cache[1];
    EACH(r, 0, size << PACKED) {
      position_t positions[LANES];
      value_t values[LANES];
      EACH_LANE positions[l] = starts[l] + r * in_stride;
      evaluate_at(FUSED_ARGUMENTS positions, values);
#if VALUE_IS_COMPLEX
      scalar_t parts[2][LANES];
      EACH_LANE {
        parts[0][l] = values[l].x;
        parts[1][l] = values[l].y;
      }
      x[r] = (number_t){VECTOR(parts[0]), VECTOR(parts[1]) * (scalar_t)SIGN_IN};
#elif PACKED
      ((part_t *)x)[r] = VECTOR(values);
#else
      x[r] = (number_t){VECTOR(values), 0};
#endif
    }
    if (VALUE_IS_COMPLEX && turns) {
      number_t low[LOW_POWERS];
      number_t high;
      EACH(r, 0, size) {
        if (r < LOW_POWERS || r % LOW_POWERS == 0) {
          find_power(turns, fine_bits, turn, r, r < LOW_POWERS ? low + r : &high);
        }
        x[r] = times(x[r], r < LOW_POWERS ? low[r] : times(low[r % LOW_POWERS], high));
      }
    }
    for (long rest = radices, span = 1; rest > 0; span *= rest & 31, rest >>= 5) {
      run_stage(x, y, size, rest & 31, span, roots);
      number_t *const written = y;
      y = x;
      x = written;
    }
    bool has_mirror = false;
    EACH(l, 0, LANES) has_mirror |= targets[l].is_mirrored;
    EACH(k, 0, min((position_t)size, VALUE_IS_COMPLEX ? size : kept)) {
      number_t both[2] = {x[k], {x[k].x, -x[k].y}};
#if PACKED
      untangle(x[k], x[k > 0 ? size - k : 0], roots[k], both);
#endif
      EACH(side, 0, 1 + (PACKED ? k + size < kept : has_mirror)) {
        // Adding 0 leaves no negative zero, whose argument would differ.
        const number_t number = {both[side].x, both[side].y * (scalar_t)SIGN_OUT + 0};
        const bool mirrors = !PACKED && side > 0;
        position_t positions[LANES];
        stored_t given[LANES];
        EACH_LANE {
          positions[l] =
              mirrors && targets[l].is_mirrored
                  ? mirror_of(targets[l], k, size)
                  : targets[l].start + (k + (PACKED ? side * size : 0)) * targets[l].stride;
          given[l] = (stored_t)(((const scalar_t *)&number.x)[l], ((const scalar_t *)&number.y)[l]);
        }
#ifdef FINISH_WEIGHT
        position_t inside[LANES];
        result_t results[LANES];
        EACH_LANE inside[l] = min(positions[l], out_length - 1);
        finish_at(FUSED_ARGUMENTS inside, given, results);
#else
        const stored_t *const results = given;
#endif
        EACH_LANE {
          if (positions[l] < out_length && (!mirrors || targets[l].is_mirrored)) {
            out[positions[l]] = results[l];
          }
        }
      }
    }
  }
}
