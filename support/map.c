#include "support/map.h"

#include "support/fatal.h"

#include <stdlib.h>

void map_grow(Map *map) {
  Map old = *map;
  map->capacity = old.capacity ? old.capacity * 2 : 64;
  map->entries = xcalloc(map->capacity, sizeof(MapEntry));
  map->epoch = 1;
  for (size_t i = 0; i < old.capacity; i++) {
    MapEntry entry = old.entries[i];
    if (entry.epoch != old.epoch)
      continue;
    entry.epoch = map->epoch;
    *map_probe(map, entry.key) = entry;
  }
  free(old.entries);
}

void map_clear(Map *map) {
  map->count = 0;
  if (++map->epoch == 0)
    map_free(map);
}

void map_free(Map *map) {
  free(map->entries);
  *map = (Map){0};
}
