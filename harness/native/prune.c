#include "harness/native/prune.h"

#include "generators/mutate_ir/symbols.h"
#include "support/ir.h"

typedef LIST(MlirOperation) Ops;

static Ops list_body(MlirOperation module) {
  Ops ops = {0};
  FOR_EACH_OP (op, mlirRegionGetFirstBlock(mlirOperationGetFirstRegion(module)))
    LIST_PUSH(ops, op);
  return ops;
}

static void add_prefix(MlirOperation module, const char *prefix) {
  Ops ops = list_body(module);
  for (size_t i = 0; i < ops.count; i++) {
    const char *name = ir_symbol_name(ops.items[i]);
    if (!name)
      continue;
    Text full = {0};
    text_printf(&full, "%s%s", prefix, name);
    symbols_rename(module, ops.items[i], text_string(&full));
    text_free(&full);
  }
  LIST_FREE(ops);
}

// flang's lowering finds these by the names of types.
static bool describes_type(MlirOperation op) {
  const char *name = ir_symbol_name(op);
  return ir_op_is(op, "fir.type_info") ||
         (ir_op_is(op, "fir.global") && name && (strstr(name, "E.dt.") || strstr(name, "EXdtX")));
}

static void keep(MlirOperation module, MlirOperation op, MlirOperation kept) {
  if (mlirOperationIsNull(op) || !mlirOperationIsNull(symbols_find(kept, ir_symbol_name(op))))
    return;
  mlirBlockAppendOwnedOperation(mlirRegionGetFirstBlock(mlirOperationGetFirstRegion(kept)),
                                mlirOperationClone(op));
  symbols_copy_needed(op, module, kept);
}

MlirOperation prune_for_run(MlirOperation module, const RecordedRun *run) {
  const char *name;
  module = mlirOperationClone(symbols_find_scope(module, run->entry, &name));
  Text prefix = {0};
  text_append(&prefix, run->entry, (size_t)(name - run->entry));
  MlirModule scratch = mlirModuleCreateEmpty(mlirOperationGetLocation(module));
  MlirOperation kept = mlirModuleGetOperation(scratch);
  Ops ops = list_body(module);
  keep(module, symbols_find(module, name), kept);
  for (size_t i = 0; i < run->objects.count; i++) {
    const char *symbol = run->objects.items[i].symbol;
    if (symbol && string_starts_with(symbol, text_string(&prefix)))
      keep(module, symbols_find(module, symbol + prefix.length), kept);
  }
  for (size_t i = 0; i < ops.count; i++)
    if (describes_type(ops.items[i]))
      keep(module, ops.items[i], kept);
  for (size_t i = 0; i < ops.count; i++) {
    const char *symbol = ir_symbol_name(ops.items[i]);
    if (!symbol || mlirOperationIsNull(symbols_find(kept, symbol)))
      mlirOperationDestroy(ops.items[i]);
  }
  if (prefix.length)
    add_prefix(module, text_string(&prefix));
  mlirModuleDestroy(scratch);
  LIST_FREE(ops);
  text_free(&prefix);
  return module;
}
