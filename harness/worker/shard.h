// One part of a campaign's cases. The parts have no case in common, and together have them all.
#ifndef HARNESS_WORKER_SHARD_H
#define HARNESS_WORKER_SHARD_H

#include <stdint.h>

#define MOST_SHARDS 1000000

// A zeroed one is the whole campaign.
typedef struct {
  uint64_t index, count; // the index is from 0
} Shard;

// The number of the shard's n-th case. Profiles go round by case number, so the shards' places move
// on with each round: else a shard might get one profile only.
static inline uint64_t shard_case(Shard shard, uint64_t nth) {
  return shard.count ? nth * shard.count + (shard.index + nth) % shard.count : nth;
}

// How many of the campaign's first cases are the shard's.
static inline uint64_t shard_share(Shard shard, uint64_t cases) {
  uint64_t rounds = shard.count ? cases / shard.count : cases;
  return rounds + (shard_case(shard, rounds) < cases);
}

#endif
