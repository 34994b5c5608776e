// A hash map from 64-bit keys (or pointers) to 64-bit values. A zeroed Map is empty and ready.
#ifndef SUPPORT_MAP_H
#define SUPPORT_MAP_H

#include "support/hash.h"

#include <stdbool.h>

typedef union {
  uint64_t number;
  void *pointer;
} MapValue;

typedef struct {
  uint64_t key;
  MapValue value;
  uint32_t epoch; // the entry is live when this equals the map's
} MapEntry;

typedef struct {
  MapEntry *entries; // owned
  size_t count, capacity;
  uint32_t epoch;
} Map;

void map_grow(Map *map);
// Takes constant time.
void map_clear(Map *map);
void map_free(Map *map);

static inline uint64_t pointer_key(const void *pointer) {
  return (uint64_t)(uintptr_t)pointer;
}

static inline MapEntry *map_probe(const Map *map, uint64_t key) {
  size_t at = (size_t)((key * GOLDEN_RATIO_64) >> 32);
  for (;; at++) {
    MapEntry *entry = &map->entries[at & (map->capacity - 1)];
    if (entry->epoch != map->epoch || entry->key == key)
      return entry;
  }
}

// Null when the key is absent. Valid until the next insertion.
static inline MapValue *map_find(const Map *map, uint64_t key) {
  if (!map->count)
    return NULL;
  MapEntry *entry = map_probe(map, key);
  return entry->epoch == map->epoch ? &entry->value : NULL;
}

// Inserts a zero when the key is absent. Valid until the next insertion.
static inline MapValue *map_slot(Map *map, uint64_t key) {
  if (map->count * 2 >= map->capacity)
    map_grow(map);
  MapEntry *entry = map_probe(map, key);
  if (entry->epoch != map->epoch) {
    *entry = (MapEntry){.key = key, .epoch = map->epoch};
    map->count++;
  }
  return &entry->value;
}

#endif
