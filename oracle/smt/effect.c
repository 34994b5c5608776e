#include "oracle/smt/effect.h"

#include "oracle/smt/access.h"
#include "oracle/smt/arguments.h"
#include "oracle/smt/layout.h"
#include "oracle/smt/write_log.h"

Effect *effect_add(Encoder *encoder, Effect effect) {
  if (encoder->is_target && encoder->parallel_depth)
    encoder_lose(encoder, encoder_truth(encoder, true), "in a parallel loop");
  if (!effect.values)
    effect.values = encoder_get_all(encoder, effect.registers, effect.value_count);
  for (uint32_t i = 0; i < effect.value_count; i++)
    for (uint32_t cell = 0; cell < effect.registers[i].type->cells; cell++)
      allocation_escape(encoder, effect.values[i][cell].object);
  effect.site = encoder->current;
  effect.escapes = encoder->escapes;
  encoder->state.events = bv_plus(encoder->state.events, 1);
  effect.state = encoder->state;
  effect.state.guard = encoder_here(encoder);
  LIST_PUSH(encoder->effects, effect);
  return &encoder->effects.items[encoder->effects.count - 1];
}

void effect_add_scalars(Encoder *encoder, Effect effect, const Scalar *scalars, uint32_t count) {
  Arena *arena = &encoder->world->arena;
  Register *registers = ARENA_NEW(arena, Register, count + 1);
  effect.values = ARENA_NEW(arena, Scalars, count + 1);
  for (uint32_t i = 0; i < count; i++) {
    Type type = type_scalar(TYPE_INTEGER, scalars[i].bits->width, 1);
    registers[i].type = arena_copy(arena, &type, sizeof type);
    effect.values[i] = arena_copy(arena, &scalars[i], sizeof *scalars);
  }
  effect.registers = registers;
  effect.value_count = count;
  effect_add(encoder, effect);
}

// A slot's address is not seen: sroa may split the slot.
void effect_volatile(Encoder *encoder, const Type *type, Scalar *loaded, Scalars stored,
                     const Spot *spot, uint64_t detail) {
  Scalar *seen = encoder_new_cells(encoder, type), *address = &seen[type->cells];
  memcpy(seen, stored ? stored : loaded, type->cells * sizeof *seen);
  Term is_outside = bv_ult(spot->object, bv_like(spot->object, FIRST_ESCAPED));
  *address = scalar_of(bv_ite(is_outside, spot->offset, bv_like(spot->offset, 0)));
  address->object = bv_ite(is_outside, spot->object, address->object);
  effect_add_scalars(
      encoder,
      (Effect){.kind = "a volatile access", .detail = detail << 2 | !loaded << 1 | !stored}, seen,
      type->cells + 1);
  if (!loaded || type->kind == TYPE_MEMREF || type->is_descriptor)
    return;
  Term changed = encoder_unknown(encoder, UNKNOWN_RESULT, UINT64_MAX, 1,
                                 (Term[]){encoder->state.events, NULL});
  encoder_wild(encoder, changed);
  Scalars found = effect_result(encoder, type, 0);
  for (uint32_t i = 0; i < type->cells; i++)
    loaded[i] = scalar_ite(changed, &found[i], &loaded[i]);
}

void effect_end(Encoder *encoder, Effect effect) {
  effect_add(encoder, effect);
  encoder->ended = bv_or(encoder->ended, encoder->state.guard);
}

Scalars effect_result(Encoder *encoder, const Type *type, unsigned index) {
  if (type->kind == TYPE_MEMREF || type->is_descriptor)
    encoder_refuse(encoder, "with a descriptor for a result");
  Scalar *cells = encoder_new_cells(encoder, type);
  for (uint32_t i = 0; i < type->cells; i++) {
    const Type *scalar = type_of_cell(type, i);
    Term bits = encoder_unknown(encoder, UNKNOWN_RESULT, (uint64_t)index << 32 | i,
                                scalar->is_logical ? 1 : scalar->width,
                                (Term[]){encoder->state.events, NULL});
    cells[i] = scalar_of(bv_resize(bits, scalar->width, false));
    LIST_PUSH(encoder->world->small, arguments_is_plain(scalar, cells[i].bits));
  }
  return cells;
}

