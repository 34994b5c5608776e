// A user's comments may be lit directives, or about other things, so an export carries none.
#include "harness/compiler/syntax.h"
#include "harness/export/export.h"
#include "harness/input/run_lines.h"

#include <string.h>

// The length of the line without its comment and trailing blanks. No string spans lines.
static size_t code_length(const char *line) {
  size_t length = 0;
  bool in_string = false;
  for (size_t at = 0; line[at] && line[at] != '\n'; at++) {
    if (!in_string && string_starts_with(line + at, "//"))
      break;
    if (in_string && line[at] == '\\' && line[at + 1] && line[at + 1] != '\n')
      at++;
    else if (line[at] == '"')
      in_string = !in_string;
    if (!strchr(" \t", line[at]))
      length = at + 1;
  }
  return length;
}

void export_set_input(Export *export, const char *source) {
  text_clear(&export->input);
  text_printf(&export->input, PIPELINE_LABEL " %s\n", export->pipeline);
  while (*source) {
    size_t length = code_length(source);
    if (length) {
      text_append(&export->input, source, length);
      text_putc(&export->input, '\n');
    }
    source += strcspn(source, "\n");
    source += *source == '\n';
  }
}

const char *export_reprint(Export *export, const char *module) {
  Text own = {0};
  if (export->compiler->tool)
    syntax_reprint(export->compiler, export->compiler, export->context, module, &own);
  const char *kept = arena_strdup(&export->arena, own.length ? own.data : module);
  text_free(&own);
  return kept;
}
