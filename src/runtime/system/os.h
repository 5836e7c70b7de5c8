// All that differs between operating systems. Nothing here calls R or OpenCL.
#ifndef ROPENCL_OS_H
#define ROPENCL_OS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Opens a shared library for good, or gives NULL. A NULL path stands for the libraries that the
// whole process already shares.
void *os_library_open(const char *path);

// Gives the reason why os_library_open() last failed, as text that lasts until the next call.
const char *os_library_error(void);

// Gives a library's function of that name, or NULL.
void (*os_library_function(void *library, const char *name))(void);

// Keeps this package's DLL mapped: finalizers, callbacks and threads point into it.
void os_pin_library(void);

// Gives the seconds on a clock that never steps.
double os_clock(void);
// Gives up the processor for at least that long, however short it is.
void os_sleep(double seconds);

// Counts the cores that this process may use.
uint32_t os_core_count(void);

// Gives the number of this process.
int64_t os_process_id(void);

// Has a function called in each forked child. Does nothing on Windows, which has no forks.
void os_on_fork(void (*in_child)(void));

// Says, as a clause, what ends a long launch on a GPU that drives a display.
const char *os_watchdog(void);

// Gives the bytes of memory that ulimit and the container leave, or UINT64_MAX.
uint64_t os_memory_allowance(void);

// The size of a huge page on x86.
enum { HUGE_PAGE_BYTES = 2 * 1024 * 1024 };

// Asks for huge pages behind new memory. It costs a fault for each page, and huge pages make those
// 512 times fewer.
void os_prefer_huge_pages(void *memory, size_t bytes);

// Starts a detached thread that leaves the process's signals to R's thread. Gives false if it
// cannot.
bool os_start_thread(void *(*run)(void *), void *data, size_t stack_bytes);

// Notes the process's signal handlers, before a call that may start a driver.
void os_save_signal_handlers(void);

// Puts the noted handlers back, except that of SIGFPE.
void os_restore_signal_handlers(void);

// Sends stderr nowhere, and gives a descriptor that the caller must pass to os_unmute_stderr().
int os_mute_stderr(void);

// Puts stderr back, and closes the descriptor. Does nothing for a negative one.
void os_unmute_stderr(int saved);

#endif
