// The LLVM dialect's arithmetic and vector intrinsics.
#include "oracle/smt/access.h"
#include "oracle/smt/flow.h"
#include "oracle/smt/ops/arithmetic.h"

// The variant is the width of the pieces.
static Scalar reverse(unsigned piece, const Scalar *value) {
  Term bits = bv_extract(value->bits, 0, piece < value->bits->width ? piece : value->bits->width);
  for (unsigned at = piece; at + piece <= value->bits->width; at += piece)
    bits = bv_concat(bits, bv_extract(value->bits, at, piece));
  return scalar_mix(bv_resize(bits, value->bits->width, false), value, 1);
}

static void encode_reverse(Encoder *encoder, const Instr *instr) {
  ENCODE_LANES(reverse((unsigned)instr->variant, &in[i]));
}

static Scalar funnel_shift(bool is_left, const Scalar *operands) {
  Term width = bv_like(operands->bits, operands->bits->width);
  Term amount = bv_binary(BV_UREM, operands[2].bits, width), rest = bv_sub(width, amount);
  return scalar_mix(bv_or(bv_binary(BV_SHL, operands[0].bits, is_left ? amount : rest),
                          bv_binary(BV_LSHR, operands[1].bits, is_left ? rest : amount)),
                    operands, 3);
}

static void encode_funnel_shift(Encoder *encoder, const Instr *instr) {
  Scalars low = encoder_operand(encoder, instr, 1), amount = encoder_operand(encoder, instr, 2);
  ENCODE_LANES(funnel_shift(instr->variant == INT_SHL, (Scalar[]){in[i], low[i], amount[i]}));
}

// The variant holds an op, and below it the way in which that can overflow.
static void encode_checked(Encoder *encoder, const Instr *instr) {
  Scalars left = encoder_operand(encoder, instr, 0), right = encoder_operand(encoder, instr, 1);
  Scalar *out = encoder_result(encoder, instr, 0);
  BvOp op = instr->variant >> 2 == INT_ADD   ? BV_ADD
            : instr->variant >> 2 == INT_SUB ? BV_SUB
                                             : BV_MUL;
  bool is_signed = instr->variant & INT_NSW, saturates = instr->results->type->kind != TYPE_STRUCT;
  for (uint32_t i = 0, lanes = instr->operands->type->cells; i < lanes; i++) {
    Scalar pair[] = {left[i], right[i]};
    Term a = left[i].bits, wrapped = bv_binary(op, a, right[i].bits),
         overflows = bv_overflows(op, is_signed, a, right[i].bits);
    Term limit = is_signed ? bv_ite(bv_negative(a), bv_like(a, bits_sign(a->width)),
                                    bv_like(a, bits_sign(a->width) - 1))
                           : bv_like(a, op == BV_SUB ? 0 : ~(Bits)0);
    out[i] = scalar_mix(saturates ? bv_ite(overflows, limit, wrapped) : wrapped, pair, 2);
    if (!saturates)
      out[lanes + i] = scalar_mix(overflows, pair, 2);
  }
}

static Scalar three_way_compare(bool is_signed, const Scalar *operands, unsigned width) {
  Term a = operands[0].bits, b = operands[1].bits;
  Term is_less = bv_binary(is_signed ? BV_SLT : BV_ULT, a, b);
  return scalar_mix(bv_or(bv_resize(is_less, width, true), bv_resize(bv_ne(a, b), width, false)),
                    operands, 2);
}

static void encode_three_way_compare(Encoder *encoder, const Instr *instr) {
  Scalars right = encoder_operand(encoder, instr, 1);
  ENCODE_LANES(three_way_compare(instr->variant == SIGNED, (Scalar[]){in[i], right[i]},
                                 instr->results->type->width));
}

