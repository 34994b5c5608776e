#include "oracle/smt/arguments.h"

#include "oracle/dialects/fir/box.h"
#include "oracle/interp/contract.h"
#include "oracle/interp/inputs.h"
#include "oracle/smt/access.h"
#include "oracle/smt/layout.h"
#include "oracle/smt/write_log.h"

enum {
  EXTENT_BITS = 40, // of an offset, a size or a stride: no buffer has more elements
  MODEST_EXTENT = 4096,
  MOST_CHUNKS = 1024, // of an initial value
  SMALL = 8,
  AMPLE_ALIGN = 64,
  PAGE = 4096,
};

// Globals.

static const char global_attributes[] =
    "constant type global_type value initial_value initVal alignment linkage linkName addr_space "
    "visibility_ unnamed_addr dso_local comdat section dbg_exprs target symref";

static const Function *find_addressed(const Program *program, const char *name) {
  for (uint32_t i = 0; i < program->addressed_count; i++)
    if (string_equal(program->addressed[i]->name, name))
      return program->addressed[i];
  return NULL;
}

const Global *arguments_global_at(const World *world, uint32_t id) {
  const Global *global = NULL;
  for (unsigned side = 0; !global && side < 2 && id - FIRST_SYMBOL < world->symbols.count; side++)
    global = program_find_global(world->machines[side]->program,
                                 world->symbols.items[id - FIRST_SYMBOL]);
  return global;
}

const Function *arguments_function_at(const Encoder *encoder, Term object) {
  const World *world = encoder->world;
  if (!bv_is_constant(object) || object->value - FIRST_SYMBOL >= world->symbols.count)
    return NULL;
  return find_addressed(encoder->machine->program,
                        world->symbols.items[object->value - FIRST_SYMBOL]);
}

static uint32_t symbol_id(Encoder *encoder, const char *name) {
  World *world = encoder->world;
  size_t index = 0;
  while (index < world->symbols.count && !string_equal(world->symbols.items[index], name))
    index++;
  if (FIRST_SYMBOL + index == FIRST_ARGUMENT)
    encoder_refuse(encoder, "with more than %d globals", FIRST_ARGUMENT - FIRST_SYMBOL);
  if (index == world->symbols.count) {
    LIST_PUSH(world->symbols, name);
    world->has_learnt = true;
  }
  return FIRST_SYMBOL + (uint32_t)index;
}

Scalar arguments_symbol(Encoder *encoder, const char *name) {
  return allocation_start(encoder, symbol_id(encoder, name));
}

static Word initial_bytes(Encoder *encoder, const Machine *machine, const Bytes *bytes, uint64_t at,
                          unsigned size) {
  Type pointer = type_scalar(TYPE_POINTER, 64, 1);
  Cell cell = {0};
  if (size == pointer.size)
    bytes_read(bytes, at, &pointer, &cell);
  if (cell.taint == TAINT_ADDRESS) {
    const Object *object = memory_object(machine, cell.object);
    const Program *program = machine->program;
    if (object->kind != OBJECT_GLOBAL && object->kind != OBJECT_FUNCTION)
      encoder_refuse(encoder, "with a global that points at no symbol");
    Scalar address =
        access_offset(arguments_symbol(encoder, object->kind == OBJECT_GLOBAL
                                                    ? program->globals[object->index]->name
                                                    : program->functions[object->index]->name),
                      encoder_word(encoder, (int64_t)(cell.bits - object->address)));
    return word_from_scalar(&address);
  }
  Word word;
  for (unsigned i = 0; i < size; i++) {
    cell = bytes_at(bytes, at + i);
    bool is_open = cell.taint == TAINT_UNSPECIFIED || cell.taint == TAINT_OPEN_NAN;
    Scalar scalar = is_open ? scalar_of(bv_constant(encoder->terms, 8, cell.bits))
                            : scalar_from_cell(encoder->terms, &cell, 8);
    scalar.open = bv_like(scalar.bits, is_open ? cell.unknown : 0);
    Word byte = word_from_scalar(&scalar);
    word = word_append(i ? &word : NULL, &byte, encoder->big_endian);
  }
  return word;
}

