// An intrusive circular list. A head and a member are both a link_t.
#ifndef ROPENCL_LIST_H
#define ROPENCL_LIST_H

#include <stdbool.h>
#include <stddef.h>

typedef struct link {
  struct link *prev;
  struct link *next;
} link_t;

// Gives the structure of that type whose `member` is the link.
#define LIST_OWNER(link, type, member) ((type *)(void *)((char *)(link)-offsetof(type, member)))

// Makes an empty list, or a link that is in no list.
static inline void list_init(link_t *link) {
  link->prev = link;
  link->next = link;
}

// Tells whether the list has no members.
static inline bool list_empty(const link_t *head) {
  return head->next == head;
}

// Adds a link, which is in no list, at the end. The list does not own it.
static inline void list_append(link_t *head, link_t *link) {
  link->prev = head->prev;
  link->next = head;
  head->prev->next = link;
  head->prev = link;
}

// Takes a link out of its list. Does nothing to one that is in no list.
static inline void list_remove(link_t *link) {
  link->prev->next = link->next;
  link->next->prev = link->prev;
  list_init(link);
}

#endif
