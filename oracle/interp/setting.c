#include "oracle/interp/setting.h"

#include "oracle/interp/contract.h"
#include "oracle/interp/inputs.h"
#include "oracle/interp/memory.h"
#include "oracle/interp/observe.h"
#include "oracle/interp/scenario.h"
#include "oracle/program/descriptor.h"
#include "oracle/program/dialect.h"

enum { MAX_FOLLOWED = 256 };

static bool is_variable(const Global *global) {
  return global->is_public && !global->is_constant;
}

static bool has_buffer(const Type *type) {
  return type->kind == TYPE_MEMREF || type->is_descriptor ||
         (type->kind == TYPE_POINTER && type->element);
}

static bool is_opaque(const Function *function, uint32_t argument) {
  const Type *type = function->body.blocks->arguments[argument].type;
  return type->kind == TYPE_POINTER && !type->element;
}

static bool may_be_shared(const Parameter *parameter) {
  return !parameter->distinct && !parameter->by_value;
}

static bool holds_pointers(const Type *type) {
  for (uint64_t i = 0; type->fields && i < type->count; i++)
    if (holds_pointers(type->fields[i].type))
      return true;
  return type->kind == TYPE_ARRAY ? holds_pointers(type->element)
                                  : type->kind == TYPE_POINTER || type->kind == TYPE_MEMREF;
}

static const Type *innermost(const Type *type) {
  return type->kind == TYPE_ARRAY ? innermost(type->element) : type;
}

static bool leads_to_pointers(const Type *type) {
  const Type *pointee = (type->is_descriptor ? type->fields->type : type)->element;
  return has_buffer(type) && pointee && holds_pointers(pointee);
}

static bool may_be_pointee(const Global *global) {
  return is_variable(global) && !global->is_unaliased;
}

// A variable that the outside may point at a buffer.
static bool is_open_pointer(const Global *global) {
  const Type *type = global->element;
  return is_variable(global) && global->count == 1 && type->kind == TYPE_POINTER &&
         !type->element && type->width == 64;
}

static bool may_point_at(const Function *function, uint32_t argument, const Global *global) {
  const Type *type = input_argument_type(function, argument);
  const Type *pointee = (type->is_descriptor ? type->fields->type : type)->element;
  return may_be_pointee(global) && pointee &&
         (is_opaque(function, argument) || innermost(pointee) == innermost(global->element));
}

// A memref's first dynamic one, or else its rank.
static unsigned open_dimension(const Type *type) {
  unsigned i = 0;
  while (i < type->rank &&
         (type->kind != TYPE_MEMREF || type->unranked || type->shape[i] != DYNAMIC))
    i++;
  return i;
}

static void empty_memref(const Type *type, Cell *cells) {
  View view;
  view_decode(type, cells, &view);
  view.sizes[open_dimension(type)] = 0;
  if (!type->layout_map)
    view_set_row_major(&view);
  view_encode(type, &view, cells);
}

static bool applies_to_argument(const Program *source, const Function *function,
                                const Setting *setting) {
  const Parameter *parameter = contract_parameter(function->contract, setting->argument);
  const Type *type = input_argument_type(function, setting->argument);
  bool is_bare = is_opaque(function, setting->argument) && !parameter->pointee;
  if (!has_buffer(type))
    return false;
  switch (setting->kind) {
  case SETTING_NULL: return is_bare || (parameter->promises & PARAMETER_OPTIONAL);
  case SETTING_EMPTY: return is_bare || open_dimension(type) < type->rank;
  case SETTING_CONSTANT: return !parameter->pointee;
  case SETTING_STRIDED: return parameter->promises & PARAMETER_ANY_STRIDE;
  case SETTING_UNALIGNED: return type->kind == TYPE_MEMREF;
  default:
    return leads_to_pointers(type)
               ? may_be_pointee(source->globals[setting->global])
               : may_be_shared(parameter) &&
                     may_point_at(function, setting->argument, source->globals[setting->global]);
  }
}

