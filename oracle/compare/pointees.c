// One walk over the function and its callees follows each pointer to a "shape": the list of
// accesses made through it. Pointers that meet in a slot or a block argument get one shape, which
// carries an argument through its spill slot and makes a list's type recursive. A wrong guess only
// costs inputs, on which the source then has undefined behaviour.
#include "oracle/compare/pointees.h"

#include "oracle/interp/elementwise.h"
#include "oracle/interp/machine.h"
#include "oracle/program/dialect.h"

enum {
  MAX_CALL_DEPTH = 4,
  MAX_CALLEE_OPS = 20000,
  MAX_USES = 256,         // of one shape
  MAX_OFFSET = 1 << 24,   // accesses beyond are ignored
  TRAILING_ELEMENTS = 16, // of an array that ends a record
  PROBE_ADDRESS = 1 << 30,
};

typedef struct Shape Shape;
typedef struct {
  Shape *shape; // null when nothing is known
  int64_t offset;
  uint64_t stride; // the least of those that unknown indices add; 0 when there is no such index
} Pointer;

typedef struct Use {
  int64_t offset;
  uint64_t stride;
  const Type *type; // a scalar or vector
  Pointer held;     // when the type is a pointer
  struct Use *next; // by offset
} Use;

struct Shape {
  Shape *merged; // when not null, this one starts at `shift` in that one
  int64_t shift;
  Use *uses;
  unsigned use_count;
  uint64_t align, size;
  uint64_t step; // by which a loop moves the pointer
  bool is_open;  // code that was not followed gets the pointer
  Type *guess;   // of a pointer to its start, once made
};

typedef struct {
  Arena *arena; // of the results
  Arena scratch;
  Machine probe; // runs constants and address arithmetic, to learn offsets and strides
  unsigned depth, callee_ops;
} Walk;

typedef struct {
  Pointer pointer;
  bool is_constant;
} Fact;

// Both arrays go by a register's cell.
typedef struct Frame {
  const Function *function;
  const struct Frame *caller;
  Fact *facts;
  Cell *cells;
  Pointer returned;
} Frame;

static const Type byte_type = {
    .kind = TYPE_INTEGER, .width = 8, .cells = 1, .size = 1, .stride = 1, .align = 1};
static const Type int_type = {
    .kind = TYPE_INTEGER, .width = 32, .cells = 1, .size = 4, .stride = 4, .align = 4};

static uint64_t larger(uint64_t a, uint64_t b) {
  return a > b ? a : b;
}

static uint64_t finer_stride(uint64_t a, uint64_t b) {
  return a && (!b || a < b) ? a : b;
}

static bool is_opaque(const Type *type) {
  return type->kind == TYPE_POINTER && !type->element;
}

static Pointer fresh_pointer(Walk *walk) {
  return (Pointer){.shape = ARENA_NEW(&walk->scratch, Shape, 1)};
}

static Pointer resolve(Pointer pointer) {
  for (; pointer.shape && pointer.shape->merged; pointer.shape = pointer.shape->merged)
    pointer.offset += pointer.shape->shift;
  return pointer;
}

// Null when the access is not kept.
static Use *add_use(Walk *walk, Pointer pointer, const Type *type) {
  pointer = resolve(pointer);
  if (!pointer.shape || llabs(pointer.offset) > MAX_OFFSET || !type->size)
    return NULL;
  Use **link = &pointer.shape->uses;
  for (; *link && (*link)->offset <= pointer.offset; link = &(*link)->next) {
    if ((*link)->offset == pointer.offset && (*link)->type == type) {
      (*link)->stride = finer_stride((*link)->stride, pointer.stride);
      return *link;
    }
  }
  if (pointer.shape->use_count++ >= MAX_USES) {
    pointer.shape->size = larger(pointer.shape->size, (uint64_t)llabs(pointer.offset) + type->size);
    return NULL;
  }
  Use use = {.offset = pointer.offset, .stride = pointer.stride, .type = type, .next = *link};
  return *link = arena_copy(&walk->scratch, &use, sizeof use);
}

static void hold(Walk *walk, Pointer *holder, Pointer value);

static void merge(Walk *walk, Shape *kept, Shape *other, int64_t shift) {
  other->merged = kept;
  other->shift = shift;
  kept->align = larger(kept->align, other->align);
  kept->size = larger(kept->size, shift == 0 ? other->size : 0);
  kept->step = finer_stride(kept->step, other->step);
  kept->is_open |= other->is_open;
  for (const Use *use = other->uses; use; use = use->next) {
    Use *moved = add_use(walk, (Pointer){other, use->offset, use->stride}, use->type);
    if (moved)
      hold(walk, &moved->held, use->held);
  }
}

