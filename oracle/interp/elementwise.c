#include "oracle/interp/elementwise.h"

#include <math.h>

// Runs the statement for each lane `i` of the first result, which is `out`; `in` is operand 0.
#define EACH_LANE(statement)                                                                       \
  const Cell *in = operand(machine, instr, 0);                                                     \
  Cell *out = result(machine, instr, 0);                                                           \
  for (uint32_t i = 0, lanes = instr->results->type->cells; i < lanes; i++)                        \
  statement

void run_nothing(Machine *machine, const Instr *instr) {
  (void)machine;
  (void)instr;
}

void run_identity(Machine *machine, const Instr *instr) {
  machine_assign(machine, instr->results, instr->operands, instr->result_count);
}

void run_constant(Machine *machine, const Instr *instr) {
  cells_copy(result(machine, instr, 0), instr->data, instr->results->type->cells);
}

void run_unknown(Machine *machine, const Instr *instr) {
  machine_fill_results(machine, instr, (Taint)instr->variant);
}

void run_zero(Machine *machine, const Instr *instr) {
  type_fill_zero(instr->results->type, result(machine, instr, 0));
}

// The common case: a defined scalar of at most 64 bits, and an op that cannot fail.
static bool run_plain_binary(Machine *machine, const Instr *instr) {
  const Cell *left = operand(machine, instr, 0), *right = operand(machine, instr, 1);
  const Type *type = instr->results->type;
  if (left->taint || right->taint || instr->flags || type->cells != 1 || type->width > 64)
    return false;
  uint64_t a = (uint64_t)left->bits, b = (uint64_t)right->bits, bits;
  switch (instr->variant) {
  case INT_ADD: bits = a + b; break;
  case INT_SUB: bits = a - b; break;
  case INT_MUL: bits = a * b; break;
  case INT_AND: bits = a & b; break;
  case INT_OR: bits = a | b; break;
  case INT_XOR: bits = a ^ b; break;
  default: return false;
  }
  cell_set(result(machine, instr, 0), bits & (UINT64_MAX >> (64 - type->width)));
  return true;
}

void run_integer_binary(Machine *machine, const Instr *instr) {
  if (run_plain_binary(machine, instr))
    return;
  const Cell *right = operand(machine, instr, 1);
  unsigned width = instr->results->type->width;
  EACH_LANE(out[i] =
                integer_binary(machine, instr->variant, instr->flags, width, &in[i], &right[i]));
}

void run_integer_compare(Machine *machine, const Instr *instr) {
  const Cell *right = operand(machine, instr, 1);
  unsigned width = instr->operands->type->width;
  EACH_LANE(out[i] = integer_compare(machine, instr->variant, width, &in[i], &right[i]));
}

void run_integer_resize(Machine *machine, const Instr *instr) {
  unsigned from = instr->operands->type->width, to = instr->results->type->width;
  EACH_LANE(out[i] = integer_resize(&in[i], from, to, instr->variant, instr->flags));
}

void run_select(Machine *machine, const Instr *instr) {
  const Cell *if_true = operand(machine, instr, 1), *if_false = operand(machine, instr, 2);
  const Type *type = instr->results->type;
  bool by_lane = instr->operands->type->cells > 1;
  EACH_LANE(out[i] = integer_select(&in[by_lane ? i : 0], &if_true[i], &if_false[i],
                                    type->width ? type->width : type_of_cell(type, i)->width));
}

void run_bitcast(Machine *machine, const Instr *instr) {
  bytes_bitcast(instr->operands->type, operand(machine, instr, 0), instr->results->type,
                result(machine, instr, 0), machine->program->layout->big_endian);
}

void run_float(Machine *machine, const Instr *instr) {
  unsigned last = floating_arity(instr->variant) - 1;
  const Cell *second = operand(machine, instr, last > 0), *third = operand(machine, instr, last);
  RealFormat format = instr->results->type->format;
  EACH_LANE(out[i] = floating_apply(machine, instr->variant, instr->flags, format,
                                    (const Cell *[]){&in[i], &second[i], &third[i]}));
}

void run_float_compare(Machine *machine, const Instr *instr) {
  const Cell *right = operand(machine, instr, 1);
  RealFormat format = instr->operands->type->format;
  EACH_LANE(out[i] =
                floating_compare(machine, instr->variant, instr->flags, format, &in[i], &right[i]));
}

void run_float_resize(Machine *machine, const Instr *instr) {
  RealFormat from = instr->operands->type->format, to = instr->results->type->format;
  EACH_LANE(out[i] = floating_resize(machine, &in[i], from, to, instr->flags));
}

void run_float_to_integer(Machine *machine, const Instr *instr) {
  RealFormat format = instr->operands->type->format;
  unsigned width = instr->results->type->width;
  EACH_LANE(out[i] = floating_to_integer(&in[i], format, width, instr->variant));
}

