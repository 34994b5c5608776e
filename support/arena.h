// Bump allocation for data that dies together. A zeroed Arena is empty and ready.
#ifndef SUPPORT_ARENA_H
#define SUPPORT_ARENA_H

#include "support/fatal.h"

typedef struct ArenaChunk ArenaChunk;
typedef struct {
  ArenaChunk *chunks; // owned; newest first
  char *next, *end;
} Arena;

// Returns zeroed memory, aligned to 16 bytes.
void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull));
#define ARENA_NEW(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))
void *arena_copy(Arena *arena, const void *data, size_t size);
char *arena_strndup(Arena *arena, const char *string, size_t length);
char *arena_strdup(Arena *arena, const char *string);
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
// Forgets every allocation, and keeps one chunk so that steady use does not call malloc.
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

#endif
