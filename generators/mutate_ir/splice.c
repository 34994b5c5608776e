// Mutations that copy statements: from the function itself, another file or a generator.
#include "generators/mutate_ir/donors.h"
#include "generators/mutate_ir/symbols.h"

enum { MOST_DEPTH = 6, MOST_COPIED_OPS = 80, NEIGHBOURS = 8, GENERATED_SIZE = 30 };

MlirOperation donors_module(Donors *donors, size_t index) {
  if (mlirOperationIsNull(donors->modules[index]))
    donors->modules[index] =
        mlirOperationCreateParse(donors->context, ir_ref(donors->texts[index]), ir_ref("seed"));
  return donors->modules[index];
}

typedef struct {
  Mutation *mutation;
  MlirOperation donor; // a module; the mutant's own for a copy
  MlirOperation place;
  Map values; // the donor's -> the mutant's
} Splice;

static bool is_of_dialect(MlirOperation op, const char *name) {
  return strncmp(ir_op_name(op), name, strcspn(name, ".") + 1) == 0;
}

// No pipeline is written for a function in dialects that never meet.
static bool fits_in(const Mutation *mutation, MlirOperation op) {
  static const char *const common[] = {"arith.", "func.", "memref.", "scf.", "math.", "vector."};
  size_t count = mutation->styles & STYLE_MEMREF ? COUNT_OF(common) : mutation->styles == STYLE_FIR;
  for (size_t i = 0; i < count; i++)
    if (is_of_dialect(op, common[i]))
      return true;
  for (size_t i = 0; i < mutation->ops.count; i++)
    if (is_of_dialect(op, ir_op_name(mutation->ops.items[i])))
      return true;
  return false;
}

static MlirOperation copy_op(Splice *splice, MlirOperation op, unsigned depth);

// Subscripts and constants mostly come along, since they were chosen to be in bounds.
static MlirValue find_operand(Splice *splice, MlirValue wanted, unsigned depth) {
  Mutation *mutation = splice->mutation;
  MlirType type = mlirValueGetType(wanted);
  if (mlirOperationEqual(splice->donor, mutation->module) && mutation_sees(splice->place, wanted) &&
      !choices_chance(&mutation->choices, 20))
    return wanted;
  MlirOperation maker =
      mlirValueIsAOpResult(wanted) ? mlirOpResultGetOwner(wanted) : (MlirOperation){0};
  bool may_copy =
      !mlirOperationIsNull(maker) && depth < MOST_DEPTH && !mlirOperationGetNumRegions(maker);
  bool comes_along = may_copy && (mlirTypeIsAIndex(type) || shim_is_constant(maker));
  MlirValue value = {0};
  if (!choices_chance(&mutation->choices, comes_along ? 85 : may_copy ? 25 : 0))
    value = mutation_pick_value(mutation, splice->place, type, (MlirValue){0}, true);
  if (mlirValueIsNull(value) && may_copy && mutation_has_effect(maker, SHIM_ALLOCATE) &&
      choices_chance(&mutation->choices, 60))
    value = mutation_new_argument(mutation, type);
  MlirOperation copy =
      mlirValueIsNull(value) && may_copy ? copy_op(splice, maker, depth + 1) : (MlirOperation){0};
  if (!mlirOperationIsNull(copy))
    return mlirOperationGetResult(copy, mlirOpResultGetResultNumber(wanted));
  return mlirValueIsNull(value) ? mutation_any_value(mutation, splice->place, type, (MlirValue){0})
                                : value;
}

static bool bind_operands(Splice *splice, MlirOperation copy, MlirOperation op, unsigned depth) {
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); i++) {
    MlirValue wanted = mlirOperationGetOperand(op, i);
    if (mutation_is_within(mlirBlockGetParentOperation(mutation_block_of(wanted)), copy))
      continue;
    const MapValue *known = map_find(&splice->values, pointer_key(wanted.ptr));
    MlirValue value = known ? (MlirValue){known->pointer} : find_operand(splice, wanted, depth);
    // Not every dialect verifies a call against its callee.
    if (mlirValueIsNull(value) ||
        (shim_is_call(op) && !mlirTypeEqual(mlirValueGetType(value), mlirValueGetType(wanted))))
      return false;
    map_slot(&splice->values, pointer_key(wanted.ptr))->pointer = (void *)value.ptr;
    mlirOperationSetOperand(op, i, value);
  }
  return true;
}

