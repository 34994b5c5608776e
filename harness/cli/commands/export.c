#include "harness/bugs/known.h"
#include "harness/bugs/print.h"
#include "harness/bugs/stored_case.h"
#include "harness/cli/commands/command.h"
#include "harness/cli/print_outcome.h"
#include "harness/compiler/syntax.h"
#include "harness/export/folder.h"
#include "harness/input/parse.h"
#include "harness/reduce/reduction.h"
#include "harness/sandbox/second_compiler.h"
#include "support/ir.h"
#include "triage/store/store.h"

#include <inttypes.h>

typedef struct {
  const Options *options;
  MlirContext context;
  Sandbox *sandbox;
  Export export;
  Case job;
  Reply judged, transformed;
  Confirmations confirmations;
  const BuildResult *results; // of a stored bug
  size_t result_count;
  const char *known; // the corpus's files for it; may be null
} Exporter;

static void take_source(Exporter *exporter, const char *source, const char *pipeline) {
  Export *export = &exporter->export;
  export->pipeline =
      pipeline_spell_or_die(export->compiler, exporter->context, &export->arena, pipeline);
  Text own = {0};
  syntax_make_own(export->compiler, exporter->context, source, &own);
  export_set_input(export, text_string(&own));
  text_free(&own);
}

static void take_section(Exporter *exporter, const Outcome *finding) {
  const Options *options = exporter->options;
  IrFile file = ir_file_read_or_die(options->operands[0]);
  Text source = {0}, error = {0};
  for (size_t i = 0; i < file.sections.count; i++)
    if (!i || ir_file_section_line(&file, i) == finding->section)
      ir_file_section(&file, i, &source);
  if (parse_is_bytecode(&source)) {
    MlirModule module =
        compiler_parse(options->compiler, exporter->context, file.path, &source, &error);
    if (mlirModuleIsNull(module))
      die_bad_input("%s", text_string(&error));
    text_clear(&source);
    ir_print(mlirModuleGetOperation(module), &source);
    mlirModuleDestroy(module);
  }
  take_source(exporter, text_string(&source),
              options->pipeline          ? options->pipeline
              : finding->pipeline.length ? text_string(&finding->pipeline)
                                         : file.pipelines.items[0]);
  text_free(&source);
  text_free(&error);
  ir_file_free(&file);
}

static void require_done(ReplyStatus status, const Text *error) {
  if (status == REPLY_BAD_INPUT)
    die_bad_input("%s", text_string(error));
  if (status == REPLY_OWN_FAULT)
    die_internal("%s", text_string(error));
}

// Takes the section and pipeline of the file's first finding, if it has one.
static bool take_file(Exporter *exporter) {
  const char *path = exporter->options->operands[0];
  if (string_equal(path, "-"))
    die_bad_input("export cannot read standard input; name a file");
  Reply reply = {0};
  Case input = options_case(exporter->options, path);
  file_jobs_run(exporter->sandbox, JOB_JUDGE, &input, &reply);
  require_done(reply.status, &reply.text);
  const Outcome *finding = reply_first_finding(&reply);
  if (finding)
    take_section(exporter, finding);
  reply_free(&reply);
  return finding;
}

// Judges the text that will be written, so that every line number is true of it.
static bool judge_input(Exporter *exporter) {
  const Options *options = exporter->options;
  Export *export = &exporter->export;
  exporter->job = options_case(options, EXPORT_INPUT);
  exporter->job.source = export->input;
  exporter->job.pipeline = export->pipeline;
  sandbox_judge(exporter->sandbox, &exporter->job, 0, &exporter->judged);
  require_done(exporter->judged.status, &exporter->judged.text);
  export->outcome = reply_first_finding(&exporter->judged);
  return export->outcome;
}

