#include "oracle/compare/run_pair.h"

#include "oracle/compare/explain.h"
#include "oracle/compare/speculation.h"
#include "oracle/interp/call.h"
#include "oracle/interp/floating.h"
#include "oracle/interp/format.h"

enum {
  PATIENCE = 1000,           // the target never ends once it takes this many times the steps
  MIN_TARGET_FUEL = 1000000, // a pass may add work that does not grow with the source's
  MAX_FUEL_FACTOR = 20,      // over the source's limit, whatever the patience
};

static void run_entry(Machine *machine, void *context) {
  const RunPair *pair = context;
  const Function *function = machine->is_target ? pair->target_entry : pair->source_entry;
  Activation activation = machine_open_frame(machine, function);
  input_build(machine, function, &pair->input);
  call_copy_by_value(machine, function);
  const Instr *terminator = machine_run_region(machine, &function->body);
  for (uint32_t i = 0; pair->output && i < terminator->operand_count; i++) {
    format_value(machine, terminator->operands[i].type, operand(machine, terminator, i),
                 pair->output);
    text_putc(pair->output, '\n');
  }
  // The results must outlive the frame while they are compared.
  Cell *stack_top = machine->stack_top;
  machine_close_frame(machine, &activation);
  machine->stack_top = stack_top;
  machine->current = terminator;
  observe_return(machine, terminator, activation.callee_frame);
}

static void prepare(RunPair *pair, Machine *machine, const Program *program, uint64_t fuel) {
  machine->is_target = machine == &pair->oracle->target;
  machine->distinct_arguments = pair->distinct_arguments;
  machine->observer = &pair->oracle->observer;
  machine_reset(machine, program, fuel);
  machine->tracer = pair->tracers ? &pair->tracers[machine->is_target] : NULL;
}

static Verdict run_source(RunPair *pair, uint32_t loosened_math) {
  Machine *source = &pair->oracle->source;
  observe_begin_source(&pair->oracle->observer, pair->input.number, pair->output);
  prepare(pair, source, pair->before, pair->fuel);
  source->loosened_math = pair->loosened_math = loosened_math;
  int64_t fuel = source->fuel;
  Stop stop = machine_protect(source, run_entry, pair);
  pair->source_steps = (uint64_t)fuel - (uint64_t)source->fuel;
  pair->stopped = stop == STOP_NONE ? NULL : source;
  switch (stop) {
  case STOP_NONE: return VERDICT_OK;
  case STOP_UB: return VERDICT_SOURCE_UB;
  case STOP_UNSUPPORTED: return VERDICT_UNSUPPORTED;
  default: return VERDICT_OUT_OF_FUEL;
  }
}

Verdict run_pair_run_source(RunPair *pair) {
  Tracer tracer = {.listing = pair->output};
  pair->tracers = pair->trace ? &tracer : NULL;
  Verdict verdict = run_source(pair, 0);
  pair->tracers = NULL;
  trace_free(&tracer);
  return verdict;
}

// The runs part long before the target counts as endless, and tracing all of it would be slow.
enum { TRACED_PATIENCE = 4, MIN_TRACED_FUEL = 10000 };

static Verdict run_target(RunPair *pair) {
  Oracle *oracle = pair->oracle;
  Bits patience = (Bits)pair->source_steps * PATIENCE, limit = (Bits)pair->fuel * MAX_FUEL_FACTOR;
  patience = patience < MIN_TARGET_FUEL ? MIN_TARGET_FUEL : patience;
  if (pair->tracers)
    patience = (Bits)pair->source_steps * TRACED_PATIENCE + MIN_TRACED_FUEL;
  limit = limit < MIN_TARGET_FUEL ? MIN_TARGET_FUEL : limit > INT64_MAX ? INT64_MAX : limit;
  observe_begin_target(&oracle->observer, &oracle->source, &oracle->target);
  prepare(pair, &oracle->target, pair->after, (uint64_t)(patience < limit ? patience : limit));
  Stop stop = machine_protect(&oracle->target, run_entry, pair);
  pair->stopped = stop == STOP_NONE ? NULL : &oracle->target;
  switch (stop) {
  case STOP_NONE: return oracle->observer.refinement.unsure ? VERDICT_UNSUPPORTED : VERDICT_OK;
  case STOP_UB:
  case STOP_MISMATCH: return VERDICT_MISCOMPILE;
  case STOP_UNSUPPORTED: return VERDICT_UNSUPPORTED;
  case STOP_OUT_OF_FUEL:
    return patience <= limit &&
                   !speculation_may_explain(pair->before, pair->after, oracle->target.stop_site)
               ? VERDICT_MISCOMPILE
               : VERDICT_OUT_OF_FUEL;
  default: return VERDICT_OUT_OF_FUEL;
  }
}

static Verdict compare(RunPair *pair, uint32_t loosened_math) {
  Verdict verdict = run_source(pair, loosened_math);
  return verdict == VERDICT_OK && !pair->unchanged ? run_target(pair) : verdict;
}

// Fast-math lets a pass change values, yet leaving every such value unspecified from the start
// would compare almost nothing in Fortran code. So only a difference asks whether it is allowed.
Verdict run_pair_compare(RunPair *pair) {
  Verdict verdict = compare(pair, 0);
  const Machine *source = &pair->oracle->source, *target = &pair->oracle->target;
  uint32_t allowed = source->used_math & FAST_VALUE_CHANGING;
  if (pair->before->arithmetic_hash == pair->after->arithmetic_hash)
    allowed = 0;
  if (source->fused_count == target->fused_count)
    allowed &= ~FAST_CONTRACT;
  return verdict == VERDICT_MISCOMPILE && allowed ? compare(pair, allowed) : verdict;
}

Harm run_pair_explain(RunPair *pair, Text *story, Text *symptom) {
  Tracer tracers[2] = {0};
  Harm harm = HARM_UNKNOWN;
  pair->tracers = tracers;
  if (compare(pair, pair->loosened_math) == VERDICT_MISCOMPILE)
    harm = explain_parting(&tracers[0], &tracers[1], &pair->oracle->observer, story, symptom);
  pair->tracers = NULL;
  trace_free(&tracers[0]);
  trace_free(&tracers[1]);
  return harm;
}

void run_pair_describe_failure(const RunPair *pair, Text *out) {
  if (!pair->stopped || pair->stopped->is_target)
    text_puts(out, "after the passes, ");
  if (pair->stopped)
    machine_describe_stop(pair->stopped, out);
  else
    text_puts(out, "a value that was defined rests on unspecified bits");
}

typedef struct {
  const RunPair *pair;
  Text *out;
} InputDescription;

static void describe_input(Machine *machine, void *context) {
  const InputDescription *description = context;
  const Function *function = description->pair->source_entry;
  machine_open_frame(machine, function);
  input_build(machine, function, &description->pair->input);
  input_describe(machine, function, description->out);
}

void run_pair_prepare_source(RunPair *pair) {
  prepare(pair, &pair->oracle->source, pair->before, UINT64_MAX);
}

void run_pair_describe_input(RunPair *pair, Text *out) {
  run_pair_prepare_source(pair);
  machine_protect(&pair->oracle->source, describe_input, &(InputDescription){pair, out});
}
