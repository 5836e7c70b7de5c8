// Factors the first `rows` rows of an upper triangle, at most LEAF, as far as its last column. They
// have `done` before them, of which the last `earlier` have yet to be taken out of them. `status`
// gets the order of the first minor that is not positive.
//
// Columns are held in registers. Every work-group factors the square on the diagonal, in its first
// LEAF columns, and so solves for its others on the way. The square's factor goes to `squares`,
// since another work-group may not yet have read it.
#include "matrix.h"

#if BUILDS_cholesky
#define OWN (COLUMNS / GROUP_ITEMS)
#define EACH_COLUMN(o) EACH(o, OWN)
#define COLUMN(o) (id + (o)*GROUP_ITEMS)
// The column of the matrix that a work-group holds in a place.
#define WHOLE(c) ((c) < LEAF ? (int)(c) : (int)(c) + (int)GROUP_ID * (COLUMNS - LEAF))

// Memory is read and written down the columns, through `staged`.
#define MOVES (LEAF * OWN)
#define MOVED_ROW(p) ((int)((id + (p)*GROUP_ITEMS) % LEAF))
#define MOVED_COLUMN(p) ((id + (p)*GROUP_ITEMS) / LEAF)

KERNEL cholesky(SLICE, OUTPUT(a), OUTPUT(squares), global int *status, long rows, long columns,
                long done, long earlier) {
  local real staged[LEAF][COLUMNS + 2] __attribute__((aligned(16)));
  local real lines[2][LEAF] __attribute__((aligned(16)));
  local divisor_t roots[LEAF];
  const uint id = get_local_id(0);
  const int last_row = rows - 1;
  const int last_column = columns - 1;
  const long pitch = a_at.z;
  a += a_at.x;
  real own[LEAF][OWN] = {0};
  // Code that runs only once is slow to fetch, so the loops here are not unrolled.
  _Pragma("nounroll") for (int first = -earlier; first <= 0; first += LEAF) {
    real values[MOVES];
    EACH(p, MOVES) {
      const int j = min(WHOLE(MOVED_COLUMN(p)), last_column);
      values[p] = a[min(first + MOVED_ROW(p), last_row) + j * pitch];
    }
    SYNC();
    EACH(p, MOVES) staged[MOVED_ROW(p)][MOVED_COLUMN(p)] = values[p];
    SYNC();
    _Pragma("nounroll") for (int k = 0; first < 0 && k < LEAF; k++) {
      EACH(i, LEAF) EACH_COLUMN(o) own[i][o] = fma(-staged[k][i], staged[k][COLUMN(o)], own[i][o]);
    }
  }
  EACH(i, LEAF) EACH_COLUMN(o) own[i][o] += staged[i][COLUMN(o)];
  // The columns move up by one in each step. Rows are divided by their roots at the end, so a step
  // needs one barrier.
  _Pragma("nounroll") for (int k = 0; k <= last_row; k++) {
    local real *line = lines[k % 2];
    EACH_COLUMN(o) {
      if (COLUMN(o) < LEAF) {
        line[(COLUMN(o) - k) % LEAF] = own[0][o];
      }
      staged[k][COLUMN(o)] = own[0][o];
    }
    SYNC();
    const divisor_t pivot = divisor_of(line[0]);
    real factors[OWN];
    EACH_COLUMN(o) factors[o] = quotient(own[0][o], pivot);
    EACH(i, LEAF - 1) EACH_COLUMN(o) own[i][o] = fma(-line[i + 1], factors[o], own[i + 1][o]);
  }
  EACH_OF(k, rows) {
    // A root is far from the ends of the range, so it needs no scale.
    const real root = sqrt(staged[k][k]);
    roots[k] = (divisor_t){1, root, 1 / root};
    bool is_first = GROUP_ID == 0 && !(staged[k][k] > 0);
    for (int before = 0; is_first && before < k; before++) {
      is_first = staged[before][before] > 0;
    }
    if (is_first && *status == 0) {
      *status = done + k + 1;
    }
  }
  SYNC_ALL();
  _Pragma("unroll 4") for (int p = GROUP_ID == 0 ? 0 : LEAF * LEAF / GROUP_ITEMS; p < MOVES; p++) {
    const int i = MOVED_ROW(p);
    const int j = WHOLE(MOVED_COLUMN(p));
    const divisor_t root = roots[min(i, last_row)];
    const real value = i == j ? root.scaled : quotient(staged[i][MOVED_COLUMN(p)], root);
    if (i <= min(j, last_row) && j <= last_column) {
      *(j < LEAF ? &AT(squares, i, j) : a + i + j * pitch) = value;
    }
  }
}

#else
// Puts the squares in their places, and zeros below the diagonal. A work-group takes a column.
KERNEL finish_cholesky(SLICE, OUTPUT(a), INPUT(squares), long rows) {
  const long j = GROUP_ID;
  const long first = j / LEAF * LEAF;
  EACH_OF(i, rows - first) AT(a, first + i, j) = first + i <= j ? AT(squares, i, j) : 0;
}
#endif
