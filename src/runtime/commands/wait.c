#include "wait.h"

#include "../system/entries.h"
#include "../system/os.h"
#include "../system/process.h"
#include "../system/scope.h"
#include "../system/wake.h"
#include "blocked.h"
#include "failure.h"
#include "pending.h"

static const double INTERRUPT_INTERVAL = 0.05;

// Polling a GPU answers within a microsecond, where its callback takes 100. After this long the
// poll sleeps, for a small share of the time already spent.
static const double SPIN_SECONDS = 2e-3;
static const double SLEEP_SHARE = 0.01;
static const double MAX_SLEEP_SECONDS = 2e-3;

// Wakes R's thread. The driver calls this on a thread of its own.
static void CL_CALLBACK on_complete(cl_event event, cl_int status, void *data) {
  (void)event;
  (void)status;
  (void)data;
  wait_wake();
}

// Sleeps between two polls, once the wait has lasted `waited` seconds and spinning no longer pays.
static void pause_polling(double waited) {
  if (waited > SPIN_SECONDS) {
    os_sleep(waited * SLEEP_SHARE < MAX_SLEEP_SECONDS ? waited * SLEEP_SHARE : MAX_SLEEP_SECONDS);
  }
}

void wait_for_command(command_t *command) {
  if (!command_pending(command)) {
    return;
  }
  check_not_blocked(command);
  const size_t mark = scope_mark();
  context_t *context = object_hold(command->queue->resource.context);
  // Spinning would take a core from a CPU device's kernels.
  const bool by_callback = queue_traits(command->queue)->cpu;
  object_hold(command);
  command->is_awaited = true;
  commands_poll(context);
  if (command_pending(command)) {
    context_check(context, commands_flush(command->queue), "clFlush");
  }
  const double start = os_clock();
  double next_check = start + INTERRUPT_INTERVAL;
  while (command_pending(command)) {
    if (by_callback && !command->has_callback) {
      command->has_callback = true;
      // Without a callback, as for a command that fails, the pause simply times out.
      driver.clSetEventCallback(command->event, CL_COMPLETE, on_complete, NULL);
    }
    const uint64_t generation = wake_generation();
    commands_poll(context);
    if (!command_pending(command)) {
      break;
    }
    if (by_callback) {
      wait_pause(generation);
    } else {
      pause_polling(os_clock() - start);
    }
    if (os_clock() >= next_check) {
      R_CheckUserInterrupt();
      next_check = os_clock() + INTERRUPT_INTERVAL;
    }
  }
  scope_unwind(mark);
}

void wait_and_check(context_t *context, command_t *command) {
  object_hold(command);
  wait_for_command(command);
  command_check(context, command);
}

void wait_for_queue(queue_t *queue, size_t max_pending) {
  const link_t *pending = &queue->resource.context->pending;
  while (queue->n_pending > max_pending) {
    size_t newer = 0;
    command_t *command = NULL;
    for (link_t *link = pending->prev; newer <= max_pending; link = link->prev) {
      command = LIST_OWNER(link, command_t, in_context);
      newer += command->queue == queue;
    }
    wait_for_command(command);
  }
}

void wait_for_backlog(queue_t *queue, uint64_t max_microseconds) {
  if (queue->backlog <= max_microseconds) {
    return;
  }
  const link_t *pending = &queue->resource.context->pending;
  uint64_t later = 0;
  command_t *command = NULL;
  for (link_t *link = pending->prev; later <= max_microseconds; link = link->prev) {
    command = LIST_OWNER(link, command_t, in_context);
    later += command->queue == queue ? command->microseconds : 0;
  }
  wait_for_command(command);
}

void wait_for_context(context_t *context) {
  while (!list_empty(&context->pending)) {
    wait_for_command(LIST_OWNER(context->pending.prev, command_t, in_context));
  }
}

void wait_for_runnable(context_t *context) {
  command_t *command = NULL;
  while ((command = last_runnable_command(context)) != NULL) {
    wait_for_command(command);
  }
}

void wait_for_block(const block_t *block) {
  command_t *command = NULL;
  while ((command = history_pending(&block->history, NULL)) != NULL) {
    wait_for_command(command);
  }
}

// Waits until all contexts have finished their work, and gives the seconds on os_clock().
SEXP ffi_clock_when_idle(void) {
  // A forked child has no work of its own to wait for.
  for (link_t *link = all_contexts.next; !process_is_fork() && link != &all_contexts;
       link = link->next) {
    context_t *context = object_hold(LIST_OWNER(link, context_t, among_contexts));
    const bool was_busy = !list_empty(&context->pending);
    wait_for_context(context);
    if (was_busy) {
      commands_check(context);
    }
  }
  return Rf_ScalarReal(os_clock());
}
