#include "oracle/interp/user_arguments.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define PUNCTUATION "[]{}, \t"
enum { QUOTED_LENGTH = 40, MAX_LIST_DEPTH = 32 };

void user_argument_reject(Machine *machine, const UserArgument *given, const char *format, ...) {
  char cause[200];
  va_list args;
  va_start(args, format);
  vsnprintf(cause, sizeof cause, format, args);
  va_end(args);
  bool is_long = given->end - given->start > QUOTED_LENGTH;
  machine_stop(machine, STOP_UNSUPPORTED, "bad --arg '%.*s%s' for %%arg%u: %s",
               is_long ? QUOTED_LENGTH : (int)(given->end - given->start), given->start,
               is_long ? "..." : "", given->argument, cause);
}

// Takes one line. Without `N=`, it is for the argument after that of the line before.
static bool next_line(const char **text, UserArgument *line) {
  if (!*text || !**text)
    return false;
  const char *start = *text + strspn(*text, " \t"), *end = strchrnul(start, '\n');
  *text = end + (*end != '\0');
  uint32_t argument = line->start ? line->argument + 1 : 0;
  const char *name = start + (*start == '%');
  name += string_starts_with(name, "arg") ? 3 : 0;
  size_t digits = strspn(name, "0123456789");
  const char *after = name + digits + strspn(name + digits, " ");
  if (digits && digits < 10 && *after == '=') {
    argument = (uint32_t)strtoul(name, NULL, 10);
    start = after + 1 + strspn(after + 1, " \t");
  }
  while (end > start && isspace((unsigned char)end[-1]))
    end--;
  *line = (UserArgument){.argument = argument, .start = start, .end = end, .next = start};
  return true;
}

void user_argument_check(Machine *machine, const char *text, uint32_t argument_count) {
  for (UserArgument line = {0}; next_line(&text, &line);) {
    if (line.argument >= argument_count)
      user_argument_reject(machine, &line, "the function takes %u argument%s", argument_count,
                           argument_count == 1 ? "" : "s");
    const char *rest = text;
    for (UserArgument later = line; next_line(&rest, &later);)
      if (later.argument == line.argument)
        user_argument_reject(machine, &later, "that argument already has a value");
  }
}

static size_t word_length(const char *word) {
  return strcspn(word, PUNCTUATION "\n");
}

// Counts the numbers, and finds the shape.
static void measure_list(Machine *machine, UserArgument *given) {
  int64_t lengths[MAX_LIST_DEPTH + 1] = {0}, shape[MAX_LIST_DEPTH + 1] = {0};
  unsigned depth = 0, number_depth = 0;
  bool is_regular = true;
  for (const char *at = given->start; at < given->end; at++) {
    if (depth == 0 && at != given->start)
      user_argument_reject(machine, given, "something follows the closing bracket");
    if (*at == '[' || *at == '{') {
      if (depth == MAX_LIST_DEPTH)
        user_argument_reject(machine, given, "it nests deeper than %d lists", MAX_LIST_DEPTH);
      lengths[depth++]++;
      lengths[depth] = 0;
    } else if (*at == ']' || *at == '}') {
      if (depth == 0)
        user_argument_reject(machine, given, "a bracket closes that was not opened");
      is_regular &= !shape[depth] || shape[depth] == lengths[depth];
      shape[depth] = lengths[depth];
      depth--;
    } else if (word_length(at)) {
      is_regular &= !number_depth || number_depth == depth;
      number_depth = depth;
      lengths[depth]++;
      given->count++;
      at += word_length(at) - 1;
    }
  }
  if (depth)
    user_argument_reject(machine, given, "a closing bracket is missing");
  given->rank = is_regular && number_depth > 1 && number_depth <= MAX_RANK ? number_depth : 1;
  for (unsigned i = 0; i < given->rank; i++)
    given->shape[i] = given->rank > 1 ? shape[i + 1] : (int64_t)given->count;
}

static bool word_is(const char *word, size_t length, const char *expected) {
  return length == strlen(expected) && !strncmp(word, expected, length);
}

