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
