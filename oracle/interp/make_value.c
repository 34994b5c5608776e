#include "oracle/interp/make_value.h"

#include "oracle/interp/memory.h"

#include <inttypes.h>
#include <math.h>

enum {
  PLAIN_SIZE = 8,      // of a dynamic dimension; plain integers stay below it
  INPUT_ALIGN = 4096,  // generous, so that a function's assumptions about its arguments hold
  MAX_INDIRECTION = 3, // buffers reached through buffers
  MAX_BUFFERS = 64,    // behind one argument; further pointers are null
  MAX_OPEN_ELEMENTS = 1 << 22,
  // A long buffer repeats itself after this many elements: a prime, so that its rows differ.
  PERIOD = 4099,
};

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

// The last one wins.
static const Tweak *find_tweak(const InputMaker *maker, uint32_t place, uint32_t or_place) {
  for (unsigned i = maker->input->tweak_count; i-- > 0;) {
    const Tweak *tweak = &maker->input->tweaks[i];
    if (tweak->argument == maker->argument && (tweak->place == place || tweak->place == or_place))
      return tweak;
  }
  return NULL;
}

Cell make_number(InputMaker *maker, const Type *scalar) {
  if (maker->given.kind)
    return user_argument_number(maker->machine, &maker->given, scalar);
  bool is_real = scalar->kind == TYPE_REAL;
  Bits bits = is_real ? make_real(&maker->rng, maker->style, scalar)
                      : make_integer(&maker->rng, maker->style, scalar->width);
  if (is_real && scalar->format != REAL_OTHER && maker->input->setting.kind == SETTING_LONG_FLOATS)
    bits =
        real_encode(exp((double)rng_below(&maker->rng, 1 << 30) / (1 << 28) - 2), scalar->format);
  // Left to chance, an argument might meet none of the four values that matter most.
  unsigned round = maker->input->number / STYLE_COUNT;
  if (!is_real && maker->style == STYLE_BOUNDARY && !maker->numbers && round < 4) {
    const Bits extremes[] = {0, bits_sign(scalar->width), ~(Bits)0, bits_sign(scalar->width) - 1};
    bits = extremes[(round + maker->argument) % COUNT_OF(extremes)];
  }
  int divisor = maker->argument < NARROWED_ARGUMENTS ? maker->input->narrowed[maker->argument] : 0;
  if (divisor)
    bits = is_real ? make_real(&maker->rng, STYLE_VARIED, scalar)
                   : (Bits)(bits_signed(bits, scalar->width) % divisor);
  const Tweak *tweak = find_tweak(maker, maker->numbers++, TWEAK_ALL);
  if (tweak && !is_real)
    bits = (Bits)tweak->integer;
  else if (tweak && scalar->format != REAL_OTHER)
    bits = real_encode(tweak->real, scalar->format);
  // Folders may assume that a logical is 0 or 1.
  return cell_of(bits & bits_mask(scalar->is_logical ? 1 : scalar->width));
}

