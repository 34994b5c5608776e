// The memref dialect's allocations and accesses. Its views are in memref_view.c.
#include "oracle/interp/call.h"
#include "oracle/interp/control.h"
#include "oracle/interp/elementwise.h"
#include "oracle/interp/inputs.h"
#include "oracle/interp/memory.h"
#include "oracle/interp/view.h"

// A strided layout is linear, so its offset and strides can be read off at the unit vectors.
static void apply_layout(Machine *machine, const Type *type, const Register *symbols, View *view) {
  view_set_row_major(view);
  if (type->mapped)
    memset(view->strides, 0, sizeof view->strides);
  if (!type->layout_map || type->mapped)
    return;
  int64_t inputs[MAX_AFFINE_INPUTS] = {0};
  view_indices(machine, symbols, type->layout_map->input_count - type->rank, inputs + type->rank);
  AffineFault fault = AFFINE_FINE;
  view->offset = affine_evaluate(type->layout_map->results, inputs, &fault);
  for (unsigned i = 0; i < type->rank; i++) {
    inputs[i] = 1;
    if (__builtin_sub_overflow(affine_evaluate(type->layout_map->results, inputs, &fault),
                               view->offset, &view->strides[i]))
      fault = AFFINE_OVERFLOW;
    inputs[i] = 0;
  }
  if (fault != AFFINE_FINE)
    machine_stop(machine, STOP_UB, "a layout whose arithmetic overflows");
}

// `operands` are the dynamic sizes, then the layout's symbols.
static View shape_of_allocation(Machine *machine, const Type *type, const Register *operands) {
  View view = {.rank = type->rank};
  for (unsigned i = 0; i < type->rank; i++) {
    view.sizes[i] = type->shape[i] != DYNAMIC
                        ? type->shape[i]
                        : machine_integer(machine, operands++, "a size that is");
    if (view.sizes[i] < 0)
      machine_stop(machine, STOP_UB, "an allocation of negative size");
  }
  apply_layout(machine, type, operands, &view);
  if (type->layout_map && view_overlaps_itself(type, &view))
    machine_stop(machine, STOP_UB, "a layout that overlaps itself");
  if (view_span(type, &view) < 0)
    machine_stop(machine, STOP_UB, "a layout that reaches below its allocation");
  return view;
}

static View allocate(Machine *machine, const Instr *instr, ObjectKind kind, const Register *sizes) {
  const Type *type = instr->results->type;
  View view = shape_of_allocation(machine, type, sizes);
  view.base = memory_allocate(machine, kind, type->element, (uint64_t)view_span(type, &view),
                              instr->immediate ? (uint64_t)instr->immediate : type->element->align,
                              TAINT_POISON);
  view_encode(type, &view, result(machine, instr, 0));
  return view;
}

static void run_allocate(Machine *machine, const Instr *instr) {
  allocate(machine, instr, (ObjectKind)instr->variant, instr->operands);
}

static void run_dealloc(Machine *machine, const Instr *instr) {
  View view = view_require(machine, instr->operands);
  memory_release(machine, &view.base);
}

static void run_realloc(Machine *machine, const Instr *instr) {
  View old = view_require(machine, instr->operands);
  View new = allocate(machine, instr, OBJECT_HEAP, instr->operands + 1);
  int64_t kept = old.sizes[0] < new.sizes[0] ? old.sizes[0] : new.sizes[0];
  memory_move(machine, &new.base, &old.base,
              (uint64_t)kept * instr->results->type->element->stride);
  memory_release(machine, &old.base);
  memory_object(machine, old.base.object)->may_stay = true;
}

static void run_alloca_scope(Machine *machine, const Instr *instr) {
  StackUse stack_use = machine->stack_use;
  const Instr *yield = machine_run_scope(machine, instr->regions);
  machine->stack_use = stack_use;
  machine_assign(machine, instr->results, yield->operands, instr->result_count);
}

