// The vector dialect's ops on values: moving lanes around, and masks.
#include "oracle/dialects/vector_lane.h"

#include "oracle/interp/control.h"
#include "oracle/interp/elementwise.h"

static void import_list(Importer *importer, MlirOperation op, Instr *instr, const char *name) {
  IntegerList list = attribute_integers(importer->arena, ir_attr(op, name));
  instr->data = arena_copy(importer->arena, &list, sizeof list);
}

#define LIST_IMPORT(name)                                                                          \
  static void import_##name(Importer *importer, MlirOperation op, Instr *instr) {                  \
    import_list(importer, op, instr, #name);                                                       \
  }
LIST_IMPORT(static_position)
LIST_IMPORT(permutation)
LIST_IMPORT(offsets)
LIST_IMPORT(mask_dim_sizes)

static void run_broadcast(Machine *machine, const Instr *instr) {
  const Type *from = instr->operands->type, *to = instr->results->type;
  EACH_POSITION(to, position, lane) {
    int64_t source[MAX_RANK];
    for (unsigned i = 0; i < from->rank; i++)
      source[i] = from->shape[i] == 1 ? 0 : position[to->rank - from->rank + i];
    result(machine, instr, 0)[lane] = operand(machine, instr, 0)[lane_at(from, source)];
  }
}

// The first lane that the op's position selects. Otherwise fills the result and returns false.
static bool selected_lane(Machine *machine, const Instr *instr, const Register *vector,
                          uint64_t *lane) {
  const IntegerList *stated = instr->data;
  const Register *dynamic = vector + 1;
  int64_t position[MAX_RANK] = {0};
  for (uint32_t i = 0; i < stated->count; i++) {
    Cell index = stated->items[i] == DYNAMIC ? *machine_cells(machine, dynamic++)
                                             : cell_index(stated->items[i]);
    if (index.taint && index.taint != TAINT_POISON)
      machine_stop(machine, STOP_UNSUPPORTED, "a lane number that is unspecified");
    if (index.taint || index.bits >= (uint64_t)vector->type->shape[i]) {
      machine_fill_results(machine, instr, TAINT_POISON);
      return false;
    }
    position[i] = (int64_t)index.bits;
  }
  *lane = lane_at(vector->type, position);
  return true;
}

static void run_extract(Machine *machine, const Instr *instr) {
  uint64_t lane;
  if (selected_lane(machine, instr, &instr->operands[0], &lane))
    cells_copy(result(machine, instr, 0), operand(machine, instr, 0) + lane,
               instr->results->type->cells);
}

static void run_insert(Machine *machine, const Instr *instr) {
  uint64_t lane;
  if (!selected_lane(machine, instr, &instr->operands[1], &lane))
    return;
  machine_assign(machine, instr->results, &instr->operands[1], 1);
  cells_copy(result(machine, instr, 0) + lane, operand(machine, instr, 0),
             instr->operands->type->cells);
}

static void run_from_elements(Machine *machine, const Instr *instr) {
  for (uint32_t i = 0; i < instr->operand_count; i++)
    result(machine, instr, 0)[i] = *operand(machine, instr, i);
}

static void run_to_elements(Machine *machine, const Instr *instr) {
  for (uint32_t i = 0; i < instr->result_count; i++)
    *result(machine, instr, i) = operand(machine, instr, 0)[i];
}

void run_interleave(Machine *machine, const Instr *instr) {
  for (uint32_t lane = 0; lane < instr->results->type->cells; lane++)
    result(machine, instr, 0)[lane] = operand(machine, instr, lane % 2)[lane / 2];
}

// The two halves are two results, or one pair.
void run_deinterleave(Machine *machine, const Instr *instr) {
  uint32_t lanes = instr->operands->type->cells;
  Cell *even = result(machine, instr, 0);
  Cell *odd = instr->result_count > 1 ? result(machine, instr, 1) : even + lanes / 2;
  for (uint32_t lane = 0; lane < lanes; lane++)
    (lane % 2 ? odd : even)[lane / 2] = operand(machine, instr, 0)[lane];
}

static void run_transpose(Machine *machine, const Instr *instr) {
  const IntegerList *permutation = instr->data;
  EACH_POSITION(instr->results->type, position, lane) {
    int64_t source[MAX_RANK] = {0};
    for (uint32_t i = 0; i < permutation->count; i++)
      source[permutation->items[i]] = position[i];
    result(machine, instr, 0)[lane] =
        operand(machine, instr, 0)[lane_at(instr->operands->type, source)];
  }
}

// The lane of `whole` under a position in a slice of it, which covers its last dimensions.
static uint64_t lane_under_slice(const Type *whole, const IntegerList *offsets, const Type *slice,
                                 const int64_t *position) {
  int64_t outer[MAX_RANK] = {0};
  for (uint32_t i = 0; i < offsets->count; i++)
    outer[i] = offsets->items[i];
  for (unsigned i = 0; i < slice->rank; i++)
    outer[whole->rank - slice->rank + i] += position[i];
  return lane_at(whole, outer);
}

static void run_extract_slice(Machine *machine, const Instr *instr) {
  const Type *slice = instr->results->type;
  EACH_POSITION(slice, position, lane)
  result(machine, instr, 0)[lane] = operand(
      machine, instr, 0)[lane_under_slice(instr->operands->type, instr->data, slice, position)];
}

