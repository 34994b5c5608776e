#include "generators/affine/index.h"

#include <mlir-c/AffineExpr.h>
#include <mlir-c/AffineMap.h>
#include <mlir-c/IntegerSet.h>

enum { CANDIDATES = 6 };

const Feature feature_mod_and_div = {
    .name = "mod-and-div", .summary = "mod, floordiv and ceildiv in index maps", .percent = 35};

const Feature feature_semi_affine = {
    .name = "semi-affine", .summary = "products with symbols, and division by them", .percent = 10};

const IndexVariable *gen_index_declare(Gen *gen, GenValue value, IndexRange range, bool is_symbol) {
  IndexVariable *variable = ARENA_NEW(&gen->arena, IndexVariable, 1);
  *variable = (IndexVariable){value, range, is_symbol, gen->scope.model};
  gen->scope.model = variable;
  return variable;
}

const IndexVariable *gen_index_variable(Gen *gen, VariableKind kind) {
  const IndexVariable *candidates[CANDIDATES];
  unsigned count = 0;
  for (const IndexVariable *known = gen->scope.model; known && count < CANDIDATES;
       known = known->next)
    if (kind == WANT_ANY || known->is_symbol == (kind == WANT_SYMBOL))
      candidates[count++] = known;
  return count ? candidates[gen_below(gen, count)] : NULL;
}

IndexForm gen_index_plus(const IndexVariable *variable, int64_t offset) {
  return (IndexForm){.terms = {{variable, 1}}, .offset = offset};
}

static int64_t floor_divide(int64_t number, int64_t divisor) {
  return number / divisor - (number % divisor < 0);
}

static IndexRange divide_range(IndexRange range, Division division, int64_t divisor) {
  if (division == DIVISION_NONE)
    return range;
  int64_t bias = division == DIVISION_CEIL ? divisor - 1 : 0;
  IndexRange quotient = {floor_divide(range.low + bias, divisor),
                         floor_divide(range.high + bias, divisor)};
  if (division != DIVISION_MOD)
    return quotient;
  if (quotient.low != quotient.high)
    return (IndexRange){0, divisor - 1};
  return (IndexRange){range.low - quotient.low * divisor, range.high - quotient.low * divisor};
}

static IndexRange hull(IndexRange first, IndexRange second) {
  return (IndexRange){first.low < second.low ? first.low : second.low,
                      first.high > second.high ? first.high : second.high};
}

static IndexRange scale_range(IndexRange range, int64_t factor) {
  return factor > 0 ? (IndexRange){range.low * factor, range.high * factor}
                    : (IndexRange){range.high * factor, range.low * factor};
}

static IndexRange divide_form_range(const IndexForm *form, IndexRange range) {
  if (!form->divisor_symbol)
    return divide_range(range, form->division, form->divisor);
  int64_t least = form->divisor + form->divisor_symbol->range.low;
  int64_t most = form->divisor + form->divisor_symbol->range.high;
  if (form->division == DIVISION_MOD)
    return (IndexRange){0, most - 1};
  return hull(divide_range(range, form->division, least),
              divide_range(range, form->division, most));
}

IndexRange gen_index_range(const IndexForm *form) {
  IndexRange sum = {form->shift, form->shift};
  for (unsigned i = 0; i < MAX_TERMS; i++) {
    if (!form->terms[i].variable)
      continue;
    IndexRange range = scale_range(form->terms[i].variable->range, form->terms[i].factor);
    if (i == 0 && form->scale)
      range = hull(scale_range(range, form->scale->range.low),
                   scale_range(range, form->scale->range.high));
    sum.low += range.low;
    sum.high += range.high;
  }
  sum = divide_form_range(form, sum);
  return (IndexRange){sum.low + form->offset, sum.high + form->offset};
}

// Products of small numbers only, so that a chain of them cannot overflow.
static bool is_small(const IndexVariable *variable) {
  return variable && variable->range.low >= -MAX_ELEMENTS && variable->range.high <= MAX_ELEMENTS;
}