static void import_global(Importer *importer, MlirOperation op, Instr *instr) {
  (void)instr;
  Global *global = import_declare_global(importer, op);
  const Type *type = attribute_type(importer, op, "type");
  // Without a layout the initializer is in memory order; with one, the global is left unsupported.
  bool is_plain = type->kind == TYPE_MEMREF && !type->layout_map;
  global->element =
      is_plain ? type->element
               : type_import(importer->types, mlirNoneTypeGet(mlirOperationGetContext(op)));
  View view = {.rank = type->rank};
  memcpy(view.sizes, type->shape, sizeof view.sizes);
  global->count = (uint64_t)view_element_count(&view);
  global->align = (uint64_t)attribute_integer(op, "alignment", (int64_t)global->element->align);
  global->value = ir_attr(op, "initial_value");
  global->fill = TAINT_POISON;
  // A private declaration is lowered to a variable that no other module can define.
  if (mlirAttributeIsNull(global->value))
    global->initialize = global->is_public ? input_initialize_global : NULL;
  else if (!mlirAttributeIsAUnit(global->value))
    global->initialize = call_initialize_from_attribute;
}

static void import_get_global(Importer *importer, MlirOperation op, Instr *instr) {
  if (!(instr->data = import_find_global(importer, ir_attr(op, "name"))))
    import_refuse(importer, instr, "with a global that it cannot find");
  else if (instr->results->type->layout_map)
    import_refuse(importer, instr, "on a global with a layout");
}

static void run_get_global(Machine *machine, const Instr *instr) {
  View view = shape_of_allocation(machine, instr->results->type, instr->operands);
  view.base = memory_global(machine, instr->data);
  view_encode(instr->results->type, &view, result(machine, instr, 0));
}

// The memref's indices follow it.
static Cell element_pointer(Machine *machine, const Register *memref) {
  int64_t indices[MAX_RANK];
  view_indices(machine, memref + 1, memref->type->rank, indices);
  return view_element(machine, memref, indices);
}

static void run_load(Machine *machine, const Instr *instr) {
  int64_t indices[MAX_RANK];
  view_indices(machine, instr->operands + 1, instr->operand_count - 1, indices);
  view_load(machine, instr->operands, indices, (uint64_t)instr->immediate,
            result(machine, instr, 0));
}

static void run_store(Machine *machine, const Instr *instr) {
  int64_t indices[MAX_RANK];
  view_indices(machine, instr->operands + 2, instr->operand_count - 2, indices);
  view_store(machine, instr->operands + 1, indices, (uint64_t)instr->immediate,
             operand(machine, instr, 0));
}

static void import_atomic_rmw(Importer *importer, MlirOperation op, Instr *instr) {
  Combiner *combiner = ARENA_NEW(importer->arena, Combiner, 1);
  instr->data = combiner;
  if (!combiner_from_rmw_kind(attribute_integer(op, "kind", -1), instr->results->type, combiner))
    import_refuse(importer, instr, "of this kind");
}

static Place atomic_place(Machine *machine, const Cell *pointer, const Type *type) {
  machine->made_unordered_atomics = true;
  return memory_access(machine, pointer, type->size, 0, ACCESS_READ | ACCESS_WRITE | ACCESS_ATOMIC);
}

static void run_atomic_rmw(Machine *machine, const Instr *instr) {
  const Type *type = instr->results->type;
  Cell pointer = element_pointer(machine, instr->operands + 1), *old = result(machine, instr, 0);
  Place place = atomic_place(machine, &pointer, type);
  bytes_read(place.bytes, place.offset, type, old);
  Cell updated = combiner_apply(machine, *(const Combiner *)instr->data, 0, type, old,
                                operand(machine, instr, 0));
  if (machine->races && ((const Combiner *)instr->data)->domain != COMBINE_INTEGER)
    control_depend_on_order(machine, type, &updated);
  if (machine->races)
    control_depend_on_order(machine, type, old);
  bytes_write(place.bytes, place.offset, type, &updated);
}

static void run_generic_atomic_rmw(Machine *machine, const Instr *instr) {
  const Type *type = instr->results->type;
  Cell pointer = element_pointer(machine, instr->operands);
  Place place = atomic_place(machine, &pointer, type);
  bytes_read(place.bytes, place.offset, type, result(machine, instr, 0));
  // It is lowered to a loop that branches on the old value.
  if (!machine->is_target && result(machine, instr, 0)->taint == TAINT_POISON)
    machine_stop_tainted(machine, TAINT_POISON, "an atomic update of");
  if (machine->races)
    control_depend_on_order(machine, type, result(machine, instr, 0));
  machine_assign(machine, instr->regions->blocks->arguments, instr->results, 1);
  const Instr *yield = machine_run_region(machine, instr->regions);
  place = atomic_place(machine, &pointer, type);
  bytes_write(place.bytes, place.offset, type, operand(machine, yield, 0));
}

