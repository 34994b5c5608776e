// The op table, and the page of the manual that is made from it.
// To rewrite that page, run this test with UPDATE_DOCS=1.
#include "oracle/dialects/all.h"
#include "support/files.h"
#include "support/ir.h"
#include "support/list.h"
#include "tests/unit/unit.h"

#include <stdio.h>

#define PAGE "docs/ops.md"

typedef LIST(const char *) Names;

static int compare_names(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static Names sorted_names(void) {
  Names names = {0};
  for (const Dialect *dialect = all_dialects; dialect->ops; dialect++)
    for (const OpDef *row = dialect->ops; row->name; row++)
      LIST_PUSH(names, row->name);
  if (names.items)
    qsort(names.items, names.count, sizeof *names.items, compare_names);
  return names;
}

static void no_op_has_two_rows(void **state) {
  (void)state;
  Names names = sorted_names();
  for (size_t i = 1; i < names.count; i++)
    assert_string_not_equal(names.items[i - 1], names.items[i]);
  LIST_FREE(names);
}

static void every_row_names_a_real_op(void **state) {
  (void)state;
  MlirContext context = ir_context_create();
  mlirContextLoadAllAvailableDialects(context);
  Names names = sorted_names();
  for (size_t i = 0; i < names.count; i++) {
    const char *name = names.items[i];
    MlirStringRef dialect = {name, strcspn(name, ".")};
    if (name[0] != '@' && !mlirDialectIsNull(mlirContextGetOrLoadDialect(context, dialect)) &&
        !mlirContextIsRegisteredOperation(context, ir_ref(name)))
      fail_msg("MLIR has no op %s", name);
  }
  LIST_FREE(names);
  mlirContextDestroy(context);
}

static void write_page(Text *page) {
  text_puts(page, "# Supported ops\n\n"
                  "The oracle interprets these ops. Any other makes the runs that reach it "
                  "`unsupported`.\nA call of an external function that is not listed is "
                  "[observed](semantics.md).\n\n"
                  "This page is made from the op table: "
                  "`UPDATE_DOCS=1 make build/tests/unit/oracle/test_op_table.run`.\n\n"
                  "| dialect | ops |\n| --- | --- |");
  Names names = sorted_names();
  for (size_t i = 0; i < names.count; i++) {
    const char *name = names.items[i];
    size_t prefix = name[0] == '@' ? 1 : strcspn(name, ".") + 1;
    if (i && strncmp(name, names.items[i - 1], prefix) == 0)
      text_puts(page, ", ");
    else if (name[0] == '@')
      text_puts(page, "\n| external functions | ");
    else
      text_printf(page, "%s\n| %.*s | ", i ? " |" : "", (int)prefix - 1, name);
    text_printf(page, "`%.*s`", (int)strcspn(name + prefix, "("), name + prefix);
  }
  text_puts(page, " |\n");
  LIST_FREE(names);
}

static void the_manual_lists_the_table(void **state) {
  (void)state;
  Text wanted = {0}, found = {0}, error = {0};
  write_page(&wanted);
  FILE *file = getenv("UPDATE_DOCS") ? fopen(PAGE, "w") : NULL;
  if (file) {
    fputs(text_string(&wanted), file);
    fclose(file);
  }
  assert_true(file_read(PAGE, &found, &error));
  if (!string_equal(text_string(&found), text_string(&wanted)))
    fail_msg(PAGE " is out of date: run this test with UPDATE_DOCS=1");
  text_free(&wanted);
  text_free(&found);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(no_op_has_two_rows),
      cmocka_unit_test(every_row_names_a_real_op),
      cmocka_unit_test(the_manual_lists_the_table),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
