// Cuts a function down to the ops that a failure names, what those need, and one way by which
// their value is observed.
#include "triage/reduce/flow.h"

typedef struct {
  Ops writes, reads;
  size_t initial;     // how many of the writes come before any read
  size_t writes_kept; // from the first on
} Buffer;

typedef struct {
  Ops ops;     // of the function
  Map places;  // op -> its index in `ops`
  Map buffers; // address key -> Buffer, owned
  Map kept;
  Ops pending; // kept, but what they need is not yet
} Slice;

static Buffer *buffer_of(Slice *slice, MlirValue address) {
  MapValue *slot = map_slot(&slice->buffers, address_key(address));
  if (!slot->pointer)
    slot->pointer = xcalloc(1, sizeof(Buffer));
  return slot->pointer;
}

// A call may both read and write. An op that declares no effect is a view if it has a result, and
// else counts as a write, so that a mark such as the start of a lifetime is kept like one.
static void note_access(Slice *slice, MlirOperation op, MlirValue address) {
  bool reads = shim_is_call(op) || op_has_effect(op, SHIM_READ, address);
  bool writes = shim_is_call(op) || op_has_effect(op, SHIM_WRITE, address);
  bool is_stored = !reads && !writes && !mlirValueIsNull(op_written_address(op));
  bool is_mark = !reads && !is_stored && !mlirOperationGetNumResults(op) && !op_is_terminator(op);
  if (writes || is_mark) {
    Buffer *buffer = buffer_of(slice, address);
    LIST_PUSH(buffer->writes, op);
    buffer->initial += !buffer->reads.count;
  }
  if (reads || is_stored)
    LIST_PUSH(buffer_of(slice, address)->reads, op);
}

static Slice slice_begin(MlirOperation function) {
  Slice slice = {0};
  ops_list(function, &slice.ops);
  map_slot(&slice.kept, pointer_key(function.ptr));
  for (size_t i = 0; i < slice.ops.count; i++) {
    MlirOperation op = slice.ops.items[i];
    map_slot(&slice.places, pointer_key(op.ptr))->number = i;
    for (intptr_t j = 0; j < mlirOperationGetNumOperands(op); j++)
      if (value_is_address(mlirOperationGetOperand(op, j)))
        note_access(&slice, op, mlirOperationGetOperand(op, j));
  }
  return slice;
}

static void slice_end(Slice *slice) {
  for (size_t i = 0; i < slice->buffers.capacity; i++) {
    if (slice->buffers.entries[i].epoch != slice->buffers.epoch)
      continue;
    Buffer *buffer = slice->buffers.entries[i].value.pointer;
    LIST_FREE(buffer->writes);
    LIST_FREE(buffer->reads);
    free(buffer);
  }
  LIST_FREE(slice->ops);
  LIST_FREE(slice->pending);
  map_free(&slice->places);
  map_free(&slice->buffers);
  map_free(&slice->kept);
}

static bool is_inside(const Slice *slice, MlirOperation op) {
  return !mlirOperationIsNull(op) && map_find(&slice->places, pointer_key(op.ptr));
}

static size_t place_of(const Slice *slice, MlirOperation op) {
  return map_find(&slice->places, pointer_key(op.ptr))->number;
}

static void keep(Slice *slice, MlirOperation op) {
  if (is_inside(slice, op) && !map_slot(&slice->kept, pointer_key(op.ptr))->number++)
    LIST_PUSH(slice->pending, op);
}

static void keep_writes(Slice *slice, MlirValue address, bool all) {
  Buffer *buffer = buffer_of(slice, address);
  while (buffer->writes_kept < (all ? buffer->writes.count : buffer->initial))
    keep(slice, buffer->writes.items[buffer->writes_kept++]);
}

// Of the writes to a buffer that is read: all, or those that initialize it.
static void keep_needs(Slice *slice, bool all_writes) {
  while (slice->pending.count) {
    MlirOperation op = slice->pending.items[--slice->pending.count];
    keep(slice, mlirOperationGetParentOperation(op));
    FOR_EACH_REGION (region, op)
      FOR_EACH_BLOCK (block, region)
        keep(slice, mlirBlockGetTerminator(block));
    for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); i++) {
      MlirValue operand = mlirOperationGetOperand(op, i);
      if (mlirValueIsAOpResult(operand))
        keep(slice, mlirOpResultGetOwner(operand));
      if (value_is_address(operand) && !mlirValueEqual(operand, op_written_address(op)))
        keep_writes(slice, operand, all_writes);
    }
  }
}

