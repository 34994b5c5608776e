// The C library's functions on strings and characters, in the C locale.
#include "oracle/dialects/libc.h"
#include "oracle/interp/memory.h"
#include "oracle/program/dialect.h"

#include <ctype.h>

void libc_write_string(Machine *machine, const Cell *to, uint64_t size, Taint taint) {
  const Text *text = &machine->scratch_text;
  Place place = size ? memory_access(machine, to, size, 0, ACCESS_WRITE) : (Place){0};
  for (uint64_t i = 0; i < size; i++) {
    Cell byte = cell_smeared(i < text->length ? (uint8_t)text->data[i] : 0, taint, 8);
    bytes_fill(place.bytes, place.offset + i, 1, &byte);
  }
}

// Leaves the string in the machine's buffer.
static uint64_t read_argument(Machine *machine, const Instr *call, unsigned index, uint64_t limit) {
  text_clear(&machine->scratch_text);
  libc_read_string(machine, operand(machine, call, index), limit);
  return machine->scratch_text.length;
}

static void run_bounded_length(Machine *machine, const Instr *call) {
  libc_return(machine, call, (int64_t)read_argument(machine, call, 0, libc_size(machine, call, 1)));
}

enum { COPY, COPY_TO_END, APPEND };

static void run_copy_string(Machine *machine, const Instr *call) {
  Cell to = *operand(machine, call, 0);
  Cell start = pointer_offset(
      to, call->variant == APPEND ? (int64_t)read_argument(machine, call, 0, UINT64_MAX) : 0);
  uint64_t limit = call->operand_count > 2 ? libc_size(machine, call, 2) : UINT64_MAX;
  uint64_t length = read_argument(machine, call, 1, limit);
  bool pads = call->operand_count > 2 && call->variant != APPEND;
  // A copy of the bytes first, since that notices an overlap.
  memory_copy(machine, &start, 0, operand(machine, call, 1), 0, length, false);
  libc_write_string(machine, &start, pads ? limit : length + 1, TAINT_NONE);
  *result(machine, call, 0) =
      pointer_offset(to, call->variant == COPY_TO_END ? (int64_t)length : 0);
}

static void run_duplicate(Machine *machine, const Instr *call) {
  uint64_t size = read_argument(machine, call, 0, UINT64_MAX) + 1;
  Cell copy = memory_allocate(machine, OBJECT_HEAP, NULL, size, MALLOC_ALIGN, TAINT_UNDEF);
  libc_write_string(machine, &copy, size, TAINT_NONE);
  *result(machine, call, 0) = copy;
}

static void return_position(Machine *machine, const Instr *call, int64_t at) {
  *result(machine, call, 0) = at < 0 ? cell_of(0) : pointer_offset(*operand(machine, call, 0), at);
}

enum { FIRST_IN_STRING, LAST_IN_STRING, FIRST_IN_MEMORY };

static void run_find_character(Machine *machine, const Instr *call) {
  uint8_t wanted =
      (uint8_t)machine_defined(machine, operand(machine, call, 1), "a character that is");
  uint64_t limit = call->variant == FIRST_IN_MEMORY ? libc_size(machine, call, 2) : UINT64_MAX;
  int64_t found = -1;
  for (uint64_t i = 0; i < limit && (found < 0 || call->variant == LAST_IN_STRING); i++) {
    uint8_t character = libc_character(machine, operand(machine, call, 0), i);
    found = character == wanted ? (int64_t)i : found;
    if (!character && call->variant != FIRST_IN_MEMORY)
      break;
  }
  return_position(machine, call, found);
}

enum { FIND_STRING, SPAN_INSIDE, SPAN_OUTSIDE };

static void run_search(Machine *machine, const Instr *call) {
  uint64_t length = read_argument(machine, call, 0, UINT64_MAX);
  text_putc(&machine->scratch_text, '\0');
  libc_read_string(machine, operand(machine, call, 1), UINT64_MAX);
  const char *text = text_string(&machine->scratch_text), *pattern = text + length + 1;
  const char *found = strstr(text, pattern);
  if (call->variant == FIND_STRING)
    return_position(machine, call, found ? found - text : -1);
  else
    libc_return(machine, call,
                (int64_t)(call->variant == SPAN_INSIDE ? strspn : strcspn)(text, pattern));
}

