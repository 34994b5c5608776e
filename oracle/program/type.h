// MLIR types as the interpreter needs them: cells in a register, bytes in memory.
#ifndef ORACLE_PROGRAM_TYPE_H
#define ORACLE_PROGRAM_TYPE_H

#include "oracle/program/affine_map.h"
#include "oracle/program/data_layout.h"
#include "oracle/program/real.h"
#include "support/map.h"

#include <mlir-c/IR.h>

enum {
  MAX_RANK = 8,
  VSCALE = 2,                // a scalable dimension is so many times as long as its type says
  MAX_VALUE_CELLS = 1 << 20, // a larger type can sit in memory, but not in a register
};
#define MAX_TYPE_SIZE (1ULL << 48)
// A size, stride or offset that only the run knows.
#define DYNAMIC INT64_MIN

typedef enum {
  TYPE_UNSUPPORTED,
  TYPE_INTEGER,
  TYPE_REAL,
  TYPE_POINTER,
  TYPE_VECTOR, // lanes in row-major order
  TYPE_ARRAY,
  TYPE_STRUCT,
  TYPE_MEMREF, // a descriptor: see descriptor.h
} TypeKind;

typedef struct Type Type;
typedef struct Dialect Dialect;
typedef struct {
  const Type *type;
  uint64_t offset; // in bytes
  uint32_t cell;
} Field;

// A memref layout that is not strided: the map's results index a row-major array.
typedef struct {
  const AffineMap *map;
  int64_t strides[2 * MAX_RANK];
  int64_t span; // in elements
  bool overlaps;
} MappedLayout;

struct Type {
  TypeKind kind;
  unsigned width;    // bits of a scalar, or of a vector's lane
  RealFormat format; // of a float, or of a vector's lane
  uint32_t cells;    // more than MAX_VALUE_CELLS stands for any larger count
  uint64_t size;     // bytes that a store writes
  uint64_t stride;   // bytes from one array element to the next
  uint64_t align;
  const Type *element; // of a vector, array or memref; of a pointer, its pointee if known
  uint64_t count;      // lanes, elements or fields
  const Field *fields;
  bool is_logical;    // Fortran's, which is stored as an integer
  bool is_descriptor; // a struct whose fields must agree with each other, such as a Fortran box
  bool
      is_unaliased; // of a pointer or descriptor: no other that is stored in memory has its pointee
  bool unranked;
  uint8_t scalable; // a bit for each such dimension of a vector, whose `shape` is already scaled
  uint8_t since;    // the ORACLE_VERSION that added the type or one of its parts; 0 for the first
  unsigned rank;
  int64_t shape[MAX_RANK];
  int64_t offset, strides[MAX_RANK]; // a strided memref's, in elements
  const AffineMap *layout_map;       // a memref's, unless it is the identity
  const MappedLayout *mapped;        // a memref's, when it is not strided
  const Dialect *dialect;            // that described it; null for a builtin type
  MlirType source;                   // null for a type that the oracle made up
};

// An i64 that belongs to no table.
extern const Type type_word;

static inline bool type_is_scalar(const Type *type) {
  return type->kind >= TYPE_INTEGER && type->kind <= TYPE_POINTER;
}

// The types of one context under one data layout. The rest may start zeroed.
typedef struct {
  const Dialect *dialects;
  DataLayout layout;
  Arena arena; // owns every type and map
  Map types, maps;
  unsigned depth; // of type_import
  uint8_t since;  // the highest of the types imported since this was cleared
  struct PendingPointee *pending_pointees;
} TypeTable;

const Type *type_import(TypeTable *table, MlirType source);
// Null when the map has too many inputs.
const AffineMap *type_table_map(TypeTable *table, MlirAffineMap source);
const AffineMap *type_table_set(TypeTable *table, MlirIntegerSet source);
void type_table_free(TypeTable *table);

// These describe a type; its parts must outlive it. An unsupported part makes it unsupported.
Type type_scalar(TypeKind kind, unsigned width, uint64_t align);
Type type_array(const Type *element, uint64_t count);
Type type_struct(Arena *arena, const Type *const *members, size_t count, bool packed);

// Of one innermost row of a vector: its lanes, its bytes, and the bytes from it to the next.
uint64_t type_row_lanes(const Type *vector);
uint64_t type_row_size(const Type *vector);
uint64_t type_row_stride(const Type *vector);
// The scalar type of the value's cell number `cell`.
const Type *type_of_cell(const Type *type, uint32_t cell);
// Makes every bit of the value unknown.
void type_fill(const Type *type, Taint taint, Cell *cells);
void type_fill_zero(const Type *type, Cell *cells);

#endif
