// All that differs between operating systems. Nothing here calls R or OpenCL.
#ifndef ROPENCL_OS_H
#define ROPENCL_OS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A NULL path stands for the libraries that the whole process already shares.
void *os_library_open(const char *path);
const char *os_library_error(void);
void (*os_library_function(void *library, const char *name))(void);

// Keeps this package's DLL mapped: finalizers, callbacks and threads point into it.
void os_pin_library(void);

// Seconds on a clock that never steps.
double os_clock(void);
// Gives up the processor for at least that long, however short it is.
void os_sleep(double seconds);

uint32_t os_core_count(void);
int64_t os_process_id(void);
void os_on_fork(void (*in_child)(void));

// Says, as a clause, what ends a long launch on a GPU that drives a display.
const char *os_watchdog(void);

// What ulimit and the container leave of memory, or UINT64_MAX.
uint64_t os_memory_allowance(void);

enum { HUGE_PAGE_BYTES = 2 * 1024 * 1024 };

// Fresh memory costs a fault per page; huge pages make those 512 times fewer.
void os_prefer_huge_pages(void *memory, size_t bytes);

// Starts a detached thread that leaves the process's signals to R's thread.
bool os_start_thread(void *(*run)(void *), void *data, size_t stack_bytes);

void os_save_signal_handlers(void);
void os_restore_signal_handlers(void);

// Returns what os_unmute_stderr() needs.
int os_mute_stderr(void);
void os_unmute_stderr(int saved);

#endif
