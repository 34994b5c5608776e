#include "harness/native/lowering_workarounds.h"

#include "support/ir.h"

#define HOST_LAYOUT                                                                                \
  "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

static MlirOperationState state_at(MlirOperation op, const char *name) {
  return mlirOperationStateGet(ir_ref(name), mlirOperationGetLocation(op));
}

static MlirOperation insert_before(MlirOperation op, MlirOperationState *state) {
  MlirOperation made = mlirOperationCreate(state);
  mlirBlockInsertOwnedOperationBefore(mlirOperationGetBlock(op), op, made);
  return made;
}

static void replace_terminator(MlirOperation op, const char *name, intptr_t first_operand) {
  MlirOperationState state = state_at(op, name);
  for (intptr_t i = 0; i < mlirOperationGetNumSuccessors(op); i++) {
    MlirBlock successor = mlirOperationGetSuccessor(op, i);
    mlirOperationStateAddSuccessors(&state, 1, &successor);
  }
  for (intptr_t i = first_operand; i < mlirOperationGetNumOperands(op); i++) {
    MlirValue passed = mlirOperationGetOperand(op, i);
    mlirOperationStateAddOperands(&state, 1, &passed);
  }
  insert_before(op, &state);
  mlirOperationDestroy(op);
}

static void replace_alloca_scope(MlirOperation scope) {
  MlirContext context = mlirOperationGetContext(scope);
  mlirContextGetOrLoadDialect(context, ir_ref("scf"));
  MlirType pointer = mlirTypeParseGet(context, ir_ref("!llvm.ptr"));
  MlirOperationState state = state_at(scope, "llvm.intr.stacksave");
  mlirOperationStateAddResults(&state, 1, &pointer);
  MlirValue stack = mlirOperationGetResult(insert_before(scope, &state), 0);

  MlirRegion body = mlirRegionCreate();
  mlirRegionTakeBody(body, mlirOperationGetFirstRegion(scope));
  replace_terminator(mlirBlockGetTerminator(mlirRegionGetFirstBlock(body)), "scf.yield", 0);
  state = state_at(scope, "scf.execute_region");
  mlirOperationStateAddOwnedRegions(&state, 1, &body);
  for (intptr_t i = 0; i < mlirOperationGetNumResults(scope); i++) {
    MlirType type = mlirValueGetType(mlirOperationGetResult(scope, i));
    mlirOperationStateAddResults(&state, 1, &type);
  }
  MlirOperation region = insert_before(scope, &state);
  for (intptr_t i = 0; i < mlirOperationGetNumResults(scope); i++)
    mlirValueReplaceAllUsesOfWith(mlirOperationGetResult(scope, i),
                                  mlirOperationGetResult(region, i));

  state = state_at(scope, "llvm.intr.stackrestore");
  mlirOperationStateAddOperands(&state, 1, &stack);
  insert_before(scope, &state);
  mlirOperationDestroy(scope);
}

static MlirWalkResult respell(MlirOperation op, void *unused) {
  (void)unused;
  // mlir-translate crashes on a switch that has no case and passes operands to its default.
  bool has_no_case = mlirOperationGetNumSuccessors(op) == 1;
  if (has_no_case && ir_op_is(op, "llvm.switch"))
    replace_terminator(op, "llvm.br", 1);
  else if (has_no_case && ir_op_is(op, "cf.switch"))
    replace_terminator(op, "cf.br", 1);
  // Its lowering takes neither control flow inside it nor results whose type must be converted.
  else if (ir_op_is(op, "memref.alloca_scope"))
    replace_alloca_scope(op);
  return MlirWalkResultAdvance;
}

void lowering_workarounds_apply(MlirOperation module) {
  mlirOperationWalk(module, respell, NULL, MlirWalkPostOrder);
  // Left to itself, the translation folds sizes under a layout that is not the one that runs.
  if (mlirAttributeIsNull(ir_attr(module, "dlti.dl_spec")) &&
      mlirAttributeIsNull(ir_attr(module, "llvm.data_layout")))
    mlirOperationSetAttributeByName(
        module, ir_ref("llvm.data_layout"),
        mlirStringAttrGet(mlirOperationGetContext(module), ir_ref(HOST_LAYOUT)));
}
