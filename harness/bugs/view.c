#include "harness/bugs/view.h"

#include "harness/bugs/stored_case.h"
#include "harness/compiler/stock_tool.h"
#include "support/files.h"
#include "support/ir.h"
#include "support/json.h"
#include "triage/group/known_causes.h"
#include "triage/store/suspects.h"

#include <inttypes.h>

static void put_commands(const Viewer *viewer, const Bug *bug, const BugView *view, Text *out) {
  const CaseForm *form = view->form;
  text_printf(out, "slotsmith show %" PRId64 " --ir%s --db ", bug->id,
              form == store_best_form(view->found) ? "" : " --original");
  shell_quote(out, viewer->database);
  stored_case_put_compiler(view->found, out);
  text_puts(out, " > case.mlir\nslotsmith check case.mlir");
  stored_case_put_flags(view->found, out);
  text_putc(out, '\n');
  if (!stored_case_put_tool(view->found, out)) {
    Text source = {.data = (char *)form->ir, .length = strlen(form->ir)}, why_not = {0};
    const OptTool *tool = stock_tool_for(&linked_compiler, &source, form->pipeline, &why_not);
    text_printf(out, tool ? "%s" : "slotsmith opt case.mlir  # %s\n",
                tool ? tool->path : text_string(&why_not));
    text_free(&why_not);
    if (!tool)
      return;
  }
  text_puts(out, " --pass-pipeline=");
  shell_quote(out, form->pipeline);
  text_puts(out, " case.mlir\n");
}

static void make_output(Viewer *viewer, BugView *view) {
  if (mlirContextIsNull(viewer->context))
    viewer->context = ir_context_create();
  Sandbox *sandbox = sandbox_create(viewer->context, SANDBOX_FRESH);
  Case input = stored_case(view->found, view->form, &viewer->options);
  input.options.settings.limits = viewer->options.settings.limits;
  Reply reply = {0};
  sandbox_transform(sandbox, &input, &reply);
  const Outcome *failure = reply_pass_failure(&reply);
  const char *text =
      arena_strdup(&viewer->arena, text_string(failure ? &failure->detail : &reply.text));
  if (reply.status == REPLY_DONE && !failure)
    view->after = text;
  else
    view->absence =
        failure && failure->verdict == VERDICT_INVALID_IR ? "it does not verify." : text;
  reply_free(&reply);
  sandbox_destroy(sandbox);
}

// Another compiler's output would not fit the witness, and reading a database starts no program
// that it names.
static void find_output(Viewer *viewer, BugView *view) {
  const CaseForm *form = view->form;
  const Compiler *compiler = viewer->options.compiler;
  if (form->output && *form->output)
    view->after = form->output;
  else if (form->verdict == VERDICT_CRASH || form->verdict == VERDICT_HANG)
    view->absence = form->verdict == VERDICT_CRASH ? "the pass crashes." : "the pass hangs.";
  else if (string_equal(view->found->compiler, compiler_version(compiler)))
    make_output(viewer, view);
  else
    view->absence = arena_printf(
        &viewer->arena, "none is stored, and %s is not the compiler that failed.", compiler->name);
}

// A bug that stayed new has failed where the corpus's file passed, and so has another cause.
static void find_cause(const Bug *bug, BugView *view) {
  const KnownCauses *known = known_causes_shipped();
  for (size_t i = 0; i < known->causes.count && bug->status != STATUS_NEW && !view->cause_file;
       i++) {
    const KnownCause *cause = &known->causes.items[i];
    if (!string_equal(cause->signature, bug->signature))
      continue;
    view->cause = cause->likely_cause;
    view->cause_file = cause->file;
    view->upstream = cause->upstream;
  }
}

BugView view_of_bug(Viewer *viewer, const Bug *bug, const StoredCase *found, const CaseForm *form) {
  BugView view = {.found = found, .form = form};
  Text commands = {0};
  put_commands(viewer, bug, &view, &commands);
  view.commands = arena_strdup(&viewer->arena, text_string(&commands));
  text_free(&commands);
  find_output(viewer, &view);
  find_cause(bug, &view);
  view.builds = store_list_results(viewer->store, &viewer->arena, bug->id, &view.build_count);
  return view;
}

void view_put_json(const BugView *view, Text *out) {
  json_string(out, "compiler", view->found->compiler);
  json_string(out, "pipeline", view->form->pipeline);
  json_string(out, "detail", view->form->detail);
  json_string(out, "witness", view->form->witness);
  json_string(out, "ir", view->form->ir);
  json_string(out, "after", view->after);
  json_string(out, "absence", view->absence);
  json_string(out, "commands", view->commands);
  json_string(out, "cause", view->cause);
  json_string(out, "cause_file", view->cause_file);
  json_string(out, "upstream", view->upstream);
  suspects_put_json(view->found->reduced.suspects, out);
  json_open(out, "builds", '[');
  for (const BuildResult *build = view->builds; build < view->builds + view->build_count; build++) {
    json_open(out, NULL, '{');
    json_string(out, "compiler", build->compiler);
    json_string(out, "build", build->build);
    json_string(out, "verdict", verdict_name(build->verdict));
    json_string(out, "tried", build->made);
    json_close(out, '}');
  }
  json_close(out, ']');
}

void viewer_free(Viewer *viewer) {
  if (!mlirContextIsNull(viewer->context))
    mlirContextDestroy(viewer->context);
  arena_free(&viewer->arena);
}
