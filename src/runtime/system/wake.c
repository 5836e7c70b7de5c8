#include "wake.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

static const long PAUSE_NANOSECONDS = 20000000;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t woken = PTHREAD_COND_INITIALIZER;
static _Atomic uint64_t wakes;

uint64_t wake_generation(void) {
  return wakes;
}

void wait_wake(void) {
  pthread_mutex_lock(&mutex);
  wakes++;
  pthread_mutex_unlock(&mutex);
  pthread_cond_signal(&woken);
}

void wait_pause(uint64_t generation) {
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_nsec += PAUSE_NANOSECONDS;
  deadline.tv_sec += deadline.tv_nsec / 1000000000;
  deadline.tv_nsec %= 1000000000;
  pthread_mutex_lock(&mutex);
  if (wakes == generation) {
    pthread_cond_timedwait(&woken, &mutex, &deadline);
  }
  pthread_mutex_unlock(&mutex);
}