static bool applies(const Program *source, const Function *function, const Setting *setting) {
  uint32_t count = function->body.blocks->argument_count;
  if (setting->kind >= SETTING_NULL)
    return setting->argument < count && (setting->kind != SETTING_GLOBAL || source->global_count) &&
           applies_to_argument(source, function, setting);
  if (setting->kind == SETTING_LONG_FLOATS)
    return source->arithmetic_hash != 0;
  for (uint32_t i = 0; setting->kind != SETTING_BUSY && i < source->global_count; i++)
    if ((setting->kind == SETTING_WRITTEN_GLOBALS ? is_variable
                                                  : is_open_pointer)(source->globals[i]))
      return true;
  for (uint32_t i = 0; setting->kind == SETTING_SHARED_POINTEES && i < count; i++) {
    const Type *type = input_argument_type(function, i);
    if ((contract_parameter(function->contract, i)->promises & PARAMETER_NO_ALIAS) ||
        (type->kind == TYPE_STRUCT ? holds_pointers(type) : leads_to_pointers(type)))
      return true;
  }
  return setting->kind == SETTING_BUSY;
}

bool setting_next(const Program *source, const Function *function, Setting *setting) {
  do {
    if (setting->kind == SETTING_GLOBAL && ++setting->global < source->global_count)
      continue;
    setting->global = 0;
    if (setting->kind >= SETTING_NULL &&
        ++setting->argument < function->body.blocks->argument_count)
      continue;
    if (setting->kind == SETTING_GLOBAL)
      return false;
    *setting = (Setting){.kind = setting->kind + 1};
  } while (!applies(source, function, setting));
  return true;
}

static _Noreturn void give_up(Machine *machine) {
  machine_stop(machine, STOP_UNSUPPORTED, "the input does not fit its setting");
}

// Null when this version lacks it.
static Object *find_global(Machine *machine, const Global *model) {
  const Global *global = program_find_global(machine->program, model->name);
  return global ? memory_object(machine, memory_global(machine, global).object) : NULL;
}

static void write_globals(Machine *machine, const Program *source, const Input *input) {
  for (uint32_t i = 0; i < source->global_count; i++) {
    const Global *global = source->globals[i];
    Object *object = is_variable(global) ? find_global(machine, global) : NULL;
    Rng rng = {hash_combine(input->number, i)};
    if (object && object->state == OBJECT_LIVE && !holds_pointers(global->element))
      input_overwrite(&object->bytes, 0, &object->bytes, global->element, &rng);
  }
}

// Both runs make the buffers, so that those pair up even when a global is gone.
static void point_globals(Machine *machine, const Program *source, bool only_external) {
  for (uint32_t i = 0; i < source->global_count; i++) {
    const Global *global = source->globals[i];
    if (!is_open_pointer(global) ||
        (only_external && global->initialize != input_initialize_global))
      continue;
    Cell pointer;
    input_invent(machine, global->element, &(Rng){i}, &pointer);
    memory_object(machine, pointer.object)->index = NO_ARGUMENT;
    machine_since(machine, 2);
    Object *object = find_global(machine, global);
    if (object && object->state == OBJECT_LIVE && object->size >= type_word.size)
      bytes_write(&object->bytes, 0, &type_word, &pointer);
  }
}

// The size of a guessed buffer is only an upper bound.
static void point_at_global(Machine *machine, const Global *model, bool is_guessed, Cell *pointer) {
  const Object *own = memory_object(machine, pointer->object);
  Object *global = find_global(machine, model);
  if (!global || global->state != OBJECT_LIVE || (global->size < own->size && !is_guessed))
    give_up(machine);
  *pointer = memory_start(machine, (uint32_t)(global - machine->objects.items));
}

// The pointers in and behind the arguments that other pointers may equal.
typedef struct {
  Cell *cell; // an argument's; null for one in memory
  Cell place; // of one in memory
  uint32_t object;
} Holder;
typedef struct {
  Machine *machine;
  Holder items[MAX_FOLLOWED];
  unsigned count, followed;
} Holders;

static void follow_object(Holders *holders, uint32_t id);

static void follow(Holders *holders, const Cell *pointer, Holder holder, bool may_alias) {
  if (pointer->taint != TAINT_ADDRESS || holders->followed++ >= MAX_FOLLOWED ||
      memory_object(holders->machine, pointer->object)->kind != OBJECT_INPUT)
    return;
  holder.object = pointer->object;
  if (may_alias)
    holders->items[holders->count++] = holder;
  follow_object(holders, pointer->object);
}

