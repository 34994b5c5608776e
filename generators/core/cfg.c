// Arbitrary control-flow graphs, as a statement: the current block branches into a random graph,
// and generation goes on in the graph's last block.
//
// Every run ends. Each block can reach a way out, so each cycle has a block with several
// successors. Such a block burns fuel, and without fuel takes an edge that leads nearer the way
// out.
#include "generators/core/core.h"

enum { MAX_NODES = 12, MAX_EDGES = 5, MAX_FUEL = 5, FAR = MAX_NODES + 1 };

typedef uint32_t NodeSet;

typedef struct {
  unsigned edges[MAX_EDGES], edge_count; // with none, the block leaves the region
  NodeSet predecessors, reaches, dominators;
  unsigned distance; // to a block without edges
  bool takes_fuel;   // as its first argument
  GenTypes carried;
  MlirBlock block;
  GenValues arguments;
  GenScope scope; // at its end
  GenValue fuel;  // likewise
} Node;

// Node 0 is the block where the graph starts. A live node's dominators come before it.
typedef struct {
  Node nodes[MAX_NODES];
  unsigned count, edge_limit;
  NodeSet live;
  GenSlot *fuel_slot; // null when fuel travels in block arguments
} Graph;

static const Feature feature_loops = {
    .name = "cfg-loops", .summary = "cycles among blocks", .percent = 65};
static const Feature feature_irreducible = {
    .name = "irreducible", .summary = "edges between any two blocks", .percent = 35};
const Feature feature_unreachable = {.name = "unreachable-blocks",
                                     .summary = "dead blocks that branch into live ones",
                                     .percent = 30};
static const Feature feature_switches = {
    .name = "switches", .summary = "branches with many successors", .percent = 40};
static const Feature feature_repeated_edges = {
    .name = "repeated-edges", .summary = "several edges from one block to another", .percent = 35};
static const Feature feature_early_exits = {
    .name = "early-exits", .summary = "several returns or yields in a region", .percent = 30};
static const Feature feature_shuffled = {
    .name = "shuffled-blocks", .summary = "blocks listed out of dominance order", .percent = 35};
static const Feature feature_fuel_slot = {
    .name = "counter-slots", .summary = "loop counters kept in memory", .percent = 30};

static NodeSet only(unsigned node) {
  return (NodeSet)1 << node;
}

static bool on_cycle(const Graph *graph, unsigned node) {
  return graph->live & graph->nodes[node].reaches & only(node);
}

static unsigned last_of(NodeSet set) {
  return 31 - (unsigned)__builtin_clz(set);
}

// Requires a set that is not empty. The simplest choice is its last node.
static unsigned pick_node(Gen *gen, NodeSet set) {
  for (unsigned skip = gen_below(gen, (unsigned)__builtin_popcount(set)); skip; skip--)
    set &= ~only(last_of(set));
  return last_of(set);
}

static void add_edge(Graph *graph, unsigned from, unsigned to) {
  Node *node = &graph->nodes[from];
  node->edges[node->edge_count++] = to;
  node->reaches |= only(to);
  graph->nodes[to].predecessors |= only(from);
}

// The limit leaves room for the edge that find_ways_out() may add.
static void try_edge(Gen *gen, Graph *graph, unsigned from, NodeSet targets) {
  const Node *node = &graph->nodes[from];
  targets &= ~only(0);
  if (node->edge_count && gen_uses(gen, &feature_repeated_edges, 35))
    targets = node->reaches;
  else
    targets &= ~node->reaches;
  if (targets && node->edge_count < graph->edge_limit)
    add_edge(graph, from, pick_node(gen, targets));
}

static void find_dominators(Graph *graph) {
  for (unsigned i = 0; i < graph->count; i++)
    graph->nodes[i].dominators = i ? graph->live : only(0);
  for (bool changed = true; changed;) {
    changed = false;
    for (unsigned i = 1; i < graph->count; i++) {
      Node *node = &graph->nodes[i];
      NodeSet common = graph->live;
      for (unsigned from = 0; from < graph->count; from++)
        if (node->predecessors & graph->live & only(from))
          common &= graph->nodes[from].dominators;
      changed |= node->dominators != (common | only(i));
      node->dominators = common | only(i);
    }
  }
}

static void grow_spanning_tree(Gen *gen, Graph *graph) {
  graph->live = only(0);
  for (unsigned i = 1; i < graph->count; i++) {
    if (i + 1 < graph->count && gen_uses(gen, &feature_unreachable, 25))
      continue;
    unsigned parent = gen_chance(gen, 50) ? pick_node(gen, graph->live) : last_of(graph->live);
    if (graph->nodes[parent].edge_count == graph->edge_limit)
      parent = last_of(graph->live);
    add_edge(graph, parent, i);
    graph->live |= only(i);
  }
}

