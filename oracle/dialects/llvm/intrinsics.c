// The LLVM dialect's arithmetic intrinsics and hints.
#include "oracle/interp/elementwise.h"

static void import_poison_flag(Importer *importer, MlirOperation op, Instr *instr) {
  (void)importer;
  instr->flags = attribute_is_set(op, "is_int_min_poison") || attribute_is_set(op, "is_zero_poison")
                     ? INT_NSW
                     : 0;
}

// Computes one lane from the defined bits of up to three operands.
typedef Bits LaneFunction(Machine *machine, int variant, unsigned width, const Bits *operands);

static void run_lanes(Machine *machine, const Instr *instr, LaneFunction *function, Cell *out,
                      unsigned out_width) {
  for (uint32_t lane = 0; lane < instr->operands->type->cells; lane++) {
    Bits operands[3] = {0};
    Taint taint = TAINT_NONE;
    for (uint32_t i = 0; i < instr->operand_count && i < COUNT_OF(operands); i++) {
      operands[i] = operand(machine, instr, i)[lane].bits;
      taint = taint_join(taint, operand(machine, instr, i)[lane].taint);
    }
    Bits bits = function(machine, instr->variant, instr->operands->type->width, operands);
    out[lane] = cell_smeared(bits & bits_mask(out_width), taint, out_width);
  }
}

#define LANE_OP(name)                                                                              \
  static void run_##name(Machine *machine, const Instr *instr) {                                   \
    run_lanes(machine, instr, name, result(machine, instr, 0), instr->results->type->width);       \
  }

// The variant is the width of the pieces.
static Bits reverse(Machine *machine, int variant, unsigned width, const Bits *operands) {
  (void)machine;
  Bits reversed = 0;
  for (unsigned at = 0; at < width; at += (unsigned)variant)
    reversed = reversed << variant | (operands[0] >> at & bits_mask((unsigned)variant));
  return reversed;
}
LANE_OP(reverse)

static Bits funnel_shift(Machine *machine, int variant, unsigned width, const Bits *operands) {
  (void)machine;
  unsigned amount = (unsigned)(operands[2] % width);
  if (!amount)
    return operands[variant != INT_SHL];
  unsigned left = variant == INT_SHL ? amount : width - amount;
  return operands[0] << left | operands[1] >> (width - left);
}
LANE_OP(funnel_shift)

static Bits three_way_compare(Machine *machine, int variant, unsigned width, const Bits *operands) {
  (void)machine;
  Bits bias = variant == SIGNED ? bits_sign(width) : 0, a = operands[0] ^ bias,
       b = operands[1] ^ bias;
  return a < b ? ~(Bits)0 : a > b;
}
LANE_OP(three_way_compare)

// A variant that names an op and the way in which it can overflow.
#define CHECKED(op, flag) ((op) << 2 | (flag))

static Cell checked(Machine *machine, int variant, uint32_t flags, unsigned width,
                    const Bits *operands) {
  Cell a = cell_of(operands[0]), b = cell_of(operands[1]);
  return integer_binary(machine, variant >> 2, flags, width, &a, &b);
}

static Bits wrapped(Machine *machine, int variant, unsigned width, const Bits *operands) {
  return checked(machine, variant, 0, width, operands).bits;
}

static Bits overflows(Machine *machine, int variant, unsigned width, const Bits *operands) {
  return checked(machine, variant, variant & 3, width, operands).taint == TAINT_POISON;
}

static void run_with_overflow(Machine *machine, const Instr *instr) {
  const Type *type = instr->operands->type;
  run_lanes(machine, instr, wrapped, result(machine, instr, 0), type->width);
  run_lanes(machine, instr, overflows, result(machine, instr, 0) + type->cells, 1);
}

static Bits saturate(Machine *machine, int variant, unsigned width, const Bits *operands) {
  if (!overflows(machine, variant, width, operands))
    return wrapped(machine, variant, width, operands);
  if (variant & INT_NUW)
    return variant >> 2 == INT_SUB ? 0 : bits_mask(width);
  return (operands[0] & bits_sign(width)) ? bits_sign(width) : bits_mask(width - 1);
}
LANE_OP(saturate)

// Whether the two steps are fused is left to the target, so a difference must be forgiven.
static void run_multiply_add(Machine *machine, const Instr *instr) {
  const Type *type = instr->results->type;
  uint32_t flags = instr->flags | FAST_CONTRACT;
  for (uint32_t i = 0; i < type->cells; i++) {
    Cell product = floating_apply(
        machine, FLOAT_MUL, flags, type->format,
        (const Cell *[]){&operand(machine, instr, 0)[i], &operand(machine, instr, 1)[i]});
    result(machine, instr, 0)[i] =
        floating_apply(machine, FLOAT_ADD, flags, type->format,
                       (const Cell *[]){&product, &operand(machine, instr, 2)[i]});
  }
}

