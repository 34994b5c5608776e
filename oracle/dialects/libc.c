// External functions whose meaning is known: the C library's.
#include "oracle/dialects/libc.h"

#include "oracle/interp/elementwise.h"
#include "oracle/interp/memory.h"
#include "oracle/interp/observe.h"

#include <stdio.h>

enum { MAX_FIELD_WIDTH = 4096 };

uint64_t libc_size(Machine *machine, const Instr *instr, unsigned index) {
  return (uint64_t)machine_defined(machine, operand(machine, instr, index), "a size that is");
}

static bool is_null(const Cell *pointer) {
  return !pointer->taint && !pointer->bits;
}

static void run_malloc(Machine *machine, const Instr *instr) {
  uint64_t align = instr->operand_count > 1 ? libc_size(machine, instr, 0) : MALLOC_ALIGN;
  if (align & (align - 1))
    machine_stop(machine, STOP_UB, "an alignment that is not a power of two");
  *result(machine, instr, 0) =
      memory_allocate(machine, OBJECT_HEAP, NULL,
                      libc_size(machine, instr, instr->operand_count - 1), align, TAINT_UNDEF);
}

static void run_calloc(Machine *machine, const Instr *instr) {
  Bits size = (Bits)libc_size(machine, instr, 0) * libc_size(machine, instr, 1);
  *result(machine, instr, 0) =
      memory_allocate(machine, OBJECT_HEAP, NULL, size > UINT64_MAX ? UINT64_MAX : (uint64_t)size,
                      MALLOC_ALIGN, TAINT_NONE);
}

static void run_free(Machine *machine, const Instr *instr) {
  if (!is_null(operand(machine, instr, 0)))
    memory_release(machine, operand(machine, instr, 0));
}

static void run_realloc(Machine *machine, const Instr *instr) {
  const Cell *old = operand(machine, instr, 0);
  uint64_t size = libc_size(machine, instr, 1);
  Cell new = memory_allocate(machine, OBJECT_HEAP, NULL, size, MALLOC_ALIGN, TAINT_UNDEF);
  if (!is_null(old)) {
    uint64_t old_size = memory_object(machine, memory_require_object(machine, old))->size;
    memory_move(machine, &new, old, old_size < size ? old_size : size);
    memory_release(machine, old);
    memory_object(machine, memory_provenance(machine, old))->may_stay = true;
  }
  *result(machine, instr, 0) = new;
}

// The variant says whether the ranges may overlap.
static void run_copy(Machine *machine, const Instr *instr) {
  memory_copy(machine, operand(machine, instr, 0), 0, operand(machine, instr, 1), 0,
              libc_size(machine, instr, 2), instr->variant);
  run_identity(machine, instr);
}

static void run_memset(Machine *machine, const Instr *instr) {
  Cell byte =
      integer_resize(operand(machine, instr, 1), instr->operands[1].type->width, 8, false, 0);
  memory_fill(machine, operand(machine, instr, 0), 0, &byte, libc_size(machine, instr, 2));
  run_identity(machine, instr);
}

uint8_t libc_character(Machine *machine, const Cell *string, uint64_t index) {
  Cell pointer = pointer_offset(*string, (int64_t)index);
  machine_spend(machine, 1);
  Place place = memory_access(machine, &pointer, 1, 0, ACCESS_READ);
  Cell byte = bytes_at(place.bytes, place.offset);
  return (uint8_t)machine_defined(machine, &byte, "a character that is");
}

void libc_read_string(Machine *machine, const Cell *string, uint64_t limit) {
  for (uint64_t i = 0; i < limit; i++) {
    char character = (char)libc_character(machine, string, i);
    if (!character)
      return;
    text_putc(&machine->scratch_text, character);
  }
}

void libc_return(Machine *machine, const Instr *instr, int64_t value) {
  *result(machine, instr, 0) = cell_of((Bits)value & bits_mask(instr->results->type->width));
}

static void run_strlen(Machine *machine, const Instr *instr) {
  text_clear(&machine->scratch_text);
  libc_read_string(machine, operand(machine, instr, 0), UINT64_MAX);
  libc_return(machine, instr, (int64_t)machine->scratch_text.length);
}

