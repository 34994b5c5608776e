// FORALL, WHERE and vector subscripts. Each statement of such a construct is evaluated at every
// active point before any of its assignments is done.
#include "oracle/dialects/hlfir/entity.h"
#include "oracle/interp/elementwise.h"

enum { FORALL, FORALL_MASK, WHERE, ELSEWHERE, ASSIGNMENT };
// Of an element under a WHERE. A pending one is left to the ELSEWHERE.
enum { ELEMENT_OFF, ELEMENT_ACTIVE, ELEMENT_PENDING };

// One value of each enclosing FORALL index, and the masks there.
typedef struct Point {
  struct Point *next;
  const struct Point *outer;
  const Instr *forall; // null where the point only adds a mask
  int64_t index;
  Selection selection;
} Point;

// Lasts until the statement in hand is over, and a stop cannot leak it.
static void *reserve(Machine *machine, uint64_t count, size_t size) {
  uint64_t cells = count > MAX_STACK_CELLS * sizeof(Cell) ? count : count * size / sizeof(Cell) + 1;
  void *room = machine_scratch(machine, cells);
  machine->stack_top += cells;
  return room;
}

static Semantics run_construct;

// A statement's `immediate` is a cell of the frame, which says where its selection is on the stack.
const Selection *selection_around(const Machine *machine, const Instr *instr) {
  const Instr *statement = instr->parent;
  if (!statement || statement->run != run_construct)
    return NULL;
  return (const Selection *)(machine->stack + machine->frame[statement->immediate].bits);
}

bool selection_has(const Selection *selection, const Box *array, int64_t element) {
  return !selection || !selection->states || selection->count != box_element_count(array) ||
         selection->states[element] == selection->wanted;
}

static void run_index_variable(Machine *machine, const Instr *instr) {
  const Entities *it = instr->data;
  entity_set(machine, it->results, entity_peek(machine, it->operands));
}

static const Block *body_of(const Instr *statement) {
  return statement->regions[statement->region_count - 1].blocks;
}

static void set_indices(Machine *machine, const Point *point) {
  if (point->outer)
    set_indices(machine, point->outer);
  if (!point->forall)
    return;
  const Block *body = body_of(point->forall);
  *machine_cells(machine, body->arguments) =
      cell_of((Bits)point->index & bits_mask(body->arguments->type->width));
  for (const Instr *instr = body->instrs; instr < body->instrs + body->instr_count; instr++)
    if (instr->run != run_construct)
      instr->run(machine, instr);
}

// Makes the point current for the statement's regions. The caller pops the stack's slots.
static const Selection *enter(Machine *machine, const Instr *statement, const Point *point) {
  Selection *selection = reserve(machine, 1, sizeof *selection);
  *selection = point->selection;
  selection->wanted = statement->variant == ELSEWHERE ? ELEMENT_PENDING : ELEMENT_ACTIVE;
  machine->frame[statement->immediate].bits = (Bits)((Cell *)selection - machine->stack);
  machine_spend(machine, 1);
  set_indices(machine, point);
  machine->current = statement;
  return selection;
}

static void clean_up(Machine *machine, const Instr *yield) {
  const Region *cleanup = &yield->regions[yield->region_count - 1];
  if (cleanup->block_count)
    machine_run_region(machine, cleanup);
}

static int64_t evaluate_number(Machine *machine, const Region *region) {
  const Instr *yield = machine_run_region(machine, region);
  int64_t number = machine_integer(machine, yield->operands, "a loop bound that is");
  clean_up(machine, yield);
  return number;
}

static Box evaluate_copy(Machine *machine, const Region *region, const Entity *like) {
  const Instr *yield = machine_run_region(machine, region);
  const Entity *value = entities_of(yield)->operands;
  Box copy = entity_copy(machine, value, like ? like : value);
  clean_up(machine, yield);
  return copy;
}

static Point **add_point(Machine *machine, Point **end, Point point) {
  *end = reserve(machine, 1, sizeof point);
  **end = point;
  return &(*end)->next;
}

