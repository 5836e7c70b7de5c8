// The product c of two sparse matrices, for `n_rows` of the `rows` of a, from place `first` on.
// Those count from 1. Each entry of a meets a row of b, and those products are its row's *terms*.
// `ends` has, for each entry, its row's terms up to and with its own.
//
// A first pass sets `c_starts[row]` to each row's number of entries. A second one, which FILLS, finds
// their running sum there, and writes the entries. Terms are added in the order of a's entries.

#if BITS == 64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
#else
typedef float real;
#endif

#define FACTOR_PARAMETERS \
  global const int *restrict a_starts, global const int *restrict a_columns, \
      global const real *restrict a_values, global const int *restrict b_starts, \
      global const int *restrict b_columns, global const real *restrict b_values, \
      global const int *restrict rows, global int *c_starts, global int *c_columns, \
      global real *c_values, long first, long n_rows

#if BUILDS_accumulate_rows
// Sorts columns, by Shell's method.
static inline void sort_columns(global int *columns, int count) {
  for (int gap = count; gap > 1;) {
    gap = gap < 24 ? 1 : (int)(gap * 0.3f) | 1;
    for (int i = gap; i < count; i++) {
      const int column = columns[i];
      int place = i;
      for (; place >= gap && columns[place - gap] > column; place -= gap) {
        columns[place] = columns[place - gap];
      }
      columns[place] = column;
    }
  }
}

// On a CPU, a work-item adds a row's terms in `width` dense `sums` of its own, and `marks` the
// columns that it reaches with the row's number (Gustavson, 1978).
KERNEL accumulate_rows(SLICE, FACTOR_PARAMETERS, global int *restrict marks,
                       global real *restrict sums, long width) {
  marks += GROUP_ID * width;
  sums += FILLS ? GROUP_ID * width : 0;
  const long run = max(n_rows / (long)(16 * N_GROUPS), 1L);
  for (long k = GROUP_ID * run; k < n_rows; k += (k + 1) % run ? 1 : 1 + (N_GROUPS - 1) * run) {
    const int row = rows[first + k];
    global int *found = FILLS ? c_columns + c_starts[row - 1] : c_columns;
    int count = 0;
    int lowest = INT_MAX;
    int highest = 0;
    for (int entry = a_starts[row - 1]; entry < a_starts[row]; entry++) {
      const real factor = FILLS ? a_values[entry] : 0;
      const int end = b_starts[a_columns[entry] + 1];
      for (int i = b_starts[a_columns[entry]]; i < end; i++) {
        const int column = b_columns[i];
        const bool is_new = marks[column] != row;
        marks[column] = row;
        if (FILLS && is_new) {
          found[count] = column;
          sums[column] = factor * b_values[i];
          lowest = min(lowest, column);
          highest = max(highest, column);
        } else if (FILLS) {
          sums[column] += factor * b_values[i];
        }
        count += is_new;
      }
    }
    if (!FILLS) {
      c_starts[row] = count;
      continue;
    }
    if (count > 0 && (highest - lowest) / 32 < count) {
      for (int column = lowest, place = 0; place < count; column++) {
        found[place] = column;
        place += marks[column] == row;
      }
    } else {
      sort_columns(found, count);
    }
    for (int place = 0; place < count; place++) {
      c_values[c_starts[row - 1] + place] = sums[found[place]];
    }
  }
}

#else
typedef int run_t;
#define NOTHING 0
#define join(x, y) ((x) + (y))
#include "../array/group.h"

#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
#define EACH_OWN(l) _Pragma("unroll") for (int l = 0; l < OWN; l++)

// Gives the first place from `low` up to `high` whose element is above a number.
static inline int first_above(global const int *sorted, int low, int high, int number) {
  while (low < high) {
    const int middle = low + (high - low) / 2;
    const bool is_above = sorted[middle] > number;
    low = is_above ? low : middle + 1;
    high = is_above ? middle : high;
  }
  return low;
}

// Gives the entry of b in a term of an entry of a.
#define MET(entry, term) (b_starts[a_columns[entry] + 1] - (ends[entry] - (int)(term)))

#if BUILDS_sort_terms
#define CAPACITY (OWN * GROUP_ITEMS)