// The variant says whether a NUL ends the comparison.
static void run_compare(Machine *machine, const Instr *instr) {
  uint64_t limit = instr->operand_count > 2 ? libc_size(machine, instr, 2) : UINT64_MAX;
  int difference = 0;
  for (uint64_t i = 0; i < limit && !difference; i++) {
    int left = libc_character(machine, operand(machine, instr, 0), i);
    difference = left - libc_character(machine, operand(machine, instr, 1), i);
    if (instr->variant && !left)
      break;
  }
  libc_return(machine, instr, difference);
}

// The variant says whether it takes a status.
static void run_exit(Machine *machine, const Instr *instr) {
  const Value *status = instr->variant && instr->operand_count
                            ? &(Value){instr->operands->type, operand(machine, instr, 0)}
                            : NULL;
  observe_exit(machine, status, STOP_UNSUPPORTED, "the program exits or aborts");
}

// Prints the machine's text buffer. A print of unknown bits cannot be compared as text.
static void emit(Machine *machine, const Instr *instr, Taint taint) {
  const Text *text = &machine->scratch_text;
  Cell hash = cell_smeared(hash_bytes(text_string(text), text->length), taint, 64);
  observe_effect(machine, "a print", &(Value){&type_word, &hash}, 1);
  if (observe_output(machine))
    text_append(observe_output(machine), text_string(text), text->length);
  if (instr->result_count)
    *result(machine, instr, 0) = cell_smeared(text->length & bits_mask(instr->results->type->width),
                                              taint, instr->results->type->width);
}

static void run_puts(Machine *machine, const Instr *instr) {
  text_clear(&machine->scratch_text);
  libc_read_string(machine, operand(machine, instr, 0), UINT64_MAX);
  text_puts(&machine->scratch_text, instr->variant ? "\n" : "");
  emit(machine, instr, TAINT_NONE);
}

static void run_putchar(Machine *machine, const Instr *instr) {
  text_clear(&machine->scratch_text);
  text_putc(&machine->scratch_text, (char)operand(machine, instr, 0)->bits);
  emit(machine, instr, operand(machine, instr, 0)->taint);
  run_identity(machine, instr);
}

// One conversion of a printf format.
typedef struct {
  char flags[8], letter;
  int width, precision; // a negative precision is none
  unsigned bits;        // of an integer argument
} Conversion;

typedef struct {
  Machine *machine;
  const Instr *call;
  const Cell *format;
  uint64_t position; // in the format
  uint32_t next_argument;
  Taint taint; // of all that was printed
} Printer;

static char peek(Printer *printer) {
  return (char)libc_character(printer->machine, printer->format, printer->position);
}

static const Cell *take_argument(Printer *printer, TypeKind kind) {
  const Instr *call = printer->call;
  if (printer->next_argument >= call->operand_count ||
      call->operands[printer->next_argument].type->kind != kind)
    machine_stop(printer->machine, STOP_UB, "a format that does not fit its arguments");
  return operand(printer->machine, call, printer->next_argument++);
}

static int read_count(Printer *printer) {
  int count = 0;
  if (peek(printer) == '*') {
    printer->position++;
    count = (int)machine_defined(printer->machine, take_argument(printer, TYPE_INTEGER),
                                 "a size that is");
  }
  for (; peek(printer) >= '0' && peek(printer) <= '9' && count <= MAX_FIELD_WIDTH;
       printer->position++)
    count = count * 10 + peek(printer) - '0';
  if (count > MAX_FIELD_WIDTH || count < -MAX_FIELD_WIDTH)
    machine_stop(printer->machine, STOP_UNSUPPORTED, "a field wider than %d", MAX_FIELD_WIDTH);
  return count;
}

static Conversion read_conversion(Printer *printer) {
  Conversion conversion = {.precision = -1, .bits = 32};
  for (size_t i = 0;
       i + 1 < sizeof conversion.flags && peek(printer) && strchr("-+ #0", peek(printer)); i++) {
    conversion.flags[i] = peek(printer);
    printer->position++;
  }
  conversion.width = read_count(printer);
  if (peek(printer) == '.') {
    printer->position++;
    conversion.precision = read_count(printer);
  }
  for (; peek(printer) && strchr("hljzt", peek(printer)); printer->position++)
    conversion.bits = peek(printer) != 'h' ? 64 : conversion.bits == 16 ? 8 : 16;
  conversion.letter = peek(printer);
  printer->position++;
  return conversion;
}