// Records that a slot or a register may hold the value.
static void hold(Walk *walk, Pointer *holder, Pointer value) {
  Pointer old = resolve(*holder);
  value = resolve(value);
  if (!old.shape)
    *holder = value;
  if (!old.shape || !value.shape)
    return;
  int64_t distance = old.offset - value.offset;
  if (old.shape == value.shape)
    old.shape->step = finer_stride(old.shape->step, (uint64_t)llabs(distance));
  else if (distance >= 0)
    merge(walk, old.shape, value.shape, distance);
  else
    merge(walk, value.shape, old.shape, -distance);
  Shape *shape = resolve(value).shape;
  shape->step = finer_stride(shape->step, value.stride);
}

static void add_parts(Walk *walk, Pointer pointer, const Type *type) {
  if (type->kind != TYPE_STRUCT && type->kind != TYPE_ARRAY) {
    add_use(walk, pointer, type);
    return;
  }
  for (uint64_t i = 0; i < type->count && i < MAX_USES; i++) {
    Pointer part = pointer;
    part.offset += (int64_t)(type->fields ? type->fields[i].offset : i * type->element->stride);
    add_parts(walk, part, type->fields ? type->fields[i].type : type->element);
  }
}

static void need_bytes(Pointer pointer, uint64_t size, uint64_t align) {
  pointer = resolve(pointer);
  if (!pointer.shape || pointer.offset < 0 || pointer.offset > MAX_OFFSET || size > MAX_OFFSET)
    return;
  pointer.shape->size = larger(pointer.shape->size, (uint64_t)pointer.offset + size);
  pointer.shape->align = larger(pointer.shape->align, align);
  pointer.shape->is_open |= pointer.stride != 0;
}

static Pointer *pointer_in(const Frame *frame, const Register *value) {
  return &frame->facts[value->cell].pointer;
}

static void walk_access(Walk *walk, const Frame *frame, const Instr *instr, const Register *address,
                        const Register *value) {
  Pointer pointer = *pointer_in(frame, address);
  need_bytes(pointer, value->type->size, (uint64_t)instr->immediate);
  Use *use = is_opaque(value->type) ? add_use(walk, pointer, value->type) : NULL;
  if (!use) {
    add_parts(walk, pointer, value->type);
  } else if (value == instr->results) {
    use->held = use->held.shape ? use->held : fresh_pointer(walk);
    hold(walk, pointer_in(frame, value), use->held);
    if (instr->wrapping && instr->wrapping->promises.contract)
      need_bytes(use->held, instr->wrapping->promises.contract->result.size, 1);
  } else {
    hold(walk, &use->held, *pointer_in(frame, value));
  }
}

static int64_t probe_offset(Walk *walk, const Frame *frame, const Instr *gep) {
  frame->cells[gep->operands->cell] = cell_of(PROBE_ADDRESS);
  gep->run(&walk->probe, gep);
  const Cell *address = &frame->cells[gep->results->cell];
  int64_t offset = (int64_t)((uint64_t)address->bits - PROBE_ADDRESS);
  return address->taint || offset > MAX_OFFSET || offset < -MAX_OFFSET ? 0 : offset;
}

static void walk_gep(Walk *walk, const Frame *frame, const Instr *gep) {
  Pointer pointer = *pointer_in(frame, gep->operands);
  int64_t fixed = probe_offset(walk, frame, gep);
  pointer.offset += fixed;
  for (uint32_t i = 1; i < gep->operand_count; i++) {
    uint32_t index = gep->operands[i].cell;
    if (frame->facts[index].is_constant)
      continue;
    frame->cells[index] = cell_of(1);
    pointer.stride =
        finer_stride(pointer.stride, (uint64_t)llabs(probe_offset(walk, frame, gep) - fixed));
    frame->cells[index] = cell_of(0);
  }
  hold(walk, pointer_in(frame, gep->results), pointer);
}

static void open_operands(const Frame *frame, const Instr *instr) {
  for (uint32_t i = 0; i < instr->operand_count; i++) {
    Shape *shape = resolve(*pointer_in(frame, &instr->operands[i])).shape;
    if (shape)
      shape->is_open = true;
  }
}

