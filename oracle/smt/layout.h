// Memref descriptors on terms: the counterpart of descriptor.h and the interpreter's view.h.
#ifndef ORACLE_SMT_LAYOUT_H
#define ORACLE_SMT_LAYOUT_H

#include "oracle/program/descriptor.h"
#include "oracle/smt/encoder.h"

typedef struct {
  Scalar base; // its poison is the whole descriptor's
  unsigned rank;
  Term offset, sizes[MAX_RANK], strides[MAX_RANK]; // in elements
} Layout;

// For a pure op, which passes poison on.
Layout layout_decode(Encoder *encoder, const Register *memref);
// For an access, to which poison is undefined behaviour.
Layout layout_require(Encoder *encoder, const Register *memref);
void layout_encode(Encoder *encoder, const Type *type, const Layout *view, Scalar *cells);

void layout_set_row_major(Encoder *encoder, Layout *view);
Term layout_element_count(Encoder *encoder, const Layout *view);
Term layout_is_empty(Encoder *encoder, const Layout *view);
// The elements from the base to the highest one reached.
Term layout_span(Encoder *encoder, const Type *type, const Layout *view);
// True only if no two elements share a place. Exact when all the numbers are constants.
Term layout_is_spread(Encoder *encoder, const Layout *view);
// Where a view overlaps itself for certain. Where it may, that is a gap of the target.
Term layout_overlaps(Encoder *encoder, const Layout *view);

// A pointer to where the strides put an element.
Scalar layout_locate(Encoder *encoder, const Type *type, const Layout *view, const Term *indices);
// The same, where an index outside its dimension is undefined behaviour.
Scalar layout_element(Encoder *encoder, const Type *type, const Layout *view, const Term *indices);
// Reads index operands, which must be defined.
void layout_indices(Encoder *encoder, const Register *operands, unsigned count, Term *indices);

// Adds to the faults where the arithmetic overflows, and where a divisor is not positive.
typedef struct {
  Term overflows, bad_divisor;
} MapFaults;
Term layout_evaluate(Encoder *encoder, const AffineExpr *expr, const Term *inputs,
                     MapFaults *faults);
static inline MapFaults layout_no_faults(const Encoder *encoder) {
  return (MapFaults){encoder_truth(encoder, false), encoder_truth(encoder, false)};
}
// With a positive divisor.
Term layout_floor_divide(Term a, Term b);
Term layout_modulo(Term a, Term b);

// As vector_access.
void layout_access_vector(Encoder *encoder, const Register *memref, const Term *indices,
                          const Register *vector, uint64_t align, Access access);

#endif
