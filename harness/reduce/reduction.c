#include "harness/reduce/reduction.h"

#include "harness/input/parse.h"
#include "harness/reduce/prepare.h"
#include "harness/reduce/recheck.h"
#include "harness/reduce/shrink.h"
#include "support/ir.h"

void reduction_free(Reduction *reduction) {
  Text *texts[] = {&reduction->error, &reduction->ir, &reduction->pipeline, &reduction->signature,
                   &reduction->title};
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    text_free(texts[i]);
  outcome_free(&reduction->outcome);
}

// With `expected`, any other failure of the input is not reduced.
static Reduction run_session(const ReductionRequest *request, const Outcome *expected);

// A compiler's stand-in is far faster, and often has the same bug. Its result stands only if the
// compiler fails on that too.
static bool reduce_in_stand_in(Session *session) {
  ReductionRequest request = *session->request;
  request.input.options.compiler = request.input.options.compiler->stand_in;
  Reduction linked = run_session(&request, &session->same.wanted);
  Reduction *result = session->result;
  const char *pipeline = session->job.pipeline;
  result->candidates += linked.candidates;
  bool stands = linked.status == REDUCTION_DONE || linked.status == REDUCTION_CUT_SHORT;
  if (stands) {
    text_set(&result->ir, &linked.ir);
    session->job.pipeline = text_string(&linked.pipeline);
    stands = recheck_judge(session);
    session->job.pipeline = pipeline;
  }
  if (stands) {
    text_set(&result->pipeline, &linked.pipeline);
    result->ops = linked.ops;
    session->cut_short = linked.status == REDUCTION_CUT_SHORT;
    recheck_name(session);
  }
  reduction_free(&linked);
  return stands;
}

static bool is_same_failure(const Outcome *a, const Outcome *b) {
  return verdict_same_class(a->verdict, b->verdict) &&
         string_equal(text_string(&a->pass), text_string(&b->pass)) &&
         string_equal(text_string(&a->symptom), text_string(&b->symptom));
}

static void reduce_failure(Session *session, const Pipeline *pipeline, const Outcome *expected) {
  if (!prepare_find_failure(session))
    return;
  if (expected && !is_same_failure(expected, &session->same.wanted)) {
    session->result->status = REDUCTION_NOT_FAILING;
    return;
  }
  if (session->job.options.compiler->stand_in && reduce_in_stand_in(session))
    return;
  prepare_input(session, pipeline);
  if (!shrink_failure(session))
    return;
  if (!session->result->outcome.symptom.length)
    outcome_move(&session->result->outcome, &session->same.wanted);
  recheck_name(session);
}

static bool read_request(Session *session, Pipeline *pipeline) {
  const ReductionRequest *request = session->request;
  Reduction *result = session->result;
  MlirModule module =
      parse_module(request->context, request->input.name, &request->input.source, &result->error);
  if (mlirModuleIsNull(module))
    return false;
  result->ops_before = ir_count_ops(mlirModuleGetOperation(module));
  session->parsed = module;
  // A script's pipeline may name passes of another compiler, and is only passed on.
  if (request->script) {
    text_puts(&result->pipeline, request->input.pipeline ? request->input.pipeline : "");
    return true;
  }
  if (!pipeline_parse(request->input.options.compiler, request->context, &session->arena,
                      request->input.pipeline, pipeline, &result->error))
    return false;
  session->job.pipeline = pipeline_spell(pipeline, &session->arena);
  text_puts(&result->pipeline, session->job.pipeline);
  return true;
}

static Reduction run_session(const ReductionRequest *request, const Outcome *expected) {
  Reduction result = {0};
  Session session = session_open(request, &result);
  Pipeline pipeline = {0};
  if (!read_request(&session, &pipeline))
    result.status = REDUCTION_BAD_INPUT;
  else if (request->script)
    shrink_by_script(&session);
  else
    reduce_failure(&session, &pipeline, expected);
  if (result.status == REDUCTION_DONE && session.cut_short)
    result.status = REDUCTION_CUT_SHORT;
  session_close(&session);
  return result;
}

Reduction reduction_run(const ReductionRequest *request) {
  return run_session(request, NULL);
}
