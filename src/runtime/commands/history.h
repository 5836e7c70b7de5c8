// The commands that last used a block of memory. Later ones are ordered after them.
#ifndef ROPENCL_HISTORY_H
#define ROPENCL_HISTORY_H

#include <stdbool.h>
#include <stddef.h>

typedef struct command command_t;
typedef struct queue queue_t;

// The last writer of a block and its readers, each of which the history retains.
typedef struct {
  command_t *writer;
  // Those since the last write. Of an in-order queue, only the latest is kept.
  command_t **readers;
  size_t n_readers;
  size_t capacity;
} history_t;

// Makes room for a reader, so that history_record() cannot fail. Gives false if memory is short.
bool history_reserve(history_t *history);

// Notes a command as the block's writer or as one of its readers, and retains it.
void history_record(history_t *history, command_t *command, bool writes);

// Gives a command that is still pending outside `queue`, or NULL. `queue` may be NULL.
command_t *history_pending(const history_t *history, const queue_t *queue);

// Releases all the commands, and leaves the history empty.
void history_clear(history_t *history);

#endif
