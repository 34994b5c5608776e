#include "oracle/interp/memory.h"

#include "oracle/interp/debug_values.h"
#include "oracle/interp/loan.h"
#include "oracle/interp/race.h"
#include "oracle/interp/trace.h"
#include "oracle/program/slice.h"

#include <inttypes.h>

enum {
  FIRST_ADDRESS = 0x10000000,
  ROUND_ADDRESS = 1024,
  GAP = 64, // between objects, so that no pointer past one is a pointer into the next
  // Dead objects keep their records, and so their good messages, until there are this many.
  // After that a dangling pointer is still caught: addresses are never reused.
  KEPT_RECORDS = 1 << 16,
  BYTES_A_STEP = 64,
};

static uint32_t add_object(Machine *machine, Object object) {
  // Exactly as aligned as declared, so that its address shows nothing that is not promised.
  object.address = round_up(machine->next_address, 2 * object.align) + object.align;
  // Rounding up what malloc gave the target then moves nothing, so offsets stay the source's.
  if (machine->is_target && object.kind == OBJECT_HEAP && !object.element)
    object.address = round_up(object.address, ROUND_ADDRESS);
  machine->next_address = object.address + object.size + GAP;
  machine->live_bytes += object.bytes.size;
  if (machine->objects.count >= KEPT_RECORDS && machine->reusable_objects.count) {
    uint32_t id = machine->reusable_objects.items[--machine->reusable_objects.count];
    machine->objects.items[id] = object;
    return id;
  }
  LIST_PUSH(machine->objects, object);
  return (uint32_t)machine->objects.count - 1;
}

static bool has_room(const Machine *machine, Bits size) {
  return size <= MAX_LIVE_BYTES - machine->live_bytes;
}

static void add_global(Machine *machine, const Global *global) {
  Object object = {.kind = OBJECT_GLOBAL,
                   .state = OBJECT_UNAVAILABLE,
                   .align = global->align ? global->align : 1,
                   .index = (uint32_t)machine->objects.count - 1,
                   .element = global->element};
  Bits size = (Bits)global->count * global->element->stride;
  if (global->element->kind != TYPE_UNSUPPORTED && !global->is_refused && has_room(machine, size)) {
    object.state = OBJECT_LIVE;
    object.size = (uint64_t)size;
    object.bytes = bytes_create(object.size, global->fill, machine->program->layout->big_endian);
  }
  add_object(machine, object);
}

static void drop_objects(Machine *machine) {
  for (size_t i = 0; i < machine->objects.count; i++)
    if (machine->objects.items[i].bytes.data)
      bytes_free(&machine->objects.items[i].bytes);
  machine->objects.count = machine->stack_objects.count = machine->reusable_objects.count = 0;
  machine->live_bytes = 0;
}

void memory_reset(Machine *machine) {
  const Program *program = machine->program;
  drop_objects(machine);
  machine->next_address = FIRST_ADDRESS;
  machine->stack_use = machine->stack_peak = (StackUse){0};
  machine->stack_limit = (StackUse){UINT64_MAX, UINT64_MAX};
  machine->saved_stacks.count = 0;
  map_clear(&machine->stack_marks);
  add_object(machine, (Object){.state = OBJECT_DEAD, .align = 1});
  for (uint32_t i = 0; i < program->global_count; i++)
    add_global(machine, program->globals[i]);
  for (uint32_t i = 0; i < program->addressed_count; i++)
    add_object(machine, (Object){.kind = OBJECT_FUNCTION,
                                 .align = 1,
                                 .read_only = true,
                                 .index = program->addressed[i]->index});
}

void memory_free(Machine *machine) {
  drop_objects(machine);
  LIST_FREE(machine->objects);
  LIST_FREE(machine->stack_objects);
  LIST_FREE(machine->reusable_objects);
  LIST_FREE(machine->saved_stacks);
  map_free(&machine->stack_marks);
  bytes_free(&machine->poison);
}

