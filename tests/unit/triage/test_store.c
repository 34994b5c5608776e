// The store, on real database files.
#include "tests/unit/unit.h"
#include "triage/store/database.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
  char path[32];
  Store *store;
  int64_t campaign;
  Arena arena;
} Fixture;

static void next_campaign(Fixture *fixture) {
  StoredCampaign campaign = {
      .compiler = "MLIR", .options = "fuzz", .seed = UINT64_MAX, .settings = {1, 2, 3, {0.5, 4}}};
  fixture->campaign = store_add_campaign(fixture->store, &campaign);
}

static Fixture open_fixture(void) {
  Fixture fixture = {.path = "/tmp/slotsmith-test-XXXXXX"};
  assert_int_equal(close(mkstemp(fixture.path)), 0);
  fixture.store = store_open_or_die(fixture.path, STORE_WRITE);
  next_campaign(&fixture);
  return fixture;
}

static void close_fixture(Fixture *fixture) {
  store_close(fixture->store);
  arena_free(&fixture->arena);
  assert_int_equal(unlink(fixture->path), 0);
}

// A case has as many ops as its text has characters.
static CaseForm form_of(const char *ir) {
  return (CaseForm){VERDICT_CRASH, ir,      "builtin.module(mem2reg)", "detail", "", strlen(ir),
                    "frame\tf",    "output"};
}

static StoredCase case_of(const Fixture *fixture, const char *cheap, const char *ir) {
  return (StoredCase){
      .campaign = fixture->campaign,
      .cheap_signature = cheap,
      .recipe = {.profile = "memref", .seed = UINT64_MAX, .command = "gen", .origin = "a:1"},
      .original = form_of(ir)};
}

static int64_t add(Fixture *fixture, const char *cheap, const char *ir) {
  StoredCase found = case_of(fixture, cheap, ir);
  return store_add_failure(fixture->store, &found, "mem2reg", cheap);
}

static int64_t reduce(Fixture *fixture, const char *cheap, const char *final, const char *ir) {
  StoredCase found = case_of(fixture, cheap, "the original");
  found.reduced = form_of(ir);
  return store_add_reduced(fixture->store, &found, &(BugName){final, "mem2reg", final});
}

static Bug find(Fixture *fixture, int64_t id) {
  Bug bug;
  assert_true(store_find_bug(fixture->store, &fixture->arena, id, &bug));
  return bug;
}

static size_t count_rows(Fixture *fixture) {
  size_t count;
  store_list_bugs(fixture->store, &fixture->arena, &count);
  return count;
}

TEST(a_provisional_row_takes_the_final_name_and_keeps_its_smallest_distinct_cases) {
  Fixture fixture = open_fixture();
  assert_int_equal(add(&fixture, "cheap", "123456789"), 1);
  assert_int_equal(add(&fixture, "cheap", "1234567"), 1);
  assert_false(find(&fixture, 1).reduced);
  assert_int_equal(find(&fixture, 1).ops, 7);
  static const char *const forms[] = {"12345", "12", "123456", "12", "1234"};
  for (size_t i = 0; i < COUNT_OF(forms); i++)
    assert_int_equal(reduce(&fixture, "cheap", "final", forms[i]), 1);
  assert_int_equal(add(&fixture, "cheap", "1"), 1);
  assert_true(find(&fixture, 1).reduced);
  assert_string_equal(find(&fixture, 1).title, "final");
  assert_int_equal(find(&fixture, 1).ops, 2);
  size_t count;
  const StoredCase *cases = store_list_cases(fixture.store, &fixture.arena, 1, &count);
  assert_int_equal(count, 3);
  assert_string_equal(cases[1].reduced.ir, "1234");
  assert_string_equal(cases[2].reduced.ir, "12345");
  assert_string_equal(cases[0].original.ir, "the original");
  assert_int_equal(cases[0].recipe.seed, UINT64_MAX);
  assert_string_equal(cases[0].recipe.origin, "a:1");
  assert_string_equal(cases[0].reduced.suspects, "frame\tf");
  assert_string_equal(cases[0].reduced.output, "output");
  assert_int_equal(cases[0].settings.limits.megabytes, 4);

  StoredCase again = cases[2];
  again.reduced = form_of("1");
  assert_int_equal(store_add_reduced(fixture.store, &again, &(BugName){"other", "", ""}), 1);
  assert_int_equal(find(&fixture, 1).ops, 1);
  assert_int_equal(count_rows(&fixture), 1);
  close_fixture(&fixture);
}

