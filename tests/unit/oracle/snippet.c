#include "tests/unit/oracle/snippet.h"

#include "support/ir.h"
#include "tests/unit/oracle/agreement.h"

#include <ctype.h>
#include <stdio.h>

enum { SNIPPET_FUEL = 100000 };

typedef struct {
  MlirContext context;
  Oracle *oracle;
  Arena arena;
  unsigned failures;
} Table;

static const char *special_float_bits(const char *type, const char *value) {
  static const char *const values[] = {"nan", "inf", "-inf"};
  static const struct {
    const char *type, *bits[3];
  } floats[] = {
      {"f16", {"0x7E00", "0x7C00", "0xFC00"}},
      {"bf16", {"0x7FC0", "0x7F80", "0xFF80"}},
      {"f32", {"0x7FC00000", "0x7F800000", "0xFF800000"}},
      {"f64", {"0x7FF8000000000000", "0x7FF0000000000000", "0xFFF0000000000000"}},
  };
  for (size_t i = 0; i < COUNT_OF(floats); i++)
    for (size_t j = 0; j < COUNT_OF(values); j++)
      if (string_equal(type, floats[i].type) && string_equal(value, values[j]))
        return floats[i].bits[j];
  return value;
}

// Declares the value if its name is one of those that snippet.h lists.
static void declare(const char *name, Text *out) {
  char type[16], value[64];
  if (string_equal(name, "true") || string_equal(name, "false"))
    text_printf(out, "%%%s = arith.constant %s\n", name, name);
  else if (string_equal(name, "row"))
    text_puts(out, "%row = memref.get_global @row : " ROW "\n");
  else if (string_equal(name, "grid"))
    text_puts(out, "%grid = memref.get_global @grid : " GRID "\n");
  else if (name[0] == 'c' && (isdigit((unsigned char)name[1]) || name[1] == '-'))
    text_printf(out, "%%%s = arith.constant %s : index\n", name, name + 1);
  else if (sscanf(name, "%15[^_]_%63s", type, value) != 2)
    return;
  else if (string_equal(value, "poison"))
    text_printf(out, "%%%s = ub.poison : %s\n", name, type);
  else
    text_printf(out, "%%%s = arith.constant %s : %s\n", name, special_float_bits(type, value),
                type);
}

static void declare_mentioned(const char *body, Text *out) {
  for (const char *at = body; (at = strchr(at, '%')); at++) {
    char name[80], definition[96];
    if (sscanf(at, "%%%79[A-Za-z0-9_.-]", name) != 1)
      continue;
    snprintf(definition, sizeof definition, "%%%s = ", name);
    if (!strstr(text_string(out), definition))
      declare(name, out);
  }
}

// What stands between the colon of the last `return` and the next block, if any.
static void append_result_types(const char *body, Text *out) {
  const char *last = NULL;
  for (const char *at = body; (at = strstr(at, "return %")); at++)
    last = at;
  if (!last)
    return;
  const char *types = strchr(last, ':') + 1;
  text_append(out, types, strcspn(types, "^"));
}

static void expand(const char *parameters, const char *snippet, Text *out) {
  const char *marker = strstr(snippet, IN_MAIN);
  const char *body = marker ? marker + strlen(IN_MAIN) : snippet;
  if (strstr(body, "%row"))
    text_puts(out, "memref.global \"private\" @row : " ROW " = dense<[0, 1, 2, 3, 4, 5, 6, 7]>\n");
  if (strstr(body, "%grid"))
    text_puts(out, "memref.global \"private\" @grid : " GRID
                   " = dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]>\n");
  text_append(out, snippet, (size_t)(body - snippet));
  text_printf(out, "func.func @main(%s) -> (", parameters);
  append_result_types(body, out);
  Text declarations = {0};
  declare_mentioned(body, &declarations);
  text_printf(out, ") {\n%s%s\n}\n", text_string(&declarations), body);
  text_free(&declarations);
  if (strncmp(snippet, "module ", strlen("module ")) == 0)
    text_puts(out, "}\n");
}

// Null, and counted as a failure, when the snippet is not valid MLIR.
static const Program *import(Table *table, const char *parameters, const char *snippet) {
  Text source = {0};
  expand(parameters, snippet, &source);
  MlirModule module = mlirModuleCreateParse(table->context, ir_ref(text_string(&source)));
  const Program *program = NULL;
  if (mlirModuleIsNull(module)) {
    fprintf(stderr, "invalid snippet:\n%s\n", text_string(&source));
    table->failures++;
  } else {
    program = oracle_import(table->oracle, &table->arena, mlirModuleGetOperation(module));
    mlirModuleDestroy(module);
  }
  text_free(&source);
  return program;
}

