#include "harness/gate/match.h"

#include "support/text.h"

#include <string.h>

static const char *function_of(const Failure *failure) {
  const char *function = "";
  for (const char *at = failure->name; (at = strstr(at, " @")); at++)
    function = at;
  return function;
}

static uint64_t identity_of(const Failure *failure) {
  const char *function = function_of(failure);
  return hash_combine(failure->section, hash_bytes(function, strlen(function)));
}

static bool is_in_file(const Failure *failure, const char *file) {
  return string_starts_with(failure->name, file) && strchr(": ", failure->name[strlen(file)]);
}

static const char *file_of(const GateResults *today, const Failure *failure) {
  for (size_t i = 0; i < today->files.count; i++)
    if (is_in_file(failure, today->files.items[i].name))
      return today->files.items[i].name;
  return failure->name;
}

// Counts the failures of each identity.
static void count_identities(const GateResults *results, Map *counts) {
  for (size_t i = 0; i < results->failures.count; i++)
    if (results->failures.items[i].name)
      map_slot(counts, identity_of(&results->failures.items[i]))->number++;
}

// A recorded failure whose section is gone, or has fewer copies than it had. It serves only once.
static bool take_lost(const GateResults *baseline, const GateResults *today, const Failure *failure,
                      bool same_function, Map *spare) {
  const char *file = file_of(today, failure);
  for (size_t i = 0; i < baseline->failures.count; i++) {
    const Failure *old = &baseline->failures.items[i];
    if (!old->name || old->verdict != failure->verdict || !string_equal(old->pass, failure->pass) ||
        !is_in_file(old, file) ||
        (same_function && !string_equal(function_of(old), function_of(failure))))
      continue;
    uint64_t *left = &map_slot(spare, identity_of(old))->number;
    if (*left) {
      --*left;
      return true;
    }
  }
  return false;
}

static void match_files(const GateResults *baseline, const GateResults *today,
                        const GateResults *unjudged, Matches *matches) {
  Map spare = {0}, failing = {0}, unknown = {0};
  count_identities(baseline, &spare);
  count_identities(today, &failing);
  count_identities(unjudged, &unknown);
  const Failure *failures = today->failures.items;
  for (size_t i = 0; i < today->failures.count; i++) {
    MapValue *left = failures[i].name ? map_find(&spare, identity_of(&failures[i])) : NULL;
    if (left) {
      matches->today[i] = MATCH_SAME;
      left->number -= left->number > 0;
    }
  }
  for (size_t i = 0; i < baseline->failures.count; i++) {
    const Failure *old = &baseline->failures.items[i];
    if (!old->name || !map_find(&today->sections, old->section) ||
        map_find(&failing, identity_of(old)))
      continue;
    matches->is_fixed[i] = !old->sometimes && !map_find(&unknown, identity_of(old));
    map_slot(&spare, identity_of(old))->number = 0;
  }
  for (int same_function = 1; same_function >= 0; same_function--)
    for (size_t i = 0; i < today->failures.count; i++)
      if (failures[i].name && !matches->today[i] &&
          !map_find(&baseline->sections, failures[i].section) &&
          take_lost(baseline, today, &failures[i], same_function, &spare))
        matches->today[i] = MATCH_EDITED;
  map_free(&spare);
  map_free(&failing);
  map_free(&unknown);
}

Matches match_failures(Arena *arena, const GateResults *baseline, const GateResults *today,
                       const GateResults *unjudged) {
  Matches matches = {ARENA_NEW(arena, Match, today->failures.count),
                     ARENA_NEW(arena, bool, baseline->failures.count)};
  bool by_text = baseline->format >= 3;
  for (size_t i = 0; i < today->failures.count; i++) {
    const Failure *failure = &today->failures.items[i];
    if (!(by_text && failure->name) && gate_results_find(baseline, failure))
      matches.today[i] = MATCH_SAME;
  }
  for (size_t i = 0; i < baseline->failures.count; i++) {
    const Failure *old = &baseline->failures.items[i];
    matches.is_fixed[i] = !(by_text && old->name) && !old->sometimes &&
                          !gate_results_find(today, old) && !gate_results_find(unjudged, old);
  }
  if (by_text)
    match_files(baseline, today, unjudged, &matches);
  return matches;
}
