// Replaces a load when every path to it comes from one access to its place, which so dominates it.
#include "tests/mutants/alias.h"
#include "tests/mutants/hosts.h"

typedef struct {
  Subject load;
  Access source; // its op is null until one is found
  Map searched;  // the blocks that were entered from their end
} Search;

static bool is_forwarded_as_is(const Search *search, const Access *source) {
  const Access *load = &search->load.access;
  return mlirTypeEqual(source->type, load->type) ||
         (source->is_vector && load->is_vector &&
          alias_errs(&search->load, FLAW_VECTOR_SHAPE_IGNORED));
}

static bool supplies_value(const Search *search, MlirOperation op, Access *source) {
  return !mlirOperationEqual(op, search->load.access.op) &&
         alias_same_place(&search->load, op, source) &&
         (is_forwarded_as_is(search, source) || conversion_exists(source, &search->load.access));
}

static bool search_before(Search *search, MlirBlock block, MlirOperation end);

static bool search_predecessors(Search *search, MlirBlock block) {
  for (intptr_t i = 0; i < mlirBlockGetNumPredecessors(block); i++) {
    MlirBlock from = mlirBlockGetPredecessor(block, i);
    if (alias_errs(&search->load, FLAW_BACK_EDGE_IGNORED) && flow_is_back_edge(from, block))
      continue;
    if (!map_slot(&search->searched, pointer_key(from.ptr))->number++ &&
        !search_before(search, from, (MlirOperation){0}))
      return false;
  }
  return true;
}

static bool search_outside(Search *search, MlirOperation parent) {
  if (flow_is_function(parent) || mlirBlockIsNull(mlirOperationGetBlock(parent)))
    return false;
  if (flow_repeats(parent) && !alias_errs(&search->load, FLAW_LOOP_BODY_IGNORED) &&
      alias_disturbs(&search->load, parent))
    return false;
  return search_before(search, mlirOperationGetBlock(parent), parent);
}

// Follows every path backwards from `end`, or from the block's end when that is null. False when
// one of them meets a write, the function's start or a second source.
static bool search_before(Search *search, MlirBlock block, MlirOperation end) {
  Access last = {0}, candidate;
  bool is_clobbered = false;
  for (MlirOperation op = mlirBlockGetFirstOperation(block); !mlirOperationEqual(op, end);
       op = mlirOperationGetNextInBlock(op)) {
    if (supplies_value(search, op, &candidate)) {
      last = candidate;
      is_clobbered = false;
    } else if (!is_clobbered) {
      is_clobbered = alias_stands_between(&search->load, op);
    }
  }
  if (is_clobbered)
    return false;
  if (mlirOperationIsNull(last.op))
    return mlirBlockGetNumPredecessors(block)
               ? search_predecessors(search, block)
               : search_outside(search, mlirBlockGetParentOperation(block));
  if (mlirOperationIsNull(search->source.op))
    search->source = last;
  return mlirOperationEqual(search->source.op, last.op);
}

void forward_to_load(const Fault *fault, MlirOperation op) {
  Search search = {0};
  const Access *load = &search.load.access;
  if (alias_subject(fault, op, false, &search.load) &&
      search_before(&search, mlirOperationGetBlock(op), op) &&
      !mlirOperationIsNull(search.source.op))
    access_replace_load(load, is_forwarded_as_is(&search, &search.source)
                                  ? search.source.value
                                  : conversion_insert(fault, &search.source, load));
  map_free(&search.searched);
}
