#include "harness/sandbox/file_jobs.h"

#include "harness/input/parse.h"
#include "harness/input/salvage.h"
#include "harness/sandbox/second_compiler.h"

#include <string.h>

enum { ISOLATED_FUNCTIONS = 200, UNREAD_FUNCTIONS = 100 };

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
    whole->has_result |= !whole->is_salvaged;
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
  input.jobs = 0;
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

// One section under one pipeline.
typedef struct {
  Sandbox *sandbox;
  JobKind kind;
  Case input;
  const IrFile *file;
  size_t section;
  const char *pipeline; // null unless the file has several
  FileReply *whole;
  Reply unread; // an outcome for each function that was taken out of the source
} Part;

static void tell(FileReply *whole, Progress progress) {
  Reply *reply = &whole->reply, news = {.progress = progress};
  const char *notice = text_string(&reply->notice) + whole->notice_told;
  text_puts(&news.notice, notice + (*notice == '\n'));
  whole->notice_told = reply->notice.length;
  for (size_t i = 0; i < reply->outcomes.count; i++)
    move_outcome(&news, &reply->outcomes.items[i]);
  reply->outcomes.count = 0;
  whole->listener->hear(whole->listener->owner, &news);
  reply_free(&news);
}

// Takes over the reply, which may be partial.
static void add_reply(Part *part, Reply *reply) {
  FileReply *whole = part->whole;
  Progress progress = reply->progress;
  Case alone = part->input;
  alone.jobs = 0;
  if (!progress.total)
    second_compiler_compare(part->sandbox, &alone, reply);
  for (size_t i = 0; whole->listener && progress.total && i < reply->outcomes.count; i++) {
    Reply one = {.outcomes = {&reply->outcomes.items[i], 1, 1}};
    alone.function = text_string(&reply->outcomes.items[i].function);
    second_compiler_compare(whole->listener->spare, &alone, &one);
  }
  bool stands = reply->status == REPLY_DONE;
  if (part->unread.outcomes.count)
    file_reply_add(whole, &part->unread, part->file, part->section, part->pipeline);
  file_reply_add(whole, reply, part->file, part->section, part->pipeline);
  if (whole->listener && (stands || whole->has_result))
    tell(whole, progress);
}

static void run_part_once(Part *part, Reply *reply) {
  sandbox_submit(part->sandbox, part->kind, &part->input);
  while (!sandbox_collect(part->sandbox, reply))
    if (reply->progress.total)
      add_reply(part, reply);
}

// Takes the function that the parser's message names out of the source.
static bool salvage(Part *part, const Reply *refusal) {
  const char *error = text_string(&refusal->text), *name = part->input.name;
  Reply *unread = &part->unread;
  Text function = {0};
  if (refusal->mistake != MISTAKE_SYNTAX || unread->outcomes.count == UNREAD_FUNCTIONS ||
      !string_starts_with(error, name) || parse_is_bytecode(&part->input.source) ||
      !salvage_without_function(&part->input.source,
                                (unsigned)strtoul(error + strlen(name) + 1, NULL, 10), &function))
    return false;
  for (size_t i = 0; i < unread->outcomes.count; i++) {
    if (string_equal(text_string(&unread->outcomes.items[i].function), text_string(&function))) {
      text_free(&function);
      return true;
    }
  }
  Outcome *outcome = reply_add_outcome(unread);
  *outcome = (Outcome){.verdict = VERDICT_UNSUPPORTED, .function = function};
  text_printf(&outcome->detail, "the function does not parse: %.*s", (int)strcspn(error, "\n"),
              error);
  return true;
}

// Replaces the refusal, unless no function is left to judge.
static void run_without_unread(Part *part, Reply *refusal) {
  FileReply *whole = part->whole;
  Reply reply = {.status = REPLY_BAD_INPUT};
  whole->is_salvaged = true;
  for (const Reply *last = refusal; salvage(part, last); last = &reply)
    run_part_once(part, &reply);
  const Outcome *first = reply.outcomes.count ? reply.outcomes.items : NULL;
  if (reply.status == REPLY_DONE && (!first || first->function.length || first->pass_failed)) {
    add_line(&whole->errors, &refusal->text);
    reply_free(refusal);
    *refusal = reply;
  } else {
    reply_free(&reply);
    reply_free(&part->unread);
  }
}

static void run_sections(Part part) {
  bool pipeline_is_bad = false;
  for (; part.section < part.file->sections.count && !pipeline_is_bad; part.section++) {
    Reply reply = {0};
    ir_file_section(part.file, part.section, &part.input.source);
    part.whole->is_salvaged = false;
    run_part_once(&part, &reply);
    if (part.whole->listener && reply.mistake == MISTAKE_SYNTAX &&
        !part.file->sections.items[part.section].expects_error)
      run_without_unread(&part, &reply);
    if (reply_pass_failure(&reply) && !reply.outcomes.items[0].function.length)
      try_functions_alone(part.sandbox, part.kind, part.input, &reply);
    pipeline_is_bad = reply.mistake == MISTAKE_PIPELINE;
    add_reply(&part, &reply);
  }
  text_free(&part.input.source);
}

static Reply run_file(Sandbox *sandbox, JobKind kind, const Case *like,
                      const FileListener *listener) {
  Case input = *like;
  const char *path = like->name;
  FileReply whole = {.listener = listener};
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
    run_sections((Part){.sandbox = sandbox,
                        .kind = kind,
                        .input = input,
                        .file = &file,
                        .pipeline = count > 1 ? input.pipeline : NULL,
                        .whole = &whole});
  }
  ir_file_free(&file);
  return file_reply_finish(&whole);
}

void file_jobs_run(Sandbox *sandbox, JobKind kind, const Case *like, Reply *reply) {
  reply_free(reply);
  *reply = run_file(sandbox, kind, like, NULL);
}

void file_jobs_stream(Sandbox *sandbox, const Case *like, const FileListener *listener) {
  Reply rest = run_file(sandbox, JOB_JUDGE, like, listener);
  text_clear(&rest.notice);
  listener->hear(listener->owner, &rest);
  reply_free(&rest);
}
