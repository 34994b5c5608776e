// Flang's runtime: assignment, allocation, pointers and array constructors.
#include "oracle/dialects/fir/runtime.h"

#include "oracle/interp/elementwise.h"
#include "oracle/interp/observe.h"

static _Noreturn void refuse_signature(Machine *machine) {
  machine_stop(machine, STOP_UNSUPPORTED, "a function of flang's runtime with an unknown type");
}

static const Register *argument(Machine *machine, const Instr *call, unsigned index,
                                TypeKind kind) {
  if (index >= call->operand_count || call->operands[index].type->kind != kind)
    refuse_signature(machine);
  return &call->operands[index];
}

const Cell *runtime_pointer(Machine *machine, const Instr *call, unsigned index) {
  return machine_cells(machine, argument(machine, call, index, TYPE_POINTER));
}

int64_t runtime_integer(Machine *machine, const Instr *call, unsigned index) {
  return machine_integer(machine, argument(machine, call, index, TYPE_INTEGER),
                         "a runtime call with");
}

Box runtime_box(Machine *machine, const Instr *call, unsigned index) {
  if (index < call->operand_count && call->operands[index].type->kind == TYPE_POINTER)
    return box_load(machine, operand(machine, call, index));
  return box_require(machine, argument(machine, call, index, TYPE_STRUCT));
}

bool runtime_has_box(Machine *machine, const Instr *call, unsigned index) {
  if (index >= call->operand_count)
    refuse_signature(machine);
  const Cell *cell =
      operand(machine, call, index) + (fir_is_box(call->operands[index].type) ? BOX_VERSION : 0);
  return cell->taint != TAINT_NONE || cell->bits != 0;
}

void runtime_return(Machine *machine, const Instr *call, Cell word) {
  if (call->result_count != 1 || !type_is_scalar(call->results->type))
    refuse_signature(machine);
  *result(machine, call, 0) = integer_resize(&word, 64, call->results->type->width, true, 0);
}

void runtime_allocate_result(Machine *machine, const Instr *call, Box *box) {
  box->attribute = BOX_ALLOCATABLE;
  for (unsigned i = 0; i < box->rank; i++)
    box->dimensions[i].lower = 1;
  box_allocate(machine, box);
  box_store(machine, runtime_pointer(machine, call, 0), box);
}

void runtime_pad(Machine *machine, Cell text, unsigned code_bytes, int64_t first, int64_t end) {
  Type code = type_scalar(TYPE_INTEGER, 8 * code_bytes, 1);
  Cell blank = cell_of(' ');
  for (int64_t at = first; at < end; at += code_bytes) {
    Cell pointer = fir_offset(text, (uint64_t)at, TAINT_NONE);
    machine_spend(machine, 1);
    memory_store(machine, &pointer, &code, 0, &blank);
  }
}

// The runtime aborts. That is defined, but nothing after it can be compared.
void runtime_fail(Machine *machine, const char *cause) {
  machine_stop(machine, STOP_UB, "a Fortran runtime error: %s", cause);
}

static void store_argument(Machine *machine, const Instr *call, unsigned index, const Box *box) {
  box_store(machine, runtime_pointer(machine, call, index), box);
}

// Assignment.

static void take_type(Box *box, const Box *model) {
  box->element_size = model->element_size;
  box->type_code = model->type_code;
  box->type_info = model->type_info;
}

static void take_shape(Box *box, const Box *model) {
  for (unsigned i = 0; i < box->rank && box->rank == model->rank; i++)
    box->dimensions[i] = model->dimensions[i];
}

static bool same_shape(const Box *a, const Box *b) {
  bool same = a->rank == b->rank;
  for (unsigned i = 0; same && i < a->rank; i++)
    same = a->dimensions[i].extent == b->dimensions[i].extent;
  return same;
}

static void deallocate(Machine *machine, Box *box) {
  derived_for_each(machine, box, derived_destroy);
  memory_release(machine, &box->base);
  box->base = cell_of(0);
}

