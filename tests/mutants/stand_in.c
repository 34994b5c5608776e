// With SLOTSMITH_STAND_IN=mem2reg=past-call, a pipeline that names mem2reg runs past-call in its
// place, and mem2reg gets the blame, as in a compiler that has regressed. The linker's --wrap sends
// the harness's calls here.
#include "support/ir.h"

#include <mlir-c/Pass.h>
#include <stdlib.h>

typedef MlirLogicalResult AddPipeline(MlirOpPassManager manager, MlirStringRef elements,
                                      MlirStringCallback on_error, void *data);
AddPipeline __real_mlirOpPassManagerAddPipeline, __wrap_mlirOpPassManagerAddPipeline;

// Requires one pass, perhaps with options and under anchors. The fault takes no options.
static void respell(const char *element, const char *setting, Text *out) {
  const char *equals = strchr(setting, '=');
  if (!equals || equals == setting)
    die_bad_input("SLOTSMITH_STAND_IN must be PASS=FAULT, not '%s'", setting);
  size_t real_length = (size_t)(equals - setting);
  const char *pass = element;
  int depth = 0;
  for (; pass[strcspn(pass, "({")] == '('; depth++)
    pass = strchr(pass, '(') + 1;
  if (strcspn(pass, "{)") != real_length || memcmp(pass, setting, real_length) != 0) {
    text_puts(out, element);
    return;
  }
  text_printf(out, "%.*s%s", (int)(pass - element), element, equals + 1);
  while (depth--)
    text_putc(out, ')');
}

MlirLogicalResult __wrap_mlirOpPassManagerAddPipeline(MlirOpPassManager manager,
                                                      MlirStringRef elements,
                                                      MlirStringCallback on_error, void *data) {
  const char *setting = getenv("SLOTSMITH_STAND_IN");
  if (!setting || !*setting)
    return __real_mlirOpPassManagerAddPipeline(manager, elements, on_error, data);
  Text given = {0}, respelt = {0};
  ir_append_to_text(elements, &given);
  respell(text_string(&given), setting, &respelt);
  MlirLogicalResult result =
      __real_mlirOpPassManagerAddPipeline(manager, ir_ref(text_string(&respelt)), on_error, data);
  text_free(&given);
  text_free(&respelt);
  return result;
}
