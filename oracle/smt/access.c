#include "oracle/smt/access.h"

#include "oracle/program/descriptor.h"
#include "oracle/smt/effect.h"
#include "oracle/smt/flow.h"
#include "oracle/smt/write_log.h"

static void note_touch(Encoder *encoder, Spot spot, Term size, Access access) {
  if (encoder->parallel_depth)
    LIST_PUSH(encoder->touches, (Touch){spot, size, encoder_here(encoder), access});
}

// The range that is invariant is kept behind the object's life.
static Spot protection(Encoder *encoder, Term object, bool of_size) {
  return (Spot){object, encoder_word(encoder, 8 + 8 * of_size), 8};
}

static Term read_protection(Encoder *encoder, Term object, bool of_size) {
  return write_log_read(encoder, encoder->state.lives, protection(encoder, object, of_size), 8)
      .planes[PLANE_BITS];
}

void access_protect(Encoder *encoder, Spot spot, Term size) {
  if (encoder->is_target)
    encoder_lose(encoder, bv_and(bv_any(size), bv_any(read_protection(encoder, spot.object, true))),
                 "on memory that is invariant already");
  for (int of_size = 0; of_size < 2; of_size++) {
    Word word = word_of(of_size ? size : spot.offset);
    encoder->state.lives = write_log_put(encoder, encoder->state.lives,
                                         protection(encoder, spot.object, of_size), &word);
  }
  encoder->protects = true;
}

static Term is_protected(Encoder *encoder, Spot spot, Term size) {
  Term length = encoder->protects ? read_protection(encoder, spot.object, true) : bv_like(size, 0);
  if (bv_never(length))
    return bv_any(length);
  Spot start = {spot.object, read_protection(encoder, spot.object, false), 1};
  return bv_and(bv_any(length), access_overlap(spot, size, start, length));
}

void access_synchronize(Encoder *encoder, Spot spot, uint64_t detail) {
  if (encoder->is_target && encoder->parallel_depth)
    encoder_lose(encoder, encoder_truth(encoder, true), "in a parallel loop");
  Term is_shared = allocation_is_visible(encoder, spot.object, encoder->escapes);
  if (bv_never(is_shared))
    return;
  Scalar address = scalar_of(spot.offset);
  address.object = bv_ite(is_shared, spot.object, address.object);
  State outer = flow_enter(encoder, is_shared);
  effect_add_scalars(encoder,
                     (Effect){.kind = "an atomic access", .detail = detail, .sees_memory = true},
                     &address, 1);
  encoder->state.memory = write_log_yield(encoder, encoder->state.memory, false);
  flow_leave(encoder, outer, is_shared);
}

// A slot outside its marked lifetime holds poison, and only a write to it is undefined.
Spot access_check(Encoder *encoder, const Scalar *pointer, Term size, uint64_t align,
                  Access access) {
  if (pointer->bits->width != 64)
    encoder_refuse(encoder, "through a pointer that does not have 64 bits");
  encoder_require(encoder, pointer);
  Spot spot = allocation_resolve(encoder, pointer);
  Term life = allocation_life(encoder, encoder->state.lives, spot.object);
  encoder_undefined(encoder, bv_equals(spot.object, 0));
  encoder_undefined(encoder, access & ACCESS_WRITE ? bv_any(life) : bv_equals(life, LIFE_DEAD));
  encoder_wild(encoder, bv_equals(life, LIFE_DORMANT));
  encoder_undefined(encoder, bv_not(allocation_holds(encoder, spot, size)));
  encoder_undefined(encoder, bv_not(allocation_is_aligned(encoder, spot, align)));
  if (access & ACCESS_WRITE)
    encoder_undefined(encoder, bv_or(allocation_is_read_only(encoder, spot.object),
                                     is_protected(encoder, spot, size)));
  note_touch(encoder, spot, size, access);
  spot.align = align ? align : 1;
  return spot;
}

Term access_overlap(Spot a, Term a_size, Spot b, Term b_size) {
  Term is_same = bv_eq(a.object, b.object);
  if (bv_never(is_same))
    return is_same;
  Term distance = bv_sub(a.offset, b.offset);
  return bv_and(is_same, bv_and(bv_slt(distance, b_size), bv_positive(bv_add(distance, a_size))));
}

static void put(Encoder *encoder, Spot spot, Word word) {
  word.planes[PLANE_WRITTEN] = bv_like(word.planes[PLANE_BITS], ~(Bits)0);
  allocation_note_store(encoder, spot.object, word.object);
  encoder->state.memory = write_log_put(encoder, encoder->state.memory, spot, &word);
}

static void fill(Encoder *encoder, Spot spot, Term size, Word byte) {
  byte.planes[PLANE_WRITTEN] = bv_like(byte.planes[PLANE_BITS], ~(Bits)0);
  if (!bv_never(size))
    encoder->state.memory = write_log_fill(encoder, encoder->state.memory, spot, size, &byte);
}

