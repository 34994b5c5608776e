#include "harness/input/parse.h"

#include "harness/input/nesting.h"
#include "harness/input/pasted.h"
#include "harness/process/watchdog.h"
#include "support/ir.h"
#include "support/shim.h"
#include "support/shim_debug.h"

#include <string.h>

enum { LISTED_FUNCTIONS = 12, BYTECODE_ALIGN = 4096 };

static void drop_last_newline(Text *text) {
  if (text->length && text->data[text->length - 1] == '\n')
    text_truncate(text, text->length - 1);
}

bool parse_is_bytecode(const Text *source) {
  return string_starts_with(text_string(source), "ML\xefR");
}

// Bytecode may ask for its sections to be aligned in memory.
static MlirModule parse_aligned(MlirContext context, const char *name, const Text *source) {
  char *block = xmalloc(source->length + BYTECODE_ALIGN + 1);
  char *start = block + -(uintptr_t)block % BYTECODE_ALIGN;
  memcpy(start, text_string(source), source->length + 1);
  MlirModule module =
      shim_parse_module(context, (MlirStringRef){start, source->length}, ir_ref(name));
  free(block);
  return module;
}

MlirModule parse_module(MlirContext context, const char *name, const Text *source, Text *error) {
  size_t line = parse_is_bytecode(source) ? 0 : nesting_find_excess(text_string(source));
  if (line) {
    text_printf(error, "%s:%zu: brackets nest deeper than the limit of %d", name, line,
                NESTING_BRACKETS);
    return (MlirModule){0};
  }
  Text errors = {0};
  IrDiagnostics diagnostics = ir_diagnostics_attach(context, &errors);
  mlirContextSetAllowUnregisteredDialects(context, true);
  watchdog_parser(name);
  bool has_locations = !parse_is_bytecode(source) && !string_equal(name, PARSE_OUTPUT) &&
                       strstr(text_string(source), "loc(");
  MlirModule module =
      has_locations ? shim_parse_with_places(context, (MlirStringRef){source->data, source->length},
                                             ir_ref(name), ir_relocate)
                    : parse_aligned(context, name, source);
  watchdog_parser(NULL);
  ir_diagnostics_detach(diagnostics);
  drop_last_newline(&errors);
  if (mlirModuleIsNull(module) && !string_starts_with(text_string(&errors), name))
    text_printf(error, "%s: ", name);
  if (mlirModuleIsNull(module))
    text_puts(error, text_string(&errors));
  if (mlirModuleIsNull(module) && !parse_is_bytecode(source))
    pasted_put_cause(name, text_string(source), text_string(&errors), error);
  const char *hint = ir_missing_dialect_hint(text_string(&errors));
  if (hint)
    text_printf(error, "\n%s", hint);
  text_free(&errors);
  return module;
}

bool source_has_function(const Program *program, const char *name, const char *function,
                         Text *error) {
  if (program_function_index(program, function) >= 0)
    return true;
  size_t count = program_function_count(program);
  text_printf(error, "%s has no function @%s with a body", name, function);
  for (size_t i = 0; i < count && i < LISTED_FUNCTIONS; i++)
    text_printf(error, "%s@%s", i ? ", " : "; it has ", program_function_name(program, i));
  if (count > LISTED_FUNCTIONS)
    text_printf(error, " and %zu more", count - LISTED_FUNCTIONS);
  return false;
}

bool source_is_defined_function(MlirOperation op) {
  return (ir_op_is(op, "func.func") || ir_op_is(op, "llvm.func")) &&
         !mlirBlockIsNull(mlirRegionGetFirstBlock(mlirOperationGetRegion(op, 0)));
}
