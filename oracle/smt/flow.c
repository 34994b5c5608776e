#include "oracle/smt/flow.h"

#include "oracle/smt/access.h"
#include "oracle/smt/write_log.h"

typedef struct Edge {
  Term selector;
  State state;
  Scalars *values;
  struct Edge *earlier;
} Edge;

State flow_enter(Encoder *encoder, Term condition) {
  State outer = encoder->state;
  encoder->state.guard = bv_and(outer.guard, condition);
  return outer;
}

static State merge_states(Encoder *encoder, Term condition, State a, State b) {
  return (State){bv_or(a.guard, b.guard), write_log_merge(encoder, condition, a.memory, b.memory),
                 write_log_merge(encoder, condition, a.lives, b.lives),
                 bv_ite(condition, a.events, b.events)};
}

void flow_leave(Encoder *encoder, State outer, Term condition) {
  encoder->state = merge_states(encoder, condition, encoder->state, outer);
  encoder->state.guard = outer.guard;
}

void flow_add_edge(Encoder *encoder, Junction *junction, Term selector, Scalars *values) {
  if (bv_never(selector) || bv_never(encoder->state.guard))
    return;
  Edge edge = {selector, encoder->state, values, junction->edges};
  junction->edges = arena_copy(&encoder->world->arena, &edge, sizeof edge);
}

static Scalars merge_values(Encoder *encoder, Term condition, const Type *type, Scalars a,
                            Scalars b) {
  if (a == b || !a || !b)
    return a ? a : b;
  Scalar *cells = encoder_new_cells(encoder, type);
  for (uint32_t i = 0; i < type->cells; i++)
    cells[i] = scalar_ite(condition, &a[i], &b[i]);
  return cells;
}

Scalars *flow_join(Encoder *encoder, Junction *junction, const Register *like, uint32_t count) {
  Scalars *values = ARENA_NEW(&encoder->world->arena, Scalars, count + 1);
  encoder->state.guard = encoder_truth(encoder, false);
  for (const Edge *edge = junction->edges; edge; edge = edge->earlier) {
    encoder->state = edge == junction->edges
                         ? edge->state
                         : merge_states(encoder, edge->selector, edge->state, encoder->state);
    for (uint32_t i = 0; i < count; i++)
      values[i] = merge_values(encoder, edge->selector, like[i].type, edge->values[i], values[i]);
  }
  junction->edges = NULL;
  return values;
}

Scalars *flow_scope(Encoder *encoder, const Region *region, uint32_t count) {
  StackMark mark = allocation_mark(encoder);
  Scalars *values = flow_region(encoder, region, count);
  allocation_pop(encoder, mark, false);
  return values;
}

static void add_choice(Encoder *encoder, const Instr *instr, Junction *junction, State *rest,
                       Term condition, uint32_t region) {
  encoder->state = *rest;
  flow_enter(encoder, condition);
  rest->guard = bv_but(rest->guard, condition);
  if (bv_never(encoder->state.guard))
    return;
  Scalars *values = region < instr->region_count && instr->regions[region].block_count
                        ? flow_region(encoder, &instr->regions[region], instr->result_count)
                        : NULL;
  flow_add_edge(encoder, junction, condition, values);
}

void flow_choose(Encoder *encoder, const Instr *instr, const Term *conditions, uint32_t otherwise) {
  State outer = encoder->state, rest = outer;
  Junction junction = {0};
  for (uint32_t i = 0; i < instr->region_count; i++)
    if (i != otherwise)
      add_choice(encoder, instr, &junction, &rest, conditions[i], i);
  add_choice(encoder, instr, &junction, &rest, encoder_truth(encoder, true), otherwise);
  encoder_set_all(encoder, instr->results,
                  flow_join(encoder, &junction, instr->results, instr->result_count),
                  instr->result_count);
  encoder->state.guard = outer.guard;
}

Unrolling flow_loop(const Encoder *encoder) {
  return (Unrolling){.guard = encoder->state.guard};
}