static Point **add_iterations(Machine *machine, const Instr *forall, Point inner, Point **end) {
  inner.forall = forall;
  SignedBits index = evaluate_number(machine, &forall->regions[0]);
  int64_t last = evaluate_number(machine, &forall->regions[1]);
  int64_t step = forall->regions[2].block_count ? evaluate_number(machine, &forall->regions[2]) : 1;
  if (!step)
    machine_stop(machine, STOP_UB, "a loop step of zero");
  for (; step > 0 ? index <= last : index >= last; index += step) {
    machine_spend(machine, 1);
    inner.index = (int64_t)index;
    end = add_point(machine, end, inner);
  }
  return end;
}

static bool is_true(Machine *machine, const Box *mask, int64_t element) {
  Type type = type_scalar(TYPE_INTEGER, 8 * box_element(mask).bytes, 1);
  if (type.kind == TYPE_UNSUPPORTED)
    machine_stop(machine, STOP_UNSUPPORTED, "a mask of this type");
  Cell pointer = box_element_at(mask, element), truth;
  memory_load(machine, &pointer, &type, 0, &truth);
  return machine_defined(machine, &truth, "a mask that is");
}

static Selection narrow(Machine *machine, const Instr *where, const Selection *outer) {
  bool has_mask = where->regions->block_count;
  Box mask = has_mask ? evaluate_copy(machine, where->regions, NULL) : (Box){0};
  int64_t count = has_mask ? box_element_count(&mask) : outer->count;
  if (outer->states && count != outer->count)
    runtime_fail(machine, "masks of different sizes");
  uint8_t *states = reserve(machine, (uint64_t)count, 1);
  for (int64_t i = 0; i < count; i++)
    states[i] = outer->states && outer->states[i] != outer->wanted ? ELEMENT_OFF
                : !has_mask || is_true(machine, &mask, i)          ? ELEMENT_ACTIVE
                                                                   : ELEMENT_PENDING;
  entity_release(machine, &mask.base);
  return (Selection){.states = states, .count = count};
}

// The points at which the statement's body runs.
static Point *inner_points(Machine *machine, const Instr *statement, const Point *points) {
  Point *first = NULL, **end = &first;
  size_t mark = machine->stack_objects.count;
  for (const Point *point = points; point; point = point->next) {
    const Selection *selection = enter(machine, statement, point);
    Point inner = {.outer = point, .selection = point->selection};
    if (statement->variant == WHERE || statement->variant == ELSEWHERE)
      inner.selection = narrow(machine, statement, selection);
    if (statement->variant == FORALL)
      end = add_iterations(machine, statement, inner, end);
    else if (statement->variant != FORALL_MASK || evaluate_number(machine, statement->regions))
      end = add_point(machine, end, inner);
    memory_pop_stack(machine, mark);
  }
  return first;
}

typedef struct Pending {
  struct Pending *next;
  Box value, variable;
  Cell *addresses; // of each element, under a vector subscript; otherwise null
  const Selection *selection;
} Pending;

static const Instr *last_of(const Region *region) {
  return &region->blocks->instrs[region->blocks->instr_count - 1];
}

// Of the region of a variable: the yield of it, or of each of its elements.
static const Instr *variable_yield(const Region *region) {
  const Instr *last = last_of(region);
  return last->region_count > 1 ? last_of(last->regions) : last;
}

static void locate(Machine *machine, const Region *region, Pending *pending) {
  const Instr *end = machine_run_region(machine, region);
  const Entity *first = entities_of(end)->operands;
  if (end == variable_yield(region)) {
    pending->variable = entity_box(machine, first);
  } else {
    Box shape = {0};
    entity_apply_shape(machine, first, &shape);
    box_require_defined(machine, &shape);
    int64_t count = box_element_count(&shape);
    pending->addresses = reserve(machine, (uint64_t)count, sizeof(Cell));
    for (int64_t i = 0; i < count; i++) {
      if (selection_has(pending->selection, &shape, i))
        pending->variable = entity_box(machine, elemental_run_body(machine, end, &shape, i));
      pending->addresses[i] = pending->variable.base;
    }
    pending->variable.rank = 1;
    pending->variable.dimensions[0].extent = count;
  }
  clean_up(machine, end);
}

