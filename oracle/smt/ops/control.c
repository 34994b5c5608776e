// Branches, and the scf dialect.
#include "oracle/interp/control.h"
#include "oracle/smt/effect.h"
#include "oracle/smt/flow.h"
#include "oracle/smt/ops/arithmetic.h"

static Term condition_of(Encoder *encoder, const Instr *instr) {
  return bv_any(encoder_defined(encoder, encoder_operand(encoder, instr, 0)));
}

static void encode_branch(Encoder *encoder, const Instr *instr) {
  flow_branch(encoder, instr, encoder_truth(encoder, true), 0, 0);
}

static void encode_conditional_branch(Encoder *encoder, const Instr *instr) {
  flow_branch(encoder, instr, condition_of(encoder, instr), 0, 1);
  flow_branch(encoder, instr, encoder_truth(encoder, true), 1,
              1 + instr->successors[0]->argument_count);
}

static void encode_switch(Encoder *encoder, const Instr *instr) {
  const Cell *cases = instr->data;
  Term flag = encoder_defined(encoder, encoder_operand(encoder, instr, 0));
  for (uint32_t i = 1, first = 1; i < instr->successor_count; i++) {
    first += instr->successors[i - 1]->argument_count;
    flow_branch(encoder, instr, bv_equals(flag, cases[i - 1].bits), i, first);
  }
  flow_branch(encoder, instr, encoder_truth(encoder, true), 0, 1);
}

static void encode_unreachable(Encoder *encoder, const Instr *instr) {
  (void)instr;
  encoder_undefined(encoder, encoder_truth(encoder, true));
  encoder->state.guard = encoder_truth(encoder, false);
}

static void encode_abort(Encoder *encoder, const Instr *instr) {
  (void)instr;
  effect_end(encoder, (Effect){.kind = "an abort"});
}

static void encode_exit(Encoder *encoder, const Instr *instr) {
  effect_end(encoder, (Effect){.kind = "an exit",
                               .registers = instr->operands,
                               .value_count = instr->operand_count});
}

static void encode_assert(Encoder *encoder, const Instr *instr) {
  State outer = flow_enter(encoder, bv_not(condition_of(encoder, instr)));
  if (!bv_never(encoder->state.guard))
    encode_abort(encoder, instr);
  encoder->state = outer;
}

static void encode_assume(Encoder *encoder, const Instr *instr) {
  encoder_undefined(encoder, bv_not(condition_of(encoder, instr)));
}

static void encode_if(Encoder *encoder, const Instr *instr) {
  flow_choose(encoder, instr, (Term[]){condition_of(encoder, instr), NULL}, 1);
}

static void encode_execute_region(Encoder *encoder, const Instr *instr) {
  flow_choose(encoder, instr, NULL, 0);
}

static void encode_index_switch(Encoder *encoder, const Instr *instr) {
  const int64_t *cases = instr->data;
  Term flag = encoder_integer(encoder, instr->operands);
  Term *conditions = ARENA_NEW(&encoder->world->arena, Term, instr->region_count);
  for (uint32_t i = 1; i < instr->region_count; i++)
    conditions[i] = bv_equals(flag, (Bits)cases[i - 1]);
  flow_choose(encoder, instr, conditions, 0);
}

static void encode_for(Encoder *encoder, const Instr *instr) {
  Nest nest = {instr, 1, .is_unsigned = instr->variant == UNSIGNED, .body = flow_carry};
  Term *parts[] = {nest.lower, nest.upper, nest.step};
  for (unsigned i = 0; i < COUNT_OF(parts); i++)
    *parts[i] = encoder_defined(encoder, encoder_operand(encoder, instr, i));
  flow_start_results(encoder, instr);
  flow_nest(encoder, &nest);
}

