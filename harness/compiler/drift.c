#include "harness/compiler/drift.h"

#include <string.h>

// Past a string, or else past one character.
static const char *step(const char *at) {
  if (*at != '"')
    return at + 1;
  for (at++; *at && *at != '"'; at++)
    at += *at == '\\' && at[1];
  return at + (*at != '\0');
}

// An op is `%results = "name"(operands)[successors] <{properties}>`, and starts a line.
bool drift_next_op(const char **unread, OpLine *op) {
  for (const char *line = *unread; *line; line = *unread) {
    const char *end = strchrnul(line, '\n');
    *unread = end + (*end != '\0');
    line += strspn(line, " ");
    const char *name =
        *line == '%' || *line == '"' ? memchr(line, '"', (size_t)(end - line)) : NULL;
    const char *rest = name ? strchr(step(name), ')') : NULL;
    if (!rest)
      continue;
    rest = rest[1] == '[' ? strchrnul(rest, ']') : rest;
    *op = (OpLine){{name + 1, (size_t)(step(name) - name - 2)},
                   *rest && string_starts_with(rest + 1, " <{") ? rest + 1 + strlen(" <{") : NULL};
    return true;
  }
  return false;
}

// Only an affine set has an angle that is no bracket, and that is inside parentheses.
bool drift_next_property(const char **unread, Property *property) {
  const char *at = *unread;
  if (!at || strchr("}\n", *at))
    return false;
  property->name = (MlirStringRef){at, strcspn(at, " ,}\n")};
  at += property->name.length;
  const char *value = at += strspn(at, " =");
  for (int depth = 0, angles = 0; *at && *at != '\n' && (depth || angles || !strchr(",}", *at));
       at = step(at)) {
    depth += (*at == '(' || *at == '[' || *at == '{') - (*at == ')' || *at == ']' || *at == '}');
    angles += depth ? 0 : (*at == '<') - (*at == '>' && at[-1] != '-');
  }
  property->value = (MlirStringRef){value, (size_t)(at - value)};
  *unread = at + strspn(at, ", ");
  return true;
}

const Text *drift_to_linked(const Text *source, Text *scratch) {
  (void)scratch;
  return source;
}

bool drift_excuses(const char *error) {
  (void)error;
  return false;
}
