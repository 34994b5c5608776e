#include "triage/report/report.h"
#include "harness/cli/commands/command.h"
#include "harness/compiler/stock_tool.h"
#include "harness/sandbox/sandbox.h"
#include "support/files.h"
#include "support/ir.h"

#include <string.h>

static Text source_of(const CaseForm *form) {
  return (Text){.data = (char *)form->ir, .length = strlen(form->ir)};
}

typedef struct {
  const Options *options;
  Sandbox *sandbox;
} Runner;

static const char *tool_for(const CaseForm *form) {
  Text source = source_of(form), why_not = {0};
  const OptTool *tool = stock_tool_for(&linked_compiler, &source, form->pipeline, &why_not);
  text_free(&why_not);
  return tool ? tool->path : NULL;
}

static bool transform(void *argument, const CaseForm *form, Text *out) {
  if (form->verdict == VERDICT_CRASH || form->verdict == VERDICT_HANG) {
    text_puts(out, form->verdict == VERDICT_CRASH ? "the pass crashes." : "the pass hangs.");
    return false;
  }
  const Runner *runner = argument;
  Case input = options_case(runner->options, CASE_NAME);
  input.source = source_of(form);
  input.pipeline = form->pipeline;
  Reply reply = {0};
  sandbox_transform(runner->sandbox, &input, &reply);
  const Outcome *failure = reply_pass_failure(&reply);
  bool has_output = reply.status == REPLY_DONE && !failure;
  text_puts(out, failure && failure->verdict == VERDICT_INVALID_IR
                     ? "it does not verify."
                     : text_string(failure ? &failure->detail : &reply.text));
  reply_free(&reply);
  return has_output;
}

static ExitStatus report(const Options *options) {
  if (!options->output)
    die_bad_input("report needs -o FILE, or -o - for standard output");
  Store *store = store_open_or_die(options->database, STORE_READ);
  MlirContext context = ir_context_create();
  Sandbox *sandbox = sandbox_create(context, SANDBOX_FRESH);
  ReportSetup setup = {options->database, compiler_version(options->compiler), transform, tool_for,
                       &(Runner){options, sandbox}};
  Text page = {0};
  size_t count = report_put_page(store, &setup, &page);
  sandbox_destroy(sandbox);
  mlirContextDestroy(context);
  store_close(store);
  if (string_equal(options->output, "-")) {
    fputs(text_string(&page), stdout);
  } else {
    file_replace_or_die(options->output, text_string(&page));
    printf("%s: %zu bug%s\n", options->output, count, count == 1 ? "" : "s");
  }
  text_free(&page);
  return EXIT_CLEAN;
}

const Command command_report = {
    .name = "report",
    .operands = "",
    .summary = "Write the database as one HTML page.",
    .options = OPTION(DB) | OPTION(OUTPUT) | LIMIT_OPTIONS,
    .run = report,
};
