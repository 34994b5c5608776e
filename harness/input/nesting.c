#include "harness/input/nesting.h"

#include <string.h>

// To its closing quote, or to where the line ends.
static const char *skip_string(const char *at) {
  for (at++; *at && *at != '"' && *at != '\n'; at++)
    at += *at == '\\' && at[1];
  return at;
}

static size_t line_of(const char *text, const char *place) {
  size_t line = 1;
  for (; text < place; text++)
    line += *text == '\n';
  return line;
}

// In `->`, `>=` and `<=` an angle is no bracket. So '>' closes only a '<', and any other bracket
// also closes the angles inside it.
size_t nesting_find_excess(const char *text) {
  char open[NESTING_BRACKETS];
  size_t depth = 0;
  for (const char *at = text; (at = strpbrk(at, "([{<>}])\"/")); at += *at != '\0') {
    if (*at == '"') {
      at = skip_string(at);
    } else if (*at == '/') {
      at = at[1] == '/' ? strchrnul(at, '\n') : at;
    } else if (*at == '>') {
      depth -= depth && open[depth - 1] == '<' && at[-1] != '-';
    } else if (*at == ')' || *at == ']' || *at == '}') {
      while (depth && open[depth - 1] == '<')
        depth--;
      depth -= depth > 0;
    } else if (depth == NESTING_BRACKETS) {
      return line_of(text, at);
    } else {
      open[depth++] = *at;
    }
  }
  return 0;
}
