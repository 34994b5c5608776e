#include "oracle/dialects/fir/derived.h"

#include "oracle/interp/call.h"

enum { HEAP_ALIGN = 16, MAX_NESTING = 1000 };

// A component or a binding, and the symbol that holds its default value or its procedure.
typedef struct Member {
  MlirStringRef name;
  const char *symbol;
  struct Member *next;
} Member;

// A Global's `data`. Symbols go by name, since they may be declared later.
typedef struct {
  TypeTable *types;
  const Type *parent; // may be null
  bool has_final;
  Member *defaults, *bindings;
} TypeInfo;

static void mark_type_info(Machine *machine, const Global *global, const Cell *pointer) {
  (void)machine, (void)global, (void)pointer;
}

static bool is_type_info(const Global *global) {
  return global->initialize == mark_type_info;
}

static void add_member(Importer *importer, Member **list, MlirAttribute name,
                       MlirAttribute symbol) {
  if (mlirAttributeIsNull(symbol))
    return;
  MlirStringRef leaf = mlirSymbolRefAttrGetLeafReference(symbol);
  import_implicit(importer, leaf.data);
  Member member = {
      mlirStringAttrGetValue(name),
      arena_printf(importer->arena, "%s%.*s", importer->prefix, (int)leaf.length, leaf.data),
      *list};
  *list = arena_copy(importer->arena, &member, sizeof member);
}

static void import_type_info(Importer *importer, MlirOperation op, Instr *instr) {
  (void)instr;
  TypeInfo *info = ARENA_NEW(importer->arena, TypeInfo, 1);
  info->types = importer->types;
  info->parent = attribute_type(importer, op, "parent_type");
  info->has_final = !attribute_present(op, "no_final");
  FOR_EACH_REGION (region, op)
    FOR_EACH_BLOCK (block, region)
      FOR_EACH_OP (entry, block) {
        if (ir_op_is(entry, "fir.dt_entry"))
          add_member(importer, &info->bindings, ir_attr(entry, "method"), ir_attr(entry, "proc"));
        else if (ir_op_is(entry, "fir.dt_component"))
          add_member(importer, &info->defaults, ir_attr(entry, "name"), ir_attr(entry, "init_val"));
      }
  Global *global = import_declare_global(importer, op);
  global->element = attribute_type(importer, op, "type");
  global->is_constant = true;
  global->initialize = mark_type_info;
  global->data = info;
  import_implicit(importer, ir_symbol_name(op));
}

static const Global *find_among(Global *const *globals, size_t count, const Type *record) {
  for (size_t i = 0; record && record->kind == TYPE_STRUCT && i < count; i++)
    if (globals[i]->element == record && is_type_info(globals[i]))
      return globals[i];
  return NULL;
}

const Global *derived_find(const Program *program, const Type *record) {
  return find_among(program->globals, program->global_count, record);
}

const Global *derived_import(const Importer *importer, const Type *record) {
  return find_among(importer->global_list.items, importer->global_list.count, record);
}

Cell derived_address(const Machine *machine, const Global *info) {
  return info ? memory_global(machine, info) : cell_of(0);
}

const Global *derived_of_box(const Machine *machine, const Box *box) {
  const Object *object = memory_object(machine, memory_provenance(machine, &box->type_info));
  if (object->kind != OBJECT_GLOBAL || box_element(box).category != CATEGORY_DERIVED)
    return NULL;
  const Global *global = machine->program->globals[object->index];
  return is_type_info(global) ? global : NULL;
}

bool derived_extends(const Program *program, const Global *info, const Global *ancestor) {
  for (uint32_t i = 0; info && info != ancestor && i < program->global_count; i++)
    info = derived_find(program, ((const TypeInfo *)info->data)->parent);
  return info && info == ancestor;
}

static const char *find_member(const Member *list, MlirStringRef name) {
  while (list && !mlirStringRefEqual(list->name, name))
    list = list->next;
  return list ? list->symbol : NULL;
}

// Whole boxes.

void derived_for_each(Machine *machine, const Box *box, DerivedAction *action) {
  const Global *info = derived_of_box(machine, box);
  if (++machine->depth > MAX_NESTING)
    machine_stop(machine, STOP_LIMIT, "allocatable components nest deeper than %d", MAX_NESTING);
  for (int64_t i = 0, count = info ? box_element_count(box) : 0; i < count; i++) {
    machine_spend(machine, 1);
    action(machine, info, box_element_at(box, i));
  }
  machine->depth--;
}

void box_allocate(Machine *machine, Box *box) {
  int64_t size;
  if (__builtin_mul_overflow(box_element_count(box), box->element_size, &size))
    size = INT64_MAX;
  const Global *info = derived_of_box(machine, box);
  const Type *unit = info && info->element->stride ? info->element : NULL;
  box_set_contiguous(box);
  box->base = memory_allocate(machine, OBJECT_HEAP, unit,
                              (uint64_t)size / (unit ? unit->stride : 1), HEAP_ALIGN, TAINT_UNDEF);
}

void box_copy(Machine *machine, const Box *to, const Box *from) {
  int64_t size = to->element_size < from->element_size ? to->element_size : from->element_size;
  for (int64_t i = 0, count = size ? box_element_count(to) : 0; i < count; i++) {
    Cell target = box_element_at(to, i), source = box_element_at(from, i);
    machine_spend(machine, 1);
    memory_move(machine, &target, &source, (uint64_t)size);
  }
}

