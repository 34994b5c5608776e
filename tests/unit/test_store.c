// The store, on real database files.
#include "tests/unit/unit.h"
#include "triage/store.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
  char path[32];
  Store *store;
  int64_t campaign;
} Fixture;

static Fixture open_fixture(void) {
  Fixture fixture = {.path = "/tmp/slotsmith-test-XXXXXX"};
  assert_int_equal(close(mkstemp(fixture.path)), 0);
  fixture.store = store_open_or_die(fixture.path, STORE_WRITE);
  fixture.campaign = store_add_campaign(fixture.store, "MLIR", "fuzz", UINT64_MAX);
  return fixture;
}

static void close_fixture(Fixture *fixture) {
  store_close(fixture->store);
  assert_int_equal(unlink(fixture->path), 0);
}

static int64_t add(Fixture *fixture, const char *signature, const char *ir, uint64_t ops,
                   bool *is_new) {
  Bug bug = {.pass = "mem2reg", .title = signature, .signature = signature};
  StoredCase found = {.campaign = fixture->campaign,
                      .verdict = ops % 2 ? VERDICT_CRASH : VERDICT_INVALID_IR,
                      .ir = ir,
                      .pipeline = "builtin.module(mem2reg)",
                      .detail = "detail",
                      .witness = "",
                      .ops = ops,
                      .profile = "memref",
                      .seed = UINT64_MAX - ops,
                      .forced_off = 1ULL << 63};
  return store_add_case(fixture->store, &bug, &found, is_new);
}

TEST(a_bug_counts_every_hit_and_shows_its_smallest_case) {
  Fixture fixture = open_fixture();
  static const uint64_t sizes[] = {50, 40, 70, 9, 60, 9};
  for (size_t i = 0; i < COUNT_OF(sizes); i++) {
    char ir[16];
    snprintf(ir, sizeof ir, "case %zu", i);
    bool is_new;
    assert_int_equal(add(&fixture, "one", ir, sizes[i], &is_new), 1);
    assert_int_equal(is_new, i == 0);
  }
  store_add_hits(fixture.store, 1, 100);
  Arena arena = {0};
  Bug bug;
  StoredCase found;
  assert_true(store_find_bug(fixture.store, &arena, 1, &bug));
  assert_int_equal(bug.hits, 106);
  assert_int_equal(bug.ops, 9);
  assert_int_equal(bug.verdict, VERDICT_CRASH);
  assert_true(store_smallest_case(fixture.store, &arena, 1, &found));
  assert_string_equal(found.ir, "case 3");
  assert_int_equal(found.seed, UINT64_MAX - 9);
  assert_int_equal(found.forced_off, 1ULL << 63);
  assert_string_equal(found.compiler, "MLIR");
  assert_false(store_find_bug(fixture.store, &arena, 2, &bug));
  arena_free(&arena);
  close_fixture(&fixture);
}

TEST(text_stays_text_and_a_reader_sees_each_commit) {
  static const char awkward[] = "'); DROP TABLE bugs; -- \"%s\" \xff";
  Fixture fixture = open_fixture();
  bool is_new;
  assert_int_equal(add(&fixture, "one", "a", 1, &is_new), 1);
  assert_int_equal(add(&fixture, awkward, awkward, 1, &is_new), 2);
  Store *reader = store_open_or_die(fixture.path, STORE_READ);
  Arena arena = {0};
  size_t count;
  const Bug *bugs = store_list_bugs(reader, &arena, &count);
  assert_int_equal(count, 2);
  assert_string_equal(bugs[1].title, awkward);
  assert_string_equal(bugs[1].status, "new");
  store_close(reader);
  arena_free(&arena);
  close_fixture(&fixture);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_bug_counts_every_hit_and_shows_its_smallest_case),
      cmocka_unit_test(text_stays_text_and_a_reader_sees_each_commit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
