// All of a generator's randomness: one recorded stream of bytes, from a seed or given.
// Zero is always the simplest choice, and a given stream yields zeros once it runs out.
#ifndef GENERATORS_CHOICES_CHOICES_H
#define GENERATORS_CHOICES_CHOICES_H

#include "generators/choices/recipe.h"
#include "generators/choices/script.h"
#include "support/hash.h"
#include "support/list.h"

// A zeroed one is ready to be started.
typedef struct {
  LIST(uint8_t) bytes;
  size_t consumed; // never beyond bytes.count
  bool seeded;
  Rng rng;
  LIST(ChoiceSpan) spans;
  uint32_t depth;
  Prompter *prompter; // borrowed, or null; its guide takes over where the given bytes end
} Choices;

void choices_start_seeded(Choices *choices, uint64_t seed);
// Copies the bytes, which may be the stream's own from an earlier use.
void choices_start_given(Choices *choices, const uint8_t *bytes, size_t count);
void choices_free(Choices *choices);

// A number in [0, bound), from one byte. Requires a bound from 1 to 256.
unsigned choices_below(Choices *choices, unsigned bound);
int choices_between(Choices *choices, int low, int high);
bool choices_chance(Choices *choices, unsigned percent);
// What choices_chance() makes of this byte.
bool choices_byte_takes(uint8_t byte, unsigned percent);
// Whether a list goes on. It never does without `room`; with it, a seeded stream always does.
// The end of a list is thus in the bytes, and deleting a span leaves the others in step.
bool choices_more(Choices *choices, bool room);

// Consumes a byte and records this one in its place.
void choices_put(Choices *choices, uint8_t byte);

size_t choices_open_span(Choices *choices);
void choices_close_span(Choices *choices, size_t span);

#endif