// A copy or a fill. What is copied has the same layout on both sides.
static void walk_transfer(Walk *walk, const Frame *frame, const Instr *instr) {
  const Register *length = instr->operand_count > 2 ? &instr->operands[2] : NULL;
  if (length && !frame->facts[length->cell].is_constant)
    open_operands(frame, instr);
  uint64_t size = length ? (uint64_t)frame->cells[length->cell].bits : (uint64_t)instr->immediate;
  Pointer to = *pointer_in(frame, &instr->operands[0]);
  Pointer from = *pointer_in(frame, &instr->operands[1]);
  need_bytes(to, size, 1);
  need_bytes(from, size, 1);
  if (resolve(to).shape != resolve(from).shape)
    hold(walk, &to, from);
}

static void pass_on(Walk *walk, const Frame *frame, const Register *to, const Register *from,
                    uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (is_opaque(to[i].type))
      hold(walk, pointer_in(frame, &to[i]), *pointer_in(frame, &from[i]));
}

static void walk_region(Walk *walk, Frame *frame, const Region *region);

static Frame open_frame(Walk *walk, const Function *function, const Frame *caller) {
  // A value of no cells has the number that follows the last.
  return (Frame){.function = function,
                 .caller = caller,
                 .facts = xcalloc(function->frame_cells + 1, sizeof(Fact)),
                 .cells = xcalloc(function->frame_cells + 1, sizeof(Cell)),
                 .returned = fresh_pointer(walk)};
}

static void close_frame(const Frame *frame) {
  free(frame->facts);
  free(frame->cells);
}

static bool can_walk(const Function *function) {
  return function->body.block_count && function->frame_cells < MAX_VALUE_CELLS;
}

// A recursive call's pointers are like those that the function already has.
static bool join_recursion(Walk *walk, const Frame *caller, const Instr *call) {
  const Frame *active = caller;
  while (active && active->function != call->data)
    active = active->caller;
  if (!active)
    return false;
  const Block *entry = active->function->body.blocks;
  for (uint32_t i = 0; i < entry->argument_count && i < call->operand_count; i++)
    hold(walk, pointer_in(active, &entry->arguments[i]), *pointer_in(caller, &call->operands[i]));
  if (call->result_count && is_opaque(call->results->type))
    hold(walk, pointer_in(caller, call->results), active->returned);
  return true;
}

static void walk_call(Walk *walk, const Frame *caller, const Instr *call) {
  const Function *callee = call->data;
  if (join_recursion(walk, caller, call))
    return;
  if (!can_walk(callee) || walk->depth >= MAX_CALL_DEPTH || walk->callee_ops > MAX_CALLEE_OPS) {
    open_operands(caller, call);
    return;
  }
  Frame frame = open_frame(walk, callee, caller);
  const Block *entry = callee->body.blocks;
  for (uint32_t i = 0; i < entry->argument_count && i < call->operand_count; i++)
    *pointer_in(&frame, &entry->arguments[i]) = *pointer_in(caller, &call->operands[i]);
  walk->depth++;
  walk_region(walk, &frame, &callee->body);
  walk->depth--;
  if (call->result_count && is_opaque(call->results->type))
    hold(walk, pointer_in(caller, call->results), frame.returned);
  close_frame(&frame);
}

// A terminator's last operands are its successors' arguments.
static void walk_branch(Walk *walk, const Frame *frame, const Instr *instr) {
  uint32_t end = instr->operand_count;
  for (uint32_t i = instr->successor_count; i-- > 0;) {
    const Block *block = instr->successors[i];
    if (block->argument_count > end)
      return;
    end -= block->argument_count;
    pass_on(walk, frame, block->arguments, instr->operands + end, block->argument_count);
  }
}

static bool is_named(const Instr *instr, const char *prefix) {
  return string_starts_with(instr->name, prefix);
}

// Whether the op's semantics can be run: one that the importer refused holds a message instead.
static bool is_runnable(const Instr *instr) {
  return instr->row && instr->row->name == instr->name && instr->run == instr->row->run;
}

