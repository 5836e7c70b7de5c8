// Transforms of a few numbers, whose parts are of type `part_t`: reals, or a CPU's vectors of them.
// These are macros so that every index is a constant wherever the radix is one.

typedef struct {
  part_t x;
  part_t y;
} number_t;

static inline number_t number_of(stored_t z) {
  return (number_t){(part_t)z.x, (part_t)z.y};
}

static inline number_t plus(number_t a, number_t b) {
  return (number_t){a.x + b.x, a.y + b.y};
}

static inline number_t minus(number_t a, number_t b) {
  return (number_t){a.x - b.x, a.y - b.y};
}

static inline number_t times(number_t a, number_t b) {
  return (number_t){a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

// Multiplies by -i.
static inline number_t turned(number_t a) {
  return (number_t){a.y, -a.x};
}

// Gives a + b * factor.
static inline number_t plus_scaled(number_t a, number_t b, scalar_t factor) {
  return (number_t){a.x + b.x * factor, a.y + b.y * factor};
}

// Gives elements k and k + n / 2 of the transform of n reals. `own` and `mirrored` are elements k
// and n / 2 - k of the transform of their pairs as complex numbers, and `root` is root k of n.
static inline void untangle(number_t own, number_t mirrored, stored_t root, number_t *both) {
  const number_t half_own = {own.x * 0.5f, own.y * 0.5f};
  const number_t half_other = {mirrored.x * 0.5f, mirrored.y * -0.5f};
  const number_t even = plus(half_own, half_other);
  const number_t odd = times(turned(minus(half_own, half_other)), number_of(root));
  both[0] = plus(even, odd);
  both[1] = minus(even, odd);
}

// Each of these transforms `in[0]`, `in[from]` and so on, to `out[0]`, `out[to]` and so on.
#define TRANSFORM_2(in, from, out, to) \
  { \
    (out)[0] = plus((in)[0], (in)[from]); \
    (out)[to] = minus((in)[0], (in)[from]); \
  }

#define TRANSFORM_4(in, from, out, to) \
  { \
    const number_t even_sum = plus((in)[0], (in)[2 * (from)]); \
    const number_t even_rest = minus((in)[0], (in)[2 * (from)]); \
    const number_t odd_sum = plus((in)[from], (in)[3 * (from)]); \
    const number_t odd_rest = turned(minus((in)[from], (in)[3 * (from)])); \
    (out)[0] = plus(even_sum, odd_sum); \
    (out)[to] = plus(even_rest, odd_rest); \
    (out)[2 * (to)] = minus(even_sum, odd_sum); \
    (out)[3 * (to)] = minus(even_rest, odd_rest); \
  }

// This one overwrites its input. Root j of `n` is `roots[j * step]`.
#define TRANSFORM_ODD(n, in, from, out, to, roots, step) \
  { \
    number_t total = (in)[0]; \
    EACH(j, 1, (n) / 2 + 1) { \
      const number_t low = (in)[j * (from)]; \
      const number_t high = (in)[((n)-j) * (from)]; \
      (in)[j * (from)] = plus(low, high); \
      (in)[((n)-j) * (from)] = minus(low, high); \
      total = plus(total, (in)[j * (from)]); \
    } \
    (out)[0] = total; \
    EACH(k, 1, (n) / 2 + 1) { \
      number_t cosines = (in)[0]; \
      number_t sines = {0, 0}; \
      int at = 0; \
      EACH(j, 1, (n) / 2 + 1) { \
        at += at + k < (n) ? k : k - (n); \
        const stored_t root = (roots)[min(at, (int)(n)-at) * (step)]; \
        cosines = plus_scaled(cosines, (in)[j * (from)], root.x); \
        sines = plus_scaled(sines, (in)[((n)-j) * (from)], 2 * at < (n) ? -root.y : root.y); \
      } \
      (out)[k * (to)] = plus(cosines, turned(sines)); \
      (out)[((n)-k) * (to)] = minus(cosines, turned(sines)); \
    } \
  }
