#include "generators/mutate_ir/symbols.h"
#include "harness/cli/commands/command.h"
#include "harness/cli/lone_run.h"
#include "harness/cli/print_deps.h"
#include "harness/cli/print_outcome.h"
#include "harness/input/parse.h"
#include "harness/judge/blockers.h"
#include "passes/table.h"
#include "support/ir.h"
#include "support/map.h"

typedef struct {
  MlirModule modules[2]; // before and after; the second is null without a pipeline
  bool only_affine;      // the last pass that promotes takes only affine accesses
  Arena arena;
  DepsReport report;
} Deps;

static int compare_statements(const Statement *a, const Statement *b) {
  uint64_t left = (uint64_t)a->line << 32 | a->column, right = (uint64_t)b->line << 32 | b->column;
  return (left > right) - (left < right);
}

static int compare_dependences(const void *left, const void *right) {
  const Dependence *a = left, *b = right;
  int order = compare_statements(&a->read, &b->read);
  order = order ? order : compare_statements(&a->write, &b->write);
  return order || (a->write.line && a->read.line) ? order : strcmp(a->memory, b->memory);
}

static void pair_rows(Dependences found[2], DepsReport *report) {
  for (size_t i = 0; i < 2; i++)
    if (found[i].list.count)
      qsort(found[i].list.items, found[i].list.count, sizeof(Dependence), compare_dependences);
  for (size_t i = 0, j = 0; i < found[0].list.count || j < found[1].list.count;) {
    int order = j == found[1].list.count ? -1
                : i == found[0].list.count
                    ? 1
                    : compare_dependences(&found[0].list.items[i], &found[1].list.items[j]);
    LIST_PUSH(report->rows, (DepsRow){order <= 0 ? &found[0].list.items[i++] : NULL,
                                      order >= 0 ? &found[1].list.items[j++] : NULL});
  }
}

static Statement statement_of(MlirOperation op) {
  MlirLocation location = mlirOperationGetLocation(op);
  return (Statement){ir_op_name(op), ir_location_line(location), ir_location_column(location)};
}

static MlirWalkResult note_alloca(MlirOperation op, void *slots) {
  if (ir_op_is(op, "memref.alloca") || ir_op_is(op, "llvm.alloca") || ir_op_is(op, "fir.alloca"))
    LIST_PUSH(*(Slots *)slots, op);
  return MlirWalkResultAdvance;
}

static void list_allocas(MlirModule module, const char *path, Slots *slots) {
  const char *name;
  MlirOperation scope = symbols_find_scope(mlirModuleGetOperation(module), path, &name);
  MlirOperation function = symbols_find(scope, name);
  if (!mlirOperationIsNull(function))
    mlirOperationWalk(function, note_alloca, slots, MlirWalkPreOrder);
}

static DepsAlloca describe_alloca(Arena *arena, MlirOperation slot) {
  MlirAttribute held = ir_attr(slot, ir_op_is(slot, "llvm.alloca") ? "elem_type" : "in_type");
  Text type = {0};
  mlirTypePrint(mlirAttributeIsNull(held) ? mlirValueGetType(mlirOperationGetResult(slot, 0))
                                          : mlirTypeAttrGetValue(held),
                ir_append_to_text, &type);
  DepsAlloca described = {.slot = statement_of(slot),
                          .type = arena_strdup(arena, text_string(&type))};
  text_free(&type);
  return described;
}

static void add_allocas(Deps *deps) {
  DepsReport *report = &deps->report;
  Slots slots = {0};
  Map places = {0};
  list_allocas(deps->modules[report->pipeline != NULL], report->function, &slots);
  for (size_t i = 0; i < slots.count; i++) {
    DepsAlloca left = describe_alloca(&deps->arena, slots.items[i]);
    Blocker blocker = blocker_of_slot(slots.items[i], deps->only_affine);
    left.blocker = blocker.kind;
    if (!mlirOperationEqual(blocker.op, slots.items[i]))
      left.culprit = statement_of(blocker.op);
    map_slot(&places, (uint64_t)left.slot.line << 32 | left.slot.column);
    LIST_PUSH(report->allocas, left);
  }
  slots.count = 0;
  list_allocas(deps->modules[0], report->function, &slots);
  for (size_t i = 0; i < slots.count; i++) {
    DepsAlloca old = describe_alloca(&deps->arena, slots.items[i]);
    old.is_gone = !map_find(&places, (uint64_t)old.slot.line << 32 | old.slot.column);
    if (old.is_gone)
      LIST_PUSH(report->allocas, old);
  }
  LIST_FREE(slots);
  map_free(&places);
}

