// Where in the compiler a failure likely is. A list is text: a line for each suspect, the likeliest
// first, with the evidence, a tab and a name.
#ifndef TRIAGE_STORE_SUSPECTS_H
#define TRIAGE_STORE_SUSPECTS_H

#include "support/arena.h"
#include "support/text.h"

#include <stdio.h>

#define SUSPECT_CHANGED "changed"
#define SUSPECT_PATTERN "pattern"
#define SUSPECT_FRAME "frame"
#define SUSPECT_COVERAGE "coverage"

typedef struct {
  const char *evidence, *name;
  const char *reason; // the evidence in words
} Suspect;

// Takes a function's demangled name, and shortens it. Does nothing if the list has the name, or is
// full.
void suspects_add(Text *list, const char *evidence, const char *name);
// Takes the first one off a list, which may be null. False at its end.
bool suspects_next(const char **list, Arena *arena, Suspect *suspect);
// A heading, and a line for each with its reason; nothing for an empty list.
void suspects_print(const char *list, FILE *stream);
// As the key "suspects".
void suspects_put_json(const char *list, Text *out);

#endif
