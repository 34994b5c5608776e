#include "passes/views.h"

#include "support/ir.h"
#include "support/shim.h"
#include "support/shim_fir.h"

enum { GEP_DYNAMIC_INDEX = INT32_MIN, DECLARE_STORAGE_SEGMENT = 4 };

static MlirType operand_type(MlirOperation op) {
  return mlirValueGetType(mlirOperationGetOperand(op, 0));
}

static MlirType result_type(MlirOperation op) {
  return mlirValueGetType(mlirOperationGetResult(op, 0));
}

static bool has_attr(MlirOperation op, const char *name) {
  return !mlirAttributeIsNull(ir_attr(op, name));
}

// Rules out another address space, and a vector of pointers.
static bool keeps_type(MlirOperation op) {
  return mlirTypeEqual(operand_type(op), result_type(op));
}

static bool is_zero(MlirValue value) {
  if (!mlirValueIsAOpResult(value))
    return false;
  MlirOperation op = mlirOpResultGetOwner(value);
  if (!ir_op_is(op, "llvm.mlir.constant") && !ir_op_is(op, "arith.constant"))
    return ir_op_is(op, "llvm.mlir.zero");
  MlirAttribute number = ir_attr(op, "value");
  if (!mlirAttributeIsAInteger(number))
    return false;
  ShimBits bits = shim_scalar_bits(number);
  return !bits.low && !bits.high;
}

static bool is_zero_gep(MlirOperation gep) {
  MlirAttribute indices = ir_attr(gep, "rawConstantIndices");
  for (intptr_t i = 0, operand = 1; i < mlirDenseArrayGetNumElements(indices); i++) {
    int32_t index = mlirDenseI32ArrayGetElement(indices, i);
    if (index == GEP_DYNAMIC_INDEX ? !is_zero(mlirOperationGetOperand(gep, operand++)) : index != 0)
      return false;
  }
  return keeps_type(gep);
}

static bool is_plain_llvm_access(MlirOperation access) {
  MlirAttribute ordering = ir_attr(access, "ordering");
  return !has_attr(access, "volatile_") &&
         (mlirAttributeIsNull(ordering) || !mlirIntegerAttrGetValueInt(ordering));
}

static bool gives_plain_fir_pointer(MlirOperation op) {
  FirType type = shim_fir_type(result_type(op));
  return (type.kind == FIR_REF || type.kind == FIR_PTR || type.kind == FIR_HEAP) &&
         !type.is_volatile;
}

static bool changes_unseen(MlirAttribute flags) {
  if (mlirAttributeIsNull(flags))
    return false;
  Text words = {0};
  mlirAttributePrint(flags, ir_append_to_text, &words);
  bool found =
      strstr(text_string(&words), "volatile") || strstr(text_string(&words), "asynchronous");
  text_free(&words);
  return found;
}

// TARGET is no obstacle: a pointer to the variable would be a use that the chain does not know.
static bool is_plain_declare(MlirOperation declare) {
  return gives_plain_fir_pointer(declare) && !has_attr(declare, "data_attr") &&
         !mlirDenseI32ArrayGetElement(ir_attr(declare, "operandSegmentSizes"),
                                      DECLARE_STORAGE_SEGMENT) &&
         !changes_unseen(ir_attr(declare, "fortran_attrs"));
}

static const MemoryOp rows[] = {
    {"memref.alloca", FAMILY_MEMREF, ROLE_SLOT, 0, NULL},
    {"memref.assume_alignment", FAMILY_MEMREF, ROLE_VIEW, 0, NULL},
    {"memref.cast", FAMILY_MEMREF, ROLE_VIEW, 0, NULL},
    {"memref.load", FAMILY_MEMREF, ROLE_LOAD, 0, NULL},
    {"memref.store", FAMILY_MEMREF, ROLE_STORE, 1, NULL},
    {"affine.load", FAMILY_MEMREF, ROLE_LOAD, 0, NULL},
    {"affine.store", FAMILY_MEMREF, ROLE_STORE, 1, NULL},

    {"llvm.alloca", FAMILY_LLVM, ROLE_SLOT, 0, NULL},
    {"llvm.bitcast", FAMILY_LLVM, ROLE_VIEW, 0, keeps_type},
    {"llvm.getelementptr", FAMILY_LLVM, ROLE_VIEW, 0, is_zero_gep},
    {"llvm.load", FAMILY_LLVM, ROLE_LOAD, 0, is_plain_llvm_access},
    {"llvm.store", FAMILY_LLVM, ROLE_STORE, 1, is_plain_llvm_access},
    {"llvm.intr.lifetime.start", FAMILY_LLVM, ROLE_MARKER, 0, NULL},
    {"llvm.intr.lifetime.end", FAMILY_LLVM, ROLE_MARKER, 0, NULL},
    {"llvm.intr.dbg.declare", FAMILY_LLVM, ROLE_MARKER, 0, NULL},
    {"llvm.intr.dbg.value", FAMILY_LLVM, ROLE_MARKER, 0, NULL},

    {"fir.alloca", FAMILY_FIR, ROLE_SLOT, 0, gives_plain_fir_pointer},
    {"fir.declare", FAMILY_FIR, ROLE_VIEW, 0, is_plain_declare},
    {"fir.convert", FAMILY_FIR, ROLE_VIEW, 0, gives_plain_fir_pointer},
    {"fir.load", FAMILY_FIR, ROLE_LOAD, 0, NULL},
    {"fir.store", FAMILY_FIR, ROLE_STORE, 1, NULL},
};

const MemoryOp *views_classify(MlirOperation op) {
  const char *name = ir_op_name(op);
  for (const MemoryOp *row = rows; row < rows + COUNT_OF(rows); row++) {
    if (!string_equal(row->name, name))
      continue;
    // Without flang, FIR's ops are unregistered, and so may have any form.
    bool is_known = row->family != FAMILY_FIR || ir_has_fir();
    return is_known && (!row->holds || row->holds(op)) ? row : NULL;
  }
  return NULL;
}

MlirType views_slot_type(MlirOperation slot, Family family) {
  if (family == FAMILY_MEMREF)
    return mlirShapedTypeGetElementType(result_type(slot));
  return mlirTypeAttrGetValue(ir_attr(slot, family == FAMILY_LLVM ? "elem_type" : "in_type"));
}

MlirType views_access_type(MlirOperation access, Role role) {
  return role == ROLE_LOAD ? result_type(access) : operand_type(access);
}