// The vector is the last operand; a start value may come before it.
static void encode_reduce(Encoder *encoder, const Instr *instr) {
  const Register *vector = &instr->operands[instr->operand_count - 1];
  Scalars lanes = encoder_get(encoder, vector);
  Combiner combiner = {vector->type->element->kind == TYPE_REAL ? COMBINE_FLOAT : COMBINE_INTEGER,
                       instr->variant};
  Scalar total = *encoder_operand(encoder, instr, 0);
  for (uint32_t i = instr->operand_count == 1; i < vector->type->cells; i++)
    total = arithmetic_combine(encoder, combiner, instr->flags, vector->type, &total, &lanes[i]);
  encoder_set_scalar(encoder, instr->results, total);
}

// A load is (address, mask, [other lanes]), and a store (value, address, mask).
static void encode_masked(Encoder *encoder, const Instr *instr) {
  bool is_store = !instr->result_count;
  const Type *vector = (is_store ? instr->operands : instr->results)->type, *type = vector->element;
  if (type->width != 8 * type->stride)
    encoder_refuse(encoder, "on elements that are not whole bytes");
  Scalars address = encoder_operand(encoder, instr, is_store),
          mask = encoder_operand(encoder, instr, is_store + 1);
  Scalars given = instr->operand_count > 2 ? encoder_operand(encoder, instr, is_store ? 0 : 2)
                                           : encoder_poison(encoder, vector);
  Scalar *out = is_store ? NULL : encoder_result(encoder, instr, 0);
  bool is_scattered = instr->operands[is_store].type->kind == TYPE_VECTOR;
  for (uint32_t i = 0; i < vector->cells; i++) {
    Term is_set = encoder_defined(encoder, &mask[i]);
    Scalar pointer =
        is_scattered ? address[i]
                     : access_offset(*address, encoder_word(encoder, (int64_t)(i * type->stride)));
    uint64_t align = is_scattered || !i ? (uint64_t)instr->immediate : 0;
    State outer = flow_enter(encoder, is_set);
    if (is_store) {
      access_store(encoder, &pointer, type, align, &given[i]);
    } else {
      access_load(encoder, &pointer, type, align, &out[i]);
      out[i] = scalar_ite(is_set, &out[i], &given[i]);
    }
    flow_leave(encoder, outer, is_set);
  }
}

#define REDUCE(name) "llvm.intr.vector.reduce." name " "
const Encoding intrinsics_encodings[] = {
    {"llvm.intr.bswap llvm.intr.bitreverse", NULL, encode_reverse, NULL},
    {"llvm.intr.fshl llvm.intr.fshr", NULL, encode_funnel_shift, NULL},
    {"llvm.intr.sadd.with.overflow llvm.intr.uadd.with.overflow llvm.intr.ssub.with.overflow "
     "llvm.intr.usub.with.overflow llvm.intr.smul.with.overflow llvm.intr.umul.with.overflow "
     "llvm.intr.sadd.sat llvm.intr.uadd.sat llvm.intr.ssub.sat llvm.intr.usub.sat",
     NULL, encode_checked, NULL},
    {"llvm.intr.scmp llvm.intr.ucmp", NULL, encode_three_way_compare, NULL},
    {REDUCE("add") REDUCE("mul") REDUCE("and") REDUCE("or") REDUCE("xor") REDUCE("smax")
         REDUCE("smin") REDUCE("umax") REDUCE("umin") REDUCE("fadd") REDUCE("fmul") REDUCE("fmax")
             REDUCE("fmin") REDUCE("fmaximum") REDUCE("fminimum"),
     NULL, encode_reduce, "fastmathFlags"},
    {"llvm.intr.masked.load llvm.intr.masked.store llvm.intr.masked.gather "
     "llvm.intr.masked.scatter",
     NULL, encode_masked, "alignment"},
    {"llvm.intr.stepvector llvm.intr.vector.interleave2 llvm.intr.vector.deinterleave2 "
     "llvm.intr.vector.extract llvm.intr.vector.insert",
     NULL, encode_move, "pos"},
    {0},
};