static bool is_among(const char *actual, const char *choices) {
  for (;; choices++) {
    size_t length = strcspn(choices, "|");
    if (length == strlen(actual) && memcmp(choices, actual, length) == 0)
      return true;
    choices += length;
    if (!*choices)
      return false;
  }
}

static Table table_open(void) {
  MlirContext context = ir_context_create();
  Table table = {.context = context, .oracle = oracle_create(context)};
  oracle_import_for_proofs(table.oracle, true);
  return table;
}

static void table_close(Table *table) {
  arena_free(&table->arena);
  oracle_destroy(table->oracle);
  mlirContextDestroy(table->context);
  assert_int_equal(table->failures, 0);
}

static void join_lines(const Text *lines, Text *out) {
  for (const char *at = text_string(lines); *at; at++)
    if (*at != '\n')
      text_putc(out, *at);
    else if (at[1])
      text_puts(out, "; ");
}

static void check_run(Table *table, const RunRow *row) {
  const Program *program = import(table, "", row->snippet);
  if (!program)
    return;
  Text output = {0}, remarks = {0}, actual = {0};
  OracleOptions options = {.fuel = SNIPPET_FUEL};
  Verdict verdict = oracle_run(table->oracle, program, "main", &options, &output, &remarks);
  if (verdict == VERDICT_OK)
    join_lines(&output, &actual);
  else
    text_puts(&actual, verdict_name(verdict));
  bool explained = verdict == VERDICT_OK || remarks.length;
  if (!is_among(text_string(&actual), row->expected) || !explained) {
    fprintf(stderr, "snippet:  %s\nexpected: %s\ngot:      %s\n%s\n", row->snippet, row->expected,
            text_string(&actual), explained ? text_string(&remarks) : "with no remark\n");
    table->failures++;
  }
  text_clear(&remarks);
  if (agreement_on_run(table->oracle, program, "main", 0, &remarks) == DISAGREES) {
    fprintf(stderr, "snippet:  %s\nencoding: %s\n\n", row->snippet, text_string(&remarks));
    table->failures++;
  }
  text_free(&output);
  text_free(&remarks);
  text_free(&actual);
}

void snippet_check_runs(const RunRow *rows, size_t count) {
  Table table = table_open();
  for (size_t i = 0; i < count; i++)
    check_run(&table, &rows[i]);
  table_close(&table);
}

static bool is_explained(const Judgement *judgement) {
  if (judgement->verdict == VERDICT_MISCOMPILE)
    return judgement->witness.length && judgement->symptom.length;
  return judgement->verdict == VERDICT_OK ? judgement->inputs_judged : judgement->detail.length;
}

static void check_judgement(Table *table, const JudgeRow *row, const OracleOptions *options) {
  const Program *before = import(table, row->parameters, row->before);
  const Program *after = import(table, row->parameters, row->after);
  if (!before || !after)
    return;
  Judgement judgement = {0};
  oracle_judge(table->oracle, before, after, "main", options, &judgement);
  const char *actual = verdict_name(judgement.verdict);
  if (!is_among(actual, row->expected) || !is_explained(&judgement)) {
    fprintf(stderr, "before:   (%s) %s\nafter:    %s\nexpected: %s\ngot:      %s%s: %s\n%s\n",
            row->parameters, row->before, row->after, row->expected, actual,
            is_explained(&judgement) ? "" : ", unexplained", text_string(&judgement.detail),
            text_string(&judgement.witness));
    table->failures++;
  }
  if (judgement.verdict == VERDICT_MISCOMPILE &&
      agreement_on_miscompile(table->oracle, before, after, "main", options->distinct_arguments) ==
          DISAGREES) {
    fprintf(stderr, "before:   (%s) %s\nafter:    %s\nthe encoding proves it\n\n", row->parameters,
            row->before, row->after);
    table->failures++;
  }
  judgement_free(&judgement);
}

void snippet_check_judgements(const JudgeRow *rows, size_t count, OracleOptions options) {
  Table table = table_open();
  options.fuel = SNIPPET_FUEL;
  for (size_t i = 0; i < count; i++)
    check_judgement(&table, &rows[i], &options);
  table_close(&table);
}
