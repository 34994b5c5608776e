// Affine index expressions with known ranges, and the maps and sets made from them.
#ifndef GENERATORS_AFFINE_INDEX_H
#define GENERATORS_AFFINE_INDEX_H

#include "generators/core/core.h"

extern const Feature feature_mod_and_div, feature_semi_affine;

typedef struct {
  int64_t low, high; // inclusive
} IndexRange;

// A valid affine dimension or symbol. GenScope.model lists those in scope.
typedef struct IndexVariable IndexVariable;
struct IndexVariable {
  GenValue value;
  IndexRange range;
  bool is_symbol;
  const IndexVariable *next;
};

typedef enum { DIVISION_NONE, DIVISION_MOD, DIVISION_FLOOR, DIVISION_CEIL } Division;

enum { MAX_TERMS = 2, MAX_FORMS = 2 * MAX_RANK };

// (the terms + shift) divided, + offset. A zeroed one is the constant 0.
typedef struct {
  struct {
    const IndexVariable *variable; // null for no term
    int factor;
  } terms[MAX_TERMS];
  int64_t shift;
  Division division;
  int64_t divisor, offset;
  // Symbols, or null, that make the form semi-affine: a factor of the first term, and a summand of
  // the divisor, which stays positive.
  const IndexVariable *scale, *divisor_symbol;
} IndexForm;

typedef struct {
  unsigned count;
  IndexForm items[MAX_FORMS];
} IndexForms;

const IndexVariable *gen_index_declare(Gen *gen, GenValue value, IndexRange range, bool is_symbol);
typedef enum { WANT_ANY, WANT_DIMENSION, WANT_SYMBOL } VariableKind;
// Null when there is none in scope.
const IndexVariable *gen_index_variable(Gen *gen, VariableKind kind);

IndexForm gen_index_plus(const IndexVariable *variable, int64_t offset);
IndexRange gen_index_range(const IndexForm *form);
// A form over the variables in scope, of any range.
IndexForm gen_index_invent(Gen *gen);
// Replaces the variables that are no longer in scope.
void gen_index_rebind(Gen *gen, IndexForm *form);
// Changes the form as little as it must to stay within [0, limit].
void gen_index_confine(Gen *gen, IndexForm *form, int64_t limit);

// Both return the attribute and append its operands to the draft.
MlirAttribute gen_index_map(Gen *gen, const IndexForms *forms, Draft *draft);
// Form i must be zero if bit i of `equalities` is set, and otherwise at least zero.
MlirAttribute gen_index_set(Gen *gen, const IndexForms *forms, unsigned equalities, Draft *draft);
// An affine.apply, affine.min or affine.max of the forms.
GenValue gen_index_evaluate(Gen *gen, const char *op_name, const IndexForms *forms);

#endif
