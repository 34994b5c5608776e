#include "oracle/smt/allocation.h"

#include "oracle/smt/write_log.h"

enum { SIZE_BITS = 48, ALIGN_BITS = 6, KIND_BITS = 3, MODEST_BYTES = 1 << 24, MODEST_ALIGN = 12 };
#define NOT_ESCAPED UINT32_MAX

typedef struct Held {
  Allocation *allocation; // null for one that the outside made
  struct Held *next;
} Held;

static Term object_term(const Encoder *encoder, uint32_t id) {
  return bv_constant(encoder->terms, OBJECT_BITS, id);
}

static Term unknown_size(const Encoder *encoder, Term object) {
  return bv_resize(encoder_unknown(encoder, UNKNOWN_SIZE, 0, SIZE_BITS, (Term[]){object, NULL}), 64,
                   false);
}

static Term unknown_align(const Encoder *encoder, Term object) {
  return encoder_unknown(encoder, UNKNOWN_ALIGN, 0, ALIGN_BITS, (Term[]){object, NULL});
}

Allocation *allocation_find(const Encoder *encoder, uint32_t id) {
  const MapValue *known = map_find(&encoder->allocations_by_id, id);
  return known ? known->pointer : NULL;
}

Allocation *allocation_add(Encoder *encoder, uint32_t id, ObjectKind kind) {
  Allocation *allocation = ARENA_NEW(&encoder->world->arena, Allocation, 1);
  Term object = object_term(encoder, id);
  *allocation = (Allocation){.id = id,
                             .kind = kind,
                             .size = unknown_size(encoder, object),
                             .align = unknown_align(encoder, object),
                             .guard = encoder_here(encoder)};
  LIST_PUSH(encoder->allocations, allocation);
  map_slot(&encoder->allocations_by_id, id)->pointer = allocation;
  return allocation;
}

void allocation_fix(Encoder *encoder, Allocation *allocation, Term size, uint64_t align) {
  allocation->size = size;
  allocation->align =
      bv_constant(encoder->terms, ALIGN_BITS, align ? bits_trailing_zeros(align) : 0);
}

Scalar allocation_start(const Encoder *encoder, uint32_t id) {
  Scalar pointer = scalar_of(encoder_word(encoder, 0));
  pointer.object = object_term(encoder, id);
  return pointer;
}

static void pile_up(Encoder *encoder) {
  LIST_PUSH(encoder->native, encoder->current);
  uint64_t piled = ++map_slot(&encoder->piled, pointer_key(encoder->current))->number;
  encoder->most_piled = piled > encoder->most_piled ? (uint32_t)piled : encoder->most_piled;
}

Scalar allocation_make(Encoder *encoder, ObjectKind kind, const Type *element, Term count,
                       uint64_t align, Plane fill) {
  uint32_t ordinal = encoder->ordinals++;
  const MapValue *learnt = map_find(&encoder->world->escaped_ids[encoder->is_target], ordinal);
  uint32_t id = learnt ? (uint32_t)learnt->number : FIRST_PRIVATE + ordinal;
  if (id >= OBJECT_LIMIT)
    encoder_refuse(encoder, "after %d allocations", OBJECT_LIMIT - FIRST_PRIVATE);
  uint64_t stride = element ? element->stride : 1;
  if (stride)
    encoder_open(encoder, bv_ult(encoder_word(encoder, (int64_t)(MAX_TYPE_SIZE / stride)), count),
                 "with a size that no machine has");
  Allocation *allocation = allocation_add(encoder, id, kind);
  allocation_fix(encoder, allocation, bv_times(count, (int64_t)stride), align);
  allocation->escaped_at = NOT_ESCAPED;
  allocation->ordinal = ordinal;
  allocation->site = encoder->current;
  allocation->element = element;
  encoder_wild(encoder, bv_ult(encoder_word(encoder, MAX_LIVE_BYTES / 8), allocation->size));
  if (kind == OBJECT_STACK) {
    LIST_PUSH(encoder->stack, allocation);
    pile_up(encoder);
  }
  Scalar pointer = allocation_start(encoder, id);
  Word byte = fill == PLANE_BITS ? word_of(bv_constant(encoder->terms, 8, 0))
                                 : word_tainted(encoder->terms, 8, fill);
  encoder->state.memory = write_log_fill(encoder, encoder->state.memory,
                                         (Spot){pointer.object, pointer.bits, 1}, NULL, &byte);
  return pointer;
}

// Properties.

typedef struct Query {
  Encoder *encoder;
  // `allocation` is null for one that only the outside knows.
  Term (*property)(const struct Query *query, const Allocation *allocation, Term object);
  uint32_t escapes;
} Query;