Box box_clone(Machine *machine, const Box *box) {
  Box copy = *box;
  box_allocate(machine, &copy);
  box_copy(machine, &copy, box);
  return copy;
}

// Components.

// Applies the action to a component that is a record or an array of them.
static void descend(Machine *machine, const Type *type, Cell component, DerivedAction *action) {
  uint64_t count = 1;
  for (; type->kind == TYPE_ARRAY; type = type->element)
    count *= type->count;
  const Global *info = derived_find(machine->program, type);
  for (uint64_t i = 0; info && i < count; i++) {
    machine_spend(machine, 1);
    action(machine, info, fir_offset(component, i * type->stride, TAINT_NONE));
  }
}

static void make_null(Machine *machine, const TypeInfo *info, const Type *type, Cell component) {
  FirEntity entity = fir_entity(info->types, type->source);
  Box box = box_of_entity(&entity);
  box.element_size = entity.has_open_length ? 0 : box.element_size;
  box.type_info = derived_address(machine, derived_find(machine->program, entity.unit));
  box_store(machine, &component, &box);
}

void derived_initialize(Machine *machine, const Global *info, Cell element) {
  const TypeInfo *details = info->data;
  const Type *record = info->element;
  for (uint64_t i = 0; i < record->count; i++) {
    const Field *field = &record->fields[i];
    Cell component = fir_offset(element, field->offset, TAINT_NONE);
    const char *name = find_member(details->defaults, shim_fir_field(record->source, i).name);
    const Global *value = name ? program_find_global(machine->program, name) : NULL;
    if (value) {
      Cell source = memory_global(machine, value);
      memory_move(machine, &component, &source, field->type->size);
    } else if (name) {
      machine_stop(machine, STOP_UNSUPPORTED, "the module lacks the default value @%s", name);
    } else if (fir_is_box(field->type)) {
      make_null(machine, details, field->type, component);
    } else {
      descend(machine, field->type, component, derived_initialize);
    }
  }
}

typedef void AllocatedAction(Machine *machine, Box *box);

static void visit_allocated(Machine *machine, const Global *info, Cell element,
                            DerivedAction *on_record, AllocatedAction *on_allocated) {
  const TypeInfo *details = info->data;
  const Type *record = info->element;
  if (details->has_final)
    machine_stop(machine, STOP_UNSUPPORTED, "a derived type with a final procedure");
  for (uint64_t i = 0; i < record->count; i++) {
    const Field *field = &record->fields[i];
    Cell component = fir_offset(element, field->offset, TAINT_NONE);
    if (!fir_is_box(field->type)) {
      descend(machine, field->type, component, on_record);
    } else if (fir_entity(details->types, field->type->source).holder == FIR_HEAP) {
      Box box = box_load(machine, &component);
      if (box_is_null(&box))
        continue;
      on_allocated(machine, &box);
      box_store(machine, &component, &box);
    }
  }
}

static void free_component(Machine *machine, Box *box) {
  derived_for_each(machine, box, derived_destroy);
  memory_release(machine, &box->base);
  box->base = cell_of(0);
}

void derived_destroy(Machine *machine, const Global *info, Cell element) {
  visit_allocated(machine, info, element, derived_destroy, free_component);
}

static void clone_component(Machine *machine, Box *box) {
  *box = box_clone(machine, box);
  derived_for_each(machine, box, derived_unshare);
}

void derived_unshare(Machine *machine, const Global *info, Cell element) {
  visit_allocated(machine, info, element, derived_unshare, clone_component);
}

// Ops.

static void import_type_desc(Importer *importer, MlirOperation op, Instr *instr) {
  instr->data = derived_import(importer, attribute_type(importer, op, "in_type"));
  if (!instr->data)
    import_refuse(importer, instr, "of a type that has no fir.type_info");
}

static void import_dispatch(Importer *importer, MlirOperation op, Instr *instr) {
  MlirStringRef method = mlirStringAttrGetValue(ir_attr(op, "method"));
  instr->data = arena_copy(importer->arena, &method, sizeof method);
}

// Operand 0 picks the procedure, and the others are its arguments.
static void run_dispatch(Machine *machine, const Instr *instr) {
  Box box = box_require(machine, instr->operands);
  const Global *info = derived_of_box(machine, &box);
  const char *name = info ? find_member(((const TypeInfo *)info->data)->bindings,
                                        *(const MlirStringRef *)instr->data)
                          : NULL;
  Instr call = *instr;
  call.operands++;
  call.immediate = --call.operand_count;
  call.data = name ? program_find_function(machine->program, name) : NULL;
  if (!call.data)
    machine_stop(machine, STOP_UNSUPPORTED, "a binding that the module lacks");
  run_call(machine, &call);
}

const OpDef fir_derived_ops[] = {
    {"fir.type_info", NULL, import_type_info, 0, TRAIT_SYMBOL},
    {"fir.type_desc", run_global_address, import_type_desc, 0, 0},
    {"fir.dispatch", run_dispatch, import_dispatch, 0, TRAIT_CALL},
    {0},
};
