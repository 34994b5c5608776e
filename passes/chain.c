#include "passes/chain.h"

#include "passes/convert.h"
#include "support/ir.h"

static MlirWalkResult note_slot(MlirOperation op, void *slots) {
  const MemoryOp *row = views_classify(op);
  if (row && row->role == ROLE_SLOT)
    LIST_PUSH(*(Slots *)slots, op);
  return MlirWalkResultAdvance;
}

void chain_list_slots(MlirOperation op, Slots *slots) {
  mlirOperationWalk(op, note_slot, slots, MlirWalkPreOrder);
}

static int64_t rank_of(MlirValue memref) {
  return mlirShapedTypeGetRank(mlirValueGetType(memref));
}

static bool fits_slot(const Chain *chain, Link access, MlirValue pointer) {
  // Casts by way of an unranked memref can claim any rank.
  if (chain->family == FAMILY_MEMREF &&
      rank_of(pointer) != rank_of(mlirOperationGetResult(chain->slot, 0)))
    return false;
  return convert_is_exact(chain->family, chain->type,
                          views_access_type(access.op, access.row->role));
}

static bool add_uses(Chain *chain, MlirOperation owner) {
  MlirValue pointer = mlirOperationGetResult(owner, 0);
  for (MlirOpOperand use = mlirValueGetFirstUse(pointer); !mlirOpOperandIsNull(use);
       use = mlirOpOperandGetNextUse(use)) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    Link link = {user, views_classify(user)};
    if (!link.row || link.row->family != chain->family || link.row->role == ROLE_SLOT ||
        link.row->address != mlirOpOperandGetOperandNumber(use))
      return false;
    bool is_access = link.row->role == ROLE_LOAD || link.row->role == ROLE_STORE;
    if (is_access && !fits_slot(chain, link, pointer))
      return false;
    LIST_PUSH(chain->links, link);
  }
  return true;
}

// A view has one source, so the walk ends even where unreachable blocks let views form a cycle.
bool chain_follow(Chain *chain, MlirOperation slot) {
  chain->slot = slot;
  chain->family = views_classify(slot)->family;
  chain->type = views_slot_type(slot, chain->family);
  chain->links.count = 0;
  bool is_closed = add_uses(chain, slot);
  for (size_t i = 0; is_closed && i < chain->links.count; i++)
    if (chain->links.items[i].row->role == ROLE_VIEW)
      is_closed = add_uses(chain, chain->links.items[i].op);
  return is_closed;
}

const Link *chain_find(const Chain *chain, Role role) {
  for (size_t i = 0; i < chain->links.count; i++)
    if (chain->links.items[i].row->role == role)
      return &chain->links.items[i];
  return NULL;
}

const Link *chain_find_access(const Chain *chain, bool affine) {
  for (const Link *link = chain->links.items; link < chain->links.items + chain->links.count;
       link++)
    if (link->row->role != ROLE_VIEW && link->row->role != ROLE_MARKER &&
        string_starts_with(link->row->name, "affine.") == affine)
      return link;
  return NULL;
}

void chain_free(Chain *chain) {
  LIST_FREE(chain->links);
}
