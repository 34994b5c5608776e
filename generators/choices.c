#include "generators/choices.h"

#include <string.h>

static void restart(Choices *choices, bool seeded) {
  choices->bytes.count = choices->spans.count = choices->consumed = 0;
  choices->depth = 0;
  choices->seeded = seeded;
}

void choices_start_seeded(Choices *choices, uint64_t seed) {
  restart(choices, true);
  choices->rng.state = hash_scramble(seed);
}

void choices_start_given(Choices *choices, const uint8_t *bytes, size_t count) {
  restart(choices, false);
  if (count > choices->bytes.capacity) {
    choices->bytes.items = xrealloc(choices->bytes.items, count);
    choices->bytes.capacity = count;
  }
  if (count)
    memmove(choices->bytes.items, bytes, count);
  choices->bytes.count = count;
}

void choices_free(Choices *choices) {
  LIST_FREE(choices->bytes);
  LIST_FREE(choices->spans);
}

static uint8_t next_byte(Choices *choices) {
  if (choices->seeded)
    LIST_PUSH(choices->bytes, (uint8_t)rng_next(&choices->rng));
  return choices->consumed < choices->bytes.count ? choices->bytes.items[choices->consumed++] : 0;
}

unsigned choices_below(Choices *choices, unsigned bound) {
  if (bound < 1 || bound > 256)
    die_internal("a generator asked for a choice among %u", bound);
  return next_byte(choices) % bound;
}

int choices_between(Choices *choices, int low, int high) {
  return low + (int)choices_below(choices, (unsigned)(high - low + 1));
}

bool choices_chance(Choices *choices, unsigned percent) {
  return next_byte(choices) * 100U > 255 * (100 - percent);
}

bool choices_more(Choices *choices, bool room) {
  if (!choices->seeded)
    return next_byte(choices) && room;
  choices_put_field(choices, 1, room);
  return room;
}

uint64_t choices_peek_field(const Choices *choices, unsigned width) {
  uint64_t value = 0;
  for (unsigned i = 0; i < width && choices->consumed + i < choices->bytes.count; i++)
    value |= (uint64_t)choices->bytes.items[choices->consumed + i] << (8 * i);
  return value;
}

void choices_put_field(Choices *choices, unsigned width, uint64_t value) {
  for (unsigned i = 0; i < width; i++) {
    if (choices->consumed == choices->bytes.count)
      LIST_PUSH(choices->bytes, 0);
    choices->bytes.items[choices->consumed++] = (uint8_t)(value >> (8 * i));
  }
}

size_t choices_open_span(Choices *choices) {
  uint32_t here = (uint32_t)choices->consumed;
  LIST_PUSH(choices->spans, (ChoiceSpan){here, here, choices->depth});
  choices->depth++;
  return choices->spans.count - 1;
}

void choices_close_span(Choices *choices, size_t span) {
  choices->spans.items[span].end = (uint32_t)choices->consumed;
  choices->depth--;
}
