// What a case says about itself, under random edits: its pipeline line, RUN lines, split markers,
// reproducer resource and encoding. FUZZ_ROUNDS and FUZZ_SEED make a longer run.
#include "harness/compiler/compiler.h"
#include "harness/input/ir_file.h"
#include "harness/input/nesting.h"
#include "support/hash.h"
#include "support/ir.h"
#include "tests/unit/unit.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define BODY "func.func @f() {\n  return\n}\n"
static const char *const samples[] = {
    "// pipeline: sroa,mem2reg{region-simplify=false}\n" BODY "// -----\n// expected-error\n" BODY,
    "  // pipeline: "
    "builtin.module(func.func(cse,affine-loop-tile{tile-sizes={2,3}}),any(cse))\r\n" BODY,
    "// RUN: mlir-opt %s -split-input-file --pass-pipeline='builtin.module(func.func(mem2reg))' "
    "\\\n"
    "// RUN:   | mlir-opt -canonicalize=\"max-iterations=2 top-down\" 2>&1 | FileCheck %s\n"
    "// RUN: not env A=b fir-opt -p \"any(cse)\" %s && mlir-opt --sroa %s; true\n" BODY
    "// -----// IR Dump After CSE (cse) //----- //\n" BODY,
    "// configuration: -pass-pipeline='func.func(cse)' -verify-each\n" BODY,
    BODY "{-#\n external_resources: { mlir_reproducer: {\n"
         "  pipeline: \"builtin.module(inline{default-pipeline=\\22cse\\22},\\63se)\",\n"
         "  verify_each: true } }\n#-}\n",
};
static const char *const pieces[] = {"\\",
                                     "\"",
                                     "'",
                                     "(",
                                     ")",
                                     "{",
                                     "}",
                                     ",",
                                     "=",
                                     " ",
                                     "\n",
                                     "\r",
                                     "|",
                                     "&",
                                     ";",
                                     "-",
                                     "%s%n",
                                     "\\0",
                                     "\\00",
                                     "\\\n",
                                     "é",
                                     "\xff\xfe",
                                     "\xef\xbb\xbf",
                                     "ML\xefR",
                                     "\n// -----\n",
                                     "\n// RUN: ",
                                     "\n// pipeline:",
                                     "any(",
                                     "builtin.module(",
                                     "{-#",
                                     "[",
                                     "]",
                                     "{}",
                                     "-1",
                                     "99999999999999999999"};

static void edit(Rng *rng, Text *text) {
  size_t at = rng_below(rng, text->length + 1), rest = at;
  Text edited = {0};
  text_append(&edited, text_string(text), at);
  const char *donor = samples[rng_below(rng, COUNT_OF(samples))];
  donor += rng_below(rng, strlen(donor));
  switch (rng_below(rng, 8)) {
  case 0: rest = text->length; break;
  case 1: text_putc(&edited, (char)rng_next(rng)); break;
  case 2: text_append(&edited, donor, strnlen(donor, rng_below(rng, 60))); break;
  case 3:
  case 4: rest += 1 + rng_below(rng, 8); break;
  default: text_puts(&edited, pieces[rng_below(rng, COUNT_OF(pieces))]);
  }
  if (rest < text->length)
    text_append(&edited, text->data + rest, text->length - rest);
  text_free(text);
  *text = edited;
}

static void check_sections(const IrFile *document) {
  Text source = {0};
  size_t at = 0;
  unsigned line = 1;
  assert_true(document->sections.count > 0);
  for (size_t i = 0; i < document->sections.count; i++) {
    const Section *section = &document->sections.items[i];
    assert_true(at <= section->start && section->start <= section->end &&
                section->end <= document->text.length);
    for (; at < section->start; at++)
      line += document->text.data[at] == '\n';
    assert_int_equal(section->line, line);
    ir_file_section(document, i, &source);
    assert_int_equal(nesting_find_excess(text_string(&source)), 0);
  }
  text_free(&source);
}

// Returns whether it is a pipeline. One that is must mean the same once it is printed.
static bool check_pipeline(MlirContext context, const char *source) {
  Arena arena = {0};
  Text error = {0}, printed = {0};
  Pipeline first, second;
  bool is_valid = pipeline_parse(&linked_compiler, context, &arena, source, &first, &error);
  if (is_valid) {
    pipeline_print(&first, &printed);
    if (!pipeline_parse(&linked_compiler, context, &arena, text_string(&printed), &second,
                        &error) ||
        !pipeline_equal(&first, &second))
      fail_msg("'%s' prints as '%s'. %s", source, text_string(&printed), text_string(&error));
  } else {
    assert_true(string_starts_with(text_string(&error), "bad pipeline '"));
  }
  text_free(&error);
  text_free(&printed);
  arena_free(&arena);
  return is_valid;
}

typedef struct {
  uint64_t refused, split, pipelines, bad_pipelines;
} Counts;

static void check_text(MlirContext context, const Text *text, Counts *counts) {
  int file = memfd_create("case", 0);
  assert_int_equal(write(file, text_string(text), text->length), text->length);
  Text path = {0}, error = {0};
  text_printf(&path, "/proc/self/fd/%d", file);
  IrFile document;
  if (ir_file_read(&document, path.data, &error)) {
    check_sections(&document);
    counts->split += document.sections.count > 1;
    for (size_t i = 0; i < document.pipelines.count; i++)
      ++*(check_pipeline(context, document.pipelines.items[i]) ? &counts->pipelines
                                                               : &counts->bad_pipelines);
  } else {
    assert_non_null(strstr(text_string(&error), path.data));
    counts->refused++;
  }
  ir_file_free(&document);
  text_free(&path);
  text_free(&error);
  close(file);
}

TEST(an_edited_header_is_read_or_refused_by_name) {
  MlirContext context = ir_context_create();
  Rng rng = {unit_setting("FUZZ_SEED", 1)};
  Counts counts = {0};
  for (uint64_t left = unit_setting("FUZZ_ROUNDS", 8000); left > 0; left--) {
    Text text = {0};
    text_puts(&text, samples[rng_below(&rng, COUNT_OF(samples))]);
    for (uint64_t edits = 1 + rng_below(&rng, 5); edits > 0; edits--)
      edit(&rng, &text);
    check_text(context, &text, &counts);
    text_free(&text);
  }
  assert_true(counts.refused && counts.split && counts.pipelines && counts.bad_pipelines);
  mlirContextDestroy(context);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(an_edited_header_is_read_or_refused_by_name)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