// When the passes leave no output, says why.
static ExitStatus transform(Deps *deps, MlirContext context, const Case *input) {
  Pipeline pipeline =
      pipeline_parse_or_die(input->options.compiler, context, &deps->arena, input->pipeline);
  for (size_t i = 0; i < pipeline.count; i++)
    if (pass_row(pipeline.steps[i].pass)->traits & PASS_PROMOTES)
      deps->only_affine = pass_row(pipeline.steps[i].pass)->traits & PASS_ONLY_AFFINE;
  Sandbox *sandbox = sandbox_create(context, SANDBOX_FRESH);
  Reply reply = {0};
  Findings findings = {0};
  sandbox_transform(sandbox, input, &reply);
  findings_report(&findings, input->name, &reply, false, stderr);
  findings.judged = reply.status == REPLY_DONE && !reply.outcomes.count;
  if (findings.judged) {
    Text error = {0};
    deps->modules[1] = parse_module(context, PARSE_OUTPUT, &reply.text, &error);
    if (mlirModuleIsNull(deps->modules[1]))
      die_bad_input("the passes' output cannot be read back: %s", text_string(&error));
  }
  reply_free(&reply);
  sandbox_destroy(sandbox);
  return findings_status(&findings);
}

static ExitStatus follow(Deps *deps, Oracle *oracle, const Program *before, const char *pipeline,
                         const Options *options) {
  DepsReport *report = &deps->report;
  const Program *after =
      mlirModuleIsNull(deps->modules[1])
          ? NULL
          : oracle_import(oracle, &deps->arena, mlirModuleGetOperation(deps->modules[1]));
  Dependences found[2] = {0};
  Text remarks = {0};
  OracleOptions oracle_options = lone_run_options(options);
  Verdict verdict = oracle_find_dependences(oracle, before, after, report->function,
                                            &oracle_options, found, &remarks);
  if (verdict != VERDICT_OK)
    dependences_free(&found[1]);
  report->pipeline = after && verdict == VERDICT_OK ? pipeline : NULL;
  pair_rows(found, report);
  add_allocas(deps);
  (options->json ? print_deps_json : options->dot ? print_deps_dot : print_deps_text)(report);
  ExitStatus status = lone_run_finish(options, report->function, verdict, &remarks);
  text_free(&remarks);
  dependences_free(&found[0]);
  dependences_free(&found[1]);
  return status;
}

static ExitStatus deps(const Options *options) {
  if (options->json && options->dot)
    die_bad_input("give either --json or --dot");
  MlirContext context = ir_context_create();
  Case input = options_case(options, options->operands[0]);
  IrFile file = ir_file_read_or_die(input.name);
  Deps deps = {.modules = {ir_file_pick_or_die(
                   &file, context, options->entry ? options->entry : "main", &input.source)}};
  if (!input.pipeline && file.pipelines.count)
    input.pipeline = file.pipelines.items[0];
  input.keeps_locations = true;
  Oracle *oracle = oracle_create(context);
  const Program *before =
      oracle_import(oracle, &deps.arena, mlirModuleGetOperation(deps.modules[0]));
  deps.report =
      (DepsReport){.path = input.name, .function = lone_run_entry_or_die(oracle, before, options)};
  ExitStatus of_passes = input.pipeline ? transform(&deps, context, &input) : EXIT_CLEAN;
  ExitStatus of_runs = follow(&deps, oracle, before, input.pipeline, options);
  LIST_FREE(deps.report.rows);
  LIST_FREE(deps.report.allocas);
  arena_free(&deps.arena);
  oracle_destroy(oracle);
  for (size_t i = 0; i < 2 && !mlirModuleIsNull(deps.modules[i]); i++)
    mlirModuleDestroy(deps.modules[i]);
  text_free(&input.source);
  ir_file_free(&file);
  mlirContextDestroy(context);
  return of_passes != EXIT_CLEAN ? of_passes : of_runs;
}

const Command command_deps = {
    .name = "deps",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Say which write each read sees, and what keeps each alloca.",
    .options = OPTION(PIPELINE) | OPTION(ENTRY) | OPTION(ARG) | OPTION(FUEL) | LIMIT_OPTIONS |
               OPTION(DOT) | OPTION(JSON),
    .run = deps,
};
