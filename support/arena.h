// Bump allocation for data that dies together. A zeroed Arena is empty and ready.
#ifndef SUPPORT_ARENA_H
#define SUPPORT_ARENA_H

#include "support/fatal.h"

typedef struct ArenaChunk ArenaChunk;
typedef struct {
  ArenaChunk *chunks; // owned; newest first
  char *next, *zeroed, *end;
} Arena;

enum { ARENA_ALIGNMENT = 16 };
// For arena_alloc: afterwards at least `size` zeroed bytes lie between `next` and `zeroed`.
void arena_make_room(Arena *arena, size_t size);

// Returns zeroed memory, aligned to 16 bytes.
__attribute__((returns_nonnull)) static inline void *arena_alloc(Arena *arena, size_t size) {
  size = (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
  if (!arena->next || size > (size_t)(arena->zeroed - arena->next))
    arena_make_room(arena, size);
  void *block = arena->next;
  arena->next += size;
  return block;
}
#define ARENA_NEW(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))
void *arena_copy(Arena *arena, const void *data, size_t size);
char *arena_strndup(Arena *arena, const char *string, size_t length);
char *arena_strdup(Arena *arena, const char *string);
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
// Forgets every allocation, and keeps one chunk so that steady use does not call malloc.
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

#endif