void run_integer_to_float(Machine *machine, const Instr *instr) {
  unsigned width = instr->operands->type->width;
  RealFormat format = instr->results->type->format;
  EACH_LANE({
    Cell checked = integer_resize(&in[i], width, width, false,
                                  instr->variant == UNSIGNED ? instr->flags & INT_NON_NEGATIVE : 0);
    out[i] = floating_from_integer(&checked, width, instr->variant, format);
  });
}

void run_integer_magnitude(Machine *machine, const Instr *instr) {
  unsigned width = instr->results->type->width;
  EACH_LANE({
    Cell negated = integer_binary(machine, INT_SUB, instr->flags, width, &(Cell){0}, &in[i]);
    out[i] = integer_binary(machine, INT_SMAX, 0, width, &in[i], &negated);
  });
}

static Cell count_bits(BitCount what, bool zero_is_poison, unsigned width, const Cell *cell) {
  Bits bits = cell->bits;
  unsigned count = what == COUNT_ONES ? (unsigned)(__builtin_popcountll((uint64_t)bits) +
                                                   __builtin_popcountll((uint64_t)(bits >> 64)))
                   : !bits            ? width
                   : what == COUNT_LEADING_ZEROS ? width - bits_length(bits)
                                                 : bits_trailing_zeros(bits);
  Taint taint = cell->taint;
  if (zero_is_poison && !(bits & ~cell->unknown))
    taint = taint ? taint_join(taint, TAINT_DOUBTFUL) : TAINT_POISON;
  return cell_smeared(count & bits_mask(width), taint, width);
}

void run_integer_count_bits(Machine *machine, const Instr *instr) {
  unsigned width = instr->results->type->width;
  EACH_LANE(out[i] = count_bits(instr->variant, instr->flags & INT_NSW, width, &in[i]));
}

// By repeated squaring, as compiler-rt's powi does. The order of the products is not specified.
static Cell integer_power(Machine *machine, uint32_t flags, RealFormat format, Cell base,
                          SignedBits exponent) {
  Cell one = cell_of(real_encode(1, format)), power = one;
  flags |= FAST_INEXACT;
  for (Bits rest = exponent < 0 ? -(Bits)exponent : (Bits)exponent; rest; rest >>= 1) {
    if (rest & 1)
      power = floating_apply(machine, FLOAT_MUL, flags, format, (const Cell *[]){&power, &base});
    if (rest > 1)
      base = floating_apply(machine, FLOAT_MUL, flags, format, (const Cell *[]){&base, &base});
  }
  return exponent < 0
             ? floating_apply(machine, FLOAT_DIV, flags, format, (const Cell *[]){&one, &power})
             : power;
}

void run_float_integer_power(Machine *machine, const Instr *instr) {
  const Type *type = instr->results->type, *exponent_type = instr->operands[1].type;
  EACH_LANE({
    const Cell *exponent = operand(machine, instr, 1) + (exponent_type->cells > 1 ? i : 0);
    out[i] = integer_power(machine, instr->flags, type->format, in[i],
                           bits_signed(exponent->bits, exponent_type->width));
    if (exponent->taint || in[i].taint >= TAINT_DOUBTFUL)
      out[i] = cell_smeared(out[i].bits, taint_join(exponent->taint, in[i].taint), type->width);
  });
}

void import_constant(Importer *importer, MlirOperation op, Instr *instr) {
  const Type *type = instr->results->type;
  Cell *cells = ARENA_NEW(importer->arena, Cell, type->cells);
  instr->data = cells;
  // A scalable constant is one number in every lane.
  if (!attribute_value(ir_attr(op, "value"), 0, type->scalable ? type->element : type, cells))
    import_refuse(importer, instr, "with this kind of value");
  for (uint32_t lane = 1; type->scalable && lane < type->cells; lane++)
    cells[lane] = cells[0];
}

void run_shuffle(Machine *machine, const Instr *instr) {
  const IntegerList *mask = instr->data;
  const Type *type = instr->results->type;
  uint32_t row = type->cells / mask->count, first_cells = instr->operands->type->cells;
  for (uint32_t lane = 0; lane < type->cells; lane++) {
    int64_t picked = mask->items[lane / row], source = picked * row + lane % row;
    result(machine, instr, 0)[lane] = picked < 0 ? cell_poison(type->width)
                                      : source < first_cells
                                          ? operand(machine, instr, 0)[source]
                                          : operand(machine, instr, 1)[source - first_cells];
  }
}

void import_shuffle(Importer *importer, MlirOperation op, Instr *instr) {
  IntegerList mask = attribute_integers(importer->arena, ir_attr(op, "mask"));
  // A scalable shuffle's mask is a splat, of which the attribute has the least number of lanes.
  if (instr->results->type->scalable && instr->results->type->rank == 1) {
    int64_t *lanes = ARENA_NEW(importer->arena, int64_t, instr->results->type->cells);
    for (uint32_t i = 0; i < instr->results->type->cells; i++)
      lanes[i] = mask.items[i % mask.count];
    mask = (IntegerList){.items = lanes, .count = instr->results->type->cells};
  }
  instr->data = arena_copy(importer->arena, &mask, sizeof mask);
}

