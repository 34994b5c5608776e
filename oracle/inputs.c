#include "oracle/inputs.h"

#include "oracle/format.h"
#include "oracle/memory.h"
#include "oracle/view.h"

#include <math.h>

enum {
  PLAIN_SIZE = 8,       // of a dynamic dimension; plain integers stay below it
  INPUT_ALIGN = 4096,   // generous, so that a function's assumptions about its arguments hold
  MAX_INDIRECTION = 3,  // buffers reached through buffers
  MAX_SHARING_ARGS = 64 // later arguments get buffers of their own
};

typedef enum { STYLE_PLAIN, STYLE_BOUNDARY, STYLE_VARIED, STYLE_RANDOM, STYLE_COUNT } Style;

typedef struct {
  Machine *machine;
  Rng rng;
  Style style;
  uint32_t argument;
  unsigned indirection;
} Maker;

static Bits random_bits(Rng *rng) {
  Bits high = rng_next(rng);
  return high << 64 | rng_next(rng);
}

static Bits make_integer(Rng *rng, Style style, unsigned width) {
  if (width == 1)
    return rng_below(rng, 2);
  const Bits boundaries[] = {0, 0,         1, ~(Bits)0, bits_sign(width), bits_sign(width) - 1,
                             2, PLAIN_SIZE};
  switch (style) {
  case STYLE_PLAIN: return 1 + rng_below(rng, PLAIN_SIZE - 1);
  case STYLE_BOUNDARY: return boundaries[rng_below(rng, COUNT_OF(boundaries))];
  case STYLE_VARIED: return rng_below(rng, 100);
  default: return rng_below(rng, 2) ? random_bits(rng) : (Bits)rng_below(rng, 17) - 8;
  }
}

static Bits make_real(Rng *rng, Style style, const Type *type) {
  RealFormat format = type->format;
  if (format == REAL_OTHER || (style == STYLE_RANDOM && rng_below(rng, 4) == 0))
    return random_bits(rng);
  if (style != STYLE_BOUNDARY) {
    double magnitude = (double)(1 + rng_below(rng, 255)) / (style == STYLE_PLAIN ? 256 : 16);
    return real_encode(style == STYLE_RANDOM && rng_below(rng, 2) ? -magnitude : magnitude, format);
  }
  Bits infinity = real_encode(INFINITY, format);
  // Zero, the least subnormal, one, the greatest, infinity, a signalling and a quiet NaN.
  const Bits boundaries[] = {
      0, 1, real_encode(1, format), infinity - 1, infinity, infinity + 1, real_encode(NAN, format)};
  Bits sign = rng_below(rng, 2) ? bits_sign(type->width) : 0;
  return boundaries[rng_below(rng, COUNT_OF(boundaries))] | sign;
}

static Cell make_number(Rng *rng, Style style, const Type *type) {
  Bits bits =
      type->kind == TYPE_REAL ? make_real(rng, style, type) : make_integer(rng, style, type->width);
  return cell_of(bits & bits_mask(type->width));
}

static void fill_dynamic_strides(const Type *type, View *view) {
  view_set_row_major(view);
  if (!type->layout_map)
    return;
  uint64_t reach = 1;
  for (unsigned i = view->rank; i-- > 0;) {
    view->strides[i] = type->strides[i] == DYNAMIC ? (int64_t)reach : type->strides[i];
    reach += (uint64_t)view->strides[i] * (uint64_t)(view->sizes[i] ? view->sizes[i] - 1 : 0);
  }
}

// Sizes, strides and an offset that fit the type and, where that can be had, do not overlap.
static View make_shape(Maker *maker, const Type *type) {
  View view = {.rank = type->unranked ? 1 + (unsigned)rng_below(&maker->rng, 2) : type->rank};
  for (int64_t limit = PLAIN_SIZE; limit > 0; limit /= 2) {
    for (unsigned i = 0; i < view.rank; i++) {
      bool is_short = maker->style % 2 == 1 && rng_below(&maker->rng, 2);
      view.sizes[i] = !type->unranked && type->shape[i] != DYNAMIC ? type->shape[i]
                      : is_short ? (int64_t)rng_below(&maker->rng, (uint64_t)limit)
                                 : limit;
    }
    fill_dynamic_strides(type, &view);
    view.offset = type->offset != DYNAMIC ? type->offset : (int64_t)maker->style;
    if (!view_overlaps_itself(type, &view) && view_span(type, &view) >= 0)
      return view;
  }
  machine_stop(maker->machine, STOP_UB,
               "an argument's layout overlaps itself or starts below zero");
}

