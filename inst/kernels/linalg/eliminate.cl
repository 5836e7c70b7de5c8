// One work-group factors a panel of at most WIDTH columns into L and U, with partial pivoting.
// `size` is its rows and columns, and how many rows came before. `pivots` is as LAPACK's.
//
// This is Crout's order, in which each column is written twice and not once for each one before it.
#include "matrix.h"

#define TEAM min(GROUP_ITEMS, 32)
#if CPU
#define SYNC_ALL()
#else
#define SYNC_ALL() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

typedef struct {
  real size;
  int row;
} candidate_t;

static inline candidate_t better(candidate_t a, candidate_t b) {
  return b.size > a.size || (b.size == a.size && b.row < a.row) ? b : a;
}

KERNEL eliminate(OUTPUT(a), global int *pivots, long4 size) {
  local candidate_t found[GROUP_ITEMS];
  local candidate_t best[32];
  local real upper[WIDTH][WIDTH];
  local real chosen[WIDTH];
  const int id = get_local_id(0);
  const int rows = size.x;
  const int width = size.y;
  const long step = a_at.z;
  a += a_at.x;
  for (int j = 0; j <= width; j++) {
    // Column j - 1 is divided by its pivot on the way.
    const real pivot = j > 0 && chosen[j - 1] != 0 ? chosen[j - 1] : 1;
    const real inverse = 1 / pivot;
    candidate_t own = {-1, j};
    for (int i = j + id; i < rows; i += GROUP_ITEMS) {
      real lower[WIDTH];
      EACH(k, WIDTH) lower[k] = k < j - 1 ? a[i + k * step] : 0;
      real last = j > 0 ? a[i + (j - 1) * step] : 0;
      real value = j < width ? a[i + j * step] : 0;
      if (j > 0) {
        last = isinf(inverse) ? last / pivot : last * inverse;
        a[i + (j - 1) * step] = last;
      }
      if (j < width) {
        EACH(k, WIDTH) value = k < j - 1 ? fma(-lower[k], upper[j][k], value) : value;
        value = j > 0 ? fma(-last, upper[j][j - 1], value) : value;
        a[i + j * step] = value;
        own = better(own, (candidate_t){isnan(value) ? INFINITY : fabs(value), i});
      }
    }
    if (j == width) {
      break;
    }
    found[id] = own;
    SYNC_ALL();
    if (id < TEAM) {
      EACH(k, GROUP_ITEMS / TEAM) own = better(own, found[id + k * TEAM]);
      best[id] = own;
    }
    SYNC();
    for (int k = id; k < width; k += GROUP_ITEMS) {
      EACH(l, TEAM) own = better(own, best[l]);
      const real displaced = a[j + k * step];
      chosen[k] = a[own.row + k * step];
      a[own.row + k * step] = displaced;
      if (k == 0) {
        pivots[size.z + j] = size.z + own.row + 1;
      }
    }
    SYNC_ALL();
    for (int k = id; k < width; k += GROUP_ITEMS) {
      real value = chosen[k];
      for (int l = 0; k > j && l < j; l++) {
        value = fma(-chosen[l], upper[k][l], value);
      }
      a[j + k * step] = upper[k][j] = value;
    }
    SYNC_ALL();
  }
}