// A work-group writes out the terms of several rows, in `slots` places each, sorts each row's by
// column, and adds up the runs. If the rows are LONG it takes one, whose columns are known, and adds
// its terms from `begin` up to `end` to its values, all its slots at a time.
KERNEL sort_terms(SLICE, FACTOR_PARAMETERS, global const int *restrict ends, long slots, long begin,
                  long end) {
  // A key is a column and then a slot. An empty slot has the largest.
  local ulong keys[CAPACITY];
  local real terms[FILLS ? CAPACITY : 1];
  local group_scan_t scan;
  local int before[GROUP_ITEMS + 1];
  const uint id = get_local_id(0);
  const uint span = slots;
  const uint shift = 31 - clz(span);
  const long first_row = GROUP_ID * (CAPACITY >> shift);
#define ROW(slot) \
  (first_row + ((slot) >> shift) < n_rows ? rows[first + first_row + ((slot) >> shift)] : 0)
#define COLUMN(slot) ((int)(keys[slot] >> 32))
  const long stop = LONG ? min(end, (long)ends[a_starts[ROW(0)] - 1]) : 1;
  for (long done = begin; done < stop; done += CAPACITY) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    EACH_OWN(l) {
      const uint slot = id + l * GROUP_ITEMS;
      const int row = ROW(slot);
      const int term = min(done + (slot & (span - 1)), (long)INT_MAX);
      const int high = row > 0 ? a_starts[row] : 0;
      const int entry = first_above(ends, row > 0 ? a_starts[row - 1] : 0, high, term);
      const int met = entry < high ? MET(entry, term) : 0;
      keys[slot] = entry < high ? (ulong)b_columns[met] << 32 | slot : ULONG_MAX;
      if (FILLS && entry < high) {
        terms[slot] = a_values[entry] * b_values[met];
      }
    }
    for (uint size = 2; size <= span; size *= 2) {
      for (uint stride = size / 2; stride > 0; stride /= 2) {
        SYNC();
        EACH_OWN(l) {
          if (l < OWN / 2) {
            const uint pair = id + l * GROUP_ITEMS;
            const uint low = 2 * pair - (pair & (stride - 1));
            const uint high = low ^ (2 * stride == size ? size - 1 : stride);
            const ulong x = keys[low];
            const ulong y = keys[high];
            if (x > y) {
              keys[low] = y;
              keys[high] = x;
            }
          }
        }
      }
    }
    SYNC();
    // A work-item's OWN slots are in one row.
    const uint own = id * OWN;
    const int row = ROW(own);
    uint heads = 0;
    EACH_OWN(l) {
      const int column = COLUMN(own + l);
      heads |= (uint)(column >= 0 && (((own + l) & (span - 1)) == 0 || column != COLUMN(own + l - 1)))
               << l;
    }
    int place = 0;
    if (!LONG) {
      int total;
      before[id] = place = scan_group(&scan, popcount(heads), &total);
      SYNC();
      place -= before[(own & -span) / OWN];
      if (!FILLS && row > 0 && ((own + OWN) & (span - 1)) == 0) {
        c_starts[row] = place + popcount(heads);
      }
    }
    place += FILLS && row > 0 ? c_starts[row - 1] : 0;
    for (uint l = 0; FILLS && l < OWN; l++) {
      if (heads >> l & 1) {
        const int column = COLUMN(own + l);
        real total = terms[(uint)keys[own + l]];
        for (uint slot = own + l + 1; (slot & (span - 1)) != 0 && COLUMN(slot) == column; slot++) {
          total += terms[(uint)keys[slot]];
        }
        if (LONG) {
          place = first_above(c_columns, place, c_starts[row], column);
          c_values[place - 1] += total;
        } else {
          c_columns[place] = column;
          c_values[place++] = total;
        }
      }
    }
  }
}

#else
// A work-group finds the columns of one long row, with a bit for each in a window of them. Their
// values become 0.
KERNEL mark_columns(SLICE, FACTOR_PARAMETERS, global const int *restrict ends) {
  local uint bits[OWN * GROUP_ITEMS];
  local group_scan_t scan;
  local int next_window;
  const uint id = get_local_id(0);
  const int row = rows[first + GROUP_ID];
  const int high = a_starts[row];
  const int n_terms = high > a_starts[row - 1] ? ends[high - 1] : 0;
  int count = 0;
  for (int window = 0; window != INT_MAX;) {
    SYNC();
    EACH_OWN(l) bits[id + l * GROUP_ITEMS] = 0;
    if (id == 0) {
      next_window = INT_MAX;
    }
    SYNC();
    int beyond = INT_MAX;
    int entry = a_starts[row - 1];
    for (long term = id; term < n_terms; term += GROUP_ITEMS) {
      // Most often the next term is in one of the next entries.
      const int near = min(entry + GROUP_ITEMS, high - 1);
      entry = first_above(ends, entry, ends[near] > term ? near : high, term);
      const int column = b_columns[MET(entry, term)];
      if (column - window >= 32 * OWN * GROUP_ITEMS) {
        beyond = min(beyond, column);
      } else if (column >= window) {
        atomic_or(&bits[(column - window) / 32], 1U << (column - window) % 32);
      }
    }
    atomic_min(&next_window, beyond);
    SYNC();
    int own = 0;
    EACH_OWN(l) own += popcount(bits[id * OWN + l]);
    int total;
    int place = count + scan_group(&scan, own, &total);
    for (int l = 0; FILLS && l < OWN; l++) {
      for (uint word = bits[id * OWN + l]; word != 0; word &= word - 1, place++) {
        c_columns[c_starts[row - 1] + place] = window + 32 * (id * OWN + l) + 31 - clz(word & -word);
        c_values[c_starts[row - 1] + place] = 0;
      }
    }
    count += total;
    window = next_window;
  }
  if (!FILLS && id == 0) {
    c_starts[row] = count;
  }
}
#endif
#endif
