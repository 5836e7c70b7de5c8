// The work of compiled.R, as one would write it by hand: with no NA, bounds or budgets.
#include <ropencl/random.h>

#define WORK(name) \
  kernel void name(global const double *a, global const double *b, global double *out, \
                   global const double *table, int length, uint4 key)

WORK(mandelbrot) {
  const size_t i = get_global_id(0);
  const double re = a[i];
  const double im = b[i];
  double x = 0;
  double y = 0;
  int count = 0;
  for (; count < 1000 && x * x + y * y <= 4; count++) {
    const double next_x = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next_x;
  }
  out[i] = count;
}

WORK(volatility) {
  const size_t i = get_global_id(0);
  const double strike = a[i];
  double sigma = 0.5;
  for (int round = 0; round < 50; round++) {
    const double d = (log(100 / strike) + sigma * sigma / 2) / sigma;
    const double value = 50 * erfc(-d * M_SQRT1_2) - strike / 2 * erfc((sigma - d) * M_SQRT1_2);
    const double step = (value - b[i]) / (100 * M_2_SQRTPI * M_SQRT1_2 / 2 * exp(-d * d / 2));
    sigma -= step;
    if (fabs(step) < 1e-10) {
      break;
    }
  }
  out[i] = sigma;
}

WORK(path) {
  const size_t i = get_global_id(0);
  const double drift = -b[i] * b[i] / 504;
  const double spread = b[i] / sqrt(252.0);
  r_stream_t stream = r_stream(key, i);
  double spot = a[i];
  for (int day = 0; day < 252; day += 2) {
    const double2 normals = r_normal_pair_double(r_next_bits(&stream));
    spot *= exp(drift + spread * normals.x);
    spot *= exp(drift + spread * normals.y);
  }
  out[i] = fmax(spot - 100, 0);
}

WORK(bootstrap) {
  const size_t i = get_global_id(0);
  r_stream_t stream = r_stream(key, i);
  double total = 0;
  for (int k = 0; k < length; k += 2) {
    const uint4 bits = r_next_bits(&stream);
    total += table[r_below(bits, length)];
    total += k + 1 < length ? table[r_below(bits.zwxy, length)] : 0;
  }
  out[i] = a[i] + b[i] * total / length;
}

// c = a b, or a t(b), for column-major matrices of constant sizes.
#define PRODUCT(c, a, b, rows, inner, columns, is_turned) \
  _Pragma("unroll") for (int at = 0; at < rows * columns; at++) { \
    c[at] = 0; \
    _Pragma("unroll") for (int k = 0; k < inner; k++) { \
      c[at] += a[at % rows + k * rows] * \
               b[is_turned ? at / rows + k * columns : k + at / rows * inner]; \
    } \
  }

WORK(kalman) {
  const size_t i = get_global_id(0);
  global const double *motion = table;
  global const double *sensor = table + 16;
  double x[4] = {0};
  double p[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
  double total = 0;
  for (int time = 24; time < length; time += 2) {
    double moved[4], wide[16], seen[8], cross[8], spread[4], gain[8], rest[2];
    PRODUCT(moved, motion, x, 4, 4, 1, false)
    PRODUCT(wide, motion, p, 4, 4, 4, false)
    PRODUCT(p, wide, motion, 4, 4, 4, true)
    for (int k = 0; k < 4; k++) {
      p[5 * k] += a[i];
    }
    PRODUCT(rest, sensor, moved, 2, 4, 1, false)
    rest[0] = table[time] - rest[0];
    rest[1] = table[time + 1] - rest[1];
    PRODUCT(seen, sensor, p, 2, 4, 4, false)
    PRODUCT(spread, seen, sensor, 2, 4, 2, true)
    spread[0] += b[i];
    spread[3] += b[i];
    const double det = spread[0] * spread[3] - spread[1] * spread[2];
    const double scale = 1 / det;
    const double inverse[4] = {spread[3] * scale, -spread[1] * scale, -spread[2] * scale,
                               spread[0] * scale};
    PRODUCT(cross, p, sensor, 4, 4, 2, true)
    PRODUCT(gain, cross, inverse, 4, 2, 2, false)
    PRODUCT(x, gain, rest, 4, 2, 1, false)
    PRODUCT(wide, gain, seen, 4, 2, 4, false)
    for (int k = 0; k < 16; k++) {
      p[k] -= wide[k];
    }
    for (int k = 0; k < 4; k++) {
      x[k] += moved[k];
    }
    const double distance = rest[0] * (inverse[0] * rest[0] + inverse[2] * rest[1]) +
                            rest[1] * (inverse[1] * rest[0] + inverse[3] * rest[1]);
    total -= (log(det) + distance) / 2;
  }
  out[i] = total;
}

// Hoare's selection, for 200 values.
WORK(median) {
  const size_t i = get_global_id(0);
  r_stream_t stream = r_stream(key, i);
  double x[200];
  for (int k = 0; k < 200; k += 2) {
    const uint4 bits = r_next_bits(&stream);
    x[k] = table[r_below(bits, 200)];
    x[k + 1] = table[r_below(bits.zwxy, 200)];
  }
  for (int low = 0, high = 199; low < high;) {
    const double pivot = x[99];
    int left = low;
    int right = high;
    while (left <= right) {
      while (x[left] < pivot) {
        left++;
      }
      while (pivot < x[right]) {
        right--;
      }
      if (left <= right) {
        const double kept = x[left];
        x[left++] = x[right];
        x[right--] = kept;
      }
    }
    low = right < 99 ? left : low;
    high = 99 < left ? right : high;
  }
  double next = x[100];
  for (int k = 101; k < 200; k++) {
    next = fmin(next, x[k]);
  }
  out[i] = a[i] + b[i] * (x[99] + next) / 2;
}
