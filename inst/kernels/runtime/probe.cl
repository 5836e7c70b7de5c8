// Appended to a user's program, to learn what its typedefs stand for. A probe's required
// work-group size is one more than the position of the type in R's `element_types`, or 1 for any
// other type.

// A value has an address space, which the comparison of types must not see.
#define ROPENCL_IS(value, T) \
  (__builtin_types_compatible_p(__typeof__(value), T) || \
   __builtin_types_compatible_p(__typeof__(value), global T) || \
   __builtin_types_compatible_p(__typeof__(value), local T) || \
   __builtin_types_compatible_p(__typeof__(value), constant T))

#define ROPENCL_WIDTH(value, T, n, column, row) (ROPENCL_IS(value, T##n) ? row + 11 * column : 0)

#define ROPENCL_SCALAR(value, T, row) \
  (ROPENCL_WIDTH(value, T, , 0, row) + ROPENCL_WIDTH(value, T, 2, 1, row) + \
   ROPENCL_WIDTH(value, T, 3, 2, row) + ROPENCL_WIDTH(value, T, 4, 3, row) + \
   ROPENCL_WIDTH(value, T, 8, 4, row) + ROPENCL_WIDTH(value, T, 16, 5, row))

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define ROPENCL_HALF(value) ROPENCL_SCALAR(value, half, 9)
#else
#define ROPENCL_HALF(value) ROPENCL_WIDTH(value, half, , 0, 9)
#endif

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define ROPENCL_DOUBLE(value) ROPENCL_SCALAR(value, double, 11)
#else
#define ROPENCL_DOUBLE(value) 0
#endif

#define ROPENCL_POSITION(value) \
  (ROPENCL_SCALAR(value, char, 1) + ROPENCL_IS(value, signed char) + \
   ROPENCL_SCALAR(value, uchar, 2) + ROPENCL_SCALAR(value, short, 3) + \
   ROPENCL_SCALAR(value, ushort, 4) + ROPENCL_SCALAR(value, int, 5) + \
   ROPENCL_SCALAR(value, uint, 6) + ROPENCL_SCALAR(value, long, 7) + \
   ROPENCL_SCALAR(value, ulong, 8) + ROPENCL_HALF(value) + ROPENCL_SCALAR(value, float, 10) + \
   ROPENCL_DOUBLE(value))

// NVIDIA's assembler fails on such a kernel if it has no parameter.
#define ROPENCL_PROBE(name, value) \
  kernel __attribute__((reqd_work_group_size(ROPENCL_POSITION(value) + 1, 1, 1))) void name( \
      global int *ropencl_unused) { \
  }

// An array is classed as one by older compilers, and as the pointer that it becomes by newer ones.
#define ROPENCL_DECAYS(value) \
  (__builtin_classify_type(value) == 5 || __builtin_classify_type(value) == 14)

// Defines `inner` as a pointer to the elements, where `outer` is a pointer to an array. For any
// other pointer, the two are the same.
#define ROPENCL_PEEL(outer, inner) \
  typedef __typeof__(&*__builtin_choose_expr(ROPENCL_DECAYS(*(outer)0), *(outer)0, \
                                             (outer)0)) inner##_decayed; \
  typedef __typeof__(__builtin_choose_expr(ROPENCL_IS(*(outer)0, inner##_decayed), (outer)0, \
                                           (inner##_decayed)0)) inner;

// Defines `name` as a pointer to the elements of an array of up to eight dimensions.
#define ROPENCL_ELEMENT(pointer, name) \
  ROPENCL_PEEL(pointer, name##_1) \
  ROPENCL_PEEL(name##_1, name##_2) \
  ROPENCL_PEEL(name##_2, name##_3) \
  ROPENCL_PEEL(name##_3, name##_4) \
  ROPENCL_PEEL(name##_4, name##_5) \
  ROPENCL_PEEL(name##_5, name##_6) \
  ROPENCL_PEEL(name##_6, name##_7) \
  ROPENCL_PEEL(name##_7, name)

// Six numbers on a type or a struct's member, from position `at`: see measure_types() in R.
// `element` is the member itself, or the first element of an array.
#define ROPENCL_MEASURE(at, offset, member, element) \
  ropencl_out[at] = offset; \
  ropencl_out[at + 1] = sizeof(member); \
  ropencl_out[at + 2] = __alignof__(member); \
  ropencl_out[at + 3] = sizeof(element); \
  ropencl_out[at + 4] = ROPENCL_IS(element, bool) ? -1 : ROPENCL_POSITION(element); \
  ropencl_out[at + 5] = __builtin_classify_type(element);