TEST(a_folded_row_leaves_its_hits_its_mark_and_its_id) {
  Fixture fixture = open_fixture();
  assert_int_equal(add(&fixture, "first", "a"), 1);
  assert_int_equal(add(&fixture, "third", "c"), 2);
  assert_int_equal(add(&fixture, "second", "b"), 3);
  store_set_hits(fixture.store, 1, "first", 10);
  store_set_hits(fixture.store, 1, "second", 5);
  assert_true(store_mark(fixture.store, 3, STATUS_REPORTED, "link", 0));
  assert_true(store_mark(fixture.store, 2, STATUS_DUPLICATE, NULL, 3));
  assert_int_equal(reduce(&fixture, "first", "final", "a"), 1);
  assert_int_equal(reduce(&fixture, "second", "final", "b"), 1);
  Bug bug = find(&fixture, 3);
  assert_int_equal(bug.id, 1);
  assert_int_equal(bug.hits, 15);
  assert_int_equal(bug.status, STATUS_REPORTED);
  assert_string_equal(bug.link, "link");
  assert_int_equal(find(&fixture, 2).duplicate_of, 1);
  assert_int_equal(count_rows(&fixture), 2);
  assert_int_equal(add(&fixture, "fourth", "d"), 4);
  close_fixture(&fixture);
}

TEST(hits_follow_the_reductions_and_only_a_reduction_reopens_a_bug) {
  Fixture fixture = open_fixture();
  add(&fixture, "cheap", "a");
  for (int i = 0; i < 4; i++)
    reduce(&fixture, "cheap", i < 3 ? "common" : "rare", "a");
  store_set_hits(fixture.store, 1, "cheap", 101);
  assert_int_equal(find(&fixture, 1).hits, 76);
  assert_int_equal(find(&fixture, 2).hits, 25);

  next_campaign(&fixture);
  store_mark(fixture.store, 1, STATUS_FIXED, NULL, 0);
  assert_int_equal(add(&fixture, "cheap", "b"), 2);
  store_set_hits(fixture.store, 2, "cheap", 8);
  size_t count;
  const Bug *hit = store_list_campaign_bugs(fixture.store, &fixture.arena, 2, &count);
  assert_int_equal(count, 1);
  assert_int_equal(hit->hits, 8);
  assert_int_equal(hit->opened_by, 1);
  assert_int_equal(find(&fixture, 1).status, STATUS_FIXED);

  next_campaign(&fixture);
  store_mark(fixture.store, 2, STATUS_FIXED, NULL, 0);
  assert_int_equal(add(&fixture, "cheap", "c"), 3);
  assert_int_equal(reduce(&fixture, "cheap", "common", "c"), 1);
  assert_int_equal(find(&fixture, 3).status, STATUS_NEW);
  assert_int_equal(find(&fixture, 3).opened_by, 3);
  assert_int_equal(find(&fixture, 2).status, STATUS_FIXED);
  close_fixture(&fixture);
}

TEST(duplicates_form_no_cycle_even_by_folding) {
  Fixture fixture = open_fixture();
  reduce(&fixture, "one", "one", "a");
  reduce(&fixture, "two", "two", "a");
  add(&fixture, "three", "a");
  assert_false(store_mark(fixture.store, 1, STATUS_DUPLICATE, NULL, 1));
  assert_true(store_mark(fixture.store, 1, STATUS_DUPLICATE, NULL, 2));
  assert_true(store_mark(fixture.store, 2, STATUS_DUPLICATE, NULL, 3));
  assert_false(store_mark(fixture.store, 3, STATUS_DUPLICATE, NULL, 1));
  assert_int_equal(reduce(&fixture, "three", "one", "a"), 1);
  assert_int_equal(find(&fixture, 1).duplicate_of, 2);
  assert_int_equal(find(&fixture, 2).status, STATUS_NEW);
  close_fixture(&fixture);
}

TEST(text_stays_text_and_a_reader_sees_each_commit) {
  static const char awkward[] = "'); DROP TABLE bugs; -- \"%s\" \xff";
  Fixture fixture = open_fixture();
  add(&fixture, awkward, awkward);
  CampaignCounts counts = {.cases = 9, .verdicts[VERDICT_HANG] = 2, .new_bugs = 1, .seconds = 1.5};
  store_update_campaign(fixture.store, 1, &counts, false);
  store_add_sample(fixture.store, 1, &counts);
  Store *reader = store_open_or_die(fixture.path, STORE_READ);
  size_t count;
  assert_string_equal(store_list_bugs(reader, &fixture.arena, &count)->title, awkward);
  assert_memory_equal(&store_list_campaigns(reader, &fixture.arena, &count)->counts, &counts,
                      sizeof counts);
  assert_int_equal(store_list_samples(reader, &fixture.arena, 1, &count)->cases, 9);
  store_close(reader);
  close_fixture(&fixture);
}

