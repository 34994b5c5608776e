#include "generators/choices/choices.h"

#include <string.h>

static void restart(Choices *choices, bool seeded) {
  choices->bytes.count = choices->spans.count = choices->consumed = 0;
  choices->depth = 0;
  choices->seeded = seeded;
  choices->prompter = NULL;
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

static bool is_guided(const Choices *choices) {
  return choices->prompter && choices->prompter->guide;
}

static uint8_t choose(Choices *choices, StepKind kind, unsigned detail) {
  if (!choices->prompter)
    return next_byte(choices);
  Step step = {.kind = (uint8_t)kind, .detail = (uint16_t)detail};
  if (is_guided(choices))
    LIST_PUSH(choices->bytes, prompter_byte(choices->prompter, step));
  step.byte = next_byte(choices);
  prompter_note_choice(choices->prompter, step);
  return step.byte;
}

unsigned choices_below(Choices *choices, unsigned bound) {
  if (bound < 1 || bound > 256)
    die_internal("a generator asked for a choice among %u", bound);
  return choose(choices, bound == PICK_BOUND ? STEP_PICK : STEP_BELOW, bound) % bound;
}

int choices_between(Choices *choices, int low, int high) {
  return low + (int)choices_below(choices, (unsigned)(high - low + 1));
}

bool choices_byte_takes(uint8_t byte, unsigned percent) {
  return byte * 100U > 255 * (100 - percent);
}

bool choices_chance(Choices *choices, unsigned percent) {
  return choices_byte_takes(choose(choices, STEP_CHANCE, percent), percent);
}

bool choices_more(Choices *choices, bool room) {
  bool more = is_guided(choices) ? prompter_more(choices->prompter, room) : room;
  if (choices->seeded || is_guided(choices))
    choices_put(choices, more);
  else
    more = next_byte(choices) && room;
  if (choices->prompter)
    prompter_note_more(choices->prompter, more);
  return more;
}

void choices_put(Choices *choices, uint8_t byte) {
  if (choices->consumed == choices->bytes.count)
    LIST_PUSH(choices->bytes, 0);
  choices->bytes.items[choices->consumed++] = byte;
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
  if (choices->prompter)
    prompter_note_close(choices->prompter);
}
