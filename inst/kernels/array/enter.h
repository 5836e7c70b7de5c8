// ENTER is a kernel's first statement.
//
// PoCL 7.1 adds barriers to loops that all work-items enter. In a group of one, it may then run the
// code between two barriers twice. Behind this test, which never holds, it adds none.
#if GROUP_ITEMS == 1 && defined(POCL_DEVICE_ADDRESS_BITS) && __clang_major__ > 15
#define ENTER \
  if (get_local_id(0) != 0) \
  return
#undef barrier
#define barrier(flags)
#else
#define ENTER
#endif
