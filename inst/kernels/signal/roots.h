// Roots of unity, in the precision of the fused operand, or else of BITS. Root j of n is exp(-2 pi
// i j / n).

#pragma OPENCL FP_CONTRACT ON

#if VALUE_BITS == 64 || BITS == 64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double scalar_t;
typedef double2 stored_t;
#else
typedef float scalar_t;
typedef float2 stored_t;
#endif

// Gives a root from a table in two parts: 2^`fine_bits` of the first roots, each less 1, and then
// every 2^`fine_bits`th root. So the table is short, and the product has about one rounding.
static inline stored_t turn_of(global const stored_t *turns, uint fine_bits, position_t j) {
  const stored_t fine = turns[j & ((1U << fine_bits) - 1)];
  const stored_t coarse = turns[(1U << fine_bits) + (j >> fine_bits)];
  return coarse +
         (stored_t)(coarse.x * fine.x - coarse.y * fine.y, coarse.x * fine.y + coarse.y * fine.x);
}