Cell memory_start(const Machine *machine, uint32_t id) {
  return (Cell){.bits = memory_object(machine, id)->address,
                .unknown = UINT64_MAX,
                .object = id,
                .taint = TAINT_ADDRESS};
}

Cell memory_global(const Machine *machine, const Global *global) {
  return memory_start(machine, 1 + slice_place_of_global(machine->program, global));
}

Cell memory_function(const Machine *machine, const Function *function) {
  return memory_start(machine, 1 + machine->program->global_count +
                                   slice_place_of_function(machine->program, function));
}

static void grow_stack(Machine *machine, uint64_t size) {
  StackUse *use = &machine->stack_use, *peak = &machine->stack_peak;
  use->bytes += size;
  use->slots++;
  peak->bytes = use->bytes > peak->bytes ? use->bytes : peak->bytes;
  peak->slots = use->slots > peak->slots ? use->slots : peak->slots;
  if (use->bytes <= machine->stack_limit.bytes || use->slots <= machine->stack_limit.slots)
    return;
  machine_since(machine, 2);
  machine_stop(machine, STOP_UB,
               "stack that piles up: %" PRIu64 " slots of %" PRIu64 " bytes in all, and no restore",
               use->slots, use->bytes);
}

Cell memory_allocate(Machine *machine, ObjectKind kind, const Type *element, uint64_t count,
                     uint64_t align, Taint fill) {
  Bits size = (Bits)count * (element ? element->stride : 1);
  if (!has_room(machine, size))
    machine_stop(machine, STOP_UNSUPPORTED, "the run allocates more than the limit of %llu MiB",
                 MAX_LIVE_BYTES >> 20);
  if (machine->objects.count - machine->reusable_objects.count > MAX_LIVE_OBJECTS)
    machine_stop(machine, STOP_UNSUPPORTED, "the run holds more than %d allocations",
                 MAX_LIVE_OBJECTS);
  machine_spend(machine, (uint64_t)size / BYTES_A_STEP);
  if (kind == OBJECT_STACK)
    grow_stack(machine, (uint64_t)size);
  Object object = {.bytes =
                       bytes_create((uint64_t)size, fill, machine->program->layout->big_endian),
                   .size = (uint64_t)size,
                   .align = align && align <= UINT32_MAX ? align : 1,
                   .kind = kind,
                   .outlives_calls = kind == OBJECT_STACK && machine->depth == 1,
                   .element = element,
                   .site = machine->current};
  uint32_t id = add_object(machine, object);
  if (kind == OBJECT_STACK)
    LIST_PUSH(machine->stack_objects, id);
  return memory_start(machine, id);
}

static void kill_object(Machine *machine, uint32_t id) {
  Object *object = memory_object(machine, id);
  if (machine->debug)
    debug_note_contents(machine, id);
  object->end = machine->next_address;
  machine->live_bytes -= object->bytes.size;
  bytes_free(&object->bytes);
  object->state = OBJECT_DEAD;
  if (!object->escaped && object->kind != OBJECT_INPUT)
    LIST_PUSH(machine->reusable_objects, id);
}

void memory_release(Machine *machine, const Cell *pointer) {
  uint32_t id = memory_require_object(machine, pointer);
  const Object *object = memory_object(machine, id);
  if (object->kind != OBJECT_HEAP && object->kind != OBJECT_INPUT)
    machine_stop(machine, STOP_UB, "a free of memory that is not on the heap");
  if (object->state == OBJECT_DEAD)
    machine_stop(machine, STOP_UB, "a double free");
  if (pointer->bits != object->address)
    machine_stop(machine, STOP_UB, "a free of a pointer that is not the start of its allocation");
  if (machine->races)
    race_check(machine, object, 0, object->size, ACCESS_WRITE);
  if (object->read_only)
    machine_stop(machine, STOP_UB, "a free of constant memory");
  if (machine->loans.count || machine->scope)
    loans_check(machine, pointer, id, 0, object->size, ACCESS_WRITE | ACCESS_FREE);
  kill_object(machine, id);
}