static void push_users(MlirValue value, Ops *next) {
  for (MlirOpOperand use = mlirValueGetFirstUse(value); !mlirOpOperandIsNull(use);
       use = mlirOpOperandGetNextUse(use))
    LIST_PUSH(*next, mlirOpOperandGetOwner(use));
}

// The ops that a wrong value reaches next, from one that has it.
static void list_onward(Slice *slice, MlirOperation op, Ops *next) {
  next->count = 0;
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); i++)
    push_users(mlirOperationGetResult(op, i), next);
  for (intptr_t i = 0; i < mlirOperationGetNumSuccessors(op); i++) {
    MlirBlock block = mlirOperationGetSuccessor(op, i);
    for (intptr_t j = 0; j < mlirBlockGetNumArguments(block); j++)
      push_users(mlirBlockGetArgument(block, j), next);
  }
  if (op_is_terminator(op) && !mlirOperationGetNumSuccessors(op))
    LIST_PUSH(*next, mlirOperationGetParentOperation(op));
  if (mlirValueIsNull(op_written_address(op)))
    return;
  const Ops *reads = &buffer_of(slice, op_written_address(op))->reads;
  for (size_t i = 0; i < reads->count; i++)
    if (place_of(slice, reads->items[i]) > place_of(slice, op) || op_is_returned(reads->items[i]))
      LIST_PUSH(*next, reads->items[i]);
}

static bool is_observed(MlirOperation op) {
  MlirValue address = op_written_address(op);
  if (mlirValueIsNull(address))
    return op_is_return(op) || (!mlirOperationGetNumResults(op) &&
                                (shim_is_call(op) || op_has_effect(op, SHIM_WRITE, address)));
  MlirValue root = address_root(address);
  return !mlirValueIsAOpResult(root) || op_used_symbol(mlirOpResultGetOwner(root));
}

// Keeps the shortest chain from the op to something that a caller can see.
static void keep_way_out(Slice *slice, MlirOperation start) {
  Ops queue = {0}, next = {0};
  Map came_from = {0};
  LIST_PUSH(queue, start);
  map_slot(&came_from, pointer_key(start.ptr));
  size_t head = 0;
  for (; head < queue.count && !is_observed(queue.items[head]); head++) {
    list_onward(slice, queue.items[head], &next);
    for (size_t i = 0; i < next.count; i++) {
      if (!is_inside(slice, next.items[i]) || map_find(&came_from, pointer_key(next.items[i].ptr)))
        continue;
      map_slot(&came_from, pointer_key(next.items[i].ptr))->pointer = queue.items[head].ptr;
      LIST_PUSH(queue, next.items[i]);
    }
  }
  for (MlirOperation op = head < queue.count ? queue.items[head] : start; op.ptr;
       op.ptr = map_find(&came_from, pointer_key(op.ptr))->pointer)
    keep(slice, op);
  LIST_FREE(queue);
  LIST_FREE(next);
  map_free(&came_from);
}

static void slice_function(Edit *edit, MlirOperation function, const Ops *suspects,
                           bool all_writes) {
  Slice slice = slice_begin(function);
  for (size_t i = 0; i < suspects->count; i++)
    keep(&slice, suspects->items[i]);
  FOR_EACH_BLOCK (block, mlirOperationGetRegion(function, 0))
    if (mlirBlockGetNumSuccessors(block))
      keep(&slice, block_last_op(block));
  keep_needs(&slice, all_writes);
  // What carries the value out needs no history, or a checksum would keep everything.
  for (size_t i = 0; i < suspects->count; i++)
    if (is_inside(&slice, suspects->items[i]) &&
        (i == 0 || mlirOperationGetNumResults(suspects->items[i])))
      keep_way_out(&slice, suspects->items[i]);
  keep_needs(&slice, false);
  for (size_t i = slice.ops.count; i-- > 0;) {
    MlirOperation op = slice.ops.items[i];
    if (!map_find(&slice.kept, pointer_key(op.ptr)) && !edit_is_gone(edit, op) &&
        !op_is_terminator(op))
      edit_erase(edit, op);
  }
  slice_end(&slice);
}

