// Blocks of device memory, and the pool in which freed ones wait to be used again.
#ifndef ROPENCL_POOL_H
#define ROPENCL_POOL_H

#include "driver.h"
#include "history.h"
#include "list.h"

#include <stdint.h>

typedef struct {
  cl_mem id;
  size_t bytes;
  cl_mem_flags access;
  // Whether no buffer has used it before.
  bool fresh;
  history_t history;
  link_t in_bin;
  link_t by_age;
} block_t;

// Eight bins for each power of two.
enum { POOL_BINS = 64 * 8 };

typedef struct {
  link_t bins[POOL_BINS];
  link_t by_age;
  uint64_t bytes;
} pool_t;

void pool_init(pool_t *pool);
void pool_put(pool_t *pool, block_t *block);

// A block of `least` to `most` bytes, or NULL. It prefers one whose pending commands, if any, are
// all on `queue`.
block_t *pool_take(pool_t *pool, size_t least, size_t most, cl_mem_flags access,
                   const queue_t *queue);

// Frees the oldest idle blocks until at most `bytes` are pooled.
void pool_trim(pool_t *pool, uint64_t bytes);

#endif
