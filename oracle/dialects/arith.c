#include "oracle/interp/elementwise.h"

static void import_overflow(Importer *importer, MlirOperation op, Instr *instr) {
  static const Keyword keywords[] = {{"nsw", INT_NSW}, {"nuw", INT_NUW}, {0}};
  instr->flags = attribute_keywords(importer, ir_attr(op, "overflowFlags"), keywords);
}

static void import_rounding(Importer *importer, MlirOperation op, Instr *instr) {
  import_float(importer, op, instr);
  MlirAttribute stated = ir_attr(op, "roundingmode");
  if (mlirAttributeIsNull(stated))
    return;
  uint64_t mode = (uint64_t)attribute_integer(op, "roundingmode", -1);
  if (mode > ROUND_AWAY) {
    import_refuse(importer, instr, "with this rounding mode");
  } else if (mode != ROUND_EVEN) {
    instr->flags |= (uint32_t)mode << ROUNDING_SHIFT;
    import_since(importer, 2);
  }
}

static uint32_t non_negative_flag(Importer *importer, MlirOperation op) {
  if (!attribute_is_set(op, "nonNeg") && !attribute_is_set(op, "nneg"))
    return 0;
  import_since(importer, 2);
  return INT_NON_NEGATIVE;
}

static void import_unsigned_to_float(Importer *importer, MlirOperation op, Instr *instr) {
  import_float(importer, op, instr);
  instr->flags = non_negative_flag(importer, op);
}

static void import_resize(Importer *importer, MlirOperation op, Instr *instr) {
  if (instr->results->type->kind == TYPE_MEMREF)
    import_refuse(importer, instr, "on memrefs");
  if (!mlirOperationGetNumDiscardableAttributes(op))
    return;
  import_exact(importer, op, instr);
  import_since(importer, 2);
  instr->flags = !instr->flags ? 0 : instr->variant == SIGNED ? INT_NSW : INT_NUW;
  instr->flags |= non_negative_flag(importer, op);
}

static void run_add_with_carry(Machine *machine, const Instr *instr) {
  const Cell *a = operand(machine, instr, 0), *b = operand(machine, instr, 1);
  Cell *sum = result(machine, instr, 0), *carry = result(machine, instr, 1);
  const Type *type = instr->results->type;
  for (uint32_t i = 0; i < type->cells; i++) {
    sum[i] = integer_binary(machine, INT_ADD, 0, type->width, &a[i], &b[i]);
    carry[i] = cell_smeared(sum[i].bits < a[i].bits, taint_join(a[i].taint, b[i].taint), 1);
  }
}

static void run_wide_multiply(Machine *machine, const Instr *instr) {
  const Cell *a = operand(machine, instr, 0), *b = operand(machine, instr, 1);
  Cell *low = result(machine, instr, 0), *high = result(machine, instr, 1);
  const Type *type = instr->results->type;
  for (uint32_t i = 0; i < type->cells; i++) {
    low[i] = integer_binary(machine, INT_MUL, 0, type->width, &a[i], &b[i]);
    high[i] = cell_smeared(bits_high_product(a[i].bits, b[i].bits, type->width, instr->variant),
                           taint_join(a[i].taint, b[i].taint), type->width);
  }
}

const OpDef arith_ops[] = {
    {"arith.constant", run_constant, import_constant, 0, 0},
    {"arith.select", run_select, NULL, 0, 0},
    {"arith.addi", run_integer_binary, import_overflow, INT_ADD, 0},
    {"arith.subi", run_integer_binary, import_overflow, INT_SUB, 0},
    {"arith.muli", run_integer_binary, import_overflow, INT_MUL, 0},
    {"arith.andi", run_integer_binary, NULL, INT_AND, 0},
    {"arith.ori", run_integer_binary, NULL, INT_OR, 0},
    {"arith.xori", run_integer_binary, NULL, INT_XOR, 0},
    {"arith.shli", run_integer_binary, import_overflow, INT_SHL, 0},
    {"arith.shrui", run_integer_binary, import_exact, INT_LSHR, 0},
    {"arith.shrsi", run_integer_binary, import_exact, INT_ASHR, 0},
    {"arith.minui", run_integer_binary, NULL, INT_UMIN, 0},
    {"arith.maxui", run_integer_binary, NULL, INT_UMAX, 0},
    {"arith.minsi", run_integer_binary, NULL, INT_SMIN, 0},
    {"arith.maxsi", run_integer_binary, NULL, INT_SMAX, 0},
    {"arith.divui", run_integer_binary, import_exact, INT_UDIV, 0},
    {"arith.divsi", run_integer_binary, import_exact, INT_SDIV, 0},
    {"arith.remui", run_integer_binary, NULL, INT_UREM, 0},
    {"arith.remsi", run_integer_binary, NULL, INT_SREM, 0},
    {"arith.ceildivui", run_integer_binary, NULL, INT_UCEILDIV, 0},
    {"arith.ceildivsi", run_integer_binary, NULL, INT_SCEILDIV, 0},
    {"arith.floordivsi", run_integer_binary, NULL, INT_SFLOORDIV, 0},
    {"arith.addui_extended", run_add_with_carry, NULL, 0, 0},
    {"arith.mului_extended", run_wide_multiply, NULL, UNSIGNED, 0},
    {"arith.mulsi_extended", run_wide_multiply, NULL, SIGNED, 0},
    {"arith.cmpi", run_integer_compare, import_predicate, 0, 0},
    {"arith.extui", run_integer_resize, import_resize, UNSIGNED, 0},
    {"arith.extsi", run_integer_resize, NULL, SIGNED, 0},
    {"arith.trunci", run_integer_resize, import_overflow, UNSIGNED, 0},
    {"arith.index_cast", run_integer_resize, import_resize, SIGNED, 0},
    {"arith.index_castui", run_integer_resize, import_resize, UNSIGNED, 0},
    {"arith.bitcast", run_identity, NULL, 0, 0},
    {"arith.addf", run_float, import_rounding, FLOAT_ADD, 0},
    {"arith.subf", run_float, import_rounding, FLOAT_SUB, 0},
    {"arith.mulf", run_float, import_rounding, FLOAT_MUL, 0},
    {"arith.divf", run_float, import_rounding, FLOAT_DIV, 0},
    {"arith.remf", run_float, import_float, FLOAT_REM, 0},
    {"arith.negf", run_float, import_float, FLOAT_NEG, 0},
    {"arith.minimumf", run_float, import_float, FLOAT_MINIMUM, 0},
    {"arith.maximumf", run_float, import_float, FLOAT_MAXIMUM, 0},
    {"arith.minnumf", run_float, import_float, FLOAT_MINNUM, 0},
    {"arith.maxnumf", run_float, import_float, FLOAT_MAXNUM, 0},
    {"arith.cmpf", run_float_compare, import_float_predicate, 0, 0},
    {"arith.extf", run_float_resize, import_float, 0, 0},
    {"arith.truncf", run_float_resize, import_rounding, 0, 0},
    {"arith.fptoui", run_float_to_integer, import_float, UNSIGNED, 0},
    {"arith.fptosi", run_float_to_integer, import_float, SIGNED, 0},
    {"arith.uitofp", run_integer_to_float, import_unsigned_to_float, UNSIGNED, 0},
    {"arith.sitofp", run_integer_to_float, import_float, SIGNED, 0},
    {0},
};
