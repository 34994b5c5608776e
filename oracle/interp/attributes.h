// Reading the attributes that several dialects share.
#ifndef ORACLE_INTERP_ATTRIBUTES_H
#define ORACLE_INTERP_ATTRIBUTES_H

#include "oracle/interp/import.h"

typedef struct {
  const int64_t *items;
  uint32_t count;
} IntegerList;

bool attribute_present(MlirOperation op, const char *name);
// Present, and not `false`.
bool attribute_is_set(MlirOperation op, const char *name);
int64_t attribute_integer(MlirOperation op, const char *name, int64_t fallback);
// From a dense array, dense elements, or an array of integers or booleans. Empty when null.
IntegerList attribute_integers(Arena *arena, MlirAttribute attribute);
// An attribute's type value; null when absent.
const Type *attribute_type(Importer *importer, MlirOperation op, const char *name);
// Refuses the instruction and returns null when the map is too large.
const AffineMap *attribute_map(Importer *importer, MlirOperation op, Instr *instr,
                               const char *name);

// Sets `immediate` to the op's alignment, or 0.
OpImport import_alignment;

// A list of these ends with a zeroed one.
typedef struct {
  const char *word;
  uint32_t value;
} Keyword;
// The union of the keywords in an enum attribute's printed form: `#arith.overflow<nsw, nuw>`.
// The C API has no other way in, so the answer is cached.
uint32_t attribute_keywords(Importer *importer, MlirAttribute attribute, const Keyword *keywords);

// Element `index` of a scalar, dense or string attribute, as a value of the scalar type.
// False when the attribute holds no such thing.
bool attribute_cell(MlirAttribute attribute, uint64_t index, const Type *scalar, Cell *cell);
// Fills every cell of a value; `first` counts scalars from the attribute's start.
bool attribute_value(MlirAttribute attribute, uint64_t first, const Type *type, Cell *cells);

#endif
