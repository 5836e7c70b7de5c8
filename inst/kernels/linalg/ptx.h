// The instructions of NVIDIA's GPUs that tensor.cl uses.
#if !defined(__NVPTX__) && !defined(__NV_CL_C_VERSION)
#error "This is PTX, which only NVIDIA's compiler takes."
#endif

// Starts a copy of CHUNK elements, or else fills their place with zeros. It goes through the L1
// cache, without which short runs are up to a third slower.
static inline void start_copy(local real *to, global const real *from, bool is_inside) {
  asm volatile("cp.async.ca.shared.global.L2::128B [%0], [%1], %2, %3;" ::"r"((uint)(ulong)to),
               "l"(from), "n"(CHUNK * VALUE_BITS / 8), "r"(is_inside ? CHUNK * VALUE_BITS / 8 : 0));
}

#define PREFETCH(address) asm volatile("prefetch.global.L2 [%0];" ::"l"(address))

#define END_BATCH() asm volatile("cp.async.commit_group;")
#define AWAIT_ALL_BUT(batches) asm volatile("cp.async.wait_group %0;" ::"n"(batches) : "memory")

// A warp adds the product of 16 by 4 and 4 by 8 elements to its 16 by 8 totals. Lane 4g + t has the
// rows g and g + 8 of the first at depth t, column g of the second at that depth, and columns 2t
// and 2t + 1 of those rows of the totals.
#if CAPABILITY >= 9
#define MULTIPLY(totals, upper, lower, y) \
  asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3},{%4,%5},{%6},{%0,%1,%2,%3};" \
      : "+d"(totals[0]), "+d"(totals[1]), "+d"(totals[2]), "+d"(totals[3]) \
      : "d"(upper), "d"(lower), "d"(y))
#else
#define MULTIPLY(totals, upper, lower, y) \
  asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1},{%4},{%6},{%0,%1};" \
      "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%2,%3},{%5},{%6},{%2,%3};" \
      : "+d"(totals[0]), "+d"(totals[1]), "+d"(totals[2]), "+d"(totals[3]) \
      : "d"(upper), "d"(lower), "d"(y))
#endif
