// Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3"
// (2011): ten rounds that turn a counter into four random words.

static inline uint4 r_philox(uint4 counter, uint2 key) {
#pragma unroll
  for (int pass = 0; pass < 10; pass++) {
    const ulong first = 0xD2511F53UL * counter.x;
    const ulong second = 0xCD9E8D57UL * counter.z;
    counter = (uint4)((uint)(second >> 32) ^ counter.y ^ key.x, (uint)second,
                      (uint)(first >> 32) ^ counter.w ^ key.y, (uint)first);
    key += (uint2)(0x9E3779B9U, 0xBB67AE85U);
  }
  return counter;
}

// The first two words of `key` are Philox's key, and the others the high half of its counter.
static inline uint4 r_bits_at(uint4 key, ulong position) {
  return r_philox((uint4)((uint)position, (uint)(position >> 32), key.z, key.w), key.xy);
}

// Any number of draws for one position.
typedef struct {
  uint4 key;
  ulong position;
} r_stream_t;

static inline r_stream_t r_stream(uint4 key, ulong position) {
  return (r_stream_t){key, position};
}

static inline uint4 r_next_bits(r_stream_t *stream) {
  const uint4 bits = r_bits_at(stream->key, stream->position);
  stream->key.w++;
  return bits;
}

// From 0 to count - 1, with a bias of at most 2^-33.
static inline int r_below(uint4 bits, int count) {
  return (int)mul_hi(upsample(bits.x, bits.y), (ulong)(uint)count);
}