// Two effects, and the runs in which they have the same place in the order.
typedef struct {
  Encoder *source, *target;
  const Effect *before, *after;
  Term guard;
} Meeting;

static void doubt(const Meeting *meeting, Term when, const char *reason) {
  meeting->target->state.guard = meeting->guard;
  meeting->target->current = meeting->after->site;
  encoder_lose(meeting->target, when, reason);
}

static Term word_differs(const Meeting *meeting, Term counts, const Word *source,
                         const Word *target) {
  Word before = word_spell_out(source), after = word_spell_out(target);
  const Term *s = before.planes, *t = after.planes;
  Term wrong = bv_or(t[PLANE_UNDEF], bv_xor(s[PLANE_BITS], t[PLANE_BITS]));
  wrong = bv_or(t[PLANE_POISON], bv_but(bv_but(wrong, s[PLANE_UNDEF]), s[PLANE_OPEN]));
  if (s[PLANE_BITS] == t[PLANE_BITS] && s[PLANE_UNDEF] == t[PLANE_UNDEF])
    wrong = t[PLANE_POISON];
  doubt(meeting,
        bv_and(counts, bv_any(bv_but(bv_or(s[PLANE_DOUBT], t[PLANE_DOUBT]), s[PLANE_POISON]))),
        "when it shows a value that is computed from undef or from an address");
  return bv_and(counts, bv_any(bv_but(wrong, s[PLANE_POISON])));
}

static Term scalar_differs(const Meeting *meeting, Term counts, const Scalar *source,
                           const Scalar *target) {
  Word before = word_from_scalar(source), after = word_from_scalar(target);
  return word_differs(meeting, counts, &before, &after);
}

// Two descriptors agree when they reach the same elements, however they spell that.
static Term view_differs(const Meeting *meeting, const Type *type, Scalars source, Scalars target) {
  Term counts = bv_not(source->poison), differs = bv_like(counts, 0), is_empty = differs;
  for (unsigned i = 0; i < type->rank; i++) {
    differs = bv_or(
        differs, scalar_differs(meeting, counts, &source[VIEW_SIZES + i], &target[VIEW_SIZES + i]));
    is_empty = bv_or(is_empty, bv_equals(source[VIEW_SIZES + i].bits, 0));
  }
  differs = bv_or(differs, bv_and(counts, target->poison));
  counts = bv_but(counts, is_empty);
  for (unsigned i = 0, at = VIEW_SIZES + type->rank; i < type->rank; i++, at++)
    differs = bv_or(
        differs, scalar_differs(meeting, bv_but(counts, bv_equals(source[VIEW_SIZES + i].bits, 1)),
                                &source[at], &target[at]));
  Scalar first[2];
  for (unsigned i = 0; i < 2; i++) {
    Scalars cells = i ? target : source;
    Scalar size = scalar_of(bv_like(cells->bits, type->element->stride));
    Scalar bytes = scalar_binary(INT_MUL, 0, &cells[VIEW_OFFSET], &size);
    first[i] = scalar_binary(INT_ADD, 0, cells, &bytes);
  }
  return bv_or(differs, scalar_differs(meeting, counts, &first[0], &first[1]));
}

static Term values_differ(const Meeting *meeting) {
  Term differs = bv_like(meeting->guard, 0);
  for (uint32_t i = 0; i < meeting->before->value_count; i++) {
    const Type *type = meeting->before->registers[i].type;
    Scalars source = meeting->before->values[i], target = meeting->after->values[i];
    bool is_view = type->kind == TYPE_MEMREF && !type->unranked;
    if (is_view)
      differs = bv_or(differs, view_differs(meeting, type, source, target));
    for (uint32_t cell = 0; !is_view && cell < type->cells; cell++)
      differs = bv_or(differs,
                      scalar_differs(meeting, bv_like(differs, 1), &source[cell], &target[cell]));
  }
  return differs;
}