static void carry_out(Machine *machine, const Pending *pending) {
  int64_t count = box_element_count(&pending->variable);
  if ((pending->value.rank && box_element_count(&pending->value) != count) ||
      (pending->selection->states && pending->selection->count != count))
    runtime_fail(machine, "an assignment between arrays of different sizes");
  Box to = pending->variable, from = pending->value;
  to.rank = from.rank = to.attribute = 0;
  for (int64_t i = 0; i < count; i++) {
    machine_spend(machine, 1);
    if (!selection_has(pending->selection, &pending->variable, i))
      continue;
    to.base = pending->addresses ? pending->addresses[i] : box_element_at(&pending->variable, i);
    from.base = box_element_at(&pending->value, i);
    runtime_assign(machine, &to, &from, ASSIGN);
  }
  entity_release(machine, &pending->value.base);
}

static void assign(Machine *machine, const Instr *statement, const Point *points) {
  Pending *first = NULL, **end = &first;
  size_t mark = machine->stack_objects.count;
  for (const Point *point = points; point; point = point->next, end = &(*end)->next) {
    Pending *pending = *end = reserve(machine, 1, sizeof *pending);
    *pending = (Pending){.selection = enter(machine, statement, point)};
    pending->value = evaluate_copy(machine, &statement->regions[0],
                                   entities_of(variable_yield(&statement->regions[1]))->operands);
    locate(machine, &statement->regions[1], pending);
    memory_pop_stack(machine, mark);
  }
  for (; first; first = first->next)
    carry_out(machine, first);
}

static void run_statement(Machine *machine, const Instr *statement, const Point *points) {
  Cell *top = machine->stack_top;
  if (statement->variant == ASSIGNMENT) {
    assign(machine, statement, points);
  } else {
    const Point *inner = inner_points(machine, statement, points);
    const Block *body = body_of(statement);
    for (const Instr *instr = body->instrs; instr < body->instrs + body->instr_count; instr++) {
      machine->current = instr;
      if (instr->run == run_construct)
        run_statement(machine, instr, inner);
      else if (!instr->row)
        instr->run(machine, instr);
    }
  }
  machine->stack_top = top;
}

static void run_construct(Machine *machine, const Instr *instr) {
  run_statement(machine, instr, &(Point){0});
}

static void import_statement(Importer *importer, MlirOperation op, Instr *instr) {
  (void)op;
  instr->immediate = importer->function->frame_cells++;
  if (instr->variant != ASSIGNMENT)
    return;
  const Instr *yield = variable_yield(&instr->regions[1]);
  if (instr->regions[2].block_count)
    import_refuse(importer, instr, "with a defined assignment");
  else if (!yield->row || entities_of(yield)->operands->form == ENTITY_STORED_BOX)
    import_refuse(importer, instr, "to this kind of variable");
}

// Its result is still in use when its cleanup would run, so that is left out.
static void run_exactly_once(Machine *machine, const Instr *instr) {
  machine_assign(machine, instr->results, machine_run_region(machine, instr->regions)->operands, 1);
}

const OpDef hlfir_ordered_ops[] = {
    HLFIR("forall", run_construct, import_statement, FORALL, 0),
    HLFIR("forall_mask", run_construct, import_statement, FORALL_MASK, 0),
    HLFIR("where", run_construct, import_statement, WHERE, 0),
    HLFIR("elsewhere", run_construct, import_statement, ELSEWHERE, 0),
    HLFIR("region_assign", run_construct, import_statement, ASSIGNMENT, TRAIT_WRITES),
    HLFIR("forall_index", run_index_variable, import_entities, 0, 0),
    HLFIR("yield", run_nothing, import_entities, 0, 0),
    HLFIR("elemental_addr", run_nothing, import_entities, 0, 0),
    HLFIR("exactly_once", run_exactly_once, NULL, 0, 0),
    {0},
};
