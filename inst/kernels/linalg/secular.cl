// One level of divide and conquer, which merges each pair of blocks of `half_size` columns.
//
// A symmetric tridiagonal is its two blocks plus w w', where w has two elements at their border. If
// the SINGULAR values of a bidiagonal B are wanted, the same holds for B'B, with the row between
// the blocks as w. Such a block has one row fewer than columns. Its null vector has the value -1,
// and on the left that row's unit vector. In the blocks' own vectors, a merge is then the diagonal
// matrix of the *poles* plus z z'. Its values are the roots of the secular equation
// 1 + sum(z^2 / (pole - root)) = 0.
//
// A pole is *deflated* if its z is negligible. Poles that are close form a *run*, which rotations
// turn into one pole and deflated ones. The vectors come from the z for which the computed roots
// are exact, so they are orthogonal (Gu and Eisenstat, 1995).
#include "matrix.h"
#include "team.h"

#if VALUE_BITS == 64
#define EPSILON DBL_EPSILON
#define TINY 1e-250
#else
#define EPSILON FLT_EPSILON
#define TINY 1e-25f
#endif

#define MAX_ITERATIONS 200

// Each of these has `size` elements. A merge uses its own range, from `begin`.
#define MERGE_PARAMETERS global real *reals, global int *ints, long size, long half_size
#define TABLE(memory, k) (memory + (k)*size + begin)
// Each block's values, in ascending order.
#define values TABLE(reals, 0)
// For each place in the merged order: its new value, its z, the norm of its run's z before it and
// with it, the column that it comes from, and its run or -1.
#define merged TABLE(reals, 1)
#define own_z TABLE(reals, 2)
#define norm_before TABLE(reals, 3)
#define norm_after TABLE(reals, 4)
#define source TABLE(ints, 0)
#define run_of TABLE(ints, 1)
// For each run: its pole, its z, the root above the pole less the nearest pole, and the z that fits
// the roots. Then that nearest pole, and the run's first place. These are in units of `unit`.
#define poles TABLE(reals, 5)
#define run_z TABLE(reals, 6)
#define offsets TABLE(reals, 7)
#define fitted_z TABLE(reals, 8)
#define origins TABLE(ints, 2)
#define first_place TABLE(ints, 3)
#define unit TABLE(reals, 9)[0]
#define n_runs TABLE(ints, 4)[0]

// Gives the difference of two poles, which for singular values are their squares.
static inline real gap(real x, real y) {
  return SINGULAR ? (x - y) * (x + y) : x - y;
}

// Gives a pole less root j.
#define FROM_ROOT(pole, j) (gap(pole, poles[origins[j]]) - offsets[j])

#if BUILDS_deflate
// Gives the value of a block of one column. `band` is as in condense.cl.
static inline real leaf_value(global const real *band, long i, long size) {
  return SINGULAR ? -1
                  : band[2 * i] - (i > 0 ? fabs(band[2 * i - 1]) : 0) -
                        (i < size - 1 ? fabs(band[2 * i + 1]) : 0);
}

