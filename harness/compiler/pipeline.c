#include "harness/compiler/pipeline.h"

#include "harness/compiler/compiler.h"
#include "passes/liberties.h"
#include "passes/registry.h"
#include "passes/table.h"
#include "support/hash.h"
#include "support/ir.h"
#include "support/list.h"
#include "support/shim.h"

#define SPACES " \t\r\n"
enum { NESTING_LIMIT = 32 };

typedef struct {
  const Compiler *compiler;
  MlirContext context;
  Arena *arena;
  const char *source, *at;
  LIST(PipelineStep) steps;
  Text *error;
} Parser;

PRINTF_LIKE(2, 3) static bool fail(Parser *parser, const char *format, ...) {
  text_printf(parser->error, "bad pipeline '%s': ", parser->source);
  va_list args;
  va_start(args, format);
  text_vprintf(parser->error, format, args);
  va_end(args);
  return false;
}

static bool fail_expecting(Parser *parser, const char *expected) {
  return fail(parser, "expected %s at column %td", expected, parser->at - parser->source + 1);
}

static char peek(Parser *parser) {
  parser->at += strspn(parser->at, SPACES);
  return *parser->at;
}

static bool accept(Parser *parser, char character) {
  bool found = peek(parser) == character;
  parser->at += found;
  return found;
}

static size_t nest_depth(const char *nest) {
  size_t depth = 0;
  for (; *nest; nest++)
    depth += *nest == '(';
  return depth;
}

static void close_nest(const char *nest, Text *out) {
  for (size_t i = nest_depth(nest); i > 0; i--)
    text_putc(out, ')');
}

// MLIR's message is a located, multi-line diagnostic about text that the user did not write.
static bool fail_in_mlir(Parser *parser, const PipelineStep *step, const char *message) {
  if (strstr(message, "does not refer to a registered pass"))
    return fail(parser, "unknown pass '%s'", step->pass);
  if (*step->options && !strstr(message, "restricted to"))
    return fail(parser, "pass '%s' does not take the options %s", step->pass, step->options);
  return fail(parser, "%.*s", (int)strcspn(message, "\n"), message);
}

static const char *needed_nest(Parser *parser, MlirOpPassManager passes) {
  if (shim_pass_count(passes) != 1 || shim_first_pass_runs_on_module(passes, parser->context))
    return "";
  MlirStringRef anchor = shim_first_pass_anchor(passes);
  if (!anchor.length)
    return "any(";
  return arena_printf(parser->arena, "%.*s(", (int)anchor.length, anchor.data);
}

static void spell_element(Parser *parser, PipelineStep *step) {
  Text element = {0};
  text_printf(&element, "%s%s%s", step->nest, step->pass, step->options);
  close_nest(step->nest, &element);
  step->element = arena_strdup(parser->arena, text_string(&element));
  step->key = hash_bytes(step->element, element.length);
  text_free(&element);
}

// For a pass or an option that the linked MLIR lacks. The refusal names the anchor.
static bool ask_compiler(Parser *parser, PipelineStep *step) {
  static const char label[] = "restricted to '";
  const char *refusal = parser->compiler->refusal(
      parser->compiler, arena_printf(parser->arena, "builtin.module(%s)", step->element));
  const char *anchor = refusal && !*step->nest ? strstr(refusal, label) : NULL;
  if (!anchor)
    return !refusal || fail(parser, "%s", refusal);
  anchor += strlen(label);
  step->nest = arena_printf(parser->arena, "%.*s(", (int)strcspn(anchor, "'"), anchor);
  spell_element(parser, step);
  return true;
}

// Has MLIR build the step, on a manager that takes any pass, to check it and to learn its anchor.
static bool add_step(Parser *parser, PipelineStep step) {
  spell_element(parser, &step);
  MlirPassManager manager = mlirPassManagerCreate(parser->context);
  MlirOpPassManager passes = mlirPassManagerGetAsOpPassManager(manager);
  Text message = {0};
  bool known = mlirLogicalResultIsSuccess(
      mlirOpPassManagerAddPipeline(passes, ir_ref(step.element), ir_append_to_text, &message));
  if (!known && parser->compiler->refusal) {
    known = ask_compiler(parser, &step);
  } else if (!known) {
    fail_in_mlir(parser, &step, text_string(&message));
  } else if (!*step.nest) {
    step.nest = needed_nest(parser, passes);
    spell_element(parser, &step);
  }
  LIST_PUSH(parser->steps, step);
  text_free(&message);
  mlirPassManagerDestroy(manager);
  return known;
}

// Options may hold nested braces and quoted strings. Null when they do not end.
static const char *parse_options(Parser *parser) {
  if (peek(parser) != '{')
    return "";
  const char *start = parser->at;
  for (int depth = 0; *parser->at; parser->at++) {
    const char *quote_end = strchr("\"'", *parser->at) ? strchr(parser->at + 1, *parser->at) : NULL;
    if (quote_end)
      parser->at = quote_end;
    depth += (*parser->at == '{') - (*parser->at == '}');
    if (depth == 0)
      return arena_strndup(parser->arena, start, (size_t)(++parser->at - start));
  }
  return NULL;
}

