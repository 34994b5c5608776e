// The vector dialect's reductions, scans and products.
#include "oracle/dialects/vector_reduce.h"
#include "oracle/dialects/vector_lane.h"
#include "oracle/interp/elementwise.h"

enum { MAX_ITERATORS = 2 * MAX_RANK };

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
  VectorReduction reduction = {
      .combiner = {is_float ? COMBINE_FLOAT : COMBINE_INTEGER, (int)(kind & OP)},
      .dimensions = attribute_integers(importer->arena, ir_attr(op, "reduction_dims"))};
  instr->data = arena_copy(importer->arena, &reduction, sizeof reduction);
  import_float(importer, op, instr);
  if (!kind)
    import_refuse(importer, instr, "of this kind");
}

static Combiner combiner_of(const Instr *instr) {
  return ((const VectorReduction *)instr->data)->combiner;
}

static bool is_float_sum(Combiner combiner) {
  return combiner.domain == COMBINE_FLOAT && combiner.op == FLOAT_ADD;
}

static void run_reduction(Machine *machine, const Instr *instr) {
  Combiner combiner = combiner_of(instr);
  const Type *type = instr->operands->type;
  const Cell *lanes = operand(machine, instr, 0), *mask = vector_outer_mask(machine, instr);
  bool has_accumulator = instr->operand_count > 1, has_total = has_accumulator;
  // The lowerings differ on what no floats at all come to.
  Cell total = has_accumulator                    ? *operand(machine, instr, 1)
               : combiner.domain == COMBINE_FLOAT ? cell_unknown(TAINT_UNSPECIFIED, type->width)
                                                  : combiner_identity(combiner, type);
  for (uint32_t lane = 0; lane < type->cells; lane++) {
    if (!lane_is_set(machine, mask, lane))
      continue;
    total = has_total ? combiner_apply(machine, combiner, instr->flags, type, &total, &lanes[lane])
                      : lanes[lane];
    has_total = true;
  }
  // Without an accumulator the lowering starts a sum at +0, while the folder starts at lane 0.
  if (!has_accumulator && is_float_sum(combiner) && !total.taint &&
      total.bits == bits_sign(type->width))
    total = cell_tainted(total.bits, total.bits, TAINT_UNSPECIFIED);
  *result(machine, instr, 0) = total;
}

static void run_multi_reduction(Machine *machine, const Instr *instr) {
  const VectorReduction *reduction = instr->data;
  const Type *type = instr->operands->type;
  const Cell *mask = vector_outer_mask(machine, instr);
  unsigned reduced = 0;
  for (uint32_t i = 0; i < reduction->dimensions.count; i++)
    reduced |= 1U << reduction->dimensions.items[i];
  machine_assign(machine, instr->results, &instr->operands[1], 1);
  EACH_POSITION(type, position, lane) {
    Cell *total = &result(machine, instr, 0)[kept_lane(type, position, reduced)];
    // The op leaves the order open.
    if (lane_is_set(machine, mask, lane))
      *total = combiner_apply(machine, reduction->combiner, FAST_INEXACT, type, total,
                              &operand(machine, instr, 0)[lane]);
  }
}

// immediate: the dimension; variant: whether a lane counts towards its own result.
static void import_scan(Importer *importer, MlirOperation op, Instr *instr) {
  instr->immediate = attribute_integer(op, "reduction_dim", 0);
  instr->variant = attribute_is_set(op, "inclusive");
  import_reduction(importer, op, instr);
}

// As in the lowering, an inclusive scan does not use its initial value.
static void run_scan(Machine *machine, const Instr *instr) {
  const Type *type = instr->operands->type;
  const Cell *in = operand(machine, instr, 0);
  Cell *out = result(machine, instr, 0);
  int64_t unit[MAX_RANK] = {0};
  unit[instr->immediate] = 1;
  uint64_t step = lane_at(type, unit);
  EACH_POSITION(type, position, lane) {
    uint64_t line = kept_lane(type, position, 1U << instr->immediate);
    if (position[instr->immediate])
      out[lane] = combiner_apply(machine, combiner_of(instr), 0, type, &out[lane - step],
                                 &in[instr->variant ? lane : lane - step]);
    else
      out[lane] = instr->variant ? in[lane] : operand(machine, instr, 1)[line];
    result(machine, instr, 1)[line] = out[lane];
  }
}

static Cell multiply(Machine *machine, uint32_t flags, const Type *type, const Cell *a,
                     const Cell *b) {
  Combiner times =
      type->format ? (Combiner){COMBINE_FLOAT, FLOAT_MUL} : (Combiner){COMBINE_INTEGER, INT_MUL};
  return combiner_apply(machine, times, flags, type, a, b);
}