static void run_insert_slice(Machine *machine, const Instr *instr) {
  const Type *slice = instr->operands->type;
  machine_assign(machine, instr->results, &instr->operands[1], 1);
  EACH_POSITION(slice, position, lane)
  result(machine, instr, 0)[lane_under_slice(instr->results->type, instr->data, slice, position)] =
      operand(machine, instr, 0)[lane];
}

void run_step(Machine *machine, const Instr *instr) {
  for (uint32_t lane = 0; lane < instr->results->type->cells; lane++)
    result(machine, instr, 0)[lane] = cell_of(lane & bits_mask(instr->results->type->width));
}

// The limits are the op's operands, or its attribute when it has none.
static void run_mask(Machine *machine, const Instr *instr) {
  const Type *type = instr->results->type;
  const IntegerList *stated = instr->data;
  EACH_POSITION(type, position, lane) {
    bool is_set = true;
    Taint taint = TAINT_NONE;
    for (unsigned i = 0; i < (type->rank ? type->rank : 1); i++) {
      int64_t scale = type->scalable >> i & 1 ? VSCALE : 1;
      Cell limit = stated ? cell_index(stated->items[i] * scale) : *operand(machine, instr, i);
      is_set &= position[i] < (int64_t)limit.bits;
      taint = taint_join(taint, limit.taint);
    }
    result(machine, instr, 0)[lane] = cell_smeared(is_set, taint, 1);
  }
}

static void run_masking(Machine *machine, const Instr *instr) {
  control_run_for_results(machine, instr, 0);
  for (uint32_t lane = 0; instr->operand_count > 1 && lane < instr->results->type->cells; lane++)
    if (!lane_is_set(machine, operand(machine, instr, 0), lane))
      result(machine, instr, 0)[lane] = operand(machine, instr, 1)[lane];
}

// The op inside applies the mask itself, and the verifier admits only those that can.
const Cell *vector_outer_mask(const Machine *machine, const Instr *instr) {
  return instr->parent && instr->parent->run == run_masking ? operand(machine, instr->parent, 0)
                                                            : NULL;
}

static void import_masking(Importer *importer, MlirOperation op, Instr *instr) {
  (void)op;
  const Instr *inner = instr->regions->blocks->instrs;
  if (!string_starts_with(inner->name, "vector."))
    import_refuse(importer, instr, "around %s", inner->name);
  else if (instr->operand_count > 1 && instr->operands->type->cells != instr->results->type->cells)
    import_refuse(importer, instr, "with a mask of another shape than the lanes that it keeps");
}

void run_vscale(Machine *machine, const Instr *instr) {
  *result(machine, instr, 0) = cell_of(VSCALE & bits_mask(instr->results->type->width));
}

void import_part_position(Importer *importer, MlirOperation op, Instr *instr) {
  bool inserts = instr->operand_count > 1;
  const Type *part = inserts ? instr->operands[instr->variant].type : instr->results->type;
  const Type *whole = instr->operands[inserts && !instr->variant].type;
  uint64_t position = (uint64_t)attribute_integer(op, "pos", 0);
  instr->immediate = (int64_t)(position * (part->scalable ? VSCALE : 1));
  if (position > whole->cells || instr->immediate + part->cells > whole->cells)
    import_refuse(importer, instr, "with a part that needs a vscale above %d", VSCALE);
}

void run_extract_part(Machine *machine, const Instr *instr) {
  cells_copy(result(machine, instr, 0), operand(machine, instr, 0) + instr->immediate,
             instr->results->type->cells);
}

void run_insert_part(Machine *machine, const Instr *instr) {
  const Register *part = &instr->operands[instr->variant];
  machine_assign(machine, instr->results, &instr->operands[!instr->variant], 1);
  cells_copy(result(machine, instr, 0) + instr->immediate, machine_cells(machine, part),
             part->type->cells);
}

const OpDef vector_lane_ops[] = {
    {"vector.broadcast", run_broadcast, NULL, 0, 0},
    {"vector.extract", run_extract, import_static_position, 0, 0},
    {"vector.insert", run_insert, import_static_position, 0, 0},
    {"vector.from_elements", run_from_elements, NULL, 0, 0},
    {"vector.to_elements", run_to_elements, NULL, 0, 0},
    {"vector.shuffle", run_shuffle, import_shuffle, 0, 0},
    {"vector.interleave", run_interleave, NULL, 0, 0},
    {"vector.deinterleave", run_deinterleave, NULL, 0, 0},
    {"vector.transpose", run_transpose, import_permutation, 0, 0},
    {"vector.extract_strided_slice", run_extract_slice, import_offsets, 0, 0},
    {"vector.insert_strided_slice", run_insert_slice, import_offsets, 0, 0},
    {"vector.shape_cast", run_identity, NULL, 0, 0},
    {"vector.bitcast", run_bitcast, NULL, 0, 0},
    {"vector.step", run_step, NULL, 0, 0},
    {"vector.create_mask", run_mask, NULL, 0, 0},
    {"vector.constant_mask", run_mask, import_mask_dim_sizes, 0, 0},
    {"vector.fma", run_float, import_float, FLOAT_FMA, 0},
    {"vector.mask", run_masking, import_masking, 0, SINCE(2)},
    {"vector.yield", run_nothing, NULL, 0, 0},
    {"vector.vscale", run_vscale, NULL, 0, SINCE(2)},
    {"vector.scalable.extract", run_extract_part, import_part_position, 0, SINCE(2)},
    {"vector.scalable.insert", run_insert_part, import_part_position, 0, SINCE(2)},
    {0},
};