// Sorts a merge's poles, and finds its runs. A work-group takes one merge.
KERNEL deflate(SLICE, MERGE_PARAMETERS, global const real *band, INPUT(vectors)) {
  const long begin = GROUP_ID * 2 * half_size;
  const int count = min(2 * half_size, size - begin);
  const int cut = min(half_size, (long)count);
  const bool is_pair = cut < count;
#define VALUE(i) (half_size == 1 ? leaf_value(band, begin + (i), size) : values[i])
  const real beside = is_pair ? band[2 * (begin + cut) - 1] : 0;
  const real upper = !is_pair ? 0 : SINGULAR ? band[2 * (begin + cut) - 2] : fabs(beside);
  real largest = fmax(fmax(fabs(upper), fabs(beside)) * (SINGULAR ? 1 : 2), TINY);
  UNROLLED(end, 4) {
    const real value = VALUE(end == 0   ? 0
                             : end == 1 ? cut - 1
                             : end == 2 ? cut % count
                                        : count - 1);
    largest = fmax(largest, SINGULAR ? value : fabs(value));
  }
  const real scale = ldexp((real)1, -ilogb(largest));
  const real tolerance = EPSILON * largest * scale;
  const real root = sqrt(fabs(beside) * scale);
  const real w[] = {SINGULAR ? upper * scale : root,
                    SINGULAR ? beside * scale : copysign(root, beside)};
  EACH_OF(i, count) {
    const real value = VALUE(i);
    const bool is_second = i >= cut;
    int low = is_second ? 0 : cut;
    for (int high = is_second ? cut : count; low < high;) {
      const int middle = (low + high) / 2;
      const bool is_before = is_second ? VALUE(middle) <= value : VALUE(middle) < value;
      low = is_before ? middle + 1 : low;
      high = is_before ? high : middle;
    }
    const int place = i + low - cut;
    source[place] = i;
    merged[place] = value;
    own_z[place] = half_size == 1 || !is_pair
                       ? w[is_second]
                       : w[is_second] * AT(vectors, begin + cut - !is_second, begin + i);
  }
  SYNC_ALL();
  if (get_local_id(0) > 0) {
    return;
  }
  int runs = 0;
  real pole = 0;
  real norm = 0;
  const bool has_nulls = SINGULAR && is_pair;
  if (has_nulls) {
    // The two null vectors are the first run. Its z is kept from 0, and other poles from its own.
    own_z[0] = fabs(own_z[0]) < tolerance ? tolerance : own_z[0];
    norm_before[0] = 0;
    norm_before[1] = norm_after[0] = fabs(own_z[0]);
    run_z[0] = norm_after[1] = hypot(own_z[0], own_z[1]);
    poles[0] = first_place[0] = run_of[0] = run_of[1] = 0;
    runs = 1;
  }
  for (int i = has_nulls ? 2 : 0; i < count; i++) {
    const real z = own_z[i];
    const real value = SINGULAR ? fmax(merged[i] * scale, tolerance) : merged[i] * scale;
    if (fabs(z) * (SINGULAR ? 1 : root) <= tolerance) {
      run_of[i] = -1;
      continue;
    }
    const real squares = fma(z, z, norm * norm);
    const real distance = value - pole;
    if (norm > 0 && fabs(distance * z) * norm <= tolerance * squares) {
      const real moved = distance * (z * z / squares);
      merged[i] = (value - moved) / scale;
      pole = fmin(pole + moved, value);
      norm_before[i] = norm;
      norm = sqrt(squares);
    } else {
      first_place[runs++] = i;
      pole = value;
      norm_before[i] = 0;
      norm = fabs(z);
    }
    run_of[i] = runs - 1;
    poles[runs - 1] = pole;
    run_z[runs - 1] = norm_after[i] = norm;
  }
  n_runs = runs;
  unit = 1 / scale;
}

#elif BUILDS_find_roots
// Finds the root above each pole. A work-group takes one.
//
// The terms below the root and those above are each modelled by their nearest pole and a constant,
// with the right value and slope. Where the model's root leaves the bracket, that is halved.
KERNEL find_roots(SLICE, MERGE_PARAMETERS) {
  local real shares[SHARES];
  const long begin = GROUP_ID & -(2 * half_size);
  const int j = GROUP_ID - begin;
  const int runs = n_runs;
  if (j >= runs) {
    return;
  }
  const bool is_last = j == runs - 1;
  real squares = 0;
  EACH_OF(i, is_last ? runs : 0) squares = fma(run_z[i], run_z[i], squares);
  squares = team_sum(squares, GROUP_ITEMS, shares);
  const real width = is_last ? 2 * squares : gap(poles[j + 1], poles[j]);
  // The root lies `distance` from pole `origin`: above it if that is j, and else below.
  int origin = j;
  real distance = width / 2;
  real low = 0;
  real high = width;
  for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const real offset = origin == j ? distance : -distance;
    const real pole = poles[origin];
    const real to_lower = origin == j ? distance : width - distance;
    const real to_upper = origin == j ? width - distance : distance;
    // The terms below and above, and each of those sums' slope times its distance.
    real sums[4] = {0};
    EACH_OF(i, runs) {
      const real inverse = 1 / fabs(gap(poles[i], pole) - offset);
      const real term = run_z[i] * run_z[i] * inverse;
      sums[0] += i <= j ? term : 0;
      sums[1] += i <= j ? 0 : term;
      sums[2] += i <= j ? term * (to_lower * inverse) : 0;
      sums[3] += i <= j ? 0 : term * (to_upper * inverse);
    }
    UNROLLED(s, 4) sums[s] = team_sum(sums[s], GROUP_ITEMS, shares);
    const real value = 1 - sums[0] + sums[1];
    origin += iteration == 0 && !is_last && value < 0;
    const real side = origin == j ? 1 : -1;
    low = value * side < 0 ? distance : low;
    high = value * side < 0 ? high : distance;
    const real level = side * (1 - (sums[0] - sums[2]) + (sums[1] - sums[3])) * width;
    const real near = origin == j ? sums[2] * to_lower : sums[3] * to_upper;
    const real far = origin == j ? sums[3] * to_upper : sums[2] * to_lower;
    const real linear = level + near + far;
    const real radical = hypot(level - near + far, 2 * sqrt(near * far));
    const real next = width * (is_last      ? near / level
                               : linear > 0 ? 2 * near / (linear + radical)
                                            : (linear - radical) / (2 * level));
    const bool is_inside = next > low && next < high;
    const bool is_found = fabs(value) <= EPSILON * (1 + sums[0] + sums[1]) ||
                          fabs(next - distance) <= EPSILON * distance ||
                          high - low <= 2 * EPSILON * high;
    distance = is_inside ? next : is_found ? distance : (low + high) / 2;
    if (is_found) {
      break;
    }
  }
  if (get_local_id(0) == 0) {
    const real pole = poles[origin];
    const real offset = offsets[j] = origin == j ? distance : -distance;
    origins[j] = origin;
    merged[first_place[j]] =
        unit * (pole + (SINGULAR ? offset / (pole + sqrt(fma(pole, pole, offset))) : offset));
  }
}

