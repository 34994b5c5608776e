// The LLVM dialect's intrinsics on vectors, but for the reductions.
#include "oracle/dialects/vector_lane.h"
#include "oracle/interp/elementwise.h"
#include "oracle/interp/memory.h"

static uint32_t active_length(Machine *machine, const Instr *instr) {
  Bits length = machine_defined(machine, operand(machine, instr, 3), "a length that is");
  if (length > instr->operands[1].type->cells)
    machine_stop(machine, STOP_UB, "a vector length above the number of lanes");
  return (uint32_t)length;
}

// (left, right, mask, length): lanes that are masked off or past the length are poison.
static void run_predicated(Machine *machine, const Instr *instr) {
  const Type *type = instr->results->type;
  Combiner combiner = {type->format ? COMBINE_FLOAT : COMBINE_INTEGER, instr->variant};
  uint32_t length = active_length(machine, instr);
  for (uint32_t i = 0; i < type->cells; i++)
    result(machine, instr, 0)[i] =
        i < length && lane_is_set(machine, operand(machine, instr, 2), i)
            ? combiner_apply(machine, combiner, 0, type, operand(machine, instr, 0) + i,
                             operand(machine, instr, 1) + i)
            : cell_poison(type->width);
}

// (start, vector, mask, length)
static void run_predicated_reduce(Machine *machine, const Instr *instr) {
  const Type *type = instr->operands[1].type;
  Combiner combiner = {type->format ? COMBINE_FLOAT : COMBINE_INTEGER, instr->variant};
  Cell total = *operand(machine, instr, 0);
  for (uint32_t i = 0, length = active_length(machine, instr); i < length; i++)
    if (lane_is_set(machine, operand(machine, instr, 2), i))
      total = combiner_apply(machine, combiner, 0, type, &total, operand(machine, instr, 1) + i);
  *result(machine, instr, 0) = total;
}

static void run_active_lanes(Machine *machine, const Instr *instr) {
  const Cell *base = operand(machine, instr, 0), *end = operand(machine, instr, 1);
  for (uint32_t i = 0; i < instr->results->type->cells; i++)
    result(machine, instr, 0)[i] =
        cell_smeared(base->bits < end->bits && i < end->bits - base->bits,
                     taint_join(base->taint, end->taint), 1);
}

// Where the lanes lie: side by side, at a pointer each, or only the set ones side by side.
enum { CONSECUTIVE, SCATTERED, PACKED };

// A load is (address, mask, [other lanes]), and a store (value, address, mask).
static void run_masked(Machine *machine, const Instr *instr) {
  bool is_store = !instr->result_count;
  const Register *vector = is_store ? instr->operands : instr->results;
  const Type *type = vector->type->element;
  if (type->width != 8 * type->stride)
    machine_stop(machine, STOP_UNSUPPORTED, "a vector access to elements that are not whole bytes");
  if (!is_store && instr->operand_count > 2)
    machine_assign(machine, vector, &instr->operands[2], 1);
  else if (!is_store)
    machine_fill_results(machine, instr, TAINT_POISON);
  const Cell *address = operand(machine, instr, is_store);
  bool is_scattered = instr->variant == SCATTERED;
  for (uint32_t i = 0, taken = 0; i < vector->type->cells; i++) {
    if (!lane_is_set(machine, operand(machine, instr, is_store + 1), i))
      continue;
    uint64_t offset = (instr->variant == PACKED ? taken++ : i) * type->stride;
    Cell pointer = is_scattered ? address[i] : pointer_offset(*address, (int64_t)offset);
    uint64_t align = is_scattered || !offset ? (uint64_t)instr->immediate : 0;
    if (is_store)
      memory_store(machine, &pointer, type, align, machine_cells(machine, vector) + i);
    else
      memory_load(machine, &pointer, type, align, machine_cells(machine, vector) + i);
  }
}

#define PREDICATED(name, import, op) {"llvm.intr.vp." name, run_predicated, import, op, SINCE(2)}
#define REDUCE(name, import, op)                                                                   \
  {"llvm.intr.vp.reduce." name, run_predicated_reduce, import, op, SINCE(2)}
#define MASKED(name, variant, traits)                                                              \
  {"llvm.intr.masked." name, run_masked, import_alignment, variant, (traits) | SINCE(2)}

const OpDef llvm_vector_ops[] = {
    PREDICATED("add", NULL, INT_ADD),
    PREDICATED("sub", NULL, INT_SUB),
    PREDICATED("mul", NULL, INT_MUL),
    PREDICATED("sdiv", NULL, INT_SDIV),
    PREDICATED("udiv", NULL, INT_UDIV),
    PREDICATED("srem", NULL, INT_SREM),
    PREDICATED("urem", NULL, INT_UREM),
    PREDICATED("ashr", NULL, INT_ASHR),
    PREDICATED("lshr", NULL, INT_LSHR),
    PREDICATED("shl", NULL, INT_SHL),
    PREDICATED("or", NULL, INT_OR),
    PREDICATED("and", NULL, INT_AND),
    PREDICATED("xor", NULL, INT_XOR),
    PREDICATED("fadd", import_float, FLOAT_ADD),
    PREDICATED("fsub", import_float, FLOAT_SUB),
    PREDICATED("fmul", import_float, FLOAT_MUL),
    PREDICATED("fdiv", import_float, FLOAT_DIV),
    PREDICATED("frem", import_float, FLOAT_REM),
    REDUCE("add", NULL, INT_ADD),
    REDUCE("mul", NULL, INT_MUL),
    REDUCE("and", NULL, INT_AND),
    REDUCE("or", NULL, INT_OR),
    REDUCE("xor", NULL, INT_XOR),
    REDUCE("smax", NULL, INT_SMAX),
    REDUCE("smin", NULL, INT_SMIN),
    REDUCE("umax", NULL, INT_UMAX),
    REDUCE("umin", NULL, INT_UMIN),
    REDUCE("fadd", import_float, FLOAT_ADD),
    REDUCE("fmul", import_float, FLOAT_MUL),
    REDUCE("fmax", import_float, FLOAT_MAXNUM),
    REDUCE("fmin", import_float, FLOAT_MINNUM),
    MASKED("load", CONSECUTIVE, TRAIT_READS),
    MASKED("store", CONSECUTIVE, TRAIT_STORES),
    MASKED("gather", SCATTERED, TRAIT_READS),
    MASKED("scatter", SCATTERED, TRAIT_STORES),
    MASKED("expandload", PACKED, TRAIT_READS),
    MASKED("compressstore", PACKED, TRAIT_STORES),
    {"llvm.intr.get.active.lane.mask", run_active_lanes, NULL, 0, SINCE(2)},
    {"llvm.intr.vscale", run_vscale, NULL, 0, SINCE(2)},
    {"llvm.intr.stepvector", run_step, NULL, 0, SINCE(2)},
    {"llvm.intr.vector.interleave2", run_interleave, NULL, 0, SINCE(2)},
    {"llvm.intr.vector.deinterleave2", run_deinterleave, NULL, 0, SINCE(2)},
    {"llvm.intr.vector.extract", run_extract_part, import_part_position, 0, SINCE(2)},
    {"llvm.intr.vector.insert", run_insert_part, import_part_position, 1, SINCE(2)},
    {0},
};
