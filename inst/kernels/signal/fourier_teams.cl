// One pass of a Fourier transform on a GPU. A work-group takes LINES lines of SIZE numbers, each by
// a team of work-items that keep it in up to SLOTS registers. They transform it in stages, and
// exchange the numbers through local memory in between, one part at a time.
//
// RADICES has each stage's radix in five bits. With READS_ALONG or WRITES_ALONG, neighbouring
// work-items take neighbouring elements of a line, and else the same element of neighbouring lines.
// TWIDDLES and MIRRORS say whether `turns` and `extents` are given.
#include "roots.h"
typedef scalar_t part_t;
#define EACH(i, begin, end) _Pragma("unroll") for (int i = begin; i < (end); i++)
#include "butterfly.h"
#include "pass.h"

#define RADIX(stage) (RADICES >> 5 * (stage)&31)
#define N_STAGES (1 + !!RADIX(1) + !!RADIX(2) + !!RADIX(3) + !!RADIX(4) + !!RADIX(5))
#define LAST_RADIX RADIX(N_STAGES - 1)
#define TEAM (GROUP_ITEMS / LINES)

// A stage has SIZE / radix butterflies, which a team takes in rounds. In the last round, those past
// the end repeat the last one.
#define ROUNDS(radix) ((SIZE / (radix) + TEAM - 1) / TEAM)
#define IS_OWN(radix, round) \
  ((round + 1) * TEAM <= SIZE / (radix) || member + (round)*TEAM < SIZE / (radix))
#define BUTTERFLY(radix, round) (IS_OWN(radix, round) ? member + (round)*TEAM : SIZE / (radix)-1)
#define EACH_SLOT(radix) EACH(round, 0, ROUNDS(radix)) EACH(e, 0, radix)
#define SLOT(radix) (round * (radix) + e)

// Local memory is padded so that neighbouring work-items meet different banks.
#define PADDED(i) (RADIX(0) % 2 ? (i) : (i) + (i) / RADIX(0))
#define BANKS (1024 / VALUE_BITS)
#define PITCH \
  (LINES >= BANKS ? PADDED(SIZE) | 1 \
                  : (PADDED(SIZE) + BANKS - 1 - BANKS / LINES) / BANKS * BANKS + BANKS / LINES)

// Unrolled copies of a large map would take long to build.
#define MAX_UNROLLED_WEIGHT 12
#if EVALUATE_WEIGHT > MAX_UNROLLED_WEIGHT
#define EACH_INPUT(i, end) _Pragma("unroll 1") for (int i = 0; i < (end); i++)
#else
#define EACH_INPUT(i, end) EACH(i, 0, end)
#endif
#if FINISH_WEIGHT > MAX_UNROLLED_WEIGHT
#define EACH_OUTPUT(i, end) _Pragma("unroll 1") for (int i = 0; i < (end); i++)
#else
#define EACH_OUTPUT(i, end) EACH(i, 0, end)
#endif

#define SMALL_TRANSFORM(n, in, from, out, to) \
  if ((n) == 2) \
    TRANSFORM_2(in, from, out, to) \
  else if ((n) == 4) \
    TRANSFORM_4(in, from, out, to) \
  else \
    TRANSFORM_ODD(n, in, from, out, to, roots, (SIZE << PACKED) / (n))

// Transforms `n` numbers in place, as WIDTH(n) transforms of the rest and then the other way.
#define WIDTH(n) ((n) % 4 == 0 ? 4 : (n) % 2 == 0 ? 2 : (n) % 3 == 0 ? 3 : 1)
#define TRANSFORM(n, x) \
  { \
    number_t y[n]; \
    EACH(a, 0, WIDTH(n)) { \
      SMALL_TRANSFORM((n) / WIDTH(n), x + a, WIDTH(n), y + a, WIDTH(n)) \
      EACH(b, 1, a > 0 ? (n) / WIDTH(n) : 0) { \
        number_t *const one = y + a + b * WIDTH(n); \
        *one = 4 * a * b == (n) ? turned(*one) \
                                : times(*one, number_of(roots[a * b * ((SIZE << PACKED) / (n))])); \
      } \
    } \
    EACH(b, 0, (n) / WIDTH(n)) \
    SMALL_TRANSFORM(WIDTH(n), y + b * WIDTH(n), 1, x + b, (n) / WIDTH(n)) \
  }

