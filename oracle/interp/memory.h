// Allocations and the rules for reaching them: provenance, liveness, bounds and alignment.
#ifndef ORACLE_INTERP_MEMORY_H
#define ORACLE_INTERP_MEMORY_H

#include "oracle/interp/machine.h"

#define MAX_LIVE_BYTES (512ULL << 20)
enum { MAX_LIVE_OBJECTS = 1 << 20 };

// Frees every object, and makes those of the program's globals and functions.
void memory_reset(Machine *machine);
void memory_free(Machine *machine);

// Valid until the next allocation.
static inline Object *memory_object(const Machine *machine, uint32_t id) {
  return &machine->objects.items[id];
}

static inline Cell pointer_offset(Cell pointer, int64_t bytes) {
  pointer.bits = (uint64_t)pointer.bits + (uint64_t)bytes;
  return pointer;
}

// Room for `count` elements, or bytes when `element` is null. Returns a pointer to its start.
Cell memory_allocate(Machine *machine, ObjectKind kind, const Type *element, uint64_t count,
                     uint64_t align, Taint fill);
// Frees a heap allocation or an input, given a pointer to its start.
void memory_release(Machine *machine, const Cell *pointer);
// Frees the newest stack objects until `count` are left.
void memory_pop_stack(Machine *machine, size_t count);
Cell memory_start(const Machine *machine, uint32_t id);
Cell memory_global(const Machine *machine, const Global *global);
// Requires that the program takes its address.
Cell memory_function(const Machine *machine, const Function *function);

// The object that a pointer came from, or 0. The target's pointers may have lost their provenance
// on a way that the source's did not take, so those are also looked up by address.
uint32_t memory_provenance(const Machine *machine, const Cell *pointer);
// As memory_provenance, but a pointer with none stops the run.
uint32_t memory_require_object(Machine *machine, const Cell *pointer);
bool memory_is_aligned(const Object *object, uint64_t offset, uint64_t align);

// Valid until the next allocation.
typedef struct {
  Bytes *bytes;
  uint64_t offset;
} Place;

// Checks an access and says where it lands. An `align` of 0 checks no alignment.
Place memory_access(Machine *machine, const Cell *pointer, uint64_t size, uint64_t align,
                    Access access);
void memory_load(Machine *machine, const Cell *pointer, const Type *type, uint64_t align,
                 Cell *cells);
void memory_store(Machine *machine, const Cell *pointer, const Type *type, uint64_t align,
                  const Cell *cells);
// The ranges may overlap.
void memory_move(Machine *machine, const Cell *to, const Cell *from, uint64_t size);
// As memcpy and memmove: no bytes, no demands on the pointers. Only equal ranges always may
// overlap.
void memory_copy(Machine *machine, const Cell *to, uint64_t to_align, const Cell *from,
                 uint64_t from_align, uint64_t size, bool may_overlap);
void memory_fill(Machine *machine, const Cell *to, uint64_t align, const Cell *byte, uint64_t size);

// Marks the stack, and frees the slots allocated since the mark.
Semantics run_stack_save, run_stack_restore;

#endif
