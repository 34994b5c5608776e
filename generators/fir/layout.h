// FIR's entities as layouts. The cells of one are its scalars, in the order of memory.
#ifndef GENERATORS_FIR_LAYOUT_H
#define GENERATORS_FIR_LAYOUT_H

#include "generators/core/core.h"

enum { MAX_FIELDS = 3 };

typedef enum { ENTITY_SCALAR, ENTITY_ARRAY, ENTITY_RECORD } EntityKind;

// Dies with the program.
typedef struct Entity Entity;
struct Entity {
  GenType layout; // its FIR type, its shape if it is an array, and its number of cells
  EntityKind kind;
  const GenType *stored;           // the FIR type, interned
  const GenType *value;            // what the core sees of a scalar: i1 for a logical
  const Entity *parts[MAX_FIELDS]; // a record's fields, or an array's element
  unsigned field_count;
  unsigned bytes;   // its size if it is numbers without padding; otherwise 0
  bool has_floats;  // whose bits may be an open NaN payload
  bool is_by_value; // its cells are reached by loading and storing all of it
};

static inline const Entity *entity_of(const GenType *layout) {
  return (const Entity *)layout;
}

// An address is stored as a !fir.ptr, since FIR has no reference to a reference.
const Entity *entity_scalar(Gen *gen, const GenType *value);
const Entity *entity_logical(Gen *gen, unsigned kind);
Entity *entity_array(Gen *gen, const Entity *element, GenShape shape);
Entity *entity_record(Gen *gen, const Entity *const *fields, unsigned count);
// The field or element that holds the cell. Turns `*cell` into the cell's number within that part.
const Entity *entity_part(const Entity *whole, unsigned *cell, unsigned *position);

// The type spelled as the prefix, the inner type (which may be null) and the suffix.
const GenType *fir_spell_type(Gen *gen, const char *prefix, const GenType *inner,
                              const char *suffix);
const GenType *fir_reference_type(Gen *gen, const Entity *entity);

#endif
