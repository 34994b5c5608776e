#include "generators/affine_index.h"

#include <mlir-c/AffineExpr.h>
#include <mlir-c/AffineMap.h>
#include <mlir-c/IntegerSet.h>

enum { CANDIDATES = 6 };

const Feature feature_mod_and_div = {
    .name = "mod-and-div", .summary = "mod, floordiv and ceildiv in index maps", .percent = 35};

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

IndexRange gen_index_range(const IndexForm *form) {
  IndexRange sum = {form->shift, form->shift};
  for (unsigned i = 0; i < MAX_TERMS; i++) {
    if (!form->terms[i].variable)
      continue;
    IndexRange range = form->terms[i].variable->range;
    int factor = form->terms[i].factor;
    sum.low += factor * (factor > 0 ? range.low : range.high);
    sum.high += factor * (factor > 0 ? range.high : range.low);
  }
  sum = divide_range(sum, form->division, form->divisor);
  return (IndexRange){sum.low + form->offset, sum.high + form->offset};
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
  form.offset = gen_below(gen, 4);
  return form;
}

static bool is_in_scope(const Gen *gen, const IndexVariable *variable) {
  const IndexVariable *known = gen->scope.model;
  while (known && known != variable)
    known = known->next;
  return known != NULL;
}

void gen_index_rebind(Gen *gen, IndexForm *form) {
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
  GenValues operands[2];
  MlirAffineExpr results[MAX_FORMS];
} MapDraft;

static MlirAffineExpr variable_expr(MapDraft *map, const IndexVariable *variable) {
  GenValues *operands = &map->operands[variable->is_symbol];
  unsigned position = 0;
  while (position < operands->count &&
         operands->items[position].mlir.ptr != variable->value.mlir.ptr)
    position++;
  if (position == operands->count)
    build_push_value(operands, variable->value);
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
    if (form->terms[i].factor != 1)
      term = with_constant(map, mlirAffineMulExprGet, term, form->terms[i].factor);
    expr = expr.ptr ? mlirAffineAddExprGet(expr, term) : term;
  }
  if (!expr.ptr)
    return mlirAffineConstantExprGet(map->context, gen_index_range(form).low);
  if (form->shift)
    expr = with_constant(map, mlirAffineAddExprGet, expr, form->shift);
  if (form->division != DIVISION_NONE)
    expr = with_constant(map, divisions[form->division], expr, form->divisor);
  return form->offset ? with_constant(map, mlirAffineAddExprGet, expr, form->offset) : expr;
}

static MapDraft draft_map(Gen *gen, const IndexForms *forms, Draft *draft) {
  MapDraft map = {.context = gen->builder.context};
  for (unsigned i = 0; i < forms->count; i++)
    map.results[i] = form_expr(&map, &forms->items[i]);
  draft_operands(draft, &map.operands[0]);
  draft_operands(draft, &map.operands[1]);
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
