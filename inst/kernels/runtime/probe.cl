// Appended to a user's program, to learn what its typedefs stand for. A probe's required
// work-group size is one more than the code of the type, or 1 for any other type.
//
// probe_constants() in R defines each element type's code as ROPENCL_CODE_<type>, and the place of
// each number that ROPENCL_MEASURE writes as ROPENCL_FIELD_<name>.

// A value has an address space, which the comparison of types must not see.
#define ROPENCL_IS(value, T) \
  (__builtin_types_compatible_p(__typeof__(value), T) || \
   __builtin_types_compatible_p(__typeof__(value), global T) || \
   __builtin_types_compatible_p(__typeof__(value), local T) || \
   __builtin_types_compatible_p(__typeof__(value), constant T))

#define ROPENCL_WIDTH(value, T, n) (ROPENCL_IS(value, T##n) ? ROPENCL_CODE_##T##n : 0)

#define ROPENCL_SCALAR(value, T) \
  (ROPENCL_WIDTH(value, T, ) + ROPENCL_WIDTH(value, T, 2) + ROPENCL_WIDTH(value, T, 3) + \
   ROPENCL_WIDTH(value, T, 4) + ROPENCL_WIDTH(value, T, 8) + ROPENCL_WIDTH(value, T, 16))

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define ROPENCL_HALF(value) ROPENCL_SCALAR(value, half)
#else
#define ROPENCL_HALF(value) ROPENCL_WIDTH(value, half, )
#endif

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define ROPENCL_DOUBLE(value) ROPENCL_SCALAR(value, double)
#else
#define ROPENCL_DOUBLE(value) 0
#endif

#define ROPENCL_CODE(value) \
  (ROPENCL_SCALAR(value, char) + ROPENCL_IS(value, signed char) * ROPENCL_CODE_char + \
   ROPENCL_SCALAR(value, uchar) + ROPENCL_SCALAR(value, short) + ROPENCL_SCALAR(value, ushort) + \
   ROPENCL_SCALAR(value, int) + ROPENCL_SCALAR(value, uint) + ROPENCL_SCALAR(value, long) + \
   ROPENCL_SCALAR(value, ulong) + ROPENCL_HALF(value) + ROPENCL_SCALAR(value, float) + \
   ROPENCL_DOUBLE(value))

// NVIDIA's assembler fails on such a kernel if it has no parameter.
#define ROPENCL_PROBE(name, value) \
  kernel __attribute__((reqd_work_group_size(ROPENCL_CODE(value) + 1, 1, 1))) void name( \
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

// Writes the measures of a type or a struct's member, from position `at`. `bool` has the code -1.
// `element` is the member itself, or the first element of an array.
#define ROPENCL_MEASURE(at, offset, member, element) \
  ropencl_out[at + ROPENCL_FIELD_offset] = offset; \
  ropencl_out[at + ROPENCL_FIELD_size] = sizeof(member); \
  ropencl_out[at + ROPENCL_FIELD_alignment] = __alignof__(member); \
  ropencl_out[at + ROPENCL_FIELD_element_size] = sizeof(element); \
  ropencl_out[at + ROPENCL_FIELD_type_code] = \
      ROPENCL_IS(element, bool) ? -1 : ROPENCL_CODE(element); \
  ropencl_out[at + ROPENCL_FIELD_class] = __builtin_classify_type(element);
