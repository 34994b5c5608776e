// What the files of the vector dialect share: positions of lanes, and the mask around an op.
#ifndef ORACLE_DIALECTS_VECTOR_LANE_H
#define ORACLE_DIALECTS_VECTOR_LANE_H

#include "oracle/interp/view.h"
#include "oracle/program/dialect.h"

static inline uint64_t lane_at(const Type *type, const int64_t *position) {
  uint64_t lane = 0;
  for (unsigned i = 0; i < type->rank; i++)
    lane = lane * (uint64_t)type->shape[i] + (uint64_t)position[i];
  return lane;
}

// The lane under a position, once the dimensions with a bit in `dropped` are gone.
static inline uint64_t kept_lane(const Type *type, const int64_t *position, unsigned dropped) {
  uint64_t lane = 0;
  for (unsigned i = 0; i < type->rank; i++)
    lane = dropped >> i & 1 ? lane : lane * (uint64_t)type->shape[i] + (uint64_t)position[i];
  return lane;
}

// Loops over a vector type's positions in row-major order, counting them in `lane`.
#define EACH_POSITION(type, position, lane)                                                        \
  int64_t position[MAX_RANK] = {0};                                                                \
  for (uint32_t lane = 0; (lane) < (type)->cells;                                                  \
       (lane)++, view_next_index((type)->rank, (type)->shape, position))

// These have twins among LLVM's intrinsics.
Semantics run_vscale, run_step, run_interleave, run_deinterleave, run_extract_part;
Semantics run_insert_part; // variant: the number of the operand that is the part
OpImport import_part_position;

// The lanes of the vector.mask around the op; null when there is none.
const Cell *vector_outer_mask(const Machine *machine, const Instr *instr);

// A null mask has every lane set.
static inline bool lane_is_set(Machine *machine, const Cell *mask, uint64_t lane) {
  return !mask || machine_defined(machine, &mask[lane], "a mask that is");
}

#endif
