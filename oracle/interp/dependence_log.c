#include "oracle/interp/dependence_log.h"

#include "oracle/interp/format.h"
#include "oracle/program/branch_loops.h"
#include "support/ir.h"

typedef enum { NODE_CALL, NODE_LOOP, NODE_BRANCH_LOOP, NODE_WRITE } NodeKind;

// A call, an iteration or a write, inside its parent. Shared, and numbered from 1.
typedef struct {
  NodeKind kind;
  uint32_t parent, users;
  const Instr *site;      // of a branch loop, its header's first op
  const BranchLoop *loop; // may be null
  int64_t index;
} Node;

// The write that each byte of an object holds.
typedef struct {
  uint64_t address, size;
  uint32_t *writes; // owned; null until the first
  uint64_t name;    // a hash of what format_object says; 0 until it is needed
} Shadow;

typedef struct {
  uint64_t execution; // of the last read that was counted
  uint64_t memory;
} RowState;

typedef LIST(const Node *) Nest;

struct DependenceLog {
  Dependences *found;
  LIST(RowState) states; // one a row
  LIST(Node) nodes;
  LIST(uint32_t) free_nodes;
  LIST(Shadow) shadows; // by object
  Map branch_loops;     // a block's first op to its innermost loop or null, in regions with several
  Map places;           // an op to its line and column
  Map rows;             // counting from 1
  uint32_t current;     // the innermost call or iteration; holds a use
  uint32_t outside;     // what that was when the region began
  int64_t iterations;   // of the innermost op with a region
  uint64_t execution;
  Nest nests[2];
  Arena arena;
};

static void survey(DependenceLog *log, const Region *region) {
  const BranchLoop *const *loops =
      region->block_count > 1 ? branch_loops_find(&log->arena, region) : NULL;
  for (uint32_t i = 0; i < region->block_count; i++) {
    const Block *block = &region->blocks[i];
    if (loops && block->instr_count)
      map_slot(&log->branch_loops, pointer_key(block->instrs))->pointer = (void *)loops[i];
    for (const Instr *instr = block->instrs; instr < block->instrs + block->instr_count; instr++)
      for (uint32_t j = 0; j < instr->region_count; j++)
        survey(log, &instr->regions[j]);
  }
}

DependenceLog *dependence_log_create(const Program *program, Dependences *found) {
  DependenceLog *log = xcalloc(1, sizeof *log);
  log->found = found;
  LIST_PUSH(log->nodes, (Node){0});
  for (uint32_t i = 0; i < program->defined_count; i++)
    survey(log, &program->defined[i]->body);
  return log;
}

void dependence_log_destroy(DependenceLog *log) {
  for (size_t i = 0; i < log->shadows.count; i++)
    free(log->shadows.items[i].writes);
  LIST_FREE(log->states);
  LIST_FREE(log->nodes);
  LIST_FREE(log->free_nodes);
  LIST_FREE(log->shadows);
  LIST_FREE(log->nests[0]);
  LIST_FREE(log->nests[1]);
  map_free(&log->branch_loops);
  map_free(&log->places);
  map_free(&log->rows);
  arena_free(&log->arena);
  free(log);
}

static void release(DependenceLog *log, uint32_t id) {
  for (; id && --log->nodes.items[id].users == 0; id = log->nodes.items[id].parent)
    LIST_PUSH(log->free_nodes, id);
}

// Inside the current one, and with no user yet.
static uint32_t add_node(DependenceLog *log, Node node) {
  log->nodes.items[node.parent = log->current].users++;
  if (!log->free_nodes.count) {
    LIST_PUSH(log->nodes, node);
    return (uint32_t)log->nodes.count - 1;
  }
  uint32_t id = log->free_nodes.items[--log->free_nodes.count];
  log->nodes.items[id] = node;
  return id;
}

static void move_to(DependenceLog *log, uint32_t id) {
  log->nodes.items[id].users++;
  release(log, log->current);
  log->current = id;
}

