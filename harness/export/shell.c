#include "harness/export/shell.h"

#include "support/files.h"

#include <string.h>

enum { TOOL_SECONDS = 180 }; // enough for valgrind

void shell_put_path(Text *out) {
  text_puts(out, "PATH=${LLVM_BIN:-");
  shell_quote(out, LLVM_BINDIR);
  text_puts(out, "}:$PATH\n");
}

bool shell_run(const char *folder, const char *command, const char *file, const char *contents,
               ProgramRun *run) {
  Text script = {0};
  text_puts(&script, "unset LLVM_BIN\n");
  shell_put_path(&script);
  text_puts(&script, "cd -- ");
  shell_quote(&script, folder);
  text_printf(&script, "\ncat > %s\n%s\n", file, command);
  const char *words[] = {"bash", "-e", "-o", "pipefail", "-c", text_string(&script), NULL};
  Text input = {.data = (char *)contents, .length = strlen(contents)};
  bool succeeded = program_run(words, &input, TOOL_SECONDS, run);
  text_free(&script);
  return succeeded;
}

bool shell_run_test(const char *folder, const char *test) {
  static const char label[] = "// RUN: ";
  Text command = {0};
  for (const char *at = test; string_starts_with(at, label); at++) {
    for (at += strlen(label); *at != '\n'; at++) {
      if (*at != '%')
        text_putc(&command, *at);
      else if (*++at == '%')
        text_putc(&command, '%');
      else
        text_puts(&command, *at == 's' ? "test.mlir" : "temporary");
    }
    text_putc(&command, '\n');
  }
  ProgramRun run = {0};
  bool passes = shell_run(folder, text_string(&command), "test.mlir", test, &run);
  program_run_free(&run);
  text_free(&command);
  return passes;
}
