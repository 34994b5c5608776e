// Whether the target's values and memory refine the source's.
#ifndef ORACLE_INTERP_REFINE_H
#define ORACLE_INTERP_REFINE_H

#include "oracle/interp/machine.h"

// Addresses are not observed, so two runs' objects are paired up as pointers to them are met.
typedef struct {
  const Machine *source;
  Machine *target;
  Map partners;    // source object to target object
  Map claimed;     // the reverse
  bool unsure;     // somewhere the source was defined and the target could not be pinned down
  bool lost_undef; // somewhere undefined bits became poison
} Refinement;

void refine_begin(Refinement *refinement, const Machine *source, Machine *target);
void refine_free(Refinement *refinement);
// The target's counterpart of a source object; 0 when it has none yet.
uint32_t refine_partner(Refinement *refinement, uint32_t source_object);
// `type` is the source's; the target's value has the same cells.
bool refine_value(Refinement *refinement, const Type *type, const Cell *source, const Cell *target);
// On failure, `offset` is that of the first byte that differs. `element` may be null.
bool refine_bytes(Refinement *refinement, const Type *element, const Bytes *source,
                  const Bytes *target, uint64_t *offset);

#endif
