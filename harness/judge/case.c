#include "harness/judge/case.h"

#include "harness/input/seeds.h"
#include "harness/judge/case_maker.h"
#include "support/ir.h"

bool case_generate(MlirContext context, const Case *input, Text *source, Text *error) {
  Arena arena = {0};
  CaseMaker maker = {.context = context};
  Generated generated = case_maker_build(&maker, input->recipe);
  MlirOperation module = mlirModuleGetOperation(generated.module);
  const char *passes = recipe_append_later(input->recipe, &arena,
                                           input->pipeline ? input->pipeline : generated.pipeline);
  text_printf(source, PIPELINE_LABEL " %s\n",
              pipeline_spell_or_die(input->options.compiler, context, &arena, passes));
  if (input->recipe->from)
    text_printf(source, "// from: %s\n", seeds_origin(input->recipe));
  IrDiagnostics diagnostics = ir_diagnostics_attach(context, error);
  bool valid = mlirOperationVerify(module);
  ir_diagnostics_detach(diagnostics);
  if (error->length)
    text_truncate(error, error->length - 1); // its last newline
  (valid ? ir_print : ir_print_generic)(module, source);
  mlirModuleDestroy(generated.module);
  case_maker_free(&maker);
  arena_free(&arena);
  return valid;
}
