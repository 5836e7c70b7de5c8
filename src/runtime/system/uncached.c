#include "uncached.h"

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>

enum { LINE_BYTES = 64, AHEAD_BYTES = 2048, MIN_BYTES = 4096 };

void copy_uncached(void *target, const void *source, size_t bytes) {
  char *const to = target;
  const char *const from = source;
  size_t done = 0;
  if (bytes >= MIN_BYTES) {
    done = (LINE_BYTES - (uintptr_t)to % LINE_BYTES) % LINE_BYTES;
    memcpy(to, from, done);
    for (; done + LINE_BYTES <= bytes; done += LINE_BYTES) {
      if (done + AHEAD_BYTES < bytes) {
        _mm_prefetch(from + done + AHEAD_BYTES, _MM_HINT_T1);
      }
      for (size_t part = 0; part < LINE_BYTES; part += sizeof(__m128i)) {
        _mm_stream_si128((void *)(to + done + part),
                         _mm_loadu_si128((const void *)(from + done + part)));
      }
    }
    // Nothing else orders these stores before the news that they are done.
    _mm_sfence();
  }
  memcpy(to + done, from + done, bytes - done);
}
#else
void copy_uncached(void *target, const void *source, size_t bytes) {
  memcpy(target, source, bytes);
}
#endif
