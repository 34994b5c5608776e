#include "harness/commands/command.h"
#include "harness/findings.h"
#include "harness/source.h"
#include "support/ir.h"

// No pass runs: the pipeline only says what the passes assumed. A file's own line may name passes
// of another compiler, and then says nothing.
static Pipeline assumed_pipeline(MlirContext context, Arena *arena, const Options *options,
                                 const Text *source) {
  if (options->pipeline)
    return pipeline_parse_or_die(context, arena, options->pipeline);
  Pipeline pipeline = {0};
  Text error = {0};
  const char *line = pipeline_in_source(arena, text_string(source));
  if (line && !pipeline_parse(context, arena, line, &pipeline, &error))
    notice("%s: ignoring a %s", options->operands[0], text_string(&error));
  text_free(&error);
  return pipeline;
}

static void compare(MlirContext context, const MlirModule modules[2], const Pipeline *pipeline,
                    const Options *options, Reply *reply) {
  Judge *judge = judge_create(context, NULL);
  JudgeOptions judge_options = options_for_judge(options);
  const Program *input =
      judge_begin(judge, mlirModuleGetOperation(modules[0]), pipeline, &judge_options);
  Outcome failure = {0};
  if (options->entry &&
      !source_has_function(input, options->operands[0], options->entry, &reply->text))
    reply->status = REPLY_BAD_INPUT;
  else if (judge_accept_output(judge, mlirModuleGetOperation(modules[1]), &failure))
    reply_add_judged(reply, judge, input, options->entry);
  else
    *reply_add_outcome(reply) = failure;
  judge_destroy(judge);
}

static ExitStatus equiv(const Options *options) {
  MlirContext context = ir_context_create();
  Text sources[2] = {0};
  MlirModule modules[2];
  for (size_t i = 0; i < 2; i++)
    modules[i] = source_load_or_die(context, options->operands[i], &sources[i]);
  Arena arena = {0};
  Pipeline pipeline = assumed_pipeline(context, &arena, options, &sources[0]);
  Reply reply = {0};
  compare(context, modules, &pipeline, options, &reply);
  Findings findings = {0};
  findings_report(&findings, options->operands[1], &reply, options->json, stdout);
  reply_free(&reply);
  arena_free(&arena);
  for (size_t i = 0; i < 2; i++) {
    mlirModuleDestroy(modules[i]);
    text_free(&sources[i]);
  }
  mlirContextDestroy(context);
  return findings_status(&findings);
}

const Command command_equiv = {
    .name = "equiv",
    .operands = "BEFORE AFTER",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Judge whether the second file refines the first.",
    .options = OPTION(PIPELINE) | OPTION(ENTRY) | ORACLE_OPTIONS | OPTION(JSON),
    .run = equiv,
};
