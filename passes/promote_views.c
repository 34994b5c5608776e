#include "passes/promote_views.h"

#include "passes/chain.h"
#include "passes/convert.h"
#include "support/ir.h"

// Inserts an access of the slot's own type before the old one; `stored` is null for a load. The old
// one's attributes spoke of its type, and so did its alignment if it left that implicit, so the new
// one promises only what the slot declares.
static MlirOperation insert_access(const Chain *chain, Link old, const MlirValue *stored) {
  MlirOperationState state =
      mlirOperationStateGet(ir_ref(old.row->name), mlirOperationGetLocation(old.op));
  MlirValue root = mlirOperationGetResult(chain->slot, 0);
  if (stored)
    mlirOperationStateAddOperands(&state, 1, stored);
  else
    mlirOperationStateAddResults(&state, 1, &chain->type);
  mlirOperationStateAddOperands(&state, 1, &root);
  MlirOperation access = mlirOperationCreate(&state);
  MlirAttribute alignment = ir_attr(chain->slot, "alignment");
  if (chain->family == FAMILY_LLVM && !mlirAttributeIsNull(alignment))
    mlirOperationSetInherentAttributeByName(access, ir_ref("alignment"), alignment);
  mlirBlockInsertOwnedOperationBefore(mlirOperationGetBlock(old.op), old.op, access);
  return access;
}

static void convert_load(const Chain *chain, Link load) {
  MlirValue old = mlirOperationGetResult(load.op, 0);
  MlirValue held = mlirOperationGetResult(insert_access(chain, load, NULL), 0);
  mlirValueReplaceAllUsesOfWith(old,
                                convert_value(chain->family, held, mlirValueGetType(old), load.op));
  mlirOperationDestroy(load.op);
}

static void convert_store(const Chain *chain, Link store) {
  MlirValue held =
      convert_value(chain->family, mlirOperationGetOperand(store.op, 0), chain->type, store.op);
  insert_access(chain, store, &held);
  mlirOperationDestroy(store.op);
}

// At the same type only the operand changes. The address does not, so its promises stay true.
static void move_to_root(const Chain *chain, Link link) {
  Role role = link.row->role;
  if (role == ROLE_MARKER || mlirTypeEqual(views_access_type(link.op, role), chain->type))
    mlirOperationSetOperand(link.op, link.row->address, mlirOperationGetResult(chain->slot, 0));
  else if (role == ROLE_LOAD)
    convert_load(chain, link);
  else
    convert_store(chain, link);
}

// Backwards, so that a view is dead by its turn.
static void rewrite(const Chain *chain) {
  for (size_t i = chain->links.count; i-- > 0;) {
    Link link = chain->links.items[i];
    if (link.row->role == ROLE_VIEW)
      mlirOperationDestroy(link.op);
    else
      move_to_root(chain, link);
  }
}

void promote_views(MlirOperation anchor, void *data) {
  (void)data;
  Slots slots = {0};
  Chain chain = {0};
  chain_list_slots(anchor, &slots);
  for (size_t i = 0; i < slots.count; i++)
    if (chain_follow(&chain, slots.items[i]) && chain_find(&chain, ROLE_VIEW))
      rewrite(&chain);
  chain_free(&chain);
  LIST_FREE(slots);
}
