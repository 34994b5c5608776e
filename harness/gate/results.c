#include "harness/gate/results.h"

#include "support/text.h"

#include <inttypes.h>
#include <string.h>

static uint64_t key_of(const Failure *failure) {
  return failure->name ? hash_bytes(failure->name, strlen(failure->name)) : failure->number;
}

static const char *keep(GateResults *results, const char *string) {
  return string ? arena_strdup(&results->arena, string) : NULL;
}

void gate_results_add_file(GateResults *results, const char *name) {
  LIST_PUSH(results->files, (GateFile){keep(results, name), ""});
}

void gate_results_add_section(GateResults *results, uint64_t section) {
  GateFile *file = &results->files.items[results->files.count - 1];
  file->sections = arena_printf(&results->arena, "%s %" PRIx64, file->sections, section);
  map_slot(&results->sections, section);
  results->contents += section;
}

void gate_results_add(GateResults *results, Failure failure) {
  MapValue *slot = map_slot(&results->indices, key_of(&failure));
  if (!slot->number) {
    failure.name = keep(results, failure.name);
    failure.pass = keep(results, failure.pass);
    failure.signature = keep(results, failure.signature);
    LIST_PUSH(results->failures, failure);
    slot->number = results->failures.count;
  }
  results->failures.items[slot->number - 1].sightings++;
}

const Failure *gate_results_find(const GateResults *results, const Failure *failure) {
  const MapValue *slot = map_find(&results->indices, key_of(failure));
  return slot ? &results->failures.items[slot->number - 1] : NULL;
}

static int in_order(const void *left, const void *right) {
  const Failure *first = left, *second = right;
  int order = strcmp(first->pass, second->pass);
  if (!order)
    order = (int)first->verdict - (int)second->verdict;
  if (!order && (first->name || second->name))
    order = first->name && second->name ? strcmp(first->name, second->name) : first->name ? -1 : 1;
  return order ? order : (first->number > second->number) - (first->number < second->number);
}

void gate_results_sort(GateResults *results) {
  if (results->failures.count)
    qsort(results->failures.items, results->failures.count, sizeof(Failure), in_order);
  for (size_t i = 0; i < results->failures.count; i++)
    map_slot(&results->indices, key_of(&results->failures.items[i]))->number = i + 1;
}

bool gate_results_has_intermittent(const GateResults *results, const char *pass) {
  for (size_t i = 0; i < results->failures.count; i++)
    if (results->failures.items[i].sometimes && string_equal(results->failures.items[i].pass, pass))
      return true;
  return false;
}

void gate_results_free(GateResults *results) {
  LIST_FREE(results->files);
  map_free(&results->sections);
  LIST_FREE(results->failures);
  map_free(&results->indices);
  arena_free(&results->arena);
}
