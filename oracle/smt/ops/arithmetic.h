// Arithmetic that the encodings of several dialects share.
#ifndef ORACLE_SMT_OPS_ARITHMETIC_H
#define ORACLE_SMT_OPS_ARITHMETIC_H

#include "oracle/interp/elementwise.h"
#include "oracle/smt/encoder.h"

// Sets each lane `i` of the first result to the expression; `in` is operand 0.
#define ENCODE_LANES(expression)                                                                   \
  Scalars in = encoder_operand(encoder, instr, 0);                                                 \
  Scalar *out = encoder_result(encoder, instr, 0);                                                 \
  for (uint32_t i = 0; i < instr->results->type->cells; i++)                                       \
  out[i] = (expression)

// Each is the counterpart of the interpreter's function of a like name.
Scalar arithmetic_binary(Encoder *encoder, IntegerOp op, uint32_t flags, const Scalar *a,
                         const Scalar *b);
Scalar arithmetic_compare(Encoder *encoder, IntegerPredicate predicate, const Scalar *a,
                          const Scalar *b);
Scalar arithmetic_combine(Encoder *encoder, Combiner combiner, uint32_t flags, const Type *type,
                          const Scalar *a, const Scalar *b);

Scalar arithmetic_float(Encoder *encoder, FloatOp op, uint32_t flags, RealFormat format,
                        const Scalar *operands);
Scalar arithmetic_float_resize(Encoder *encoder, const Scalar *scalar, RealFormat from,
                               RealFormat to, uint32_t flags);
// Its bits mean nothing unless it `fits`.
Scalar arithmetic_to_integer(const Scalar *scalar, RealFormat format, unsigned width,
                             bool is_signed, Term *fits);
Scalar arithmetic_from_integer(const Scalar *scalar, bool is_signed, RealFormat format);
// Makes the result poison where one of the values breaks `nnan` or `ninf`.
Scalar arithmetic_check_finite(Scalar result, uint32_t flags, RealFormat format,
                               const Scalar *values, unsigned count);

Encode encode_identity, encode_nothing;
// For an op that only rearranges its operands' cells, or makes constants. The interpreter is asked
// where each goes, so that its row serves here too.
Encode encode_move;
// The same where the operands from `first` on are positions in a vector.
void encode_move_at(Encoder *encoder, const Instr *instr, uint32_t first, const Type *vector);

#endif
