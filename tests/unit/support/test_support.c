// The containers, hashes and ways to give up in support/.
#include "support/arena.h"
#include "support/list.h"
#include "support/map.h"
#include "support/text.h"
#include "tests/unit/unit.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

TEST(arena_blocks_are_zeroed_aligned_and_apart) {
  enum { BLOCKS = 64 };
  Arena arena = {0};
  Rng rng = {1};
  for (int round = 0; round < 3; round++) {
    uint8_t *blocks[BLOCKS];
    size_t sizes[BLOCKS];
    for (int i = 0; i < BLOCKS; i++) {
      sizes[i] = 1 + rng_below(&rng, i % 16 ? 20000 : 600000);
      blocks[i] = arena_alloc(&arena, sizes[i]);
      assert_int_equal((uintptr_t)blocks[i] % 16, 0);
      assert_int_equal(blocks[i][0] | blocks[i][sizes[i] - 1], 0);
      memset(blocks[i], i + 1, sizes[i]);
    }
    for (int i = 0; i < BLOCKS; i++) {
      assert_int_equal(blocks[i][0], i + 1);
      assert_int_equal(blocks[i][sizes[i] - 1], i + 1);
    }
    arena_reset(&arena);
  }
  arena_free(&arena);
}

TEST(arena_holds_little_more_than_it_was_asked_for) {
  Arena arena = {0};
  for (size_t asked = 100; asked < 1000000; asked += 100) {
    arena_alloc(&arena, 100);
    assert_true((size_t)(arena.end - arena.next) <= 4096 + 4 * asked);
  }
  arena_free(&arena);
}

TEST(arena_reuses_its_chunk_after_a_reset) {
  Arena arena = {0};
  void *first = arena_alloc(&arena, 0);
  assert_string_equal(arena_printf(&arena, "%s-%d", "slot", 7), "slot-7");
  assert_string_equal(arena_strndup(&arena, "slotsmith", 4), "slot");
  assert_string_equal(arena_strndup(&arena, NULL, 0), "");
  assert_memory_equal(arena_copy(&arena, "a\0b", 3), "a\0b", 3);
  arena_reset(&arena);
  assert_ptr_equal(arena_alloc(&arena, 8), first);
  arena_free(&arena);
}

TEST(text_grows_and_stays_terminated) {
  Text text = {0};
  text_clear(&text);
  assert_string_equal(text_string(&text), "");
  for (int i = 0; i < 1000; i++)
    text_printf(&text, "%03d,", i);
  assert_int_equal(text.length, 4000);
  assert_string_equal(text_string(&text) + 3992, "998,999,");
  text_truncate(&text, 3);
  text_truncate(&text, 50);
  text_putc(&text, '%');
  text_puts(&text, "s");
  char *taken = text_take(&text);
  assert_string_equal(taken, "000%s");
  free(taken);
  taken = text_take(&text);
  assert_string_equal(taken, "");
  free(taken);
}

TEST(map_agrees_with_an_array) {
  enum { KEYS = 500 };
  uint64_t model[KEYS] = {0};
  Map map = {0};
  Rng rng = {2};
  for (int step = 0; step < 50000; step++) {
    uint64_t index = rng_below(&rng, KEYS), key = index << (index % 2 ? 48 : 4);
    MapValue *found = map_find(&map, key);
    assert_int_equal(found != NULL, model[index] != 0);
    assert_int_equal(map_slot(&map, key)->number++, model[index]++);
    if (rng_below(&rng, 700) == 0) {
      map_clear(&map);
      memset(model, 0, sizeof model);
    }
  }
  map_free(&map);
}

TEST(map_forgets_when_its_epoch_wraps) {
  Map map = {0};
  map_slot(&map, 5)->number = 1;
  map.epoch = UINT32_MAX;
  map_clear(&map);
  map_clear(&map);
  map_slot(&map, 6)->number = 2;
  assert_null(map_find(&map, 5));
  assert_null(map_find(&map, 0));
  map_free(&map);
}

TEST(list_keeps_its_items_as_it_grows) {
  LIST(int) list = {0};
  for (int i = 0; i < 100; i++)
    LIST_PUSH(list, i * i);
  assert_int_equal(list.count, 100);
  for (int i = 0; i < 100; i++)
    assert_int_equal(list.items[i], i * i);
  LIST_FREE(list);
}

// Seeds and stored signatures depend on these, which are SplitMix64's and FNV-1a's known values.
TEST(hashes_and_random_numbers_are_fixed) {
  Rng rng = {0};
  assert_int_equal(rng_next(&rng), 0xe220a8397b1dcdafULL);
  assert_int_equal(rng_next(&rng), 0x6e789e6aa1b965f4ULL);
  assert_int_equal(rng_below(&rng, 0), 0);
  assert_int_equal(hash_bytes("a", 1), hash_scramble(0xaf63dc4c8601ec8cULL));
  assert_int_not_equal(hash_combine(hash_combine(0, 1), 2), hash_combine(hash_combine(0, 2), 1));
}

static void expect_death(void (*die)(const char *, ...), int status, const char *message) {
  int ends[2], actual;
  assert_int_equal(pipe(ends), 0);
  pid_t child = fork();
  if (child == 0) {
    dup2(ends[1], STDERR_FILENO);
    die("line %d", 3);
  }
  close(ends[1]);
  assert_int_equal(waitpid(child, &actual, 0), child);
  assert_int_equal(WEXITSTATUS(actual), status);
  char said[100] = {0};
  assert_true(read(ends[0], said, sizeof said - 1) > 0);
  assert_string_equal(said, message);
  close(ends[0]);
}

TEST(bad_input_and_own_faults_exit_differently) {
  expect_death(die_bad_input, 2, "slotsmith: line 3\n");
  expect_death(die_internal, 4, "slotsmith: internal error: line 3\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(arena_blocks_are_zeroed_aligned_and_apart),
      cmocka_unit_test(arena_holds_little_more_than_it_was_asked_for),
      cmocka_unit_test(arena_reuses_its_chunk_after_a_reset),
      cmocka_unit_test(text_grows_and_stays_terminated),
      cmocka_unit_test(map_agrees_with_an_array),
      cmocka_unit_test(map_forgets_when_its_epoch_wraps),
      cmocka_unit_test(list_keeps_its_items_as_it_grows),
      cmocka_unit_test(hashes_and_random_numbers_are_fixed),
      cmocka_unit_test(bad_input_and_own_faults_exit_differently),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
