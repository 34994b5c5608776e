// slotsmith-libfuzzer: the functions that libFuzzer calls.
#include "harness/fuzz_targets/mutator.h"
#include "harness/fuzz_targets/target.h"
#include "support/text.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *input, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *input, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t capacity, unsigned seed);

__attribute__((used, section("__libfuzzer_extra_counters"),
               aligned(64))) static uint8_t counters[COUNTERS];
static Target *target;
static EngineMutator owner;

int LLVMFuzzerInitialize(int *argc, char ***argv) {
  bool merges = false;
  for (int i = 1; i < *argc; i++)
    merges |= string_starts_with((*argv)[i], "-merge_inner=");
  target = target_create(merges);
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size) {
  const Signals *signals = target_run(target, input, size);
  for (uint32_t i = 0; i < signals->count; i++)
    counters[signals->counters[i]] = 1;
  counters[0] = 1; // libFuzzer gives up when its first input shows nothing
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *input, size_t size, size_t capacity, unsigned seed) {
  return engine_mutator_change(&owner, input, size, NULL, 0, input, capacity, seed);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *input, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t capacity, unsigned seed) {
  return engine_mutator_change(&owner, input, size, other, other_size, out, capacity, seed);
}
