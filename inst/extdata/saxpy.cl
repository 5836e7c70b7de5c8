// The source of saxpy.spv:
//   clang -c -O2 -target spir64 -emit-llvm -cl-std=CL1.2 -cl-kernel-arg-info saxpy.cl -o saxpy.bc
//   llvm-spirv --spirv-max-version=1.0 saxpy.bc -o saxpy.spv
kernel void saxpy(float a, global const float *x, global float *y) {
  size_t i = get_global_id(0);
  y[i] += a * x[i];
}

kernel void spread(uint2 bounds, constant uchar *steps, local int *scratch, global uint *out) {
  scratch[get_local_id(0)] = steps[get_global_id(0)];
  out[get_global_id(0)] = bounds.x + bounds.y * scratch[get_local_id(0)];
}