// A result that does not fit is unspecified, not poison.
static void run_round_to_integer(Machine *machine, const Instr *instr) {
  RealFormat format = instr->operands->type->format;
  for (uint32_t i = 0; i < instr->results->type->cells; i++) {
    const Cell *value = &operand(machine, instr, 0)[i];
    Cell rounded = floating_apply(machine, instr->variant, 0, format, &value);
    Cell *out = &result(machine, instr, 0)[i];
    *out = floating_to_integer(&rounded, format, instr->results->type->width, true);
    if (out->taint && value->taint < TAINT_DOUBTFUL)
      out->taint = TAINT_UNSPECIFIED;
  }
}

static void import_class_mask(Importer *importer, MlirOperation op, Instr *instr) {
  instr->immediate = attribute_integer(op, "bit", 0);
  import_float(importer, op, instr);
}

// The classes in order: signalling and quiet NaN, then from negative infinity to positive.
static unsigned float_class(Bits bits, RealFormat format) {
  unsigned fraction = real_fraction_width(format), width = real_width(format);
  Bits magnitude = bits & bits_mask(width - 1),
       infinity = bits_mask(width - 1) >> fraction << fraction;
  if (magnitude > infinity)
    return !real_is_signalling(bits, format);
  unsigned rank = (magnitude > 0) + (magnitude >> fraction > 0) + (magnitude == infinity);
  return bits == magnitude ? 6 + rank : 5 - rank;
}

static void run_is_class(Machine *machine, const Instr *instr) {
  const Type *type = instr->operands->type;
  bool tells_nans_apart = ((instr->immediate >> 1 ^ instr->immediate) & 1) != 0;
  for (uint32_t i = 0; i < type->cells; i++) {
    const Cell *value = &operand(machine, instr, 0)[i];
    result(machine, instr, 0)[i] =
        cell_smeared(instr->immediate >> float_class(value->bits, type->format) & 1,
                     tells_nans_apart ? value->taint : real_taint(value, type->format), 1);
  }
}

// The vector is the last operand; a start value may come before it.
static void run_reduce(Machine *machine, const Instr *instr) {
  const Register *vector = &instr->operands[instr->operand_count - 1];
  const Cell *lanes = machine_cells(machine, vector);
  Combiner combiner = {vector->type->element->kind == TYPE_REAL ? COMBINE_FLOAT : COMBINE_INTEGER,
                       instr->variant};
  Cell total = *operand(machine, instr, 0);
  for (uint32_t i = instr->operand_count == 1; i < vector->type->cells; i++)
    total = combiner_apply(machine, combiner, instr->flags, vector->type, &total, &lanes[i]);
  *result(machine, instr, 0) = total;
}

#define LIBM_ROW(name) {"llvm.intr." #name, run_float, import_float, FLOAT_LIBM_##name, 0}