static void copy_and_pad(Machine *machine, const Box *to, const Box *from) {
  if (from->rank && box_element_count(to) != box_element_count(from))
    runtime_fail(machine, "an assignment between arrays of different sizes");
  box_copy(machine, to, from);
  BoxElement element = box_element(to);
  if (element.category == CATEGORY_CHARACTER && from->element_size < to->element_size)
    for (int64_t i = 0, count = box_element_count(to); i < count; i++)
      runtime_pad(machine, box_element_at(to, i), element.bytes, from->element_size,
                  to->element_size);
}

static void reallocate(Machine *machine, Box *to, const Box *from, Assignment kind) {
  bool takes_type = kind == ASSIGN_POLYMORPHIC ||
                    (kind != ASSIGN_FIXED_LENGTH && box_element(to).category == CATEGORY_CHARACTER);
  bool type_differs = to->element_size != from->element_size || to->type_code != from->type_code ||
                      to->type_info.bits != from->type_info.bits;
  if (!box_is_null(to) && (!from->rank || same_shape(to, from)) && !(takes_type && type_differs))
    return;
  if (box_is_null(to) && to->rank != from->rank)
    runtime_fail(machine, "an assignment of a scalar to an array that is not allocated");
  if (!box_is_null(to))
    deallocate(machine, to);
  if (takes_type)
    take_type(to, from);
  take_shape(to, from);
  box_allocate(machine, to);
  derived_for_each(machine, to, derived_initialize);
}

// The right side is copied first, since the two may overlap.
void runtime_assign(Machine *machine, Box *to, const Box *from, Assignment kind) {
  Box value = box_clone(machine, from);
  derived_for_each(machine, &value, derived_unshare);
  if (to->attribute == BOX_ALLOCATABLE)
    reallocate(machine, to, from, kind);
  if (kind != ASSIGN_TEMPORARY)
    derived_for_each(machine, to, derived_destroy);
  copy_and_pad(machine, to, &value);
  derived_for_each(machine, to, derived_unshare);
  deallocate(machine, &value);
}

static void run_assign(Machine *machine, const Instr *call) {
  Box to = runtime_box(machine, call, 0), from = runtime_box(machine, call, 1);
  runtime_assign(machine, &to, &from, call->variant);
  if (to.attribute == BOX_ALLOCATABLE)
    store_argument(machine, call, 0, &to);
}

static void run_copy_in(Machine *machine, const Instr *call) {
  Box variable = runtime_box(machine, call, 1), temporary = box_clone(machine, &variable);
  temporary.attribute = BOX_ALLOCATABLE;
  store_argument(machine, call, 0, &temporary);
}

static void run_copy_out(Machine *machine, const Instr *call) {
  Box temporary = runtime_box(machine, call, 1);
  if (runtime_has_box(machine, call, 0)) {
    Box variable = runtime_box(machine, call, 0);
    copy_and_pad(machine, &variable, &temporary);
  }
  memory_release(machine, &temporary.base);
  temporary.base = cell_of(0);
  store_argument(machine, call, 1, &temporary);
}

static void run_shallow_copy(Machine *machine, const Instr *call) {
  Box to = runtime_box(machine, call, 0), from = runtime_box(machine, call, 1);
  copy_and_pad(machine, &to, &from);
}

static void run_initialize(Machine *machine, const Instr *call) {
  Box box = runtime_box(machine, call, 0);
  derived_for_each(machine, &box, derived_initialize);
}

static void run_destroy(Machine *machine, const Instr *call) {
  Box box = runtime_box(machine, call, 0);
  if (!box_is_null(&box))
    derived_for_each(machine, &box, derived_destroy);
}

// Allocatables and pointers.

enum { STAT_OK = 0, STAT_BASE_NULL = 11, STAT_BASE_NOT_NULL = 12 };

// `variant` is the number of the argument that says whether the statement has a STAT=.
static void return_status(Machine *machine, const Instr *call, int status) {
  if (status != STAT_OK && !runtime_integer(machine, call, (unsigned)call->variant))
    runtime_fail(machine, status == STAT_BASE_NULL ? "an object that is not allocated"
                                                   : "an object that is already allocated");
  if (status != STAT_OK && runtime_has_box(machine, call, (unsigned)call->variant + 1))
    machine_stop(machine, STOP_UNSUPPORTED, "a failure with an ERRMSG= variable");
  runtime_return(machine, call, cell_of((unsigned)status));
}

