#include "tests/mutants/access.h"

#include "support/shim_fir.h"

#include <mlir-c/AffineExpr.h>
#include <mlir-c/AffineMap.h>
#include <mlir-c/Dialect/LLVM.h>

static const struct {
  const char *name;
  bool is_store, is_vector;
} access_ops[] = {
    {"memref.load", false, false},       {"memref.store", true, false},
    {"affine.load", false, false},       {"affine.store", true, false},
    {"llvm.load", false, false},         {"llvm.store", true, false},
    {"fir.load", false, false},          {"fir.store", true, false},
    {"vector.load", false, true},        {"vector.store", true, true},
    {"affine.vector_load", false, true}, {"affine.vector_store", true, true},
};

bool access_is_address(MlirType type) {
  if (mlirTypeIsAMemRef(type) || mlirTypeIsAUnrankedMemRef(type) ||
      mlirTypeIsALLVMPointerType(type))
    return true;
  FirKind kind = shim_fir_type(type).kind;
  return kind == FIR_REF || kind == FIR_HEAP || kind == FIR_PTR || kind == FIR_BOX;
}

MlirOperation access_definition(MlirValue value) {
  return mlirValueIsAOpResult(value) ? mlirOpResultGetOwner(value) : (MlirOperation){0};
}

bool access_is_allocation(MlirOperation op) {
  static const char *const names[] = {"memref.alloca", "memref.alloc", "llvm.alloca", "fir.alloca",
                                      NULL};
  return !mlirOperationIsNull(op) && flow_op_is_any(op, names);
}

static bool is_zero_gep(MlirOperation op) {
  if (!ir_op_is(op, "llvm.getelementptr"))
    return false;
  MlirAttribute indices = ir_attr(op, "rawConstantIndices");
  for (intptr_t i = 0; i < mlirDenseArrayGetNumElements(indices); i++)
    if (mlirDenseI32ArrayGetElement(indices, i) != 0)
      return false;
  return true;
}

static bool only_renames(MlirOperation op) {
  static const char *const names[] = {"memref.cast",
                                      "memref.assume_alignment",
                                      "llvm.bitcast",
                                      "fir.declare",
                                      "fir.convert",
                                      "fir.volatile_cast",
                                      NULL};
  return flow_op_is_any(op, names) || is_zero_gep(op);
}

bool access_is_view(MlirOperation op) {
  static const char *const moving[] = {
      "memref.subview",     "memref.expand_shape", "memref.transpose", "memref.collapse_shape",
      "llvm.getelementptr", "fir.coordinate_of",   "fir.array_coor",   NULL};
  return !mlirOperationIsNull(op) && (only_renames(op) || flow_op_is_any(op, moving)) &&
         access_is_address(mlirValueGetType(mlirOperationGetOperand(op, 0))) &&
         access_is_address(mlirValueGetType(mlirOperationGetResult(op, 0)));
}

static void follow_views(Access *access) {
  access->base = access->root = access->address;
  for (MlirOperation view; access_is_view(view = access_definition(access->root));) {
    MlirValue source = mlirOperationGetOperand(view, 0);
    if (mlirValueEqual(access->base, access->root) && only_renames(view))
      access->base = source;
    access->is_declared |= ir_op_is(view, "fir.declare");
    access->root = source;
  }
}

static Subscript value_subscript(MlirValue index) {
  MlirOperation definition = access_definition(index);
  if (!mlirOperationIsNull(definition) && ir_op_is(definition, "arith.constant"))
    return (Subscript){true, (uint64_t)mlirIntegerAttrGetValueInt(ir_attr(definition, "value"))};
  return (Subscript){false, pointer_key(index.ptr)};
}

static Subscript affine_subscript(MlirOperation op, intptr_t first, MlirAffineMap map,
                                  unsigned dimension) {
  MlirAffineExpr expression = mlirAffineMapGetResult(map, dimension);
  if (mlirAffineExprIsAConstant(expression))
    return (Subscript){true, (uint64_t)mlirAffineConstantExprGetValue(expression)};
  uint64_t key = hash_combine(pointer_key(map.ptr), dimension);
  for (intptr_t i = first; i < mlirOperationGetNumOperands(op); i++)
    key = hash_combine(key, pointer_key(mlirOperationGetOperand(op, i).ptr));
  return (Subscript){false, key};
}

static bool read_subscripts(Access *access) {
  MlirType type = mlirValueGetType(access->address);
  access->rank = mlirTypeIsAMemRef(type) ? (unsigned)mlirShapedTypeGetRank(type) : 0;
  if (access->rank > ACCESS_RANK_LIMIT)
    return false;
  MlirAttribute map = ir_attr(access->op, "map");
  intptr_t first = access->is_store + 1;
  for (unsigned i = 0; i < access->rank; i++)
    access->subscripts[i] =
        mlirAttributeIsNull(map)
            ? value_subscript(mlirOperationGetOperand(access->op, first + i))
            : affine_subscript(access->op, first, mlirAffineMapAttrGetValue(map), i);
  return true;
}

static bool is_volatile(const Access *access) {
  MlirAttribute ordering = ir_attr(access->op, "ordering");
  return !mlirAttributeIsNull(ir_attr(access->op, "volatile_")) ||
         (!mlirAttributeIsNull(ordering) && mlirIntegerAttrGetValueInt(ordering)) ||
         shim_fir_type(mlirValueGetType(access->address)).is_volatile;
}

bool access_of(MlirOperation op, Access *access) {
  const char *name = ir_op_name(op);
  for (size_t i = 0; i < sizeof access_ops / sizeof *access_ops; i++) {
    if (!string_equal(name, access_ops[i].name))
      continue;
    bool is_store = access_ops[i].is_store;
    MlirValue value = is_store ? mlirOperationGetOperand(op, 0) : mlirOperationGetResult(op, 0);
    *access = (Access){.op = op,
                       .is_store = is_store,
                       .is_vector = access_ops[i].is_vector,
                       .value = value,
                       .type = mlirValueGetType(value),
                       .address = mlirOperationGetOperand(op, is_store)};
    access->is_volatile = is_volatile(access);
    follow_views(access);
    return read_subscripts(access);
  }
  return false;
}

void access_replace_load(const Access *load, MlirValue value) {
  mlirValueReplaceAllUsesOfWith(load->value, value);
  mlirOperationDestroy(load->op);
}

static unsigned facts_about(const Access *access) {
  unsigned width = mlirTypeIsAInteger(access->type) ? mlirIntegerTypeGetWidth(access->type) : 0;
  return (width == 8 ? IS_I8 : 0) | (width == 16 ? IS_I16 : 0) | (width == 32 ? IS_I32 : 0) |
         (width == 64 ? IS_I64 : 0) | (mlirTypeIsAFloat(access->type) ? IS_FLOAT : 0) |
         (flow_in_loop(access->op) ? IN_LOOP : 0) | (flow_in_branch(access->op) ? IN_BRANCH : 0) |
         (mlirValueEqual(access->address, access->root) ? 0 : BEHIND_VIEW);
}

bool fault_strikes(const Fault *fault, Flaw flaw, const Access *subject) {
  return fault->flaw == flaw && (!fault->only_if || !(fault->only_if & ~facts_about(subject)));
}
