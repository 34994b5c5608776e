#include "triage/reduce/reachable.h"

#include "triage/reduce/edit.h"

// A context interns its strings, so names are kept by address.
static bool is_reached(const Map *reached, MlirOperation op) {
  return mlirOperationIsNull(op) || !op_is_function(op) ||
         map_find(reached, pointer_key(ir_symbol_name(op)));
}

void reachable_keep_only(MlirOperation module, const char *function) {
  Ops ops = {0};
  Map reached = {0};
  ops_list(module, &ops);
  for (size_t before = SIZE_MAX; reached.count != before;) {
    before = reached.count;
    for (const MlirOperation *op = ops.items; op < ops.items + ops.count; op++) {
      if (op_is_function(*op) && string_equal(ir_symbol_name(*op), function))
        map_slot(&reached, pointer_key(ir_symbol_name(*op)));
      if (op_used_symbol(*op) && is_reached(&reached, op_enclosing_function(*op)))
        map_slot(&reached, pointer_key(op_used_symbol(*op)));
    }
  }
  for (size_t i = ops.count; i-- > 0;)
    if (!is_reached(&reached, ops.items[i]))
      mlirOperationDestroy(ops.items[i]);
  map_free(&reached);
  LIST_FREE(ops);
}

static MlirWalkResult find_unused_argument(MlirOperation op, void *found) {
  MlirBlock entry = op_is_function(op) ? mlirRegionGetFirstBlock(mlirOperationGetFirstRegion(op))
                                       : (MlirBlock){0};
  for (intptr_t i = 0; !mlirBlockIsNull(entry) && i < mlirBlockGetNumArguments(entry); i++)
    *(bool *)found |= !value_is_used(mlirBlockGetArgument(entry, i));
  return MlirWalkResultAdvance;
}

bool reachable_has_unused_argument(MlirOperation module) {
  bool found = false;
  mlirOperationWalk(module, find_unused_argument, &found, MlirWalkPreOrder);
  return found;
}
