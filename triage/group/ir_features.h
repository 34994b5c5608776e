// The kinds of thing that a program contains, as coarsely as causes of bugs tend to differ.
#ifndef TRIAGE_GROUP_IR_FEATURES_H
#define TRIAGE_GROUP_IR_FEATURES_H

#include <mlir-c/IR.h>
#include <stdbool.h>

// clang-format off
#define IR_FEATURES(X) \
  X(DEBUG_INFO, "debug info") \
  X(LIFETIME, "a lifetime or invariant marker") \
  X(VOLATILE, "a volatile access") \
  X(ATOMIC, "an atomic access") \
  X(STORED_ADDRESS, "a slot's address stored as a value") \
  X(POISON, "poison or undef") \
  X(MIXED_WIDTHS, "accesses of two widths at one index") \
  X(VECTOR_ACCESS, "a vector access") \
  X(TRANSFER, "a vector transfer") \
  X(ELSE_BRANCH, "the else of an affine.if") \
  X(PARALLEL, "a parallel loop") \
  X(SEMI_AFFINE, "mod or division in a map") \
  X(STEP, "a loop step") \
  X(CARRIED_VALUE, "a loop result") \
  X(LAYOUT_MAP, "a layout map") \
  X(SUBVIEW, "a subview") \
  X(EXPANSION, "an expanded shape") \
  X(COLLAPSE, "a collapsed shape") \
  X(HEAP, "a heap buffer") \
  X(REALLOC, "a realloc") \
  X(COPY, "a memcpy or memmove") \
  X(MEMSET, "a memset") \
  X(INDIRECT_COPY, "a memcpy or memmove through a derived pointer") \
  X(INDIRECT_MEMSET, "a memset through a derived pointer") \
  X(PUNNED_STORE, "a store of another type than its slot's") \
  X(SELF_COPY, "a copy within one slot") \
  X(DERIVED_POINTER, "a derived pointer") \
  X(ODD_TYPE, "a type that does not fill its bytes") \
  X(ODD_ELEMENTS, "an array of a type that does not fill its bytes") \
  X(BIT_LANES, "lanes that are not whole bytes") \
  X(PACKED, "a packed struct") \
  X(EMPTY_TYPE, "a type of no size") \
  X(BIG_ENDIAN, "big-endian layout") \
  X(NESTED_GRAPH, "blocks inside a region") \
  X(BACK_EDGE, "a loop of blocks") \
  X(SCF_LOOP, "an scf loop") \
  X(OTHER_NAME, "a view or a call") \
  X(AFFINE_LOOP, "an affine loop") \
  X(AFFINE_IF, "an affine.if") \
  X(CONTROL_FLOW, "control flow") \
  X(UNREACHABLE, "an unreachable block") \
  X(CALL, "a call") \
  X(INDEX_CAST, "a cast of an index") \
  X(DELINEARIZED, "a delinearized index") \
  X(MEMREF_SLOT, "a memref.alloca") \
  X(ODD_SCALAR, "a number that does not fill its bytes") \
  X(MIXED_FIELDS, "a struct of different types") \
  X(MEMREF_CAST, "a cast of a whole memref") \
  X(VIEW_CAST, "a cast of a view") \
  X(RANK_REDUCTION, "a subview that drops a dimension") \
  X(ROWS, "a vector of several dimensions") \
  X(VECTOR_ON_SUBVIEW, "a vector access to a subview") \
  X(VECTOR_ON_EXPANSION, "a vector access to an expanded shape") \
  X(VECTOR_ON_COLLAPSE, "a vector access to a collapsed shape") \
  X(OTHER_ACCESS, "an access that is not affine") \
  X(CARRIED_ADDRESS, "a memref that is selected or carried") \
  X(USED_RESULT, "a loop result that is used") \
  X(EMPTY_LOOP, "a loop that never runs") \
  X(VARYING_BOUND, "a loop bound that varies") \
  X(ONE_BUSY_NEST, "only one nest that touches memory") \
  X(CALL_BETWEEN_NESTS, "a call between two nests") \
  X(SHARED_LOOP, "two nests in one loop") \
  X(IN_PLACE_NEST, "a nest that updates a buffer") \
  X(OVERWRITTEN_INPUT, "a nest that overwrites what an earlier one reads")
// clang-format on

#define IR_FEATURE_NUMBER(name, words) HAS_##name,
enum { IR_FEATURES(IR_FEATURE_NUMBER) IR_FEATURE_COUNT };
// A set, written as {WITH(COPY), WITH(MEMSET)}.
typedef bool IrFeatures[IR_FEATURE_COUNT];
#define WITH(name) [HAS_##name] = true

extern const char *const ir_feature_words[IR_FEATURE_COUNT];
// Adds the module's features to `found`.
void ir_features_add(MlirOperation module, IrFeatures found);
// How many the two sets share.
unsigned ir_features_common(const IrFeatures a, const IrFeatures b);
// Whether `features` has any of `wanted`, or that is empty.
static inline bool ir_features_meet(const IrFeatures features, const IrFeatures wanted) {
  return ir_features_common(features, wanted) || !ir_features_common(wanted, wanted);
}

#endif