bool flow_trip(Encoder *encoder, Unrolling *loop, Term goes_on, Scalars *values) {
  if (!bv_is_constant(goes_on) && loop->trips++ >= encoder->bound) {
    encoder_cut(encoder, goes_on);
    goes_on = bv_like(goes_on, 0);
  }
  State outer = flow_enter(encoder, bv_not(goes_on));
  flow_add_edge(encoder, &loop->exits, bv_not(goes_on), values);
  encoder->state.guard = bv_and(outer.guard, goes_on);
  return !bv_never(encoder->state.guard);
}

Scalars *flow_end_loop(Encoder *encoder, Unrolling *loop, const Register *like, uint32_t count) {
  Scalars *values = flow_join(encoder, &loop->exits, like, count);
  encoder->state.guard = loop->guard;
  return values;
}

static bool conflict(Access a, Access b) {
  return ((a | b) & ACCESS_WRITE) && !(a & b & ACCESS_ATOMIC);
}

static void run_iteration(Encoder *encoder, const Nest *nest) {
  size_t first = encoder->touches.count;
  nest->body(encoder, nest);
  encoder->current = nest->instr;
  for (size_t i = first; nest->is_parallel && i < encoder->touches.count; i++) {
    encoder_spend(encoder, (first - nest->first_touch) / 64);
    for (size_t j = nest->first_touch; j < first; j++) {
      const Touch *new = &encoder->touches.items[i], *old = &encoder->touches.items[j];
      Term meet = conflict(new->access, old->access)
                      ? access_overlap(new->spot, new->size, old->spot, old->size)
                      : NULL;
      if (meet && !bv_never(meet))
        encoder_undefined(encoder, bv_and(meet, bv_and(new->guard, old->guard)));
    }
  }
}

static void unroll_from(Encoder *encoder, Nest *nest, unsigned dimension) {
  if (dimension == nest->rank) {
    run_iteration(encoder, nest);
    return;
  }
  const Instr *instr = nest->instr;
  Term *at = &nest->point[dimension], step = nest->step[dimension];
  Unrolling loop = flow_loop(encoder);
  for (*at = nest->lower[dimension];
       flow_trip(encoder, &loop,
                 bv_binary(nest->is_unsigned ? BV_ULT : BV_SLT, *at, nest->upper[dimension]),
                 encoder_get_all(encoder, instr->results, instr->result_count));
       *at = bv_add(*at, step)) {
    unroll_from(encoder, nest, dimension + 1);
    // The lowered loop would wrap around and go on, while the folders count its trips.
    if (!bv_is(step, 1))
      encoder_open(encoder, bv_overflows(BV_ADD, !nest->is_unsigned, *at, step),
                   "with an induction variable that overflows");
  }
  encoder_set_all(encoder, instr->results,
                  flow_end_loop(encoder, &loop, instr->results, instr->result_count),
                  instr->result_count);
}

void flow_nest(Encoder *encoder, Nest *nest) {
  for (unsigned i = 0; i < nest->rank; i++)
    encoder_undefined(encoder, nest->is_unsigned ? bv_equals(nest->step[i], 0)
                                                 : bv_not(bv_positive(nest->step[i])));
  nest->first_touch = encoder->touches.count;
  encoder->parallel_depth += nest->is_parallel;
  unroll_from(encoder, nest, 0);
  encoder->parallel_depth -= nest->is_parallel;
  if (!encoder->parallel_depth)
    encoder->touches.count = 0;
}

Scalars *flow_iteration(Encoder *encoder, const Nest *nest) {
  const Region *body = nest->instr->regions;
  for (unsigned i = 0; i < nest->rank; i++)
    encoder_set_scalar(encoder, &body->blocks->arguments[i], scalar_of(nest->point[i]));
  return flow_scope(encoder, body, nest->instr->result_count);
}

void flow_carry(Encoder *encoder, const Nest *nest) {
  const Instr *instr = nest->instr;
  encoder_set_all(encoder, instr->regions->blocks->arguments + nest->rank,
                  encoder_get_all(encoder, instr->results, instr->result_count),
                  instr->result_count);
  encoder_set_all(encoder, instr->results, flow_iteration(encoder, nest), instr->result_count);
}

void flow_start_results(Encoder *encoder, const Instr *instr) {
  uint32_t count = instr->result_count;
  encoder_set_all(encoder, instr->results,
                  encoder_get_all(encoder, instr->operands + instr->operand_count - count, count),
                  count);
}
