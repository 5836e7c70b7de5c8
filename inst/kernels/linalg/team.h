// Reductions over a *team*: neighbouring work-items, whose number is a power of two. The whole
// work-group must call them. Every member gets the same bits.

#if defined(__NV_CL_C_VERSION) && !CPU
#define WARP 32

// Gives the value of the work-item in the same warp whose id differs in the bits of `mask`.
static inline int swapped_word(int x, int mask) {
  asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;" : "+r"(x) : "r"(mask));
  return x;
}
#else
#define WARP 1
#define swapped_word(x, mask) (x)
#endif

static inline real swapped(real x, int mask) {
#if VALUE_BITS == 64
  return as_double((int2)(swapped_word(as_int2(x).lo, mask), swapped_word(as_int2(x).hi, mask)));
#else
  return as_float(swapped_word(as_int(x), mask));
#endif
}

// The elements of local memory that a reduction needs.
#define SHARES (GROUP_ITEMS / WARP)

// Reduces `own` over a team of at least WARP items. `JOINED(x, y)` must commute.
#if WARP > 1
#define REDUCE(own, team, shares, JOINED, EXCHANGED) \
  UNROLLED(level, 5) own = JOINED(own, EXCHANGED(own, 1 << level)); \
  if (team > WARP) { \
    const uint warp = (uint)get_local_id(0) / WARP; \
    const uint warps = team / WARP; \
    SYNC(); \
    shares[warp] = own; \
    SYNC(); \
    own = shares[(warp & -warps) + ((uint)get_local_id(0) & (warps - 1))]; \
    UNROLLED(level, 5) { \
      if (1 << level < warps) { \
        own = JOINED(own, EXCHANGED(own, 1 << level)); \
      } \
    } \
  }
#else
#define REDUCE(own, team, shares, JOINED, EXCHANGED) \
  const uint item = get_local_id(0); \
  const uint member = item & (team - 1); \
  SYNC(); \
  shares[item] = own; \
  SYNC(); \
  if (member < 8) { \
    for (uint other = 8; other < team; other += 8) { \
      own = JOINED(own, shares[item + other]); \
    } \
    shares[item] = own; \
  } \
  SYNC(); \
  own = shares[item - member]; \
  for (uint other = 1; other < min(team, 8U); other++) { \
    own = JOINED(own, shares[item - member + other]); \
  }
#endif

#define PLUS(x, y) ((x) + (y))
#define TIMES(x, y) ((x) * (y))

static inline real team_sum(real own, uint team, local real *shares) {
  REDUCE(own, team, shares, PLUS, swapped)
  return own;
}

static inline real team_product(real own, uint team, local real *shares) {
  REDUCE(own, team, shares, TIMES, swapped)
  return own;
}

// A pivot on offer. Of two with one size, the earlier place wins.
typedef struct {
  real size;
  int place;
} candidate_t;

static inline candidate_t better(candidate_t a, candidate_t b) {
  const bool takes_b = (b.size > a.size) | ((b.size == a.size) & (b.place < a.place));
  return (candidate_t){takes_b ? b.size : a.size, takes_b ? b.place : a.place};
}

static inline candidate_t swapped_candidate(candidate_t x, int mask) {
  return (candidate_t){swapped(x.size, mask), swapped_word(x.place, mask)};
}

// Gives the best candidate of the work-group. No size may be NaN.
static inline candidate_t best_in_group(candidate_t own, local candidate_t *shares) {
  const uint team = GROUP_ITEMS;
  REDUCE(own, team, shares, better, swapped_candidate)
  return own;
}
