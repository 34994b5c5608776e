#include "harness/judge/blockers.h"

#include "support/ir.h"

bool blocker_is_one_cell(const Chain *chain) {
  if (chain->family == FAMILY_FIR)
    return !mlirOperationGetNumOperands(chain->slot);
  MlirType type = mlirValueGetType(mlirOperationGetResult(chain->slot, 0));
  for (intptr_t i = 0; chain->family == FAMILY_MEMREF && i < mlirShapedTypeGetRank(type); i++)
    if (mlirShapedTypeGetDimSize(type, i) != 1)
      return false;
  return true;
}

static MlirRegion region_of(MlirOperation op) {
  return mlirBlockGetParentRegion(mlirOperationGetBlock(op));
}

// The op in the slot's region that holds a use, or is one.
static MlirOperation holder_of(const Chain *chain, MlirOperation use) {
  while (!mlirRegionEqual(region_of(use), region_of(chain->slot)))
    use = mlirOperationGetParentOperation(use);
  return use;
}

Blocker blocker_of_plain_slot(const Chain *chain, bool only_affine) {
  const Link *view = chain_find(chain, ROLE_VIEW), *affine = chain_find_access(chain, true);
  if (view)
    return (Blocker){"a view", view->op};
  if (affine && only_affine && !chain_find(chain, ROLE_LOAD))
    return (Blocker){"a store that nothing loads", affine->op};
  if (affine && !only_affine)
    return (Blocker){"an affine access", affine->op};
  for (size_t i = 0; i < chain->links.count; i++) {
    MlirOperation use = chain->links.items[i].op, holder = holder_of(chain, use);
    if (!mlirOperationEqual(holder, use))
      return (Blocker){"a region", holder};
  }
  if (only_affine)
    return (Blocker){"the order of its accesses", chain->slot};
  MlirBlock entry = mlirRegionGetFirstBlock(region_of(chain->slot));
  if (chain->family == FAMILY_LLVM && !mlirBlockEqual(mlirOperationGetBlock(chain->slot), entry))
    return (Blocker){"its place outside the entry block", chain->slot};
  for (size_t i = 0; i < chain->links.count; i++) {
    Link link = chain->links.items[i];
    if (link.row->role != ROLE_MARKER &&
        !mlirTypeEqual(views_access_type(link.op, link.row->role), chain->type))
      return (Blocker){"an access of another type", link.op};
  }
  return (Blocker){NULL, chain->slot};
}

// From the mildest to the gravest.
typedef enum {
  USE_PLAIN,
  USE_PART,
  USE_OTHER,
  USE_INDEXED,
  USE_ORDERED,
  USE_LEAVES,
  USE_STORED,
  USE_CALL
} UseKind;

static bool name_has(MlirOperation op, const char *part) {
  return strstr(ir_op_name(op), part) != NULL;
}

static bool is_varying_index(MlirValue value) {
  MlirType type = mlirValueGetType(value);
  return (mlirTypeIsAIndex(type) || mlirTypeIsAInteger(type)) &&
         !(mlirValueIsAOpResult(value) && name_has(mlirOpResultGetOwner(value), ".constant"));
}

static bool derives_address(MlirOperation op) {
  static const char *const parts[] = {
      "getelementptr", "cast",  "view",          "_shape",          "transpose",
      "declare",       "_coor", "coordinate_of", "designate",       "convert",
      "embox",         "rebox", "box_addr",      "assume_alignment"};
  for (size_t i = 0; i < COUNT_OF(parts) && mlirOperationGetNumResults(op); i++)
    if (name_has(op, parts[i]))
      return true;
  return false;
}

static UseKind classify_use(MlirOperation user, intptr_t operand) {
  MlirAttribute ordering = ir_attr(user, "ordering");
  bool is_store = name_has(user, "store"), is_access = is_store || name_has(user, "load");
  if (name_has(user, ".call") || name_has(user, ".invoke") || name_has(user, ".dispatch"))
    return USE_CALL;
  if (is_store && operand == 0 && !string_starts_with(ir_op_name(user), "vector."))
    return USE_STORED;
  if (mlirOperationEqual(user, mlirBlockGetTerminator(mlirOperationGetBlock(user))))
    return USE_LEAVES;
  if (!mlirAttributeIsNull(ir_attr(user, "volatile_")) || name_has(user, "atomic") ||
      name_has(user, "cmpxchg") ||
      (is_access && !mlirAttributeIsNull(ordering) && mlirAttributeIsAInteger(ordering) &&
       mlirIntegerAttrGetValueInt(ordering)))
    return USE_ORDERED;
  for (intptr_t i = operand + 1;
       (is_access || derives_address(user)) && i < mlirOperationGetNumOperands(user); i++)
    if (is_varying_index(mlirOperationGetOperand(user, i)))
      return USE_INDEXED;
  return views_classify(user) ? USE_PLAIN : derives_address(user) ? USE_PART : USE_OTHER;
}

static Blocker gravest_use(MlirOperation slot) {
  static const char *const kinds[] = {NULL,
                                      "a view",
                                      "a use that is no plain load or store",
                                      "an index that is not constant",
                                      "a volatile or atomic access",
                                      "its address leaves a block",
                                      "its address is stored",
                                      "its address is passed to a call"};
  UseKind gravest = USE_PLAIN;
  MlirOperation culprit = slot;
  Slots work = {0};
  LIST_PUSH(work, slot);
  for (size_t next = 0; next < work.count; next++) {
    for (intptr_t i = 0; i < mlirOperationGetNumResults(work.items[next]); i++) {
      for (MlirOpOperand use = mlirValueGetFirstUse(mlirOperationGetResult(work.items[next], i));
           !mlirOpOperandIsNull(use); use = mlirOpOperandGetNextUse(use)) {
        MlirOperation user = mlirOpOperandGetOwner(use);
        unsigned operand = mlirOpOperandGetOperandNumber(use);
        UseKind kind = classify_use(user, operand);
        bool is_earlier = ir_location_line(mlirOperationGetLocation(user)) <
                          ir_location_line(mlirOperationGetLocation(culprit));
        if (kind > gravest || (kind && kind == gravest && is_earlier)) {
          gravest = kind;
          culprit = user;
        }
        if (operand == 0 && derives_address(user))
          LIST_PUSH(work, user);
      }
    }
  }
  LIST_FREE(work);
  return (Blocker){kinds[gravest], culprit};
}

Blocker blocker_of_slot(MlirOperation slot, bool only_affine) {
  Blocker blocker = gravest_use(slot);
  if (blocker.kind)
    return blocker;
  Chain chain = {0};
  if (!views_classify(slot))
    blocker.kind = "a volatile or atomic access";
  else if (!chain_follow(&chain, slot))
    blocker.kind = "an access of another type";
  else if (!blocker_is_one_cell(&chain))
    blocker.kind = "it has several elements";
  else
    blocker = blocker_of_plain_slot(&chain, only_affine);
  chain_free(&chain);
  return blocker;
}