static void make_value(Maker *maker, const Type *type, Cell *cells);

static void fill_memory(Maker *maker, uint32_t id, uint64_t offset, const Type *type,
                        uint64_t count) {
  Machine *machine = maker->machine;
  for (uint64_t i = 0; type->cells && i < count; i++, offset += type->stride) {
    if (type->kind == TYPE_ARRAY) {
      fill_memory(maker, id, offset, type->element, type->count);
    } else if (type->kind == TYPE_STRUCT) {
      for (const Field *field = type->fields; field < type->fields + type->count; field++)
        fill_memory(maker, id, offset + field->offset, field->type, 1);
    } else {
      // Making a value may fill another buffer, so its cells are held on the stack.
      Cell *cells = machine_scratch(machine, type->cells);
      machine->stack_top += type->cells;
      make_value(maker, type, cells);
      machine->stack_top = cells;
      bytes_write(&memory_object(machine, id)->bytes, offset, type, cells);
    }
  }
}

static Cell make_buffer(Maker *maker, const Type *element, uint64_t count) {
  if (++maker->indirection > MAX_INDIRECTION + 1)
    machine_stop(maker->machine, STOP_UNSUPPORTED, "an input nests buffers deeper than %d",
                 MAX_INDIRECTION);
  Cell pointer =
      memory_allocate(maker->machine, OBJECT_INPUT, element, count, INPUT_ALIGN, TAINT_NONE);
  memory_object(maker->machine, pointer.object)->index = maker->argument;
  machine_spend(maker->machine, count);
  fill_memory(maker, pointer.object, 0, element, count);
  maker->indirection--;
  return pointer;
}

static void make_value(Maker *maker, const Type *type, Cell *cells) {
  if (type->kind == TYPE_MEMREF) {
    View view = make_shape(maker, type);
    view.base = make_buffer(maker, type->element, (uint64_t)view_span(type, &view));
    view_encode(type, &view, cells);
  } else if (type->kind == TYPE_INTEGER || type->kind == TYPE_REAL) {
    *cells = make_number(&maker->rng, maker->style, type);
  } else if (type->kind == TYPE_POINTER || type->kind == TYPE_UNSUPPORTED ||
             type->cells > MAX_VALUE_CELLS) {
    // Any op that uses such a value stops the run as unsupported.
    *cells = cell_unknown(TAINT_UNSPECIFIED, 64);
  } else {
    for (uint64_t i = 0; type->cells && i < type->count; i++) {
      const Type *part = type->fields ? type->fields[i].type : type->element;
      make_value(maker, part, cells);
      cells += part->cells;
    }
  }
}

static Maker argument_maker(Machine *machine, const Input *input, uint32_t argument) {
  return (Maker){.machine = machine,
                 .rng = {hash_combine(input->number, argument)},
                 .style = input->number % STYLE_COUNT,
                 .argument = argument};
}

// Where one memref argument lies, in a buffer that it may share with others.
typedef struct {
  View view;
  uint32_t owner;        // the first argument in the buffer
  int64_t shift, length; // in elements; an owner's length covers all who share
} Placement;

static bool may_share(const Function *function, uint32_t a, uint32_t b) {
  const Register *arguments = function->body.blocks->arguments;
  return arguments[a].type->kind == TYPE_MEMREF &&
         arguments[a].type->element == arguments[b].type->element &&
         !(function->parameters &&
           (function->parameters[a].distinct || function->parameters[b].distinct));
}