// At one byte, which the solver picks.
static Term memory_differs(const Meeting *meeting) {
  Encoder *source = meeting->source, *target = meeting->target;
  const State *before = &meeting->before->state, *after = &meeting->after->state;
  Term object =
      bv_resize(encoder_unknown(source, UNKNOWN_PLACE, 0, VISIBLE_BITS, NULL), OBJECT_BITS, false);
  Spot spot = {object,
               bv_resize(encoder_unknown(source, UNKNOWN_PLACE, 1, OFFSET_BITS, NULL), 64, false),
               1};
  Term is_seen = allocation_is_visible(source, object, meeting->before->escapes);
  Term life = allocation_life(source, before->lives, object),
       size = allocation_size(source, object);
  Term differs = bv_or(bv_ne(life, allocation_life(target, after->lives, object)),
                       bv_ne(size, allocation_size(target, object)));
  Term has_changed =
      bv_or(bv_ult(allocation_align(target, object), allocation_align(source, object)),
            bv_ne(allocation_kind(source, object), allocation_kind(target, object)));
  has_changed = bv_or(has_changed, bv_xor(allocation_is_read_only(source, object),
                                          allocation_is_read_only(target, object)));
  doubt(meeting, bv_and(is_seen, has_changed),
        "when it shows memory that is allocated in another way");
  Term counts = bv_and(is_seen, bv_and(bv_equals(life, LIFE_LIVE), bv_ult(spot.offset, size)));
  Word old = write_log_read(source, before->memory, spot, 1);
  Word new = write_log_read(target, after->memory, spot, 1);
  // Another thread may be using such a byte, or it may be constant.
  Term is_invented = bv_any(bv_but(new.planes[PLANE_WRITTEN], old.planes[PLANE_WRITTEN]));
  doubt(meeting,
        bv_and(bv_and(counts, is_invented), bv_ult(object, bv_like(object, FIRST_ESCAPED))),
        "after a write to the caller's memory that the input does not make");
  return bv_or(bv_and(is_seen, differs), word_differs(meeting, counts, &old, &new));
}

static bool have_same_cells(const Type *a, const Type *b) {
  bool same =
      a->cells == b->cells && (a == b || (a->kind != TYPE_MEMREF && b->kind != TYPE_MEMREF));
  for (uint32_t i = 0; same && a != b && i < a->cells; i++)
    same = type_of_cell(a, i)->width == type_of_cell(b, i)->width;
  return same;
}

static bool are_alike(const Effect *a, const Effect *b) {
  bool alike = string_equal(a->kind, b->kind) && a->detail == b->detail &&
               a->value_count == b->value_count && (!a->name || string_equal(a->name, b->name));
  for (uint32_t i = 0; alike && i < a->value_count; i++)
    alike = have_same_cells(a->registers[i].type, b->registers[i].type);
  return alike;
}

static Term agrees(Encoder *source, Encoder *target, const Effect *before, const Effect *after) {
  Term is_there = bv_eq(before->state.events, after->state.events);
  if (bv_never(is_there) || !are_alike(before, after))
    return bv_like(is_there, 0);
  is_there = bv_and(is_there, after->state.guard);
  Meeting meeting = {source, target, before, after, bv_and(before->state.guard, is_there)};
  for (uint32_t i = 0; before->promises && i <= before->value_count; i++)
    if (after->promises[i] & ~before->promises[i])
      doubt(&meeting, bv_like(is_there, 1), "with a promise that the input does not make");
  Term differs = values_differ(&meeting);
  return bv_but(is_there, before->sees_memory ? bv_or(differs, memory_differs(&meeting)) : differs);
}

// The source's last effect ends its run, so if each has its like in the target, there are no more.
Term effect_compare(Encoder *source, Encoder *target) {
  Term differs = target->ended = encoder_truth(source, false);
  const Effect *first = target->effects.items, *end = first + target->effects.count;
  for (size_t i = 0; i < source->effects.count; i++) {
    const Effect *before = &source->effects.items[i], *twin = first;
    while (twin < end &&
           (twin->state.guard != before->state.guard || twin->state.events != before->state.events))
      twin++;
    Term is_met = bv_like(differs, 0);
    for (const Effect *after = first; after < end; after++)
      if (twin == end || after == twin)
        is_met = bv_or(is_met, agrees(source, target, before, after));
    encoder_spend(source, target->effects.count / 64);
    differs = bv_or(differs, bv_but(before->state.guard, is_met));
  }
  return differs;
}