static void write_initial_value(Encoder *encoder, const Machine *machine, const Global *global,
                                Spot start) {
  const Bytes *bytes = &memory_object(machine, memory_global(machine, global).object)->bytes;
  if (!bytes->size)
    return;
  Word fill = initial_bytes(encoder, machine, bytes, bytes->size - 1, 1);
  const WriteLog *log = write_log_fill(encoder, encoder->state.memory, start, NULL, &fill);
  for (uint64_t at = 0, chunks = 0, last = bytes->size - 1; at < bytes->size; at += 8) {
    unsigned size = bytes->size - at < 8 ? (unsigned)(bytes->size - at) : 8;
    bool is_filled = true;
    for (uint64_t i = at; i < at + size; i++)
      is_filled &= bytes->data[i] == bytes->data[last] && bytes->taint[i] == bytes->taint[last] &&
                   bytes->unknown[i] == bytes->unknown[last] && bytes->taint[i] != TAINT_ADDRESS;
    if (is_filled)
      continue;
    if (++chunks > MOST_CHUNKS)
      encoder_refuse(encoder, "with an initial value as large as that of @%s", global->name);
    Word word = initial_bytes(encoder, machine, bytes, at, size);
    log = write_log_put(encoder, log, spot_plus(start, at), &word);
  }
  encoder->state.memory = log;
}

static void add_symbol(Encoder *encoder, uint32_t id) {
  World *world = encoder->world;
  const char *name = world->symbols.items[id - FIRST_SYMBOL];
  const Machine *machine = program_find_global(encoder->machine->program, name)
                               ? encoder->machine
                               : world->machines[!encoder->is_target];
  const Global *global = program_find_global(machine->program, name);
  Allocation *allocation = allocation_add(encoder, id, global ? OBJECT_GLOBAL : OBJECT_FUNCTION);
  allocation->read_only = !global || global->is_constant;
  allocation->is_unlisted = !global || !global->is_public;
  allocation_fix(encoder, allocation, encoder_word(encoder, 0), 1);
  if (!global)
    return;
  const Object *object = memory_object(machine, memory_global(machine, global).object);
  const char *unknown = encoder_unknown_attribute(world, global->attributes, global_attributes);
  if (unknown)
    encoder_refuse(encoder, "with the attribute '%s' of @%s", unknown, name);
  if (object->state != OBJECT_LIVE || !encoder_knows_type(world, global->element))
    encoder_refuse(encoder, "with the type or initial value of @%s", name);
  allocation_fix(encoder, allocation, encoder_word(encoder, (int64_t)object->size), object->align);
  Scalar start = allocation_start(encoder, id);
  if (global->initialize != input_initialize_global)
    write_initial_value(encoder, machine, global, (Spot){start.object, start.bits, 8});
}

// One that the function never names is seen at its return all the same.
static void name_changed_globals(Encoder *encoder) {
  Machine *const *machines = encoder->world->machines;
  for (uint32_t i = 0; i < machines[0]->program->global_count; i++) {
    const Global *before = machines[0]->program->globals[i];
    const Global *after = program_find_global(machines[1]->program, before->name);
    if (!after || before->is_constant)
      continue;
    const Bytes *old =
        &memory_object(machines[0], memory_global(machines[0], before).object)->bytes;
    const Bytes *new = &memory_object(machines[1], memory_global(machines[1], after).object)->bytes;
    if (old->size != new->size || (old->size && memcmp(old->data, new->data, 3 * old->size) != 0))
      symbol_id(encoder, before->name);
  }
}

// Arguments.

typedef struct {
  Encoder *encoder;
  const Function *model;
  uint32_t argument, made;
} Maker;

static Term fresh(Maker *maker, unsigned width) {
  return encoder_unknown(maker->encoder, UNKNOWN_ARGUMENT,
                         (uint64_t)maker->argument << 32 | maker->made++, width, NULL);
}

static void assume(const Maker *maker, Term fact) {
  World *world = maker->encoder->world;
  world->assumed = maker->encoder->is_target ? world->assumed : bv_and(world->assumed, fact);
}

static void wish(const Maker *maker, Term condition) {
  if (!maker->encoder->is_target)
    LIST_PUSH(maker->encoder->world->small, condition);
}

static Term fresh_extent(Maker *maker, bool is_signed) {
  Term extent = bv_resize(fresh(maker, EXTENT_BITS), 64, is_signed);
  encoder_wild(maker->encoder, bv_not(bv_between(extent, is_signed, MODEST_EXTENT)));
  wish(maker, bv_between(extent, 0, SMALL));
  return extent;
}

// Between a quarter and fifteen, with few digits, or zero.
static Term is_plain_float(Term bits, RealFormat format) {
  unsigned fraction = real_fraction_width(format);
  Term magnitude = bv_and(bits, bv_like(bits, bits_mask(bits->width - 1)));
  Term is_near = bv_and(bv_ule(bv_like(bits, real_encode(0.25, format)), magnitude),
                        bv_ult(magnitude, bv_like(bits, real_encode(16, format))));
  return bv_or(bv_equals(bits, 0),
               bv_and(is_near, bv_equals(bv_extract(bits, 0, fraction - 3), 0)));
}

