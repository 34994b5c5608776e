#include "harness/gate/results.h"

#include "support/text.h"

#include <string.h>

static uint64_t key_of(const Failure *failure) {
  return failure->name ? hash_bytes(failure->name, strlen(failure->name)) : failure->number;
}

static const char *keep(GateResults *census, const char *string) {
  return string ? arena_strdup(&census->arena, string) : NULL;
}

void gate_results_add(GateResults *census, Failure failure) {
  MapValue *slot = map_slot(&census->indices, key_of(&failure));
  if (!slot->number) {
    failure.name = keep(census, failure.name);
    failure.pass = keep(census, failure.pass);
    failure.signature = keep(census, failure.signature);
    LIST_PUSH(census->failures, failure);
    slot->number = census->failures.count;
  }
  census->failures.items[slot->number - 1].sightings++;
}

const Failure *gate_results_find(const GateResults *census, const Failure *failure) {
  const MapValue *slot = map_find(&census->indices, key_of(failure));
  return slot ? &census->failures.items[slot->number - 1] : NULL;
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

void gate_results_sort(GateResults *census) {
  if (census->failures.count)
    qsort(census->failures.items, census->failures.count, sizeof(Failure), in_order);
  for (size_t i = 0; i < census->failures.count; i++)
    map_slot(&census->indices, key_of(&census->failures.items[i]))->number = i + 1;
}

bool gate_results_has_intermittent(const GateResults *census, const char *pass) {
  for (size_t i = 0; i < census->failures.count; i++)
    if (census->failures.items[i].sometimes && string_equal(census->failures.items[i].pass, pass))
      return true;
  return false;
}

void gate_results_free(GateResults *census) {
  LIST_FREE(census->shipped);
  LIST_FREE(census->failures);
  map_free(&census->indices);
  arena_free(&census->arena);
}