static void add_forward_edges(Gen *gen, Graph *graph) {
  for (unsigned i = 0; i + 1 < graph->count; i++) {
    bool is_live = graph->live & only(i);
    NodeSet targets = is_live ? graph->live & ~(only(i + 1) - 1) : only(graph->count) - 1;
    if (!graph->nodes[i].edge_count) {
      if (gen_uses(gen, &feature_early_exits, 35))
        continue;
      if (is_live && i && gen_uses(gen, &feature_loops, 35))
        targets = graph->live; // a latch, perhaps
      try_edge(gen, graph, i, targets);
    }
    for (unsigned extra = 1; extra < graph->edge_limit && gen_chance(gen, 40); extra++)
      try_edge(gen, graph, i, targets);
  }
}

static void add_back_edges(Gen *gen, Graph *graph) {
  find_dominators(graph);
  for (unsigned i = 1; i + 1 < graph->count; i++) {
    if (!(graph->live & only(i)))
      continue;
    if (gen_uses(gen, &feature_irreducible, 45))
      try_edge(gen, graph, i, graph->live);
    else if (gen_uses(gen, &feature_loops, 40))
      try_edge(gen, graph, i, graph->nodes[i].dominators);
  }
}

static void measure_distances(Graph *graph) {
  for (unsigned i = 0; i < graph->count; i++)
    graph->nodes[i].distance = graph->nodes[i].edge_count ? FAR : 0;
  for (unsigned round = 0; round < graph->count; round++)
    for (Node *node = graph->nodes; node < graph->nodes + graph->count; node++)
      for (unsigned i = 0; i < node->edge_count; i++)
        if (graph->nodes[node->edges[i]].distance + 1 < node->distance)
          node->distance = graph->nodes[node->edges[i]].distance + 1;
}

static void find_ways_out(Graph *graph) {
  measure_distances(graph);
  for (unsigned i = graph->count; i-- > 0;)
    if (graph->live & only(i) && graph->nodes[i].distance == FAR) {
      add_edge(graph, i, graph->count - 1);
      measure_distances(graph);
    }
}

static void close_reachability(Graph *graph) {
  for (unsigned via = 0; via < graph->count; via++)
    for (unsigned i = 0; i < graph->count; i++)
      if (graph->nodes[i].reaches & only(via))
        graph->nodes[i].reaches |= graph->nodes[via].reaches;
}

static void plan_graph(Gen *gen, Graph *graph, unsigned budget) {
  unsigned most = 3 + budget / 6;
  graph->count = (unsigned)gen_between(gen, 3, most < MAX_NODES ? (int)most : MAX_NODES);
  graph->edge_limit = gen_has(gen, &feature_switches) ? MAX_EDGES - 1 : 2;
  grow_spanning_tree(gen, graph);
  add_forward_edges(gen, graph);
  add_back_edges(gen, graph);
  find_ways_out(graph);
  close_reachability(graph);
  find_dominators(graph);
}

static void insert_block_after(MlirBlock earlier, MlirBlock block) {
  mlirRegionInsertOwnedBlockAfter(mlirBlockGetParentRegion(earlier), earlier, block);
}

static void create_blocks(Gen *gen, Graph *graph) {
  graph->nodes[0].block = gen->builder.block;
  for (unsigned i = 1; i < graph->count; i++) {
    Node *node = &graph->nodes[i];
    GenTypes parameters = {0};
    node->takes_fuel = !graph->fuel_slot && on_cycle(graph, i) &&
                       __builtin_popcount(node->predecessors & graph->live) > 1;
    if (node->takes_fuel)
      build_push_type(&parameters, gen->builder.i32);
    node->carried = gen_pick_carried(gen);
    for (unsigned k = 0; k < node->carried.count; k++)
      build_push_type(&parameters, node->carried.items[k]);
    node->block = build_block(&gen->builder, &parameters, &node->arguments);
    unsigned earlier = gen_uses(gen, &feature_shuffled, 70) ? gen_below(gen, i) : i - 1;
    insert_block_after(graph->nodes[earlier].block, node->block);
  }
}

// Returns whether there was fuel left.
static GenValue burn_fuel(Gen *gen, const Graph *graph, Node *node) {
  const GenType *i32 = gen->builder.i32;
  GenValue fuel = graph->fuel_slot ? gen->profile->load(gen, graph->fuel_slot, 0) : node->fuel;
  node->fuel = build_binary(&gen->builder, gen->spelling->add, fuel, gen_constant(gen, i32, -1));
  if (graph->fuel_slot)
    gen->profile->store(gen, graph->fuel_slot, 0, node->fuel);
  gen_remember(gen, node->fuel);
  return gen_compare(gen, COMPARE_SGT, fuel, gen_constant(gen, i32, 0));
}