Term arguments_is_plain(const Type *type, Term bits) {
  if (type->format != REAL_OTHER)
    return is_plain_float(bits, type->format);
  return type->kind == TYPE_INTEGER && type->width > 4 ? bv_between(bits, -1, SMALL)
                                                       : bv_constant(bits->terms, 1, 1);
}

// Folders may assume that a logical is 0 or 1.
static Scalar make_number(Maker *maker, const Type *type) {
  Term bits = bv_resize(fresh(maker, type->is_logical ? 1 : type->width), type->width, false);
  if (type->kind == TYPE_POINTER)
    encoder_wild(maker->encoder, bv_any(bits));
  else
    wish(maker, arguments_is_plain(type, bits));
  return scalar_of(bits);
}

static const Type *type_of(const Maker *maker, uint32_t argument) {
  return maker->model->body.blocks->arguments[argument].type;
}

static bool has_buffer(const Type *type) {
  return type->kind == TYPE_MEMREF || type->is_descriptor ||
         (type->kind == TYPE_POINTER && type->width == 64);
}

static bool is_distinct(const Maker *maker, uint32_t argument) {
  return contract_parameter(maker->model->contract, argument)->distinct;
}

static Term or_else(Maker *maker, Term object, uint32_t id, bool can_replay) {
  Term is_taken = fresh(maker, 1);
  wish(maker, bv_not(is_taken));
  encoder_wild(maker->encoder, can_replay ? bv_like(is_taken, 0) : is_taken);
  return bv_ite(is_taken, bv_like(object, id), object);
}

// Its own buffer, an earlier argument's, or a global.
static Term choose_object(Maker *maker) {
  Encoder *encoder = maker->encoder;
  const Type *element = type_of(maker, maker->argument)->element;
  Term object = allocation_start(encoder, FIRST_ARGUMENT + maker->argument).object;
  Allocation *own = allocation_add(encoder, (uint32_t)object->value, OBJECT_INPUT);
  encoder_wild(encoder,
               bv_not(allocation_is_modest(encoder, (Spot){object, encoder_word(encoder, 0), 1})));
  own->escaped_at = is_distinct(maker, maker->argument) ? UINT32_MAX : 0;
  if (own->escaped_at || encoder->world->distinct_arguments)
    return object;
  for (uint32_t i = 0; i < maker->argument; i++)
    if (has_buffer(type_of(maker, i)) && !is_distinct(maker, i))
      object = or_else(maker, object, FIRST_ARGUMENT + i,
                       element == type_of(maker, i)->element &&
                           type_of(maker, i)->is_descriptor ==
                               type_of(maker, maker->argument)->is_descriptor &&
                           (element || type_of(maker, i) == type_of(maker, maker->argument)));
  for (uint32_t id = FIRST_SYMBOL; id < FIRST_SYMBOL + encoder->world->symbols.count; id++) {
    const Global *global = arguments_global_at(encoder->world, id);
    if (global && !global->is_unaliased)
      object = or_else(maker, object, id,
                       global->is_public && !global->is_constant &&
                           !type_of(maker, maker->argument)->is_descriptor &&
                           (!element || element == global->element));
  }
  return object;
}

// A typed buffer is as aligned as its elements, and starts a whole number of them into its object.
static Scalar make_base(Maker *maker, uint64_t step, uint64_t align) {
  Encoder *encoder = maker->encoder;
  Scalar base = scalar_of(bv_times(bv_resize(fresh(maker, EXTENT_BITS), 64, false), (int64_t)step));
  base.object = choose_object(maker);
  Spot spot = {base.object, base.bits, 1};
  assume(maker, allocation_is_aligned(encoder, spot, align));
  encoder_wild(encoder, bv_not(allocation_is_modest(encoder, spot)));
  // As in the interpreter's own inputs, since a lowering may take a view of it to be aligned.
  const Type *type = type_of(maker, maker->argument);
  Spot own = {bv_like(base.object, FIRST_ARGUMENT + maker->argument), base.bits, 1};
  if (type->element || type->is_descriptor)
    encoder_wild(encoder, bv_and(bv_eq(base.object, own.object),
                                 bv_not(allocation_is_aligned(encoder, own, PAGE))));
  wish(maker, bv_equals(base.bits, 0));
  wish(maker, allocation_is_aligned(encoder, spot, AMPLE_ALIGN));
  return base;
}

