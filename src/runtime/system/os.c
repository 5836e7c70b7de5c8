#ifndef _GNU_SOURCE
#define _GNU_SOURCE // NOLINT: the C library's own switch
#endif

#include "os.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#endif

static const char address_in_library = 0;

// Starts a thread that no one joins, and tells whether it could.
static bool start_detached(void *(*run)(void *), void *data, size_t stack_bytes) {
  pthread_attr_t attributes;
  pthread_t thread;
  if (pthread_attr_init(&attributes) != 0) {
    return false;
  }
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  const bool started = pthread_create(&thread, &attributes, run, data) == 0;
  pthread_attr_destroy(&attributes);
  return started;
}

#ifdef _WIN32

#define NULL_DEVICE "NUL"

// CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, which older headers lack.
enum { FINE_TIMER = 2 };

static DWORD library_error;

void *os_library_open(const char *path) {
  char *native = path ? _strdup(path) : NULL;
  if (!native) {
    return NULL;
  }
  for (char *slash = strchr(native, '/'); slash; slash = strchr(slash, '/')) {
    *slash = '\\';
  }
  // A library with a full path may need others that lie beside it.
  const bool is_full = native[0] == '\\' || strstr(native, ":\\") == native + 1;
  // A damaged library would otherwise bring up a dialog, which stops a batch job for good.
  DWORD mode = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
  HMODULE library = LoadLibraryExA(native, NULL, is_full ? LOAD_WITH_ALTERED_SEARCH_PATH : 0);
  library_error = GetLastError();
  SetThreadErrorMode(mode, NULL);
  free(native);
  return library;
}

const char *os_library_error(void) {
  static char text[288];
  char words[256] = "";
  DWORD length = FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                                library_error, 0, words, sizeof words, NULL);
  while (length > 0 && strchr(".\r\n ", words[length - 1])) {
    words[--length] = 0;
  }
  (void)snprintf(text, sizeof text, "%s (Windows error %lu)", words, library_error);
  return text;
}

void (*os_library_function(void *library, const char *name))(void) {
  return (void (*)(void))GetProcAddress(library, name);
}

void os_pin_library(void) {
  HMODULE module = NULL;
  GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     &address_in_library, &module);
}

uint32_t os_core_count(void) {
  SYSTEM_INFO system;
  GetSystemInfo(&system);
  return system.dwNumberOfProcessors;
}

// Sleeps on a timer, since MinGW's nanosleep() returns at once from under a millisecond. Before
// Windows 10 there is no fine timer, and a sleep lasts until the next tick.
void os_sleep(double seconds) {
  HANDLE timer = CreateWaitableTimerExW(NULL, NULL, FINE_TIMER, TIMER_ALL_ACCESS);
  // In units of 100 ns, and negative for a span.
  const LARGE_INTEGER due = {.QuadPart = -(LONGLONG)(seconds * 1e7) - 1};
  if (!timer || !SetWaitableTimer(timer, &due, 0, NULL, NULL, FALSE) ||
      WaitForSingleObject(timer, INFINITE) != WAIT_OBJECT_0) {
    Sleep((DWORD)(seconds * 1e3) + 1);
  }
  if (timer) {
    CloseHandle(timer);
  }
}

void os_on_fork(void (*in_child)(void)) {
  (void)in_child;
}

bool os_start_thread(void *(*run)(void *), void *data, size_t stack_bytes) {
  return start_detached(run, data, stack_bytes);
}

void os_save_signal_handlers(void) {
}

void os_restore_signal_handlers(void) {
}

#else

#define NULL_DEVICE "/dev/null"

void *os_library_open(const char *path) {
  return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

const char *os_library_error(void) {
  const char *text = dlerror();
  return text ? text : "unknown error";
}

void (*os_library_function(void *library, const char *name))(void) {
  const void *address = dlsym(library, name);
  void (*function)(void) = NULL;
  memcpy(&function, &address, sizeof function);
  return function;
}

void os_pin_library(void) {
  Dl_info self;
  if (dladdr(&address_in_library, &self) != 0) {
    dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  }
}

uint32_t os_core_count(void) {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    return (uint32_t)CPU_COUNT(&allowed);
  }
#endif
  const long cores = sysconf(_SC_NPROCESSORS_ONLN);
  return cores > 0 ? (uint32_t)cores : 1;
}

