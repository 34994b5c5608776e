// Compiler Explorer takes a whole session in its address, so making the link sends nothing
// anywhere.
#include "harness/compiler/stock_tool.h"
#include "harness/export/export.h"
#include "support/files.h"
#include "support/json.h"

#include <string.h>

enum { LONGEST_LINK = 8000 }; // what web servers commonly take

static void put_session(const Export *export, const char *options, Text *out) {
  json_open(out, NULL, '{');
  json_open(out, "sessions", '[');
  json_open(out, NULL, '{');
  json_number(out, "id", 1);
  json_string(out, "language", "mlir");
  json_string(out, "source", text_string(&export->input));
  json_open(out, "compilers", '[');
  json_open(out, NULL, '{');
  json_string(out, "id", "mliropttrunk");
  json_string(out, "options", options);
  for (const char *bracket = "}]}]}"; *bracket; bracket++)
    json_close(out, *bracket);
}

bool export_put_explorer_link(const Export *export, Text *out) {
  Text options = {0}, session = {0}, encoded = {0}, why_not = {0};
  const OptTool *stock =
      stock_tool_for(&linked_compiler, &export->input, export->pipeline, &why_not);
  text_printf(&options,
              "%s--pass-pipeline=", strstr(export->tool, LENIENT_FLAG) ? LENIENT_FLAG " " : "");
  shell_quote(&options, export->pipeline);
  put_session(export, text_string(&options), &session);
  base64_encode(&encoded, session.data, session.length);
  bool fits = export->is_upstream && stock && string_equal(stock->path, "mlir-opt") &&
              encoded.length < LONGEST_LINK;
  text_puts(out, fits ? "https://godbolt.org/clientstate/" : "");
  for (const char *at = text_string(&encoded); fits && *at; at++)
    text_printf(out, strchr("+/=", *at) ? "%%%02X" : "%c", *at);
  Text *texts[] = {&options, &session, &encoded, &why_not};
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    text_free(texts[i]);
  return fits;
}
