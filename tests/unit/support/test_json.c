// Users' text must stay text in JSON and in shell commands.
#include "support/files.h"
#include "support/json.h"
#include "tests/unit/unit.h"

static void assert_quoted_as(const char *string, const char *expected) {
  Text out = {0};
  json_string(&out, NULL, string);
  assert_string_equal(text_string(&out), expected);
  text_free(&out);
}

TEST(json_separates_members_and_elements) {
  Text out = {0};
  json_open(&out, NULL, '{');
  json_string(&out, "a", "{");
  json_open(&out, "b", '[');
  json_number(&out, NULL, UINT64_MAX);
  json_real(&out, NULL, 0.5);
  json_close(&out, ']');
  json_bool(&out, "c", false);
  json_string(&out, "d", NULL);
  json_close(&out, '}');
  assert_string_equal(text_string(&out),
                      "{\"a\":\"{\",\"b\":[18446744073709551615,0.500],\"c\":false,\"d\":null}");
  text_free(&out);
}

TEST(json_escapes_quotes_and_controls) {
  assert_quoted_as("\"\\\n\t\x01", "\"\\\"\\\\\\n\\u0009\\u0001\"");
}

TEST(json_keeps_utf8_and_replaces_other_bytes) {
  assert_quoted_as("é€😀", "\"é€😀\"");
  assert_quoted_as("\xff", "\"\\ufffd\"");
  assert_quoted_as("\xe2\x82", "\"\\ufffd\\ufffd\"");            // cut short
  assert_quoted_as("\xc0\x80", "\"\\ufffd\\ufffd\"");            // overlong
  assert_quoted_as("\xed\xa0\x80", "\"\\ufffd\\ufffd\\ufffd\""); // a surrogate
}

TEST(shell_words_are_quoted_when_they_need_it) {
  static const char *const words[][2] = {
      {"a/b.db", "a/b.db"}, {"", "''"}, {"$(x) y", "'$(x) y'"}, {"it's", "'it'\\''s'"}};
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    Text out = {0};
    shell_quote(&out, words[i][0]);
    assert_string_equal(text_string(&out), words[i][1]);
    text_free(&out);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(json_separates_members_and_elements),
      cmocka_unit_test(json_escapes_quotes_and_controls),
      cmocka_unit_test(json_keeps_utf8_and_replaces_other_bytes),
      cmocka_unit_test(shell_words_are_quoted_when_they_need_it),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
