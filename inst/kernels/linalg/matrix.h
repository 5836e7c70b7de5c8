// A matrix is a pointer and its place: the offset, the steps to the next row and the next column,
// and for partial results the step to the next of those.

typedef value_t real;
typedef JOIN(value_t, 4) real4;

// A CPU's work-item adds up long runs by itself.
#if CPU && WIDE_TOTALS
typedef double sum_t;
#else
typedef real sum_t;
#endif

#define INPUT(m) global const real *restrict m, long4 m##_at
// The same, for one that may overlap the output.
#define OVERLAPPING_INPUT(m) global const real *m, long4 m##_at
#define OUTPUT(m) global real *m, long4 m##_at
#define AT(m, row, column) m[m##_at.x + (row)*m##_at.y + (column)*m##_at.z]

// Unrolling keeps a GPU's arrays in registers. It would only slow a CPU's compiler down.
#define UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)
#if CPU
#define EACH(i, count) _Pragma("nounroll") for (int i = 0; i < (count); i++)
#define SYNC()
#define SYNC_ALL()
#else
#define EACH UNROLLED
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
#define SYNC_ALL() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

// Shares a loop among the work-group.
#define EACH_OF(i, count) for (int i = get_local_id(0); i < (count); i += GROUP_ITEMS)

static inline long divide_up(long a, long b) {
  return (a + b - 1) / b;
}

// A number to divide by, made ready. With its `scale` it has a reciprocal that is in range.
typedef struct {
  real scale;
  real scaled;
  real reciprocal;
} divisor_t;

static inline divisor_t divisor_of(real x) {
#if VALUE_BITS == 64
  const real bound = 0x1p1000;
#else
  const real bound = 0x1p100f;
#endif
  const real scale = fabs(x) < 1 / bound ? 0x1p60f : fabs(x) > bound ? 0x1p-60f : 1;
  return (divisor_t){scale, x * scale, 1 / (x * scale)};
}

// Divides, several times as fast as a GPU does. One step of Newton's method rounds the quotient.
static inline real quotient(real x, divisor_t by) {
  const real scaled = x * by.scale;
  const real rough = scaled * by.reciprocal;
  const real refined = fma(fma(-rough, by.scaled, scaled), by.reciprocal, rough);
  return isfinite(refined) ? refined : rough;
}
