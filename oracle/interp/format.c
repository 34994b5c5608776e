#include "oracle/interp/format.h"

#include "oracle/interp/memory.h"
#include "oracle/interp/scenario.h"
#include "oracle/interp/trace.h"
#include "oracle/interp/view.h"
#include "support/ir.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { MAX_SHOWN_ELEMENTS = 16 };

void format_decimal(Bits magnitude, Text *out) {
  if (magnitude >= 10)
    format_decimal(magnitude / 10, out);
  text_putc(out, (char)('0' + (int)(magnitude % 10)));
}

static void format_hex(Bits bits, Text *out) {
  if (bits >> 64)
    text_printf(out, "0x%" PRIx64 "%016" PRIx64, (uint64_t)(bits >> 64), (uint64_t)bits);
  else
    text_printf(out, "0x%" PRIx64, (uint64_t)bits);
}

static void format_real(const Cell *cell, RealFormat format, Text *out) {
  double value = real_decode(cell->bits, format);
  if (isnan(value)) {
    text_puts(out, "nan");
    if (!cell->taint && cell->bits != real_encode(NAN, format))
      text_printf(out, "(0x%" PRIx64 ")", (uint64_t)cell->bits);
    return;
  }
  char digits[40];
  int precision = 0;
  do
    snprintf(digits, sizeof digits, "%.*g", ++precision, value);
  while (real_encode(strtod(digits, NULL), format) != cell->bits);
  if (strstr(digits, "e+") && fabs(value) < 1e16)
    snprintf(digits, sizeof digits, "%.0f", value);
  text_printf(out, "%s%s", digits, strpbrk(digits, ".en") ? "" : ".0");
}

// An argument's own buffer is made before those that it points to.
static bool is_nested_input(const Machine *machine, uint32_t id) {
  const Object *previous = memory_object(machine, id - 1);
  return previous->kind == OBJECT_INPUT && previous->index == memory_object(machine, id)->index;
}

void format_object(const Machine *machine, uint32_t id, Text *out) {
  const Object *object = memory_object(machine, id);
  if (object->kind == OBJECT_GLOBAL)
    text_printf(out, "@%s", machine->program->globals[object->index]->name);
  else if (object->kind == OBJECT_FUNCTION)
    text_printf(out, "@%s", machine->program->functions[object->index]->name);
  else if (!object->site && object->index == NO_ARGUMENT)
    text_printf(out, "buffer %u", id);
  else if (id && !object->site && is_nested_input(machine, id))
    text_printf(out, "another buffer behind %%arg%u", object->index);
  else if (!object->site)
    text_printf(out, "%%arg%u", object->index);
  else
    trace_name(object->site, out);
}

static void format_pointer(const Machine *machine, const Cell *pointer, Text *out) {
  text_puts(out, "a pointer to ");
  format_object(machine, pointer->object, out);
  int64_t offset = (int64_t)(pointer->bits - memory_object(machine, pointer->object)->address);
  if (offset)
    text_printf(out, " %+" PRId64 " bytes", offset);
}

static void format_tainted(const Cell *cell, unsigned width, Text *out) {
  const char *word = cell->taint == TAINT_POISON  ? "poison"
                     : cell->taint == TAINT_UNDEF ? "undef"
                                                  : "unspecified";
  text_puts(out, word);
  if (cell->unknown == bits_mask(width) || cell->taint == TAINT_ADDRESS)
    return;
  text_puts(out, " in bits ");
  format_hex(cell->unknown, out);
  text_puts(out, ", else ");
  format_hex(cell->bits & ~cell->unknown, out);
}

static void format_scalar(const Machine *machine, const Type *type, const Cell *cell, Text *out) {
  if (type->format != REAL_OTHER && real_taint(cell, type->format) == TAINT_NONE) {
    format_real(cell, type->format, out);
  } else if (type->kind == TYPE_POINTER && cell->taint == TAINT_ADDRESS) {
    format_pointer(machine, cell, out);
  } else if (cell->taint != TAINT_NONE) {
    format_tainted(cell, type->width, out);
  } else if (type->kind == TYPE_POINTER && !cell->bits) {
    text_puts(out, "null");
  } else if (type->kind != TYPE_INTEGER) {
    format_hex(cell->bits, out);
  } else if (type->width > 1 && (cell->bits & bits_sign(type->width))) {
    text_putc(out, '-');
    format_decimal(-(Bits)bits_signed(cell->bits, type->width), out);
  } else {
    format_decimal(cell->bits, out);
  }
}

static void format_numbers(const char *label, const int64_t *numbers, unsigned count, Text *out) {
  text_printf(out, ", %s [", label);
  for (unsigned i = 0; i < count; i++)
    text_printf(out, "%s%" PRId64, i ? ", " : "", numbers[i]);
  text_putc(out, ']');
}

static void format_memref(const Machine *machine, const Type *type, const Cell *cells, Text *out) {
  View view;
  Taint taint = view_decode(type, cells, &view);
  if (taint != TAINT_NONE || view.base.taint != TAINT_ADDRESS) {
    Cell whole = cell_unknown(taint ? taint : TAINT_UNSPECIFIED, 64);
    format_tainted(&whole, 64, out);
    return;
  }
  text_puts(out, "a view of ");
  format_object(machine, view.base.object, out);
  int64_t bytes = (int64_t)(view.base.bits - memory_object(machine, view.base.object)->address +
                            (uint64_t)view.offset * type->element->stride);
  if (bytes)
    text_printf(out, " %+" PRId64 " bytes", bytes);
  format_numbers("sizes", view.sizes, view.rank, out);
  if (type->layout_map && !type->mapped)
    format_numbers("strides", view.strides, view.rank, out);
}

void format_value(const Machine *machine, const Type *type, const Cell *cells, Text *out) {
  if (type->kind == TYPE_MEMREF) {
    format_memref(machine, type, cells, out);
    return;
  }
  if (type_is_scalar(type)) {
    format_scalar(machine, type, cells, out);
    return;
  }
  text_putc(out, type->kind == TYPE_STRUCT ? '{' : '[');
  for (uint64_t i = 0; type->cells && i < type->count; i++) {
    const Type *part = type->fields ? type->fields[i].type : type->element;
    text_puts(out, i ? ", " : "");
    format_value(machine, part, cells, out);
    cells += part->cells;
  }
  text_putc(out, type->kind == TYPE_STRUCT ? '}' : ']');
}

void format_contents(const Machine *machine, uint32_t id, Text *out) {
  const Object *object = memory_object(machine, id);
  Type byte = type_scalar(TYPE_INTEGER, 8, 1);
  const Type *element = object->element ? object->element : &byte;
  while (element->kind == TYPE_ARRAY)
    element = element->element;
  if (!element->stride || element->cells > MAX_VALUE_CELLS)
    element = &byte;
  uint64_t count = object->bytes.size / element->stride;
  Cell *cells = xcalloc(element->cells, sizeof *cells);
  text_putc(out, '[');
  for (uint64_t i = 0; i < count && i < MAX_SHOWN_ELEMENTS; i++) {
    text_puts(out, i ? ", " : "");
    bytes_read(&object->bytes, i * element->stride, element, cells);
    format_value(machine, element, cells, out);
  }
  if (count > MAX_SHOWN_ELEMENTS)
    text_printf(out, ", ... %" PRIu64 " in all", count);
  text_putc(out, ']');
  free(cells);
}
