#include "harness/sandbox/job.h"

#include "harness/input/parse.h"
#include "support/ir.h"

// The struct travels whole; its pointers then only tell null from not null.
void job_put(const Job *job, Message *message) {
  message_put_bytes(message, job, sizeof *job);
  message_put_string(message, job->name);
  message_put_text(message, &job->source);
  message_put_string(message, job->pipeline);
  message_put_string(message, job->function);
  message_put_string(message, job->arguments);
  message_put_string(message, job->options.baseline);
  message_put_blob(message, job->recipe.choices, job->recipe.choice_count);
}

static const char *get_optional(Message *message, bool present) {
  const char *string = message_get_string(message, NULL);
  return present ? string : NULL;
}

void job_get(Job *job, Message *message) {
  message_get_bytes(message, job, sizeof *job);
  job->name = get_optional(message, job->name);
  job->source.data = (char *)message_get_string(message, &job->source.length);
  job->pipeline = get_optional(message, job->pipeline);
  job->function = get_optional(message, job->function);
  job->arguments = get_optional(message, job->arguments);
  job->options.baseline = get_optional(message, job->options.baseline);
  job->recipe.choices = (const uint8_t *)get_optional(message, job->recipe.choices);
}

void reply_put(const Reply *reply, Message *message) {
  message_put_number(message, reply->status);
  message_put_number(message, reply->mistake);
  message_put_text(message, &reply->text);
  message_put_text(message, &reply->notice);
  message_put_number(message, reply->ops);
  message_put_number(message, reply->outcomes.count);
  for (size_t i = 0; i < reply->outcomes.count; i++)
    outcome_put(&reply->outcomes.items[i], message);
}

void reply_get(Reply *reply, Message *message) {
  reply_free(reply);
  reply->status = (ReplyStatus)message_get_number(message);
  reply->mistake = (Mistake)message_get_number(message);
  message_get_text(message, &reply->text);
  message_get_text(message, &reply->notice);
  reply->ops = message_get_number(message);
  for (uint64_t left = message_get_number(message); left > 0; left--)
    outcome_get(reply_add_outcome(reply), message);
}

Outcome *reply_add_outcome(Reply *reply) {
  LIST_PUSH(reply->outcomes, (Outcome){0});
  return &reply->outcomes.items[reply->outcomes.count - 1];
}

const Outcome *reply_pass_failure(const Reply *reply) {
  return reply->outcomes.count && reply->outcomes.items[0].pass_failed ? reply->outcomes.items
                                                                       : NULL;
}

void reply_free(Reply *reply) {
  for (size_t i = 0; i < reply->outcomes.count; i++)
    outcome_free(&reply->outcomes.items[i]);
  LIST_FREE(reply->outcomes);
  text_free(&reply->text);
  text_free(&reply->notice);
  *reply = (Reply){0};
}

void reply_refuse(Reply *reply, Mistake mistake) {
  reply->status = REPLY_BAD_INPUT;
  reply->mistake = mistake;
}

bool job_aim(const Job *job, Judge *judge, const Program *input, Reply *reply) {
  if (job->function && !source_has_function(input, job->name, job->function, &reply->text)) {
    reply_refuse(reply, MISTAKE_NO_FUNCTION);
    return false;
  }
  if (!job->arguments)
    return true;
  Text error = {0};
  size_t count = program_function_count(input);
  if (!job->function && count != 1)
    text_printf(&error, "--arg is for one function, and there are %zu; pick one with --entry",
                count);
  else
    judge_give_arguments(judge, job->function ? job->function : program_function_name(input, 0),
                         job->arguments, &error);
  if (error.length) {
    reply_refuse(reply, MISTAKE_ARGUMENTS);
    text_printf(&reply->text, "%s: %s", job->name, text_string(&error));
  }
  text_free(&error);
  return reply->status == REPLY_DONE;
}

void reply_add_judged(Reply *reply, Judge *judge, const Program *input, const char *function) {
  size_t count = function ? 1 : program_function_count(input);
  for (size_t i = 0; i < count; i++)
    judge_function(judge, function ? function : program_function_name(input, i),
                   reply_add_outcome(reply));
  if (!count) {
    Outcome *outcome = reply_add_outcome(reply);
    outcome->verdict = VERDICT_UNSUPPORTED;
    text_puts(&outcome->detail, "the module has no function with a body");
  }
  if (program_notice(input))
    text_puts(&reply->notice, program_notice(input));
  if (*judge_notice(judge))
    text_printf(&reply->notice, "%s%s", reply->notice.length ? "; " : "", judge_notice(judge));
}