static void place_memref(Machine *machine, const Function *function, const Input *input,
                         Placement *placements, uint32_t argument) {
  const Type *type = function->body.blocks->arguments[argument].type;
  Maker maker = argument_maker(machine, input, argument);
  Placement *placement = &placements[argument];
  *placement = (Placement){.view = make_shape(&maker, type), .owner = argument};
  bool aliasing = maker.style == STYLE_VARIED && !machine->distinct_arguments;
  // The first aliasing input overlaps all that it can, exactly; later ones do so in part.
  bool is_first = input->number < STYLE_COUNT;
  for (uint32_t other = 0; aliasing && other < argument && placement->owner == argument; other++) {
    if (may_share(function, other, argument) && (is_first || rng_below(&maker.rng, 4))) {
      placement->owner = placements[other].owner;
      placement->shift = is_first ? 0 : (int64_t)rng_below(&maker.rng, 3);
    }
  }
  int64_t span = view_span(type, &placement->view);
  int64_t length = span > INT64_MAX - placement->shift ? INT64_MAX : span + placement->shift;
  if (length > placements[placement->owner].length)
    placements[placement->owner].length = length;
}

void input_build(Machine *machine, const Function *function, const Input *input) {
  const Block *entry = function->body.blocks;
  Placement placements[MAX_SHARING_ARGS];
  for (uint32_t i = 0; i < entry->argument_count && i < MAX_SHARING_ARGS; i++)
    if (entry->arguments[i].type->kind == TYPE_MEMREF)
      place_memref(machine, function, input, placements, i);
  for (uint32_t i = 0; i < entry->argument_count; i++) {
    const Type *type = entry->arguments[i].type;
    Cell *cells = machine_cells(machine, &entry->arguments[i]);
    Maker maker = argument_maker(machine, input, i);
    if (type->kind != TYPE_MEMREF || i >= MAX_SHARING_ARGS) {
      // Scalars are sizes and indices more often than data.
      maker.style = maker.style == STYLE_VARIED ? STYLE_PLAIN : maker.style;
      make_value(&maker, type, cells);
      continue;
    }
    Placement *placement = &placements[i];
    placement->view.base = placement->owner == i
                               ? make_buffer(&maker, type->element, (uint64_t)placement->length)
                               : pointer_offset(placements[placement->owner].view.base,
                                                placement->shift * (int64_t)type->element->stride);
    view_encode(type, &placement->view, cells);
  }
}

void input_describe(const Machine *machine, const Function *function, Text *out) {
  const Block *entry = function->body.blocks;
  for (uint32_t i = 0; i < entry->argument_count; i++) {
    const Type *type = entry->arguments[i].type;
    const Cell *cells = machine_cells(machine, &entry->arguments[i]);
    text_printf(out, "  %%arg%u = ", i);
    if (type->kind == TYPE_UNSUPPORTED || type->cells > MAX_VALUE_CELLS)
      text_puts(out, "anything");
    else if (!type->cells || cells->taint != TAINT_ADDRESS ||
             memory_object(machine, cells->object)->index != i)
      format_value(machine, type, cells, out);
    else
      format_contents(machine, cells->object, out);
    text_putc(out, '\n');
  }
}

void input_invent(Machine *machine, const Type *type, Rng *rng, Cell *cells) {
  Maker maker = {.machine = machine, .rng = {rng_next(rng)}, .style = STYLE_PLAIN};
  make_value(&maker, type, cells);
}

void input_overwrite(Bytes *bytes, const Bytes *model, const Type *element, Rng *rng) {
  while (element && (element->kind == TYPE_ARRAY || element->kind == TYPE_VECTOR))
    element = element->element;
  if (element && (element->kind == TYPE_MEMREF || element->kind == TYPE_POINTER))
    return;
  Type word = type_scalar(TYPE_INTEGER, model->size % 4 ? 8 : 32, 1);
  const Type *unit = element && type_is_scalar(element) ? element : &word;
  uint64_t size = model->size < bytes->size ? model->size : bytes->size;
  for (uint64_t at = 0; at + unit->size <= size; at += unit->stride) {
    Cell number = make_number(rng, STYLE_VARIED, unit);
    if (!memchr(model->taint + at, TAINT_ADDRESS, unit->size))
      bytes_write(bytes, at, unit, &number);
  }
}

void input_initialize_global(Machine *machine, const Global *global, const Cell *pointer) {
  Rng rng = {hash_bytes(global->name, strlen(global->name))};
  Bytes *bytes = &memory_object(machine, pointer->object)->bytes;
  input_overwrite(bytes, bytes, global->element, &rng);
}
