#include "harness/native/confirm.h"
#include "harness/cli/commands/command.h"
#include "harness/cli/print_outcome.h"
#include "support/ir.h"
#include "support/json.h"

static void print_json(const char *path, const Confirmation *result, bool with_ir) {
  Text line = {0};
  json_open(&line, NULL, '{');
  json_string(&line, "file", path);
  json_string(&line, "function", result->function.length ? text_string(&result->function) : NULL);
  json_string(&line, "opinion", opinion_name(result->opinion));
  json_string(&line, "verdict", verdict_name(result->verdict));
  json_string(&line, "detail", text_string(&result->detail));
  json_string(&line, "before", text_string(&result->before));
  json_string(&line, "after", text_string(&result->after));
  if (with_ir)
    json_string(&line, "ir", text_string(&result->closed_before));
  json_print_line(&line);
}

static void print_plain(const char *path, const Confirmation *result, FILE *stream) {
  fprintf(stream, "%s: ", path);
  if (result->function.length)
    fprintf(stream, "@%s: ", text_string(&result->function));
  fprintf(stream, "%s: %s\n", opinion_name(result->opinion), text_string(&result->detail));
}

static void report(const Options *options, const Confirmation *result, bool is_first) {
  const char *path = options->operands[0];
  if (options->json)
    print_json(path, result, options->ir);
  else
    print_plain(path, result, options->ir ? stderr : stdout);
  if (options->ir && !options->json && result->closed_before.length)
    printf("%s// run: %s\n%s", is_first ? "" : "// -----\n", text_string(&result->command),
           text_string(&result->closed_before));
  if (result->opinion == OPINION_REFUTED)
    notice("FALSE ALARM: native code does not show the difference that slotsmith claims for %s. "
           "That is a fault of slotsmith, unless the stock lowering makes the same mistake as the "
           "pass: please report it, with this file.",
           path);
}

static ExitStatus confirm(const Options *options) {
  Arena arena = {0};
  Confirmations found = {.status = REPLY_BAD_INPUT};
  Case input = options_case(options, options->operands[0]);
  MlirContext context = ir_context_create();
  Sandbox *sandbox = sandbox_create(context, SANDBOX_FRESH);
  if (findings_prepare_case(&input, &arena, &found.error))
    confirm_case(context, sandbox, &input, &found);
  Findings findings = {0};
  findings_report(&findings, input.name, &(Reply){.status = found.status, .text = found.error},
                  options->json, stdout);
  for (size_t i = 0; i < found.list.count; i++) {
    const Confirmation *result = &found.list.items[i];
    report(options, result, i == 0);
    findings.finding |= result->opinion == OPINION_CONFIRMED;
    findings.judged |= result->opinion != OPINION_NOT_RUNNABLE;
  }
  confirm_free(&found);
  text_free(&input.source);
  arena_free(&arena);
  sandbox_destroy(sandbox);
  mlirContextDestroy(context);
  return findings_status(&findings);
}

const Command command_confirm = {
    .name = "confirm",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Run the code natively, before and after the passes.",
    .options = OPTION(LOWER) | OPTION(PIPELINE) | OPTION(ENTRY) | OPTION(ARG) | ORACLE_OPTIONS |
               PROOF_OPTIONS | LIMIT_OPTIONS | OPTION(IR) | OPTION(JSON),
    .run = confirm,
};