// Multiplies element e of `n` by `first` and by POWER(e), which it looks up for few values of e.
#define TWIDDLE(n, x, has_first, first, POWER) \
  EACH(low, 0, (n) < 4 ? (n) : 4) { \
    const number_t factor = low == 0 ? first : has_first ? times(first, POWER(low)) : POWER(low); \
    EACH(high, 0, ((n)-low + 3) / 4) { \
      number_t *const one = x + low + 4 * high; \
      *one = has_first || low > 0 ? times(*one, factor) : *one; \
      *one = high > 0 ? times(*one, POWER(4 * high)) : *one; \
    } \
  }
#define PASS_POWER(e) number_of(turn_of(turns, fine_bits, turn *(SIZE / RADIX(0) * (e))))
#define STAGE_POWER(e) number_of(roots[power * (e)])

// Writes one part of a stage's results to local memory. `span` is the product of the radices
// before it.
#define SHARE(part, radix, span, line) \
  EACH_SLOT(radix) { \
    const uint butterfly = member + round * TEAM; \
    const uint first = butterfly / (span) * (span) * ((radix)-1) + butterfly; \
    if (IS_OWN(radix, round)) { \
      shared[(line)*PITCH + PADDED(first) + e * PADDED(span)] = x[SLOT(radix)].part; \
    } \
  } \
  barrier(CLK_LOCAL_MEM_FENCE);

// Passes one part from the stage before `stage` to that one.
#define EXCHANGE(part, stage, span) \
  member = stage == 1 ? reader : writer; \
  SHARE(part, RADIX(stage - 1), (span) / RADIX(stage - 1), stage == 1 ? read_line : write_line) \
  member = writer; \
  EACH_SLOT(RADIX(stage)) { \
    const uint first = write_line * PITCH + PADDED(BUTTERFLY(RADIX(stage), round)); \
    x[SLOT(RADIX(stage))].part = shared[first + e * PADDED(SIZE / RADIX(stage))]; \
  } \
  if (PACKED || stage < N_STAGES - 1 || &x->part == &x->x) { \
    barrier(CLK_LOCAL_MEM_FENCE); \
  }

#define LATER_STAGE(stage, span) \
  EXCHANGE(x, stage, span) \
  EXCHANGE(y, stage, span) \
  EACH(round, 0, ROUNDS(RADIX(stage))) { \
    const uint power = \
        BUTTERFLY(RADIX(stage), round) % (span) * ((SIZE << PACKED) / (span) / RADIX(stage)); \
    TWIDDLE(RADIX(stage), x + round * RADIX(stage), false, x[0], STAGE_POWER) \
    TRANSFORM(RADIX(stage), x + round * RADIX(stage)) \
  }

#ifdef FINISH_WEIGHT
#define STORE(position, number, sign) \
  { \
    const position_t at = position; \
    const stored_t given = (stored_t)((number).x, (number).y * (sign) + 0); \
    if (at < out_length) { \
      result_t result; \
      finish_at(FUSED_ARGUMENTS &at, &given, &result); \
      out[at] = result; \
    } \
  }
#else
// Adding 0 leaves no negative zero, whose argument would differ.
#define STORE(position, number, sign) \
  out[position] = (stored_t)((number).x, (number).y * (sign) + 0);
#endif

