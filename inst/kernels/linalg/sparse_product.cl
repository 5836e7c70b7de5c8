// The product c of two sparse matrices, for `n_rows` of the `rows` of a, from place `first` on.
// Those count from 1. Each entry of a meets a row of b, and those products are its row's *terms*.
// `ends` has, for each entry, its row's terms up to and with its own.
//
// A first pass sets `c_starts[row]` to each row's number of entries. A second one, which FILLS,
// finds their running sum there, and writes the entries. Terms are added in a fixed order.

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

// A key is a column, and then a slot within its row. An empty slot has all bits set.
#if KEY_BITS == 32
typedef uint key_t;
#else
typedef ulong key_t;
#endif
#define EMPTY ((key_t)-1)
#define ORDER(x, y) \
  { \
    const key_t lower = min(x, y); \
    y = max(x, y); \
    x = lower; \
  }

// Sorts each run of `span` keys, by Batcher's bitonic network. A work-item has OWN neighbours.
static inline void sort_keys(key_t *own, uint span, local key_t (*keys)[GROUP_ITEMS]) {
  const uint id = get_local_id(0);
  _Pragma("unroll") for (int size = 2; size <= OWN; size *= 2) {
    _Pragma("unroll") for (int round = 0; round < 3; round++) {
      const int stride = size / 2 >> round;
      EACH_OWN(l) {
        if (stride > 0 && (l & stride) == 0) {
          ORDER(own[l], own[l ^ (round == 0 ? size - 1 : stride)])
        }
      }
    }
  }
  for (uint items = 2; items <= span / OWN; items *= 2) {
    for (uint stride = items / 2; stride > 0; stride /= 2) {
      const bool mirrors = 2 * stride == items;
      SYNC();
      EACH_OWN(l) keys[l][id] = own[l];
      SYNC();
      EACH_OWN(l) {
        const key_t other = keys[mirrors ? OWN - 1 - l : l][id ^ (mirrors ? items - 1 : stride)];
        own[l] = id & stride ? max(own[l], other) : min(own[l], other);
      }
    }
    _Pragma("unroll") for (int stride = OWN / 2; stride > 0; stride /= 2) {
      EACH_OWN(l) {
        if ((l & stride) == 0) {
          ORDER(own[l], own[l | stride])
        }
      }
    }
  }
  SYNC();
  EACH_OWN(l) keys[l][id] = own[l];
  SYNC();
}

