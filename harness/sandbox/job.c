#include "harness/sandbox/job.h"

#include "harness/input/parse.h"
#include "harness/sandbox/function_pool.h"
#include "support/ir.h"
#include "support/shim_debug.h"

// The struct travels whole; its pointers to strings and the recipe then only tell null from not
// null.
void job_put(JobKind kind, const Case *input, Message *message) {
  message_put_number(message, kind);
  message_put_bytes(message, input, sizeof *input);
  message_put_string(message, input->name);
  message_put_text(message, &input->source);
  message_put_string(message, input->pipeline);
  message_put_string(message, input->function);
  message_put_string(message, input->arguments);
  message_put_string(message, input->options.lower);
  if (!input->recipe)
    return;
  message_put_bytes(message, input->recipe, sizeof(Recipe));
  message_put_blob(message, input->recipe->choices, input->recipe->choice_count);
}

static const char *get_optional(Message *message, bool present) {
  const char *string = message_get_string(message, NULL);
  return present ? string : NULL;
}

JobKind job_get(Case *input, Recipe *recipe, Message *message) {
  JobKind kind = (JobKind)message_get_number(message);
  message_get_bytes(message, input, sizeof *input);
  input->name = get_optional(message, input->name);
  input->source.data = (char *)message_get_string(message, &input->source.length);
  input->pipeline = get_optional(message, input->pipeline);
  input->function = get_optional(message, input->function);
  input->arguments = get_optional(message, input->arguments);
  input->options.lower = get_optional(message, input->options.lower);
  if (input->recipe) {
    message_get_bytes(message, recipe, sizeof *recipe);
    recipe->choices = (const uint8_t *)get_optional(message, recipe->choices);
    input->recipe = recipe;
  }
  return kind;
}

void reply_put(const Reply *reply, Message *message) {
  message_put_bytes(message, &reply->progress, sizeof reply->progress);
  message_put_number(message, reply->status);
  message_put_number(message, reply->mistake);
  message_put_text(message, &reply->text);
  message_put_text(message, &reply->notice);
  message_put_text(message, &reply->pattern);
  message_put_number(message, reply->ops);
  message_put_number(message, reply->outcomes.count);
  for (size_t i = 0; i < reply->outcomes.count; i++)
    outcome_put(&reply->outcomes.items[i], message);
}

void reply_get(Reply *reply, Message *message) {
  reply_free(reply);
  message_get_bytes(message, &reply->progress, sizeof reply->progress);
  reply->status = (ReplyStatus)message_get_number(message);
  reply->mistake = (Mistake)message_get_number(message);
  message_get_text(message, &reply->text);
  message_get_text(message, &reply->notice);
  message_get_text(message, &reply->pattern);
  reply->ops = message_get_number(message);
  for (uint64_t left = message_get_number(message); left > 0; left--)
    outcome_get(reply_add_outcome(reply), message);
}

Outcome *reply_add_outcome(Reply *reply) {
  LIST_PUSH(reply->outcomes, (Outcome){0});
  return &reply->outcomes.items[reply->outcomes.count - 1];
}

Outcome *reply_first_finding(const Reply *reply) {
  for (size_t i = 0; i < reply->outcomes.count; i++)
    if (verdict_is_finding(reply->outcomes.items[i].verdict))
      return &reply->outcomes.items[i];
  return NULL;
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
  text_free(&reply->pattern);
  text_free(&reply->source);
  *reply = (Reply){0};
}

void reply_refuse(Reply *reply, Mistake mistake) {
  reply->status = REPLY_BAD_INPUT;
  reply->mistake = mistake;
}

bool job_aim(const Case *input, Judge *judge, const Program *program, Reply *reply) {
  if (input->function &&
      !source_has_function(program, input->name, input->function, &reply->text)) {
    reply_refuse(reply, MISTAKE_NO_FUNCTION);
    return false;
  }
  if (!input->arguments)
    return true;
  Text error = {0};
  size_t count = program_function_count(program);
  if (!input->function && count != 1)
    text_printf(&error, "--arg is for one function, and there are %zu; pick one with --entry",
                count);
  else
    judge_give_arguments(judge,
                         input->function ? input->function : program_function_name(program, 0),
                         input->arguments, &error);
  if (error.length) {
    reply_refuse(reply, MISTAKE_ARGUMENTS);
    text_printf(&reply->text, "%s: %s", input->name, text_string(&error));
  }
  text_free(&error);
  return reply->status == REPLY_DONE;
}