// Returns the index of an edge that leads nearer a way out, after moving it at random.
static unsigned place_safe_edge(Gen *gen, const Graph *graph, Node *node) {
  unsigned safe = 0;
  for (unsigned i = 1; i < node->edge_count; i++)
    if (graph->nodes[node->edges[i]].distance < graph->nodes[node->edges[safe]].distance)
      safe = i;
  unsigned place = gen_below(gen, node->edge_count);
  unsigned target = node->edges[safe];
  node->edges[safe] = node->edges[place];
  node->edges[place] = target;
  return place;
}

// An i1 that is true for edge 0, or an i32 that is the number of an edge.
static GenValue choose_edge(Gen *gen, const Graph *graph, unsigned index, Node *node,
                            bool is_switch) {
  unsigned safe = place_safe_edge(gen, graph, node);
  GenValue has_fuel = on_cycle(graph, index) ? burn_fuel(gen, graph, node) : (GenValue){0};
  if (has_fuel.type && !is_switch && safe == 1 && gen_chance(gen, 60))
    return has_fuel;
  GenValue choice =
      is_switch ? gen_bounded(gen, gen->builder.i32, node->edge_count) : gen_condition(gen);
  if (!has_fuel.type)
    return choice;
  return gen_select(gen, has_fuel, choice,
                    gen_constant(gen, choice.type, is_switch ? safe : !safe));
}

static void draft_cases(Gen *gen, Draft *draft, const int32_t *sizes, unsigned edge_count) {
  Builder *builder = &gen->builder;
  unsigned cases = edge_count - 1;
  int32_t case_operands = (int32_t)draft->operand_count - 1 - sizes[0];
  draft_segments(builder, draft, 3, (int32_t[]){1, sizes[0], case_operands});
  draft_attr(builder, draft, "case_operand_segments",
             build_i32_array_attr(builder, cases, sizes + 1));
  if (cases)
    draft_attr(builder, draft, "case_values",
               build_number_attr(builder, build_vector_type(builder, builder->i32, cases), 1));
}

// MLIR cannot parse a cf.switch whose default takes one of an op's several results.
static void name_singly(Gen *gen, GenValues *values) {
  for (GenValue *value = values->items; value < values->items + values->count; value++)
    if (mlirValueIsAOpResult(value->mlir) &&
        mlirOperationGetNumResults(mlirOpResultGetOwner(value->mlir)) > 1)
      *value = gen_select(gen, gen_constant(gen, gen->builder.i1, 1), *value, *value);
}

static void emit_branch(Gen *gen, Graph *graph, unsigned index) {
  Node *node = &graph->nodes[index];
  const Spelling *spelling = gen->spelling;
  bool is_switch = node->edge_count > 2 || gen_uses(gen, &feature_switches, 15);
  const char *name = node->edge_count == 2 ? spelling->cond_branch : spelling->branch;
  Draft draft;
  draft_begin(&draft, is_switch ? spelling->multiway_branch : name);
  if (is_switch || node->edge_count == 2)
    draft_operand(&draft, choose_edge(gen, graph, index, node, is_switch));
  int32_t sizes[MAX_EDGES] = {0};
  for (unsigned i = 0; i < node->edge_count; i++) {
    const Node *target = &graph->nodes[node->edges[i]];
    GenValues arguments = {0};
    if (target->takes_fuel)
      build_push_value(&arguments, node->fuel);
    for (unsigned k = 0; k < target->carried.count; k++)
      build_push_value(&arguments, gen_fresh(gen, target->carried.items[k]));
    if (is_switch && i == 0)
      name_singly(gen, &arguments);
    draft_successor(&draft, target->block, &arguments);
    sizes[i] = (int32_t)arguments.count;
  }
  gen_flush(gen);
  if (is_switch)
    draft_cases(gen, &draft, sizes, node->edge_count);
  else if (node->edge_count == 2)
    draft_segments(&gen->builder, &draft, 3, (int32_t[]){1, sizes[0], sizes[1]});
  draft_finish(&gen->builder, &draft);
  node->scope = gen->scope;
}

// A dead block may use the values of any block.
static void enter_node(Gen *gen, Graph *graph, unsigned index) {
  Node *node = &graph->nodes[index];
  bool is_live = graph->live & only(index);
  const Node *dominator =
      &graph->nodes[is_live ? last_of(node->dominators & ~only(index)) : gen_below(gen, index)];
  gen->builder.block = node->block;
  gen->scope = dominator->scope;
  node->fuel = node->takes_fuel ? node->arguments.items[0] : dominator->fuel;
  for (unsigned i = node->takes_fuel; i < node->arguments.count; i++)
    gen_observe(gen, node->arguments.items[i]);
}