const OpDef llvm_intrinsics_ops[] = {
    {"llvm.intr.smax", run_integer_binary, NULL, INT_SMAX, 0},
    {"llvm.intr.smin", run_integer_binary, NULL, INT_SMIN, 0},
    {"llvm.intr.umax", run_integer_binary, NULL, INT_UMAX, 0},
    {"llvm.intr.umin", run_integer_binary, NULL, INT_UMIN, 0},
    {"llvm.intr.abs", run_integer_magnitude, import_poison_flag, 0, 0},
    {"llvm.intr.ctlz", run_integer_count_bits, import_poison_flag, COUNT_LEADING_ZEROS, 0},
    {"llvm.intr.cttz", run_integer_count_bits, import_poison_flag, COUNT_TRAILING_ZEROS, 0},
    {"llvm.intr.ctpop", run_integer_count_bits, NULL, COUNT_ONES, 0},
    {"llvm.intr.bswap", run_reverse, NULL, 8, 0},
    {"llvm.intr.bitreverse", run_reverse, NULL, 1, 0},
    {"llvm.intr.fshl", run_funnel_shift, NULL, INT_SHL, 0},
    {"llvm.intr.fshr", run_funnel_shift, NULL, INT_LSHR, 0},
    {"llvm.intr.scmp", run_three_way_compare, NULL, SIGNED, 0},
    {"llvm.intr.ucmp", run_three_way_compare, NULL, UNSIGNED, 0},
    {"llvm.intr.sadd.with.overflow", run_with_overflow, NULL, CHECKED(INT_ADD, INT_NSW), 0},
    {"llvm.intr.uadd.with.overflow", run_with_overflow, NULL, CHECKED(INT_ADD, INT_NUW), 0},
    {"llvm.intr.ssub.with.overflow", run_with_overflow, NULL, CHECKED(INT_SUB, INT_NSW), 0},
    {"llvm.intr.usub.with.overflow", run_with_overflow, NULL, CHECKED(INT_SUB, INT_NUW), 0},
    {"llvm.intr.smul.with.overflow", run_with_overflow, NULL, CHECKED(INT_MUL, INT_NSW), 0},
    {"llvm.intr.umul.with.overflow", run_with_overflow, NULL, CHECKED(INT_MUL, INT_NUW), 0},
    {"llvm.intr.sadd.sat", run_saturate, NULL, CHECKED(INT_ADD, INT_NSW), 0},
    {"llvm.intr.uadd.sat", run_saturate, NULL, CHECKED(INT_ADD, INT_NUW), 0},
    {"llvm.intr.ssub.sat", run_saturate, NULL, CHECKED(INT_SUB, INT_NSW), 0},
    {"llvm.intr.usub.sat", run_saturate, NULL, CHECKED(INT_SUB, INT_NUW), 0},
    {"llvm.intr.fabs", run_float, import_float, FLOAT_ABS, 0},
    {"llvm.intr.copysign", run_float, import_float, FLOAT_COPYSIGN, 0},
    {"llvm.intr.minnum", run_float, import_float, FLOAT_MINNUM, 0},
    {"llvm.intr.maxnum", run_float, import_float, FLOAT_MAXNUM, 0},
    {"llvm.intr.minimum", run_float, import_float, FLOAT_MINIMUM, 0},
    {"llvm.intr.maximum", run_float, import_float, FLOAT_MAXIMUM, 0},
    {"llvm.intr.pow", run_float, import_float, FLOAT_POW, 0},
    {"llvm.intr.atan2", run_float, import_float, FLOAT_ATAN2, 0},
    {"llvm.intr.fma", run_float, import_float, FLOAT_FMA, 0},
    {"llvm.intr.fmuladd", run_multiply_add, import_float, 0, 0},
    {"llvm.intr.powi", run_float_integer_power, import_float, 0, 0},
    {"llvm.intr.rint", run_float, import_float, FLOAT_LIBM_roundeven, 0},
    {"llvm.intr.nearbyint", run_float, import_float, FLOAT_LIBM_roundeven, 0},
    {"llvm.intr.lround", run_round_to_integer, import_float, FLOAT_LIBM_round, 0},
    {"llvm.intr.llround", run_round_to_integer, import_float, FLOAT_LIBM_round, 0},
    {"llvm.intr.lrint", run_round_to_integer, import_float, FLOAT_LIBM_roundeven, 0},
    {"llvm.intr.llrint", run_round_to_integer, import_float, FLOAT_LIBM_roundeven, 0},
    {"llvm.intr.is.fpclass", run_is_class, import_class_mask, 0, 0},
    LIBM_ROW(acos),
    LIBM_ROW(asin),
    LIBM_ROW(atan),
    LIBM_ROW(ceil),
    LIBM_ROW(cos),
    LIBM_ROW(cosh),
    LIBM_ROW(exp),
    LIBM_ROW(exp2),
    LIBM_ROW(floor),
    LIBM_ROW(log),
    LIBM_ROW(log10),
    LIBM_ROW(log2),
    LIBM_ROW(round),
    LIBM_ROW(roundeven),
    LIBM_ROW(sin),
    LIBM_ROW(sinh),
    LIBM_ROW(sqrt),
    LIBM_ROW(tan),
    LIBM_ROW(tanh),
    LIBM_ROW(trunc),
    {"llvm.intr.vector.reduce.add", run_reduce, NULL, INT_ADD, 0},
    {"llvm.intr.vector.reduce.mul", run_reduce, NULL, INT_MUL, 0},
    {"llvm.intr.vector.reduce.and", run_reduce, NULL, INT_AND, 0},
    {"llvm.intr.vector.reduce.or", run_reduce, NULL, INT_OR, 0},
    {"llvm.intr.vector.reduce.xor", run_reduce, NULL, INT_XOR, 0},
    {"llvm.intr.vector.reduce.smax", run_reduce, NULL, INT_SMAX, 0},
    {"llvm.intr.vector.reduce.smin", run_reduce, NULL, INT_SMIN, 0},
    {"llvm.intr.vector.reduce.umax", run_reduce, NULL, INT_UMAX, 0},
    {"llvm.intr.vector.reduce.umin", run_reduce, NULL, INT_UMIN, 0},
    {"llvm.intr.vector.reduce.fadd", run_reduce, import_float, FLOAT_ADD, 0},
    {"llvm.intr.vector.reduce.fmul", run_reduce, import_float, FLOAT_MUL, 0},
    {"llvm.intr.vector.reduce.fmax", run_reduce, import_float, FLOAT_MAXNUM, 0},
    {"llvm.intr.vector.reduce.fmin", run_reduce, import_float, FLOAT_MINNUM, 0},
    {"llvm.intr.vector.reduce.fmaximum", run_reduce, import_float, FLOAT_MAXIMUM, 0},
    {"llvm.intr.vector.reduce.fminimum", run_reduce, import_float, FLOAT_MINIMUM, 0},
    {"llvm.intr.expect", run_identity, NULL, 0, 0},
    {"llvm.intr.expect.with.probability", run_identity, NULL, 0, 0},
    {"llvm.intr.ssa.copy", run_identity, NULL, 0, 0},
    {"llvm.intr.annotation", run_identity, NULL, 0, 0},
    {"llvm.intr.ptr.annotation", run_identity, NULL, 0, 0},
    {"llvm.intr.var.annotation", run_nothing, NULL, 0, 0},
    {"llvm.intr.dbg.label", run_nothing, NULL, 0, TRAIT_INERT},
    {0},
};