KERNEL fourier(SLICE, FUSED_PARAMETERS PASS_PARAMETERS) {
  local scalar_t shared[N_STAGES > 1 || PACKED ? LINES * PITCH : 1];
  const uint item = get_local_id(0);
  const uint read_line = READS_ALONG ? item / TEAM : item % LINES;
  const uint reader = READS_ALONG ? item % TEAM : item / LINES;
  const uint write_line = WRITES_ALONG ? item / TEAM : item % LINES;
  const uint writer = WRITES_ALONG ? item % TEAM : item / LINES;
  const position_t first_line = (position_t)GROUP_ID * LINES;
  uint member = reader;
  number_t x[SLOTS];

  position_t line = min(first_line + read_line, n_lines - 1);
  const position_t stride = READS_ALONG ? 1 : in_stride;
  const position_t start = line_start(line, stride, SIZE << PACKED);
#define N_INPUTS (ROUNDS(RADIX(0)) * RADIX(0) << PACKED)
  value_t inputs[N_INPUTS + LANES];
  EACH_INPUT(batch, (N_INPUTS + LANES - 1) / LANES) {
    position_t positions[LANES];
    EACH_LANE {
      const int i = min(batch * LANES + l, N_INPUTS - 1);
      const int slot = i >> PACKED;
      const uint element =
          BUTTERFLY(RADIX(0), slot / RADIX(0)) + slot % RADIX(0) * (SIZE / RADIX(0));
      positions[l] = start + ((element << PACKED) + (i & PACKED)) * stride;
    }
    evaluate_at(FUSED_ARGUMENTS positions, inputs + batch * LANES);
  }
  EACH(i, 0, ROUNDS(RADIX(0)) * RADIX(0)) {
#if VALUE_IS_COMPLEX
    x[i] = (number_t){inputs[i].x, TWIDDLES ? inputs[i].y : inputs[i].y * SIGN_IN};
#else
    x[i] = (number_t){inputs[i << PACKED], PACKED ? inputs[(i << PACKED) + PACKED] : 0};
#endif
  }
  EACH(round, 0, ROUNDS(RADIX(0))) {
#if TWIDDLES
    const position_t turn = LINE_TURN(line);
    const number_t own = number_of(turn_of(turns, fine_bits, turn * BUTTERFLY(RADIX(0), round)));
    TWIDDLE(RADIX(0), x + round * RADIX(0), true, own, PASS_POWER)
#endif
    TRANSFORM(RADIX(0), x + round * RADIX(0))
  }
#if N_STAGES > 1
  LATER_STAGE(1, RADIX(0))
#endif
#if N_STAGES > 2
  LATER_STAGE(2, RADIX(0) * RADIX(1))
#endif
#if N_STAGES > 3
  LATER_STAGE(3, RADIX(0) * RADIX(1) * RADIX(2))
#endif
#if N_STAGES > 4
  LATER_STAGE(4, RADIX(0) * RADIX(1) * RADIX(2) * RADIX(3))
#endif
#if N_STAGES > 5
  LATER_STAGE(5, RADIX(0) * RADIX(1) * RADIX(2) * RADIX(3) * RADIX(4))
#endif

#define ELEMENT(round, e) (BUTTERFLY(LAST_RADIX, round) + (e) * (SIZE / LAST_RADIX))
#define MIRRORED(k) shared[write_line * PITCH + PADDED((k) > 0 ? SIZE - (k) : 0)]
#if PACKED
  scalar_t mirrored[SLOTS];
  SHARE(x, LAST_RADIX, SIZE / LAST_RADIX, write_line)
  EACH_SLOT(LAST_RADIX) mirrored[SLOT(LAST_RADIX)] = MIRRORED(ELEMENT(round, e));
  barrier(CLK_LOCAL_MEM_FENCE);
  SHARE(y, LAST_RADIX, SIZE / LAST_RADIX, write_line)
#endif
  line = first_line + write_line;
  if (line >= n_lines) {
    return;
  }
  // This copy is what a loop that is not unrolled keeps in memory.
  number_t results[SLOTS];
  EACH_SLOT(LAST_RADIX) results[SLOT(LAST_RADIX)] = x[SLOT(LAST_RADIX)];
  const target_t target =
      target_of(line, VALUE_IS_COMPLEX ? SIZE : kept, WRITES_ALONG ? 1 : out_stride, inner, kept,
                period, MIRRORS ? extents : 0);
  const scalar_t sign = SIGN_OUT;
  EACH_OUTPUT(i, ROUNDS(LAST_RADIX) * LAST_RADIX) {
    const uint k = ELEMENT(i / LAST_RADIX, i % LAST_RADIX);
    number_t both[2] = {results[i], results[i]};
#if PACKED
    untangle(results[i], (number_t){mirrored[i], MIRRORED(k)}, roots[k], both);
#endif
    if (IS_OWN(LAST_RADIX, i / LAST_RADIX)) {
      if (VALUE_IS_COMPLEX || PACKED || k < kept) {
        STORE(target.start + k * target.stride, both[0], sign)
      }
      if (PACKED ? k + SIZE < kept : MIRRORS && target.is_mirrored) {
        STORE(PACKED ? target.start + k + SIZE : mirror_of(target, k, SIZE), both[1],
              PACKED ? sign : -sign)
      }
    }
  }
}