int64_t make_extent(const InputMaker *maker, unsigned open_dimensions) {
  int64_t extent = maker->input->extent && !maker->indirection ? maker->input->extent : PLAIN_SIZE;
  while (extent > PLAIN_SIZE && pow((double)extent, open_dimensions) > MAX_OPEN_ELEMENTS)
    extent /= 2;
  return extent;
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

static unsigned count_dynamic(const int64_t *shape, unsigned rank) {
  unsigned count = 0;
  for (unsigned i = 0; i < rank; i++)
    count += shape[i] == DYNAMIC;
  return count;
}

// A flat list can fill one dynamic dimension.
static void fit_flat_list(InputMaker *maker, View *view) {
  if (count_dynamic(view->sizes, view->rank) > 1)
    user_argument_reject(maker->machine, &maker->given, "nest the lists to show the %u sizes",
                         view->rank);
  int64_t size = (int64_t)maker->given.count;
  for (unsigned i = 0; i < view->rank; i++)
    size /= view->sizes[i] > 0 ? view->sizes[i] : 1;
  for (unsigned i = 0; i < view->rank; i++)
    view->sizes[i] = view->sizes[i] == DYNAMIC ? size : view->sizes[i];
}

// Sets the sizes that the user gave. After a shape, the contents are still to be made up.
static void take_given_shape(InputMaker *maker, const Type *type, View *view) {
  UserArgument *given = &maker->given;
  if (given->kind == GIVEN_NULL)
    user_argument_reject(maker->machine, given, "a memref cannot be null");
  if (given->kind == GIVEN_WORD && view->rank == 0)
    return;
  if (given->kind == GIVEN_WORD) {
    user_argument_read_shape(maker->machine, given);
    given->kind = GIVEN_NOTHING;
  }
  if (type->unranked)
    view->rank = given->rank;
  if (given->kind == GIVEN_LIST && (given->rank != view->rank || type->element->cells != 1)) {
    given->count /= type->element->cells ? type->element->cells : 1;
    fit_flat_list(maker, view);
    given->count *= type->element->cells;
    return;
  }
  // As in a type, a last question mark may stand for the elements.
  given->rank -= given->rank == view->rank + 1 && given->shape[view->rank] == DYNAMIC;
  if (given->rank != view->rank)
    user_argument_reject(maker->machine, given, "the memref has rank %u", view->rank);
  for (unsigned i = 0; i < view->rank; i++) {
    if (view->sizes[i] == DYNAMIC)
      view->sizes[i] = given->shape[i];
    else if (given->shape[i] != DYNAMIC && given->shape[i] != view->sizes[i])
      user_argument_reject(maker->machine, given, "dimension %u of the memref has size %" PRId64, i,
                           view->sizes[i]);
  }
}

View make_view(InputMaker *maker, const Type *memref) {
  View fixed = {.rank = memref->unranked ? 1 + (unsigned)rng_below(&maker->rng, 2) : memref->rank};
  for (unsigned i = 0; i < MAX_RANK; i++)
    fixed.sizes[i] = memref->unranked ? DYNAMIC : memref->shape[i];
  if (maker->given.kind && !maker->indirection)
    take_given_shape(maker, memref, &fixed);
  View view = {.rank = fixed.rank};
  for (int64_t limit = make_extent(maker, count_dynamic(fixed.sizes, fixed.rank)); limit > 0;
       limit /= 2) {
    for (unsigned i = 0; i < view.rank; i++) {
      bool is_short = maker->style % 2 == 1 && rng_below(&maker->rng, 2) && !maker->input->extent;
      view.sizes[i] = fixed.sizes[i] != DYNAMIC ? fixed.sizes[i]
                      : is_short                ? (int64_t)rng_below(&maker->rng, (uint64_t)limit)
                                                : limit;
    }
    fill_dynamic_strides(memref, &view);
    view.offset = memref->offset != DYNAMIC ? memref->offset
                  : maker->given.kind       ? 0
                                            : (int64_t)maker->style;
    if (!view_overlaps_itself(memref, &view) && view_span(memref, &view) >= 0)
      return view;
  }
  machine_stop(maker->machine, STOP_UB,
               "an argument's layout overlaps itself or starts below zero");
}

static void repeat_start(Bytes *bytes, uint64_t offset, uint64_t done, uint64_t size) {
  for (; done < size; done *= 2)
    bytes_move(bytes, offset + done, bytes, offset, done < size - done ? done : size - done);
}

static void fill_memory(InputMaker *maker, uint32_t id, uint64_t offset, const Type *type,
                        uint64_t count) {
  Machine *machine = maker->machine;
  for (; type->kind == TYPE_ARRAY; type = type->element)
    count *= type->count;
  uint64_t made = count > PERIOD && maker->given.kind != GIVEN_LIST ? PERIOD : count;
  for (uint64_t i = 0, at = offset; type->cells && i < made; i++, at += type->stride) {
    if (type->kind == TYPE_STRUCT && !type->is_descriptor) {
      for (const Field *field = type->fields; field < type->fields + type->count; field++)
        fill_memory(maker, id, at + field->offset, field->type, 1);
    } else {
      // Making a value may fill another buffer, so its cells are held on the stack.
      Cell *cells = machine_scratch(machine, type->cells);
      machine->stack_top += type->cells;
      make_value(maker, type, cells);
      machine->stack_top = cells;
      bytes_write(&memory_object(machine, id)->bytes, at, type, cells);
    }
  }
  repeat_start(&memory_object(machine, id)->bytes, offset, made * type->stride,
               count * type->stride);
}

static bool is_guessed(const Type *owner) {
  return owner->kind == TYPE_POINTER && owner->count;
}

// Some inputs are no more aligned than the source needs, so that an access which needs more shows.
static uint64_t buffer_align(const InputMaker *maker, const Type *owner) {
  uint64_t needed = is_guessed(owner) ? owner->element->align : INPUT_ALIGN;
  uint64_t least =
      maker->input->number % STYLE_COUNT == STYLE_RANDOM ? maker->input->least_align : INPUT_ALIGN;
  return needed > least ? needed : least;
}

Cell make_buffer(InputMaker *maker, const Type *owner, uint64_t count) {
  Machine *machine = maker->machine;
  const Type *element = owner->element;
  if (++maker->indirection > MAX_INDIRECTION + 1)
    machine_stop(machine, STOP_UNSUPPORTED, "an input nests buffers deeper than %d",
                 MAX_INDIRECTION);
  maker->buffers++;
  Cell pointer = memory_allocate(machine, OBJECT_INPUT, element, count, buffer_align(maker, owner),
                                 TAINT_NONE);
  memory_object(machine, pointer.object)->index = maker->argument;
  machine_spend(machine, count < PERIOD ? count : PERIOD);
  // Bytes may be a string, which must end.
  bool is_text = is_guessed(owner) && owner->unranked && element->stride == 1 && count &&
                 maker->given.kind != GIVEN_LIST;
  fill_memory(maker, pointer.object, 0, element, count - is_text);
  maker->indirection--;
  return pointer;
}

bool make_is_open(const Type *pointer) {
  return pointer->unranked;
}

bool make_is_null(InputMaker *maker, const Type *pointer) {
  if (!maker->indirection)
    return maker->given.kind == GIVEN_NULL ||
           (!maker->given.kind && is_guessed(pointer) && find_tweak(maker, TWEAK_NULL, TWEAK_NULL));
  return maker->indirection > MAX_INDIRECTION || maker->buffers >= MAX_BUFFERS ||
         maker->given.kind || (maker->style == STYLE_BOUNDARY && rng_below(&maker->rng, 4) == 0);
}

static uint64_t given_pointee_count(InputMaker *maker, const Type *element) {
  UserArgument *given = &maker->given;
  if (given->kind == GIVEN_LIST)
    return element->cells ? (given->count + element->cells - 1) / element->cells : 0;
  user_argument_read_shape(maker->machine, given);
  given->kind = GIVEN_NOTHING;
  View view = {.rank = given->rank};
  for (unsigned i = 0; i < view.rank; i++)
    view.sizes[i] = given->shape[i] == DYNAMIC ? 1 : given->shape[i];
  return (uint64_t)view_element_count(&view);
}

uint64_t make_pointee_count(InputMaker *maker, const Type *pointer) {
  bool is_single = !make_is_open(pointer) && pointer->count <= 1;
  // For a reference to one number, a word is that number.
  if (maker->given.kind == GIVEN_LIST ||
      (maker->given.kind && !(is_single && type_is_scalar(pointer->element))))
    return given_pointee_count(maker, pointer->element);
  uint64_t count = pointer->count ? pointer->count : 1;
  if (!make_is_open(pointer))
    return count;
  // Room for a square, since an index is often a row times a width plus a column.
  uint64_t side = (uint64_t)make_extent(maker, 1), stride = pointer->element->stride;
  bool is_table = stride > 16 || pointer->element->kind == TYPE_POINTER;
  uint64_t more = is_table || side * side > MAX_OPEN_ELEMENTS ? side : side * side;
  // A length beside a nested pointer is as random as any number, and the search cannot grow it.
  more *= maker->indirection && !is_table ? 2 : 1;
  uint64_t room = MAX_OPEN_ELEMENTS * 8ULL / (stride ? stride : 1);
  return count - 1 + (more < room ? more : room + 1);
}

static Cell make_pointer(InputMaker *maker, const Type *type) {
  if (make_is_null(maker, type))
    return cell_of(0);
  return make_buffer(maker, type, make_pointee_count(maker, type));
}

void make_value(InputMaker *maker, const Type *type, Cell *cells) {
  if (type->kind == TYPE_MEMREF) {
    View view = make_view(maker, type);
    view.base = make_buffer(maker, type, (uint64_t)view_span(type, &view));
    view_encode(type, &view, cells);
  } else if (type->is_descriptor) {
    type->dialect->make_input(maker, type, cells);
  } else if (type->kind == TYPE_INTEGER || type->kind == TYPE_REAL) {
    *cells = make_number(maker, type);
  } else if (type->kind == TYPE_POINTER && type->element) {
    *cells = make_pointer(maker, type);
  } else if (type->kind == TYPE_POINTER || type->kind == TYPE_UNSUPPORTED ||
             type->cells > MAX_VALUE_CELLS) {
    // Any op that uses such a value stops the run as unsupported.
    *cells = cell_unknown(TAINT_UNSPECIFIED, type->kind == TYPE_POINTER ? type->width : 64);
  } else {
    for (uint64_t i = 0; type->cells && i < type->count; i++) {
      const Type *part = type->fields ? type->fields[i].type : type->element;
      make_value(maker, part, cells);
      cells += part->cells;
    }
  }
}
