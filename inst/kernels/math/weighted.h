// Weighted sampling in floats. One float's uniform is too coarse for a large population, so these
// take the 64 random bits that a double's uniform is made from, and draw what doubles would.
// Needs philox.h.

static inline ulong r_unit_bits(uint4 key, ulong position) {
  const uint4 bits = r_bits_at(key, position / 2);
  return position % 2 ? upsample(bits.z, bits.w) : upsample(bits.x, bits.y);
}

// Gives an exponential draw, with a float's relative accuracy however near it is to 0.
static inline float r_exponential_float(ulong bits) {
  return bits >> 63 ? -log1p((float)(~bits | 1) * -0x1p-64f) : -log((float)(bits | 1) * 0x1p-64f);
}

// Picks a position, from 1. Each of the weights' running totals is `ends` + `rests`.
static inline int r_pick_float(ulong bits, global const float *ends, uint count,
                               global const float *rests, uint n_rests) {
  const float unit = (float)(uint)(bits >> 40) * 0x1p-24f;
  const float unit_rest = (float)(uint)(bits >> 8) * 0x1p-56f;
  const float total = ends[count - 1];
  const float point = unit * total;
  const float point_rest = fma(unit, total, -point) + unit * rests[n_rests - 1] + unit_rest * total;
  uint base = 0;
  for (; count > 1; count -= count / 2) {
    const uint probe = base + count / 2 - 1;
    base += ends[probe] - point < point_rest - rests[probe] ? count / 2 : 0;
  }
  return base + 1;
}