static void run_outer_product(Machine *machine, const Instr *instr) {
  const Type *type = instr->results->type;
  const Cell *mask = vector_outer_mask(machine, instr);
  uint32_t columns = instr->operands[1].type->cells;
  for (uint32_t lane = 0; lane < type->cells; lane++) {
    const Cell *a = operand(machine, instr, 0) + lane / columns;
    const Cell *b = operand(machine, instr, 1) + lane % columns;
    const Cell *total = instr->operand_count > 2 ? operand(machine, instr, 2) + lane : NULL;
    Cell product = multiply(machine, 0, type, a, b), *out = result(machine, instr, 0) + lane;
    if (!lane_is_set(machine, mask, lane))
      *out = total ? *total : cell_unknown(TAINT_DOUBTFUL, type->width);
    else if (total && is_float_sum(combiner_of(instr)))
      *out = floating_apply(machine, FLOAT_FMA, 0, type->format, (const Cell *[]){a, b, total});
    else
      *out =
          total ? combiner_apply(machine, combiner_of(instr), 0, type, &product, total) : product;
  }
}

static void import_contract(Importer *importer, MlirOperation op, Instr *instr) {
  import_reduction(importer, op, instr);
  VectorReduction *reduction = (VectorReduction *)instr->data;
  for (intptr_t i = 0; instr->row && i < 3; i++) {
    const AffineMap *map = reduction->maps[i] = type_table_map(
        importer->types,
        mlirAffineMapAttrGetValue(mlirArrayAttrGetElement(ir_attr(op, "indexing_maps"), i)));
    if (!map || map->input_count > MAX_ITERATORS)
      import_refuse(importer, instr, "with more than %d iterators", MAX_ITERATORS);
    else if (!instr->operands[i].type->format != !instr->results->type->format ||
             instr->operands[i].type->width > instr->results->type->width)
      import_refuse(importer, instr, "on elements that do not extend to the result's");
  }
}

static uint64_t contracted_lane(const Instr *instr, unsigned index, const int64_t *point) {
  const AffineMap *map = ((const VectorReduction *)instr->data)->maps[index];
  int64_t position[MAX_RANK] = {0};
  for (unsigned i = 0; i < map->result_count; i++)
    position[i] = point[map->results[i].input];
  return lane_at(instr->operands[index].type, position);
}

static Cell factor(Machine *machine, const Instr *instr, unsigned index, const int64_t *point) {
  const Type *from = instr->operands[index].type, *to = instr->results->type;
  const Cell *cell = operand(machine, instr, index) + contracted_lane(instr, index, point);
  if (!to->format)
    return integer_resize(cell, from->width, to->width, true, 0);
  return from->format == to->format ? *cell
                                    : floating_resize(machine, cell, from->format, to->format, 0);
}

// The op leaves the order open, and whether products are fused. Its mask is shaped like its loops.
static void run_contract(Machine *machine, const Instr *instr) {
  const VectorReduction *reduction = instr->data;
  const Type *type = instr->results->type;
  const Cell *mask = vector_outer_mask(machine, instr);
  int64_t sizes[MAX_ITERATORS] = {0}, point[MAX_ITERATORS] = {0};
  for (unsigned side = 0; side < 2; side++)
    for (unsigned i = 0; i < reduction->maps[side]->result_count; i++)
      sizes[reduction->maps[side]->results[i].input] = instr->operands[side].type->shape[i];
  machine_assign(machine, instr->results, &instr->operands[2], 1);
  uint64_t lane = 0;
  do {
    machine_spend(machine, 1);
    if (!lane_is_set(machine, mask, lane++))
      continue;
    Cell a = factor(machine, instr, 0, point), b = factor(machine, instr, 1, point);
    Cell product = multiply(machine, FAST_INEXACT, type, &a, &b);
    Cell *total = result(machine, instr, 0) + contracted_lane(instr, 2, point);
    *total = combiner_apply(machine, reduction->combiner, FAST_INEXACT, type, total, &product);
  } while (view_next_index(reduction->maps[0]->input_count, sizes, point));
}

const OpDef vector_reduce_ops[] = {
    {"vector.reduction", run_reduction, import_reduction, 0, 0},
    {"vector.multi_reduction", run_multi_reduction, import_reduction, 0, 0},
    {"vector.scan", run_scan, import_scan, 0, SINCE(2)},
    {"vector.outerproduct", run_outer_product, import_reduction, 0, SINCE(2)},
    {"vector.contract", run_contract, import_contract, 0, SINCE(2)},
    {0},
};
