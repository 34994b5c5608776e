// Regions of several blocks. These are encoded in a weak topological order (Bourdoncle, 1993), in
// which every cycle, reducible or not, lies in a run of blocks behind a head. Such a run is
// repeated until no path comes back to its head.
#include "oracle/smt/flow.h"

enum { MOST_BLOCKS = 4000, MOST_NESTING = 200 };

// What is worked out once for a region.
typedef struct {
  uint32_t *order;    // block numbers, from `first` on; unreachable blocks are left out
  uint32_t *position; // of each block in the order
  uint32_t *end;      // by position: where the run behind a head ends; 0 for any other block
  uint32_t first;
  // Made in a cycle and used in another block. These travel with the paths, as arguments do.
  Register *carried;
  uint32_t carried_count;
} Shape;

typedef struct Graph {
  const Region *region;
  const Shape *shape;
  Junction *entries, exits; // the former by block
  const Instr *exit;
  uint32_t nearest, farthest; // the positions that paths have gone to in this trip
} Graph;

typedef struct {
  const Region *region;
  Shape *shape;
  uint32_t *number, *stack;
  uint32_t numbered, depth;
} Ordering;

static const Instr *terminator_of(const Block *block) {
  return block->instr_count ? &block->instrs[block->instr_count - 1] : NULL;
}

static uint32_t visit(Ordering *ordering, uint32_t block);

// Returns the lowest number that the successors lead back to.
static uint32_t visit_successors(Ordering *ordering, uint32_t block) {
  const Instr *end = terminator_of(&ordering->region->blocks[block]);
  uint32_t lowest = UINT32_MAX;
  for (uint32_t i = end ? end->successor_count : 0; i-- > 0;) {
    uint32_t next = (uint32_t)(end->successors[i] - ordering->region->blocks);
    uint32_t reached = ordering->number[next] ? ordering->number[next] : visit(ordering, next);
    lowest = reached < lowest ? reached : lowest;
  }
  return lowest;
}

static uint32_t visit(Ordering *ordering, uint32_t block) {
  Shape *shape = ordering->shape;
  uint32_t own = ordering->number[block] = ++ordering->numbered, base = ordering->depth;
  ordering->stack[ordering->depth++] = block;
  uint32_t lowest = visit_successors(ordering, block), end = shape->first;
  if (lowest < own)
    return lowest;
  while (ordering->depth > base)
    ordering->number[ordering->stack[--ordering->depth]] = 0;
  ordering->number[block] = UINT32_MAX;
  if (lowest == own)
    visit_successors(ordering, block);
  shape->position[block] = --shape->first;
  shape->order[shape->first] = block;
  shape->end[shape->first] = lowest == own ? end : 0;
  return UINT32_MAX;
}

typedef struct {
  Map makers; // a register's cell to its block
  LIST(Register) carried;
  const Block *user;
} Crossings;

static void note_makers(Crossings *crossings, const Block *block, const Register *values,
                        uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (values[i].type->cells)
      map_slot(&crossings->makers, values[i].cell)->pointer = (void *)block;
}

static void note_uses(Crossings *crossings, const Block *block) {
  for (const Instr *instr = block->instrs; instr < block->instrs + block->instr_count; instr++) {
    for (const Register *it = instr->operands; it < instr->operands + instr->operand_count; it++) {
      MapValue *maker = it->type->cells ? map_find(&crossings->makers, it->cell) : NULL;
      if (maker && maker->pointer && maker->pointer != crossings->user) {
        maker->pointer = NULL;
        LIST_PUSH(crossings->carried, *it);
      }
    }
    for (const Region *inner = instr->regions; inner != instr->regions + instr->region_count;
         inner++)
      for (uint32_t i = 0; i < inner->block_count; i++)
        note_uses(crossings, &inner->blocks[i]);
  }
}

static void find_carried(Arena *arena, const Region *region, Shape *shape) {
  Crossings crossings = {0};
  for (uint32_t at = shape->first, end = 0; at < region->block_count; at++) {
    const Block *block = &region->blocks[shape->order[at]];
    end = shape->end[at] > end ? shape->end[at] : end;
    if (at >= end)
      continue;
    note_makers(&crossings, block, block->arguments, block->argument_count);
    for (uint32_t i = 0; i < block->instr_count; i++)
      note_makers(&crossings, block, block->instrs[i].results, block->instrs[i].result_count);
  }
  for (uint32_t i = 0; crossings.makers.count && i < region->block_count; i++)
    note_uses(&crossings, crossings.user = &region->blocks[i]);
  shape->carried_count = (uint32_t)crossings.carried.count;
  shape->carried = ARENA_NEW(arena, Register, shape->carried_count + 1);
  for (uint32_t i = 0; i < shape->carried_count; i++)
    shape->carried[i] = crossings.carried.items[i];
  map_free(&crossings.makers);
  LIST_FREE(crossings.carried);
}

static const Shape *shape_of(Encoder *encoder, const Region *region) {
  World *world = encoder->world;
  const MapValue *known = map_find(&world->graphs, pointer_key(region));
  if (known)
    return known->pointer;
  uint32_t count = region->block_count;
  if (count > MOST_BLOCKS)
    encoder_refuse(encoder, "with more than %d blocks", MOST_BLOCKS);
  uint32_t *room = ARENA_NEW(&world->arena, uint32_t, 5 * count);
  Shape *shape = ARENA_NEW(&world->arena, Shape, 1);
  *shape = (Shape){room, room + count, room + 2 * count, .first = count};
  visit(&(Ordering){region, shape, .number = room + 3 * count, room + 4 * count}, 0);
  find_carried(&world->arena, region, shape);
  return map_slot(&world->graphs, pointer_key(region))->pointer = shape;
}

