// HLFIR's variables and values, each seen as a box. An expression is a box of a buffer of its own,
// which is filled where the expression is defined.
#ifndef ORACLE_DIALECTS_HLFIR_ENTITY_H
#define ORACLE_DIALECTS_HLFIR_ENTITY_H

#include "oracle/dialects/fir/runtime.h"
#include "oracle/interp/attributes.h"

typedef enum {
  ENTITY_VALUE, // a number in a register; also whatever is no Fortran entity
  ENTITY_REFERENCE,
  ENTITY_BOXCHAR,
  ENTITY_BOX,
  ENTITY_STORED_BOX, // a reference to the box of an allocatable or a pointer
} EntityForm;

// What the type of an operand or a result says.
typedef struct {
  const Register *value;
  EntityForm form;
  FirEntity stated;
  uint8_t type_code, attribute;
  bool has_addendum, is_polymorphic;
} Entity;

enum { MAX_OPERAND_GROUPS = 6 };

// The `data` of each op.
typedef struct {
  const Entity *operands, *results;
  // The first operand of each group that the op declares; null when the group is empty.
  const Entity *groups[MAX_OPERAND_GROUPS];
  const void *details; // the op's own
} Entities;

// Returns null when it refuses the op.
Entities *entities_import(Importer *importer, MlirOperation op, Instr *instr);
OpImport import_entities;

#define HLFIR(name, run, import, variant, traits)                                                  \
  {"hlfir." name, run, import, variant, (traits) | SINCE(2)}

static inline const Entities *entities_of(const Instr *instr) {
  return instr->data;
}

// The element and the dimensions that the type states, with no base.
Box entity_model(const Machine *machine, const Entity *entity);
// A value gets a slot on the stack, for the caller to pop. The box may be absent or undefined.
Box entity_peek(Machine *machine, const Entity *entity);
// The same, but an absent or undefined box stops the run.
Box entity_box(Machine *machine, const Entity *entity);
// Sets a result. One that is a value is loaded from the box.
void entity_set(Machine *machine, const Entity *entity, Box box);
// Takes what a shape, a shift or both give. Null changes nothing.
void entity_apply_shape(const Machine *machine, const Entity *shape, Box *box);
// Takes a character's length, if the type leaves it open and `length` is not null.
void entity_apply_length(const Machine *machine, const Entity *of, const Entity *length, Box *box);

// A contiguous copy on the heap, with lower bounds of 1. A value is converted to `like`'s element.
Box entity_copy(Machine *machine, const Entity *entity, const Entity *like);
// Frees what entity_copy or box_allocate made, unless that is done or the buffer is another's.
void entity_release(Machine *machine, const Cell *base);
// Fortran's assignment to a variable of `like`'s type.
void entity_assign(Machine *machine, Box *to, const Entity *like, const Entity *from,
                   Assignment kind);

// The elements of an array that a WHERE lets through.
typedef struct {
  const uint8_t *states; // null when all are
  int64_t count;
  uint8_t wanted;
} Selection;
// Of the WHERE whose operand this op helps to compute; null when there is none.
const Selection *selection_around(const Machine *machine, const Instr *instr);
bool selection_has(const Selection *selection, const Box *array, int64_t element);
// Runs the body of an elemental op for one element of its shape, and returns what that yields.
const Entity *elemental_run_body(Machine *machine, const Instr *instr, const Box *shape,
                                 int64_t element);

#endif
