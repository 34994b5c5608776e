// The vector dialect's ops on values: moving lanes around, and reducing them.
#include "oracle/interp/elementwise.h"
#include "oracle/interp/format.h"
#include "oracle/interp/observe.h"
#include "oracle/interp/view.h"

static uint64_t lane_at(const Type *type, const int64_t *position) {
  uint64_t lane = 0;
  for (unsigned i = 0; i < type->rank; i++)
    lane = lane * (uint64_t)type->shape[i] + (uint64_t)position[i];
  return lane;
}

// Loops over a vector type's positions in row-major order, counting them in `lane`.
#define EACH_POSITION(type, position, lane)                                                        \
  int64_t position[MAX_RANK] = {0};                                                                \
  for (uint32_t lane = 0; (lane) < (type)->cells;                                                  \
       (lane)++, view_next_index((type)->rank, (type)->shape, position))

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

static void run_interleave(Machine *machine, const Instr *instr) {
  for (uint32_t lane = 0; lane < instr->results->type->cells; lane++)
    result(machine, instr, 0)[lane] = operand(machine, instr, lane % 2)[lane / 2];
}

static void run_deinterleave(Machine *machine, const Instr *instr) {
  for (uint32_t lane = 0; lane < instr->operands->type->cells; lane++)
    result(machine, instr, lane % 2)[lane / 2] = operand(machine, instr, 0)[lane];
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

static void run_step(Machine *machine, const Instr *instr) {
  for (uint32_t lane = 0; lane < instr->results->type->cells; lane++)
    result(machine, instr, 0)[lane] = cell_of(lane);
}

// The limits are the op's operands, or its attribute when it has none.
static void run_mask(Machine *machine, const Instr *instr) {
  const Type *type = instr->results->type;
  const IntegerList *stated = instr->data;
  EACH_POSITION(type, position, lane) {
    bool is_set = true;
    Taint taint = TAINT_NONE;
    for (unsigned i = 0; i < (type->rank ? type->rank : 1); i++) {
      Cell limit = stated ? cell_index(stated->items[i]) : *operand(machine, instr, i);
      is_set &= position[i] < (int64_t)limit.bits;
      taint = taint_join(taint, limit.taint);
    }
    result(machine, instr, 0)[lane] = cell_smeared(is_set, taint, 1);
  }
}

typedef struct {
  Combiner combiner;
  IntegerList dimensions;
} Reduction;

static void import_reduction(Importer *importer, MlirOperation op, Instr *instr) {
  enum { INTEGER = 1 << 8, FLOAT = 1 << 9, OP = 0xff };
  static const Keyword integer_kinds[] = {
      {"add", INTEGER | INT_ADD},    {"mul", INTEGER | INT_MUL},
      {"minui", INTEGER | INT_UMIN}, {"minsi", INTEGER | INT_SMIN},
      {"maxui", INTEGER | INT_UMAX}, {"maxsi", INTEGER | INT_SMAX},
      {"and", INTEGER | INT_AND},    {"or", INTEGER | INT_OR},
      {"xor", INTEGER | INT_XOR},    {0}};
  static const Keyword float_kinds[] = {{"add", FLOAT | FLOAT_ADD},
                                        {"mul", FLOAT | FLOAT_MUL},
                                        {"minnumf", FLOAT | FLOAT_MINNUM},
                                        {"maxnumf", FLOAT | FLOAT_MAXNUM},
                                        {"minimumf", FLOAT | FLOAT_MINIMUM},
                                        {"maximumf", FLOAT | FLOAT_MAXIMUM},
                                        {0}};
  bool is_float = instr->operands->type->element->kind == TYPE_REAL;
  uint32_t kind =
      attribute_keywords(importer, ir_attr(op, "kind"), is_float ? float_kinds : integer_kinds);
  Reduction reduction = {{is_float ? COMBINE_FLOAT : COMBINE_INTEGER, (int)(kind & OP)},
                         attribute_integers(importer->arena, ir_attr(op, "reduction_dims"))};
  instr->data = arena_copy(importer->arena, &reduction, sizeof reduction);
  import_float(importer, op, instr);
  if (!kind)
    import_refuse(importer, instr, "of this kind");
}

static void run_reduction(Machine *machine, const Instr *instr) {
  Combiner combiner = ((const Reduction *)instr->data)->combiner;
  const Type *type = instr->operands->type;
  const Cell *lanes = operand(machine, instr, 0);
  bool has_accumulator = instr->operand_count > 1;
  Cell total = has_accumulator ? *operand(machine, instr, 1) : lanes[0];
  // Without an accumulator the lowering starts a sum at +0, while the folder starts at lane 0.
  bool is_open_sum =
      !has_accumulator && combiner.domain == COMBINE_FLOAT && combiner.op == FLOAT_ADD;
  for (uint32_t lane = !has_accumulator; lane < type->cells; lane++)
    total = combiner_apply(machine, combiner, instr->flags, type, &total, &lanes[lane]);
  if (is_open_sum && !total.taint && total.bits == bits_sign(type->width))
    total = cell_tainted(total.bits, total.bits, TAINT_UNSPECIFIED);
  *result(machine, instr, 0) = total;
}

static void run_multi_reduction(Machine *machine, const Instr *instr) {
  const Reduction *reduction = instr->data;
  const Type *type = instr->operands->type;
  bool is_reduced[MAX_RANK] = {0};
  for (uint32_t i = 0; i < reduction->dimensions.count; i++)
    is_reduced[reduction->dimensions.items[i]] = true;
  machine_assign(machine, instr->results, &instr->operands[1], 1);
  EACH_POSITION(type, position, lane) {
    uint64_t kept = 0;
    for (unsigned i = 0; i < type->rank; i++)
      kept = is_reduced[i] ? kept : kept * (uint64_t)type->shape[i] + (uint64_t)position[i];
    Cell *total = &result(machine, instr, 0)[kept];
    // The op leaves the order open.
    *total = combiner_apply(machine, reduction->combiner, FAST_INEXACT, type, total,
                            &operand(machine, instr, 0)[lane]);
  }
}

static void import_print(Importer *importer, MlirOperation op, Instr *instr) {
  static const Keyword punctuation[] = {
      {"no_punctuation", 1}, {"comma", 2}, {"open", 3}, {"close", 4}, {0}};
  static const char *const endings[] = {"\n", "", ", ", "( ", " )"};
  MlirAttribute literal = ir_attr(op, "stringLiteral");
  if (mlirAttributeIsNull(literal)) {
    instr->data = endings[attribute_keywords(importer, ir_attr(op, "punctuation"), punctuation)];
    return;
  }
  MlirStringRef text = mlirStringAttrGetValue(literal);
  instr->data = arena_strndup(importer->arena, text.data, text.length);
}

static void run_print(Machine *machine, const Instr *instr) {
  Cell ending = cell_of(hash_bytes(instr->data, strlen(instr->data)));
  Value values[2] = {{&type_word, &ending}};
  if (instr->operand_count) {
    values[1] = values[0];
    values[0] = (Value){instr->operands->type, operand(machine, instr, 0)};
  }
  observe_effect(machine, "a print", values, 1 + instr->operand_count);
  Text *output = observe_output(machine);
  if (output && instr->operand_count)
    format_value(machine, values->type, values->cells, output);
  if (output)
    text_puts(output, instr->data);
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
    {"vector.reduction", run_reduction, import_reduction, 0, 0},
    {"vector.multi_reduction", run_multi_reduction, import_reduction, 0, 0},
    {"vector.print", run_print, import_print, 0, 0},
    {0},
};