static void follow_stored(Holders *holders, const Type *type, Cell place) {
  if (!holds_pointers(type) || holders->followed >= MAX_FOLLOWED)
    return;
  if (type->kind == TYPE_POINTER || type->kind == TYPE_MEMREF || type->is_descriptor) {
    const Object *object = memory_object(holders->machine, place.object);
    Cell pointer = cell_of(0);
    if (type->size >= type_word.size)
      bytes_read(&object->bytes, (uint64_t)place.bits - object->address, &type_word, &pointer);
    follow(holders, &pointer, (Holder){.place = place}, !type->is_unaliased);
    return;
  }
  for (uint64_t i = 0; i < type->count && i < MAX_FOLLOWED; i++)
    follow_stored(holders, type->fields ? type->fields[i].type : type->element,
                  pointer_offset(place, (int64_t)(type->fields ? type->fields[i].offset
                                                               : i * type->element->stride)));
}

static void follow_object(Holders *holders, uint32_t id) {
  const Object *object = memory_object(holders->machine, id);
  if (!object->element || !object->element->stride || !object->bytes.pointees)
    return;
  Type all = type_array(object->element, object->size / object->element->stride);
  follow_stored(holders, &all, memory_start(holders->machine, id));
}

// noalias pointers may be equal as long as nothing is written, which the run watches.
static void find_holders(Holders *holders, const Function *model, const Block *entry,
                         bool with_noalias) {
  for (uint32_t i = 0; i < entry->argument_count; i++) {
    Cell *cells = machine_cells(holders->machine, &entry->arguments[i]);
    const Parameter *parameter = contract_parameter(model->contract, i);
    if (has_buffer(input_argument_type(model, i)))
      follow(holders, cells, (Holder){.cell = cells},
             may_be_shared(parameter) ||
                 (with_noalias && is_opaque(model, i) && !parameter->pointee));
  }
}

static void find_global_holders(Holders *holders, const Program *source) {
  Machine *machine = holders->machine;
  for (uint32_t i = 0; i < source->global_count; i++) {
    if (!is_open_pointer(source->globals[i]))
      continue;
    const Object *object = find_global(machine, source->globals[i]);
    if (!object || object->state != OBJECT_LIVE || object->read_only)
      give_up(machine);
    follow_stored(holders, source->globals[i]->element,
                  memory_start(machine, (uint32_t)(object - machine->objects.items)));
  }
}

// Guessed pointers lead to buffers of any type. Where that makes no sense, the source has UB.
static bool may_stand_for(const Object *kept, const Object *other, bool with_pointers) {
  if (with_pointers && kept->element && other->element && kept->size >= other->size &&
      kept->align >= other->align && holds_pointers(kept->element) && !kept->element->source.ptr &&
      !other->element->source.ptr)
    return true;
  return kept->element && other->element && !holds_pointers(kept->element) &&
         !holds_pointers(other->element) && kept->size >= other->size &&
         kept->align >= other->align &&
         (innermost(kept->element) == innermost(other->element) || !kept->element->source.ptr ||
          (!kept->element->dialect && !other->element->dialect &&
           innermost(kept->element)->source.ptr == innermost(other->element)->source.ptr));
}

// Points each at the largest buffer that could be its own.
static void share_pointees(Machine *machine, const Holders *holders, bool with_pointers) {
  for (const Holder *holder = holders->items; holder < holders->items + holders->count; holder++) {
    uint32_t best = holder->object;
    for (unsigned i = 0; i < holders->count; i++)
      if (may_stand_for(memory_object(machine, holders->items[i].object),
                        memory_object(machine, best), with_pointers))
        best = holders->items[i].object;
    Cell pointer = memory_start(machine, best);
    if (best == holder->object)
      continue;
    if (holder->cell)
      *holder->cell = pointer;
    else
      memory_store(machine, &holder->place, &type_word, 0, &pointer);
  }
}

static void share_with_outside(Machine *machine, const Holders *holders) {
  for (unsigned i = 0; i < holders->count; i++) {
    Object *object = memory_object(machine, holders->items[i].object);
    if (!machine->is_target && !object->is_shared)
      LIST_PUSH(machine->observer->escaped, (Escaped){holders->items[i].object, 0});
    object->is_shared = true;
  }
}

static void point_stored_at_global(Machine *machine, const Global *global, uint32_t argument) {
  Holders holders = {.machine = machine};
  follow_object(&holders, argument);
  for (const Holder *holder = holders.items; holder < holders.items + holders.count; holder++) {
    const Type *element = memory_object(machine, holder->object)->element;
    Cell pointer = memory_start(machine, holder->object);
    bool is_guessed = element && !element->source.ptr;
    if (!element || holds_pointers(element) ||
        (!is_guessed && innermost(element)->source.ptr != innermost(global->element)->source.ptr))
      continue;
    point_at_global(machine, global, is_guessed, &pointer);
    memory_store(machine, &holder->place, &type_word, 0, &pointer);
  }
}

