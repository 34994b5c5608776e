// Semantics that several dialects share: scalar ops applied to each lane, constants, reductions.
#ifndef ORACLE_INTERP_ELEMENTWISE_H
#define ORACLE_INTERP_ELEMENTWISE_H

#include "oracle/interp/attributes.h"
#include "oracle/interp/floating.h"
#include "oracle/interp/integer.h"

enum { UNSIGNED, SIGNED };

Semantics run_nothing;
Semantics run_identity;        // result i is operand i
Semantics run_constant;        // data: the cells
Semantics run_unknown;         // variant: the Taint of every bit
Semantics run_integer_binary;  // variant: an IntegerOp
Semantics run_integer_compare; // variant: an IntegerPredicate
Semantics run_integer_resize;  // variant: UNSIGNED or SIGNED
Semantics run_zero;
Semantics run_shuffle;
Semantics run_select;
Semantics run_bitcast;
Semantics run_float;         // variant: a FloatOp
Semantics run_float_compare; // variant: the predicate
Semantics run_float_resize;
Semantics run_float_to_integer;   // variant: UNSIGNED or SIGNED
Semantics run_integer_to_float;   // variant: UNSIGNED or SIGNED
Semantics run_integer_magnitude;  // flags: INT_NSW makes the lowest value poison
Semantics run_integer_count_bits; // variant: a BitCount; flags: INT_NSW makes zero poison
Semantics run_float_integer_power;
typedef enum { COUNT_LEADING_ZEROS, COUNT_TRAILING_ZEROS, COUNT_ONES } BitCount;

OpImport import_constant;
OpImport import_shuffle;
OpImport import_exact;
OpImport import_predicate;
// Reads fast-math flags, and refuses formats that the oracle cannot compute with.
OpImport import_float;
OpImport import_float_predicate;

// How a reduction or an atomic update combines two values.
typedef struct {
  enum { COMBINE_INTEGER, COMBINE_FLOAT, COMBINE_ASSIGN } domain;
  int op; // an IntegerOp or a FloatOp
} Combiner;
// From arith's AtomicRMWKind. False when the oracle lacks the kind, or cannot apply it to the type.
bool combiner_from_rmw_kind(int64_t kind, const Type *type, Combiner *combiner);
Cell combiner_apply(Machine *machine, Combiner combiner, uint32_t flags, const Type *type,
                    const Cell *a, const Cell *b);
Cell combiner_identity(Combiner combiner, const Type *type);

#endif