static void put_padding(Encoder *encoder, Spot spot, uint64_t from, uint64_t to) {
  if (from < to)
    fill(encoder, spot_plus(spot, from), encoder_word(encoder, (int64_t)(to - from)),
         word_tainted(encoder->terms, 8, PLANE_UNDEF));
}

// Bits `lowest` onwards of lanes that are packed bit to bit, the first lowest.
static Word packed_bits(Scalars lanes, int64_t step, uint64_t lowest, unsigned count) {
  unsigned width = lanes->bits->width;
  Word word;
  for (unsigned done = 0, piece; done < count; done += piece) {
    unsigned at = (lowest + done) % width;
    piece = width - at < count - done ? width - at : count - done;
    Word lane = word_from_scalar(lanes + step * (int64_t)((lowest + done) / width));
    lane = word_extract(&lane, at, piece);
    word = done ? word_concat(&lane, &word) : lane;
  }
  return word;
}

void access_bitcast(Encoder *encoder, const Type *from_type, Scalars from, const Type *to_type,
                    Scalar *to) {
  bool big = encoder->big_endian;
  for (uint32_t i = 0; i < to_type->cells; i++) {
    Word word = packed_bits(big ? from + from_type->cells - 1 : from, big ? -1 : 1,
                            (uint64_t)i * to_type->width, to_type->width);
    to[big ? to_type->cells - 1 - i : i] = word_to_scalar(&word);
  }
}

// LangRef lets a target put an odd width's spare bits at either end.
static void require_whole_bytes(Encoder *encoder, unsigned width) {
  if (width % 8 && encoder->big_endian)
    encoder_refuse(encoder, "on an odd width in big-endian memory");
}

static void write_lanes(Encoder *encoder, Spot spot, uint64_t lanes, unsigned width,
                        Scalars cells) {
  require_whole_bytes(encoder, width);
  uint64_t total = lanes * width;
  unsigned chunk = width % 8 ? MAX_WIDTH : width;
  for (uint64_t at = 0; at < total; at += chunk) {
    unsigned used = total - at < chunk ? (unsigned)(total - at) : chunk, spare = -used % 8;
    Word word = packed_bits(cells, 1, at, used);
    if (spare) {
      Word rest = word_tainted(encoder->terms, spare, PLANE_OPEN);
      rest.planes[PLANE_BITS] = encoder_choose(encoder, word.planes[PLANE_BITS], spare);
      if (lanes == 1)
        rest.planes[PLANE_POISON] = bv_resize(cells->poison, spare, true);
      word = word_concat(&rest, &word);
    }
    put(encoder, spot_plus(spot, at / 8), word);
  }
}

static void read_lanes(Encoder *encoder, Spot spot, uint64_t lanes, unsigned width, Scalar *cells) {
  require_whole_bytes(encoder, width);
  for (uint64_t i = 0; i < lanes; i++) {
    unsigned skipped = i * width % 8, size = (skipped + width + 7) / 8;
    if (8 * size > MAX_WIDTH)
      encoder_refuse(encoder, "on such wide lanes that are not whole bytes");
    Word word =
        write_log_read(encoder, encoder->state.memory, spot_plus(spot, i * width / 8), size);
    word = word_extract(&word, skipped, width);
    cells[i] = word_to_scalar(&word);
  }
}

// Folders may assume that a logical is 0 or 1, so the outside gives no other in a witness.
static void note_peek(Encoder *encoder, Spot spot, const Type *type, Scalars value) {
  if (bv_is_constant(value->bits) || spot.object->lowest >= FIRST_PRIVATE)
    return;
  if (type->is_logical)
    encoder_wild(encoder, bv_ult(bv_like(value->bits, 1), value->bits));
  else if (type->width % 8 == 0)
    LIST_PUSH(encoder->peeks, (Peek){spot, type});
}

void access_read(Encoder *encoder, Spot spot, const Type *type, Scalar *cells) {
  switch (type->kind) {
  case TYPE_VECTOR:
    for (uint64_t lane = 0, at = 0; lane < type->count;
         lane += type_row_lanes(type), at += type_row_stride(type))
      read_lanes(encoder, spot_plus(spot, at), type_row_lanes(type), type->width, cells + lane);
    break;
  case TYPE_ARRAY:
    for (uint64_t i = 0; type->cells && i < type->count; i++)
      access_read(encoder, spot_plus(spot, i * type->element->stride), type->element,
                  cells + i * type->element->cells);
    break;
  case TYPE_STRUCT:
    for (const Field *field = type->fields; field < type->fields + type->count; field++)
      access_read(encoder, spot_plus(spot, field->offset), field->type, cells + field->cell);
    break;
  case TYPE_MEMREF: read_lanes(encoder, spot, type->cells, 8 * VIEW_CELL_BYTES, cells); break;
  default:
    read_lanes(encoder, spot, 1, type->width, cells);
    note_peek(encoder, spot, type, cells);
    break;
  }
  // The solver's numbers need not make a descriptor that its type allows.
  if (type->kind == TYPE_MEMREF || type->is_descriptor)
    encoder_wild(encoder,
                 bv_but(bv_equals(cells->object, 0), bv_or(cells->poison, bv_any(cells->undef))));
}