UserArgument user_argument_find(Machine *machine, const char *text, uint32_t argument) {
  for (UserArgument line = {0}; next_line(&text, &line);) {
    if (line.argument != argument)
      continue;
    size_t length = (size_t)(line.end - line.start);
    line.kind = word_is(line.start, length, "null") ? GIVEN_NULL : GIVEN_WORD;
    if (*line.start == '[' || *line.start == '{') {
      line.kind = GIVEN_LIST;
      measure_list(machine, &line);
    } else if (!length || word_length(line.start) != length) {
      user_argument_reject(machine, &line, "expected one value, or a list in brackets");
    }
    return line;
  }
  return (UserArgument){0};
}

void user_argument_read_shape(Machine *machine, UserArgument *given) {
  for (const char *at = given->start; at <= given->end; at++) {
    size_t digits = strspn(at, "0123456789"), length = *at == '?' ? 1 : digits;
    if (!length || length > 12 || given->rank == MAX_RANK ||
        (at + length != given->end && at[length] != 'x'))
      user_argument_reject(machine, given,
                           "expected contents such as [1,2,3], or a shape such as 100 or 2000x?");
    given->shape[given->rank++] = digits ? strtoll(at, NULL, 10) : DYNAMIC;
    at += length;
  }
}

static bool is_hexadecimal(const char *word) {
  return word[0] == '0' && (word[1] == 'x' || word[1] == 'X');
}

// Signless: both the signed and the unsigned range are taken.
static bool read_integer(const char *word, const char *end, unsigned width, Bits *bits) {
  bool is_negative = *word == '-';
  word += is_negative || *word == '+';
  unsigned base = is_hexadecimal(word) ? 16 : 10;
  word += base == 16 ? 2 : 0;
  Bits magnitude = 0;
  for (const char *at = word; at < end; at++) {
    int letter = tolower((unsigned char)*at);
    if (!(base == 16 ? isxdigit(letter) : isdigit(letter)))
      return false;
    unsigned digit = (unsigned)(isdigit(letter) ? letter - '0' : letter - 'a' + 10);
    if (magnitude > (~(Bits)0 - digit) / base)
      return false;
    magnitude = magnitude * base + digit;
  }
  *bits = (is_negative ? -magnitude : magnitude) & bits_mask(width);
  return word < end && magnitude <= (is_negative ? bits_sign(width) : bits_mask(width));
}

static bool read_real(const char *word, const char *end, RealFormat format, Bits *bits) {
  char *stop;
  errno = 0;
  double value = format == REAL_F32 ? strtof(word, &stop) : strtod(word, &stop);
  *bits = real_encode(value, format);
  bool overflows = isinf(real_decode(*bits, format)) && (errno || !isinf(value));
  return stop == end && !overflows;
}

Cell user_argument_number(Machine *machine, UserArgument *given, const Type *scalar) {
  if (given->kind == GIVEN_NULL)
    user_argument_reject(machine, given, "only a pointer can be null");
  const char *word = given->next + strspn(given->next, PUNCTUATION);
  if (word >= given->end)
    user_argument_reject(machine, given, "the argument holds more than these %" PRIu64 " numbers",
                         given->count);
  size_t length = word_length(word);
  given->next = given->kind == GIVEN_LIST ? word + length : word;
  if (scalar->width == 1 && (word_is(word, length, "true") || word_is(word, length, "false")))
    return cell_of(*word == 't');
  // As in MLIR, a float in hexadecimal is its bit pattern.
  bool as_real = scalar->kind == TYPE_REAL && !is_hexadecimal(word);
  if (as_real && scalar->format == REAL_OTHER)
    user_argument_reject(machine, given,
                         "write a float of this format as its bits, in hexadecimal");
  Bits bits = 0;
  if (!(as_real ? read_real(word, word + length, scalar->format, &bits)
                : read_integer(word, word + length, scalar->width, &bits)))
    user_argument_reject(machine, given, "'%.*s' is not %s of %u bits", (int)length, word,
                         scalar->kind == TYPE_REAL ? "a float" : "an integer", scalar->width);
  return cell_of(bits);
}

void user_argument_finish(Machine *machine, UserArgument *given) {
  if (given->kind == GIVEN_LIST && given->next + strspn(given->next, PUNCTUATION) < given->end)
    user_argument_reject(machine, given, "the argument holds fewer than these %" PRIu64 " numbers",
                         given->count);
}
