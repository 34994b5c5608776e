#include "oracle/smt/encoder.h"

#include "support/ir.h"

enum { STEPS_A_LOOK = 1 << 14, STEPS_A_REQUEST = 4, MOST_CELLS = 1 << 14 };

Encoder encoder_begin(World *world, bool is_target, unsigned bound) {
  Term no = bv_constant(&world->terms, 1, 0);
  return (Encoder){.world = world,
                   .terms = &world->terms,
                   .machine = world->machines[is_target],
                   .is_target = is_target,
                   .big_endian = world->machines[is_target]->program->layout->big_endian,
                   .bound = bound,
                   .state = {.guard = bv_not(no), .events = bv_constant(&world->terms, 32, 0)},
                   .undefined = no,
                   .cut = no,
                   .lost = no,
                   .ended = no};
}

void encoder_free(Encoder *encoder) {
  LIST_FREE(encoder->gaps);
  LIST_FREE(encoder->effects);
  LIST_FREE(encoder->allocations);
  LIST_FREE(encoder->stack);
  LIST_FREE(encoder->touches);
  LIST_FREE(encoder->debug_slots);
  LIST_FREE(encoder->debug_values);
  LIST_FREE(encoder->stores);
  LIST_FREE(encoder->peeks);
  LIST_FREE(encoder->native);
  map_free(&encoder->allocations_by_id);
  map_free(&encoder->piled);
  map_free(&encoder->choices);
  map_free(&encoder->reads);
  map_free(&encoder->answers);
  map_free(&encoder->escaped_ids);
}

// "in the output, llvm.load at line 4"
static const char *describe_place(const Encoder *encoder) {
  Arena *arena = &encoder->world->arena;
  const Instr *instr = encoder->current;
  const char *version = encoder->is_target ? "in the output, " : "";
  if (!instr)
    return arena_printf(arena, "%s@%s", version, encoder->world->entries[0]->name);
  unsigned line = ir_location_line(instr->location);
  return line ? arena_printf(arena, "%s%s at line %u", version, instr->name, line)
              : arena_printf(arena, "%s%s", version, instr->name);
}

void encoder_refuse(Encoder *encoder, const char *format, ...) {
  Text *refusal = &encoder->world->refusal;
  text_clear(refusal);
  text_printf(refusal, "%s is not encoded ", describe_place(encoder));
  va_list args;
  va_start(args, format);
  text_vprintf(refusal, format, args);
  va_end(args);
  longjmp(encoder->world->on_stop, WORLD_REFUSED);
}

void encoder_spend(Encoder *encoder, uint64_t steps) {
  World *world = encoder->world;
  bool looks = world->spent / STEPS_A_LOOK != (world->spent + steps) / STEPS_A_LOOK;
  world->spent += steps;
  if (world->spent / STEPS_A_REQUEST > world->terms.most)
    longjmp(world->on_stop, BV_OUT_OF_MEMORY);
  if (looks && bv_cpu_seconds() > world->terms.deadline)
    longjmp(world->on_stop, BV_OUT_OF_TIME);
}

Term encoder_here(const Encoder *encoder) {
  return bv_but(encoder->state.guard, encoder->ended);
}

// What the encoder computes after a gap is not to be trusted, so it cannot excuse the source. And
// what has excused the source cannot count against the target.
static Term excuse(Encoder *encoder, Term when) {
  when = bv_and(encoder_here(encoder), when);
  if (encoder->is_target)
    return map_find(&encoder->world->excused, when->id) ? bv_like(when, 0) : when;
  map_slot(&encoder->world->excused, when->id);
  return bv_but(when, encoder->lost);
}

void encoder_undefined(Encoder *encoder, Term when) {
  if (!bv_never(when))
    encoder->undefined = bv_or(encoder->undefined, bv_but(excuse(encoder, when), encoder->cut));
}

void encoder_lose(Encoder *encoder, Term when, const char *reason) {
  when = bv_never(when) ? when : excuse(encoder, when);
  if (bv_never(when))
    return;
  encoder->lost = bv_or(encoder->lost, when);
  LIST_PUSH(encoder->gaps,
            (Gap){when, arena_printf(&encoder->world->arena, "%s is not encoded%s%s",
                                     describe_place(encoder), *reason ? " " : "", reason)});
}

void encoder_open(Encoder *encoder, Term when, const char *reason) {
  if (encoder->is_target)
    encoder_lose(encoder, when, reason);
  else
    encoder_undefined(encoder, when);
}

