// Large local vectors. With SPILLS they lie one after another in the work-item's own stretch of
// device memory, which has eight bytes for each element.
#if SPILLS
#define LOCAL_VECTOR(T, name, size) \
  global T *name = (global T *)spill; \
  spill += size
#else
#define LOCAL_VECTOR(T, name, size) T name[size]
#endif