static void make_semi_affine(Gen *gen, IndexForm *form) {
  const IndexVariable *symbol = gen_index_variable(gen, WANT_SYMBOL);
  if (!is_small(symbol) || !is_small(form->terms[0].variable))
    return;
  if (gen_chance(gen, 50))
    form->scale = symbol;
  if (!form->scale || gen_chance(gen, 50)) {
    form->division = DIVISION_MOD + gen_below(gen, 3);
    form->divisor_symbol = symbol;
    form->divisor = symbol->range.low > 0 ? 0 : 1 - symbol->range.low;
  }
}

IndexForm gen_index_invent(Gen *gen) {
  static const int factors[] = {1, 1, 1, 1, 1, -1, 2, -1, 3, -2};
  IndexForm form = {0};
  for (unsigned i = 0; i < MAX_TERMS && gen_chance(gen, i ? 25 : 75); i++) {
    form.terms[i].variable = gen_index_variable(gen, WANT_ANY);
    form.terms[i].factor = factors[gen_below(gen, COUNT_OF(factors))];
  }
  if (form.terms[0].variable && gen_uses(gen, &feature_mod_and_div, 40)) {
    form.division = DIVISION_MOD + gen_below(gen, 3);
    form.divisor = gen_between(gen, 2, 4);
    form.shift = -gen_between(gen, 0, 3);
  }
  if (gen_uses(gen, &feature_semi_affine, 40))
    make_semi_affine(gen, &form);
  form.offset = gen_below(gen, 4);
  return form;
}

static bool is_in_scope(const Gen *gen, const IndexVariable *variable) {
  const IndexVariable *known = gen->scope.model;
  while (known && known != variable)
    known = known->next;
  return known != NULL;
}

static void make_affine(IndexForm *form) {
  if (form->divisor_symbol)
    form->division = DIVISION_NONE;
  form->scale = form->divisor_symbol = NULL;
}

void gen_index_rebind(Gen *gen, IndexForm *form) {
  const IndexVariable *symbol = form->scale ? form->scale : form->divisor_symbol;
  if (symbol && !is_in_scope(gen, symbol))
    make_affine(form);
  for (unsigned i = 0; i < MAX_TERMS; i++)
    if (form->terms[i].variable && !is_in_scope(gen, form->terms[i].variable))
      form->terms[i].variable = gen_index_variable(gen, WANT_DIMENSION);
}

// Each step narrows the form, and a constant always fits.
static void narrow(Gen *gen, IndexForm *form, int64_t limit) {
  if (limit && form->division == DIVISION_NONE && gen_has(gen, &feature_mod_and_div)) {
    form->division = DIVISION_MOD;
    form->divisor = limit + 1;
  } else if (form->terms[1].variable) {
    form->terms[1].variable = NULL;
  } else if (form->scale || form->divisor_symbol) {
    make_affine(form);
  } else if (form->terms[0].factor != 1) {
    form->terms[0].factor = 1;
  } else {
    *form = (IndexForm){.offset = form->offset};
  }
}

void gen_index_confine(Gen *gen, IndexForm *form, int64_t limit) {
  IndexRange range = gen_index_range(form);
  for (; range.high - range.low > limit; range = gen_index_range(form))
    narrow(gen, form, limit);
  if (range.low < 0)
    form->offset -= range.low;
  else if (range.high > limit)
    form->offset -= range.high - limit;
}

// The operands of one map: its dimensions (0) and its symbols (1).
typedef struct {
  MlirContext context;
  struct Operands {
    unsigned count;
    GenValue items[MAX_FORMS * (MAX_TERMS + 1)];
  } operands[2];
  MlirAffineExpr results[MAX_FORMS];
} MapDraft;