void encoder_cut(Encoder *encoder, Term when) {
  encoder->cut = bv_or(encoder->cut, excuse(encoder, when));
  if (encoder->needs_all && !bv_never(encoder->cut))
    encoder_refuse(encoder, "whole");
}

void encoder_wild(Encoder *encoder, Term when) {
  encoder->world->tame = bv_but(encoder->world->tame, bv_and(encoder_here(encoder), when));
}

void encoder_break_pure_rule(Encoder *encoder, const Instr *instr, Term when) {
  if (!encoder->is_target) {
    encoder_undefined(encoder, when);
    return;
  }
  when = bv_never(excuse(encoder, when)) ? bv_like(when, 0) : when;
  for (uint32_t i = 0; i < instr->result_count && !bv_never(when); i++) {
    Scalars kept = encoder_get(encoder, &instr->results[i]);
    Scalar *cells = encoder_result(encoder, instr, i);
    for (uint32_t cell = 0; cell < instr->results[i].type->cells; cell++) {
      cells[cell] = kept[cell];
      cells[cell].poison = bv_or(kept[cell].poison, when);
    }
  }
}

Term encoder_choose(Encoder *encoder, Term occasion, unsigned width) {
  uint64_t earlier = map_slot(&encoder->choices, occasion->id)->number++;
  return encoder_unknown(encoder, UNKNOWN_CHOICE, earlier << 32 | occasion->id, width, NULL);
}

Scalar *encoder_new_cells(Encoder *encoder, const Type *type) {
  if (type->cells > MOST_CELLS)
    encoder_refuse(encoder, "on a value of more than %d scalars", MOST_CELLS);
  encoder_spend(encoder, type->cells);
  return ARENA_NEW(&encoder->world->arena, Scalar, type->cells + 1);
}

Scalars encoder_poison(Encoder *encoder, const Type *type) {
  Scalar *cells = encoder_new_cells(encoder, type);
  for (uint32_t i = 0; i < type->cells; i++) {
    unsigned width = type_of_cell(type, i)->width;
    cells[i] = scalar_poison(encoder->terms, width ? width : 64);
  }
  return cells;
}

// A register is empty only on a path that no run takes. One with no cells shares its number.
Scalars encoder_get(Encoder *encoder, const Register *value) {
  Scalars cells = value->type->cells ? encoder->frame[value->cell] : NULL;
  return cells ? cells : encoder_poison(encoder, value->type);
}

void encoder_set(Encoder *encoder, const Register *value, Scalars cells) {
  if (value->type->cells)
    encoder->frame[value->cell] = cells;
}

void encoder_set_scalar(Encoder *encoder, const Register *value, Scalar scalar) {
  Scalar *cell = encoder_new_cells(encoder, value->type);
  *cell = scalar;
  encoder_set(encoder, value, cell);
}

Scalar *encoder_result(Encoder *encoder, const Instr *instr, unsigned index) {
  Scalar *cells = encoder_new_cells(encoder, instr->results[index].type);
  encoder_set(encoder, &instr->results[index], cells);
  return cells;
}

Scalars *encoder_get_all(Encoder *encoder, const Register *values, uint32_t count) {
  Scalars *all = ARENA_NEW(&encoder->world->arena, Scalars, count + 1);
  for (uint32_t i = 0; i < count; i++)
    all[i] = encoder_get(encoder, &values[i]);
  return all;
}

void encoder_set_all(Encoder *encoder, const Register *values, const Scalars *all, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    encoder_set(encoder, &values[i], all[i]);
}

static const char VAGUE[] = "on a value that is computed from undef or from an address";

void encoder_require(Encoder *encoder, const Scalar *scalar) {
  encoder_undefined(encoder, bv_or(scalar->poison, bv_but(bv_any(scalar->undef), scalar->doubt)));
  encoder_lose(encoder, scalar->doubt, VAGUE);
}

Term encoder_defined(Encoder *encoder, const Scalar *scalar) {
  encoder_require(encoder, scalar);
  encoder_lose(encoder, bv_any(scalar->object), VAGUE);
  encoder_wild(encoder, bv_any(scalar->open));
  return scalar->bits;
}

Term encoder_integer(Encoder *encoder, const Register *value) {
  return bv_resize(encoder_defined(encoder, encoder_get(encoder, value)), 64, true);
}

Term encoder_number(Encoder *encoder, const Scalar *scalar, Term *poison) {
  encoder_lose(encoder, bv_but(scalar_is_vague(scalar), scalar->poison), VAGUE);
  *poison = bv_or(*poison, scalar->poison);
  return bv_resize(scalar->bits, 64, true);
}
