// An element's random numbers in a compiled function. A block of bits makes two draws, so the
// second is kept for the next call.
// Needs uniform.h.

typedef struct {
  r_stream_t stream;
  uint2 bits;
  real normal;
  bool has_bits;
  bool has_normal;
} R(source_t);

static inline R(source_t) R(source)(uint4 key, ulong position) {
  return (R(source_t)){r_stream(key, position), (uint2)0, 0, false, false};
}

// The first two words are fresh.
static inline uint4 R(next_words)(R(source_t) * source) {
  const uint4 bits = source->has_bits ? source->bits.xyxy : r_next_bits(&source->stream);
  source->bits = bits.zw;
  source->has_bits = !source->has_bits;
  return bits;
}

static inline real R(next_uniform)(R(source_t) * source) {
  return R(uniform_pair)(R(next_words)(source)).x;
}

static inline real R(next_normal)(R(source_t) * source) {
  source->has_normal = !source->has_normal;
  if (!source->has_normal) {
    return source->normal;
  }
  const BY_PRECISION(float2, double2) pair = R(normal_pair)(r_next_bits(&source->stream));
  source->normal = pair.y;
  return pair.x;
}
