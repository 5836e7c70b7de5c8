#include "workers.h"

#include "count.h"
#include "os.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { STACK_BYTES = 512 * 1024 };
static const double LINGER_SECONDS = 1e-3;

// Written only while no task is unclaimed or running, and read only after claiming one.
static struct {
  void (*task)(void *data, size_t index);
  void *data;
  size_t count;
} job;

static _Atomic size_t unclaimed;
static _Atomic size_t finished;
static _Atomic size_t helpers_wanted;
static _Atomic size_t helpers_named;
static _Atomic bool linger;
static size_t helpers_started;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t posted = PTHREAD_COND_INITIALIZER;

static void run_tasks(void) {
  size_t left = unclaimed;
  while (left > 0) {
    if (atomic_compare_exchange_weak(&unclaimed, &left, left - 1)) {
      job.task(job.data, job.count - left);
      finished++;
      left = unclaimed;
    }
  }
}

static bool has_work(size_t seat) {
  return unclaimed > 0 && seat < helpers_wanted;
}

static void *helper(void *unused) {
  const size_t seat = helpers_named++;
  for (;;) {
    const double deadline = os_clock() + LINGER_SECONDS;
    while (!has_work(seat) && linger && os_clock() < deadline) {
      sched_yield();
    }
    if (!has_work(seat)) {
      pthread_mutex_lock(&mutex);
      while (!has_work(seat)) {
        pthread_cond_wait(&posted, &mutex);
      }
      pthread_mutex_unlock(&mutex);
    }
    run_tasks();
  }
  return unused;
}

// A forked child has none of the threads, but its lock and condition still count them.
static void forget_helpers(void) {
  helpers_started = 0;
  helpers_named = 0;
  pthread_mutex_init(&mutex, NULL);
  pthread_cond_init(&posted, NULL);
}

// Where a thread cannot be started, the others do its share.
static void start_helpers(size_t count) {
  // A join starts threads in a process that may never have used a driver.
  static bool prepared;
  if (!prepared) {
    prepared = true;
    os_pin_library();
    os_on_fork(forget_helpers);
  }
  while (helpers_started < count && os_start_thread(helper, NULL, STACK_BYTES)) {
    helpers_started++;
  }
}

void workers_run(crew_t crew, void (*task)(void *data, size_t index), void *data, size_t count) {
  if (count < 2 || crew.threads < 2) {
    for (size_t i = 0; i < count; i++) {
      task(data, i);
    }
    return;
  }
  const size_t helpers = smaller(crew.threads, count) - 1;
  start_helpers(helpers);
  job.task = task;
  job.data = data;
  job.count = count;
  finished = 0;
  helpers_wanted = helpers;
  linger = crew.linger;
  pthread_mutex_lock(&mutex);
  unclaimed = count;
  pthread_mutex_unlock(&mutex);
  pthread_cond_broadcast(&posted);
  run_tasks();
  while (finished < count) {
    sched_yield();
  }
}