static Scalar make_pointer(Maker *maker, const Type *type) {
  Encoder *encoder = maker->encoder;
  const Type *element =
      type->element && type->element->kind != TYPE_UNSUPPORTED ? type->element : NULL;
  uint64_t align = element ? element->align : 1;
  Scalar pointer = make_base(maker, align, align), null = scalar_of(encoder_word(encoder, 0));
  Spot spot = {pointer.object, pointer.bits, 1};
  const Type *pointee = contract_parameter(maker->model->contract, maker->argument)->pointee;
  if (pointee) {
    assume(maker, allocation_holds(encoder, spot, encoder_word(encoder, (int64_t)pointee->size)));
    encoder_wild(encoder, bv_not(allocation_is_aligned(encoder, spot, pointee->align)));
    return pointer;
  }
  if (element && !type->unranked)
    assume(maker, allocation_holds(encoder, spot, encoder_word(encoder, (int64_t)element->stride)));
  Term size = allocation_size(encoder, pointer.object);
  wish(maker,
       bv_ule(size, bv_like(size, element && !type->unranked ? element->stride : SMALL * SMALL)));
  // Of Fortran's references, only an optional one may be null.
  if (type->is_unaliased &&
      !(contract_parameter(maker->model->contract, maker->argument)->promises & PARAMETER_OPTIONAL))
    return pointer;
  Term is_null = fresh(maker, 1);
  wish(maker, bv_not(is_null));
  return scalar_ite(is_null, &null, &pointer);
}

static void make_memref(Maker *maker, const Type *type, Scalar *cells) {
  Encoder *encoder = maker->encoder;
  Layout view = {.base = make_base(maker, type->element->stride, type->element->align),
                 .rank = type->rank};
  for (unsigned i = 0; i < view.rank; i++) {
    view.sizes[i] = type->shape[i] == DYNAMIC ? fresh_extent(maker, false)
                                              : encoder_word(encoder, type->shape[i]);
    if (type->shape[i] == DYNAMIC && !encoder->is_target)
      LIST_PUSH(encoder->world->sizes, view.sizes[i]);
  }
  layout_set_row_major(encoder, &view);
  Term is_ordinary = encoder_truth(encoder, true);
  for (unsigned i = 0; type->layout_map && i < view.rank; i++) {
    view.strides[i] = type->mapped                  ? encoder_word(encoder, 0)
                      : type->strides[i] == DYNAMIC ? fresh_extent(maker, true)
                                                    : encoder_word(encoder, type->strides[i]);
    is_ordinary = bv_but(is_ordinary, bv_negative(view.strides[i]));
  }
  if (type->layout_map && !type->mapped) {
    view.offset =
        type->offset == DYNAMIC ? fresh_extent(maker, false) : encoder_word(encoder, type->offset);
    encoder_wild(encoder, bv_not(bv_and(is_ordinary, layout_is_spread(encoder, &view))));
    for (unsigned i = 0; i < view.rank; i++)
      assume(maker,
             bv_or(bv_any(view.strides[i]), bv_ule(view.sizes[i], encoder_word(encoder, 1))));
  }
  Term bytes = bv_times(layout_span(encoder, type, &view), (int64_t)type->element->stride);
  Spot spot = {view.base.object, view.base.bits, 1};
  assume(maker, bv_implies(is_ordinary, allocation_holds(encoder, spot, bytes)));
  wish(maker, bv_eq(allocation_size(encoder, spot.object), bytes));
  layout_encode(encoder, type, &view, cells);
}

// One element of a box that states its rank, its type and that type's length; otherwise null.
static const Type *box_unit(const Type *type) {
  if (fir_kind(type) != FIR_BOX)
    return NULL;
  FirEntity entity = fir_entity(NULL, type->source);
  const Type *unit = type->fields->type->element;
  for (unsigned i = 0; unit && i < entity.rank; i++)
    unit = unit->element;
  bool is_plain = !entity.has_open_rank && !entity.has_open_length &&
                  type->cells == BOX_DIMENSIONS + BOX_DIMENSION_CELLS * entity.rank;
  return is_plain && unit && unit->kind != TYPE_UNSUPPORTED ? unit : NULL;
}