static void walk_pointer_op(Walk *walk, Frame *frame, const Instr *instr) {
  const Register *operands = instr->operands;
  if (instr->successor_count) {
    if (instr->row && (instr->traits & TRAIT_INVOKE))
      walk_pointer_op(walk, frame, instr->data);
    walk_branch(walk, frame, instr);
  } else if (instr_callee(instr)) {
    walk_call(walk, frame, instr);
  } else if (is_named(instr, "llvm.getelementptr")) {
    if (is_opaque(instr->results->type) && is_runnable(instr))
      walk_gep(walk, frame, instr);
  } else if (is_named(instr, "llvm.load")) {
    walk_access(walk, frame, instr, &operands[0], instr->results);
  } else if (is_named(instr, "llvm.store")) {
    walk_access(walk, frame, instr, &operands[1], &operands[0]);
  } else if (is_named(instr, "llvm.atomicrmw") || is_named(instr, "llvm.cmpxchg")) {
    walk_access(walk, frame, instr, &operands[0], &operands[1]);
  } else if (is_named(instr, "llvm.intr.mem")) {
    walk_transfer(walk, frame, instr);
  } else if (is_named(instr, "llvm.return") || is_named(instr, "func.return")) {
    hold(walk, &frame->returned, *pointer_in(frame, operands));
  } else if (instr->result_count == 1 && is_opaque(instr->results->type) &&
             !(instr->traits & TRAIT_CALL)) {
    for (uint32_t i = 0; i < instr->operand_count; i++) // a select or a cast
      pass_on(walk, frame, instr->results, &operands[i], 1);
  } else if (!is_named(instr, "llvm.icmp") && !is_named(instr, "llvm.intr.")) {
    open_operands(frame, instr);
  }
}

static bool takes_pointer(const Instr *instr) {
  for (uint32_t i = 0; i < instr->operand_count; i++)
    if (is_opaque(instr->operands[i].type))
      return true;
  return false;
}

static void walk_instr(Walk *walk, Frame *frame, const Instr *instr) {
  walk->probe.frame = frame->cells;
  walk->callee_ops += walk->depth > 0;
  if (instr->run == run_constant && instr->results->type->cells == 1) {
    run_constant(&walk->probe, instr);
    frame->facts[instr->results->cell].is_constant = true;
  } else if ((instr->traits & TRAIT_STACK) && instr->result_count == 1) {
    hold(walk, pointer_in(frame, instr->results), fresh_pointer(walk));
  } else if (takes_pointer(instr)) {
    walk_pointer_op(walk, frame, instr);
  }
  for (uint32_t i = 0; i < instr->region_count; i++)
    walk_region(walk, frame, &instr->regions[i]);
}

static void walk_region(Walk *walk, Frame *frame, const Region *region) {
  for (uint32_t i = 0; i < region->block_count; i++) {
    const Block *block = &region->blocks[i];
    // A later block may be the first to pass these a value.
    for (uint32_t j = 0; j < block->argument_count; j++)
      if (is_opaque(block->arguments[j].type))
        hold(walk, pointer_in(frame, &block->arguments[j]), fresh_pointer(walk));
    for (uint32_t j = 0; j < block->instr_count; j++)
      walk_instr(walk, frame, &block->instrs[j]);
  }
}

// From shapes to types.

static const Type *guess_pointer(Walk *walk, const Type *opaque, Pointer pointer, unsigned depth);

static Type *keep(Walk *walk, Type type) {
  return arena_copy(walk->arena, &type, sizeof type);
}

static const Type *type_of_use(Walk *walk, const Use *use, unsigned depth) {
  return is_opaque(use->type) ? guess_pointer(walk, use->type, use->held, depth + 1) : use->type;
}

static bool is_uniform(const Use *first, int64_t start) {
  for (const Use *use = first; use; use = use->next)
    if (use->type != first->type || (use->offset != start && is_opaque(use->type)) ||
        (uint64_t)(use->offset - start) % use->type->stride)
      return false;
  return true;
}

// The size of one record, when the accesses are those to an array of them; else 0.
static uint64_t record_period(const Shape *shape, const Use *first, uint64_t size) {
  uint64_t period = shape->step;
  for (const Use *use = first; use; use = use->next)
    period = larger(period, use->stride);
  return period >= size ? period : 0;
}

static void add_field(Type *record, Field *fields, const Type *type) {
  fields[record->count++] = (Field){type, record->size, record->cells};
  record->size += type->stride;
  record->cells += record->cells > MAX_VALUE_CELLS ? 0 : type->cells;
}

static void pad_record(Walk *walk, Type *record, Field *fields, uint64_t size) {
  if (size > record->size)
    add_field(record, fields, keep(walk, type_array(&byte_type, size - record->size)));
}

// An indexed member reaches to the next one.
static uint64_t member_length(const Use *use) {
  const Use *next = use->next;
  while (next && next->type == use->type)
    next = next->next;
  uint64_t room = next ? (uint64_t)(next->offset - use->offset) / use->type->stride : 0;
  return next ? larger(room, 1) : TRAILING_ELEMENTS;
}

