#include "passes/contracts.h"

#include "support/ir.h"

typedef struct {
  bool (*test)(MlirOperation op);
  bool found;
} Search;

static MlirWalkResult visit(MlirOperation op, void *data) {
  Search *search = data;
  search->found = search->test(op);
  return search->found ? MlirWalkResultInterrupt : MlirWalkResultAdvance;
}

static bool has_op(MlirOperation module, bool (*test)(MlirOperation op)) {
  Search search = {test, false};
  mlirOperationWalk(module, visit, &search, MlirWalkPreOrder);
  return search.found;
}

static bool frees(MlirOperation op) {
  return ir_op_is(op, "memref.dealloc") || ir_op_is(op, "memref.realloc") ||
         ir_op_is(op, "bufferization.dealloc");
}

const char *contract_nothing_freed(MlirOperation module) {
  return has_op(module, frees) ? "it runs before buffers are freed, and the input frees one" : NULL;
}

static bool is_buffer(MlirValue value) {
  MlirType type = mlirValueGetType(value);
  return mlirTypeIsAMemRef(type) || mlirTypeIsAUnrankedMemRef(type);
}

static bool is_new_result(MlirOperation op, intptr_t index) {
  MlirValue value = mlirOperationGetOperand(op, index);
  for (intptr_t i = 0; i < index; i++)
    if (mlirValueEqual(value, mlirOperationGetOperand(op, i)))
      return false;
  return mlirValueIsAOpResult(value) && ir_op_is(mlirOpResultGetOwner(value), "memref.alloc");
}

static bool returns_old_buffer(MlirOperation op) {
  for (intptr_t i = 0; ir_op_is(op, "func.return") && i < mlirOperationGetNumOperands(op); i++)
    if (is_buffer(mlirOperationGetOperand(op, i)) && !is_new_result(op, i))
      return true;
  return false;
}

const char *contract_results_are_new(MlirOperation module) {
  return has_op(module, returns_old_buffer)
             ? "it copies the buffers that functions return, and one may have another name"
             : NULL;
}

static bool stores_buffer(MlirOperation op) {
  return (ir_op_is(op, "memref.store") || ir_op_is(op, "affine.store")) &&
         is_buffer(mlirOperationGetOperand(op, 0));
}

const char *contract_ownership_is_visible(MlirOperation module) {
  return has_op(module, stores_buffer) ? "it cannot follow a buffer that is stored in memory"
                                       : contract_results_are_new(module);
}