static bool allocate(Machine *machine, const Instr *call, Box *box) {
  *box = runtime_box(machine, call, 0);
  bool may = box->attribute == BOX_POINTER || box_is_null(box);
  return_status(machine, call, may ? STAT_OK : STAT_BASE_NOT_NULL);
  if (may) {
    box_allocate(machine, box);
    store_argument(machine, call, 0, box);
  }
  return may;
}

static void run_allocate(Machine *machine, const Instr *call) {
  Box box;
  if (allocate(machine, call, &box))
    derived_for_each(machine, &box, derived_initialize);
}

static void run_allocate_source(Machine *machine, const Instr *call) {
  Box box, source = runtime_box(machine, call, 1);
  if (!allocate(machine, call, &box))
    return;
  copy_and_pad(machine, &box, &source);
  derived_for_each(machine, &box, derived_unshare);
}

static void run_deallocate(Machine *machine, const Instr *call) {
  Box box = runtime_box(machine, call, 0);
  return_status(machine, call, box_is_null(&box) ? STAT_BASE_NULL : STAT_OK);
  if (box_is_null(&box))
    return;
  deallocate(machine, &box);
  store_argument(machine, call, 0, &box);
}

static void set_derived_type(Machine *machine, Box *box, const Cell *type_info) {
  box->type_info = *type_info;
  box->type_code = box_type_code((BoxElement){.category = CATEGORY_DERIVED});
  const Global *info = derived_of_box(machine, box);
  box->type_code = info ? box->type_code : box_type_code((BoxElement){0});
  box->element_size = info ? (int64_t)info->element->stride : 0;
}

static void run_deallocate_polymorphic(Machine *machine, const Instr *call) {
  run_deallocate(machine, call);
  Box box = runtime_box(machine, call, 0);
  set_derived_type(machine, &box, runtime_pointer(machine, call, 1));
  store_argument(machine, call, 0, &box);
}

// These describe what is about to be allocated, and so leave an allocated object alone.
typedef enum { SET_BOUNDS, SET_MOLD, SET_LENGTH, SET_DERIVED_TYPE, SET_INTRINSIC_TYPE } BoxSetting;

static void set_bounds(Machine *machine, const Instr *call, Box *box) {
  uint64_t dimension = (uint64_t)runtime_integer(machine, call, 1);
  int64_t lower = runtime_integer(machine, call, 2), upper = runtime_integer(machine, call, 3);
  if (dimension >= box->rank)
    runtime_fail(machine, "a dimension that the descriptor lacks");
  box->dimensions[dimension].lower = upper < lower ? 1 : lower;
  box->dimensions[dimension].extent =
      upper < lower ? 0 : (int64_t)((uint64_t)upper - (uint64_t)lower + 1);
}

static void set_intrinsic_type(Machine *machine, const Instr *call, Box *box) {
  // In the order of the runtime's TypeCategory.
  static const BoxCategory categories[] = {CATEGORY_INTEGER, CATEGORY_UNSIGNED,  CATEGORY_REAL,
                                           CATEGORY_COMPLEX, CATEGORY_CHARACTER, CATEGORY_LOGICAL};
  uint64_t number = (uint64_t)runtime_integer(machine, call, 1);
  BoxElement element = {number < COUNT_OF(categories) ? categories[number] : CATEGORY_OTHER,
                        (unsigned)runtime_integer(machine, call, 2), REAL_OTHER};
  if (element.category == CATEGORY_REAL || element.category == CATEGORY_COMPLEX)
    element.format = element.bytes == 4 ? REAL_F32 : REAL_F64;
  box->type_code = box_type_code(element);
  box->element_size = (int64_t)element.bytes * (element.category == CATEGORY_COMPLEX ? 2 : 1);
  if (box_element(box).category == CATEGORY_OTHER)
    machine_stop(machine, STOP_UNSUPPORTED, "an allocation of this intrinsic type");
}

