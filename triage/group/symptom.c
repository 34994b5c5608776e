#include "triage/group/symptom.h"

#include <ctype.h>
#include <string.h>

enum { SIGNATURE_FRAMES = 2, SIGNATURE_PLACES = 3 };

static bool is_word_character(char character) {
  return isalnum((unsigned char)character) || character == '_';
}

static const char *skip_word(const char *at) {
  while (is_word_character(*at) || (*at == '.' && is_word_character(at[1])))
    at++;
  return at;
}

// Past the '>' that matches the '<' at `at`; null when the line has none.
static const char *skip_angle_brackets(const char *at) {
  for (int depth = 0; *at && *at != '\n'; at++) {
    depth += (*at == '<') - (*at == '>' && at[-1] != '-');
    if (depth == 0)
      return at + 1;
  }
  return NULL;
}

// Such as 12, 0x1f, i32 or bf16.
static void put_word(const char *word, const char *end, Text *out) {
  size_t letters = strspn(word, "ifbsu");
  bool numbered_type = letters <= 2 && word + letters + strspn(word + letters, "0123456789") == end;
  if (isdigit((unsigned char)*word))
    text_putc(out, 'N');
  else if (numbered_type && word + letters < end)
    text_putc(out, 'T');
  else
    text_append(out, word, (size_t)(end - word));
}

static const char *skip_location(const char *message) {
  const char *label = strstr(message, "error: ");
  return label && label < strchrnul(message, '\n') ? label + strlen("error: ") : message;
}

static void generalize(const char *message, bool drop_quoted, Text *out) {
  const char *at = skip_location(message), *line_end = strchrnul(at, '\n');
  for (const char *start = at; at < line_end;) {
    bool opens_quote = drop_quoted && *at == '\'' && (at == start || !is_word_character(at[-1]));
    const char *quote_end = opens_quote ? memchr(at + 1, '\'', (size_t)(line_end - at - 1)) : NULL;
    const char *after_brackets = *at == '<' ? skip_angle_brackets(at) : NULL;
    if (quote_end) {
      text_putc(out, '_');
      at = quote_end + 1;
    } else if (after_brackets) {
      at = after_brackets;
    } else if (strchr("%@^", *at) && is_word_character(at[1])) {
      text_printf(out, "%c_", *at);
      at = skip_word(at + 1);
    } else if (is_word_character(*at) || (*at == '-' && isdigit((unsigned char)at[1]))) {
      at += *at == '-';
      const char *end = skip_word(at);
      put_word(at, end, out);
      at = end;
    } else {
      text_putc(out, *at++);
    }
  }
}

void symptom_generalize(const char *message, Text *out) {
  generalize(message, false, out);
}

void symptom_of_diagnostic(const char *diagnostic, Text *out) {
  Text general = {0};
  generalize(diagnostic, true, &general);
  const char *symptom = text_string(&general);
  text_puts(out, string_starts_with(symptom, "_ op ") ? symptom + strlen("_ op ") : symptom);
  text_free(&general);
}

#define ASSERTION ": Assertion `"
#define UNREACHABLE "UNREACHABLE executed"

static const char *line_start(const char *log, const char *at) {
  while (at > log && at[-1] != '\n')
    at--;
  return at;
}

// UNREACHABLE has its message on the line before.
void symptom_fatal_lines(const char *log, Text *out) {
  static const char *const labels[] = {"LLVM ERROR: ", ASSERTION, UNREACHABLE, "std::bad_alloc"};
  const char *last = NULL;
  for (size_t i = 0; i < COUNT_OF(labels); i++)
    for (const char *at = log; (at = strstr(at, labels[i])); at++)
      last = !last || at > last ? at : last;
  if (!last)
    return;
  const char *start = string_starts_with(last, "LLVM") ? last : line_start(log, last);
  if (string_starts_with(last, UNREACHABLE) && start > log)
    start = line_start(log, start - 1);
  text_append(out, start, (size_t)(strchrnul(last, '\n') - start));
}

// Appends the file's name from "/some/folder/File.cpp:12", and returns what follows the number.
static const char *put_file(const char *place, Text *out) {
  const char *end = place;
  while (*end && !(*end == ':' && isdigit((unsigned char)end[1])))
    end++;
  const char *name = end;
  while (name > place && !strchr("/ ", name[-1]))
    name--;
  text_append(out, name, (size_t)(end - name));
  return end + strspn(end, ":0123456789 ");
}

