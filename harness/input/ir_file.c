#include "harness/input/ir_file.h"

#include "harness/input/parse.h"
#include "harness/input/pasted.h"
#include "support/files.h"
#include "support/ir.h"

#define SEPARATOR "// -----"

static bool is_separator(const char *line) {
  line += strspn(line, " \t");
  if (!string_starts_with(line, SEPARATOR))
    return false;
  line += strlen(SEPARATOR);
  // What --mlir-print-ir-after-all prints is split as well.
  return strchr("\n \t", *line) || string_starts_with(line, "// IR Dump");
}

static bool is_code(const char *line) {
  line += strspn(line, " \t");
  return *line && *line != '\n' && !string_starts_with(line, "//");
}

static void add_section(IrFile *document, Section section) {
  static const char mark[] = "expected-error";
  section.expects_error = memmem(text_string(&document->text) + section.start,
                                 section.end - section.start, mark, strlen(mark));
  LIST_PUSH(document->sections, section);
}

// Sections of nothing but comments are left out.
static void split(IrFile *document) {
  const char *text = text_string(&document->text);
  Section section = {.line = 1};
  bool has_code = false;
  unsigned number = 1;
  for (const char *line = text; *line; number++) {
    const char *next = strchrnul(line, '\n');
    next += *next != '\0';
    has_code |= is_code(line);
    section.end = (size_t)(next - text);
    if (has_code && (is_separator(line) || !*next))
      add_section(document, section);
    if (is_separator(line)) {
      section = (Section){.start = section.end, .line = number + 1};
      has_code = false;
    }
    line = next;
  }
}

static void read_text(IrFile *document) {
  const char *text = text_string(&document->text);
  RunLines run_lines = run_lines_read(&document->arena, text);
  const char *own = pipeline_in_source(&document->arena, text);
  own = own ? own : reproducer_pipeline(&document->arena, text);
  document->pipelines = run_lines.pipelines;
  if (own) {
    document->pipelines.count = 0;
    LIST_PUSH(document->pipelines, own);
  }
  if (!run_lines.runs_whole_file)
    split(document);
}

bool ir_file_read(IrFile *document, const char *path, Text *error) {
  *document = (IrFile){.path = path};
  if (!file_read(path, &document->text, error))
    return false;
  if (!parse_is_bytecode(&document->text)) {
    if (!file_decode_text(path, &document->text, error))
      return false;
    pasted_clean(&document->text);
    read_text(document);
  }
  if (!document->sections.count)
    add_section(document, (Section){.end = document->text.length, .line = 1});
  return true;
}

IrFile ir_file_read_or_die(const char *path) {
  IrFile document;
  Text error = {0};
  if (!ir_file_read(&document, path, &error))
    die_bad_input("%s", text_string(&error));
  return document;
}

void ir_file_free(IrFile *document) {
  text_free(&document->text);
  arena_free(&document->arena);
  LIST_FREE(document->sections);
  LIST_FREE(document->pipelines);
}

bool ir_file_require_pipeline(const IrFile *document, Text *error) {
  if (!document->pipelines.count)
    text_printf(error,
                "%s has no '" PIPELINE_LABEL "' line, and no RUN line or reproducer with passes; "
                "name the passes with --pipeline",
                document->path);
  return document->pipelines.count;
}

void ir_file_section(const IrFile *document, size_t index, Text *source) {
  const Section *section = &document->sections.items[index];
  text_clear(source);
  for (unsigned line = 1; line < section->line; line++)
    text_putc(source, '\n');
  text_append(source, text_string(&document->text) + section->start, section->end - section->start);
}

unsigned ir_file_section_line(const IrFile *document, size_t index) {
  return document->sections.count > 1 ? document->sections.items[index].line : 0;
}

static bool has_symbol(MlirModule module, const char *name) {
  FOR_EACH_OP (op, mlirModuleGetBody(module))
    if (ir_symbol_name(op) && string_equal(ir_symbol_name(op), name))
      return true;
  return false;
}

static bool may_define(const Text *source, const char *function) {
  return function && strstr(text_string(source), function);
}

MlirModule ir_file_pick_or_die(const IrFile *document, MlirContext context, const char *function,
                               Text *source) {
  Text error = {0};
  size_t count = document->sections.count;
  // The first round looks for the function, and the second takes any section.
  for (size_t i = function && count > 1 ? 0 : count; i < 2 * count; i++) {
    ir_file_section(document, i % count, source);
    if (i < count && !may_define(source, function))
      continue;
    text_clear(&error);
    MlirModule module = parse_module(context, document->path, source, &error);
    if (mlirModuleIsNull(module) && i < count)
      notice("%s", text_string(&error));
    if (mlirModuleIsNull(module))
      continue;
    if (i >= count && count > 1)
      notice("%s: taking the section at line %u, of %zu; --entry picks another", document->path,
             document->sections.items[i % count].line, count);
    if (i >= count || has_symbol(module, function)) {
      text_free(&error);
      return module;
    }
    mlirModuleDestroy(module);
  }
  die_bad_input("%s", text_string(&error));
}