static void note_target(Graph *graph, uint32_t position) {
  graph->nearest = position < graph->nearest ? position : graph->nearest;
  graph->farthest = position > graph->farthest ? position : graph->farthest;
}

void flow_branch(Encoder *encoder, const Instr *instr, Term condition, uint32_t successor,
                 uint32_t first_operand) {
  Graph *graph = encoder->graph;
  const Shape *shape = graph->shape;
  const Block *block = instr->successors[successor];
  State outer = flow_enter(encoder, condition);
  if (!bv_never(encoder->state.guard)) {
    uint32_t count = shape->carried_count, number = (uint32_t)(block - graph->region->blocks);
    Scalars *values = ARENA_NEW(&encoder->world->arena, Scalars, count + block->argument_count + 1);
    for (uint32_t i = 0; i < count; i++)
      values[i] = encoder->frame[shape->carried[i].cell];
    for (uint32_t i = 0; i < block->argument_count; i++)
      values[count + i] = encoder_operand(encoder, instr, first_operand + i);
    flow_add_edge(encoder, &graph->entries[number], encoder->state.guard, values);
    note_target(graph, shape->position[number]);
  }
  encoder->state.guard = bv_but(outer.guard, condition);
}

static void enter_block(Encoder *encoder, Graph *graph, uint32_t number) {
  const Shape *shape = graph->shape;
  const Block *block = &graph->region->blocks[number];
  uint32_t count = shape->carried_count + block->argument_count;
  Register *all = ARENA_NEW(&encoder->world->arena, Register, count + 1);
  for (uint32_t i = 0; i < count; i++)
    all[i] =
        i < shape->carried_count ? shape->carried[i] : block->arguments[i - shape->carried_count];
  encoder_spend(encoder, count / 4 + 1);
  encoder_set_all(encoder, all, flow_join(encoder, &graph->entries[number], all, count), count);
}

static void encode_block(Encoder *encoder, Graph *graph, uint32_t number) {
  const Block *block = &graph->region->blocks[number];
  if (number && !graph->entries[number].edges)
    return;
  if (number)
    enter_block(encoder, graph, number);
  for (uint32_t i = 0; i < block->instr_count && !bv_never(encoder->state.guard); i++)
    encoder_step(encoder, &block->instrs[i]);
  const Instr *end = terminator_of(block);
  if (bv_never(encoder->state.guard) || (end && end->successor_count))
    return;
  graph->exit = end;
  flow_add_edge(encoder, &graph->exits, encoder->state.guard,
                end ? encoder_get_all(encoder, end->operands, end->operand_count) : NULL);
  note_target(graph, UINT32_MAX);
}

static void encode_run(Encoder *encoder, Graph *graph, uint32_t begin, uint32_t end);

// A trip depends on the input if some path leaves the cycle during it.
static void encode_cycle(Encoder *encoder, Graph *graph, uint32_t head) {
  uint32_t block = graph->shape->order[head], end = graph->shape->end[head];
  unsigned trips = 0, all_trips = 0;
  do {
    uint32_t nearest = graph->nearest, farthest = graph->farthest;
    graph->nearest = graph->farthest = head;
    encode_block(encoder, graph, block);
    encode_run(encoder, graph, head + 1, end);
    trips += graph->nearest < head || graph->farthest >= end;
    note_target(graph, nearest);
    note_target(graph, farthest);
  } while (graph->entries[block].edges && trips <= encoder->bound &&
           ++all_trips < MOST_UNCOUNTED_TRIPS);
  if (graph->entries[block].edges) {
    flow_join(encoder, &graph->entries[block], NULL, 0);
    if (trips > encoder->bound)
      encoder_cut(encoder, encoder_truth(encoder, true));
    else
      encoder_lose(encoder, encoder_truth(encoder, true), "in a loop that runs so long");
  }
}

static void encode_run(Encoder *encoder, Graph *graph, uint32_t begin, uint32_t end) {
  const Shape *shape = graph->shape;
  for (uint32_t at = begin; at < end; at = shape->end[at] ? shape->end[at] : at + 1)
    if (shape->end[at])
      encode_cycle(encoder, graph, at);
    else
      encode_block(encoder, graph, shape->order[at]);
}

// A path that does not come out has undefined behaviour, or has met the bound or a gap. What it
// goes on to do is then of no account, so the guard can be what it was.
Scalars *flow_region(Encoder *encoder, const Region *region, uint32_t count) {
  if (++encoder->depth > MOST_NESTING)
    encoder_refuse(encoder, "in more than %d calls and regions", MOST_NESTING);
  Graph graph = {.region = region, .shape = shape_of(encoder, region)}, *outer = encoder->graph;
  graph.entries = ARENA_NEW(&encoder->world->arena, Junction, region->block_count);
  const Instr *owner = encoder->current;
  Term guard = encoder->state.guard;
  encoder->graph = &graph;
  encode_run(encoder, &graph, graph.shape->first, region->block_count);
  encoder->current = owner;
  if (graph.exit && graph.exit->operand_count < count)
    encoder_refuse(encoder, "with a region that gives too few values");
  Scalars *values =
      flow_join(encoder, &graph.exits, graph.exit ? graph.exit->operands : NULL, count);
  encoder->graph = outer;
  encoder->state.guard = guard;
  encoder->depth--;
  return values;
}
