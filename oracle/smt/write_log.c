#include "oracle/smt/write_log.h"

#include "oracle/smt/allocation.h"

enum { MOST_DEPTH = 1500 }; // of the writes that one read may or may not see

struct WriteLog {
  enum { LOG_START, LOG_PUT, LOG_FILL, LOG_COPY, LOG_YIELD, LOG_MERGE } kind;
  const WriteLog *earlier;
  Spot spot, from;
  Word word;
  Term term; // a length, an event, or the condition under which `other` holds
  const WriteLog *other;
  uint32_t escapes;
  bool can_replay;
};

typedef struct Read {
  const WriteLog *log;
  Spot spot;
  unsigned size;
  Word word;
} Read;

static const WriteLog *add(Encoder *encoder, WriteLog entry) {
  encoder_spend(encoder, 2);
  return arena_copy(&encoder->world->arena, &entry, sizeof entry);
}

const WriteLog *write_log_start(Encoder *encoder) {
  return add(encoder, (WriteLog){.kind = LOG_START, .term = encoder->state.events});
}

const WriteLog *write_log_put(Encoder *encoder, const WriteLog *log, Spot spot, const Word *word) {
  return add(encoder, (WriteLog){LOG_PUT, log, spot, .word = *word});
}

const WriteLog *write_log_fill(Encoder *encoder, const WriteLog *log, Spot spot, Term length,
                               const Word *byte) {
  return add(encoder, (WriteLog){LOG_FILL, log, spot, .word = *byte, .term = length});
}

const WriteLog *write_log_copy(Encoder *encoder, const WriteLog *log, Spot to, Spot from,
                               Term length) {
  return add(encoder, (WriteLog){LOG_COPY, log, to, from, .term = length});
}

const WriteLog *write_log_yield(Encoder *encoder, const WriteLog *log, bool can_replay) {
  return add(encoder, (WriteLog){LOG_YIELD, log, .term = encoder->state.events,
                                 .escapes = encoder->escapes, .can_replay = can_replay});
}

const WriteLog *write_log_merge(Encoder *encoder, Term condition, const WriteLog *a,
                                const WriteLog *b) {
  if (a == b || bv_is_constant(condition))
    return bv_never(condition) ? b : a;
  return add(encoder, (WriteLog){LOG_MERGE, b, .term = condition, .other = a});
}

Spot spot_plus(Spot spot, uint64_t bytes) {
  uint64_t both = spot.align | bytes;
  return (Spot){spot.object, bv_plus(spot.offset, (int64_t)bytes), both & -both};
}

static Word read_outside(Encoder *encoder, Term event, Spot spot, unsigned size) {
  Word word;
  for (unsigned i = 0; i < size; i++) {
    Word byte = word_of(encoder_unknown(
        encoder, UNKNOWN_BYTE, 0, 8, (Term[]){event, spot.object, bv_plus(spot.offset, i), NULL}));
    word = word_append(i ? &word : NULL, &byte, encoder->big_endian);
  }
  return word;
}

// `rest` with `top` laid over it, where the former starts `distance` bytes into the latter.
static Word overlay(const Encoder *encoder, const Word *rest, unsigned size, const Word *top,
                    int distance) {
  bool big = encoder->big_endian;
  int first = distance < 0 ? -distance : 0, end = (int)word_width(top) / 8 - distance;
  end = end < (int)size ? end : (int)size;
  Word word = word_bytes(top, first + distance, end - first, big);
  if (first) {
    Word before = word_bytes(rest, 0, first, big);
    word = word_append(&before, &word, big);
  }
  if (end < (int)size) {
    Word after = word_bytes(rest, end, size - end, big);
    word = word_append(&word, &after, big);
  }
  return word;
}

static bool may_overlap(const WriteLog *put, Spot spot, unsigned size) {
  if (bv_is_constant(put->spot.offset) && bv_is_constant(spot.offset))
    return (uint64_t)(spot.offset->value - put->spot.offset->value) + size - 1 <
           word_width(&put->word) / 8 + size - 1;
  Term distance = bv_sub(spot.offset, put->spot.offset);
  return distance->highest > -(int)size && distance->lowest < word_width(&put->word) / 8;
}

static Word read_put(Encoder *encoder, const WriteLog *put, Term is_same, Spot spot,
                     unsigned size) {
  Term distance = bv_sub(spot.offset, put->spot.offset);
  int written = (int)word_width(&put->word) / 8;
  if (bv_always(is_same) && distance->lowest == distance->highest && distance->lowest >= 0 &&
      distance->lowest + size <= written)
    return overlay(encoder, NULL, size, &put->word, (int)distance->lowest);
  Word rest = write_log_read(encoder, put->earlier, spot, size), word = rest;
  uint64_t step = spot.align < put->spot.align ? spot.align : put->spot.align;
  for (int at = 1 - (int)size; at < written; at++) {
    if (((uint64_t)at & (step - 1)) && !bv_is_constant(distance))
      continue;
    Term is_here = bv_and(is_same, bv_equals(distance, (Bits)at));
    if (bv_never(is_here))
      continue;
    Word mixed = overlay(encoder, &rest, size, &put->word, at);
    word = word_ite(is_here, &mixed, &word);
  }
  return word;
}