static void transform_and_confirm(Exporter *exporter) {
  Export *export = &exporter->export;
  Case job = exporter->job;
  if (export->outcome->verdict == VERDICT_MISCOMPILE)
    job.function = text_string(&export->outcome->function);
  if (export->outcome->verdict != VERDICT_HANG)
    sandbox_transform(exporter->sandbox, &job, &exporter->transformed);
  if (exporter->transformed.status == REPLY_DONE && exporter->transformed.text.length)
    export->output = export_reprint(export, text_string(&exporter->transformed.text));
  Confirmations *found = &exporter->confirmations;
  confirm_case(exporter->context, exporter->sandbox, &job, found);
  require_done(found->status, &found->error);
  for (size_t i = found->list.count; i-- > 0;)
    if (!export->confirmation || found->list.items[i].opinion == OPINION_CONFIRMED)
      export->confirmation = &found->list.items[i];
}

// Returns whether it could judge the case.
static bool try_other_build(Exporter *exporter, const Compiler *compiler) {
  if (!compiler)
    return true;
  Outcome finding = {.verdict = exporter->export.outcome->verdict,
                     .pass_failed = exporter->export.outcome->pass_failed,
                     .function = exporter->export.outcome->function};
  Case job = exporter->job;
  job.options.second = compiler;
  job.source = (Text){0};
  syntax_reprint(job.options.compiler, &linked_compiler, exporter->context,
                 text_string(&exporter->job.source), &job.source);
  second_compiler_compare(exporter->sandbox, &job, &(Reply){.outcomes = {&finding, 1, 1}});
  export_add_build(&exporter->export, compiler_version(compiler), finding.second.verdict);
  text_free(&finding.second.detail);
  text_free(&job.source);
  return finding.second.verdict != VERDICT_UNSUPPORTED;
}

static void list_builds(Exporter *exporter) {
  Export *export = &exporter->export;
  export_add_build(export, compiler_version(export->compiler), export->outcome->verdict);
  try_other_build(exporter, exporter->options->second);
  export->is_upstream =
      try_other_build(exporter, export->compiler->stand_in) && !exporter->options->lower;
  for (size_t i = 0; i < exporter->result_count; i++)
    export_add_build(export, exporter->results[i].compiler, exporter->results[i].verdict);
}

// Suspects and a signature come of a reduction, whose result is not used: the case is the user's.
static void locate_file(Exporter *exporter) {
  enum { SECONDS = 10 };
  Export *export = &exporter->export;
  if (export->outcome->verdict == VERDICT_HANG)
    return;
  Reduction reduction = reduction_run_on_time(&(ReductionRequest){.context = exporter->context,
                                                                  .input = exporter->job,
                                                                  .wants_suspects = true,
                                                                  .jobs = 1,
                                                                  .seconds = SECONDS});
  KnownBugs *known = known_bugs_load(exporter->context, &exporter->job.options);
  const char *files = known_bugs_find(known, text_string(&reduction.signature));
  exporter->known = files ? arena_strdup(&export->arena, files) : NULL;
  export->suspects = arena_strdup(&export->arena, text_string(&reduction.suspects));
  known_bugs_destroy(known);
  reduction_free(&reduction);
}

static void print_conclusion(const Exporter *exporter) {
  const Export *export = &exporter->export;
  static const char *const conclusions[] = {
      [SHOWN_NOT] = "NOT SHOWN by reproduce.sh",
      [SHOWN_BY_FAILING] = "shown: reproduce.sh fails",
      [SHOWN_BY_RUNNING] = "shown: run.sh prints two different results",
      [SHOWN_BY_TWO_RUNS] = "shown: run.sh prints two different results",
      [SHOWN_BY_OUTPUT] = "shown in the IR only: reproduce.sh prints the wrong output",
  };
  puts(conclusions[export->shown]);
  if (export->remark)
    printf("  %s\n", export->remark);
  printf("test.mlir: %s\n",
         export->test_remark ? export->test_remark : "it fails, and passes without the passes");
  printf("confirm: %s: %s\n", opinion_name(export->confirmation->opinion),
         text_string(&export->confirmation->detail));
  if (exporter->known && *exporter->known)
    printf("It looks like a known bug: %s\n", exporter->known);
  puts(EXPORT_POLICY);
}

