#include "oracle/interp/debug_values.h"

#include "oracle/interp/format.h"
#include "oracle/interp/memory.h"

enum { EXACT = 1, OPEN = 2 };

void debug_clear(DebugValues *debug) {
  map_clear(&debug->slots);
  map_clear(&debug->values);
  map_clear(&debug->sized);
}

void debug_free(DebugValues *debug) {
  map_free(&debug->slots);
  map_free(&debug->values);
  map_free(&debug->sized);
}

static uint64_t value_key(uint64_t variable, const Cell *cell) {
  return hash_combine(hash_combine(variable, (uint64_t)cell->bits), (uint64_t)(cell->bits >> 64));
}

static void remember(DebugValues *debug, uint64_t variable, uint64_t size, const Cell *cell) {
  map_slot(&debug->sized, hash_combine(variable, size))->number |= cell->taint ? OPEN : EXACT;
  map_slot(&debug->values, value_key(variable, cell));
}

void debug_note_contents(Machine *machine, uint32_t id) {
  const Object *object = memory_object(machine, id);
  const MapValue *slot =
      machine->is_target ? NULL : map_find(&machine->debug->slots, object->address);
  if (!slot || !object->accesses || !object->size || object->size > sizeof(Bits))
    return;
  Type whole = type_scalar(TYPE_INTEGER, (unsigned)object->size * 8, 1);
  Cell cell;
  bytes_read(&object->bytes, 0, &whole, &cell);
  remember(machine->debug, slot->number, object->size, &cell);
}

void debug_give_up(Machine *machine, uint64_t variable) {
  map_slot(&machine->debug->sized, variable)->number = OPEN;
}

void debug_declare(Machine *machine, uint64_t variable, const Cell *pointer) {
  if (machine->is_target || pointer->taint != TAINT_ADDRESS)
    return;
  const Object *object = memory_object(machine, pointer->object);
  MapValue *slot = map_slot(&machine->debug->slots, (uint64_t)pointer->bits);
  // One slot follows one variable, and only a whole slot's death is noted.
  if ((slot->number && slot->number != variable) || object->kind != OBJECT_STACK ||
      pointer->bits != object->address)
    debug_give_up(machine, variable);
  else
    slot->number = variable;
}

void debug_value(Machine *machine, uint64_t variable, const Type *type, const Cell *cell) {
  DebugValues *debug = machine->debug;
  if (!type_is_scalar(type))
    return;
  if (!machine->is_target) {
    remember(debug, variable, type->size, cell);
    return;
  }
  const MapValue *sized = map_find(&debug->sized, hash_combine(variable, type->size));
  if (cell->taint || !sized || sized->number != EXACT || map_find(&debug->sized, variable) ||
      map_find(&debug->values, value_key(variable, cell)))
    return;
  text_clear(&machine->scratch_text);
  format_value(machine, type, cell, &machine->scratch_text);
  machine_stop(machine, STOP_UB, "a debug value that its variable never had: %s",
               text_string(&machine->scratch_text));
}
