#include "harness/input/run_lines.h"

#include "support/shell_words.h"

#include <ctype.h>
#include <string.h>

#define BLANKS " \t"

typedef struct {
  Arena *arena;
  RunLines result;
  bool has_tool, splits;
  Text passes; // of the line in hand
} Reader;

static bool is_opt_tool(const char *word) {
  const char *name = strrchr(word, '/'), *mark = strstr(name ? name : word, "-opt");
  return mark && *word != '-' && !isalpha((unsigned char)mark[strlen("-opt")]);
}

// Whether the flag belongs to the tool itself. Every other is taken for a pass.
static bool is_driver_flag(const char *flag) {
  static const char *const prefixes[] = {"allow-unregistered-dialect",
                                         "debug",
                                         "disable-pass-threading",
                                         "dump-pass-pipeline",
                                         "elide-resource-data",
                                         "emit-bytecode",
                                         "irdl-file",
                                         "load-",
                                         "log-",
                                         "mlir-",
                                         "no-implicit-module",
                                         "output-split-marker",
                                         "remark",
                                         "run-reproducer",
                                         "split-input-file",
                                         "verify-diagnostics",
                                         "verify-each",
                                         "verify-roundtrip"};
  for (size_t i = 0; i < COUNT_OF(prefixes); i++)
    if (string_starts_with(flag, prefixes[i]))
      return true;
  return !*flag || string_equal(flag, "o") || string_starts_with(flag, "o=");
}

static void begin_element(Text *passes) {
  text_puts(passes, passes->length ? "," : "");
}

// The root anchor comes off, so that the pipelines of a chain of tools can be joined.
static void add_pipeline(Text *passes, const char *pipeline) {
  pipeline += strspn(pipeline, BLANKS);
  const char *close = strrchr(pipeline, ')'), *end = pipeline + strlen(pipeline);
  if (close &&
      (string_starts_with(pipeline, "builtin.module(") || string_starts_with(pipeline, "any("))) {
    pipeline = strchr(pipeline, '(') + 1;
    end = close;
  }
  if (pipeline + strspn(pipeline, BLANKS) >= end)
    return;
  begin_element(passes);
  text_append(passes, pipeline, (size_t)(end - pipeline));
}

static void read_flag(Reader *reader, const char *flag, const char **at) {
  const char *equals = strchrnul(flag, '=');
  const char *name = arena_strndup(reader->arena, flag, (size_t)(equals - flag));
  reader->splits |= string_equal(name, "split-input-file");
  if (string_equal(name, "pass-pipeline") || string_equal(name, "p")) {
    const char *value = *equals ? equals + 1 : shell_next_word(reader->arena, at);
    add_pipeline(&reader->passes, value ? value : "");
  } else if (!is_driver_flag(flag)) {
    begin_element(&reader->passes);
    text_puts(&reader->passes, name);
    if (*equals && equals[1])
      text_printf(&reader->passes, equals[1] == '{' ? "%s" : "{%s}", equals + 1);
  }
}

static void end_chain(Reader *reader) {
  const char *pipeline =
      arena_printf(reader->arena, "builtin.module(%s)", text_string(&reader->passes));
  bool is_new = reader->passes.length;
  for (size_t i = 0; i < reader->result.pipelines.count; i++)
    is_new &= !string_equal(reader->result.pipelines.items[i], pipeline);
  if (is_new)
    LIST_PUSH(reader->result.pipelines, pipeline);
  text_clear(&reader->passes);
}

static void read_commands(Reader *reader, const char *at, bool in_tool) {
  for (;; in_tool = false) {
    bool may_start = true;
    for (const char *word; (word = shell_next_word(reader->arena, &at));) {
      if (in_tool && *word == '-')
        read_flag(reader, word + strspn(word, "-"), &at);
      in_tool |= may_start && is_opt_tool(word);
      may_start &= string_equal(word, "not") || string_equal(word, "env") || *word == '-' ||
                   strchr(word, '=');
    }
    reader->has_tool |= in_tool;
    size_t length = strspn(at, SHELL_OPERATORS);
    if (*at != '|' || length > 1)
      end_chain(reader);
    if (!length)
      return;
    at += length;
  }
}

// What follows the label in a comment line, or null.
static const char *after_label(const char *line, const char *label) {
  line += strspn(line, BLANKS);
  if (!string_starts_with(line, "//"))
    return NULL;
  line += strspn(line, "/" BLANKS);
  return string_starts_with(line, label) ? line + strlen(label) : NULL;
}

RunLines run_lines_read(Arena *arena, const char *source) {
  Reader reader = {.arena = arena};
  Text command = {0};
  for (const char *line = source; *line; line = strchrnul(line, '\n'), line += *line != '\0') {
    // Reproducers of older releases have the flags alone.
    const char *flags = after_label(line, "configuration: -");
    const char *start = flags ? flags - 1 : after_label(line, "RUN:");
    if (!start)
      continue;
    size_t length = strcspn(start, "\n");
    while (length && strchr(BLANKS, start[length - 1]))
      length--;
    bool continues = length && start[length - 1] == '\\';
    text_append(&command, start, length - continues);
    if (continues)
      continue;
    read_commands(&reader, text_string(&command), flags);
    text_clear(&command);
  }
  text_free(&command);
  text_free(&reader.passes);
  reader.result.runs_whole_file = reader.has_tool && !reader.splits;
  return reader.result;
}

const char *reproducer_pipeline(Arena *arena, const char *source) {
  static const char *const path[] = {"{-#", "mlir_reproducer", "pipeline", "\""};
  for (size_t i = 0; i < COUNT_OF(path); i++) {
    if (!(source = strstr(source, path[i])))
      return NULL;
    source += strlen(path[i]);
  }
  char *pipeline = arena_alloc(arena, strcspn(source, "\n") + 1), *end = pipeline;
  for (; !strchr("\"\n", *source); source++) {
    if (*source == '\\' && isxdigit((unsigned char)source[1]) &&
        isxdigit((unsigned char)source[2])) {
      *end++ = (char)strtol((char[]){source[1], source[2], '\0'}, NULL, 16);
      source += 2;
    } else {
      source += *source == '\\' && (source[1] == '\\' || source[1] == '"');
      *end++ = *source;
    }
  }
  return pipeline;
}

const char *pipeline_in_source(Arena *arena, const char *source) {
  for (const char *line = source; *line; line = strchrnul(line, '\n')) {
    line += strspn(line, " \t\r\n");
    if (!string_starts_with(line, PIPELINE_LABEL))
      continue;
    line += strlen(PIPELINE_LABEL);
    line += strspn(line, " \t");
    size_t length = strcspn(line, "\n");
    while (length && isspace((unsigned char)line[length - 1]))
      length--;
    return arena_strndup(arena, line, length);
  }
  return NULL;
}