static void encode_while(Encoder *encoder, const Instr *instr) {
  const Block *before = instr->regions[0].blocks, *after = instr->regions[1].blocks;
  Scalars *carried = encoder_get_all(encoder, instr->operands, instr->operand_count);
  Unrolling loop = flow_loop(encoder);
  for (unsigned trips = 0;; trips++) {
    encoder_set_all(encoder, before->arguments, carried, before->argument_count);
    Scalars *given = flow_region(encoder, &instr->regions[0], 1 + instr->result_count);
    if (!*given || !flow_trip(encoder, &loop, encoder_defined(encoder, *given), given + 1))
      break;
    if (trips == MOST_UNCOUNTED_TRIPS) {
      encoder_lose(encoder, encoder_truth(encoder, true), "when it runs so long");
      break;
    }
    encoder_set_all(encoder, after->arguments, given + 1, instr->result_count);
    carried = flow_region(encoder, &instr->regions[1], before->argument_count);
  }
  encoder_set_all(encoder, instr->results,
                  flow_end_loop(encoder, &loop, instr->results, instr->result_count),
                  instr->result_count);
}

// The source may take its iterations in order. The target must do for any order.
static void reduce_iteration(Encoder *encoder, const Nest *nest) {
  const Instr *loop = nest->instr;
  const Block *body = loop->regions->blocks;
  Scalars *values = flow_iteration(encoder, nest);
  for (uint32_t i = 0; i < loop->result_count; i++) {
    const Region *combiner = &body->instrs[body->instr_count - 1].regions[i];
    if (encoder->is_target && !control_ignores_order(combiner->blocks))
      encoder_lose(encoder, encoder_truth(encoder, true),
                   "with a reduction that depends on its order");
    encoder_set(encoder, &combiner->blocks->arguments[0], encoder_get(encoder, &loop->results[i]));
    encoder_set(encoder, &combiner->blocks->arguments[1], values[i]);
    encoder_set(encoder, &loop->results[i], *flow_region(encoder, combiner, 1));
  }
}

// scf.forall states some of its bounds, and has operands for the others.
static void encode_parallel(Encoder *encoder, const Instr *instr) {
  const IntegerList *stated = instr->data;
  Nest nest = {instr, instr->regions->blocks->argument_count, .is_parallel = true,
               .body = reduce_iteration};
  const Register *next = instr->operands;
  Term *parts[] = {nest.lower, nest.upper, nest.step};
  for (size_t part = 0; part < COUNT_OF(parts); part++)
    for (unsigned i = 0; i < nest.rank; i++)
      parts[part][i] = stated && stated[part].items[i] != DYNAMIC
                           ? encoder_word(encoder, stated[part].items[i])
                           : encoder_integer(encoder, next++);
  flow_start_results(encoder, instr);
  flow_nest(encoder, &nest);
}

const Encoding control_encodings[] = {
    {NULL, run_branch, encode_branch, NULL},
    {NULL, run_conditional_branch, encode_conditional_branch, NULL},
    {NULL, run_switch, encode_switch, "case_values case_operand_segments"},
    {NULL, run_unreachable, encode_unreachable, NULL},
    {NULL, run_if, encode_if, "region_weights"},
    {"cf.assert", NULL, encode_assert, "msg"},
    {"llvm.intr.trap llvm.intr.ubsantrap @abort @__assert_fail", NULL, encode_abort, "failureKind"},
    {"@exit", NULL, encode_exit, NULL},
    {"llvm.intr.assume", NULL, encode_assume, "op_bundle_sizes=<i32> op_bundle_tags"},
    {"scf.execute_region", NULL, encode_execute_region, "no_inline"},
    {"scf.index_switch", NULL, encode_index_switch, "cases"},
    {"scf.for", NULL, encode_for, "unsignedCmp"},
    {"scf.while", NULL, encode_while, NULL},
    {"scf.parallel scf.forall", NULL, encode_parallel,
     "staticLowerBound staticUpperBound staticStep"},
    // The op or the call around each takes its operands.
    {"func.return llvm.return scf.yield scf.condition scf.reduce scf.reduce.return "
     "scf.forall.in_parallel affine.yield fir.result memref.alloca_scope.return "
     "memref.atomic_yield +refined",
     NULL, encode_nothing, NULL},
    {"memref.prefetch affine.prefetch llvm.intr.prefetch fir.prefetch", NULL, encode_nothing,
     "isWrite localityHint isDataCache map rw hint cache cacheType"},
    {0},
};