static void make_declaration(MlirOperation function) {
  MlirContext context = mlirOperationGetContext(function);
  MlirRegion body = mlirRegionCreate();
  mlirRegionTakeBody(body, mlirOperationGetRegion(function, 0));
  mlirRegionDestroy(body);
  bool is_llvm = ir_op_is(function, "llvm.func");
  const char *value = is_llvm ? "#llvm.linkage<external>" : "\"private\"";
  mlirOperationSetAttributeByName(function, ir_ref(is_llvm ? "linkage" : "sym_visibility"),
                                  mlirAttributeParseGet(context, ir_ref(value)));
}

typedef struct {
  unsigned isolate, seen, kept;
  const char *name; // of the last that was kept
} Isolation;

static void isolate_in(MlirOperation module, Isolation *isolation) {
  FOR_EACH_OP (op, mlirRegionGetFirstBlock(mlirOperationGetRegion(module, 0))) {
    if (ir_op_is(op, "builtin.module"))
      isolate_in(op, isolation);
    if (!source_is_defined_function(op))
      continue;
    if (++isolation->seen == isolation->isolate || !isolation->isolate) {
      isolation->name = ir_symbol_name(op);
      isolation->kept++;
    } else {
      make_declaration(op);
    }
  }
}

// Applies Job.isolate, and tells the watch when one function is left. On false the reply refuses.
static bool isolate_function(MlirOperation module, unsigned isolate, Watchdog *watch,
                             Reply *reply) {
  Isolation isolation = {.isolate = isolate};
  isolate_in(module, &isolation);
  watchdog_set_name(watch->function, isolation.kept == 1 ? isolation.name : "");
  if (isolate && (!isolation.kept || !mlirOperationVerify(module)))
    reply_refuse(reply, isolation.kept ? MISTAKE_OTHER : MISTAKE_NO_FUNCTION);
  return reply->status == REPLY_DONE;
}

static void judge_module(const Job *job, Judge *judge, MlirOperation module,
                         const Pipeline *pipeline, Reply *reply) {
  const Program *input = judge_begin(judge, module, pipeline, &job->options);
  Outcome failure = {0};
  if (!job_aim(job, judge, input, reply))
    return;
  if (judge_transform(judge, module, &failure))
    reply_add_judged(reply, judge, input, job->function);
  else
    *reply_add_outcome(reply) = failure;
}

static void transform_module(Judge *judge, Watchdog *watch, MlirOperation module,
                             const Pipeline *pipeline, Reply *reply) {
  Outcome failure = {0};
  if (!judge_run_passes(judge, module, pipeline, &failure)) {
    *reply_add_outcome(reply) = failure;
    return;
  }
  watchdog_enter(watch, PHASE_PRINT);
  ir_print(module, &reply->text);
}

static void perform_on_source(const Job *job, MlirContext context, Judge *judge, Watchdog *watch,
                              const Pipeline *pipeline, Reply *reply) {
  MlirModule module = parse_module(context, job->name, &job->source, &reply->text);
  if (mlirModuleIsNull(module)) {
    reply_refuse(reply, MISTAKE_SYNTAX);
  } else if (isolate_function(mlirModuleGetOperation(module), job->isolate, watch, reply)) {
    MlirOperation op = mlirModuleGetOperation(module);
    reply->ops = watch->ops = ir_count_ops(op);
    if (job->kind == JOB_JUDGE)
      judge_module(job, judge, op, pipeline, reply);
    else
      transform_module(judge, watch, op, pipeline, reply);
  }
  // What a failed pass leaves may not survive being destroyed; the worker is retired instead.
  if (mlirModuleIsNull(module) || reply_pass_failure(reply))
    return;
  watchdog_enter(watch, PHASE_DESTROY);
  mlirModuleDestroy(module);
}

static void generate(const Job *job, MlirContext context, Reply *reply) {
  Text error = {0};
  if (!source_generate(context, &job->recipe, job->pipeline, &reply->text, &error)) {
    reply->status = REPLY_OWN_FAULT;
    text_clear(&reply->text);
    text_printf(&reply->text, "the generated program is invalid: %s", text_string(&error));
  }
  text_free(&error);
}

void job_perform(const Job *job, MlirContext context, Judge *judge, Watchdog *watch, Reply *reply) {
  Arena arena = {0};
  Pipeline pipeline;
  Text error = {0};
  watchdog_set_name(watch->function, "");
  watchdog_enter(watch, job->kind == JOB_GENERATE ? PHASE_GENERATE : PHASE_PARSE);
  if (job->kind == JOB_GENERATE)
    generate(job, context, reply);
  else if (pipeline_parse(context, &arena, job->pipeline, &pipeline, &error))
    perform_on_source(job, context, judge, watch, &pipeline, reply);
  if (error.length) {
    reply_refuse(reply, MISTAKE_PIPELINE);
    text_printf(&reply->text, "%s: %s", job->name, text_string(&error));
  }
  text_free(&error);
  arena_free(&arena);
  watchdog_enter(watch, PHASE_IDLE);
}
