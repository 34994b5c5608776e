// The `memref` profile with one more feature in its newest version, as a developer would add it.
// Linked before the library, it takes the place of the real one in slotsmith-grown.
#include "generators/memref/transfers.h"

static bool emit_greeting(Gen *gen, unsigned budget) {
  (void)budget;
  if (gen->frame.is_isolated)
    return false;
  gen_call_external(gen, "greet", gen_fresh(gen, gen->builder.i32), NULL);
  return true;
}
static const Feature feature_greetings = {"greetings", "calls of a function", 99, 16,
                                          emit_greeting};
static const Feature *const added_features[] = {&feature_greetings, NULL};

#define transfer_features transfer_features, added_features
#include "generators/memref/profile.c" // NOLINT(bugprone-suspicious-include)