// Null when the op does not fit in, or something that it needs cannot be had.
static MlirOperation copy_op(Splice *splice, MlirOperation op, unsigned depth) {
  Mutation *mutation = splice->mutation;
  if (ir_count_ops(op) > MOST_COPIED_OPS)
    return (MlirOperation){0};
  MlirOperation copy = mlirOperationClone(op);
  OpList ops = {0};
  mutation_list_ops(copy, &ops);
  LIST_PUSH(ops, copy);
  bool fits = true;
  for (size_t i = 0; i < ops.count && fits; i++)
    fits = fits_in(mutation, ops.items[i]);
  for (size_t i = 0; i < ops.count && fits; i++)
    fits = bind_operands(splice, copy, ops.items[i], depth);
  LIST_FREE(ops);
  if (!fits || !symbols_copy_needed(op, splice->donor, mutation->module)) {
    mlirOperationDestroy(copy);
    return (MlirOperation){0};
  }
  if (shim_is_constant(copy))
    mlirBlockInsertOwnedOperation(mutation_entry_block(mutation->function), 0, copy);
  else
    mutation_insert(copy, splice->place);
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); i++)
    map_slot(&splice->values, pointer_key(mlirOperationGetResult(op, i).ptr))->pointer =
        (void *)mlirOperationGetResult(copy, i).ptr;
  return copy;
}

static bool is_worth_copying(MlirOperation op) {
  return mutation_is_statement(op) && !shim_is_constant(op) &&
         !mutation_has_effect(op, SHIM_ALLOCATE) && !mutation_has_effect(op, SHIM_FREE);
}

// Copies a few statements from `first` on, and uses what the last one gives.
static bool splice_at(Mutation *mutation, MlirOperation donor, MlirOperation first,
                      MlirOperation place) {
  enum { MOST_STATEMENTS = 3 };
  MlirOperation statements[MOST_STATEMENTS], last = {0};
  int count = 0, wanted = choices_between(&mutation->choices, 1, MOST_STATEMENTS);
  for (MlirOperation op = first; !mlirOperationIsNull(op) && count < wanted;
       op = mlirOperationGetNextInBlock(op))
    if (is_worth_copying(op))
      statements[count++] = op;
  Splice splice = {.mutation = mutation, .donor = donor, .place = place};
  for (int i = 0; i < count; i++) {
    MlirOperation copy = copy_op(&splice, statements[i], 0);
    last = mlirOperationIsNull(copy) ? last : copy;
  }
  map_free(&splice.values);
  if (!mlirOperationIsNull(last) && mlirOperationGetNumResults(last) &&
      (choices_chance(&mutation->choices, 30) ||
       !mutation_use(mutation, mlirOperationGetResult(last, 0))))
    mutation_return(mutation, mlirOperationGetResult(last, 0));
  return !mlirOperationIsNull(last);
}

bool mutate_copy(Mutation *mutation) {
  MlirOperation first = mutation_pick(mutation, is_worth_copying);
  if (mlirOperationIsNull(first))
    return false;
  return splice_at(mutation, mutation->module, first,
                   choices_chance(&mutation->choices, 65)
                       ? mutation_pick(mutation, mutation_is_place)
                       : mlirOperationGetNextInBlock(first));
}

static bool splice_from(Mutation *mutation, MlirOperation donor) {
  OpList ops = {0};
  mutation_list_ops(symbols_find(donor, GENERATED_ENTRY), &ops);
  MlirOperation first = mutation_pick_among(mutation, &ops, is_worth_copying);
  LIST_FREE(ops);
  return !mlirOperationIsNull(first) &&
         splice_at(mutation, donor, first, mutation_pick(mutation, mutation_is_place));
}

// Neighbours test the same pass, and often have the same types.
bool mutate_splice_file(Mutation *mutation) {
  Donors *donors = mutation->donors;
  size_t index = choices_chance(&mutation->choices, 30)
                     ? mutation_below(mutation, donors->count)
                     : donors->current + NEIGHBOURS * (donors->count - 1) +
                           mutation_below(mutation, 2 * NEIGHBOURS + 1);
  return splice_from(mutation, donors_module(donors, index % donors->count));
}

bool mutate_splice_generated(Mutation *mutation) {
  unsigned styles = mutation->styles;
  const char *name = styles == STYLE_FIR                      ? "fir"
                     : styles == STYLE_LLVM                   ? "llvm"
                     : styles & STYLE_AFFINE                  ? "affine"
                     : choices_chance(&mutation->choices, 30) ? "views"
                                                              : "memref";
  Recipe recipe = {.seed = mutation_below(mutation, (size_t)1 << 24), .size = GENERATED_SIZE};
  if (!profile_find(name, &recipe.profile) || !profile_is_available(recipe.profile))
    return false;
  MlirModule donor = generator_build(mutation->donors->generator, &recipe).module;
  bool spliced = splice_from(mutation, mlirModuleGetOperation(donor));
  mlirModuleDestroy(donor);
  return spliced;
}
