#include "generators/mutate_ir/ir_mutator.h"

#include "generators/mutate_ir/donors.h"
#include "generators/mutate_ir/piece.h"
#include "generators/mutate_ir/symbols.h"

enum { SHRINK_PERCENT = 97, CALLEE_PERCENT = 20 };

static const struct {
  const char *name;
  MutationKind *apply;
  unsigned weight; // these add up to 256
} kinds[] = {
    {"attribute", mutate_attribute, 36},
    {"copy", mutate_copy, 32},
    {"subscript", mutate_map_input, 10},
    {"integer-operand", mutate_integer_operand, 20},
    {"operand", mutate_operand, 28},
    {"swap", mutate_swap_operands, 10},
    {"move", mutate_move, 18},
    {"delete", mutate_delete, 12},
    {"slot", mutate_route_slot, 12},
    {"view", mutate_route_view, 8},
    {"wrap", mutate_wrap, 20},
    {"expose", mutate_expose, 12},
    {"observe", mutate_observe, 10},
    {"splice-file", mutate_splice_file, 20},
    {"splice-generated", mutate_splice_generated, 8},
};

struct IrMutator {
  Mutation mutation;
  Donors donors;
  unsigned call_percent;
};

const char *ir_mutator_kind_name(unsigned kind) {
  return kind < COUNT_OF(kinds) ? kinds[kind].name : NULL;
}

static MlirLogicalResult ignore(MlirDiagnostic diagnostic, void *unused) {
  (void)diagnostic, (void)unused;
  return mlirLogicalResultSuccess();
}

static IrDiagnostics silence(MlirContext context) {
  return (IrDiagnostics){context, mlirContextAttachDiagnosticHandler(context, ignore, NULL, NULL)};
}

void ir_mutator_find_seeds(MlirOperation module, SeedCallback *callback, void *listener) {
  IrDiagnostics diagnostics = silence(mlirOperationGetContext(module));
  Text text = {0};
  FOR_EACH_OP (op, mutation_entry_block(module)) {
    if (ir_op_is(op, "builtin.module"))
      ir_mutator_find_seeds(op, callback, listener);
    if (!mutation_is_function(op))
      continue;
    MlirOperation seed = symbols_extract(op);
    text_clear(&text);
    ir_print_generic(seed, &text);
    bool fits = ir_count_ops(seed) <= SEED_OPS_LIMIT;
    mlirOperationDestroy(seed);
    seed = fits ? mlirOperationCreateParse(diagnostics.context, ir_ref(text.data), ir_ref("seed"))
                : (MlirOperation){0};
    callback(listener, op, mlirOperationIsNull(seed) ? NULL : text.data);
    if (!mlirOperationIsNull(seed))
      mlirOperationDestroy(seed);
  }
  text_free(&text);
  ir_diagnostics_detach(diagnostics);
}

IrMutator *ir_mutator_create(MlirContext context, const char *const *seeds, size_t count,
                             unsigned call_percent) {
  IrMutator *mutator = xcalloc(1, sizeof *mutator);
  mlirContextSetAllowUnregisteredDialects(context, true);
  mutator->donors = (Donors){.context = context,
                             .texts = seeds,
                             .count = count,
                             .modules = xcalloc(count, sizeof(MlirOperation)),
                             .generator = generator_create(context)};
  mutator->mutation = (Mutation){.context = context, .donors = &mutator->donors};
  mutator->call_percent = call_percent;
  return mutator;
}

void ir_mutator_destroy(IrMutator *mutator) {
  if (!mutator)
    return;
  for (size_t i = 0; i < mutator->donors.count; i++)
    if (!mlirOperationIsNull(mutator->donors.modules[i]))
      mlirOperationDestroy(mutator->donors.modules[i]);
  free(mutator->donors.modules);
  generator_destroy(mutator->donors.generator);
  piece_free_cache(&mutator->mutation);
  choices_free(&mutator->mutation.choices);
  LIST_FREE(mutator->mutation.ops);
  free(mutator);
}

typedef enum { CHANGE_NONE, CHANGE_KEPT, CHANGE_INVALID } Change;

// With care, it works on a copy, which takes the module's place only if it verifies.
static Change try_change(Mutation *mutation, MutationKind *apply, bool in_callee, bool with_care) {
  MlirOperation original = mutation->module;
  if (with_care)
    mutation->module = mlirOperationClone(original);
  MlirOperation function = symbols_find(mutation->module, GENERATED_ENTRY);
  if (in_callee) {
    mutation_list_ops(mutation->module, &mutation->ops);
    function = mutation_pick(mutation, mutation_is_function);
  }
  mutation_aim(mutation, function);
  Change change = apply(mutation) ? CHANGE_KEPT : CHANGE_NONE;
  if (!with_care)
    return change;
  if (change == CHANGE_KEPT && !mlirOperationVerify(mutation->module))
    change = CHANGE_INVALID;
  mlirOperationDestroy(change == CHANGE_KEPT ? original : mutation->module);
  mutation->module = change == CHANGE_KEPT ? mutation->module : original;
  return change;
}

// A kind that finds nothing to change gives way to the next.
static void apply_record(Mutation *mutation, const uint8_t *record, bool with_care,
                         Mutant *mutant) {
  size_t kind = 0;
  for (unsigned ticket = record[0]; ticket >= kinds[kind].weight; kind++)
    ticket -= kinds[kind].weight;
  for (size_t i = 0; i < COUNT_OF(kinds); i++, kind = (kind + 1) % COUNT_OF(kinds)) {
    choices_start_given(&mutation->choices, record + 1, STREAM_RECORD_SIZE - 1);
    Change change = try_change(mutation, kinds[kind].apply,
                               choices_chance(&mutation->choices, CALLEE_PERCENT), with_care);
    mutant->kinds |= (uint32_t)(change == CHANGE_KEPT) << kind;
    mutant->invalid += change == CHANGE_INVALID;
    if (change != CHANGE_NONE)
      return;
  }
}

static Mutant build(IrMutator *mutator, MlirOperation seed, const MutantStream *stream,
                    bool with_care) {
  Mutation *mutation = &mutator->mutation;
  Mutant mutant = {0};
  mutation->module = mlirOperationClone(seed);
  for (size_t at = STREAM_HEADER_SIZE; at < stream->size; at += STREAM_RECORD_SIZE)
    apply_record(mutation, stream->bytes + at, with_care, &mutant);
  if (choices_byte_takes(stream->bytes[STREAM_START_SIZE], SHRINK_PERCENT))
    try_change(mutation, mutate_shrink_sizes, false, with_care);
  if (choices_byte_takes(stream->bytes[STREAM_START_SIZE + 1], mutator->call_percent))
    try_change(mutation, mutate_call_unknown, false, with_care);
  mutant.module = mlirModuleFromOperation(mutation->module);
  return mutant;
}

// Most mutants verify at the first try, which saves a copy and a verification for each mutation.
Mutant ir_mutator_build(IrMutator *mutator, size_t seed, const MutantStream *stream) {
  IrDiagnostics diagnostics = silence(mutator->mutation.context);
  mutator->donors.current = seed;
  MlirOperation start = donors_module(&mutator->donors, seed);
  Mutant mutant = build(mutator, start, stream, false);
  if (!mlirOperationVerify(mlirModuleGetOperation(mutant.module))) {
    mlirModuleDestroy(mutant.module);
    mutant = build(mutator, start, stream, true);
  }
  ir_diagnostics_detach(diagnostics);
  return mutant;
}
