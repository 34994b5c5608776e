#include "oracle/interp/inputs.h"

#include "oracle/interp/format.h"
#include "oracle/interp/make_value.h"
#include "oracle/interp/memory.h"

enum {
  MAX_SHARING_ARGS = 64, // later arguments get buffers of their own
  INVENTED_WORDS = 64,   // behind an opaque pointer that an external function returns
};

static const Input plain_input;

const Type *input_argument_type(const Function *function, uint32_t argument) {
  return function->input_types ? function->input_types[argument]
                               : function->body.blocks->arguments[argument].type;
}

static bool has_buffer(const Type *type) {
  return type->kind == TYPE_MEMREF || (type->kind == TYPE_POINTER && type->element);
}

bool input_is_integer(const Type *type) {
  if (type->kind == TYPE_POINTER && type->element && type->count <= 1 && !make_is_open(type))
    type = type->element;
  return type->kind == TYPE_INTEGER;
}

static InputMaker argument_maker(Machine *machine, const Function *model, const Input *input,
                                 uint32_t argument) {
  InputMaker maker = {.machine = machine,
                      .input = input,
                      .rng = {hash_combine(input->number, argument)},
                      .style = input->number % STYLE_COUNT,
                      .argument = argument};
  if (input->given)
    maker.given = user_argument_find(machine, input->given, argument);
  // Scalars are sizes and indices more often than data.
  const Type *type = input_argument_type(model, argument);
  if (maker.style == STYLE_VARIED && (!has_buffer(type) || input_is_integer(type)))
    maker.style = STYLE_PLAIN;
  return maker;
}

// Where one argument lies, in a buffer that it may share with others.
typedef struct {
  View view; // of a pointer, only the base
  UserArgument given;
  bool is_null;
  uint32_t owner;        // the first argument in the buffer
  int64_t shift, length; // in elements; an owner's length covers all who share
} Placement;

static bool is_plain_data(const Type *type) {
  for (uint64_t i = 0; type->fields && i < type->count; i++)
    if (!is_plain_data(type->fields[i].type))
      return false;
  return type->kind == TYPE_ARRAY ? is_plain_data(type->element) : type->kind != TYPE_POINTER;
}

static bool must_be_distinct(const Function *function, uint32_t argument) {
  const Parameter *parameter = function->parameters ? &function->parameters[argument] : NULL;
  return parameter && (parameter->distinct || parameter->by_value);
}

static bool may_share(const Function *function, uint32_t a, uint32_t b) {
  const Type *first = input_argument_type(function, a), *second = input_argument_type(function, b);
  if (first->kind != second->kind || !has_buffer(first) || must_be_distinct(function, a) ||
      must_be_distinct(function, b))
    return false;
  // Guessed types need not be equal, but one's numbers must not land on the other's pointers.
  return first->element == second->element ||
         (first->kind == TYPE_POINTER && first->count && second->count &&
          is_plain_data(first->element) && is_plain_data(second->element));
}

static int64_t measure(InputMaker *maker, const Type *type, Placement *placement) {
  if (type->kind == TYPE_MEMREF) {
    placement->view = make_view(maker, type);
    return view_span(type, &placement->view);
  }
  placement->is_null = make_is_null(maker, type);
  return placement->is_null ? 0 : (int64_t)make_pointee_count(maker, type);
}

static bool is_shareable(const Placement *placement) {
  return !placement->is_null && !placement->given.start;
}

static void place(Machine *machine, const Function *model, const Input *input,
                  Placement *placements, uint32_t argument) {
  const Type *type = input_argument_type(model, argument);
  InputMaker maker = argument_maker(machine, model, input, argument);
  Placement *placement = &placements[argument];
  *placement = (Placement){.owner = argument};
  Bits span = (Bits)measure(&maker, type, placement);
  placement->given = maker.given;
  bool aliasing = input->number % STYLE_COUNT == STYLE_VARIED && !machine->distinct_arguments &&
                  is_shareable(placement);
  // The first aliasing input overlaps all that it can, exactly; later ones do so in part.
  bool is_first = input->number < STYLE_COUNT;
  for (uint32_t other = 0; aliasing && other < argument && placement->owner == argument; other++) {
    if (may_share(model, other, argument) && is_shareable(&placements[other]) &&
        (is_first || rng_below(&maker.rng, 4))) {
      placement->owner = placements[other].owner;
      placement->shift = is_first ? 0 : (int64_t)rng_below(&maker.rng, 3);
    }
  }
  uint64_t own = type->element->stride,
           unit = input_argument_type(model, placement->owner)->element->stride;
  // A shift must keep what a guessed pointer's accesses and promises need.
  if (type->kind == TYPE_POINTER && unit % type->element->align)
    placement->shift = 0;
  Bits length = (own == unit ? span : (span * own + unit - 1) / unit) + (Bits)placement->shift;
  if (length > (Bits)placements[placement->owner].length)
    placements[placement->owner].length = length > INT64_MAX ? INT64_MAX : (int64_t)length;
}

