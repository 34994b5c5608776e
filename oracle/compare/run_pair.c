#include "oracle/compare/run_pair.h"

#include "oracle/interp/call.h"
#include "oracle/compare/explain.h"
#include "oracle/interp/floating.h"
#include "oracle/interp/format.h"
#include "oracle/compare/speculation.h"

enum {
  PATIENCE = 1000,           // the target never ends once it takes this many times the steps
  MIN_TARGET_FUEL = 1000000, // a pass may add work that does not grow with the source's
  MAX_FUEL_FACTOR = 20,      // over the source's limit, whatever the patience
};

static void run_entry(Machine *machine, void *context) {
  const Trial *trial = context;
  const Function *function = machine->is_target ? trial->target_entry : trial->source_entry;
  Activation activation = machine_open_frame(machine, function);
  input_build(machine, function, &trial->input);
  call_copy_by_value(machine, function);
  const Instr *terminator = machine_run_region(machine, &function->body);
  for (uint32_t i = 0; trial->output && i < terminator->operand_count; i++) {
    format_value(machine, terminator->operands[i].type, operand(machine, terminator, i),
                 trial->output);
    text_putc(trial->output, '\n');
  }
  // The results must outlive the frame while they are compared.
  Cell *stack_top = machine->stack_top;
  machine_close_frame(machine, &activation);
  machine->stack_top = stack_top;
  machine->current = terminator;
  observe_return(machine, terminator, activation.callee_frame);
}

static void prepare(Trial *trial, Machine *machine, const Program *program, uint64_t fuel) {
  machine->is_target = machine == &trial->oracle->target;
  machine->distinct_arguments = trial->distinct_arguments;
  machine->observer = &trial->oracle->observer;
  machine_reset(machine, program, fuel);
  machine->tracer = trial->tracers ? &trial->tracers[machine->is_target] : NULL;
}

static Verdict run_source(Trial *trial, uint32_t loosened_math) {
  Machine *source = &trial->oracle->source;
  observe_begin_source(&trial->oracle->observer, trial->input.number, trial->output);
  prepare(trial, source, trial->before, trial->fuel);
  source->loosened_math = trial->loosened_math = loosened_math;
  int64_t fuel = source->fuel;
  Stop stop = machine_protect(source, run_entry, trial);
  trial->source_steps = (uint64_t)fuel - (uint64_t)source->fuel;
  trial->stopped = stop == STOP_NONE ? NULL : source;
  switch (stop) {
  case STOP_NONE: return VERDICT_OK;
  case STOP_UB: return VERDICT_SOURCE_UB;
  case STOP_UNSUPPORTED: return VERDICT_UNSUPPORTED;
  default: return VERDICT_OUT_OF_FUEL;
  }
}

Verdict trial_run_source(Trial *trial) {
  Tracer tracer = {.listing = trial->output};
  trial->tracers = trial->trace ? &tracer : NULL;
  Verdict verdict = run_source(trial, 0);
  trial->tracers = NULL;
  trace_free(&tracer);
  return verdict;
}

// The runs part long before the target counts as endless, and tracing all of it would be slow.
enum { TRACED_PATIENCE = 4, MIN_TRACED_FUEL = 10000 };

static Verdict run_target(Trial *trial) {
  Oracle *oracle = trial->oracle;
  Bits patience = (Bits)trial->source_steps * PATIENCE, limit = (Bits)trial->fuel * MAX_FUEL_FACTOR;
  patience = patience < MIN_TARGET_FUEL ? MIN_TARGET_FUEL : patience;
  if (trial->tracers)
    patience = (Bits)trial->source_steps * TRACED_PATIENCE + MIN_TRACED_FUEL;
  limit = limit < MIN_TARGET_FUEL ? MIN_TARGET_FUEL : limit > INT64_MAX ? INT64_MAX : limit;
  observe_begin_target(&oracle->observer, &oracle->source, &oracle->target);
  prepare(trial, &oracle->target, trial->after, (uint64_t)(patience < limit ? patience : limit));
  Stop stop = machine_protect(&oracle->target, run_entry, trial);
  trial->stopped = stop == STOP_NONE ? NULL : &oracle->target;
  switch (stop) {
  case STOP_NONE: return oracle->observer.refinement.unsure ? VERDICT_UNSUPPORTED : VERDICT_OK;
  case STOP_UB:
  case STOP_MISMATCH: return VERDICT_MISCOMPILE;
  case STOP_UNSUPPORTED: return VERDICT_UNSUPPORTED;
  case STOP_OUT_OF_FUEL:
    return patience <= limit &&
                   !speculation_may_explain(trial->before, trial->after, oracle->target.stop_site)
               ? VERDICT_MISCOMPILE
               : VERDICT_OUT_OF_FUEL;
  default: return VERDICT_OUT_OF_FUEL;
  }
}

static Verdict compare(Trial *trial, uint32_t loosened_math) {
  Verdict verdict = run_source(trial, loosened_math);
  return verdict == VERDICT_OK && !trial->unchanged ? run_target(trial) : verdict;
}

// Fast-math lets a pass change values, yet leaving every such value unspecified from the start
// would compare almost nothing in Fortran code. So only a difference asks whether it is allowed.
Verdict trial_compare(Trial *trial) {
  Verdict verdict = compare(trial, 0);
  const Machine *source = &trial->oracle->source, *target = &trial->oracle->target;
  uint32_t allowed = source->used_math & FAST_VALUE_CHANGING;
  if (trial->before->arithmetic_hash == trial->after->arithmetic_hash)
    allowed = 0;
  if (source->fused_count == target->fused_count)
    allowed &= ~FAST_CONTRACT;
  return verdict == VERDICT_MISCOMPILE && allowed ? compare(trial, allowed) : verdict;
}

Harm trial_explain(Trial *trial, Text *story, Text *symptom) {
  Tracer tracers[2] = {0};
  Harm harm = HARM_UNKNOWN;
  trial->tracers = tracers;
  if (compare(trial, trial->loosened_math) == VERDICT_MISCOMPILE)
    harm = explain_parting(&tracers[0], &tracers[1], &trial->oracle->observer, story, symptom);
  trial->tracers = NULL;
  trace_free(&tracers[0]);
  trace_free(&tracers[1]);
  return harm;
}

void trial_describe_failure(const Trial *trial, Text *out) {
  if (!trial->stopped || trial->stopped->is_target)
    text_puts(out, "after the passes, ");
  if (trial->stopped)
    machine_describe_stop(trial->stopped, out);
  else
    text_puts(out, "a value that was defined rests on unspecified bits");
}

typedef struct {
  const Trial *trial;
  Text *out;
} InputDescription;

static void describe_input(Machine *machine, void *context) {
  const InputDescription *description = context;
  const Function *function = description->trial->source_entry;
  machine_open_frame(machine, function);
  input_build(machine, function, &description->trial->input);
  input_describe(machine, function, description->out);
}

void trial_prepare_source(Trial *trial) {
  prepare(trial, &trial->oracle->source, trial->before, UINT64_MAX);
}

void trial_describe_input(Trial *trial, Text *out) {
  trial_prepare_source(trial);
  machine_protect(&trial->oracle->source, describe_input, &(InputDescription){trial, out});
}
