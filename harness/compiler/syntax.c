#include "harness/compiler/syntax.h"

#include "harness/input/run_lines.h"

#include <string.h>

static Text borrow(const char *source) {
  return (Text){.data = (char *)source, .length = strlen(source)};
}

void syntax_reprint(const Compiler *compiler, const Compiler *printer, MlirContext context,
                    const char *source, Text *out) {
  Text text = borrow(source), error = {0};
  MlirModule module = compiler_parse(compiler, context, "", &text, &error);
  text_free(&error);
  if (mlirModuleIsNull(module)) {
    text_puts(out, source);
    return;
  }
  printer->print(printer, mlirModuleGetOperation(module), out);
  mlirModuleDestroy(module);
}

void syntax_make_own(const Compiler *compiler, MlirContext context, const char *source, Text *out) {
  const char *const flags[] = {"--allow-unregistered-dialect", NULL};
  Text text = borrow(source);
  ProgramRun run = {0};
  if (!compiler->tool ||
      opt_tool_run(compiler->tool, PIPELINE_NO_PASSES, flags, &text, (Limits){0}, &run)) {
    text_puts(out, source);
  } else {
    if (string_starts_with(source, PIPELINE_LABEL))
      text_printf(out, "%.*s\n", (int)strcspn(source, "\n"), source);
    syntax_reprint(compiler, compiler, context, source, out);
  }
  program_run_free(&run);
}
