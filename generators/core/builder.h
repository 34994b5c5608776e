// Builds ops through the C API, with types, names and attributes cached. Makes no choices.
#ifndef GENERATORS_CORE_BUILDER_H
#define GENERATORS_CORE_BUILDER_H

#include "support/arena.h"
#include "support/ir.h"
#include "support/map.h"

enum { MAX_RANK = 3, MAX_ELEMENTS = 64, MAX_LIST = 8, MAX_OPERANDS = 48, MAX_ATTRIBUTES = 8 };

typedef enum {
  KIND_INTEGER,
  KIND_INDEX,
  KIND_FLOAT,
  KIND_VECTOR,
  KIND_BUFFER,
  KIND_OTHER, // a memory model's own; the core only passes such values around
} GenKind;

typedef struct {
  unsigned rank;
  int64_t extents[MAX_RANK]; // at most MAX_ELEMENTS in all
  bool dynamic;              // the first extent is only a lower bound
} GenShape;

// Interned: equal types are the same pointer.
typedef struct GenType GenType;
struct GenType {
  MlirType mlir;
  GenKind kind;
  unsigned width;         // of a scalar, in bits
  const GenType *element; // of a vector or buffer
  GenShape shape;         // likewise
  unsigned count;         // elements in the shape
  bool is_mapped;         // a buffer with a layout map or a memory space
};

typedef struct {
  MlirValue mlir;
  const GenType *type; // null for no value
} GenValue;

typedef struct {
  unsigned count;
  const GenType *items[MAX_LIST];
} GenTypes;

typedef struct {
  unsigned count;
  GenValue items[MAX_LIST];
} GenValues;

typedef struct {
  MlirContext context;
  MlirLocation location;
  Arena arena; // the types
  Map types, attributes, identifiers;
  Map blanks; // an op's name -> an op of that name with nothing in it, owned
  const GenType *i1, *i32, *i64, *index;
  MlirBlock block; // where ops go
  bool prepend;    // to its start instead of its end
  size_t op_count;
  MlirOperation latest;
} Builder;

void build_init(Builder *builder, MlirContext context);
// Requires that the context is still there.
void build_free(Builder *builder);

typedef enum { FORMAT_F32, FORMAT_F64, FORMAT_F16, FORMAT_BF16, FORMAT_COUNT } FloatFormat;
const GenType *build_integer_type(Builder *builder, unsigned width);
const GenType *build_float_type(Builder *builder, FloatFormat format);
const GenType *build_vector_type(Builder *builder, const GenType *element, unsigned lanes);
const GenType *build_buffer_type(Builder *builder, const GenType *element, GenShape shape);
// The same buffer with a layout and a memory space, either of which may be null.
const GenType *build_mapped_type(Builder *builder, const GenType *buffer, MlirAttribute layout,
                                 MlirAttribute space);
const GenType *build_other_type(Builder *builder, MlirType type);
// A buffer of a type that the caller made, and that has this shape when the program runs.
const GenType *build_custom_buffer_type(Builder *builder, MlirType type, const GenType *element,
                                        GenShape shape);
MlirType build_function_type(Builder *builder, const GenTypes *parameters, const GenTypes *results);
void build_push_type(GenTypes *types, const GenType *type);
void build_push_value(GenValues *values, GenValue value);
GenTypes build_types_of(const GenValues *values);

static inline const GenType *build_lane_type(const GenType *type) {
  return type->kind == KIND_VECTOR ? type->element : type;
}

// A scalar of that value. A vector's lanes, or a buffer's initial elements, count up from it.
MlirAttribute build_number_attr(Builder *builder, const GenType *type, int64_t number);
MlirAttribute build_string_attr(Builder *builder, const char *string);
MlirAttribute build_i32_array_attr(Builder *builder, unsigned count, const int32_t *numbers);
// Parses once a context. Requires a string literal.
MlirAttribute build_parsed_attr(Builder *builder, const char *literal);

// An op in the making.
typedef struct {
  const char *name;
  unsigned operand_count, attribute_count, successor_count, region_count;
  GenTypes results;
  MlirValue operands[MAX_OPERANDS];
  MlirNamedAttribute attributes[MAX_ATTRIBUTES];
  MlirBlock successors[MAX_LIST];
} Draft;

// The name must be a string literal: it is cached by address.
void draft_begin(Draft *draft, const char *name);
void draft_operand(Draft *draft, GenValue value);
void draft_operands(Draft *draft, const GenValues *values);
void draft_successor(Draft *draft, MlirBlock block, const GenValues *arguments);
// The name must be a string literal: it is cached by address.
void draft_attr(Builder *builder, Draft *draft, const char *name, MlirAttribute value);
void draft_numbers(Builder *builder, Draft *draft, const char *name, unsigned count,
                   const int64_t *numbers);
void draft_segments(Builder *builder, Draft *draft, unsigned count, const int32_t *sizes);
// Inserts the op, with its regions empty.
MlirOperation draft_finish(Builder *builder, const Draft *draft);
// The same for an op with one result.
GenValue draft_finish_value(Builder *builder, Draft *draft, const GenType *result);

GenValue build_unary(Builder *builder, const char *name, GenValue operand, const GenType *result);
GenValue build_binary(Builder *builder, const char *name, GenValue left, GenValue right);
// An op without results or attributes.
void build_plain(Builder *builder, const char *name, const GenValues *operands);
GenValues build_results(MlirOperation op, const GenTypes *types);
// A block that no region owns yet.
MlirBlock build_block(Builder *builder, const GenTypes *types, GenValues *arguments);

#endif
