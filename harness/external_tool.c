#include "harness/external_tool.h"

#include "harness/watch.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *external_tool_find_or_die(const char *name) {
  static Arena names;
  const char *tool = name;
  // Made absolute, or "./mlir-opt" would be found among the linked LLVM's.
  if (strchr(name, '/') && *name != '/') {
    char *folder = realpath(".", NULL);
    if (!folder)
      die_bad_input("cannot find %s: %s", name, strerror(errno));
    tool = arena_printf(&names, "%s/%s", folder, name);
    free(folder);
  }
  StockRun run = {0};
  stock_run((const char *[]){tool, "--version", NULL}, NULL, DEFAULT_CPU_SECONDS, &run);
  stock_free(&run);
  if (run.end == STOCK_MISSING)
    die_bad_input("cannot run %s: there is no such program, or it is not executable", name);
  return tool;
}

bool external_tool_run(const char *tool, const Pipeline *pipeline, const Text *source,
                       double cpu_seconds, StockRun *run) {
  Text flag = {0};
  text_puts(&flag, "--pass-pipeline=");
  pipeline_print(pipeline, &flag);
  const char *words[] = {tool, "--allow-unregistered-dialect", text_string(&flag), NULL};
  bool done = stock_run(words, source, (unsigned)ceil(fmin(cpu_seconds, 1e6)), run);
  text_free(&flag);
  return done;
}