TEST(a_run_leaves_the_mark_of_a_person_and_still_has_news) {
  Fixture fixture = open_fixture();
  reduce(&fixture, "one", "one", "a");
  reduce(&fixture, "two", "two", "a");
  store_mark(fixture.store, 1, STATUS_REPORTED, "link", 0);
  next_campaign(&fixture);
  for (int64_t bug = 1; bug <= 2; bug++) {
    store_note_change(fixture.store, bug, NEWS_NOW_FIXED, 2);
    assert_true(find(&fixture, bug).passes);
    assert_int_equal(store_news(fixture.store, bug, 1), NEWS_NOW_FIXED);
  }
  assert_int_equal(find(&fixture, 1).status, STATUS_REPORTED);
  assert_int_equal(find(&fixture, 2).status, STATUS_FIXED);
  next_campaign(&fixture);
  reduce(&fixture, "one", "one", "a");
  assert_int_equal(store_news(fixture.store, 1, 2), NEWS_CAME_BACK);
  assert_int_equal(find(&fixture, 1).status, STATUS_REPORTED);
  assert_false(find(&fixture, 1).passes);
  close_fixture(&fixture);
}

TEST(a_bug_that_two_campaigns_find_at_once_is_new_to_both) {
  Fixture fixture = open_fixture();
  next_campaign(&fixture);
  reduce(&fixture, "one", "one", "a");
  fixture.campaign = 1;
  reduce(&fixture, "one", "one", "a");
  assert_int_equal(store_news(fixture.store, 1, 0), NEWS_NEW);
  assert_int_equal(store_news(fixture.store, 1, 1), NEWS_NEW);
  close_fixture(&fixture);
}

TEST(a_merge_keeps_the_mark_of_a_person_in_either_order) {
  for (int order = 0; order < 2; order++) {
    Fixture sides[] = {open_fixture(), open_fixture()};
    for (int i = 0; i < 2; i++)
      reduce(&sides[i], "one", "one", "a");
    store_mark(sides[0].store, 1, STATUS_REPORTED, "link", 0);
    store_note_result(sides[1].store, 1, &(BuildResult){"later", "MLIR", VERDICT_OK, false, NULL});
    store_note_change(sides[1].store, 1, NEWS_NOW_FIXED, 0);
    Fixture *target = &sides[order];
    store_merge(target->store, sides[!order].store, &(MergeCounts){0});
    assert_int_equal(find(target, 1).status, STATUS_REPORTED);
    size_t count;
    store_list_results(target->store, &target->arena, 1, &count);
    assert_int_equal(count, 2);
    for (int i = 0; i < 2; i++)
      close_fixture(&sides[i]);
  }
}

static int count_step(void *steps) {
  ++*(uint64_t *)steps;
  return 0;
}

// The steps of SQLite's machine, when the target has half of the bugs already.
static uint64_t steps_to_merge(int bugs) {
  Fixture sides[] = {open_fixture(), open_fixture()};
  for (int side = 0; side < 2; side++) {
    store_begin(sides[side].store);
    for (int i = 0; i < bugs; i++) {
      const char *name = arena_printf(&sides[side].arena, "%d", side * bugs / 2 + i);
      store_mark(sides[side].store, reduce(&sides[side], name, name, name), STATUS_KNOWN, NULL, 0);
    }
    store_commit(sides[side].store);
  }
  uint64_t steps = 0;
  MergeCounts counts = {0};
  sqlite3_progress_handler(sides[0].store->database, 1, count_step, &steps);
  store_merge(sides[0].store, sides[1].store, &counts);
  assert_int_equal(counts.bugs, bugs / 2);
  for (int side = 0; side < 2; side++)
    close_fixture(&sides[side]);
  return steps;
}

TEST(ten_times_the_bugs_cost_a_merge_at_most_twelve_times_the_steps) {
  uint64_t few = steps_to_merge(20);
  assert_in_range(steps_to_merge(200), few, 12 * few);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(
          a_provisional_row_takes_the_final_name_and_keeps_its_smallest_distinct_cases),
      cmocka_unit_test(a_folded_row_leaves_its_hits_its_mark_and_its_id),
      cmocka_unit_test(hits_follow_the_reductions_and_only_a_reduction_reopens_a_bug),
      cmocka_unit_test(duplicates_form_no_cycle_even_by_folding),
      cmocka_unit_test(text_stays_text_and_a_reader_sees_each_commit),
      cmocka_unit_test(a_run_leaves_the_mark_of_a_person_and_still_has_news),
      cmocka_unit_test(a_bug_that_two_campaigns_find_at_once_is_new_to_both),
      cmocka_unit_test(a_merge_keeps_the_mark_of_a_person_in_either_order),
      cmocka_unit_test(ten_times_the_bugs_cost_a_merge_at_most_twelve_times_the_steps),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
