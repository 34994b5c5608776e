#include "oracle/program/slice.h"

#include "support/list.h"

typedef struct {
  const Program *program;
  LIST(const Global *) globals;
  LIST(const Function *) addressed;
  LIST(const Mention *) pending;
  size_t shared; // of the globals, those that the other version has been given too
} Closure;

static void add(Closure *closure, Map *seen, const Function *function, const Global *global) {
  if (global && !map_slot(seen, pointer_key(global))->number++) {
    LIST_PUSH(closure->globals, global);
    add(closure, seen, global->initializer, NULL);
  }
  if (function && !map_slot(seen, pointer_key(function))->number++) {
    LIST_PUSH(closure->pending, function->mentions);
    if (function->addressed)
      LIST_PUSH(closure->addressed, function);
  }
}

// Returns whether the other version got more to follow.
static bool follow(Closure *closure, Closure *other, Map *seen) {
  while (closure->pending.count)
    for (const Mention *mention = closure->pending.items[--closure->pending.count]; mention;
         mention = mention->next)
      add(closure, seen, mention->function, mention->global);
  for (; other != closure && closure->shared < closure->globals.count; closure->shared++)
    add(other, seen, NULL,
        program_find_global(other->program, closure->globals.items[closure->shared]->name));
  return other->pending.count;
}

static int by_global_index(const void *left, const void *right) {
  uint32_t a = (*(const Global *const *)left)->index, b = (*(const Global *const *)right)->index;
  return (a > b) - (a < b);
}

static int by_address_number(const void *left, const void *right) {
  uint32_t a = (*(const Function *const *)left)->addressed;
  uint32_t b = (*(const Function *const *)right)->addressed;
  return (a > b) - (a < b);
}

static const Program *finish(Arena *arena, Closure *closure) {
  Program *slice = arena_copy(arena, closure->program, sizeof *slice);
  slice->is_slice = true;
  slice->global_count = (uint32_t)closure->globals.count;
  slice->addressed_count = (uint32_t)closure->addressed.count;
  slice->globals =
      arena_copy(arena, closure->globals.items, slice->global_count * sizeof(Global *));
  slice->addressed =
      arena_copy(arena, closure->addressed.items, slice->addressed_count * sizeof(Function *));
  qsort(slice->globals, slice->global_count, sizeof(Global *), by_global_index);
  qsort(slice->addressed, slice->addressed_count, sizeof(Function *), by_address_number);
  program_sort_globals(arena, slice);
  LIST_FREE(closure->globals);
  LIST_FREE(closure->addressed);
  LIST_FREE(closure->pending);
  return slice;
}

void slice_versions(Arena *arena, const char *function, const Program *versions[2]) {
  if (versions[0]->global_count + versions[0]->addressed_count <= SLICE_MOST_WHOLE ||
      program_function_index(versions[0], function) <= 0)
    return;
  Closure closures[2] = {{.program = versions[0]}, {.program = versions[1]}};
  Closure *before = &closures[0], *after = &closures[versions[0] != versions[1]];
  Map seen = {0};
  for (Closure *closure = before; closure <= after; closure++) {
    LIST_PUSH(closure->pending, closure->program->implicit);
    add(closure, &seen, program_find_function(closure->program, function), NULL);
  }
  do
    follow(before, after, &seen);
  while (follow(after, before, &seen));
  map_free(&seen);
  versions[0] = finish(arena, before);
  versions[1] = after == before ? versions[0] : finish(arena, after);
}

uint32_t slice_place_of_global(const Program *program, const Global *global) {
  if (!program->is_slice)
    return global->index;
  Global **found =
      bsearch(&global, program->globals, program->global_count, sizeof(Global *), by_global_index);
  if (!found)
    die_internal("a run names @%s, which its function does not mention", global->name);
  return (uint32_t)(found - program->globals);
}

uint32_t slice_place_of_function(const Program *program, const Function *function) {
  if (!program->is_slice)
    return function->addressed - 1;
  Function **found = bsearch(&function, program->addressed, program->addressed_count,
                             sizeof(Function *), by_address_number);
  if (!found)
    die_internal("a run names @%s, which its function does not mention", function->name);
  return (uint32_t)(found - program->addressed);
}
