// slotsmith-afl-mutator.so: the functions that afl-fuzz calls in a custom mutator.
#include "harness/fuzz_targets/mutator.h"
#include "support/fatal.h"
#include "support/hash.h"

#include <stdlib.h>

enum { CROSS_ONE_IN = 4 };

typedef struct {
  EngineMutator owner;
  Rng rng;
  uint8_t out[ENGINE_INPUT_LIMIT];
} State;

void *afl_custom_init(void *afl, unsigned seed);
size_t afl_custom_fuzz(void *state, uint8_t *input, size_t size, uint8_t **out, uint8_t *other,
                       size_t other_size, size_t capacity);
void afl_custom_deinit(void *state);

void *afl_custom_init(void *afl, unsigned seed) {
  (void)afl;
  State *state = xcalloc(1, sizeof *state);
  state->rng.state = seed;
  return state;
}

size_t afl_custom_fuzz(void *state, uint8_t *input, size_t size, uint8_t **out, uint8_t *other,
                       size_t other_size, size_t capacity) {
  State *own = state;
  *out = own->out;
  capacity = capacity < ENGINE_INPUT_LIMIT ? capacity : ENGINE_INPUT_LIMIT;
  bool crosses = other && !rng_below(&own->rng, CROSS_ONE_IN);
  return engine_mutator_change(&own->owner, input, size, crosses ? other : NULL,
                               crosses ? other_size : 0, *out, capacity, rng_next(&own->rng));
}

void afl_custom_deinit(void *state) {
  free(state);
}
