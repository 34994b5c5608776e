// What the import of FIR's address ops leaves in their instructions.
#ifndef ORACLE_DIALECTS_FIR_ADDRESS_H
#define ORACLE_DIALECTS_FIR_ADDRESS_H

#include "oracle/dialects/fir/box.h"
#include "oracle/interp/attributes.h"

enum { EMBOX, REBOX, ARRAY_COOR };

// The operands of embox, rebox and array_coor. Those that the op lacks are null.
typedef struct {
  FirEntity from, to;
  Box template; // what the result's type states
  bool from_box, is_polymorphic;
  const Global *type_info;
  FirKind shape_kind;
  const Register *shape, *slice, *indices, *length, *source_box;
  unsigned rank, index_count;
} Addressing;

enum { MAX_COORDINATES = 2 * FIR_MAX_RANK };

typedef struct {
  FirEntity entity;
  bool from_box;
  IntegerList stated; // INT32_MIN where an operand gives the coordinate; empty when all do
  uint32_t count;
} Coordinates;

#endif