void os_sleep(double seconds) {
  const time_t integer_part = (time_t)seconds;
  const struct timespec span = {integer_part, (long)((seconds - (double)integer_part) * 1e9)};
  nanosleep(&span, NULL);
}

void os_on_fork(void (*in_child)(void)) {
  pthread_atfork(NULL, NULL, in_child);
}

bool os_start_thread(void *(*run)(void *), void *data, size_t stack_bytes) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const bool started = start_detached(run, data, stack_bytes);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return started;
}

// Real-time signals, from 32 up, belong to whoever claims them.
enum { STANDARD_SIGNALS = 32 };
static struct sigaction saved_handlers[STANDARD_SIGNALS];

void os_save_signal_handlers(void) {
  for (int number = 1; number < STANDARD_SIGNALS; number++) {
    sigaction(number, NULL, &saved_handlers[number]);
  }
}

// PoCL replaces 15 handlers. It must keep SIGFPE, by which it survives a kernel's 7/0.
void os_restore_signal_handlers(void) {
  for (int number = 1; number < STANDARD_SIGNALS; number++) {
    if (number != SIGFPE) {
      sigaction(number, &saved_handlers[number], NULL);
    }
  }
}

#endif

#ifdef __linux__

// Reads the number at the start of a file, or gives `otherwise` if there is none.
static uint64_t first_number_in(const char *path, uint64_t otherwise) {
  char text[32] = "";
  FILE *file = fopen(path, "r");
  if (!file) {
    return otherwise;
  }
  const bool has_text = fgets(text, sizeof text, file) != NULL;
  (void)fclose(file);
  return has_text && text[0] >= '0' && text[0] <= '9' ? strtoull(text, NULL, 10) : otherwise;
}

uint64_t os_memory_allowance(void) {
  uint64_t allowance =
      first_number_in("/sys/fs/cgroup/memory.max",
                      first_number_in("/sys/fs/cgroup/memory/memory.limit_in_bytes", UINT64_MAX));
  struct rlimit space;
  if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY) {
    const uint64_t used = first_number_in("/proc/self/statm", 0) * (uint64_t)sysconf(_SC_PAGESIZE);
    const uint64_t left = space.rlim_cur > used ? space.rlim_cur - used : 0;
    allowance = left < allowance ? left : allowance;
  }
  return allowance;
}

void os_prefer_huge_pages(void *memory, size_t bytes) {
  const size_t huge = HUGE_PAGE_BYTES;
  const size_t skipped = (huge - (uintptr_t)memory % huge) % huge;
  if (bytes >= skipped + huge) {
    madvise((char *)memory + skipped, (bytes - skipped) / huge * huge, MADV_HUGEPAGE);
  }
}

#else

uint64_t os_memory_allowance(void) {
  return UINT64_MAX;
}

void os_prefer_huge_pages(void *memory, size_t bytes) {
  (void)memory;
  (void)bytes;
}

#endif

double os_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

const char *os_watchdog(void) {
#if defined(_WIN32)
  return "Windows' timeout detection and recovery (TDR) ends a launch after 2 seconds, or after "
         "the registry's TdrDelay";
#elif defined(__APPLE__)
  return "macOS ends a launch that holds up the display for a few seconds";
#else
  return "Linux's graphics drivers end a launch that holds up the display, Intel's after as little "
         "as 640 ms, and `dmesg` then shows a GPU hang, a timeout or an Xid";
#endif
}

int64_t os_process_id(void) {
  return getpid();
}

int os_mute_stderr(void) {
  const int saved = dup(STDERR_FILENO);
  const int nowhere = saved < 0 ? -1 : open(NULL_DEVICE, O_WRONLY);
  if (nowhere >= 0) {
    dup2(nowhere, STDERR_FILENO);
    close(nowhere);
  }
  return saved;
}

void os_unmute_stderr(int saved) {
  if (saved >= 0) {
    dup2(saved, STDERR_FILENO);
    close(saved);
  }
}
