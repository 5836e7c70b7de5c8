// Solves a system that fits local memory, in one work-group, by elimination with partial pivoting.
// Two irregular vectors are solved for with `b`. For each, `growth` gets the norm of `a` times how
// much it grew, which is not finite if a pivot was 0.

#define AT(i, j) m[(i) + (j)*n]
#define EACH_OF(i, count) for (uint i = get_local_id(0); i < (count); i += GROUP_ITEMS)
#define PROBE(i, j) \
  ((real)((((i) + 1) * ((i) + 1) * 7919 + (j)*104729) * 2654435761U >> 20) - 2047.5f)
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)

#if BITS == 64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
#else
typedef float real;
#endif

KERNEL small_solve(SLICE, global const real *restrict a, global const real *restrict b,
                   global real *restrict solution, global real *restrict growth, position_t n,
                   position_t n_sides) {
  local real m[CAPACITY];
  const uint width = n + n_sides + 2;
  EACH_OF(e, n * width) {
    const uint j = e / n;
    m[e] = j < n ? a[e] : j < width - 2 ? b[e - n * n] : PROBE(e - j * n, width - j);
  }
  SYNC();
  for (uint k = 0; k < n; k++) {
    uint pivot = k;
    for (uint i = k + 1; i < n; i++) {
      pivot = fabs(AT(i, k)) > fabs(AT(pivot, k)) ? i : pivot;
    }
    SYNC();
    EACH_OF(j, width) {
      const real own = AT(pivot, j);
      AT(pivot, j) = AT(k, j);
      AT(k, j) = own;
    }
    SYNC();
    EACH_OF(i, n - 1 - k) AT(k + 1 + i, k) /= AT(k, k);
    SYNC();
    EACH_OF(e, (n - 1 - k) * (width - 1 - k)) {
      const uint j = k + 1 + e / (n - 1 - k);
      const uint i = k + 1 + e % (n - 1 - k);
      AT(i, j) = fma(-AT(i, k), AT(k, j), AT(i, j));
    }
    SYNC();
  }
  for (uint k = n; k-- > 0;) {
    EACH_OF(j, width - n) AT(k, n + j) /= AT(k, k);
    SYNC();
    EACH_OF(e, k * (width - n)) {
      AT(e % k, n + e / k) = fma(-AT(e % k, k), AT(k, n + e / k), AT(e % k, n + e / k));
    }
    SYNC();
  }
  EACH_OF(e, n * n_sides) solution[e] = m[n * n + e];
  // The factors have served, so their first column takes the sums of the columns of `a`.
  EACH_OF(j, n) {
    m[j] = 0;
    for (uint i = 0; i < n; i++) {
      m[j] += fabs(a[i + j * n]);
    }
  }
  SYNC();
  EACH_OF(j, 2) {
    real norm = 0;
    real before = 0;
    real after = 0;
    for (uint i = 0; i < n; i++) {
      norm = fmax(norm, m[i]);
      before += fabs(PROBE(i, j + 1));
      after += fabs(AT(i, width - 1 - j));
    }
    growth[j] = norm * (after / before);
  }
}
