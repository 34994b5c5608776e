#include "harness/external_tool.h"

#include "harness/watch.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Absolute, or "./mlir-opt" would be found among the linked LLVM's. A link keeps its own name.
static const char *find_by_path(const char *path) {
  static Arena names;
  char *folder = access(path, X_OK) == 0 ? realpath(*path == '/' ? "/" : ".", NULL) : NULL;
  if (!folder)
    die_bad_input("cannot run %s: %s", path, strerror(errno));
  const char *tool = *path == '/' ? path : arena_printf(&names, "%s/%s", folder, path);
  free(folder);
  return tool;
}

const char *external_tool_find_or_die(const char *name) {
  if (strchr(name, '/'))
    return find_by_path(name);
  StockRun run = {0};
  stock_run((const char *[]){name, "--version", NULL}, NULL, DEFAULT_CPU_SECONDS, &run);
  stock_free(&run);
  if (run.end == STOCK_MISSING)
    die_bad_input("cannot run %s: it is neither in " LLVM_BINDIR " nor on PATH", name);
  return name;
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