void import_exact(Importer *importer, MlirOperation op, Instr *instr) {
  (void)importer;
  instr->flags = attribute_is_set(op, "isExact") || attribute_is_set(op, "exact") ? INT_EXACT : 0;
}

void import_predicate(Importer *importer, MlirOperation op, Instr *instr) {
  (void)importer;
  instr->variant = (int)attribute_integer(op, "predicate", 0);
}

static bool is_uncomputable(const Type *type) {
  while (type->kind == TYPE_VECTOR || (type->kind == TYPE_STRUCT && type->count))
    type = type->fields ? type->fields->type : type->element;
  return type->kind == TYPE_REAL && type->format == REAL_OTHER;
}

void import_float(Importer *importer, MlirOperation op, Instr *instr) {
  static const Keyword keywords[] = {{"nnan", FAST_NNAN},
                                     {"ninf", FAST_NINF},
                                     {"nsz", FAST_NSZ},
                                     {"contract", FAST_CONTRACT},
                                     {"reassoc", FAST_INEXACT},
                                     {"arcp", FAST_INEXACT},
                                     {"afn", FAST_INEXACT},
                                     {"fast", FAST_NNAN | FAST_NINF | FAST_VALUE_CHANGING},
                                     {0}};
  importer->program->arithmetic_hash += hash_scramble(pointer_key(op.ptr));
  MlirAttribute flags = ir_attr(op, "fastmath");
  instr->flags = attribute_keywords(
      importer, mlirAttributeIsNull(flags) ? ir_attr(op, "fastmathFlags") : flags, keywords);
  instr->flags |= importer->function->math;
  for (uint32_t i = 0; i < instr->operand_count + instr->result_count; i++)
    if (is_uncomputable(instr->operands[i].type))
      import_refuse(importer, instr, "on floats other than half, bfloat, single and double");
}

void import_float_predicate(Importer *importer, MlirOperation op, Instr *instr) {
  import_predicate(importer, op, instr);
  import_float(importer, op, instr);
}

bool combiner_from_rmw_kind(int64_t kind, const Type *type, Combiner *combiner) {
  static const Combiner by_kind[] = {
      {COMBINE_FLOAT, FLOAT_ADD},    {COMBINE_INTEGER, INT_ADD},     {COMBINE_INTEGER, INT_AND},
      {COMBINE_ASSIGN, 0},           {COMBINE_FLOAT, FLOAT_MAXIMUM}, {COMBINE_FLOAT, FLOAT_MAXNUM},
      {COMBINE_INTEGER, INT_SMAX},   {COMBINE_INTEGER, INT_UMAX},    {COMBINE_FLOAT, FLOAT_MINIMUM},
      {COMBINE_FLOAT, FLOAT_MINNUM}, {COMBINE_INTEGER, INT_SMIN},    {COMBINE_INTEGER, INT_UMIN},
      {COMBINE_FLOAT, FLOAT_MUL},    {COMBINE_INTEGER, INT_MUL},     {COMBINE_INTEGER, INT_OR},
      {COMBINE_INTEGER, INT_XOR},
  };
  if ((uint64_t)kind >= COUNT_OF(by_kind) || !type->width)
    return false;
  *combiner = by_kind[kind];
  return combiner->domain != COMBINE_FLOAT || type->format != REAL_OTHER;
}

Cell combiner_apply(Machine *machine, Combiner combiner, uint32_t flags, const Type *type,
                    const Cell *a, const Cell *b) {
  if (combiner.domain == COMBINE_ASSIGN)
    return *b;
  if (combiner.domain == COMBINE_INTEGER)
    return integer_binary(machine, combiner.op, 0, type->width, a, b);
  return floating_apply(machine, combiner.op, flags, type->format, (const Cell *[]){a, b, b});
}

static Bits integer_identity(IntegerOp op, unsigned width) {
  switch (op) {
  case INT_MUL: return 1;
  case INT_AND:
  case INT_UMIN: return bits_mask(width);
  case INT_SMIN: return bits_mask(width - 1);
  case INT_SMAX: return bits_sign(width);
  default: return 0;
  }
}

// The values that lower-affine starts a reduction from.
static double float_identity(FloatOp op) {
  switch (op) {
  case FLOAT_ADD: return 0;
  case FLOAT_MUL: return 1;
  case FLOAT_MINIMUM: return INFINITY;
  case FLOAT_MAXIMUM: return -INFINITY;
  default: return NAN;
  }
}

Cell combiner_identity(Combiner combiner, const Type *type) {
  if (combiner.domain == COMBINE_ASSIGN)
    return cell_poison(type->width);
  if (combiner.domain == COMBINE_INTEGER)
    return cell_of(integer_identity(combiner.op, type->width));
  return real_result(float_identity(combiner.op), type->format);
}
