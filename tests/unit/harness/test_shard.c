#include "harness/worker/shard.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { MOST_CASES = 60, MOST_PARTS = 9 };

static void assert_partition(uint64_t count, uint64_t cases) {
  unsigned runs[MOST_CASES] = {0};
  for (Shard shard = {0, count}; shard.index < count; shard.index++)
    for (uint64_t nth = 0; nth < shard_share(shard, cases); nth++) {
      assert_true(shard_case(shard, nth) < cases);
      runs[shard_case(shard, nth)]++;
    }
  for (uint64_t i = 0; i < cases; i++)
    assert_int_equal(runs[i], 1);
}

static void shards_run_each_case_once(void **state) {
  (void)state;
  for (uint64_t count = 1; count <= MOST_PARTS; count++)
    for (uint64_t cases = 0; cases <= MOST_CASES; cases++)
      assert_partition(count, cases);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(shards_run_each_case_once)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
