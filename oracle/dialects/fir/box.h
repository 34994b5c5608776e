// Flang's descriptors: between a box's cells or bytes and a form to compute with.
#ifndef ORACLE_DIALECTS_FIR_BOX_H
#define ORACLE_DIALECTS_FIR_BOX_H

#include "oracle/dialects/fir/type.h"
#include "oracle/interp/import.h"
#include "oracle/interp/memory.h"

// From ISO_Fortran_binding.h. An absent box has version 0.
enum { BOX_CURRENT_VERSION = 20240719, BOX_POINTER = 1, BOX_ALLOCATABLE = 2, BOX_HAS_ADDENDUM = 1 };

typedef struct {
  int64_t lower, extent, stride; // the stride is in bytes
} BoxDimension;

typedef struct {
  Cell base;
  Cell type_info; // points at the global of a fir.type_info, or is null
  int64_t element_size;
  unsigned rank;
  uint8_t type_code, attribute;
  bool is_absent, has_addendum;
  BoxDimension dimensions[FIR_MAX_RANK];
  Taint taint; // of the numbers above, which mean something only when it is TAINT_NONE
} Box;

// What a descriptor's type code stands for.
typedef enum {
  CATEGORY_OTHER,
  CATEGORY_INTEGER,
  CATEGORY_UNSIGNED,
  CATEGORY_REAL,
  CATEGORY_COMPLEX,
  CATEGORY_CHARACTER,
  CATEGORY_LOGICAL,
  CATEGORY_DERIVED,
} BoxCategory;
typedef struct {
  BoxCategory category;
  unsigned bytes; // of one number or code
  RealFormat format;
} BoxElement;
BoxElement box_element(const Box *box);
uint8_t box_type_code(BoxElement element);

// A cell of a 64-bit number; its taint joins `*taint`.
static inline int64_t fir_word(const Cell *cell, Taint *taint) {
  *taint = taint_join(*taint, cell->taint);
  return (int64_t)cell->bits;
}
// The same for an integer register of any width.
int64_t fir_number(const Machine *machine, const Register *value, Taint *taint);
// Unspecified when the value does not fit: flang saturates it, but FIR does not promise that.
Cell fir_real_to_integer(const Cell *cell, RealFormat format, unsigned width, bool is_signed);
// The pointer moved by an offset that has this taint.
Cell fir_offset(Cell pointer, uint64_t bytes, Taint taint);

// What the type states of a box of this entity: no base, and no dimensions yet.
Box box_of_entity(const FirEntity *entity);
Box box_decode(const Type *type, const Cell *cells);
void box_encode(const Type *type, const Box *box, Cell *cells);
// In memory a descriptor is only as long as its rank needs. An undefined one stops the run.
Box box_load(Machine *machine, const Cell *pointer);
void box_store(Machine *machine, const Cell *pointer, const Box *box);
// Decodes a box that is about to be used, so an undefined or absent one stops the run.
Box box_require(Machine *machine, const Register *value);
void box_require_defined(Machine *machine, const Box *box);

static inline bool box_is_null(const Box *box) {
  return box->base.taint == TAINT_NONE && box->base.bits == 0;
}
// Saturates.
int64_t box_element_count(const Box *box);
void box_set_contiguous(Box *box);
// Appends the dimension that a triplet takes from one with this stride.
void box_add_section(Box *box, int64_t stride, int64_t first, int64_t last, int64_t step);
// Over the first `rank` dimensions.
bool box_is_contiguous(const Box *box, unsigned rank);
// The element of this number in array element order. Requires that there is one.
Cell box_element_at(const Box *box, int64_t number);

#endif