// A work-group writes out the terms of several rows, in `slots` places each, sorts each row's by
// column, and adds up the runs. If the rows are LONG it takes one, whose columns are known, and
// adds its terms from `begin` up to `end` to its values, all its slots at a time.
KERNEL sort_terms(SLICE, FACTOR_PARAMETERS, global const int *restrict ends, long slots, long begin,
                  long end) {
  local key_t keys[OWN][GROUP_ITEMS];
  local real terms[FILLS ? OWN : 1][GROUP_ITEMS];
  local group_scan_t scan;
  local int before[GROUP_ITEMS];
#define AT_SLOT(x, slot) x[(slot) % OWN][(slot) / OWN]
  const uint id = get_local_id(0);
  const uint span = slots;
  const uint shift = 31 - clz(span);
  // A work-item's slots are in one row.
  const uint row_slot = id * OWN & -span;
  const uint own_slot = id * OWN - row_slot;
  const long k = GROUP_ID * (CAPACITY >> shift) + (row_slot >> shift);
  const int row = k < n_rows ? rows[first + k] : 0;
  const int high = row > 0 ? a_starts[row] : 0;
  int entry = row > 0 ? a_starts[row - 1] : 0;
  const int n_terms = entry < high ? ends[high - 1] : 0;
  for (long done = begin; done < (LONG ? min(end, (long)n_terms) : 1); done += CAPACITY) {
    const int count = clamp(n_terms - done - own_slot, 0L, (long)OWN);
    const int term = count > 0 ? done + own_slot : 0;
    int met[OWN];
    int entries[OWN];
    int stop = 0;
    int offset = 0;
    EACH_OWN(l) {
      if (l < count && term + l >= stop) {
        entry = first_above(ends, entry,
                            ends[min(entry + 1, high - 1)] > term + l ? min(entry + 1, high) : high,
                            term + l);
        stop = ends[entry];
        offset = MET(entry, 0);
      }
      met[l] = offset + term + l;
      entries[l] = entry;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    key_t own[OWN];
    EACH_OWN(l) {
      own[l] = l < count ? (key_t)b_columns[met[l]] << shift | (own_slot + l) : EMPTY;
      if (FILLS) {
        terms[l][id] = l < count ? a_values[entries[l]] * b_values[met[l]] : 0;
      }
    }
    sort_keys(own, span, keys);
    uint heads = 0;
    EACH_OWN(l) {
      const key_t previous = l > 0 ? own[l - 1] : own_slot > 0 ? keys[OWN - 1][id - 1] : EMPTY;
      heads |= (uint)(own[l] != EMPTY && own[l] >> shift != previous >> shift) << l;
    }
    int place = 0;
    if (!LONG) {
      int total;
      before[id] = place = scan_group(&scan, popcount(heads), &total);
      SYNC();
      place -= before[row_slot / OWN];
      if (!FILLS && row > 0 && own_slot + OWN == span) {
        c_starts[row] = place + popcount(heads);
      }
    }
    place += FILLS && row > 0 ? c_starts[row - 1] : 0;
    for (; FILLS && heads != 0; heads &= heads - 1) {
      uint slot = id * OWN + 31 - clz(heads & -heads);
      key_t key = AT_SLOT(keys, slot);
      const int column = key >> shift;
      real total = AT_SLOT(terms, row_slot + (uint)(key & (span - 1)));
      while (++slot < row_slot + span && (key = AT_SLOT(keys, slot)) >> shift == column) {
        total += AT_SLOT(terms, row_slot + (uint)(key & (span - 1)));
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

#elif BUILDS_accumulate_teams
// A work-group takes a row of a result that is so narrow that each of `n_teams` teams has dense
// sums of its own, in CAPACITY elements. They take the row's entries in turn, and a team's
// work-items share a row of b, whose columns all differ.
KERNEL accumulate_teams(SLICE, FACTOR_PARAMETERS, long width, long n_teams) {
  local real sums[FILLS ? CAPACITY : 1];
  local uchar marks[CAPACITY];
  local group_scan_t scan;
  const int id = get_local_id(0);
  const int teams = n_teams;
  const int lanes = GROUP_ITEMS / teams;
  const int team = id / lanes;
  const int row = first + GROUP_ID + 1;
  for (int i = id; FILLS && i < teams * width; i += GROUP_ITEMS) {
    sums[i] = 0;
  }
  for (int i = id; i < width; i += GROUP_ITEMS) {
    marks[i] = 0;
  }
  SYNC();
  const int high = a_starts[row];
  for (long base = a_starts[row - 1]; base < high; base += OWN * teams) {
    // The loads for several entries are in flight together.
    int places[OWN];
    int stops[OWN];
    int columns[OWN];
    real factors[OWN];
    real values[OWN];
    EACH_OWN(l) {
      const long entry = base + l * teams + team;
      const bool has_entry = team < teams && entry < high;
      const int met = has_entry ? a_columns[entry] : 0;
      factors[l] = FILLS && has_entry ? a_values[entry] : 0;
      places[l] = b_starts[met];
      stops[l] = has_entry ? b_starts[met + 1] - places[l] : 0;
    }
    EACH_OWN(l) {
      columns[l] = id % lanes < stops[l] ? b_columns[places[l] + id % lanes] : 0;
      values[l] = FILLS && id % lanes < stops[l] ? b_values[places[l] + id % lanes] : 0;
    }
    EACH_OWN(l) {
      for (int i = id % lanes; i < stops[l]; i += lanes) {
        const int column = i < lanes ? columns[l] : b_columns[places[l] + i];
        marks[column] = 1;
        if (FILLS) {
          sums[team * width + column] +=
              factors[l] * (i < lanes ? values[l] : b_values[places[l] + i]);
        }
      }
      if (FILLS) {
        SYNC();
      }
    }
  }
  int count = 0;
  for (int column = id; column - id < width; column += GROUP_ITEMS) {
    SYNC();
    const bool is_reached = column < width && marks[column];
    int total;
    const int place = count + scan_group(&scan, is_reached, &total);
    count += total;
    if (FILLS && is_reached) {
      real sum = 0;
      for (int other = 0; other < teams; other++) {
        sum += sums[other * width + column];
      }
      c_columns[c_starts[row - 1] + place] = column;
      c_values[c_starts[row - 1] + place] = sum;
    }
  }
  if (!FILLS && id == 0) {
    c_starts[row] = count;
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
        c_columns[c_starts[row - 1] + place] =
            window + 32 * (id * OWN + l) + 31 - clz(word & -word);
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
