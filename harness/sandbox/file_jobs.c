#include "harness/sandbox/file_jobs.h"

#include "harness/sandbox/second_compiler.h"

#include <string.h>

enum { ISOLATED_FUNCTIONS = 200 };

static void move_outcome(Reply *to, Outcome *outcome) {
  *reply_add_outcome(to) = *outcome;
  *outcome = (Outcome){0};
}

static void add_line(Text *text, const Text *line) {
  if (!strstr(text_string(text), text_string(line)))
    text_printf(text, "%s%s", text->length ? "\n" : "", text_string(line));
}

static void name_unread_part(FileReply *whole, Reply *part, const Section *section) {
  bool is_expected = part->mistake == MISTAKE_SYNTAX && section->expects_error;
  whole->has_result |= is_expected;
  add_line(&whole->errors, &part->text);
  const char *error = text_string(&part->text);
  Outcome *outcome = reply_add_outcome(part);
  outcome->verdict = VERDICT_UNSUPPORTED;
  text_printf(&outcome->detail, "%s%.*s",
              is_expected                       ? "the test expects this to be invalid: "
              : part->mistake == MISTAKE_SYNTAX ? "the section does not parse: "
                                                : "",
              (int)strcspn(error, "\n"), error);
}

void file_reply_add(FileReply *whole, Reply *part, const IrFile *file, size_t section,
                    const char *pipeline) {
  Reply *reply = &whole->reply;
  if (part->status == REPLY_DONE) {
    whole->has_result = true;
    text_printf(&reply->text, "%s%s", reply->text.length && part->text.length ? "// -----\n" : "",
                text_string(&part->text));
    add_line(&reply->notice, &part->notice);
    reply->ops += part->ops;
  } else if (part->mistake == MISTAKE_NO_FUNCTION) {
    text_clear(&whole->absence);
    text_puts(&whole->absence, text_string(&part->text));
    if (file->sections.count > 1)
      text_printf(&whole->absence, " in the section at line %u, and no other section has it",
                  ir_file_section_line(file, section));
  } else if (part->status == REPLY_OWN_FAULT || part->mistake == MISTAKE_ARGUMENTS) {
    reply->status = reply->status == REPLY_OWN_FAULT ? reply->status : part->status;
    add_line(&whole->errors, &part->text);
  } else {
    name_unread_part(whole, part, &file->sections.items[section]);
  }
  for (size_t i = 0; i < part->outcomes.count; i++) {
    Outcome *outcome = &part->outcomes.items[i];
    outcome->section = part->mistake == MISTAKE_PIPELINE ? 0 : ir_file_section_line(file, section);
    text_puts(&outcome->pipeline, pipeline ? pipeline : "");
    move_outcome(reply, outcome);
  }
  reply_free(part);
}

Reply file_reply_finish(FileReply *whole) {
  if (!whole->has_result && whole->reply.status == REPLY_DONE) {
    reply_free(&whole->reply);
    whole->reply.status = REPLY_BAD_INPUT;
    add_line(&whole->errors, &whole->absence);
  }
  if (whole->reply.status != REPLY_DONE) {
    text_clear(&whole->reply.text);
    text_puts(&whole->reply.text, text_string(&whole->errors));
  }
  text_free(&whole->errors);
  text_free(&whole->absence);
  return whole->reply;
}

static void run_job(Sandbox *sandbox, bool judges, const Case *input, Reply *reply) {
  if (judges)
    sandbox_judge(sandbox, input, 0, reply);
  else
    sandbox_transform(sandbox, input, reply);
}

// Requires a reply with a pass's failure. Names the function at fault, and adds the others.
static void try_functions_alone(Sandbox *sandbox, JobKind kind, Case input, Reply *reply) {
  const char *wanted = input.function;
  bool judges = kind == JOB_JUDGE && !input.arguments;
  input.function = input.arguments = NULL;
  Reply alone = {0};
  for (input.isolate = 1; input.isolate <= ISOLATED_FUNCTIONS; input.isolate++) {
    Outcome *failure = reply->outcomes.items;
    if (failure->function.length && !judges)
      break;
    run_job(sandbox, judges, &input, &alone);
    Outcome *outcome = alone.outcomes.items;
    if (alone.mistake == MISTAKE_NO_FUNCTION)
      break;
    if (!alone.outcomes.count || !outcome->function.length)
      continue;
    if (outcome->pass_failed && !failure->function.length &&
        verdict_same_class(outcome->verdict, failure->verdict)) {
      text_puts(&failure->function, text_string(&outcome->function));
    } else if (!wanted || string_equal(wanted, text_string(&outcome->function))) {
      text_printf(&outcome->detail, "%staken alone, with the other functions external",
                  outcome->detail.length ? "; " : "");
      move_outcome(reply, outcome);
    }
  }
  reply_free(&alone);
}

static void run_sections(Sandbox *sandbox, JobKind kind, Case input, const IrFile *file,
                         bool names_pipeline, FileReply *whole) {
  bool pipeline_is_bad = false;
  for (size_t i = 0; i < file->sections.count && !pipeline_is_bad; i++) {
    Reply part = {0};
    ir_file_section(file, i, &input.source);
    run_job(sandbox, kind == JOB_JUDGE, &input, &part);
    if (reply_pass_failure(&part) && !part.outcomes.items[0].function.length)
      try_functions_alone(sandbox, kind, input, &part);
    second_compiler_compare(sandbox, &input, &part);
    pipeline_is_bad = part.mistake == MISTAKE_PIPELINE;
    file_reply_add(whole, &part, file, i, names_pipeline ? input.pipeline : NULL);
  }
  text_free(&input.source);
}

void file_jobs_run(Sandbox *sandbox, JobKind kind, const Case *like, Reply *reply) {
  Case input = *like;
  const char *path = like->name;
  FileReply whole = {0};
  IrFile file;
  size_t count = 0;
  if (ir_file_read(&file, path, &whole.errors) &&
      (like->pipeline || ir_file_require_pipeline(&file, &whole.errors)))
    count = like->pipeline ? 1 : file.pipelines.count;
  if (count > 1 && kind == JOB_TRANSFORM) {
    notice("%s: taking the first of %zu pipelines, %s", path, count, file.pipelines.items[0]);
    count = 1;
  }
  for (size_t i = 0; i < count; i++) {
    input.pipeline = like->pipeline ? like->pipeline : file.pipelines.items[i];
    run_sections(sandbox, kind, input, &file, count > 1, &whole);
  }
  reply_free(reply);
  *reply = file_reply_finish(&whole);
  ir_file_free(&file);
}