static void run_describe(Machine *machine, const Instr *call) {
  Box box = runtime_box(machine, call, 0);
  if (box.attribute == BOX_ALLOCATABLE && !box_is_null(&box))
    return;
  box.base = cell_of(0);
  if (call->variant == SET_BOUNDS) {
    set_bounds(machine, call, &box);
  } else if (call->variant == SET_MOLD) {
    Box mold = runtime_box(machine, call, 1);
    take_type(&box, &mold);
    take_shape(&box, &mold);
  } else if (call->variant == SET_LENGTH) {
    int64_t length = runtime_integer(machine, call, 1), bytes = runtime_integer(machine, call, 2);
    box.type_code = box_type_code((BoxElement){CATEGORY_CHARACTER, (unsigned)bytes, REAL_OTHER});
    box.element_size = length > 0 ? (int64_t)((uint64_t)length * (uint64_t)bytes) : 0;
  } else if (call->variant == SET_DERIVED_TYPE) {
    set_derived_type(machine, &box, runtime_pointer(machine, call, 1));
  } else {
    set_intrinsic_type(machine, call, &box);
  }
  store_argument(machine, call, 0, &box);
}

static void run_move_alloc(Machine *machine, const Instr *call) {
  Box to = runtime_box(machine, call, 0), from = runtime_box(machine, call, 1);
  if (!box_is_null(&to) && to.base.bits == from.base.bits)
    runtime_fail(machine, "MOVE_ALLOC of an object to itself");
  if (!box_is_null(&to))
    deallocate(machine, &to);
  if (!box_is_null(&from)) {
    take_type(&to, &from);
    take_shape(&to, &from);
    to.base = from.base;
    from.base = cell_of(0);
  }
  store_argument(machine, call, 0, &to);
  store_argument(machine, call, 1, &from);
  runtime_return(machine, call, cell_of(STAT_OK));
}

static void run_associate(Machine *machine, const Instr *call) {
  Box target = runtime_box(machine, call, 1);
  target.attribute = BOX_POINTER;
  target.has_addendum = runtime_box(machine, call, 0).has_addendum;
  store_argument(machine, call, 0, &target);
}

static void run_is_associated_with(Machine *machine, const Instr *call) {
  Box pointer = runtime_box(machine, call, 0);
  bool same = !box_is_null(&pointer);
  if (same && runtime_has_box(machine, call, 1)) {
    Box target = runtime_box(machine, call, 1);
    Cell same_base = integer_compare(machine, CMP_EQ, 64, &pointer.base, &target.base);
    same = box_element_count(&target) && target.element_size == pointer.element_size &&
           same_shape(&pointer, &target) && machine_defined(machine, &same_base, "a branch on");
    for (unsigned i = 0; same && i < pointer.rank; i++)
      same = pointer.dimensions[i].extent == 1 ||
             pointer.dimensions[i].stride == target.dimensions[i].stride;
  }
  runtime_return(machine, call, cell_of(same));
}

// Array constructors. The compiler reserves room for the runtime's state, which here is the address
// of the result's descriptor, the count of elements so far, and whether the result grows.

enum { STATE_RESULT, STATE_COUNT, STATE_GROWS, STATE_CELLS };

static void transfer_state(Machine *machine, const Instr *call, Cell *state, Access access) {
  Type word = type_scalar(TYPE_POINTER, 64, 8), words = type_array(&word, STATE_CELLS);
  if (access == ACCESS_READ)
    memory_load(machine, runtime_pointer(machine, call, 0), &words, 0, state);
  else
    memory_store(machine, runtime_pointer(machine, call, 0), &words, 0, state);
}

static void run_begin_constructor(Machine *machine, const Instr *call) {
  Box vector = runtime_box(machine, call, 1);
  Cell state[STATE_CELLS] = {[STATE_RESULT] = *runtime_pointer(machine, call, 1),
                             [STATE_GROWS] = cell_of(box_is_null(&vector))};
  state[STATE_GROWS].bits |= (Bits)(runtime_integer(machine, call, 2) != 0) << 1;
  transfer_state(machine, call, state, ACCESS_WRITE);
}

static void grow(Machine *machine, Box *vector, int64_t kept, int64_t added) {
  Box old = *vector;
  old.dimensions[0].extent = kept;
  vector->dimensions[0].lower = 1;
  if (__builtin_add_overflow(kept, added, &vector->dimensions[0].extent))
    runtime_fail(machine, "an array constructor that is too long");
  box_allocate(machine, vector);
  Box prefix = *vector;
  prefix.dimensions[0].extent = kept;
  box_copy(machine, &prefix, &old);
  if (!box_is_null(&old))
    memory_release(machine, &old.base);
}