// `stored` is null for a file.
static ExitStatus export_failure(Exporter *exporter, const CaseForm *stored) {
  const char *name = exporter->options->operands[0], *folder = exporter->options->operands[1];
  Export *export = &exporter->export;
  const char *pipeline = exporter->options->pipeline;
  if (stored)
    take_source(exporter, stored->ir, pipeline ? pipeline : stored->pipeline);
  if (!(stored || take_file(exporter)) || !judge_input(exporter)) {
    notice("%s: nothing to export: %s shows no failure on it", name, export->compiler->name);
    return EXIT_NOT_JUDGED;
  }
  transform_and_confirm(exporter);
  list_builds(exporter);
  if (stored)
    export->suspects = stored->suspects;
  else
    locate_file(exporter);
  export_demonstrate(export);
  folder_check(folder, exporter->options->force);
  printf("%s: %s in %s\n", folder, verdict_name(export->outcome->verdict),
         text_string(&export->outcome->pass));
  folder_write(folder, export);
  print_conclusion(exporter);
  return export->shown == SHOWN_NOT ? EXIT_NOT_JUDGED : EXIT_CLEAN;
}

// The oracle tries at least what the case's campaign did. Limits stay as given: a pass that only
// outlasts a campaign's short limit is no hang to report.
static const CaseForm *load_bug(Exporter *exporter, Options *options, uint64_t id) {
  Arena *arena = &exporter->export.arena;
  Store *store = store_open_or_die(options->database, STORE_READ);
  const StoredCase *found = NULL;
  for (size_t count = 0; !count;) { // a campaign may fold the row between the two reads
    Bug bug = bug_find_or_die(store, arena, options->database, id);
    found = store_list_cases(store, arena, bug.id, &count);
    exporter->results = store_list_results(store, arena, bug.id, &exporter->result_count);
    exporter->known = bug.link;
  }
  store_close(store);
  if (found->original.verdict == VERDICT_MISSED)
    die_bad_input("bug %" PRIu64 " is a missed promotion, which no script can show to fail; "
                  "'slotsmith show' prints its case",
                  id);
  if (!options->lower && found->lower && *found->lower)
    options->lower = found->lower;
  if (!(options->given & OPTION(ALIASING)))
    options->settings.aliasing = found->settings.aliasing;
  if (!options->settings.inputs && found->settings.inputs > ORACLE_INPUTS)
    options->settings.inputs = found->settings.inputs;
  if (!options->settings.fuel && found->settings.fuel > ORACLE_FUEL)
    options->settings.fuel = found->settings.fuel;
  options->proof = stored_case_proof(found, options->proof);
  return store_best_form(found);
}

static ExitStatus run_export(const Options *given) {
  Options options = *given;
  folder_check(options.operands[1], options.force);
  Exporter exporter = {
      .options = &options,
      .export = {.compiler = options.compiler, .cpu_seconds = options.settings.limits.cpu_seconds}};
  uint64_t id;
  const CaseForm *stored =
      string_to_number(options.operands[0], &id) ? load_bug(&exporter, &options, id) : NULL;
  exporter.export.context = exporter.context = ir_context_create();
  exporter.sandbox = sandbox_create(exporter.context, SANDBOX_FRESH);
  ExitStatus status = export_failure(&exporter, stored);
  confirm_free(&exporter.confirmations);
  reply_free(&exporter.judged);
  reply_free(&exporter.transformed);
  text_free(&exporter.export.input);
  LIST_FREE(exporter.export.builds);
  arena_free(&exporter.export.arena);
  sandbox_destroy(exporter.sandbox);
  mlirContextDestroy(exporter.context);
  return status;
}

const Command command_export = {
    .name = "export",
    .operands = "ID|FILE DIR",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Write a bug's reproducer, commands, lit test and issue text.",
    .options = OPTION(LOWER) | OPTION(DB) | OPTION(PIPELINE) | OPTION(ENTRY) | OPTION(ARG) |
               ORACLE_OPTIONS | PROOF_OPTIONS | OPTION(BASELINE_OPT) | LIMIT_OPTIONS |
               OPTION(FORCE),
    .run = run_export,
};
