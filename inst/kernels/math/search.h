// Binary search with no branch on the data, so that neighbours stay in step. NA gives NA.

#define R_DEFINE_SEARCH(T, is_missing) \
  static inline int r_count_below_##T(T x, global const T *table, uint count, int or_equal) { \
    uint base = 0; \
    for (; count > 1; count -= count / 2) { \
      const T probe = table[base + count / 2 - 1]; \
      base += (or_equal ? probe <= x : probe < x) ? count / 2 : 0; \
    } \
    return (is_missing) ? NA_int : base + (or_equal ? table[base] <= x : table[base] < x); \
  }

R_DEFINE_SEARCH(int, x == NA_int)
R_DEFINE_SEARCH(float, isnan(x))
#if FP64
R_DEFINE_SEARCH(double, isnan(x))
#endif