static void print_padded(Printer *printer, const Conversion *conversion) {
  Text *out = &printer->machine->scratch_text;
  size_t start = out->length;
  if (conversion->letter == 's') {
    libc_read_string(printer->machine, take_argument(printer, TYPE_POINTER),
                     (uint64_t)(int64_t)conversion->precision);
  } else {
    const Cell *character = take_argument(printer, TYPE_INTEGER);
    printer->taint = taint_join(printer->taint, character->taint);
    text_putc(out, (char)character->bits);
  }
  size_t length = out->length - start, width = (size_t)abs(conversion->width);
  if (width <= length)
    return;
  text_printf(out, "%*s", (int)(width - length), "");
  if (conversion->width > 0 && !strchr(conversion->flags, '-')) {
    memmove(out->data + start + width - length, out->data + start, length);
    memset(out->data + start, ' ', width - length);
  }
}

// The host's format is built from checked pieces, never taken from the program.
static void print_conversion(Printer *printer, const Conversion *conversion) {
  Text *out = &printer->machine->scratch_text;
  char letter = conversion->letter, format[24];
  if (letter == '%') {
    text_putc(out, '%');
  } else if (letter == 's' || letter == 'c') {
    print_padded(printer, conversion);
  } else if (letter && strchr("diouxX", letter)) {
    const Cell *cell = take_argument(printer, TYPE_INTEGER);
    Bits bits = cell->bits & bits_mask(conversion->bits);
    printer->taint = taint_join(printer->taint, cell->taint);
    snprintf(format, sizeof format, "%%%s*.*ll%c", conversion->flags, letter);
    text_printf(
        out, format, conversion->width, conversion->precision,
        (long long)(strchr("di", letter) ? bits_signed(bits, conversion->bits) : (SignedBits)bits));
  } else if (letter && strchr("aAeEfFgG", letter)) {
    const Cell *cell = take_argument(printer, TYPE_REAL);
    printer->taint = taint_join(printer->taint, cell->taint);
    snprintf(format, sizeof format, "%%%s*.*%c", conversion->flags, letter);
    text_printf(out, format, conversion->width, conversion->precision,
                real_decode(cell->bits, REAL_F64));
  } else {
    machine_stop(printer->machine, STOP_UNSUPPORTED, "the conversion %%%c", letter ? letter : ' ');
  }
}

// Into the machine's buffer. Returns the taint of all that went in.
static Taint format_arguments(Machine *machine, const Instr *instr, uint32_t format) {
  Printer printer = {.machine = machine,
                     .call = instr,
                     .format = operand(machine, instr, format),
                     .next_argument = format + 1};
  text_clear(&machine->scratch_text);
  for (char character; (character = peek(&printer));) {
    printer.position++;
    if (character != '%') {
      text_putc(&machine->scratch_text, character);
      continue;
    }
    Conversion conversion = read_conversion(&printer);
    print_conversion(&printer, &conversion);
  }
  return printer.taint;
}

static void run_printf(Machine *machine, const Instr *instr) {
  // The numbers are observed before the text, so that a witness can show the one that differs.
  for (uint32_t i = 1; i < instr->operand_count; i++)
    if (instr->operands[i].type->kind != TYPE_POINTER)
      observe_effect(machine, "a print",
                     &(Value){instr->operands[i].type, operand(machine, instr, i)}, 1);
  emit(machine, instr, format_arguments(machine, instr, 0));
}

// (buffer, [its size,] format, ...); the variant is the number of the format.
static void run_sprintf(Machine *machine, const Instr *instr) {
  Taint taint = format_arguments(machine, instr, (uint32_t)instr->variant);
  uint64_t length = machine->scratch_text.length;
  uint64_t room = instr->variant > 1 ? libc_size(machine, instr, 1) : UINT64_MAX;
  if (room && room <= length)
    text_truncate(&machine->scratch_text, room - 1);
  libc_write_string(machine, operand(machine, instr, 0), room <= length ? room : length + 1, taint);
  unsigned width = instr->results->type->width;
  *result(machine, instr, 0) = cell_smeared(length & bits_mask(width), taint, width);
}

#define BOTH_WIDTHS(name, types, op, traits)                                                       \
  {"@" name types, run_float, import_float, op, traits},                                           \
      {"@" name "f" types, run_float, import_float, op, traits},
#define FLOAT_ROWS(name, types, op) BOTH_WIDTHS(name, types, op, 0)
#define NEWER_FLOAT_ROWS(name, types, op) BOTH_WIDTHS(name, types, op, SINCE(2))
#define LIBM_ROWS(name, libm) FLOAT_ROWS(#libm, "(f)f", FLOAT_LIBM_##name)

