#include "generators/choices/choices.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void an_exhausted_stream_makes_the_simplest_choices(void **state) {
  (void)state;
  Choices choices = {0};
  choices_start_given(&choices, (const uint8_t[]){7}, 1);
  assert_int_equal(choices_below(&choices, 5), 2);
  assert_int_equal(choices_below(&choices, 5), 0);
  assert_int_equal(choices_between(&choices, 3, 9), 3);
  assert_false(choices_chance(&choices, 99));
  assert_false(choices_more(&choices, true));
  assert_int_equal(choices.consumed, 1);
  choices_free(&choices);
}

static void a_chance_matches_its_percentage(void **state) {
  (void)state;
  uint8_t every_byte[256];
  for (unsigned i = 0; i < 256; i++)
    every_byte[i] = (uint8_t)i;
  Choices choices = {0};
  for (unsigned percent = 0; percent < 100; percent++) {
    choices_start_given(&choices, every_byte, 256);
    unsigned taken = 0;
    for (unsigned i = 0; i < 256; i++)
      taken += choices_chance(&choices, percent);
    assert_in_range(taken, percent * 255 / 100, percent * 255 / 100 + 1);
  }
  choices_free(&choices);
}

static uint64_t make_some_choices(Choices *choices) {
  uint64_t hash = 0;
  for (unsigned i = 0; choices_more(choices, i < 40); i++) {
    hash = hash_combine(hash, choices_below(choices, 1 + i * 6));
    hash = hash_combine(hash, choices_chance(choices, 30));
  }
  return hash;
}

static void a_stream_replays_from_its_own_bytes(void **state) {
  (void)state;
  Choices choices = {0};
  choices_start_seeded(&choices, 11);
  uint64_t seeded = make_some_choices(&choices);
  assert_int_equal(choices.consumed, 121);
  choices_start_given(&choices, choices.bytes.items, choices.consumed);
  assert_int_equal(make_some_choices(&choices), seeded);
  choices_start_seeded(&choices, 12);
  assert_int_not_equal(make_some_choices(&choices), seeded);
  choices_free(&choices);
}

static void a_field_may_lie_past_the_end(void **state) {
  (void)state;
  Choices choices = {0};
  choices_start_given(&choices, (const uint8_t[]){1, 2}, 2);
  for (uint8_t byte = 0x0d; byte >= 0x0a; byte--)
    choices_put(&choices, byte);
  assert_int_equal(choices.consumed, 4);
  assert_memory_equal(choices.bytes.items, "\x0d\x0c\x0b\x0a", 4);
  choices_free(&choices);
}

static void spans_nest(void **state) {
  (void)state;
  Choices choices = {0};
  choices_start_seeded(&choices, 0);
  size_t outer = choices_open_span(&choices);
  choices_below(&choices, 2);
  size_t inner = choices_open_span(&choices);
  choices_below(&choices, 2);
  choices_close_span(&choices, inner);
  choices_below(&choices, 2);
  choices_close_span(&choices, outer);
  const ChoiceSpan expected[] = {{0, 3, 0}, {1, 2, 1}};
  assert_int_equal(choices.spans.count, 2);
  assert_memory_equal(choices.spans.items, expected, sizeof expected);
  choices_free(&choices);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_exhausted_stream_makes_the_simplest_choices),
      cmocka_unit_test(a_chance_matches_its_percentage),
      cmocka_unit_test(a_stream_replays_from_its_own_bytes),
      cmocka_unit_test(a_field_may_lie_past_the_end),
      cmocka_unit_test(spans_nest),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
