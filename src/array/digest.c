#include "digest.h"

#include "../graph/element.h"
#include "../runtime/system/count.h"
#include "../runtime/system/threads.h"
#include "../runtime/system/workers.h"

#include <string.h>

enum { MAX_PIECES = 64, MIN_PIECE_BYTES = 256 * 1024, LANES = 8, SAMPLES = 64 };

typedef struct {
  const char *bytes;
  size_t count;
  size_t piece_bytes;
  uint64_t digests[MAX_PIECES];
} job_t;

// Mixes one word into a hash. With a single round, a change of sign could undo another nearby.
static uint64_t mixed(uint64_t digest, uint64_t word) {
  digest = (digest ^ word) * 0x9E3779B97F4A7C15U;
  digest = (digest ^ digest >> 32) * 0xD6E8FEB86659FD93U;
  return digest ^ digest >> 29;
}

// Hashes one piece, in lanes that keep up with the memory.
static void digest_piece(void *data, size_t index) {
  job_t *job = data;
  const size_t end = smaller((index + 1) * job->piece_bytes, job->count);
  uint64_t lanes[LANES] = {1, 2, 3, 4, 5, 6, 7, 8};
  for (size_t at = index * job->piece_bytes; at < end; at += sizeof lanes) {
    uint64_t words[LANES] = {0};
    if (end - at >= sizeof words) {
      memcpy(words, job->bytes + at, sizeof words);
    } else {
      memcpy(words, job->bytes + at, end - at);
    }
    for (size_t i = 0; i < LANES; i++) {
      lanes[i] = mixed(lanes[i], words[i]);
    }
  }
  for (size_t i = 0; i < LANES; i++) {
    job->digests[index] = mixed(job->digests[index], lanes[i]);
  }
}

uint64_t digest_of(SEXP values) {
  job_t job = {DATAPTR_RO(values), (size_t)XLENGTH(values) * vector_element_bytes(values), 0, {0}};
  job.piece_bytes = larger(divide_up(job.count, MAX_PIECES), MIN_PIECE_BYTES);
  const size_t n_pieces = divide_up(job.count, job.piece_bytes);
  workers_run((threading_t){n_pieces > 2 ? workers_allowed() : 1, false}, digest_piece, &job,
              n_pieces);
  uint64_t digest = 0;
  for (size_t i = 0; i < n_pieces; i++) {
    digest = mixed(digest, job.digests[i]);
  }
  return digest;
}

uint64_t sample_digest_of(SEXP values) {
  const size_t length = (size_t)XLENGTH(values);
  const size_t size = vector_element_bytes(values);
  uint64_t digest = mixed((uint64_t)TYPEOF(values), length);
  for (size_t i = 0; i < length; i += divide_up(length, SAMPLES)) {
    uint64_t word = 0;
    memcpy(&word, (const char *)DATAPTR_RO(values) + i * size, smaller(size, sizeof word));
    digest = mixed(digest, word);
  }
  return digest;
}