#elif BUILDS_fit_weights
// Finds the z for which the roots are exact, by Loewner's formula. A work-group takes one.
KERNEL fit_weights(SLICE, MERGE_PARAMETERS) {
  local real shares[SHARES];
  const long begin = GROUP_ID & -(2 * half_size);
  const int i = GROUP_ID - begin;
  if (i >= n_runs) {
    return;
  }
  const real pole = poles[i];
  real product = 1;
  EACH_OF(j, n_runs) product *= j == i ? 1 : FROM_ROOT(pole, j) / gap(pole, poles[j]);
  product = team_product(product, GROUP_ITEMS, shares);
  if (get_local_id(0) == 0) {
    fitted_z[i] = sqrt(product * -FROM_ROOT(pole, i));
  }
}

#else
// Writes a merge's vectors in terms of its blocks' own, and its values, in order. A work-group
// takes one of each. With `is_left` they are the left singular vectors.
KERNEL write_vectors(SLICE, MERGE_PARAMETERS, OUTPUT(mixture), long is_left, long descends) {
  local real shares[SHARES];
  const long begin = GROUP_ID & -(2 * half_size);
  const int count = min(2 * half_size, size - begin);
  const int j = GROUP_ID - begin;
  const real value = merged[j];
  real before = 0;
  EACH_OF(i, count) before += merged[i] < value || (merged[i] == value && i < j);
  const int rank = team_sum(before, GROUP_ITEMS, shares);
  const int column = descends ? count - 1 - rank : rank;
  const int run = run_of[j];
  const bool is_root = run >= 0 && norm_before[j] == 0;
  // Times the distance of its nearest pole, no element of a root's vector overflows.
  const real nearest = is_root ? fabs(offsets[run]) : 0;
  const real factor = is_root && is_left ? unit / value : 1;
#define ELEMENT(r) \
  (is_left && (r) == 0 \
       ? -nearest * factor \
       : fitted_z[r] * (nearest / FROM_ROOT(poles[r], run)) * (is_left ? poles[r] * factor : 1))
  real squares = 0;
  EACH_OF(r, is_root ? n_runs : 0) {
    const real element = ELEMENT(r);
    squares = fma(element, element, squares);
  }
  const real norm = sqrt(team_sum(squares, GROUP_ITEMS, shares));
  EACH_OF(i, count) {
    const int r = run_of[i];
    // On the left, the null vectors are not rotated.
    const bool is_plain = is_left && r == 0;
    real element = i == j;
    if (is_root) {
      element = r < 0 ? 0 : ELEMENT(r) / norm * (is_plain ? i == 0 : own_z[i] / run_z[r]);
    } else if (run >= 0 && r == run && i <= j && !is_plain) {
      element = i == j ? -norm_before[j] / norm_after[j]
                       : own_z[i] / norm_before[j] * (own_z[j] / norm_after[j]);
    }
    AT(mixture, begin + source[i], begin + column) = element;
  }
  if (get_local_id(0) == 0) {
    values[column] = value;
  }
}
#endif