static void add_notices(Reply *reply, const Judge *judge, const Program *input) {
  if (program_notice(input))
    text_puts(&reply->notice, program_notice(input));
  if (*judge_notice(judge))
    text_printf(&reply->notice, "%s%s", reply->notice.length ? "; " : "", judge_notice(judge));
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
  add_notices(reply, judge, input);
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

// Applies Case.isolate, and tells the watch when one function is left. On false the reply refuses.
static bool isolate_function(MlirOperation module, unsigned isolate, Watchdog *watch,
                             Reply *reply) {
  Isolation isolation = {.isolate = isolate};
  isolate_in(module, &isolation);
  watchdog_set_name(watch->function, isolation.kept == 1 ? isolation.name : "");
  if (isolate && (!isolation.kept || !mlirOperationVerify(module)))
    reply_refuse(reply, isolation.kept ? MISTAKE_OTHER : MISTAKE_NO_FUNCTION);
  return reply->status == REPLY_DONE;
}

static void judge_module(const Case *input, Judge *judge, MlirOperation module,
                         const Pipeline *pipeline, Reply *reply) {
  const Program *program = judge_begin(judge, module, pipeline, &input->options);
  Outcome failure = {0};
  if (!job_aim(input, judge, program, reply))
    return;
  if (!judge_transform(judge, module, &failure)) {
    *reply_add_outcome(reply) = failure;
  } else if (input->jobs && !input->function && program_function_count(program) > 1) {
    add_notices(reply, judge, program);
    function_pool_judge(input, judge, program, reply, input->socket);
  } else {
    reply_add_judged(reply, judge, program, input->function);
  }
}

static void transform_module(const Case *input, Judge *judge, Watchdog *watch, MlirOperation module,
                             const Pipeline *pipeline, Reply *reply) {
  Outcome failure = {0};
  if (!judge_run_passes(judge, input->options.compiler, module, pipeline, &failure)) {
    *reply_add_outcome(reply) = failure;
    return;
  }
  watchdog_enter(watch, PHASE_PRINT);
  (input->keeps_locations ? ir_print_located : ir_print)(module, &reply->text);
}

typedef struct {
  unsigned left;
  Text *refused;
  const Watchdog *watch;
} PatternCount;

static bool allow_pattern(void *owner, MlirStringRef action) {
  PatternCount *count = owner;
  if (count->watch->is_lowering)
    return true;
  if (count->left == 1)
    ir_append_to_text(action, count->refused);
  count->left -= count->left > 0;
  return count->left > 0;
}

static void perform_on_source(JobKind kind, const Case *input, MlirContext context, Judge *judge,
                              Watchdog *watch, const Pipeline *pipeline, Reply *reply) {
  MlirModule module =
      compiler_parse(input->options.compiler, context, input->name, &input->source, &reply->text);
  if (mlirModuleIsNull(module)) {
    reply_refuse(reply, MISTAKE_SYNTAX);
  } else if (isolate_function(mlirModuleGetOperation(module), input->isolate, watch, reply)) {
    MlirOperation op = mlirModuleGetOperation(module);
    reply->ops = watch->ops = ir_count_ops(op);
    PatternCount count = {input->first_refused, &reply->pattern, watch};
    watch->first_refused = input->first_refused;
    shim_watch_patterns(context, count.left ? allow_pattern : NULL, &count);
    if (kind == JOB_JUDGE)
      judge_module(input, judge, op, pipeline, reply);
    else
      transform_module(input, judge, watch, op, pipeline, reply);
    shim_watch_patterns(context, NULL, NULL);
  }
  // What a failed pass leaves may not survive being destroyed; the worker is retired instead.
  if (mlirModuleIsNull(module) || reply_pass_failure(reply))
    return;
  watchdog_enter(watch, PHASE_DESTROY);
  mlirModuleDestroy(module);
}

static void generate(const Case *input, MlirContext context, Reply *reply) {
  Text error = {0};
  if (!case_generate(context, input, &reply->text, &error)) {
    reply->status = REPLY_OWN_FAULT;
    text_clear(&reply->text);
    text_printf(&reply->text, "the generated program is invalid: %s", text_string(&error));
  }
  text_free(&error);
}

enum { SLOWEST_PARSE_BYTES_A_SECOND = 20000 };

void job_perform(JobKind kind, const Case *input, MlirContext context, Judge *judge,
                 Watchdog *watch, Reply *reply) {
  Arena arena = {0};
  Pipeline pipeline;
  Text error = {0};
  watchdog_set_name(watch->function, "");
  watch->parse_seconds = 2 + (unsigned)(input->source.length / SLOWEST_PARSE_BYTES_A_SECOND);
  watchdog_enter(watch, kind == JOB_GENERATE ? PHASE_GENERATE : PHASE_PARSE);
  if (kind == JOB_GENERATE)
    generate(input, context, reply);
  else if (pipeline_parse(input->options.compiler, context, &arena, input->pipeline, &pipeline,
                          &error))
    perform_on_source(kind, input, context, judge, watch, &pipeline, reply);
  if (error.length) {
    reply_refuse(reply, MISTAKE_PIPELINE);
    text_printf(&reply->text, "%s: %s", input->name, text_string(&error));
  }
  text_free(&error);
  arena_free(&arena);
  watchdog_enter(watch, PHASE_IDLE);
}