void memory_pop_stack(Machine *machine, size_t count) {
  while (machine->stack_objects.count > count)
    kill_object(machine, machine->stack_objects.items[--machine->stack_objects.count]);
}

uint32_t memory_provenance(const Machine *machine, const Cell *pointer) {
  if (pointer->taint == TAINT_ADDRESS)
    return pointer->object;
  if (!machine->is_target || pointer->taint != TAINT_UNSPECIFIED)
    return 0;
  for (size_t id = machine->objects.count; id-- > 1;) {
    const Object *object = &machine->objects.items[id];
    if (pointer->bits - object->address <= object->size)
      return (uint32_t)id;
  }
  return 0;
}

uint32_t memory_require_object(Machine *machine, const Cell *pointer) {
  uint32_t id = memory_provenance(machine, pointer);
  if (id)
    return id;
  if (machine_defined(machine, pointer, "an access through") == 0)
    machine_stop(machine, STOP_UB, "an access through a null pointer");
  machine_stop(machine, STOP_UB, "an access through a pointer to no allocation");
}

bool memory_is_aligned(const Object *object, uint64_t offset, uint64_t align) {
  return align <= 1 || ((align <= object->align || object->is_placed) &&
                        ((object->address + offset) & (align - 1)) == 0);
}

// Newer LangRefs let a pass speculate a load from a slot outside its lifetime, and older ones do
// not.
static Place refuse_access(Machine *machine, const Object *object, uint64_t offset, uint64_t size,
                           Access access) {
  if (machine->is_target && object->state == OBJECT_DORMANT && access == ACCESS_READ &&
      offset <= object->size && size <= object->size - offset) {
    bytes_free(&machine->poison);
    machine->poison = bytes_create(size, TAINT_POISON, object->bytes.big_endian);
    return (Place){&machine->poison, 0};
  }
  if (object->state == OBJECT_UNAVAILABLE) {
    const Global *global = machine->program->globals[object->index];
    machine_stop(machine, STOP_UNSUPPORTED, "the oracle lacks %s of @%s",
                 global->is_refused ? "an attribute" : "the type or initializer", global->name);
  }
  if (object->state != OBJECT_LIVE && object->kind == OBJECT_STACK)
    machine_stop(machine, STOP_UB, "an access to a stack slot outside its lifetime");
  if (object->state != OBJECT_LIVE)
    machine_stop(machine, STOP_UB, "an access to freed memory");
  machine_stop(machine, STOP_UB,
               "an access out of bounds: %" PRIu64 " bytes at offset %" PRId64
               " of an allocation of %" PRIu64,
               size, (int64_t)offset, object->size);
}

static _Noreturn void refuse_misaligned(Machine *machine, const Object *object, uint64_t offset,
                                        uint64_t align) {
  machine->met_misalignment = true;
  machine_stop(machine, STOP_UB,
               "a misaligned access: it needs %" PRIu64 ", at offset %" PRIu64
               " of an allocation aligned to %" PRIu64,
               align, offset, object->align);
}

// LLVM may take a later access to see what a volatile load gave, or what was stored before it.
static void note_busy_access(Machine *machine, uint32_t id, Access access) {
  if (memory_object(machine, id)->is_device)
    machine_stop(machine, STOP_UNSUPPORTED, "an access to memory that a device has changed");
  if (access & ACCESS_WRITE)
    debug_note_contents(machine, id);
}

