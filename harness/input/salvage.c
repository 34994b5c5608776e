#include "harness/input/salvage.h"

#include <string.h>

#define SPACES " \t\n"
enum { KEYWORD_LENGTH = sizeof "func.func" - 1 };

typedef struct {
  char *start, *end;
  char *body; // its brace; null for a declaration, and in the generic form
} FunctionText;

// Null unless the line starts a function.
static char *function_start(char *line) {
  char *start = line + strspn(line, " \t"), *word = start + (*start == '"');
  bool is_function = string_starts_with(word, "func.func") || string_starts_with(word, "llvm.func");
  return is_function && strchr(" \t\"", word[KEYWORD_LENGTH]) ? start : NULL;
}

// The closing quote, or the last character of the line.
static char *string_end(char *quote) {
  char *at = quote;
  while (at[1] && at[1] != '\n') {
    if (*++at == '"')
      break;
    at += *at == '\\' && at[1] && at[1] != '\n';
  }
  return at;
}

static bool signature_goes_on(const char *newline, const char *last) {
  const char *next = newline + strspn(newline, SPACES);
  return strchr("-{(", *next) || string_starts_with(next, "attributes") ||
         string_starts_with(last - 1, "->");
}

// With unbalanced brackets, it ends where the next function starts.
static FunctionText measure(char *start) {
  FunctionText function = {.start = start};
  int depth = 0;
  char *at = start, *last = start + 1; // the last that is neither space nor comment
  for (; *at; at++) {
    if (string_starts_with(at, "//"))
      at = strchrnul(at, '\n');
    if (!*at || (*at == '\n' && (function_start(at + 1) ||
                                 (depth <= 0 && (function.body || !signature_goes_on(at, last))))))
      break;
    if (*at == '"')
      at = string_end(at);
    else if (*at == '{' && !depth && !function.body && *start != '"' &&
             !(last - start > 9 && string_starts_with(last - 9, "attributes")))
      function.body = at;
    depth += (*at == '{') - (*at == '}') + (function.body ? 0 : (*at == '(') - (*at == ')'));
    last = strchr(SPACES, *at) ? last : at;
  }
  function.end = at;
  return function;
}

static void put_name(const FunctionText *function, Text *out) {
  const char *mark = *function->start == '"' ? "sym_name = " : "@";
  char *name =
      memmem(function->start, (size_t)(function->end - function->start), mark, strlen(mark));
  if (!name)
    return;
  name += strlen(mark);
  if (*name == '"' && string_end(name) > name)
    text_append(out, name + 1, (size_t)(string_end(name) - name - 1));
  else
    text_append(out, name, strcspn(name, "(" SPACES));
}

static void blank(char *from, const char *to) {
  for (; from < to; from++)
    *from = *from == '\n' ? '\n' : ' ';
}

static void make_declaration(Text *source, const FunctionText *function) {
  char *words = function->start + KEYWORD_LENGTH; // a visibility, or a linkage that needs a body
  blank(words, words + strcspn(words, "@{"));
  blank(function->body, function->end);
  if (*function->start != 'f')
    return;
  Text edited = {0};
  text_append(&edited, source->data, (size_t)(words - source->data));
  text_printf(&edited, " private%s", words);
  text_set(source, &edited);
  text_free(&edited);
}

bool salvage_without_function(Text *source, unsigned line, Text *name) {
  char *at = source->data, *start = NULL;
  for (unsigned number = 1; at && number <= line; number++) {
    start = function_start(at) ? function_start(at) : start;
    if (number < line && (at = strchr(at, '\n')))
      at++;
  }
  if (!start || !at)
    return false;
  FunctionText function = measure(start);
  if (function.end < at)
    return false;
  put_name(&function, name);
  if (function.body)
    make_declaration(source, &function);
  else
    blank(function.start, function.end);
  return true;
}