// variant: whether the value is a box, and not the address of a scalar.
static void run_push(Machine *machine, const Instr *call) {
  enum { GROWS = 1, TAKES_LENGTH = 2 };
  Cell state[STATE_CELLS];
  transfer_state(machine, call, state, ACCESS_READ);
  Box vector = box_load(machine, &state[STATE_RESULT]);
  Box value = call->variant ? runtime_box(machine, call, 1)
                            : (Box){.base = *runtime_pointer(machine, call, 1),
                                    .element_size = vector.element_size};
  int64_t count = (int64_t)machine_defined(machine, &state[STATE_COUNT], "a runtime call with");
  int64_t added = box_element_count(&value);
  if ((state[STATE_GROWS].bits & TAKES_LENGTH) && box_is_null(&vector))
    vector.element_size = value.element_size;
  if ((state[STATE_GROWS].bits & GROWS) || box_is_null(&vector))
    grow(machine, &vector, count, added);
  box_store(machine, &state[STATE_RESULT], &vector);
  vector.base =
      fir_offset(vector.base, (uint64_t)count * (uint64_t)vector.element_size, TAINT_NONE);
  vector.dimensions[0].extent = added;
  copy_and_pad(machine, &vector, &value);
  derived_for_each(machine, &vector, derived_unshare);
  state[STATE_COUNT] = cell_of((uint64_t)count + (uint64_t)added);
  transfer_state(machine, call, state, ACCESS_WRITE);
}

// Stacks of values and of descriptors, in which FORALL and WHERE keep what they have evaluated. A
// stack is a box of descriptors with room to spare; its lower bound counts those in use.

enum { STACK_SLOT_BYTES = 24 + 24 * FIR_MAX_RANK + 16 };

static void run_create_stack(Machine *machine, const Instr *call) {
  Cell stack = memory_allocate(machine, OBJECT_HEAP, NULL, STACK_SLOT_BYTES, 8, TAINT_UNDEF);
  box_store(machine, &stack, &(Box){.rank = 1, .element_size = STACK_SLOT_BYTES});
  runtime_return(machine, call, stack);
}

// variant: whether the stack holds copies, which it owns.
static void run_push_on_stack(Machine *machine, const Instr *call) {
  Box slots = runtime_box(machine, call, 0), item = runtime_box(machine, call, 1);
  int64_t count = slots.dimensions[0].lower;
  if (count >= slots.dimensions[0].extent)
    grow(machine, &slots, count, count + 1);
  slots.dimensions[0].lower = count + 1;
  store_argument(machine, call, 0, &slots);
  if (call->variant) {
    item = box_clone(machine, &item);
    derived_for_each(machine, &item, derived_unshare);
  }
  Cell slot = box_element_at(&slots, count);
  box_store(machine, &slot, &item);
}

static void run_stack_at(Machine *machine, const Instr *call) {
  Box slots = runtime_box(machine, call, 0);
  int64_t index = runtime_integer(machine, call, 1);
  if (index < 0 || index >= slots.dimensions[0].lower)
    runtime_fail(machine, "an entry that the stack lacks");
  Cell slot = box_element_at(&slots, index);
  Box item = box_load(machine, &slot);
  store_argument(machine, call, 2, &item);
}

static void run_destroy_stack(Machine *machine, const Instr *call) {
  Box slots = runtime_box(machine, call, 0);
  for (int64_t i = 0; call->variant && i < slots.dimensions[0].lower; i++) {
    Cell slot = box_element_at(&slots, i);
    Box item = box_load(machine, &slot);
    deallocate(machine, &item);
  }
  if (!box_is_null(&slots))
    memory_release(machine, &slots.base);
  memory_release(machine, runtime_pointer(machine, call, 0));
}