static Ops find_suspects(const Edit *edit, const Lines *lines) {
  Ops suspects = {0};
  for (size_t i = 0; i < lines->count; i++) {
    for (size_t j = 0; j < edit->ops.count; j++) {
      MlirOperation op = edit->ops.items[j];
      MlirLocation location = mlirOperationGetLocation(op);
      if (mlirLocationIsAFileLineColRange(location) &&
          mlirLocationFileLineColRangeGetStartLine(location) == lines->items[i] &&
          !op_is_terminator(op) && !mlirOperationIsNull(op_enclosing_function(op)))
        LIST_PUSH(suspects, op);
    }
  }
  return suspects;
}

// The boldest first.
static const struct {
  bool routes, forces, probes, slices, all_writes;
} cuts[FOCUS_VARIANTS] = {
    {.routes = true, .slices = true},
    {.routes = true, .probes = true, .slices = true},
    {.routes = true, .forces = true, .probes = true, .slices = true},
    {.routes = true, .probes = true, .slices = true, .all_writes = true},
    {.probes = true, .slices = true, .all_writes = true},
    {.slices = true, .all_writes = true},
    {.routes = true},
};

// Stores what a read gets into a new argument, where nothing can overwrite it.
static bool add_probe(const Edit *edit, MlirOperation function, MlirOperation read) {
  if (edit_is_gone(edit, read) || !op_reads(read) || mlirOperationGetNumResults(read) != 1)
    return false;
  MlirValue operands[] = {mlirOperationGetResult(read, 0), {0}};
  bool is_llvm = string_starts_with(ir_op_name(read), "llvm."),
       is_fir = string_starts_with(ir_op_name(read), "fir.");
  Text spelling = {0};
  text_puts(&spelling, is_llvm ? "!llvm.ptr" : is_fir ? "!fir.ref<" : "memref<");
  if (!is_llvm) {
    mlirTypePrint(mlirValueGetType(operands[0]), ir_append_to_text, &spelling);
    text_putc(&spelling, '>');
  }
  MlirType type = mlirTypeParseGet(mlirOperationGetContext(read), ir_ref(spelling.data));
  text_free(&spelling);
  if (mlirTypeIsNull(type) || mlirValueIsNull(operands[1] = edit_add_argument(function, type)))
    return false;
  MlirOperation store = edit_insert(read,
                                    is_llvm  ? "llvm.store"
                                    : is_fir ? "fir.store"
                                             : "memref.store",
                                    &(Values){operands, 2, 2}, NULL);
  mlirOperationMoveAfter(store, read);
  return true;
}

// Puts the arm that holds the op in the place of each conditional around it.
static void force_conditionals(Edit *edit, MlirOperation op) {
  for (MlirOperation parent; !ir_symbol_name(parent = mlirOperationGetParentOperation(op));) {
    MlirRegion arm = mlirBlockGetParentRegion(mlirOperationGetBlock(op));
    if (!op_is_conditional(parent) ||
        !edit_unwrap(edit, parent, !mlirRegionEqual(arm, mlirOperationGetRegion(parent, 0)), 0))
      op = parent;
  }
}

bool edit_focus(Edit *edit, const Lines *lines, unsigned variant) {
  Ops suspects = find_suspects(edit, lines);
  if (!suspects.count)
    return false;
  MlirOperation function = op_enclosing_function(suspects.items[0]);
  bool applies = op_is_function(function);
  if (applies && cuts[variant].routes)
    applies = edit_route_through(edit, mlirOperationGetRegion(function, 0), &suspects);
  for (size_t i = 0; applies && cuts[variant].forces && i < suspects.count; i++)
    if (!edit_is_gone(edit, suspects.items[i]))
      force_conditionals(edit, suspects.items[i]);
  if (applies && cuts[variant].probes)
    applies = add_probe(edit, function, suspects.items[0]);
  if (applies && cuts[variant].slices)
    slice_function(edit, function, &suspects, cuts[variant].all_writes);
  LIST_FREE(suspects);
  return applies;
}