// What a fill or a copy would give if it covered the whole read.
static Word read_covered(Encoder *encoder, const WriteLog *range, Term distance, unsigned size) {
  Word word = range->word;
  if (range->kind == LOG_FILL) {
    for (unsigned i = 1; i < size; i++)
      word = word_concat(&range->word, &word);
    return word;
  }
  Spot from = {range->from.object, bv_add(range->from.offset, distance), 1};
  word = write_log_read(encoder, range->earlier, from, size);
  word.planes[PLANE_WRITTEN] = bv_like(word.planes[PLANE_BITS], ~(Bits)0);
  return word;
}

static Term covers(const WriteLog *range, Term is_same, Term distance, unsigned byte) {
  return range->term ? bv_and(is_same, bv_ult(bv_plus(distance, byte), range->term)) : is_same;
}

static Word read_range(Encoder *encoder, const WriteLog *range, Term is_same, Spot spot,
                       unsigned size) {
  Term distance = bv_sub(spot.offset, range->spot.offset);
  Term all =
      bv_and(covers(range, is_same, distance, 0), covers(range, is_same, distance, size - 1));
  Term any = bv_like(all, 0);
  for (unsigned i = 0; i < size; i++)
    any = bv_or(any, covers(range, is_same, distance, i));
  if (bv_never(any))
    return write_log_read(encoder, range->earlier, spot, size);
  Word top = read_covered(encoder, range, distance, size);
  if (bv_always(all))
    return top;
  Word rest = write_log_read(encoder, range->earlier, spot, size), mixed = rest;
  for (unsigned i = 0; all != any && i < size; i++) {
    Word new = word_bytes(&top, i, 1, encoder->big_endian);
    Word old = word_bytes(&rest, i, 1, encoder->big_endian);
    Word byte = word_ite(covers(range, is_same, distance, i), &new, &old);
    mixed = word_append(i ? &mixed : NULL, &byte, encoder->big_endian);
  }
  mixed = word_ite(any, &mixed, &rest);
  return word_ite(all, &top, &mixed);
}

// Whether the entry reaches the object at all.
static Term reaches(Encoder *encoder, const WriteLog *log, Term object) {
  if (log->kind == LOG_YIELD)
    return bv_but(allocation_is_visible(encoder, object, log->escapes),
                  allocation_is_read_only(encoder, object));
  if (log->kind == LOG_START)
    return bv_ult(object, bv_like(object, FIRST_ESCAPED));
  return log->kind == LOG_MERGE ? log->term : bv_eq(object, log->spot.object);
}

static Word read_entry(Encoder *encoder, const WriteLog *log, Term is_reached, Spot spot,
                       unsigned size) {
  if (log->kind == LOG_PUT)
    return read_put(encoder, log, is_reached, spot, size);
  if (log->kind == LOG_FILL || log->kind == LOG_COPY)
    return read_range(encoder, log, is_reached, spot, size);
  if (log->kind == LOG_START)
    return read_outside(encoder, log->term, spot, size);
  Word rest = write_log_read(encoder, log->earlier, spot, size);
  if (log->kind == LOG_MERGE) {
    Word other = write_log_read(encoder, log->other, spot, size);
    return word_ite(is_reached, &other, &rest);
  }
  Word fresh = read_outside(encoder, log->term, spot, size);
  Term wrote =
      encoder_unknown(encoder, UNKNOWN_WROTE, 0, 1, (Term[]){log->term, spot.object, NULL});
  wrote = bv_and(is_reached, wrote);
  World *world = encoder->world;
  world->tame =
      bv_but(world->tame,
             log->can_replay ? bv_and(wrote, allocation_is_unlisted(encoder, spot.object)) : wrote);
  return word_ite(wrote, &fresh, &rest);
}

static bool is_elsewhere(const WriteLog *log, Term object) {
  return log->spot.object && log->spot.object != object && bv_is_constant(object) &&
         bv_is_constant(log->spot.object);
}

Word write_log_read(Encoder *encoder, const WriteLog *log, Spot spot, unsigned size) {
  Term is_reached = NULL;
  for (; log; log = log->earlier) {
    if (is_elsewhere(log, spot.object) || (log->kind == LOG_PUT && !may_overlap(log, spot, size)))
      continue;
    if (!bv_never(is_reached = reaches(encoder, log, spot.object)))
      break;
  }
  encoder_spend(encoder, 2);
  if (!log)
    return word_of(bv_constant(encoder->terms, 8 * size, 0));
  uint64_t key = hash_combine(hash_combine(pointer_key(log), spot.align << 8 | size),
                              (uint64_t)spot.object->id << 32 | spot.offset->id);
  const Read *known = map_slot(&encoder->reads, key)->pointer;
  if (known && known->log == log && known->size == size &&
      !memcmp(&known->spot, &spot, sizeof spot))
    return known->word;
  if (++encoder->depth > MOST_DEPTH)
    encoder_refuse(encoder, "after more than %d writes that it may or may not see", MOST_DEPTH);
  Read read = {log, spot, size, read_entry(encoder, log, is_reached, spot, size)};
  encoder->depth--;
  map_slot(&encoder->reads, key)->pointer = arena_copy(&encoder->world->arena, &read, sizeof read);
  return read.word;
}
