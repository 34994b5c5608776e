// Everything that uses a slot, directly or through transparent views. Changes no IR.
#ifndef PASSES_CHAIN_H
#define PASSES_CHAIN_H

#include "passes/views.h"
#include "support/list.h"

typedef struct {
  MlirOperation op;
  const MemoryOp *row;
} Link;

// Reusable: a zeroed one is ready.
typedef struct {
  MlirOperation slot;
  Family family;
  MlirType type;    // that the slot holds
  LIST(Link) links; // views, accesses and markers; each comes after the view that it uses
} Chain;

typedef LIST(MlirOperation) Slots;
// Appends the slots inside the op, in order.
void chain_list_slots(MlirOperation op, Slots *slots);
// False when the slot escapes, or has an access that is volatile, atomic or of a type that does not
// convert exactly. On true the links are all of its uses.
bool chain_follow(Chain *chain, MlirOperation slot);
// The first link in that role, or null.
const Link *chain_find(const Chain *chain, Role role);
// The first load or store that is affine, or that is not; or null.
const Link *chain_find_access(const Chain *chain, bool affine);
void chain_free(Chain *chain);

#endif
