// Affine maps and integer sets, compiled for quick evaluation.
#ifndef ORACLE_PROGRAM_AFFINE_MAP_H
#define ORACLE_PROGRAM_AFFINE_MAP_H

#include "support/arena.h"

#include <mlir-c/AffineMap.h>
#include <mlir-c/IntegerSet.h>

enum { MAX_AFFINE_INPUTS = 64 };

typedef enum {
  AFFINE_LINEAR, // constant + coefficient * input
  AFFINE_ADD,
  AFFINE_MUL,
  AFFINE_MOD,
  AFFINE_FLOORDIV,
  AFFINE_CEILDIV,
} AffineKind;

typedef struct AffineExpr {
  AffineKind kind;
  unsigned input; // dimensions first, then symbols
  int64_t coefficient, constant;
  const struct AffineExpr *left, *right;
} AffineExpr;

typedef struct {
  unsigned input_count, result_count;
  uint64_t used_inputs; // bit i: some result mentions input i
  const AffineExpr *results;
  bool is_identity;
  const bool *is_equality; // for a set: the result must be zero, not just non-negative
} AffineMap;

// Both return null when there are more than MAX_AFFINE_INPUTS inputs.
const AffineMap *affine_compile_map(Arena *arena, MlirAffineMap source);
const AffineMap *affine_compile_set(Arena *arena, MlirIntegerSet source);

typedef enum { AFFINE_FINE, AFFINE_OVERFLOW, AFFINE_BAD_DIVISOR } AffineFault;

int64_t affine_evaluate_binary(const AffineExpr *expr, const int64_t *inputs, AffineFault *fault);

// Sets `fault` only when something goes wrong. `inputs` has at least one element.
static inline int64_t affine_evaluate(const AffineExpr *expr, const int64_t *inputs,
                                      AffineFault *fault) {
  if (expr->kind != AFFINE_LINEAR)
    return affine_evaluate_binary(expr, inputs, fault);
  int64_t value;
  if (__builtin_mul_overflow(expr->coefficient, inputs[expr->input], &value) ||
      __builtin_add_overflow(value, expr->constant, &value))
    *fault = AFFINE_OVERFLOW;
  return value;
}

#endif
