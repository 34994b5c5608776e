#include "support/arena.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Chunks start small, since a campaign keeps an arena for each failure that waits.
enum { FIRST_CHUNK_SIZE = 4096, CHUNK_GROWTH = 4, CHUNK_SIZE = 256 * 1024 };
// One long memset costs far less than many short ones.
enum { ZEROED_AHEAD = 2048 };

struct ArenaChunk {
  ArenaChunk *older;
  size_t size;
  _Alignas(ARENA_ALIGNMENT) char data[];
};

static void use_chunk(Arena *arena, ArenaChunk *chunk) {
  arena->chunks = chunk;
  arena->next = arena->zeroed = chunk->data;
  arena->end = chunk->data + chunk->size;
}

void arena_make_room(Arena *arena, size_t size) {
  if (!arena->next || size > (uintptr_t)arena->end - (uintptr_t)arena->next) {
    size_t grown = arena->chunks ? arena->chunks->size * CHUNK_GROWTH : FIRST_CHUNK_SIZE;
    size_t usual = grown < CHUNK_SIZE ? grown : CHUNK_SIZE;
    size_t chunk_size = size > usual ? size : usual;
    ArenaChunk *chunk = xmalloc(sizeof *chunk + chunk_size);
    chunk->older = arena->chunks;
    chunk->size = chunk_size;
    use_chunk(arena, chunk);
  }
  size_t room = (uintptr_t)arena->end - (uintptr_t)arena->next;
  char *zeroed = arena->next + (room - size < ZEROED_AHEAD ? room : size + ZEROED_AHEAD);
  memset(arena->zeroed, 0, (size_t)(zeroed - arena->zeroed));
  arena->zeroed = zeroed;
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
  void *copy = arena_alloc(arena, size);
  return size ? memcpy(copy, data, size) : copy;
}

char *arena_strndup(Arena *arena, const char *string, size_t length) {
  char *copy = arena_alloc(arena, length + 1);
  return length ? memcpy(copy, string, length) : copy;
}

char *arena_strdup(Arena *arena, const char *string) {
  return arena_strndup(arena, string, strlen(string));
}

char *arena_printf(Arena *arena, const char *format, ...) {
  va_list args;
  va_start(args, format);
  size_t size = (size_t)vsnprintf(NULL, 0, format, args) + 1;
  va_end(args);
  char *string = arena_alloc(arena, size);
  va_start(args, format);
  vsnprintf(string, size, format, args);
  va_end(args);
  return string;
}

void arena_reset(Arena *arena) {
  ArenaChunk *kept = NULL;
  for (ArenaChunk *chunk = arena->chunks, *older; chunk; chunk = older) {
    older = chunk->older;
    if (!kept && chunk->size <= CHUNK_SIZE)
      kept = chunk;
    else
      free(chunk);
  }
  *arena = (Arena){0};
  if (kept) {
    kept->older = NULL;
    use_chunk(arena, kept);
  }
}

void arena_free(Arena *arena) {
  arena_reset(arena);
  free(arena->chunks);
  *arena = (Arena){0};
}
