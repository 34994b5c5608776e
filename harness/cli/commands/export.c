#include "harness/bugs/print.h"
#include "harness/cli/commands/command.h"
#include "harness/cli/print_outcome.h"
#include "harness/export/folder.h"
#include "harness/input/parse.h"
#include "support/ir.h"
#include "triage/store/store.h"

#include <inttypes.h>

typedef struct {
  const Options *options;
  MlirContext context;
  Sandbox *sandbox;
  Export export;
  Job job;
  Reply judged, transformed;
  Confirmations confirmations;
} Exporter;

static void take_source(Exporter *exporter, const char *source, const char *pipeline) {
  Export *export = &exporter->export;
  Text printed = {0};
  Pipeline parsed = pipeline_parse_or_die(exporter->context, &export->arena, pipeline);
  pipeline_print(&parsed, &printed);
  export->pipeline = arena_strdup(&export->arena, text_string(&printed));
  export_set_input(export, source);
  text_free(&printed);
}

static const Outcome *first_finding(const Reply *reply) {
  for (size_t i = 0; i < reply->outcomes.count; i++)
    if (verdict_is_finding(reply->outcomes.items[i].verdict))
      return &reply->outcomes.items[i];
  return NULL;
}

static void take_section(Exporter *exporter, const Outcome *finding) {
  const Options *options = exporter->options;
  IrFile document = ir_file_read_or_die(options->operands[0]);
  Text source = {0}, error = {0};
  for (size_t i = 0; i < document.sections.count; i++)
    if (!i || ir_file_section_line(&document, i) == finding->section)
      ir_file_section(&document, i, &source);
  if (parse_is_bytecode(&source)) {
    MlirModule module = parse_module(exporter->context, document.path, &source, &error);
    if (mlirModuleIsNull(module))
      die_bad_input("%s", text_string(&error));
    text_clear(&source);
    ir_print(mlirModuleGetOperation(module), &source);
    mlirModuleDestroy(module);
  }
  take_source(exporter, text_string(&source),
              options->pipeline          ? options->pipeline
              : finding->pipeline.length ? text_string(&finding->pipeline)
                                         : document.pipelines.items[0]);
  text_free(&source);
  text_free(&error);
  ir_file_free(&document);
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
  file_jobs_run(exporter->sandbox, JOB_JUDGE, path, exporter->options, &reply);
  require_done(reply.status, &reply.text);
  const Outcome *finding = first_finding(&reply);
  if (finding)
    take_section(exporter, finding);
  reply_free(&reply);
  return finding;
}

// Judges the text that will be written, so that every line number is true of it.
static bool judge_input(Exporter *exporter) {
  const Options *options = exporter->options;
  Export *export = &exporter->export;
  exporter->job = (Job){.kind = JOB_JUDGE,
                        .name = EXPORT_INPUT,
                        .source = export->input,
                        .pipeline = export->pipeline,
                        .function = options->entry,
                        .arguments = options->arguments,
                        .options = options_for_judge(options)};
  sandbox_run(exporter->sandbox, &exporter->job, &exporter->judged);
  require_done(exporter->judged.status, &exporter->judged.text);
  export->outcome = first_finding(&exporter->judged);
  return export->outcome;
}

static void transform_and_confirm(Exporter *exporter) {
  Export *export = &exporter->export;
  Job job = exporter->job;
  job.kind = JOB_TRANSFORM;
  if (export->outcome->verdict == VERDICT_MISCOMPILE)
    job.function = text_string(&export->outcome->function);
  if (export->outcome->verdict != VERDICT_HANG)
    sandbox_run(exporter->sandbox, &job, &exporter->transformed);
  if (exporter->transformed.status == REPLY_DONE && exporter->transformed.text.length)
    export->output = text_string(&exporter->transformed.text);
  Confirmations *found = &exporter->confirmations;
  confirm_job(exporter->context, exporter->sandbox, &job, found);
  require_done(found->status, &found->error);
  for (size_t i = found->list.count; i-- > 0;)
    if (!export->confirmation || found->list.items[i].opinion == OPINION_CONFIRMED)
      export->confirmation = &found->list.items[i];
}

static void print_conclusion(const Export *export) {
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
}

// `stored` is null for a file.
static ExitStatus export_failure(Exporter *exporter, const CaseForm *stored) {
  const char *name = exporter->options->operands[0], *folder = exporter->options->operands[1];
  Export *export = &exporter->export;
  const char *pipeline = exporter->options->pipeline;
  if (stored)
    take_source(exporter, stored->ir, pipeline ? pipeline : stored->pipeline);
  if (!(stored || take_file(exporter)) || !judge_input(exporter)) {
    notice("%s: nothing to export: the linked MLIR shows no failure on it", name);
    return EXIT_NOT_JUDGED;
  }
  transform_and_confirm(exporter);
  export_demonstrate(export);
  folder_check(folder, exporter->options->force);
  printf("%s: %s in %s\n", folder, verdict_name(export->outcome->verdict),
         text_string(&export->outcome->pass));
  folder_write(folder, export);
  print_conclusion(export);
  return export->shown == SHOWN_NOT ? EXIT_NOT_JUDGED : EXIT_CLEAN;
}

// The oracle tries at least what the case's campaign did. Limits stay as given: a pass that only
// outlasts a campaign's short limit is no hang to report.
static const CaseForm *load_bug(Options *options, Arena *arena, uint64_t id) {
  Store *store = store_open_or_die(options->database, STORE_READ);
  const StoredCase *found = NULL;
  for (size_t count = 0; !count;) { // a campaign may fold the row between the two reads
    Bug bug = bug_find_or_die(store, arena, options->database, id);
    found = store_list_cases(store, arena, bug.id, &count);
  }
  store_close(store);
  if (found->original.verdict == VERDICT_MISSED)
    die_bad_input("bug %" PRIu64 " is a missed promotion, which no script can show to fail; "
                  "'slotsmith show' prints its case",
                  id);
  if (!(options->given & OPTION(ALIASING)))
    options->aliasing = found->settings.aliasing;
  if (!options->inputs && found->settings.inputs > ORACLE_INPUTS)
    options->inputs = found->settings.inputs;
  if (!options->fuel && found->settings.fuel > ORACLE_FUEL)
    options->fuel = found->settings.fuel;
  return store_best_form(found);
}

static ExitStatus run_export(const Options *given) {
  Options options = *given;
  folder_check(options.operands[1], options.force);
  Exporter exporter = {.options = &options, .export.cpu_seconds = options.limits.cpu_seconds};
  uint64_t id;
  const CaseForm *stored = options_parse_number(options.operands[0], &id)
                               ? load_bug(&options, &exporter.export.arena, id)
                               : NULL;
  exporter.context = ir_context_create();
  exporter.sandbox = sandbox_create(exporter.context, options.limits, SANDBOX_FRESH);
  ExitStatus status = export_failure(&exporter, stored);
  confirm_free(&exporter.confirmations);
  reply_free(&exporter.judged);
  reply_free(&exporter.transformed);
  text_free(&exporter.export.input);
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
    .options = OPTION(DB) | OPTION(PIPELINE) | OPTION(ENTRY) | OPTION(ARG) | ORACLE_OPTIONS |
               LIMIT_OPTIONS | OPTION(FORCE),
    .run = run_export,
};