static Term answer(const Query *query, Term object) {
  Encoder *encoder = query->encoder;
  if (bv_is_constant(object))
    return query->property(query, allocation_find(encoder, (uint32_t)object->value), object);
  const MapValue *known = map_find(&encoder->answers, object->id);
  if (known)
    return known->pointer;
  Term term = query->property(query, NULL, object);
  if (object->op == BV_ITE)
    term = bv_ite(object->operands[0], answer(query, object->operands[1]),
                  answer(query, object->operands[2]));
  for (size_t i = 0; object->op != BV_ITE && i < encoder->allocations.count; i++) {
    const Allocation *allocation = encoder->allocations.items[i];
    if (allocation->id <= object->highest)
      term = bv_ite(bv_equals(object, allocation->id), query->property(query, allocation, object),
                    term);
  }
  map_slot(&encoder->answers, object->id)->pointer = (void *)term;
  return term;
}

static Term ask(Encoder *encoder, Term object, uint32_t escapes,
                Term (*property)(const Query *, const Allocation *, Term)) {
  map_clear(&encoder->answers);
  return answer(&(Query){encoder, property, escapes}, object);
}

static Term size_of(const Query *query, const Allocation *allocation, Term object) {
  return allocation         ? allocation->size
         : bv_never(object) ? encoder_word(query->encoder, 0)
                            : unknown_size(query->encoder, object);
}

static Term align_of(const Query *query, const Allocation *allocation, Term object) {
  return allocation ? allocation->align : unknown_align(query->encoder, object);
}

static Term kind_of(const Query *query, const Allocation *allocation, Term object) {
  (void)object;
  return bv_constant(query->encoder->terms, KIND_BITS,
                     allocation ? allocation->kind : OBJECT_INPUT);
}

static Term is_read_only(const Query *query, const Allocation *allocation, Term object) {
  (void)object;
  return encoder_truth(query->encoder, allocation && allocation->read_only);
}

static Term is_unlisted(const Query *query, const Allocation *allocation, Term object) {
  (void)object;
  return encoder_truth(query->encoder, allocation && allocation->is_unlisted);
}

static Term is_visible(const Query *query, const Allocation *allocation, Term object) {
  return allocation ? encoder_truth(query->encoder, allocation->escaped_at <= query->escapes)
                    : bv_between(object, 1, FIRST_ESCAPED - 1);
}

Term allocation_size(Encoder *encoder, Term object) {
  return ask(encoder, object, 0, size_of);
}

Term allocation_align(Encoder *encoder, Term object) {
  return ask(encoder, object, 0, align_of);
}

Term allocation_kind(Encoder *encoder, Term object) {
  return ask(encoder, object, 0, kind_of);
}

Term allocation_is_read_only(Encoder *encoder, Term object) {
  return ask(encoder, object, 0, is_read_only);
}

Term allocation_is_unlisted(Encoder *encoder, Term object) {
  return ask(encoder, object, 0, is_unlisted);
}

Term allocation_is_visible(Encoder *encoder, Term object, uint32_t escapes) {
  return ask(encoder, object, escapes, is_visible);
}

Term allocation_is_aligned(Encoder *encoder, Spot spot, uint64_t align) {
  if (align <= 1)
    return encoder_truth(encoder, true);
  Term has = allocation_align(encoder, spot.object);
  return bv_and(bv_ule(bv_like(has, bits_trailing_zeros(align)), has),
                bv_equals(bv_extract(spot.offset, 0, bits_trailing_zeros(align)), 0));
}

Term allocation_holds(Encoder *encoder, Spot spot, Term size) {
  Term room = allocation_size(encoder, spot.object);
  return bv_and(bv_ule(size, room), bv_ule(spot.offset, bv_sub(room, size)));
}

Term allocation_is_modest(Encoder *encoder, Spot spot) {
  Term size = allocation_size(encoder, spot.object), align = allocation_align(encoder, spot.object);
  return bv_and(bv_and(bv_ule(size, bv_like(size, MODEST_BYTES)), bv_ule(spot.offset, size)),
                bv_ule(align, bv_like(align, MODEST_ALIGN)));
}

// A witness can hold null, and a pointer to a new buffer, to an argument's or to what has escaped.
static void note_link(Encoder *encoder, Term is_number, Term bits, Spot spot) {
  World *world = encoder->world;
  Term object = spot.object;
  Term is_known = bv_or(bv_between(object, FIRST_FOREIGN, FIRST_ESCAPED - 2),
                        bv_ule(bv_like(object, FIRST_ESCAPED), object));
  for (uint32_t i = 0;
       !world->distinct_arguments && i < world->entries[0]->body.blocks->argument_count; i++)
    if (allocation_find(encoder, FIRST_ARGUMENT + i))
      is_known = bv_or(is_known, bv_equals(object, FIRST_ARGUMENT + i));
  Term is_used = bv_and(is_number, bv_any(bits));
  encoder_wild(encoder, bv_but(is_used, bv_and(is_known, allocation_is_modest(encoder, spot))));
  LIST_PUSH(world->linked,
            (Linked){bv_and(encoder_here(encoder), is_used), bits, allocation_size(encoder, object),
                     allocation_align(encoder, object)});
}

