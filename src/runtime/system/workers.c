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
static _Atomic size_t workers_wanted;
static _Atomic size_t workers_numbered;
static _Atomic bool linger;
static size_t workers_started;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t posted = PTHREAD_COND_INITIALIZER;

// Claims and runs tasks of the current job until none is left.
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

// Tells whether the job has tasks left, and wants the worker of that number.
static bool has_work(size_t number) {
  return unclaimed > 0 && number < workers_wanted;
}

// Waits for jobs and works on them, as the body of a thread that never ends.
static void *run_worker(void *unused) {
  const size_t number = workers_numbered++;
  for (;;) {
    const double deadline = os_clock() + LINGER_SECONDS;
    while (!has_work(number) && linger && os_clock() < deadline) {
      sched_yield();
    }
    if (!has_work(number)) {
      pthread_mutex_lock(&mutex);
      while (!has_work(number)) {
        pthread_cond_wait(&posted, &mutex);
      }
      pthread_mutex_unlock(&mutex);
    }
    run_tasks();
  }
  return unused;
}

// Starts afresh in a forked child. It has none of the threads, but its lock and condition still
// count them.
static void forget_workers(void) {
  workers_started = 0;
  workers_numbered = 0;
  pthread_mutex_init(&mutex, NULL);
  pthread_cond_init(&posted, NULL);
}

// Starts threads until there are `count`. Where one cannot be started, the others do its share.
static void start_workers(size_t count) {
  // A join starts threads in a process that may never have used a driver.
  static bool prepared;
  if (!prepared) {
    prepared = true;
    os_pin_library();
    os_on_fork(forget_workers);
  }
  while (workers_started < count && os_start_thread(run_worker, NULL, STACK_BYTES)) {
    workers_started++;
  }
}

void workers_run(threading_t threading, void (*task)(void *data, size_t index), void *data,
                 size_t count) {
  if (count < 2 || threading.threads < 2) {
    for (size_t i = 0; i < count; i++) {
      task(data, i);
    }
    return;
  }
  const size_t n_workers = smaller(threading.threads, count) - 1;
  start_workers(n_workers);
  job.task = task;
  job.data = data;
  job.count = count;
  finished = 0;
  workers_wanted = n_workers;
  linger = threading.linger;
  pthread_mutex_lock(&mutex);
  unclaimed = count;
  pthread_mutex_unlock(&mutex);
  pthread_cond_broadcast(&posted);
  run_tasks();
  while (finished < count) {
    sched_yield();
  }
}