// MLIR accepts a misspelt anchor and then runs nothing, which would look like a clean result.
static bool anchor_exists(MlirContext context, const char *anchor) {
  if (string_equal(anchor, "any"))
    return true;
  mlirContextGetOrLoadDialect(context, (MlirStringRef){anchor, strcspn(anchor, ".")});
  return mlirContextIsRegisteredOperation(context, ir_ref(anchor));
}

static bool parse_list(Parser *parser, const char *nest);

static bool parse_nested(Parser *parser, const char *nest, const char *anchor, bool first) {
  if (!anchor_exists(parser->context, anchor))
    return fail(parser, "unknown op '%s' as an anchor", anchor);
  if (nest_depth(nest) >= NESTING_LIMIT)
    return fail(parser, "it nests deeper than %d anchors", NESTING_LIMIT);
  bool is_root = first && (string_equal(anchor, "builtin.module") || string_equal(anchor, "any"));
  if (accept(parser, ')'))
    return true;
  if (!parse_list(parser, is_root ? "" : arena_printf(parser->arena, "%s%s(", nest, anchor)))
    return false;
  return accept(parser, ')') || fail_expecting(parser, "',' or ')'");
}

static bool parse_element(Parser *parser, const char *nest) {
  peek(parser);
  bool first = parser->at == parser->source + strspn(parser->source, SPACES);
  size_t length = strcspn(parser->at, SPACES ",(){}");
  if (!length)
    return fail_expecting(parser, "a pass");
  const char *name = arena_strndup(parser->arena, parser->at, length);
  parser->at += length;
  if (accept(parser, '('))
    return parse_nested(parser, nest, name, first);
  const char *options = parse_options(parser);
  if (!options)
    return fail_expecting(parser, "'}'");
  return add_step(parser, (PipelineStep){.nest = nest, .pass = name, .options = options});
}

static bool parse_list(Parser *parser, const char *nest) {
  do {
    if (!parse_element(parser, nest))
      return false;
  } while (accept(parser, ','));
  return true;
}

static Pipeline pipeline_of(const PipelineStep *steps, size_t count) {
  Pipeline pipeline = {.steps = steps, .count = count};
  for (size_t i = 0; i < count; i++) {
    unsigned traits = pass_row(steps[i].pass)->traits;
    pipeline.distinct_arguments |= (traits & PASS_ASSUMES_DISTINCT) != 0;
    pipeline.liberties |= pass_liberties(steps[i].pass, steps[i].options);
    pipeline.interprocedural |= !*steps[i].nest && traits & PASS_CROSSES_CALLS;
  }
  return pipeline;
}

bool pipeline_parse(const Compiler *compiler, MlirContext context, Arena *arena, const char *source,
                    Pipeline *pipeline, Text *error) {
  Parser parser = {.compiler = compiler,
                   .context = context,
                   .arena = arena,
                   .source = source,
                   .at = source,
                   .error = error};
  passes_install();
  bool parsed = parse_list(&parser, "") && (!peek(&parser) || fail_expecting(&parser, "','"));
  size_t count = parsed ? parser.steps.count : 0;
  *pipeline = pipeline_of(
      count ? arena_copy(arena, parser.steps.items, count * sizeof(PipelineStep)) : NULL, count);
  LIST_FREE(parser.steps);
  return parsed;
}

Pipeline pipeline_parse_or_die(const Compiler *compiler, MlirContext context, Arena *arena,
                               const char *source) {
  Pipeline pipeline;
  Text error = {0};
  if (!pipeline_parse(compiler, context, arena, source, &pipeline, &error))
    die_bad_input("%s", text_string(&error));
  return pipeline;
}

const char *pipeline_spell_or_die(const Compiler *compiler, MlirContext context, Arena *arena,
                                  const char *source) {
  Pipeline pipeline = pipeline_parse_or_die(compiler, context, arena, source);
  return pipeline_spell(&pipeline, arena);
}

bool pipeline_equal(const Pipeline *first, const Pipeline *second) {
  for (size_t i = 0; i < first->count && i < second->count; i++)
    if (first->steps[i].key != second->steps[i].key)
      return false;
  return first->count == second->count;
}

Pipeline pipeline_slice(const Pipeline *pipeline, size_t first, size_t count) {
  return pipeline_of(count ? pipeline->steps + first : NULL, count);
}

void pipeline_print(const Pipeline *pipeline, Text *out) {
  text_puts(out, "builtin.module(");
  const char *open = "";
  for (size_t i = 0; i < pipeline->count; i++) {
    const PipelineStep *step = &pipeline->steps[i];
    // Under `any`, passes run only on the ops that suit them all, so those are never joined.
    bool joined = string_equal(step->nest, open) && !strstr(open, "any(");
    close_nest(joined ? "" : open, out);
    text_printf(out, "%s%s%s%s", i ? "," : "", joined ? "" : step->nest, step->pass, step->options);
    open = step->nest;
  }
  close_nest(open, out);
  text_putc(out, ')');
}

const char *pipeline_spell(const Pipeline *pipeline, Arena *arena) {
  Text text = {0};
  pipeline_print(pipeline, &text);
  const char *spelt = arena_strdup(arena, text_string(&text));
  text_free(&text);
  return spelt;
}