// Gives an unranked operand the ranked type and cells that view_element wants.
static Register ranked_copy(Machine *machine, const Register *memref, const View *view, Type *type,
                            Cell *cells) {
  *type = *memref->type;
  type->unranked = false;
  type->rank = view->rank;
  view_encode(type, view, cells);
  return (Register){(uint32_t)(cells - machine->frame), type};
}

// The op does not say what overlapping operands do, and its two lowerings differ there.
static bool copy_overlaps(Machine *machine, const Register *from, const Register *to,
                          const View *shape) {
  Map read = {0};
  int64_t indices[MAX_RANK] = {0};
  bool overlaps = false, is_identity = true;
  do
    map_slot(&read, (uint64_t)view_element(machine, from, indices).bits);
  while (view_next_index(shape->rank, shape->sizes, indices));
  do {
    Bits target = view_element(machine, to, indices).bits;
    overlaps |= map_find(&read, (uint64_t)target) != NULL;
    is_identity &= target == view_element(machine, from, indices).bits;
  } while (view_next_index(shape->rank, shape->sizes, indices));
  map_free(&read);
  return overlaps && !is_identity;
}

static void run_copy(Machine *machine, const Instr *instr) {
  View source = view_require(machine, &instr->operands[0]);
  View target = view_require(machine, &instr->operands[1]);
  if (source.rank != target.rank || memcmp(source.sizes, target.sizes, sizeof source.sizes) != 0)
    machine_stop(machine, STOP_UB, "a copy between different shapes");
  if (view_element_count(&source) == 0)
    return;
  machine_spend(machine, (uint64_t)view_element_count(&source));
  Type types[2];
  Cell *cells = machine_scratch(machine, 2 * VIEW_UNRANKED_RANK);
  Register from = ranked_copy(machine, &instr->operands[0], &source, &types[0], cells);
  Register to =
      ranked_copy(machine, &instr->operands[1], &target, &types[1], cells + VIEW_UNRANKED_RANK);
  if (source.base.object == target.base.object && copy_overlaps(machine, &from, &to, &source))
    machine_stop(machine, STOP_UB, "a copy between overlapping views");
  const Type *element = from.type->element;
  int64_t indices[MAX_RANK] = {0};
  do {
    Cell read = view_element(machine, &from, indices),
         written = view_element(machine, &to, indices);
    memory_move(machine, &written, &read, element->size);
    // One lowering copies the bytes between elements too, and the other does not.
    Cell gap = pointer_offset(written, (int64_t)element->size),
         anything = cell_unknown(TAINT_DOUBTFUL, 8);
    memory_fill(machine, &gap, 0, &anything, element->stride - element->size);
  } while (view_next_index(source.rank, source.sizes, indices));
}

enum { UPDATES = TRAIT_READS | TRAIT_WRITES };

const OpDef memref_ops[] = {
    {"memref.global", NULL, import_global, 0, TRAIT_SYMBOL},
    {"memref.get_global", run_get_global, import_get_global, 0, 0},
    {"memref.alloc", run_allocate, import_alignment, OBJECT_HEAP, TRAIT_HEAP},
    {"memref.alloca", run_allocate, import_alignment, OBJECT_STACK, TRAIT_STACK},
    {"memref.dealloc", run_dealloc, NULL, 0, TRAIT_HEAP},
    {"memref.realloc", run_realloc, import_alignment, 0, TRAIT_HEAP},
    {"memref.alloca_scope", run_alloca_scope, NULL, 0, 0},
    {"memref.alloca_scope.return", run_nothing, NULL, 0, 0},
    {"memref.load", run_load, import_alignment, 0, TRAIT_READS},
    {"memref.store", run_store, import_alignment, 0, TRAIT_STORES},
    {"memref.copy", run_copy, NULL, 0, UPDATES},
    {"memref.atomic_rmw", run_atomic_rmw, import_atomic_rmw, 0, UPDATES},
    {"memref.generic_atomic_rmw", run_generic_atomic_rmw, NULL, 0, UPDATES},
    {"memref.atomic_yield", run_nothing, NULL, 0, 0},
    {"memref.prefetch", run_nothing, NULL, 0, TRAIT_INERT},
    {0},
};