static void change_argument(Machine *machine, const Program *source, const Function *model,
                            const Setting *setting, const Type *type, Cell *cells) {
  const Parameter *parameter = contract_parameter(model->contract, setting->argument);
  if (cells->taint != TAINT_ADDRESS)
    give_up(machine);
  Object *object = memory_object(machine, cells->object);
  if (setting->kind == SETTING_NULL)
    type_fill_zero(type, cells);
  else if (setting->kind == SETTING_CONSTANT)
    object->read_only = true;
  else if (setting->kind == SETTING_STRIDED)
    type->dialect->make_strided(type, cells);
  else if (setting->kind == SETTING_EMPTY && type->kind == TYPE_MEMREF)
    empty_memref(type, cells);
  else if (setting->kind == SETTING_UNALIGNED)
    object->align = type->element->align;
  else if (setting->kind == SETTING_GLOBAL &&
           leads_to_pointers(input_argument_type(model, setting->argument)))
    point_stored_at_global(machine, source->globals[setting->global], cells->object);
  else if (setting->kind == SETTING_GLOBAL)
    point_at_global(machine, source->globals[setting->global], type->kind == TYPE_POINTER, cells);
  else if (cells->bits - object->address + parameter->size <= object->size)
    object->size = (uint64_t)cells->bits - object->address + parameter->size;
}

void setting_apply(Machine *machine, const Program *source, const Function *function,
                   const Input *input) {
  const Function *model = input->model ? input->model : function;
  const Block *entry = function->body.blocks;
  const Setting *setting = &input->setting;
  for (uint32_t i = 0; model->parameters && !input->given && i < entry->argument_count; i++)
    parameter_fit_range(&model->parameters[i], entry->arguments[i].type,
                        machine_cells(machine, &entry->arguments[i]));
  if (!input->scenario)
    point_globals(machine, source,
                  setting->kind != SETTING_WRITTEN_GLOBALS &&
                      setting->kind != SETTING_SHARED_POINTEES);
  if (setting->kind == SETTING_PLAIN || (input->scenario && setting->kind != SETTING_BUSY))
    return;
  machine_since(machine, 2);
  if (setting->kind == SETTING_WRITTEN_GLOBALS) {
    write_globals(machine, source, input);
  } else if (setting->kind >= SETTING_NULL) {
    const Register *argument = &entry->arguments[setting->argument];
    change_argument(machine, source, model, setting, argument->type,
                    machine_cells(machine, argument));
  } else if (!machine->distinct_arguments && setting->kind != SETTING_LONG_FLOATS) {
    Holders holders = {.machine = machine};
    find_holders(&holders, model, entry, setting->kind != SETTING_BUSY && input->number % 2);
    if (setting->kind == SETTING_BUSY) {
      share_with_outside(machine, &holders);
    } else {
      find_global_holders(&holders, source);
      share_pointees(machine, &holders, input->number % 4 >= 2);
    }
  }
}

void setting_describe(const Program *source, const Setting *setting, Text *out) {
  switch (setting->kind) {
  case SETTING_BUSY:
    text_puts(out, "  external functions, other threads and devices do all that they may\n");
    break;
  case SETTING_WRITTEN_GLOBALS:
    text_puts(out, "  the public globals were written before the call\n");
    break;
  case SETTING_SHARED_POINTEES:
    text_puts(out, "  the pointers in and behind the arguments share their buffers\n");
    break;
  case SETTING_EMPTY:
    text_printf(out, "  %%arg%u leads to no more bytes than it promises\n", setting->argument);
    break;
  case SETTING_CONSTANT:
    text_printf(out, "  %%arg%u points at constant memory\n", setting->argument);
    break;
  case SETTING_STRIDED:
    text_printf(out, "  %%arg%u has only every other element of that\n", setting->argument);
    break;
  case SETTING_UNALIGNED:
    text_printf(out, "  %%arg%u is no more aligned than its elements\n", setting->argument);
    break;
  case SETTING_GLOBAL:
    text_printf(out, "  %%arg%u leads to @%s\n", setting->argument,
                source->globals[setting->global]->name);
    break;
  default: break;
  }
}
