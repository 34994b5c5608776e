// Hashing and pseudo-random numbers. Both are fixed: seeds and stored signatures depend on them.
#ifndef SUPPORT_HASH_H
#define SUPPORT_HASH_H

#include <stddef.h>
#include <stdint.h>

#define GOLDEN_RATIO_64 0x9e3779b97f4a7c15ULL

// SplitMix64's finalizer.
static inline uint64_t hash_scramble(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ULL;
  x = (x ^ (x >> 27)) * 0x94d049bb133111ebULL;
  return x ^ (x >> 31);
}

static inline uint64_t hash_combine(uint64_t hash, uint64_t value) {
  return hash_scramble(hash * GOLDEN_RATIO_64 + value + 1);
}

// FNV-1a.
static inline uint64_t hash_bytes(const void *data, size_t size) {
  uint64_t hash = 0xcbf29ce484222325ULL;
  for (size_t i = 0; i < size; i++)
    hash = (hash ^ ((const uint8_t *)data)[i]) * 0x100000001b3ULL;
  return hash_scramble(hash);
}

typedef struct {
  uint64_t state; // any value is a good seed
} Rng;

static inline uint64_t rng_next(Rng *rng) {
  rng->state += GOLDEN_RATIO_64;
  return hash_scramble(rng->state);
}

// A number in [0, bound); 0 when the bound is 0.
static inline uint64_t rng_below(Rng *rng, uint64_t bound) {
  return (uint64_t)(((unsigned __int128)rng_next(rng) * bound) >> 64);
}

#endif
