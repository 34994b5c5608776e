// The ops that promote-views knows: slots, transparent views, accesses and markers, a row each.
#ifndef PASSES_VIEWS_H
#define PASSES_VIEWS_H

#include <mlir-c/IR.h>

typedef enum { FAMILY_MEMREF, FAMILY_LLVM, FAMILY_FIR } Family;

typedef enum {
  ROLE_SLOT,
  ROLE_VIEW, // returns another pointer to the same bytes
  ROLE_LOAD,
  ROLE_STORE,  // its value is operand 0
  ROLE_MARKER, // speaks of the slot, but neither reads its value nor lets it escape
} Role;

typedef struct {
  const char *name;
  Family family;
  Role role;
  unsigned address;                // the operand that takes the pointer
  bool (*holds)(MlirOperation op); // whether this op plays the role; null when every one does
} MemoryOp;

// Null when the op has no row, or is not what its row describes: volatile, say, or at an offset.
const MemoryOp *views_classify(MlirOperation op);
// What a slot holds; for a memref, its element.
MlirType views_slot_type(MlirOperation slot, Family family);
// The type that a load or a store moves.
MlirType views_access_type(MlirOperation access, Role role);

#endif
