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

void file_reply_add(FileReply *whole, Reply *part, const IrFile *document, size_t section,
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
    if (document->sections.count > 1)
      text_printf(&whole->absence, " in the section at line %u, and no other section has it",
                  ir_file_section_line(document, section));
  } else if (part->status == REPLY_OWN_FAULT || part->mistake == MISTAKE_ARGUMENTS) {
    reply->status = reply->status == REPLY_OWN_FAULT ? reply->status : part->status;
    add_line(&whole->errors, &part->text);
  } else {
    name_unread_part(whole, part, &document->sections.items[section]);
  }
  for (size_t i = 0; i < part->outcomes.count; i++) {
    Outcome *outcome = &part->outcomes.items[i];
    outcome->section =
        part->mistake == MISTAKE_PIPELINE ? 0 : ir_file_section_line(document, section);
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

// Requires a reply with a pass's failure. Names the function at fault, and adds the others.
static void try_functions_alone(Sandbox *sandbox, Job job, Reply *reply) {
  const char *wanted = job.function;
  bool judges = job.kind == JOB_JUDGE && !job.arguments;
  job.function = job.arguments = NULL;
  job.kind = judges ? JOB_JUDGE : JOB_TRANSFORM;
  Reply alone = {0};
  for (job.isolate = 1; job.isolate <= ISOLATED_FUNCTIONS; job.isolate++) {
    Outcome *failure = reply->outcomes.items;
    if (failure->function.length && !judges)
      break;
    sandbox_run(sandbox, &job, &alone);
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

static void run_sections(Sandbox *sandbox, Job job, const IrFile *document, bool names_pipeline,
                         FileReply *whole) {
  bool pipeline_is_bad = false;
  for (size_t i = 0; i < document->sections.count && !pipeline_is_bad; i++) {
    Reply part = {0};
    ir_file_section(document, i, &job.source);
    sandbox_run(sandbox, &job, &part);
    if (reply_pass_failure(&part) && !part.outcomes.items[0].function.length)
      try_functions_alone(sandbox, job, &part);
    second_compiler_compare(sandbox, &job, &part);
    pipeline_is_bad = part.mistake == MISTAKE_PIPELINE;
    file_reply_add(whole, &part, document, i, names_pipeline ? job.pipeline : NULL);
  }
  text_free(&job.source);
}

void file_jobs_run(Sandbox *sandbox, JobKind kind, const char *path, const Options *options,
                   Reply *reply) {
  Job job = {.kind = kind,
             .name = path,
             .function = options->entry,
             .arguments = options->arguments,
             .options = options_for_judge(options)};
  FileReply whole = {0};
  IrFile document;
  size_t count = 0;
  if (ir_file_read(&document, path, &whole.errors) &&
      (options->pipeline || ir_file_require_pipeline(&document, &whole.errors)))
    count = options->pipeline ? 1 : document.pipelines.count;
  if (count > 1 && kind == JOB_TRANSFORM) {
    notice("%s: taking the first of %zu pipelines, %s", path, count, document.pipelines.items[0]);
    count = 1;
  }
  for (size_t i = 0; i < count; i++) {
    job.pipeline = options->pipeline ? options->pipeline : document.pipelines.items[i];
    run_sections(sandbox, job, &document, count > 1, &whole);
  }
  reply_free(reply);
  *reply = file_reply_finish(&whole);
  ir_file_free(&document);
}
