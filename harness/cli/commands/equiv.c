#include "harness/cli/commands/command.h"
#include "harness/cli/print_outcome.h"
#include "harness/input/parse.h"
#include "support/ir.h"

// No pass runs: the pipeline only says what the passes assumed. A file's own line may name passes
// of another compiler, and then says nothing.
static Pipeline assumed_pipeline(MlirContext context, Arena *arena, const Options *options,
                                 const IrFile *before) {
  if (options->pipeline)
    return pipeline_parse_or_die(options->compiler, context, arena, options->pipeline);
  Pipeline pipeline = {0};
  Text error = {0};
  const char *line = before->pipelines.count ? before->pipelines.items[0] : NULL;
  if (line && !pipeline_parse(options->compiler, context, arena, line, &pipeline, &error))
    notice("%s: ignoring a %s", options->operands[0], text_string(&error));
  text_free(&error);
  return pipeline;
}

static void compare(MlirContext context, const MlirModule modules[2], const Pipeline *pipeline,
                    const Options *options, Reply *reply) {
  Judge *judge = judge_create(context, NULL);
  Case pair = options_case(options, options->operands[0]);
  const Program *input =
      judge_begin(judge, mlirModuleGetOperation(modules[0]), pipeline, &pair.options);
  Outcome failure = {0};
  if (job_aim(&pair, judge, input, reply)) {
    if (judge_accept_output(judge, mlirModuleGetOperation(modules[1]), &failure))
      reply_add_judged(reply, judge, input, options->entry);
    else
      *reply_add_outcome(reply) = failure;
  }
  judge_destroy(judge);
}

static void compare_section(MlirContext context, const IrFile files[2], size_t section,
                            const Pipeline *pipeline, const Options *options, Reply *reply) {
  MlirModule modules[2];
  Text source = {0};
  size_t parsed = 0;
  for (; parsed < 2; parsed++) {
    ir_file_section(&files[parsed], section, &source);
    modules[parsed] =
        compiler_parse(options->compiler, context, files[parsed].path, &source, &reply->text);
    if (mlirModuleIsNull(modules[parsed]))
      break;
  }
  if (parsed == 2)
    compare(context, modules, pipeline, options, reply);
  else
    reply_refuse(reply, MISTAKE_SYNTAX);
  while (parsed > 0)
    mlirModuleDestroy(modules[--parsed]);
  text_free(&source);
}

static ExitStatus equiv(const Options *options) {
  if (string_equal(options->operands[0], "-") && string_equal(options->operands[1], "-"))
    die_bad_input("only one of BEFORE and AFTER can be standard input");
  MlirContext context = ir_context_create();
  IrFile files[2];
  for (size_t i = 0; i < 2; i++)
    files[i] = ir_file_read_or_die(options->operands[i]);
  size_t count = files[0].sections.count;
  if (count != files[1].sections.count)
    die_bad_input("sections are compared in pairs, but %s has %zu and %s has %zu", files[0].path,
                  count, files[1].path, files[1].sections.count);
  Arena arena = {0};
  Pipeline pipeline = assumed_pipeline(context, &arena, options, &files[0]);
  FileReply whole = {0};
  for (size_t i = 0; i < count; i++) {
    Reply part = {0};
    compare_section(context, files, i, &pipeline, options, &part);
    file_reply_add(&whole, &part, &files[1], i, NULL);
  }
  Reply reply = file_reply_finish(&whole);
  Findings findings = {0};
  findings_report(&findings, options->operands[1], &reply, options->json, stdout);
  reply_free(&reply);
  arena_free(&arena);
  for (size_t i = 0; i < 2; i++)
    ir_file_free(&files[i]);
  mlirContextDestroy(context);
  return findings_status(&findings);
}

const Command command_equiv = {
    .name = "equiv",
    .operands = "BEFORE AFTER",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Judge whether the second file refines the first.",
    .options = OPTION(LOWER) | TOOL_OPTIONS | OPTION(PIPELINE) | OPTION(ENTRY) | OPTION(ARG) |
               ORACLE_OPTIONS | PROOF_OPTIONS | OPTION(PROVE_ONLY) | OPTION(JSON),
    .run = equiv,
};
