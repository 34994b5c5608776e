#include "oracle/program/branch_loops.h"

#include "support/list.h"

typedef LIST(uint32_t) Indices;

// A block in a depth-first search. Its descendants are those numbered from `first` to `last`.
typedef struct {
  uint32_t first, last; // from 1; 0 when it is unreachable
  uint32_t next_successor;
  Indices predecessors;
} Node;

// Lists the blocks in the order of their numbers.
static void search(const Region *region, Node *nodes, Indices *order) {
  Indices path = {0};
  LIST_PUSH(path, 0);
  while (path.count) {
    uint32_t index = path.items[path.count - 1];
    Node *node = &nodes[index];
    const Block *block = &region->blocks[index];
    const Instr *last = block->instr_count ? block->instrs + block->instr_count - 1 : NULL;
    if (!node->first) {
      LIST_PUSH(*order, index);
      node->first = (uint32_t)order->count;
    }
    if (!last || node->next_successor == last->successor_count) {
      node->last = (uint32_t)order->count;
      path.count--;
      continue;
    }
    uint32_t next = (uint32_t)(last->successors[node->next_successor++] - region->blocks);
    LIST_PUSH(nodes[next].predecessors, index);
    if (!nodes[next].first)
      LIST_PUSH(path, next);
  }
  LIST_FREE(path);
}

static void push_predecessors(const Node *nodes, uint32_t index, const Node *header,
                              Indices *work) {
  const Indices *from = &nodes[index].predecessors;
  for (size_t i = 0; i < from->count; i++)
    if (nodes[from->items[i]].first >= header->first && nodes[from->items[i]].first <= header->last)
      LIST_PUSH(*work, from->items[i]);
}

// A loop is those descendants of its header that lead back to it. Inner loops are found first.
const BranchLoop *const *branch_loops_find(Arena *arena, const Region *region) {
  BranchLoop **loops = ARENA_NEW(arena, BranchLoop *, region->block_count);
  Node *nodes = xcalloc(region->block_count, sizeof *nodes);
  Indices order = {0}, work = {0};
  search(region, nodes, &order);
  while (order.count) {
    uint32_t header = order.items[--order.count];
    push_predecessors(nodes, header, &nodes[header], &work);
    if (!work.count)
      continue;
    BranchLoop *loop = loops[header] = ARENA_NEW(arena, BranchLoop, 1);
    loop->header = &region->blocks[header];
    while (work.count) {
      uint32_t index = work.items[--work.count];
      BranchLoop *inner = loops[index];
      while (inner && inner->outer)
        inner = (BranchLoop *)inner->outer;
      if (inner == loop)
        continue;
      if (inner) {
        inner->outer = loop;
        index = (uint32_t)(inner->header - region->blocks);
      } else {
        loops[index] = loop;
      }
      push_predecessors(nodes, index, &nodes[header], &work);
    }
  }
  for (uint32_t i = 0; i < region->block_count; i++)
    LIST_FREE(nodes[i].predecessors);
  free(nodes);
  LIST_FREE(order);
  LIST_FREE(work);
  return (const BranchLoop *const *)loops;
}
