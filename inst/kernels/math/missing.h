// R's NA, and conversions that keep it. A logical is an `int` of 0, 1 or NA.

#define NA_int INT_MIN
#define NA_float as_float(0x7FC007A2)

static inline int r_is_nan_float(float x) {
  return isnan(x) && (as_int(x) & 0x3FFFFF) != 1954;
}

static inline int r_logical_of_int(int x) {
  return x == NA_int ? NA_int : x != 0;
}

static inline int r_logical_of_float(float x) {
  return isnan(x) ? NA_int : x != 0.0f;
}

static inline int r_int_of_float(float x) {
  return fabs(x) < 2147483648.0f ? (int)x : NA_int;
}

static inline float r_float_of_int(int x) {
  return x == NA_int ? NA_float : (float)x;
}

#define NA_float2 ((float2)NA_float)

static inline float2 r_float2_of_int(int x) {
  return x == NA_int ? NA_float2 : (float2)((float)x, 0);
}

static inline int r_logical_of_float2(float2 z) {
  return isunordered(z.x, z.y) ? NA_int : z.x != 0 || z.y != 0;
}

#if FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define NA_double as_double(0x7FF80000000007A2L)

static inline int r_is_nan_double(double x) {
  return isnan(x) && (uint)as_ulong(x) != 1954;
}

static inline int r_logical_of_double(double x) {
  return isnan(x) ? NA_int : x != 0.0;
}

static inline int r_int_of_double(double x) {
  return fabs(x) < 2147483648.0 ? (int)x : NA_int;
}

static inline float r_float_of_double(double x) {
  return isnan(x) && !r_is_nan_double(x) ? NA_float : isnan(x) ? NAN : (float)x;
}

static inline double r_double_of_float(float x) {
  return isnan(x) && !r_is_nan_float(x) ? NA_double : (double)x;
}

static inline double r_double_of_int(int x) {
  return x == NA_int ? NA_double : (double)x;
}

#define NA_double2 ((double2)NA_double)

static inline double2 r_double2_of_int(int x) {
  return x == NA_int ? NA_double2 : (double2)((double)x, 0);
}

static inline int r_logical_of_double2(double2 z) {
  return isunordered(z.x, z.y) ? NA_int : z.x != 0 || z.y != 0;
}

static inline float2 r_float2_of_double2(double2 z) {
  return (float2)(r_float_of_double(z.x), r_float_of_double(z.y));
}

static inline double2 r_double2_of_float2(float2 z) {
  return (double2)(r_double_of_float(z.x), r_double_of_float(z.y));
}
#endif
