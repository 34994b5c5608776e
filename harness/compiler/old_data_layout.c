#include "harness/compiler/old_data_layout.h"

#include <string.h>

#define SPEC "#dlti.dl_spec<"

bool old_data_layout_is_needed(const ProgramRun *run) {
  const char *errors = text_string(&run->errors);
  const char *error = strstr(errors, "error: invalid kind of attribute specified\n");
  return run->end == PROGRAM_FAILED && error && strstr(error, SPEC);
}

// The first of the characters that no bracket encloses, or else the end of the line.
static const char *find_outside_brackets(const char *at, const char *characters) {
  for (int depth = 0; *at && *at != '\n' && (depth > 0 || !strchr(characters, *at)); at++)
    depth += (*at == '<') - (*at == '>');
  return at;
}

static bool came_later(const char *entry) {
  static const char *const keys[] = {"\"dlti.mangling_mode\"", "\"dlti.legal_int_widths\"",
                                     "\"dlti.function_pointer_alignment\""};
  for (size_t i = 0; i < COUNT_OF(keys); i++)
    if (string_starts_with(entry, keys[i]))
      return true;
  return false;
}

// Returns where the entries end.
static const char *put_entries(const char *at, Text *out) {
  for (const char *separator = "";;) {
    const char *equals = find_outside_brackets(at, "=,>");
    if (*equals != '=')
      return at;
    const char *end = find_outside_brackets(equals, ",>");
    if (!came_later(at)) {
      text_printf(out, "%s#dlti.dl_entry<%.*s,%.*s>", separator, (int)(equals - at), at,
                  (int)(end - equals - 1), equals + 1);
      separator = ", ";
    }
    at = end + strspn(end, ", ");
  }
}

void old_data_layout_spell(const char *source, Text *out) {
  for (const char *spec; (spec = strstr(source, SPEC));) {
    spec += strlen(SPEC);
    text_append(out, source, (size_t)(spec - source));
    source = put_entries(spec, out);
  }
  text_puts(out, source);
}