static void begin_iteration(DependenceLog *log, const Machine *machine, const Instr *loop) {
  const Block *body = loop->regions->blocks;
  uint32_t indices = (loop->traits & TRAIT_UNCOUNTED) || !body->argument_count ? 0
                     : (loop->traits & TRAIT_PARALLEL) ? body->argument_count
                                                       : 1;
  Node node = {.kind = NODE_LOOP, .site = loop, .index = log->iterations++};
  if (!indices)
    move_to(log, add_node(log, node));
  for (const Register *index = body->arguments; index < body->arguments + indices; index++) {
    if (index->type->kind != TYPE_INTEGER)
      continue;
    node.index = (int64_t)bits_signed(machine_cells(machine, index)->bits, index->type->width);
    move_to(log, add_node(log, node));
  }
}

static bool is_inside(const BranchLoop *loop, const BranchLoop *outer) {
  while (loop && loop != outer)
    loop = loop->outer;
  return loop != NULL;
}

static void enter_loops(DependenceLog *log, const BranchLoop *loop, const BranchLoop *entered) {
  if (!loop || loop == entered)
    return;
  enter_loops(log, loop->outer, entered);
  move_to(log, add_node(log, (Node){NODE_BRANCH_LOOP, .site = loop->header->instrs, .loop = loop}));
}

static void enter_block(DependenceLog *log, const Instr *first, const BranchLoop *loop) {
  Node top = log->nodes.items[log->current];
  while (log->current != log->outside && top.loop && !is_inside(loop, top.loop)) {
    move_to(log, top.parent);
    top = log->nodes.items[log->current];
  }
  const BranchLoop *entered = log->current != log->outside ? top.loop : NULL;
  if (!entered || top.site != first) {
    enter_loops(log, loop, entered);
    return;
  }
  move_to(log, top.parent);
  move_to(log,
          add_node(log, (Node){top.kind, .site = first, .loop = loop, .index = top.index + 1}));
}

void dependence_log_step(DependenceLog *log, Machine *machine, const Instr *instr) {
  const Instr *parent = instr->parent;
  if (parent && (parent->traits & TRAIT_LOOP) && instr == parent->regions->blocks->instrs) {
    move_to(log, log->outside);
    begin_iteration(log, machine, parent);
  }
  const MapValue *block = map_find(&log->branch_loops, pointer_key(instr));
  if (block)
    enter_block(log, instr, block->pointer);
  log->execution++;
  if (!instr->region_count && !(instr->traits & TRAIT_CALL)) {
    instr->run(machine, instr);
    return;
  }
  uint32_t around = log->current, outside = log->outside;
  int64_t iterations = log->iterations;
  if (instr->traits & TRAIT_CALL)
    move_to(log, add_node(log, (Node){.kind = NODE_CALL, .site = instr}));
  log->outside = log->current;
  log->iterations = 0;
  instr->run(machine, instr);
  move_to(log, around);
  log->outside = outside;
  log->iterations = iterations;
}

static Statement statement_of(const Instr *instr) {
  return (Statement){instr->name, ir_location_line(instr->location),
                     ir_location_column(instr->location)};
}

// Equal for the ops of one statement.
static uint64_t place_of(DependenceLog *log, const Instr *instr) {
  MapValue *place = map_slot(&log->places, pointer_key(instr));
  if (!place->number) {
    Statement statement = statement_of(instr);
    place->number = statement.line ? (uint64_t)statement.line << 32 | statement.column
                                   : hash_combine(0, pointer_key(instr));
  }
  return place->number;
}

static uint64_t name_of(const Machine *machine, uint32_t object, Shadow *shadow) {
  if (!shadow->name) {
    Text name = {0};
    format_object(machine, object, &name);
    shadow->name = hash_bytes(name.data, name.length);
    text_free(&name);
  }
  return shadow->name;
}

// Innermost first.
static void list_nest(const DependenceLog *log, uint32_t id, Nest *nest) {
  for (nest->count = 0; id; id = log->nodes.items[id].parent)
    LIST_PUSH(*nest, &log->nodes.items[id]);
}

