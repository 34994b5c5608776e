#include "harness/cli/print_outcome.h"

#include "harness/sandbox/second_compiler.h"
#include "passes/registry.h"
#include "support/ir.h"
#include "support/json.h"

#include <string.h>

enum { LISTED_LINES = 20 };

bool findings_prepare_case(Case *input, Arena *arena, Text *error) {
  IrFile file;
  bool is_ready = ir_file_read(&file, input->name, error) &&
                  (input->pipeline || ir_file_require_pipeline(&file, error));
  if (is_ready && !input->pipeline)
    input->pipeline = arena_strdup(arena, file.pipelines.items[0]);
  if (is_ready) {
    MlirContext context = file.sections.count > 1 ? ir_context_create() : (MlirContext){0};
    ir_file_section(&file, 0, &input->source);
    if (!mlirContextIsNull(context)) {
      mlirModuleDestroy(ir_file_pick_or_die(&file, context, input->function, &input->source));
      mlirContextDestroy(context);
    }
  }
  ir_file_free(&file);
  return is_ready;
}

static void print_never_run(const Outcome *outcome, FILE *stream) {
  size_t count = outcome->never_run.count;
  if (!count)
    return;
  fprintf(stream, "  changed but never run: the access%s", count > 1 ? "es at lines" : " at line");
  for (size_t i = 0; i < count && i < LISTED_LINES; i++)
    fprintf(stream, "%s %u", i ? "," : "", outcome->never_run.items[i]);
  if (count > LISTED_LINES)
    fprintf(stream, " and %zu more", count - LISTED_LINES);
  fputs("; --arg gives inputs by hand\n", stream);
}

static void print_proof(const Outcome *outcome, FILE *stream) {
  const Proof *proof = &outcome->proof;
  if (!proof->kind || verdict_is_finding(outcome->verdict))
    return;
  fprintf(stream, "  proof: %s%s%s\n", proof_name(proof->kind),
          outcome->proof_reason.length ? ": " : "", text_string(&outcome->proof_reason));
}

static void print_plain(const char *path, const Outcome *outcome, FILE *stream) {
  fputs(path, stream);
  if (outcome->section)
    fprintf(stream, ":%u", outcome->section);
  fputs(": ", stream);
  if (outcome->pipeline.length)
    fprintf(stream, "%s: ", text_string(&outcome->pipeline));
  if (outcome->function.length)
    fprintf(stream, "@%s: ", text_string(&outcome->function));
  fputs(verdict_name(outcome->verdict), stream);
  if (outcome->pass.length)
    fprintf(stream, " in %s", text_string(&outcome->pass));
  if (outcome->verdict == VERDICT_OK)
    fputs(outcome->changed ? " (changed)" : " (unchanged)", stream);
  if (outcome->verdict == VERDICT_OK && !outcome->detail.length && outcome->inputs_judged > 1)
    fprintf(stream, ": all %u inputs judged", outcome->inputs_judged);
  fprintf(stream, "%s%s\n", outcome->detail.length ? ": " : "", text_string(&outcome->detail));
  Text comparison = {0};
  second_compiler_put_text(outcome, &comparison);
  print_indented(text_string(&comparison), stream);
  text_free(&comparison);
  print_indented(text_string(&outcome->witness), stream);
  if (passes_is_own(text_string(&outcome->pass)))
    fprintf(stream, "  %s is slotsmith's own pass, not MLIR's\n", text_string(&outcome->pass));
  print_never_run(outcome, stream);
  print_proof(outcome, stream);
  fflush(stream);
}

static const char *null_if_empty(const Text *text) {
  return text->length ? text_string(text) : NULL;
}

static void print_json(const char *path, const Outcome *outcome) {
  Text line = {0};
  json_open(&line, NULL, '{');
  json_string(&line, "file", path);
  json_string(&line, "function", null_if_empty(&outcome->function));
  json_string(&line, "verdict", verdict_name(outcome->verdict));
  json_bool(&line, "changed", outcome->changed);
  json_string(&line, "detail", text_string(&outcome->detail));
  json_string(&line, "pass", null_if_empty(&outcome->pass));
  json_string(&line, "witness", null_if_empty(&outcome->witness));
  json_number(&line, "section", outcome->section);
  json_string(&line, "pipeline", null_if_empty(&outcome->pipeline));
  json_open(&line, "never_run", '[');
  for (size_t i = 0; i < outcome->never_run.count; i++)
    json_number(&line, NULL, outcome->never_run.items[i]);
  json_close(&line, ']');
  json_number(&line, "inputs_tried", outcome->inputs_tried);
  json_number(&line, "inputs_judged", outcome->inputs_judged);
  if (outcome->proof.kind) {
    json_string(&line, "proof", proof_name(outcome->proof.kind));
    json_number(&line, "proof_bound", outcome->proof.bound);
    json_string(&line, "proof_reason", null_if_empty(&outcome->proof_reason));
    json_number(&line, "not_replayed", outcome->proof.not_replayed);
  }
  second_compiler_put_json(outcome, &line);
  json_print_line(&line);
}

void findings_report(Findings *findings, const char *path, const Reply *reply, bool json,
                     FILE *stream) {
  findings->bad_input |= reply->status == REPLY_BAD_INPUT;
  findings->own_fault |= reply->status == REPLY_OWN_FAULT;
  if (reply->status != REPLY_DONE)
    notice("%s%s", reply->status == REPLY_OWN_FAULT ? "internal error: " : "",
           text_string(&reply->text));
  if (reply->notice.length)
    notice("%s: %s", path, text_string(&reply->notice));
  for (size_t i = 0; i < reply->outcomes.count; i++) {
    const Outcome *outcome = &reply->outcomes.items[i];
    findings->finding |= verdict_is_finding(outcome->verdict);
    findings->judged |= verdict_is_judged(outcome->verdict);
    if (json)
      print_json(path, outcome);
    else
      print_plain(path, outcome, stream);
  }
}

ExitStatus findings_status(const Findings *findings) {
  if (findings->own_fault)
    return EXIT_OWN_FAULT;
  if (findings->bad_input)
    return EXIT_BAD_INPUT;
  if (findings->finding)
    return EXIT_FINDING;
  return findings->judged ? EXIT_CLEAN : EXIT_NOT_JUDGED;
}