// From "int ns::f(int) const [with T = X]", only "ns::f". Compilers spell the rest differently.
static void put_function(const char *signature, const char *end, Text *out) {
  static const char *const unnamed[] = {"(anonymous namespace)::", "{anonymous}::"};
  size_t start = out->length;
  for (const char *at = signature;
       at < end && (*at != '(' || out->length == start || string_starts_with(at, *unnamed));) {
    const char *next = *at == '<' ? skip_angle_brackets(at) : NULL;
    for (size_t i = 0; i < COUNT_OF(unnamed); i++)
      next = string_starts_with(at, unnamed[i]) ? at + strlen(unnamed[i]) : next;
    if (!next && string_starts_with(at, "decltype(auto)"))
      next = at + strlen("decltype(auto)");
    if (!next && strchr(" *&", *at))
      text_truncate(out, start);
    else if (!next)
      text_putc(out, *at);
    at = next ? next : at + 1;
  }
}

// Returns whether the error is one of a generic helper, which says little without its caller.
static bool put_fatal_error(const char *log, Text *out) {
  Text lines = {0};
  symptom_fatal_lines(log, &lines);
  const char *error = text_string(&lines), *assertion = strstr(error, ASSERTION),
             *place = strstr(error, UNREACHABLE);
  bool is_generic = false;
  if (assertion) {
    text_puts(out, "assertion in ");
    const char *function = put_file(error, out), *condition = assertion + strlen(ASSERTION),
               *end = strrchr(condition, '\'');
    is_generic = string_equal(out->data + out->length - strlen(".h"), ".h");
    text_puts(out, ", ");
    put_function(function, assertion, out);
    text_printf(out, ": %.*s", end ? (int)(end - condition) : (int)strlen(condition), condition);
  } else if (place) {
    text_puts(out, "UNREACHABLE in ");
    put_file(place, out);
    text_printf(out, ": %.*s", (int)(place > error ? place - error - 1 : 0), error);
  } else {
    text_puts(out, error);
  }
  text_free(&lines);
  return is_generic;
}

void symptom_fatal_error(const char *log, Text *out) {
  put_fatal_error(log, out);
}

bool symptom_frame_is_telling(const char *frame) {
  static const char *const plumbing[] = {
      "mlir::detail::", "mlir::Operation::", "mlir::Value::", "mlir::Block::",  "mlir::Region::",
      "mlir::Type::",   "mlir::OpOperand::", "mlir::OpState", "mlir::OpTrait::"};
  for (size_t i = 0; i < COUNT_OF(plumbing); i++)
    if (string_starts_with(frame, plumbing[i]))
      return false;
  return strstr(frame, "::") && !string_starts_with(frame, "llvm::") &&
         !string_starts_with(frame, "std::");
}

// A stripped compiler's frames are a file and an offset, and the first of them may be plumbing too.
static void put_places(const char *const *frames, size_t frame_count, Text *out) {
  for (size_t i = 0, taken = 0; i < frame_count && taken < SIGNATURE_PLACES; i++)
    if (frames[i] && strstr(frames[i], "+0x"))
      text_printf(out, "%s%s", taken++ ? " from " : "at ", frames[i]);
}

static void put_frames(const char *const *frames, size_t frame_count, size_t most, Text *out) {
  const char *previous = "";
  for (size_t i = 0, taken = 0; i < frame_count && taken < most; i++) {
    if (frames[i] && strstr(frames[i], "OpToOpPassAdaptor")) // the pass manager: the same for all
      return;
    if (!frames[i] || !symptom_frame_is_telling(frames[i]) || string_equal(frames[i], previous))
      continue;
    text_puts(out, taken++ ? " from " : "in ");
    symptom_generalize(frames[i], out);
    previous = frames[i];
  }
}

void symptom_of_crash(const char *log, const char *const *frames, size_t frame_count, Text *out) {
  Text error = {0}, caller = {0};
  bool is_generic = put_fatal_error(log, &error);
  const char *words = text_string(&error);
  // A garbage size may end in a failed allocation or in a fault, but at the same place.
  if (strstr(words, "out of memory") || strstr(words, "bad_alloc"))
    words = "";
  if (string_starts_with(words, "LLVM ERROR"))
    symptom_of_diagnostic(words, out);
  else
    text_puts(out, words);
  if (is_generic || !*words) {
    put_frames(frames, frame_count, is_generic ? 1 : SIGNATURE_FRAMES, &caller);
    put_places(frames, frame_count, &caller);
    text_printf(out, "%s%s", is_generic && caller.length ? ", called " : "", text_string(&caller));
  }
  text_free(&error);
  text_free(&caller);
}

void symptom_signature(Verdict verdict, const char *pass, const char *symptom, Text *out) {
  Verdict class = verdict_same_class(verdict, VERDICT_CRASH) ? VERDICT_CRASH : verdict;
  text_printf(out, "%s|%s|%s", pass, verdict_name(class), symptom);
}

bool symptom_is_of_one_build(const char *signature) {
  return strstr(signature, "|crash|assertion in ") || strstr(signature, "|crash|UNREACHABLE in ") ||
         strstr(signature, "|crash|at ") || strstr(signature, "|crash|LLVM ERROR: ");
}
