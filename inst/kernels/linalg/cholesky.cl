// Factors the first `rows` rows of an upper triangle, at most LEAF, as far as its last column. They
// have `done` before them, of which the last `earlier` have yet to be taken out of them. `status` gets the order of the first minor that is not positive.
//
// Columns are held in registers. Every work-group factors the square on the diagonal, in its first
// LEAF columns, and so solves for its others on the way. The square's factor goes to `squares`,
// since another work-group may not yet have read it.
#include "matrix.h"

#if BUILDS_cholesky
#define OWN (COLUMNS / GROUP_ITEMS)
#define BLOCK 8
#define EACH_COLUMN(o) EACH(o, OWN)
#define COLUMN(o) (id + (o)*GROUP_ITEMS)
// The column of the matrix that a work-group holds in a place.
#define WHOLE(c) ((c) < LEAF ? (long)(c) : (c) + (long)GROUP_ID * (COLUMNS - LEAF))

// Memory is read and written in runs of BLOCK rows, which `staged` turns to and from columns.
#define RUN_ROW(p, o) ((COLUMN(o) + (p)*COLUMNS) % BLOCK)
#define RUN_COLUMN(p, o) ((COLUMN(o) + (p)*COLUMNS) / BLOCK)
#define EACH_IN_BLOCK(p, o) EACH(p, BLOCK) EACH_COLUMN(o)
#define FETCH(first) \
  EACH_IN_BLOCK(p, o) { \
    const long j = WHOLE(RUN_COLUMN(p, o)); \
    ahead[p][o] = (first) < 0 && j < columns ? AT(a, (first) + (int)RUN_ROW(p, o), j) : 0; \
  }

KERNEL cholesky(SLICE, OUTPUT(a), OUTPUT(squares), global int *status, long rows, long columns,
                long done, long earlier) {
  local real staged[BLOCK][COLUMNS + 2] __attribute__((aligned(16)));
  local real lines[2][LEAF] __attribute__((aligned(16)));
  local real pivots[LEAF];
  local divisor_t roots[LEAF];
  const uint id = get_local_id(0);
  real own[LEAF][OWN];
  EACH(block, LEAF / BLOCK) {
    EACH_IN_BLOCK(p, o) {
      const int i = block * BLOCK + RUN_ROW(p, o);
      const long j = WHOLE(RUN_COLUMN(p, o));
      own[block * BLOCK + p][o] = i < rows && i <= j && j < columns ? AT(a, i, j) : i == j;
    }
  }
  real ahead[BLOCK][OWN];
  FETCH(-earlier)
  EACH(block, LEAF / BLOCK) {
    SYNC();
    EACH_IN_BLOCK(p, o) staged[RUN_ROW(p, o)][RUN_COLUMN(p, o)] = own[block * BLOCK + p][o];
    SYNC();
    EACH_IN_BLOCK(p, o) own[block * BLOCK + p][o] = staged[p][COLUMN(o)];
  }
  _Pragma("nounroll") for (int first = -earlier; first < 0; first += BLOCK) {
    SYNC();
    EACH_IN_BLOCK(p, o) staged[RUN_ROW(p, o)][RUN_COLUMN(p, o)] = ahead[p][o];
    FETCH(first + BLOCK)
    SYNC();
    EACH(p, BLOCK) {
      EACH(i, LEAF) EACH_COLUMN(o) own[i][o] = fma(-staged[p][i], staged[p][COLUMN(o)], own[i][o]);
    }
  }
  // The columns turn by a block in each round, so that this loop need not be unrolled. Rows are
  // divided by their roots at the end, so a step needs one barrier.
  _Pragma("nounroll") for (int first = 0; first < LEAF; first += BLOCK) {
    if (first < rows) {
      EACH(k, BLOCK) {
        EACH_COLUMN(o) {
          if (COLUMN(o) < LEAF) {
            lines[k % 2][COLUMN(o)] = own[k][o];
          }
        }
        SYNC();
        local const real *line = lines[k % 2] + first;
        const divisor_t pivot = divisor_of(line[k]);
        if (id == 0) {
          pivots[first + k] = line[k];
        }
        real factors[OWN];
        EACH_COLUMN(o) factors[o] = quotient(own[k][o], pivot);
        EACH(block, LEAF / BLOCK) {
          if (first + block * BLOCK < LEAF) {
            EACH_IN_BLOCK(p, o) {
              const int i = block * BLOCK + p;
              own[i][o] = i > k ? fma(-line[i], factors[o], own[i][o]) : own[i][o];
            }
          }
        }
      }
    }
    real finished[BLOCK][OWN];
    EACH_IN_BLOCK(p, o) finished[p][o] = own[p][o];
    EACH(i, LEAF - BLOCK) EACH_COLUMN(o) own[i][o] = own[i + BLOCK][o];
    EACH_IN_BLOCK(p, o) own[LEAF - BLOCK + p][o] = finished[p][o];
  }
  SYNC();
  EACH_OF(k, rows) {
    roots[k] = divisor_of(sqrt(pivots[k]));
    bool is_first = GROUP_ID == 0 && !(pivots[k] > 0);
    for (int earlier = 0; is_first && earlier < k; earlier++) {
      is_first = pivots[earlier] > 0;
    }
    if (is_first && *status == 0) {
      *status = done + k + 1;
    }
  }
  EACH(block, LEAF / BLOCK) {
    SYNC();
    EACH_IN_BLOCK(p, o) staged[p][COLUMN(o)] = own[block * BLOCK + p][o];
    SYNC();
    EACH_IN_BLOCK(p, o) {
      const int i = block * BLOCK + RUN_ROW(p, o);
      const long j = WHOLE(RUN_COLUMN(p, o));
      if (i < rows && i <= j && j < columns && (j >= LEAF || GROUP_ID == 0)) {
        const divisor_t root = roots[i];
        *(j < LEAF ? &AT(squares, i, j) : &AT(a, i, j)) =
            i == j ? root.scaled / root.scale
                   : quotient(staged[RUN_ROW(p, o)][RUN_COLUMN(p, o)], root);
      }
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