static Type guess_record(Walk *walk, const Shape *shape, const Use *first, int64_t start,
                         uint64_t size, unsigned depth) {
  uint64_t period = record_period(shape, first, size);
  Field *fields = ARENA_NEW(walk->arena, Field, 2 * shape->use_count + 1);
  Type record = {.kind = TYPE_STRUCT, .fields = fields};
  for (const Use *use = first; use; use = use->next) {
    if ((uint64_t)(use->offset - start) < record.size)
      continue;
    pad_record(walk, &record, fields, (uint64_t)(use->offset - start));
    const Type *member = type_of_use(walk, use, depth);
    if (use->stride && use->stride != period)
      member = keep(walk, type_array(member, member_length(use)));
    add_field(&record, fields, member);
  }
  pad_record(walk, &record, fields, larger(size, period));
  record.stride = record.size;
  return record;
}

static const Type *guess_pointer(Walk *walk, const Type *opaque, Pointer pointer, unsigned depth) {
  pointer = resolve(pointer.shape ? pointer : fresh_pointer(walk));
  Shape *shape = pointer.shape;
  int64_t start = pointer.offset;
  if (start == 0 && shape->guess && shape->guess->width == opaque->width)
    return shape->guess;
  if (depth > MAX_CALL_DEPTH)
    return opaque;
  Type *guess = keep(walk, *opaque);
  guess->source = (MlirType){NULL};
  guess->is_logical = false;
  shape->guess = start == 0 ? guess : shape->guess;
  const Use *first = shape->uses;
  while (first && first->offset < start)
    first = first->next;
  uint64_t size = (int64_t)shape->size > start ? shape->size - (uint64_t)start : 0;
  guess->unranked = shape->is_open || shape->step;
  for (const Use *use = first; use; use = use->next) {
    size = larger(size, (uint64_t)(use->offset - start) + use->type->size);
    guess->unranked |= use->stride != 0;
  }
  Type element = !first                     ? (size && size % 4 == 0 ? int_type : byte_type)
                 : is_uniform(first, start) ? *first->type
                                            : guess_record(walk, shape, first, start, size, depth);
  Type *kept = keep(walk, element);
  guess->element = kept;
  guess->count = larger((size + element.stride - 1) / element.stride, 1);
  kept->align = larger(shape->align, 1);
  // Last, since a pointer to pointers may be its own element.
  if (first && is_opaque(kept)) {
    *kept = *type_of_use(walk, first, depth);
    kept->align = larger(shape->align, 1);
  }
  return guess;
}

static Pointer parameter_pointer(Walk *walk, const Function *function, uint32_t index) {
  Pointer pointer = fresh_pointer(walk);
  if (!function->parameters)
    return pointer;
  const Parameter *parameter = &function->parameters[index];
  need_bytes(pointer, parameter->size, parameter->align);
  if (parameter->pointee && parameter->pointee->kind != TYPE_UNSUPPORTED) {
    need_bytes(pointer, parameter->pointee->stride, parameter->pointee->align);
    add_parts(walk, pointer, parameter->pointee);
  }
  return pointer;
}

// What the parameter declares holds even where the guess was shared with a smaller buffer.
static const Type *cover(Walk *walk, const Type *pointer, uint64_t size) {
  if (!pointer->element || !pointer->element->stride || size > MAX_OFFSET ||
      pointer->count * pointer->element->stride >= size)
    return pointer;
  Type *wider = keep(walk, *pointer);
  wider->count = (size + pointer->element->stride - 1) / pointer->element->stride;
  return wider;
}

const Type *const *pointees_guess(Arena *arena, const Function *function) {
  const Block *entry = function->body.blocks;
  const Instr arguments = {.operands = entry->arguments, .operand_count = entry->argument_count};
  if (!takes_pointer(&arguments) || !can_walk(function))
    return NULL;
  Object no_object = {0};
  Walk walk = {.arena = arena, .probe = {.objects = {.items = &no_object, .count = 1}}};
  Frame frame = open_frame(&walk, function, NULL);
  for (uint32_t i = 0; i < entry->argument_count; i++)
    if (is_opaque(entry->arguments[i].type))
      *pointer_in(&frame, &entry->arguments[i]) = parameter_pointer(&walk, function, i);
  walk_region(&walk, &frame, &function->body);
  const Type **types = ARENA_NEW(arena, const Type *, entry->argument_count);
  for (uint32_t i = 0; i < entry->argument_count; i++) {
    const Register *argument = &entry->arguments[i];
    types[i] = is_opaque(argument->type)
                   ? guess_pointer(&walk, argument->type, *pointer_in(&frame, argument), 0)
                   : argument->type;
    if (is_opaque(argument->type) && function->parameters)
      types[i] = cover(&walk, types[i], function->parameters[i].size);
  }
  close_frame(&frame);
  arena_free(&walk.scratch);
  return types;
}
