// Sorts each line of a matrix, with missing values last, and writes the lines one after another.
//
// A work-group holds a tile of lines, each filled up to 2^size_bits keys, and runs Batcher's
// bitonic network on them. A work-item takes eight keys through three stages between barriers.

#include "keys.h"

// Work-items that take keys a power of two apart would otherwise meet in one bank.
#define KEY(i) keys[CPU ? (i) : (i) ^ ((i) >> 4 & 15)]

#if KEY_BITS == 64
#define BITS_OF as_ulong
#else
#define BITS_OF as_uint
#endif

// Undoes key_of(). NaN becomes NA.
static inline value_t value_of_key(bits_t key) {
  const bits_t size = key < TOP_BIT ? (TOP_BIT - key) | TOP_BIT : key - TOP_BIT;
  const bits_t bits = KEY_BITS == 0 ? key + 1 - TOP_BIT : size;
  return key == ~(bits_t)0 ? JOIN(NA_, value_t) : JOIN(as_, value_t)(bits);
}

KERNEL sort_lines(SLICE, FUSED_PARAMETERS global value_t *restrict out, position_t n_lines,
                  position_t size, position_t size_bits, position_t by_row) {
  local bits_t keys[TILE_KEYS];
  const uint item = get_local_id(0);
  const uint bits = size_bits;
  const uint line_bits = popcount((uint)TILE_KEYS - 1) - bits;
  const position_t first_line = GROUP_ID << line_bits;
  for (uint i = item; i < TILE_KEYS; i += GROUP_ITEMS) {
    const uint line = by_row ? i & ((1U << line_bits) - 1) : i >> bits;
    const uint member = by_row ? i >> line_bits : i & ((1U << bits) - 1);
    bits_t key = ~(bits_t)0;
    if (first_line + line < n_lines && member < size) {
      value_t values[LANES];
      const position_t at =
          by_row ? first_line + line + member * n_lines : (first_line + line) * size + member;
      evaluate(FUSED_ARGUMENTS at, 0, n_lines * size, values);
      key = key_of(BITS_OF(values[0]), ORDER(0, 0, 0));
    }
    KEY(line << bits | member) = key;
  }
  for (uint level = 1; level <= bits; level++) {
    // The stages compare keys whose places differ in one of the bits below `top`.
    for (int top = level; top > 0; top -= 3) {
      const uint low = max(top - 3, 0);
      barrier(CLK_LOCAL_MEM_FENCE);
      for (uint task = item; task < TILE_KEYS / 8; task += GROUP_ITEMS) {
        const uint base = (task >> low << (low + 3)) | (task & ((1U << low) - 1));
        bits_t own[8];
        // A run that is to fall is sorted by its keys' complements.
        bits_t flips[8];
        _Pragma("unroll") for (int k = 0; k < 8; k++) {
          const uint place = base | k << low;
          flips[k] = level < bits && (place >> level & 1) ? ~(bits_t)0 : 0;
          own[k] = KEY(place) ^ flips[k];
        }
        _Pragma("unroll") for (int stage = 2; stage >= 0; stage--) {
          if (stage < top) {
            _Pragma("unroll") for (int k = 0; k < 8; k++) {
              if (!(k >> stage & 1)) {
                const bits_t a = own[k];
                const bits_t b = own[k | 1 << stage];
                own[k] = a < b ? a : b;
                own[k | 1 << stage] = a < b ? b : a;
              }
            }
          }
        }
        _Pragma("unroll") for (int k = 0; k < 8; k++) KEY(base | k << low) = own[k] ^ flips[k];
      }
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = item; i < TILE_KEYS; i += GROUP_ITEMS) {
    const uint member = i & ((1U << bits) - 1);
    if (first_line + (i >> bits) < n_lines && member < size) {
      out[(first_line + (i >> bits)) * size + member] = value_of_key(KEY(i));
    }
  }
}