static void run_stop(Machine *machine, const Instr *call) {
  // The first operand is the code, or the text; the one before the last says whether it is an
  // error.
  const Register *status =
      &call->operands[call->variant && call->operand_count > 1 ? call->operand_count - 2 : 0];
  observe_exit(machine,
               call->operand_count ? &(Value){status->type, machine_cells(machine, status)} : NULL,
               STOP_UNSUPPORTED, "a STOP statement, which ends the run without a result");
}

static void run_fatal_error(Machine *machine, const Instr *call) {
  (void)call;
  runtime_fail(machine, "a check that the compiler inserted failed");
}

const OpDef fir_runtime_ops[] = {
    RUNTIME("Assign", run_assign, ASSIGN),
    RUNTIME("AssignExplicitLengthCharacter", run_assign, ASSIGN_FIXED_LENGTH),
    RUNTIME("AssignPolymorphic", run_assign, ASSIGN_POLYMORPHIC),
    RUNTIME("AssignTemporary", run_assign, ASSIGN_TEMPORARY),
    RUNTIME("CopyInAssign", run_copy_in, 0),
    RUNTIME("CopyOutAssign", run_copy_out, 0),
    RUNTIME("ShallowCopyDirect", run_shallow_copy, 0),
    RUNTIME("Initialize", run_initialize, 0),
    RUNTIME("Destroy", run_destroy, 0),
    RUNTIME("DestroyWithoutFinalization", run_destroy, 0),
    RUNTIME("AllocatableAllocate", run_allocate, 2),
    RUNTIME("AllocatableAllocateSource", run_allocate_source, 2),
    RUNTIME("AllocatableDeallocate", run_deallocate, 1),
    RUNTIME("AllocatableDeallocatePolymorphic", run_deallocate_polymorphic, 2),
    RUNTIME("AllocatableSetBounds", run_describe, SET_BOUNDS),
    RUNTIME("AllocatableApplyMold", run_describe, SET_MOLD),
    RUNTIME("AllocatableInitCharacterForAllocate", run_describe, SET_LENGTH),
    RUNTIME("AllocatableInitDerivedForAllocate", run_describe, SET_DERIVED_TYPE),
    RUNTIME("AllocatableInitIntrinsicForAllocate", run_describe, SET_INTRINSIC_TYPE),
    RUNTIME("MoveAlloc", run_move_alloc, 0),
    RUNTIME("PointerAllocate", run_allocate, 1),
    RUNTIME("PointerAllocateSource", run_allocate_source, 2),
    RUNTIME("PointerDeallocate", run_deallocate, 1),
    RUNTIME("PointerDeallocatePolymorphic", run_deallocate_polymorphic, 2),
    RUNTIME("PointerSetBounds", run_describe, SET_BOUNDS),
    RUNTIME("PointerApplyMold", run_describe, SET_MOLD),
    RUNTIME("PointerNullifyCharacter", run_describe, SET_LENGTH),
    RUNTIME("PointerNullifyDerived", run_describe, SET_DERIVED_TYPE),
    RUNTIME("PointerNullifyIntrinsic", run_describe, SET_INTRINSIC_TYPE),
    RUNTIME("PointerAssociate", run_associate, 0),
    RUNTIME("PointerIsAssociatedWith", run_is_associated_with, 0),
    RUNTIME("InitArrayConstructorVector", run_begin_constructor, 0),
    RUNTIME("PushArrayConstructorValue", run_push, true),
    RUNTIME("PushArrayConstructorSimpleScalar", run_push, false),
    RUNTIME_SINCE_2("CreateValueStack", run_create_stack, true),
    RUNTIME_SINCE_2("PushValue", run_push_on_stack, true),
    RUNTIME_SINCE_2("ValueAt", run_stack_at, true),
    RUNTIME_SINCE_2("DestroyValueStack", run_destroy_stack, true),
    RUNTIME_SINCE_2("CreateDescriptorStack", run_create_stack, false),
    RUNTIME_SINCE_2("PushDescriptor", run_push_on_stack, false),
    RUNTIME_SINCE_2("DescriptorAt", run_stack_at, false),
    RUNTIME_SINCE_2("DestroyDescriptorStack", run_destroy_stack, false),
    RUNTIME("StopStatement", run_stop, 0),
    RUNTIME("StopStatementText", run_stop, true),
    RUNTIME("ReportFatalUserError", run_fatal_error, 0),
    {0},
};
