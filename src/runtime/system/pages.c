#include "pages.h"

#include "count.h"
#include "os.h"

#include <stdint.h>
#include <string.h>

enum { PAGE_BYTES = 4096 };

typedef struct {
  char *memory;
  size_t bytes;
  bool zero;
  // How far into a huge page the memory starts.
  size_t skew;
} pages_t;

// Zeroes the part of the memory that lies in one huge page, or touches each small page of it.
static void page_task(void *data, size_t index) {
  const pages_t *pages = data;
  const size_t start = index == 0 ? 0 : index * HUGE_PAGE_BYTES - pages->skew;
  const size_t end = smaller((index + 1) * HUGE_PAGE_BYTES - pages->skew, pages->bytes);
  if (pages->zero) {
    memset(pages->memory + start, 0, end - start);
    return;
  }
  for (size_t at = start; at < end; at += PAGE_BYTES) {
    ((volatile char *)pages->memory)[at] = 0;
  }
}

// Runs page_task() for every huge page that the memory reaches into.
static void each_huge_page(threading_t threading, pages_t pages) {
  pages.skew = (uintptr_t)pages.memory % HUGE_PAGE_BYTES;
  workers_run(threading, page_task, &pages, divide_up(pages.skew + pages.bytes, HUGE_PAGE_BYTES));
}

void fault_in(threading_t threading, void *memory, size_t bytes) {
  each_huge_page(threading, (pages_t){.memory = memory, .bytes = bytes});
}

void zero_in_parallel(threading_t threading, void *memory, size_t bytes) {
  each_huge_page(threading, (pages_t){.memory = memory, .bytes = bytes, .zero = true});
}
