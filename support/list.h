// A growable array on the heap. A zeroed one is empty and ready.
#ifndef SUPPORT_LIST_H
#define SUPPORT_LIST_H

#include "support/fatal.h"

#include <stdlib.h>

#define LIST(Type)                                                                                 \
  struct {                                                                                         \
    Type *items;                                                                                   \
    size_t count, capacity;                                                                        \
  }

static inline void *list_room(void *items, size_t count, size_t *capacity, size_t item_size) {
  if (items && count < *capacity)
    return items;
  *capacity = *capacity ? *capacity * 2 : 16;
  return xrealloc(items, *capacity * item_size);
}

// Evaluates `list` more than once. The item must not mention the list.
#define LIST_PUSH(list, ...)                                                                       \
  ((list).items =                                                                                  \
       list_room((list).items, (list).count, &(list).capacity, sizeof(__typeof__(*(list).items))), \
   (list).items[(list).count++] = (__VA_ARGS__))
#define LIST_FREE(list)                                                                            \
  (free((list).items), (list).items = NULL, (list).count = (list).capacity = 0)

#endif