// Whether the slots in scope at the end of the node are in scope nowhere later.
static bool dominates_nothing(const Graph *graph, unsigned index) {
  for (unsigned i = index + 1; i < graph->count; i++)
    if (graph->live & only(i) && graph->nodes[i].dominators & only(index))
      return false;
  return true;
}

static void fill_node(Gen *gen, Graph *graph, unsigned index, unsigned budget) {
  Node *node = &graph->nodes[index];
  unsigned trips = gen->frame.trips;
  enter_node(gen, graph, index);
  if (on_cycle(graph, index))
    gen->frame.trips *= MAX_FUEL;
  gen_statements(gen, gen_below(gen, 2 * budget + 1));
  if (!node->edge_count) {
    gen_exit_region(gen, NULL);
    node->scope = gen->scope;
  } else {
    if (dominates_nothing(graph, index))
      gen_drain_slots(gen, graph->nodes[0].scope.slots);
    emit_branch(gen, graph, index);
  }
  gen->frame.trips = trips;
}

static void fill_tank(Gen *gen, Graph *graph) {
  for (unsigned i = 0; i < graph->count; i++)
    if (on_cycle(graph, i)) {
      graph->nodes[0].fuel = gen_constant(gen, gen->builder.i32, gen_between(gen, 1, MAX_FUEL));
      if (gen_uses(gen, &feature_fuel_slot, 70))
        graph->fuel_slot = gen_hidden_slot(gen, graph->nodes[0].fuel);
      return;
    }
}

static bool emit_graph(Gen *gen, unsigned budget) {
  if (!gen->frame.multi_block || !gen_can_nest(gen, budget / 2, MAX_FUEL))
    return false;
  Graph *graph = ARENA_NEW(&gen->arena, Graph, 1);
  budget = gen_share(gen, budget);
  plan_graph(gen, graph, budget);
  fill_tank(gen, graph);
  create_blocks(gen, graph);
  // What is pending now dominates the last block, and can wait for it.
  size_t first_pending = gen->frame.first_pending;
  gen->frame.first_pending = gen->pending.count;
  emit_branch(gen, graph, 0);
  unsigned last = 1;
  for (; last + 1 < graph->count && last + 1 < MAX_NODES; last++)
    fill_node(gen, graph, last, 1 + budget / graph->count / 2);
  gen->frame.first_pending = first_pending;
  enter_node(gen, graph, last);
  return true;
}
const Feature feature_block_graphs = {"cfg", "graphs of blocks", 80, 10, emit_graph};

const Feature *const cfg_features[] = {&feature_block_graphs, &feature_loops,
                                       &feature_irreducible,  &feature_unreachable,
                                       &feature_switches,     &feature_repeated_edges,
                                       &feature_early_exits,  &feature_shuffled,
                                       &feature_fuel_slot,    NULL};

bool gen_can_guard(const Gen *gen) {
  return gen->frame.multi_block || gen->spelling->if_op;
}

void gen_guarded_region(Gen *gen, GenValue condition, void (*body)(Gen *, void *), void *context) {
  Draft draft;
  draft_begin(&draft, gen->spelling->if_op);
  draft_operand(&draft, condition);
  draft.region_count = 2;
  GenNest nest = gen_open_region(gen, draft_finish(&gen->builder, &draft), 0,
                                 &(RegionPlan){.terminator = gen->spelling->if_yield});
  body(gen, context);
  gen_close_region(gen, &nest);
}

void gen_guarded(Gen *gen, GenValue condition, void (*body)(Gen *, void *), void *context) {
  if (!gen->frame.multi_block) {
    gen_guarded_region(gen, condition, body, context);
    return;
  }
  Builder *builder = &gen->builder;
  GenValues none;
  MlirBlock taken = build_block(builder, &(GenTypes){0}, &none);
  MlirBlock join = build_block(builder, &(GenTypes){0}, &none);
  insert_block_after(builder->block, taken);
  insert_block_after(taken, join);
  Draft draft;
  draft_begin(&draft, gen->spelling->cond_branch);
  draft_operand(&draft, condition);
  draft_successor(&draft, taken, &none);
  draft_successor(&draft, join, &none);
  draft_segments(builder, &draft, 3, (int32_t[]){1, 0, 0});
  draft_finish(builder, &draft);

  GenNest nest = {.outer_block = join, .outer_frame = gen->frame, .outer_scope = gen->scope};
  builder->block = taken;
  gen->frame.first_pending = gen->pending.count;
  body(gen, context);
  gen_flush(gen);
  draft_begin(&draft, gen->spelling->branch);
  draft_successor(&draft, join, &none);
  draft_finish(builder, &draft);
  gen_leave_region(gen, &nest);
}