Place memory_access(Machine *machine, const Cell *pointer, uint64_t size, uint64_t align,
                    Access access) {
  uint32_t id =
      pointer->taint == TAINT_ADDRESS ? pointer->object : memory_require_object(machine, pointer);
  Object *object = memory_object(machine, id);
  uint64_t offset = (uint64_t)pointer->bits - object->address;
  if (object->state != OBJECT_LIVE || offset > object->size || size > object->size - offset)
    return refuse_access(machine, object, offset, size, access);
  if (!memory_is_aligned(object, offset, align))
    refuse_misaligned(machine, object, offset, align);
  if ((access & ACCESS_WRITE) && object->read_only)
    machine_stop(machine, STOP_UB, "a write to constant memory");
  if ((access & ACCESS_WRITE) && object->invariant_size &&
      offset + size > object->invariant_offset &&
      offset < object->invariant_offset + object->invariant_size)
    machine_stop(machine, STOP_UB, "a write to memory that is declared invariant");
  if (size >= BYTES_A_STEP)
    machine_spend(machine, size / 8);
  if (machine->races)
    race_check(machine, object, offset, size, access);
  if (machine->loans.count || machine->scope)
    loans_check(machine, pointer, id, offset, size, access);
  if (machine->debug)
    note_busy_access(machine, id, access);
  object->accesses |= access;
  object->recent_accesses |= access;
  if (machine->tracer)
    trace_access(machine, id, offset, size, access);
  return (Place){&object->bytes, offset};
}

void memory_load(Machine *machine, const Cell *pointer, const Type *type, uint64_t align,
                 Cell *cells) {
  Place place = memory_access(machine, pointer, type->size, align, ACCESS_READ);
  bytes_read(place.bytes, place.offset, type, cells);
}

void memory_store(Machine *machine, const Cell *pointer, const Type *type, uint64_t align,
                  const Cell *cells) {
  Place place = memory_access(machine, pointer, type->size, align, ACCESS_WRITE);
  bytes_write(place.bytes, place.offset, type, cells);
}

void memory_move(Machine *machine, const Cell *to, const Cell *from, uint64_t size) {
  memory_copy(machine, to, 0, from, 0, size, true);
}

void memory_copy(Machine *machine, const Cell *to, uint64_t to_align, const Cell *from,
                 uint64_t from_align, uint64_t size, bool may_overlap) {
  if (!size)
    return;
  Place source = memory_access(machine, from, size, from_align, ACCESS_READ);
  Place target = memory_access(machine, to, size, to_align, ACCESS_WRITE);
  if (!may_overlap && source.bytes == target.bytes && source.offset != target.offset &&
      source.offset < target.offset + size && target.offset < source.offset + size)
    machine_stop(machine, STOP_UB, "a memcpy between overlapping ranges");
  bytes_move(target.bytes, target.offset, source.bytes, source.offset, size);
}

void memory_fill(Machine *machine, const Cell *to, uint64_t align, const Cell *byte,
                 uint64_t size) {
  if (!size)
    return;
  Place place = memory_access(machine, to, size, align, ACCESS_WRITE);
  // Copies of one undefined byte are not independent.
  Cell copy = byte->taint == TAINT_ADDRESS || byte->taint == TAINT_UNDEF
                  ? cell_tainted(byte->bits, byte->unknown, TAINT_UNSPECIFIED)
                  : *byte;
  bytes_fill(place.bytes, place.offset, size, &copy);
}

// The mark is the next address, which no slot made before it can have.
void run_stack_save(Machine *machine, const Instr *instr) {
  MapValue *saved = map_slot(&machine->stack_marks, machine->next_address);
  if (!saved->number) {
    LIST_PUSH(machine->saved_stacks, machine->stack_use);
    saved->number = machine->saved_stacks.count;
  }
  *result(machine, instr, 0) = cell_smeared(machine->next_address, TAINT_UNSPECIFIED, 64);
}

void run_stack_restore(Machine *machine, const Instr *instr) {
  const Cell *mark = operand(machine, instr, 0);
  if (mark->taint != TAINT_UNSPECIFIED)
    machine_stop(machine, STOP_UB, "a stack restored to something that was not saved");
  size_t count = machine->stack_objects.count;
  while (count &&
         memory_object(machine, machine->stack_objects.items[count - 1])->address >= mark->bits)
    count--;
  memory_pop_stack(machine, count);
  const MapValue *saved = map_find(&machine->stack_marks, (uint64_t)mark->bits);
  if (saved && machine->saved_stacks.items[saved->number - 1].slots < machine->stack_use.slots)
    machine->stack_use = machine->saved_stacks.items[saved->number - 1];
}
