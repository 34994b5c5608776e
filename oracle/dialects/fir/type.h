// FIR's types in the interpreter's terms, and how coordinates step through them.
//
// An array is a nest of TYPE_ARRAYs, last dimension outermost; the outermost has the `rank`. A
// character is an array of its codes. Shapes, shifts and slices are runs of 64-bit cells.
#ifndef ORACLE_DIALECTS_FIR_TYPE_H
#define ORACLE_DIALECTS_FIR_TYPE_H

#include "oracle/program/type.h"
#include "support/shim_fir.h"

enum { FIR_MAX_RANK = 15, FIR_MAX_PATH = 12 };

// The cells of a box: those of flang's descriptor. A box of a derived or polymorphic type ends
// with the addendum's two. A box whose type states no rank has room for the highest.
enum { BOX_BASE, BOX_ELEMENT_SIZE, BOX_VERSION, BOX_RANK, BOX_TYPE, BOX_ATTRIBUTE, BOX_EXTRA };
enum { BOX_DIMENSIONS = BOX_EXTRA + 1, BOX_DIMENSION_CELLS = 3, BOX_ADDENDUM_CELLS = 2 };
enum { BOXCHAR_BASE, BOXCHAR_LENGTH };

// The cells of a slice; a triple for each dimension follows.
enum {
  SLICE_DROPPED, // a bit for each dimension that has a subscript in place of a triple
  SLICE_HAS_SUBSTRING,
  SLICE_SUBSTRING_OFFSET,
  SLICE_SUBSTRING_LENGTH,
  SLICE_PATH_LENGTH,
  SLICE_PATH,
  SLICE_TRIPLES = SLICE_PATH + FIR_MAX_PATH,
};

// For type_import. False when the type is neither FIR's nor a tuple.
bool fir_type_describe(TypeTable *table, MlirType source, Type *type);
// Gives the pointers described so far their pointees. Requires that no type is half imported.
void fir_type_link(TypeTable *table);

// FIR_NONE for a type that the oracle made up.
FirKind fir_kind(const Type *type);
bool fir_is_box(const Type *type);
// The number of the record's field; the count of its fields when it has no such field.
uint64_t fir_field_number(MlirType record, MlirStringRef name);

// What a reference or a box leads to: a scalar, or an array of them.
typedef struct {
  MlirType scalar;
  const Type *unit;     // the scalar, or one code of it when its length is open
  bool has_open_length; // a character whose type states no length
  bool has_open_rank;
  FirKind holder; // FIR_HEAP or FIR_PTR in the box of an allocatable or a pointer
  unsigned rank;
  const int64_t *extents; // DYNAMIC where the type states none
} FirEntity;
// `source` is a scalar or an array, or one reference to or box of such. Without a table the
// entity has no `unit`.
FirEntity fir_entity(TypeTable *table, MlirType source);
// The same, with no reference or box taken off.
FirEntity fir_stored_entity(TypeTable *table, MlirType source);

// A part of an aggregate.
typedef struct {
  const Type *type; // null when the coordinates do not fit the aggregate
  uint64_t offset, cell;
  bool is_inside; // every subscript is within its extent
} FirPart;
// Coordinates count from zero, and an array takes one for each dimension.
FirPart fir_part(const Type *whole, const int64_t *coordinates, size_t count);

#endif