static void write_value(Encoder *encoder, Spot spot, const Type *type, Scalars cells) {
  uint64_t end = 0;
  switch (type->kind) {
  case TYPE_VECTOR:
    for (uint64_t lane = 0, at = 0; lane < type->count;
         lane += type_row_lanes(type), at += type_row_stride(type)) {
      put_padding(encoder, spot, end, at);
      write_lanes(encoder, spot_plus(spot, at), type_row_lanes(type), type->width, cells + lane);
      end = at + type_row_size(type);
    }
    break;
  case TYPE_ARRAY:
  case TYPE_STRUCT:
    for (uint64_t i = 0; type->size && i < type->count; i++) {
      const Type *part = type->fields ? type->fields[i].type : type->element;
      uint64_t at = type->fields ? type->fields[i].offset : i * part->stride;
      put_padding(encoder, spot, end, at);
      write_value(encoder, spot_plus(spot, at), part, cells);
      cells += part->cells;
      end = at + part->size;
    }
    break;
  case TYPE_MEMREF: write_lanes(encoder, spot, type->cells, 8 * VIEW_CELL_BYTES, cells); return;
  default: write_lanes(encoder, spot, 1, type->width, cells); return;
  }
  put_padding(encoder, spot, end, type->size);
}

static void note_store(Encoder *encoder, Spot spot) {
  LIST_PUSH(encoder->stores, (Store){encoder_here(encoder), spot.object, encoder->state.memory});
}

void access_write(Encoder *encoder, Spot spot, const Type *type, Scalars cells) {
  write_value(encoder, spot, type, cells);
  note_store(encoder, spot);
}

Spot access_load(Encoder *encoder, const Scalar *pointer, const Type *type, uint64_t align,
                 Scalar *cells) {
  Spot spot = access_check(encoder, pointer, encoder_word(encoder, (int64_t)type->size), align,
                           ACCESS_READ);
  access_read(encoder, spot, type, cells);
  return spot;
}

Spot access_store(Encoder *encoder, const Scalar *pointer, const Type *type, uint64_t align,
                  Scalars cells) {
  Spot spot = access_check(encoder, pointer, encoder_word(encoder, (int64_t)type->size), align,
                           ACCESS_WRITE);
  access_write(encoder, spot, type, cells);
  return spot;
}

// No bytes, no demands on the pointers.
void access_copy(Encoder *encoder, const Scalar *to, uint64_t to_align, const Scalar *from,
                 uint64_t from_align, Term size, bool may_overlap) {
  if (bv_never(size))
    return;
  State outer = flow_enter(encoder, bv_any(size));
  Spot source = access_check(encoder, from, size, from_align, ACCESS_READ);
  Spot target = access_check(encoder, to, size, to_align, ACCESS_WRITE);
  if (!may_overlap)
    encoder_undefined(encoder, bv_and(access_overlap(source, size, target, size),
                                      bv_ne(source.offset, target.offset)));
  encoder->state.guard = outer.guard;
  allocation_note_copy(encoder, target.object, source.object);
  encoder->state.memory = write_log_copy(encoder, encoder->state.memory, target, source, size);
  note_store(encoder, target);
}

void access_fill(Encoder *encoder, const Scalar *to, uint64_t align, const Scalar *byte,
                 Term size) {
  if (bv_never(size))
    return;
  State outer = flow_enter(encoder, bv_any(size));
  Spot spot = access_check(encoder, to, size, align, ACCESS_WRITE);
  encoder->state.guard = outer.guard;
  // Copies of one undefined byte are not independent.
  Scalar copy = scalar_mix(byte->bits, byte, 1);
  copy.open = byte->open;
  fill(encoder, spot, size, word_from_scalar(&copy));
  note_store(encoder, spot);
}

void access_release(Encoder *encoder, const Scalar *pointer) {
  Spot spot = access_check(encoder, pointer, encoder_word(encoder, 0), 0, ACCESS_WRITE);
  Term kind = allocation_kind(encoder, spot.object);
  encoder_undefined(encoder,
                    bv_not(bv_or(bv_equals(kind, OBJECT_HEAP), bv_equals(kind, OBJECT_INPUT))));
  encoder_undefined(encoder, bv_any(spot.offset));
  note_touch(encoder, spot, allocation_size(encoder, spot.object), ACCESS_WRITE);
  allocation_set_life(encoder, spot.object, LIFE_DEAD);
}
