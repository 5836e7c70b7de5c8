destination: site
template:
  bootstrap: 5

articles:
  - title: Guides
    navbar: ~
    contents: [ropencl, fitting, speed, compiling, kernels, scaling]

reference:
  - title: Setting up
    contents: [ropencl-package, ropencl-drivers, ropencl-options, ropencl-errors, cl_sitrep]
  - title: Devices
    contents: [cl_platforms, cl_device, cl_current, cl_context, cl_info, cl_sub_devices]
  - title: Arrays
    contents:
      [cl_array, ropencl-functions, array-functions, array-differences, ifelse, cl_seq, cl_order, cl_tapply, array-data,
       complex]
  - title: Distributions and random numbers
    contents: [array-distributions, cl_runif, cl_rt, cl_sample]
  - title: Linear algebra
    contents: [array-algebra, det, cl_batch, cl_dist, cl_sparse, cl_solve, cl_svds, cl_axpy]
  - title: Signals and time series
    contents: [array-signals, cl_filter]
  - title: Whole jobs
    contents: [cl_jit, cl_grad]
  - title: Compiled R functions
    contents: [cl_function, cl_reduce]
  - title: Large data and clusters
    contents: [cl_chunked, cl_assign_devices]
  - title: Kernels and programs
    contents:
      [cl_kernel, cl_output, cl_struct, kernel-headers, cl_program, cl_compile, cl_spirv,
       cl_save_program]
  - title: Memory
    contents:
      [cl_buffer, cl_read, cl_read_async, cl_read_rect, cl_sub_buffer, cl_image, cl_sampler,
       cl_memory, cl_release]
  - title: Queues and events
    contents: [cl_queue, cl_wait, cl_marker, cl_user_event]
  - title: Timing
    contents: [cl_trace, cl_bench, cl_tune, cl_profile]
  - title: Other packages
    contents: [ropencl-c, ropencl-migration]