// variant: whether an integer is unsigned. errno is not kept.
static void run_parse_number(Machine *machine, const Instr *call) {
  const Type *type = call->results->type;
  uint64_t base = call->operand_count > 2 ? libc_size(machine, call, 2) : 10;
  if (base == 1 || base > 36 || (type->kind == TYPE_REAL && type->format < REAL_F32))
    machine_stop(machine, STOP_UNSUPPORTED, "a number in this base or format");
  read_argument(machine, call, 0, UINT64_MAX);
  const char *text = text_string(&machine->scratch_text);
  char *end;
  if (type->format)
    *result(machine, call, 0) = real_result(
        type->format == REAL_F32 ? strtof(text, &end) : strtod(text, &end), type->format);
  else
    libc_return(machine, call,
                call->variant ? (int64_t)strtoull(text, &end, (int)base)
                              : strtoll(text, &end, (int)base));
  Cell rest = pointer_offset(*operand(machine, call, 0), end - text);
  const Cell *where = call->operand_count > 1 ? operand(machine, call, 1) : NULL;
  if (where && (where->taint || where->bits))
    memory_store(machine, where, call->operands->type, 0, &rest);
}

// clang-format off
#define CHARACTER_FUNCTIONS(X) \
  X(tolower) X(toupper) X(isalnum) X(isalpha) X(iscntrl) X(isdigit) X(isgraph) X(islower) \
  X(isprint) X(ispunct) X(isspace) X(isupper) X(isxdigit)
// clang-format on
#define NUMBER(name) CHARACTER_##name,
#define ADDRESS(name) name,
enum { CHARACTER_FUNCTIONS(NUMBER) };

// Past ASCII, the C locale has no classes and no cases.
static void run_on_character(Machine *machine, const Instr *call) {
  static int (*const functions[])(int) = {CHARACTER_FUNCTIONS(ADDRESS)};
  int64_t value = machine_integer(machine, call->operands, "a character that is");
  bool is_test = call->variant > CHARACTER_toupper;
  value = value >= 0 && value < 128 ? functions[call->variant]((int)value) : is_test ? 0 : value;
  libc_return(machine, call, is_test ? value != 0 : value);
}

#define ROW(name, run, variant, traits) {"@" name, run, NULL, variant, (traits) | SINCE(2)},
#define CHARACTER_ROW(name) ROW(#name "(i)i", run_on_character, CHARACTER_##name, 0)

enum { UPDATES = TRAIT_READS | TRAIT_WRITES };

// clang-format off
const OpDef libc_text_ops[] = {
    ROW("strnlen(pi)i", run_bounded_length, 0, 0)
    ROW("strcpy(pp)p", run_copy_string, COPY, UPDATES)
    ROW("strncpy(ppi)p", run_copy_string, COPY, UPDATES)
    ROW("stpcpy(pp)p", run_copy_string, COPY_TO_END, UPDATES)
    ROW("strcat(pp)p", run_copy_string, APPEND, UPDATES)
    ROW("strncat(ppi)p", run_copy_string, APPEND, UPDATES)
    ROW("strdup(p)p", run_duplicate, 0, TRAIT_HEAP)
    ROW("strchr(pi)p", run_find_character, FIRST_IN_STRING, 0)
    ROW("strrchr(pi)p", run_find_character, LAST_IN_STRING, 0)
    ROW("memchr(pii)p", run_find_character, FIRST_IN_MEMORY, 0)
    ROW("strstr(pp)p", run_search, FIND_STRING, 0)
    ROW("strspn(pp)i", run_search, SPAN_INSIDE, 0)
    ROW("strcspn(pp)i", run_search, SPAN_OUTSIDE, 0)
    ROW("atoi(p)i", run_parse_number, false, 0)
    ROW("atol(p)i", run_parse_number, false, 0)
    ROW("atof(p)f", run_parse_number, false, 0)
    ROW("strtol(ppi)i", run_parse_number, false, 0)
    ROW("strtoll(ppi)i", run_parse_number, false, 0)
    ROW("strtoul(ppi)i", run_parse_number, true, 0)
    ROW("strtoull(ppi)i", run_parse_number, true, 0)
    ROW("strtod(pp)f", run_parse_number, false, 0)
    ROW("strtof(pp)f", run_parse_number, false, 0)
    CHARACTER_FUNCTIONS(CHARACTER_ROW)
    {0},
};
// clang-format on