static void build_placed(InputMaker *maker, const Function *model, Placement *placements,
                         Cell *cells) {
  const Type *type = input_argument_type(model, maker->argument);
  Placement *placement = &placements[maker->argument];
  int64_t unit = (int64_t)input_argument_type(model, placement->owner)->element->stride;
  maker->given = placement->given;
  if (placement->owner != maker->argument)
    placement->view.base =
        pointer_offset(placements[placement->owner].view.base, placement->shift * unit);
  else if (!placement->is_null)
    placement->view.base = make_buffer(maker, type, (uint64_t)placement->length);
  if (type->kind == TYPE_MEMREF)
    view_encode(type, &placement->view, cells);
  else
    *cells = placement->view.base;
}

void input_build(Machine *machine, const Function *function, const Input *input) {
  const Function *model = input->model ? input->model : function;
  const Block *entry = function->body.blocks;
  // Large arguments must not use up the steps that are meant for the function.
  int64_t fuel = machine->fuel;
  machine->fuel = ORACLE_FUEL;
  user_argument_check(machine, input->given, entry->argument_count);
  Placement placements[MAX_SHARING_ARGS];
  for (uint32_t i = 0; i < entry->argument_count && i < MAX_SHARING_ARGS; i++)
    if (has_buffer(input_argument_type(model, i)))
      place(machine, model, input, placements, i);
  for (uint32_t i = 0; i < entry->argument_count; i++) {
    const Type *type = input_argument_type(model, i);
    Cell *cells = machine_cells(machine, &entry->arguments[i]);
    InputMaker maker = argument_maker(machine, model, input, i);
    if (maker.given.kind && type->kind == TYPE_UNSUPPORTED)
      user_argument_reject(machine, &maker.given, "the oracle lacks the argument's type");
    if (has_buffer(type) && i < MAX_SHARING_ARGS)
      build_placed(&maker, model, placements, cells);
    else
      make_value(&maker, type, cells);
    user_argument_finish(machine, &maker.given);
  }
  machine->fuel = fuel;
}

static void describe_buffer(const Machine *machine, const Type *type, uint32_t id, Text *out) {
  format_contents(machine, id, out);
  const Object *object = memory_object(machine, id);
  if (type->kind == TYPE_POINTER && object->align == object->element->align)
    text_printf(out, ", aligned to %u", (unsigned)object->align);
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
             memory_object(machine, cells->object)->kind != OBJECT_INPUT ||
             memory_object(machine, cells->object)->index != i)
      format_value(machine, type, cells, out);
    else
      describe_buffer(machine, type, cells->object, out);
    text_putc(out, '\n');
  }
}

void input_invent(Machine *machine, const Type *type, Rng *rng, Cell *cells) {
  static const Type word = {
      .kind = TYPE_INTEGER, .width = 32, .cells = 1, .size = 4, .stride = 4, .align = 4};
  InputMaker maker = {.machine = machine, .input = &plain_input, .rng = {rng_next(rng)}};
  if (type->kind == TYPE_POINTER && !type->element)
    *cells = make_buffer(&maker, &(Type){.kind = TYPE_POINTER, .element = &word}, INVENTED_WORDS);
  else
    make_value(&maker, type, cells);
}

void input_overwrite(Bytes *bytes, uint64_t start, const Bytes *model, const Type *element,
                     Rng *rng) {
  while (element && (element->kind == TYPE_ARRAY || element->kind == TYPE_VECTOR))
    element = element->element;
  if (element &&
      (element->kind == TYPE_MEMREF || element->kind == TYPE_POINTER || element->is_descriptor))
    return;
  Type word = type_scalar(TYPE_INTEGER, model->size % 4 ? 8 : 32, 1);
  const Type *unit = element && type_is_scalar(element) ? element : &word;
  uint64_t size = model->size < bytes->size - start ? model->size : bytes->size - start;
  InputMaker maker = {.input = &plain_input, .rng = *rng, .style = STYLE_VARIED};
  for (uint64_t at = 0; at + unit->size <= size; at += unit->stride) {
    Cell number = make_number(&maker, unit);
    if (!memchr(model->taint + at, TAINT_ADDRESS, unit->size))
      bytes_write(bytes, start + at, unit, &number);
  }
  *rng = maker.rng;
}

void input_initialize_global(Machine *machine, const Global *global, const Cell *pointer) {
  Rng rng = {hash_bytes(global->name, strlen(global->name))};
  Bytes *bytes = &memory_object(machine, pointer->object)->bytes;
  input_overwrite(bytes, 0, bytes, global->element, &rng);
}