enum { UPDATES = TRAIT_READS | TRAIT_WRITES };

const OpDef libc_ops[] = {
    {"@malloc(i)p", run_malloc, NULL, 0, TRAIT_HEAP},
    {"@aligned_alloc(ii)p", run_malloc, NULL, 0, TRAIT_HEAP},
    {"@calloc(ii)p", run_calloc, NULL, 0, TRAIT_HEAP},
    {"@realloc(pi)p", run_realloc, NULL, 0, TRAIT_HEAP},
    {"@free(p)", run_free, NULL, 0, TRAIT_HEAP},
    // C++'s new and delete, for one object and for an array.
    {"@_Znwm(i)p", run_malloc, NULL, 0, TRAIT_HEAP | SINCE(2)},
    {"@_Znam(i)p", run_malloc, NULL, 0, TRAIT_HEAP | SINCE(2)},
    {"@_ZdlPv(p)", run_free, NULL, 0, TRAIT_HEAP | SINCE(2)},
    {"@_ZdaPv(p)", run_free, NULL, 0, TRAIT_HEAP | SINCE(2)},
    {"@_ZdlPvm(pi)", run_free, NULL, 0, TRAIT_HEAP | SINCE(2)},
    {"@_ZdaPvm(pi)", run_free, NULL, 0, TRAIT_HEAP | SINCE(2)},
    {"@sprintf(pp*)i", run_sprintf, NULL, 1, TRAIT_WRITES | SINCE(2)},
    {"@snprintf(pip*)i", run_sprintf, NULL, 2, TRAIT_WRITES | SINCE(2)},
    {"@_mlir_memref_to_llvm_alloc(i)p", run_malloc, NULL, 0, TRAIT_HEAP | SINCE(2)},
    {"@_mlir_memref_to_llvm_aligned_alloc(ii)p", run_malloc, NULL, 0, TRAIT_HEAP | SINCE(2)},
    {"@_mlir_memref_to_llvm_free(p)", run_free, NULL, 0, TRAIT_HEAP | SINCE(2)},
    {"@memcpy(ppi)p", run_copy, NULL, false, UPDATES},
    {"@memmove(ppi)p", run_copy, NULL, true, UPDATES},
    {"@memset(pii)p", run_memset, NULL, 0, TRAIT_WRITES},
    {"@memcmp(ppi)i", run_compare, NULL, false, 0},
    {"@bcmp(ppi)i", run_compare, NULL, false, 0},
    {"@strcmp(pp)i", run_compare, NULL, true, 0},
    {"@strncmp(ppi)i", run_compare, NULL, true, 0},
    {"@strlen(p)i", run_strlen, NULL, 0, 0},
    {"@abs(i)i", run_integer_magnitude, NULL, 0, 0},
    {"@labs(i)i", run_integer_magnitude, NULL, 0, 0},
    {"@exit", run_exit, NULL, true, 0},
    {"@abort", run_exit, NULL, 0, 0},
    {"@__assert_fail", run_exit, NULL, 0, 0},
    {"@printf(p*)i", run_printf, NULL, 0, 0},
    {"@puts(p)*", run_puts, NULL, true, 0},
    {"@putchar(i)i", run_putchar, NULL, 0, 0},
    {"@printString(p)", run_puts, NULL, false, 0},
    // clang-format off
    NEWER_FLOAT_ROWS("fma", "(fff)f", FLOAT_FMA)
    NEWER_FLOAT_ROWS("copysign", "(ff)f", FLOAT_COPYSIGN)
    NEWER_FLOAT_ROWS("rsqrt", "(f)f", FLOAT_RSQRT)
    NEWER_FLOAT_ROWS("rint", "(f)f", FLOAT_LIBM_roundeven)
    NEWER_FLOAT_ROWS("roundeven", "(f)f", FLOAT_LIBM_roundeven)
    FLOAT_ROWS("fabs", "(f)f", FLOAT_ABS)
    FLOAT_ROWS("pow", "(ff)f", FLOAT_POW)
    FLOAT_ROWS("fmod", "(ff)f", FLOAT_REM)
    FLOAT_ROWS("atan2", "(ff)f", FLOAT_ATAN2)
    FLOAT_ROWS("fmin", "(ff)f", FLOAT_MINNUM)
    FLOAT_ROWS("fmax", "(ff)f", FLOAT_MAXNUM)
    UNARY_LIBM(LIBM_ROWS)
    {0},
    // clang-format on
};