// A witness has a box that is present and contiguous.
static void make_box(Maker *maker, const Type *type, Scalar *cells) {
  Encoder *encoder = maker->encoder;
  FirEntity entity = fir_entity(NULL, type->source);
  entity.unit = box_unit(type);
  Box stated = box_of_entity(&entity);
  Cell *plain = ARENA_NEW(&encoder->world->arena, Cell, type->cells);
  box_encode(type, &stated, plain);
  for (uint32_t i = 0; i < type->cells; i++)
    cells[i] = scalar_from_cell(encoder->terms, &plain[i], type_of_cell(type, i)->width);
  unsigned promises = contract_parameter(maker->model->contract, maker->argument)->promises;
  Term bytes = encoder_word(encoder, stated.element_size);
  for (unsigned i = 0; i < entity.rank; i++) {
    Scalar *it = cells + BOX_DIMENSIONS + BOX_DIMENSION_CELLS * i;
    it[0].bits = fresh(maker, 64);
    it[1].bits = entity.extents[i] == DYNAMIC ? fresh_extent(maker, false)
                                              : encoder_word(encoder, entity.extents[i]);
    it[2].bits =
        (promises & PARAMETER_ANY_STRIDE) || entity.holder == FIR_PTR ? fresh(maker, 64) : bytes;
    encoder_wild(encoder, bv_not(bv_and(bv_equals(it[0].bits, 1), bv_eq(it[2].bits, bytes))));
    if (entity.extents[i] == DYNAMIC && !encoder->is_target)
      LIST_PUSH(encoder->world->sizes, it[1].bits);
    bytes = bv_mul(bytes, it[1].bits);
  }
  *cells = make_base(maker, entity.unit->align, entity.unit->align);
  encoder_wild(encoder,
               bv_not(allocation_holds(encoder, (Spot){cells->object, cells->bits, 1}, bytes)));
  wish(maker, bv_eq(allocation_size(encoder, cells->object), bytes));
  // Of one that is absent all cells are zero, and of one that is not associated the base.
  uint32_t counts[] = {entity.holder != FIR_NONE, promises & PARAMETER_OPTIONAL ? type->cells : 0};
  for (size_t i = 0; i < COUNT_OF(counts); i++) {
    Term is_zero = fresh(maker, 1);
    wish(maker, bv_not(is_zero));
    for (uint32_t cell = 0; cell < counts[i]; cell++) {
      Scalar zero = scalar_of(bv_like(cells[cell].bits, 0));
      cells[cell] = scalar_ite(is_zero, &zero, &cells[cell]);
    }
  }
}

static bool has_descriptor(const Type *type) {
  for (uint64_t i = 0; type->fields && i < type->count; i++)
    if (has_descriptor(type->fields[i].type))
      return true;
  return type->is_descriptor || type->kind == TYPE_MEMREF ||
         (type->kind == TYPE_ARRAY && has_descriptor(type->element));
}

static Scalars make_argument(Encoder *encoder, uint32_t argument) {
  Maker maker = {encoder, encoder->world->entries[0], argument, 0};
  const Type *type = type_of(&maker, argument);
  bool is_view = type->kind == TYPE_MEMREF && !type->unranked;
  if (!encoder_knows_type(encoder->world, type) ||
      (!is_view && !box_unit(type) && has_descriptor(type)))
    encoder_refuse(encoder, "with the type of its argument %u", argument);
  Scalar *cells = encoder_new_cells(encoder, type);
  if (is_view)
    make_memref(&maker, type, cells);
  else if (box_unit(type))
    make_box(&maker, type, cells);
  else if (has_buffer(type))
    *cells = make_pointer(&maker, type);
  for (uint32_t i = 0; !has_buffer(type) && i < type->cells; i++)
    cells[i] = make_number(&maker, type_of_cell(type, i));
  return cells;
}

// Before the run the outside has had its turn, so any variable may hold anything.
void arguments_begin(Encoder *encoder) {
  World *world = encoder->world;
  uint32_t count = world->entries[0]->body.blocks->argument_count;
  if (count > FIRST_FOREIGN - FIRST_ARGUMENT)
    encoder_refuse(encoder, "with so many arguments");
  name_changed_globals(encoder);
  const WriteLog *start = encoder->start = encoder->state.memory = write_log_start(encoder);
  for (size_t i = 0; i < world->symbols.count; i++)
    add_symbol(encoder, FIRST_SYMBOL + (uint32_t)i);
  if (encoder->state.memory != start)
    encoder->state.memory = write_log_yield(encoder, encoder->state.memory, true);
  encoder->arguments = ARENA_NEW(&world->arena, Scalars, count + 1);
  for (uint32_t i = 0; i < count; i++)
    encoder->arguments[i] = make_argument(encoder, i);
}