static MlirAffineExpr variable_expr(MapDraft *map, const IndexVariable *variable) {
  struct Operands *operands = &map->operands[variable->is_symbol];
  unsigned position = 0;
  while (position < operands->count &&
         operands->items[position].mlir.ptr != variable->value.mlir.ptr)
    position++;
  if (position == operands->count)
    operands->items[operands->count++] = variable->value;
  return variable->is_symbol ? mlirAffineSymbolExprGet(map->context, position)
                             : mlirAffineDimExprGet(map->context, position);
}

typedef MlirAffineExpr BinaryExpr(MlirAffineExpr, MlirAffineExpr);

static MlirAffineExpr with_constant(const MapDraft *map, BinaryExpr *combine, MlirAffineExpr expr,
                                    int64_t constant) {
  return combine(expr, mlirAffineConstantExprGet(map->context, constant));
}

static MlirAffineExpr form_expr(MapDraft *map, const IndexForm *form) {
  static BinaryExpr *const divisions[] = {[DIVISION_MOD] = mlirAffineModExprGet,
                                          [DIVISION_FLOOR] = mlirAffineFloorDivExprGet,
                                          [DIVISION_CEIL] = mlirAffineCeilDivExprGet};
  MlirAffineExpr expr = {NULL};
  for (unsigned i = 0; i < MAX_TERMS; i++) {
    if (!form->terms[i].variable)
      continue;
    MlirAffineExpr term = variable_expr(map, form->terms[i].variable);
    if (i == 0 && form->scale)
      term = mlirAffineMulExprGet(term, variable_expr(map, form->scale));
    if (form->terms[i].factor != 1)
      term = with_constant(map, mlirAffineMulExprGet, term, form->terms[i].factor);
    expr = expr.ptr ? mlirAffineAddExprGet(expr, term) : term;
  }
  if (!expr.ptr)
    return mlirAffineConstantExprGet(map->context, gen_index_range(form).low);
  if (form->shift)
    expr = with_constant(map, mlirAffineAddExprGet, expr, form->shift);
  if (form->divisor_symbol)
    expr = divisions[form->division](expr, with_constant(map, mlirAffineAddExprGet,
                                                         variable_expr(map, form->divisor_symbol),
                                                         form->divisor));
  else if (form->division != DIVISION_NONE)
    expr = with_constant(map, divisions[form->division], expr, form->divisor);
  return form->offset ? with_constant(map, mlirAffineAddExprGet, expr, form->offset) : expr;
}

static MapDraft draft_map(Gen *gen, const IndexForms *forms, Draft *draft) {
  MapDraft map = {.context = gen->builder.context};
  for (unsigned i = 0; i < forms->count; i++)
    map.results[i] = form_expr(&map, &forms->items[i]);
  for (unsigned kind = 0; kind < COUNT_OF(map.operands); kind++)
    for (unsigned i = 0; i < map.operands[kind].count; i++)
      draft_operand(draft, map.operands[kind].items[i]);
  return map;
}

MlirAttribute gen_index_map(Gen *gen, const IndexForms *forms, Draft *draft) {
  MapDraft map = draft_map(gen, forms, draft);
  return mlirAffineMapAttrGet(mlirAffineMapGet(map.context, map.operands[0].count,
                                               map.operands[1].count, forms->count, map.results));
}

MlirAttribute gen_index_set(Gen *gen, const IndexForms *forms, unsigned equalities, Draft *draft) {
  MapDraft map = draft_map(gen, forms, draft);
  bool is_equality[MAX_FORMS];
  for (unsigned i = 0; i < forms->count; i++)
    is_equality[i] = equalities >> i & 1;
  return mlirIntegerSetAttrGet(mlirIntegerSetGet(map.context, map.operands[0].count,
                                                 map.operands[1].count, forms->count, map.results,
                                                 is_equality));
}

GenValue gen_index_evaluate(Gen *gen, const char *op_name, const IndexForms *forms) {
  Draft draft;
  draft_begin(&draft, op_name);
  draft_attr(&gen->builder, &draft, "map", gen_index_map(gen, forms, &draft));
  return draft_finish_value(&gen->builder, &draft, gen->builder.index);
}