// The outside cannot name what has not escaped, so such a number names something of its own.
Spot allocation_resolve(Encoder *encoder, const Scalar *pointer) {
  Term is_number = bv_equals(pointer->object, 0), bits = bv_resize(pointer->bits, 64, false);
  if (bv_never(is_number))
    return (Spot){pointer->object, bits, 1};
  Term number = bv_ite(is_number, bits, bv_like(bits, 0));
  Spot named = {bv_resize(bv_extract(number, OFFSET_BITS, VISIBLE_BITS), OBJECT_BITS, false),
                bv_resize(bv_extract(number, 0, OFFSET_BITS), 64, false), 1};
  if (bv_never(named.object))
    return (Spot){pointer->object, bits, 1};
  Term is_hidden =
      bv_but(bv_any(named.object), allocation_is_visible(encoder, named.object, encoder->escapes));
  named.object = bv_ite(is_hidden, bv_like(named.object, FIRST_ESCAPED - 1), named.object);
  note_link(encoder, is_number, number, named);
  return (Spot){bv_ite(is_number, named.object, pointer->object),
                bv_ite(is_number, named.offset, bits), 1};
}

// Lives.

Term allocation_life(Encoder *encoder, const WriteLog *lives, Term object) {
  Spot spot = {object, encoder_word(encoder, 0), 1};
  return write_log_read(encoder, lives, spot, 1).planes[PLANE_BITS];
}

void allocation_set_life(Encoder *encoder, Term object, Life life) {
  Word byte = word_of(bv_constant(encoder->terms, 8, life));
  encoder->state.lives = write_log_put(encoder, encoder->state.lives,
                                       (Spot){object, encoder_word(encoder, 0), 1}, &byte);
}

StackMark allocation_mark(const Encoder *encoder) {
  return (StackMark){encoder->stack.count, encoder->native.count};
}

static void pop_natively(Encoder *encoder, size_t count) {
  while (encoder->native.count > count)
    map_slot(&encoder->piled, pointer_key(encoder->native.items[--encoder->native.count]))
        ->number--;
}

static void end_slots(Encoder *encoder, size_t first) {
  for (size_t i = first; i < encoder->stack.count; i++)
    allocation_set_life(encoder, object_term(encoder, encoder->stack.items[i]->id), LIFE_DEAD);
}

void allocation_pop(Encoder *encoder, StackMark mark, bool natively) {
  end_slots(encoder, mark.slots);
  encoder->stack.count = mark.slots;
  if (natively)
    pop_natively(encoder, mark.native);
}

void allocation_restore(Encoder *encoder, StackMark mark) {
  end_slots(encoder, mark.slots);
  pop_natively(encoder, mark.native);
}

// Escapes.

static Held *hold(Encoder *encoder, Held *list, Allocation *allocation) {
  for (const Held *it = list; it; it = it->next)
    if (it->allocation == allocation)
      return list;
  return arena_copy(&encoder->world->arena, &(Held){allocation, list}, sizeof(Held));
}

static Held *collect(Encoder *encoder, Term object, Held *list) {
  if (bv_never(object) || map_slot(&encoder->answers, object->id)->number++)
    return list;
  if (object->op == BV_ITE)
    return collect(encoder, object->operands[2], collect(encoder, object->operands[1], list));
  return hold(encoder, list,
              bv_is_constant(object) ? allocation_find(encoder, (uint32_t)object->value) : NULL);
}

// Those that the term may be.
static Held *candidates(Encoder *encoder, Term object) {
  map_clear(&encoder->answers);
  return collect(encoder, object, NULL);
}

static void escape(Encoder *encoder, Allocation *allocation) {
  if (!allocation || allocation->escaped_at != NOT_ESCAPED)
    return;
  allocation->escaped_at = ++encoder->escapes;
  if (allocation->id >= FIRST_ESCAPED) {
    uint32_t id = FIRST_ESCAPED + encoder->escaped_locals++;
    if (id == FIRST_PRIVATE)
      encoder_refuse(encoder, "after %d allocations have escaped", FIRST_PRIVATE - FIRST_ESCAPED);
    map_slot(&encoder->escaped_ids, allocation->ordinal)->number = id;
    encoder->world->has_learnt |= id != allocation->id;
  }
  for (const Held *it = allocation->held; it; it = it->next)
    escape(encoder, it->allocation);
}

void allocation_escape(Encoder *encoder, Term object) {
  for (const Held *it = candidates(encoder, object); it; it = it->next)
    escape(encoder, it->allocation);
}

static void put_in(Encoder *encoder, const Held *containers, const Held *pointees) {
  for (; containers; containers = containers->next) {
    Allocation *container = containers->allocation;
    for (const Held *it = pointees; it; it = it->next)
      if (!container || container->escaped_at != NOT_ESCAPED)
        escape(encoder, it->allocation);
      else
        container->held = hold(encoder, container->held, it->allocation);
  }
}

void allocation_note_store(Encoder *encoder, Term container, Term pointee) {
  if (bv_never(pointee))
    return;
  const Held *containers = candidates(encoder, container);
  put_in(encoder, containers, candidates(encoder, pointee));
}

void allocation_note_copy(Encoder *encoder, Term to, Term from) {
  const Held *containers = candidates(encoder, to);
  for (const Held *it = candidates(encoder, from); it; it = it->next)
    if (it->allocation)
      put_in(encoder, containers, it->allocation->held);
}