// A row keeps the loops that every one of its reads shares with its write.
static void add_distances(DependenceLog *log, Dependence *row, const Node *write) {
  Nest *from = &log->nests[0], *to = &log->nests[1];
  list_nest(log, write->parent, from);
  list_nest(log, log->current, to);
  bool is_first = !row->distances;
  if (is_first)
    row->distances = ARENA_NEW(&log->found->arena, Distance, to->count + 1);
  unsigned count = 0;
  while (from->count && to->count && (is_first || count < row->distance_count)) {
    const Node *before = from->items[--from->count], *after = to->items[--to->count];
    if (before->site != after->site || before->kind != after->kind)
      break;
    if (after->kind == NODE_CALL)
      continue;
    int64_t distance = (int64_t)((uint64_t)after->index - (uint64_t)before->index);
    Distance *known = &row->distances[count++];
    if (is_first)
      *known = (Distance){ir_location_line(after->site->location), distance, distance};
    known->least = distance < known->least ? distance : known->least;
    known->most = distance > known->most ? distance : known->most;
  }
  row->distance_count = count;
}

static void add_row(DependenceLog *log, const Machine *machine, uint32_t object,
                    const Node *write) {
  Text memory = {0};
  format_object(machine, object, &memory);
  Dependence row = {.write = write ? statement_of(write->site) : (Statement){0},
                    .read = statement_of(machine->current),
                    .memory = arena_strdup(&log->found->arena, text_string(&memory))};
  LIST_PUSH(log->found->list, row);
  LIST_PUSH(log->states, (RowState){.memory = hash_bytes(memory.data, memory.length)});
  text_free(&memory);
}

static void note_read(DependenceLog *log, const Machine *machine, uint32_t object, uint32_t seen) {
  const Node *write = seen ? &log->nodes.items[seen] : NULL;
  uint64_t memory = name_of(machine, object, &log->shadows.items[object]);
  uint64_t from = hash_combine(0, write ? place_of(log, write->site) : memory);
  MapValue *number = map_slot(&log->rows, hash_combine(from, place_of(log, machine->current)));
  if (!number->number) {
    add_row(log, machine, object, write);
    number->number = log->states.count;
  }
  Dependence *row = &log->found->list.items[number->number - 1];
  RowState *state = &log->states.items[number->number - 1];
  row->count += state->execution != log->execution;
  row->is_in_others |= state->memory != memory;
  state->execution = log->execution;
  if (write)
    add_distances(log, row, write);
}

// An object's number is used again, but its address never is.
static Shadow *shadow_of(DependenceLog *log, const Object *object, uint32_t id) {
  while (log->shadows.count <= id)
    LIST_PUSH(log->shadows, (Shadow){0});
  Shadow *shadow = &log->shadows.items[id];
  if (shadow->address == object->address)
    return shadow;
  for (uint64_t i = 0; shadow->writes && i < shadow->size; i++)
    release(log, shadow->writes[i]);
  free(shadow->writes);
  *shadow = (Shadow){.address = object->address, .size = object->size};
  return shadow;
}

void dependence_log_access(DependenceLog *log, const Machine *machine, uint32_t object,
                           uint64_t offset, uint64_t size, Access access) {
  if (!machine->current || !size)
    return;
  Shadow *shadow = shadow_of(log, memory_object(machine, object), object);
  if ((access & ACCESS_READ) && !shadow->writes)
    note_read(log, machine, object, 0);
  for (uint64_t at = offset; (access & ACCESS_READ) && shadow->writes && at < offset + size; at++)
    if (at == offset || shadow->writes[at] != shadow->writes[at - 1])
      note_read(log, machine, object, shadow->writes[at]);
  if (!(access & ACCESS_WRITE))
    return;
  if (!shadow->writes)
    shadow->writes = xcalloc(shadow->size, sizeof *shadow->writes);
  uint32_t write =
      add_node(log, (Node){NODE_WRITE, .users = (uint32_t)size, .site = machine->current});
  for (uint64_t at = offset; at < offset + size; at++) {
    release(log, shadow->writes[at]);
    shadow->writes[at] = write;
  }
}
