// Where one pass of a Fourier transform reads and writes. docs/signals.md has the method.
//
// A pass transforms `n_lines` lines. Neighbouring lines start next to each other, in runs as long
// as a line's stride: `in_stride` where it is read, and `out_stride` where it is written.
//
// Between the passes of real input, only the first `kept` of each `period` numbers are stored. The
// last pass gets `extents` to write the rest too, which mirror those. That list ends in 0, and has
// the dimensions before the pass's own, whose product is `inner`.
//
// With PACKED, a line's reals are read in pairs, as half as many complex numbers.

#define PASS_PARAMETERS \
  global result_t *restrict out, global const stored_t *restrict roots, \
      global const stored_t *restrict turns, global const ulong *restrict extents, \
      position_t n_lines, position_t in_stride, position_t out_stride, position_t inner, \
      position_t kept, position_t period, position_t turn_step, position_t fine_bits, \
      position_t out_length, long conjugates

// Bits of `conjugates`: an inverse transform is a forward one between two conjugations.
#define SIGN_IN ((conjugates & 1) ? -1 : 1)
#define SIGN_OUT ((conjugates & 2) ? -1 : 1)

#ifndef result_t
#define result_t stored_t
#endif

// Gives the position of a line's first element.
static inline position_t line_start(position_t line, position_t stride, position_t size) {
  return line / stride * stride * (size - 1) + line;
}

// Gives the position in the whole array that one among the kept numbers stands for.
static inline position_t expanded(position_t position, position_t kept, position_t period) {
  return kept == period ? position : position / kept * (period - kept) + position;
}

// Gives the root by whose powers a line's elements are multiplied before their transform.
#define LINE_TURN(line) (expanded((line) % out_stride, kept, period) / inner * turn_step)

typedef struct {
  position_t start;
  position_t stride;
  // Element r is mirrored in element `size` - r - `shift`, modulo `size`, of the line from here.
  position_t mirror_start;
  uint shift;
  bool is_mirrored;
} target_t;

// Finds where a line of `size` results is written.
static inline target_t target_of(position_t line, position_t size, position_t stride,
                                 position_t inner, position_t kept, position_t period,
                                 global const ulong *extents) {
  const position_t start = line_start(line, stride, size);
  if (!extents) {
    return (target_t){start, stride, 0, 0, false};
  }
  const position_t place = expanded(line % stride, kept, period);
  const position_t residue = line % kept;
  target_t target = {expanded(start, kept, period), expanded(stride, kept, period), 0,
                     place >= inner, residue > 0 && period - residue >= kept};
  target.mirror_start =
      target.start - place + (target.shift ? target.stride - place / inner * inner : 0);
  position_t rest = place;
  for (position_t unit = 1; *extents > 0; unit *= *extents++) {
    const position_t extent = *extents;
    target.mirror_start += rest % extent > 0 ? (extent - rest % extent) * unit : 0;
    rest /= extent;
  }
  return target;
}

// Gives the position that mirrors element r of a line.
static inline position_t mirror_of(target_t target, uint r, uint size) {
  return target.mirror_start + (r + target.shift > 0 ? size - r - target.shift : 0) * target.stride;
}
