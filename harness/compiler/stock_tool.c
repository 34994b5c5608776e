#include "harness/compiler/stock_tool.h"

#include "harness/input/parse.h"
#include "passes/registry.h"
#include "support/ir.h"

// The parser loads a dialect when it meets one of its ops, types or attributes.
static bool has_fir(const Text *source) {
  MlirContext context = ir_context_create();
  Text error = {0};
  MlirModule module = parse_module(context, "", source, &error);
  intptr_t loaded = mlirContextGetNumLoadedDialects(context);
  bool found = ir_missing_dialect_hint(text_string(&error)) ||
               (!mlirDialectIsNull(mlirContextGetOrLoadDialect(context, ir_ref("fir"))) &&
                mlirContextGetNumLoadedDialects(context) == loaded);
  if (!mlirModuleIsNull(module))
    mlirModuleDestroy(module);
  text_free(&error);
  mlirContextDestroy(context);
  return found;
}

const OptTool *stock_tool_for(const Compiler *compiler, const Text *source, const char *pipeline,
                              Text *why_not) {
  static const OptTool mlir_opt = {.path = "mlir-opt"}, fir_opt = {.path = "fir-opt"};
  if (compiler->tool)
    return compiler->tool;
  char *words = xstrdup(pipeline), *rest = words;
  const char *word;
  bool needs_flang = false;
  while ((word = strsep(&rest, " \t\r\n,(){}")) && !passes_is_own(word))
    needs_flang |= string_starts_with(word, "fir-");
  bool is_own = word != NULL;
  if (is_own)
    text_printf(why_not, "%s is slotsmith's own pass, which no stock tool has", word);
  free(words);
  return is_own ? NULL : needs_flang || has_fir(source) ? &fir_opt : &mlir_opt;
}
