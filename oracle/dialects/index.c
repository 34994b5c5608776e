// The index dialect. An index has 64 bits.
#include "oracle/interp/elementwise.h"

static void import_compare(Importer *importer, MlirOperation op, Instr *instr) {
  static const Keyword keywords[] = {
      {"ne", CMP_NE},   {"slt", CMP_SLT}, {"sle", CMP_SLE}, {"sgt", CMP_SGT}, {"sge", CMP_SGE},
      {"ult", CMP_ULT}, {"ule", CMP_ULE}, {"ugt", CMP_UGT}, {"uge", CMP_UGE}, {0}};
  instr->variant = (int)attribute_keywords(importer, ir_attr(op, "pred"), keywords);
}

static void run_sizeof(Machine *machine, const Instr *instr) {
  *result(machine, instr, 0) = cell_of(instr->results->type->width);
}

const OpDef index_ops[] = {
    {"index.constant", run_constant, import_constant, 0, 0},
    {"index.bool.constant", run_constant, import_constant, 0, 0},
    {"index.sizeof", run_sizeof, NULL, 0, 0},
    {"index.add", run_integer_binary, NULL, INT_ADD, 0},
    {"index.sub", run_integer_binary, NULL, INT_SUB, 0},
    {"index.mul", run_integer_binary, NULL, INT_MUL, 0},
    {"index.and", run_integer_binary, NULL, INT_AND, 0},
    {"index.or", run_integer_binary, NULL, INT_OR, 0},
    {"index.xor", run_integer_binary, NULL, INT_XOR, 0},
    {"index.shl", run_integer_binary, NULL, INT_SHL, 0},
    {"index.shru", run_integer_binary, NULL, INT_LSHR, 0},
    {"index.shrs", run_integer_binary, NULL, INT_ASHR, 0},
    {"index.minu", run_integer_binary, NULL, INT_UMIN, 0},
    {"index.maxu", run_integer_binary, NULL, INT_UMAX, 0},
    {"index.mins", run_integer_binary, NULL, INT_SMIN, 0},
    {"index.maxs", run_integer_binary, NULL, INT_SMAX, 0},
    {"index.divu", run_integer_binary, NULL, INT_UDIV, 0},
    {"index.divs", run_integer_binary, NULL, INT_SDIV, 0},
    {"index.remu", run_integer_binary, NULL, INT_UREM, 0},
    {"index.rems", run_integer_binary, NULL, INT_SREM, 0},
    {"index.ceildivu", run_integer_binary, NULL, INT_UCEILDIV, 0},
    {"index.ceildivs", run_integer_binary, NULL, INT_SCEILDIV, 0},
    {"index.floordivs", run_integer_binary, NULL, INT_SFLOORDIV, 0},
    {"index.cmp", run_integer_compare, import_compare, 0, 0},
    {"index.castu", run_integer_resize, NULL, UNSIGNED, 0},
    {"index.casts", run_integer_resize, NULL, SIGNED, 0},
    {0},
};
