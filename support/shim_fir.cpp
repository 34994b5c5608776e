#include "support/shim_fir.h"

#include <flang/Optimizer/Dialect/FIRAttr.h>
#include <flang/Optimizer/Dialect/FIRDialect.h>
#include <flang/Optimizer/Dialect/FIRType.h>
#include <flang/Optimizer/HLFIR/HLFIRDialect.h>
#include <flang/Optimizer/Transforms/Passes.h>
#include <llvm/ADT/TypeSwitch.h>
#include <mlir/CAPI/IR.h>
#include <mlir/CAPI/Support.h>

bool shim_fir_available(void) {
  return true;
}

void shim_fir_register_dialects(MlirDialectRegistry registry) {
  unwrap(registry)->insert<fir::FIROpsDialect, hlfir::hlfirDialect>();
  fir::addFIRInlinerExtension(*unwrap(registry));
}

// Those that move, remove or restructure accesses. All of flang's would link most of its front end.
void shim_fir_register_passes(void) {
  fir::registerMemRefDataFlowOpt();
  fir::registerCFGConversion();
  fir::registerFIRToSCFPass();
  fir::registerMemoryAllocationOpt();
  fir::registerStackArrays();
  fir::registerStackReclaim();
  fir::registerSimplifyRegionLite();
  fir::registerSimplifyFIROperations();
  fir::registerLoopInvariantCodeMotion();
  fir::registerAffineDialectPromotion();
  fir::registerAffineDialectDemotion();
}

static FirType holding(FirKind kind, mlir::Type element, bool is_volatile = false) {
  FirType type{};
  type.kind = kind;
  type.element = wrap(element);
  type.is_volatile = is_volatile;
  return type;
}

static FirType counting(FirKind kind, int64_t count, unsigned bytes = 0) {
  FirType type{};
  type.kind = kind;
  type.count = count;
  type.bytes = bytes;
  return type;
}

static FirType array_of(fir::SequenceType array) {
  FirType type = holding(FIR_ARRAY, array.getEleTy());
  type.count = array.getDimension();
  type.extents = array.getShape().data();
  return type;
}

static FirType record_of(fir::RecordType record) {
  FirType type = counting(FIR_RECORD, record.getNumFields());
  type.name = wrap(record.getName());
  type.is_packed = record.isPacked();
  type.has_length_parameters = record.getNumLenParams() != 0;
  return type;
}

static FirType expression_of(hlfir::ExprType value) {
  mlir::Type element = value.getElementType();
  return holding(FIR_EXPRESSION,
                 value.isArray() ? fir::SequenceType::get(value.getShape(), element) : element);
}

FirType shim_fir_type(MlirType type) {
  using namespace fir;
  return llvm::TypeSwitch<mlir::Type, FirType>(unwrap(type))
      .Case([](ReferenceType it) { return holding(FIR_REF, it.getEleTy(), it.isVolatile()); })
      .Case([](LLVMPointerType it) { return holding(FIR_REF, it.getEleTy()); })
      .Case([](HeapType it) { return holding(FIR_HEAP, it.getEleTy()); })
      .Case([](PointerType it) { return holding(FIR_PTR, it.getEleTy()); })
      .Case([](BoxType it) { return holding(FIR_BOX, it.getEleTy(), it.isVolatile()); })
      .Case([](ClassType it) { return holding(FIR_CLASS, it.getEleTy(), it.isVolatile()); })
      .Case([](BoxCharType it) { return holding(FIR_BOXCHAR, it.getEleTy()); })
      .Case([](BoxProcType) { return counting(FIR_BOXPROC, 0); })
      .Case([](SequenceType it) { return array_of(it); })
      .Case([](RecordType it) { return record_of(it); })
      .Case([](LogicalType it) { return counting(FIR_LOGICAL, 0, it.getFKind()); })
      .Case([](fir::IntegerType it) { return counting(FIR_INTEGER, 0, it.getFKind()); })
      .Case([](CharacterType it) { return counting(FIR_CHARACTER, it.getLen(), it.getFKind()); })
      .Case([](ShapeType it) { return counting(FIR_SHAPE, it.getRank()); })
      .Case([](ShapeShiftType it) { return counting(FIR_SHAPE_SHIFT, it.getRank()); })
      .Case([](ShiftType it) { return counting(FIR_SHIFT, it.getRank()); })
      .Case([](SliceType it) { return counting(FIR_SLICE, it.getRank()); })
      .Case([](FieldType) { return counting(FIR_FIELD, 0); })
      .Case([](DummyScopeType) { return counting(FIR_DUMMY_SCOPE, 0); })
      .Case([](TypeDescType) { return counting(FIR_TYPE_DESCRIPTOR, 0); })
      .Case([](hlfir::ExprType it) { return expression_of(it); })
      .Default(FirType{});
}

FirField shim_fir_field(MlirType record, size_t index) {
  const auto field = llvm::cast<fir::RecordType>(unwrap(record)).getTypeList()[index];
  // The list is a copy, so the name is interned to outlive it.
  auto name = mlir::StringAttr::get(unwrap(record).getContext(), field.first);
  return {wrap(name.getValue()), wrap(field.second)};
}

MlirType shim_fir_guarded_type(MlirAttribute guard) {
  return llvm::TypeSwitch<mlir::Attribute, MlirType>(unwrap(guard))
      .Case<fir::ExactTypeAttr, fir::SubclassAttr>([](auto it) { return wrap(it.getType()); })
      .Default(MlirType{});
}
